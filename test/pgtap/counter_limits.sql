-- A counter that meets a taken code, or the end of its sequence.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(6);

SELECT gives(format('CREATE TABLE t (code shortcode PRIMARY KEY, url text, %s);', addition)
    || define('{"strategy": "counter"}') || $$
    INSERT INTO t VALUES ('aaaaaa'); SELECT insert_link(url(1), space => 't')$$,
  'aaaaab', 'a clash is retried beside ' || addition)
FROM unnest(ARRAY[$$path text GENERATED ALWAYS AS ('/' || code::text) STORED UNIQUE$$,
                  'EXCLUDE USING hash (code WITH =)']) AS addition;

CREATE FUNCTION capped(strategy text, count int) RETURNS text RETURN format($$
  SELECT shortcode.create_space('s', strategy => %L, blocked => '{}');
  ALTER SEQUENCE s_code_seq MAXVALUE 100;
  SELECT count(*) FROM insert_links(urls(%s), space => 's')$$, strategy, count);
SELECT collect_tap(gives(capped(strategy, 100), '100', strategy || ' reaches MAXVALUE'),
                   fails(capped(strategy, 101), '2200H', 'used up', strategy || ' stops there'))
FROM unnest('{random,counter}'::text[]) AS strategy;

SELECT * FROM finish();
ROLLBACK;
