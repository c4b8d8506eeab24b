-- When another table takes the name of a space's table, the space stops until define_space settles it.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(21);

CREATE TABLE urls (code text PRIMARY KEY, url text);
CREATE TABLE other (LIKE urls INCLUDING ALL);
SELECT shortcode.define_space('s', '{"target": "urls", "guard": true, "alphabet": "symbols:ab",
  "min_length": 4, "max_fill": 0.25, "blocked": []}');
-- These use up the lengths 4 and 5.
SELECT count(insert_link(url(n), space => 's')) FROM generate_series(1, 12) AS n;
SELECT insert_link(url(1), 'known', space => 's');

SELECT fails($$SELECT shortcode.define_space('s', '{"target": "other"}')$$, '42710');
ALTER TABLE urls RENAME TO urls_old;
SELECT gives($$SELECT resolve_link('known', 's')$$, url(1), 'a space follows a rename');
SELECT fails($$SELECT shortcode.define_space('s', '{"target": "other"}')$$, '42710', '',
  'a rename alone allows no move');
SELECT gives($$CREATE VIEW urls AS TABLE urls_old; SELECT resolve_link('known', 's')$$, url(1),
  'a view may take the former name');
SELECT fails($$SELECT insert_link(url(2), space => 's'); ALTER TABLE urls_old RENAME TO urls_older;
  ALTER TABLE other RENAME TO urls_old; SELECT resolve_link('known', 's')$$, '55000', 'define_space',
  'a write records the new name');
SELECT fails($$SELECT insert_link(url(2), space => 's'); ALTER TABLE other RENAME TO urls;
  SELECT resolve_link('known', 's')$$, '55000', 'define_space', 'a write keeps the former name');

CREATE TABLE urls (LIKE urls_old INCLUDING ALL);
INSERT INTO urls VALUES ('known', url(2));
SELECT fails(call, '55000', 'define_space') FROM unnest(ARRAY[
  $$SELECT resolve_link('known', 's')$$, $$SELECT shortcode.lookup('known', 's')$$,
  $$SELECT insert_link(url(3), space => 's')$$, $$SELECT insert_links(ARRAY[url(3)], space => 's')$$,
  $$SELECT shortcode.next_code('s')$$, $$INSERT INTO urls_old (url) VALUES (url(3))$$,
  $$SELECT shortcode.define_space('s', '{"max_length": 20}')$$
]) AS call;
SELECT fails($$SELECT resolve_link('known', 's')$$, '55000', 'target', 'the hint names target');

SELECT gives($$SELECT shortcode.define_space('s', '{"target": "urls_old"}');
  SELECT resolve_link('known', 's')$$, url(1), 'the space can stay');
SELECT fails($$SELECT shortcode.define_space('s', '{"target": "urls_old"}');
  SELECT shortcode.define_space('s', '{"target": "urls"}')$$, '42710', '', 'and is then settled');

SELECT shortcode.define_space('s', '{"target": "urls"}');
SELECT is(resolve_link('known', 's'), url(2), 'the space can move');
INSERT INTO urls (url) VALUES (url(3));
SELECT matches((SELECT code FROM urls WHERE url = url(3)), '^[ab]{6}$',
  'with its settings, its counter and its guard');
SELECT fails($$INSERT INTO urls_old (url) VALUES (url(3))$$, '23502', '', 'the old table has no guard');
SELECT is(pg_get_serial_sequence('urls_old', 'code'), NULL, 'and no counter');
DROP TABLE urls_old;
SELECT is(resolve_link(insert_link(url(4), space => 's'), 's'), url(4), 'so it can be dropped');

SELECT * FROM finish();
ROLLBACK;
