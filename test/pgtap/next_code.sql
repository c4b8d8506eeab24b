-- next_code, as a column default.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(16);

CREATE TABLE invites (code shortcode PRIMARY KEY, n int);
SELECT shortcode.create_space('invites', 'invites', url_column => NULL, min_length => 2,
  max_fill => 0.05);
ALTER TABLE invites ALTER code SET DEFAULT shortcode.next_code('invites');

SELECT gives($$SELECT shortcode.next_code('invites'); SELECT count(*) FROM invites$$, '0');
INSERT INTO invites (n) SELECT generate_series(1, 100000);
SELECT results_eq('SELECT count(*), max(length(code)) FROM invites', 'VALUES (100000::bigint, 5)',
  '100,000 rows in one statement, as the space grows');

-- Sixteen draws from sixteen codes all differ only if each sees the statement's earlier rows.
CREATE TABLE tiny (code shortcode PRIMARY KEY DEFAULT shortcode.next_code('tiny'), n int);
SELECT shortcode.create_space('tiny', 'tiny', url_column => NULL, alphabet => 'symbols:ab',
                              min_length => 4, max_length => 4, max_attempts => 1000);
SELECT gives($$INSERT INTO tiny (n) SELECT generate_series(1, 16);
  SELECT count(*) FROM tiny$$, '16');
SELECT gives($$INSERT INTO tiny SELECT capitals(c) FROM all_codes('ab', 4) AS c WHERE c <> 'abba';
  INSERT INTO tiny DEFAULT VALUES RETURNING code$$, 'abba', 'it skips codes in any case');
COPY tiny (n) FROM STDIN;
1
2
3
4
5
6
7
8
9
10
11
12
13
14
15
16
\.
SELECT is(count(*), 16::bigint, 'COPY fills a space to the last code') FROM tiny;
SELECT fails($$INSERT INTO tiny DEFAULT VALUES RETURNING code$$, '2200H', 'full');

SELECT gives(format($$SELECT shortcode.create_space('s', strategy => %L, epoch => '2020-01-01');
    INSERT INTO s (code, url) SELECT shortcode.next_code('s'), unnest(urls(50));
    SELECT shortcode.insert_row('s', jsonb_build_object('url', url(0)));
    SELECT make_links('s', 5); SELECT insert_links(urls(5), space => 's');
    SELECT insert_link(url(0), 'Alias', space => 's');
    SELECT count(*) FROM s WHERE resolve_link(code, 's') = url$$, strategy),
  '62', strategy || ' serves next_code beside every other call')
FROM unnest(ARRAY['random', 'counter', 'scrambled', 'pool', 'snowflake']) AS strategy;
SELECT fails($$SELECT shortcode.create_space('s', strategy => 'hash');
  SELECT shortcode.next_code('s')$$, '0A000', 'hash');
SELECT fails($$SELECT shortcode.next_code(NULL)$$, '22004');
SELECT fails($$SELECT shortcode.next_code('nowhere')$$, '42704');
SELECT gives($$CREATE TABLE old AS SELECT generate_series(1, 500) AS id;
  ALTER TABLE old ADD code shortcode UNIQUE;
  SELECT shortcode.create_space('old', 'old', url_column => NULL, min_length => 2, max_fill => 0.5);
  UPDATE old SET code = shortcode.next_code('old'); SELECT count(code) FROM old$$,
  '500', 'an UPDATE gives codes to the rows that a table already has');
SELECT fails($$ALTER TABLE tiny ALTER code TYPE shortcode USING shortcode.next_code('tiny');
  SELECT 1$$, '55000', '', 'a rewrite of its own table is refused');

SELECT * FROM finish();
ROLLBACK;
