-- The defaults of a space with no URLs, and "aliases": false.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
SELECT plan(52);

CREATE FUNCTION bare(settings jsonb, columns text = 'code text UNIQUE') RETURNS text
  RETURN format('CREATE TABLE t (%s);', columns) || define(settings);
CREATE FUNCTION issue(count int) RETURNS text RETURN format(
  $$SELECT count(shortcode.insert_row('t')) FROM generate_series(1, %s);$$, count);
\set lengths 'SELECT string_agg(DISTINCT length(code)::text, '','') FROM t;'

SELECT gives(bare(settings::jsonb, format('code %s UNIQUE', type)) || issue(1) || $$
    SELECT concat_ws(' ', length(code), setting('max_fill')::float8 = 1e-9,
                     setting('min_length') = setting('max_length')) FROM t$$,
  expected, format('length, secret fill and fixed length of %s in %s', settings, type))
FROM (VALUES
  ('{}', 'text', '10 t f'), ('{"alphabet": "base62"}', 'text', '9 t f'),
  ('{"alphabet": "symbols:ab", "blocked": []}', 'text', '50 t f'),
  ('{"format": "cus_*"}', 'text', '14 t f'), ('{}', 'varchar(8)', '8 t f'),
  ('{"min_length": 4}', 'text', '4 f f'), ('{"max_length": 8}', 'text', '6 f f'),
  ('{"max_fill": 0.5}', 'text', '6 f f'), ('{"format": "###-###"}', 'text', '7 f t'),
  ('{"alphabet": "symbols:0123456789"}', 'text', '6 f t'),
  ('{"alphabet": "symbols:0123456789", "min_length": 4}', 'text', '4 f t'),
  ('{"alphabet": "symbols:0123456789"}', 'varchar(4)', '4 f t'),
  ('{"alphabet": "symbols:0123456789", "format": "N*"}', 'text', '16 t f')
) AS cases (settings, type, expected);
SELECT gives(bare('{}', 'code text UNIQUE, url text') || $$SELECT make_links('t', 1);$$ || :'lengths',
  '6', 'links stay short');

SELECT gives(bare(first::jsonb) || define(second::jsonb) || $$
    SELECT concat_ws(' ', setting('min_length'), setting('max_length'), setting('max_fill')::float8)$$,
  expected, format('%s and then %s', first, second))
FROM (VALUES
  ('{}', '{"min_length": null, "max_fill": null}', '10 32 1e-09'),
  ('{"min_length": 4}', '{"min_length": 4, "max_fill": null}', '4 32 0.01'),
  ('{}', '{"max_length": 8}', '8 8 1e-09'), ('{}', '{"min_length": 12}', '12 32 1e-09'),
  ('{"max_length": 64}', '{"min_length": 40}', '40 64 0.01'),
  ('{"alphabet": "symbols:0123456789"}', '{"min_length": 8}', '8 8 0.01'),
  ('{"alphabet": "symbols:0123456789"}', '{"max_length": 8}', '6 8 0.01')
) AS cases (first, second, expected);

-- The counter stands in for the codes that have been issued.
SELECT gives(bare('{}') || format($$SELECT setval('t_code_seq', %s);$$, issued) || issue(1) || :'lengths',
  length::text, format('after %s codes, at most one guess in a billion hits', issued))
FROM (VALUES (200000, 10), (1000000, 10), (1200000, 11)) AS cases (issued, length);
SELECT gives(bare('{"alphabet": "symbols:0123456789"}') || $$SELECT setval('t_code_seq', 5000000);$$
    || issue(20) || :'lengths', '6', 'PINs do not grow, however many have been issued and deleted');

SELECT gives(bare('{}', 'code text UNIQUE, ' || other) || issue(1) || :'lengths', '10',
  'no URLs in ' || other)
FROM unnest(ARRAY['email text', 'avatar_url text', 'target int']) AS other;
SELECT fails(bare('{}', format('code text UNIQUE, %I varchar(99)', name)), '42703',
  format('"url_column": "%s"', name), name || ' may hold URLs')
FROM unnest(ARRAY['long_url', 'originalUrl', 'target', 'destination']) AS name;

CREATE TABLE t (id int, public_id text UNIQUE);
SELECT shortcode.define_space('t',
  '{"target": "t", "code_column": "public_id", "format": "cus_*", "aliases": false}');
INSERT INTO t VALUES (1);
SELECT matches(public_id, '^cus_\w{10}$', 'one short call gives public ids') FROM t;
SELECT fails(format(write, code), '22P02', 'takes no aliases')
FROM unnest(ARRAY['undefined', 'cus_', 'cus_7', 'cus_undefined', 'usr_7k3m9x2q4w']) AS code,
     unnest(ARRAY['INSERT INTO t VALUES (2, %L)', 'UPDATE t SET public_id = %L',
                  $$SELECT shortcode.insert_row('t', jsonb_build_object('public_id', %L))$$]) AS write;
SELECT gives($$INSERT INTO t VALUES (2, shortcode.next_code('t')); SELECT count(public_id) FROM t$$, '2',
  'a code that the space could have made is taken');
SELECT fails('UPDATE t SET public_id = NULL', '23502', '', 'a public id cannot be cleared');
SELECT gives(define('{"aliases": true}') || $$UPDATE t SET public_id = 'undefined' RETURNING public_id$$,
  'undefined', 'aliases can be allowed again');
SELECT fails(define('{"alias_pattern": "[a-z]+"}'), '0A000', 'alias_pattern');

SELECT * FROM finish();
ROLLBACK;
