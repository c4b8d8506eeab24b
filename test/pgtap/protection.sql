-- The guard and the history beside strategies, reuse and a history_table.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(11);

SELECT gives(script || $$SELECT setting('guard') || ' ' || setting('history')$$, expected, script) FROM (VALUES
  ($$SELECT shortcode.create_space('t');$$, 'true retire'),
  ($$SELECT shortcode.define_space('t'), shortcode.alter_space('t', strategy => 'hash');$$, 'false retire'),
  ('CREATE TABLE t (code text UNIQUE, url text);' || define('{"history_table": "h"}'), 'true follow'),
  ('CREATE TABLE t (code text UNIQUE, url text, reusable boolean DEFAULT false);
    CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable;' || define('{"strategy": "hash"}'),
   'false retire')
) AS cases (script, expected);

CREATE TABLE t (code :code_type UNIQUE, url text, expires_at timestamptz, banned boolean DEFAULT false,
                clicks int, reusable boolean NOT NULL DEFAULT false);
CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable;

-- An UPDATE gives up the URL's place in the reuse index.
SELECT gives(define('{"reuse": true, "live_when": {"banned": false}}') || format($$
    SELECT make_links('t', 2); UPDATE t SET %s WHERE url = url(1) RETURNING reusable$$, change),
  expected, 'reusable after ' || change)
FROM (VALUES
  ('url = url(2)', 'false'), ('url = url(3)', 'false'), ('banned = true', 'false'),
  ($$expires_at = '2001-01-01'$$, 'false'), ('clicks = 1', 'true'), ('url = url(1)', 'true'),
  ($$code = 'renamed'$$, 'true')
) AS cases (change, expected);

SELECT * FROM finish();
ROLLBACK;
