-- history_table: former codes never lead to another row.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(205);

\set kept '{"guard": true, "history_table": "h"}'
CREATE VIEW tables (shape, make, settings) AS
SELECT format('%s, %s path', kind, path), make || take_path, settings::jsonb || :'kept'
FROM paths, (VALUES
  ('shortcode', 'CREATE TABLE t (code shortcode UNIQUE, url text, n int);', '{}'),
  ('lower', $$CREATE TABLE t (code varchar(20), url text, n int);
     CREATE UNIQUE INDEX ON t (lower(code COLLATE "C"));$$, '{}'),
  ('partitioned', $$
     CREATE TABLE t (code shortcode, url text, n int, site int NOT NULL DEFAULT 1,
                     UNIQUE (site, code)) PARTITION BY LIST (site);
     CREATE TABLE t1 (site int NOT NULL, n int, url text, code shortcode);
     ALTER TABLE t ATTACH PARTITION t1 DEFAULT;$$, '{"scope_column": "site"}')
) AS kinds (kind, make, settings) WHERE path = 'heap' OR kind <> 'partitioned' AND path = 'query';

CREATE FUNCTION rename(old text, new text) RETURNS text
  RETURN format('UPDATE t SET code = %L WHERE code::text = %L; ', new, old);
CREATE FUNCTION history() RETURNS text LANGUAGE plpgsql AS $$BEGIN
  RETURN (SELECT string_agg(concat(code, '>', moved_to), ' ' ORDER BY code) FROM h); END$$;
\set two 'INSERT INTO t VALUES (''qr'', url(1)), (''other'', url(2)); '

SELECT gives(make || define(settings) || :'two' || script, expected, shape || ': ' || claim)
FROM tables, (VALUES
  ('a deleted code is retired', $$DELETE FROM t WHERE url = url(1);
     SELECT concat(shortcode.lookup('QR.', 't'), shortcode.find_code('qr', 't'),
                   resolve_link('qr', 't'), history())$$, '(retired,qr,)qr>'),
  ('every old code finds the row', rename('qr', 'b') || rename('b', 'c') || $$
     SELECT concat_ws(' ', shortcode.lookup('QR', 't'), shortcode.find_code('b', 't'),
                      resolve_link('b', 't'), history())$$,
   format('(live,c,%s) c %1$s b>c qr>c', url(1))),
  ('deleting the row retires them all', rename('qr', 'b') || $$DELETE FROM t WHERE url = url(1);
     SELECT history()$$, 'b> qr>'),
  ('a row takes its code back', rename('qr', 'b') || rename('b', 'c') || rename('c', 'QR')
     || 'SELECT history()', 'b>QR c>QR'),
  ('another case is the same code', rename('qr', 'b') || rename('b', 'B') || 'SELECT history()',
   'qr>B'),
  ('other changes leave no trace', 'UPDATE t SET n = 1, code = code; SELECT history()', NULL),
  ('a code that is taken away is retired', define('{"guard": false}') || rename('qr', NULL)
     || 'SELECT history()', 'qr>'),
  ('deleting its entry frees a code', $$DELETE FROM t; DELETE FROM h;
     SELECT resolve_link(insert_link(url(3), 'qr', space => 't'), 't')$$, url(3)),
  ('TRUNCATE frees codes, and former ones do not follow', rename('qr', 'b') || $$TRUNCATE t;
     INSERT INTO t VALUES ('b', url(3)), ('other', url(4));
     SELECT concat(shortcode.lookup('qr', 't'), history())$$, '(retired,qr,)qr>'),
  ('a form can ask', rename('qr', 'b') || $$DELETE FROM t WHERE url = url(2);
     SELECT array_agg((shortcode.alias_problem(alias, 't')).error_code)
     FROM unnest('{QR,other,free}'::text[]) AS alias$$, '{23505,23505,NULL}'),
  ('a report names the cause', $$DELETE FROM t;
     SELECT array_agg(concat(error_code, message ~ 'history')) FROM shortcode.insert_rows('t',
       '[{"code": "qr", "url": "https://example.com/1"}, {"code": "new"}]', 'skip')$$,
   '{23505t,""}'),
  ('an import finds it taken', $$DELETE FROM t;
     SELECT error_code FROM shortcode.import_links(E'code,url\nQR,http://a.b', 't')$$, '23505'),
  ('former codes count towards the fill', $$SELECT make_links('t', 3); DELETE FROM t;
     SELECT shortcode.resync('t'); SELECT issued FROM shortcode.status WHERE name = 't'$$, '3')
) AS cases (claim, script, expected);

