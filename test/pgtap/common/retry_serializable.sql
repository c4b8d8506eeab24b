-- Retry under SERIALIZABLE.
BEGIN ISOLATION LEVEL SERIALIZABLE;
\ir ../support/helpers.sql
SELECT plan(49);

\ir ../support/retry.sql

SELECT * FROM finish();
ROLLBACK;
