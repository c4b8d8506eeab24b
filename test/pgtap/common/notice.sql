-- define_space says in one NOTICE what it has decided. SQL cannot catch one, so another psql does.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(3);

SELECT replace($$BEGIN; SET client_min_messages = notice; SET search_path = public; SET timezone = 'UTC';
  CREATE TABLE a (code text UNIQUE, url text, "expiresAt" timestamp, valid_from date, banned boolean,
                  deleted_at date);
  CREATE TABLE b (pin text UNIQUE);
  SELECT FROM shortcode.define_space('a', '{"target": "a"}');
  SELECT FROM shortcode.define_space('b',
    '{"target": "b", "code_column": "pin", "alphabet": "symbols:0123456789"}');
  ROLLBACK$$, E'\n', ' ') AS script \gset
\set said `psql -XqtA --dbname=:'DBNAME' --username=:'USER' --command=:'script' 2>&1`
SELECT string_to_array(regexp_replace(:'said', '^[^:]+:\s+', '', 'gn'), E'\n') AS notices \gset

SELECT is(cardinality(:'notices'::text[]), 2, 'each new space has one notice');
SELECT is((:'notices'::text[])[1], 'space "a" has its codes in column "code" of table public.a, '
  'and its URLs in "url". Codes expire at "expiresAt". Codes start at "valid_from". Rows are switched '
  'off by "banned", "deleted_at". Times are in UTC. New codes have 6 symbols at first. '
  'The guard is on, and the history is "retire".', 'of links');
SELECT is((:'notices'::text[])[2], 'space "b" has its codes in column "pin" of table public.b, '
  'and has no URLs. No column makes a code expire or switches it off. New codes have 6 symbols. '
  'The guard is off, and the history is "none".', 'of PINs');

SELECT * FROM finish();
ROLLBACK;
