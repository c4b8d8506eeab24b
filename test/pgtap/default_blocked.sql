-- Which default list of blocked fragments a space gets.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(22);

SELECT shortcode.create_space('flakes', strategy => 'snowflake');
CREATE TABLE short AS SELECT blocked FROM shortcode.spaces WHERE name = 'flakes';
SELECT ok(blocked @> '{shit,sh1t}' AND NOT blocked && '{5hi7,kurw}',
  'snowflake has the short list') FROM short;
SELECT ok(shortcode.default_blocked() @> '{shit,sh1t,5hi7,kurw}', 'the default is the long one');

CREATE FUNCTION list_of(space text) RETURNS text RETURN (
  SELECT CASE blocked WHEN shortcode.default_blocked() THEN 'long' WHEN (TABLE short) THEN 'short'
         ELSE blocked::text END
  FROM shortcode.spaces WHERE name = space);

SELECT gives(format($$SELECT shortcode.create_space('s', %s); SELECT shortcode.alter_space('s', %s);
                      SELECT list_of('s')$$, created, altered),
  expected, format('made with %s, then given %s', created, altered))
FROM (VALUES
  ($$strategy => 'counter'$$, $$strategy => 'hash'$$, 'long'),
  ($$strategy => 'snowflake', blocked => NULL$$, 'node => 1', 'short'),
  ($$strategy => 'snowflake', blocked => shortcode.default_blocked()$$,
   $$strategy => 'snowflake'$$, 'long'),
  ($$strategy => 'random'$$, $$strategy => 'snowflake'$$, 'short'),
  ($$strategy => 'snowflake'$$, $$strategy => 'random'$$, 'long'),
  ($$blocked => '{x}'$$, $$strategy => 'snowflake'$$, '{x}'),
  ($$strategy => 'snowflake', blocked => '{}'$$, $$strategy => 'random'$$, '{}'),
  ('blocked => (TABLE short)', $$strategy => 'pool'$$, 'short'),
  ($$strategy => 'random'$$, $$strategy => 'snowflake', blocked => shortcode.default_blocked()$$,
   'long')
) AS cases (created, altered, expected);

SELECT gives(format($$SELECT shortcode.define_space(%1$L, %2$L);
                      SELECT shortcode.define_space(%1$L, %2$L); SELECT list_of(%1$L)$$,
                    space, settings),
  expected, format('%s, defined twice as %s', space, settings))
FROM (VALUES
  ('s', '{"strategy": "snowflake"}', 'short'),
  ('s', '{"strategy": "snowflake", "blocked": null}', '{}')
) AS cases (space, settings, expected);

SELECT gives($$SELECT shortcode.define_space('s', '{"strategy": "snowflake", "blocked": null}');
               SELECT list_of('s')$$, '{}', 'null means no list, also beside a change of strategy');

SELECT gives($$
    SELECT shortcode.create_space('s', strategy => 'counter', alphabet => 'symbols:0123456789',
                                  min_length => 4, max_length => 4);
    SELECT count(*) || ' ' || max(code::text) FROM shortcode.lease('s', 10000) AS code$$,
  '10000 9999', 'no numeric PIN is lost');
SELECT gives($$SELECT shortcode.create_space('s', alphabet => 'symbols:5hi7', min_length => 8);
    SELECT count(*) FILTER (WHERE code::text ~ '5hi7') FROM insert_links(urls(500), space => 's')$$,
  '0', 'a derived spelling is never issued');

SELECT gives(format($$SELECT shortcode.create_space('s', %s); DELETE FROM shortcode._settings;
  SELECT list_of('s') || ' ' || (obj_description('s_code_seq'::regclass) LIKE '%%shit%%')$$, made),
  expected, 'the comment spells out only a list that is no default: ' || made)
FROM (VALUES
  ($$strategy => 'hash'$$, 'long false'),
  ($$strategy => 'snowflake'$$, 'short false'),
  ('blocked => (TABLE short)', 'short true'),
  ($$strategy => 'snowflake', blocked => shortcode.default_blocked()$$, 'long false')
) AS cases (made, expected);

SELECT ok(shortcode.default_blocked() @> '{pthc,bdsm,nsfw,p7hc,8d5m,n5fw}', 'the words of 1.2.0');
SELECT gives($$SELECT shortcode.create_space('s'); DELETE FROM shortcode._settings;
    COMMENT ON SEQUENCE s_code_seq IS 'shortcode space {"s": {}}';
    SELECT blocked @> '{5hi7,kurw}' AND NOT blocked && '{pthc,bdsm,nsfw}'
    FROM shortcode.spaces WHERE name = 's'$$, 'true', 'a comment with no list has that of 1.1.0');

SELECT * FROM finish();
ROLLBACK;
