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

