-- The length of a secret under other strategies.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(2);

SELECT gives('CREATE TABLE t (code text UNIQUE);' || define(with_strategy(strategy))
    || $$SELECT length(shortcode.insert_row('t'))$$, length, 'a secret of strategy ' || strategy)
FROM (VALUES ('pool', '10'), ('scrambled', '6')) AS cases (strategy, length);

SELECT * FROM finish();
ROLLBACK;
