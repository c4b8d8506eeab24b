-- Retry under READ COMMITTED.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(49);

\ir ../support/retry.sql

SELECT * FROM finish();
ROLLBACK;
