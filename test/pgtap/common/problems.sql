-- The view shortcode.problems.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/problems.sql
SELECT plan(49);

SELECT columns_are('shortcode', 'problems', ARRAY['space', 'severity', 'problem', 'message', 'fix']);

SELECT is(problems(), 'none', 'a new database is sound');

CREATE VIEW cases (settings, damage, expected) AS VALUES
  ('{}'::jsonb, 'ALTER TABLE t DROP CONSTRAINT t_key;', 't error unusable with a fix'),
  ('{}', 'DROP TRIGGER zz_shortcode_t_guard ON t;', 't error unusable with a fix'),
  ('{}', 'DROP TRIGGER aa_shortcode_t_history ON t;', 't error unusable with a fix'),
  ('{"guard": true}', 'ALTER TABLE t DISABLE TRIGGER USER;', 't error unusable with a fix'),
  ('{"guard": true}', 'ALTER TABLE t ENABLE REPLICA TRIGGER zz_shortcode_t_guard;',
   't error unusable with a fix'),
  ('{"guard": true}', 'ALTER TABLE t ENABLE ALWAYS TRIGGER zz_shortcode_t_guard;', 'none'),
  ('{"max_length": 255}', '', 'none'),
  ('{}', 'ALTER TABLE t RENAME url TO target;', 't error unusable'),
  ('{}', 'ALTER TABLE t ALTER code TYPE int USING 1;', 't error unusable'),
  ('{"live_when": {"n": 1}}', 'ALTER TABLE t DROP n;', 't error unusable'),
  ('{}', :'unregister' || $$CREATE TABLE u (id serial); DO $d$ BEGIN EXECUTE format(
     'COMMENT ON SEQUENCE u_id_seq IS %L', obj_description('t_code_seq'::regclass)); END $d$;$$,
   't error unusable'),
  ('{}', :'unregister' || $$COMMENT ON SEQUENCE t_code_seq IS 'shortcode space {"t": junk';$$,
   't error unusable'),
  ('{}', 'DROP TABLE t;', 'none'),
  ('{}', 'ALTER TABLE t RENAME TO old; CREATE TABLE t ();', 't error unusable'),
  ('{"guard": true}', :'unregister' || 'COMMENT ON SEQUENCE t_code_seq IS NULL;', 't error unusable'),
  ('{}', 'DROP SEQUENCE t_code_seq;', 't error unusable'),
  ('{}', 'ALTER TABLE t DROP code;', 'none'),
  ('{}', $$CREATE TABLE u (); CREATE TRIGGER copied BEFORE INSERT ON u FOR EACH ROW
     EXECUTE FUNCTION shortcode._guard('t');$$, 't error unusable'),
  ('{}', $$SELECT shortcode.define_space('links', '{"target": "t"}'); DROP TABLE t;$$,
   'links error unusable'),
  ('{}', $$SELECT shortcode.drop_space('t');$$, 'none'),
  ('{}', :'unregister', 't warning not_registered with a fix'),
  ('{}', 'COMMENT ON SEQUENCE t_code_seq IS NULL;', 't warning needs_update with a fix'),
  (:'digits', $$SELECT make_links('t', 80); ANALYZE t;$$, 'none'),
  (:'digits', $$SELECT make_links('t', 81); ANALYZE t;$$, 't warning nearly_full'),
  (:'digits', $$SELECT make_links('t', 99); DELETE FROM t; DELETE FROM shortcode.history;
     ANALYZE t;$$, 'none'),
  (:'digits'::jsonb || '{"max_length": 3}', $$SELECT make_links('t', 99); ANALYZE t;$$, 'none'),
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
  (:'digits', $$SELECT make_links('t', 90); DELETE FROM t; ANALYZE t, shortcode._history;$$,
   't warning nearly_full');
\ir ../support/problem_cases.sql

SELECT gives(format($$CREATE TABLE s (site int NOT NULL, code text, url text, UNIQUE (site, code));
    SELECT shortcode.define_space('s', %L);
    INSERT INTO s SELECT n %% %s, n FROM generate_series(1, 180) AS n; ANALYZE s; SELECT problems()$$,
  :'digits'::jsonb || '{"target": "s", "scope_column": "site"}', sites), expected,
  'the fullest scope counts: ' || sites)
FROM (VALUES (2, 's warning nearly_full'), (10, 'none')) AS scopes (sites, expected);

SELECT gives(define('{}') || $$SELECT shortcode.define_space('a'), shortcode.define_space('z');
    ALTER TABLE a DISABLE TRIGGER USER; ALTER TABLE z DISABLE TRIGGER USER; ALTER TABLE t DROP url;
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
