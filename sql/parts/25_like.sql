-- LIKE and ILIKE, which both ignore case.

CREATE FUNCTION shortcode._like_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'shortcode_like_support' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._like_support(internal)
  IS 'index conditions for LIKE';

CREATE FUNCTION shortcode._not_like_selectivity(internal, oid, internal, integer) RETURNS double precision
  AS 'MODULE_PATHNAME', 'shortcode_not_like_selectivity' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._not_like_selectivity(internal, oid, internal, integer)
  IS 'the share of rows that NOT LIKE keeps';

CREATE FUNCTION shortcode._like(@extschema@.shortcode, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_like' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
  SUPPORT shortcode._like_support;
COMMENT ON FUNCTION shortcode._like(@extschema@.shortcode, text)
  IS 'implementation of LIKE';

CREATE FUNCTION shortcode._not_like(@extschema@.shortcode, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_not_like' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._not_like(@extschema@.shortcode, text)
  IS 'implementation of NOT LIKE';

CREATE OPERATOR @extschema@.~~ (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._like,
  NEGATOR = OPERATOR(@extschema@.!~~), RESTRICT = matchingsel, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR @extschema@.~~ (@extschema@.shortcode, text) IS 'LIKE, ignoring case';

CREATE OPERATOR @extschema@.!~~ (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._not_like,
  NEGATOR = OPERATOR(@extschema@.~~), RESTRICT = shortcode._not_like_selectivity, JOIN = nlikejoinsel
);
COMMENT ON OPERATOR @extschema@.!~~ (@extschema@.shortcode, text) IS 'NOT LIKE, ignoring case';

CREATE OPERATOR @extschema@.~~* (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._like,
  NEGATOR = OPERATOR(@extschema@.!~~*), RESTRICT = matchingsel, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR @extschema@.~~* (@extschema@.shortcode, text) IS 'ILIKE, ignoring case';

CREATE OPERATOR @extschema@.!~~* (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._not_like,
  NEGATOR = OPERATOR(@extschema@.~~*), RESTRICT = shortcode._not_like_selectivity, JOIN = nlikejoinsel
);
COMMENT ON OPERATOR @extschema@.!~~* (@extschema@.shortcode, text) IS 'NOT ILIKE, ignoring case';

