-- The same URL gets its code back.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(35);

SELECT shortcode.create_space('s', reuse => true);
CREATE FUNCTION link(url text) RETURNS text RETURN insert_link(url, space => 's');

SELECT gives(format($$SELECT concat(link(%1$L) = link(%2$L), (
    SELECT count(DISTINCT code) = 1 FROM insert_links(ARRAY[%1$L, %2$L], space => 's')))$$, a, b),
  CASE WHEN is_shared THEN 'tt' ELSE 'ff' END, format('%s: %s and %s', is_shared, a, b))
FROM (VALUES
  (url(1), url(1) || E'\n', true),
  ('HTTP://Example.com:80', 'http://example.com/', true),
  (long_url(30000), long_url(30000), true),
  (long_url(30000), long_url(30001), false),
  ('http://example.com/Doc', 'http://example.com/doc', false),
  ('http://example.com/?a=1', 'http://example.com/?a=2', false),
  ('http://example.com/#a', 'http://example.com/#b', false),
  ('http://example.com/', 'https://example.com/', false)
) AS cases (a, b, is_shared);

SELECT gives(script, expected, description) FROM (VALUES
  ($$SELECT link('HTTP://A.example'); SELECT resolve_link(link('http://a.example/'), 's')$$,
   'HTTP://A.example', 'the first spelling is the one stored'),
  ($$SELECT make_links('s', 2);
    SELECT concat(count(*), count(DISTINCT code), count(DISTINCT (code, url)))
     FROM insert_links(urls(4) || urls(4), space => 's')$$, '844', 'repeats inside one batch'),
  ($$SELECT link(url(1)) = shortcode.insert_row('s',
    jsonb_build_object('url', url(1), 'expires_at', NULL))$$,
   'true', 'insert_row reuses'),
  ($$SELECT insert_link(url(1), 'mine', space => 's') = link(url(1))$$, 'false',
    'an alias is not reused'),
  ($$SELECT link(url(1)); SELECT insert_link(url(1), 'mine', space => 's')$$, 'mine',
    'nor replaced'),
  ($$SELECT link(url(1)), insert_link(url(1), NULL, 'infinity', 's');
     SELECT insert_links(urls(1), 'infinity', 's');
     SELECT shortcode.insert_row('s', jsonb_build_object('url', url(1), 'expires_at', 'infinity'));
     SELECT concat(count(*), count(*) FILTER (WHERE reusable))
     FROM s$$, '41', 'links with an expiry stand apart'),
  ($$INSERT INTO s (code, url) VALUES ('old', url(1)); SELECT link(url(1)) = 'old'$$,
   'false', 'an imported row is not reused'),
  ($$SELECT link(url(1)); UPDATE s SET expires_at = '2000-01-01';
    SELECT resolve_link(link(url(1)), 's')$$,
   url(1), 'nor a link that was later made to expire'),
  ($$ALTER TABLE s ALTER expires_at SET DEFAULT 'infinity'; SELECT link(url(1)) = link(url(1))$$,
   'false', 'nor one whose expiry is a column default'),
  ($$SELECT link(url(1)); UPDATE s SET url = url(2); SELECT resolve_link(link(url(1)), 's')$$,
   url(1), 'nor one that now points elsewhere'),
  ($$SELECT link(url(1)); SELECT shortcode.alter_space('s', reuse => false); SELECT link(url(1));
     SELECT count(*) FROM s$$, '2', 'it can be turned off'),
  ($$SELECT shortcode.alter_space('links', reuse => true);
    SELECT insert_link(url(1)) = insert_link(url(1))$$,
   'true', 'the built-in space can turn it on'),
  ($$SELECT link(url(1)); SELECT make_links('s', 1); SELECT insert_links(urls(2000), space => 's');
     CREATE TABLE before AS SELECT pg_stat_get_xact_numscans('s'::regclass) AS scans;
     SELECT make_links('s', 20);
     SELECT pg_stat_get_xact_numscans('s'::regclass) - scans FROM before$$,
   '0', 'it finds the row with no sequential scan')
) AS cases (script, expected, description);

SELECT gives(format($$SELECT shortcode.create_space('t', strategy => %L, reuse => true,
  epoch => '2020-01-01');
  SELECT make_links('t', 40) = ARRAY(SELECT code FROM insert_links(urls(40), space => 't'))$$,
    strategy),
  'true', strategy || ' reuses')
FROM unnest(ARRAY['counter', 'scrambled', 'pool', 'snowflake']) AS strategy;

CREATE TABLE own (code shortcode PRIMARY KEY, "Target" varchar, tenant int DEFAULT 1);
INSERT INTO own VALUES ('a', url(1)), ('b', url(1));
SELECT shortcode.create_space('own', 'own', url_column => 'Target');
SELECT fails($$SELECT shortcode.alter_space('own', strategy => 'hash')$$, '55000', 'ADD reusable');
SELECT gives($$SELECT follow_hint('SELECT shortcode.alter_space(''own'', reuse => true)');
  SELECT shortcode.alter_space('own', reuse => true);
  SELECT make_links('own', 2) = make_links('own', 2)$$,
  'true', 'the hint mends a table, even one with repeats');

ALTER TABLE own ADD reusable boolean NOT NULL DEFAULT false;
CREATE UNIQUE INDEX ON own (tenant, shortcode.url_digest("Target")) WHERE reusable;
SELECT shortcode.alter_space('own', strategy => 'hash');
CREATE FUNCTION link_for(tenant int) RETURNS text
  RETURN shortcode.insert_row('own', jsonb_build_object('Target', url(1), 'tenant', tenant));
SELECT is(link_for(2), link_for(2), 'a tenant gets its own code back');
SELECT is(link_for(1), insert_link(url(1), space => 'own'), 'the column default is a tenant too');
SELECT is(link_for(NULL), link_for(NULL), 'and so is NULL');
SELECT results_eq('SELECT count(DISTINCT code), max(length(code))
                   FROM generate_series(1, 50) AS n, link_for(n) AS code',
  'VALUES (50::bigint, 6)', 'tenants share no code, and one popular URL does not grow the space');

SELECT fails($$SELECT shortcode.create_space('t', url_column => NULL, reuse => true)$$, '22023',
  'url_column');
SELECT fails(format($$CREATE TABLE t (code shortcode PRIMARY KEY, url text)
  PARTITION BY HASH (code);
  SELECT shortcode.create_space('t', 't', %s)$$, setting), '0A000', 'partitioned')
FROM unnest(ARRAY['reuse => true', $$strategy => 'hash'$$]) AS setting;

CREATE FUNCTION alter_meddled() RETURNS int LANGUAGE plpgsql AS $$
BEGIN
  ALTER TABLE meddled ALTER code TYPE int USING 1;
  RETURN 1;
END $$;
SELECT fails($$CREATE TABLE meddled (code text UNIQUE, url text, tenant int DEFAULT alter_meddled(),
    reusable boolean NOT NULL DEFAULT false);
  CREATE UNIQUE INDEX ON meddled (tenant, shortcode.url_digest(url)) WHERE reusable;
  SELECT shortcode.create_space('meddled', 'meddled', reuse => true);
  SELECT insert_link(url(1), space => 'meddled')$$, '55006', '',
  'a tenant''s default cannot alter the table under the call');

SELECT * FROM finish();
ROLLBACK;
