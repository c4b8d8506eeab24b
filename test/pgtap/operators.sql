-- Comparisons, LIKE, joins and foreign keys.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(65);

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

SELECT * FROM finish();
ROLLBACK;
