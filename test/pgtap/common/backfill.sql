-- backfill, within one transaction. test/server has its commits and races.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
SELECT plan(43);

CREATE TABLE t (id int, code text UNIQUE);
INSERT INTO t SELECT generate_series(1, 50);
INSERT INTO t VALUES (51, ''), (52, 'Mine');
\set bare '{"url_column": null, "min_length": 6}'

SELECT gives(take_path || define(:'bare' || settings) || format($$CALL shortcode.backfill('t'%s);
    SELECT concat(count(*) FILTER (WHERE code ~ '^[a-z2-9]{6}$'), min(code) FILTER (WHERE id = 52))
    FROM t$$, size), '51Mine', format('%s path, %s%s', path, settings, size))
FROM paths, unnest(ARRAY['{}', '{"guard": true}']::jsonb[]) AS settings,
     unnest(ARRAY['', ', 1', ', batch_size => 17']) AS size WHERE path <> 'trigger';
SELECT gives(define(:'bare') || $$CALL shortcode.backfill('t'); CREATE TABLE before AS TABLE t;
    CALL shortcode.backfill('t'); SELECT count(*) FROM t NATURAL JOIN before$$, '52',
  'a second run changes nothing');
SELECT gives(define(:'bare'::jsonb || '{"format": "cus_*", "min_length": 1, "max_fill": 0.5}') || $$
    CALL shortcode.backfill('t', 7); SELECT array_agg(DISTINCT length(code)) FROM t
    WHERE code LIKE 'cus\_%'$$, '{5,6}', 'codes have the format, and grow');
SELECT gives($$CREATE TABLE child () INHERITS (t); INSERT INTO child VALUES (0);$$ || define(:'bare')
    || $$CALL shortcode.backfill('t'); SELECT count(code) FROM child$$, '0',
  'an inheritance child is no part of the space');

CREATE TABLE scoped (site int NOT NULL, code :code_type, UNIQUE (site, code));
CREATE TABLE parted (LIKE scoped INCLUDING ALL) PARTITION BY LIST (site);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES IN (1);
CREATE TABLE parted_rest PARTITION OF parted DEFAULT;
CREATE FUNCTION fill(name text, rows_per_site int) RETURNS text RETURN format($$
  INSERT INTO %1$s VALUES (1, 'aa');
  INSERT INTO %1$s SELECT site FROM generate_series(1, %2$s) AS n, generate_series(1, 3) AS site
  WHERE (site, n) <> (1, 1);
  SELECT shortcode.define_space('s', four_codes()
    || '{"target": "%1$s", "url_column": null, "scope_column": "site"}');
  CALL shortcode.backfill('s', 5); SELECT count(DISTINCT (site, code)) FROM %1$s
  WHERE code IS NOT NULL$$, name, rows_per_site);
SELECT collect_tap(gives(fill(name, 4), '12', name || ': each scope gets every code'),
                   fails(fill(name, 5), '2200H', 'full', name || ': and no more'))
FROM unnest('{scoped,parted}'::text[]) AS name;

CREATE FUNCTION meddling(body text) RETURNS text RETURN format($$
  CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS %L;
  CREATE TRIGGER meddle BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION meddle();$$,
  format('BEGIN %s; RETURN NEW; END', body));
SELECT fails(define(:'bare') || setup || $$CALL shortcode.backfill('t', 4)$$, state, '', claim)
FROM (VALUES
  ('a trigger that skips the row', meddling('RETURN NULL'), '09000'),
  ('a trigger that takes the code away', meddling('NEW.code := NULL'), '09000'),
  ('a trigger that always gives one code', meddling($$NEW.code := 'Mine'$$), '23505'),
  ('another unique index', 'CREATE UNIQUE INDEX ON t (id);' || meddling('NEW.id := 52'), '23505'),
  ('a check', 'ALTER TABLE t ADD CHECK (length(code) < 5);', '23514'),
  ('a read-only transaction', 'SET TRANSACTION READ ONLY;', '25006')
) AS cases (claim, setup, state);
SELECT gives(define(:'bare') || $$
  CREATE FUNCTION undo() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN UPDATE t SET code = NULL WHERE id = NEW.id; RETURN NULL; END';
  CREATE TRIGGER undo AFTER UPDATE ON t FOR EACH ROW WHEN (NEW.id = 1 AND NEW.code IS NOT NULL)
    EXECUTE FUNCTION undo();
  CALL shortcode.backfill('t'); SELECT count(code) FROM t$$, '51', 'it ends, though a code is undone');
