-- The snowflake strategy.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(20);

SELECT shortcode.create_space('s', strategy => 'snowflake', node => 8191, blocked => '{}',
  epoch => '2020-01-01');
SELECT date_trunc('milliseconds', clock_timestamp()) AS started \gset
SELECT insert_link(url(1), space => 's') AS code \gset
SELECT ok(created_at BETWEEN :'started' AND clock_timestamp() AND node = 8191 AND sequence = 0,
  'a code holds its time, node and sequence')
  FROM shortcode.snowflake_parts(capitals(:'code'), 's');

CREATE TABLE burst AS SELECT *
FROM shortcode.lease('s', 5000) WITH ORDINALITY AS leased (code, ord),
                                    shortcode.snowflake_parts(code, 's');
SELECT results_eq('SELECT count(DISTINCT code), min(length(code)), max(length(code)),
                          max(sequence), min(node) FROM burst',
  'VALUES (5000::bigint, 13, 13, 1023, 8191)',
    'a burst goes past 1,024 in a millisecond with no repeat');
SELECT is_empty('SELECT a.code FROM burst AS a JOIN burst AS b ON b.ord = a.ord + 1
  WHERE (b.created_at, b.sequence) <= (a.created_at, a.sequence)', 'and never goes back');

CREATE FUNCTION snowflake(settings text) RETURNS text RETURN format(
  $$SELECT shortcode.create_space('t', strategy => 'snowflake', %s);$$, settings);
SELECT gives(snowflake(settings || $$, epoch => '2020-01-01'$$) ||
  $$SELECT length(insert_link(url(1), space => 't'))$$, width, settings)
FROM (VALUES ($$alphabet => 'base62'$$, '11'), ($$alphabet => 'base36'$$, '13'),
  ('min_length => 20', '20'),
             ($$alphabet => 'symbols:01', max_length => 64$$, '64')) AS cases (settings, width);
SELECT gives(snowflake($$epoch => now() - interval '50 years', alphabet => 'symbols:01',
  max_length => 64$$) ||
  $$SELECT concat(left(code, 1), created_at BETWEEN now() - interval '1 ms' AND clock_timestamp())
    FROM insert_link(url(1), space => 't') AS code, shortcode.snowflake_parts(code, 't')$$,
  '1t', 'after 35 years the top bit is used, and is no sign');
SELECT fails(snowflake($$epoch => now() - interval '70 years'$$) || $$SELECT make_links('t', 1)$$,
  '2200H', 'epoch');
SELECT fails(snowflake(settings), '22023', named) FROM (VALUES
  ('node => 8192', 'node'), ('max_length => 12', 'max_length'),
    ($$epoch => now() + '1 day'$$, 'epoch')
) AS cases (settings, named);

-- The last code of an hour from now, as from a server whose clock was ahead.
SELECT gives(snowflake($$epoch => now(), alphabet => 'symbols:0123456789'$$) || $$
  INSERT INTO t (code, url) VALUES (lpad(((3600000::bigint << 23) + 1023)::text, 20, '0'), url(0));
  SELECT shortcode.resync('t'); SELECT insert_link(url(1), space => 't')::bigint$$,
  (3600001::bigint << 23)::text, 'resync moves past codes from a clock that was ahead');
SELECT gives(snowflake($$epoch => now(), blocked => '{C,ab}'$$) ||
  $$SELECT concat(count(DISTINCT code), bool_or(code ~ 'c|ab'))
    FROM shortcode.lease('t', 2000) AS code$$,
  '2000f', 'it avoids blocked fragments');

SELECT fails(format($$SELECT shortcode.snowflake_parts(%L, 's')$$, code), '22P02')
FROM unnest(ARRAY['', 'short', 'aaaaaaaaaaaa0', 'saaaaaaaaaaaa', 'aaaaaaaaaaaaaa']) AS code;
SELECT fails($$SELECT shortcode.snowflake_parts('abc', 'links')$$, '0A000', 'random');

SELECT * FROM finish();
ROLLBACK;
