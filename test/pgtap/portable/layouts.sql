-- What the portable file remembers about a table follows every change to that table.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(23);

CREATE TABLE t (code varchar(6) PRIMARY KEY, url text, other text UNIQUE);
SELECT shortcode.define_space('t', '{"target": "t", "guard": true}');
INSERT INTO t VALUES ('old', url(1), 'second');
CREATE VIEW is_remembered AS SELECT (shortcode._recall('t')).name IS NOT NULL;
SELECT is((TABLE is_remembered), true, 'define_space remembers the layout');

SELECT gives(change || $$; CREATE TEMP TABLE before AS SELECT resolve_link('old', 't') AS url;
    SELECT insert_link(url(2), space => 't');
    SELECT concat_ws(' ', url, (TABLE is_remembered)) FROM before$$,
  url(1) || ' t', change)
FROM unnest(ARRAY[
  'ALTER TABLE t RENAME TO u', 'ALTER TABLE t RENAME code TO slug',
  'CREATE SCHEMA elsewhere; ALTER TABLE t SET SCHEMA elsewhere', 'ALTER TABLE t ALTER code TYPE text',
  'ALTER TABLE t ADD expires_at date', 'ALTER TABLE t DROP CONSTRAINT t_pkey, ADD UNIQUE (code)',
  'ALTER TABLE t RENAME code TO was; ALTER TABLE t RENAME other TO code'
]) AS change;

SELECT gives(format($$DELETE FROM t; ALTER TABLE t ALTER code TYPE %s; INSERT INTO t VALUES ('new'), ('newer');
  DELETE FROM t; SELECT count(*) FROM shortcode.history$$, type), '3', 'the history follows a change to ' || type)
FROM unnest('{text,varchar(9)}'::text[]) AS type;

SELECT gives($$UPDATE shortcode._settings SET layout.index_id = 't_other_key'::regclass;
  TABLE is_remembered$$, 'false', 'after a restore, the id may be that of another index');
SELECT gives($$CREATE COLLATION mine FROM "C"; ALTER TABLE t ALTER code TYPE text COLLATE mine;
  SELECT concat(resolve_link(insert_link(url(2), space => 't'), 't'), (TABLE is_remembered))$$,
  url(2) || 'f', 'the id of a collation is not remembered');
SELECT gives($$SET quote_all_identifiers = on; SELECT resolve_link(insert_link(url(1)))$$, url(1));

SELECT gives($$DROP TABLE t; SELECT count(*) FROM shortcode.spaces WHERE name = 't'$$, '0');
SELECT fails(change || '; SELECT ' || call, state)
FROM (VALUES ('DROP TABLE t', '42704'), ('DROP SEQUENCE t_code_seq', '42704'),
             ('ALTER TABLE t DROP CONSTRAINT t_pkey', '55000'),
             ('ALTER TABLE t RENAME url TO target', '42703')) AS changes (change, state),
     unnest(ARRAY[$$resolve_link('old', 't')$$, $$insert_link(url(2), space => 't')$$]) AS call;

CREATE TABLE sites (site text, code text, url text, UNIQUE NULLS NOT DISTINCT (site, code));
SELECT shortcode.define_space('sites', '{"target": "sites", "scope_column": "site"}');
INSERT INTO sites VALUES (NULL, 'old', url(1));
SELECT CASE WHEN current_setting('server_version_num')::integer < 180000
  THEN skip('NOT NULL ... NOT VALID needs PostgreSQL 18', 1)
  ELSE gives($$ALTER TABLE sites ADD NOT NULL site NOT VALID; SELECT resolve_link('old', 'sites')$$,
             url(1)) END;

SELECT * FROM finish();
ROLLBACK;
