-- Codes and URLs, with no rows involved.

CREATE FUNCTION shortcode.generate(length integer DEFAULT 6, alphabet text DEFAULT 'unambiguous')
  RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_generate' LANGUAGE C VOLATILE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.generate IS 'one random code, checked against no table or word list';

CREATE FUNCTION shortcode.encode(n bigint, alphabet text DEFAULT 'base62') RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_encode' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.encode IS 'a number written in an alphabet';

CREATE FUNCTION shortcode.decode(code text, alphabet text DEFAULT 'base62') RETURNS bigint
  AS 'MODULE_PATHNAME', 'shortcode_decode' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.decode IS 'the inverse of encode';

CREATE FUNCTION shortcode.scramble(
  n bigint, key bytea, length integer, alphabet text DEFAULT 'unambiguous'
) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_scramble' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.scramble IS 'a number encrypted with FF1 into a code of that length';

CREATE FUNCTION shortcode.unscramble(code text, key bytea, alphabet text DEFAULT 'unambiguous')
  RETURNS bigint
  AS 'MODULE_PATHNAME', 'shortcode_unscramble' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.unscramble IS 'the inverse of scramble';

CREATE FUNCTION shortcode.canonical_url(url text) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_canonical_url' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.canonical_url IS 'the form in which URLs are compared and hashed';

CREATE FUNCTION shortcode.url_digest(url text) RETURNS bytea
  AS 'MODULE_PATHNAME', 'shortcode_url_digest' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.url_digest IS 'SHA-256 of the canonical URL, for the reuse index';

CREATE FUNCTION shortcode.snowflake_parts(
  code text, space text, OUT created_at timestamptz, OUT node integer, OUT sequence integer
) AS 'MODULE_PATHNAME', 'shortcode_snowflake_parts' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.snowflake_parts IS 'the time, node and sequence in a snowflake code';

