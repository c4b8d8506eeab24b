-- alias_pattern with alias_problem, every strategy, and the type shortcode.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
\ir support/alias_pattern.sql
SELECT plan(61);

CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable;

SELECT gives(define(pattern(pattern))
    || format($$SELECT coalesce((shortcode.alias_problem(%L, 't')).error_code, 'ok')$$, alias),
  expected, format('alias_problem: %s against %s', left(to_json(alias)::text, 30), pattern))
FROM cases;
SELECT gives('ALTER TABLE t ALTER code TYPE varchar(6); ' || define(pattern('.+')) || $$
    SELECT concat((shortcode.alias_problem('éééééé', 't')).error_code,
                  (shortcode.alias_problem('ééééééé', 't')).error_code)$$,
  '22001', 'alias_problem counts characters for varchar(n)');

SELECT gives(take_path || define(pattern('docs/.+') || with_strategy(strategy)) || $$
    SELECT insert_link(url(-1), 'docs/é', space => 't'), insert_link(url(-2), space => 't');
    SELECT insert_links(urls(3), space => 't'); SELECT shortcode.resync('t');
    CREATE TABLE gone AS TABLE t; DELETE FROM t;
    SELECT count(*) FROM gone WHERE verdict(code) = 'ok'
      AND (shortcode.alias_problem(code, 't')).error_code IS NULL$$,
  '5', format('%s, %s path: generated codes pass as aliases', strategy, path))
FROM strategies, paths;

SELECT fails($$SELECT shortcode.define_space('links', '{"alias_pattern": ".+"}')$$, '22023',
  'alias_pattern');

SELECT * FROM finish();
ROLLBACK;
