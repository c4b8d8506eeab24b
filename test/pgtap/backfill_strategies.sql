-- backfill with each strategy, a history and a partial index.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(10);

CREATE TABLE t (code shortcode, url text, site int, reusable boolean NOT NULL DEFAULT false);
CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable;
INSERT INTO t (url) SELECT unnest(urls(3));
\set unique_codes 'ALTER TABLE t ADD UNIQUE (code); '
\set filled 'CALL shortcode.backfill(''t'', 2); SELECT count(resolve_link(code, ''t'')) FROM t'

SELECT is(left(outcome(:'unique_codes' || define(with_strategy(strategy)) || :'filled'), 11),
  CASE strategy WHEN 'hash' THEN 'ERROR 0A000' ELSE '3' END, strategy)
FROM strategies;
SELECT gives(:'unique_codes' || define(four_codes() || '{"guard": true, "history_table": "h"}') || $$
    INSERT INTO t VALUES ('ab'); DELETE FROM t WHERE url IS NULL; CALL shortcode.backfill('t');
    SELECT array_agg(code ORDER BY code) FROM t$$, '{aa,ba,bb}', 'former codes are passed over');
SELECT gives(:'unique_codes' || define(four_codes() || with_strategy('counter')) || $$
    CREATE SEQUENCE tries;
    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN
      IF nextval(''tries'') = 2 THEN RAISE lock_not_available; END IF; RETURN NEW; END';
    CREATE TRIGGER stall BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION stall();
    CALL shortcode.backfill('t'); SELECT array_agg(code ORDER BY code) FROM t$$, '{aa,ab,ba}',
  'a batch that is tried again keeps its codes');
SELECT gives($$CREATE TABLE p (site int NOT NULL, code text, UNIQUE (site, code))
      PARTITION BY LIST (site);
    CREATE TABLE p_all PARTITION OF p DEFAULT; INSERT INTO p SELECT generate_series(1, 4);
    CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN UPDATE p SET site = site; RETURN NULL; END';
    CREATE TRIGGER touch AFTER UPDATE OF code ON p FOR EACH ROW EXECUTE FUNCTION touch();$$
    || define(four_codes() || with_strategy('counter')
              || '{"target": "p", "url_column": null, "scope_column": "site"}')
    || $$CALL shortcode.backfill('t'); SELECT array_agg(code ORDER BY code) FROM p$$,
  '{aa,ab,ba,bb}', 'rows that a trigger has moved waste no codes');
SELECT gives('CREATE UNIQUE INDEX ON t (site, code) NULLS NOT DISTINCT WHERE code IS NOT NULL;'
    || define('{"scope_column": "site"}') || :'filled', '3',
  'a scope that may be NULL, under an index that leaves out rows with no code');

SELECT * FROM finish();
ROLLBACK;
