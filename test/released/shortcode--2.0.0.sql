\echo Use "CREATE EXTENSION shortcode" to load this file. \quit

-- A database owner can run this script with a superuser's rights, so every name in it is qualified
-- or in pg_catalog, and nothing is made with OR REPLACE or IF NOT EXISTS.
-- Names that start with an underscore are internal.

CREATE SCHEMA shortcode;
COMMENT ON SCHEMA shortcode IS 'spaces, strategies and planning of the shortcode extension';
GRANT USAGE ON SCHEMA shortcode TO PUBLIC;

-- The type. It is stored as text is, so text's own functions serve wherever case does not matter.

CREATE TYPE @extschema@.shortcode;

CREATE FUNCTION shortcode._in(cstring) RETURNS @extschema@.shortcode
  AS 'MODULE_PATHNAME', 'shortcode_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._in(cstring)
  IS 'text input of shortcode';

CREATE FUNCTION shortcode._out(@extschema@.shortcode) RETURNS cstring
  AS 'textout' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._out(@extschema@.shortcode)
  IS 'text output of shortcode';

CREATE FUNCTION shortcode._receive(internal) RETURNS @extschema@.shortcode
  AS 'MODULE_PATHNAME', 'shortcode_receive' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._receive(internal)
  IS 'binary input of shortcode';

CREATE FUNCTION shortcode._send(@extschema@.shortcode) RETURNS bytea
  AS 'textsend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._send(@extschema@.shortcode)
  IS 'binary output of shortcode';

-- The collation is ignored. Without one, postgres_fdw would not send code = $1 to the shard, and a
-- foreign key from a text column would fail on delete.
CREATE TYPE @extschema@.shortcode (
  INPUT = shortcode._in,
  OUTPUT = shortcode._out,
  RECEIVE = shortcode._receive,
  SEND = shortcode._send,
  INTERNALLENGTH = VARIABLE,
  STORAGE = main,
  COLLATABLE = true
);
COMMENT ON TYPE @extschema@.shortcode
  IS '1 to 255 of A-Z a-z 0-9 _ -; keeps its case, and compares without it';

CREATE FUNCTION shortcode._from_text(text) RETURNS @extschema@.shortcode
  AS 'MODULE_PATHNAME', 'shortcode_from_text' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._from_text(text)
  IS 'cast from text to shortcode';

-- None is implicit: a comparison would then quietly become text's, which heeds case.
CREATE CAST (text AS @extschema@.shortcode) WITH FUNCTION shortcode._from_text(text) AS ASSIGNMENT;
COMMENT ON CAST (text AS @extschema@.shortcode) IS 'checks that the text is a valid code';
CREATE CAST (varchar AS @extschema@.shortcode) WITH FUNCTION shortcode._from_text(text) AS ASSIGNMENT;
COMMENT ON CAST (varchar AS @extschema@.shortcode) IS 'checks that the text is a valid code';
CREATE CAST (@extschema@.shortcode AS text) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (@extschema@.shortcode AS text) IS 'the code in the case that it was given';

