-- shortcode 1.2.0, for PostgreSQL servers that cannot load the extension. See docs/portable.md.
--
-- Run it as the database's owner, with any client. It is one statement, so it does all or nothing.
-- It makes the schema shortcode, and the functions insert_link, insert_links and resolve_link in
-- the current schema.
--
-- For whoever must approve it:
-- * Names that start with an underscore are internal.
-- * Only _take_tickets, _first_code and _remember run with other rights than their caller's. They
--   move a counter or note a table's layout, and never read or write a table of yours.
-- * Statements on your tables are built from quoted names, and take all values as parameters. They
--   run with the caller's rights.
-- * Every role may read shortcode._settings. Row security lets it write only its own spaces' rows.
DO $portable$
DECLARE
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
  home pg_catalog.regnamespace := pg_catalog.quote_ident(pg_catalog.current_schema());
  statement pg_catalog.text;
  item pg_catalog.record;
BEGIN
PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);

IF EXISTS (SELECT FROM pg_extension WHERE extname = 'shortcode')
   AND to_regnamespace('shortcode') IS NOT NULL THEN
  RAISE 'shortcode is already installed, as the extension' USING ERRCODE = 'duplicate_schema';
ELSIF to_regnamespace('shortcode') IS NOT NULL THEN
  RAISE 'shortcode is already installed, or another schema has its name'
    USING ERRCODE = 'duplicate_schema',
          HINT = 'To update an older release, run shortcode-portable-update.sql.';
ELSIF home IS NULL THEN
  RAISE 'search_path names no schema for insert_link' USING ERRCODE = 'invalid_schema_name';
ELSIF getdatabaseencoding() <> 'UTF8' THEN
  RAISE 'the portable shortcode needs a UTF8 database' USING ERRCODE = 'feature_not_supported';
END IF;

SELECT oid::regprocedure INTO statement FROM pg_proc
WHERE pronamespace = home AND proname IN ('insert_links', 'resolve_link')
  AND prosrc ~ 'shortcode\._(open|resolve_link)\(';
IF FOUND THEN
  RAISE 'function % is left from an earlier installation', statement
    USING ERRCODE = 'duplicate_function', HINT = 'Run shortcode-portable-uninstall.sql first.';
END IF;

---- Tables

CREATE SCHEMA shortcode;

-- The table of the built-in space, "links".
CREATE TABLE shortcode.links (
  code text COLLATE "C" PRIMARY KEY,
  url text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz,
  reusable boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX links_lower_idx ON shortcode.links (lower(code COLLATE "C"));
CREATE SEQUENCE shortcode.links_code_seq OWNED BY shortcode.links.code;

-- A row for each space. The built-in space has one only once its settings are changed.
CREATE TABLE shortcode._settings (
  name text COLLATE "C" PRIMARY KEY,
  sequence regclass NOT NULL,              -- the space's counter
  settings jsonb NOT NULL,
  fragments jsonb,                         -- the index of a blocked list that is not the default
  counted_at bigint NOT NULL DEFAULT 0,    -- the counter when the table's codes were counted
  occupied bigint[] NOT NULL DEFAULT '{}'  -- that count, for each length
);

---- What shortcode._settings remembers about a space's table. "Opening a space" explains it.

CREATE TYPE shortcode._layout AS (
  -- These are as in the type _space.
  target regclass, code_column name, is_partitioned boolean, url_column name, expiry_column name,
  scope_column name, max_length integer, length_ends bigint[],
  index_id oid, index_collation oid, lower_collation oid,
  -- These tell whether the others still hold.
  index_names text[],  -- with its schema and without, as search_path may show it
  index_key text, column_names name[], column_facts integer[],
  -- These spare the shortcuts some steps.
  plain_collation name,  -- NULL if the space has a scope, or its index has two collations
  plain_symbols text,    -- NULL then too, and if it has a format, or other than the usual lists
  min_length integer
);
ALTER TABLE shortcode._settings ADD layout shortcode._layout;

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
CREATE FUNCTION shortcode._is_read_committed() RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN starts_with(current_setting('transaction_isolation'), 'read');
END $$;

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
  'about', 'account', 'admin', 'api', 'app', 'assets', 'auth', 'blog', 'contact', 'dashboard',
  'docs', 'download', 'favicon', 'health', 'help', 'home', 'images', 'index', 'login',
  'logout', 'metrics', 'oauth', 'privacy', 'public', 'register', 'robots', 'search',
  'settings', 'signin', 'signout', 'signup', 'sitemap', 'static', 'status', 'support', 'terms',
  'www'
];

