-- The pool strategy, and refill.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(23);

SELECT shortcode.create_space('s', strategy => 'pool');
CREATE FUNCTION pooled() RETURNS bigint
RETURN (SELECT codes_in_pool FROM shortcode.status WHERE name = 's');

SELECT gives($$SELECT resolve_link(insert_link(url(1), space => 's'), 's')$$, url(1),
  'an empty pool still serves');
SELECT is(shortcode.refill('s', count), added::bigint, format('refill to %s adds %s', count, added))
FROM (VALUES (0, 0), (10, 10), (10, 0), (25, 15), (5, 0)) AS cases (count, added);
CREATE TABLE ahead AS SELECT code::shortcode FROM shortcode._pool;

SELECT gives(format($$SELECT %s;
  SELECT concat(count(*), ' ', pooled()) FROM s JOIN ahead USING (code)$$, call),
  expected, call || ' takes from the pool')
FROM (VALUES
  ($$make_links('s', 3)$$, '3 22'), ($$insert_links(urls(10), space => 's')$$, '10 15'),
  ($$insert_links(urls(40), space => 's')$$, '25 0'),
  ($$insert_link(url(1), (SELECT capitals(min(code)::text) FROM ahead), space => 's')$$, '1 24')
) AS cases (call, expected);
SELECT is(pooled(), 25::bigint, 'those were rolled back, and lost no code');

SELECT gives($$INSERT INTO s (code, url) SELECT code, url(0) FROM ahead;
  SELECT resolve_link(insert_link(url(1), space => 's'), 's')$$, url(1),
    'it steps over pooled codes that were imported');
SELECT gives($$SELECT shortcode.alter_space('s', max_length => 6), shortcode.refill('s', 100);
  INSERT INTO s (code, url) SELECT code, url(0) FROM shortcode._pool;
  SELECT resolve_link(insert_link(url(1), space => 's'), 's')$$, url(1), 'also at max_length');
SELECT gives(format($$SELECT shortcode.alter_space('s', %s); SELECT make_links('s', 5);
  SELECT count(*) FROM s JOIN ahead USING (code)$$, change), '0', 'no outdated code after ' ||
    change)
FROM unnest(ARRAY['min_length => 8', $$alphabet => 'symbols:01'$$,
  'blocked => ARRAY(TABLE ahead)::text[]',
                  'reserved => ARRAY(TABLE ahead)::text[]']) AS change;
SELECT gives($$DROP TABLE s; SELECT shortcode.create_space('s', strategy => 'pool');
  SELECT pooled()$$,
  '0', 'a new space does not inherit the pool of its name');

SELECT shortcode.create_space('tiny', strategy => 'pool', alphabet => 'symbols:ab', min_length => 2,
                              max_length => 2, max_attempts => 500, reserved => '{bb}');
INSERT INTO tiny (code, url) VALUES ('AA', url(0));
SELECT gives($$SELECT shortcode.refill('tiny', 2);
  SELECT array_agg(code ORDER BY code) FROM shortcode._pool WHERE space = 'tiny'$$, '{ab,ba}',
  'refill leaves out taken and reserved codes');
SELECT fails($$SELECT shortcode.refill('tiny', 3)$$, '2200H');
SELECT fails($$SELECT shortcode.refill('s', -1)$$, '22023', 'count');
SELECT fails($$SELECT shortcode.refill('s', NULL)$$, '22004', 'count');
SELECT fails($$SELECT shortcode.refill('links', 1)$$, '0A000', 'random');

SELECT * FROM finish();
ROLLBACK;
