-- ignore_case: plain columns under a unique index on lower(code).
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/ignore_case.sql
SELECT plan(102);

SELECT gives(make || define('{}') || :'promo' || $$
    SELECT insert_link(url(-1), space => 't'),
      shortcode.insert_row('t', '{"url": "http://a.example"}');
    SELECT insert_links(urls(5), space => 't');
    SELECT count(*) FROM t WHERE resolve_link(capitals(code), 't') = url
      AND shortcode.find_code(lower(code) || '.', 't') = code$$, '8', shape)
FROM shapes;

SELECT gives(make || define(four_codes() || '{"max_attempts": 1000}')
    || $$INSERT INTO t VALUES ('AA', url(-1)), ('bB', url(-2)); SELECT $$ || call
    || $$; SELECT array_agg(lower(code) ORDER BY lower(code)) FROM t$$,
  '{aa,ab,ba,bb}', format('%s: %s steps around codes in another case', shape, call))
FROM shapes,
     unnest(ARRAY[$$make_links('t', 2)$$, $$insert_links(urls(2), space => 't')$$]) AS call;

SELECT gives(make || define(settings) || script, expected, shape || ': ' || claim)
FROM shapes, (VALUES
  ('an alias keeps its case', '{}'::jsonb, :'promo' || $$
     SELECT ARRAY[code, resolve_link('pROMO', 't'), shortcode.find_code(' PROMO).', 't')] FROM t$$,
   ARRAY['Promo', url(0), 'Promo']::text),
  ('junk finds nothing', '{}', :'promo' || $$SELECT count(resolve_link(junk, 't'))
     FROM unnest(ARRAY['', 'prom_', 'prom%', 'é', repeat('P', 9000)]) AS junk$$, '0'),
  ('next_code skips another case', four_codes(), $$INSERT INTO t VALUES ('AA'), ('Ab'), ('bB');
     SELECT shortcode.next_code('t')$$, 'ba'),
  ('an alphabet of capitals', four_codes() || '{"alphabet": "symbols:AB"}', $$
     INSERT INTO t VALUES ('aa'), ('Ab'), ('bB'); SELECT insert_link(url(1), space => 't')$$, 'BA')
) AS cases (claim, settings, script, expected);

SELECT fails(make || script, state, fragment, shape || ': ' || claim)
FROM shapes, (VALUES
  ('an alias in another case is taken',
   define('{}') || :'promo' || $$SELECT insert_link(url(1), 'PROMO', space => 't')$$, '23505', ''),
  ('the space is full', define(four_codes()) || $$
     INSERT INTO t VALUES ('AA'), ('AB'), ('BA'), ('BB');
     SELECT insert_link(url(1), space => 't')$$, '2200H', ''),
  ('an alphabet with both cases', define('{"alphabet": "base62"}'), '22023', 'case'),
  ('false needs an index on the code itself', define(:'off'), '55000', 'UNIQUE')
) AS cases (claim, script, state, fragment);

SELECT gives(make_table(code, key) || take_path || define(four_codes()) || $$
    INSERT INTO t VALUES ('AA'); SELECT insert_links(urls(3), space => 't');
    SELECT count(resolve_link(capitals(code), 't')) FROM t$$,
  '3', format('%s path, %s under %s', path, code, key))
FROM paths, (VALUES
  ('text', 'lower(code) COLLATE "C"'), ('text', 'lower(code) text_pattern_ops'),
  ('text COLLATE "C"', 'lower(code)'), ('text COLLATE "C"', 'lower(code COLLATE "default") DESC')
) AS keys (code, key);

-- The default.
SELECT gives(make_table('text', VARIADIC keys) || define(settings::jsonb) || :'promo' || $$
    SELECT setting('ignore_case') || ' ' || (resolve_link('PROMO', 't') IS NOT NULL)$$,
  format('%s %1$s', ignores::text), format('%s under %s', settings, keys))
FROM (VALUES
  (ARRAY['code'], '{}', false), (ARRAY['lower(code)'], '{}', true),
  (ARRAY['code', 'lower(code)'], '{}', false), (ARRAY['lower(code)', 'code'], '{}', false),
  (ARRAY['code', 'lower(code)'], :'on', true), (ARRAY['lower(code)'], '{"ignore_case": null}', true)
) AS cases (keys, settings, ignores);
SELECT gives(make_table('text', 'lower(code)') || define('{}')
    || :'promo' || $$CREATE UNIQUE INDEX ON t (code); SELECT shortcode.define_space('t');
    SELECT resolve_link('PROMO', 't')$$, url(0), 'a later index does not change the default');
SELECT fails(make_table('text', 'code', 'lower(code)') || define('{}') || :'promo'
    || $$DROP INDEX t_code_idx; SELECT insert_link(url(1), space => 't')$$, '55000', '',
  'nor does the loss of one');
SELECT gives(make_table('text', 'code', 'lower(code)') || define('{}') || :'promo'
    || $$SELECT resolve_link('PROMO', 't');$$ || define(:'on')
    || $$SELECT resolve_link('PROMO', 't')$$, url(0), 'it can be turned on');
SELECT gives(make_table('text', 'code', 'lower(code)') || define(:'on') || :'promo'
    || define(:'off') || $$SELECT resolve_link('PROMO', 't')$$, NULL, 'and off');
SELECT gives(make_table('text', 'code', 'lower(code)') || take_path
    || define(four_codes() || settings::jsonb || '{"max_attempts": 1000}') || $$
    INSERT INTO t VALUES ('AA'), ('bb'); SELECT make_links('t', 1);
    SELECT insert_links(urls(1), space => 't'); SELECT count(*) FROM t$$,
  '4', format('%s path, %s: a clash in either of two indexes is retried', path, settings))
FROM paths, unnest(ARRAY[:'on', :'off']) AS settings;

-- What it needs.
CREATE SCHEMA other;
CREATE FUNCTION other.lower(text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1; END';
SELECT fails(make_table('text', key) || define(:'on'), '55000', 'lower(', 'an index on ' || key)
FROM unnest(ARRAY['code', 'upper(code)', 'lower(url)', 'lower(btrim(code))', 'other.lower(code)',
                  'lower(code::varchar(3))']) AS key;
SELECT gives(make_table('text', 'code') || format('SELECT follow_hint(%L); ', define(:'on'))
    || define(:'on') || :'promo' || $$SELECT resolve_link('PROMO', 't') FROM pg_indexes
    WHERE tablename = 't' AND indexdef LIKE '%lower((code COLLATE "C"))%'$$,
  url(0), 'the hint makes the advised index');
SELECT fails(make_table('text', 'code') || define('{"ignore_case": "perhaps"}'), '22023',
  'ignore_case', 'a value of the wrong kind');

SELECT * FROM finish();
ROLLBACK;