SELECT gives($$ALTER TABLE scoped ADD touches int DEFAULT 0; INSERT INTO scoped VALUES (1), (2);
  CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN UPDATE scoped SET touches = touches + 1; RETURN NULL; END';
  CREATE TRIGGER touch AFTER UPDATE OF code ON scoped FOR EACH ROW EXECUTE FUNCTION touch();
  SELECT shortcode.define_space('s',
    '{"target": "scoped", "url_column": null, "scope_column": "site"}');
  CALL shortcode.backfill('s'); SELECT count(code) FROM scoped$$, '2',
  'a trigger may update other rows of the batch');
-- With so few codes, a batch needs several UPDATEs, and the first moves the rows of the others.
CREATE FUNCTION after_each_code(name text, action text) RETURNS text RETURN format($$
  CREATE FUNCTION act() RETURNS trigger LANGUAGE plpgsql AS %L;
  CREATE TRIGGER act AFTER UPDATE OF code ON %s FOR EACH ROW WHEN (pg_trigger_depth() = 0)
    EXECUTE FUNCTION act();$$, format('BEGIN %s; RETURN NULL; END', action), name);
\set crowded '{"url_column": null, "alphabet": "symbols:ab", "min_length": 6, "max_length": 6}'
SELECT gives(define(four_codes() || :'crowded') || after_each_code('t', action)
    || format($$CALL shortcode.backfill('t', %s);
      SELECT count(*) FILTER (WHERE coalesce(code, '') = '') FROM t$$, size), '0',
  format('batches of %s, with a trigger that runs %s', size, action))
FROM unnest('{20,100}'::int[]) AS size, (VALUES
  ('UPDATE t SET id = id'),
  ('DELETE FROM t WHERE code IS NULL'),
  ($$UPDATE t SET code = 'own' || id WHERE code IS NULL$$)
) AS actions (action);
SELECT gives(after_each_code(name, format('UPDATE %s SET site = site', name)) || fill(name, 4),
  '12', name || ': a trigger may move the rows of other scopes')
FROM unnest('{scoped,parted}'::text[]) AS name;
SELECT fails(define(four_codes() || :'crowded')
    || after_each_code('t', 'UPDATE t SET id = id WHERE id < 9')
    || meddling('IF NEW.id = 30 THEN RETURN NULL; END IF') || $$CALL shortcode.backfill('t')$$,
  '09000', '', 'a row that is skipped is not taken for one that has moved');
SELECT fails(define(:'bare') || format('CALL shortcode.backfill(%s)', arguments), state, fragment,
  arguments)
FROM (VALUES ('NULL', '22004', 'space'), ($$'t', NULL$$, '22004', 'batch_size'),
  ($$'t', 0$$, '22023', 'batch_size'), ($$'t', 2000000000$$, '54000', ''),
  ($$'nowhere'$$, '42704', 'nowhere'), ($$'links'$$, '0A000', 'shortcode.links')
) AS cases (arguments, state, fragment);
SELECT fails($$CREATE TABLE s (code text UNIQUE, url text) PARTITION BY HASH (code);
    SELECT shortcode.define_space('s', '{"target": "s"}'); CALL shortcode.backfill('s')$$,
  '0A000', 'partition', 'partitions by code');

SELECT * FROM finish();
ROLLBACK;
