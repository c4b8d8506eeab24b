-- The cases that every kind of history shares. They run for the rows of the view kinds.

CREATE TABLE t (code :code_type CONSTRAINT t_key UNIQUE, url text);

-- Each script starts with "qr" renamed to "b", and "other" deleted. `followed` is what it gives under
-- follow and with a history_table, if that is different.
CREATE TABLE cases (claim text, script text, retired text, followed text);
INSERT INTO cases VALUES
  ('lookups', $$SELECT concat_ws(' ', seen('qr'), seen('other'), seen('b'), resolve_link('qr', 't'))$$,
   'retired:qr retired:other live:b', 'live:b retired:other live:b ' || url(1)),
  ('nobody else gets the old name', $$SELECT concat_ws(' ',
     state_of('INSERT INTO t VALUES (''qr'')'),
     state_of('SELECT insert_link(url(3), ''qr'', space => ''t'')'),
     (shortcode.alias_problem('qr', 't')).error_code)$$, '23505 23505 23505', NULL),
  ('no rename takes a deleted code', format('SELECT state_of(%L)', rename('b', 'other')), '23505', NULL),
  ('the transaction that deleted a code inserts it again',
   $$SELECT state_of('INSERT INTO t VALUES (''other'')')$$, 'stored', '23505'),
  ('a row takes its own code back', rename('b', 'qr') || $$SELECT seen('qr') || ' ' || former()$$,
   'live:qr b>qr other>', NULL),
  ('deleting the row retires all its codes', $$DELETE FROM t; SELECT seen('qr') || ' ' || former()$$,
   'retired:qr b> other> qr>', NULL),
  ('the guard is not needed', define('{"guard": false}') || $$DELETE FROM t;
     SELECT state_of('INSERT INTO t VALUES (''qr'')') || ' ' || former()$$, '23505 b> other> qr>', NULL),
  ('TRUNCATE', $$TRUNCATE t; SELECT seen('other')$$, 'unknown', NULL),
  ('a rename with no unique index', format('ALTER TABLE t DROP CONSTRAINT t_key; SELECT state_of(%L)',
     rename('b', 'other')), '55000', NULL),
  ('a rename through a code that its statement deletes', $$
     INSERT INTO t VALUES ('x', url(3));
     CREATE FUNCTION pass_through() RETURNS int LANGUAGE sql AS
       'UPDATE t SET code = ''b'' WHERE url = url(3); UPDATE t SET code = ''y'' WHERE url = url(3)
        RETURNING 1';
     DELETE FROM t WHERE url = url(1) RETURNING pass_through(); SELECT seen('qr')$$, 'retired:qr', NULL),
  ('a rewrite of the table', 'ALTER TABLE t ADD n float DEFAULT random();' || rename('b', 'c')
     || $$SELECT seen('qr')$$, 'retired:qr', 'live:c');

SELECT gives(define(settings) || :'two' || :'give_up' || script,
  CASE WHEN kind = 'retire' THEN retired ELSE coalesce(followed, retired) END, kind || ': ' || claim)
FROM kinds, cases WHERE (kind, claim) <> ('history_table', 'TRUNCATE');

-- Scopes.
\set add_site 'ALTER TABLE t ADD site int NOT NULL DEFAULT 7, DROP CONSTRAINT t_key, ADD CONSTRAINT t_key UNIQUE (site, code); '
\set drop_site 'ALTER TABLE t DROP site, ADD UNIQUE (code); '
SELECT gives(define(settings) || :'two' || :'give_up' || :'add_site' || define('{"scope_column": "site"}')
    || script, CASE WHEN kind = 'retire' THEN retired ELSE coalesce(followed, retired) END,
  kind || ': ' || claim)
FROM kinds, (VALUES
  ('former codes take the default of a new scope', $$INSERT INTO t VALUES ('qr', url(3), 8);
     SELECT concat_ws(' ', seen('qr', '7'), seen('other', '7'), seen('other', '8'),
                      state_of('INSERT INTO t VALUES (''qr'', NULL, 7)'), state_of('DELETE FROM t'))$$,
   'retired:qr retired:other unknown 23505 stored', 'live:b retired:other unknown 23505 stored'),
  ('two scopes retire one code', $$INSERT INTO t VALUES ('other', url(3), 8); DELETE FROM t;
     SELECT former()$$, 'b> other> other> qr>', NULL)
) AS scripts (claim, script, retired, followed);
