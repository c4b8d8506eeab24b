-- Rows that skip the executor must be just what an INSERT would have stored. Each case runs on a
-- bare table, and on one whose CHECK forces a real INSERT.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(38);

CREATE FUNCTION on_table(columns text, extra text, script text) RETURNS text
RETURN format($$CREATE TABLE t (code shortcode PRIMARY KEY, gone int, url text, %s %s);
  ALTER TABLE t DROP gone;
  SELECT shortcode.define_space('t', '{"target": "t", "guard": false, "history": "none"}');
  %s$$, columns, extra, script);

CREATE TABLE variants AS VALUES (''), (', CHECK (true)');
CREATE TABLE calls AS VALUES
  ($$SELECT insert_link(url(1), space => 't'), insert_link(url(2), 'two', space => 't');$$, 2),
  ($$SELECT insert_links(urls(1200), space => 't');$$, 1200);

SELECT gives(on_table(columns, variants.column1, calls.column1 || ' SELECT ' || query || ' FROM t'),
  calls.column2::text, format('%s%s, %s rows', columns, variants.column1, calls.column2))
FROM variants, calls, (VALUES
  ('id serial, n bigint GENERATED ALWAYS AS IDENTITY UNIQUE', 'least(max(id), count(DISTINCT n))'),
  ('id uuid DEFAULT gen_random_uuid()', 'count(DISTINCT id)'),
  ($$tag varchar(3) DEFAULT 'ab', at timestamp DEFAULT CURRENT_TIMESTAMP, note text$$,
   $$count(*) FILTER (WHERE tag = 'ab' AND at = now() AND note IS NULL)$$),
  ($$expires_at timestamptz DEFAULT '2100-01-01'$$, $$count(*) FILTER (WHERE expires_at > now())$$),
  ('size int GENERATED ALWAYS AS (length(url)) STORED', 'count(size)')
) AS cases (columns, query);

SELECT gives(on_table('id serial, UNIQUE (url, id) INCLUDE (code)', variants.column1,
    calls.column1 || $$SET LOCAL enable_seqscan = off;
    SELECT count(*) FROM (SELECT url, id, code FROM t WHERE url > '' ORDER BY url, id) AS found$$),
  calls.column2::text, format('a second index has all %s rows%s', calls.column2, variants.column1))
FROM variants, calls;

SELECT fails(on_table(columns, variants.column1, calls.column1), state, '',
  format('%s%s, %s rows', columns, variants.column1, calls.column2))
FROM variants, calls, (VALUES
  ('owner int NOT NULL', '23502'),
  ('kind int DEFAULT 1 UNIQUE', '23505'),
  ($$tag varchar(1) DEFAULT 'too long'$$, '22001')
) AS cases (columns, state);

SELECT gives(on_table('note text', column1, $$
    CREATE TEMP TABLE long AS
    SELECT url(0) || string_agg(md5(n::text), '') AS url FROM generate_series(1, 1000) AS n;
    SELECT insert_links(array_fill(url, '{1000}'), space => 't') FROM long;
    SELECT count(*) FROM t JOIN long USING (url)$$), '1000', 'URLs that need TOAST' || column1)
FROM variants;

SELECT * FROM finish();
ROLLBACK;
