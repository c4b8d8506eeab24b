-- Comparisons, LIKE, joins and foreign keys.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(115);

SELECT gives(
  format('SELECT concat(a < b, a <= b, a = b, a <> b, a >= b, a > b)
          FROM (SELECT %L::%s, %L::%s) AS pair (a, b)', a, a_type, b, b_type),
  expected, format('%s %s against %s %s', a_type, a, b_type, b))
FROM (VALUES ('Promo', 'pROMO', 'fttftf'), ('a', 'B', 'ttftff'), ('Z', '_', 'fffttt'),
             ('ab', 'AB0', 'ttftff')) AS pairs (a, b, expected),
     (VALUES ('shortcode', 'shortcode'), ('shortcode', 'text'), ('text', 'shortcode'),
             ('shortcode', 'varchar'), ('varchar', 'shortcode')) AS types (a_type, b_type);

SELECT gives('SELECT ' || expression, expected) FROM (VALUES
  ($$'abc'::shortcode = 'a c'::text$$, 'false'),
  ($$'abc'::shortcode = 'abc '::text$$, 'false'),
  ($$'abc'::shortcode = ''::text$$, 'false'),
  ($$'k'::shortcode = U&'\212A'::text$$, 'false'),
  ($$repeat('a', 255)::shortcode = repeat('a', 256)$$, 'false'),
  ($$'abc'::shortcode = NULL::text$$, NULL),
  ($$'abc'::text = 'ABC'::text$$, 'false'),
  ($$'abc'::varchar = 'ABC'$$, 'false'),
  ($$'Promo'::shortcode LIKE 'pRO%'$$, 'true'),
  ($$'Promo'::shortcode LIKE 'P_O_O'$$, 'true'),
  ($$'Promo'::shortcode LIKE 'pro'$$, 'false'),
  ($$'Promo'::shortcode NOT LIKE '%MO'$$, 'false'),
  ($$'Promo'::shortcode ILIKE '%OM%'$$, 'true'),
  ($$'Promo'::shortcode NOT ILIKE 'x%'$$, 'true'),
  ($$'Promo'::shortcode LIKE 'é%'$$, 'false'),
  ($$'Promo'::shortcode LIKE ANY (ARRAY['x%', 'p%'])$$, 'true'),
  ($$'a_b'::shortcode LIKE 'A\_B'$$, 'true'),
  ($$'axb'::shortcode LIKE 'A!_B' ESCAPE '!'$$, 'false')
) AS cases (expression, expected);
SELECT fails($$SELECT 'abc'::shortcode = 'favicon.ico'$$, '22P02');

-- Turkish lowers I to a dotless i.
SELECT CASE WHEN outcome($$SELECT lower('I' COLLATE "tr-x-icu")$$) <> 'ı'
  THEN skip('no Turkish ICU')
  ELSE gives($$
    CREATE TABLE turkish (code shortcode COLLATE "tr-x-icu" PRIMARY KEY, url text);
    SELECT shortcode.create_space('turkish', 'turkish');
    SELECT insert_link(url(1), 'KIWI', space => 'turkish');
    SELECT concat(code = 'kiwi', code LIKE 'ki%', code < 'kj',
      resolve_link('kiwi', 'turkish') = url)
    FROM turkish$$, 'tttt', 'I equals i under a Turkish collation') END;

CREATE TABLE parents (code shortcode PRIMARY KEY);
INSERT INTO parents SELECT 'Code' || n FROM generate_series(1, 300) AS n;
CREATE TABLE visits AS SELECT c::shortcode AS code, c AS as_text, c::varchar AS as_varchar
FROM generate_series(201, 400) AS n, unnest(ARRAY['CODE' || n, 'code' || n]) AS c;
INSERT INTO visits VALUES (NULL, 'no code', 'é');
ANALYZE parents, visits;

SELECT gives(format($$
    SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
    SET LOCAL enable_nestloop = off; SET LOCAL %s = on;
    SELECT concat(plan_of(%2$L) ~ %3$L, (%2$s))$$,
    setting, 'SELECT count(*) FROM parents AS p JOIN visits AS v ON p.code = v.' || other, node),
  't200', format('%s with %s', node, other))
FROM (VALUES ('enable_hashjoin', 'Hash Join'), ('enable_mergejoin', 'Merge Join'),
             ('enable_nestloop', 'Nested Loop')) AS joins (setting, node),
     unnest(ARRAY['code', 'as_text', 'as_varchar']) AS other;
SELECT gives($$SELECT count(*) FROM parents AS p, visits AS a, visits AS b
               WHERE a.as_text = p.code AND p.code = b.as_text$$,
  '400', 'two texts joined through a code still ignore case');
SELECT gives($$SELECT count(*) FROM parents AS p JOIN visits AS v ON p.code = v.as_text
               WHERE v.as_text = 'CODE250'$$,
  '1', 'a condition on the text side still heeds case');

SELECT collect_tap(
  gives(setup || $$INSERT INTO child VALUES ('CODE7') RETURNING code$$, 'CODE7',
    type || ': a foreign key ignores case'),
  fails(setup || $$INSERT INTO child VALUES ('other') RETURNING code$$, '23503', '',
    type || ': a missing parent is refused'),
  gives(setup || $$INSERT INTO child VALUES ('CODE7'), ('code8');
    DELETE FROM parents WHERE code = 'code7'; SELECT string_agg(code::text, ',') FROM child$$,
    'code8', type || ': a delete cascades'),
  gives(setup || $$INSERT INTO child VALUES ('CODE7');
    UPDATE parents SET code = 'Moved' WHERE code = 'code7'; TABLE child$$,
    'Moved', type || ': an update cascades'))
FROM unnest(ARRAY['shortcode', 'text', 'text COLLATE "C"']) AS type,
     format('CREATE TABLE child (code %s REFERENCES parents ON DELETE CASCADE ON UPDATE CASCADE);',
            type) AS setup;

SELECT gives(format($$CREATE TABLE long (value text);
  ALTER TABLE long ALTER value SET STORAGE %s;
  INSERT INTO long VALUES (repeat('B', 100000));
  SELECT 'bb'::shortcode < value AND value < 'c'::shortcode AND value <> 'b'::shortcode FROM long$$,
  storage), 'true', 'a toasted text compares by its content: ' || storage)
FROM unnest('{MAIN,EXTERNAL}'::text[]) AS storage;

-- With the type's schema off search_path, the stand-ins in pg_catalog are found.
CREATE DOMAIN slug AS shortcode;
CREATE TYPE mood AS ENUM ('a', 'A');
CREATE FUNCTION off_path(query text) RETURNS text LANGUAGE plpgsql SET search_path = '' AS $$
DECLARE
  result text;
BEGIN
  EXECUTE query INTO result;
  RETURN result;
END $$;

SELECT is(off_path(format(
  'SELECT string_agg(concat(a < b, a <= b, a = b, a <> b, a >= b, a > b, a IN (b, b),
     a IS DISTINCT FROM b, (0, a) < (0, b)), '' '')
   FROM unnest(''{Promo,a,Z}''::%s[], ''{pROMO,B,_}''::%s[]) AS pairs (a, b)', a_type, b_type)),
  'fttftftff ttftffftt ffftttftf', format('off the path: %s against %s', a_type, b_type))
FROM unnest('{public.shortcode,public.slug,shortcode.operand,text,varchar}'::text[]) AS a_type,
     unnest('{public.shortcode,public.slug,shortcode.operand,text,varchar}'::text[]) AS b_type
WHERE a_type ~ '\.' OR b_type ~ '\.';
SELECT is(off_path($$SELECT concat(c LIKE 'pRO%', c NOT LIKE '%MO', c ILIKE 'x%', c NOT ILIKE 'x%')
                     FROM CAST('Promo' AS public.shortcode) AS c$$), 'tfft', 'off the path: LIKE');
SELECT fails($$SELECT off_path('SELECT ''abc''::public.shortcode = ''favicon.ico''')$$, '22P02');

SELECT collect_tap(is(off_path(query), 'ftff', 'off the path: ' || type || ' heeds case'),
                   gives(query, 'ftff', type || ' heeds case'))
FROM unnest('{text,varchar,bpchar,name,"\"char\"",public.mood}'::text[]) AS type,
     format($$SELECT concat('a'::%1$s = 'A', 'a' <> 'A'::%1$s, 'a'::%1$s IN ('A', 'A'),
                            'a' = 'A' OR 'a' LIKE 'A')$$, type) AS query;

SET LOCAL enable_seqscan = off;
SELECT collect_tap(
  matches(off_path('EXPLAIN (FORMAT JSON) ' || query), 'Index Cond', 'the index serves ' || test),
  is(off_path(query), '2', 'off the path: ' || test))
FROM unnest(ARRAY[$$code IN ('CODE8', 'code7', 'CODE7')$$, $$code = ANY ('{CODE8,code7,é}'::text[])$$,
                  $$code BETWEEN 'CODE7' AND 'code70'$$, $$code > ANY ('{CODE98,code97}')$$,
                  $$(code, 1) > ('CODE98', 0)$$, $$('CODE98', 0) < (code, 1)$$,
                  $$code LIKE 'CODE30_' OR code = 'CODE7'$$]) AS test,
     concat('SELECT count(*) FROM public.parents WHERE ', test) AS query;
RESET enable_seqscan;
SELECT is_empty($$SELECT oid FROM pg_opclass WHERE opcname = 'shortcode_ops' AND NOT amvalidate(oid)$$,
  'the families are complete');

SELECT * FROM finish();
ROLLBACK;
