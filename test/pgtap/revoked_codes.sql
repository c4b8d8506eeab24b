-- Ways back for a code that was given up, which only the extension can close.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(4);

CREATE TABLE t (code text PRIMARY KEY, url text);
INSERT INTO t VALUES ('leak', url(1));
SELECT shortcode.define_space('t', '{"target": "t"}');
\set revoke 'UPDATE t SET code = ''safe'' WHERE code = ''leak'';'

SELECT gives(:'revoke' || $$SELECT shortcode.define_space('t', '{"history_table": "h"}');
    UPDATE t SET code = 'later' WHERE code = 'safe';
    SELECT concat_ws(' ', (shortcode.lookup('leak', 't')).status, (shortcode.lookup('safe', 't')).status)$$,
  'retired live', 'a revoked code stays revoked in a history_table');

CREATE TABLE p (code text PRIMARY KEY, url text) PARTITION BY RANGE (code);
CREATE TABLE low PARTITION OF p FOR VALUES FROM (MINVALUE) TO ('m');
CREATE TABLE high PARTITION OF p DEFAULT;
SELECT shortcode.define_space('p', '{"target": "p"}');
SELECT fails($$INSERT INTO p VALUES ('aaaa', url(1)); UPDATE p SET code = 'zzzz';
  INSERT INTO p VALUES ('aaaa', url(2))$$, '23505', 'history', 'a rename across partitions is no deletion');

CREATE TABLE parent ();
SELECT fails('ALTER TABLE shortcode.links INHERIT parent', '55000', 'move_links');
SELECT fails($$CREATE TRIGGER repack_trigger BEFORE UPDATE ON shortcode.links FOR EACH ROW
  EXECUTE FUNCTION suppress_redundant_updates_trigger()$$, '55000', 'move_links');

SELECT * FROM finish();
ROLLBACK;
