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
