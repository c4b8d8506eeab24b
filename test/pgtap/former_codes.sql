-- Former codes in a history_table, and in a table with partitions.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
\ir support/former_codes.sql
SELECT plan(30);

CREATE VIEW kinds (kind, settings) AS VALUES ('history_table', '{"history_table": "h"}'::jsonb);
\ir support/history_kinds.sql

SELECT gives(define('{}') || :'two' || :'give_up' || script, expected, claim) FROM (VALUES
  ('naming a history_table moves them there', define('{"history_table": "h"}') || $$
     SELECT concat_ws(' ', setting('history'), former(), count(*)) FROM shortcode.history$$,
   'follow other> qr> 0'),
  ('giving it up alone means none', define('{"history_table": "h"}') || define('{"history_table": null}')
     || $$SELECT setting('history') || ' ' || seen('qr')$$, 'none unknown'),
  ('giving it up for retire brings them back', define('{"history_table": "h"}')
     || define('{"history_table": null, "history": "retire"}') || 'DROP TABLE h; SELECT former()',
   'other> qr>')
) AS scripts (claim, script, expected);

SELECT gives(:'add_site' || define('{"scope_column": "site", "history_table": "h"}') || :'two' || :'give_up'
    || script, expected, 'history_table: ' || claim)
FROM (VALUES
  ('a renamed scope', 'ALTER TABLE t RENAME site TO domain; ALTER TABLE h RENAME site TO domain;'
     || define('{"scope_column": "domain"}') || $$SELECT seen('qr', '7')$$, 'live:b'),
  ('a scope that stays behind', format('%s SELECT state_of(%L)', :'drop_site',
     define('{"scope_column": null}')), '55000'),
  ('a scope that is removed from both', :'drop_site' || 'ALTER TABLE h DROP site;'
     || define('{"scope_column": null}') || 'DELETE FROM t; SELECT former()', 'b> other> qr>'),
  ('a wider scope', $$ALTER TABLE t ALTER site TYPE bigint;
     SELECT concat_ws(' ', problem, state_of('DELETE FROM t')) FROM shortcode.problems$$, 'unusable 55000')
) AS scripts (claim, script, expected);
SELECT gives(format($$ALTER TABLE t ADD site %s NOT NULL, DROP CONSTRAINT t_key, ADD UNIQUE (site, code);$$, old)
    || define('{"scope_column": "site", "history_table": "h"}')
    || format('ALTER TABLE t ALTER site TYPE %s; SELECT problem FROM shortcode.problems', new),
  'unusable', format('history_table: a scope that goes from %s to %s', old, new))
FROM (VALUES ('varchar(3)', 'varchar(9)'), ('numeric(5,1)', 'numeric(5,2)')) AS types (old, new);

-- Partitions.
DROP TABLE t;
CREATE TABLE t (code :code_type, url text, site int NOT NULL DEFAULT 1, UNIQUE (site, code))
  PARTITION BY LIST (site);
CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1);
CREATE TABLE t2 PARTITION OF t FOR VALUES IN (2);
CREATE OR REPLACE VIEW kinds (kind, settings) AS VALUES
  ('retire', '{}'::jsonb), ('follow', '{"history": "follow"}'), ('history_table', '{"history_table": "h"}');
CREATE TABLE fresh (LIKE t INCLUDING DEFAULTS);
INSERT INTO fresh VALUES ('b', url(8)), ('other', url(9));
SELECT gives(define(settings || '{"scope_column": "site"}') || :'two' || :'give_up' || script, expected,
  kind || ': ' || claim)
FROM kinds, (VALUES
  ('an attached partition has the same codes', $$ALTER TABLE t DETACH PARTITION t1;
     ALTER TABLE t ATTACH PARTITION fresh FOR VALUES IN (1);
     SELECT seen('qr', '1') || ' ' || problem FROM shortcode.problems$$, 'retired:qr former_code_in_use'),
  ('emptying one partition keeps the history', $$TRUNCATE t1; INSERT INTO t VALUES ('b');
     SELECT seen('qr', '1') || ' ' || seen('other', '1')$$, 'retired:qr retired:other'),
  ('a row moves to another partition', $$UPDATE t SET site = 2;
     SELECT concat_ws(' ', seen('qr', '1'), seen('b', '1'), seen('b', '2'))$$, 'retired:qr retired:b live:b')
) AS scripts (claim, script, expected);

SELECT * FROM finish();
ROLLBACK;
