-- What becomes of a code whose row is deleted or renamed, under each kind of history.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/former_codes.sql
SELECT plan(68);

CREATE VIEW kinds (kind, settings) AS VALUES ('retire', '{}'::jsonb), ('follow', '{"history": "follow"}');
\ir ../support/history_kinds.sql

SELECT gives(define(settings || four_codes()) || $$
    INSERT INTO t VALUES ('aa'), ('ab'), ('ba'); DELETE FROM t; $$ || call || $$;
    SELECT code || ' ' || state_of('SELECT make_links(''t'', 1)') FROM t$$,
  'bb 2200H', format('%s: never generated again by %s', kind, call))
FROM kinds, unnest(ARRAY[$$SELECT make_links('t', 1)$$, $$SELECT insert_links(urls(1), space => 't')$$,
                         'INSERT INTO t DEFAULT VALUES']) AS call;

SELECT gives(define('{}') || :'two' || :'give_up' || script, expected, claim) FROM (VALUES
  ('the view', $$SELECT history FROM (SELECT space, scope, code, moved_to, retired_at = now()
                                     FROM shortcode.history WHERE code = 'qr') AS history$$, '(t,,qr,b,t)'),
  ('deleting from it frees that code alone', $$DELETE FROM shortcode.history WHERE code = 'qr';
     INSERT INTO t VALUES ('qr'); SELECT seen('qr') || ' ' || former()$$, 'live:qr other>'),
  ('DELETE reports its rows', $$WITH freed AS (DELETE FROM shortcode.history RETURNING code)
     SELECT array_agg(code ORDER BY code) FROM freed$$, '{other,qr}'),
  ('a code that comes back leaves the history', $$INSERT INTO t VALUES ('other'); SELECT former()$$,
   'qr>b'),
  ('its former codes do not come back with it', $$DELETE FROM t; INSERT INTO t VALUES ('b'); $$ || define('{"history": "follow"}')
     || $$SELECT seen('qr')$$, 'retired:qr'),
  ('one statement moves a row', $$WITH gone AS (DELETE FROM t RETURNING *) INSERT INTO t TABLE gone;
     SELECT seen('b') || ' ' || former()$$, 'live:b other> qr>'),
  ('another space has its own', $$SELECT shortcode.define_space('u');
     SELECT insert_link(url(1), 'qr', space => 'u'); TRUNCATE u; SELECT former()$$, 'other> qr>b'),
  ('follow revives no code that was revoked', define('{"history": "follow"}') || $$SELECT seen('qr')$$,
   'retired:qr'),
  ('none frees codes', define('{"history": "none"}') || $$DELETE FROM t;
     SELECT concat_ws(' ', seen('qr'), seen('b'), state_of('INSERT INTO t VALUES (''qr'')'))$$,
   'unknown unknown stored'),
  ('it outlasts none', define('{"history": "none"}') || define('{"history": "retire"}')
     || 'SELECT former()', 'other> qr>b'),
  ('no old name follows a row that went under none', define('{"history": "none"}') || 'DELETE FROM t;'
     || define('{"history": "follow"}') || $$INSERT INTO t VALUES ('b'); SELECT seen('qr')$$, 'retired:qr'),
  ('it outlasts drop_space', $$SELECT shortcode.drop_space('t');$$ || define('{}') || 'SELECT former()',
   'other> qr>b'),
  ('a new space frees the codes that its table has', $$SELECT shortcode.drop_space('t');
     INSERT INTO t VALUES ('qr');$$ || define('{}') || 'SELECT former()', 'other>'),
  ('a new space on an empty table starts afresh', $$DELETE FROM t; SELECT shortcode.drop_space('t');$$
     || define('{}') || 'SELECT former()', NULL),
  ('defining the space again on an empty table does not', 'DELETE FROM t;' || define('{}')
     || 'SELECT former()', 'b> other> qr>'),
  ('nothing appears beside the table', $$SELECT array_agg(relname ORDER BY relname) FROM pg_class
     WHERE relnamespace = 'public'::regnamespace AND relkind = 'r'$$, '{cases,t}')
) AS scripts (claim, script, expected);

