-- Formats under every strategy.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
\ir support/format.sql
SELECT plan(40);

CREATE TABLE t (code shortcode PRIMARY KEY, url text, reusable boolean NOT NULL DEFAULT false);
CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable;

CREATE VIEW formattable AS SELECT * FROM strategies WHERE strategy <> 'snowflake';

SELECT gives(take_path || define(coupons() || with_strategy(strategy)) || $$
  SELECT insert_link(url(0), space => 't'), shortcode.insert_row('t', '{"url": "http://a.b"}');
  SELECT FROM insert_links(urls(100), space => 't');
  SELECT count(*) FROM t WHERE is_coupon(code::text)$$, '102', strategy || ' by ' || path)
FROM formattable, paths;

SELECT gives(define(coupons() || with_strategy(strategy) || '{"guard": true}') || $$
  INSERT INTO t (url) VALUES (url(1));
  SELECT count(*) FROM (SELECT shortcode.next_code('t') UNION SELECT code::text FROM t
    UNION SELECT shortcode.insert_codes('t', 20, '{"url": "http://a.b"}')) AS made (code)
  WHERE is_coupon(code)$$, '22', strategy || ': the guard, next_code and insert_codes')
FROM formattable WHERE strategy <> 'hash';

SELECT gives(define(coupons() || with_strategy(strategy)) || $$
  SELECT count(*) FROM shortcode.lease('t', 20) AS code WHERE is_coupon(code)$$,
  '20', strategy || ': lease')
FROM unnest('{counter,scrambled,pool}'::text[]) AS strategy;

SELECT gives(define(coupons() || '{"strategy": "pool"}') || $$
  SELECT shortcode.refill('t', 10);
  SELECT bool_and(is_coupon(code)) FROM unnest(make_links('t', 4)) AS code;
  SELECT concat_ws(' ', length, codes_in_pool, (SELECT count(*) FROM t WHERE is_coupon(code::text)))
  FROM shortcode.status WHERE name = 't'$$, '7 6 4', 'a pool holds whole codes');

-- Golden codes: the format only dresses the symbols that a counter, key or hash yields.
SELECT gives(define(settings) || $$SELECT insert_link('https://example.com', space => 't')$$,
  code, 'the first code with ' || settings::text)
FROM (VALUES
  (coupons() || '{"strategy": "counter"}', 'SUMMER-0000-0000'),
  ('{"strategy": "counter", "alphabet": "symbols:0123456789", "format": "###-###?"}', '000-0003'),
  (jsonb_build_object('strategy', 'scrambled', 'key', nist_key(), 'format', 'inv_*'), 'inv_ina28z'),
  (with_strategy('hash') || '{"format": "###-###"}', '52h-4qz')
) AS cases (settings, code);

-- Lengths count symbols.
SELECT gives(define('{"format": "inv_*?", "min_length": 1, "max_fill": 0.5}') || $$
  SELECT FROM make_links('t', 40);
  SELECT concat_ws(' ', min(length(code)), max(length(code)),
    (SELECT length FROM shortcode.status WHERE name = 't')) FROM t$$, '6 7 2', 'a * grows');
SELECT gives(define(four_codes() || with_strategy(strategy) || '{"format": "X-#-#?"}') || $$
  SELECT FROM make_links('t', 4);
  SELECT left(outcome('SELECT insert_link(url(5), space => ''t'')'), 12) || count(*) FROM t$$,
  'ERROR 2200H:4', strategy || ' fills a format to its last code')
FROM formattable WHERE strategy <> 'scrambled';

-- resync counts the codes that fit the format, in any case, and no others.
SELECT gives(define(coupons()) || $$
  INSERT INTO t VALUES ('SUMMER-K7MQ-2X0T'), ('summer-zzzz-zzzc'), ('SUMMER-K7MQ-2X0P'),
    ('K7MQ2X0'), ('K7MQ2X0T');
  SELECT shortcode.resync('t');
  SELECT length || ' ' || issued FROM shortcode.status WHERE name = 't'$$, '7 2', 'resync counts');
SELECT gives(define('{"strategy": "counter", "format": "N-###"}') || $$
  INSERT INTO t VALUES ('N-aak'), ('aaz');
  SELECT shortcode.resync('t'); SELECT shortcode.next_code('t')$$, 'N-aam', 'resync of a counter');

-- Blocked fragments
SELECT gives(define(four_codes() || with_strategy(strategy) ||
  '{"format": "ba-#-#", "blocked": ["ba"]}') || $$
  SELECT FROM make_links('t', 3);
  SELECT left(outcome('SELECT insert_link(url(5), space => ''t'')'), 12) ||
    string_agg(code::text, ' ' ORDER BY code) FROM t$$, 'ERROR 2200H:ba-a-a ba-a-b ba-b-b',
  strategy || ': sought across separators, and never in fixed text')
FROM formattable WHERE strategy <> 'scrambled';

SELECT fails(define('{"format": "*", "strategy": "snowflake"}'), '0A000', 'snowflake');
SELECT gives(define('{"strategy": "scrambled"}') || $$SELECT make_links('t', 1);$$
  || define('{"format": "*"}') || $$SELECT setting('format')$$, '*', 'scrambled may take * later');

SELECT * FROM finish();
ROLLBACK;
