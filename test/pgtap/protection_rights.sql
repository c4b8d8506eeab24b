-- The guard and the history, where a test needs other roles, a superuser or an earlier transaction.

-- Only a later transaction is refused a deleted code, so this much is committed, and undone at the end.
BEGIN;
SET LOCAL client_min_messages = warning;
CREATE TABLE public.printed (code public.shortcode PRIMARY KEY, url text);
SELECT shortcode.define_space('printed', '{"target": "public.printed"}');
INSERT INTO public.printed VALUES ('menu', 'https://example.com/');
DELETE FROM public.printed;
COMMIT;

BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
\ir support/former_codes.sql
SELECT plan(19);

SELECT fails(script, '23505', $$DELETE FROM shortcode.history WHERE space = 'printed' AND code = 'menu';$$)
FROM unnest(ARRAY[$$INSERT INTO printed VALUES ('MENU') RETURNING 1$$,
                  $$SELECT insert_link(url(1), 'MENU', space => 'printed')$$]) AS script;
SELECT is(shortcode.lookup('MENU', 'printed')::text, '(retired,menu,)', 'it is retired in any case');

CREATE ROLE shortcode_keeper;
CREATE ROLE shortcode_writer;
CREATE TABLE t (code text UNIQUE, url text);
GRANT ALL ON t TO shortcode_writer;
SELECT gives(define('{}') || :'two' || :'give_up' || format($$ALTER TABLE t OWNER TO shortcode_keeper;
    GRANT USAGE ON t_code_seq TO shortcode_writer; SET LOCAL ROLE %s; %s$$, role, script), expected, claim)
FROM (VALUES
  ('a new owner sees its spaces alone', 'shortcode_keeper',
   'SELECT array_agg(space || code ORDER BY code) FROM shortcode.history', '{tother,tqr}'),
  ('and frees its codes alone', 'shortcode_keeper',
   'DELETE FROM shortcode.history; RESET ROLE; SELECT array_agg(code) FROM shortcode.history', '{menu}'),
  ('a writer sees none', 'shortcode_writer', 'SELECT count(*) FROM shortcode.history', '0'),
  ('and frees none', 'shortcode_writer', 'DELETE FROM shortcode.history; RESET ROLE; SELECT former()',
   'other> qr>b'),
  ('but retires codes', 'shortcode_writer', 'DELETE FROM t; RESET ROLE; SELECT former()', 'b> other> qr>'),
  ('and cannot pass for a dump', 'shortcode_writer', $$SET LOCAL check_function_bodies = off;
     SET LOCAL row_security = off; SELECT state_of('INSERT INTO t VALUES (''admin'')') || ' '
       || state_of('INSERT INTO t VALUES (''qr'')')$$, '42939 23505')
) AS cases (claim, role, script, expected);

-- A space of an earlier release has said neither yes nor no.
CREATE FUNCTION undecided(VARIADIC names text[]) RETURNS text RETURN
  define('{"guard": false, "history": "none"}')
  || format($$UPDATE shortcode._settings SET settings = settings - %L::text[] WHERE name = 't';$$, names)
  || define('{}');
CREATE FUNCTION problems() RETURNS text LANGUAGE sql
  AS $$SELECT string_agg(concat_ws(' ', severity, problem), ', ') FROM shortcode.problems$$;
SELECT collect_tap(
  gives(undecided(VARIADIC names) || 'SELECT problems()', 'warning unprotected', 'unprotected: ' || names::text),
  gives(undecided(VARIADIC names) || $$DO $d$ BEGIN EXECUTE fix FROM shortcode.problems; END $d$;
    SELECT concat_ws(' ', setting('guard'), setting('history'), problems())$$, fixed, 'its fix works'))
FROM (VALUES ('{guard,guard_given,history}'::text[], 'true retire'), ('{guard,guard_given}', 'true none'),
             ('{history}', 'false retire')) AS cases (names, fixed);
SELECT gives(undecided('guard', 'guard_given', 'history') || define('{"guard": false, "history": "none"}')
  || 'SELECT problems()', NULL, 'saying no silences it');

SET LOCAL client_min_messages = error;
SELECT gives($$CREATE TABLE h (code text, moved_to text, retired_at timestamptz);
    CREATE PUBLICATION former FOR TABLE h;$$ || define('{"history_table": "h"}') || :'two' || :'give_up'
    || 'DELETE FROM t; SELECT former()', 'b> other> qr>', 'a published history_table that a migration made');

-- The statistics say that a scope has one entry, which must not make each deletion read all of its scope's.
CREATE FUNCTION rows_read() RETURNS bigint LANGUAGE sql AS $$
  SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname ~ '^(h|_history)(_|$)' $$;
SELECT gives('ALTER TABLE t ADD site int NOT NULL DEFAULT 7, DROP CONSTRAINT t_code_key, ADD UNIQUE (site, code);'
    || define(settings || '{"scope_column": "site"}') || $$
    INSERT INTO t (code, site) SELECT 'qr', generate_series(101, 399); UPDATE t SET code = 'b'; $$
    || CASE kind WHEN 'history_table' THEN 'ANALYZE h;' ELSE '' END || $$
    INSERT INTO t (code) SELECT 'n' || generate_series(1, 400);
    CREATE TABLE earlier AS SELECT rows_read(); DELETE FROM t WHERE site = 7;
    SELECT rows_read() - rows_read < 4000 FROM earlier$$, 'true', kind || ': emptying a scope takes linear work')
FROM (VALUES ('retire', '{}'::jsonb), ('history_table', '{"history_table": "h"}')) AS kinds (kind, settings);

SELECT * FROM finish();
ROLLBACK;

BEGIN;
TRUNCATE public.printed;
SELECT shortcode.drop_space('printed');
DROP TABLE public.printed;
COMMIT;
