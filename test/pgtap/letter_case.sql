-- lower and upper of a code, and the calls that they must leave to PostgreSQL's own.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(22);

CREATE DOMAIN slug AS shortcode;
SELECT gives('SELECT ' || expression, expected) FROM (VALUES
  ($$lower('AIZ-aiz_09'::shortcode)$$, 'aiz-aiz_09'),
  ($$upper('AIZ-aiz_09'::shortcode)$$, 'AIZ-AIZ_09'),
  ($$lower('Promo'::slug)$$, 'promo'),
  ($$lower(NULL::shortcode)$$, NULL),
  ($$upper(repeat('a', 255)::shortcode) = repeat('A', 255)$$, 'true'),
  ($$concat(pg_typeof(lower('a'::shortcode)), pg_typeof(upper('a'::shortcode)))$$, 'texttext'),
  ($$concat(lower(code), upper(code), code) FROM (SELECT 'aB'::shortcode OFFSET 0) AS t (code)$$,
    'abABaB')
) AS cases (expression, expected);

-- None of these is a valid code.
SELECT gives(format('SELECT %s(%s)', name, argument), expected)
FROM (VALUES ('lower', 'a b'), ('upper', 'A B')) AS functions (name, expected),
     unnest(ARRAY[$$'a B'$$, $$'a B'::text$$, $$'a B'::varchar$$, $$'a B'::char(3)$$,
                  $$'a B'::name$$]) AS argument;
SELECT gives($$SELECT concat(lower(int4range(1, 5)), upper(int4range(1, 5)), lower(NULL))$$, '15');

PREPARE lowered AS SELECT lower($1);
PREPARE raised AS SELECT upper($1);
SELECT is(parameter_types::text, '{text}', name || ': an untyped parameter stays text')
FROM pg_prepared_statements WHERE name IN ('lowered', 'raised');

SELECT gives($$CREATE TABLE indexed (code shortcode);
  CREATE UNIQUE INDEX ON indexed (lower(code));
  SET LOCAL enable_seqscan = off;
  SELECT plan_of('SELECT FROM indexed WHERE lower(code) = ''a''') ~ 'Index Cond'$$,
  'true', 'lower can be indexed');

SELECT CASE WHEN outcome($$SELECT lower('I' COLLATE "tr-x-icu")$$) <> 'ı'
  THEN skip('no Turkish ICU')
  ELSE gives($$SELECT lower(code) || upper(code)
    FROM (SELECT 'Ii'::shortcode COLLATE "tr-x-icu") AS t (code)$$, 'iiII',
    'a Turkish collation changes nothing') END;

SELECT * FROM finish();
ROLLBACK;
