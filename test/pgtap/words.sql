-- Reserved words and blocked fragments.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(24);

SELECT ok(shortcode.default_reserved() @> '{admin,api,login,logout,app,static}',
  'usual routes are reserved');
SELECT ok(shortcode.default_blocked() @> '{shit,sh1t}',
  'obscenities are blocked, with digit spellings');

SELECT gives(format($$
    SELECT shortcode.create_space('s', strategy => %L, alphabet => 'symbols:abcd', min_length => 10,
                                  blocked => '{AA,bCd}');
    SELECT make_links('s', 50); SELECT insert_links(urls(100), space => 's');
    SELECT concat(count(*) >= 100, bool_or(code::text ~ 'aa|bcd')) FROM s$$, strategy),
  'tf', strategy || ' avoids blocked fragments')
FROM unnest(ARRAY['random', 'hash', 'counter', 'scrambled', 'pool']) AS strategy;

SELECT gives(format($$
    SELECT shortcode.create_space('s', strategy => %L, alphabet => 'symbols:ab', min_length => 3,
      max_length => 3, max_attempts => 1, reserved => '{AAA,aab,aba,abb,baa,bba,bbb,ba}');
    SELECT insert_link(url(1), space => 's')$$, strategy),
  'bab', strategy || ': reserved words match whole codes, and cost no attempt')
FROM unnest(ARRAY['random', 'hash', 'counter', 'pool']) AS strategy;

SELECT gives($$SELECT shortcode.create_space('s', alphabet => 'symbols:AB', min_length => 3,
    max_length => 3, max_attempts => 1, blocked => '{a}'); SELECT shortcode.next_code('s')$$,
  'BBB', 'fragments ignore the case of the alphabet');
SELECT gives($$SELECT shortcode.create_space('s', alphabet => 'symbols:ab', min_length => 1,
    max_fill => 1, reserved => '{a,b}'); SELECT length(insert_link(url(1), space => 's'))$$,
  '2', 'a length that is wholly reserved is passed over');
SELECT fails(format($$
    SELECT shortcode.create_space('s', strategy => %L, alphabet => 'symbols:abcd',
      blocked => '{a,b,c,d}');
    SELECT insert_link(url(1), space => 's')$$, strategy),
  '2200H', '', strategy || ': skipping ends when everything is blocked')
FROM unnest(ARRAY['random', 'counter', 'snowflake']) AS strategy;

SELECT shortcode.create_space('own', reserved => ARRAY['/Pricing', ' jobs ', 'robots.txt'],
  blocked => '{zzz}');
SELECT fails(format($$SELECT insert_link(url(1), %L, space => 'own')$$, alias), '42939', alias)
FROM unnest(ARRAY['pricing', 'JOBS']) AS alias;
SELECT gives(format($$SELECT insert_link(url(1), %L, space => 'own')$$, alias), alias)
FROM unnest(ARRAY['admin', 'pricing2', 'job', 'buzzz']) AS alias;
SELECT gives($$SELECT shortcode.alter_space('own', reserved => '{}');
  SELECT insert_link(url(1), 'jobs', space => 'own')$$, 'jobs', 'the list can be emptied');
SELECT gives($$SELECT insert_link(url(1), 'sale', space => 'own');
  SELECT shortcode.alter_space('own', reserved => '{sale}'); SELECT resolve_link('sale', 'own')$$,
  url(1), 'reserving a word leaves its link alone');

SELECT * FROM finish();
ROLLBACK;
