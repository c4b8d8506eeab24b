-- url_problem, alias_problem and find_code, under every strategy.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(22);

CREATE TABLE t (code shortcode PRIMARY KEY, uses_left int DEFAULT 1);
SELECT gives(take_path || define(with_strategy(strategy) || '{"url_column": null}') || $$
    CREATE TABLE given AS SELECT shortcode.insert_row('t') AS typed;
    WITH redeemed AS (
      UPDATE t SET uses_left = uses_left - 1
      WHERE code = shortcode.find_code((SELECT capitals(typed) || '.' FROM given), 't')
        AND uses_left > 0 RETURNING code)
    SELECT count(*) || (SELECT (shortcode.alias_problem(typed, 't')).error_code FROM given)
    FROM redeemed$$, '123505',
  format('%s, %s path: a coupon is redeemed in one statement', strategy, path))
FROM strategies, paths WHERE strategy <> 'hash';
-- They only read.
SELECT shortcode.create_space(strategy, strategy => strategy),
       insert_link(url(1), 'taken', space => strategy)
FROM strategies;
CREATE TABLE before AS TABLE shortcode.status;
SELECT gives(format($$SET LOCAL transaction_read_only = on;
    SELECT concat(shortcode.url_problem(url(2), %L), shortcode.alias_problem('free', %1$L),
                  (shortcode.alias_problem('taken', %1$L)).error_code,
                  shortcode.find_code('TAKEN', %1$L))$$,
    strategy), '23505taken', strategy || ': in a read-only transaction')
FROM strategies;
SELECT set_eq('TABLE shortcode.status', 'TABLE before', 'no counter has moved');

SELECT * FROM finish();
ROLLBACK;
