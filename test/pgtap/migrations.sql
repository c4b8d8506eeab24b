-- What migrations do to a space without telling it.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(23);

CREATE TABLE t (code shortcode PRIMARY KEY, url text);
SELECT shortcode.define_space('t', '{"target": "t", "guard": true, "history_table": "former"}');
INSERT INTO t VALUES ('Sale', url(1)), ('gone', url(2));
DELETE FROM t WHERE code = 'gone';

\set to_varchar 'ALTER TABLE t ALTER code TYPE varchar(255); ALTER TABLE former ALTER code TYPE varchar(255), ALTER moved_to TYPE varchar(255);'
\set take_sale 'SELECT insert_link(url(2), ''sale'', space => ''t'')'
SELECT fails(:'to_varchar' || :'take_sale', '55000', 'lower(code COLLATE "C")',
  'a column that stops ignoring case stops the writes');
SELECT gives(:'to_varchar' || $$SELECT resolve_link('SALE', 't')$$, url(1), 'lookups ignore case still');
SELECT fails(:'to_varchar' || format('SELECT follow_hint(%1$L); SELECT follow_hint(%1$L);', :'take_sale')
  || :'take_sale', '23505', '', 'the hints give the indexes');

-- An earlier release remembered neither the table's name nor that it ignores case.
\set as_of_old 'UPDATE shortcode._settings SET settings = NULL, ignore_case = NULL; SELECT make_links(''t'', 1);'
\set swap 'ALTER TABLE t RENAME TO old; CREATE TABLE t (LIKE old INCLUDING ALL); INSERT INTO t TABLE old;'
SELECT fails(:'as_of_old' || :'to_varchar' || :'take_sale', '55000', 'lower(',
  'the first write makes an old space remember case');
SELECT fails(:'as_of_old' || :'swap' || $$SELECT resolve_link('Sale', 't')$$, '55000', 'target',
  'and the name of its table');
SELECT fails($$ALTER TABLE t RENAME TO u; SELECT make_links('t', 1);
  ALTER TABLE u RENAME TO old; SELECT make_links('t', 1); CREATE TABLE u ();
  SELECT resolve_link('Sale', 't')$$, '55000', 'public.u', 'a name that came with a rename counts too');
SELECT fails($$CREATE SCHEMA archive; ALTER TABLE t SET SCHEMA archive; CREATE TABLE t ();
  SELECT resolve_link('Sale', 't')$$, '55000', 'archive.t', 'so does a name in another schema');
SELECT fails(:'swap' || $$SELECT shortcode.resync('t')$$, '55000', 'target');
SELECT gives(:'swap' || $$SELECT shortcode.define_space('t', '{"target": "t"}'); DROP TABLE old;
  DELETE FROM t; SELECT concat((shortcode.lookup('gone', 't')).status, ' ',
    (shortcode.lookup('sale', 't')).status, ' ', (SELECT count(*) FROM shortcode.problems))$$,
  'retired retired 0', 'the history moves with the space');
SELECT gives($$CREATE ROLE shortcode_stranger; ALTER TABLE t RENAME TO u; CREATE TABLE t ();
  ALTER TABLE t OWNER TO shortcode_stranger; SELECT resolve_link('Sale', 't')$$, url(1),
  'a stranger cannot stop a space by taking its former name');

-- A schema diff carries the sequence and the trigger, but not the comment.
CREATE TABLE d (code text PRIMARY KEY, url text);
CREATE SEQUENCE d_code_seq OWNED BY d.code;
CREATE TRIGGER zz_shortcode_d_guard BEFORE INSERT OR UPDATE ON d FOR EACH ROW
  EXECUTE FUNCTION shortcode._guard('d');
\set insert_d 'INSERT INTO d (url) VALUES (url(1)) RETURNING length(code)'
SELECT fails(:'insert_d', '42704', 'shortcode.define_space');
DO $$ BEGIN EXECUTE substring(message FROM 'run: (.*)') FROM shortcode.problems; END $$;
SELECT gives(:'insert_d', '6', 'the statement in the message mends it');
SELECT is(ARRAY(SELECT relname::text FROM pg_class WHERE relkind = 'S' AND relname ~ '^d_'),
  '{d_code_seq}', 'with the sequence that was there');
SELECT shortcode.define_space('second', '{"target": "d"}');
SELECT has_sequence('d_code_seq1', 'the sequence of another space is not taken over');
SELECT gives($$CREATE TABLE n (code text PRIMARY KEY, url text); CREATE SEQUENCE n_code_seq OWNED BY n.code;
  SELECT shortcode.define_space('n', '{"target": "n"}'); SELECT to_regclass('n_code_seq1')$$,
  'n_code_seq1', 'nor is one of your own');
SELECT gives($$CREATE ROLE shortcode_stranger; CREATE TABLE n (code text PRIMARY KEY, url text);
  CREATE TRIGGER claim BEFORE INSERT ON n FOR EACH ROW EXECUTE FUNCTION shortcode._guard('links');
  ALTER TABLE n OWNER TO shortcode_stranger;
  SELECT message ~ 'define_space' FROM shortcode.problems$$, 'false',
  'a DBA is not told to give the built-in name to a stranger');

SELECT gives($$ALTER TABLE t ADD n serial; ALTER TABLE t DROP n;
  INSERT INTO t (url) VALUES (url(1)) RETURNING length(code)$$, '6',
  'dropping another column with a sequence keeps the guard');
SELECT gives($$CREATE SCHEMA kinds; CREATE DOMAIN kinds.code AS text;
  CREATE TABLE n (code kinds.code UNIQUE, url text);
  SELECT shortcode.define_space('n', '{"target": "n", "guard": true}'); DROP SCHEMA kinds CASCADE;
  INSERT INTO n VALUES ('x') RETURNING url$$, 'x', 'a cascade to the code column drops the guard');
SELECT gives($$ALTER TABLE t RENAME TO old; SELECT make_links('t', 1); ALTER TABLE old RENAME TO t;
  SELECT make_links('t', 1); CREATE TABLE old AS TABLE t; SELECT resolve_link('Sale', 't')$$, url(1),
  'a rename that was undone is forgotten');
SELECT gives($$CREATE TABLE dumped AS SELECT * FROM shortcode._settings WHERE name = 't';
  UPDATE dumped SET sequence = 'named_otherwise_seq', min_length = 9;
  INSERT INTO shortcode._settings TABLE dumped; SELECT length((make_links('t', 1))[1])$$, '9',
  'loaded settings reach a space whose sequence has another name');

-- A setting from a later release is never ignored.
SELECT fails(store || $$SELECT resolve_link('Sale', 't')$$, '55000', 'from_the_future', store)
FROM unnest(ARRAY[
  $$UPDATE shortcode._settings SET settings = '{"from_the_future": 1}' WHERE name = 't';$$,
  $$DELETE FROM shortcode._settings;
    COMMENT ON SEQUENCE t_code_seq IS 'shortcode space {"t": {"from_the_future": 1}}';$$]) AS store;
SELECT gives($$UPDATE shortcode._settings SET settings = '{"from_the_future": 1}' WHERE name = 't';$$
  || :'insert_d', '6', 'other spaces go on');

SELECT * FROM finish();
ROLLBACK;
