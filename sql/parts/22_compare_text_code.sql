-- Comparing text with a shortcode.

CREATE FUNCTION shortcode._cmp(text, @extschema@.shortcode) RETURNS integer
  AS 'MODULE_PATHNAME', 'shortcode_cmp' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._cmp(text, @extschema@.shortcode)
  IS 'B-tree comparison, ignoring case';

CREATE FUNCTION shortcode._lt(text, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_lt' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._lt(text, @extschema@.shortcode)
  IS 'implementation of <';
CREATE OPERATOR @extschema@.< (
  LEFTARG = text, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._lt,
  COMMUTATOR = OPERATOR(@extschema@.>), NEGATOR = OPERATOR(@extschema@.>=),
  RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR @extschema@.< (text, @extschema@.shortcode)
  IS 'less than, ignoring case';

CREATE FUNCTION shortcode._le(text, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_le' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._le(text, @extschema@.shortcode)
  IS 'implementation of <=';
CREATE OPERATOR @extschema@.<= (
  LEFTARG = text, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._le,
  COMMUTATOR = OPERATOR(@extschema@.>=), NEGATOR = OPERATOR(@extschema@.>),
  RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR @extschema@.<= (text, @extschema@.shortcode)
  IS 'less than or equal, ignoring case';

CREATE FUNCTION shortcode._eq(text, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_eq' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._eq(text, @extschema@.shortcode)
  IS 'implementation of =';
CREATE OPERATOR @extschema@.= (
  LEFTARG = text, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._eq,
  COMMUTATOR = OPERATOR(@extschema@.=), NEGATOR = OPERATOR(@extschema@.<>),
  RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR @extschema@.= (text, @extschema@.shortcode)
  IS 'equal, ignoring case';

CREATE FUNCTION shortcode._ge(text, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_ge' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._ge(text, @extschema@.shortcode)
  IS 'implementation of >=';
CREATE OPERATOR @extschema@.>= (
  LEFTARG = text, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._ge,
  COMMUTATOR = OPERATOR(@extschema@.<=), NEGATOR = OPERATOR(@extschema@.<),
  RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR @extschema@.>= (text, @extschema@.shortcode)
  IS 'greater than or equal, ignoring case';

CREATE FUNCTION shortcode._gt(text, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_gt' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._gt(text, @extschema@.shortcode)
  IS 'implementation of >';
CREATE OPERATOR @extschema@.> (
  LEFTARG = text, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._gt,
  COMMUTATOR = OPERATOR(@extschema@.<), NEGATOR = OPERATOR(@extschema@.<=),
  RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR @extschema@.> (text, @extschema@.shortcode)
  IS 'greater than, ignoring case';

CREATE FUNCTION shortcode._ne(text, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_ne' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._ne(text, @extschema@.shortcode)
  IS 'implementation of <>';
CREATE OPERATOR @extschema@.<> (
  LEFTARG = text, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._ne,
  COMMUTATOR = OPERATOR(@extschema@.<>), NEGATOR = OPERATOR(@extschema@.=),
  RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR @extschema@.<> (text, @extschema@.shortcode)
  IS 'not equal, ignoring case';

