---- Defaults, word lists and codes

CREATE FUNCTION shortcode.default_reserved() RETURNS text[] IMMUTABLE RETURN ARRAY[
  @RESERVED@
];

CREATE FUNCTION shortcode._defaults() RETURNS jsonb
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
  SELECT jsonb_build_object(
    @DEFAULTS@
    'reserved', shortcode.default_reserved())
$$;

-- Every spelling of these words with digits for letters, but none in digits alone.
CREATE FUNCTION shortcode.default_blocked() RETURNS text[] IMMUTABLE RETURN ARRAY(
  WITH RECURSIVE spellings (done, rest) AS (
    SELECT '', unnest(ARRAY[
      @BLOCKED@
    ])
    UNION ALL
    SELECT done || right(pair, 1), substr(rest, 2) FROM spellings, unnest(ARRAY[
      @DIGITS@
    ] || left(rest, 1)) AS pair WHERE rest <> '' AND left(pair, 1) = left(rest, 1))
  SELECT done FROM spellings WHERE rest = '' AND done !~ '^[0-9]+$');

-- Maps each start of a word to whether it is a whole one, so that a search can stop early.
CREATE FUNCTION shortcode._index_of(words text[]) RETURNS jsonb IMMUTABLE RETURN (
  SELECT coalesce(jsonb_object_agg(start, is_whole), '{}')
  FROM (SELECT left(word, n), bool_or(n = length(word))
        FROM unnest(words) AS word, generate_series(1, length(word)) AS n
        GROUP BY 1) AS starts (start, is_whole));

CREATE FUNCTION shortcode._fold(text) RETURNS text IMMUTABLE
  RETURN lower($1 COLLATE "C") COLLATE "default";

CREATE FUNCTION shortcode._trim(text) RETURNS text IMMUTABLE RETURN btrim($1,
  U&' \0009\000A\000B\000C\000D\0085\00A0\1680\2000\2001\2002\2003\2004\2005\2006\2007\2008\2009'
  || U&'\200A\200B\2028\2029\202F\205F\3000\FEFF');

CREATE FUNCTION shortcode._symbols(alphabet text) RETURNS text RETURN CASE
  @ALPHABETS@
  WHEN alphabet NOT LIKE 'symbols:%' THEN
    shortcode._fail('22023', format('unknown alphabet "%s"', left(alphabet, 60)))
  WHEN alphabet ~ '^symbols:[A-Za-z0-9_-]{2,64}$' AND substr(alphabet, 9) !~ '(.).*\1' THEN
    substr(alphabet, 9)
  ELSE shortcode._fail('22023', 'alphabet needs two or more distinct symbols of A-Z a-z 0-9 _ -')
END;

CREATE FUNCTION shortcode.generate(length integer = 6, alphabet text = 'unambiguous') RETURNS text
LANGUAGE plpgsql STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := shortcode._symbols(alphabet);
  size integer := char_length(symbols);
  code text := '';
  bytes bytea;
  i integer;
BEGIN
  IF length NOT BETWEEN 1 AND 255 THEN
    RAISE 'length must be between 1 and 255, not %', length USING ERRCODE = '22023';
  END IF;
  LOOP
    -- A UUID's bytes are from pg_strong_random, except 6 and 8, which hold its version and variant.
    bytes := uuid_send(gen_random_uuid());
    FOREACH i IN ARRAY '{0,1,2,3,4,5,7,9,10,11,12,13,14,15}'::integer[] LOOP
      -- The highest values would favour the first symbols.
      CONTINUE WHEN get_byte(bytes, i) >= 256 - 256 % size;
      code := code || substr(symbols, get_byte(bytes, i) % size + 1, 1);
      IF char_length(code) = length THEN RETURN code; END IF;
    END LOOP;
  END LOOP;
END $$;

