-- A bulk call spares its rows the triggers' checks, and nothing else is spared them.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(8);

CREATE TABLE t (code text PRIMARY KEY, url text);
SELECT shortcode.define_space('t', '{"target": "t", "alphabet": "symbols:ab", "min_length": 5,
  "max_length": 5, "blocked": []}');
\set bulk 'SELECT count(*) FROM insert_links(urls(20), space => ''t'');'
CREATE FUNCTION on_insert(timing text, body text) RETURNS text RETURN format($$
  CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS %L;
  CREATE TRIGGER mine %s INSERT ON t FOR EACH ROW WHEN (NEW.url = url(7)) EXECUTE FUNCTION f();$$,
  format('BEGIN %s; RETURN NEW; END', body), timing);

SELECT fails(:'bulk' || $$INSERT INTO t VALUES ('x', 'ftp://a')$$, '22023', '', 'a later row is checked');
SELECT fails(on_insert('BEFORE', $$NEW.url := 'ftp://a'$$) || :'bulk', '22023', '',
  'a row that a trigger changes is checked');
SELECT fails(on_insert('AFTER', $$INSERT INTO t VALUES ('x', 'ftp://a')$$) || :'bulk', '22023', '',
  'a row that a trigger inserts is checked');
SELECT gives(on_insert('AFTER', 'DELETE FROM t WHERE url = NEW.url') || :'bulk'
  || 'SELECT count(*) FROM shortcode.history', '1', 'a row that a trigger deletes is retired');
SELECT fails($$
  ALTER TABLE t ADD n int;
  CREATE FUNCTION f() RETURNS int LANGUAGE sql
    AS 'INSERT INTO t VALUES (''x'' || left(md5(random()::text), 9), ''ftp://a'', 1) RETURNING 1';
  ALTER TABLE t ALTER n SET DEFAULT f();$$ || :'bulk', '22023', 'ftp',
  'a row that a default inserts is checked');
SELECT fails($$
  ALTER TABLE t ALTER url SET DEFAULT 'ftp://a';
  SELECT count(*) FROM shortcode.insert_codes('t', 20)$$, '22023', 'ftp',
  'a URL that a default gives is checked');
SELECT fails($$
  CREATE TABLE p (site int, code text, url text, PRIMARY KEY (site, code)) PARTITION BY LIST (site);
  CREATE TABLE part PARTITION OF p DEFAULT;
  SELECT shortcode.define_space('p', '{"target": "p", "scope_column": "site", "guard": true}');
  CREATE RULE mine AS ON INSERT TO p DO ALSO INSERT INTO part VALUES (2, NEW.code, 'ftp://a');
  SELECT count(*) FROM shortcode.insert_codes('p', 20, '{"site": 1, "url": "https://a.example"}')
  $$, '22023', 'ftp',
  'a row that a rule inserts is checked');

INSERT INTO t VALUES ('aaaaa');
UPDATE t SET code = 'renamed';
SELECT gives($$
  WITH opened (space) AS (SELECT shortcode._open('t', 'INSERT', true))
  SELECT cardinality(stored) || ' ' || ('aaaaa' = ANY (stored))
  FROM opened, shortcode._insert_batch(space, shortcode._link_template(space, NULL), urls(16),
    ARRAY(SELECT 'a' || all_codes('ab', 4))) AS stored$$,
  '16 false', 'a code that is retired after it was chosen is replaced');

SELECT * FROM finish();
ROLLBACK;
