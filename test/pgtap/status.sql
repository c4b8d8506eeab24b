-- The view shortcode.status.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(18);

SELECT columns_are('shortcode', 'status',
  ARRAY['name', 'strategy', 'length', 'issued', 'fill', 'links_until_growth', 'codes_in_pool']);

SELECT gives(format($$
    SELECT shortcode.create_space('s', alphabet => 'symbols:0123456789', blocked => '{}', %s); %s;
    SELECT (strategy, length, issued, fill::real, links_until_growth, codes_in_pool)::text
    FROM shortcode.status WHERE name = 's'$$, settings, work), expected,
      format('%s; %s', settings, work))
FROM (VALUES
  ('min_length => 3', '', '(random,3,0,0,10,0)'),
  ('min_length => 3', $$SELECT make_links('s', 4)$$, '(random,3,4,0.004,6,0)'),
  ('min_length => 3', $$SELECT make_links('s', 10)$$, '(random,4,0,0,100,0)'),
  ('min_length => 3', $$SELECT insert_links(urls(15), space => 's')$$, '(random,4,5,0.0005,95,0)'),
  ('min_length => 3', $$SELECT insert_link(url(1), 'own', space => 's')$$, '(random,3,0,0,10,0)'),
  ('min_length => 3', $$INSERT INTO s (code, url) VALUES ('123', url(1)), ('abc', url(1)),
    ('12', url(1));
                        SELECT shortcode.resync('s')$$, '(random,3,1,0.001,9,0)'),
  ('min_length => 3, max_length => 3', $$SELECT make_links('s', 20)$$, '(random,3,20,0.02,,0)'),
  ('min_length => 32', '', '(random,32,0,0,,0)'),
  ($$strategy => 'hash', min_length => 3$$, $$SELECT make_links('s', 4), make_links('s', 4)$$,
    '(hash,3,4,0.004,6,0)'),
  ($$strategy => 'pool', min_length => 3$$, $$SELECT shortcode.refill('s', 7), make_links('s', 2)$$,
    '(pool,3,7,0.007,3,5)'),
  ($$strategy => 'counter', min_length => 2$$, $$SELECT make_links('s', 30)$$,
    '(counter,2,30,0.3,70,0)'),
  ($$strategy => 'counter', min_length => 1$$, $$SELECT make_links('s', 30)$$,
    '(counter,2,20,0.2,70,0)'),
  ($$strategy => 'scrambled'$$, $$SELECT make_links('s', 1000)$$,
    '(scrambled,6,1000,0.001,9000,0)'),
  ($$strategy => 'snowflake', epoch => '2020-01-01'$$, $$SELECT make_links('s', 1)$$,
    '(snowflake,20,,,,0)')
) AS cases (settings, work, expected);

SELECT shortcode.create_space('s');
SELECT set_eq('SELECT name FROM shortcode.status', ARRAY['links', 's'], 'one row for each space');
CREATE FUNCTION scans() RETURNS bigint
  RETURN pg_stat_get_xact_numscans('s'::regclass) + pg_stat_get_xact_numscans('s_pkey'::regclass);
SELECT scans() AS before \gset
SELECT gives('SET TRANSACTION READ ONLY; SELECT sum(length) FROM shortcode.status', '12');
SELECT is(scans(), :before::bigint, 'it does not scan the table');

SELECT * FROM finish();
ROLLBACK;
