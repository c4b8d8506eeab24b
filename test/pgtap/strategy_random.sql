-- Random codes are uniform, in samples large enough to show a slight bias.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/uniformity.sql
SELECT plan(16);

-- Taking a byte modulo 36 would score over 500.
SELECT test_uniformity(name, 300000) FROM alphabets;

SELECT * FROM finish();
ROLLBACK;