SELECT fails(make || define(settings) || :'two' || giving_up || taking, '23505', 'history',
  format('%s: %s, then %s', shape, giving_up, taking))
FROM tables, unnest(ARRAY['DELETE FROM t WHERE url = url(1); ', rename('qr', 'b')]) AS giving_up,
  unnest(ARRAY[$$SELECT insert_link(url(3), 'QR', space => 't')$$, $$INSERT INTO t VALUES ('qr')$$,
    $$INSERT INTO t VALUES ('qr') ON CONFLICT DO NOTHING$$, rename('other', 'qr')]) AS taking;
SELECT fails(make || define(settings) || :'two' || format(
    $$WITH gone AS (DELETE FROM t RETURNING code::text) %s FROM gone$$, taking), '23505', 'history',
  shape || ', in one statement: ' || taking)
FROM tables, unnest(ARRAY['INSERT INTO t SELECT code',
                          $$SELECT count(insert_link(url(3), code, space => 't'))$$]) AS taking;

SELECT gives(make || define(settings || four_codes()) || spend || $$
    INSERT INTO t VALUES ('AA'), ('ab'); DELETE FROM t; $$ || call || $$;
    SELECT left(outcome('SELECT make_links(''t'', 1)'), 12)
      || string_agg(code::text, ' ' ORDER BY code) FROM t$$,
  'ERROR 2200H:ba bb', format('%s: never generated again by %s%s', shape, spend, call))
FROM tables, unnest(ARRAY['', 'SELECT spend_subtransactions(); ']) AS spend, unnest(ARRAY[
  $$SELECT make_links('t', 2)$$, $$SELECT insert_links(urls(2), space => 't')$$,
  'INSERT INTO t (n) VALUES (1), (2)']) AS call
WHERE spend = '' OR shape LIKE 'shortcode%';

CREATE TABLE t (code text NOT NULL UNIQUE, url text, site int, owner int);
SELECT gives(define(:'kept' || four_codes() || with_strategy(strategy)) || $$
    INSERT INTO t VALUES ('aa'), ('ab'), ('bb'); DELETE FROM t; SELECT shortcode.next_code('t')$$,
  'ba', strategy || ' passes over former codes')
FROM unnest('{counter,pool}'::text[]) AS strategy;

