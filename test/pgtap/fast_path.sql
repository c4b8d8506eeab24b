-- Tables on which writing with no statement could differ from an INSERT.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(3);

CREATE FUNCTION has_room() RETURNS boolean LANGUAGE plpgsql
  AS 'BEGIN RETURN (SELECT count(*) < 1100 FROM t); END';
CREATE DOMAIN rationed AS text CHECK (has_room());
SELECT fails(format($$CREATE TABLE t (code shortcode PRIMARY KEY, url %s);
  SELECT shortcode.create_space('t', 't'); SELECT insert_links(urls(1500), space => 't')$$, url),
  '23514', '', 'a check that reads the table sees each earlier row: ' || url)
FROM unnest(ARRAY['text CHECK (has_room())', 'rationed']) AS url;

SELECT fails($$CREATE TABLE t (code shortcode PRIMARY KEY, url text,
    reusable boolean GENERATED ALWAYS AS (url IS NOT NULL) STORED);
  CREATE UNIQUE INDEX one_each ON t (shortcode.url_digest(url)) WHERE reusable;
  SELECT shortcode.create_space('t', 't'); SELECT make_links('t', 1); SELECT make_links('t', 1)$$,
  '23505', 'one_each', 'a generated reusable is left to the table, and indexed');

SELECT * FROM finish();
ROLLBACK;
