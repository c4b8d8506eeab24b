-- The type: input, output, casts and the functions that take it.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(75);

SELECT gives(format('SELECT %L::shortcode', code), code)
FROM unnest(ARRAY['a', 'Z', '0', '_', '-', 'K7mq2X', '--_--', 'NULL', repeat('aB', 127) ||
  'c']) AS code;

CREATE TABLE bad (input text, state text, fragment text);
INSERT INTO bad VALUES
  ('', '22P02', 'empty'), (' a', '22P02', ''), ('a ', '22P02', ''), (E'a\n', '22P02', ''),
  ('a.b', '22P02', '"."'), ('a%', '22P02', '"%"'), ('café', '22P02', '"é"'), ('İ', '22P02', '"İ"'),
  ('a😀', '22P02', '😀'), (repeat('a', 256), '22001', '255'), (repeat('a', 100000), '22001', '255');
SELECT fails(format(form, input), state, fragment)
FROM bad, unnest(ARRAY['SELECT %L::shortcode', 'SELECT %L::text::shortcode',
                       'SELECT %L::varchar::shortcode']) AS form;
SELECT is_empty('SELECT input FROM bad WHERE shortcode.is_valid(input)',
  'is_valid refuses them too');
SELECT is(
  (SELECT string_agg(chr(n), '' ORDER BY n) FROM generate_series(1, 1000) AS n
   WHERE shortcode.is_valid(chr(n))),
  '-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz', 'the 64 valid characters');

SELECT CASE WHEN current_setting('server_version_num')::int < 160000
  THEN skip('soft errors need 16')
  ELSE gives(format($$SELECT sql_error_code FROM pg_input_error_info(%L, 'shortcode')$$, input),
    state)
  END
FROM (SELECT input, state FROM bad UNION ALL VALUES ('Fine', NULL)) AS cases;

CREATE TABLE codes (code shortcode);
INSERT INTO codes VALUES ('b'::text), ('C'::text);
INSERT INTO codes VALUES ('B'::varchar), ('a'::varchar), (NULL);

SELECT gives(script, expected) FROM (VALUES
  ($$SELECT shortcode.is_valid(NULL)$$, NULL),
  ($$SELECT shortcode.is_valid(repeat('a', 255))$$, 'true'),
  ($$SELECT length('K7mq2X'::shortcode)$$, '6'),
  ($$SELECT length('café')$$, '4'),
  ($$SELECT upper('aB'::shortcode::text)$$, 'AB'),
  ($$SELECT 'aB'::shortcode::varchar$$, 'aB'),
  ($$SELECT '/' || 'aB'::shortcode$$, '/aB'),
  ($$SELECT to_jsonb('007'::shortcode)$$, '"007"'),
  ($$SELECT '{aB,c}'::shortcode[] @> '{AB}'$$, 'true'),
  ($$SELECT pg_column_size(code) FROM codes WHERE code = 'a'$$, '2'),
  ($$SELECT min(code) || ' ' || max(code)::text FROM codes$$, 'a C'),
  ($$SELECT pg_typeof(min(code)) FROM codes$$, 'shortcode'),
  ($$SELECT max(code) FROM codes WHERE code IS NULL$$, NULL),
  ($$SELECT pg_typeof(max('a'::varchar))$$, 'text'),
  ($$SELECT count(DISTINCT code) FROM codes$$, '3'),
  ($$CREATE TABLE texts (t text, v varchar(9));
     INSERT INTO texts SELECT code, code FROM codes WHERE code = 'c' RETURNING t || v$$, 'CC'),
  ($$CREATE TABLE old (code text PRIMARY KEY); INSERT INTO old VALUES ('Ab');
     ALTER TABLE old ALTER code TYPE shortcode; SELECT code FROM old WHERE code = 'aB'$$, 'Ab')
) AS cases (script, expected);

SELECT fails($$SELECT reverse(code) FROM codes$$, '42883');
SELECT fails($$INSERT INTO codes VALUES ('a b'::text) RETURNING code$$, '22P02');

SELECT * FROM finish();
ROLLBACK;