SELECT gives(setup || define(:'kept' || settings) || script, expected, claim) FROM (VALUES
  ('case counts where the column heeds it', '', '{}'::jsonb, :'two' || $$DELETE FROM t;
     INSERT INTO t VALUES ('QR'); SELECT status FROM shortcode.lookup('qr', 't')$$, 'retired'),
  ('a former code wins over a forgiving reading', '', '{"alias_pattern": ".*"}', $$
     INSERT INTO t VALUES ('qr.', url(1)), ('qr', url(2)); DELETE FROM t WHERE code = 'qr.';
     SELECT status FROM shortcode.lookup('qr.', 't')$$, 'retired'),
  ('a former code has its row''s status', '', '{"live_when": {"owner": null}}', :'two' || $$
     UPDATE t SET code = 'b', owner = 1 WHERE code = 'qr'; SELECT shortcode.lookup('qr', 't')$$,
   '(disabled,b,)'),
  ('a cascade', $$CREATE TABLE owners (id int PRIMARY KEY); INSERT INTO owners VALUES (1);
     ALTER TABLE t ADD FOREIGN KEY (owner) REFERENCES owners ON DELETE CASCADE;$$, '{}', $$
     INSERT INTO t (code, owner) VALUES ('qr', 1); DELETE FROM owners; SELECT history()$$, 'qr>'),
  ('a trigger of yours that renames a new row', $$
     CREATE FUNCTION derive() RETURNS trigger LANGUAGE plpgsql AS
       'BEGIN UPDATE t SET code = code || ''x'' WHERE code = NEW.code; RETURN NULL; END';
     CREATE TRIGGER "Derive" AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION derive();$$, '{}',
   $$INSERT INTO t VALUES ('qr'); SELECT history()$$, 'qr>qrx'),
  ('one that renames a renamed row again', $$
     CREATE FUNCTION tidy() RETURNS trigger LANGUAGE plpgsql AS
       'BEGIN UPDATE t SET code = ''a-b'' WHERE code = ''a_b''; RETURN NULL; END';
     CREATE TRIGGER "Tidy" AFTER UPDATE ON t FOR EACH ROW EXECUTE FUNCTION tidy();$$, '{}',
   :'two' || rename('qr', 'a_b') || $$SELECT array_agg(moved_to) FROM h$$, '{a-b,a-b}'),
  ('one that deletes renamed rows', $$
     CREATE FUNCTION purge() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM t; RETURN NULL; END';
     CREATE TRIGGER purge AFTER UPDATE ON t FOR EACH ROW EXECUTE FUNCTION purge();$$, '{}',
   :'two' || $$UPDATE t SET code = code || '2'; SELECT history()$$, 'other> other2> qr> qr2>'),
  ('a code that was taken while the history was off leads to neither row', '', '{}',
   :'two' || rename('qr', 'b') || define('{"history_table": null}') || rename('other', 'qr')
     || define(:'kept') || rename('qr', 'c') || 'SELECT history()', 'qr>'),
  ('cooling off starts when the row goes', '', '{}', :'two' || rename('qr', 'b') || $$
     UPDATE h SET retired_at = '2001-01-01'; DELETE FROM t; SELECT min(retired_at) = now() FROM h$$,
   'true'),
  ('a trigger on the history does not get the caller''s search path', '', '{}', :'two' || $$
     CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
       'BEGIN NEW.moved_to := current_setting(''search_path''); RETURN NEW; END';
     CREATE TRIGGER note BEFORE INSERT ON h FOR EACH ROW EXECUTE FUNCTION note();
     DELETE FROM t; SELECT moved_to FROM h$$, 'pg_catalog, public, pg_temp'),
  ('a row that leaves its scope', $$ALTER TABLE t DROP CONSTRAINT t_code_key,
     ADD UNIQUE NULLS NOT DISTINCT (site, code);$$, '{"scope_column": "site"}', :'two'
     || rename('qr', 'b') || $$UPDATE t SET site = 2 WHERE code = 'b';
     INSERT INTO t VALUES ('qr', url(3), 2);
     SELECT concat(history(), shortcode.lookup('b', 't'), resolve_link('b', 't', '2'))$$,
   'b> qr>(retired,b,)' || url(1)),
  ('a table that a migration made', $$CREATE TABLE h (id serial PRIMARY KEY,
     retired_at timestamp, moved_to varchar, code varchar(255));
     INSERT INTO h (code, moved_to) VALUES ('old', 'qr');$$, '{}', :'two' || rename('qr', 'b') || $$
     SELECT concat_ws(' ', history(), count(*)) FROM pg_indexes WHERE tablename = 'h'$$,
   'old>b qr>b 3'),
  ('defining it again changes nothing', '', '{}', :'two' || 'DELETE FROM t; ' || define(:'kept')
     || $$SELECT concat_ws(' ', history(), count(*)) FROM pg_indexes WHERE tablename = 'h'$$,
   'other> qr> 2'),
  ('it follows its schema', 'CREATE SCHEMA a; ALTER TABLE t SET SCHEMA a;', '{"target": "a.t"}', $$
     ALTER SCHEMA a RENAME TO b; INSERT INTO b.t VALUES ('qr'); DELETE FROM b.t;
     SELECT code FROM b.h$$, 'qr'),
  ('a quoted name in another schema', 'CREATE SCHEMA "A b";',
   '{"history_table": "\"A b\".\"It''s\""}',
   :'two' || $$DELETE FROM t; SELECT count(*) FROM "A b"."It's"$$, '2'),
  ('an adopted space', '', '{}', :'two' || $$DELETE FROM shortcode._settings; DELETE FROM t;
     SELECT history()$$, 'other> qr>')
) AS cases (claim, setup, settings, script, expected);

