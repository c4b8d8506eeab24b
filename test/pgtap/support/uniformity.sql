-- Whether drawn symbols are uniform.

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

-- Tests about that many symbols from each source. With 61 degrees of freedom, chance passes 180
-- about once in 10^13 runs.
CREATE FUNCTION test_uniformity(alphabet text, size int) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT shortcode.define_space(alphabet, '{"min_length": 250, "max_length": 250, "blocked": []}'
                                          || jsonb_build_object('alphabet', alphabet));
  WITH drawn (source, codes) AS MATERIALIZED (
    SELECT 'generate', string_agg(shortcode.generate(250, alphabet), '')
    FROM generate_series(1, size / 250)
    UNION ALL
    SELECT 'insert_links', string_agg(code, '')
    FROM insert_links(urls(size / 250), space => alphabet))
  SELECT collect_tap(
    is(ltrim(codes, symbols), '', format('%s keeps to %s', source, name)),
    cmp_ok(chi_square(codes, symbols), '<', 180::float8,
      format('%s is uniform over %s', source, name)))
  FROM drawn, alphabets WHERE name = alphabet
$$;
