-- Word lists under the strategies other than random.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(10);

SELECT gives(format($$
    SELECT shortcode.create_space('s', strategy => %L, alphabet => 'symbols:abcd', min_length => 10,
                                  blocked => '{AA,bCd}');
    SELECT make_links('s', 50); SELECT insert_links(urls(100), space => 's');
    SELECT concat(count(*) >= 100, bool_or(code::text ~ 'aa|bcd')) FROM s$$, strategy),
  'tf', strategy || ' avoids blocked fragments')
FROM unnest(ARRAY['hash', 'counter', 'scrambled', 'pool']) AS strategy;

SELECT gives(format($$
    SELECT shortcode.create_space('s', strategy => %L, alphabet => 'symbols:ab', min_length => 3,
      max_length => 3, max_attempts => 1, reserved => '{AAA,aab,aba,abb,baa,bba,bbb,ba}');
    SELECT insert_link(url(1), space => 's')$$, strategy),
  'bab', strategy || ': reserved words match whole codes, and cost no attempt')
FROM unnest(ARRAY['hash', 'counter', 'pool']) AS strategy;

SELECT fails(format($$
    SELECT shortcode.create_space('s', strategy => %L, alphabet => 'symbols:abcd',
      blocked => '{a,b,c,d}');
    SELECT insert_link(url(1), space => 's')$$, strategy),
  '2200H', '', strategy || ': skipping ends when everything is blocked')
FROM unnest(ARRAY['random', 'counter', 'snowflake']) AS strategy;

SELECT * FROM finish();
ROLLBACK;