SELECT gives(define(:'kept') || :'two' || 'DELETE FROM t; ' || ending || :'two' || $$
    SELECT concat_ws(' ', history(), count(*)) FROM pg_trigger
    WHERE tgrelid = 't'::regclass AND tgname LIKE 'aa%'$$, 'other> qr> 0', ending)
FROM unnest(ARRAY[define('{"history_table": null}'), $$SELECT shortcode.drop_space('t');$$]) AS ending;

-- A history that is out of order stops writes, but no lookup and no other UPDATE.
CREATE ROLE shortcode_history_owner;
CREATE VIEW faults (fault, fragment, hint_runs) AS VALUES
  ('DROP TABLE h; ', 'history_table again', false),
  ('ALTER TABLE h RENAME TO former; ', 'history_table again', false),
  ('ALTER TABLE h DROP retired_at; ', 'retired_at', false),
  ('ALTER TABLE h DROP CONSTRAINT h_pkey; ', 'CREATE UNIQUE INDEX', true),
  ('ALTER TABLE h OWNER TO shortcode_history_owner; ', 'one owner', false);
SELECT fails(define(:'kept') || :'two' || fault || write, '55000', fragment, fault || write)
FROM faults, unnest(ARRAY['DELETE FROM t', rename('qr', 'b'), 'INSERT INTO t DEFAULT VALUES',
  $$SELECT make_links('t', 1)$$, 'TRUNCATE t', define('{"min_length": 7}')]) AS write;
SELECT gives(define(:'kept') || :'two' || fault || $$UPDATE t SET owner = 1;
    SELECT concat(resolve_link('qr', 't'), shortcode.lookup('no', 't'))$$,
  url(1) || '(unknown,,)', fault || 'reading goes on')
FROM faults;
SELECT gives(define(:'kept') || :'two' || fault || CASE
    WHEN hint_runs THEN $$SELECT follow_hint('DELETE FROM t RETURNING 1');$$ ELSE define(:'kept') END
    || 'DELETE FROM t; SELECT history()', 'other> qr>', fault || 'the hint works')
FROM faults WHERE fragment NOT IN ('retired_at', 'one owner');

SELECT fails(setup || define(:'kept' || settings::jsonb), state, fragment, setup || settings)
FROM (VALUES
  ('', '{"strategy": "hash"}', '0A000', 'guard'),
  ('', '{"history_table": ""}', '22023', 'history_table'),
  ('', '{"history_table": "a.b.c"}', '22023', 'history_table'),
  ('', '{"history_table": "h; DROP TABLE t"}', '22023', 'history_table'),
  ('', '{"history_table": "nowhere.h"}', '3F000', 'nowhere'),
  ('', '{"history_table": "t"}', '55000', 'ordinary'),
  ('CREATE VIEW h AS SELECT;', '{}', '55000', 'ordinary'),
  ('CREATE UNLOGGED TABLE h ();', '{}', '55000', 'ordinary'),
  ('CREATE TABLE h (code varchar(9), moved_to text, retired_at date);', '{}', '55000', '"code"'),
  ('CREATE TABLE h (code text, moved_to text NOT NULL, retired_at date);', '{}', '55000', 'moved_to'),
  ($$SELECT shortcode.define_space('s', '{"guard": true, "history_table": "h",
                                          "ignore_case": false}');$$, '{}', '22023', 'of its own')
) AS cases (setup, settings, state, fragment);

SELECT * FROM finish();
ROLLBACK;
