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

-- Codes and URLs, with no table involved.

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

-- The library reads these two by position: see src/pg/space/settings.h and pool.cpp.
CREATE TABLE shortcode._settings (
  name text COLLATE "C" PRIMARY KEY,
  sequence regclass NOT NULL,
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
  key bytea NOT NULL
);
COMMENT ON TABLE shortcode._settings IS 'internal: the settings and key of each space';

CREATE FUNCTION shortcode._settings_changed() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_settings_changed' LANGUAGE C;
COMMENT ON FUNCTION shortcode._settings_changed IS 'makes every connection reread its spaces';

CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON shortcode._settings
  EXECUTE FUNCTION shortcode._settings_changed();
COMMENT ON TRIGGER changed ON shortcode._settings IS 'for settings that arrive by a restore';

CREATE TABLE shortcode._pool (
  space text COLLATE "C",
  code text COLLATE "C",
  leased boolean NOT NULL,
  slot integer NOT NULL,
  PRIMARY KEY (space, code)
);
COMMENT ON TABLE shortcode._pool IS 'internal: codes made ahead, and pool codes out on lease';

CREATE INDEX _pool_slot_idx ON shortcode._pool (space, leased, slot);
COMMENT ON INDEX shortcode._pool_slot_idx IS 'lets each taker start at a random place';

-- Only so can a database owner who is no superuser use, grant, dump and restore them. An upgrade
-- script must therefore never touch their rows: that owner's triggers would run as a superuser.
ALTER TABLE shortcode.links OWNER TO pg_database_owner;
ALTER TABLE shortcode._settings OWNER TO pg_database_owner;
ALTER TABLE shortcode._pool OWNER TO pg_database_owner;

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

-- A space whose table was dropped is left out: its stale regclass would fail the whole restore.
SELECT pg_catalog.pg_extension_config_dump('shortcode.links', '');
SELECT pg_catalog.pg_extension_config_dump('shortcode.links_code_seq', '');
SELECT pg_catalog.pg_extension_config_dump('shortcode._settings',
  'WHERE sequence IN (SELECT seqrelid FROM pg_catalog.pg_sequence)');
SELECT pg_catalog.pg_extension_config_dump('shortcode._pool',
  'WHERE space IN (SELECT name FROM shortcode._settings
                   WHERE sequence IN (SELECT seqrelid FROM pg_catalog.pg_sequence))');

-- Making and resolving links.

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

-- Spaces. A setting that is NULL takes its default in create_space, and stays in alter_space.

CREATE FUNCTION shortcode.default_reserved() RETURNS text[]
  AS 'MODULE_PATHNAME', 'shortcode_default_reserved' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.default_reserved IS 'usual routes, which no code or alias may equal';

CREATE FUNCTION shortcode.default_blocked() RETURNS text[]
  AS 'MODULE_PATHNAME', 'shortcode_default_blocked' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.default_blocked IS 'obscenities, which no generated code may contain';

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

CREATE FUNCTION shortcode.resync(space text) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_resync' LANGUAGE C;
COMMENT ON FUNCTION shortcode.resync IS 'catches a space up with rows that arrived some other way';

CREATE FUNCTION shortcode.insert_row(space text, fields jsonb DEFAULT '{}') RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_insert_row' LANGUAGE C;
COMMENT ON FUNCTION shortcode.insert_row IS 'inserts a row of these fields, and gives its code';

CREATE FUNCTION shortcode.next_code(space text) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_next_code' LANGUAGE C;
COMMENT ON FUNCTION shortcode.next_code IS 'a code that is not in the table, for a column default';

CREATE FUNCTION shortcode._spaces() RETURNS TABLE (
  name text, target regclass, code_column name, url_column name, strategy text, alphabet text,
  min_length integer, max_length integer, max_fill double precision, max_attempts integer,
  reserved text[], blocked text[], schemes text[], reuse boolean, node integer, nodes integer,
  block_size bigint, epoch timestamptz
) AS 'MODULE_PATHNAME', 'shortcode_spaces' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._spaces IS 'the rows of shortcode.spaces';

CREATE VIEW shortcode.spaces AS SELECT * FROM shortcode._spaces();
COMMENT ON VIEW shortcode.spaces IS 'the table and settings of each space that you may read';
GRANT SELECT ON shortcode.spaces TO PUBLIC;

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

-- Choosing a length, and watching a space fill.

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

CREATE FUNCTION shortcode._status() RETURNS TABLE (
  name text, strategy text, length integer, issued bigint, fill double precision,
  links_until_growth bigint, codes_in_pool bigint
) AS 'MODULE_PATHNAME', 'shortcode_status' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._status IS 'the rows of shortcode.status';

CREATE VIEW shortcode.status AS SELECT * FROM shortcode._status();
COMMENT ON VIEW shortcode.status IS 'how full the current length is, for each space that you may read';
GRANT SELECT ON shortcode.status TO PUBLIC;
