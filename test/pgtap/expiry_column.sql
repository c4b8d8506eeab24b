-- The expiry column under resync, alter_space, status and reuse.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/expiry_column.sql
SELECT plan(9);

SELECT fails(change || $$SELECT resolve_link('past'::shortcode, 't')$$, '42703', 'expires_at')
FROM unnest(ARRAY[:'rename', 'ALTER TABLE t DROP expires_at;']) AS change;
SELECT fails(:'rename' || format($$
    DO 'BEGIN PERFORM %s; EXCEPTION WHEN undefined_column THEN END'; SELECT resolved()$$,
    replace(call, '''', '''''')), '42703', 'expires_at', call || ' does not forget the column')
FROM unnest(ARRAY[$$shortcode.resync('t')$$, $$shortcode.alter_space('t', max_attempts => 3)$$])
  AS call;
SELECT gives(:'rename' || $$SELECT count(*) FROM shortcode.spaces JOIN shortcode.status USING (name)
  WHERE name = 't'$$, '1', 'the views still show the space');

SELECT gives(format($$%s ALTER TABLE t RENAME expires_at TO "Ends At";
    SELECT shortcode.define_space('t', '{"expires_column": "Ends At"}'); %s$$, setup, script),
  expected, format('%s: %s', path, claim))
FROM (VALUES
  ('heap', ''), ('query', 'ALTER TABLE t ENABLE ROW LEVEL SECURITY;')
) AS paths (path, setup), (VALUES
  ('reuse passes over a link that it has expired', $$ALTER TABLE t ADD reusable boolean;
     CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable;
     SELECT shortcode.alter_space('t', reuse => true); SELECT insert_link(url(5), space => 't');
     UPDATE t SET "Ends At" = '2001-01-01';
     SELECT resolve_link(insert_link(url(5), space => 't'), 't')$$, url(5))
) AS cases (claim, script, expected);

CREATE TABLE late (code shortcode PRIMARY KEY, url text);
SELECT shortcode.create_space('late', 'late');
ALTER TABLE late ADD expires_at timestamptz;
SELECT fails(format($$SELECT %s; ALTER TABLE late RENAME expires_at TO ends_at;
  SELECT resolve_link('past', 'late')$$, call), '42703', 'expires_at', call || ' remembers it')
FROM unnest(ARRAY[$$shortcode.resync('late')$$,
                  $$shortcode.alter_space('late', max_attempts => 3)$$]) AS call;

SELECT * FROM finish();
ROLLBACK;
