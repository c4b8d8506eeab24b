-- The built-in table's protection, and the ways from it to a table of your own.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(66);

CREATE FUNCTION setting(name text) RETURNS text LANGUAGE sql
  AS $$SELECT settings ->> $1 FROM shortcode.spaces WHERE name = 'links'$$;
CREATE FUNCTION define(settings jsonb) RETURNS text
  RETURN format($$SELECT shortcode.define_space('links', %L); $$, settings);
\set move 'SELECT shortcode.move_links(''mine''); '
\set as_dump 'SET LOCAL check_function_bodies = off; SET LOCAL row_security = off; '

SELECT is(setting('guard') || ' ' || setting('history'), 'true retire', 'it is protected from the start');
SELECT gives('INSERT INTO shortcode.links (url) VALUES (url(1)) RETURNING length(code)', '6');
SELECT gives(define('{"strategy": "hash"}') || 'SELECT insert_link(url(1)) = insert_link(url(1))', 'true');
SELECT fails(define('{"strategy": "hash"}') || script, state, '', 'under hash the guard only checks: ' || state)
FROM (VALUES ('INSERT INTO shortcode.links (url) VALUES (url(1))', '23502'),
             ($$INSERT INTO shortcode.links VALUES ('qr', 'javascript:x')$$, '22023')) AS cases (script, state);

SELECT gives('ALTER SEQUENCE shortcode.links_code_seq RESTART;'
    || define(jsonb_build_object('strategy', 'scrambled', 'key', nist_key())) || $$
    CREATE TABLE first AS SELECT insert_link(url(1)) AS code;$$ || :'move' || $$
    SELECT shortcode.unscramble(insert_link(url(2)), nist_key()) - shortcode.unscramble(code, nist_key())
    FROM first$$, '1', 'the key and the counter go with the table');

SELECT insert_link(url(1), 'menu'), insert_link(url(2), 'old'), insert_link(url(3), 'gone');
UPDATE shortcode.links SET code = 'fresh' WHERE code = 'old';
DELETE FROM shortcode.links WHERE code = 'gone';

SELECT fails($$UPDATE shortcode.links SET url = 'javascript:x'$$, '22023');
SELECT fails($$SELECT insert_link(url(4), 'OLD')$$, '23505', 'history');
SELECT gives(define(settings::jsonb) || $$SELECT status FROM shortcode.lookup('old')$$, expected, settings)
FROM (VALUES ('{}', 'retired'), ('{"history": "follow"}', 'retired'), ('{"history": "none"}', 'unknown'))
  AS cases (settings, expected);
SELECT gives('TRUNCATE shortcode.links; SELECT count(*) FROM shortcode.history', '0');
SELECT gives(:'as_dump' || $$INSERT INTO shortcode.links VALUES ('admin', 'javascript:old()') RETURNING code$$,
  'admin', 'a dump brings rows that the guard would refuse');

CREATE TABLE changes (change) AS VALUES
  ('ALTER TABLE %s ADD owner_id int;'), ($$ALTER TABLE %s ADD CHECK (url <> '');$$),
  ('ALTER TABLE %s ENABLE ROW LEVEL SECURITY;'), ('CREATE POLICY own ON %s USING (true);'),
  ('CREATE RULE own AS ON DELETE TO %s DO INSTEAD NOTHING;'),
  ('CREATE TRIGGER own BEFORE UPDATE ON %s FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();');
SELECT collect_tap(
  fails(format(change, 'shortcode.links'), '55000', 'move_links'),
  gives(:'move' || format(change, 'mine') || 'SELECT resolve_link(insert_link(url(4)))', url(4),
    'it works after the move'),
  gives('ALTER EVENT TRIGGER shortcode_after_change DISABLE;' || format(change, 'shortcode.links') || :'move'
    || 'SELECT resolve_link(insert_link(url(4)))', url(4), 'the move rescues a table that has it'))
