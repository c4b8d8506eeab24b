-- Retry under REPEATABLE READ.
BEGIN ISOLATION LEVEL REPEATABLE READ;
\ir ../support/helpers.sql
SELECT plan(49);

\ir ../support/retry.sql

SELECT * FROM finish();
ROLLBACK;
