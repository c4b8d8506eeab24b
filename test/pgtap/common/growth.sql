-- When a space moves to longer codes.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/growth.sql
SELECT plan(24);

-- At these fills five clashes in a row have odds below one in a hundred million.
SELECT gives(format($$SELECT shortcode.define_space('s', '{"min_length": 2, "max_fill": 0.002}');
                      SELECT %s; SELECT lengths()$$, call),
  '2:2 3:65 4:3', call || ': each length takes max_fill of its codes')
FROM unnest(ARRAY[$$make_links('s', 70)$$, $$insert_links(urls(70), space => 's')$$]) AS call;

SELECT gives(format($$SELECT shortcode.define_space('s', %L); SELECT make_links('s', 20);
                      SELECT lengths()$$, settings), expected, settings)
FROM (VALUES
  ('{"min_length": 1}', '2:10 3:10'),
  ('{"min_length": 2, "max_length": 2}', '2:20'),
  ('{"min_length": 2, "max_fill": 0.001}', '2:1 3:19'),
  ('{"max_fill": 1e-300}', '32:20'),
  ('{"max_fill": 1}', '6:20'),
  ('{"min_length": 255, "max_length": 255}', '255:20')
) AS cases (settings, expected);

SELECT shortcode.define_space('s', '{"min_length": 2}');
SELECT gives($$SELECT cardinality(make_links('s', 10))$$, '10', 'ten links, rolled back');
SELECT is(next_length(), 3, 'a rollback does not bring the length back');
DROP TABLE s;

SELECT shortcode.define_space('s', '{"alphabet": "base36", "min_length": 2, "max_fill": 0.1}');
INSERT INTO s (code, url) SELECT all_codes('0123456789abcdefghijklmnopqrstuvwxyz', 2), url(0);
SELECT is(next_length(), 3, 'clashes grow a space that an import filled');
TRUNCATE s;
SELECT is(next_length(), 3, 'and that is remembered');
TRUNCATE s;
-- 81 of 1,296 codes: over a fill of 0.05, yet five clashes in a row are one in a million.
INSERT INTO s (code, url) SELECT all_codes('012345678', 2), url(0);
SELECT gives(format('SELECT shortcode.%s; SELECT next_length()', call), expected, call) FROM (VALUES
  ($$drop_space('s'), shortcode.define_space('s',
     '{"target": "s", "alphabet": "base36", "min_length": 2}')$$, '3'),
  ($$define_space('s', '{"max_fill": 0.05}')$$, '3'),
  ($$define_space('s', '{"max_fill": 0.9}')$$, '2'),
  ($$define_space('s', '{"min_length": 9}')$$, '9'),
  ($$define_space('s', '{"alphabet": "symbols:01", "max_fill": 0.001}')$$, '10')
) AS cases (call, expected);
DROP TABLE s;

SELECT shortcode.define_space('s', '{"alphabet": "symbols:01", "min_length": 3,
  "max_length": 3, "max_attempts": 30}');
SELECT is(cardinality(make_links('s', 8)), 8, 'at max_length every code gets used');
SELECT fails('SELECT ' || call, '2200H', 'max_length') FROM unnest(ARRAY[
  'next_length()', $$insert_links(urls(2), space => 's')$$, $$shortcode.next_code('s')$$]) AS call;
SELECT gives($$DELETE FROM s WHERE code = '101'; DELETE FROM shortcode.history;
  SELECT insert_link(url(0), space => 's')$$, '101');
SELECT gives($$SELECT shortcode.define_space('s', '{"max_length": 4}'); SELECT next_length()$$,
  '4');

SELECT gives($$DROP TABLE s;
  SELECT shortcode.define_space('s', '{"alphabet": "symbols:012", "min_length": 1,
    "max_length": 3}');
  SELECT make_links('s', 39); SELECT lengths()$$, '1:3 2:9 3:27',
  'a space is not full while a shorter code is free');

SELECT * FROM finish();
ROLLBACK;