FROM changes;
SELECT gives(change || '; SELECT resolve_link(insert_link(url(4)))', url(4), 'allowed: ' || change)
FROM unnest(ARRAY['CREATE INDEX ON shortcode.links (created_at)', 'ALTER TABLE shortcode.links SET (fillfactor = 90)',
  'CREATE TABLE links (code text); ALTER TABLE links ADD CHECK (code > ''''), ADD n int']) AS change;

-- make_links depends on the extension, and would stop the drop by itself.
SELECT fails('DROP FUNCTION make_links; DROP EXTENSION shortcode', '2BP01', 'shortcode.links has rows');
SELECT gives('DROP FUNCTION make_links;' || script || $$; SELECT to_regclass('shortcode.links')$$, NULL, script)
FROM unnest(ARRAY['DROP EXTENSION shortcode CASCADE', 'DELETE FROM shortcode.links; DROP EXTENSION shortcode',
                  :'as_dump' || 'DROP EXTENSION shortcode']) AS script;
SELECT gives('CREATE EXTENSION IF NOT EXISTS citext; DROP EXTENSION citext; SELECT 1', '1',
  'another extension can be dropped');

-- The move that the manual of 1.2.0 shows.
SELECT gives($$CREATE TABLE mine (LIKE shortcode.links INCLUDING ALL, clicks bigint NOT NULL DEFAULT 0);
    WITH moved AS (DELETE FROM shortcode.links RETURNING *) INSERT INTO mine SELECT * FROM moved;
    SELECT shortcode.create_space('links', 'mine');
    SELECT concat_ws(' ', resolve_link('menu'), resolve_link('fresh'), array_agg(code ORDER BY code))
    FROM shortcode.history$$, concat_ws(' ', url(1), url(2), '{gone,old}'),
  'copying the rows retires no code that the new table has');

CREATE TABLE clicks (code shortcode REFERENCES shortcode.links ON DELETE CASCADE);
INSERT INTO clicks VALUES ('menu'), ('fresh');
CREATE VIEW recent AS SELECT code FROM shortcode.links;
CREATE INDEX by_age ON shortcode.links (created_at);
GRANT SELECT, UPDATE (url) ON shortcode.links TO pg_monitor;
SELECT shortcode.define_space('links', '{"min_length": 9, "history": "follow"}');
SELECT pg_relation_filenode('shortcode.links') AS file \gset

SELECT fails(format('SELECT shortcode.move_links(%L)', target), state) FROM (VALUES
  ('clicks', '42P07'), ('nowhere.mine', '3F000'), ('shortcode.mine', '22023'), ('pg_temp.mine', '22023'),
  (NULL, '22004')) AS cases (target, state);
SELECT fails('SET LOCAL ROLE pg_monitor;' || :'move', '42501');
SELECT gives($$CREATE SCHEMA "A b"; SELECT shortcode.move_links('"A b"."It''s"'); SELECT insert_link(url(4));
  SELECT count(*) FROM "A b"."It's"$$, '3', 'a name that needs quotes');

SELECT shortcode.move_links('mine');
SELECT hasnt_table('shortcode', 'links', 'the built-in table is gone');
SELECT is(pg_relation_filenode('mine'), :file::oid, 'no row was copied');
SELECT gives(script, expected, claim) FROM (VALUES
  ('rows', $$SELECT resolve_link('menu') || count(*) FROM mine$$, url(1) || 2),
  ('a side table keeps its rows', 'SELECT count(*) FROM clicks', '2'),
  ('and its foreign key', $$DELETE FROM mine WHERE code = 'menu'; SELECT array_agg(code) FROM clicks$$, '{fresh}'),
  ('views', 'SELECT insert_link(url(4)); SELECT count(*) FROM recent', '3'),
  ('indexes', $$SELECT array_agg(indexname ORDER BY indexname) FROM pg_indexes WHERE tablename = 'mine'$$,
   '{by_age,mine_pkey,mine_reuse_idx}'),
  ('grants', $$SELECT has_table_privilege('pg_monitor', 'mine', 'SELECT')
     AND has_column_privilege('pg_monitor', 'mine', 'url', 'UPDATE')$$, 'true'),
  ('the owner is the database''s', $$SELECT relowner = datdba FROM pg_class, pg_database
     WHERE pg_class.oid = 'mine'::regclass AND datname = current_database()$$, 'true'),
  ('settings', 'SELECT length(insert_link(url(4)))', '9'),
  ('expiry', $$SELECT status FROM shortcode.lookup(insert_link(url(4), NULL, '2001-01-01'))$$, 'expired'),
  ('the guard', 'INSERT INTO mine (url) VALUES (url(4)) RETURNING length(code)', '9'),
  ('the history', $$DELETE FROM mine WHERE code = 'menu'; TRUNCATE clicks; UPDATE mine SET code = 'last';
     SELECT array_agg((shortcode.lookup(code)).status) FROM unnest('{fresh,old,gone,menu}'::text[]) AS code$$,
   '{live,retired,retired,retired}'),
  ('no problem is left', 'SELECT count(*) FROM shortcode.problems', '0'),
  ('moving it there again does nothing', :'move' || 'SELECT count(*) FROM mine', '2'),
  ('the guard can now go', define('{"guard": false, "history_table": "h"}') || 'SELECT count(*) FROM h', '2'),
  ('a migration that is run again gets a new table', 'DROP TABLE mine CASCADE;' || :'move'
     || $$SELECT insert_link(url(4), 'old'); SELECT count(*) FROM mine$$, '1'),
  ('the table outlasts the extension', 'DROP EXTENSION shortcode CASCADE; SELECT count(url) FROM mine', '2')
) AS cases (claim, script, expected);
SELECT fails($$SELECT shortcode.drop_space('links'); SELECT insert_link(url(4))$$, '42704', 'links',
  'it is a space like any other');

SELECT * FROM finish();
ROLLBACK;
