-- Codes handed out before their rows exist.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(28);

SELECT gives(format($$
    SELECT shortcode.create_space('s', strategy => %L, epoch => '2020-01-01');
    CREATE TABLE leased AS SELECT * FROM shortcode.lease('s', 100) AS code;
    SELECT shortcode.resync('s'); SELECT make_links('s', 20);
    SELECT insert_links(urls(20), space => 's');
    SELECT insert_link(url(0), code, space => 's') FROM leased;
    SELECT concat(count(*), ' ', (SELECT count(*) FROM shortcode.lease('s', 0)))
    FROM s$$, strategy),
  '140 0', strategy || ': leased codes stay free until used as aliases')
FROM unnest(ARRAY['counter', 'scrambled', 'snowflake', 'pool']) AS strategy;

-- Six of eight codes are on lease, so anything careless would soon draw one.
SELECT shortcode.create_space('tiny', strategy => 'pool', alphabet => 'symbols:ab', min_length => 3,
                              max_length => 3, max_attempts => 500);
SELECT shortcode.refill('tiny', 3) AS added \gset
CREATE TABLE leased AS SELECT * FROM shortcode.lease('tiny', 6) AS code;
SELECT is(count(DISTINCT code), 6::bigint, 'a lease can be larger than the pool') FROM leased;
SELECT collect_tap(
  gives(first || $$; SELECT make_links('tiny', 2) && ARRAY(SELECT code FROM leased)$$, 'false',
    'no leased code is issued after ' || first),
  fails(first || $$; SELECT make_links('tiny', 3)$$, '2200H', '',
    'not even when nothing else is left'))
FROM unnest(ARRAY[
  $$SELECT shortcode.refill('tiny', 0)$$, $$SELECT shortcode.refill('tiny', 2)$$,
  $$SELECT shortcode.resync('tiny')$$, $$SELECT shortcode.alter_space('tiny', max_fill => 0.5)$$,
  $$SELECT shortcode.alter_space('tiny', strategy => 'random')$$,
  $$SELECT shortcode.alter_space('tiny', strategy => 'hash')$$]) AS first;
SELECT fails($$SELECT shortcode.lease('tiny', 3)$$, '2200H');
SELECT gives($$SELECT insert_link(url(0), capitals(code), space => 'tiny') FROM leased;
  DELETE FROM tiny; DELETE FROM shortcode.history;
  SELECT cardinality(make_links('tiny', 8))$$, '8', 'using a code ends its lease');
SELECT fails($$SELECT insert_link(url(n), code, space => 'tiny')
  FROM leased, generate_series(1, 2) AS n$$, '23505');

SELECT shortcode.create_space('s', strategy => 'counter', alphabet => 'symbols:0123456789',
  min_length => 1,
                              reserved => '{1}', blocked => '{2}');
INSERT INTO s (code, url) VALUES ('3', url(0));
SELECT set_eq($$SELECT shortcode.lease('s', 3)$$, ARRAY['0', '4', '5'],
  'a lease skips what the space would');
SELECT fails($$SELECT shortcode.alter_space('s', min_length => 2)$$, '55000', '',
  'a lease counts as issuing');
SELECT fails($$SELECT shortcode.lease('s', -1)$$, '22023', 'count');
SELECT fails($$SELECT shortcode.lease('s', NULL)$$, '22004', 'count');
SELECT fails($$SET TRANSACTION READ ONLY; SELECT shortcode.lease('s', 1)$$, '25006');
SELECT fails($$SELECT shortcode.lease('links', 1)$$, '0A000', 'random');
SELECT fails($$SELECT shortcode.create_space('h', strategy => 'hash');
  SELECT shortcode.lease('h', 1)$$, '0A000', 'hash');

SELECT gives($$SELECT shortcode.create_space('cased', strategy => 'pool', alphabet => 'symbols:AB',
    min_length => 4, max_length => 4, max_attempts => 10000);
  CREATE TABLE held AS SELECT shortcode.lease('cased', 8) AS code;
  SELECT shortcode.alter_space('cased', alphabet => 'symbols:ab');
  SELECT insert_link(url(n), space => 'cased') FROM generate_series(1, 8) AS n;
  SELECT count(*) FROM cased JOIN held ON cased.code = held.code$$, '0',
  'leases hold when the alphabet changes case');

SELECT * FROM finish();
ROLLBACK;
