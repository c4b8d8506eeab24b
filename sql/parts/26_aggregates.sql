-- min and max.

CREATE FUNCTION shortcode._smaller(@extschema@.shortcode, @extschema@.shortcode) RETURNS @extschema@.shortcode
  AS 'MODULE_PATHNAME', 'shortcode_smaller' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._smaller(@extschema@.shortcode, @extschema@.shortcode)
  IS 'step of min';

CREATE AGGREGATE @extschema@.min(@extschema@.shortcode) (
  SFUNC = shortcode._smaller, COMBINEFUNC = shortcode._smaller, STYPE = @extschema@.shortcode,
  SORTOP = OPERATOR(@extschema@.<), PARALLEL = SAFE
);
COMMENT ON AGGREGATE @extschema@.min(@extschema@.shortcode) IS 'the first code, ignoring case';

CREATE FUNCTION shortcode._larger(@extschema@.shortcode, @extschema@.shortcode) RETURNS @extschema@.shortcode
  AS 'MODULE_PATHNAME', 'shortcode_larger' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._larger(@extschema@.shortcode, @extschema@.shortcode)
  IS 'step of max';

CREATE AGGREGATE @extschema@.max(@extschema@.shortcode) (
  SFUNC = shortcode._larger, COMBINEFUNC = shortcode._larger, STYPE = @extschema@.shortcode,
  SORTOP = OPERATOR(@extschema@.>), PARALLEL = SAFE
);
COMMENT ON AGGREGATE @extschema@.max(@extschema@.shortcode) IS 'the last code, ignoring case';

