-- The built-in table's protection, and the ways from it to a table of your own.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/move_links.sql
SELECT plan(35);

SELECT is(setting('guard') || ' ' || setting('history'), 'true retire', 'it is protected from the start');
SELECT gives('INSERT INTO shortcode.links (url) VALUES (url(1)) RETURNING length(code)', '6');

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

CREATE TABLE clicks (code :code_type REFERENCES shortcode.links ON DELETE CASCADE);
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
  ('indexes', $$SELECT array_agg(indexname ORDER BY indexname) FROM pg_indexes WHERE tablename = 'mine'
     AND indexname !~ '^mine_(reuse|lower)_idx$'$$, '{by_age,mine_pkey}'),
  ('case is still ignored', $$SELECT insert_link(url(4), 'Spring'); SELECT resolve_link('spring')$$, url(4)),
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
  ('the guard can now go', define('{"guard": false}') || $$SELECT setting('guard')$$, 'false'),
  ('a migration that is run again gets a new table', 'DROP TABLE mine CASCADE;' || :'move'
     || $$SELECT insert_link(url(4), 'old'); SELECT count(*) FROM mine$$, '1')
) AS cases (claim, script, expected);
SELECT fails($$SELECT shortcode.drop_space('links'); SELECT insert_link(url(4))$$, '42704', 'links',
  'it is a space like any other');

SELECT * FROM finish();
ROLLBACK;
