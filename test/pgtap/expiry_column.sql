-- A space remembers its expiry column, so that an expired link never comes back to life.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(34);

CREATE TABLE t (code shortcode PRIMARY KEY, url text, expires_at timestamptz);
INSERT INTO t VALUES ('past', url(1), '2001-01-01'), ('live', url(2), NULL);
SELECT shortcode.create_space('t', 't');
SELECT insert_link(url(3), space => 't') AS warm \gset

\set rename 'ALTER TABLE t RENAME expires_at TO ends_at;'
CREATE FUNCTION resolved() RETURNS text LANGUAGE sql
  AS $$SELECT ARRAY[resolve_link('past', 't'), resolve_link('live', 't')]::text$$;
SELECT ARRAY[NULL, url(2)]::text AS only_live, ARRAY[url(1), url(2)]::text AS both \gset

SELECT fails(format('%s SELECT %s', change, call), '42703', 'expires_at')
FROM unnest(ARRAY[:'rename', 'ALTER TABLE t DROP expires_at;']) AS change,
     unnest(ARRAY[
       $$resolve_link('past', 't')$$, $$resolve_link('past'::shortcode, 't')$$,
       $$insert_link(url(1), space => 't')$$, $$insert_link(url(1), 'own', now(), 't')$$,
       $$insert_links(urls(2), space => 't')$$, $$shortcode.insert_row('t')$$]) AS call;

SELECT fails(:'rename' || 'SELECT resolved()', '42703', 'expires_column',
  'the hint names the setting');
SELECT fails(:'rename' || format($$
    DO 'BEGIN PERFORM %s; EXCEPTION WHEN undefined_column THEN END'; SELECT resolved()$$,
    replace(call, '''', '''''')), '42703', 'expires_at', call || ' does not forget the column')
FROM unnest(ARRAY[$$shortcode.resync('t')$$, $$shortcode.alter_space('t', max_attempts => 3)$$,
                  $$shortcode.define_space('t')$$]) AS call;
SELECT gives(:'rename' || $$SELECT count(*) FROM shortcode.spaces JOIN shortcode.status USING (name)
  WHERE name = 't'$$, '1', 'the views still show the space');
SELECT gives(:'rename' || 'ALTER TABLE t RENAME ends_at TO expires_at; SELECT resolved()',
  :'only_live', 'renaming it back mends the space');

SELECT gives(format($$%s ALTER TABLE t RENAME expires_at TO "Ends At";
    SELECT shortcode.define_space('t', '{"expires_column": "Ends At"}'); %s$$, setup, script),
  expected, format('%s: %s', path, claim))
FROM (VALUES
  ('heap', ''), ('query', 'ALTER TABLE t ENABLE ROW LEVEL SECURITY;')
) AS paths (path, setup), (VALUES
  ('the new name is read', 'SELECT resolved()', :'only_live'),
  ('it is written', $$SELECT insert_link(url(4), NULL, '2002-01-01', 't'),
      insert_link(url(4), 'own', '2002-01-01', 't');
    SELECT insert_links(urls(2), '2002-01-01', 't');
    SELECT count(*) FROM t WHERE "Ends At" = '2002-01-01'$$, '4'),
  ('it wins over a new expires_at',
   $$ALTER TABLE t ADD expires_at timestamptz DEFAULT '2001-01-01';
     SELECT shortcode.resync('t'); SELECT resolved()$$, :'only_live'),
  ('reuse passes over a link that it has expired', $$ALTER TABLE t ADD reusable boolean;
     CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable;
     SELECT shortcode.alter_space('t', reuse => true); SELECT insert_link(url(5), space => 't');
     UPDATE t SET "Ends At" = '2001-01-01';
     SELECT resolve_link(insert_link(url(5), space => 't'), 't')$$, url(5))
) AS cases (claim, script, expected);

SELECT gives($$ALTER TABLE t DROP expires_at;
  SELECT shortcode.define_space('t', '{"expires_column": null}'); SELECT resolved()$$, :'both',
  'null gives up a column that was dropped');

CREATE TABLE late (code shortcode PRIMARY KEY, url text);
SELECT shortcode.create_space('late', 'late');
ALTER TABLE late ADD expires_at timestamptz;
INSERT INTO late VALUES ('past', url(1), '2001-01-01');
SELECT is(resolve_link('past', 'late'), NULL, 'a column that is added later is used');
SELECT fails(format($$SELECT %s; ALTER TABLE late RENAME expires_at TO ends_at;
  SELECT resolve_link('past', 'late')$$, call), '42703', 'expires_at', call || ' remembers it')
FROM unnest(ARRAY[$$shortcode.resync('late')$$, $$shortcode.define_space('late')$$,
                  $$shortcode.alter_space('late', max_attempts => 3)$$]) AS call;

SELECT fails($$SELECT shortcode.create_space('made'); ALTER TABLE made DROP expires_at;
  SELECT resolve_link('past', 'made')$$, '42703', 'expires_at', 'a table that create_space made');
SELECT fails($$SELECT insert_link(url(1), 'past', '2001-01-01');
  ALTER TABLE shortcode.links RENAME expires_at TO ends_at; SELECT resolve_link('past')$$,
  '42703', 'expires_at', 'the built-in table');
SELECT gives($$CREATE TABLE invites (code shortcode PRIMARY KEY, expires_at timestamptz);
  SELECT shortcode.create_space('invites', 'invites', url_column => NULL);
  ALTER TABLE invites DROP expires_at; SELECT length(shortcode.insert_row('invites'))$$, '6',
  'a space with no URL does not need the column');

SELECT * FROM finish();
ROLLBACK;
