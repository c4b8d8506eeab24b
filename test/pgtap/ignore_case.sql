-- ignore_case under every strategy, and with the type shortcode.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
\ir support/ignore_case.sql
SELECT plan(86);

SELECT gives(make || 'CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable; '
    || define(with_strategy(strategy)) || :'promo' || $$
    SELECT insert_link(url(-1), space => 't'),
      shortcode.insert_row('t', '{"url": "http://a.example"}');
    SELECT insert_links(urls(70), space => 't');
    SELECT count(*) FROM t WHERE resolve_link(capitals(code), 't') = url
      AND shortcode.find_code(lower(code) || '.', 't') = code$$, '73', strategy || ', ' || shape)
FROM strategies, shapes WHERE strategy <> 'random' OR shape LIKE 'heap%';

SELECT gives(make || define(four_codes() || with_strategy(strategy) || '{"max_attempts": 1000}')
    || $$INSERT INTO t VALUES ('AA', url(-1)), ('bB', url(-2)); SELECT $$ || call
    || $$; SELECT array_agg(lower(code) ORDER BY lower(code)) FROM t$$,
  '{aa,ab,ba,bb}', format('%s, %s: %s steps around codes in another case', strategy, shape, call))
FROM shapes, unnest(ARRAY['counter', 'pool']) AS strategy,
     unnest(ARRAY[$$make_links('t', 2)$$, $$insert_links(urls(2), space => 't')$$]) AS call;

SELECT gives(make || define(settings) || script, expected, shape || ': ' || claim)
FROM shapes, (VALUES
  ('a shortcode is looked up', '{}'::jsonb,
   :'promo' || $$SELECT resolve_link('PROMO'::shortcode, 't')$$, url(0)),
  ('alias_problem sees another case', '{}',
   :'promo' || $$SELECT error_code FROM shortcode.alias_problem('PROMO', 't')$$, '23505'),
  ('a pool skips an alias in another case', four_codes() || with_strategy('pool'), $$
     SELECT shortcode.refill('t', 4); SELECT insert_link(url(0), alias, space => 't')
     FROM unnest('{AA,AB,BB}'::text[]) AS alias; SELECT shortcode.lease('t', 1)$$, 'ba'),
  ('resync reads codes in any case', four_codes() || with_strategy('counter'), $$
     INSERT INTO t VALUES ('AB'); SELECT shortcode.resync('t');
     SELECT insert_link(url(1), space => 't')$$, 'ba')
) AS cases (claim, settings, script, expected);

SELECT gives(make_table('text', 'lower(code)') || $$SELECT shortcode.create_space('t', 't');$$
    || :'promo' || $$CREATE UNIQUE INDEX ON t (code); SELECT shortcode.resync('t');
    SELECT resolve_link('PROMO', 't')$$, url(0), 'resync keeps the default after a later index');
SELECT fails(make_table('shortcode', 'code') || define(:'off'), '22023', 'ignore_case',
  'a shortcode column cannot heed case');
SELECT gives(make_table('shortcode', 'code') || define(:'on') || :'promo'
    || $$SELECT resolve_link('PROMO', 't')$$, url(0), 'and needs no second index to ignore it');
SELECT gives(make_table('text', 'code') || define('{}') || :'promo' || $$
    ALTER TABLE t ALTER code TYPE shortcode; SELECT resolve_link('PROMO', 't')$$,
  url(0), 'a column that heeded case can become a shortcode');
SELECT gives(make_table('text', 'code') || define('{}') || $$
    ALTER TABLE t ALTER code TYPE shortcode;
    SELECT shortcode.define_space(name, settings) FROM shortcode.spaces WHERE name = 't'$$,
  '', 'and its settings can then be given back');
SELECT fails($$CREATE TABLE t (code text PRIMARY KEY, url text) PARTITION BY HASH (code);
    CREATE TABLE t_0 PARTITION OF t FOR VALUES WITH (MODULUS 1, REMAINDER 0);
    CREATE UNIQUE INDEX ON t_0 (lower(code)); $$ || define(:'on'), '0A000', '',
  'partitions by code would part the cases');

SELECT * FROM finish();
ROLLBACK;
