-- The built-in table beside strategies, event triggers and DROP EXTENSION.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/move_links.sql
SELECT plan(54);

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

CREATE TABLE changes (change) AS VALUES
  ('ALTER TABLE %s ADD owner_id int;'), ($$ALTER TABLE %s ADD CHECK (url <> '');$$),
  ('CREATE UNIQUE INDEX ON %s (url);'), ('ALTER TABLE %s ADD UNIQUE (url);'),
  ('CREATE UNIQUE INDEX ON %s (code, url);'), ('CREATE UNIQUE INDEX ON %s (shortcode.url_digest(url));'),
  ('ALTER TABLE %s ADD EXCLUDE (url WITH =);'),
  ('CREATE TABLE days (day timestamptz PRIMARY KEY); ALTER TABLE %s ADD FOREIGN KEY (expires_at) REFERENCES days;'),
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
  'CREATE UNIQUE INDEX ON shortcode.links (code)',
  'CREATE UNIQUE INDEX ON shortcode.links (shortcode.url_digest(url)) WHERE reusable',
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

SELECT shortcode.move_links('mine');
SELECT indexes_are('public', 'mine', '{mine_pkey,mine_reuse_idx}'::name[]);
SELECT gives(define('{"guard": false, "history_table": "h"}') || 'SELECT count(*) FROM h', '2',
  'the moved table can have a history_table');
SELECT gives('DROP EXTENSION shortcode CASCADE; SELECT count(url) FROM mine', '2',
  'the table outlasts the extension');

SELECT * FROM finish();
ROLLBACK;
