-- The problems that only the extension can have.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
\ir support/problems.sql
SELECT plan(41);

SELECT gives(define(with_strategy(strategy) - 'reuse') || 'SELECT problems()', 'none', strategy)
FROM strategies WHERE strategy NOT IN ('pool', 'hash', 'snowflake');

\set history '{"guard": true, "history_table": "former"}'
\set two_nodes '{"strategy": "counter", "nodes": 2, "block_size": 10}'
CREATE VIEW cases (settings, damage, expected) AS VALUES
  ('{}'::jsonb, 'ALTER SEQUENCE t_code_seq CACHE 5;', 't error unusable with a fix'),
  (:'history', 'DO $d$ BEGIN EXECUTE ''ALTER TABLE former DROP CONSTRAINT '' || conname
     FROM pg_constraint WHERE conrelid = ''former''::regclass AND contype IN (''p'', ''u''); END $d$;',
   't error unusable with a fix'),
  (:'history', 'DROP TRIGGER zz_shortcode_t_guard ON t;', 't error unusable with a fix'),
  (:'history', 'DROP TRIGGER aa_shortcode_t_history ON t;', 't error unusable with a fix'),
  ('{}', 'ALTER SEQUENCE t_code_seq MINVALUE 0 START 0 RESTART;', 't error unusable with a fix'),
  ('{"live_when": {"n": null}}', 'ALTER TABLE t DROP CONSTRAINT t_key;', 't error unusable'),
  ('{}', $$CREATE TABLE u (id serial); COMMENT ON SEQUENCE u_id_seq IS
     'shortcode space {"u": {"strategy": "snowflake", "format": "*"}}';
     SELECT FROM shortcode.status, shortcode.spaces;$$, 'u error unusable'),
  ('{"max_length": 255, "strategy": "pool"}', '', 't warning pool_empty with a fix'),
  (:'history', 'DROP TABLE former;', 't error unusable'),
  ('{"strategy": "scrambled"}', $$SELECT make_links('t', 1);$$ || :'unregister', 't error unusable'),
  (:'history', 'DROP SEQUENCE t_code_seq;', 't error unusable'),
  (:'history', 'ALTER TABLE t DROP code;', 'none'),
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
  ('{"strategy": "pool"}', '', 't warning pool_empty with a fix'),
  (:'digits'::jsonb || '{"strategy": "pool"}', '', 't warning pool_empty with a fix'),
  (:'digits'::jsonb || :'history', $$SELECT make_links('t', 90); DELETE FROM t; ANALYZE t, former;$$,
   't warning nearly_full'),
  (:'digits'::jsonb || '{"strategy": "counter"}', $$SELECT make_links('t', 90); DELETE FROM t;$$,
   't warning nearly_full'),
  (:'digits'::jsonb || :'two_nodes', $$SELECT shortcode.lease('t', 40);$$, 'none'),
  (:'digits'::jsonb || :'two_nodes', $$SELECT shortcode.lease('t', 41);$$, 't warning nearly_full'),
  (:'digits'::jsonb || '{"strategy": "counter", "min_length": 1}',
   $$SELECT shortcode.lease('t', 85);$$, 't warning nearly_full'),
  ('{}', 'CREATE VIEW v AS SELECT (code, url) > (code, url) FROM shortcode.links;',
   'error will_not_restore'),
  ('{}', 'ALTER TABLE shortcode.links DROP created_at;', 'links error unusable');
\ir support/problem_cases.sql

SELECT * FROM finish();
ROLLBACK;
