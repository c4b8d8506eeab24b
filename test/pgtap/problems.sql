-- The view shortcode.problems.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(83);

SELECT columns_are('shortcode', 'problems', ARRAY['space', 'severity', 'problem', 'message', 'fix']);

CREATE FUNCTION problems() RETURNS text LANGUAGE sql AS $$
  SELECT coalesce(string_agg(concat_ws(' ', space, severity, problem,
                                       CASE WHEN fix IS NOT NULL THEN 'with a fix' END), ', '), 'none')
  FROM shortcode.problems $$;
CREATE FUNCTION fixed() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE string_agg(fix, ' ') FROM shortcode.problems;
  PERFORM insert_link(url(0), space => 't');
  RETURN problems();
END $$;

CREATE TABLE t (code text CONSTRAINT t_key UNIQUE, url text, n int);
SELECT is(problems(), 'none', 'a new database is sound');
SELECT gives(define(with_strategy(strategy) - 'reuse') || 'SELECT problems()', 'none', strategy)
FROM strategies WHERE strategy NOT IN ('pool', 'hash', 'snowflake');

\set history '{"guard": true, "history_table": "former"}'
\set digits '{"alphabet": "symbols:0123456789", "min_length": 2, "max_length": 2}'
\set two_nodes '{"strategy": "counter", "nodes": 2, "block_size": 10}'
\set unregister 'DELETE FROM shortcode._settings;'
CREATE VIEW cases (settings, damage, expected) AS VALUES
  ('{}'::jsonb, 'ALTER TABLE t DROP CONSTRAINT t_key;', 't error unusable with a fix'),
  ('{}', 'ALTER SEQUENCE t_code_seq CACHE 5;', 't error unusable with a fix'),
  (:'history', 'DO $d$ BEGIN EXECUTE ''ALTER TABLE former DROP CONSTRAINT '' || conname
     FROM pg_constraint WHERE conrelid = ''former''::regclass AND contype IN (''p'', ''u''); END $d$;',
   't error unusable with a fix'),
  (:'history', 'DROP TRIGGER zz_shortcode_t_guard ON t;', 't error unusable with a fix'),
  (:'history', 'DROP TRIGGER aa_shortcode_t_history ON t;', 't error unusable with a fix'),
  ('{"guard": true}', 'ALTER TABLE t DISABLE TRIGGER USER;', 't error unusable with a fix'),
  ('{"guard": true}', 'ALTER TABLE t ENABLE REPLICA TRIGGER zz_shortcode_t_guard;',
   't error unusable with a fix'),
  ('{"guard": true}', 'ALTER TABLE t ENABLE ALWAYS TRIGGER zz_shortcode_t_guard;', 'none'),
  ('{}', 'ALTER SEQUENCE t_code_seq MINVALUE 0 START 0 RESTART;', 't error unusable with a fix'),
  ('{"live_when": {"n": null}}', 'ALTER TABLE t DROP CONSTRAINT t_key;', 't error unusable'),
  ('{}', $$CREATE TABLE u (id serial); COMMENT ON SEQUENCE u_id_seq IS
     'shortcode space {"u": {"strategy": "snowflake", "format": "*"}}';
     SELECT FROM shortcode.status, shortcode.spaces;$$, 'u error unusable'),
  ('{"max_length": 255}', '', 'none'),
  ('{"max_length": 255, "strategy": "pool"}', '', 't warning pool_empty with a fix'),
  ('{}', 'ALTER TABLE t RENAME url TO target;', 't error unusable'),
  ('{}', 'ALTER TABLE t ALTER code TYPE int USING 1;', 't error unusable'),
  (:'history', 'DROP TABLE former;', 't error unusable'),
  ('{"live_when": {"n": 1}}', 'ALTER TABLE t DROP n;', 't error unusable'),
  ('{"strategy": "scrambled"}', $$SELECT make_links('t', 1);$$ || :'unregister', 't error unusable'),
  ('{}', :'unregister' || $$CREATE TABLE u (id serial); DO $d$ BEGIN EXECUTE format(
     'COMMENT ON SEQUENCE u_id_seq IS %L', obj_description('t_code_seq'::regclass)); END $d$;$$,
   't error unusable'),
  ('{}', :'unregister' || $$COMMENT ON SEQUENCE t_code_seq IS 'shortcode space {"t": junk';$$,
   't error unusable'),
  ('{}', 'DROP TABLE t;', 'none'),
  ('{}', 'ALTER TABLE t RENAME TO old; CREATE TABLE t ();', 't error unusable'),
  ('{"guard": true}', :'unregister' || 'COMMENT ON SEQUENCE t_code_seq IS NULL;', 't error unusable'),
  (:'history', 'DROP SEQUENCE t_code_seq;', 't error unusable'),
  (:'history', 'ALTER TABLE t DROP code;', 'none'),
  ('{}', $$CREATE TABLE u (); CREATE TRIGGER copied BEFORE INSERT ON u FOR EACH ROW
     EXECUTE FUNCTION shortcode._guard('t');$$, 't error unusable'),
  ('{}', $$SELECT shortcode.define_space('links', '{"target": "t"}'); DROP TABLE t;$$,
   'links error unusable'),
  ('{}', $$UPDATE shortcode._settings SET settings = '{"from_the_future": 1}';$$, 't error unusable'),
  ('{}', 'UPDATE shortcode._settings SET min_length = 9;', 't warning needs_update with a fix'),
  ('{"strategy": "scrambled"}', 'GRANT SELECT ON shortcode._settings TO PUBLIC;',
   't warning secrets_exposed'),
  ('{"strategy": "scrambled"}', 'GRANT SELECT (key) ON shortcode._settings TO pg_monitor;',
   't warning secrets_exposed'),
  ('{"strategy": "scrambled"}', 'GRANT SELECT (name) ON shortcode._settings TO pg_monitor;', 'none'),
  ('{"strategy": "scrambled"}', 'CREATE PUBLICATION everything FOR ALL TABLES;',
   't warning secrets_exposed'),
  ('{"strategy": "pool"}', $$SELECT shortcode.refill('t', 1);
     GRANT SELECT ON shortcode._pool TO pg_monitor;$$, 't warning secrets_exposed'),
  ('{}', 'GRANT SELECT ON shortcode._settings, shortcode._pool TO PUBLIC;', 'none'),
  ('{}', $$SELECT shortcode.drop_space('t');$$, 'none'),
  ('{}', :'unregister', 't warning not_registered with a fix'),
  ('{}', 'COMMENT ON SEQUENCE t_code_seq IS NULL;', 't warning needs_update with a fix'),
  ('{"strategy": "pool"}', '', 't warning pool_empty with a fix'),
  (:'digits'::jsonb || '{"strategy": "pool"}', '', 't warning pool_empty with a fix'),
  (:'digits', $$SELECT make_links('t', 80); ANALYZE t;$$, 'none'),
  (:'digits', $$SELECT make_links('t', 81); ANALYZE t;$$, 't warning nearly_full'),
  (:'digits', $$SELECT make_links('t', 99); DELETE FROM t; ANALYZE t;$$, 'none'),
  (:'digits'::jsonb || '{"max_length": 3}', $$SELECT make_links('t', 99); ANALYZE t;$$, 'none'),
  (:'digits'::jsonb || :'history', $$SELECT make_links('t', 90); DELETE FROM t; ANALYZE t, former;$$,
   't warning nearly_full'),
  (:'digits'::jsonb || '{"strategy": "counter"}', $$SELECT make_links('t', 90); DELETE FROM t;$$,
   't warning nearly_full'),
  (:'digits'::jsonb || :'two_nodes', $$SELECT shortcode.lease('t', 40);$$, 'none'),
  (:'digits'::jsonb || :'two_nodes', $$SELECT shortcode.lease('t', 41);$$, 't warning nearly_full'),
  (:'digits'::jsonb || '{"strategy": "counter", "min_length": 1}',
   $$SELECT shortcode.lease('t', 85);$$, 't warning nearly_full'),
  ('{}', 'ALTER TABLE t ADD expires_at timestamp;', 'none'),
  ('{}', $$ALTER TABLE t ADD expires_at timestamptz; SET timezone = 'Asia/Tokyo';$$, 'none'),
  ('{}', $$ALTER TABLE t ADD expires_at timestamp; SET timezone = 'Europe/London';$$, 'none'),
  ('{}', $$SET timezone = 'Europe/London'; SELECT shortcode.define_space('t', '{"time_zone": null}');
     ALTER TABLE t ADD expires_at timestamp;$$, 't warning time_without_zone'),
  ('{"guard": true}', $$SELECT shortcode.define_space('u', '{"target": "t"}');$$, 'none'),
  ('{"guard": true}', $$SELECT shortcode.define_space('a', '{"target": "t", "guard": true}');$$,
   't warning two_guards'),
  ('{"guard": true}', $$ALTER TABLE t ADD pin text UNIQUE; SELECT shortcode.define_space('a',
     '{"target": "t", "code_column": "pin", "guard": true}');$$, 'none'),
  ('{}', 'CREATE VIEW v AS SELECT (code, url) > (code, url) FROM shortcode.links;',
   'error will_not_restore'),
  ('{}', 'ALTER TABLE shortcode.links DROP created_at;', 'links error unusable');

