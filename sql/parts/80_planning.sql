-- Choosing a length.

CREATE FUNCTION shortcode.capacity(
  links numeric, length integer DEFAULT 6, alphabet text DEFAULT 'unambiguous',
  OUT codes numeric,
  OUT next_collision double precision,
  OUT any_collision double precision,
  OUT expected_collisions double precision,
  OUT even_odds_at numeric
) AS 'MODULE_PATHNAME', 'shortcode_capacity' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.capacity IS 'the odds of collisions among that many random codes';

CREATE FUNCTION shortcode.length_for(
  links numeric, max_fill double precision DEFAULT 0.01, alphabet text DEFAULT 'unambiguous'
) RETURNS integer
  AS 'MODULE_PATHNAME', 'shortcode_length_for' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.length_for IS 'the shortest length that holds them within max_fill';

