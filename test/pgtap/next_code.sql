-- next_code at scale, with the type shortcode, and under every strategy.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(9);

CREATE TABLE invites (code shortcode PRIMARY KEY, n int);
SELECT shortcode.create_space('invites', 'invites', url_column => NULL, min_length => 2,
  max_fill => 0.05);
ALTER TABLE invites ALTER code SET DEFAULT shortcode.next_code('invites');

INSERT INTO invites (n) SELECT generate_series(1, 100000);
SELECT results_eq('SELECT count(*), max(length(code)) FROM invites', 'VALUES (100000::bigint, 5)',
  '100,000 rows in one statement, as the space grows');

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

CREATE TABLE tiny (code shortcode PRIMARY KEY);
SELECT shortcode.create_space('tiny', 'tiny', url_column => NULL);
INSERT INTO tiny VALUES ('one');
SELECT fails($$ALTER TABLE tiny ALTER code TYPE shortcode USING shortcode.next_code('tiny');
  SELECT 1$$, '55000', '', 'a rewrite of its own table is refused');

SELECT gives($$DELETE FROM tiny;
  SELECT shortcode.alter_space('tiny', alphabet => 'symbols:ab', min_length => 4, max_length => 4);
  INSERT INTO tiny SELECT capitals(c) FROM all_codes('ab', 4) AS c WHERE c <> 'abba';
  SELECT shortcode.next_code('tiny')$$, 'abba', 'it skips codes in any case');

SELECT * FROM finish();
ROLLBACK;
