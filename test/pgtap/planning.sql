-- capacity and length_for, against exact arithmetic and a simulation.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(47);

SELECT gives(format($$SELECT %s FROM shortcode.capacity(%s)$$, shown, arguments), expected)
FROM (VALUES
  ($$73, 2, 'base62'$$, $$concat_ws(' ', codes, round(any_collision::numeric, 4), even_odds_at)$$,
    '3844 0.4974 74'),
  ($$1, 7, 'base62'$$, $$concat_ws(' ', codes, round(even_odds_at, -4))$$, '3521614606208 2210000'),
  ($$1e9, 7, 'base62'$$, 'round(expected_collisions::numeric, -3)', '142000'),
  ($$1e9, 7, 'base62'$$, 'round(next_collision::numeric * 100, 4)', '0.0284'),
  ($$1, 7, 'base62'$$, 'round(even_odds_at / 1000 / 60)', '37'),
  ($$1e8 * 60, 7, 'base62'$$, 'round(next_collision::numeric * 100, 2)', '0.17'),
  ('1', 'codes', '1073741824'),
  ('0', $$concat_ws(' ', next_collision, any_collision, expected_collisions)$$, '0 0 0'),
  ('1', $$concat_ws(' ', any_collision, expected_collisions)$$, '0 0'),
  ($$2, 32, 'base62'$$, 'round(any_collision::numeric * codes, 9)', '1.000000000'),
  ($$2, 32, 'base62'$$, 'round(expected_collisions::numeric * codes, 9)', '1.000000000'),
  ('33, 1', $$concat_ws(' ', next_collision, any_collision)$$, '1 1'),
  ('1e100, 1', $$concat_ws(' ', any_collision, expected_collisions)$$, '1 1e+100'),
  ('1e100000', $$concat_ws(' ', next_collision, any_collision)$$, '1 1'),
  ($$1e228, 255, 'base62'$$, 'any_collision BETWEEN 0.01 AND 0.5 AND codes = 62::numeric ^ 255',
    'true'),
  ('NULL', 'codes', NULL)
) AS cases (arguments, shown, expected);

-- One draw at a time, to 40 places: the odds that all differ, and that one code is never drawn.
CREATE TABLE exact AS
WITH RECURSIVE draws (length, alphabet, codes, links, all_differ, is_missed) AS (
  SELECT length, alphabet, codes::numeric, 1, 1::numeric, 1 - 1 / codes::numeric(60, 40)
  FROM (VALUES (1, 'symbols:01', 2), (1, 'symbols:012', 3), (1, 'unambiguous', 32),
    (2, 'base62', 3844),
               (4, 'unambiguous', 1048576), (5, 'base36', 60466176)) AS spaces (length, alphabet,
                 codes)
  UNION ALL
  SELECT length, alphabet, codes, links + 1,
    round(all_differ * (codes - links) / codes::numeric(60, 40), 40),
         round(is_missed * (codes - 1) / codes::numeric(60, 40), 40)
  FROM draws WHERE links < least(codes * 3, 12000))
SELECT length, alphabet, codes, links, 1 - all_differ AS any_collision,
       links - codes * (1 - is_missed) AS expected_collisions FROM draws;

CREATE FUNCTION is_near(have float8, want numeric) RETURNS boolean
  RETURN abs(have - want::float8) <= 1e-12 * want::float8 + 1e-25;
SELECT ok(bool_and(c.codes = e.codes AND is_near(c.any_collision, e.any_collision)
                   AND is_near(c.expected_collisions, e.expected_collisions)
                   AND is_near(c.next_collision, least(links / e.codes, 1))
                   AND (links >= even_odds_at) = (e.any_collision >= 0.5)),
  format('capacity is exact among %s codes', e.codes))
FROM exact AS e, shortcode.capacity(links, length, alphabet) AS c
WHERE links < 100 OR links % 500 < 2 OR abs(e.any_collision - 0.5) < 0.001
   OR abs(links - e.codes) < 2
GROUP BY e.codes;

-- Each margin is over seven standard errors.
WITH trials AS (
  SELECT 40 - count(DISTINCT shortcode.generate(2) COLLATE "C") AS collisions
  FROM generate_series(1, 4000) AS trial, generate_series(1, 40) GROUP BY trial)
SELECT collect_tap(
  ok(abs(avg((collisions > 0)::int) - any_collision) < 0.06,
    'any_collision agrees with a simulation'),
  ok(abs(avg(collisions) - expected_collisions) < 0.1, 'and so does expected_collisions'))
FROM trials, shortcode.capacity(40, 2) GROUP BY any_collision, expected_collisions;

SELECT gives(format('SELECT shortcode.length_for(%s)', arguments), expected) FROM (VALUES
  ('0', '1'), ('1', '2'), ('10737418', '6'), ('10737419', '7'), ('1e9', '8'), ('32, 1', '1'),
    ('33, 1', '2'),
  ($$29, 0.29, 'symbols:0123456789'$$, '2'), ($$30, 0.29, 'symbols:0123456789'$$, '3'),
  ($$62::numeric ^ 40, 1, 'base62'$$, '40'), ($$62::numeric ^ 40 + 1, 1, 'base62'$$, '41'),
  ('1, 1e-300', '200'), ('NULL', NULL)
) AS cases (arguments, expected);

SELECT fails('SELECT shortcode.' || call, state, fragment) FROM (VALUES
  ('capacity(-1)', '22023', 'links'), ($$capacity('NaN')$$, '22023', 'links'),
  ($$capacity('Infinity')$$, '22023', 'links'), ('capacity(1, 0)', '22023', 'length'),
  ('capacity(1, 2147483647)', '22023', 'length'), ($$capacity(1, 6, 'hex')$$, '22023', 'alphabet'),
  ('length_for(-1)', '22023', 'links'), ('length_for(1, 0)', '22023', 'max_fill'),
  ('length_for(1, 2)', '22023', 'max_fill'), ('length_for(1e1000)', '22003', '255')
) AS cases (call, state, fragment);

SELECT * FROM finish();
ROLLBACK;