CREATE FUNCTION shortcode.is_valid(text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_is_valid' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.is_valid(text)
  IS 'whether the text is a valid shortcode';

CREATE FUNCTION @extschema@.length(@extschema@.shortcode) RETURNS integer
  AS 'textoctetlen' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.length(@extschema@.shortcode)
  IS 'the number of characters in a code';


CREATE FUNCTION @extschema@.lower(@extschema@.shortcode) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_lower' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.lower(@extschema@.shortcode)
  IS 'a code in lower case, the same in every locale';

CREATE FUNCTION @extschema@.upper(@extschema@.shortcode) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_upper' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.upper(@extschema@.shortcode)
  IS 'a code in upper case, the same in every locale';
-- Comparing a shortcode with a shortcode.

CREATE FUNCTION shortcode._cmp(@extschema@.shortcode, @extschema@.shortcode) RETURNS integer
  AS 'MODULE_PATHNAME', 'shortcode_cmp' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._cmp(@extschema@.shortcode, @extschema@.shortcode)
  IS 'B-tree comparison, ignoring case';

CREATE FUNCTION shortcode._lt(@extschema@.shortcode, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_lt' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._lt(@extschema@.shortcode, @extschema@.shortcode)
  IS 'implementation of <';
CREATE OPERATOR @extschema@.< (
  LEFTARG = @extschema@.shortcode, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._lt,
  COMMUTATOR = OPERATOR(@extschema@.>), NEGATOR = OPERATOR(@extschema@.>=),
  RESTRICT = scalarltsel, JOIN = scalarltjoinsel
);
COMMENT ON OPERATOR @extschema@.< (@extschema@.shortcode, @extschema@.shortcode)
  IS 'less than, ignoring case';

CREATE FUNCTION shortcode._le(@extschema@.shortcode, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_le' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._le(@extschema@.shortcode, @extschema@.shortcode)
  IS 'implementation of <=';
CREATE OPERATOR @extschema@.<= (
  LEFTARG = @extschema@.shortcode, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._le,
  COMMUTATOR = OPERATOR(@extschema@.>=), NEGATOR = OPERATOR(@extschema@.>),
  RESTRICT = scalarlesel, JOIN = scalarlejoinsel
);
COMMENT ON OPERATOR @extschema@.<= (@extschema@.shortcode, @extschema@.shortcode)
  IS 'less than or equal, ignoring case';

CREATE FUNCTION shortcode._eq(@extschema@.shortcode, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_eq' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._eq(@extschema@.shortcode, @extschema@.shortcode)
  IS 'implementation of =';
CREATE OPERATOR @extschema@.= (
  LEFTARG = @extschema@.shortcode, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._eq,
  COMMUTATOR = OPERATOR(@extschema@.=), NEGATOR = OPERATOR(@extschema@.<>),
  RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
);
COMMENT ON OPERATOR @extschema@.= (@extschema@.shortcode, @extschema@.shortcode)
  IS 'equal, ignoring case';

CREATE FUNCTION shortcode._ge(@extschema@.shortcode, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_ge' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._ge(@extschema@.shortcode, @extschema@.shortcode)
  IS 'implementation of >=';
CREATE OPERATOR @extschema@.>= (
  LEFTARG = @extschema@.shortcode, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._ge,
  COMMUTATOR = OPERATOR(@extschema@.<=), NEGATOR = OPERATOR(@extschema@.<),
  RESTRICT = scalargesel, JOIN = scalargejoinsel
);
COMMENT ON OPERATOR @extschema@.>= (@extschema@.shortcode, @extschema@.shortcode)
  IS 'greater than or equal, ignoring case';

CREATE FUNCTION shortcode._gt(@extschema@.shortcode, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_gt' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._gt(@extschema@.shortcode, @extschema@.shortcode)
  IS 'implementation of >';
CREATE OPERATOR @extschema@.> (
  LEFTARG = @extschema@.shortcode, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._gt,
  COMMUTATOR = OPERATOR(@extschema@.<), NEGATOR = OPERATOR(@extschema@.<=),
  RESTRICT = scalargtsel, JOIN = scalargtjoinsel
);
COMMENT ON OPERATOR @extschema@.> (@extschema@.shortcode, @extschema@.shortcode)
  IS 'greater than, ignoring case';

CREATE FUNCTION shortcode._ne(@extschema@.shortcode, @extschema@.shortcode) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_ne' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._ne(@extschema@.shortcode, @extschema@.shortcode)
  IS 'implementation of <>';
CREATE OPERATOR @extschema@.<> (
  LEFTARG = @extschema@.shortcode, RIGHTARG = @extschema@.shortcode, FUNCTION = shortcode._ne,
  COMMUTATOR = OPERATOR(@extschema@.<>), NEGATOR = OPERATOR(@extschema@.=),
  RESTRICT = neqsel, JOIN = neqjoinsel
);
COMMENT ON OPERATOR @extschema@.<> (@extschema@.shortcode, @extschema@.shortcode)
  IS 'not equal, ignoring case';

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

-- The operator classes. Text is in both families, so that a text parameter uses the index.

CREATE FUNCTION shortcode._sort_support(internal) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_sort_support' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._sort_support(internal)
  IS 'sorting with abbreviated keys';

CREATE FUNCTION shortcode._hash(@extschema@.shortcode) RETURNS integer
  AS 'MODULE_PATHNAME', 'shortcode_hash' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._hash(@extschema@.shortcode)
  IS 'hash, ignoring case';

CREATE FUNCTION shortcode._hash_extended(@extschema@.shortcode, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'shortcode_hash_extended' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._hash_extended(@extschema@.shortcode, bigint)
  IS 'seeded hash, ignoring case';

CREATE FUNCTION shortcode._hash(text) RETURNS integer
  AS 'MODULE_PATHNAME', 'shortcode_hash' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._hash(text)
  IS 'hash, ignoring case';

CREATE FUNCTION shortcode._hash_extended(text, bigint) RETURNS bigint
  AS 'MODULE_PATHNAME', 'shortcode_hash_extended' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._hash_extended(text, bigint)
  IS 'seeded hash, ignoring case';

CREATE OPERATOR FAMILY @extschema@.shortcode_ops USING btree;
COMMENT ON OPERATOR FAMILY @extschema@.shortcode_ops USING btree
  IS 'the order of codes and text, ignoring case';

CREATE OPERATOR CLASS @extschema@.shortcode_ops DEFAULT FOR TYPE @extschema@.shortcode
  USING btree FAMILY @extschema@.shortcode_ops AS
  OPERATOR 1 @extschema@.< (@extschema@.shortcode, @extschema@.shortcode),
  OPERATOR 2 @extschema@.<= (@extschema@.shortcode, @extschema@.shortcode),
  OPERATOR 3 @extschema@.= (@extschema@.shortcode, @extschema@.shortcode),
  OPERATOR 4 @extschema@.>= (@extschema@.shortcode, @extschema@.shortcode),
  OPERATOR 5 @extschema@.> (@extschema@.shortcode, @extschema@.shortcode),
  FUNCTION 1 shortcode._cmp(@extschema@.shortcode, @extschema@.shortcode),
  FUNCTION 2 shortcode._sort_support(internal);
COMMENT ON OPERATOR CLASS @extschema@.shortcode_ops USING btree
  IS 'the order of codes, ignoring case';

ALTER OPERATOR FAMILY @extschema@.shortcode_ops USING btree ADD
  OPERATOR 1 @extschema@.< (@extschema@.shortcode, text),
  OPERATOR 2 @extschema@.<= (@extschema@.shortcode, text),
  OPERATOR 3 @extschema@.= (@extschema@.shortcode, text),
  OPERATOR 4 @extschema@.>= (@extschema@.shortcode, text),
  OPERATOR 5 @extschema@.> (@extschema@.shortcode, text),
  FUNCTION 1 shortcode._cmp(@extschema@.shortcode, text),
  OPERATOR 1 @extschema@.< (text, @extschema@.shortcode),
  OPERATOR 2 @extschema@.<= (text, @extschema@.shortcode),
  OPERATOR 3 @extschema@.= (text, @extschema@.shortcode),
  OPERATOR 4 @extschema@.>= (text, @extschema@.shortcode),
  OPERATOR 5 @extschema@.> (text, @extschema@.shortcode),
  FUNCTION 1 shortcode._cmp(text, @extschema@.shortcode),
  OPERATOR 1 shortcode.#<# (text, text),
  OPERATOR 2 shortcode.#<=# (text, text),
  OPERATOR 3 shortcode.#=# (text, text),
  OPERATOR 4 shortcode.#>=# (text, text),
  OPERATOR 5 shortcode.#># (text, text),
  FUNCTION 1 shortcode._cmp(text, text);

CREATE OPERATOR FAMILY @extschema@.shortcode_ops USING hash;
COMMENT ON OPERATOR FAMILY @extschema@.shortcode_ops USING hash
  IS 'the hash of codes and text, ignoring case';

CREATE OPERATOR CLASS @extschema@.shortcode_ops DEFAULT FOR TYPE @extschema@.shortcode
  USING hash FAMILY @extschema@.shortcode_ops AS
  OPERATOR 1 @extschema@.= (@extschema@.shortcode, @extschema@.shortcode),
  FUNCTION 1 shortcode._hash(@extschema@.shortcode),
  FUNCTION 2 shortcode._hash_extended(@extschema@.shortcode, bigint);
COMMENT ON OPERATOR CLASS @extschema@.shortcode_ops USING hash
  IS 'the hash of codes, ignoring case';

ALTER OPERATOR FAMILY @extschema@.shortcode_ops USING hash ADD
  OPERATOR 1 @extschema@.= (@extschema@.shortcode, text),
  OPERATOR 1 @extschema@.= (text, @extschema@.shortcode),
  OPERATOR 1 shortcode.#=# (text, text),
  FUNCTION 1 shortcode._hash(text),
  FUNCTION 2 shortcode._hash_extended(text, bigint);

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

-- Comparing under any search_path. A restore has only pg_catalog on its path, and a dump cannot name
-- the operator's schema in USING, IS DISTINCT FROM, NULLIF, CASE or a row comparison. So pg_catalog
-- gets stand-ins for the operators, which take this domain in place of one code. The real operators
-- match more exactly, and so win wherever they are visible.

-- Dumps hold this name, so it can never change.
CREATE DOMAIN shortcode.operand AS @extschema@.shortcode;
COMMENT ON DOMAIN shortcode.operand IS 'a shortcode, as the operators in pg_catalog take it';
GRANT USAGE ON DOMAIN shortcode.operand TO PUBLIC;

DO $$
DECLARE
  home CONSTANT pg_catalog.text := '@extschema@';
  code CONSTANT pg_catalog.text := '@extschema@.shortcode';
  operand CONSTANT pg_catalog.text := 'shortcode.operand';
  string CONSTANT pg_catalog.text := 'pg_catalog.text';
  pair pg_catalog.record;
  op pg_catalog.record;
  types pg_catalog.text;
  stand_in pg_catalog.text;
BEGIN
  -- NULLIF has the type of its left operand, so that stays a code where it can. The last two pairs
  -- only complete the B-tree family, and keep out of sight as the operators for two texts do.
  FOR pair IN
    SELECT * FROM (VALUES
      (code,    operand, code,   code,   'pg_catalog.%s',  'shortcode.#%s#'),
      (operand, string,  code,   string, 'pg_catalog.%s',  'pg_catalog.%s'),
      (string,  operand, string, code,   'pg_catalog.%s',  'pg_catalog.%s'),
      (operand, code,    code,   code,   'shortcode.#%s#', 'pg_catalog.%s'),
      (operand, operand, code,   code,   'shortcode.#%s#', 'shortcode.#%s#')
    ) AS pairs (left_type, right_type, real_left, real_right, naming, commutator_naming)
  LOOP
    types := pg_catalog.format('(%s, %s)', pair.left_type, pair.right_type);

    -- Indexes and row comparisons call this with no check of rights, so nobody needs any.
    EXECUTE pg_catalog.format($sql$
      CREATE FUNCTION shortcode._cmp%1$s RETURNS integer
        AS 'MODULE_PATHNAME', 'shortcode_cmp' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
      COMMENT ON FUNCTION shortcode._cmp%1$s IS 'B-tree comparison, ignoring case';
      REVOKE ALL ON FUNCTION shortcode._cmp%1$s FROM PUBLIC;
      ALTER OPERATOR FAMILY %2$s.shortcode_ops USING btree ADD FUNCTION 1 shortcode._cmp%1$s
    $sql$, types, home);

    FOR op IN
      SELECT * FROM (VALUES
        ('<',    '_lt',        1,    '>',  '>=',   'scalarlt'),
        ('<=',   '_le',        2,    '>=', '>',    'scalarle'),
        ('=',    '_eq',        3,    '=',  '<>',   'eq'),
        ('>=',   '_ge',        4,    '<=', '<',    'scalarge'),
        ('>',    '_gt',        5,    '<',  '<=',   'scalargt'),
        ('<>',   '_ne',        NULL, '<>', '=',    'neq'),
        ('~~',   '_like',      NULL, NULL, '!~~',  'matching'),
        ('!~~',  '_not_like',  NULL, NULL, '~~',   'matching'),
        ('~~*',  '_ilike',     NULL, NULL, '!~~*', 'matching'),
        ('!~~*', '_not_ilike', NULL, NULL, '~~*',  'matching')
      ) AS operators (symbol, function, strategy, commutator, negator, estimator)
      WHERE commutator IS NOT NULL OR pair.right_type OPERATOR(pg_catalog.=) string
    LOOP
      stand_in := pg_catalog.format(pair.naming, op.symbol);

      -- The planner inlines the function, and then sees the real operator. Anybody may call it,
      -- because the right to call the real operator's function is checked all the same.
      EXECUTE pg_catalog.format($sql$
        CREATE FUNCTION shortcode.%1$s%2$s RETURNS boolean IMMUTABLE STRICT %3$s PARALLEL SAFE
          RETURN $1::%4$s OPERATOR(%5$s.%6$s) $2::%7$s;
        COMMENT ON FUNCTION shortcode.%1$s%2$s IS 'implementation of %8$s';
        GRANT EXECUTE ON FUNCTION shortcode.%1$s%2$s TO PUBLIC
      $sql$, op.function, types, CASE WHEN op.commutator IS NOT NULL THEN 'LEAKPROOF' END,
        pair.real_left, home, op.symbol, pair.real_right, stand_in);

      EXECUTE pg_catalog.format($sql$
        CREATE OPERATOR %1$s (LEFTARG = %2$s, RIGHTARG = %3$s, FUNCTION = shortcode.%4$s, %5$s
          NEGATOR = OPERATOR(%6$s), RESTRICT = pg_catalog.%7$ssel, JOIN = pg_catalog.%7$sjoinsel);
        COMMENT ON OPERATOR %1$s (%2$s, %3$s) IS 'stands in for %8$s on codes'
      $sql$, stand_in, pair.left_type, pair.right_type, op.function,
        CASE WHEN op.commutator IS NOT NULL THEN pg_catalog.format(
          'COMMUTATOR = OPERATOR(%s),', pg_catalog.format(pair.commutator_naming, op.commutator)) END,
        pg_catalog.format(pair.naming, op.negator), op.estimator, op.symbol);

      -- Row comparisons and IN lists are not inlined, so they find the index through its family.
      IF op.strategy IS NOT NULL THEN
        EXECUTE pg_catalog.format(
          'ALTER OPERATOR FAMILY %s.shortcode_ops USING btree ADD OPERATOR %s %s %s',
          home, op.strategy, stand_in, types);
      END IF;
    END LOOP;
  END LOOP;
END
$$;

-- pg_upgrade makes an extension's objects one by one among the user's, and operators after types and
-- functions. It cannot know that a user's domain or function needs a stand-in. But it starts with
-- transforms and what they depend on, so these two objects, which nothing uses, bring the stand-ins
-- forward. The row comparison depends on the whole B-tree family, which lacks only <>.
CREATE DOMAIN shortcode._stand_ins AS shortcode.operand CHECK (
  (VALUE::@extschema@.shortcode, 0) OPERATOR(pg_catalog.<) (VALUE, 0)
  OR VALUE::@extschema@.shortcode OPERATOR(pg_catalog.<>) VALUE
  OR VALUE OPERATOR(pg_catalog.<>) VALUE::pg_catalog.text
  OR VALUE::pg_catalog.text OPERATOR(pg_catalog.<>) VALUE
);
COMMENT ON DOMAIN shortcode._stand_ins IS 'depends on the operators in pg_catalog';
CREATE TRANSFORM FOR shortcode._stand_ins[] LANGUAGE internal (
  FROM SQL WITH FUNCTION shortcode._like_support(internal)
);
COMMENT ON TRANSFORM FOR shortcode._stand_ins[] LANGUAGE internal
  IS 'has pg_upgrade make the operators in pg_catalog first';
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

-- The extension's own tables. The script adds no rows: a restore would add them a second time.

CREATE TABLE shortcode.links (
  code @extschema@.shortcode PRIMARY KEY,
  url text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT pg_catalog.now(),
  expires_at timestamptz,
  reusable boolean NOT NULL DEFAULT false
);
COMMENT ON TABLE shortcode.links IS 'the links of the built-in space; its shape must not be changed';
COMMENT ON COLUMN shortcode.links.code IS 'the generated code or the alias';
COMMENT ON COLUMN shortcode.links.url IS 'the URL as given, less surrounding white space';
COMMENT ON COLUMN shortcode.links.created_at IS 'when the link was made';
COMMENT ON COLUMN shortcode.links.expires_at IS 'when it stops resolving; it keeps its code';
COMMENT ON COLUMN shortcode.links.reusable IS 'whether reuse may give this code for the same URL';

-- Made now, because pg_dump would not carry an index that was added later.
CREATE UNIQUE INDEX links_reuse_idx ON shortcode.links (shortcode.url_digest(url)) WHERE reusable;
COMMENT ON INDEX shortcode.links_reuse_idx IS 'one reusable link for each canonical URL';

CREATE SEQUENCE shortcode.links_code_seq OWNED BY shortcode.links.code;
COMMENT ON SEQUENCE shortcode.links_code_seq IS 'the counter of the built-in space';

-- A regclass that reads a missing sequence as 0. With regclass itself, a dump that leaves out one
-- space's table would fail to load the settings of all spaces.
CREATE TYPE shortcode._counter;
CREATE FUNCTION shortcode._counter_in(cstring) RETURNS shortcode._counter
  AS 'MODULE_PATHNAME', 'shortcode_counter_in' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._counter_in IS 'text input of _counter';
CREATE FUNCTION shortcode._counter_out(shortcode._counter) RETURNS cstring
  AS 'regclassout' LANGUAGE internal STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._counter_out IS 'text output of _counter';
CREATE FUNCTION shortcode._counter_receive(internal) RETURNS shortcode._counter
  AS 'regclassrecv' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._counter_receive IS 'binary input of _counter';
CREATE FUNCTION shortcode._counter_send(shortcode._counter) RETURNS bytea
  AS 'regclasssend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._counter_send IS 'binary output of _counter';
CREATE TYPE shortcode._counter (
  INPUT = shortcode._counter_in, OUTPUT = shortcode._counter_out,
  RECEIVE = shortcode._counter_receive, SEND = shortcode._counter_send, LIKE = pg_catalog.regclass
);
COMMENT ON TYPE shortcode._counter IS 'internal: the sequence of a space';
CREATE CAST (regclass AS shortcode._counter) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (regclass AS shortcode._counter) IS 'internal';
CREATE CAST (shortcode._counter AS regclass) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (shortcode._counter AS regclass) IS 'internal';
CREATE CAST (shortcode._counter AS oid) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (shortcode._counter AS oid) IS 'internal';

-- The library reads these two as heaps, with no query. It matches these columns by name to
-- src/pg/settings/settings.h.
CREATE TABLE shortcode._settings (
  name text COLLATE "C" PRIMARY KEY,
  sequence shortcode._counter NOT NULL,
  made_table boolean NOT NULL,
  key_given boolean NOT NULL,
  counted_at bigint NOT NULL,
  occupied bigint[] NOT NULL,
  url_column name,
  strategy text NOT NULL,
  alphabet text NOT NULL,
  min_length integer NOT NULL,
  max_length integer NOT NULL,
  max_fill double precision NOT NULL,
  max_attempts integer NOT NULL,
  reserved text[] NOT NULL,
  blocked text[] NOT NULL,
  schemes text[] NOT NULL,
  reuse boolean NOT NULL,
  node integer NOT NULL,
  nodes integer NOT NULL,
  block_size bigint NOT NULL,
  epoch timestamptz NOT NULL,
  key bytea NOT NULL,
  expires_column name,
  scope_column name,
  ignore_case boolean,
  alias_pattern text,
  guard boolean,
  format text,
  live_when jsonb,
  starts_column name,
  history_table text,
  settings jsonb
) USING heap;
COMMENT ON TABLE shortcode._settings IS 'internal: the settings and key of each space';

CREATE TABLE shortcode._pool (
  space text COLLATE "C",
  code text COLLATE "C",
  leased boolean NOT NULL,
  slot integer NOT NULL,
  PRIMARY KEY (space, code)
) USING heap;
COMMENT ON TABLE shortcode._pool IS 'internal: codes made ahead, and pool codes out on lease';

CREATE INDEX _pool_slot_idx ON shortcode._pool (space, leased, slot);
COMMENT ON INDEX shortcode._pool_slot_idx IS 'lets each taker start at a random place';

-- The library writes this as a heap too. src/pg/store/history/shared_rows.h explains the columns.
CREATE TABLE shortcode._history (
  space text COLLATE "C",
  scope text COLLATE "C",
  folded text COLLATE "C",
  code text COLLATE "C",
  moved_to text COLLATE "C",
  retired_at timestamptz NOT NULL,
  by_deletion boolean NOT NULL,
  is_revoked boolean NOT NULL,
  tag bigint,
  PRIMARY KEY (tag, space, scope, folded, code)
) USING heap;
COMMENT ON TABLE shortcode._history IS 'internal: the former codes of spaces with no history_table';

CREATE INDEX _history_moved_to_idx ON shortcode._history (space, scope, moved_to)
  WHERE moved_to IS NOT NULL;
COMMENT ON INDEX shortcode._history_moved_to_idx IS 'finds the former codes of a row';

-- Only so can a database owner who is no superuser use, grant, dump and restore them. An upgrade
-- script must therefore never touch their rows: that owner's triggers would run as a superuser.
ALTER TABLE shortcode.links OWNER TO pg_database_owner;
ALTER TABLE shortcode._settings OWNER TO pg_database_owner;
ALTER TABLE shortcode._pool OWNER TO pg_database_owner;
ALTER TABLE shortcode._history OWNER TO pg_database_owner;

-- Default privileges must not hand out keys, pooled codes, the counter, or room in the schema.
DO $$
DECLARE
  grantee text;
BEGIN
  FOR grantee IN
    SELECT 'PUBLIC'
    UNION
    SELECT a.grantee::pg_catalog.regrole::text
    FROM pg_catalog.pg_default_acl AS d, pg_catalog.aclexplode(d.defaclacl) AS a
    JOIN pg_catalog.pg_roles AS r ON r.oid OPERATOR(pg_catalog.=) a.grantee
    WHERE r.rolname OPERATOR(pg_catalog.<>) ALL (ARRAY[CURRENT_USER, 'pg_database_owner'])
  LOOP
    EXECUTE pg_catalog.format('REVOKE CREATE ON SCHEMA shortcode FROM %1$s;
      REVOKE ALL ON ALL TABLES IN SCHEMA shortcode FROM %1$s;
      REVOKE ALL ON ALL SEQUENCES IN SCHEMA shortcode FROM %1$s', grantee);
  END LOOP;
END
$$;

SELECT pg_catalog.pg_extension_config_dump('shortcode.links', '');
SELECT pg_catalog.pg_extension_config_dump('shortcode.links_code_seq', '');
SELECT pg_catalog.pg_extension_config_dump('shortcode._history', '');
-- A space ends with its table, but calls must not fall back on the built-in table after a restore.
SELECT pg_catalog.pg_extension_config_dump('shortcode._settings',
  'WHERE sequence IN (SELECT seqrelid FROM pg_catalog.pg_sequence) OR name = ''links''');
SELECT pg_catalog.pg_extension_config_dump('shortcode._pool',
  'WHERE space IN (SELECT name FROM shortcode._settings
                   WHERE sequence IN (SELECT seqrelid FROM pg_catalog.pg_sequence))');

-- The triggers on the extension's own tables, and the functions of those on users' tables.

CREATE FUNCTION shortcode._settings_changed() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_settings_changed' LANGUAGE C;
COMMENT ON FUNCTION shortcode._settings_changed IS 'makes every connection reread its spaces';

CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON shortcode._settings
  EXECUTE FUNCTION shortcode._settings_changed();
COMMENT ON TRIGGER changed ON shortcode._settings IS 'for settings that arrive by a restore';

CREATE FUNCTION shortcode._replace_row() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_replace_row' LANGUAGE C;
COMMENT ON FUNCTION shortcode._replace_row IS 'lets a restored row replace the one with its key';

CREATE TRIGGER replace_row BEFORE INSERT ON shortcode._settings
  FOR EACH ROW EXECUTE FUNCTION shortcode._replace_row();
COMMENT ON TRIGGER replace_row ON shortcode._settings IS 'for a restore after the migrations';
ALTER TABLE shortcode._settings ENABLE ALWAYS TRIGGER replace_row, ENABLE ALWAYS TRIGGER changed;

CREATE TRIGGER replace_row BEFORE INSERT ON shortcode._pool
  FOR EACH ROW EXECUTE FUNCTION shortcode._replace_row();
COMMENT ON TRIGGER replace_row ON shortcode._pool IS 'for a restore after the migrations';
ALTER TABLE shortcode._pool ENABLE ALWAYS TRIGGER replace_row;

CREATE FUNCTION shortcode._make_room(space text, code text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_make_room' LANGUAGE C;
COMMENT ON FUNCTION shortcode._make_room IS 'does the work of replace_row while triggers are off';
-- A constraint, unlike a trigger, needs this right, and a DBA may revoke it from PUBLIC.
GRANT EXECUTE ON FUNCTION shortcode._make_room TO pg_database_owner;

-- NOT VALID spares the rows that exist from being read.
ALTER TABLE shortcode._settings
  ADD CONSTRAINT make_room CHECK (shortcode._make_room(name, NULL)) NOT VALID;
COMMENT ON CONSTRAINT make_room ON shortcode._settings IS 'for a restore with triggers disabled';
ALTER TABLE shortcode._pool
  ADD CONSTRAINT make_room CHECK (shortcode._make_room(space, code)) NOT VALID;
COMMENT ON CONSTRAINT make_room ON shortcode._pool IS 'for a restore with triggers disabled';

CREATE FUNCTION shortcode._guard() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_guard' LANGUAGE C;
COMMENT ON FUNCTION shortcode._guard IS 'fills in and checks the rows that an application writes';

CREATE FUNCTION shortcode._keep_history() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_keep_history' LANGUAGE C;
COMMENT ON FUNCTION shortcode._keep_history IS 'keeps former codes, and refuses them to other rows';

-- Citus cannot distribute a table that has triggers.
DO $$
BEGIN
  IF pg_catalog.to_regclass('pg_catalog.pg_dist_local_group') IS NULL THEN
    CREATE TRIGGER zz_shortcode_links_guard BEFORE INSERT OR UPDATE ON shortcode.links
      FOR EACH ROW EXECUTE FUNCTION shortcode._guard('links');
    CREATE TRIGGER aa_shortcode_links_history AFTER INSERT OR UPDATE OR DELETE ON shortcode.links
      FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('links');
    CREATE TRIGGER aa_shortcode_links_truncate AFTER TRUNCATE ON shortcode.links
      FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('links');
  END IF;
END
$$;

-- What DDL on users' tables means for their spaces.

CREATE FUNCTION shortcode._drop_stray_triggers(regclass) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_drop_stray_triggers' LANGUAGE C STRICT;
COMMENT ON FUNCTION shortcode._drop_stray_triggers IS 'drops the triggers that have lost their space';
GRANT EXECUTE ON FUNCTION shortcode._drop_stray_triggers TO PUBLIC;

-- A space ends with its code column, and its triggers would then refuse every row. A dependency
-- could drop them, but a dump would not carry it. This is PL/pgSQL, so that other DDL does not load
-- the library.
CREATE FUNCTION shortcode._after_drop() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  altered oid;
BEGIN
  FOR altered IN
    SELECT DISTINCT objid FROM pg_event_trigger_dropped_objects()
    JOIN pg_trigger ON tgrelid = objid JOIN pg_proc ON pg_proc.oid = tgfoid
    WHERE object_type = 'table column' AND proname IN ('_guard', '_keep_history')
      AND EXISTS (SELECT FROM pg_event_trigger_dropped_objects() WHERE object_type = 'sequence')
  LOOP
    PERFORM shortcode._drop_stray_triggers(altered);
  END LOOP;
END
$body$;
COMMENT ON FUNCTION shortcode._after_drop IS 'drops the triggers of a space with its code column';

CREATE EVENT TRIGGER shortcode_after_drop ON sql_drop EXECUTE FUNCTION shortcode._after_drop();
COMMENT ON EVENT TRIGGER shortcode_after_drop IS 'a space ends with its code column';

CREATE FUNCTION shortcode._note_partitions(pg_ddl_command) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_note_partitions' LANGUAGE C STRICT;
COMMENT ON FUNCTION shortcode._note_partitions IS 'keeps former codes from leading to attached rows';
GRANT EXECUTE ON FUNCTION shortcode._note_partitions TO PUBLIC;

CREATE FUNCTION shortcode._after_change() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  links oid := (SELECT pg_class.oid FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
                WHERE relname = 'links' AND nspname = 'shortcode');
  step record;
BEGIN
  FOR step IN SELECT classid, objid, command FROM pg_event_trigger_ddl_commands() LOOP
    -- Only what this transaction adds counts, so that an earlier change can be undone step by step.
    IF (CASE step.classid
      WHEN 'pg_class'::regclass THEN links IN (
        step.objid, (SELECT indrelid FROM pg_index WHERE indexrelid = step.objid)
      ) AND EXISTS (
        SELECT FROM pg_attribute WHERE attrelid = links AND attnum > 5 AND NOT attisdropped
          AND age(xmin) <= 0
        UNION ALL SELECT FROM pg_constraint WHERE conrelid = links AND contype IN ('c', 'f', 'x')
          AND age(xmin) <= 0
        -- The table's own unique indexes may be made again, as pg_repack does.
        UNION ALL SELECT FROM pg_index WHERE indrelid = links AND indisunique AND indkey::text <> '1'
          AND pg_get_indexdef(indexrelid) NOT LIKE '% btree (shortcode.url_digest(url))%WHERE reusable'
          AND age(xmin) <= 0
        UNION ALL SELECT FROM pg_inherits WHERE inhrelid = links AND age(xmin) <= 0
        UNION ALL SELECT FROM pg_class WHERE oid = links AND relrowsecurity AND age(xmin) <= 0)
      WHEN 'pg_rewrite'::regclass THEN links = (SELECT ev_class FROM pg_rewrite WHERE oid = step.objid)
      WHEN 'pg_policy'::regclass THEN links = (SELECT polrelid FROM pg_policy WHERE oid = step.objid)
      WHEN 'pg_trigger'::regclass THEN links = (
        SELECT tgrelid FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
        WHERE pg_trigger.oid = step.objid
          AND pronamespace::regnamespace::text NOT IN ('shortcode', 'repack'))
    END) THEN
      RAISE 'table shortcode.links cannot have a further column, constraint, unique index, trigger, '
            'rule or policy'
        USING ERRCODE = 'object_not_in_prerequisite_state',
              DETAIL = 'It belongs to the extension, so pg_dump would silently leave the change out.',
              HINT = 'First make it a table of your own, as in: '
                     'SELECT shortcode.move_links(''public.links'');'
                     || CASE TG_TAG WHEN 'CREATE INDEX' THEN
                          ' If you gave CONCURRENTLY, drop the invalid index that is left.' ELSE '' END;
    END IF;

    IF TG_TAG = 'ALTER TABLE' AND EXISTS (
      SELECT FROM pg_partitioned_table JOIN pg_trigger ON tgrelid = partrelid
      JOIN pg_proc ON pg_proc.oid = tgfoid WHERE partrelid = step.objid AND proname = '_keep_history'
    ) THEN
      PERFORM shortcode._note_partitions(step.command);
    END IF;
  END LOOP;
END
$body$;
COMMENT ON FUNCTION shortcode._after_change IS 'keeps the shape of shortcode.links; notes partitions';

CREATE EVENT TRIGGER shortcode_after_change ON ddl_command_end
  WHEN TAG IN ('ALTER TABLE', 'CREATE INDEX', 'CREATE TRIGGER', 'CREATE RULE', 'CREATE POLICY')
  EXECUTE FUNCTION shortcode._after_change();
COMMENT ON EVENT TRIGGER shortcode_after_change IS 'refuses changes that a dump would lose';

CREATE FUNCTION shortcode._before_drop_extension() RETURNS event_trigger
  AS 'MODULE_PATHNAME', 'shortcode_before_drop_extension' LANGUAGE C;
COMMENT ON FUNCTION shortcode._before_drop_extension IS 'refuses to drop shortcode.links with rows';

CREATE EVENT TRIGGER shortcode_before_drop_extension ON ddl_command_start
  WHEN TAG IN ('DROP EXTENSION') EXECUTE FUNCTION shortcode._before_drop_extension();
COMMENT ON EVENT TRIGGER shortcode_before_drop_extension IS 'keeps the links from being lost';

-- Making links.

CREATE FUNCTION @extschema@.insert_link(
  url text, alias text DEFAULT NULL, expires_at timestamptz DEFAULT NULL, space text DEFAULT 'links'
) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_insert_link' LANGUAGE C;
COMMENT ON FUNCTION @extschema@.insert_link(text, text, timestamptz, text)
  IS 'stores a URL under a new code or an alias, and gives the code';

CREATE FUNCTION @extschema@.insert_links(
  urls text[], expires_at timestamptz DEFAULT NULL, space text DEFAULT 'links'
) RETURNS TABLE (ord bigint, url text, code text)
  AS 'MODULE_PATHNAME', 'shortcode_insert_links' LANGUAGE C;
COMMENT ON FUNCTION @extschema@.insert_links(text[], timestamptz, text)
  IS 'stores all the URLs or none, and gives their codes in input order';

-- Calls that only read.

-- Restricted, because the table may have shards or policies that a parallel worker cannot use.
CREATE FUNCTION @extschema@.resolve_link(code text, space text DEFAULT 'links') RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_resolve_link' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.resolve_link(text, text)
  IS 'the URL of a code as a visitor typed it; NULL if it is junk, unknown or expired';

CREATE FUNCTION @extschema@.resolve_link(code @extschema@.shortcode, space text DEFAULT 'links')
  RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_resolve_link' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.resolve_link(@extschema@.shortcode, text)
  IS 'the URL of a code; NULL if it is unknown or expired';

CREATE FUNCTION shortcode.parse_code(typed text, space text) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_parse_code' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION shortcode.parse_code IS 'a typed code as the space would write it; NULL for a typo';

-- Those that take a scope, or catch an error, start a subtransaction, so they are parallel unsafe.
CREATE FUNCTION @extschema@.resolve_link(code text, space text, scope text) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_resolve_link' LANGUAGE C STABLE;
COMMENT ON FUNCTION @extschema@.resolve_link(text, text, text)
  IS 'the URL of a code as a visitor typed it, within a scope';

CREATE FUNCTION @extschema@.resolve_link(code @extschema@.shortcode, space text, scope text)
  RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_resolve_link' LANGUAGE C STABLE;
COMMENT ON FUNCTION @extschema@.resolve_link(@extschema@.shortcode, text, text)
  IS 'the URL of a code, within a scope';

CREATE FUNCTION shortcode.find_code(typed text, space text DEFAULT 'links', scope text DEFAULT NULL)
  RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_find_code' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.find_code IS 'the stored code that a visitor means, expired or not';

CREATE FUNCTION shortcode.lookup(
  typed text, space text DEFAULT 'links', scope text DEFAULT NULL,
  OUT status text, OUT code text, OUT url text
) AS 'MODULE_PATHNAME', 'shortcode_lookup' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.lookup IS 'whether a typed code is good now, and where it leads';

CREATE FUNCTION shortcode.url_problem(
  url text, space text DEFAULT 'links', OUT error_code text, OUT message text
) AS 'MODULE_PATHNAME', 'shortcode_url_problem' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.url_problem IS 'the error that storing this URL would raise, or NULL';

CREATE FUNCTION shortcode.alias_problem(
  alias text, space text DEFAULT 'links', scope text DEFAULT NULL,
  OUT error_code text, OUT message text
) AS 'MODULE_PATHNAME', 'shortcode_alias_problem' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.alias_problem IS 'the error that this alias would raise, or NULL';

-- Inserting whole rows.

CREATE FUNCTION shortcode.insert_row(space text, fields jsonb DEFAULT '{}') RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_insert_row' LANGUAGE C;
COMMENT ON FUNCTION shortcode.insert_row IS 'inserts a row of these fields, and gives its code';

CREATE FUNCTION shortcode.insert_rows(space text, rows jsonb, on_error text DEFAULT 'stop')
  RETURNS TABLE (ord bigint, code text, status text, error_code text, message text)
  AS 'MODULE_PATHNAME', 'shortcode_insert_rows' LANGUAGE C;
COMMENT ON FUNCTION shortcode.insert_rows IS 'inserts an array of rows, and reports on each';

CREATE FUNCTION shortcode.insert_codes(space text, count integer, fields jsonb DEFAULT '{}')
  RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'shortcode_insert_codes' LANGUAGE C;
COMMENT ON FUNCTION shortcode.insert_codes IS 'inserts rows with the same fields, and gives their codes';

-- Codes for rows that exist.

CREATE PROCEDURE shortcode.backfill(space text, batch_size integer DEFAULT 10000)
  AS 'MODULE_PATHNAME', 'shortcode_backfill' LANGUAGE C;
COMMENT ON PROCEDURE shortcode.backfill IS 'gives a code to every row that has none';

-- Moving in from another shortener.

CREATE FUNCTION shortcode.import_links(
  csv text, space text DEFAULT 'links', columns jsonb DEFAULT NULL, date_format text DEFAULT NULL,
  dry_run boolean DEFAULT false
) RETURNS TABLE (line bigint, code text, url text, status text, error_code text, message text)
  AS 'MODULE_PATHNAME', 'shortcode_import_links' LANGUAGE C;
COMMENT ON FUNCTION shortcode.import_links IS 'stores the links of an export, and reports on each';

-- Spaces. A setting that is NULL takes its default in create_space, and stays in alter_space.

CREATE FUNCTION shortcode.default_reserved() RETURNS text[]
  AS 'MODULE_PATHNAME', 'shortcode_default_reserved' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.default_reserved IS 'usual routes, which no code or alias may equal';

CREATE FUNCTION shortcode.default_blocked() RETURNS text[]
  AS 'MODULE_PATHNAME', 'shortcode_default_blocked' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.default_blocked IS 'obscenities, which no generated code may contain';

CREATE FUNCTION shortcode.define_space(name text, settings jsonb DEFAULT '{}') RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_define_space' LANGUAGE C;
COMMENT ON FUNCTION shortcode.define_space IS 'makes a space, or changes the settings that are named';

CREATE FUNCTION shortcode.create_space(
  name text,
  target regclass DEFAULT NULL,
  code_column name DEFAULT 'code',
  url_column name DEFAULT 'url',
  strategy text DEFAULT NULL,
  alphabet text DEFAULT NULL,
  min_length integer DEFAULT NULL,
  max_length integer DEFAULT NULL,
  max_fill double precision DEFAULT NULL,
  max_attempts integer DEFAULT NULL,
  reserved text[] DEFAULT NULL,
  blocked text[] DEFAULT NULL,
  schemes text[] DEFAULT NULL,
  reuse boolean DEFAULT NULL,
  node integer DEFAULT NULL,
  nodes integer DEFAULT NULL,
  block_size bigint DEFAULT NULL,
  epoch timestamptz DEFAULT NULL,
  key bytea DEFAULT NULL
) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_create_space' LANGUAGE C;
COMMENT ON FUNCTION shortcode.create_space IS 'makes a space on a table, or with a new links table';

CREATE FUNCTION shortcode.alter_space(
  name text,
  strategy text DEFAULT NULL,
  alphabet text DEFAULT NULL,
  min_length integer DEFAULT NULL,
  max_length integer DEFAULT NULL,
  max_fill double precision DEFAULT NULL,
  max_attempts integer DEFAULT NULL,
  reserved text[] DEFAULT NULL,
  blocked text[] DEFAULT NULL,
  schemes text[] DEFAULT NULL,
  reuse boolean DEFAULT NULL,
  node integer DEFAULT NULL,
  nodes integer DEFAULT NULL,
  block_size bigint DEFAULT NULL,
  epoch timestamptz DEFAULT NULL,
  key bytea DEFAULT NULL,
  url_column name DEFAULT NULL
) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_alter_space' LANGUAGE C;
COMMENT ON FUNCTION shortcode.alter_space IS 'changes the settings that are named';

CREATE FUNCTION shortcode.drop_space(name text) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_drop_space' LANGUAGE C;
COMMENT ON FUNCTION shortcode.drop_space IS 'removes a space with its counter and pool; keeps the table';

CREATE FUNCTION shortcode.move_links(target text) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_move_links' LANGUAGE C;
COMMENT ON FUNCTION shortcode.move_links IS 'makes shortcode.links a table of your own, with its space';

CREATE FUNCTION shortcode.resync(space text) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_resync' LANGUAGE C;
COMMENT ON FUNCTION shortcode.resync IS 'catches a space up with rows that arrived some other way';

CREATE FUNCTION shortcode._spaces() RETURNS TABLE (
  name text, target regclass, code_column name, url_column name, strategy text, alphabet text,
  min_length integer, max_length integer, max_fill double precision, max_attempts integer,
  reserved text[], blocked text[], schemes text[], reuse boolean, node integer, nodes integer,
  block_size bigint, epoch timestamptz
) AS 'MODULE_PATHNAME', 'shortcode_spaces' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._spaces IS 'the rows of shortcode.spaces';

CREATE FUNCTION shortcode._settings_of(space text) RETURNS jsonb
  AS 'MODULE_PATHNAME', 'shortcode_settings_of' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION shortcode._settings_of IS 'the column settings of shortcode.spaces';

CREATE VIEW shortcode.spaces AS
SELECT s.*, shortcode._settings_of(s.name) AS settings FROM shortcode._spaces() AS s;
COMMENT ON VIEW shortcode.spaces IS 'the table and settings of each space that you may read';
COMMENT ON COLUMN shortcode.spaces.name IS 'the name that calls give as their space';
COMMENT ON COLUMN shortcode.spaces.target IS 'the table that holds the codes';
COMMENT ON COLUMN shortcode.spaces.code_column IS 'the column of codes';
COMMENT ON COLUMN shortcode.spaces.url_column IS 'the column of URLs, or NULL if there is none';
COMMENT ON COLUMN shortcode.spaces.strategy IS 'how codes are made';
COMMENT ON COLUMN shortcode.spaces.alphabet IS 'the symbols of generated codes, or the name of such a set';
COMMENT ON COLUMN shortcode.spaces.min_length IS 'the length of the first codes';
COMMENT ON COLUMN shortcode.spaces.max_length IS 'the length that generated codes never exceed';
COMMENT ON COLUMN shortcode.spaces.max_fill IS 'the share of a length''s codes that may be issued';
COMMENT ON COLUMN shortcode.spaces.max_attempts IS 'how many clashes at max_length end the drawing';
COMMENT ON COLUMN shortcode.spaces.reserved IS 'words that no code or alias may equal';
COMMENT ON COLUMN shortcode.spaces.blocked IS 'fragments that no generated code may contain';
COMMENT ON COLUMN shortcode.spaces.schemes IS 'the schemes that a URL may have';
COMMENT ON COLUMN shortcode.spaces.reuse IS 'whether the same URL gets its existing code';
COMMENT ON COLUMN shortcode.spaces.node IS 'this database''s number among those that share the space';
COMMENT ON COLUMN shortcode.spaces.nodes IS 'how many databases share a counter or scrambled space';
COMMENT ON COLUMN shortcode.spaces.block_size IS 'how many numbers in a row each node takes';
COMMENT ON COLUMN shortcode.spaces.epoch IS 'when the time in snowflake codes starts';
COMMENT ON COLUMN shortcode.spaces.settings IS 'all settings but the key, as define_space takes them';
GRANT SELECT ON shortcode.spaces TO PUBLIC;

-- Codes before their rows: column defaults, leases and the pool.

CREATE FUNCTION shortcode.next_code(space text) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_next_code' LANGUAGE C;
COMMENT ON FUNCTION shortcode.next_code IS 'a code that is not in the table, for a column default';

CREATE FUNCTION shortcode.lease(space text, count integer) RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'shortcode_lease' LANGUAGE C;
COMMENT ON FUNCTION shortcode.lease IS 'codes to use later as aliases; the space never issues them';

CREATE FUNCTION shortcode.refill(space text, count integer) RETURNS bigint
  AS 'MODULE_PATHNAME', 'shortcode_refill' LANGUAGE C;
COMMENT ON FUNCTION shortcode.refill IS 'tops a pool up to count codes, and gives the number added';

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

-- Watching spaces fill.

-- Nothing calls it, but the grants in a dump of an earlier release may name it.
CREATE FUNCTION shortcode._status() RETURNS TABLE (
  name text, strategy text, length integer, issued bigint, fill double precision,
  links_until_growth bigint, codes_in_pool bigint
) AS 'MODULE_PATHNAME', 'shortcode_status' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._status IS 'the rows of shortcode.status';

CREATE FUNCTION shortcode._space_names() RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'shortcode_space_names' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._space_names IS 'the spaces that the caller may read';

CREATE FUNCTION shortcode._status_of(space text) RETURNS TABLE (
  name text, strategy text, length integer, issued bigint, fill double precision,
  links_until_growth bigint, codes_in_pool bigint
) AS 'MODULE_PATHNAME', 'shortcode_status_of' LANGUAGE C STRICT ROWS 1;
COMMENT ON FUNCTION shortcode._status_of IS 'one row of shortcode.status';

-- In two steps, so that a condition on the name leaves the other spaces alone.
CREATE VIEW shortcode.status AS
SELECT n.name, s.strategy, s.length, s.issued, s.fill, s.links_until_growth, s.codes_in_pool
FROM shortcode._space_names() AS n (name), shortcode._status_of(n.name) AS s;
COMMENT ON VIEW shortcode.status IS 'how full the current length is, for each space that you may read';
COMMENT ON COLUMN shortcode.status.name IS 'the space''s name';
COMMENT ON COLUMN shortcode.status.strategy IS 'how its codes are made';
COMMENT ON COLUMN shortcode.status.length IS 'the length of the next code';
COMMENT ON COLUMN shortcode.status.issued IS 'codes issued at this length, even if deleted; NULL for snowflake';
COMMENT ON COLUMN shortcode.status.fill IS 'issued, as a share of this length''s codes';
COMMENT ON COLUMN shortcode.status.links_until_growth IS 'codes left at this length; NULL at the last';
COMMENT ON COLUMN shortcode.status.codes_in_pool IS 'free codes that refill has made';
GRANT SELECT ON shortcode.status TO PUBLIC;

-- Former codes.

CREATE FUNCTION shortcode._history_tag(text, text, text) RETURNS bigint
  AS 'MODULE_PATHNAME', 'shortcode_history_tag' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._history_tag IS 'the tag of a space, a scope and a folded code';

CREATE FUNCTION shortcode._history_of(space text)
  RETURNS TABLE (scope text, code text, moved_to text, retired_at timestamptz)
  AS 'MODULE_PATHNAME', 'shortcode_history_of' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION shortcode._history_of IS 'the rows of shortcode.history for one space';

CREATE VIEW shortcode.history AS
SELECT n.space, h.* FROM shortcode._space_names() AS n (space), shortcode._history_of(n.space) AS h;
COMMENT ON VIEW shortcode.history IS 'the former codes of your spaces; deleting a row frees its code';
COMMENT ON COLUMN shortcode.history.space IS 'the space''s name';
COMMENT ON COLUMN shortcode.history.scope IS 'the code''s scope, as text';
COMMENT ON COLUMN shortcode.history.code IS 'the code that a row has given up';
COMMENT ON COLUMN shortcode.history.moved_to IS 'that row''s present code, or NULL if the row is gone';
COMMENT ON COLUMN shortcode.history.retired_at IS 'when the row gave up the code';
GRANT SELECT, DELETE ON shortcode.history TO PUBLIC;

CREATE FUNCTION shortcode._free_code() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_free_code' LANGUAGE C;
COMMENT ON FUNCTION shortcode._free_code IS 'deletes a row of shortcode.history';

CREATE TRIGGER free_code INSTEAD OF DELETE ON shortcode.history
  FOR EACH ROW EXECUTE FUNCTION shortcode._free_code();
COMMENT ON TRIGGER free_code ON shortcode.history IS 'the view has no table that a role may change';

-- What needs attention.

CREATE FUNCTION shortcode._space_problems() RETURNS TABLE (
  space text, severity text, problem text, message text, fix text
) AS 'MODULE_PATHNAME', 'shortcode_space_problems' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._space_problems IS 'the rows of shortcode.problems that name a space';

-- A dump gives all the operators of a row comparison the schema of the first. And pg_upgrade makes
-- domains and functions before the operator class, which has the order of two codes.
CREATE FUNCTION shortcode._unrestorable() RETURNS TABLE (
  object text, construct text, fails_restore boolean
) LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET jit = off ROWS 10 AS $body$
WITH ours AS (
  SELECT o.oid FROM pg_operator AS o JOIN pg_depend ON classid = o.tableoid AND objid = o.oid
  JOIN pg_extension AS e ON e.oid = refobjid AND deptype = 'e'
  WHERE extname = 'shortcode'
), definitions (catalog, id, tree) AS (
  -- PostgreSQL has no other record of these constructs than the text of its parse trees.
  SELECT tableoid, oid, concat(ev_qual, ev_action) FROM pg_rewrite
  UNION ALL SELECT tableoid, oid, tgqual::text FROM pg_trigger
  UNION ALL SELECT tableoid, oid, concat(polqual, polwithcheck) FROM pg_policy
  UNION ALL SELECT tableoid, oid, conbin::text FROM pg_constraint
  UNION ALL SELECT tableoid, oid, adbin::text FROM pg_attrdef
  UNION ALL SELECT tableoid, oid, typdefaultbin::text FROM pg_type
  UNION ALL SELECT tableoid, oid, concat(proargdefaults, prosqlbody) FROM pg_proc
  UNION ALL SELECT tableoid, oid, stxexprs::text FROM pg_statistic_ext
  UNION ALL SELECT 'pg_class'::regclass, indexrelid, concat(indexprs, indpred) FROM pg_index
  UNION ALL SELECT 'pg_class'::regclass, partrelid, partexprs::text FROM pg_partitioned_table
), constructs (construct, pattern) AS (
  VALUES ('row comparison', ':opnos \(o[ \d]+'),
         ('row comparison', ':testexpr \{BOOLEXPR.*? :operName'),
         ('sorting or grouping', ':eqop \d+')
), uses AS (
  SELECT catalog, id, construct, operators.*
  FROM definitions, constructs, regexp_matches(tree, pattern, 'g') AS fragment, LATERAL (
    SELECT array_agg(oprnamespace ORDER BY i, j) AS schemas,
           (array_agg(o.oid ORDER BY i, j))[1] IN (TABLE ours) AS starts_with_code,
           array_agg(oprnamespace) FILTER (WHERE o.oid IN (TABLE ours) AND oprleft = oprright)
             AS class_schemas
    FROM regexp_matches(fragment[1], ':(?:opnos?|eqop) (?:\(o )?([ \d]*\d)', 'g')
           WITH ORDINALITY AS lists (numbers, i),
         string_to_table(numbers[1], ' ') WITH ORDINALITY AS list (number, j), pg_operator AS o
    WHERE o.oid = number::oid AND o.oprresult = 'boolean'::regtype
  ) AS operators
  WHERE id IN (SELECT objid FROM pg_depend WHERE refobjid IN (TABLE ours))
), failures AS (
  SELECT catalog, id, construct, true AS fails_restore FROM uses
  WHERE starts_with_code AND schemas[1] <> 'pg_catalog'::regnamespace AND schemas[1] <> ANY (schemas)
  UNION ALL
  SELECT catalog, id, construct, false FROM uses
  WHERE schemas[1] = ANY (class_schemas)
    AND (catalog IN ('pg_proc'::regclass, 'pg_type'::regclass)
         OR id IN (SELECT oid FROM pg_constraint WHERE contypid <> 0))
)
SELECT pg_describe_object(catalog, id, 0), construct, bool_or(fails_restore)
FROM failures GROUP BY 1, 2 ORDER BY 1, 2
$body$;
COMMENT ON FUNCTION shortcode._unrestorable IS 'the objects that would stop a restore or pg_upgrade';

CREATE FUNCTION shortcode._database_problems() RETURNS TABLE (
  space text, severity text, problem text, message text, fix text
) LANGUAGE sql SET search_path = pg_catalog, pg_temp ROWS 10 AS $body$
SELECT * FROM (
  SELECT NULL::text, 'error', 'will_not_restore',
         format('%s uses %s on a shortcode, so %s would fail on it. Rewrite it, as the '
                'manual''s page on the type shows.', object, construct,
                CASE WHEN fails_restore THEN 'a restore and pg_upgrade' ELSE 'pg_upgrade' END),
         NULL::text
  FROM shortcode._unrestorable()
  UNION ALL
  SELECT NULL, 'warning', 'needs_update',
         format('the extension is at %s, but the server has the files of %s', installed_version,
                default_version),
         'ALTER EXTENSION shortcode UPDATE;'
  FROM pg_available_extensions WHERE name = 'shortcode' AND installed_version <> default_version
) AS problems
-- They concern whoever has anything to do with a space.
WHERE has_table_privilege('shortcode.status', 'SELECT')
  AND EXISTS (SELECT FROM shortcode._space_names())
$body$;
COMMENT ON FUNCTION shortcode._database_problems IS 'the rows of shortcode.problems with no space';

CREATE VIEW shortcode.problems AS
SELECT * FROM shortcode._space_problems() UNION ALL SELECT * FROM shortcode._database_problems();
COMMENT ON VIEW shortcode.problems IS 'what needs attention; it is empty in a sound database';
COMMENT ON COLUMN shortcode.problems.space IS 'the space''s name, or NULL for the whole database';
COMMENT ON COLUMN shortcode.problems.severity IS 'error or warning';
COMMENT ON COLUMN shortcode.problems.problem IS 'the name of this kind of problem';
COMMENT ON COLUMN shortcode.problems.message IS 'what is wrong';
COMMENT ON COLUMN shortcode.problems.fix IS 'SQL that mends it; if this is NULL, follow the message';
GRANT SELECT ON shortcode.problems TO PUBLIC;
