-- Comparing a shortcode with text, which need not be a valid code.

CREATE FUNCTION shortcode._cmp(@extschema@.shortcode, text) RETURNS integer
  AS 'MODULE_PATHNAME', 'shortcode_cmp' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._cmp(@extschema@.shortcode, text)
  IS 'B-tree comparison, ignoring case';

CREATE FUNCTION shortcode._lt(@extschema@.shortcode, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_lt' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._lt(@extschema@.shortcode, text)
  IS 'implementation of <';
CREATE OPERATOR @extschema@.< (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._lt,
  COMMUTATOR = OPERATOR(@extschema@.>), NEGATOR = OPERATOR(@extschema@.>=),
  RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR @extschema@.< (@extschema@.shortcode, text)
  IS 'less than, ignoring case';

CREATE FUNCTION shortcode._le(@extschema@.shortcode, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_le' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._le(@extschema@.shortcode, text)
  IS 'implementation of <=';
CREATE OPERATOR @extschema@.<= (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._le,
  COMMUTATOR = OPERATOR(@extschema@.>=), NEGATOR = OPERATOR(@extschema@.>),
  RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR @extschema@.<= (@extschema@.shortcode, text)
  IS 'less than or equal, ignoring case';

CREATE FUNCTION shortcode._eq(@extschema@.shortcode, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_eq' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._eq(@extschema@.shortcode, text)
  IS 'implementation of =';
CREATE OPERATOR @extschema@.= (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._eq,
  COMMUTATOR = OPERATOR(@extschema@.=), NEGATOR = OPERATOR(@extschema@.<>),
  RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR @extschema@.= (@extschema@.shortcode, text)
  IS 'equal, ignoring case';

CREATE FUNCTION shortcode._ge(@extschema@.shortcode, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_ge' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._ge(@extschema@.shortcode, text)
  IS 'implementation of >=';
CREATE OPERATOR @extschema@.>= (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._ge,
  COMMUTATOR = OPERATOR(@extschema@.<=), NEGATOR = OPERATOR(@extschema@.<),
  RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR @extschema@.>= (@extschema@.shortcode, text)
  IS 'greater than or equal, ignoring case';

CREATE FUNCTION shortcode._gt(@extschema@.shortcode, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_gt' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._gt(@extschema@.shortcode, text)
  IS 'implementation of >';
CREATE OPERATOR @extschema@.> (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._gt,
  COMMUTATOR = OPERATOR(@extschema@.<), NEGATOR = OPERATOR(@extschema@.<=),
  RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR @extschema@.> (@extschema@.shortcode, text)
  IS 'greater than, ignoring case';

CREATE FUNCTION shortcode._ne(@extschema@.shortcode, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_ne' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._ne(@extschema@.shortcode, text)
  IS 'implementation of <>';
CREATE OPERATOR @extschema@.<> (
  LEFTARG = @extschema@.shortcode, RIGHTARG = text, FUNCTION = shortcode._ne,
  COMMUTATOR = OPERATOR(@extschema@.<>), NEGATOR = OPERATOR(@extschema@.=),
  RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR @extschema@.<> (@extschema@.shortcode, text)
  IS 'not equal, ignoring case';