-- Every spelling of these words with digits for letters, but none in digits alone.
CREATE OR REPLACE FUNCTION shortcode.default_blocked() RETURNS text[]
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN ARRAY(
  WITH RECURSIVE words (word) AS (
    SELECT unnest(ARRAY[
      'beaner', 'chink', 'coon', 'dago', 'darkie', 'darky', 'dyke', 'fag', 'gook', 'gyp', 'heeb',
      'heil', 'hitler', 'homo', 'honky', 'injun', 'jap', 'jigab', 'kaffir', 'kafir', 'kike', 'kkk',
      'kyke', 'lesb', 'mong', 'muzzi', 'nazi', 'nig', 'paki', 'poof', 'queer', 'raghe', 'redskin',
      'sambo', 'shemal', 'spast', 'spaz', 'spic', 'squaw', 'tard', 'towelh', 'trann', 'wetbac',
      'wog', 'wop', 'yid', 'anal', 'anus', 'arse', 'ass', 'bitch', 'blowj', 'bollo', 'boner',
      'boob', 'butt', 'clit', 'cock', 'crap', 'cum', 'cunt', 'dick', 'dildo', 'fck', 'felch',
      'fuc', 'fuk', 'fuq', 'fvck', 'handj', 'horny', 'incest', 'jism', 'jizz', 'kunt', 'milf',
      'nonce', 'nude', 'orgas', 'orgy', 'paedo', 'pedo', 'penis', 'phuc', 'phuk', 'piss', 'poon',
      'porn', 'prick', 'puss', 'quim', 'rape', 'rapis', 'rimj', 'semen', 'sex', 'shit', 'skank',
      'slut', 'smut', 'sperm', 'suck', 'tit', 'turd', 'twat', 'vagin', 'vulva', 'wank', 'xxx',
      'arsch', 'fick', 'fotz', 'hure', 'kack', 'kanak', 'muschi', 'neger', 'nutte', 'scheis',
      'schlamp', 'schwuch', 'tunte', 'votz', 'wichs', 'wix', 'zigeun', 'bicot', 'bite', 'bougn',
      'chier', 'conna', 'couil', 'encul', 'fdp', 'foutr', 'merd', 'negr', 'nique', 'pede', 'pute',
      'salop', 'youpin', 'cabron', 'ching', 'cono', 'culo', 'joder', 'joto', 'maric', 'mierd',
      'pendej', 'polla', 'puta', 'puto', 'sudaca', 'verga', 'zorra', 'cazz', 'fancul', 'fica',
      'figa', 'froci', 'minchi', 'putta', 'ricchi', 'sborr', 'stronz', 'terron', 'troia', 'bicha',
      'bucet', 'caralh', 'cuzao', 'foda', 'fode', 'piroc', 'porra', 'viado', 'xota', 'flikk',
      'hoer', 'kanker', 'kloot', 'kut', 'lul', 'neuk', 'nikker', 'slet', 'tyfus', 'cipa', 'cwel',
      'czarnuch', 'dupa', 'dziwk', 'gown', 'huj', 'jeb', 'kurw', 'pedal', 'pierd', 'faen', 'fisse',
      'fitt', 'helvet', 'hora', 'hore', 'huora', 'javl', 'knul', 'kuk', 'kusse', 'kyrpa', 'luder',
      'mulkku', 'neeker', 'paska', 'perke', 'pik', 'pillu', 'runk', 'skit', 'tussa', 'vittu',
      'bliad', 'blja', 'blya', 'churk', 'cyka', 'droch', 'eba', 'gandon', 'govn', 'hui', 'huy',
      'khach', 'mudak', 'pidar', 'pidor', 'pizd', 'shlyu', 'suka', 'xuy', 'yob', 'zalup', 'zhid',
      'zhop', 'bdsm', 'nsfw', 'pthc'
    ])
  ), substitutes (letter, digit) AS (
    SELECT left(pair, 1), right(pair, 1) FROM unnest(ARRAY[
      'a4', 'b8', 'e3', 'g6', 'g9', 'i1', 'l1', 'o0', 's5', 't7', 'z2'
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
    'url_column', 'url'::name,
    'strategy', 'random'::text,
    'alphabet', 'unambiguous'::text,
    'min_length', '6'::int4,
    'max_length', '32'::int4,
    'max_fill', '0.01'::float8,
    'max_attempts', '12'::int4,
    'schemes', '{http,https}'::text[],
    'reuse', 'false'::bool,
    'node', '0'::int4,
    'nodes', '1'::int4,
    'block_size', '1000000'::int8,
    'epoch', '2026-01-01 00:00+00'::timestamptz,
    'guard', 'false'::bool,
    'reserved', shortcode.default_reserved())
$$;

-- The symbols of an alphabet that is known to be valid.
CREATE FUNCTION shortcode._symbols(alphabet text) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE
    WHEN alphabet = 'unambiguous' THEN 'abcdefghijkmnpqrstuvwxyz23456789'
    WHEN alphabet = 'crockford' THEN '0123456789ABCDEFGHJKMNPQRSTVWXYZ'
    WHEN alphabet = 'base36' THEN '0123456789abcdefghijklmnopqrstuvwxyz'
    WHEN alphabet = 'base62' THEN '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'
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

---- Formats, such as SUMMER-####-###?
--
-- In a format, # stands for one symbol, * for as many more as the length needs, and ? for the
-- check symbol. A space with no format behaves as if it had the format "*".

-- How many characters a code has besides the symbols that its length counts.
CREATE FUNCTION shortcode._extra_size(picture text) RETURNS integer
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN length(translate(picture, '#*', ''));
END $$;

-- The format with its * written out as # marks, for codes of that many symbols.
CREATE FUNCTION shortcode._expand(picture text, size integer) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN replace(picture, '*',
                 repeat('#', size - length(picture) + length(replace(picture, '#', ''))));
END $$;

-- A regular expression for the codes that have this format. It does not test the check symbol.
CREATE FUNCTION shortcode._shape(picture text, symbols text) RETURNS text
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN '^' || replace(replace(replace(picture, '*', '#*'), '?', '#'),
                      '#', '[' || replace(symbols, '-', '\-') || ']') || '$';

-- Catches every wrong symbol, and every swap of two neighbours. docs/coupons.md explains the two
-- kinds of arithmetic. Printed codes depend on them, so they must never change.
CREATE FUNCTION shortcode._check_symbol(drawn text, symbols text) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  size integer := length(symbols);
  value integer;
  -- For a size that is twice an odd number:
  half integer := size / 2;
  direction integer := 1;
  total integer := 0;
  -- For any other, which is a power of two times an odd number:
  power integer := size & -size;
  odd integer := size / power;
  polynomial integer := CASE power WHEN 4 THEN 7 WHEN 8 THEN 11 WHEN 16 THEN 19
                                   WHEN 32 THEN 37 WHEN 64 THEN 67 ELSE 0 END;
  low integer := 0;
  high integer := 0;
BEGIN
  IF power = 2 THEN
    FOR place IN 1 .. length(drawn) LOOP
      value := strpos(symbols, substr(drawn, place, 1)) - 1;
      IF value >= half THEN
        total := total + direction * value;
        direction := -direction;
      ELSIF (length(drawn) - place) % 2 = 0 THEN
        total := total + direction * (half - 1 - value);
      ELSE
        total := total + direction * value;
      END IF;
    END LOOP;
    value := (-direction * total % half + half) % half + CASE direction WHEN 1 THEN 0 ELSE half END;
  ELSE
    FOR place IN 1 .. length(drawn) LOOP
      value := strpos(symbols, substr(drawn, place, 1)) - 1;
      low := (low # (value % power)) * 2;
      IF low >= power THEN
        low := low # polynomial;
      END IF;
      high := 2 * (high + value / power) % odd;
    END LOOP;
    value := (odd - high) % odd * power + low;
  END IF;
  RETURN substr(symbols, value + 1, 1);
END $$;

-- Puts the symbols, which end in their check symbol if the format has one, in the marks' places.
CREATE FUNCTION shortcode._fill_in(expanded_picture text, drawn text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN format(replace(replace(expanded_picture, '?', '#'), '#', '%s'),
                VARIADIC string_to_array(drawn, NULL));
END $$;

-- The characters that people take for this one.
CREATE FUNCTION shortcode._twins(typed text) RETURNS text
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN CASE shortcode._fold_case(typed)
  WHEN '0' THEN 'oO' WHEN 'o' THEN '0'
  WHEN '1' THEN 'iIlL' WHEN 'i' THEN '1lL' WHEN 'l' THEN '1iI'
  ELSE '' END;

-- The text in ASCII, without the white space, dashes and invisible marks that only space it out.
CREATE FUNCTION shortcode._squeeze(typed text, symbols text) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  gaps CONSTANT text := translate('-_', symbols, '') || shortcode._white_space()
    || U&'\00AD\058A\05BE\1400\1806\200C\200D\200E\200F\2010\2011\2012\2013\2014\2015\2043\202A'
    || U&'\202B\202C\2060\2066\2067\2068\2069\2212\2E17\2E1A\2E3A\2E3B\2E40\301C\3030\30A0\30FC'
    || U&'\FE31\FE32\FE58\FE63\FF0D';
  squeezed text := translate(typed, gaps, '');
BEGIN
  IF octet_length(squeezed) = length(squeezed) THEN
    RETURN squeezed;
  END IF;
  -- Full-width digits and letters, and the two kinds of Arabic-Indic digits.
  RETURN (
    SELECT translate(squeezed, string_agg(chr(ascii(first_wide) + step), ''),
                               string_agg(chr(ascii(first_plain) + step), ''))
    FROM (VALUES (U&'\FF10', '0', 10), (U&'\FF21', 'A', 26), (U&'\FF41', 'a', 26),
                 (U&'\0660', '0', 10), (U&'\06F0', '0', 10))
           AS runs (first_wide, first_plain, size),
         generate_series(0, size - 1) AS step);
END $$;

-- The symbol that a typed character means: itself, its other case, or its one look-alike.
CREATE FUNCTION shortcode._read_symbol(typed text, symbols text, heeds_case boolean) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  known text := CASE WHEN heeds_case THEN symbols ELSE shortcode._fold_case(symbols) END;
  place integer := strpos(known,
                          CASE WHEN heeds_case THEN typed ELSE shortcode._fold_case(typed) END);
  others text;
  twins text;
BEGIN
  IF place > 0 THEN
    RETURN substr(symbols, place, 1);
  END IF;
  others := translate(symbols, shortcode._twins(typed), '');
  twins := translate(symbols, others, '');
  RETURN CASE WHEN length(twins) = 1 THEN twins END;
END $$;

-- The code as the format would write it, or NULL if the text does not fit.
CREATE FUNCTION shortcode._parse(typed text, picture text, symbols text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  heeds_case boolean := shortcode._has_both_cases(symbols);
  squeezed text;
  expected text := translate(picture, '-_', '');  -- what each character of that must be
  mark text;
  given text;
  drawn text := '';
  size integer;
BEGIN
  typed := shortcode._trim(typed);
  IF octet_length(typed) > 2048 THEN
    RETURN NULL;
  END IF;
  squeezed := shortcode._squeeze(typed, symbols);

  IF strpos(picture, '*') > 0 THEN
    size := length(squeezed) - shortcode._extra_size(expected);
    picture := shortcode._expand(picture, size);
    expected := translate(picture, '-_', '');
  ELSIF length(squeezed) <> length(expected) THEN
    -- People leave out the fixed text at the start.
    expected := substring(expected FROM '#.*');
  END IF;
  IF size < 1 OR length(picture) > 255 OR length(squeezed) <> length(expected) THEN
    RETURN NULL;
  END IF;

  FOR place IN 1 .. length(expected) LOOP
    mark := substr(expected, place, 1);
    given := substr(squeezed, place, 1);
    IF mark IN ('#', '?') THEN
      drawn := drawn || shortcode._read_symbol(given, symbols, heeds_case);
    ELSIF shortcode._fold_case(given) <> shortcode._fold_case(mark)
          AND strpos(shortcode._twins(given), mark) = 0 THEN
      RETURN NULL;
    END IF;
  END LOOP;
  IF drawn IS NULL OR strpos(picture, '?') > 0
                      AND right(drawn, 1) <> shortcode._check_symbol(left(drawn, -1), symbols) THEN
    RETURN NULL;
  END IF;
  RETURN shortcode._fill_in(picture, drawn);
END $$;

---- Finding a space
--
-- A space has a counter: a sequence that its code column owns. That ownership is the only record
-- of the space's table and code column, so a space follows renames, and goes when its table goes.

CREATE VIEW shortcode._places AS
SELECT counter.seqrelid::regclass AS sequence,
       target.oid::regclass AS target,
       code.attname AS code_column,
       target.relowner AS owner,
       target.relkind = 'p' AS is_partitioned
FROM pg_sequence AS counter
JOIN pg_depend AS ownership
  ON ownership.classid = 'pg_class'::regclass AND ownership.objid = counter.seqrelid
 AND ownership.refclassid = 'pg_class'::regclass AND ownership.deptype = 'a'
JOIN pg_class AS target ON target.oid = ownership.refobjid
JOIN pg_attribute AS code
  ON code.attrelid = ownership.refobjid AND code.attnum = ownership.refobjsubid
WHERE target.relkind IN ('r', 'p') AND target.relpersistence <> 't';

-- All that one call knows about a space.
CREATE TYPE shortcode._space AS (
  -- _locate fills in these. The first five are as in shortcode._settings.
  name text,
  sequence regclass,
  settings jsonb,
  counted_at bigint,
  occupied bigint[],
  target regclass,
  code_column name,
  is_partitioned boolean,
  -- _inspect adds these.
  url_column name,
  expiry_column name,
  scope_column name,
  max_length integer,     -- the setting, or less if the column is narrow
  length_ends bigint[],   -- see _length_ends
  index_id oid,           -- the unique index
  index_collation oid,
  lower_collation oid,    -- NULL unless that index is on lower(code), so that case is ignored
  -- _open adds these.
  caller_path text,
  skips_probes boolean    -- whether to use a code without looking for it in the table first
);

CREATE FUNCTION shortcode._built_in_settings() RETURNS jsonb
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN shortcode._default_settings() || '{"ignore_case": true, "expires_column": "expires_at"}';

-- A schema-only dump has no rows, so a space is also described in the comment on its counter.
-- Anyone can write such a comment, so it counts only where there is no row. It can replace the
-- built-in space only if it comes with the rights of the built-in table's owner.
CREATE FUNCTION shortcode._locate_by_comment(space_name text, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  first_user_oid CONSTANT oid := 16384;
  claims regclass[];
BEGIN
  SELECT array_agg(place.sequence) INTO claims
  FROM pg_description AS note JOIN shortcode._places AS place ON place.sequence = note.objoid
  WHERE note.objoid >= first_user_oid AND note.classoid = 'pg_class'::regclass
    AND starts_with(note.description, format('shortcode space {%s:', to_json(space_name)))
    AND (space_name <> 'links' OR pg_has_role(place.owner,
      (SELECT relowner FROM pg_class WHERE oid = 'shortcode.links'::regclass), 'USAGE'));
  IF cardinality(claims) > 1 THEN
    RAISE 'the sequences % all claim space "%"', claims, space_name
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Remove the comment on the wrong one.';
  END IF;
  SELECT space_name, sequence,
         substr(obj_description(sequence, 'pg_class'), length('shortcode space ') + 1)::jsonb
           -> space_name,
         0, '{}', target, code_column, is_partitioned
  INTO space FROM shortcode._places WHERE sequence = claims[1];
END $$;

-- The result has no name if there is no such space.
CREATE FUNCTION shortcode._locate(space_name text, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  SELECT name, sequence, settings, counted_at, occupied, target, code_column, is_partitioned
  INTO space FROM shortcode._settings JOIN shortcode._places USING (sequence)
  WHERE name = space_name;
  IF FOUND THEN
    RETURN;
  END IF;
  -- A built-in table that has rows cannot have been replaced.
  IF space_name <> 'links' OR pg_relation_size('shortcode.links') = 0 THEN
    space := shortcode._locate_by_comment(space_name);
  END IF;
  IF space_name = 'links' AND space.name IS NULL THEN
    space.name := space_name;
    space.sequence := 'shortcode.links_code_seq'::regclass;
    space.settings := shortcode._built_in_settings();
    space.counted_at := 0;
    space.occupied := '{}';
    space.target := 'shortcode.links'::regclass;
    space.code_column := 'code';
  END IF;
END $$;

-- The space's table in a FROM clause. An inheritance child is no part of a space.
CREATE FUNCTION shortcode._source(target regclass, is_partitioned boolean) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN is_partitioned THEN '' ELSE 'ONLY ' END || target::text;
END $$;

CREATE FUNCTION shortcode._collate(collation_id oid) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN ' COLLATE ' || (pg_identify_object('pg_collation'::regclass, collation_id, 0)).identity;
END $$;

-- Turns the expression of a code into that of the unique index. A lookup can use the index only if
-- it has the same collations.
CREATE FUNCTION shortcode._key(code_expression text, index_collation oid, lower_collation oid)
RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN lower_collation IS NULL THEN code_expression
              ELSE 'pg_catalog.lower(' || code_expression
                   || shortcode._collate(lower_collation) || ')'
         END || shortcode._collate(index_collation);
END $$;

-- The collation in which an index's expression takes lower(code), or NULL if it is anything else.
CREATE FUNCTION shortcode._lower_collation(expression text, code_column name, column_collation oid)
RETURNS oid LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- PostgreSQL prints, for example, lower(((code)::text COLLATE "C")).
  given text := translate(replace(expression, '::text', ''), '()', '');
  wanted text := 'lower' || translate(quote_ident(code_column), '()', '');
  rest text := substr(given, length(wanted) + 1);
BEGIN
  IF given = wanted THEN
    RETURN column_collation;
  ELSIF starts_with(given, wanted) AND rest ~ '^ COLLATE (\w+|"[^"]+")(\.(\w+|"[^"]+"))?$' THEN
    RETURN to_regcollation(substr(rest, length(' COLLATE ') + 1));
  END IF;
  RETURN NULL;
END $$;

-- For each length from min_length up, the ticket at which the next length starts. A length serves
-- tickets for max_fill of its codes, less the codes that the table had when it was last counted.
-- So a ticket's length is min_length + width_bucket(ticket, ends).
CREATE FUNCTION shortcode._length_ends(settings jsonb, max_length integer, counted_at bigint = 0,
                                       occupied bigint[] = '{}')
RETURNS bigint[] LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  out_of_reach CONSTANT numeric := 1e18;
  symbol_count numeric := length(shortcode._symbols(settings ->> 'alphabet'));
  max_fill numeric := settings -> 'max_fill';
  ticket numeric := counted_at;
  ends bigint[] := '{}';
BEGIN
  FOR size IN (settings -> 'min_length')::integer .. max_length - 1 LOOP
    ticket := ticket
      + greatest(floor(symbol_count ^ size * max_fill) - coalesce(occupied[size], 0), 0);
    EXIT WHEN ticket > out_of_reach;
    ends := ends || ticket::bigint;
  END LOOP;
  RETURN ends;
END $$;

-- Checks the space against its table as that is now, and adds what the catalogs say. A space with
-- no URLs takes up a column named expires_at only for a caller that wants the expiry.
CREATE FUNCTION shortcode._inspect(INOUT space shortcode._space, wants_expiry boolean = false)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
DECLARE
  ignores_case boolean := space.settings ->> 'ignore_case';  -- NULL if either index will do
  may_find_expiry boolean;
  attribute record;
  missing name[];
  code record;
  scope_number smallint;
  scope_may_be_null boolean;
  candidate record;
BEGIN
  space.url_column := space.settings ->> 'url_column';
  space.expiry_column := space.settings ->> 'expires_column';
  space.scope_column := space.settings ->> 'scope_column';
  space.index_id := NULL;
  may_find_expiry := NOT space.settings ? 'expires_column'
                     AND (wants_expiry OR space.url_column IS NOT NULL);
  missing := ARRAY[space.code_column, space.url_column, space.expiry_column, space.scope_column];

  FOR attribute IN
    SELECT attname, attnum, attnotnull, attcollation,
           coalesce(nullif(typbasetype, 0), atttypid) AS base_type,
           nullif(greatest(atttypmod, typtypmod), -1) - 4 AS width  -- of a varchar(n)
    FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
    WHERE attrelid = space.target AND attnum > 0 AND attname = ANY (missing || 'expires_at'::name)
  LOOP
    missing := array_remove(missing, attribute.attname);
    IF attribute.attname = space.code_column THEN
      code := attribute;
    ELSIF attribute.attname = space.scope_column THEN
      scope_number := attribute.attnum;
      scope_may_be_null := NOT attribute.attnotnull;
    ELSIF may_find_expiry AND attribute.attname = 'expires_at' THEN
      space.expiry_column := attribute.attname;
    END IF;
    IF attribute.attname IN (space.code_column, space.url_column)
         AND attribute.base_type NOT IN ('text'::regtype, 'varchar'::regtype)
       OR attribute.attname = space.expiry_column
         AND attribute.base_type NOT IN ('timestamptz'::regtype, 'timestamp'::regtype,
                                         'date'::regtype) THEN
      RAISE 'column "%" of % has the wrong type', attribute.attname, space.target
        USING ERRCODE = 'datatype_mismatch',
              HINT = 'A code or a URL needs text or varchar. An expiry needs a timestamp or date.';
    END IF;
  END LOOP;
  missing := array_remove(missing, NULL);
  IF missing <> '{}' THEN
    RAISE 'column "%" of table % does not exist', missing[1], space.target
      USING ERRCODE = 'undefined_column',
            HINT = 'Name it with url_column, expires_column or scope_column.';
  END IF;
  space.max_length := least(
    (space.settings -> 'max_length')::integer,
    least(code.width, 255) - coalesce(shortcode._extra_size(space.settings ->> 'format'), 0));
  space.length_ends := shortcode._length_ends(space.settings, space.max_length, space.counted_at,
                                              space.occupied);

  -- A unique index on the code or on lower(code), and also on the scope if there is one. An
  -- expression has the column number 0. An index on the code itself is preferred.
  FOR candidate IN
    SELECT indexrelid, indkey, indcollation, pg_get_expr(indexprs, indrelid) AS expression,
           CASE WHEN indkey[0] = scope_number THEN 1 ELSE 0 END AS code_place
    FROM pg_index
    WHERE indrelid = space.target AND indisunique AND indisvalid AND indimmediate
      AND indpred IS NULL AND indnkeyatts = 1 + num_nonnulls(scope_number)
      AND (scope_number IS NULL OR scope_number IN (indkey[0], indkey[1])
                                   AND (indnullsnotdistinct OR NOT scope_may_be_null))
  LOOP
    IF candidate.indkey[candidate.code_place] = code.attnum AND ignores_case IS NOT TRUE THEN
      space.lower_collation := NULL;
    ELSIF ignores_case IS NOT FALSE AND space.index_id IS NULL THEN
      space.lower_collation := shortcode._lower_collation(candidate.expression, space.code_column,
                                                          code.attcollation);
      CONTINUE WHEN space.lower_collation IS NULL;
    ELSE
      CONTINUE;
    END IF;
    space.index_id := candidate.indexrelid;
    space.index_collation := candidate.indcollation[candidate.code_place];
  END LOOP;
  IF space.index_id IS NULL THEN
    RAISE 'table % has no unique index on its codes', space.target
      USING ERRCODE = 'object_not_in_prerequisite_state',
            DETAIL = 'If they are unique only within another column, name it with scope_column.',
            HINT = format('Run: CREATE UNIQUE INDEX ON %s (%s%s)%s;', space.target,
              quote_ident(space.scope_column) || ', ',
              format(CASE WHEN ignores_case THEN 'lower(%I COLLATE "C")' ELSE '%I' END,
                     space.code_column),
              CASE WHEN scope_may_be_null THEN ' NULLS NOT DISTINCT' END);
  END IF;
END $$;

---- Knowing the caller
--
-- Whoever may fill a space's table must be able to move its counter and to renew its layout, and
-- nobody else. So the functions that do those things run with the installer's rights, and check
-- the caller's. Such a function cannot see who called it. But it takes a value of this domain, and
-- PostgreSQL checks a domain as the role that makes the value. The value also holds the time of its
-- statement, so one that is kept for later is of no use.

-- Eight bytes of time, and then the name of the role. It is no composite type, because PL/pgSQL
-- would check that again, as the installer.
CREATE DOMAIN shortcode._caller AS bytea CONSTRAINT is_me_now
  CHECK (VALUE = timestamptz_send(statement_timestamp()) || convert_to(current_user, 'UTF8'));

CREATE FUNCTION shortcode._me() RETURNS shortcode._caller VOLATILE
RETURN (timestamptz_send(statement_timestamp())
        || convert_to(current_user, 'UTF8'))::shortcode._caller;

-- The caller's role, or NULL if the value is from another statement.
CREATE FUNCTION shortcode._role_of(caller bytea) RETURNS name STABLE
RETURN CASE WHEN substr(caller, 1, 8) = timestamptz_send(statement_timestamp())
            THEN convert_from(substr(caller, 9), 'UTF8')::name END;

CREATE FUNCTION shortcode._deny(target regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'permission denied for table %', target USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE FUNCTION shortcode._may_fill(role name, target regclass, code_column name)
RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN has_any_column_privilege(role, target, 'INSERT')
      OR has_column_privilege(role, target, code_column, 'UPDATE');
END $$;

CREATE FUNCTION shortcode._locate_to_fill(caller shortcode._caller, space_name text,
                                          OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  space := shortcode._locate(space_name);
  IF shortcode._may_fill(shortcode._role_of(caller), space.target, space.code_column)
     IS NOT TRUE THEN
    PERFORM shortcode._deny(space.target);
  END IF;
END $$;

---- Opening a space
--
-- Inspecting a table takes longer than reading or writing a row. So shortcode._settings remembers
-- the result, as the space's layout. A layout holds names and numbers, and never SQL. It counts
-- only while the index and the columns that it was made from are as they were. Otherwise the call
-- inspects the table, and a call that writes renews the layout.

-- The spaces whose layouts hold. An index gets a new id when it is rebuilt, and when the type of
-- one of its columns changes. After a restore, the id may be another index's. A counter that is
-- gone has no file.
CREATE VIEW shortcode._remembered AS
SELECT name, sequence, settings, counted_at, occupied, layout FROM shortcode._settings
WHERE (layout).index_id::regclass::text = ANY ((layout).index_names)
  AND pg_relation_filenode(sequence) IS NOT NULL
  AND (layout).column_facts = ARRAY(
    SELECT ARRAY[attnum, atttypid::integer, attnotnull::integer] FROM pg_attribute
    WHERE attrelid = (layout).target AND attname = ANY ((layout).column_names) ORDER BY attname);

-- Only these two collations have the same ids on every server, so only they can be remembered.
CREATE FUNCTION shortcode._can_have_layout(space shortcode._space) RETURNS boolean
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN ARRAY[space.index_collation, coalesce(space.lower_collation, space.index_collation)]
       <@ ARRAY['"default"'::regcollation::oid, '"C"'::regcollation::oid];

CREATE FUNCTION shortcode._layout_of(space shortcode._space, OUT layout shortcode._layout)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT shortcode._can_have_layout(space) THEN
    RETURN;
  END IF;
  SELECT space.target, space.code_column, space.is_partitioned, space.url_column,
         space.expiry_column, space.scope_column, space.max_length, space.length_ends,
         space.index_id, space.index_collation, space.lower_collation
  INTO layout;
  layout.index_names := (SELECT ARRAY[oid::regclass::text, quote_ident(relname)]
                         FROM pg_class WHERE oid = space.index_id);
  layout.index_key := pg_get_indexdef(space.index_id, 1, false);
  layout.column_names := ARRAY[space.code_column, space.url_column, space.expiry_column,
                               space.scope_column, 'expires_at'];
  layout.column_facts := ARRAY(
    SELECT ARRAY[attnum, atttypid::integer, attnotnull::integer] FROM pg_attribute
    WHERE attrelid = space.target AND attname = ANY (layout.column_names) ORDER BY attname);
  SELECT collname INTO layout.plain_collation FROM pg_collation
  WHERE oid = space.index_collation AND oid = coalesce(space.lower_collation, oid)
    AND space.scope_column IS NULL;
  IF layout.plain_collation IS NOT NULL AND space.settings ->> 'format' IS NULL
     AND NOT space.settings ? 'blocked' AND space.settings -> 'schemes' ?& '{http,https}' THEN
    layout.plain_symbols := shortcode._symbols(space.settings ->> 'alphabet');
  END IF;
  layout.min_length := space.settings -> 'min_length';
END $$;

-- If another transaction has locked the space's row, a later call renews the layout.
CREATE FUNCTION shortcode._remember(caller shortcode._caller, space_name text) RETURNS void
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space := shortcode._locate_to_fill(caller, space_name);
BEGIN
  PERFORM FROM shortcode._settings WHERE name = space_name AND sequence = space.sequence
  FOR UPDATE SKIP LOCKED;
  IF FOUND THEN
    -- The settings may have changed just before the lock, hence the second look.
    space := shortcode._inspect(shortcode._locate_to_fill(caller, space_name));
    UPDATE shortcode._settings SET layout = shortcode._layout_of(space) WHERE name = space_name;
  END IF;
END $$;

-- The planner's settings make the catalog queries keep one plan, by index.
CREATE FUNCTION shortcode._open_afresh(space_name text, purpose text, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  IF space_name IS NULL THEN
    PERFORM shortcode._refuse_null('space');
  END IF;
  space := shortcode._locate(space_name);
  IF space.name IS NULL THEN
    RAISE 'space "%" does not exist', left(space_name, 63) USING ERRCODE = 'undefined_object';
  END IF;
  space := shortcode._inspect(space, wants_expiry => purpose = 'lookup');

  -- Above READ COMMITTED, renewing the layout could fail with 40001.
  IF purpose IN ('insert', 'guard') AND shortcode._is_read_committed()
     AND current_setting('transaction_read_only') = 'off'
     AND has_table_privilege(space.target, 'INSERT') AND shortcode._can_have_layout(space)
     AND EXISTS (SELECT FROM shortcode._settings WHERE name = space_name) THEN
    -- A migration may lock the table and then the space's row, so this keeps the same order.
    EXECUTE format('LOCK ONLY %s IN ROW EXCLUSIVE MODE', space.target);
    PERFORM shortcode._remember(shortcode._me(), space_name);
  END IF;
END $$;

-- Every call starts here. Its purpose is 'read', 'lookup', 'insert', 'update' or 'guard', and says
-- which rights it needs. The guard needs none beyond those of the statement that it serves.
CREATE FUNCTION shortcode._open(space_name text, purpose text, caller_path text,
                                OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  SELECT name, sequence, settings, counted_at, occupied, (layout).target, (layout).code_column,
         (layout).is_partitioned, (layout).url_column, (layout).expiry_column,
         (layout).scope_column, (layout).max_length, (layout).length_ends, (layout).index_id,
         (layout).index_collation, (layout).lower_collation
  INTO space FROM shortcode._remembered WHERE name = space_name;
  -- In a space with no URLs, only lookup looks for an expiry column that the settings do not name.
  IF NOT FOUND OR purpose = 'lookup' AND space.url_column IS NULL
                  AND NOT space.settings ? 'expires_column' THEN
    space := shortcode._open_afresh(space_name, purpose);
  END IF;
  space.caller_path := caller_path;
  space.skips_probes := false;
  IF purpose <> 'guard' AND NOT has_column_privilege(space.target, space.code_column, 'SELECT')
     OR purpose IN ('insert', 'update')
        AND NOT has_column_privilege(space.target, space.code_column, purpose) THEN
    PERFORM shortcode._deny(space.target);
  END IF;
END $$;

-- Runs a statement on a user's table, and gives the first column of its rows. The table's triggers
-- and policies expect the caller's search_path, so the statement must qualify every name. It reads
-- the last four arguments as $1 to $4. The SET clause undoes the change of search_path. Compiling
-- a bulk statement with JIT would take longer than running it.
CREATE FUNCTION shortcode._run(caller_path text, statement text, value text, codes text[] = NULL,
                               texts text[] = NULL, expiry timestamptz = NULL)
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  results text[] := '{}';
  result text;
BEGIN
  caller_path := pg_catalog.set_config('search_path', caller_path, true);
  FOR result IN EXECUTE statement USING value, codes, texts, expiry LOOP
    results := pg_catalog.array_append(results, result);
  END LOOP;
  RETURN results;
END $$;

---- Finding a row

CREATE FUNCTION shortcode._type_name(type_id oid) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN (SELECT schema || '.' || name FROM pg_identify_object('pg_type'::regclass, type_id, 0));

-- One scope of a space: a condition on the row "stored", and the value that it reads from $1.
CREATE TYPE shortcode._scope AS (condition text, value text);

-- A scope that is not given is the column's default. Junk gets the condition "false". The
-- condition is NULL if the scope cannot be known.
CREATE FUNCTION shortcode._choose_scope(space shortcode._space, value text, is_given boolean)
RETURNS shortcode._scope LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope record;
BEGIN
  IF space.scope_column IS NULL THEN
    RAISE 'a scope was given, but space "%" has no scope_column', space.name
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  SELECT coalesce(pg_get_expr(adbin, adrelid), pg_get_expr(typdefaultbin, 0)) AS default_expression,
         attnotnull OR typnotnull AS is_required,
         shortcode._type_name(coalesce(nullif(typbasetype, 0), atttypid)) AS type_name,
         coalesce((SELECT opcnamespace::regnamespace
                   FROM pg_opclass JOIN pg_am ON pg_am.oid = opcmethod
                   WHERE opcdefault AND amname = 'btree' AND opcintype IN (atttypid, typbasetype)),
                  'pg_catalog') AS operator_schema
  INTO scope
  FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  WHERE attrelid = space.target AND attname = space.scope_column;

  IF NOT is_given AND scope.default_expression NOT LIKE 'nextval(%' THEN
    EXECUTE format('SELECT (%s)::text', scope.default_expression) INTO value;
  ELSIF NOT is_given AND scope.is_required THEN
    RETURN (NULL::text, NULL::text);
  END IF;
  IF value IS NULL THEN
    RETURN (format('stored.%I IS NULL', space.scope_column), value);
  END IF;

  BEGIN
    EXECUTE format('SELECT $1::%s', scope.type_name) USING value;
  EXCEPTION WHEN data_exception THEN
    RETURN ('false'::text, value);
  END;
  RETURN (format('stored.%1$I::%2$s OPERATOR(%3$s.=) $1::%2$s',
                 space.scope_column, scope.type_name, scope.operator_schema), value);
END $$;

-- The scope in which a reader looks. It is NULL in a space with no scopes.
CREATE FUNCTION shortcode._scope_to_read(space shortcode._space, value text)
RETURNS shortcode._scope LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope shortcode._scope := shortcode._choose_scope(space, value, value IS NOT NULL);
BEGIN
  IF scope.condition IS NULL THEN
    RAISE 'space "%" needs a scope', space.name USING ERRCODE = 'invalid_parameter_value';
  END IF;
  RETURN scope;
END $$;

-- The end of a query, for the rows of a scope whose code equals an expression.
CREATE FUNCTION shortcode._rows_with_code(space shortcode._space, code_expression text,
                                          scope_condition text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN format('FROM %s AS stored WHERE %s OPERATOR(pg_catalog.=) %s %s',
                shortcode._source(space.target, space.is_partitioned),
                shortcode._key('stored.' || quote_ident(space.code_column), space.index_collation,
                               space.lower_collation),
                shortcode._key(code_expression, space.index_collation, space.lower_collation),
                'AND ' || scope_condition);
END $$;

CREATE TYPE shortcode._link AS (code text, url text, expires_at timestamptz);

-- The row that has this very code. Like _run, it reads the table under the caller's search_path.
CREATE FUNCTION shortcode._read(space shortcode._space, code text, scope shortcode._scope,
                                wants_link boolean, OUT link shortcode._link)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  query text;
BEGIN
  query := format('SELECT stored.%I, %s, %s %s', space.code_column,
    coalesce(CASE WHEN wants_link THEN 'stored.' || quote_ident(space.url_column) END, 'NULL'),
    coalesce(CASE WHEN wants_link THEN 'stored.' || quote_ident(space.expiry_column) END, 'NULL'),
    shortcode._rows_with_code(space, '$2', scope.condition));
  space.caller_path := pg_catalog.set_config('search_path', space.caller_path, true);
  EXECUTE query INTO link USING scope.value, code;
END $$;

-- Tries these readings until one has a row: the text as it is, then without the white space around
-- it, then without each mark that may follow a link in a sentence, and last as the format reads it.
CREATE FUNCTION shortcode._find(space shortcode._space, typed text, scope_value text,
                                wants_link boolean, OUT status text, OUT code text, OUT url text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  marks CONSTANT text := '.,;:!?)/';
  scope shortcode._scope;
  link shortcode._link;
  parsed text;
BEGIN
  IF space.scope_column IS NOT NULL OR scope_value IS NOT NULL THEN
    scope := shortcode._scope_to_read(space, scope_value);
  END IF;
  -- No code is longer than 255 bytes, so a longer tail of marks need not be tried one by one.
  IF octet_length(typed) > 255 THEN
    typed := left(typed, length(rtrim(typed, marks || shortcode._white_space())) + 255);
  END IF;

  WHILE typed <> '' LOOP
    IF octet_length(typed) <= 255 THEN
      link := shortcode._read(space, typed, scope, wants_link);
      EXIT WHEN link.code IS NOT NULL;
    END IF;
    IF shortcode._trim(typed) <> typed THEN
      typed := shortcode._trim(typed);
    ELSE
      EXIT WHEN strpos(marks, right(typed, 1)) = 0;
      typed := left(typed, -1);
    END IF;
  END LOOP;

  IF link.code IS NULL AND space.settings ->> 'format' IS NOT NULL THEN
    parsed := shortcode._parse(typed, space.settings ->> 'format',
                               shortcode._symbols(space.settings ->> 'alphabet'));
    IF parsed IS NULL THEN
      status := 'mistyped';
      RETURN;
    END IF;
    link := shortcode._read(space, parsed, scope, wants_link);
  END IF;

  code := link.code;
  IF code IS NULL THEN
    status := 'unknown';
  ELSIF link.expires_at <= statement_timestamp() THEN
    status := 'expired';
  ELSE
    status := 'live';
    url := link.url;
  END IF;
END $$;

CREATE FUNCTION shortcode._refuse_urls(space_name text) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'space "%" has no URL column', space_name USING ERRCODE = 'invalid_parameter_value';
END $$;

CREATE FUNCTION shortcode._resolve(space shortcode._space, typed text, scope_value text)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.url_column IS NULL THEN
    PERFORM shortcode._refuse_urls(space.name);
  END IF;
  RETURN (shortcode._find(space, typed, scope_value, wants_link => true)).url;
END $$;

---- Checking the URLs and aliases that people type

-- Recognises most http and https URLs with one test. They need no other, except of their scheme.
CREATE FUNCTION shortcode._is_ordinary_url(url text) RETURNS boolean IMMUTABLE
RETURN octet_length(url) <= 65536
   AND url COLLATE "C" ~ '^https?://(?:[A-Za-z0-9-]+\.)+[A-Za-z]+(?:/?|(?:/[!-.0-~]|[?#])[!-~]*)$';

-- Why a URL's scheme is refused, or NULL.
CREATE FUNCTION shortcode._scheme_fault(url text, schemes jsonb) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  no_scheme CONSTANT text := 'has no scheme. Start it with a scheme, such as "https://"';
  scheme text := split_part(url, ':', 1);
  folded text := shortcode._fold_case(scheme);
  -- "localhost:3000/page" has the form of a scheme, but its writer left the scheme out.
  has_port boolean := url ~ '^[^:]*:[0-9]{1,5}([/?#]|$)';
BEGIN
  IF url !~ '^[A-Za-z][A-Za-z0-9+.-]*:' THEN
    RETURN no_scheme;
  ELSIF schemes ? folded THEN
    RETURN NULL;
  ELSIF NOT schemes ? '*' THEN
    RETURN CASE WHEN has_port THEN no_scheme
                ELSE format('has the scheme "%s", which is not among %s', left(scheme, 60),
                            array_to_string(shortcode._text_array(schemes), ', ')) END;
  END IF;

  -- Any scheme will do, but "example.com:8080" and "C:\page.html" have none. "tel:112" has one.
  IF length(scheme) = 1
     OR has_port AND (scheme LIKE '%.%' OR folded = 'localhost' OR url !~ ':[0-9]+$') THEN
    RETURN no_scheme;
  ELSIF folded IN ('javascript', 'vbscript', 'data', 'blob', 'file') THEN
    RETURN format('has the scheme "%s", which "*" does not allow', scheme);
  END IF;
  RETURN NULL;
END $$;

-- Why the host or the port of an http or https URL is refused, or NULL.
CREATE FUNCTION shortcode._host_fault(url text) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  authority text := split_part(translate(split_part(url, '//', 2), '?#', '//'), '/', 1);
  host text := regexp_replace(authority, '^[^@ \\]*@|:[0-9]*$', '', 'g');
  port text := CASE WHEN authority ~ ':[0-9]+$' THEN ltrim(split_part(authority, ':', -1), '0') END;
BEGIN
  RETURN CASE
    WHEN url !~ '^[^:]*://' OR host = '' THEN
      'has no host'
    WHEN url ~* '^[^:]*://([^/?#]*https?|[a-z]+:):?//' THEN
      'is malformed: it has a second scheme'
    WHEN host !~ '^(\[[0-9A-Fa-f:.]+\]|([A-Za-z0-9_~%\xa1-\x10ffff-]+(\.|$))+)$' THEN
      'is malformed: its host is no name or address'
    WHEN port = '' OR length(port) > 5 OR lpad(port, 5, '0') COLLATE "C" > '65535' THEN
      'is malformed: the port is not a number from 1 to 65535'
  END;
END $$;

-- Gives the URL as it is stored. An error calls it by the name in "subject".
CREATE FUNCTION shortcode._check_url(typed text, schemes jsonb, subject text = 'URL') RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  url text;
  fault text;
BEGIN
  IF shortcode._is_ordinary_url(typed) AND schemes ? split_part(typed, ':', 1) THEN
    RETURN typed;
  ELSIF typed IS NULL THEN
    PERFORM shortcode._refuse_null(CASE subject WHEN 'URL' THEN 'url' ELSE subject END);
  END IF;
  url := shortcode._trim(typed);
  IF octet_length(url) > 65536 THEN
    RAISE '% is too long: the limit is 65536 bytes', subject
      USING ERRCODE = 'program_limit_exceeded';
  END IF;
  fault := CASE WHEN url = '' THEN 'is empty'
                WHEN url ~ '[\x01-\x1f\x7f-\x9f]' THEN 'contains a control character'
                ELSE shortcode._scheme_fault(url, schemes) END;
  IF fault IS NULL AND url ~* '^https?:' THEN
    fault := shortcode._host_fault(url);
  END IF;
  IF fault IS NOT NULL THEN
    RAISE '% %', subject, fault USING ERRCODE = 'invalid_parameter_value';
  END IF;
  RETURN url;
END $$;

-- A pattern for the whole text. Options such as (?i) must stay first, and (?x) may end in a remark.
CREATE FUNCTION shortcode._anchor(pattern text) RETURNS text
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN regexp_replace(pattern, '^(\(\?[a-z]+\))?', '\1^(?:')
       || CASE WHEN pattern ~ '^\(\?[a-z]*x' THEN E'\n)$' ELSE ')$' END;

-- The guard cannot tell an alias from a code of ours, so such a code need not match alias_pattern.
CREATE FUNCTION shortcode._could_be_drawn(space shortcode._space, code text) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  picture text := coalesce(space.settings ->> 'format', '*');
  size integer := length(code) - shortcode._extra_size(picture);
BEGIN
  RETURN size BETWEEN (space.settings -> 'min_length')::integer AND space.max_length
     AND code ~ shortcode._shape(picture, shortcode._symbols(space.settings ->> 'alphabet'));
END $$;

CREATE FUNCTION shortcode._check_alias(space shortcode._space, alias text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  pattern text := space.settings ->> 'alias_pattern';
  forbidden text := CASE WHEN pattern IS NULL THEN '[^A-Za-z0-9_-]'
                         ELSE '[\x01-\x1f\x7f-\x9f' || shortcode._white_space() || ']' END;
  invalid text := substring(left(alias, 255) FROM forbidden);
BEGIN
  IF alias = '' THEN
    RAISE 'a code cannot be empty'
      USING ERRCODE = 'invalid_text_representation', HINT = 'Pass NULL to give no code.';
  ELSIF invalid IS NOT NULL THEN
    RAISE 'invalid character "%" in code "%"', invalid, left(alias, 60)
      USING ERRCODE = 'invalid_text_representation';
  ELSIF octet_length(alias) > 255 THEN
    RAISE 'a code cannot be longer than 255 bytes' USING ERRCODE = 'string_data_right_truncation';
  ELSIF pattern IS NOT NULL AND alias !~ shortcode._anchor(pattern)
        AND NOT shortcode._could_be_drawn(space, alias) THEN
    RAISE 'alias "%" does not match the space''s pattern', alias
      USING ERRCODE = 'invalid_text_representation';
  ELSIF space.settings -> 'reserved' ? shortcode._fold_case(alias) THEN
    RAISE 'alias "%" is a reserved word', alias USING ERRCODE = 'reserved_name';
  END IF;
END $$;

-- Raises the error that the column's type would: for a narrow varchar, or for a domain's check.
CREATE FUNCTION shortcode._check_fit(space shortcode._space, column_name name, value text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  column_type text;
BEGIN
  SELECT format_type(atttypid, atttypmod) INTO column_type FROM pg_attribute
  WHERE attrelid = space.target AND attname = column_name AND atttypid <> 'text'::regtype;
  IF FOUND THEN
    PERFORM shortcode._run(space.caller_path,
      format('SELECT * FROM pg_catalog.jsonb_to_record($1::pg_catalog.jsonb) AS given (value %s)',
             column_type),
      jsonb_build_object('value', value)::text);
  END IF;
END $$;

CREATE FUNCTION shortcode._url_problem(space shortcode._space, url text,
                                       OUT error_code text, OUT message text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.url_column IS NULL THEN
    PERFORM shortcode._refuse_urls(space.name);
  END IF;
  BEGIN
    url := shortcode._check_url(url, space.settings -> 'schemes');
    PERFORM shortcode._check_fit(space, space.url_column, url);
  EXCEPTION WHEN data_exception OR integrity_constraint_violation OR program_limit_exceeded THEN
    error_code := SQLSTATE;
    message := SQLERRM;
  END;
END $$;

CREATE FUNCTION shortcode._alias_problem(space shortcode._space, alias text, scope_value text,
                                         OUT error_code text, OUT message text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope shortcode._scope;
BEGIN
  IF space.scope_column IS NOT NULL OR scope_value IS NOT NULL THEN
    scope := shortcode._scope_to_read(space, scope_value);
  END IF;
  BEGIN
    PERFORM shortcode._check_alias(space, alias);
    PERFORM shortcode._check_fit(space, space.code_column, alias);
  EXCEPTION WHEN data_exception OR integrity_constraint_violation OR reserved_name THEN
    error_code := SQLSTATE;
    message := SQLERRM;
    RETURN;
  END;
  IF (shortcode._read(space, alias, scope, wants_link => false)).code IS NOT NULL THEN
    error_code := '23505';  -- unique_violation
    message := format('alias "%s" is already taken', alias);
  END IF;
END $$;

---- Counting codes
--
-- Each new code takes a ticket from its space's counter, and the ticket decides the code's length.
-- Uniqueness never depends on the counter: the unique index sees to that.

-- Takes a ticket, which counts from 0. A rollback does not give it back.
--
-- nextval would change what lastval() gives after the caller's INSERT, and setval does not. Two
-- sessions that call setval at the same moment may count as one, which only delays growth a little.
-- A counter from before release 1.2.0 may lack the right that setval needs.
CREATE FUNCTION shortcode._next_ticket(counter regclass, keeps_lastval boolean)
RETURNS bigint VOLATILE
RETURN CASE WHEN keeps_lastval AND has_sequence_privilege(counter, 'UPDATE')
            THEN setval(counter, coalesce(pg_sequence_last_value(counter), 0) + 1)
            ELSE nextval(counter) END - 1;

-- Gives the first of the tickets.
CREATE FUNCTION shortcode._take_tickets(caller shortcode._caller, space_name text, count integer,
                                        keeps_lastval boolean = false)
RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  counter regclass;
  first_ticket bigint;
  later_ticket bigint;
BEGIN
  -- A layout shows more quickly what _locate_to_fill would find.
  SELECT sequence INTO counter FROM shortcode._settings
  WHERE name = space_name
    AND has_any_column_privilege(shortcode._role_of(caller), (layout).target, 'INSERT');
  IF NOT FOUND THEN
    counter := (shortcode._locate_to_fill(caller, space_name)).sequence;
  END IF;
  first_ticket := shortcode._next_ticket(counter, keeps_lastval);
  FOR taken IN 2 .. count LOOP
    later_ticket := shortcode._next_ticket(counter, keeps_lastval);
  END LOOP;
  RETURN first_ticket;
END $$;

-- The counter is behind the count after TRUNCATE ... RESTART IDENTITY, and the count is then void.
CREATE FUNCTION shortcode._ends_for(ticket bigint, settings jsonb, max_length integer,
                                    counted_at bigint, length_ends bigint[])
RETURNS bigint[]
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN ticket < counted_at THEN shortcode._length_ends(settings, max_length)
              ELSE length_ends END;
END $$;

-- How many tickets, from this one on, have its length. NULL if there is no end to them.
CREATE FUNCTION shortcode._tickets_left(ticket bigint, length_ends bigint[]) RETURNS bigint
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN length_ends[width_bucket(ticket, length_ends) + 1] - ticket;
END $$;

-- Takes a ticket, and gives its length. If clashes have shown a length to be crowded, its tickets
-- are used up, so that later calls do not try that length again.
CREATE FUNCTION shortcode._next_length(space shortcode._space, crowded_size integer,
                                       keeps_lastval boolean)
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ticket bigint := shortcode._take_tickets(shortcode._me(), space.name, 1, keeps_lastval);
  ends bigint[] := shortcode._ends_for(ticket, space.settings, space.max_length, space.counted_at,
                                       space.length_ends);
  min_length integer := space.settings -> 'min_length';
  tickets_left bigint;
BEGIN
  WHILE min_length + width_bucket(ticket, ends) <= crowded_size LOOP
    tickets_left := shortcode._tickets_left(ticket, ends);
    IF tickets_left IS NULL THEN
      RETURN crowded_size + 1;
    END IF;
    PERFORM shortcode._take_tickets(shortcode._me(), space.name,
                                    least(tickets_left, 100000)::integer, keeps_lastval);
    ticket := ticket + tickets_left;
  END LOOP;
  RETURN min_length + width_bucket(ticket, ends);
END $$;

---- Choosing codes

-- The index of the fragments that a space blocks. A space that is known only from its comment has
-- none stored.
CREATE FUNCTION shortcode._fragments(space_name text, settings jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT settings ? 'blocked' THEN
    RETURN shortcode._default_fragments();
  END IF;
  RETURN coalesce((SELECT fragments FROM shortcode._settings WHERE name = space_name),
                  shortcode._index_fragments(shortcode._text_array(settings -> 'blocked')));
END $$;

-- Whether a spreadsheet would take a code in lower case for a number, a date or a truth value. The
-- test of its start only spares most codes the slower ones.
CREATE FUNCTION shortcode._looks_like_value(code text) RETURNS boolean IMMUTABLE
RETURN (code COLLATE "C" < 'a' OR strpos(
         'tru fal jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun',
         left(code, 3)) > 0)
   AND code COLLATE "C" ~ ('^(?:true|false|(?:[0-9](?:e|t|am?|pm?|st|nd|rd|th)?|(?:jan|feb|ma[ry]|'
                           'apr|ju[nl]|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*)+)$')
   AND code COLLATE "C" ~ '[0-9]|^true$|^false$';

-- Makes codes from strings of symbols that have one length. It leaves out those that hold a blocked
-- fragment, are reserved, or would not survive a spreadsheet. "fragments" is an argument, and no
-- variable, because assigning it would copy the whole index.
CREATE FUNCTION shortcode._make_codes(settings jsonb, fragments jsonb, draws text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  picture text := shortcode._expand(settings ->> 'format', length(draws[1]));
  reserved jsonb := settings -> 'reserved';
  shortest integer := coalesce((fragments -> '')::integer, 1);
  -- Whoever lists the symbols, as for a PIN, wants all of their codes.
  avoids_values boolean := NOT starts_with(settings ->> 'alphabet', 'symbols:');
  codes text[] := '{}';
  code text;
  folded text;
BEGIN
  <<each_draw>>
  FOREACH code IN ARRAY draws LOOP
    IF strpos(picture, '?') > 0 THEN
      code := code || shortcode._check_symbol(code, shortcode._symbols(settings ->> 'alphabet'));
    END IF;
    folded := shortcode._fold_case(code);
    FOR start IN 1 .. octet_length(code) - shortest + 1 LOOP
      CONTINUE WHEN NOT fragments ? substr(folded, start, shortest);
      FOR size IN shortest .. octet_length(code) - start + 1 LOOP
        EXIT WHEN NOT fragments ? substr(folded, start, size);
        CONTINUE each_draw WHEN (fragments -> substr(folded, start, size))::boolean;
      END LOOP;
    END LOOP;

    IF picture IS NOT NULL THEN
      code := shortcode._fill_in(picture, code);
      folded := shortcode._fold_case(code);
    END IF;
    CONTINUE WHEN reserved ? folded OR avoids_values AND octet_length(code) >= 4
                                       AND shortcode._looks_like_value(folded);
    codes := codes || code;
  END LOOP;
  RETURN codes;
END $$;

-- That many random codes, which need not differ. There are fewer only if the word lists rule out
-- nearly all the codes of the length.
CREATE FUNCTION shortcode._draw(settings jsonb, fragments jsonb, size integer, count integer)
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := shortcode._symbols(settings ->> 'alphabet');
  unused text := '';
  draws text[];
  allowed text[];
  codes text[] := '{}';
  misses integer := 0;
BEGIN
  WHILE cardinality(codes) < count AND misses < 1000 LOOP
    draws := '{}';
    -- After a miss it draws more, so that a strict word list takes few rounds.
    FOR drawn IN 1 .. count - cardinality(codes) + misses LOOP
      WHILE octet_length(unused) < size LOOP
        unused := unused || shortcode._random_symbols(symbols);
      END LOOP;
      draws := draws || left(unused, size);
      unused := substr(unused, size + 1);
    END LOOP;
    allowed := shortcode._make_codes(settings, fragments, draws);
    misses := CASE WHEN allowed = '{}' THEN cardinality(draws) + misses ELSE 0 END;
    codes := codes || allowed;
  END LOOP;
  RETURN codes[:count];
END $$;

-- Those of the codes that the caller cannot see in the table, in their order.
CREATE FUNCTION shortcode._untaken(space shortcode._space, scope shortcode._scope, codes text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.skips_probes THEN
    RETURN codes;
  END IF;
  -- OFFSET 0 keeps the planner to one look into the index for each code.
  RETURN shortcode._run(space.caller_path,
    format('SELECT candidate FROM pg_catalog.unnest($2) AS candidates (candidate)
            WHERE NOT EXISTS (SELECT %s OFFSET 0)',
           shortcode._rows_with_code(space, 'candidates.candidate', scope.condition)),
    scope.value, codes);
END $$;

-- When draws keep clashing at the last length, and that is small: any code that is free.
CREATE FUNCTION shortcode._sweep(space shortcode._space, scope shortcode._scope, excluded text[])
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := shortcode._symbols(space.settings ->> 'alphabet');
  draws text[] := '{""}';
  codes text[] := '{}';
BEGIN
  IF length(symbols)::numeric ^ space.max_length <= 2 ^ 16 THEN
    FOR size IN 1 .. space.max_length LOOP
      draws := ARRAY(SELECT start || symbol
                     FROM unnest(draws) AS start, string_to_table(symbols, NULL) AS symbol);
      CONTINUE WHEN size < (space.settings -> 'min_length')::integer;
      codes := codes || shortcode._make_codes(space.settings,
        shortcode._fragments(space.name, space.settings), draws);
    END LOOP;
    codes := ARRAY(SELECT unnest(codes) EXCEPT SELECT unnest(excluded));
    codes := shortcode._untaken(space, scope, codes);
  END IF;
  IF codes = '{}' THEN
    RAISE 'space "%" is full, or too full to find a free code', space.name
      USING ERRCODE = 'sequence_generator_limit_exceeded',
            HINT = CASE WHEN strpos(space.settings ->> 'format', '*') = 0
              THEN 'Use another space with a longer format, or delete rows to free their codes.'
              ELSE 'Raise max_length or max_attempts, or delete rows to free their codes.' END;
  END IF;
  RETURN (SELECT code FROM unnest(codes) AS code ORDER BY gen_random_uuid() LIMIT 1);
END $$;

-- The next code to try for a row, given the codes that have clashed for it. Five clashes in a row
-- end a length. It gives NULL when it is time to sweep.
CREATE FUNCTION shortcode._propose(space shortcode._space, clashed text[], keeps_lastval boolean)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  clashes integer := cardinality(clashed);
  extra_size integer;
  size integer;
  code text;
BEGIN
  IF clashes = 0 THEN
    size := shortcode._next_length(space, 0, keeps_lastval);
  ELSE
    extra_size := coalesce(shortcode._extra_size(space.settings ->> 'format'), 0);
    size := length(clashed[clashes]) - extra_size;
    IF length(clashed[clashes + 1 - (space.settings -> 'max_attempts')::integer]) - extra_size
       = space.max_length THEN
      RETURN NULL;
    ELSIF size < space.max_length AND length(clashed[clashes - 4]) = length(clashed[clashes]) THEN
      size := shortcode._next_length(space, size, keeps_lastval);
    END IF;
  END IF;
  -- The word lists can rule out a whole length.
  WHILE code IS NULL AND size <= space.max_length LOOP
    code := (shortcode._draw(space.settings, shortcode._fragments(space.name, space.settings),
                             size, 1))[1];
    size := size + 1;
  END LOOP;
  RETURN code;
END $$;

-- For a row that someone else's statement writes: a code that the caller cannot see in the table.
CREATE FUNCTION shortcode._free_code(space shortcode._space, scope shortcode._scope,
                                     excluded text[] = '{}', clashed text[] = '{}')
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  code text;
BEGIN
  LOOP
    code := shortcode._propose(space, clashed, keeps_lastval => true);
    IF code IS NULL THEN
      RETURN shortcode._sweep(space, scope, excluded || clashed);
    END IF;
    IF code <> ALL (excluded) AND (
      space.skips_probes OR (shortcode._read(space, code, scope, wants_link => false)).code IS NULL
    ) THEN
      RETURN code;
    END IF;
    clashed := clashed || code;
  END LOOP;
END $$;

-- Adds up to that many codes of one length to those chosen, so that all differ and none is taken.
-- It gives up after five rounds in a row that find nothing.
CREATE FUNCTION shortcode._add_free_codes(space shortcode._space, scope shortcode._scope,
                                          INOUT chosen text[], size integer, count integer)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  goal integer := cardinality(chosen) + count;
  fresh text[];
  missing integer := count;
  draws bigint := count;
  empty_rounds integer := 0;
BEGIN
  WHILE missing > 0 AND empty_rounds < 5 LOOP
    fresh := shortcode._draw(space.settings, shortcode._fragments(space.name, space.settings),
                             size, draws::integer);
    -- The order of the draws is kept, so that neighbours get unrelated codes.
    fresh := ARRAY(
      SELECT code FROM unnest(chosen || fresh) WITH ORDINALITY AS codes (code, place)
      GROUP BY code HAVING min(place) > cardinality(chosen) ORDER BY min(place));
    fresh := shortcode._untaken(space, scope, fresh);
    empty_rounds := CASE WHEN fresh = '{}' THEN empty_rounds + 1 ELSE 0 END;
    chosen := chosen || fresh[:missing];
    missing := goal - cardinality(chosen);
    -- The next round allows for as many misses as this one had, so that there are few rounds.
    draws := least(2 * missing::bigint * draws / greatest(cardinality(fresh), 1),
                   greatest(missing, 100000));
  END LOOP;
END $$;

-- Like _free_code, for many rows at once.
CREATE FUNCTION shortcode._free_codes(space shortcode._space, scope shortcode._scope, count integer)
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  chosen text[] := '{}';
  tickets integer;
  ticket bigint;
  min_length integer := space.settings -> 'min_length';
  ends bigint[];
  share integer;
BEGIN
  WHILE cardinality(chosen) < count LOOP
    tickets := count - cardinality(chosen);
    ticket := shortcode._take_tickets(shortcode._me(), space.name, tickets);
    ends := shortcode._ends_for(ticket, space.settings, space.max_length, space.counted_at,
                                space.length_ends);
    WHILE tickets > 0 LOOP
      share := least(tickets, shortcode._tickets_left(ticket, ends));
      chosen := shortcode._add_free_codes(space, scope, chosen,
                                          min_length + width_bucket(ticket, ends), share);
      tickets := tickets - share;
      ticket := ticket + share;
    END LOOP;
    -- Some length is crowded. The search for one code makes the space grow, or finds it full.
    IF cardinality(chosen) < count THEN
      chosen := chosen || shortcode._free_code(space, scope, chosen);
    END IF;
  END LOOP;
  RETURN chosen;
END $$;

CREATE FUNCTION shortcode._next_code(space shortcode._space) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.scope_column IS NOT NULL THEN
    RAISE 'next_code cannot know the scope of space "%"', space.name
      USING ERRCODE = 'feature_not_supported', HINT = 'Use the setting guard instead.';
  END IF;
  RETURN shortcode._free_code(space, NULL);
END $$;

---- Storing one row

-- What the new rows of a call have in common. A link has an expiry, and any other row has fields.
CREATE TYPE shortcode._template AS (is_link boolean, expiry timestamptz, fields jsonb);

CREATE FUNCTION shortcode._link_template(space shortcode._space, expiry timestamptz)
RETURNS shortcode._template LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.url_column IS NULL THEN
    PERFORM shortcode._refuse_urls(space.name);
  ELSIF expiry IS NOT NULL AND space.expiry_column IS NULL THEN
    RAISE 'expires_at was given, but no column can hold it'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  RETURN (true, expiry, NULL::jsonb);
END $$;

-- Checks the fields, and leaves out the code.
CREATE FUNCTION shortcode._row_template(space shortcode._space, fields jsonb)
RETURNS shortcode._template LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  url text := fields ->> space.url_column;
BEGIN
  IF fields IS NULL THEN
    PERFORM shortcode._refuse_null('fields');
  ELSIF jsonb_typeof(fields) <> 'object' THEN
    RAISE 'fields must be a JSON object'
      USING ERRCODE = 'invalid_parameter_value', HINT = 'Its keys are column names.';
  END IF;
  IF url IS NOT NULL THEN
    url := shortcode._check_url(url, space.settings -> 'schemes');
    fields := fields || jsonb_build_object(space.url_column, url);
  END IF;
  RETURN (false, NULL::timestamptz, nullif(fields - space.code_column::text, '{}'));
END $$;

-- The INSERT for _run, with the fields in $1, the codes in $2, the URLs in $3 and the expiry in $4.
-- It gives the stored codes. Under row security it gives empty texts instead, because RETURNING a
-- column would demand that the caller can see the new row.
CREATE FUNCTION shortcode._insert_statement(space shortcode._space, template shortcode._template,
                                            is_batch boolean, on_conflict text = '')
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  column_list text := quote_ident(space.code_column);
  value_list text := CASE WHEN is_batch THEN 'batch.code' ELSE '$2[1]' END;
  sources text;
  field record;
  field_list text;
BEGIN
  IF is_batch THEN
    sources := 'ROWS FROM (pg_catalog.unnest($2), pg_catalog.unnest($3)) AS batch (code, url)';
  END IF;
  IF template.is_link THEN
    column_list := column_list || ', ' || quote_ident(space.url_column);
    value_list := value_list || CASE WHEN is_batch THEN ', batch.url' ELSE ', $3[1]' END;
  END IF;
  IF template.expiry IS NOT NULL THEN
    column_list := column_list || ', ' || quote_ident(space.expiry_column);
    value_list := value_list || ', $4';
  END IF;
  IF template.fields IS NOT NULL THEN
    FOR field IN
      SELECT key, (SELECT shortcode._type_name(atttypid) FROM pg_attribute
                   WHERE attrelid = space.target AND attname = key AND attnum > 0
                     AND NOT attisdropped) AS type_name
      FROM jsonb_object_keys(template.fields) AS key
    LOOP
      IF field.type_name IS NULL THEN
        RAISE 'column "%" of table % does not exist', left(field.key, 63), space.target
          USING ERRCODE = 'undefined_column';
      END IF;
      column_list := column_list || ', ' || quote_ident(field.key);
      field_list := concat_ws(', ', field_list, quote_ident(field.key) || ' ' || field.type_name);
    END LOOP;
    value_list := value_list || ', fields.*';
    sources := concat_ws(', ', sources,
      format('pg_catalog.jsonb_to_record($1::pg_catalog.jsonb) AS fields (%s)', field_list));
  END IF;
  RETURN format('INSERT INTO %s (%s) %s %s RETURNING %s', space.target, column_list,
    coalesce('SELECT ' || value_list || ' FROM ' || sources, 'VALUES (' || value_list || ')'),
    on_conflict,
    CASE WHEN row_security_active(space.target) THEN ''''''
         ELSE quote_ident(space.code_column) END);
END $$;

-- The unique indexes that have the code in a key, on the table and on its partitions.
CREATE FUNCTION shortcode._code_indexes(space shortcode._space) RETURNS regclass[]
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tables oid[] := ARRAY[space.target];
BEGIN
  IF space.is_partitioned THEN
    tables := ARRAY(SELECT relid FROM pg_partition_tree(space.target));
  END IF;
  RETURN ARRAY(
    SELECT indexrelid FROM pg_index JOIN pg_attribute ON attrelid = indrelid
    WHERE indrelid = ANY (tables) AND indisunique AND attname = space.code_column
      AND (attnum = ANY ((indkey::smallint[])[:indnkeyatts - 1])
           -- An index also depends on the columns in its condition, hence both tests.
           OR strpos(pg_get_expr(indexprs, indrelid), quote_ident(attname)) > 0 AND EXISTS (
             SELECT FROM pg_depend
             WHERE classid = 'pg_class'::regclass AND objid = indexrelid
               AND refobjid = indrelid AND refobjsubid = attnum)));
END $$;

-- Whether a unique_violation that names this index is a clash of codes.
CREATE FUNCTION shortcode._is_clash(space shortcode._space, schema_name text, index_name text)
RETURNS boolean STABLE SET search_path = pg_catalog, pg_temp
RETURN EXISTS (
  SELECT FROM unnest(shortcode._code_indexes(space)) AS index_id,
              pg_identify_object('pg_class'::regclass, index_id, 0) AS index
  WHERE index.identity = format('%I.%I', schema_name, index_name));

-- A clause with which an INSERT skips a clash, or NULL if the table allows none. It names the index
-- where it can, so that a violation of another index is raised at once. Naming it demands that the
-- caller can see the new row.
CREATE FUNCTION shortcode._on_conflict(space shortcode._space) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM FROM pg_class WHERE oid = space.target AND NOT relhasrules
    AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = space.target AND NOT indimmediate);
  IF NOT FOUND THEN
    RETURN NULL;
  ELSIF row_security_active(space.target) OR NOT has_table_privilege(space.target, 'SELECT')
        OR cardinality(shortcode._code_indexes(space)) > 1 THEN
    RETURN 'ON CONFLICT DO NOTHING';
  END IF;
  RETURN format('ON CONFLICT (%s%s) DO NOTHING', quote_ident(space.scope_column) || ', ',
                shortcode._key(quote_ident(space.code_column), space.index_collation,
                               space.lower_collation));
END $$;

CREATE FUNCTION shortcode._report_discarded(target regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'a trigger or rule on table % discarded the new row or its code', target
    USING ERRCODE = 'triggered_action_exception';
END $$;

-- Inserts a row with this code, and gives the code that was stored. With "on_conflict", it gives
-- NULL if the row was skipped.
CREATE FUNCTION shortcode._insert_as(space shortcode._space, template shortcode._template,
                                     url text, code text, on_conflict text = '')
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  stored text;
BEGIN
  stored := (shortcode._run(space.caller_path,
                            shortcode._insert_statement(space, template, false, on_conflict),
                            template.fields::text, ARRAY[code], ARRAY[url], template.expiry))[1];
  IF stored IS NULL AND on_conflict = '' THEN
    PERFORM shortcode._report_discarded(space.target);
  END IF;
  RETURN CASE stored WHEN '' THEN code ELSE stored END;
END $$;

-- The scope of a call's new rows, as far as it can be known before their triggers have run.
CREATE FUNCTION shortcode._scope_to_write(space shortcode._space, fields jsonb)
RETURNS shortcode._scope
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN space.scope_column IS NOT NULL THEN
    shortcode._choose_scope(space, fields ->> space.scope_column,
                            coalesce(fields ? space.scope_column, false)) END;
END $$;

-- Inserts a row with a generated code, and tries again for as long as codes clash. A caller that
-- has drawn a code for the row passes that as the first to try, or as one that has clashed.
CREATE FUNCTION shortcode._insert_generated(space shortcode._space, template shortcode._template,
                                            url text, code text = NULL, clashed text[] = '{}')
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  on_conflict text;
  schema_name text;
  index_name text;
  stored text;
BEGIN
  -- Catching an error takes a subtransaction, and a transaction with over 64 of those slows down
  -- the whole server. So after its first write, a transaction first tries without one. Above
  -- READ COMMITTED it cannot, since ON CONFLICT fails with 40001 on a row that the snapshot lacks.
  IF pg_current_xact_id_if_assigned() IS NOT NULL AND shortcode._is_read_committed() THEN
    on_conflict := shortcode._on_conflict(space);
  END IF;
  LOOP
    code := coalesce(code, shortcode._propose(space, clashed, keeps_lastval => false));
    IF code IS NULL THEN
      code := shortcode._sweep(space, shortcode._scope_to_write(space, template.fields), clashed);
    END IF;

    IF on_conflict IS NOT NULL THEN
      stored := shortcode._insert_as(space, template, url, code, on_conflict);
      IF stored IS NOT NULL THEN
        RETURN stored;
      END IF;
    END IF;

    -- Only an error tells a clash from whatever else may have skipped the row. A subtransaction
    -- that fails does not count towards the 64.
    BEGIN
      RETURN shortcode._insert_as(space, template, url, code);
    EXCEPTION WHEN unique_violation THEN
      GET STACKED DIAGNOSTICS schema_name = SCHEMA_NAME, index_name = CONSTRAINT_NAME;
      IF NOT shortcode._is_clash(space, schema_name, index_name) THEN
        RAISE;
      END IF;
    END;
    clashed := clashed || code;
    code := NULL;
  END LOOP;
END $$;

CREATE FUNCTION shortcode._insert_any_link(space shortcode._space, url text, alias text,
                                           expiry timestamptz)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  template shortcode._template := shortcode._link_template(space, expiry);
BEGIN
  url := shortcode._check_url(url, space.settings -> 'schemes');
  IF alias IS NULL THEN
    RETURN shortcode._insert_generated(space, template, url);
  END IF;
  PERFORM shortcode._check_alias(space, alias);
  RETURN shortcode._insert_as(space, template, url, alias);
END $$;

CREATE FUNCTION shortcode._insert_row(space shortcode._space, fields jsonb)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  template shortcode._template := shortcode._row_template(space, fields);
  alias text := fields ->> space.code_column;
BEGIN
  IF alias IS NULL THEN
    RETURN shortcode._insert_generated(space, template, NULL);
  END IF;
  PERFORM shortcode._check_alias(space, alias);
  RETURN shortcode._insert_as(space, template, NULL, alias);
END $$;

---- Storing many rows

-- Waits for an advisory lock, but not for ever, since any role can take such a lock and keep it.
-- The callers are correct without it. It only spares them a deadlock or a unique_violation.
CREATE FUNCTION shortcode._take_turn(activity text, subject integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '5s' AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext(activity), subject);
EXCEPTION WHEN lock_not_available THEN
  RETURN;
END $$;

-- Inserts a row for each code with one statement, and gives the stored codes in the same order. If
-- a code clashes after all, it tries each half on its own. A few rows go one by one, which retries
-- their clashes.
CREATE FUNCTION shortcode._insert_batch(space shortcode._space, template shortcode._template,
                                        urls text[], codes text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  half integer := cardinality(codes) / 2;
  stored text[] := '{}';
  schema_name text;
  index_name text;
BEGIN
  IF cardinality(codes) < 16 THEN
    FOR place IN 1 .. cardinality(codes) LOOP
      stored := stored || shortcode._insert_generated(space, template, urls[place], codes[place]);
    END LOOP;
    RETURN stored;
  END IF;

  BEGIN
    stored := shortcode._run(space.caller_path, shortcode._insert_statement(space, template, true),
                             template.fields::text, codes, urls, template.expiry);
  EXCEPTION WHEN unique_violation THEN
    GET STACKED DIAGNOSTICS schema_name = SCHEMA_NAME, index_name = CONSTRAINT_NAME;
    IF NOT shortcode._is_clash(space, schema_name, index_name) THEN
      RAISE;
    END IF;
    stored := NULL;
  END;
  IF stored IS NULL THEN
    stored := shortcode._insert_batch(space, template, urls[:half], codes[:half]);
    RETURN stored || shortcode._insert_batch(space, template, urls[half + 1:], codes[half + 1:]);
  ELSIF cardinality(array_remove(stored, NULL)) <> cardinality(codes) THEN
    PERFORM shortcode._report_discarded(space.target);
  END IF;
  RETURN CASE stored[1] WHEN '' THEN codes ELSE stored END;
END $$;

CREATE FUNCTION shortcode._insert_many(space shortcode._space, template shortcode._template,
                                       urls text[], count integer)
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope shortcode._scope := shortcode._scope_to_write(space, template.fields);
  codes text[];
BEGIN
  -- Otherwise each of two calls could wait for a code that the other has inserted.
  PERFORM shortcode._take_turn('shortcode', space.target::integer);

  -- Under SERIALIZABLE, reading the table would make concurrent calls fail with 40001.
  space.skips_probes := current_setting('transaction_isolation') = 'serializable';
  IF space.scope_column IS NOT NULL AND (scope.condition IS NULL
     OR NOT has_column_privilege(space.target, space.scope_column, 'SELECT')) THEN
    space.skips_probes := true;
  END IF;
  codes := shortcode._free_codes(space, scope, count);
  space.skips_probes := false;
  RETURN shortcode._insert_batch(space, template, urls, codes);
END $$;

CREATE FUNCTION shortcode._insert_links(space shortcode._space, urls text[], expiry timestamptz)
RETURNS TABLE (ord bigint, url text, code text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  template shortcode._template := shortcode._link_template(space, expiry);
  schemes jsonb := space.settings -> 'schemes';
  allows_web boolean := schemes ?& '{http,https}';
  checked text[] := '{}';
  codes text[];
BEGIN
  IF urls IS NULL THEN
    PERFORM shortcode._refuse_null('urls');
  END IF;
  PERFORM shortcode._check_row_count(cardinality(urls));
  FOREACH url IN ARRAY urls LOOP
    IF (allows_web AND shortcode._is_ordinary_url(url)) IS NOT TRUE THEN
      url := shortcode._check_url(url, schemes, 'URL in element ' || cardinality(checked) + 1);
    END IF;
    checked := checked || url;
  END LOOP;
  codes := shortcode._insert_many(space, template, checked, cardinality(checked));
  RETURN QUERY SELECT link.place, link.url, link.code
  FROM unnest(checked, codes) WITH ORDINALITY AS link (url, code, place);
END $$;

CREATE FUNCTION shortcode._insert_codes(space shortcode._space, count integer, fields jsonb)
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  template shortcode._template := shortcode._row_template(space, fields);
BEGIN
  IF count IS NULL THEN
    PERFORM shortcode._refuse_null('count');
  ELSIF count < 0 THEN
    RAISE 'count must not be negative' USING ERRCODE = 'invalid_parameter_value';
  ELSIF fields ->> space.code_column IS NOT NULL THEN
    RAISE 'fields cannot hold a code, since each row gets its own'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  PERFORM shortcode._check_row_count(count);
  RETURN shortcode._insert_many(space, template, NULL, count);
END $$;

---- The guard: a trigger that fills in and checks the rows that applications write themselves

CREATE FUNCTION shortcode._guard_row(space shortcode._space, new_row anyelement, old_row anyelement,
                                     clashed text[])
RETURNS anyelement LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  new_fields jsonb := to_jsonb(new_row);
  old_fields jsonb := to_jsonb(old_row);
  url text := new_fields ->> space.url_column;
  code text := new_fields ->> space.code_column;
  changes jsonb := '{}';
BEGIN
  -- A value that stays as it is gets no check, so that rows from before the guard stay editable.
  IF url IS NOT NULL AND url IS DISTINCT FROM old_fields ->> space.url_column THEN
    url := shortcode._check_url(url, space.settings -> 'schemes');
    changes := jsonb_build_object(space.url_column, url);
  END IF;
  IF old_fields IS NULL AND coalesce(code, '') = '' THEN
    -- The guard also serves a caller who may only insert.
    space.skips_probes := NOT has_column_privilege(space.target, space.code_column, 'SELECT');
    code := shortcode._free_code(space, shortcode._scope_to_write(space, new_fields),
                                 clashed => clashed);
    changes := changes || jsonb_build_object(space.code_column, code);
  ELSIF code IS NOT NULL AND code IS DISTINCT FROM old_fields ->> space.code_column THEN
    PERFORM shortcode._check_alias(space, code);
  END IF;
  -- Outside a subquery, the call would keep the row's type as it was earlier in the transaction.
  RETURN (SELECT jsonb_populate_record(new_row, changes));
END $$;

CREATE FUNCTION shortcode._set_guard(space_name text, target regclass, is_wanted boolean)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  guard name;
BEGIN
  SELECT tgname INTO guard FROM pg_trigger
  WHERE tgrelid = target AND tgfoid = 'shortcode._guard'::regproc
    AND tgargs = convert_to(space_name, 'UTF8') || '\x00'::bytea;
  IF is_wanted AND guard IS NULL THEN
    -- Triggers fire in order of name, and this one must see what yours have made of the row.
    guard := format('zz_shortcode_%s_guard', CASE WHEN octet_length(space_name) <= 44
      THEN space_name ELSE to_hex(hashtextextended(space_name, 0)) END);
    EXECUTE format('CREATE TRIGGER %I BEFORE INSERT OR UPDATE ON %s
                    FOR EACH ROW EXECUTE FUNCTION shortcode._guard(%L)', guard, target, space_name);
  ELSIF NOT is_wanted AND guard IS NOT NULL THEN
    EXECUTE format('DROP TRIGGER %I ON %s', guard, target);
  END IF;
END $$;

-- The guard and backfill write a code into a row that has found its partition already.
CREATE FUNCTION shortcode._check_fillable(space shortcode._space, feature text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.target = 'shortcode.links'::regclass OR EXISTS (
    SELECT FROM pg_partition_tree(space.target)
    JOIN pg_partitioned_table ON partrelid = relid
    JOIN pg_attribute ON attrelid = relid AND attnum = ANY (partattrs)
    WHERE attname = space.code_column
  ) THEN
    RAISE '% cannot serve shortcode.links, or partitions by code', feature
      USING ERRCODE = 'feature_not_supported';
  END IF;
END $$;

---- Giving codes to the rows that a table already has

-- The end of a query, for the rows that have no code.
CREATE FUNCTION shortcode._rows_without_code(space shortcode._space) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN format($$FROM %s AS stored WHERE coalesce(stored.%I, '') OPERATOR(pg_catalog.=) ''$$,
              shortcode._source(space.target, space.is_partitioned), space.code_column);

-- Lists the addresses of the rows with no code, in batches that each lie in one partition. One
-- scan of the table serves all the batches.
CREATE FUNCTION shortcode._list_batches(space shortcode._space, batch_size integer)
RETURNS TABLE (partition oid, addresses text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  query text := format(
    'SELECT partition, pg_catalog.array_agg(address) FROM (
       SELECT stored.tableoid AS partition, stored.ctid::pg_catalog.text AS address,
              (pg_catalog.row_number() OVER () OPERATOR(pg_catalog.-) 1) OPERATOR(pg_catalog./) $1
                AS batch %s
     ) AS numbered GROUP BY batch, partition ORDER BY batch',
    shortcode._rows_without_code(space));
BEGIN
  PERFORM pg_catalog.set_config('search_path', space.caller_path, true);
  RETURN QUERY EXECUTE query USING batch_size;
END $$;

-- Locks those of the rows that still have no code and that nobody else has locked. It gives each
-- one's address and scope, as the text of an array.
CREATE FUNCTION shortcode._lock_rows(space shortcode._space, partition oid, addresses text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._run(space.caller_path, format(
    'SELECT ARRAY[stored.ctid::pg_catalog.text, %s::pg_catalog.text] %s
       AND stored.tableoid OPERATOR(pg_catalog.=) $1::pg_catalog.oid
       AND stored.ctid OPERATOR(pg_catalog.=) ANY ($3::pg_catalog.tid[])
     FOR UPDATE SKIP LOCKED',
    coalesce('stored.' || quote_ident(space.scope_column), 'NULL'),
    shortcode._rows_without_code(space)), partition::text, texts => addresses);
END $$;

-- Gives codes to rows of one scope that this transaction has locked. A clash means that another
-- transaction has taken one of the codes since they were chosen, so all are chosen again. It says
-- how many rows it filled. A row that a trigger has updated meanwhile has another address, and is
-- left for the next pass.
CREATE FUNCTION shortcode._fill_rows(space shortcode._space, scope shortcode._scope, partition oid,
                                     addresses text[])
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  statement text := format(
    'UPDATE %1$s AS stored SET %2$I = batch.code
     FROM ROWS FROM (pg_catalog.unnest($2), pg_catalog.unnest($3)) AS batch (code, address)
     WHERE stored.tableoid OPERATOR(pg_catalog.=) $1::pg_catalog.oid
       AND stored.ctid OPERATOR(pg_catalog.=) ANY ($3::pg_catalog.tid[])
       AND stored.ctid OPERATOR(pg_catalog.=) batch.address::pg_catalog.tid
     RETURNING stored.%2$I',
    shortcode._source(space.target, space.is_partitioned), space.code_column);
  codes text[];
  schema_name text;
  index_name text;
BEGIN
  FOR attempts_left IN REVERSE 11 .. 0 LOOP
    codes := shortcode._free_codes(space, scope, cardinality(addresses));
    BEGIN
      codes := shortcode._run(space.caller_path, statement, partition::text, codes, addresses);
      EXIT;
    EXCEPTION WHEN unique_violation THEN
      GET STACKED DIAGNOSTICS schema_name = SCHEMA_NAME, index_name = CONSTRAINT_NAME;
      IF attempts_left = 0 OR NOT shortcode._is_clash(space, schema_name, index_name) THEN
        RAISE;
      END IF;
    END;
  END LOOP;
  IF codes <> array_remove(array_remove(codes, NULL), '')
     OR cardinality(codes) < cardinality(addresses)
        AND shortcode._lock_rows(space, partition, addresses) <> '{}' THEN
    PERFORM shortcode._report_discarded(space.target);
  END IF;
  RETURN cardinality(codes);
END $$;

-- Fills the rows of a batch that it can lock, and says how many they were.
CREATE FUNCTION shortcode._fill_batch(space shortcode._space, partition oid, addresses text[])
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  filled integer := 0;
  share record;
BEGIN
  FOR share IN
    SELECT (pair::text[])[2] AS scope_value, array_agg((pair::text[])[1]) AS addresses
    FROM unnest(shortcode._lock_rows(space, partition, addresses)) AS pair GROUP BY 1
  LOOP
    filled := filled + shortcode._fill_rows(space,
      CASE WHEN space.scope_column IS NOT NULL
           THEN shortcode._choose_scope(space, share.scope_value, true) END,
      partition, share.addresses);
  END LOOP;
  RETURN filled;
END $$;

-- Whether a row is left to fill. If another transaction has locked that row, this waits for it.
CREATE FUNCTION shortcode._has_row_to_fill(space shortcode._space) RETURNS boolean
SET search_path = pg_catalog, pg_temp
RETURN shortcode._run(space.caller_path,
  format('SELECT 1 %s LIMIT 1 FOR UPDATE', shortcode._rows_without_code(space)), NULL) <> '{}';

CREATE FUNCTION shortcode._check_backfill(space shortcode._space, batch_size integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF batch_size IS NULL THEN
    PERFORM shortcode._refuse_null('batch_size');
  ELSIF batch_size < 1 THEN
    RAISE 'batch_size must be at least 1, not %', batch_size
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  PERFORM shortcode._check_row_count(batch_size);
  PERFORM shortcode._check_fillable(space, 'backfill');
END $$;

-- Finds out whether backfill may commit, which a procedure cannot ask directly. backfill tries a
-- COMMIT under an exception handler, which always fails, and passes the message here. If that is the
-- message that a function gets, where COMMIT is never allowed, backfill is in a transaction block.
CREATE FUNCTION shortcode._may_commit(message text) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  COMMIT;
EXCEPTION WHEN invalid_transaction_termination THEN
  RETURN message <> SQLERRM;
END $$;

-- A procedure with a SET clause cannot commit, so this one qualifies every name instead.
CREATE OR REPLACE PROCEDURE shortcode.backfill(space text, batch_size integer = 10000)
LANGUAGE plpgsql AS $$
DECLARE
  caller_path CONSTANT pg_catalog.text := pg_catalog.current_setting('search_path');
  may_commit boolean;
  partition pg_catalog.oid;
  addresses pg_catalog.text[];
  filled bigint := 0;
  count integer;
  has_passed_over boolean := true;
  reported_at pg_catalog.timestamptz := pg_catalog.clock_timestamp();
BEGIN
  PERFORM shortcode._check_backfill(shortcode._open(space, 'update', caller_path), batch_size);
  BEGIN
    COMMIT;
  EXCEPTION WHEN invalid_transaction_termination THEN
    may_commit := shortcode._may_commit(SQLERRM);
  END;

  -- Each pass comes back for the rows that were locked, or that moved, during the one before. The
  -- space is opened anew in each transaction, since its settings may change between them.
  WHILE has_passed_over
        AND shortcode._has_row_to_fill(shortcode._open(space, 'update', caller_path)) LOOP
    has_passed_over := false;
    FOR partition, addresses IN
      SELECT * FROM shortcode._list_batches(shortcode._open(space, 'update', caller_path),
                                            batch_size)
    LOOP
      count := shortcode._fill_batch(shortcode._open(space, 'update', caller_path), partition,
                                     addresses);
      filled := filled OPERATOR(pg_catalog.+) count;
      has_passed_over := has_passed_over
                         OR count OPERATOR(pg_catalog.<) pg_catalog.cardinality(addresses);
      IF may_commit THEN
        COMMIT;
      END IF;
      IF pg_catalog.age(pg_catalog.clock_timestamp(), reported_at)
         OPERATOR(pg_catalog.>) interval '5 seconds' THEN
        RAISE NOTICE 'backfill of space "%": % rows have a code so far', space, filled;
        reported_at := pg_catalog.clock_timestamp();
      END IF;
    END LOOP;
  END LOOP;
END $$;

---- Shortcuts for the three commonest calls
--
-- Most of the time of a short call goes into PL/pgSQL preparing its expressions, which it does anew
-- in each transaction. So resolve_link, insert_link and the guard first try the usual case with few
-- steps. Anything unusual, and every refusal, is left to the functions above.
--
-- The functions here that run statements on your tables have no SET clause, because your triggers
-- and policies expect the caller's search_path. They qualify every name instead.

-- The built-in space has no row, and so no layout, for as long as nobody changes it. While its
-- table is empty, a comment may have replaced it.
CREATE FUNCTION shortcode._has_built_in_links() RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN pg_relation_size('shortcode.links') > 0
     AND to_regclass('shortcode.links_lower_idx') IS NOT NULL;
END $$;

CREATE FUNCTION shortcode._built_in_layout(OUT layout shortcode._layout)
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  settings jsonb := shortcode._built_in_settings();
BEGIN
  layout.code_column := 'code';
  layout.url_column := 'url';
  layout.expiry_column := 'expires_at';
  layout.max_length := settings -> 'max_length';
  layout.length_ends := shortcode._length_ends(settings, layout.max_length);
  layout.plain_collation := 'C';
  layout.plain_symbols := shortcode._symbols(settings ->> 'alphabet');
  layout.min_length := settings -> 'min_length';
END $$;

-- A query for those columns of the row with the code $1.
CREATE FUNCTION shortcode._link_query(layout shortcode._layout, columns text) RETURNS text STABLE
RETURN format(
  CASE WHEN (layout).lower_collation IS NULL
       THEN 'SELECT %s FROM %s %s WHERE %I OPERATOR(pg_catalog.=) $1 COLLATE pg_catalog.%I'
       ELSE 'SELECT %s FROM %s %s WHERE pg_catalog.lower(%I COLLATE pg_catalog.%I)
             OPERATOR(pg_catalog.=) pg_catalog.lower($1 COLLATE pg_catalog.%5$I)'
  END,
  columns, CASE WHEN NOT (layout).is_partitioned THEN 'ONLY' END, (layout).target,
  (layout).code_column, (layout).plain_collation);

-- Whether _find would try no other reading of the text.
CREATE FUNCTION shortcode._has_one_reading(typed text, settings jsonb) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN settings ->> 'format' IS NULL AND typed COLLATE "C" ~ '^[A-Za-z0-9_-]+$';
END $$;

-- Leaves the work to _resolve unless the text is a code as it stands, or cannot be read as one.
CREATE FUNCTION shortcode._resolve_link(typed text, space_name text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  is_built_in boolean;
  known pg_catalog.record;
  layout shortcode._layout;
  link shortcode._link;
  settings pg_catalog.jsonb;
BEGIN
  IF space_name OPERATOR(pg_catalog.=) 'links' THEN
    PERFORM FROM shortcode._settings WHERE name OPERATOR(pg_catalog.=) 'links';
    is_built_in := NOT FOUND AND shortcode._has_built_in_links();
  END IF;
  IF is_built_in THEN
    SELECT code, url, expires_at INTO link FROM ONLY shortcode.links
    WHERE pg_catalog.lower(code) OPERATOR(pg_catalog.=)
          pg_catalog.lower(typed COLLATE pg_catalog."C");
  ELSE
    SELECT space.layout, space.settings INTO known
    FROM shortcode._remembered AS space WHERE name OPERATOR(pg_catalog.=) space_name;
    layout := known.layout;
    IF layout.plain_collation IS NOT NULL AND layout.url_column IS NOT NULL THEN
      EXECUTE shortcode._link_query(layout, pg_catalog.format('%I, %I, %s', layout.code_column,
        layout.url_column, coalesce(pg_catalog.quote_ident(layout.expiry_column), 'NULL')))
      INTO link USING typed;
      settings := known.settings;
    END IF;
  END IF;

  IF pg_catalog.octet_length(link.code) OPERATOR(pg_catalog.<@) '[1,255]'::pg_catalog.int4range THEN
    RETURN CASE WHEN link.expires_at OPERATOR(pg_catalog.<=) pg_catalog.statement_timestamp()
                THEN NULL ELSE link.url END;
  ELSIF (is_built_in OR settings IS NOT NULL) AND shortcode._has_one_reading(typed, settings) THEN
    RETURN NULL;
  END IF;
  RETURN shortcode._resolve(
    shortcode._open(space_name, 'read', pg_catalog.current_setting('search_path')), typed, NULL);
END $$;

CREATE TYPE shortcode._attempt AS (
  code text, statement text, target regclass, code_column text, is_due_for_check boolean);

-- Takes a ticket and draws a code, for a link with this URL, or for a new row with these fields
-- that the guard has been given. The code is NULL if the case is not the usual one. The statement
-- inserts the link, and is NULL for the built-in table. For the guard, it looks for the code.
--
-- It checks the index, but not the other columns as _open does. Readers need the whole layout to
-- hold, and only a writer can renew it. So every thousandth call is told to open the space too.
CREATE FUNCTION shortcode._first_code(caller shortcode._caller, space_name text, url text,
  has_expiry boolean, fields jsonb,
  OUT code text, OUT statement text, OUT target regclass, OUT code_column text,
  OUT is_due_for_check boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  role name := shortcode._role_of(caller);
  space shortcode._settings;
  layout shortcode._layout;
  ticket bigint;
  size integer;
  folded text;
BEGIN
  SELECT * INTO space FROM shortcode._settings WHERE name = space_name;
  layout := space.layout;
  IF (layout.plain_symbols IS NOT NULL AND pg_relation_filenode(space.sequence) IS NOT NULL
      AND layout.index_id::regclass::text = layout.index_names[1]
      AND layout.index_key = pg_get_indexdef(layout.index_id, 1, false)) IS NOT TRUE THEN
    IF FOUND OR (space_name = 'links' AND shortcode._has_built_in_links()) IS NOT TRUE THEN
      RETURN;
    END IF;
    layout := shortcode._built_in_layout();
    layout.target := 'shortcode.links'::regclass;
    space.sequence := 'shortcode.links_code_seq'::regclass;
    space.settings := shortcode._built_in_settings();
  END IF;

  IF (has_column_privilege(role, layout.target, layout.code_column, 'INSERT')
      AND has_column_privilege(role, layout.target, layout.code_column, 'SELECT')
     ) IS NOT TRUE THEN
    RETURN;
  ELSIF fields IS NULL THEN
    -- The last test also fails with undefined_column if the expiry column is gone, as _open would.
    IF layout.url_column IS NOT NULL AND shortcode._is_ordinary_url(url) AND coalesce(
      has_column_privilege(role, layout.target, layout.expiry_column, 'SELECT'),
      NOT has_expiry
    ) THEN
      ticket := shortcode._next_ticket(space.sequence, keeps_lastval => false);
      target := layout.target;
      statement := CASE WHEN space.name IS NOT NULL THEN format(
        CASE WHEN has_expiry THEN 'INSERT INTO %s (%I, %I, %I) VALUES ($1, $2, $3) RETURNING '
             ELSE 'INSERT INTO %s (%I, %I) VALUES ($1, $2) RETURNING ' END,
        target, layout.code_column, layout.url_column, layout.expiry_column) END;
    END IF;
  ELSIF fields -> layout.code_column IN ('null', '""') AND (
    layout.url_column IS NULL OR shortcode._is_ordinary_url(fields ->> layout.url_column)
  ) THEN
    ticket := shortcode._next_ticket(space.sequence, keeps_lastval => true);
    statement := shortcode._link_query(layout, 'true');
  END IF;
  code_column := layout.code_column;
  IF ticket IS NULL THEN
    RETURN;
  ELSIF ticket < space.counted_at OR ticket % 1000 = 999 THEN
    is_due_for_check := ticket % 1000 = 999;
    layout.length_ends := shortcode._ends_for(ticket, space.settings, layout.max_length,
                                              space.counted_at, layout.length_ends);
  END IF;

  size := layout.min_length + width_bucket(ticket, layout.length_ends);
  code := shortcode._random_symbols(layout.plain_symbols, size);
  WHILE octet_length(code) < size LOOP
    code := left(code || shortcode._random_symbols(layout.plain_symbols), size);
  END LOOP;
  folded := shortcode._fold_case(code);

  -- Most draws are plainly fine, and are returned from this block. _make_codes judges the others.
  <<glance>>
  BEGIN
    EXIT glance WHEN space.settings -> 'reserved' ? folded OR shortcode._looks_like_value(folded);
    FOR start IN 1 .. size - 2 LOOP
      -- No fragment of the default list has fewer than three characters.
      CONTINUE WHEN NOT shortcode._default_fragments() ? substr(folded, start, 3);
      EXIT glance WHEN (shortcode._default_fragments() -> substr(folded, start, 3))::boolean
                    OR shortcode._default_fragments() ? substr(folded, start, 4)
                       AND start < size - 2;
    END LOOP;
    RETURN;
  END;
  IF shortcode._make_codes(space.settings, shortcode._default_fragments(), ARRAY[code]) = '{}' THEN
    code := (shortcode._draw(space.settings, shortcode._default_fragments(), size, 1))[1];
  END IF;
END $$;

-- Makes one attempt, if it is the transaction's first write, so that a subtransaction does no harm.
CREATE FUNCTION shortcode._insert_link(url text, alias text, expiry timestamptz, space_name text)
RETURNS text LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  attempt shortcode._attempt;
  stored pg_catalog.text;
  space shortcode._space;
  schema_name pg_catalog.text;
  index_name pg_catalog.text;
BEGIN
  IF alias IS NULL AND pg_catalog.pg_current_xact_id_if_assigned() IS NULL THEN
    attempt := shortcode._first_code(shortcode._me(), space_name, url, expiry IS NOT NULL, NULL);
  END IF;
  IF attempt.code IS NULL THEN
    RETURN shortcode._insert_any_link(
      shortcode._open(space_name, 'insert', pg_catalog.current_setting('search_path')),
      url, alias, expiry);
  ELSIF attempt.is_due_for_check THEN
    PERFORM shortcode._open(space_name, 'insert', NULL);
  END IF;

  BEGIN
    IF attempt.statement IS NOT NULL THEN
      -- RETURNING a column would demand that row security shows the caller the new row.
      EXECUTE attempt.statement OPERATOR(pg_catalog.||)
        CASE WHEN pg_catalog.row_security_active(attempt.target) THEN '$1'
             ELSE pg_catalog.quote_ident(attempt.code_column) END
      INTO stored USING attempt.code, url, expiry;
    ELSIF pg_catalog.row_security_active(attempt.target) THEN
      INSERT INTO shortcode.links (code, url, expires_at) VALUES (attempt.code, url, expiry)
      RETURNING attempt.code INTO stored;
    ELSE
      INSERT INTO shortcode.links (code, url, expires_at) VALUES (attempt.code, url, expiry)
      RETURNING code INTO stored;
    END IF;
    IF stored IS NULL THEN
      PERFORM shortcode._report_discarded(attempt.target);
    END IF;
    RETURN stored;
  EXCEPTION WHEN unique_violation THEN
    GET STACKED DIAGNOSTICS schema_name = SCHEMA_NAME, index_name = CONSTRAINT_NAME;
    space := shortcode._open(space_name, 'insert', pg_catalog.current_setting('search_path'));
    IF NOT shortcode._is_clash(space, schema_name, index_name) THEN
      RAISE;
    END IF;
  END;
  RETURN shortcode._insert_generated(space, shortcode._link_template(space, expiry), url,
                                     clashed => ARRAY[attempt.code]);
END $$;

CREATE OR REPLACE FUNCTION shortcode._guard() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  attempt shortcode._attempt;
  is_taken boolean;
BEGIN
  IF TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
    attempt := shortcode._first_code(shortcode._me(), TG_ARGV[0], NULL, NULL,
                                     pg_catalog.to_jsonb(NEW));
  END IF;
  IF attempt.is_due_for_check THEN
    PERFORM shortcode._open(TG_ARGV[0], 'guard', NULL);
  END IF;
  IF attempt.code IS NOT NULL THEN
    EXECUTE attempt.statement INTO is_taken USING attempt.code;
    IF is_taken IS NULL THEN
      -- As in _guard_row, this needs the subquery.
      RETURN (SELECT pg_catalog.jsonb_populate_record(
        NEW, pg_catalog.jsonb_build_object(attempt.code_column, attempt.code)));
    END IF;
  END IF;
  RETURN shortcode._guard_row(
    shortcode._open(TG_ARGV[0], 'guard', pg_catalog.current_setting('search_path')), NEW, OLD,
    clashed => pg_catalog.array_remove(ARRAY[attempt.code], NULL));
END $$;

---- Checking a space's settings

-- Checks one setting on its own, and gives the value to store.
CREATE FUNCTION shortcode._read_setting(key text, value jsonb) RETURNS jsonb
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- The settings that this file acts on. It refuses any other, unless that keeps its default.
  offered CONSTANT text[] := '{target, code_column, url_column, expires_column, scope_column,
    alphabet, min_length, max_length, max_fill, max_attempts, reserved, blocked, schemes,
    ignore_case, alias_pattern, guard, format}';
  -- Every setting of the extension, with the kind of JSON value that it takes.
  kinds CONSTANT jsonb := jsonb_object(ARRAY[
    ['target', 'string'],
    ['code_column', 'string'],
    ['url_column', 'string'],
    ['strategy', 'string'],
    ['alphabet', 'string'],
    ['min_length', 'number'],
    ['max_length', 'number'],
    ['max_fill', 'number'],
    ['max_attempts', 'number'],
    ['reserved', 'array'],
    ['blocked', 'array'],
    ['schemes', 'array'],
    ['reuse', 'boolean'],
    ['node', 'number'],
    ['nodes', 'number'],
    ['block_size', 'number'],
    ['epoch', 'string'],
    ['key', 'string'],
    ['expires_column', 'string'],
    ['scope_column', 'string'],
    ['ignore_case', 'boolean'],
    ['alias_pattern', 'string'],
    ['guard', 'boolean'],
    ['format', 'string'],
    ['live_when', 'object'],
    ['starts_column', 'string'],
    ['history_table', 'string']
  ]);
  default_value jsonb := shortcode._default_settings() -> key;
BEGIN
  IF NOT kinds ? key THEN
    RAISE 'unknown setting "%"', left(key, 60) USING ERRCODE = 'invalid_parameter_value';
  ELSIF value = 'null' THEN
    RETURN CASE WHEN key IN ('reserved', 'blocked') THEN '[]'
                WHEN key = 'url_column' THEN value
                WHEN key = ANY (offered) THEN coalesce(default_value, value)
                ELSE default_value END;
  ELSIF jsonb_typeof(value) <> kinds ->> key OR value = '""' AND key <> 'format'
        OR value @? 'strict $[*] ? (@.type() != "string")' THEN
    RAISE '% must be a JSON %', key, kinds ->> key USING ERRCODE = 'invalid_parameter_value';
  ELSIF key <> ALL (offered) AND value IS DISTINCT FROM default_value THEN
    RAISE 'the portable shortcode does not offer this value of the setting %', key
      USING ERRCODE = 'feature_not_supported', HINT = 'It needs the extension.';
  ELSIF jsonb_typeof(value) = 'array' THEN
    -- People write routes as "/admin" and schemes as "https://".
    RETURN to_jsonb(ARRAY(
      SELECT shortcode._fold_case(rtrim(ltrim(shortcode._trim(word), '/'), '/:'))
      FROM jsonb_array_elements_text(value) AS word));
  END IF;
  RETURN value;
END $$;

CREATE FUNCTION shortcode._check_format(picture text, symbols text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fault text := CASE
    WHEN length(picture) > 255 THEN 'is longer than 255 characters'
    WHEN picture ~ '[^A-Za-z0-9_#*?-]' THEN 'has an invalid character'
    WHEN picture ~ '\*.*\*' THEN 'has more than one "*"'
    WHEN picture ~ '\?.*[#*?]' THEN 'has a symbol after its check symbol'
    WHEN picture !~ '[#*]' THEN 'needs a "#" or a "*"'
    WHEN symbols ~ '[_-]' THEN 'cannot go with an alphabet that has "-" or "_"'
  END;
BEGIN
  IF picture ~ '^\{[^}]+\}' THEN
    RAISE 'the portable shortcode does not offer a format with a {column}'
      USING ERRCODE = 'feature_not_supported', HINT = 'It needs the extension.';
  ELSIF fault IS NOT NULL THEN
    RAISE 'format %', fault USING ERRCODE = 'invalid_parameter_value';
  END IF;
END $$;

-- A format with no * fixes the length, and one with a * sets a least length.
CREATE FUNCTION shortcode._apply_format(INOUT settings jsonb, changes jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  picture text := settings ->> 'format';
  marks integer := length(picture) - length(replace(picture, '#', ''));
  grows boolean := strpos(picture, '*') > 0;
  key text;
  size numeric;
BEGIN
  PERFORM shortcode._check_format(picture, shortcode._symbols(settings ->> 'alphabet'));
  FOREACH key IN ARRAY ARRAY['min_length', 'max_length'] LOOP
    size := settings -> key;
    CONTINUE WHEN size = marks OR grows AND size > marks;
    IF changes ->> key IS NOT NULL AND (NOT grows OR key = 'max_length') THEN
      RAISE '% is %, but the format has % symbols', key, size, marks
        USING ERRCODE = 'invalid_parameter_value';
    END IF;
    settings := settings || jsonb_build_object(key, marks);
  END LOOP;
END $$;

CREATE FUNCTION shortcode._check_alias_pattern(pattern text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF pattern ~ '^(\(\?[a-z]*[beq]|\*\*\*)' THEN
    RAISE 'alias_pattern cannot switch to another kind of expression'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  PERFORM '' ~ pattern, '' ~ shortcode._anchor(pattern);
EXCEPTION WHEN invalid_regular_expression THEN
  RAISE 'alias_pattern: %', SQLERRM USING ERRCODE = 'invalid_parameter_value';
END $$;

CREATE FUNCTION shortcode._check_ranges(settings jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  min_length numeric := settings -> 'min_length';
  max_length numeric := settings -> 'max_length';
  max_fill numeric := settings -> 'max_fill';
  max_attempts numeric := settings -> 'max_attempts';
  schemes text[] := shortcode._text_array(settings -> 'schemes');
  fault text := CASE
    WHEN min_length NOT BETWEEN 1 AND 255 OR scale(min_length) > 0 THEN
      'min_length must be a whole number from 1 to 255'
    WHEN max_length NOT BETWEEN min_length AND 255 OR scale(max_length) > 0 THEN
      'max_length must be a whole number from min_length to 255'
    WHEN max_fill <= 0 OR max_fill > 1 THEN
      'max_fill must be above 0 and at most 1'
    WHEN max_attempts NOT BETWEEN 1 AND 1000000 OR scale(max_attempts) > 0 THEN
      'max_attempts must be a whole number from 1 to 1000000'
    WHEN settings -> 'reserved' ? '' THEN 'reserved cannot have an empty word'
    WHEN settings -> 'blocked' ? '' THEN 'blocked cannot have an empty word'
    WHEN schemes = '{}' OR EXISTS (SELECT FROM unnest(schemes) AS scheme
                                   WHERE scheme !~ '^([a-z][a-z0-9+.-]*|\*)$') THEN
      'schemes must list one or more URL schemes, such as "https"'
  END;
BEGIN
  IF fault IS NOT NULL THEN
    RAISE '%', fault USING ERRCODE = 'invalid_parameter_value';
  END IF;
END $$;

-- Checks the changes, and gives the settings with them.
CREATE FUNCTION shortcode._apply_changes(INOUT settings jsonb, changes jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  defaults CONSTANT jsonb := shortcode._default_settings();
  key text;
  value jsonb;
BEGIN
  IF changes IS NULL THEN
    PERFORM shortcode._refuse_null('settings');
  ELSIF jsonb_typeof(changes) <> 'object' THEN
    RAISE 'settings must be a JSON object' USING ERRCODE = 'invalid_parameter_value';
  END IF;
  -- The lengths that a format has fixed go with that format.
  IF strpos(settings ->> 'format', '*') = 0 THEN
    settings := settings || jsonb_build_object('min_length', defaults -> 'min_length',
                                               'max_length', defaults -> 'max_length');
  END IF;
  FOR key, value IN SELECT * FROM jsonb_each(changes) LOOP
    value := shortcode._read_setting(key, value);
    CONTINUE WHEN value IS NULL OR key IN ('target', 'code_column');
    settings := settings || jsonb_build_object(key, value);
  END LOOP;
  IF settings ? 'blocked' AND settings -> 'blocked' = to_jsonb(shortcode.default_blocked()) THEN
    settings := settings - 'blocked';
  END IF;

  PERFORM shortcode._check_alphabet(settings ->> 'alphabet');
  PERFORM shortcode._check_alias_pattern(settings ->> 'alias_pattern');
  IF settings ->> 'format' IS NOT NULL THEN
    settings := shortcode._apply_format(settings, changes);
  END IF;
  PERFORM shortcode._check_ranges(settings);
END $$;

-- How many of the table's codes the space could have drawn, for each length from 1 up.
CREATE FUNCTION shortcode._count_codes(space shortcode._space) RETURNS bigint[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  picture text := coalesce(space.settings ->> 'format', '*');
  shape text := shortcode._shape(picture, shortcode._symbols(space.settings ->> 'alphabet'));
  occupied bigint[];
BEGIN
  EXECUTE format(
    'SELECT array_agg(coalesce(count, 0) ORDER BY size) FROM generate_series(1, $1) AS size
     LEFT JOIN (SELECT length(%1$I) - $2, count(*) FROM %2$s WHERE %1$I COLLATE "C" ~ $3 GROUP BY 1)
       AS counts (size, count) USING (size)',
    space.code_column, shortcode._source(space.target, space.is_partitioned))
  INTO occupied
  USING space.max_length, shortcode._extra_size(picture),
        CASE WHEN space.lower_collation IS NULL THEN shape ELSE '(?i)' || shape END;
  RETURN occupied;
END $$;

-- Printed codes must go on being read. So once a space has a code, its format is frozen, and so is
-- the alphabet that a check symbol was worked out in. The format "*" changes no code.
CREATE FUNCTION shortcode._check_frozen(space shortcode._space, old_settings jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old_picture text := old_settings ->> 'format';
  new_picture text := space.settings ->> 'format';
  changed text := CASE
    WHEN new_picture IS DISTINCT FROM old_picture
         AND new_picture IS DISTINCT FROM coalesce(old_picture, '*') THEN 'format'
    WHEN strpos(old_picture, '?') > 0
         AND space.settings -> 'alphabet' <> old_settings -> 'alphabet' THEN 'alphabet'
  END;
BEGIN
  IF changed IS NULL THEN
    RETURN;
  END IF;
  space.settings := old_settings;
  space.max_length := old_settings -> 'max_length';
  IF pg_sequence_last_value(space.sequence) IS NOT NULL
     OR old_picture IS NOT NULL AND 0 < ANY (shortcode._count_codes(space)) THEN
    RAISE 'the % of space "%" cannot change once it has codes', changed, space.name
      USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Make a new space instead.';
  END IF;
END $$;

-- Checks the settings against the table.
CREATE FUNCTION shortcode._check_fitness(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  min_length integer := space.settings -> 'min_length';
  picture text := space.settings ->> 'format';
BEGIN
  IF space.lower_collation IS NOT NULL
     AND shortcode._has_both_cases(shortcode._symbols(space.settings ->> 'alphabet')) THEN
    RAISE 'alphabet has both cases, but table % ignores case', space.target
      USING ERRCODE = 'invalid_parameter_value';
  ELSIF space.max_length < min_length THEN
    RAISE '% more than column "%" can hold',
      coalesce('format takes ' || min_length + shortcode._extra_size(picture) || ' characters,',
               'min_length is'), space.code_column
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  IF (space.settings -> 'guard')::boolean THEN
    PERFORM shortcode._check_fillable(space, 'guard');
  END IF;
END $$;

---- Making, changing and dropping a space

-- Takes away the rights that default privileges gave to others when an object was made.
CREATE FUNCTION shortcode._revoke_all(object text, rights aclitem[], owner oid) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  grantees text;
BEGIN
  SELECT string_agg(', ' || grantee::regrole, '') INTO grantees
  FROM aclexplode(rights) WHERE grantee NOT IN (0, owner);
  EXECUTE format('REVOKE ALL ON %s FROM PUBLIC%s', object, grantees);
END $$;

CREATE FUNCTION shortcode._make_table(table_name text, code_column name, settings jsonb)
RETURNS regclass LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  code text := quote_ident(code_column);
  url text := quote_ident(settings ->> 'url_column');
  expiry text := quote_ident(('{"expires_column": "expires_at"}' || settings) ->> 'expires_column');
  scope text := quote_ident(settings ->> 'scope_column');
BEGIN
  -- concat_ws leaves out the lines of the columns that the space does not have.
  EXECUTE format('CREATE TABLE %s (%s)', table_name, concat_ws(', ',
    code || ' text COLLATE "C"',
    url || ' text NOT NULL',
    'created_at timestamptz NOT NULL DEFAULT now()',
    expiry || ' timestamptz',
    CASE WHEN url IS NOT NULL THEN 'reusable boolean NOT NULL DEFAULT false' END,
    scope || ' text NOT NULL',
    format('PRIMARY KEY (%s)', concat_ws(', ', scope, code))));
  IF (settings -> 'ignore_case')::boolean THEN
    EXECUTE format('CREATE UNIQUE INDEX ON %s (%s)', table_name,
                   concat_ws(', ', scope, format('lower(%s COLLATE "C")', code)));
  END IF;
  RETURN table_name;
END $$;

-- Lets _take_tickets move a counter. ALTER TABLE ... OWNER TO hands all the old owner's rights to
-- the new one, so the installer could lose these. pg_database_owner keeps them.
CREATE FUNCTION shortcode._grant_counter(counter regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  installer regrole :=
    (SELECT proowner FROM pg_proc WHERE oid = 'shortcode._take_tickets'::regproc);
BEGIN
  EXECUTE format('GRANT USAGE, UPDATE ON SEQUENCE %s TO %s, pg_database_owner', counter, installer);
END $$;

CREATE FUNCTION shortcode._make_counter(target regclass, code_column name) RETURNS regclass
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  relation pg_class;
  counter_name name;
  counter text;
BEGIN
  SELECT * INTO relation FROM pg_class WHERE oid = target;
  IF relation.relkind NOT IN ('r', 'p') THEN
    RAISE '% is not a plain or partitioned table', target USING ERRCODE = 'wrong_object_type';
  ELSIF relation.relpersistence = 't' THEN
    RAISE 'a space cannot be made on the temporary table %', target
      USING ERRCODE = 'feature_not_supported';
  ELSIF relation.relnamespace = 'shortcode'::regnamespace THEN
    RAISE 'target must be a table of your own, outside schema "shortcode"'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;

  -- The name may be taken. A suffix would be cut off a long name, so it gets a prefix instead.
  FOR underscores IN 0 .. 62 LOOP
    counter_name := repeat('_', underscores) || relation.relname || '_' || code_column || '_seq';
    counter := format('%s.%I', relation.relnamespace::regnamespace, counter_name);
    EXIT WHEN to_regclass(counter) IS NULL;
  END LOOP;
  EXECUTE format('CREATE SEQUENCE %s', counter);
  EXECUTE format('ALTER SEQUENCE %s OWNER TO %s', counter, relation.relowner::regrole);
  EXECUTE format('ALTER SEQUENCE %s OWNED BY %s.%I', counter, target, code_column);
  PERFORM shortcode._revoke_all(counter, relacl, relowner)
  FROM pg_class WHERE oid = counter::regclass;
  RETURN counter;
END $$;

CREATE FUNCTION shortcode._require_owner(target regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF EXISTS (SELECT FROM pg_class WHERE oid = target AND NOT pg_has_role(relowner, 'USAGE')) THEN
    RAISE 'must be owner of table %', target USING ERRCODE = 'insufficient_privilege';
  END IF;
END $$;

-- Finds a space in order to change it. The space may change during the wait, hence the second look.
CREATE FUNCTION shortcode._locate_for_change(space_name text, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space_name IS NULL THEN
    PERFORM shortcode._refuse_null('name');
  END IF;
  PERFORM shortcode._require_owner((shortcode._locate(space_name)).target);
  PERFORM shortcode._take_turn('shortcode space', hashtext(space_name));
  PERFORM FROM shortcode._settings WHERE name = space_name FOR UPDATE;
  space := shortcode._locate(space_name);
  PERFORM shortcode._require_owner(space.target);
END $$;

-- Gives a new space its table, if it has none, and its counter.
CREATE FUNCTION shortcode._create(INOUT space shortcode._space, changes jsonb, schema_name name)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := shortcode._symbols(space.settings ->> 'alphabet');
  ignores_case boolean;
BEGIN
  IF space.target IS NULL THEN
    ignores_case := coalesce((changes ->> 'ignore_case')::boolean,
      NOT shortcode._has_both_cases(symbols) AND changes ->> 'alias_pattern' IS NULL);
    space.settings := space.settings || jsonb_build_object('ignore_case', ignores_case);
    space.target := shortcode._make_table(format('%I.%I', schema_name, space.name),
                                          space.code_column, space.settings);
  END IF;
  PERFORM shortcode._require_owner(space.target);
  space.sequence := shortcode._make_counter(space.target, space.code_column);
  space.is_partitioned := (SELECT relkind = 'p' FROM pg_class WHERE oid = space.target);
END $$;

CREATE FUNCTION shortcode._save(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  INSERT INTO shortcode._settings (name, sequence, settings, fragments, counted_at, occupied)
  VALUES (space.name, space.sequence, space.settings,
          CASE WHEN space.settings ? 'blocked' THEN
            shortcode._index_fragments(shortcode._text_array(space.settings -> 'blocked')) END,
          space.counted_at, space.occupied)
  ON CONFLICT (name) DO UPDATE
  SET sequence = excluded.sequence, settings = excluded.settings, fragments = excluded.fragments,
      counted_at = excluded.counted_at, occupied = excluded.occupied, layout = NULL;
  IF shortcode._may_fill(current_user, space.target, space.code_column)
     AND shortcode._can_have_layout(space) THEN
    PERFORM shortcode._remember(shortcode._me(), space.name);
  END IF;
  IF space.target <> 'shortcode.links'::regclass THEN
    EXECUTE format('COMMENT ON SEQUENCE %s IS %L', space.sequence,
                   'shortcode space ' || jsonb_build_object(space.name, space.settings)::text);
    PERFORM shortcode._grant_counter(space.sequence);
    PERFORM shortcode._set_guard(space.name, space.target, (space.settings -> 'guard')::boolean);
  END IF;
END $$;

CREATE FUNCTION shortcode._define(space_name text, changes jsonb, target regclass, schema_name name)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  built_in CONSTANT regclass := 'shortcode.links';
  old_space shortcode._space := shortcode._locate_for_change(space_name);
  space shortcode._space;
BEGIN
  IF octet_length(space_name) NOT BETWEEN 1 AND 63 THEN
    RAISE 'a space''s name must have 1 to 63 bytes' USING ERRCODE = 'invalid_parameter_value';
  END IF;
  IF old_space.target = built_in AND target <> built_in THEN
    LOCK shortcode.links IN SHARE ROW EXCLUSIVE MODE;
    IF EXISTS (SELECT FROM shortcode.links) THEN
      RAISE 'the built-in space cannot be replaced while it has rows'
        USING ERRCODE = 'object_not_in_prerequisite_state';
    END IF;
    old_space := NULL;
  END IF;

  space := old_space;
  space.name := space_name;
  space.settings := shortcode._apply_changes(
    coalesce(old_space.settings, shortcode._default_settings()), changes);
  space.target := coalesce(target, old_space.target);
  space.code_column := coalesce(changes ->> 'code_column', old_space.code_column, 'code');
  IF space.target <> old_space.target OR space.code_column <> old_space.code_column THEN
    RAISE 'space "%" already exists, on column "%" of table %',
      space_name, old_space.code_column, old_space.target
      USING ERRCODE = 'duplicate_object', HINT = 'To move it, call shortcode.drop_space first.';
  ELSIF space.code_column IN (space.settings ->> 'url_column', space.settings ->> 'scope_column')
        OR space.settings ->> 'url_column' = space.settings ->> 'scope_column' THEN
    RAISE 'code_column, url_column and scope_column must differ'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;

  IF old_space.name IS NULL THEN
    space := shortcode._inspect(shortcode._create(space, changes, schema_name));
  ELSE
    space := shortcode._inspect(space);
    PERFORM shortcode._check_frozen(space, old_space.settings);
  END IF;
  PERFORM shortcode._check_fitness(space);

  -- From now on a new index changes nothing, and a renamed column brings no expired link back.
  space.settings := space.settings || jsonb_strip_nulls(
    jsonb_build_object('ignore_case', space.lower_collation IS NOT NULL,
                       'expires_column', space.expiry_column));

  -- These settings decide which of the table's codes count, and how many a length may have.
  IF EXISTS (
    SELECT FROM unnest(ARRAY['alphabet', 'min_length', 'max_length', 'max_fill', 'format']) AS key
    WHERE space.settings ->> key IS DISTINCT FROM old_space.settings ->> key
  ) THEN
    space.counted_at := coalesce(pg_sequence_last_value(space.sequence), 0);
    space.occupied := shortcode._count_codes(space);
  END IF;
  PERFORM shortcode._save(space);
END $$;

-- The right to delete rows of shortcode._settings would also let any role lock that table. So the
-- row stays, with no counter, until a new space takes its name.
CREATE OR REPLACE FUNCTION shortcode.drop_space(name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space := shortcode._locate_for_change(name);
BEGIN
  IF space.target = 'shortcode.links'::regclass THEN
    RAISE 'the built-in space "links" cannot be dropped'
      USING ERRCODE = 'object_not_in_prerequisite_state';
  END IF;
  UPDATE shortcode._settings AS stored
  SET sequence = 0, settings = '{}', fragments = NULL, layout = NULL
  WHERE stored.name = drop_space.name AND stored.sequence <> 0;
  IF space.name IS NOT NULL THEN
    PERFORM shortcode._set_guard(name, space.target, false);
    EXECUTE format('DROP SEQUENCE %s', space.sequence);
  ELSIF NOT FOUND THEN
    RAISE 'space "%" does not exist', left(name, 63) USING ERRCODE = 'undefined_object';
  END IF;
END $$;

---- What applications call
--
-- These functions have no SET clause, because they pass on the caller's search_path, which your
-- triggers and policies expect. Their bodies are parsed now, so no search_path affects the bodies
-- themselves. Those for links are made in schema shortcode, and moved at the end.

CREATE OR REPLACE FUNCTION shortcode.insert_link(
  url text, alias text = NULL, expires_at timestamptz = NULL, space text = 'links') RETURNS text
RETURN shortcode._insert_link(url, alias, expires_at, space);

CREATE OR REPLACE FUNCTION shortcode.insert_links(
  urls text[], expires_at timestamptz = NULL, space text = 'links')
RETURNS TABLE (ord bigint, url text, code text)
BEGIN ATOMIC
  SELECT * FROM shortcode._insert_links(
    shortcode._open(space, 'insert', current_setting('search_path')), urls, expires_at);
END;

CREATE OR REPLACE FUNCTION shortcode.insert_row(space text, fields jsonb = '{}') RETURNS text
RETURN shortcode._insert_row(
  shortcode._open(space, 'insert', current_setting('search_path')), fields);

CREATE OR REPLACE FUNCTION shortcode.insert_codes(space text, count integer, fields jsonb = '{}')
RETURNS SETOF text
BEGIN ATOMIC
  SELECT unnest(shortcode._insert_codes(
    shortcode._open(space, 'insert', current_setting('search_path')), count, fields));
END;

CREATE OR REPLACE FUNCTION shortcode.next_code(space text) RETURNS text
RETURN shortcode._next_code(
  shortcode._open(space, 'insert', current_setting('search_path')));

-- PostgreSQL cannot inline a STABLE function that calls a VOLATILE one, and would plan its body
-- for each statement. PL/pgSQL keeps the plan, so resolve_link uses that, and qualifies every name.
CREATE OR REPLACE FUNCTION shortcode.resolve_link(code text, space text, scope text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN CASE WHEN code IS NOT NULL AND space IS NOT NULL THEN shortcode._resolve(
    shortcode._open(space, 'read', pg_catalog.current_setting('search_path')), code, scope) END;
END $$;

CREATE OR REPLACE FUNCTION shortcode.resolve_link(code text, space text = 'links') RETURNS text
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
  RETURN shortcode._resolve_link(code, space);
END $$;

CREATE OR REPLACE FUNCTION shortcode.find_code(typed text, space text = 'links', scope text = NULL)
RETURNS text STABLE
RETURN CASE WHEN typed IS NOT NULL AND space IS NOT NULL THEN (shortcode._find(
  shortcode._open(space, 'read', current_setting('search_path')), typed, scope, false)).code END;

CREATE OR REPLACE FUNCTION shortcode.lookup(
  typed text, space text = 'links', scope text = NULL, OUT status text, OUT code text, OUT url text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._find(
    shortcode._open(space, 'lookup', current_setting('search_path')),
    typed, scope, true)
  WHERE typed IS NOT NULL AND space IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.alias_problem(
  alias text, space text = 'links', scope text = NULL, OUT error_code text, OUT message text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._alias_problem(
    shortcode._open(space, 'read', current_setting('search_path')), alias, scope) AS problem
  WHERE alias IS NOT NULL AND space IS NOT NULL AND problem.error_code IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.url_problem(
  url text, space text = 'links', OUT error_code text, OUT message text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._url_problem(
    shortcode._open(space, 'read', current_setting('search_path')), url) AS problem
  WHERE space IS NOT NULL AND problem.error_code IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.parse_code(typed text, space text) RETURNS text
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  settings jsonb := (shortcode._open(space, 'read', NULL)).settings;
BEGIN
  RETURN shortcode._parse(typed, coalesce(settings ->> 'format', '*'),
                          shortcode._symbols(settings ->> 'alphabet'));
END $$;

-- The caller's search_path finds the table, and says in which schema to make a new one.
CREATE OR REPLACE FUNCTION shortcode.define_space(name text, settings jsonb = '{}') RETURNS void
RETURN shortcode._define(name, settings,
  CASE jsonb_typeof(settings -> 'target') WHEN 'string' THEN (settings ->> 'target')::regclass END,
  current_schema());

CREATE TYPE shortcode._shown_settings AS (
  code_column name, url_column name, strategy text, alphabet text, min_length integer,
  max_length integer, max_fill float8, max_attempts integer, reserved text[], blocked text[],
  schemes text[], reuse boolean, node integer, nodes integer, block_size bigint, epoch timestamptz);

CREATE FUNCTION shortcode._list_spaces()
RETURNS TABLE (name text, target regclass, shown shortcode._shown_settings, settings jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  first_user_oid CONSTANT oid := 16384;
  default_blocked CONSTANT text[] := shortcode.default_blocked();
  quoted_name text;
  space shortcode._space;
BEGIN
  FOR quoted_name IN
    SELECT to_json(stored.name)::text FROM shortcode._settings AS stored
    UNION
    SELECT substring(description FROM '^shortcode space \{("([^"\\]|\\.)*"):') COLLATE "C"
    FROM pg_description WHERE objoid >= first_user_oid
    UNION
    SELECT '"links"'
  LOOP
    -- Any role can write a malformed row or comment for a table of its own. That must not hide the
    -- other spaces.
    BEGIN
      space := shortcode._locate(quoted_name::jsonb ->> 0);
      CONTINUE WHEN has_column_privilege(space.target, space.code_column, 'SELECT') IS NOT TRUE;
      name := space.name;
      target := space.target;
      settings := jsonb_build_object('target', target, 'code_column', space.code_column,
                                     'blocked', default_blocked) || space.settings;
      shown := jsonb_populate_record(NULL::shortcode._shown_settings, settings);
    EXCEPTION WHEN data_exception OR program_limit_exceeded OR object_not_in_prerequisite_state THEN
      CONTINUE;
    END;
    RETURN NEXT;
  END LOOP;
END $$;

CREATE OR REPLACE VIEW shortcode.spaces AS
SELECT name, target, (shown).*, settings FROM shortcode._list_spaces();

---- Rights on the tables and on what applications call

-- Default privileges must not open the tables, the counter or the schema to other roles.
PERFORM shortcode._revoke_all(oid::regclass::text, relacl, relowner)
FROM pg_class WHERE relnamespace = 'shortcode'::regnamespace AND relkind IN ('r', 'v', 'S');
PERFORM shortcode._revoke_all('SCHEMA shortcode', nspacl, nspowner)
FROM pg_namespace WHERE nspname = 'shortcode';

GRANT USAGE ON SCHEMA shortcode TO PUBLIC;
GRANT SELECT ON shortcode.spaces TO PUBLIC;
GRANT EXECUTE ON ALL ROUTINES IN SCHEMA shortcode TO PUBLIC;

---- Rights

-- Changing a row needs the rights of the owner of its table, and also those of the owner of the
-- space that has its name now.
CREATE FUNCTION shortcode._may_change(space_name text, counter regclass) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN NOT EXISTS (
  SELECT FROM shortcode._places
  WHERE NOT pg_has_role(owner, 'USAGE')
    AND (sequence IN (counter, (SELECT sequence FROM shortcode._locate(space_name)))
         OR space_name = 'links' AND target = 'shortcode.links'::regclass));

-- A row cannot name a counter that does not exist yet, which could become another role's.
CREATE FUNCTION shortcode._may_store(space_name text, counter regclass) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN shortcode._may_change(space_name, counter)
   AND (counter = 0::regclass OR counter IN (SELECT sequence FROM shortcode._places));

-- Whoever changes a row must clear its layout, which only _remember can set.
ALTER TABLE shortcode._settings ENABLE ROW LEVEL SECURITY;
CREATE POLICY anyone_reads ON shortcode._settings FOR SELECT USING (true);
CREATE POLICY owners_insert ON shortcode._settings FOR INSERT
  WITH CHECK (shortcode._may_store(name, sequence) AND layout IS NULL);
CREATE POLICY owners_update ON shortcode._settings FOR UPDATE
  USING (shortcode._may_change(name, sequence))
  WITH CHECK (shortcode._may_store(name, sequence) AND layout IS NULL);

-- A right to write the whole table would also allow LOCK TABLE, which would stop every call. Rights
-- on its columns do not.
GRANT SELECT, INSERT (name, sequence, settings, fragments, counted_at, occupied),
              UPDATE (name, sequence, settings, fragments, counted_at, occupied, layout)
  ON shortcode._settings TO PUBLIC;

FOR item IN
  SELECT oid::regclass::text AS name, relacl, relowner FROM pg_class
  WHERE relnamespace = 'shortcode'::regnamespace AND relkind = 'v' AND starts_with(relname, '_')
LOOP
  PERFORM shortcode._revoke_all(item.name, item.relacl, item.relowner);
  EXECUTE format('GRANT SELECT ON %s TO PUBLIC', item.name);
END LOOP;

-- The internal functions run with their caller's rights, so every caller needs them.
FOR statement IN
  SELECT format('GRANT EXECUTE ON FUNCTION %s TO PUBLIC', oid::regprocedure) FROM pg_proc
  WHERE pronamespace = 'shortcode'::regnamespace AND starts_with(proname, '_')
LOOP
  EXECUTE statement;
END LOOP;

---- Finishing

FOR statement IN
  SELECT format('ALTER FUNCTION %s SET SCHEMA %s', oid::regprocedure, home) FROM pg_proc
  WHERE pronamespace = 'shortcode'::regnamespace
    AND proname IN ('insert_link', 'insert_links', 'resolve_link')
LOOP
  EXECUTE statement;
END LOOP;

-- When this file is the script of an extension, as under pg_tle, pg_dump leaves out the rows of its
-- tables unless it is told otherwise.
IF EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_namespace'::regclass
                                   AND objid = 'shortcode'::regnamespace AND deptype = 'e') THEN
  PERFORM pg_extension_config_dump('shortcode.links', '');
  PERFORM pg_extension_config_dump('shortcode.links_code_seq', '');
  PERFORM pg_extension_config_dump('shortcode._settings', '');
END IF;

COMMENT ON SCHEMA shortcode IS 'the portable shortcode 1.2.0';
PERFORM set_config('search_path', original_path, true);
END $portable$;
