-- Random codes are uniform.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/uniformity.sql
SELECT plan(31);

-- Taking a byte modulo 62 would score about 400.
SELECT test_uniformity(name, CASE name WHEN 'base62' THEN 50000 ELSE 2500 END) FROM alphabets;

SELECT cmp_ok(chi_square(string_agg(substr(code, place, 1), ''), symbols), '<', 180::float8,
  format('place %s is uniform', place))
FROM alphabets, (SELECT shortcode.generate() FROM generate_series(1, 3000)) AS codes (code),
     generate_series(1, 6) AS place
WHERE name = 'unambiguous' GROUP BY place, symbols;

SELECT gives('SELECT ' || expression, expected) FROM (VALUES
  ($$shortcode.generate() ~ '^[a-km-np-z2-9]{6}$'$$, 'true'),
  ($$length(shortcode.generate(1))$$, '1'),
  ($$shortcode.generate(alphabet => 'symbols:01', length => 255) ~ '^[01]{255}$'$$, 'true'),
  ($$shortcode.generate(NULL)$$, NULL)
) AS cases (expression, expected);
SELECT fails('SELECT shortcode.' || call, state, fragment) FROM (VALUES
  ('generate(0)', '22023', 'length'), ('generate(256)', '22023', 'length'),
  ($$generate(6, 'hex')$$, '22023', 'hex'), ($$generate(6, '')$$, '22023', 'alphabet')
) AS cases (call, state, fragment);

SELECT gives($$CREATE TABLE seeded AS SELECT setseed(0) IS NULL, shortcode.generate(32) AS code;
  SELECT setseed(0); SELECT shortcode.generate(32) = code
  FROM seeded$$, 'false', 'setseed has no hold on it');

SELECT * FROM finish();
ROLLBACK;
