-- define_space beside create_space, and with the settings of every strategy.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/define_space.sql
SELECT plan(99);

CREATE FUNCTION key_of(space text) RETURNS bytea
  RETURN (SELECT key FROM shortcode._settings WHERE name = space);

SELECT shortcode.create_space('made');
SELECT is(columns_of('s'), columns_of('made'), 'the defaults are those of create_space');
SELECT is(settings_of('s') - 'target', settings_of('made') - 'target', 'and so are the settings');

INSERT INTO changes VALUES
  ('strategy', '"pool"'), ('reuse', 'true'), ('nodes', '2147483647'), ('block_size', '4294967297'),
  ('epoch', '"2020-01-01T00:00:00.5+00:00"');
SELECT test_changes();
SELECT gives(define('s', '{"nodes": 3, "node": 2}') || define('s', '{"node": null}') ||
  $$SELECT (node, nodes)::text FROM shortcode.spaces WHERE name = 's'$$, '(0,3)',
  'a later change keeps an earlier one');
SELECT fails($$SELECT shortcode.create_space('s')$$, '42710', 's');

-- Every strategy, with codes issued, so that what decides them is frozen.
CREATE TABLE strategies (space text, settings jsonb);
INSERT INTO strategies VALUES
  ('random', '{"min_length": 2, "max_fill": 0.010000000000000002, "reuse": true}'),
  ('hash', '{"alphabet": "base36", "schemes": ["https", "mailto"]}'),
  ('counter', '{"alphabet": "base62", "min_length": 1, "node": 1, "nodes": 3, "block_size": 50}'),
  ('scrambled', '{"nodes": 2, "max_fill": 0.3, "key": "\\x000102030405060708090a0b0c0d0e0f"}'),
  ('pool', '{"min_length": 9, "reserved": ["mine"], "blocked": []}'),
  ('snowflake', '{"node": 77, "epoch": "2020-02-03T04:05:06.789012+05:30"}');
UPDATE strategies SET settings = settings || jsonb_build_object('strategy', space);
SELECT shortcode.define_space(space, settings) FROM strategies;
SELECT count(make_links(space, 20)) FROM strategies;
SELECT shortcode.refill('pool', 10);

CREATE FUNCTION state_of(space text) RETURNS text RETURN (
  SELECT concat(spaces, status, key_of(space))
  FROM shortcode.spaces JOIN shortcode.status USING (name) WHERE name = space);
SELECT gives(define(space, again::text) || format('SELECT state_of(%L)', space), state_of(space),
  format('%s: %s changes nothing', space, what))
FROM strategies, LATERAL (VALUES
  (settings, 'the same call'), ('{}', 'naming no setting'),
  (settings_of(space), 'its settings column')
) AS cases (again, what);
SELECT gives(
  format($$SET LOCAL datestyle = 'SQL, DMY'; SET LOCAL timezone = 'Asia/Kolkata';
           SET LOCAL extra_float_digits = -5;
           CREATE TABLE saved AS SELECT settings_of(%1$L);
           SET LOCAL datestyle = 'ISO, MDY'; SET LOCAL timezone = 'UTC';
           SET LOCAL extra_float_digits = 1; SET LOCAL search_path = pg_catalog;
           SELECT shortcode.define_space(%1$L, (TABLE public.saved));
           SET LOCAL search_path = public; SELECT state_of(%1$L)$$, space),
  state_of(space), space || ': the settings column means the same in every session')
FROM strategies;
SELECT gives(
  format($$SELECT shortcode.drop_space(%1$L); SELECT shortcode.define_space(%1$L, %2$L);
           SELECT settings_of(%1$L) || columns_of(%1$L)$$,
         space, settings_of(space) || jsonb_strip_nulls(setting('key', settings -> 'key')::jsonb)),
  (settings_of(space) || columns_of(space))::text, space || ': the settings column makes it anew')
FROM strategies;
SELECT ok(NOT settings_of(space) ? 'key'
          AND strpos(settings_of(space)::text, encode(key_of(space), 'hex')) = 0,
  space || ': the settings column lacks the key')
FROM strategies;

SELECT is(key_of('scrambled'), '\x000102030405060708090a0b0c0d0e0f', 'the key is read as a bytea');
SELECT gives(define('t', format('{"strategy": "scrambled", "key": %s}', to_jsonb(nist_key()))) ||
  $$SELECT shortcode.unscramble(insert_link(url(1), space => 't'), nist_key())$$, '0',
  'and decides the codes');
SELECT gives(define('t', '{"strategy": "scrambled", "key": null}') ||
  $$SELECT length(key_of('t')) = 16 AND key_of('t') <> key_of('s')$$, 'true',
  'a null key is a random one');
SELECT fails(define(space, settings), '55000', named) FROM (VALUES
  ('counter', '{"node": 2}', 'node'), ('counter', '{"min_length": null}', 'min_length'),
  ('snowflake', '{"epoch": null}', 'epoch'), ('random', '{"strategy": "counter"}', 'strategy'),
  ('scrambled', setting('key', to_jsonb(nist_key())), 'key')
) AS cases (space, settings, named);

-- Settings that make no sense.
SELECT fails(define(space, settings), '22023', named) FROM (VALUES
  ('{"strategy": "uuid"}', 'strategy'), ('{"node": 1}', 'node'), ('{"key": "\\x00"}', 'key'),
  ('{"block_size": 1e30}', 'block_size')
) AS cases (settings, named), unnest(ARRAY['s', 'new']) AS space;
SELECT fails(define('s', '{"epoch": "soon"}'), '22007', 'soon');
SELECT fails(define('s', '{"key": "\\xnot hex"}'), '22023');

-- expires_column.
SELECT gives(events_with(settings::jsonb) || later || '; SELECT live()', live,
  format('%s, then %s', settings, later))
FROM (VALUES
  ('{}', 'ended'), ('{"expires_column": "expires_at"}', 'ended'),
  ('{"expires_column": "Ends On"}', 'old'), ('{"expires_column": null}', 'old ended')
) AS cases (settings, live), unnest(ARRAY[
  $$SELECT shortcode.resync('e')$$, $$SELECT shortcode.alter_space('e', min_length => 7)$$
]) AS later;
SELECT gives(events_with('{"expires_column": "Ends On"}') ||
  $$ALTER TABLE events ADD reusable boolean NOT NULL DEFAULT false;
    CREATE UNIQUE INDEX ON events (shortcode.url_digest(url)) WHERE reusable; $$ ||
  events_with('{"reuse": true}') ||
  $$SELECT shortcode.insert_row('e', jsonb_build_object('url', url(3), 'Ends On', '2999-01-01'))
           = insert_link(url(3), space => 'e')$$, 'false', 'a link that it ends is not reused');

-- A remembered column that goes missing must not bring an expired link back.
SELECT fails(remember || format('; SELECT live(); ALTER TABLE events %s; SELECT %s', change, call),
  '42703', 'expires_at', format('%s: %s, then %s', how, change, call))
FROM (VALUES
  ('define_space', events_with()),
  ('create_space', $$SELECT shortcode.create_space('e', 'events')$$)
) AS cases (how, remember),
  unnest(ARRAY['RENAME expires_at TO ended_at', 'DROP expires_at']) AS change,
  unnest(ARRAY['live()', $$insert_link(url(1), space => 'e')$$, $$shortcode.resync('e')$$]) AS call;

SELECT * FROM finish();
ROLLBACK;
