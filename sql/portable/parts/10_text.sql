
---- Text, defaults and word lists
--
-- Here and below, a few short SQL functions that run for every code have no SET clause, so that
-- PostgreSQL can inline them. Their bodies are parsed now, so no later search_path affects them.

CREATE FUNCTION shortcode._fold_case(typed text) RETURNS text IMMUTABLE
RETURN lower(typed COLLATE "C") COLLATE "default";

-- Unicode's white space, with the zero-width space and the byte order mark.
CREATE FUNCTION shortcode._white_space() RETURNS text
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN U&' \0009\000A\000B\000C\000D\0085\00A0\1680\2000\2001\2002\2003\2004\2005\2006\2007\2008'
    || U&'\2009\200A\200B\2028\2029\202F\205F\3000\FEFF';

CREATE FUNCTION shortcode._trim(typed text) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN btrim(typed, shortcode._white_space());
END $$;

CREATE FUNCTION shortcode._text_array(list jsonb) RETURNS text[]
IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
RETURN ARRAY(SELECT jsonb_array_elements_text(list));

-- PostgreSQL treats READ UNCOMMITTED as READ COMMITTED.
CREATE FUNCTION shortcode._is_read_committed() RETURNS boolean STABLE
RETURN starts_with(current_setting('transaction_isolation'), 'read');

CREATE FUNCTION shortcode._refuse_null(argument text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE '% must not be null', argument USING ERRCODE = 'null_value_not_allowed';
END $$;

CREATE FUNCTION shortcode._check_row_count(row_count bigint) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF row_count > 10000000 THEN
    RAISE 'a call takes at most 10000000 rows, not %', row_count
      USING ERRCODE = 'program_limit_exceeded';
  END IF;
END $$;

CREATE OR REPLACE FUNCTION shortcode.default_reserved() RETURNS text[]
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN ARRAY[
  @RESERVED@
];

-- Every spelling of these words with digits for letters, but none in digits alone.
CREATE OR REPLACE FUNCTION shortcode.default_blocked() RETURNS text[]
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN ARRAY(
  WITH RECURSIVE words (word) AS (
    SELECT unnest(ARRAY[
      @BLOCKED@
    ])
  ), substitutes (letter, digit) AS (
    SELECT left(pair, 1), right(pair, 1) FROM unnest(ARRAY[
      @DIGITS@
    ]) AS pair
  ), spellings (spelled, rest) AS (
    SELECT '', word FROM words
    UNION ALL
    SELECT spelled || choice, substr(rest, 2)
    FROM spellings, LATERAL (SELECT digit FROM substitutes WHERE letter = left(rest, 1)
                             UNION ALL SELECT left(rest, 1)) AS choices (choice)
    WHERE rest <> ''
  )
  SELECT spelled FROM spellings WHERE rest = '' AND spelled !~ '^[0-9]+$');

-- A list of blocked fragments in a form that is quick to search. Each start of a fragment maps to
-- whether it is a whole one, so that a search can stop early. The key "" has the length of the
-- shortest fragment, and shorter starts are left out.
CREATE FUNCTION shortcode._index_fragments(fragments text[]) RETURNS jsonb
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN (
  WITH shortest (size) AS (
    SELECT coalesce(min(length(fragment)), 1) FROM unnest(fragments) AS fragment
  ), starts (start, is_whole) AS (
    SELECT left(fragment, start_size), bool_or(start_size = length(fragment))
    FROM shortest, unnest(fragments) AS fragment,
         generate_series(shortest.size, length(fragment)) AS start_size
    GROUP BY 1
  )
  SELECT coalesce((SELECT jsonb_object_agg(start, is_whole) FROM starts), '{}')
         || jsonb_build_object('', size)
  FROM shortest);

-- This index is worked out now and stored as a constant. Otherwise every new connection would
-- spend some milliseconds on it.
EXECUTE format(
  'CREATE FUNCTION shortcode._default_fragments() RETURNS jsonb
   LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp AS %L',
  format('SELECT %L::jsonb', shortcode._index_fragments(shortcode.default_blocked())));

-- The extension's defaults. A space has the key "blocked" only if its list is not the default.
CREATE FUNCTION shortcode._default_settings() RETURNS jsonb
LANGUAGE sql IMMUTABLE SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
  SELECT jsonb_build_object(
    @DEFAULTS@
    'reserved', shortcode.default_reserved())
$$;

-- The symbols of an alphabet that is known to be valid.
CREATE FUNCTION shortcode._symbols(alphabet text) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE
    @ALPHABETS@
    WHEN starts_with(alphabet, 'symbols:') THEN substr(alphabet, length('symbols:') + 1)
  END;
END $$;

CREATE FUNCTION shortcode._has_both_cases(symbols text) RETURNS boolean
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN (SELECT count(DISTINCT symbol) < count(*)
        FROM string_to_table(shortcode._fold_case(symbols), NULL) AS symbol);

CREATE FUNCTION shortcode._check_alphabet(alphabet text) RETURNS void
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := shortcode._symbols(alphabet);
BEGIN
  IF symbols IS NULL THEN
    RAISE 'unknown alphabet "%"', left(alphabet, 60) USING ERRCODE = 'invalid_parameter_value';
  END IF;
  IF starts_with(alphabet, 'symbols:')
     AND (symbols !~ '^[A-Za-z0-9_-]{2,64}$' OR symbols ~ '(.).*\1') THEN
    RAISE 'alphabet needs two or more distinct symbols of A-Z a-z 0-9 _ -'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
END $$;

-- Up to 16 uniformly random symbols. A UUID's bytes come from pg_strong_random, except for its
-- version and variant, which are cut out. Base 64 splits the other twelve bytes into sixteen
-- digits. The digits beyond a whole number of alphabets would favour the first symbols, and
-- translate drops them.
CREATE FUNCTION shortcode._random_symbols(symbols text, most integer = 16) RETURNS text VOLATILE
RETURN translate(
  left(encode(overlay(uuid_send(gen_random_uuid()) PLACING ''::bytea FROM 7 FOR 4), 'base64'),
       most),
  'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/',
  repeat(symbols, 64 / octet_length(symbols)));

CREATE OR REPLACE FUNCTION shortcode.generate(length integer = 6, alphabet text = 'unambiguous')
RETURNS text LANGUAGE plpgsql STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := shortcode._symbols(alphabet);
  code text := '';
BEGIN
  PERFORM shortcode._check_alphabet(alphabet);
  IF length NOT BETWEEN 1 AND 255 THEN
    RAISE 'length must be between 1 and 255, not %', length
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  WHILE octet_length(code) < length LOOP
    code := code || shortcode._random_symbols(symbols);
  END LOOP;
  RETURN left(code, length);
END $$;
