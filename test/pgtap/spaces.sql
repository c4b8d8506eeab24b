-- Making, finding and dropping spaces.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(61);

SELECT shortcode.create_space('made'), shortcode.create_space('cased', alphabet => 'base62'),
       shortcode.create_space('invites', code_column => 'Token', url_column => NULL);
SELECT columns_are('made', ARRAY['code', 'url', 'created_at', 'expires_at', 'reusable']);
SELECT col_type_is('made', 'code', 'shortcode');
SELECT col_is_pk('made', 'code');
SELECT gives($$SELECT insert_link(url(1), space => 'cased');
  SELECT concat(pg_typeof(code), collation for (code)) FROM cased$$, 'text"C"');
SELECT gives($$SELECT (target, code_column, url_column)::text FROM shortcode.spaces
  WHERE name = 'invites'$$,
  '(invites,Token,)');
SELECT gives($$CREATE SCHEMA app; SET LOCAL search_path = app, public;
  SELECT shortcode.create_space('t');
  SELECT to_regclass('app.t') IS NOT NULL$$, 'true', 'the table goes in the current schema');

SELECT gives(format($$SELECT shortcode.create_space(%1$L, code_column => %2$L, url_column => %3$L,
  reuse => true);
    SELECT insert_links(urls(2), space => %1$L);
    SELECT resolve_link(insert_link(url(3), space => %1$L), %1$L)$$, name, code, url),
  url(3), format('odd names: %s, %s, %s', name, code, url))
FROM (VALUES ('My Links', 'Short Code', 'select'), ('a"b''c;--', '"', '%s$1'),
  ('a.b', 'f', 'unnest'),
             ('ссылки', 'код', 'адрес'), (repeat('n', 63), repeat('c', 63), repeat('u', 63)),
             ('Made', 'url', 'code')) AS names (name, code, url);

SELECT fails('SELECT shortcode.' || call, state, fragment) FROM (VALUES
  ($$create_space('made')$$, '42710', 'made'),
  ($$create_space('')$$, '22023', 'name'),
  ($$create_space(repeat('é', 32))$$, '22023', '63 bytes'),
  ($$create_space(NULL)$$, '22004', 'name'),
  ($$create_space('s', code_column => NULL)$$, '22004', 'code_column'),
  ($$create_space('s', code_column => '')$$, '22023', 'code_column'),
  ($$create_space('s', url_column => '')$$, '22023', 'url_column'),
  ($$create_space('s', 'made', 'nope')$$, '42703', 'nope'),
  ($$create_space('s', 'made', 'ctid')$$, '42703', 'ctid'),
  ($$create_space('s', 'made', url_column => 'nope')$$, '42703', 'nope'),
  ($$create_space('s', 'cased', url_column => 'code')$$, '22023', 'url_column'),
  ($$create_space('s', 'shortcode.links')$$, '22023', 'target'),
  ($$alter_space('nowhere', min_length => 7)$$, '42704', 'nowhere'),
  ($$drop_space('nowhere')$$, '42704', 'nowhere'),
  ($$resync('nowhere')$$, '42704', 'nowhere'),
  ($$alter_space(NULL)$$, '22004', 'name'),
  ($$drop_space(NULL)$$, '22004', 'name'),
  ($$resync(NULL)$$, '22004', 'space')
) AS cases (call, state, fragment);
SELECT fails($$CREATE TABLE s (); SELECT shortcode.create_space('s')$$, '42P07');
SELECT fails('SET TRANSACTION READ ONLY; SELECT shortcode.' || call, '25006') FROM unnest(ARRAY[
  $$create_space('s')$$, $$alter_space('made')$$, $$drop_space('made')$$, $$resync('made')$$,
  $$next_code('made')$$]) AS call;
SELECT fails($$SELECT insert_link(url(1), space => 'invites')$$, '22023', 'no URL column');
SELECT fails($$SELECT resolve_link('abc', 'invites')$$, '22023', 'no URL column');

-- Used first, so that there are plans to go stale.
CREATE FUNCTION round_trip() RETURNS text
  RETURN resolve_link(insert_link(url(1), space => 'made'), 'made');
SELECT is(round_trip(), url(1), 'a new space works');
SELECT gives(format('SELECT round_trip(); %s; SELECT round_trip()', change), url(1), change)
FROM unnest(ARRAY[
  'ALTER TABLE made RENAME TO other; CREATE VIEW made AS TABLE other',
  'ALTER TABLE made RENAME code TO "Short Code"',
  'CREATE SCHEMA a; ALTER TABLE made SET SCHEMA a; SELECT round_trip(); ALTER SCHEMA a RENAME TO b',
  'ALTER SEQUENCE made_code_seq RENAME TO other',
  'ALTER TABLE made ALTER code TYPE text; CREATE UNIQUE INDEX ON made (lower(code))',
  $$ALTER TABLE made DROP created_at, DROP expires_at, ADD clicks int NOT NULL DEFAULT 0;
    SELECT shortcode.define_space('made', '{"expires_column": null}')$$,
  'ALTER TABLE made DROP CONSTRAINT made_pkey, ADD UNIQUE (code)',
  'CREATE TEMP TABLE made (code text)',
  'REINDEX TABLE made',
  'TRUNCATE made RESTART IDENTITY',
  $$ALTER TABLE made RENAME url TO target;
    SELECT shortcode.alter_space('made', url_column => 'target')$$,
  $$DROP TABLE made; SELECT shortcode.create_space('made')$$,
  $$SELECT shortcode.drop_space('made'), shortcode.create_space('made', 'made')$$
]) AS change;
SELECT fails(format('SELECT round_trip(); %s; SELECT round_trip()', change), state, fragment,
  change)
FROM (VALUES
  ('ALTER TABLE made RENAME url TO target', '42703', 'url_column'),
  ('ALTER TABLE made DROP CONSTRAINT made_pkey', '55000', 'CREATE UNIQUE INDEX'),
  ('ALTER SEQUENCE made_code_seq CACHE 10', '55000', 'Run: ALTER SEQUENCE'),
  ('ALTER TABLE made DROP code', '42704', 'made'),
  ('DROP TABLE made', '42704', 'made'),
  ($$SELECT shortcode.drop_space('made')$$, '42704', 'made')
) AS cases (change, state, fragment);
SELECT gives($$SELECT shortcode.drop_space('made');
  SELECT concat(count(*), to_regclass('made_code_seq')) FROM made$$, '1',
  'drop_space keeps the rows, and drops the counter');
SELECT gives($$DROP TABLE made; SELECT array_agg(name ORDER BY name) FROM shortcode.spaces$$,
  '{cased,invites,links}', 'a dropped table leaves the view');
SELECT gives($$ALTER TABLE made DROP url; SELECT shortcode.alter_space('made', url_column => '');
  SELECT length(shortcode.insert_row('made'))$$, '6', 'a space can give up its URL column');

SELECT * FROM finish();
ROLLBACK;
