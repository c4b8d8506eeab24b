-- Reserved words and blocked fragments.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(15);

SELECT ok(shortcode.default_reserved() @> '{admin,api,login,logout,app,static}',
  'usual routes are reserved');
SELECT ok(shortcode.default_blocked() @> '{shit,sh1t}',
  'obscenities are blocked, with digit spellings');

SELECT gives($$
    SELECT shortcode.define_space('s', '{"alphabet": "symbols:abcd", "min_length": 10,
      "blocked": ["AA", "bCd"]}');
    SELECT make_links('s', 50); SELECT insert_links(urls(100), space => 's');
    SELECT concat(count(*) >= 100, bool_or(code::text ~ 'aa|bcd')) FROM s$$,
  'tf', 'it avoids blocked fragments');

SELECT gives($$
    SELECT shortcode.define_space('s', '{"alphabet": "symbols:ab", "min_length": 3,
      "max_length": 3, "max_attempts": 1,
      "reserved": ["AAA", "aab", "aba", "abb", "baa", "bba", "bbb", "ba"]}');
    SELECT insert_link(url(1), space => 's')$$,
  'bab', 'reserved words match whole codes, and cost no attempt');

SELECT gives($$SELECT shortcode.define_space('s', '{"alphabet": "symbols:AB", "min_length": 3,
  "max_length": 3, "max_attempts": 1, "blocked": ["a"]}'); SELECT shortcode.next_code('s')$$,
  'BBB', 'fragments ignore the case of the alphabet');
SELECT gives($$SELECT shortcode.define_space('s', '{"alphabet": "symbols:ab", "min_length": 1,
  "max_fill": 1, "reserved": ["a", "b"]}'); SELECT length(insert_link(url(1), space => 's'))$$,
  '2', 'a length that is wholly reserved is passed over');
SELECT fails($$
    SELECT shortcode.define_space('s', '{"alphabet": "symbols:abcd",
      "max_length": 7, "blocked": ["a", "b", "c", "d"]}');
    SELECT insert_link(url(1), space => 's')$$,
  '2200H', '', 'skipping ends when everything is blocked');

SELECT shortcode.define_space('own',
  '{"reserved": ["/Pricing", " jobs ", "robots.txt"], "blocked": ["zzz"]}');
SELECT fails(format($$SELECT insert_link(url(1), %L, space => 'own')$$, alias), '42939', alias)
FROM unnest(ARRAY['pricing', 'JOBS']) AS alias;
SELECT gives(format($$SELECT insert_link(url(1), %L, space => 'own')$$, alias), alias)
FROM unnest(ARRAY['admin', 'pricing2', 'job', 'buzzz']) AS alias;
SELECT gives($$SELECT shortcode.define_space('own', '{"reserved": []}');
  SELECT insert_link(url(1), 'jobs', space => 'own')$$, 'jobs', 'the list can be emptied');
SELECT gives($$SELECT insert_link(url(1), 'sale', space => 'own');
  SELECT shortcode.define_space('own', '{"reserved": ["sale"]}');
  SELECT resolve_link('sale', 'own')$$, url(1), 'reserving a word leaves its link alone');

SELECT * FROM finish();
ROLLBACK;
