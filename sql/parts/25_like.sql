-- LIKE and ILIKE, which both ignore case.

CREATE FUNCTION shortcode._like(@extschema@.shortcode, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_like' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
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
  NEGATOR = OPERATOR(@extschema@.~~), RESTRICT = matchingsel, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR @extschema@.!~~ (@extschema@.shortcode, text) IS 'NOT LIKE, ignoring case';

CREATE OPERATOR @extschema@.~~* (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._like,
  NEGATOR = OPERATOR(@extschema@.!~~*), RESTRICT = matchingsel, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR @extschema@.~~* (@extschema@.shortcode, text) IS 'ILIKE, ignoring case';

CREATE OPERATOR @extschema@.!~~* (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._not_like,
  NEGATOR = OPERATOR(@extschema@.~~*), RESTRICT = matchingsel, JOIN = matchingjoinsel
);
COMMENT ON OPERATOR @extschema@.!~~* (@extschema@.shortcode, text) IS 'NOT ILIKE, ignoring case';

