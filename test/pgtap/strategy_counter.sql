-- The counter strategy.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(27);

CREATE FUNCTION counter(settings text) RETURNS text RETURN format(
  $$SELECT shortcode.create_space('s', strategy => 'counter', %s);$$, settings);
CREATE FUNCTION decimal_counter(settings text = 'node => 0') RETURNS text
  RETURN counter($$alphabet => 'symbols:0123456789', min_length => 1, $$ || settings);

SELECT gives(decimal_counter(settings) || 'SELECT ' || call, expected,
  format('%s: %s', settings, call))
FROM (VALUES
  ('node => 0', '{0,1,2,3,4,5}'),
  ('node => 0, nodes => 3, block_size => 2', '{0,1,6,7,12,13}'),
  ('node => 1, nodes => 3, block_size => 2', '{2,3,8,9,14,15}'),
  ('node => 2, nodes => 3, block_size => 2', '{4,5,10,11,16,17}'),
  ('node => 1, nodes => 2, block_size => 1', '{1,3,5,7,9,11}')
) AS cases (settings, expected), unnest(ARRAY[
  $$make_links('s', 6)$$, $$array_agg(code) FROM insert_links(urls(6), space => 's')$$,
  $$array_agg(code) FROM shortcode.lease('s', 6) AS code$$]) AS call;

SELECT gives(decimal_counter($$reserved => '{1}', blocked => '{3}'$$) ||
  $$SELECT insert_link(url(0), '4', space => 's'); SELECT make_links('s', 4)$$,
  '{0,2,5,6}', 'it steps over reserved, blocked and aliased codes');
SELECT gives(counter($$alphabet => 'symbols:0123456789', min_length => 12, blocked => '{00}'$$) ||
  $$SELECT make_links('s', 2)$$, '{010101010101,010101010102}',
    'and over billions of blocked ones');
SELECT gives(counter('min_length => 2') || $$SELECT insert_link(url(0), 'AA', space => 's');
  SELECT make_links('s', 1)$$, '{ab}', 'an alias in another case is stepped over');
SELECT gives(decimal_counter() || $$SELECT outcome('SELECT make_links(''s'', 3)');
  SELECT make_links('s', 1)$$, '{3}', 'a rolled-back number is not issued again');

SELECT gives(decimal_counter('max_length => 1') || $$SELECT (make_links('s', 10))[10]$$, '9');
SELECT fails(decimal_counter('max_length => 1') || $$SELECT make_links('s', 11)$$, '2200H',
  'max_length');
SELECT gives(decimal_counter('node => 1, nodes => 2, block_size => 9223372036854775807') ||
  $$SELECT make_links('s', 1)$$, '{9223372036854775807}', 'the largest number is issued');
SELECT fails(decimal_counter('node => 2147483646, nodes => 2147483647,
                             block_size => 9223372036854775807') ||
  $$SELECT make_links('s', 1)$$, '2200H', '', 'numbers past it do not wrap');

SELECT gives(decimal_counter() || $$
  INSERT INTO s (code, url) VALUES ('5', url(0)), ('700', url(0)), ('99999999999', url(0)),
    ('word', url(0));
  SELECT shortcode.resync('s'); DELETE FROM s; SELECT shortcode.resync('s');
  SELECT make_links('s', 1)$$,
  '{701}', 'resync passes imported codes, ignores far aliases, and never goes back');

CREATE TABLE imported (code shortcode PRIMARY KEY, url text);
INSERT INTO imported SELECT generate_series(0, 99999)::text;
SELECT gives($$SELECT shortcode.create_space('s', 'imported', strategy => 'counter',
    alphabet => 'symbols:0123456789', min_length => 1); SELECT $$ || call,
  'true', '100,000 imported codes are stepped over by ' || call)
FROM unnest(ARRAY[
  $$insert_link(url(1), space => 's') = '100000'$$,
  $$shortcode.next_code('s') = '100000'$$,
  $$min(code::int) = 100000 FROM insert_links(urls(3), space => 's')$$]) AS call;

SELECT * FROM finish();
ROLLBACK;
