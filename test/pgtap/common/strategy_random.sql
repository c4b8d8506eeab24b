-- Random codes are uniform.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(31);

CREATE TABLE alphabets (name text, symbols text);
INSERT INTO alphabets VALUES
  ('unambiguous', 'abcdefghijkmnpqrstuvwxyz23456789'),
  ('base36', '0123456789abcdefghijklmnopqrstuvwxyz'),
  ('base62', '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'),
  ('symbols:x-_', 'x-_');

CREATE FUNCTION chi_square(drawn text, symbols text) RETURNS float8 RETURN (
  SELECT sum((length(drawn) - length(replace(drawn, symbol, '')) - expected) ^ 2 / expected)
  FROM string_to_table(symbols, NULL) AS symbol,
       LATERAL (SELECT length(drawn)::float8 / length(symbols)) AS each (expected));

-- With 61 degrees of freedom, chance passes 180 about once in 10^13 runs. Taking a byte modulo 62
-- would score about 400.
CREATE TABLE drawn AS
SELECT name, symbols, 'generate' AS source, string_agg(shortcode.generate(250, name), '') AS codes
FROM alphabets, generate_series(1, 200) GROUP BY name, symbols;
SELECT FROM alphabets, shortcode.define_space(name,
  '{"min_length": 250, "max_length": 250, "blocked": []}' || jsonb_build_object('alphabet', name));
INSERT INTO drawn SELECT name, symbols, 'insert_links', string_agg(code, '')
FROM alphabets, insert_links(urls(200), space => name) GROUP BY name, symbols;

SELECT collect_tap(
  is(ltrim(codes, symbols), '', format('%s keeps to %s', source, name)),
  cmp_ok(chi_square(codes, symbols), '<', 180::float8,
    format('%s is uniform over %s', source, name)))
FROM drawn;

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