SELECT columns_are('shortcode', 'history', ARRAY['space', 'scope', 'code', 'moved_to', 'retired_at']);
SELECT fails(define(jsonb_build_object('history', value)), '22023', 'history', 'history: ' || value::text)
FROM unnest(ARRAY['"keep"', '""', 'true']::jsonb[]) AS value;
SELECT gives($$DROP TABLE t; CREATE TABLE t (code varchar(6) UNIQUE, url text);$$ || define('{}') || $$
    ALTER TABLE t ALTER code TYPE varchar(20); INSERT INTO t VALUES ('much-longer'); DELETE FROM t;
    SELECT former()$$, 'much-longer>', 'a wider code column needs no step');

-- Scopes.
SELECT gives(:'add_site' || define(settings || '{"scope_column": "site"}') || :'two' || :'give_up' || script,
  CASE WHEN kind = 'retire' THEN retired ELSE coalesce(followed, retired) END, kind || ': ' || claim)
FROM kinds, (VALUES
  ('the view gives the scope', 'SELECT array_agg(scope) FROM shortcode.history', '{7,7}', NULL),
  ('freeing a code in one scope', $$INSERT INTO t VALUES ('other', url(3), 8); DELETE FROM t WHERE site = 8;
     DELETE FROM shortcode.history WHERE scope = '8'; SELECT former()$$, 'other> qr>b', NULL),
  ('a wider scope needs no step', $$ALTER TABLE t ALTER site TYPE bigint;
     INSERT INTO t VALUES ('far', url(3), 5000000000); DELETE FROM t WHERE site > 7;
     SELECT seen('qr', '7') || ' ' || seen('far', '5000000000')$$,
   'retired:qr retired:far', 'live:b retired:far'),
  ('a renamed scope', 'ALTER TABLE t RENAME site TO domain;' || define('{"scope_column": "domain"}')
     || $$SELECT seen('qr', '7')$$, 'retired:qr', 'live:b'),
  ('removing the scope merges them', $$INSERT INTO t VALUES ('qr', url(3), 8), ('x', url(4), 8);
     UPDATE t SET code = code || '2' WHERE site = 8;$$ || :'drop_site' || define('{"scope_column": null}')
     || 'SELECT former()', 'other> qr> x>x2', NULL),
  ('another scope column', format($$ALTER TABLE t ADD n int NOT NULL DEFAULT 1, DROP CONSTRAINT t_key,
     ADD UNIQUE (n, code); SELECT state_of(%L)$$, define('{"scope_column": "n"}')), '0A000', NULL)
) AS scripts (claim, script, retired, followed);

-- Partitions.
DROP TABLE t;
CREATE TABLE t (code :code_type, url text, site int NOT NULL DEFAULT 1, UNIQUE (site, code))
  PARTITION BY LIST (site);
CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1);
CREATE TABLE t2 PARTITION OF t FOR VALUES IN (2);
SELECT gives(define('{"scope_column": "site"}') || :'two' || :'give_up' || script, expected, claim)
FROM (VALUES
  ('emptying one partition keeps the history', $$TRUNCATE t1; INSERT INTO t VALUES ('b');
     SELECT seen('qr', '1') || ' ' || seen('other', '1')$$, 'retired:qr retired:other'),
  ('a row moves to another partition', $$UPDATE t SET site = 2;
     SELECT concat_ws(' ', seen('qr', '1'), seen('b', '1'), seen('b', '2'))$$, 'retired:qr retired:b live:b')
) AS scripts (claim, script, expected);
SELECT gives(define('{"scope_column": "site"}') || :'two' || :'give_up' || 'TRUNCATE t; SELECT former()',
  NULL, 'emptying all partitions clears it');

SELECT * FROM finish();
ROLLBACK;