SET LOCAL client_min_messages = error;
SELECT gives(define(settings) || damage || 'SELECT problems()', expected,
  concat(expected, ': ', settings, ' ', damage)) FROM cases;
SELECT gives(define(settings) || damage || 'SELECT fixed()', 'none',
  concat('the fix works: ', settings, ' ', damage)) FROM cases WHERE expected LIKE '%with a fix';

SELECT gives(format($$CREATE TABLE s (site int NOT NULL, code text, url text, UNIQUE (site, code));
    SELECT shortcode.define_space('s', %L);
    INSERT INTO s SELECT n %% %s, n FROM generate_series(1, 180) AS n; ANALYZE s; SELECT problems()$$,
  :'digits'::jsonb || '{"target": "s", "scope_column": "site"}', sites), expected,
  'the fullest scope counts: ' || sites)
FROM (VALUES (2, 's warning nearly_full'), (10, 'none')) AS scopes (sites, expected);

SELECT gives(define('{}') || $$SELECT shortcode.define_space('a', '{"strategy": "pool"}');
    SELECT shortcode.define_space('z', '{"strategy": "pool"}'); ALTER TABLE t DROP url;
    SELECT string_agg(space, ' ') FROM shortcode.problems$$, 'a t z',
  'a broken space hides no other');
SELECT gives($$SET timezone = 'Asia/Tokyo';$$ || define('{}') || $$ALTER TABLE t ADD expires_at timestamp;
    DO $d$ BEGIN EXECUTE substring(message FROM 'as in: (.*)') FROM shortcode.problems; END $d$;
    SELECT problems()$$, 'none', 'the statement in the message gives the column a zone');

SELECT gives($$DROP TABLE t;
    CREATE TABLE t (site int DEFAULT 1, code text, url text, PRIMARY KEY (site, code))
      PARTITION BY LIST (site);
    CREATE TABLE part PARTITION OF t DEFAULT;$$ || define('{"guard": true, "scope_column": "site"}')
    || 'ALTER TABLE part DISABLE TRIGGER USER; SELECT ' || call, expected,
  'a guard that is off on one partition: ' || call)
FROM (VALUES ('problems()', 't error unusable with a fix'), ('fixed()', 'none')) AS calls (call, expected);

SELECT * FROM finish();
ROLLBACK;
