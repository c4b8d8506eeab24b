-- Index use, and seeded properties: order, equality, hashes and scans agree.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(28);

-- Few symbols and shared prefixes make for equal codes and equal abbreviated keys.
SELECT setseed(0.42);
CREATE TABLE sample AS
SELECT code::shortcode, lower(code COLLATE "C") AS folded
FROM (SELECT (ARRAY['', '', 'PREFIX_', 'prefix_1'])[1 + n % 4] ||
             string_agg(substr('aAzZ09_-', 1 + floor(random() * 8)::int, 1), '') AS code
      FROM generate_series(1, 4000) AS n, generate_series(0, n % 7) GROUP BY n) AS drawn;
CREATE TABLE probes AS
SELECT capitals(folded) COLLATE "default" AS probe FROM (TABLE sample LIMIT 40) AS first
UNION ALL VALUES (''), ('a b'), ('é'), ('['), (repeat('a', 300));
ANALYZE sample, probes;

SELECT is(ARRAY(SELECT folded FROM sample ORDER BY code),
          ARRAY(SELECT folded FROM sample ORDER BY folded), 'codes sort as their lower-case bytes');
SELECT gives($$SET LOCAL work_mem = '64kB';
  SELECT ARRAY(SELECT folded FROM sample ORDER BY code DESC) =
         ARRAY(SELECT folded FROM sample ORDER BY folded DESC)$$, 'true',
           'also on disk, descending');
SELECT is_empty($$
  WITH few AS (TABLE sample LIMIT 300) SELECT a.code, b.code FROM few AS a, few AS b
  WHERE (a.code < b.code, a.code = b.code, a.code > b.code)
     <> (a.folded < b.folded, a.folded = b.folded, a.folded > b.folded)$$, 'operators agree');
SELECT is_empty($$SELECT code FROM sample
  WHERE shortcode._hash(code) <> shortcode._hash(capitals(folded))
     OR shortcode._hash_extended(code, 7) <> shortcode._hash_extended(folded::shortcode, 7)
     OR shortcode._hash_extended(code, 0)::bit(32) <> shortcode._hash(code)::bit(32)$$,
  'equal codes hash alike, and seed 0 extends the plain hash');
SELECT gives(format('SET LOCAL %s = off;
    SELECT count(*) FROM (SELECT DISTINCT code FROM sample) AS d', setting),
  (SELECT count(DISTINCT folded)::text FROM sample))
FROM unnest(ARRAY['enable_sort', 'enable_hashagg']) AS setting;

CREATE TABLE by_btree AS TABLE sample;
CREATE INDEX built ON by_btree (code);
CREATE TABLE by_hash (LIKE sample);
CREATE INDEX ON by_hash USING hash (code);
INSERT INTO by_hash TABLE sample;
ANALYZE by_btree, by_hash;
SET LOCAL enable_seqscan = off;

SELECT gives(format($$SELECT concat(plan_of(%L) ~ 'Index Cond', (%1$s))$$, format(
    'SELECT bool_and((SELECT count(*) FROM %1$s WHERE code %2$s probe) =
       (SELECT count(*) FROM sample WHERE folded %2$s lower(probe COLLATE "C"))) FROM probes',
    source, operator)), 'tt', format('an index scan of %s for %s agrees', source, operator))
FROM (VALUES ('by_btree', '<'), ('by_btree', '<='), ('by_btree', '='), ('by_btree', '>='),
             ('by_btree', '>'), ('by_hash', '=')) AS scans (source, operator);

INSERT INTO by_btree VALUES ('One'), ('two'), ('Three');
SET LOCAL plan_cache_mode = force_generic_plan;
SELECT gives(format($$
    PREPARE lookup_%1$s (%2$s) AS SELECT count(*) FROM by_btree WHERE %3$s;
    SELECT concat(plan_of(%4$L) ~ 'Index Cond', outcome(%4$L))$$,
    row_number() OVER (), types, condition,
    format('EXECUTE lookup_%s (%s)', row_number() OVER (), arguments)),
  't' || found, format('%s with %s (%s) uses the index', condition, types, arguments))
FROM (VALUES
  ('text', 'code = $1', $$'ONE'$$, 1),
  ('text', '$1 = code', $$'ONE'$$, 1),
  ('varchar', 'code = $1', $$'ONE'$$, 1),
  ('unknown', 'code = $1', $$'ONE'$$, 1),
  ('text', 'code = $1', $$'favicon.ico'$$, 0),
  ('text', 'code = $1 COLLATE "C" COLLATE "default"', $$'ONE'$$, 1),
  ('text, text', 'code IN ($1, $2)', $$'ONE', 'a b'$$, 1),
  ('varchar, varchar', 'code IN ($1, $2)', $$'ONE', 'TWO'$$, 2),
  ('text[]', 'code = ANY ($1)', $$'{TWO,one,two,ONE,é,NULL,tHREE}'$$, 3),
  ('varchar[]', 'code = ANY ($1)', $$'{TWO,one,two,"a b"}'$$, 2),
  ('text[]', 'code = ANY ($1)', $$'{}'$$, 0),
  ('text, text', 'code BETWEEN $1 AND $2', $$'t', 'U'$$, 2)
) AS cases (types, condition, arguments, found);
SELECT alike(plan_of('SELECT max(code) FROM by_btree'), '%Scan Backward%', 'max reads the index');

-- From nine constants on, PostgreSQL hashes the list.
SELECT gives($$SET LOCAL enable_indexscan = off; SET LOCAL enable_bitmapscan = off;
  SELECT count(*) FROM by_btree WHERE code = ANY ('{ONE,TWO,b,c,d,e,f,g,h,"i j"}'::text[])$$, '2');

SELECT results_eq($$SELECT amname::text COLLATE "default", opcdefault, amvalidate(c.oid)
  FROM pg_opclass AS c JOIN pg_am AS a ON a.oid = opcmethod
  WHERE opcintype = 'shortcode'::regtype ORDER BY 1$$,
  $$VALUES ('btree', true, true), ('hash', true, true)$$, 'amvalidate passes');
SELECT CASE WHEN outcome('CREATE EXTENSION amcheck; SELECT 1') <> '1' THEN skip('no amcheck')
  ELSE gives($$CREATE EXTENSION amcheck; INSERT INTO by_btree TABLE sample;
    SELECT count(*) FROM bt_index_parent_check('built', true, true)$$, '1', 'amcheck passes') END;

SELECT * FROM finish();
ROLLBACK;
