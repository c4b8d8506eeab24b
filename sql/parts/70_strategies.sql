-- What only some strategies offer.

CREATE FUNCTION shortcode.lease(space text, count integer) RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'shortcode_lease' LANGUAGE C;
COMMENT ON FUNCTION shortcode.lease IS 'codes to use later as aliases; the space never issues them';

CREATE FUNCTION shortcode.refill(space text, count integer) RETURNS bigint
  AS 'MODULE_PATHNAME', 'shortcode_refill' LANGUAGE C;
COMMENT ON FUNCTION shortcode.refill IS 'tops a pool up to count codes, and gives the number added';

CREATE FUNCTION shortcode.snowflake_parts(
  code text, space text, OUT created_at timestamptz, OUT node integer, OUT sequence integer
) AS 'MODULE_PATHNAME', 'shortcode_snowflake_parts' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.snowflake_parts IS 'the time, node and sequence in a snowflake code';

