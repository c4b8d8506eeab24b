-- A space remembers its expiry column, so that an expired link never comes back to life.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/expiry_column.sql
SELECT plan(26);

SELECT fails(format('%s SELECT %s', change, call), '42703', 'expires_at')
FROM unnest(ARRAY[:'rename', 'ALTER TABLE t DROP expires_at;']) AS change,
     unnest(ARRAY[
       $$resolve_link('past', 't')$$,
       $$insert_link(url(1), space => 't')$$, $$insert_link(url(1), 'own', now(), 't')$$,
       $$insert_links(urls(2), space => 't')$$, $$shortcode.insert_row('t')$$]) AS call;

SELECT fails(:'rename' || 'SELECT resolved()', '42703', 'expires_column',
  'the hint names the setting');
SELECT fails(:'rename' || $$
    DO 'BEGIN PERFORM shortcode.define_space(''t''); EXCEPTION WHEN undefined_column THEN END';
    SELECT resolved()$$, '42703', 'expires_at', 'define_space does not forget the column');
SELECT gives(:'rename' || $$SELECT count(*) FROM shortcode.spaces WHERE name = 't'$$, '1',
  'the view still shows the space');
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
     SELECT shortcode.define_space('t'); SELECT resolved()$$, :'only_live')
) AS cases (claim, script, expected);

SELECT gives($$ALTER TABLE t DROP expires_at;
  SELECT shortcode.define_space('t', '{"expires_column": null}'); SELECT resolved()$$, :'both',
  'null gives up a column that was dropped');

CREATE TABLE late (code :code_type PRIMARY KEY, url text);
SELECT shortcode.define_space('late', '{"target": "late"}');
ALTER TABLE late ADD expires_at timestamptz;
INSERT INTO late VALUES ('past', url(1), '2001-01-01');
SELECT is(resolve_link('past', 'late'), NULL, 'a column that is added later is used');
SELECT fails($$SELECT shortcode.define_space('late'); ALTER TABLE late RENAME expires_at TO ends_at;
  SELECT resolve_link('past', 'late')$$, '42703', 'expires_at', 'define_space remembers it');

SELECT fails($$SELECT shortcode.define_space('made'); ALTER TABLE made DROP expires_at;
  SELECT resolve_link('past', 'made')$$, '42703', 'expires_at', 'a table that define_space made');
SELECT fails($$SELECT insert_link(url(1), 'past', '2001-01-01');
  ALTER TABLE shortcode.links RENAME expires_at TO ends_at; SELECT resolve_link('past')$$,
  '42703', 'expires_at', 'the built-in table');
SELECT fails($$CREATE TABLE invites (code text PRIMARY KEY, expires_at timestamptz);
  SELECT shortcode.define_space('invites', '{"target": "invites", "url_column": null}');
  ALTER TABLE invites DROP expires_at; SELECT shortcode.lookup('x', 'invites')$$, '42703', 'expires_at',
  'a space with no URL remembers the column too');

SELECT * FROM finish();
ROLLBACK;
