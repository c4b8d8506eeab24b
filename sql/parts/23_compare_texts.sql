-- Comparing text with text as codes compare. An index scan needs this to sort an array of text
-- parameters, and the planner to join two texts through a code. They are internal.

CREATE FUNCTION shortcode._cmp(text, text) RETURNS integer
  AS 'MODULE_PATHNAME', 'shortcode_cmp' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._cmp(text, text)
  IS 'B-tree comparison, ignoring case';

CREATE FUNCTION shortcode._lt(text, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_lt' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._lt(text, text)
  IS 'implementation of #<#';
CREATE OPERATOR shortcode.#<# (
  LEFTARG = text, RIGHTARG = text, FUNCTION = shortcode._lt,
  COMMUTATOR = OPERATOR(shortcode.#>#), NEGATOR = OPERATOR(shortcode.#>=#),
  RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR shortcode.#<# (text, text)
  IS 'less than, ignoring case';

CREATE FUNCTION shortcode._le(text, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_le' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._le(text, text)
  IS 'implementation of #<=#';
CREATE OPERATOR shortcode.#<=# (
  LEFTARG = text, RIGHTARG = text, FUNCTION = shortcode._le,
  COMMUTATOR = OPERATOR(shortcode.#>=#), NEGATOR = OPERATOR(shortcode.#>#),
  RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR shortcode.#<=# (text, text)
  IS 'less than or equal, ignoring case';

CREATE FUNCTION shortcode._eq(text, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_eq' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._eq(text, text)
  IS 'implementation of #=#';
CREATE OPERATOR shortcode.#=# (
  LEFTARG = text, RIGHTARG = text, FUNCTION = shortcode._eq,
  COMMUTATOR = OPERATOR(shortcode.#=#), NEGATOR = OPERATOR(shortcode.#<>#),
  RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR shortcode.#=# (text, text)
  IS 'equal, ignoring case';

CREATE FUNCTION shortcode._ge(text, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_ge' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._ge(text, text)
  IS 'implementation of #>=#';
CREATE OPERATOR shortcode.#>=# (
  LEFTARG = text, RIGHTARG = text, FUNCTION = shortcode._ge,
  COMMUTATOR = OPERATOR(shortcode.#<=#), NEGATOR = OPERATOR(shortcode.#<#),
  RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR shortcode.#>=# (text, text)
  IS 'greater than or equal, ignoring case';

CREATE FUNCTION shortcode._gt(text, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_gt' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._gt(text, text)
  IS 'implementation of #>#';
CREATE OPERATOR shortcode.#># (
  LEFTARG = text, RIGHTARG = text, FUNCTION = shortcode._gt,
  COMMUTATOR = OPERATOR(shortcode.#<#), NEGATOR = OPERATOR(shortcode.#<=#),
  RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR shortcode.#># (text, text)
  IS 'greater than, ignoring case';

CREATE FUNCTION shortcode._ne(text, text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_ne' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._ne(text, text)
  IS 'implementation of #<>#';
CREATE OPERATOR shortcode.#<># (
  LEFTARG = text, RIGHTARG = text, FUNCTION = shortcode._ne,
  COMMUTATOR = OPERATOR(shortcode.#<>#), NEGATOR = OPERATOR(shortcode.#=#),
  RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR shortcode.#<># (text, text)
  IS 'not equal, ignoring case';

