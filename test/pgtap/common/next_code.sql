-- next_code, as a column default.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(8);

CREATE TABLE invites (code :code_type PRIMARY KEY, n int);
SELECT shortcode.define_space('invites', '{"target": "invites", "url_column": null,
  "min_length": 2, "max_fill": 0.05}');
ALTER TABLE invites ALTER code SET DEFAULT shortcode.next_code('invites');

SELECT gives($$SELECT shortcode.next_code('invites'); SELECT count(*) FROM invites$$, '0');

-- Sixteen draws from sixteen codes all differ only if each sees the statement's earlier rows.
CREATE TABLE tiny (code :code_type PRIMARY KEY DEFAULT shortcode.next_code('tiny'), n int);
SELECT shortcode.define_space('tiny', '{"target": "tiny", "url_column": null,
  "alphabet": "symbols:ab", "min_length": 4, "max_length": 4, "max_attempts": 1000}');
SELECT gives($$INSERT INTO tiny (n) SELECT generate_series(1, 16);
  SELECT count(*) FROM tiny$$, '16');
SELECT gives($$INSERT INTO tiny SELECT c FROM all_codes('ab', 4) AS c WHERE c <> 'abba';
  INSERT INTO tiny DEFAULT VALUES RETURNING code$$, 'abba', 'it skips codes that are taken');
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

SELECT fails($$SELECT shortcode.next_code(NULL)$$, '22004');
SELECT fails($$SELECT shortcode.next_code('nowhere')$$, '42704');
SELECT gives($$CREATE TABLE old AS SELECT generate_series(1, 100) AS id;
  ALTER TABLE old ADD code text UNIQUE;
  SELECT shortcode.define_space('old', '{"target": "old", "url_column": null, "min_length": 2,
    "max_fill": 0.5}');
  UPDATE old SET code = shortcode.next_code('old'); SELECT count(code) FROM old$$,
  '100', 'an UPDATE gives codes to the rows that a table already has');

SELECT * FROM finish();
ROLLBACK;
