-- insert_codes.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
SELECT plan(22);

SELECT fails('SELECT shortcode.' || call, state, fragment) FROM (VALUES
  ($$insert_codes(NULL, 1)$$, '22004', 'space'),
  ($$insert_codes('links', NULL)$$, '22004', 'count'),
  ($$insert_codes('links', 1, NULL)$$, '22004', 'fields'),
  ($$insert_codes('nope', 0)$$, '42704', 'nope'),
  ($$insert_codes('links', -1)$$, '22023', 'count'),
  ($$insert_codes('links', 1, '[]')$$, '22023', 'object'),
  ($$insert_codes('links', 1, '{"code": "mine"}')$$, '22023', 'code'),
  ($$insert_codes('links', 2, '{"nope": 1}')$$, '42703', 'nope'),
  ($$insert_codes('links', 2, '{"url": "junk"}')$$, '22023', ''),
  ($$insert_codes('links', 2)$$, '23502', '')
) AS cases (call, state, fragment);
SELECT gives($$SELECT count(*) FROM shortcode.insert_codes('links', 0)$$, '0');

SELECT gives($$CREATE TABLE t (code $$ || :'code_type' || $$ PRIMARY KEY, id serial,
                               token uuid DEFAULT gen_random_uuid()); $$ || take_path
  || define('{"url_column": null}') || $$SELECT shortcode.insert_codes('t', 20);
  SELECT count(DISTINCT id) || ' ' || count(DISTINCT token) FROM t$$, '20 20',
  'each row has its own defaults: ' || path)
FROM paths;
SELECT gives($$CREATE TABLE t (site int, code $$ || :'code_type' || $$,
                               PRIMARY KEY (site, code)); $$ || take_path
  || define(four_codes() || '{"url_column": null, "scope_column": "site", "max_attempts": 1000}')
  || $$SELECT shortcode.insert_codes('t', 4, jsonb_build_object('site', site))
       FROM generate_series(1, 2) AS site; SELECT count(*) FROM t$$, '8',
  'each scope can have every code: ' || path)
FROM paths;

CREATE TABLE t (code :code_type PRIMARY KEY, url text, n int, email text UNIQUE);
SELECT gives(take_path || define('{}') || $$
  CREATE TABLE got AS
    SELECT shortcode.insert_codes('t', 50, '{"url": " http://a ", "n": 7, "code": null}') AS code;
  SELECT concat_ws(' ', count(*), count(DISTINCT got.code), count(t.code), min(url), sum(n))
  FROM got FULL JOIN t ON t.code::text = got.code$$, '50 50 50 http://a 350', path || ' path')
FROM paths;
SELECT fails(define('{}') || $$SELECT shortcode.insert_codes('t', 50, '{"email": "a"}')$$,
  '23505', 't_email_key', 'another unique index');
SELECT gives(define(four_codes() || '{"min_length": 8, "max_length": 8}') || $$
  INSERT INTO t SELECT code FROM all_codes('ab', 8) AS code WHERE code LIKE 'a%';
  SELECT count(DISTINCT code) FROM shortcode.insert_codes('t', 128) AS code$$, '128',
  'a batch takes every code that is left');

SELECT * FROM finish();
ROLLBACK;
