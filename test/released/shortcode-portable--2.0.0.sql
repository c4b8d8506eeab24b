-- shortcode 2.0.0, for PostgreSQL servers that cannot load the extension. See docs/hosts.md.
--
-- Run it as the database's owner, with any client. It is one statement, so it does all or nothing.
-- It makes the schema shortcode, and the functions insert_link, insert_links and resolve_link in
-- the current schema.
--
-- For whoever must approve it:
-- * Names that start with an underscore are internal.
-- * The SECURITY DEFINER functions have the rights of the role that runs this file. _take_tickets and
--   _propose move a counter, and _remember notes a table's layout. _keep_history, _find_former,
--   _count_former, _history_of and _edit_history keep the former codes. Only _free_code_as_owner
--   reads a table of yours, and only one that this role owns. None writes to your tables.
-- * As an extension's script, as under pg_tle, the file installs as the database's owner if it has
--   that role's rights. Only _leave_extension then keeps the rights of the role that runs the file.
-- * Statements on your tables are built from quoted names, and take callers' values as parameters.
-- * Every role may read shortcode._settings. Row security lets it write only its own spaces' rows.
-- * Only the installer has rights on shortcode._history. The view shortcode.history shows a role the
--   former codes of its own tables.
DO $portable$
DECLARE
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
  original_role pg_catalog.text := pg_catalog.current_setting('role');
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

-- A dump holds no owner for an extension's objects. Without this, a superuser's restore would take
-- them from the database's owner, and give the SECURITY DEFINER functions a superuser's rights.
SELECT pg_get_userbyid(datdba) AS name INTO item FROM pg_database, pg_depend
WHERE datname = current_database() AND pg_has_role(datdba, 'USAGE')
  AND classid = 'pg_namespace'::regclass AND objid = 'shortcode'::regnamespace AND deptype = 'e';
IF item.name <> current_user THEN
  EXECUTE format('ALTER SCHEMA shortcode OWNER TO %I', item.name);
  PERFORM set_config('role', item.name, true);
END IF;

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

-- A row for each space. The built-in space has one only once it is written or changed. No column
-- is a regclass, because a dump that left out one table would then fail to load every row.
CREATE TABLE shortcode._settings (
  name text COLLATE "C" PRIMARY KEY,
  sequence text NOT NULL,                   -- the name of the counter, or "-" for a dropped space
  settings jsonb NOT NULL,
  fragments jsonb,                          -- the index of a blocked list that is not the default
  counted_at bigint NOT NULL DEFAULT 0,     -- the counter when the table's codes were counted
  occupied bigint[] NOT NULL DEFAULT '{}',  -- that count, for each length
  table_names text[],                       -- the names that the space's table has had
  owner name,                               -- the table's owner when the row was written
  sequence_id oid,
  table_id oid,
  ids_from oid[]                            -- where those two ids hold: see _id_source
);

---- What shortcode._settings remembers about a space's table. "Opening a space" explains it.

-- Dumps hold values of this type, so its fields keep their number, order and types.
CREATE TYPE shortcode._layout AS (
  table_name text,
  -- These are as in the type _space.
  code_column name, is_partitioned boolean, url_column name, expiry_column name,
  scope_column name, max_length integer, length_ends bigint[],
  index_id oid, index_collation oid, lower_collation oid,
  shown_names text[],  -- of the index and the counter, with the schema and without
  code_identity text,  -- the name of column code_number, with its table and schema
  flag_columns name[], column_facts integer[], history_folding name, symbols text,
  code_number integer
);
ALTER TABLE shortcode._settings ADD layout shortcode._layout, ADD statements jsonb;

-- A usual row is just large enough to be compressed, and every call would pay to undo that.
ALTER TABLE shortcode._settings SET (toast_tuple_target = 4080),
  ALTER settings SET STORAGE EXTERNAL, ALTER statements SET STORAGE EXTERNAL,
  ALTER layout SET STORAGE EXTERNAL;

---- The former codes of all spaces. Only the installer has rights on this table.

IF to_regclass('shortcode._history') IS NULL THEN
  CREATE TABLE shortcode._history (
    space text COLLATE "C",
    scope text COLLATE "C",         -- "=" and the scope's text, or "" for none
    folded text COLLATE "C",        -- the code as the space compares it
    code text COLLATE "C" NOT NULL,
    moved_to text COLLATE "C",      -- the code that its row has now
    retired_at timestamptz NOT NULL,
    is_revoked boolean NOT NULL,    -- it was given up under "retire", and so never leads to a row
    deleted_by xid8,                -- the transaction that deleted its row
    PRIMARY KEY (space, scope, folded)
  );
  CREATE INDEX _history_moved_to_idx ON shortcode._history (space, scope, moved_to)
    WHERE moved_to IS NOT NULL;
END IF;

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

-- Catches every wrong symbol, and every swap of two neighbours. examples/check_symbol.py explains the two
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
  -- _locate fills in these. The first six are as in shortcode._settings.
  name text,
  sequence regclass,
  settings jsonb,
  counted_at bigint,
  occupied bigint[],
  table_names text[],
  target regclass,
  code_column name,
  is_partitioned boolean,
  -- _inspect adds these.
  url_column name,
  expiry_column name,
  scope_column name,
  flag_columns name[],    -- those that can switch a row off
  max_length integer,     -- the setting, or less if the column is narrow
  length_ends bigint[],   -- see _length_ends
  index_id oid,           -- the unique index
  index_collation oid,
  lower_collation oid,    -- NULL unless that index is on lower(code), so that case is ignored
  column_facts integer[], -- see _column_facts
  history_folding name,   -- see _fold_code; NULL if the space has no history
  symbols text,
  statements jsonb,       -- see _write_statements
  -- _open adds these.
  caller_path text,
  skips_probes boolean    -- whether to use a code without looking for it in the table first
);

-- NULL once move_links has made it an ordinary table.
CREATE FUNCTION shortcode._built_in_table() RETURNS regclass STABLE
RETURN to_regclass('shortcode.links');

-- The role that decides what the name "links" stands for.
CREATE FUNCTION shortcode._keeper_of_links() RETURNS oid
STABLE SET search_path = pg_catalog, pg_temp
RETURN coalesce((SELECT relowner FROM pg_class WHERE oid = shortcode._built_in_table()),
                (SELECT nspowner FROM pg_namespace WHERE nspname = 'shortcode'));

CREATE FUNCTION shortcode._built_in_settings() RETURNS jsonb
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN shortcode._default_settings()
  || '{"ignore_case": true, "expires_column": "expires_at", "guard": true, "history": "retire"}';

CREATE FUNCTION shortcode._qualified_name(relation oid) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
BEGIN
  RETURN relation::regclass::text;
END $$;

-- Unlike to_regclass, this needs no right on the schema, and gives NULL for junk.
CREATE FUNCTION shortcode._relation_named(qualified_name text) RETURNS regclass
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  identifier CONSTANT text := '([a-z_][a-z0-9_]*|"([^"]|"")+")';
  parts name[];
BEGIN
  IF qualified_name COLLATE "C" ~ format('^%s\.%1$s$', identifier) THEN
    parts := parse_ident(qualified_name);
  END IF;
  RETURN (SELECT pg_class.oid FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
          WHERE nspname = parts[1] AND relname = parts[2]);
END $$;

-- The ids of this database and its registry. A restore gives the registry another id, and a copy
-- made from a template changes only the first.
CREATE FUNCTION shortcode._id_source() RETURNS oid[]
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT ARRAY[oid, 'shortcode._settings'::regclass::oid] FROM pg_database
          WHERE datname = current_database());
END $$;

-- The counters whose comments describe a space of this name.
CREATE FUNCTION shortcode._claims(space_name text) RETURNS SETOF shortcode._places
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  first_user_oid CONSTANT oid := 16384;
BEGIN
  RETURN QUERY SELECT place.*
  FROM pg_description AS note JOIN shortcode._places AS place ON place.sequence = note.objoid
  WHERE note.objoid >= first_user_oid AND note.classoid = 'pg_class'::regclass
    AND starts_with(note.description, format('shortcode space {%s:', to_json(space_name)));
END $$;

-- The counter of a row. Its id follows renames, and its name survives a dump. Each is checked,
-- because a restored id may be another counter's, and another role may have taken an old name.
CREATE FUNCTION shortcode._counter_of(stored shortcode._settings) RETURNS regclass
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  opening CONSTANT text := format('shortcode space {%s:', to_json(stored.name));
BEGIN
  IF stored.ids_from[2] = 'shortcode._settings'::regclass AND (
    shortcode._qualified_name(stored.sequence_id) = stored.sequence
    OR starts_with(obj_description(stored.sequence_id, 'pg_class'), opening)
  ) THEN
    RETURN stored.sequence_id;
  ELSIF stored.ids_from = shortcode._id_source() THEN
    RETURN NULL;
  END IF;
  RETURN (
    SELECT named.sequence
    FROM shortcode._places AS named, obj_description(named.sequence, 'pg_class') AS note
    WHERE named.sequence = shortcode._relation_named(stored.sequence)
      AND (starts_with(note, opening) OR starts_with(note, 'shortcode space ') IS NOT TRUE)
      AND (pg_get_userbyid(named.owner) = stored.owner OR NOT EXISTS (
        SELECT FROM shortcode._claims(stored.name) AS claim
        WHERE claim.sequence <> named.sequence)));
END $$;

-- A schema-only dump has no rows, so a space is also described in the comment on its counter.
-- Anyone can write such a comment, so it counts only where there is no row. It can replace the
-- built-in space only if it comes with the rights of the built-in table's owner.
CREATE FUNCTION shortcode._locate_by_comment(space_name text, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  claims regclass[];
  described jsonb;
BEGIN
  SELECT array_agg(sequence) INTO claims FROM shortcode._claims(space_name)
  WHERE space_name <> 'links' OR pg_has_role(owner, shortcode._keeper_of_links(), 'USAGE');
  IF cardinality(claims) > 1 THEN
    RAISE 'the sequences % all claim space "%"', claims, space_name
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Remove the comment on the wrong one.';
  END IF;
  described := substr(obj_description(claims[1], 'pg_class'), length('shortcode space ') + 1)::jsonb
               -> space_name;
  SELECT space_name, sequence, described - 'table_names', 0, '{}',
         shortcode._text_array(described -> 'table_names'), target, code_column, is_partitioned
  INTO space FROM shortcode._places WHERE sequence = claims[1];
END $$;

-- Brings the comment up to date, if the caller has the rights of the table's owner.
CREATE FUNCTION shortcode._write_comment(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  note text := 'shortcode space ' || jsonb_build_object(
    space.name, space.settings || jsonb_build_object('table_names', space.table_names))::text;
BEGIN
  PERFORM FROM pg_class
  WHERE oid = space.target AND oid IS DISTINCT FROM shortcode._built_in_table()
    AND pg_has_role(relowner, 'USAGE')
    AND note IS DISTINCT FROM obj_description(space.sequence, 'pg_class');
  IF FOUND THEN
    EXECUTE format('COMMENT ON SEQUENCE %s IS %L', space.sequence, note);
  END IF;
END $$;

-- The result has no name if there is no such space.
CREATE FUNCTION shortcode._locate(space_name text, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  stored shortcode._settings;
  counter regclass;
BEGIN
  SELECT * INTO stored FROM shortcode._settings WHERE name = space_name AND sequence <> '-';
  IF FOUND THEN
    counter := shortcode._counter_of(stored);
    SELECT stored.name, sequence, stored.settings, stored.counted_at, stored.occupied,
           stored.table_names, target, code_column, is_partitioned
    INTO space FROM shortcode._places WHERE sequence = counter;
    IF FOUND THEN
      RETURN;
    END IF;
  END IF;
  -- A built-in table that has rows cannot have been replaced.
  IF space_name <> 'links' OR coalesce(pg_relation_size(shortcode._built_in_table()), 0) = 0 THEN
    space := shortcode._locate_by_comment(space_name);
  END IF;
  -- A counter that was renamed just before a dump is found only by its comment.
  IF space.settings = stored.settings THEN
    space.counted_at := stored.counted_at;
    space.occupied := stored.occupied;
  END IF;
  -- If "links" has a row and its table is gone, the built-in table does not stand in.
  IF space_name = 'links' AND space.name IS NULL AND stored.name IS NULL
     AND shortcode._built_in_table() IS NOT NULL THEN
    space.name := space_name;
    space.sequence := to_regclass('shortcode.links_code_seq');
    space.settings := shortcode._built_in_settings();
    space.counted_at := 0;
    space.occupied := '{}';
    space.target := shortcode._built_in_table();
    space.code_column := 'code';
    space.is_partitioned := false;
  END IF;
END $$;

-- The names that the space's table has had, with the one that it has now.
CREATE FUNCTION shortcode._names_so_far(space shortcode._space) RETURNS text[]
STABLE SET search_path = pg_catalog, pg_temp
RETURN array_remove(space.table_names, shortcode._qualified_name(space.target))
       || shortcode._qualified_name(space.target);

-- Another table that has taken one of those names, as after an online schema change. A stranger's
-- table does not count, or any role could stop a space.
CREATE FUNCTION shortcode._successor(target oid, table_names text[]) RETURNS regclass
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  table_name text;
  other regclass;
BEGIN
  FOREACH table_name IN ARRAY coalesce(table_names, '{}') LOOP
    CONTINUE WHEN table_name = target::regclass::text;
    other := shortcode._relation_named(table_name);
    CONTINUE WHEN other IS NULL OR other = target;
    PERFORM FROM pg_class AS theirs, pg_class AS ours
    WHERE theirs.oid = other AND ours.oid = target AND theirs.relkind IN ('r', 'p')
      AND pg_has_role(theirs.relowner, ours.relowner, 'USAGE');
    IF FOUND THEN
      RETURN other;
    END IF;
  END LOOP;
  RETURN NULL;
END $$;

CREATE FUNCTION shortcode._refuse_displaced(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  successor regclass := shortcode._successor(space.target, space.table_names);
BEGIN
  IF successor IS NOT NULL THEN
    RAISE 'space "%" is on table %, but another table has taken its former name %',
      space.name, space.target, successor
      USING ERRCODE = 'object_not_in_prerequisite_state',
            DETAIL = format('The hint moves the space. To keep it, give %s as the target.',
                            space.target),
            HINT = format('Run: SELECT shortcode.define_space(%L, %L);',
                          space.name, jsonb_build_object('target', successor));
  END IF;
END $$;

---- Reading the catalogs about a space's table
--
-- The installer runs these for any role's table, so they evaluate nothing that a user wrote.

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
  parts name[];
BEGIN
  IF given = wanted THEN
    RETURN column_collation;
  ELSIF starts_with(given, wanted) AND rest ~ '^ COLLATE (\w+|"[^"]+")(\.(\w+|"[^"]+"))?$' THEN
    -- to_regcollation would need a right on the collation's schema.
    parts := 'pg_catalog'::name || parse_ident(substr(rest, length(' COLLATE ') + 1))::name[];
    RETURN (SELECT pg_collation.oid FROM pg_collation
            JOIN pg_namespace ON pg_namespace.oid = collnamespace
            WHERE nspname = parts[cardinality(parts) - 1] AND collname = parts[cardinality(parts)]
              AND collencoding IN (-1, pg_char_to_encoding('UTF8')));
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

-- A NOT NULL constraint that is NOT VALID sets attnotnull too, though old rows may hold NULL.
CREATE FUNCTION shortcode._may_be_null(target regclass, column_number smallint) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT NOT attnotnull OR EXISTS (
            SELECT FROM pg_constraint
            WHERE conrelid = target AND contype = 'n' AND conkey[1] = attnum AND NOT convalidated)
          FROM pg_attribute WHERE attrelid = target AND attnum = column_number);
END $$;

CREATE FUNCTION shortcode._type_name(type_id oid) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN (SELECT schema || '.' || name FROM pg_identify_object('pg_type'::regclass, type_id, 0));

-- The type under all its domains.
CREATE FUNCTION shortcode._base_type(INOUT type_id oid)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  below oid := type_id;
BEGIN
  WHILE below <> 0 LOOP
    type_id := below;
    SELECT typbasetype INTO below FROM pg_type WHERE oid = type_id;
  END LOOP;
END $$;

-- The equality of a base type's default index, or NULL if it has none of its own.
CREATE FUNCTION shortcode._equality(type_id oid) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    SELECT format('OPERATOR(%s.=)', opcnamespace::regnamespace)
    FROM pg_type, pg_opclass JOIN pg_am ON pg_am.oid = opcmethod
    WHERE pg_type.oid = type_id AND opcdefault AND amname = 'btree'
      AND opcintype = CASE WHEN typtype = 'e' THEN 'anyenum'::regtype
                           WHEN type_id = 'varchar'::regtype THEN 'text'::regtype ELSE type_id END);
END $$;

-- The most symbols that a code in this column can have.
CREATE FUNCTION shortcode._room(target regclass, code_column name, settings jsonb) RETURNS integer
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT least(nullif(greatest(atttypmod, typtypmod), -1) - 4, 255)
                 - coalesce(shortcode._extra_size(settings ->> 'format'), 0)
          FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
          WHERE attrelid = target AND attname = code_column);
END $$;

-- Numbers that change when a column is added, dropped, renamed or given another type. Statements
-- name the types that are not built in, so their names count too.
CREATE FUNCTION shortcode._column_facts(target oid) RETURNS TABLE (facts integer[]) STABLE
BEGIN ATOMIC
  SELECT ARRAY[hashname(attname), attnotnull::integer,
               CASE WHEN atttypid < 16384::oid THEN atttypid::integer
                    ELSE hashtext(shortcode._type_name(atttypid)) END]
  FROM pg_attribute WHERE attrelid = target AND attnum > 0::smallint ORDER BY attnum;
END;

CREATE FUNCTION shortcode._is_partitioned_by_code(space shortcode._space) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN EXISTS (
  SELECT FROM pg_partition_tree(space.target)
  JOIN pg_partitioned_table ON partrelid = relid
  JOIN pg_attribute ON attrelid = relid AND attnum = ANY (partattrs)
  WHERE attname = space.code_column);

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

-- The session's role, outside any SECURITY DEFINER function. A trigger cannot be told its caller.
CREATE FUNCTION shortcode._outer_role() RETURNS name STABLE
RETURN coalesce(nullif(current_setting('role'), 'none')::name, session_user);

CREATE FUNCTION shortcode._deny(target regclass) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'permission denied for table %', target USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE FUNCTION shortcode._may_fill(role name, target regclass, code_column name)
RETURNS boolean STABLE
RETURN has_any_column_privilege(role, target, 'INSERT')
    OR has_column_privilege(role, target, code_column, 'UPDATE');

CREATE FUNCTION shortcode._owns(role name, target regclass) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_class WHERE oid = target AND pg_has_role(role, relowner, 'USAGE'));
END $$;

-- Whether the table's owner is running the output of pg_dump, which always makes these settings.
CREATE FUNCTION shortcode._is_loading_a_dump(role name, target regclass, caller_path text)
RETURNS boolean STABLE
RETURN NOT current_setting('check_function_bodies')::boolean
   AND (NOT current_setting('row_security')::boolean OR caller_path IN ('', '""'))
   AND shortcode._owns(role, target);

---- The columns that say whether a row is live

-- The form in which the names of columns are compared.
CREATE FUNCTION shortcode._bare_name(column_name text) RETURNS text IMMUTABLE
RETURN lower(translate(column_name, '_- ', '') COLLATE "C");

-- The columns that mean something by their names and types, and of which live_when says nothing.
-- Of several with one meaning, that of the least rank wins.
CREATE FUNCTION shortcode._usual_columns(space shortcode._space)
RETURNS TABLE (column_name name, meaning text, rank bigint, may_be_null boolean)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  names CONSTANT text[] := ARRAY[
    ['expires_at', 'expiry'],
    ['expire_at', 'expiry'],
    ['expires_on', 'expiry'],
    ['expires', 'expiry'],
    ['expiry', 'expiry'],
    ['expiry_date', 'expiry'],
    ['expiry_time', 'expiry'],
    ['expiration', 'expiry'],
    ['expiration_date', 'expiry'],
    ['date_expires', 'expiry'],
    ['expire_in', 'expiry'],
    ['valid_until', 'expiry'],
    ['valid_to', 'expiry'],
    ['valid_from', 'start'],
    ['valid_since', 'start'],
    ['not_before', 'start'],
    ['deleted_at', 'dead_since'],
    ['disabled_at', 'dead_since'],
    ['banned_at', 'dead_since'],
    ['revoked_at', 'dead_since'],
    ['invalidated_at', 'dead_since'],
    ['discarded_at', 'dead_since'],
    ['deleted', 'dead_if_true'],
    ['disabled', 'dead_if_true'],
    ['banned', 'dead_if_true'],
    ['revoked', 'dead_if_true'],
    ['active', 'dead_if_false'],
    ['enabled', 'dead_if_false']
  ];
BEGIN
  RETURN QUERY SELECT attname, names[place][2], place::bigint,
                      shortcode._may_be_null(space.target, attnum)
  FROM pg_attribute, generate_subscripts(names, 1) AS place
  WHERE attrelid = space.target AND attnum > 0
    AND regexp_replace(shortcode._bare_name(attname), '^is', '')
        = shortcode._bare_name(names[place][1])
    AND (space.settings -> 'live_when' ? attname) IS NOT TRUE
    AND shortcode._base_type(atttypid) = ANY (
      CASE WHEN starts_with(names[place][2], 'dead_if') THEN '{boolean}'::regtype[]
           ELSE '{timestamptz,timestamp,date}' END)
  ORDER BY place, attnum;
END $$;

-- What the usual flags require of a live row, in the form of live_when.
CREATE FUNCTION shortcode._usual_flags(space shortcode._space) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    SELECT coalesce(jsonb_object_agg(column_name,
      CASE WHEN meaning = 'dead_since' THEN 'null'
           WHEN may_be_null THEN jsonb_build_array(meaning = 'dead_if_false', NULL)
           ELSE to_jsonb(meaning = 'dead_if_false') END), '{}')
    FROM shortcode._usual_columns(space)
    WHERE CASE meaning
      WHEN 'dead_since' THEN may_be_null
      WHEN 'dead_if_true' THEN true
      -- Elsewhere "active" may be about a user, whose activation code must work while it is false.
      WHEN 'dead_if_false' THEN space.settings ->> 'url_column' IS NOT NULL
                                OR shortcode._fold_case(space.code_column) = 'code' END);
END $$;

-- The values that a live row may have in each column. The type is NULL if the column is missing.
CREATE FUNCTION shortcode._rules(space shortcode._space)
RETURNS TABLE (column_name text, type_id oid, base_type oid, live_values text[])
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rules jsonb := coalesce(space.settings -> 'live_when', '{}');
BEGIN
  IF rules = 'null' THEN
    RETURN;
  ELSIF (space.settings -> 'finds_flags')::boolean THEN
    rules := rules || shortcode._usual_flags(space);
  END IF;
  RETURN QUERY SELECT key, atttypid, shortcode._base_type(atttypid),
                      shortcode._text_array('[]'::jsonb || value)
  FROM jsonb_each(rules)
  LEFT JOIN pg_attribute ON attrelid = space.target AND attname = key COLLATE "C" AND attnum > 0
                            AND NOT attisdropped
  ORDER BY attnum;
END $$;

-- The expiry or the start, which the setting names or which has a usual name.
CREATE FUNCTION shortcode._time_column(space shortcode._space, setting text,
                                       OUT column_name name, OUT base_type regtype)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  column_name := space.settings ->> setting;
  IF NOT space.settings ? setting THEN
    SELECT usual.column_name INTO column_name FROM shortcode._usual_columns(space) AS usual
    WHERE (space.settings -> 'finds_times')::boolean
      AND meaning = CASE setting WHEN 'expires_column' THEN 'expiry' ELSE 'start' END;
    IF NOT FOUND AND setting = 'expires_column' THEN
      SELECT attname INTO column_name FROM pg_attribute
      WHERE attrelid = space.target AND attname = 'expires_at';
    END IF;
  END IF;
  SELECT shortcode._base_type(atttypid) INTO base_type FROM pg_attribute
  WHERE attrelid = space.target AND attname = column_name AND attnum > 0;
END $$;

-- A zone that has never been ahead of UTC or behind it, as far as a few moments show. From
-- PostgreSQL 18 on, a session in a zone such as "UTC+2" changes what the abbreviation UTC means.
CREATE FUNCTION shortcode._is_utc(zone text) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp SET timezone = 'UTC'
RETURN (SELECT bool_and(timezone(zone, moment) = timezone('UTC', moment))
        FROM unnest('{1970-01-01Z,2000-01-01Z,2030-01-01Z,2030-07-01Z}'::timestamptz[]) AS moment);

-- An expression that turns a moment into a local time in the zone, or a local time into a moment.
-- timezone() would take these zones for abbreviations, which have no summer time, and whose meaning
-- can depend on the session.
CREATE FUNCTION shortcode._in_zone(zone text, expression text) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN format('pg_catalog.timezone(%L::pg_catalog.text, %s)',
  CASE shortcode._fold_case(zone)
    WHEN 'cet' THEN 'Europe/Brussels' WHEN 'met' THEN 'Europe/Brussels'
    WHEN 'eet' THEN 'Europe/Athens' WHEN 'wet' THEN 'Europe/Lisbon' WHEN 'utc' THEN 'Etc/UTC'
    ELSE zone END, expression);

-- An expression for a moment, as a column of that type holds it.
CREATE FUNCTION shortcode._as_stored(zone text, base_type regtype, moment text) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN CASE WHEN zone IS NULL OR base_type = 'timestamptz'::regtype THEN moment
            WHEN base_type = 'date'::regtype
              THEN shortcode._in_zone(zone, moment) || '::pg_catalog.date'
            ELSE shortcode._in_zone(zone, moment) END;

-- A condition for the rows whose time has come. In a space with a zone, a date expires as it ends.
CREATE FUNCTION shortcode._has_come(zone text, column_name name, base_type regtype,
                                    is_expiry boolean) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  now CONSTANT text := 'pg_catalog.statement_timestamp()';
  stored CONSTANT text := 'stored.' || quote_ident(column_name);
BEGIN
  -- Local times cannot be compared where the clocks go back, and the furthest have no moment.
  IF base_type = 'timestamp'::regtype AND zone <> 'UTC' THEN
    RETURN format($sql$CASE WHEN %1$s OPERATOR(pg_catalog.<) '1000-01-01' THEN true
                            WHEN %1$s OPERATOR(pg_catalog.<) '9000-01-01'
                            THEN %2$s OPERATOR(pg_catalog.<=) %3$s END$sql$,
                  stored, shortcode._in_zone(zone, stored), now);
  END IF;
  RETURN format('%s OPERATOR(pg_catalog.%s) %s', stored,
    CASE WHEN is_expiry AND base_type = 'date'::regtype AND zone IS NOT NULL THEN '<' ELSE '<=' END,
    shortcode._as_stored(zone, base_type, now));
END $$;

CREATE FUNCTION shortcode._missing_column(space shortcode._space, column_name text, setting text)
RETURNS jsonb STABLE SET search_path = pg_catalog, pg_temp
RETURN jsonb_build_object('state', '42703',
  'message', format('column "%s" of table %s, which %s names, does not exist',
                    left(column_name, 63), space.target, setting),
  'hint', format('Give shortcode.define_space the setting %s again, with the column''s name as it '
                 'is now, or null for none.', setting));

-- Adds the statements "status" and "expiry". A column that is missing or has the wrong type must
-- not stop the application's own writes, so that only adds a "fault", for the calls that need it.
CREATE FUNCTION shortcode._inspect_liveness(INOUT space shortcode._space)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  zone CONSTANT text := space.settings ->> 'time_zone';
  rule record;
  found_time record;
  setting text;
  equality text;
  requirements text;
  cases text;
  fault jsonb;
  expiry text;
BEGIN
  space.flag_columns := '{}';
  FOR rule IN SELECT * FROM shortcode._rules(space) LOOP
    equality := shortcode._equality(rule.base_type);
    IF rule.type_id IS NULL THEN
      fault := shortcode._missing_column(space, rule.column_name, 'live_when');
    ELSIF equality IS NULL AND array_remove(rule.live_values, NULL) <> '{}' THEN
      fault := jsonb_build_object('state', '42804',
        'hint', 'Name a generated column of type boolean.',
        'message',
          format('live_when names column "%s", but values of its type %s cannot be compared',
                 rule.column_name, rule.type_id::regtype));
    END IF;
    space.flag_columns := space.flag_columns || rule.column_name::name;
    SELECT concat_ws(' AND ', requirements, '(' || string_agg(
      format('stored.%I%s %s', rule.column_name,
             CASE WHEN rule.type_id <> rule.base_type
                  THEN '::' || shortcode._type_name(rule.base_type) END,
             coalesce(equality || ' ' || quote_literal(value), 'IS NULL')), ' OR ') || ')')
    INTO requirements FROM unnest(rule.live_values) AS value;
  END LOOP;
  cases := 'WHEN (' || requirements || $sql$) IS NOT TRUE THEN 'disabled' $sql$;

  space.expiry_column := NULL;
  FOREACH setting IN ARRAY '{expires_column,starts_column}'::text[] LOOP
    SELECT * INTO found_time FROM shortcode._time_column(space, setting);
    CONTINUE WHEN found_time.column_name IS NULL;
    IF found_time.base_type IS NULL THEN
      fault := shortcode._missing_column(space, found_time.column_name, setting);
    ELSIF found_time.base_type <> ALL ('{timestamptz,timestamp,date}'::regtype[]) THEN
      fault := jsonb_build_object('state', '42804',
        'message', format('column "%s" of table %s must be a timestamp or a date',
                          found_time.column_name, space.target),
        'hint', format('Name another with the setting %s, or give null for none.', setting));
    ELSIF setting = 'expires_column' THEN
      space.expiry_column := found_time.column_name;
      expiry := shortcode._as_stored(zone, found_time.base_type, '$4');
      cases := format($sql$%sWHEN %s THEN 'expired' $sql$, cases,
                      shortcode._has_come(zone, found_time.column_name,
                                          found_time.base_type, true));
    ELSE
      cases := format(
        $sql$%sWHEN stored.%I IS NOT NULL AND (%s) IS NOT TRUE THEN 'not_started' $sql$,
        cases, found_time.column_name,
        shortcode._has_come(zone, found_time.column_name, found_time.base_type, false));
    END IF;
  END LOOP;
  space.statements := jsonb_strip_nulls(jsonb_build_object('fault', fault, 'expiry', expiry,
    'status', coalesce('CASE ' || cases || $sql$ELSE 'live' END$sql$, $sql$'live'$sql$)));
END $$;

-- Whether a partial index has every live row. It tries the index's condition on each combination of
-- the values that such a row may have, unless that could run a function of the user's. The values
-- are literals, since an enum's owner can write its cast from text.
CREATE FUNCTION shortcode._covers_live_rows(space shortcode._space, index_id oid, condition text,
                                            OUT covers boolean)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  sources text;
  combinations numeric;
BEGIN
  SELECT string_agg(format(', unnest(%L::%s[]) AS %I', live_values,
                           shortcode._type_name(base_type), column_name), ''),
         exp(sum(ln(greatest(cardinality(live_values), 1))))
  INTO sources, combinations
  FROM shortcode._rules(space) JOIN pg_type ON pg_type.oid = base_type
  WHERE typtype = 'e' OR typtype = 'b' AND typnamespace = 'pg_catalog'::regnamespace;
  covers := false;
  -- A backslash would mean something else to a reader with other settings. Replacing a name that
  -- has a single quote could move the end of a string.
  IF combinations > 10000 OR strpos(condition, E'\\') > 0
     OR strpos(space.code_column, '''') > 0 OR EXISTS (
    SELECT FROM pg_depend
    LEFT JOIN pg_type ON (pg_type.tableoid, pg_type.oid) = (refclassid, refobjid)
    WHERE classid = 'pg_class'::regclass AND objid = index_id AND typtype IS DISTINCT FROM 'e'
      AND refclassid <> ALL ('{pg_class,pg_collation,pg_opclass}'::regclass[])
  ) THEN
    RETURN;
  END IF;
  EXECUTE format('SELECT bool_and((%s) IS TRUE) FROM (SELECT) AS " " %s',
    replace(condition, format('(%I IS NOT NULL)', space.code_column), 'true'), sources) INTO covers;
EXCEPTION WHEN syntax_error_or_access_rule_violation OR data_exception THEN
  covers := false;
END $$;

---- Inspecting a space's table, and writing the statements for it
--
-- A statement qualifies every name, because it runs under its caller's search_path. It reads the
-- scope or the row's other fields from $1, the code from $2, the URL from $3 and the expiry from
-- $4.

CREATE FUNCTION shortcode._has_history(settings jsonb) RETURNS boolean IMMUTABLE
RETURN coalesce(settings ->> 'history' <> 'none', false);

-- A code as its history compares it: exactly, without the case of ASCII letters, or without any.
CREATE FUNCTION shortcode._fold_code(code text, folding name) RETURNS text IMMUTABLE
RETURN CASE folding WHEN 'none' THEN code WHEN 'ascii' THEN shortcode._fold_case(code)
                    ELSE lower(shortcode._fold_case(code)) END;

-- An expression of the space's table, with its names written as the caller's search_path needs
-- them.
CREATE FUNCTION shortcode._print(space shortcode._space, expression pg_node_tree) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM set_config('search_path', space.caller_path, true);
  RETURN pg_catalog.pg_get_expr(expression, space.target);
END $$;

CREATE FUNCTION shortcode._print_condition(space shortcode._space) RETURNS text
RETURN (SELECT ' AND ' || shortcode._print(space, indpred) FROM pg_index
        WHERE indexrelid = (space).index_id);

-- What a query adds for a partial index, or NULL. It depends on the search_path, so it is not
-- remembered.
CREATE FUNCTION shortcode._in_index(space shortcode._space) RETURNS text
RETURN CASE WHEN (space).statements ? 'condition' THEN shortcode._print_condition(space) END;

-- The end of a query, for the rows of all scopes whose code equals an expression.
CREATE FUNCTION shortcode._rows_with_code(space shortcode._space, code_expression text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN format('FROM %s AS stored WHERE %s OPERATOR(pg_catalog.=) %s ',
                shortcode._source(space.target, space.is_partitioned),
                shortcode._key('stored.' || quote_ident(space.code_column), space.index_collation,
                               space.lower_collation),
                shortcode._key(code_expression, space.index_collation, space.lower_collation));
END $$;

-- Raises a fault that an inspection has found, unless that is NULL.
CREATE FUNCTION shortcode._raise(fault jsonb) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE USING MESSAGE = fault ->> 'message', ERRCODE = fault ->> 'state', HINT = fault ->> 'hint';
END $$;

CREATE FUNCTION shortcode._missing_index(space shortcode._space, scope pg_attribute) RETURNS jsonb
STABLE SET search_path = pg_catalog, pg_temp
RETURN jsonb_build_object('state', '55000',
  'message', format('table %s has no unique index on its codes%s%s', space.target,
    (SELECT '. A partial one must cover every row that live_when calls live' FROM pg_index
     WHERE indrelid = space.target AND indisunique AND indpred IS NOT NULL LIMIT 1),
    CASE WHEN space.scope_column IS NULL
         THEN '. If they are unique only within another column, name that with scope_column' END),
  'hint', format('Run: CREATE UNIQUE INDEX ON %s (%s%s)%s;', space.target,
    quote_ident(space.scope_column) || ', ',
    format(CASE WHEN space.lower_collation IS NULL THEN '%I' ELSE 'lower(%I COLLATE "C")' END,
           space.code_column),
    CASE WHEN shortcode._may_be_null(space.target, scope.attnum) THEN ' NULLS NOT DISTINCT' END));

-- Finds a unique index on the code or on lower(code), and also on the scope if there is one. A
-- whole index is preferred to a partial one, and one on the code itself to one on lower(code).
CREATE FUNCTION shortcode._inspect_index(INOUT space shortcode._space, code pg_attribute,
                                         scope pg_attribute)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET datestyle = ISO AS $$
DECLARE
  ignores_case boolean := space.settings ->> 'ignore_case';  -- NULL if either index will do
  candidate record;
BEGIN
  -- An expression has the column number 0.
  FOR candidate IN
    SELECT indexrelid, indkey[place] AS column_number, indcollation[place] AS collation_id,
           pg_get_expr(indexprs, indrelid) AS expression, condition,
           condition IS NOT NULL AND NOT shortcode._covers_live_rows(space, indexrelid, condition)
             AS misses_live_rows
    FROM pg_index,
         LATERAL (SELECT CASE WHEN indkey[0] = scope.attnum THEN 1 ELSE 0 END,
                         nullif(pg_get_expr(indpred, indrelid),
                                format('(%I IS NOT NULL)', code.attname))) AS _ (place, condition)
    WHERE indrelid = space.target AND indisunique AND indisvalid AND indimmediate
      AND NOT indisexclusion AND indnkeyatts = 1 + num_nonnulls(scope.attnum)
      AND (scope.attnum IS NULL OR scope.attnum IN (indkey[0], indkey[1])
           AND (indnullsnotdistinct OR NOT shortcode._may_be_null(space.target, scope.attnum)))
    ORDER BY misses_live_rows, indpred IS NOT NULL, indexprs IS NOT NULL, indexrelid
  LOOP
    space.lower_collation := shortcode._lower_collation(candidate.expression, code.attname,
                                                        code.attcollation);
    CONTINUE WHEN CASE WHEN candidate.column_number = code.attnum THEN ignores_case IS TRUE
                       ELSE ignores_case IS FALSE OR space.lower_collation IS NULL END;
    space.index_id := candidate.indexrelid;
    space.index_collation := candidate.collation_id;
    -- Renaming deleted_at leaves its index behind, and must not stop the application's own writes.
    space.statements := jsonb_strip_nulls(jsonb_build_object('condition', candidate.condition,
      'fault', CASE WHEN candidate.misses_live_rows THEN shortcode._missing_index(space, scope) END
    )) || space.statements;
    RETURN;
  END LOOP;
  space.index_id := NULL;
  space.index_collation := code.attcollation;
  space.lower_collation := CASE WHEN ignores_case THEN '"C"'::regcollation END;
END $$;

CREATE FUNCTION shortcode._write_statements(INOUT space shortcode._space, scope pg_attribute)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rows CONSTANT text := shortcode._rows_with_code(space, '$2');
  scope_type CONSTANT oid := shortcode._base_type(scope.atttypid);
  insertion CONSTANT text := format('INSERT INTO %s (%I, ', space.target, space.code_column)
                             || quote_ident(space.url_column);
BEGIN
  space.statements := space.statements - 'status' || jsonb_strip_nulls(jsonb_build_object(
    'link', format('SELECT %s, stored.%I, %s %s', space.statements ->> 'status', space.code_column,
                   coalesce('stored.' || quote_ident(space.url_column), 'NULL'), rows),
    'code', format($sql$SELECT 'live', stored.%I, NULL %s$sql$, space.code_column, rows),
    'scope_type', shortcode._type_name(scope_type),
    'in_scope', 'AND stored.' || quote_ident(space.scope_column) || format('::%1$s %2$s $1::%1$s',
      shortcode._type_name(scope_type),
      coalesce(shortcode._equality(scope_type), 'OPERATOR(pg_catalog.=)')),
    'insert', insertion || ') VALUES ($2, $3)',
    'insert_expiring', insertion || ', ' || quote_ident(space.expiry_column)
                       || ') VALUES ($2, $3, ' || (space.statements ->> 'expiry') || ')'));
END $$;

-- Checks the space against its present table, and adds what the catalogs say. A missing unique
-- index or URL column is an error, unless is_lenient is true: then index_id is NULL instead. That
-- serves writes which give no row a code or a URL.
CREATE FUNCTION shortcode._inspect(INOUT space shortcode._space, is_lenient boolean = false)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
DECLARE
  attribute pg_attribute;
  code pg_attribute;
  scope pg_attribute;
  missing name[];
BEGIN
  PERFORM shortcode._check_stored_settings(space);
  space.url_column := space.settings ->> 'url_column';
  space.scope_column := space.settings ->> 'scope_column';
  missing := array_remove(ARRAY[space.code_column, space.scope_column, space.url_column], NULL);
  FOR attribute IN
    SELECT * FROM pg_attribute
    WHERE attrelid = space.target AND attnum > 0 AND attname = ANY (missing)
  LOOP
    missing := array_remove(missing, attribute.attname);
    IF attribute.attname = space.scope_column THEN
      scope := attribute;
    ELSIF shortcode._base_type(attribute.atttypid) NOT IN ('text'::regtype, 'varchar'::regtype) THEN
      RAISE 'column "%" of % has the wrong type', attribute.attname, space.target
        USING ERRCODE = 'datatype_mismatch', HINT = 'A code or a URL needs text or varchar.';
    ELSIF attribute.attname = space.code_column THEN
      code := attribute;
    END IF;
  END LOOP;
  IF missing <> '{}' AND NOT (is_lenient AND missing = ARRAY[space.url_column]) THEN
    RAISE 'column "%" of table % does not exist', missing[1], space.target
      USING ERRCODE = 'undefined_column', HINT = 'Name it with url_column or scope_column.';
  END IF;

  space.symbols := shortcode._symbols(space.settings ->> 'alphabet');
  space.max_length := least((space.settings -> 'max_length')::integer,
                            shortcode._room(space.target, space.code_column, space.settings));
  space.length_ends := shortcode._length_ends(space.settings, space.max_length, space.counted_at,
                                              space.occupied);
  space.column_facts := ARRAY(SELECT facts FROM shortcode._column_facts(space.target));
  space := shortcode._inspect_index(shortcode._inspect_liveness(space), code, scope);
  IF space.index_id IS NULL AND NOT is_lenient THEN
    PERFORM shortcode._raise(shortcode._missing_index(space, scope));
  ELSIF missing <> '{}' THEN
    space.index_id := NULL;
  END IF;

  SELECT CASE WHEN NOT collisdeterministic THEN 'all' WHEN space.lower_collation IS NULL THEN 'none'
              WHEN space.lower_collation = '"C"'::regcollation THEN 'ascii' ELSE 'all' END
  INTO space.history_folding FROM pg_collation
  WHERE oid = space.index_collation AND shortcode._has_history(space.settings);
  space := shortcode._write_statements(space, scope);
END $$;

---- Opening a space
--
-- Inspecting a table takes longer than reading or writing a row. So shortcode._settings remembers
-- the result, as the space's layout and its statements. Only the installer's functions can write
-- those. They count only while the index and the columns that they were made from are as they were.
-- Otherwise the call inspects the table, and a call that writes renews the layout.
--
-- Most of the time of a short call goes into PL/pgSQL preparing its expressions, which it does anew
-- in each transaction. So the functions on the way to a row take few steps. Those that run
-- statements on your tables have no SET clause, because your triggers and policies expect the
-- caller's search_path. They qualify every name instead. A function with a SET clause must restore
-- the caller's search_path before it calls one of them, because PostgreSQL plans their statements
-- again whenever the path changes.

-- Whether a space's table, code column, index and counter are as its layout has them. An index gets
-- a new id when it is rebuilt, and when the type of one of its columns changes. After a restore,
-- any id may be another object's.
CREATE FUNCTION shortcode._holds(layout shortcode._layout, table_id oid, sequence_id oid,
                                 table_names text[]) RETURNS boolean STABLE
RETURN ARRAY[(layout).index_id::regclass::text, sequence_id::regclass::text] <@ (layout).shown_names
   AND (pg_identify_object('pg_class'::regclass, table_id, (layout).code_number)).identity
       = (layout).code_identity
   AND (cardinality(table_names) = 1 OR shortcode._successor(table_id, table_names) IS NULL);

-- The spaces whose layouts hold, in the form of the type _space. Their other columns may have
-- changed.
CREATE VIEW shortcode._remembered AS
SELECT name, sequence_id::regclass, settings, counted_at, occupied, table_names, table_id::regclass,
       (layout).code_column, (layout).is_partitioned,
       (layout).url_column, (layout).expiry_column, (layout).scope_column, (layout).flag_columns,
       (layout).max_length, (layout).length_ends, (layout).index_id,
       (layout).index_collation, (layout).lower_collation, (layout).column_facts,
       (layout).history_folding, (layout).symbols, statements,
       current_setting('search_path') AS caller_path, false AS skips_probes
FROM shortcode._settings WHERE shortcode._holds(layout, table_id, sequence_id, table_names);

CREATE FUNCTION shortcode._recall(space_name text) RETURNS shortcode._space
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space;
BEGIN
  SELECT * INTO space FROM shortcode._remembered WHERE name = space_name;
  RETURN CASE WHEN FOUND THEN space END;
END $$;

-- Only these two collations have the same ids on every server, so only they can be remembered.
CREATE FUNCTION shortcode._can_have_layout(space shortcode._space) RETURNS boolean
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN ARRAY[space.index_collation, coalesce(space.lower_collation, space.index_collation)]
       <@ ARRAY['"default"'::regcollation::oid, '"C"'::regcollation::oid];

CREATE FUNCTION shortcode._layout_of(space shortcode._space, OUT layout shortcode._layout)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
BEGIN
  SELECT space.target::text, space.code_column, space.is_partitioned, space.url_column,
         space.expiry_column, space.scope_column, space.max_length, space.length_ends,
         space.index_id, space.index_collation, space.lower_collation,
         ARRAY(SELECT unnest(ARRAY[oid::regclass::text, quote_ident(relname)])
               FROM pg_class WHERE oid IN (space.index_id, space.sequence)),
         (pg_identify_object('pg_class'::regclass, attrelid, attnum)).identity, space.flag_columns,
         space.column_facts, space.history_folding, space.symbols, attnum
  INTO layout FROM pg_attribute
  WHERE attrelid = space.target AND attname = space.code_column AND space.index_id IS NOT NULL
    AND shortcode._can_have_layout(space);
END $$;

-- The settings with an expiry column that was found by its name, so that renaming that column
-- brings no expired code back.
CREATE FUNCTION shortcode._settings_to_keep(space shortcode._space) RETURNS jsonb
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN CASE WHEN space.settings ? 'finds_times' AND space.expiry_column IS NOT NULL
            THEN space.settings || jsonb_build_object('expires_column', space.expiry_column)
            ELSE space.settings END;

-- Notes in the space's row where its counter and table are now, and its layout if it was inspected.
CREATE FUNCTION shortcode._note_place(space shortcode._space)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  UPDATE shortcode._settings
  SET sequence = shortcode._qualified_name(space.sequence), sequence_id = space.sequence,
      table_names = shortcode._names_so_far(space), table_id = space.target,
      owner = (SELECT pg_get_userbyid(relowner) FROM pg_class WHERE oid = space.target),
      ids_from = shortcode._id_source(), settings = shortcode._settings_to_keep(space),
      layout = CASE WHEN space.index_id IS NOT NULL THEN shortcode._layout_of(space) END,
      statements = space.statements
  WHERE name = space.name AND settings = space.settings;
END $$;

-- For the installer. If another transaction has locked the space's row, this gives false, and a
-- later call renews the layout. The built-in space gets its row from the first call that writes, so
-- that a restore finds none in its way.
CREATE FUNCTION shortcode._renew(space_name text) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space;
BEGIN
  IF space_name = 'links'
     AND NOT EXISTS (SELECT FROM shortcode._settings WHERE name = space_name AND sequence <> '-')
     AND pg_try_advisory_xact_lock(hashtext('shortcode space'), hashtext(space_name)) THEN
    space := shortcode._locate(space_name);
    INSERT INTO shortcode._settings AS stored (name, sequence, settings, sequence_id, ids_from)
    SELECT space_name, shortcode._qualified_name(space.sequence), space.settings, space.sequence,
           shortcode._id_source()
    WHERE space.target = shortcode._built_in_table()
    ON CONFLICT (name) DO UPDATE
    SET sequence = excluded.sequence, settings = excluded.settings, counted_at = 0, occupied = '{}',
        sequence_id = excluded.sequence_id, ids_from = excluded.ids_from
    WHERE stored.sequence = '-';
  END IF;
  PERFORM FROM shortcode._settings WHERE name = space_name FOR UPDATE SKIP LOCKED;
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  -- The settings may have changed just before the lock, hence the second look.
  PERFORM shortcode._note_place(shortcode._inspect(shortcode._locate(space_name)));
  RETURN true;
END $$;

CREATE FUNCTION shortcode._remember(caller shortcode._caller, space_name text) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space := shortcode._locate(space_name);
BEGIN
  IF shortcode._may_fill(shortcode._role_of(caller), space.target, space.code_column) THEN
    RETURN shortcode._renew(space_name);
  END IF;
  RETURN shortcode._deny(space.target);
END $$;

-- Above READ COMMITTED, renewing the layout could fail with 40001.
CREATE FUNCTION shortcode._is_worth_renewing(space shortcode._space) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN space.index_id IS NOT NULL AND shortcode._is_read_committed()
     AND current_setting('transaction_read_only') = 'off'
     AND (space.target = shortcode._built_in_table() OR EXISTS (
       SELECT FROM shortcode._settings
       WHERE name = space.name AND settings = space.settings
         AND (shortcode._can_have_layout(space) OR (sequence, sequence_id, table_names, settings)
              IS DISTINCT FROM (shortcode._qualified_name(space.sequence), space.sequence::oid,
                                shortcode._names_so_far(space),
                                shortcode._settings_to_keep(space)))));
END $$;

-- For a space that _locate has found. The planner's settings make the catalog queries keep one
-- plan, by index.
CREATE FUNCTION shortcode._inspect_afresh(INOUT space shortcode._space, renews boolean,
                                          is_lenient boolean = false)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  PERFORM shortcode._refuse_displaced(space);
  space := shortcode._inspect(space, is_lenient);
  space.skips_probes := false;
  IF renews AND has_table_privilege(space.target, 'INSERT')
     AND shortcode._is_worth_renewing(space) THEN
    -- A migration may lock the table and then the space's row, so this keeps the same order.
    EXECUTE format('LOCK ONLY %s IN ROW EXCLUSIVE MODE', space.target);
    IF shortcode._remember(shortcode._me(), space.name) THEN
      PERFORM shortcode._write_comment(shortcode._locate(space.name));
    END IF;
  END IF;
END $$;

CREATE FUNCTION shortcode._open_afresh(space_name text, renews boolean, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  IF space_name IS NULL THEN
    PERFORM shortcode._refuse_null('space');
  END IF;
  space := shortcode._locate(space_name);
  IF space.name IS NULL AND space_name = 'links' THEN
    RAISE 'the table of space "links" is gone'
      USING ERRCODE = 'undefined_object',
            HINT = 'Call shortcode.define_space with another target, or go back to the built-in '
                   'table with shortcode.drop_space.';
  ELSIF space.name IS NULL THEN
    RAISE 'space "%" does not exist', left(space_name, 63) USING ERRCODE = 'undefined_object';
  END IF;
  space := shortcode._inspect_afresh(space, renews);
END $$;

-- Every call starts here. It needs SELECT on the code column, and also the right that it names.
CREATE FUNCTION shortcode._open(space_name text, write_right text, needs_liveness boolean)
RETURNS shortcode._space LANGUAGE plpgsql AS $$
DECLARE
  space shortcode._space;
BEGIN
  SELECT * INTO space FROM shortcode._remembered
  WHERE name OPERATOR(pg_catalog.=) space_name
    AND column_facts OPERATOR(pg_catalog.=)
        ARRAY(SELECT facts FROM shortcode._column_facts(table_id));
  IF NOT FOUND THEN
    space := shortcode._open_afresh(space_name, write_right OPERATOR(pg_catalog.=) 'INSERT');
    space.caller_path := pg_catalog.current_setting('search_path');
  END IF;
  IF NOT pg_catalog.has_column_privilege(space.target, space.code_column, 'SELECT')
     OR NOT pg_catalog.has_column_privilege(space.target, space.code_column, write_right) THEN
    PERFORM shortcode._deny(space.target);
  ELSIF needs_liveness AND space.statements OPERATOR(pg_catalog.?) 'fault' THEN
    PERFORM shortcode._raise(space.statements OPERATOR(pg_catalog.->) 'fault');
  END IF;
  RETURN space;
END $$;

-- For the installer's functions, which must take no caller's word for what a space is.
CREATE FUNCTION shortcode._trusted(space_name text) RETURNS shortcode._space VOLATILE
RETURN coalesce(shortcode._recall(space_name), shortcode._open_afresh(space_name, false));

CREATE FUNCTION shortcode._open_to_fill(caller shortcode._caller, space_name text,
                                        OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  space := shortcode._trusted(space_name);
  IF shortcode._may_fill(shortcode._role_of(caller), space.target, space.code_column)
     IS NOT TRUE THEN
    PERFORM shortcode._deny(space.target);
  END IF;
END $$;

-- Runs a statement under the caller's search_path, for a function that has a SET clause, and gives
-- the first column of its rows. It reads the last four arguments as $1 to $4. Compiling a bulk
-- statement with JIT would take longer than running it.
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

-- One scope of a space: the end of a condition on the row "stored", the value that it reads from
-- $1, and the scope as shortcode._history has it.
CREATE TYPE shortcode._scope AS (condition text, value text, key text);

-- Junk gets a condition that no row meets. A value that comes from a row cannot be junk.
CREATE FUNCTION shortcode._scope_of(space shortcode._space, value text, may_be_junk boolean = true)
RETURNS shortcode._scope LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  written text := value;
BEGIN
  IF value IS NULL THEN
    RETURN (format('AND stored.%I IS NULL', space.scope_column), value, ''::text);
  ELSIF may_be_junk
        AND space.statements ->> 'scope_type'
            NOT IN ('pg_catalog.text', 'pg_catalog."varchar"') THEN
    BEGIN
      EXECUTE format('SELECT concat($1::%s)', space.statements ->> 'scope_type')
      INTO written USING value;
    EXCEPTION WHEN data_exception THEN
      RETURN ('AND false'::text, value, 'junk'::text);
    END;
  END IF;
  RETURN (space.statements ->> 'in_scope', value, '=' || written);
END $$;

-- The scope of a row that is given none. The condition is NULL if that cannot be known.
CREATE FUNCTION shortcode._default_scope(space shortcode._space)
RETURNS shortcode._scope LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope record;
BEGIN
  SELECT coalesce(adbin, typdefaultbin) AS default_tree,
         typnotnull OR NOT shortcode._may_be_null(space.target, attnum) AS is_required
  INTO scope
  FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  WHERE attrelid = space.target AND attname = space.scope_column;

  IF pg_get_expr(scope.default_tree, space.target) NOT LIKE 'nextval(%' THEN
    RETURN shortcode._scope_of(space, (shortcode._run(space.caller_path,
      format('SELECT (%s)::pg_catalog.text', shortcode._print(space, scope.default_tree)),
      NULL))[1]);
  END IF;
  RETURN CASE WHEN NOT scope.is_required THEN shortcode._scope_of(space, NULL) END;
END $$;

-- The scope in which a reader looks.
CREATE FUNCTION shortcode._scope_to_read(space shortcode._space, value text)
RETURNS shortcode._scope LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope shortcode._scope;
BEGIN
  IF space.scope_column IS NULL THEN
    RAISE 'a scope was given, but space "%" has no scope_column', space.name
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  scope := CASE WHEN value IS NULL THEN shortcode._default_scope(space)
                ELSE shortcode._scope_of(space, value) END;
  IF scope.condition IS NULL THEN
    RAISE 'space "%" needs a scope', space.name USING ERRCODE = 'invalid_parameter_value';
  END IF;
  RETURN scope;
END $$;

-- A code that the history has, with the code of the row that it leads to if it leads to one.
CREATE TYPE shortcode._former AS (typed text, code text, moved_to text, may_come_back boolean);

-- Under "retire", the transaction that deleted a code may insert it again. After a restore, another
-- transaction may get the same id, but not the same time.
CREATE FUNCTION shortcode._may_come_back(entry shortcode._history, settings jsonb) RETURNS boolean
STABLE RETURN coalesce(settings ->> 'history' = 'retire' AND (entry).retired_at = now()
                       AND (entry).deleted_by = pg_current_xact_id_if_assigned(), false);

-- Whether this transaction has deleted a row that had a code. The history's trigger notes that in a
-- setting, because reading the history would make SERIALIZABLE transactions fail.
CREATE FUNCTION shortcode._has_deleted_codes() RETURNS boolean STABLE
RETURN current_setting('shortcode_portable.deleted', true) IS NOT DISTINCT FROM 'on';

-- Those of the codes that are former codes of the scope, for a caller who may read or fill the
-- table.
CREATE FUNCTION shortcode._find_former(caller shortcode._caller, space_name text, scope_key text,
                                       codes text[]) RETURNS SETOF shortcode._former
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  role name := shortcode._role_of(caller);
  opened shortcode._space := shortcode._trusted(space_name);
  may_read boolean := has_column_privilege(role, opened.target, opened.code_column, 'SELECT');
BEGIN
  IF (may_read OR shortcode._may_fill(role, opened.target, opened.code_column)) IS NOT TRUE THEN
    PERFORM shortcode._deny(opened.target);
  END IF;
  -- OFFSET 0 keeps the planner to one look into the index for each code.
  RETURN QUERY SELECT typed, (entry).code,
    CASE WHEN may_read AND opened.settings ->> 'history' = 'follow' AND NOT (entry).is_revoked
         THEN (entry).moved_to END,
    shortcode._may_come_back(entry, opened.settings)
  FROM unnest(codes) AS typed, LATERAL (
    SELECT entry FROM shortcode._history AS entry
    WHERE space = space_name AND scope = coalesce(scope_key, '')
      AND folded = shortcode._fold_code(typed, opened.history_folding) OFFSET 0) AS found;
END $$;

CREATE TYPE shortcode._link AS (status text, code text, url text);

-- The reading to try when the text has no row: the text without the white space around it, or else
-- without a mark that may follow a link in a sentence. NULL if there is no other.
CREATE FUNCTION shortcode._next_reading(typed text) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  marks CONSTANT text := '.,;:!?)/';
BEGIN
  -- No code is longer than 255 bytes, so a longer tail of marks need not be tried one by one.
  RETURN coalesce(
    nullif(left(typed, length(rtrim(typed, marks || shortcode._white_space())) + 255), typed),
    nullif(btrim(typed, shortcode._white_space()), typed),
    CASE WHEN typed <> '' AND strpos(marks, right(typed, 1)) > 0 THEN left(typed, -1) END);
END $$;

-- Looks for each reading of the text in the table and the history, and last for the code that the
-- format reads. This function is STABLE, so both are read with one snapshot. Its callers are
-- VOLATILE, so that snapshot includes the rows that the calling statement has written.
CREATE FUNCTION shortcode._find(space shortcode._space, typed text, scope_value text,
                                statement text)
RETURNS shortcode._link LANGUAGE plpgsql STABLE AS $$
DECLARE
  scope shortcode._scope;
  link shortcode._link;
  former shortcode._former;
  reading pg_catalog.text;
  is_parsed boolean;
BEGIN
  IF space.scope_column IS NOT NULL OR scope_value IS NOT NULL THEN
    scope := shortcode._scope_to_read(space, scope_value);
    statement := statement OPERATOR(pg_catalog.||) scope.condition;
  END IF;
  LOOP
    IF pg_catalog.octet_length(typed) OPERATOR(pg_catalog.<@) '[1,255]'::pg_catalog.int4range THEN
      EXECUTE pg_catalog.concat(statement, shortcode._in_index(space))
      INTO link USING scope.value, typed;
      EXIT WHEN link.code IS NOT NULL;
      IF space.history_folding IS NOT NULL THEN
        SELECT * INTO former
        FROM shortcode._find_former(shortcode._me(), space.name, scope.key, ARRAY[typed]);
        IF former.moved_to IS NOT NULL THEN
          EXECUTE statement INTO link USING scope.value, former.moved_to;
          EXIT WHEN link.code IS NOT NULL;
          IF pg_catalog.row_security_active(space.target) THEN
            RETURN '(unknown,,)'::shortcode._link;
          END IF;
        END IF;
        IF former.code IS NOT NULL THEN
          RETURN ROW('retired', former.code, NULL)::shortcode._link;
        END IF;
      END IF;
    END IF;

    reading := shortcode._next_reading(typed);
    IF reading IS NULL THEN
      IF is_parsed OR space.settings OPERATOR(pg_catalog.->>) 'format' IS NULL THEN
        RETURN '(unknown,,)'::shortcode._link;
      END IF;
      is_parsed := true;
      reading := shortcode._parse(typed, space.settings OPERATOR(pg_catalog.->>) 'format',
                                  space.symbols);
      IF reading IS NULL THEN
        RETURN '(mistyped,,)'::shortcode._link;
      END IF;
    END IF;
    typed := reading;
  END LOOP;
  IF link.status OPERATOR(pg_catalog.<>) 'live' THEN
    link.url := NULL;
  END IF;
  RETURN link;
END $$;

CREATE FUNCTION shortcode._refuse_urls(space_name text) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'space "%" has no URL column', space_name USING ERRCODE = 'invalid_parameter_value';
END $$;

CREATE FUNCTION shortcode._resolve_link(typed text, space_name text, scope_value text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  space shortcode._space := shortcode._open(space_name, NULL, true);
BEGIN
  RETURN CASE WHEN space.url_column IS NULL THEN shortcode._refuse_urls(space_name) ELSE (
    shortcode._find(space, typed, scope_value, space.statements OPERATOR(pg_catalog.->>) 'link')
  ).url END;
END $$;

-- The statement "code" calls every row live, and reads no other column.
CREATE FUNCTION shortcode._lookup(typed text, space_name text, scope_value text, statement text)
RETURNS shortcode._link LANGUAGE plpgsql AS $$
DECLARE
  space shortcode._space :=
    shortcode._open(space_name, NULL, statement OPERATOR(pg_catalog.=) 'link');
BEGIN
  RETURN shortcode._find(space, typed, scope_value,
                         space.statements OPERATOR(pg_catalog.->>) statement);
END $$;

---- Checking the URLs and aliases that people type

-- Recognises most http and https URLs with one test. They need no other, except of their scheme.
CREATE FUNCTION shortcode._is_ordinary_url(url text) RETURNS boolean IMMUTABLE
RETURN octet_length(url) <= 65536 AND octet_length(split_part(url, '/', 3)) <= 63
   AND url COLLATE "C" ~ '^https?://(?:[A-Za-z0-9-]+\.)+[A-Za-z]+(?:/?|(?:/[!-.0-~]|[?#])[!-~]*)$';

CREATE FUNCTION shortcode._is_plainly_allowed(url text, schemes jsonb) RETURNS boolean IMMUTABLE
RETURN schemes ? split_part(url, ':', 1) AND shortcode._is_ordinary_url(url);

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
  ELSIF folded IN ('javascript', 'vbscript', 'data', 'blob', 'file') THEN
    RETURN format('has the scheme "%s", which can run code or read a visitor''s data', scheme);
  ELSIF NOT schemes ? '*' THEN
    RETURN CASE WHEN has_port THEN no_scheme
                ELSE format('has the scheme "%s", which is not among %s', left(scheme, 60),
                            array_to_string(shortcode._text_array(schemes), ', ')) END;
  END IF;

  -- Any scheme will do, but "example.com:8080" and "C:\page.html" have none. "tel:112" has one.
  IF length(scheme) = 1
     OR has_port AND (scheme LIKE '%.%' OR folded = 'localhost' OR url !~ ':[0-9]+$') THEN
    RETURN no_scheme;
  END IF;
  RETURN NULL;
END $$;

-- Decodes percent escapes. Bytes that are no text give U+FFFD, as they do in a browser.
CREATE FUNCTION shortcode._decode_host(host text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN convert_from(string_agg(coalesce(decode(piece[1], 'hex'), convert_to(piece[2], 'UTF8')),
                                 '' ORDER BY place), 'UTF8')
  FROM regexp_matches(host, '%([0-9A-Fa-f]{2})|([^%]+|%)', 'g')
       WITH ORDINALITY AS pieces (piece, place);
EXCEPTION WHEN character_not_in_repertoire THEN
  RETURN chr(65533);
END $$;

-- As a browser reads it, so numbers may be hexadecimal or octal, and the last fills all the bytes
-- that are left: 127.1 is 127.0.0.1.
CREATE FUNCTION shortcode._is_ipv4(labels text[]) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  radix integer;
  number numeric;
  digit text;
BEGIN
  FOR place IN 1 .. cardinality(labels) LOOP
    radix := CASE WHEN labels[place] ~ '^0x[0-9a-f]*$' THEN 16
                  WHEN labels[place] ~ '^0[0-7]*$' THEN 8
                  WHEN labels[place] ~ '^[1-9][0-9]*$' THEN 10 END;
    number := 0;
    FOREACH digit IN ARRAY string_to_array(replace(labels[place], '0x', ''), NULL) LOOP
      number := number * radix + strpos('123456789abcdef', digit);
    END LOOP;
    IF (number < 256 ^ CASE place WHEN cardinality(labels) THEN 5 - place ELSE 1 END)
       IS NOT TRUE THEN
      RETURN false;
    END IF;
  END LOOP;
  RETURN cardinality(labels) <= 4;
END $$;

CREATE FUNCTION shortcode._is_ipv6(address text) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN family(address::inet) = 6;
EXCEPTION WHEN invalid_text_representation THEN
  RETURN false;
END $$;

-- Why a host that is not in brackets is refused, or NULL.
CREATE FUNCTION shortcode._host_name_fault(host text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  skipped CONSTANT text :=
    E'\\u00ad\\u200b\\u2060\\ufeff'
  ;
  refused CONSTANT text :=
    E'\\u00a0\\u1680\\u2000-\\u200a\\u2028-\\u2029\\u202f\\u205f\\u3000'
    '\\u0600-\\u0605\\u061c\\u06dd\\u070f\\u0890-\\u0891\\u08e2\\u115f-\\u1160\\u17b4-\\u17b5\\u180e'
    '\\u200e-\\u200f\\u202a-\\u202e\\u2061-\\u2063\\u2065-\\u206f\\u2ff0-\\u2fff\\u3164\\u31ef\\uffa0'
    '\\U000110bd\\U000110cd\\U00013430-\\U0001343f\\U0001d173-\\U0001d17a'
    '\\u00a8\\u00af\\u00b4\\u00b8\\u02d8-\\u02dd\\u037a\\u0384-\\u0385\\u1fbd\\u1fbf-\\u1fc1\\u1fcd-\\u1fcf'
    '\\u1fdd-\\u1fdf\\u1fed-\\u1fee\\u1ffd-\\u1ffe\\u2017\\u2024-\\u2026\\u203e\\u2047-\\u2049\\u2100-\\u2101'
    '\\u2105-\\u2106\\u2488-\\u249b\\u2a74\\u309b-\\u309c\\u33c2\\u33c7\\u33d8\\ufc5e-\\ufc63\\ufdfa-\\ufdfb'
    '\\ufe12-\\ufe13\\ufe16\\ufe19\\ufe30\\ufe47-\\ufe4c\\ufe52\\ufe55-\\ufe56\\ufe5f\\ufe64-\\ufe65\\ufe68'
    '\\ufe6a-\\ufe70\\ufe72\\ufe74\\ufe76\\ufe78\\ufe7a\\ufe7c\\ufe7e\\uff01-\\uff0c\\uff0f\\uff1a-\\uff20'
    '\\uff3b-\\uff3e\\uff40\\uff5b-\\uff5d\\uffe3\\U0001f100'
    '\\u0080-\\u009f\\ue000-\\uf8ff\\ufdd0-\\ufdef\\ufff0-\\uffff\\U00040000-\\U000e00ff'
    '\\U000e01f0-\\U0010ffff'
  ;
  viramas CONSTANT text :=
    E'\\u094d\\u09cd\\u0a4d\\u0acd\\u0b4d\\u0bcd\\u0c4d\\u0ccd\\u0d3b-\\u0d3c\\u0d4d\\u0dca\\u0e3a\\u0eba\\u0f84'
    '\\u1039-\\u103a\\u1714-\\u1715\\u1734\\u17d2\\u1a60\\u1b44\\u1baa-\\u1bab\\u1bf2-\\u1bf3\\u2d7f\\ua806'
    '\\ua82c\\ua8c4\\ua953\\ua9c0\\uaaf6\\uabed\\U00010a3f\\U00011000-\\U00011fff'
  ;
  cursive CONSTANT text :=
    E'\\u0610-\\u08ff\\u1807-\\u18aa\\ua840-\\ua873\\ufb50-\\ufdff\\ufe70-\\ufefc\\U00010ac0-\\U00010fff'
    '\\U0001e900-\\U0001e94b'
  ;
  culprit text;
  labels text[];
BEGIN
  IF strpos(host, '%') > 0 THEN
    host := shortcode._decode_host(host);
  END IF;
  IF octet_length(host) > length(host) THEN
    host := regexp_replace(host COLLATE "C", '[' || skipped || ']', '', 'g');
    -- A joiner is allowed only where it can change how the letters around it look.
    culprit := upper(to_hex(ascii(substring(host COLLATE "C" FROM format(
      '[%1$s]|(?<![%2$s])(?:\u200d|(?<![%3$s])\u200c|\u200c(?![%3$s]))',
      refused, viramas, cursive)))));
  END IF;
  host := regexp_replace(host, '(?<=[^.])[.]$', '');
  labels := string_to_array(shortcode._fold_case(host), '.');
  RETURN CASE
    WHEN culprit IS NOT NULL THEN
      format('is malformed: its host cannot have the character U+%s',
             lpad(culprit, greatest(length(culprit), 4), '0'))
    WHEN host !~ '^([A-Za-z0-9_~\xa1-\x10ffff-]+(\.|$))+$' THEN
      'is malformed: its host is no name or address'
    WHEN length(host) > 253 THEN
      'is malformed: its host is longer than 253 characters'
    WHEN host ~ '[^.]{64}' THEN
      'is malformed: a part of its host is longer than 63 characters'
    WHEN labels[cardinality(labels)] ~ '^([0-9]+|0x[0-9a-f]*)$'
         AND NOT shortcode._is_ipv4(labels) THEN
      'is malformed: its host ends in a number, but is not an IPv4 address'
  END;
END $$;

-- Why the host or the port of an http or https URL is refused, or NULL.
CREATE FUNCTION shortcode._host_fault(url text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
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
    WHEN port = '' OR length(port) > 5 OR lpad(port, 5, '0') COLLATE "C" > '65535' THEN
      'is malformed: the port is not a number from 1 to 65535'
    WHEN host !~ '^\[[0-9A-Fa-f:.]+\]$' THEN
      shortcode._host_name_fault(host)
    WHEN NOT shortcode._is_ipv6(btrim(host, '[]')) THEN
      'is malformed: its host starts with a bracket, but is not an IPv6 address'
  END;
END $$;

-- Gives the URL as it is stored. An error calls it by the name in "subject".
CREATE FUNCTION shortcode._check_url(typed text, schemes jsonb, subject text = 'URL') RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  url text;
  fault text;
BEGIN
  IF shortcode._is_plainly_allowed(typed, schemes) THEN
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
     AND code ~ shortcode._shape(picture, space.symbols)
     AND (strpos(picture, '?') = 0 OR shortcode._parse(code, picture, space.symbols) IS NOT NULL);
END $$;

-- Recognises most codes that _check_alias would pass with one test.
CREATE FUNCTION shortcode._is_ordinary_code(code text, settings jsonb) RETURNS boolean IMMUTABLE
RETURN octet_length(code) <= 255 AND code COLLATE "C" ~ '^[A-Za-z0-9_-]+$'
   AND NOT settings -> 'reserved' ? shortcode._fold_case(code)
   AND settings ->> 'alias_pattern' IS NULL AND NOT settings @> '{"aliases": false}';

CREATE FUNCTION shortcode._check_alias(space shortcode._space, alias text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  pattern text := space.settings ->> 'alias_pattern';
  forbidden text := CASE WHEN pattern IS NULL THEN '[^A-Za-z0-9_-]'
                         ELSE '[\x01-\x1f\x7f-\x9f' || shortcode._white_space() || ']' END;
  invalid text := substring(left(alias, 255) FROM forbidden);
BEGIN
  IF space.settings -> 'aliases' = 'false' AND NOT shortcode._could_be_drawn(space, alias) THEN
    RAISE '"%" is not a code that space "%" could have made', left(alias, 60), space.name
      USING ERRCODE = 'invalid_text_representation', DETAIL = 'The space takes no aliases.',
            HINT = 'Leave the code out, or give NULL, to have one made.';
  ELSIF alias = '' THEN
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
  IF shortcode._unstored(space, scope, ARRAY[alias]) = '{}' THEN
    message := format('alias "%s" is already taken', alias);
  ELSIF space.history_folding IS NOT NULL THEN
    SELECT shortcode._describe_former(alias) INTO message
    FROM shortcode._find_former(shortcode._me(), space.name, scope.key, ARRAY[alias])
    WHERE NOT may_come_back;
  END IF;
  error_code := CASE WHEN message IS NOT NULL THEN '23505' END;  -- unique_violation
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
CREATE FUNCTION shortcode._take_tickets(caller shortcode._caller, space_name text, count integer)
RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space := shortcode._open_to_fill(caller, space_name);
  first_ticket bigint;
  later_ticket bigint;
BEGIN
  first_ticket := shortcode._next_ticket(space.sequence, keeps_lastval => false);
  FOR taken IN 2 .. count LOOP
    later_ticket := nextval(space.sequence);
  END LOOP;
  RETURN first_ticket;
END $$;

-- The counter is behind the count after TRUNCATE ... RESTART IDENTITY, and the count is then void.
CREATE FUNCTION shortcode._ends_for(ticket bigint, space shortcode._space)
RETURNS bigint[] IMMUTABLE
RETURN CASE WHEN ticket < (space).counted_at
            THEN shortcode._length_ends((space).settings, (space).max_length)
            ELSE (space).length_ends END;

-- How many tickets, from this one on, have its length. NULL if there is no end to them.
CREATE FUNCTION shortcode._tickets_left(ticket bigint, length_ends bigint[]) RETURNS bigint
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN length_ends[width_bucket(ticket, length_ends) + 1] - ticket;
END $$;

-- For the installer, when clashes have shown a length to be crowded. It uses up that length's
-- tickets, so that later calls do not try it again, and gives the next length.
CREATE FUNCTION shortcode._outgrow(space shortcode._space, crowded_size integer,
                                   keeps_lastval boolean)
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ticket bigint := shortcode._next_ticket(space.sequence, keeps_lastval);
  ends bigint[] := shortcode._ends_for(ticket, space);
  min_length integer := space.settings -> 'min_length';
  tickets_left bigint;
  used_ticket bigint;
BEGIN
  WHILE min_length + width_bucket(ticket, ends) <= crowded_size LOOP
    tickets_left := shortcode._tickets_left(ticket, ends);
    IF tickets_left IS NULL THEN
      RETURN crowded_size + 1;
    END IF;
    FOR taken IN 1 .. least(tickets_left, 100000) LOOP
      used_ticket := shortcode._next_ticket(space.sequence, keeps_lastval);
    END LOOP;
    ticket := ticket + tickets_left;
  END LOOP;
  RETURN min_length + width_bucket(ticket, ends);
END $$;

-- The length at which a code that cannot be looked for clashes less than once in a billion.
CREATE FUNCTION shortcode._blind_length(space shortcode._space, ticket bigint) RETURNS integer
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN least(space.max_length, ceil(
    ln(1e9::float8 * (ticket + 1
                      + (SELECT coalesce(sum(count), 0) FROM unnest(space.occupied) AS count)))
    / ln(length(space.symbols))));
END $$;

---- Drawing random codes that the word lists allow

-- The index of the fragments that a space blocks. A space that is known only from its comment has
-- none stored, and a dump of release 1.1.0 holds one in another form.
CREATE FUNCTION shortcode._own_fragments(space_name text, settings jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN coalesce((SELECT fragments FROM shortcode._settings
                   WHERE name = space_name AND fragments ? ''),
                  shortcode._index_fragments(shortcode._text_array(settings -> 'blocked')));
END $$;

CREATE FUNCTION shortcode._fragments(space_name text, settings jsonb) RETURNS jsonb STABLE
RETURN CASE WHEN settings ? 'blocked' THEN shortcode._own_fragments(space_name, settings)
            ELSE shortcode._default_fragments() END;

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
  picture text := settings ->> 'format';
  reserved jsonb := settings -> 'reserved';
  shortest integer := fragments -> '';
  codes text[] := '{}';
  code text;
  folded text;
BEGIN
  <<each_draw>>
  FOREACH code IN ARRAY draws LOOP
    IF picture IS NOT NULL THEN
      picture := shortcode._expand(picture, length(code));
      IF strpos(picture, '?') > 0 THEN
        code := code || shortcode._check_symbol(code, shortcode._symbols(settings ->> 'alphabet'));
      END IF;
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
    -- Whoever lists the symbols, as for a PIN, wants all of their codes.
    CONTINUE WHEN reserved ? folded
           OR shortcode._looks_like_value(folded) AND octet_length(code) >= 4
              AND NOT starts_with(settings ->> 'alphabet', 'symbols:');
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

---- Choosing codes that are free

-- Those of the codes that the caller cannot see in the table, in their order.
CREATE FUNCTION shortcode._unstored(space shortcode._space, scope shortcode._scope, codes text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  -- OFFSET 0 keeps the planner to one look into the index for each code.
  RETURN shortcode._run(space.caller_path,
    format('SELECT candidate FROM pg_catalog.unnest($2) AS candidates (candidate)
            WHERE NOT EXISTS (SELECT %s %s %s OFFSET 0)',
           shortcode._rows_with_code(space, 'candidates.candidate'), scope.condition,
           shortcode._in_index(space)),
    scope.value, codes);
END $$;

CREATE FUNCTION shortcode._can_probe(space shortcode._space, scope shortcode._scope)
RETURNS boolean STABLE
RETURN NOT (space).skips_probes
   AND has_column_privilege((space).target, (space).code_column, 'SELECT')
   AND ((space).scope_column IS NULL OR (scope).condition IS NOT NULL
        AND has_column_privilege((space).target, (space).scope_column, 'SELECT'));

-- Those of the codes that seem free. The table comes first, so that a code whose row is deleted
-- meanwhile is in the history by the time that is read.
CREATE FUNCTION shortcode._untaken(space shortcode._space, scope shortcode._scope,
                                   INOUT codes text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  former text[];
BEGIN
  IF shortcode._can_probe(space, scope) THEN
    codes := shortcode._unstored(space, scope, codes);
  END IF;
  IF space.history_folding IS NOT NULL AND NOT space.skips_probes THEN
    former := ARRAY(
      SELECT typed FROM shortcode._find_former(shortcode._me(), space.name, scope.key, codes));
  END IF;
  IF former <> '{}' THEN
    codes := ARRAY(SELECT code FROM unnest(codes) AS code
                   WHERE code NOT IN (SELECT unnest(former)));
  END IF;
END $$;

-- When draws keep clashing at the last length, and that is small: any code that is free.
CREATE FUNCTION shortcode._sweep(space shortcode._space, scope shortcode._scope, excluded text[])
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := space.symbols;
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

-- For the installer: the length to try after these clashes, or NULL when it is time to sweep. Five
-- clashes in a row end a length.
CREATE FUNCTION shortcode._length_after(space shortcode._space, clashed text[],
                                        keeps_lastval boolean)
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  clashes integer := cardinality(clashed);
  extra_size integer := coalesce(shortcode._extra_size(space.settings ->> 'format'), 0);
  size integer := length(clashed[clashes]) - extra_size;
BEGIN
  IF length(clashed[clashes + 1 - (space.settings -> 'max_attempts')::integer]) - extra_size
     = space.max_length THEN
    RETURN NULL;
  ELSIF size < space.max_length AND length(clashed[clashes - 4]) = length(clashed[clashes]) THEN
    RETURN shortcode._outgrow(space, size, keeps_lastval);
  END IF;
  RETURN size;
END $$;

-- The next code to try for a row, given the codes that have clashed for it, or NULL when it is time
-- to sweep. The guard and next_code cannot retry their row, so they pass scope_key, and then no
-- former code is drawn. With is_blind, the code is long enough to need no look into the table.
CREATE FUNCTION shortcode._propose(caller shortcode._caller, space shortcode._space, clashed text[],
                                   scope_key text = NULL, is_blind boolean = false)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  role name := shortcode._role_of(caller);
  ticket bigint;
  size integer;
  code text;
BEGIN
  -- The caller's word counts for how codes look, but not for whose counter and history these are.
  PERFORM FROM shortcode._settings
  WHERE name = space.name AND sequence_id = space.sequence AND table_id = space.target
    AND sequence_id::regclass::text = sequence
    AND has_any_column_privilege(role, table_id, 'INSERT');
  IF NOT FOUND THEN
    space := shortcode._open_to_fill(caller, space.name);
  END IF;
  LOOP
    IF clashed IS NULL THEN
      ticket := shortcode._next_ticket(space.sequence, scope_key IS NOT NULL);
      size := greatest(
        (space.settings -> 'min_length')::integer
          + width_bucket(ticket, shortcode._ends_for(ticket, space)),
        CASE WHEN is_blind THEN shortcode._blind_length(space, ticket) END);
    ELSE
      size := shortcode._length_after(space, clashed, scope_key IS NOT NULL);
    END IF;

    -- One draw nearly always does. Otherwise _draw insists, and the word lists may rule out a
    -- length.
    code := shortcode._random_symbols(space.symbols, size);
    code := CASE WHEN octet_length(code) = size THEN (shortcode._make_codes(
      space.settings, shortcode._fragments(space.name, space.settings), ARRAY[code]))[1] END;
    WHILE code IS NULL AND size <= space.max_length LOOP
      code := (shortcode._draw(space.settings, shortcode._fragments(space.name, space.settings),
                               size, 1))[1];
      size := size + 1;
    END LOOP;

    EXIT WHEN scope_key IS NULL OR space.history_folding IS NULL;
    PERFORM FROM shortcode._history AS entry
    WHERE entry.space = space.name AND entry.scope = scope_key
      AND entry.folded = shortcode._fold_code(code, space.history_folding);
    EXIT WHEN NOT FOUND;
    clashed := clashed || code;
  END LOOP;
  RETURN code;
END $$;

-- A code that is in neither the table nor the history, as far as the caller can see.
CREATE FUNCTION shortcode._free_code(space shortcode._space, scope shortcode._scope,
                                     is_blind boolean, excluded text[] = NULL)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  clashed pg_catalog.text[];
  code pg_catalog.text;
  status pg_catalog.text;
BEGIN
  LOOP
    code := shortcode._propose(shortcode._me(), space, clashed, coalesce(scope.key, ''), is_blind);
    IF code IS NULL THEN
      RETURN shortcode._sweep(space, scope, pg_catalog.array_cat(excluded, clashed));
    ELSIF shortcode._can_probe(space, scope) THEN
      EXECUTE pg_catalog.concat(space.statements OPERATOR(pg_catalog.->>) 'code', scope.condition,
                                shortcode._in_index(space))
      INTO status USING scope.value, code;
    END IF;
    EXIT WHEN status IS NULL AND pg_catalog.array_position(excluded, code) IS NULL;
    clashed := pg_catalog.array_append(clashed, code);
  END LOOP;
  RETURN code;
END $$;

-- Whether the installer may look for codes that the caller cannot see. It must own the table and
-- its partitions, or it would run another role's code. In a space that cannot grow, the codes that
-- are never drawn would give away those of another scope.
CREATE FUNCTION shortcode._owner_can_probe(space shortcode._space) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (space.scope_column IS NULL
          OR space.max_length > (space.settings -> 'min_length')::integer)
     AND EXISTS (
       SELECT FROM pg_class JOIN pg_roles ON pg_roles.oid = relowner
       WHERE pg_class.oid = space.target
         AND (NOT (relrowsecurity AND relforcerowsecurity) OR rolsuper OR rolbypassrls)
         AND relowner = (SELECT proowner FROM pg_proc
                          WHERE oid = 'shortcode._take_tickets'::regproc)
         AND (NOT space.is_partitioned OR relowner = ALL (
           SELECT part.relowner FROM pg_partition_tree(space.target)
           JOIN pg_class AS part ON part.oid = relid)));
END $$;

-- NULL if the installer may not look either.
CREATE FUNCTION shortcode._free_code_as_owner(caller shortcode._caller, space_name text,
                                              scope_value text)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space := shortcode._open_to_fill(caller, space_name);
BEGIN
  IF NOT shortcode._owner_can_probe(space) THEN
    RETURN NULL;
  ELSIF space.column_facts <> ARRAY(SELECT facts FROM shortcode._column_facts(space.target)) THEN
    space := shortcode._open_afresh(space_name, true);
  END IF;
  space.caller_path := current_setting('search_path');
  RETURN shortcode._free_code(
    space,
    CASE WHEN space.scope_column IS NOT NULL THEN shortcode._scope_of(space, scope_value) END,
    false);
END $$;

-- For a row that someone else's statement writes. A caller who cannot see every row asks the
-- table's owner, or else takes a long code.
CREATE FUNCTION shortcode._early_code(space shortcode._space, scope shortcode._scope)
RETURNS text VOLATILE
RETURN CASE WHEN shortcode._can_probe(space, scope) AND NOT row_security_active((space).target)
            THEN shortcode._free_code(space, scope, false)
            ELSE coalesce(shortcode._free_code_as_owner(shortcode._me(), (space).name,
                                                        (scope).value),
                          shortcode._free_code(space, scope, true)) END;

-- _free_code, for a function that has a SET clause.
CREATE FUNCTION shortcode._free_code_as_caller(space shortcode._space, scope shortcode._scope,
                                               excluded text[])
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM set_config('search_path', space.caller_path, true);
  RETURN shortcode._free_code(space, scope, false, excluded);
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
    ends := shortcode._ends_for(ticket, space);
    WHILE tickets > 0 LOOP
      share := least(tickets, shortcode._tickets_left(ticket, ends));
      chosen := shortcode._add_free_codes(space, scope, chosen,
                                          min_length + width_bucket(ticket, ends), share);
      tickets := tickets - share;
      ticket := ticket + share;
    END LOOP;
    -- Some length is crowded. The search for one code makes the space grow, or finds it full.
    IF cardinality(chosen) < count THEN
      chosen := chosen || shortcode._free_code_as_caller(space, scope, chosen);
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
  PERFORM set_config('search_path', space.caller_path, true);
  RETURN shortcode._early_code(space, NULL);
END $$;

---- Storing one row

-- What the new rows of a call have in common. A link has an expiry, and any other row has fields.
-- The statement inserts one row.
CREATE TYPE shortcode._template AS (
  is_link boolean, expiry timestamptz, fields jsonb, statement text);

CREATE FUNCTION shortcode._refuse_link(space shortcode._space) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.url_column IS NULL THEN
    PERFORM shortcode._refuse_urls(space.name);
  END IF;
  RAISE 'expires_at was given, but no column can hold it' USING ERRCODE = 'invalid_parameter_value';
END $$;

CREATE FUNCTION shortcode._link_template(space shortcode._space, expiry timestamptz)
RETURNS shortcode._template VOLATILE
RETURN ROW(true, expiry, NULL, coalesce(
  (space).statements ->> CASE WHEN expiry IS NULL THEN 'insert' ELSE 'insert_expiring' END,
  shortcode._refuse_link(space)))::shortcode._template;

-- Checks the fields, and leaves out the code.
CREATE FUNCTION shortcode._row_template(space shortcode._space, fields jsonb)
RETURNS shortcode._template LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  url text := fields ->> space.url_column;
  template shortcode._template;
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
  template.is_link := false;
  template.fields := nullif(fields - space.code_column::text, '{}');
  template.statement := shortcode._insert_statement(space, template, is_batch => false);
  RETURN template;
END $$;

-- The INSERT for a row with fields, or for a batch. In a batch, $2 and $3 are arrays.
CREATE FUNCTION shortcode._insert_statement(space shortcode._space, template shortcode._template,
                                            is_batch boolean)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  column_list text := quote_ident(space.code_column);
  value_list text := CASE WHEN is_batch THEN 'batch.code' ELSE '$2' END;
  sources text;
  field record;
  field_list text;
BEGIN
  IF is_batch THEN
    sources := 'ROWS FROM (pg_catalog.unnest($2), pg_catalog.unnest($3)) AS batch (code, url)';
  END IF;
  IF template.is_link THEN
    column_list := column_list || ', ' || quote_ident(space.url_column);
    value_list := value_list || ', batch.url';
  END IF;
  IF template.expiry IS NOT NULL THEN
    column_list := column_list || ', ' || quote_ident(space.expiry_column);
    value_list := value_list || ', ' || (space.statements ->> 'expiry');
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
  RETURN format('INSERT INTO %s (%s) %s', space.target, column_list,
    coalesce('SELECT ' || value_list || ' FROM ' || sources, 'VALUES (' || value_list || ')'));
END $$;

-- The end of an INSERT, which gives the stored codes. Under row security it gives the other
-- expression instead, because RETURNING a column would demand that the caller can see the new row.
CREATE FUNCTION shortcode._returning(space shortcode._space, other text) RETURNS text STABLE
RETURN ' RETURNING ' || CASE WHEN row_security_active((space).target) THEN other
                             ELSE quote_ident((space).code_column) END;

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

-- Whether a unique_violation that names this index is a clash of codes. It goes by the name in the
-- snapshot, since the index may have been rebuilt after that.
CREATE FUNCTION shortcode._is_clash(space shortcode._space, schema_name text, index_name text)
RETURNS boolean STABLE SET search_path = pg_catalog, pg_temp
RETURN EXISTS (
  SELECT FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
  WHERE relname = index_name AND nspname = schema_name
    AND pg_class.oid = ANY (shortcode._code_indexes(space)::oid[]));

-- A clause with which an INSERT skips a clash, or NULL if the table allows none. It names the index
-- where it can, so that a violation of another index is raised at once. Naming it demands that the
-- caller can see the new row. Above READ COMMITTED it would fail with 40001 on a row that the
-- snapshot lacks.
CREATE FUNCTION shortcode._on_conflict(space shortcode._space) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM FROM pg_class
  WHERE oid = space.target AND NOT relhasrules AND shortcode._is_read_committed()
    AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = space.target AND NOT indimmediate);
  IF NOT FOUND THEN
    RETURN NULL;
  ELSIF row_security_active(space.target) OR NOT has_table_privilege(space.target, 'SELECT')
        OR cardinality(shortcode._code_indexes(space)) > 1
        OR (SELECT indpred IS NOT NULL FROM pg_index WHERE indexrelid = space.index_id) THEN
    RETURN ' ON CONFLICT DO NOTHING';
  END IF;
  RETURN format(' ON CONFLICT (%s%s) DO NOTHING', quote_ident(space.scope_column) || ', ',
                shortcode._key(quote_ident(space.code_column), space.index_collation,
                               space.lower_collation));
END $$;

CREATE FUNCTION shortcode._report_discarded(target regclass) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'a trigger or rule on table % discarded the new row or its code', target
    USING ERRCODE = 'triggered_action_exception';
END $$;

-- The scope of a call's new rows, as far as it can be known before their triggers have run.
CREATE FUNCTION shortcode._scope_to_write(space shortcode._space, fields jsonb)
RETURNS shortcode._scope VOLATILE
RETURN CASE WHEN fields ? (space).scope_column THEN
              shortcode._scope_of(space, fields ->> (space).scope_column)
            WHEN (space).scope_column IS NOT NULL THEN shortcode._default_scope(space) END;

-- Whether a write that is not its transaction's first may still catch an error. Catching takes a
-- subtransaction, and a transaction with over 64 of those slows down the whole server.
CREATE FUNCTION shortcode._spend_subtransaction() RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tally CONSTANT text := concat(current_setting('shortcode_portable.subtransactions', true), '|');
BEGIN
  RETURN length(set_config('shortcode_portable.subtransactions', left(tally, 32), true)) < 32;
END $$;

-- Inserts a row, and gives the code that was stored. With no alias it generates the code, and tries
-- again for as long as codes clash. A caller that has drawn one passes it as the first to try.
CREATE FUNCTION shortcode._insert_one(space shortcode._space, template shortcode._template,
                                      url text, alias text, code text = NULL)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  ending pg_catalog.text := shortcode._returning(space, '$2');
  has_written CONSTANT boolean := pg_catalog.pg_current_xact_id_if_assigned() IS NOT NULL;
  on_conflict pg_catalog.text;  -- set once the row must first be tried with no subtransaction
  scope shortcode._scope;
  clashed pg_catalog.text[];
  schema_name pg_catalog.text;
  index_name pg_catalog.text;
  stored pg_catalog.text;
BEGIN
  IF alias IS NOT NULL THEN
    PERFORM shortcode._check_alias(space, alias);
    EXECUTE pg_catalog.concat(template.statement, ending)
    INTO stored USING template.fields, alias, url, template.expiry;
    RETURN coalesce(stored, shortcode._report_discarded(space.target));
  ELSIF has_written AND NOT shortcode._spend_subtransaction() THEN
    on_conflict := shortcode._on_conflict(space);
  END IF;
  LOOP
    code := coalesce(code, shortcode._propose(shortcode._me(), space, clashed));
    IF code IS NULL THEN
      code := shortcode._sweep(space, shortcode._scope_to_write(space, template.fields), clashed);
    END IF;

    -- The history would admit a code that this transaction has deleted, and ON CONFLICT does not
    -- skip its error for any other. Nor should a transaction that holds locks wait for a deletion.
    -- Above READ COMMITTED, a probe could cause 40001.
    IF space.history_folding IS NOT NULL
       AND (has_written AND shortcode._is_read_committed() OR shortcode._has_deleted_codes()) THEN
      scope := shortcode._scope_to_write(space, template.fields);
      IF (shortcode._untaken(space, scope, ARRAY[code]))[1] IS NULL THEN
        clashed := pg_catalog.array_append(clashed, code);
        code := NULL;
        CONTINUE;
      END IF;
    END IF;
    IF on_conflict IS NOT NULL THEN
      EXECUTE pg_catalog.concat(template.statement, on_conflict, ending)
      INTO stored USING template.fields, code, url, template.expiry;
      EXIT WHEN stored IS NOT NULL;
    END IF;

    -- Only an error tells a clash from whatever else may have skipped the row. A subtransaction
    -- that fails does not count towards the 64.
    BEGIN
      EXECUTE pg_catalog.concat(template.statement, ending)
      INTO stored USING template.fields, code, url, template.expiry;
      EXIT;
    EXCEPTION WHEN unique_violation THEN
      GET STACKED DIAGNOSTICS schema_name = SCHEMA_NAME, index_name = CONSTRAINT_NAME;
      IF NOT shortcode._is_clash(space, schema_name, index_name) THEN
        RAISE;
      END IF;
    END;
    clashed := pg_catalog.array_append(clashed, code);
    code := NULL;
  END LOOP;
  RETURN coalesce(stored, shortcode._report_discarded(space.target));
END $$;

-- _insert_one, for a function that has a SET clause.
CREATE FUNCTION shortcode._insert_as_caller(space shortcode._space, template shortcode._template,
                                            url text, alias text, code text = NULL)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM set_config('search_path', space.caller_path, true);
  RETURN shortcode._insert_one(space, template, url, alias, code);
END $$;

CREATE FUNCTION shortcode._insert_link(url text, alias text, expiry timestamptz, space_name text)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  space shortcode._space := shortcode._open(space_name, 'INSERT', true);
BEGIN
  RETURN shortcode._insert_one(space, shortcode._link_template(space, expiry),
    shortcode._check_url(url, space.settings OPERATOR(pg_catalog.->) 'schemes'), alias);
END $$;

CREATE FUNCTION shortcode._insert_row(space shortcode._space, fields jsonb)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._insert_as_caller(space, shortcode._row_template(space, fields), NULL,
                                     fields ->> space.code_column);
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

-- Whether an INSERT into the table can call a user's function that may write, outside any trigger.
CREATE FUNCTION shortcode._may_call_a_writer(target oid) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM pg_depend AS part JOIN pg_depend AS called USING (classid, objid)
    JOIN pg_proc ON (pg_proc.tableoid, pg_proc.oid) = (called.refclassid, called.refobjid)
    JOIN pg_language ON pg_language.oid = prolang
    WHERE part.refclassid = 'pg_class'::regclass AND part.refobjid = target
      AND classid = ANY ('{pg_attrdef,pg_constraint,pg_policy}'::regclass[])
      AND provolatile = 'v' AND lanname NOT IN ('c', 'internal')
      AND pronamespace <> 'shortcode'::regnamespace);
END $$;

-- Our triggers would take longer over a batch than all the rest, only to repeat its checks. So the
-- call may vouch for its rows, if it gives their URL and scope itself, nothing can change them or
-- add to them, and it can then see whether one of their codes has become a former one.
CREATE FUNCTION shortcode._can_vouch(space shortcode._space, template shortcode._template)
RETURNS boolean LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._is_read_committed()
     AND (space.scope_column IS NULL OR template.fields ? space.scope_column)
     AND (space.url_column IS NULL OR template.is_link OR template.fields ? space.url_column)
     AND NOT EXISTS (
       SELECT FROM pg_class
       WHERE oid = ANY (space.target::oid || ARRAY(SELECT relid::oid
                                                   FROM pg_partition_tree(space.target)))
         AND (relhasrules OR shortcode._may_call_a_writer(oid) OR EXISTS (
           SELECT FROM pg_trigger
           WHERE tgrelid = pg_class.oid AND tgtype & 7 = 7  -- BEFORE INSERT, for each row
             AND tgname IS DISTINCT FROM shortcode._trigger_on(tgrelid, space.name, 'guard'))));
END $$;

-- Whether _run_batch has vouched for this row, through a parameter. Any role can set that
-- parameter, so only a role with the right TRIGGER is believed: that role could evade our triggers
-- anyway. The session's role needs the right too, because a SECURITY DEFINER function inherits the
-- session's parameters. The trigger depth excludes rows that other triggers insert.
CREATE FUNCTION shortcode._is_vouched_for(role name, space_name text, fired_on oid, operation text)
RETURNS boolean STABLE
RETURN current_setting('shortcode_portable.checked', true)
       = concat(pg_trigger_depth(), ' ', space_name)
   AND operation = 'INSERT' AND has_table_privilege(role, fired_on, 'TRIGGER')
   AND has_table_privilege(shortcode._outer_role(), fired_on, 'TRIGGER');

-- Runs a batch's INSERT, and gives the stored codes. It raises unique_violation if one has clashed.
CREATE FUNCTION shortcode._run_batch(space shortcode._space, template shortcode._template,
                                     urls text[], codes text[], OUT stored text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  vouches CONSTANT boolean := shortcode._can_vouch(space, template);
  former shortcode._history;
BEGIN
  PERFORM set_config('shortcode_portable.checked', concat(pg_trigger_depth() + 1, ' ', space.name),
                     true) WHERE vouches;
  stored := shortcode._run(space.caller_path,
    shortcode._insert_statement(space, template, true) || shortcode._returning(space, ''''''),
    template.fields::text, codes, urls, template.expiry);
  PERFORM set_config('shortcode_portable.checked', '', true) WHERE vouches;
  IF vouches AND space.history_folding IS NOT NULL THEN
    SELECT code INTO former.code FROM shortcode._find_former(
      shortcode._me(), space.name, (shortcode._scope_to_write(space, template.fields)).key, codes);
    PERFORM shortcode._refuse_former(space, former, former.code) WHERE FOUND;
  END IF;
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
      stored := stored
        || shortcode._insert_as_caller(space, template, urls[place], NULL, codes[place]);
    END LOOP;
    RETURN stored;
  END IF;

  BEGIN
    stored := shortcode._run_batch(space, template, urls, codes);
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
  space.skips_probes := current_setting('transaction_isolation') = 'serializable'
                        AND NOT shortcode._has_deleted_codes();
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

---- The triggers that a space puts on its table

-- Triggers fire in order of name. The guard must see what yours have made of the row, and the
-- history must note a change before yours make another.
CREATE VIEW shortcode._trigger_kinds (kind, name_start, function, events, for_each) AS VALUES
  ('guard', 'zz', '_guard', 'BEFORE INSERT OR UPDATE', 'ROW'),
  ('history', 'aa', '_keep_history', 'AFTER INSERT OR UPDATE OR DELETE', 'ROW'),
  ('truncate', 'aa', '_keep_history', 'AFTER TRUNCATE', 'STATEMENT');

CREATE FUNCTION shortcode._trigger_on(target regclass, space_name text, wanted_kind text)
RETURNS name
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT min(tgname::text) FROM pg_trigger, shortcode._trigger_kinds
          WHERE tgrelid = target AND kind = wanted_kind
            AND tgfoid = to_regproc('shortcode.' || function)
            AND (tgtype & 1 = 1) = (for_each = 'ROW')
            AND tgargs = convert_to(space_name, 'UTF8') || '\x00'::bytea);
END $$;

-- A trigger cannot go when its column is dropped, so its comment says which column it is for.
CREATE FUNCTION shortcode._guard_comment(code_column name) RETURNS text
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN 'shortcode guard of the column ' || code_column::text;

-- The built-in table always has all three triggers, because a restore under pg_tle would make them
-- again. The history's triggers do nothing while the space has no history.
CREATE FUNCTION shortcode._wants_trigger(space shortcode._space, kind text) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN space.target IS NOT DISTINCT FROM shortcode._built_in_table()
    OR CASE kind WHEN 'guard' THEN space.settings @> '{"guard": true}'
                 ELSE shortcode._has_history(space.settings) END;

-- Gives the table the triggers that the settings ask for, or none.
CREATE FUNCTION shortcode._set_triggers(space shortcode._space, has_any boolean = true)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  own record;
  trigger_name name;
BEGIN
  FOR own IN TABLE shortcode._trigger_kinds LOOP
    trigger_name := shortcode._trigger_on(space.target, space.name, own.kind);
    IF has_any AND shortcode._wants_trigger(space, own.kind) THEN
      IF trigger_name IS NULL THEN
        trigger_name := format('%s_shortcode_%s_%s', own.name_start,
          CASE WHEN octet_length(space.name || own.kind) <= 49 THEN space.name
               ELSE to_hex(hashtextextended(space.name, 0)) END, own.kind);
        EXECUTE format('CREATE TRIGGER %I %s ON %s FOR EACH %s EXECUTE FUNCTION shortcode.%I(%L)',
                       trigger_name, own.events, space.target, own.for_each,
                       own.function, space.name);
      END IF;
      EXECUTE format('COMMENT ON TRIGGER %I ON %s IS %L', trigger_name, space.target,
                     shortcode._guard_comment(space.code_column));
    ELSIF trigger_name IS NOT NULL THEN
      EXECUTE format('DROP TRIGGER %I ON %s', trigger_name, space.target);
    END IF;
  END LOOP;
END $$;

-- A tool that compares schemas carries a guard and its counter, but no comment and no row. This
-- finds such counters: no space has them, and no default uses them.
CREATE FUNCTION shortcode._orphans(guarded regclass, space_name text)
RETURNS SETOF shortcode._places LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT place.* FROM shortcode._places AS place
  WHERE place.target = guarded
    AND (shortcode._trigger_on(guarded, space_name, 'guard') IS NOT NULL
      OR shortcode._trigger_on(guarded, space_name, 'history') IS NOT NULL)
    AND obj_description(place.sequence, 'pg_class') IS NULL
    AND NOT EXISTS (SELECT FROM pg_depend
                    WHERE refclassid = 'pg_class'::regclass AND refobjid = place.sequence)
    AND NOT EXISTS (SELECT FROM shortcode._settings AS stored
                    WHERE shortcode._counter_of(stored) = place.sequence);
END $$;

-- True if the guard's space is on the table that fired it, and false if the space went with its
-- code column. Anything else would leave the table unguarded, and is an error.
CREATE FUNCTION shortcode._has_work(space shortcode._space, space_name text, fired_on regclass,
                                    guard name)
RETURNS boolean LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- pg_partition_ancestors would leave out the parent of a partition that is being detached.
  tables regclass[] := ARRAY(
    WITH RECURSIVE lineage (id) AS (
      SELECT fired_on::oid
      UNION ALL
      SELECT inhparent FROM lineage JOIN pg_class ON oid = id AND relispartition
      JOIN pg_inherits ON inhrelid = id)
    TABLE lineage UNION SELECT relid FROM pg_partition_ancestors(fired_on));
  guarded pg_trigger;
  column_note text;
  settings jsonb;
BEGIN
  IF space.target = ANY (tables) THEN
    RETURN true;
  END IF;

  SELECT * INTO guarded FROM pg_trigger
  WHERE tgrelid = ANY (tables) AND tgname = guard AND tgparentid = 0;
  column_note := coalesce(obj_description(guarded.oid, 'pg_trigger'), (
    SELECT shortcode._guard_comment((layout).code_column) FROM shortcode._settings
    WHERE name = space_name AND shortcode._qualified_name(guarded.tgrelid) = ANY (table_names)));
  IF starts_with(column_note, shortcode._guard_comment('')) AND NOT EXISTS (
    SELECT FROM pg_attribute
    WHERE attrelid = fired_on AND shortcode._guard_comment(attname) = column_note COLLATE "C"
  ) THEN
    RETURN false;
  ELSIF space.name IS NOT NULL AND space.target IS DISTINCT FROM shortcode._built_in_table() THEN
    RAISE 'table % has the guard of space "%", which is on table %',
      fired_on, space_name, space.target
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = format('Drop the trigger %I. To guard this table, give it a space of its own '
                          'with shortcode.define_space.', guard);
  END IF;

  settings := jsonb_strip_nulls(jsonb_build_object(
    'target', guarded.tgrelid::regclass,
    'guard', shortcode._trigger_on(guarded.tgrelid, space_name, 'guard') IS NOT NULL, 'code_column',
    (SELECT min(code_column::text) FROM shortcode._orphans(guarded.tgrelid, space_name))));
  IF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = fired_on AND attname = 'url') THEN
    settings := settings || '{"url_column": null}';
  END IF;
  RAISE 'space "%" does not exist, but table % has its guard', space_name, fired_on
    USING ERRCODE = 'undefined_object',
          DETAIL = 'Add the space''s other settings to the statement in the hint.',
          HINT = format('Run: SELECT shortcode.define_space(%L, %L);', space_name, settings);
END $$;

-- Whether a restore has made the trigger before it has loaded the rows and the space. That happens
-- to the built-in table, and with pg_restore --jobs to a partition, which gets its indexes last.
CREATE FUNCTION shortcode._is_being_restored(role name, fired_on regclass, caller_path text)
RETURNS boolean LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._is_loading_a_dump(role, fired_on, caller_path) AND EXISTS (
    SELECT FROM pg_class WHERE oid = fired_on AND (
      oid = shortcode._built_in_table()
      OR relispartition AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = fired_on)));
END $$;

-- The space that a trigger serves, if its layout does not hold. NULL if there is nothing to do.
CREATE FUNCTION shortcode._space_of_trigger(space_name text, fired_on regclass, trigger_name name,
                                            renews boolean, is_lenient boolean)
RETURNS shortcode._space LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  space shortcode._space := shortcode._locate(space_name);
BEGIN
  RETURN CASE WHEN shortcode._has_work(space, space_name, fired_on, trigger_name)
              THEN shortcode._inspect_afresh(space, renews, is_lenient) END;
END $$;

CREATE FUNCTION shortcode._is_table_of(target oid, fired_on oid) RETURNS boolean STABLE
RETURN target = fired_on OR target = pg_partition_root(fired_on);

---- The guard: a trigger that fills in and checks the rows that applications write themselves

-- Checks a row's URL and code, and gives the fields to change. A value that stays as it is gets no
-- check, so that rows from before the guard stay editable.
CREATE FUNCTION shortcode._check_row(space shortcode._space, new_fields jsonb, old_fields jsonb,
                                     fired_on regclass, OUT changes jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  url text := new_fields ->> space.url_column;
  code text := new_fields ->> space.code_column;
  old_code text := old_fields ->> space.code_column;
BEGIN
  changes := '{}';
  -- An import may have kept codes that the guard would refuse.
  IF old_fields IS NULL AND code <> ''
     AND shortcode._is_loading_a_dump(current_user, fired_on, space.caller_path) THEN
    RETURN;
  ELSIF NOT new_fields ? space.url_column THEN
    PERFORM shortcode._inspect(space);
  ELSIF code IS NULL AND old_code IS NOT NULL
        AND (space.url_column IS NOT NULL OR space.settings @> '{"aliases": false}') THEN
    RAISE 'an UPDATE cannot erase the code in column "%" of table %',
      space.code_column, space.target
      USING ERRCODE = 'not_null_violation',
            HINT = 'Read the code back after the INSERT, so that saving the row again keeps it.';
  END IF;
  IF url IS NOT NULL AND url IS DISTINCT FROM old_fields ->> space.url_column THEN
    changes := jsonb_build_object(space.url_column,
                                  shortcode._check_url(url, space.settings -> 'schemes'));
  END IF;
  IF code IS DISTINCT FROM coalesce(old_code, CASE WHEN old_fields IS NULL THEN '' END)
     AND code IS NOT NULL THEN
    PERFORM shortcode._check_alias(space, code);
  END IF;
END $$;

-- Whether the URL of a row needs no closer look.
CREATE FUNCTION shortcode._has_plain_url(fields jsonb, url_column text, settings jsonb)
RETURNS boolean IMMUTABLE
RETURN url_column IS NULL
    OR shortcode._is_plainly_allowed(fields ->> url_column, settings -> 'schemes');

CREATE OR REPLACE FUNCTION shortcode._guard() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  fields pg_catalog.jsonb;
  known pg_catalog.record;
  code pg_catalog.text;
  space shortcode._space;
  scope shortcode._scope;
  changes pg_catalog.jsonb;
BEGIN
  IF shortcode._is_vouched_for(current_user, TG_ARGV[0], TG_RELID, TG_OP) THEN
    RETURN NEW;
  END IF;
  fields := pg_catalog.to_jsonb(NEW);

  -- Most rows that come with a code are plainly fine, and that takes only a glance at the space.
  SELECT settings, layout, table_id, sequence_id, table_names INTO known FROM shortcode._settings
  WHERE name OPERATOR(pg_catalog.=) TG_ARGV[0];
  code := fields OPERATOR(pg_catalog.->>) (known.layout).code_column;
  IF code IS NOT NULL THEN
    IF shortcode._is_ordinary_code(code, known.settings)
       AND shortcode._has_plain_url(fields, (known.layout).url_column, known.settings)
       AND shortcode._is_table_of(known.table_id, TG_RELID)
       AND shortcode._holds(known.layout, known.table_id, known.sequence_id, known.table_names) THEN
      RETURN NEW;
    END IF;
  END IF;

  -- Readers need the whole layout to hold, and only a writer can renew it.
  SELECT * INTO space FROM shortcode._remembered
  WHERE name OPERATOR(pg_catalog.=) TG_ARGV[0] AND shortcode._is_table_of(table_id, TG_RELID)
    AND column_facts OPERATOR(pg_catalog.=)
        ARRAY(SELECT facts FROM shortcode._column_facts(table_id));
  IF NOT FOUND THEN
    IF TG_OP OPERATOR(pg_catalog.=) 'INSERT' AND shortcode._is_being_restored(
         current_user, TG_RELID, pg_catalog.current_setting('search_path')) THEN
      RETURN NEW;
    END IF;
    space := shortcode._space_of_trigger(TG_ARGV[0], TG_RELID, TG_NAME, true,
                                         TG_OP OPERATOR(pg_catalog.<>) 'INSERT');
    IF space.name IS NULL THEN
      RETURN NEW;
    END IF;
    space.caller_path := pg_catalog.current_setting('search_path');
    code := fields OPERATOR(pg_catalog.->>) space.code_column;
  END IF;

  IF TG_OP OPERATOR(pg_catalog.<>) 'INSERT' OR code OPERATOR(pg_catalog.<>) '' THEN
    changes := shortcode._check_row(space, fields, pg_catalog.to_jsonb(OLD), TG_RELID);
  ELSE
    IF space.scope_column IS NOT NULL THEN
      scope := shortcode._scope_of(space, fields OPERATOR(pg_catalog.->>) space.scope_column,
                                   may_be_junk => false);
    END IF;
    changes := CASE WHEN shortcode._has_plain_url(fields, space.url_column, space.settings)
                    THEN '{}'
                    ELSE shortcode._check_row(space, fields, NULL, TG_RELID) END
      OPERATOR(pg_catalog.||) pg_catalog.jsonb_build_object(space.code_column,
                                                            shortcode._early_code(space, scope));
  END IF;
  -- Outside a subquery, the call would keep the row's type as it was earlier in the transaction.
  RETURN (SELECT pg_catalog.jsonb_populate_record(NEW, changes));
END $$;

---- The history: a trigger that keeps former codes, and refuses them to other rows
--
-- It runs after the row is written. By then the unique index has made it wait for any transaction
-- that was giving the code up, so that transaction's entry is there to be found.

CREATE FUNCTION shortcode._describe_former(code text) RETURNS text
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN 'code "' || left(code, 60) || '" is taken: it is in the history of former codes';

-- The error names the code's index, so that callers treat it like any other clash.
CREATE FUNCTION shortcode._refuse_former(space shortcode._space, entry shortcode._history,
                                         code text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  index record;
BEGIN
  SELECT relname, nspname INTO index
  FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
  WHERE pg_class.oid = space.index_id;
  RAISE '%', shortcode._describe_former(code)
    USING ERRCODE = 'unique_violation', SCHEMA = index.nspname, CONSTRAINT = index.relname,
          HINT = format('Choose another code. To free this one, the table''s owner can run: '
                        'DELETE FROM shortcode.history WHERE space = %L%s AND code = %L;',
                        space.name,
                        CASE WHEN entry.scope <> ''
                               THEN format(' AND scope = %L', substr(entry.scope, 2))
                             WHEN space.scope_column IS NOT NULL THEN ' AND scope IS NULL' END,
                        entry.code);
END $$;

-- Lets a row have a code, unless that is another row's former one. "old_code" is the code that the
-- row had in the same scope.
CREATE FUNCTION shortcode._admit(opened shortcode._space, scope_key text, new_code text,
                                 old_code text, is_insert boolean)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key text := shortcode._fold_code(new_code, opened.history_folding);
  entry shortcode._history;
  address tid;
BEGIN
  -- An older snapshot would miss a newer entry, which this turns into a serialization failure.
  IF NOT shortcode._is_read_committed() THEN
    INSERT INTO shortcode._history VALUES (opened.name, scope_key, key, new_code, NULL, now(), true)
    ON CONFLICT DO NOTHING RETURNING ctid INTO address;
    DELETE FROM shortcode._history WHERE ctid = address;
  END IF;
  IF address IS NULL THEN
    SELECT * INTO entry FROM shortcode._history
    WHERE space = opened.name AND scope = scope_key AND folded = key;
  END IF;
  IF entry.code IS NULL THEN
    RETURN;
  ELSIF is_insert AND shortcode._may_come_back(entry, opened.settings)
        OR shortcode._fold_code(entry.moved_to, opened.history_folding)
           = shortcode._fold_code(old_code, opened.history_folding) THEN
    DELETE FROM shortcode._history WHERE space = opened.name AND scope = scope_key AND folded = key;
  ELSE
    PERFORM shortcode._refuse_former(opened, entry, new_code);
  END IF;
END $$;

-- Points the former codes of the row that had a code at its new one, or at none.
CREATE FUNCTION shortcode._redirect(space_name text, scope_key text, old_code text, new_code text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  UPDATE shortcode._history
  SET moved_to = new_code, retired_at = CASE WHEN new_code IS NULL THEN now() ELSE retired_at END
  WHERE space = space_name AND scope = scope_key AND moved_to = old_code;
END $$;

-- Notes a change to one row. A function that its statement calls can change rows again before the
-- trigger fires, so later changes may be in the history first. Where two rows may then have had one
-- code, their former codes lead to neither.
CREATE FUNCTION shortcode._note_change(opened shortcode._space, operation text, old_scope text,
                                       old_code text, new_scope text, new_code text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  old_key text := shortcode._fold_code(old_code, opened.history_folding);
  successor text := CASE WHEN old_scope = new_scope THEN new_code END;
BEGIN
  -- Above READ COMMITTED, the catalogs and the settings are read as they were at the snapshot.
  IF opened.index_id IS NOT NULL
     AND pg_index_has_property(opened.index_id, 'index_scan') IS NULL THEN
    RAISE 'the index of space "%" was replaced during this transaction', opened.name
      USING ERRCODE = 'serialization_failure';
  ELSIF new_code IS NOT NULL AND opened.index_id IS NULL THEN
    PERFORM shortcode._inspect(opened);
  ELSIF old_key = shortcode._fold_code(successor, opened.history_folding) THEN
    PERFORM shortcode._redirect(opened.name, old_scope, old_code, successor);
    RETURN;
  ELSIF new_code IS NOT NULL THEN
    PERFORM shortcode._admit(opened, new_scope, new_code,
                             CASE WHEN successor IS NOT NULL THEN old_code END,
                             operation = 'INSERT');
    IF operation <> 'INSERT' OR opened.settings ->> 'history' = 'follow'
                                AND current_setting('transaction_isolation') <> 'serializable' THEN
      PERFORM shortcode._redirect(opened.name, new_scope, new_code, NULL);
    END IF;
  END IF;
  IF old_code IS NULL THEN
    RETURN;
  END IF;

  PERFORM shortcode._redirect(opened.name, old_scope, old_code, successor);
  PERFORM set_config('shortcode_portable.deleted', 'on', true) WHERE operation = 'DELETE';
  INSERT INTO shortcode._history
  VALUES (opened.name, old_scope, old_key, old_code, successor, now(),
          opened.settings ->> 'history' = 'retire',
          CASE operation WHEN 'DELETE' THEN pg_current_xact_id() END)
  ON CONFLICT DO NOTHING;
  IF NOT FOUND THEN
    PERFORM shortcode._redirect(opened.name, old_scope, moved_to, NULL) FROM shortcode._history
    WHERE space = opened.name AND scope = old_scope AND folded = old_key;
  END IF;
END $$;

-- Expressions for the code and the scope of a row.
CREATE FUNCTION shortcode._key_in(layout shortcode._layout, row_expression text) RETURNS text STABLE
RETURN format(
  CASE WHEN (layout).scope_column IS NULL THEN $$concat(%s.%I), ''$$
    ELSE $$concat(%s.%I), CASE WHEN %1$s.%3$I IS NULL THEN '' ELSE concat('=', %1$s.%3$I) END$$
  END,
  row_expression, (layout).code_column, (layout).scope_column);

-- It has the installer's rights, whoever writes, so it must evaluate nothing that a user wrote.
-- That rules out casts and to_jsonb, and concat calls only a type's output function.
CREATE OR REPLACE FUNCTION shortcode._keep_history() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  known record;
  layout shortcode._layout;
  opened shortcode._space;
  old_code text;
  old_scope text := '';
  new_code text;
  new_scope text := '';
BEGIN
  IF shortcode._is_vouched_for(shortcode._outer_role(), TG_ARGV[0], TG_RELID, TG_OP) THEN
    RETURN NULL;
  END IF;
  SELECT stored.layout, table_id, sequence_id, table_names, settings INTO known
  FROM shortcode._settings AS stored WHERE name = TG_ARGV[0];
  IF shortcode._is_table_of(known.table_id, TG_RELID)
     AND shortcode._holds(known.layout, known.table_id, known.sequence_id, known.table_names) THEN
    layout := known.layout;
  ELSE
    -- The built-in table keeps its triggers when its space is on another table.
    IF TG_RELID = shortcode._built_in_table() AND (
         shortcode._locate(TG_ARGV[0])).target IS DISTINCT FROM TG_RELID::regclass
       OR TG_OP = 'INSERT'
          AND shortcode._is_being_restored(shortcode._outer_role(), TG_RELID, NULL) THEN
      RETURN NULL;
    END IF;
    opened := shortcode._space_of_trigger(TG_ARGV[0], TG_RELID, TG_NAME, false, true);
    PERFORM shortcode._renew(opened.name) WHERE shortcode._is_worth_renewing(opened);
    layout.code_column := opened.code_column;
    layout.scope_column := opened.scope_column;
    layout.history_folding := opened.history_folding;
  END IF;
  IF layout.history_folding IS NULL THEN
    -- If the history was turned on after the snapshot, this is a serialization failure.
    PERFORM FROM shortcode._settings WHERE name = TG_ARGV[0] AND NOT shortcode._is_read_committed()
    FOR SHARE SKIP LOCKED;
    RETURN NULL;
  ELSIF TG_LEVEL = 'STATEMENT' THEN
    -- Test suites rely on TRUNCATE to start afresh.
    DELETE FROM shortcode._history
    WHERE space = TG_ARGV[0] AND TG_OP = 'TRUNCATE'
      AND TG_RELID = coalesce(opened.target, known.table_id);
    RETURN NULL;
  -- PL/pgSQL can name a field only in its source, so other names take a dynamic statement. It also
  -- keeps the field's type in its plan after ALTER TABLE, so each type has statements of its own.
  ELSIF layout.code_column = 'code' AND layout.scope_column IS NULL
        AND layout.column_facts[layout.code_number][3] = 'text'::regtype::integer THEN
    new_code := concat(NEW.code);
    old_code := concat(OLD.code);
  ELSIF layout.code_column = 'code' AND layout.scope_column IS NULL
        AND layout.column_facts[layout.code_number][3] = 'varchar'::regtype::integer THEN
    new_code := concat(NEW.code);
    old_code := concat(OLD.code);
  ELSE
    -- This fails if the scope column is gone. Its name would then be taken for a function of the
    -- row.
    PERFORM has_column_privilege(TG_RELID, layout.scope_column, 'SELECT');
    EXECUTE format('SELECT %s, %s', shortcode._key_in(layout, '($1)'),
                   shortcode._key_in(layout, '($2)'))
    INTO old_code, old_scope, new_code, new_scope USING OLD, NEW;
  END IF;

  -- Most changes insert a code that is plainly new, or keep their code.
  IF TG_OP = 'INSERT' AND layout.index_id IS NOT NULL AND known.settings ->> 'history' = 'retire'
     AND shortcode._is_read_committed() THEN
    PERFORM FROM shortcode._history
    WHERE space = TG_ARGV[0] AND scope = new_scope
      AND folded = shortcode._fold_code(new_code, layout.history_folding);
    IF NOT FOUND THEN
      RETURN NULL;
    END IF;
  ELSIF old_code = new_code COLLATE "C" AND old_scope = new_scope COLLATE "C" THEN
    RETURN NULL;
  END IF;
  PERFORM shortcode._note_change(coalesce(opened, shortcode._trusted(TG_ARGV[0])), TG_OP,
    old_scope, CASE WHEN octet_length(old_code) BETWEEN 1 AND 255 THEN old_code END,
    new_scope, CASE WHEN octet_length(new_code) BETWEEN 1 AND 255 THEN new_code END);
  RETURN NULL;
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
           THEN shortcode._scope_of(space, share.scope_value) END,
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
  IF space.target = shortcode._built_in_table() OR shortcode._is_partitioned_by_code(space) THEN
    RAISE 'backfill cannot serve shortcode.links, or partitions by code'
      USING ERRCODE = 'feature_not_supported';
  END IF;
END $$;

-- What is said depends only on the table's size and on rows that the caller can see, so it gives no
-- hidden row away. A caller who sees codes may be repeating a finished backfill, which must not
-- fail.
CREATE FUNCTION shortcode._report_hidden_rows(space shortcode._space, filled bigint) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  advice CONSTANT text := 'Call it as a role that bypasses row security, or once for each tenant, '
                          'with the settings that the policies read.';
BEGIN
  IF NOT row_security_active(space.target) OR NOT EXISTS (
    SELECT FROM (SELECT space.target UNION SELECT relid FROM pg_partition_tree(space.target))
      AS parts (id)
    WHERE pg_relation_size(id) > 0)
  THEN
    RETURN;
  ELSIF filled = 0 AND shortcode._run(space.caller_path, format(
    $query$SELECT 1 FROM %s AS stored WHERE stored.%I OPERATOR(pg_catalog.<>) '' LIMIT 1$query$,
    shortcode._source(space.target, space.is_partitioned), space.code_column), NULL) = '{}'
  THEN
    RAISE 'backfill filled no row: the rows of table % are hidden from it by row security',
      space.target USING ERRCODE = 'insufficient_privilege', HINT = advice;
  END IF;
  RAISE WARNING
    'rows of table % that are hidden from backfill by row security may still have no code',
    space.target USING HINT = advice;
END $$;

-- Finds out whether backfill may commit, which a procedure cannot ask directly. backfill tries a
-- COMMIT under an exception handler, which always fails, and passes the message here. If that is
-- the message that a function gets, where COMMIT is never allowed, backfill is in a transaction
-- block.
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
  may_commit boolean;
  partition pg_catalog.oid;
  addresses pg_catalog.text[];
  filled bigint := 0;
  count integer;
  has_passed_over boolean := true;
  reported_at pg_catalog.timestamptz := pg_catalog.clock_timestamp();
BEGIN
  PERFORM shortcode._check_backfill(shortcode._open(space, 'UPDATE', false), batch_size);
  BEGIN
    COMMIT;
  EXCEPTION WHEN invalid_transaction_termination THEN
    may_commit := shortcode._may_commit(SQLERRM);
  END;

  -- Each pass comes back for the rows that were locked, or that moved, during the one before. The
  -- space is opened anew in each transaction, since its settings may change between them.
  WHILE has_passed_over
        AND shortcode._has_row_to_fill(shortcode._open(space, 'UPDATE', false)) LOOP
    has_passed_over := false;
    FOR partition, addresses IN
      SELECT * FROM shortcode._list_batches(shortcode._open(space, 'UPDATE', false),
                                            batch_size)
    LOOP
      count := shortcode._fill_batch(shortcode._open(space, 'UPDATE', false), partition,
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
  PERFORM shortcode._report_hidden_rows(shortcode._open(space, 'UPDATE', false), filled);
END $$;

---- What a table's owner does with its former codes

CREATE FUNCTION shortcode._require_keeper(caller shortcode._caller, space_name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  target regclass := coalesce((shortcode._recall(space_name)).target,
                              (shortcode._locate(space_name)).target);
BEGIN
  IF NOT shortcode._owns(shortcode._role_of(caller), target) THEN
    RAISE 'must be owner of the table of space "%"', left(space_name, 63)
      USING ERRCODE = 'insufficient_privilege';
  END IF;
END $$;

CREATE FUNCTION shortcode._history_of(caller shortcode._caller, space_name text)
RETURNS SETOF shortcode._history
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM shortcode._require_keeper(caller, space_name);
  RETURN QUERY SELECT * FROM shortcode._history WHERE space = space_name;
END $$;

-- Removes some entries, or all if "removed" is NULL, and says how many. Then it adds others. A code
-- that comes to be there twice leads to no row.
CREATE FUNCTION shortcode._edit_history(caller shortcode._caller, space_name text,
  removed shortcode._history[], added shortcode._history[] = NULL, OUT count bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  entry shortcode._history;
  rows bigint;
BEGIN
  PERFORM shortcode._require_keeper(caller, space_name);
  DELETE FROM shortcode._history WHERE space = space_name AND removed IS NULL;
  GET DIAGNOSTICS count = ROW_COUNT;
  FOREACH entry IN ARRAY coalesce(removed, '{}') LOOP
    DELETE FROM shortcode._history
    WHERE space = space_name AND scope = entry.scope AND folded = entry.folded
      AND code = entry.code;
    GET DIAGNOSTICS rows = ROW_COUNT;
    count := count + rows;
  END LOOP;
  FOREACH entry IN ARRAY coalesce(added, '{}') LOOP
    INSERT INTO shortcode._history
    VALUES (space_name, entry.scope, entry.folded, entry.code, entry.moved_to, entry.retired_at,
            entry.is_revoked)
    ON CONFLICT (space, scope, folded) DO UPDATE SET moved_to = NULL;
  END LOOP;
END $$;

-- Serves the view shortcode.history, which does not show how a code was folded.
CREATE OR REPLACE FUNCTION shortcode._free_former_code() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  entry shortcode._history;
  folding name;
BEGIN
  entry.code := OLD.code;
  entry.scope := coalesce('=' || OLD.scope, '');
  FOREACH folding IN ARRAY '{none,ascii,all}'::name[] LOOP
    entry.folded := shortcode._fold_code(OLD.code, folding);
    IF shortcode._edit_history(shortcode._me(), OLD.space, ARRAY[entry]) > 0 THEN
      RETURN OLD;
    END IF;
  END LOOP;
  RETURN NULL;
END $$;

-- The scope that former codes take when their space gets one.
CREATE FUNCTION shortcode._scope_for_former_codes(space shortcode._space) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key text := (shortcode._query_as_owner(space.target, format(
    'SELECT ARRAY[(shortcode._default_scope(%L)).key]', space)))[1];
BEGIN
  IF key IS NULL THEN
    RAISE 'the former codes of space "%" need a scope', space.name
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = format(
              'Give column "%s" the scope that the old links have as its default. You can '
              'drop the default after this call.', space.scope_column);
  END IF;
  RETURN key;
END $$;

-- The entries whose code, or else whose successor, a row of the table has or lacks.
CREATE FUNCTION shortcode._entries_where(space shortcode._space, test text, field text)
RETURNS shortcode._history[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._query_as_owner(space.target, format(
    'SELECT ARRAY(SELECT entry::text FROM shortcode._history_of(shortcode._me(), %L) AS entry
                  WHERE entry.%I IS NOT NULL AND %s (SELECT %s %s))',
    space.name, field, test, shortcode._rows_with_code(space, 'entry.' || field),
    $sql$AND coalesce('=' || stored.$sql$ || quote_ident(space.scope_column)
      || $sql$, '') COLLATE "C" = entry.scope$sql$));
END $$;

-- Fits the former codes to new settings. Nothing was noted while the history was off, or while the
-- rows were in another table.
CREATE FUNCTION shortcode._carry_history(space shortcode._space, old_settings jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old_scope name := old_settings ->> 'scope_column';
  was_kept boolean := shortcode._has_history(old_settings);
  entries shortcode._history[];
  new_scope text;
BEGIN
  IF was_kept AND old_scope IS NOT DISTINCT FROM space.scope_column
              AND old_settings -> 'ignore_case' = space.settings -> 'ignore_case'
     OR old_settings IS NOT NULL AND space.history_folding IS NULL
        AND old_scope IS NOT DISTINCT FROM space.scope_column THEN
    RETURN;
  END IF;
  entries := ARRAY(SELECT entry FROM shortcode._history_of(shortcode._me(), space.name) AS entry);
  IF entries = '{}' THEN
    RETURN;
  ELSIF old_settings IS NULL AND shortcode._query_as_owner(space.target, format(
    'SELECT ARRAY(SELECT ''row'' FROM %s LIMIT 1)',
    shortcode._source(space.target, space.is_partitioned))
  ) = '{}' THEN
    PERFORM shortcode._edit_history(shortcode._me(), space.name, NULL);
    RETURN;
  ELSIF old_scope <> space.scope_column AND space.history_folding IS NOT NULL
        AND EXISTS (SELECT FROM pg_attribute
                    WHERE attrelid = space.target AND attname = old_scope) THEN
    RAISE 'scope_column of space "%" cannot change while it has former codes', space.name
      USING ERRCODE = 'feature_not_supported',
            HINT = format('Convert the column in place, or first free the codes with: '
                          'DELETE FROM shortcode.history WHERE space = %L;', space.name);
  END IF;

  IF space.scope_column IS NULL THEN
    new_scope := '';
  ELSIF space.history_folding IS NOT NULL AND EXISTS (SELECT FROM unnest(entries) WHERE scope = '')
        AND (old_settings IS NOT NULL AND old_scope IS NULL OR EXISTS (
          SELECT FROM pg_attribute
          WHERE attrelid = space.target AND attname = space.scope_column AND attnotnull)) THEN
    new_scope := shortcode._scope_for_former_codes(space);
  END IF;
  PERFORM shortcode._edit_history(shortcode._me(), space.name, NULL, ARRAY(
    SELECT ROW(entry.space, CASE WHEN scope = '' OR space.scope_column IS NULL
                                 THEN coalesce(new_scope, scope) ELSE scope END,
               CASE WHEN space.history_folding IS NULL THEN folded
                    ELSE shortcode._fold_code(code, space.history_folding) END,
               code, moved_to, retired_at, is_revoked, NULL)::shortcode._history
    FROM unnest(entries) AS entry));

  IF old_settings IS NULL THEN
    PERFORM shortcode._edit_history(shortcode._me(), space.name,
                                    shortcode._entries_where(space, 'EXISTS', 'code'));
  END IF;
  IF NOT was_kept THEN
    PERFORM shortcode._edit_history(shortcode._me(), space.name, '{}',
                                    shortcode._entries_where(space, 'NOT EXISTS', 'moved_to'));
  END IF;
END $$;

---- Checking a space's settings

-- The settings that this file acts on. It refuses any other, unless that keeps its default.
CREATE FUNCTION shortcode._offered_settings() RETURNS text[] IMMUTABLE
RETURN '{target, code_column, url_column, expires_column, scope_column, alphabet, min_length,
  max_length, max_fill, max_attempts, reserved, blocked, schemes, ignore_case, alias_pattern, guard,
  format, live_when, starts_column, history, time_zone, aliases}'::text[];

-- What a space notes about how it came about. These are neither given nor shown.
CREATE FUNCTION shortcode._noted_settings() RETURNS text[] IMMUTABLE
RETURN '{finds_times, finds_flags, zone_given, guard_given}'::text[];

-- Every setting of the extension, with the kind of JSON value that it takes.
CREATE FUNCTION shortcode._setting_kinds() RETURNS jsonb IMMUTABLE
RETURN jsonb_object(ARRAY[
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
  ['history_table', 'string'],
  ['history', 'string'],
  ['time_zone', 'string'],
  ['aliases', 'boolean']
]);

-- The extension or a later release may have written the settings, and none may be ignored. The
-- three that are left out change no random code.
CREATE FUNCTION shortcode._check_stored_settings(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  others jsonb := space.settings - shortcode._offered_settings() - shortcode._noted_settings()
                  - '{epoch, made_table, key_given}'::text[];
  key text;
BEGIN
  IF others <@ shortcode._default_settings() THEN
    RETURN;
  END IF;
  FOR key IN SELECT jsonb_object_keys(others) LOOP
    IF NOT shortcode._setting_kinds() ? key THEN
      RAISE 'space "%" has the setting "%", which this release does not know',
        space.name, left(key, 60)
        USING ERRCODE = 'object_not_in_prerequisite_state',
              HINT = 'Update shortcode, or drop the space and make it again with define_space.';
    END IF;
    PERFORM shortcode._read_setting(key, others -> key);
  END LOOP;
END $$;

-- PostgreSQL would read "+02" or "UTC+2" as POSIX does, which is two hours behind UTC. The SET
-- clause undoes the trial.
CREATE FUNCTION shortcode._check_zone(zone text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
BEGIN
  PERFORM set_config('timezone', zone, true);
  IF zone = '' OR zone ~ '[0-9+-]' AND zone !~ '^<|[/,]' AND NOT shortcode._is_utc(zone) THEN
    RAISE invalid_parameter_value;
  END IF;
EXCEPTION WHEN invalid_parameter_value THEN
  RAISE 'time_zone "%" is not the name of a time zone', left(zone, 60)
    USING ERRCODE = 'invalid_parameter_value',
          HINT = 'Give a name such as "UTC" or "Europe/Berlin".';
END $$;

-- Checks one setting on its own, and gives the value to store.
CREATE FUNCTION shortcode._read_setting(key text, value jsonb) RETURNS jsonb
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  offered CONSTANT text[] := shortcode._offered_settings();
  kinds CONSTANT jsonb := shortcode._setting_kinds();
  default_value jsonb := shortcode._default_settings() -> key;
BEGIN
  IF NOT kinds ? key THEN
    RAISE 'unknown setting "%"', left(key, 60) USING ERRCODE = 'invalid_parameter_value';
  ELSIF value = 'null' THEN
    RETURN CASE WHEN key IN ('reserved', 'blocked') THEN '[]'
                WHEN key = 'url_column' THEN value
                WHEN key IN ('history', 'time_zone', 'aliases') THEN NULL
                WHEN key = ANY (offered) THEN coalesce(default_value, value)
                ELSE default_value END;
  ELSIF value = '""' AND key NOT IN ('format', 'time_zone') THEN
    RAISE '% cannot be empty', key USING ERRCODE = 'invalid_parameter_value';
  ELSIF jsonb_typeof(value) <> kinds ->> key OR value @? 'strict $[*] ? (@.type() != "string")' THEN
    RAISE '% must be a JSON %', key, kinds ->> key USING ERRCODE = 'invalid_parameter_value';
  ELSIF key <> ALL (offered) AND value IS DISTINCT FROM default_value THEN
    RAISE 'the portable shortcode does not offer this value of the setting %', key
      USING ERRCODE = 'feature_not_supported', HINT = 'It needs the extension.';
  ELSIF key = 'history' AND value NOT IN ('"retire"', '"follow"', '"none"') THEN
    RAISE 'history must be "retire", "follow" or "none"' USING ERRCODE = 'invalid_parameter_value';
  ELSIF key = 'time_zone' THEN
    PERFORM shortcode._check_zone(value #>> '{}');
  ELSIF key = 'live_when' AND value @? 'strict $.* ? (@.type() == "object" || @.type() == "array"
          && (@.size() == 0 || exists(@[*] ? (@.type() == "array" || @.type() == "object"))))' THEN
    RAISE 'live_when must give a column a string, a number, a boolean or null, or a list of those'
      USING ERRCODE = 'invalid_parameter_value',
            HINT = 'For any other rule, name a generated column of type boolean.';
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

-- Checks the changes, apart from their ranges, and gives the settings with them.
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
    CONTINUE WHEN key IN ('target', 'code_column');
    settings := CASE WHEN value IS NULL THEN settings - key
                     ELSE settings || jsonb_build_object(key, value) END;
  END LOOP;
  IF settings ? 'blocked' AND settings -> 'blocked' = to_jsonb(shortcode.default_blocked()) THEN
    settings := settings - 'blocked';
  END IF;

  PERFORM shortcode._check_alphabet(settings ->> 'alphabet');
  PERFORM shortcode._check_alias_pattern(settings ->> 'alias_pattern');
  IF settings ->> 'format' IS NOT NULL THEN
    settings := shortcode._apply_format(settings, changes);
  END IF;
  IF settings @> '{"aliases": false}' AND settings ->> 'alias_pattern' IS NOT NULL THEN
    RAISE 'alias_pattern cannot go with "aliases": false' USING ERRCODE = 'feature_not_supported';
  END IF;
END $$;

---- Checking a space's settings against its table

CREATE FUNCTION shortcode._raise_result(result text[]) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'result' USING ERRCODE = 'SC000', DETAIL = result::text;
END $$;

-- Runs a query that gives one array, with only the rights of the table's owner. Even planning it
-- can call that role's functions, in an index or a policy. SET ROLE would not do, since such a
-- function can reset it. REFRESH runs as the view's owner and forbids that. The result comes back
-- in an error, which undoes the view and whatever else was done. The query sees every row.
CREATE FUNCTION shortcode._query_as_owner(target regclass, query text, OUT result text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  relation pg_class;
  view_name text;
  detail text;
BEGIN
  SELECT * INTO relation FROM pg_class WHERE oid = target;
  view_name := format('%s.%I', relation.relnamespace::regnamespace, gen_random_uuid());
  BEGIN
    IF relation.relrowsecurity AND relation.relforcerowsecurity THEN
      EXECUTE format('ALTER TABLE ONLY %s NO FORCE ROW LEVEL SECURITY', target);
    END IF;
    IF pg_get_userbyid(relation.relowner) = current_user THEN
      EXECUTE format('SELECT shortcode._raise_result((%s)::text[])', query);
    END IF;
    EXECUTE format('CREATE MATERIALIZED VIEW %s AS SELECT shortcode._raise_result((%s)::text[])
                    WITH NO DATA', view_name, query);
    EXECUTE format('ALTER MATERIALIZED VIEW %s OWNER TO %s', view_name, relation.relowner::regrole);
    EXECUTE format('REFRESH MATERIALIZED VIEW %s', view_name);
  EXCEPTION WHEN SQLSTATE 'SC000' THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
    result := detail;
  END;
END $$;

-- How many of the table's codes the space could have drawn, for each length from 1 up.
CREATE FUNCTION shortcode._count_codes(space shortcode._space) RETURNS bigint[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  picture text := coalesce(space.settings ->> 'format', '*');
  shape text := shortcode._shape(picture, shortcode._symbols(space.settings ->> 'alphabet'));
BEGIN
  RETURN shortcode._query_as_owner(space.target, format(
    'SELECT coalesce(array_agg(coalesce(count, 0) ORDER BY size), ''{}'')
     FROM generate_series(1, %3$s) AS size
     LEFT JOIN (SELECT length(%1$I::text) - %4$s, count(*) FROM %2$s
                WHERE %1$I::text COLLATE "C" ~ %5$L GROUP BY 1)
       AS counts (size, count) USING (size)',
    space.code_column, shortcode._source(space.target, space.is_partitioned),
    space.max_length, shortcode._extra_size(picture),
    CASE WHEN space.lower_collation IS NULL THEN shape ELSE '(?i)' || shape END));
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

-- Why the space cannot have the guard, or NULL.
CREATE FUNCTION shortcode._obstacle_to_guard(space shortcode._space) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN CASE
  WHEN shortcode._is_partitioned_by_code(space) THEN
    'A row''s partition is chosen before it has its code.'
  WHEN EXISTS (SELECT FROM pg_attribute
               WHERE attrelid = space.target AND attname = space.url_column
                 AND attgenerated <> '') THEN
    'Its URL column is generated after triggers have run.'
END;

-- Why the space cannot have a history of that kind, or NULL.
CREATE FUNCTION shortcode._obstacle_to_history(space shortcode._space, kind text) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN CASE
  WHEN space.statements ? 'condition' THEN
    'Its unique index is partial, so a row gives up its code when it leaves the index.'
  WHEN EXISTS (
    SELECT FROM pg_attribute LEFT JOIN pg_collation ON pg_collation.oid = attcollation
    WHERE attrelid = space.target AND attname = space.scope_column AND (NOT collisdeterministic
      OR shortcode._base_type(atttypid) <> ALL ('{int2,int4,int8,uuid,text,varchar}'::regtype[]))
  ) THEN 'Its scope is not an integer, a uuid, or text that compares byte by byte.'
  WHEN kind = 'follow' AND space.is_partitioned THEN
    'Only the extension can keep former codes from following the rows of a partition that is '
    'attached.'
END;

-- The expiry or the start, if that is a timestamp in a zone that was only guessed, and is not UTC.
CREATE FUNCTION shortcode._time_in_doubt(space shortcode._space) RETURNS name
STABLE SET search_path = pg_catalog, pg_temp
RETURN (SELECT column_name
        FROM unnest('{expires_column,starts_column}'::text[]) AS setting,
             shortcode._time_column(space, setting)
        WHERE base_type = 'timestamp'::regtype AND NOT space.settings ? 'zone_given'
          AND NOT shortcode._is_utc(coalesce(space.settings ->> 'time_zone',
                                             current_setting('timezone')))
        LIMIT 1);

-- Gives live_when with its times written so that they mean the same in every session. It raises the
-- error for a value that no row could have.
CREATE FUNCTION shortcode._fix_live_when(space shortcode._space, OUT live_when jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rule record;
  written jsonb;
BEGIN
  live_when := space.settings -> 'live_when';
  FOR rule IN
    SELECT column_name, base_type, format_type(atttypid, atttypmod) AS type_name,
           array_remove(live_values, NULL) AS live_values, live_when -> column_name AS given
    FROM shortcode._rules(space)
    JOIN pg_attribute ON attrelid = space.target AND attname = column_name
    WHERE live_when ? column_name
  LOOP
    written := to_jsonb(shortcode._query_as_owner(space.target, format(
      $sql$SELECT ARRAY(SELECT to_jsonb(value) #>> '{}' FROM unnest(%L::text[]) AS given,
             jsonb_to_record(jsonb_build_object('value', given)) AS typed (value %s))$sql$,
      rule.live_values, rule.type_name)));
    CONTINUE WHEN rule.base_type <> ALL ('{timestamptz,timestamp,date}'::regtype[])
           OR written = '[]';
    live_when := live_when || jsonb_build_object(rule.column_name,
      CASE WHEN jsonb_typeof(rule.given) <> 'array' THEN written -> 0
           WHEN rule.given @> '[null]' THEN written || '[null]' ELSE written END);
  END LOOP;
END $$;

CREATE FUNCTION shortcode._check_fitness(space shortcode._space, old_settings jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  min_length integer := space.settings -> 'min_length';
  picture text := space.settings ->> 'format';
  obstacle text;
BEGIN
  PERFORM shortcode._raise(space.statements -> 'fault');
  IF space.lower_collation IS NOT NULL AND shortcode._has_both_cases(space.symbols) THEN
    RAISE 'alphabet has both cases, but table % ignores case', space.target
      USING ERRCODE = 'invalid_parameter_value';
  ELSIF space.is_partitioned AND space.statements ? 'condition' THEN
    RAISE 'a partial unique index on the codes of table % is not supported with partitions',
      space.target
      USING ERRCODE = 'feature_not_supported',
            HINT = 'Make a unique index that has no WHERE clause.';
  ELSIF space.max_length < min_length THEN
    RAISE '% more than column "%" can hold',
      coalesce('format takes ' || min_length + shortcode._extra_size(picture) || ' characters,',
               'min_length is'), space.code_column
      USING ERRCODE = 'invalid_parameter_value';
  ELSIF space.settings ? 'time_zone' AND shortcode._time_in_doubt(space) IS NOT NULL AND EXISTS (
    SELECT FROM unnest('{time_zone,expires_column,starts_column}'::text[]) AS key
    WHERE space.settings -> key IS DISTINCT FROM old_settings -> key
  ) THEN
    RAISE 'column "%" of table % has no time zone, and it is not known which one it is in',
      shortcode._time_in_doubt(space), space.target
      USING ERRCODE = 'invalid_parameter_value',
            HINT = format(
              'Most ORMs write UTC. If yours does, give shortcode.define_space "time_zone": '
              '"UTC". If the column holds local times, give "time_zone": %s.',
              space.settings -> 'time_zone');
  END IF;

  IF space.settings @> '{"guard": true}' THEN
    obstacle := shortcode._obstacle_to_guard(space);
  ELSIF space.target = shortcode._built_in_table() THEN
    RAISE 'the guard of the built-in table cannot be turned off'
      USING ERRCODE = 'feature_not_supported',
            HINT = 'First make it a table of your own, with shortcode.move_links.';
  END IF;
  IF obstacle IS NOT NULL THEN
    RAISE 'guard is not supported for space "%"', space.name
      USING ERRCODE = 'feature_not_supported', DETAIL = obstacle,
            HINT = 'Give "guard": false, and use insert_link or shortcode.insert_row.';
  END IF;
  obstacle := shortcode._obstacle_to_history(space, space.settings ->> 'history');
  IF obstacle IS NOT NULL AND shortcode._has_history(space.settings) THEN
    RAISE 'this history is not supported for space "%"', space.name
      USING ERRCODE = 'feature_not_supported', DETAIL = obstacle,
            HINT = 'Give shortcode.define_space another value of "history".';
  END IF;
END $$;

---- What a space decides for itself, from its table and the session

-- A table has no URLs unless it has a column "url", or a text column that seems to hold them.
CREATE FUNCTION shortcode._decide_urls(INOUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  likely name;
BEGIN
  SELECT attname INTO likely FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  WHERE attrelid = space.target AND attnum > 0 AND (attname = 'url'
    OR attname <> space.code_column AND typcategory = 'S' AND shortcode._bare_name(attname) IN (
      SELECT shortcode._bare_name(header) FROM unnest(ARRAY[
        'long url','destination url','original url','destination','target','target url','url','dest','to','redirect to','long link','href','address','link'
      ]) AS header))
  ORDER BY attname <> 'url', attnum;
  IF NOT FOUND THEN
    space.settings := space.settings || '{"url_column": null}';
  ELSIF likely <> 'url' THEN
    RAISE 'table % has no column "url", but column "%" may hold its URLs', space.target, likely
      USING ERRCODE = 'undefined_column',
            HINT = format(
              'If it does, give shortcode.define_space "url_column": %s. Otherwise give '
              '"url_column": null.', to_json(likely));
  END IF;
END $$;

-- The three settings of length that a new space has after these changes. A code with no URL is
-- itself the secret, so at most one guess in a billion may hit one, even among a million codes.
CREATE FUNCTION shortcode._usual_length(space shortcode._space, changes jsonb, OUT usual jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  given jsonb := jsonb_strip_nulls(changes);
  picture text := space.settings ->> 'format';
  symbols text := shortcode._symbols(space.settings ->> 'alphabet');
  room integer := greatest(shortcode._room(space.target, space.code_column, space.settings), 1);
  size numeric := 1;
BEGIN
  SELECT jsonb_object_agg(key, coalesce(given -> key, shortcode._default_settings() -> key))
  INTO usual
  FROM unnest('{min_length,max_length,max_fill}'::text[]) AS key;
  IF picture IS NOT NULL THEN
    usual := shortcode._apply_format(space.settings || usual, given);
    usual := jsonb_build_object('min_length', usual -> 'min_length',
                                'max_length', usual -> 'max_length',
                                'max_fill', usual -> 'max_fill');
  END IF;
  IF space.settings ->> 'url_column' IS NOT NULL OR given ?| '{max_length,max_fill}'
     OR strpos(picture, '*') = 0 THEN
    RETURN;
  -- PINs are deleted and issued again, so their number says nothing about how full the space is.
  ELSIF picture IS NULL AND symbols ~ '^[0-9]+$' THEN
    size := coalesce((given -> 'min_length')::numeric,
                     least((usual -> 'min_length')::numeric, room));
    usual := usual || jsonb_build_object('min_length', size, 'max_length', size);
  ELSIF NOT given ? 'min_length' THEN
    WHILE size < room AND length(symbols) ^ size < 1e15 LOOP
      size := size + 1;
    END LOOP;
    size := greatest(size, length(picture) - length(replace(picture, '#', '')));
    usual := usual || jsonb_build_object('min_length', size, 'max_fill', 1e-9, 'max_length',
      CASE WHEN size > (usual -> 'max_length')::numeric THEN '255' ELSE usual -> 'max_length' END);
  END IF;
END $$;

-- For a space that exists. JSON null restores the length that it would have chosen, and a length
-- that it did choose gives way to one that is given.
CREATE FUNCTION shortcode._revise_length(space shortcode._space, old_settings jsonb, changes jsonb,
                                         OUT settings jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  usual jsonb;
BEGIN
  settings := space.settings;
  IF NOT old_settings ? 'finds_times' OR settings ->> 'url_column' IS NOT NULL THEN
    RETURN;
  END IF;
  SELECT settings || coalesce(jsonb_object_agg(key, value), '{}') INTO settings
  FROM jsonb_each(shortcode._usual_length(space, changes)) WHERE changes -> key = 'null';
  usual := shortcode._usual_length(space, '{}');
  IF NOT changes ? 'max_length' AND old_settings -> 'min_length' = old_settings -> 'max_length'
     AND usual -> 'min_length' = usual -> 'max_length' THEN
    settings := settings || jsonb_build_object('max_length', settings -> 'min_length');
  ELSIF NOT changes ? 'min_length' AND old_settings -> 'min_length' = usual -> 'min_length' THEN
    settings := settings || jsonb_build_object('min_length',
                                               least(settings -> 'min_length',
                                                     settings -> 'max_length'));
  END IF;
END $$;

-- Decides whether the space finds its columns by their names, and in which zone it reads their
-- times.
CREATE FUNCTION shortcode._decide_liveness(INOUT settings jsonb, changes jsonb, is_new boolean)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  zone text := current_setting('timezone');
BEGIN
  IF is_new THEN
    settings := settings || '{"finds_times": true, "finds_flags": true}';
  -- An older space that is given rules goes by those alone, since its migrations may be run again.
  ELSIF changes ? 'live_when' AND NOT settings @> '{"finds_flags": true}' THEN
    settings := settings
      || jsonb_build_object('finds_flags', changes -> 'live_when' IN ('null', '{}'));
  END IF;
  IF changes ->> 'time_zone' IS NOT NULL THEN
    settings := settings || '{"zone_given": true}';
  ELSIF is_new OR changes ? 'time_zone' THEN
    settings := settings - 'zone_given'
      || jsonb_build_object('time_zone',
                            CASE WHEN shortcode._is_utc(zone) THEN 'UTC' ELSE zone END);
  END IF;
END $$;

-- Citus cannot distribute a table that has triggers, and any table may be distributed later.
CREATE FUNCTION shortcode._has_citus() RETURNS boolean STABLE SET search_path = pg_catalog, pg_temp
RETURN EXISTS (SELECT FROM pg_extension WHERE extname = 'citus');

-- The other spaces whose guards are on this space's column.
CREATE FUNCTION shortcode._other_guards(space shortcode._space) RETURNS SETOF text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT other.name
  FROM pg_trigger, shortcode._locate(convert_from(rtrim(tgargs, '\x00'), 'UTF8')) AS other
  WHERE tgrelid = space.target AND tgfoid = 'shortcode._guard'::regproc AND tgnargs = 1
    AND other.name <> space.name AND other.code_column = space.code_column;
END $$;

-- In a table with no URLs, NULL may mean that a row is not shared.
CREATE FUNCTION shortcode._gets_guard_by_default(space shortcode._space) RETURNS boolean
SET search_path = pg_catalog, pg_temp
RETURN (space.url_column IS NOT NULL OR space.settings @> '{"aliases": false}' OR EXISTS (
         SELECT FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
         WHERE attrelid = space.target AND attname = space.code_column
           AND (attnotnull OR typnotnull)))
   AND NOT shortcode._has_citus() AND shortcode._obstacle_to_guard(space) IS NULL
   AND NOT EXISTS (SELECT FROM shortcode._other_guards(space));

CREATE FUNCTION shortcode._gets_history_by_default(space shortcode._space) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN space.url_column IS NOT NULL AND NOT shortcode._has_citus()
   AND shortcode._obstacle_to_history(space, 'retire') IS NULL;

-- For an inspected space. It decides what a new space is not told, and what is given as JSON null.
CREATE FUNCTION shortcode._decide_protection(space shortcode._space, changes jsonb, is_new boolean,
                                             OUT settings jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  settings := space.settings;
  IF is_new OR changes ? 'guard' THEN
    settings := settings || jsonb_build_object('guard_given', changes ->> 'guard' IS NOT NULL);
  END IF;
  IF (is_new OR changes ? 'guard') AND changes ->> 'guard' IS NULL
     OR changes @> '{"aliases": false}' AND NOT settings @> '{"guard_given": true}'
        AND NOT settings @> '{"guard": true}' THEN
    settings := settings || jsonb_build_object('guard', shortcode._gets_guard_by_default(space));
  END IF;
  IF (is_new OR changes ? 'history') AND changes ->> 'history' IS NULL THEN
    settings := settings || jsonb_build_object('history',
      CASE WHEN shortcode._gets_history_by_default(space) THEN 'retire' ELSE 'none' END);
  END IF;
END $$;

CREATE FUNCTION shortcode._announce(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  expiry record := shortcode._time_column(space, 'expires_column');
  start record := shortcode._time_column(space, 'starts_column');
  size integer := (space.settings -> 'min_length')::integer
                  + width_bucket(space.counted_at, space.length_ends);
BEGIN
  RAISE NOTICE 'space "%" has its codes in column "%" of table %, %.% New codes have % symbols%. '
    'The guard is %, and the history is "%".', space.name, space.code_column, space.target,
    coalesce('and its URLs in "' || space.url_column || '"', 'and has no URLs'),
    coalesce(nullif(concat(
      ' Codes expire at "' || expiry.column_name || '".',
      ' Codes start at "' || start.column_name || '".',
      ' Rows are switched off by "'
        || nullif(array_to_string(space.flag_columns, '", "'), '') || '".',
      CASE WHEN 'timestamptz'::regtype <> ANY (ARRAY[expiry.base_type, start.base_type])
           THEN format(' Times are in %s.', space.settings ->> 'time_zone') END), ''),
      ' No column makes a code expire or switches it off.'),
    size, CASE WHEN size < space.max_length THEN ' at first' ELSE '' END,
    CASE WHEN space.settings @> '{"guard": true}' THEN 'on' ELSE 'off' END,
    space.settings ->> 'history';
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
    quote_ident(settings ->> 'starts_column') || ' timestamptz',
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
  SELECT sequence INTO space.sequence FROM shortcode._orphans(space.target, space.name)
  WHERE code_column = space.code_column;
  IF NOT FOUND THEN
    space.sequence := shortcode._make_counter(space.target, space.code_column);
  END IF;
  space.is_partitioned := (SELECT relkind = 'p' FROM pg_class WHERE oid = space.target);
END $$;

-- Takes a space from its old table to the one that it names now. A sequence must have the schema
-- and the owner of its table, so the counter is made anew, with the same value.
CREATE FUNCTION shortcode._move(INOUT space shortcode._space, old_space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  last_ticket bigint;
BEGIN
  PERFORM shortcode._require_owner(space.target);
  PERFORM shortcode._set_triggers(old_space, has_any => false);
  last_ticket := pg_sequence_last_value(old_space.sequence);
  EXECUTE format('DROP SEQUENCE %s', old_space.sequence);
  space := shortcode._create(space, NULL, NULL);
  PERFORM setval(space.sequence, last_ticket);
END $$;

CREATE FUNCTION shortcode._save(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  space.table_names := shortcode._names_so_far(space);
  INSERT INTO shortcode._settings (name, sequence, settings, fragments, counted_at, occupied,
                                   table_names, owner, sequence_id, table_id, ids_from)
  SELECT space.name, shortcode._qualified_name(space.sequence), space.settings,
         CASE WHEN space.settings ? 'blocked' THEN
           shortcode._index_fragments(shortcode._text_array(space.settings -> 'blocked')) END,
         space.counted_at, space.occupied, space.table_names, pg_get_userbyid(relowner),
         space.sequence, space.target, shortcode._id_source()
  FROM pg_class WHERE oid = space.target
  ON CONFLICT (name) DO UPDATE
  SET sequence = excluded.sequence, settings = excluded.settings, fragments = excluded.fragments,
      counted_at = excluded.counted_at, occupied = excluded.occupied,
      table_names = excluded.table_names, owner = excluded.owner, table_id = excluded.table_id,
      sequence_id = excluded.sequence_id, ids_from = excluded.ids_from, layout = NULL;
  IF shortcode._may_fill(current_user, space.target, space.code_column)
     AND space.index_id IS NOT NULL AND shortcode._can_have_layout(space) THEN
    PERFORM shortcode._remember(shortcode._me(), space.name);
  END IF;
  IF space.target IS DISTINCT FROM shortcode._built_in_table() THEN
    PERFORM shortcode._write_comment(space);
    PERFORM shortcode._grant_counter(space.sequence);
  END IF;
  PERFORM shortcode._set_triggers(space);
END $$;

CREATE FUNCTION shortcode._define(space_name text, changes jsonb, target regclass, schema_name name,
                                  caller_path text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  built_in CONSTANT regclass := shortcode._built_in_table();
  old_space shortcode._space := shortcode._locate_for_change(space_name);
  is_moving CONSTANT boolean := target <> old_space.target
    AND shortcode._successor(old_space.target, old_space.table_names) IS NOT NULL;
  is_new boolean;
  space shortcode._space;
BEGIN
  IF octet_length(space_name) NOT BETWEEN 1 AND 63 THEN
    RAISE 'a space''s name must have 1 to 63 bytes' USING ERRCODE = 'invalid_parameter_value';
  END IF;
  IF old_space.target = built_in AND target <> built_in THEN
    LOCK shortcode.links IN SHARE ROW EXCLUSIVE MODE;
    IF EXISTS (SELECT FROM shortcode.links) THEN
      RAISE 'the built-in space cannot be replaced while it has rows'
        USING ERRCODE = 'object_not_in_prerequisite_state',
              HINT = 'Call shortcode.move_links, which makes shortcode.links a table of your own.';
    END IF;
    old_space := NULL;
  END IF;

  is_new := old_space.name IS NULL;
  space := old_space;
  space.name := space_name;
  IF target IS NULL THEN
    PERFORM shortcode._refuse_displaced(space);
  ELSE
    space.table_names := NULL;
  END IF;
  space.settings := shortcode._apply_changes(
    coalesce(old_space.settings, shortcode._default_settings()), changes);
  space.target := coalesce(target, old_space.target);
  space.code_column := coalesce(changes ->> 'code_column', old_space.code_column, 'code');
  IF is_moving IS NOT TRUE
     AND (space.target <> old_space.target OR space.code_column <> old_space.code_column) THEN
    RAISE 'space "%" already exists, on column "%" of table %',
      space_name, old_space.code_column, old_space.target
      USING ERRCODE = 'duplicate_object', HINT = 'To move it, call shortcode.drop_space first.';
  ELSIF space.code_column IN (space.settings ->> 'url_column', space.settings ->> 'scope_column')
        OR space.settings ->> 'url_column' = space.settings ->> 'scope_column' THEN
    RAISE 'code_column, url_column and scope_column must differ'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;

  IF is_new THEN
    PERFORM shortcode._check_ranges(space.settings);
    space := shortcode._create(space, changes, schema_name);
    IF NOT changes ? 'url_column' THEN
      space := shortcode._decide_urls(space);
    END IF;
    space.settings := space.settings || shortcode._usual_length(space, changes);
  ELSE
    IF is_moving THEN
      space := shortcode._move(space, old_space);
    END IF;
    space.settings := shortcode._revise_length(space, old_space.settings, changes);
    PERFORM shortcode._check_ranges(space.settings);
  END IF;
  space.settings := shortcode._decide_liveness(space.settings, changes, is_new);
  space := shortcode._inspect(space);
  space.settings := shortcode._decide_protection(space, changes, is_new);
  PERFORM shortcode._check_fitness(space, old_space.settings);
  PERFORM shortcode._check_frozen(space, old_space.settings) WHERE NOT is_new;
  IF changes ->> 'live_when' IS NOT NULL THEN
    space.settings := space.settings
      || jsonb_build_object('live_when', shortcode._fix_live_when(space));
  END IF;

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
  space := shortcode._inspect(space);
  space.caller_path := caller_path;
  space.skips_probes := false;
  PERFORM shortcode._save(space);
  PERFORM shortcode._carry_history(space, old_space.settings);
  PERFORM shortcode._announce(space) WHERE is_new;
END $$;

-- The right to delete rows of shortcode._settings would also let any role lock that table. So the
-- row stays, with no counter, until a new space takes its name.
CREATE OR REPLACE FUNCTION shortcode.drop_space(name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space := shortcode._locate_for_change(name);
BEGIN
  IF space.target = shortcode._built_in_table() THEN
    RAISE 'the built-in space "links" cannot be dropped'
      USING ERRCODE = 'object_not_in_prerequisite_state';
  END IF;
  UPDATE shortcode._settings AS stored
  SET sequence = '-', settings = '{}', fragments = NULL, table_names = NULL, sequence_id = NULL,
      table_id = NULL, layout = NULL
  WHERE stored.name = drop_space.name AND stored.sequence <> '-';
  IF space.name IS NOT NULL THEN
    PERFORM shortcode._set_triggers(space, has_any => false);
    EXECUTE format('DROP SEQUENCE %s', space.sequence);
  ELSIF NOT FOUND THEN
    RAISE 'space "%" does not exist', left(name, 63) USING ERRCODE = 'undefined_object';
  END IF;
END $$;

---- Making the built-in table an ordinary one

-- The schema and the name that the caller gives a new table, as in SQL.
CREATE FUNCTION shortcode._place_for(target text, current_schema_name name,
                                     OUT schema_id regnamespace, OUT table_name name)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  parts name[] := current_schema_name || parse_ident(target)::name[];
  schema_name name := parts[cardinality(parts) - 1];
BEGIN
  IF target IS NULL THEN
    PERFORM shortcode._refuse_null('target');
  ELSIF cardinality(parts) > 3 OR schema_name = 'shortcode' OR starts_with(schema_name, 'pg_') THEN
    RAISE 'target must be a table in a schema of your own'
      USING ERRCODE = 'invalid_parameter_value';
  ELSIF schema_name IS NULL THEN
    RAISE 'search_path names no schema for the table' USING ERRCODE = 'invalid_schema_name';
  END IF;
  schema_id := quote_ident(schema_name);
  table_name := parts[cardinality(parts)];
END $$;

-- Renames the table and its parts, which must have names that are free in both schemas on their
-- way.
CREATE FUNCTION shortcode._release_table(space shortcode._space, schema_id regnamespace,
                                         table_name name)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  part record;
  new_name name;
BEGIN
  -- Under pg_tle they are an extension's, whose dump would leave them out.
  IF EXISTS (SELECT FROM pg_depend
             WHERE classid = 'pg_class'::regclass AND objid = space.target AND deptype = 'e') THEN
    PERFORM shortcode._leave_extension();
  END IF;
  FOR part IN
    SELECT oid::regclass AS id, substr(relname, length('links') + 1) AS ending FROM pg_class
    WHERE relnamespace = 'shortcode'::regnamespace
      AND relname IN ('links_pkey', 'links_lower_idx', 'links_code_seq')
    UNION ALL
    SELECT space.target, '_moving'
  LOOP
    FOR underscores IN 0 .. 62 LOOP
      new_name := repeat('_', underscores) || left(table_name, 50) || part.ending;
      EXIT WHEN NOT EXISTS (
        SELECT FROM pg_class WHERE relname = new_name AND oid <> part.id
                               AND relnamespace IN (schema_id, 'shortcode'::regnamespace));
    END LOOP;
    IF new_name <> (SELECT relname FROM pg_class WHERE oid = part.id) THEN
      EXECUTE format('ALTER TABLE %s RENAME TO %I', part.id, new_name);
    END IF;
  END LOOP;
  EXECUTE format('ALTER TABLE %s SET SCHEMA %s', space.target, schema_id);
  EXECUTE format('ALTER TABLE %s RENAME TO %I', space.target, table_name);
END $$;

CREATE FUNCTION shortcode._move_links(target text, current_schema_name name) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  place record := shortcode._place_for(target, current_schema_name);
  qualified_name text := format('%s.%I', place.schema_id, place.table_name);
  space shortcode._space;
BEGIN
  IF NOT pg_has_role(shortcode._keeper_of_links(), 'USAGE') THEN
    RAISE 'must be owner of table shortcode.links' USING ERRCODE = 'insufficient_privilege';
  ELSIF shortcode._built_in_table() IS NOT NULL THEN
    LOCK shortcode.links;
  END IF;
  space := shortcode._locate_for_change('links');
  IF space.target = to_regclass(qualified_name) THEN
    RETURN;
  ELSIF space.name IS NOT NULL AND space.target IS DISTINCT FROM shortcode._built_in_table() THEN
    RAISE 'space "links" is already on table %', space.target
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Rename that table with ALTER TABLE.';
  ELSIF to_regclass(qualified_name) IS NOT NULL THEN
    RAISE 'relation % already exists', qualified_name
      USING ERRCODE = 'duplicate_table',
            HINT = 'Give a name that is free. shortcode.links itself becomes that table.';
  -- A tool has dropped the moved table, and now runs its migrations again.
  ELSIF shortcode._built_in_table() IS NULL THEN
    PERFORM shortcode._define('links', '{}',
      shortcode._make_table(qualified_name, 'code', shortcode._built_in_settings()), NULL, '');
    RETURN;
  ELSIF space.name IS NULL THEN
    PERFORM shortcode.drop_space('links');
    space := shortcode._locate('links');
  END IF;

  -- The space is not checked, so that a table which was altered can be rescued. The columns that
  -- are added from now on count as they do in any new space.
  PERFORM shortcode._release_table(space, place.schema_id, place.table_name);
  space.table_names := NULL;
  space.settings := shortcode._decide_liveness(space.settings,
    CASE WHEN space.settings ? 'zone_given' THEN space.settings ELSE '{}' END, is_new => true);
  PERFORM shortcode._save(space);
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
    shortcode._open(space, 'INSERT', true), urls, expires_at);
END;

CREATE OR REPLACE FUNCTION shortcode.insert_row(space text, fields jsonb = '{}') RETURNS text
RETURN shortcode._insert_row(
  shortcode._open(space, 'INSERT', true), fields);

CREATE OR REPLACE FUNCTION shortcode.insert_codes(space text, count integer, fields jsonb = '{}')
RETURNS SETOF text
BEGIN ATOMIC
  SELECT unnest(shortcode._insert_codes(
    shortcode._open(space, 'INSERT', true), count, fields));
END;

CREATE OR REPLACE FUNCTION shortcode.next_code(space text) RETURNS text
RETURN shortcode._next_code(
  shortcode._open(space, 'INSERT', false));

-- PostgreSQL cannot inline a STABLE function that calls a VOLATILE one, and would plan its body
-- for each statement. PL/pgSQL keeps the plan, so resolve_link uses that, and qualifies every name.
CREATE OR REPLACE FUNCTION shortcode.resolve_link(code text, space text, scope text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN CASE WHEN code IS NOT NULL AND space IS NOT NULL
              THEN shortcode._resolve_link(code, space, scope) END;
END $$;

CREATE OR REPLACE FUNCTION shortcode.resolve_link(code text, space text = 'links') RETURNS text
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
  RETURN shortcode._resolve_link(code, space, NULL);
END $$;

CREATE OR REPLACE FUNCTION shortcode.find_code(typed text, space text = 'links', scope text = NULL)
RETURNS text STABLE
BEGIN ATOMIC
  SELECT link.code FROM shortcode._lookup(typed, space, scope, 'code') AS link
  WHERE typed IS NOT NULL AND space IS NOT NULL AND link.status = 'live';
END;

CREATE OR REPLACE FUNCTION shortcode.lookup(
  typed text, space text = 'links', scope text = NULL, OUT status text, OUT code text, OUT url text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._lookup(typed, space, scope, 'link')
  WHERE typed IS NOT NULL AND space IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.alias_problem(
  alias text, space text = 'links', scope text = NULL, OUT error_code text, OUT message text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._alias_problem(
    shortcode._open(space, NULL, false), alias, scope) AS problem
  WHERE alias IS NOT NULL AND space IS NOT NULL AND problem.error_code IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.url_problem(
  url text, space text = 'links', OUT error_code text, OUT message text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._url_problem(
    shortcode._open(space, NULL, false), url) AS problem
  WHERE space IS NOT NULL AND problem.error_code IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.parse_code(typed text, space text) RETURNS text
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  settings jsonb := (shortcode._open(space, NULL, false)).settings;
BEGIN
  RETURN shortcode._parse(typed, coalesce(settings ->> 'format', '*'),
                          shortcode._symbols(settings ->> 'alphabet'));
END $$;

-- The caller's search_path finds the table, and says in which schema to make a new one.
CREATE OR REPLACE FUNCTION shortcode.define_space(name text, settings jsonb = '{}') RETURNS void
RETURN shortcode._define(name, settings,
  CASE jsonb_typeof(settings -> 'target') WHEN 'string' THEN (settings ->> 'target')::regclass END,
  current_schema(), current_setting('search_path'));

CREATE OR REPLACE FUNCTION shortcode.move_links(target text) RETURNS void
RETURN shortcode._move_links(target, current_schema());

---- The views of spaces and of former codes

CREATE TYPE shortcode._shown_settings AS (
  code_column name, url_column name, strategy text, alphabet text, min_length integer,
  max_length integer, max_fill float8, max_attempts integer, reserved text[], blocked text[],
  schemes text[], reuse boolean, node integer, nodes integer, block_size bigint, epoch timestamptz);

-- The names that a row or a comment gives a space.
CREATE FUNCTION shortcode._space_names() RETURNS SETOF text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  first_user_oid CONSTANT oid := 16384;
  quoted_name text;
BEGIN
  FOR quoted_name IN
    SELECT to_json(name)::text FROM shortcode._settings WHERE sequence <> '-'
    UNION
    SELECT substring(description FROM '^shortcode space \{("([^"\\]|\\.)*"):') COLLATE "C"
    FROM pg_description
    WHERE objoid >= first_user_oid AND starts_with(description, 'shortcode space {')
    UNION
    SELECT '"links"'
  LOOP
    BEGIN
      RETURN NEXT quoted_name::jsonb ->> 0;
    EXCEPTION WHEN data_exception THEN
      CONTINUE;
    END;
  END LOOP;
END $$;

CREATE FUNCTION shortcode._list_spaces()
RETURNS TABLE (name text, target regclass, shown shortcode._shown_settings, settings jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  default_blocked CONSTANT text[] := shortcode.default_blocked();
  space shortcode._space;
BEGIN
  FOR name IN SELECT shortcode._space_names() LOOP
    -- Any role can write a malformed row or comment for a table of its own. That must not hide the
    -- other spaces.
    BEGIN
      space := shortcode._locate(name);
      CONTINUE WHEN has_column_privilege(space.target, space.code_column, 'SELECT') IS NOT TRUE;
      target := space.target;
      settings := jsonb_build_object('target', target, 'code_column', space.code_column,
                                     'blocked', default_blocked)
                  || (space.settings - shortcode._noted_settings());
      shown := jsonb_populate_record(NULL::shortcode._shown_settings, settings);
    EXCEPTION WHEN data_exception OR program_limit_exceeded OR object_not_in_prerequisite_state THEN
      CONTINUE;
    END;
    RETURN NEXT;
  END LOOP;
END $$;

CREATE OR REPLACE VIEW shortcode.spaces AS
SELECT name, target, (shown).*, settings FROM shortcode._list_spaces();

-- It reads no table, because the right to delete from a view also allows locking the view's tables.
CREATE OR REPLACE VIEW shortcode.history AS
SELECT owned.name AS space, CASE WHEN entry.scope <> '' THEN substr(entry.scope, 2) END AS scope,
       entry.code, entry.moved_to, entry.retired_at
FROM (SELECT name FROM shortcode._list_spaces()
      WHERE shortcode._owns(current_user, target) OFFSET 0)
       AS owned,
     shortcode._history_of(shortcode._me(), owned.name) AS entry;
CREATE OR REPLACE TRIGGER free_code INSTEAD OF DELETE ON shortcode.history
  FOR EACH ROW EXECUTE FUNCTION shortcode._free_former_code();

---- The view of what needs attention
--
-- It runs with its reader's rights, on every role's spaces. So it reads only catalogs and
-- estimates, and evaluates nothing that a user wrote.

CREATE TYPE shortcode._problem AS (problem text, message text, fix text);

CREATE FUNCTION shortcode._may_watch(role name, target regclass, code_column name) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN pg_has_role(role, 'pg_monitor', 'USAGE')
    OR has_column_privilege(role, target, code_column, 'SELECT') IS TRUE;

CREATE FUNCTION shortcode._call_to_define(space shortcode._space, changes jsonb = NULL) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN format('SELECT shortcode.define_space(%L%s);', space.name, ', ' || quote_literal(changes));

-- The table and its partitions.
CREATE FUNCTION shortcode._parts_of(target regclass) RETURNS SETOF regclass
STABLE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT target UNION SELECT relid FROM pg_partition_tree(target);
END;

CREATE FUNCTION shortcode._trigger_problems(space shortcode._space) RETURNS SETOF shortcode._problem
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT 'unusable',
    format('the triggers on table %s do not match the settings guard and history', space.target),
    shortcode._call_to_define(space)
  FROM shortcode._trigger_kinds
  WHERE shortcode._wants_trigger(space, kind)
        = (shortcode._trigger_on(space.target, space.name, kind) IS NULL)
  LIMIT 1;

  RETURN QUERY SELECT 'unusable',
    format('a trigger of the guard or the history on table %s is disabled%s', space.target,
           CASE WHEN space.is_partitioned THEN ', at least on one partition' END),
    format('ALTER TABLE %s %s;', space.target,
           string_agg(DISTINCT format('ENABLE TRIGGER %I', tgname), ', '))
  FROM shortcode._trigger_kinds, shortcode._trigger_on(space.target, space.name, kind) AS own,
       shortcode._parts_of(space.target) AS part, pg_trigger
  WHERE tgrelid = part AND tgname = own AND tgenabled IN ('D', 'R')
  HAVING count(*) > 0;

  RETURN QUERY SELECT 'two_guards',
    format(
      'spaces "%s" and "%s" both guard column "%s" of table %s, and only the first fills it. Give '
      'shortcode.define_space "guard": false for one of them.',
      other, space.name, space.code_column, space.target), NULL
  FROM shortcode._other_guards(space) AS other,
       shortcode._trigger_on(space.target, other, 'guard') AS theirs
  WHERE theirs < shortcode._trigger_on(space.target, space.name, 'guard')
  ORDER BY theirs LIMIT 1;
END $$;

CREATE FUNCTION shortcode._registration_problems(space shortcode._space)
RETURNS SETOF shortcode._problem LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  described jsonb;
BEGIN
  IF space.target = shortcode._built_in_table() THEN
    RETURN;
  END IF;
  BEGIN
    described := (substring(obj_description(space.sequence, 'pg_class')
                            FROM '^shortcode space (.*)')::jsonb
                  -> space.name) - 'table_names';
  EXCEPTION WHEN data_exception THEN
    described := NULL;
  END;
  IF NOT EXISTS (SELECT FROM shortcode._settings AS stored
                 WHERE name = space.name AND shortcode._counter_of(stored) = space.sequence) THEN
    RETURN NEXT ('not_registered',
      'the space is known only from the comment on its sequence, so the '
      'comment of another table could contest its name',
      shortcode._call_to_define(space))::shortcode._problem;
  ELSIF described IS DISTINCT FROM space.settings THEN
    RETURN NEXT ('needs_update',
      'the comment on the space''s sequence is missing or has other settings '
      'than the space, so a schema-only dump would not carry the space as it is',
      shortcode._call_to_define(space))::shortcode._problem;
  END IF;
END $$;

-- For a space from before the guard and the history were the defaults, until its owner has decided.
CREATE FUNCTION shortcode._protection_problems(space shortcode._space)
RETURNS SETOF shortcode._problem LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT 'unprotected',
    format('%s. To leave it so, give shortcode.define_space %s.', string_agg(risk, ', and '),
           string_agg(format('"%s": %s', setting, refusal), ' and ')),
    shortcode._call_to_define(space, jsonb_object_agg(setting, consent))
  FROM (VALUES
    ('guard', 'true'::jsonb, 'false', 'your own INSERTs and UPDATEs are not checked',
     NOT space.settings @> '{"guard": true}' AND NOT space.settings ? 'guard_given'
     AND shortcode._gets_guard_by_default(space)),
    ('history', '"retire"', '"none"', 'a deleted code can come to lead to another row',
     NOT space.settings ? 'history' AND shortcode._gets_history_by_default(space))
  ) AS offers (setting, consent, refusal, risk, is_lacking)
  WHERE is_lacking HAVING count(*) > 0;
END $$;

-- For columns that the space does not find by their names, and for times whose zone is in doubt.
CREATE FUNCTION shortcode._liveness_problems(space shortcode._space)
RETURNS SETOF shortcode._problem LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rules CONSTANT jsonb := nullif(nullif(space.settings -> 'live_when', 'null'), '{}');
  flags CONSTANT jsonb := shortcode._usual_flags(space);
BEGIN
  RETURN QUERY SELECT 'unprotected',
    format(
      'lookups call a row live whatever it has in %s. To leave it so, give '
      'shortcode.define_space %s.',
      string_agg(columns, ', '), string_agg(format('"%s": %s', setting, refusal), ', ')),
    shortcode._call_to_define(space, jsonb_object_agg(setting, consent))
  FROM (
    SELECT 'live_when', coalesce(rules || flags, '{}'), coalesce(rules, 'null'),
           string_agg(quote_ident(flag), ', ')
    FROM jsonb_object_keys(flags) AS flag
    WHERE NOT space.settings ? 'finds_flags' HAVING count(*) > 0
    UNION ALL
    (SELECT DISTINCT ON (key) key, to_jsonb(column_name), 'null', quote_ident(column_name)
     FROM (VALUES ('expires_column', 'expiry'), ('starts_column', 'start')) AS times (key, meaning)
     JOIN shortcode._usual_columns(space) USING (meaning)
     WHERE NOT space.settings ? key AND (shortcode._time_column(space, key)).column_name IS NULL
     ORDER BY key, rank)
  ) AS offers (setting, consent, refusal, columns)
  HAVING count(*) > 0;

  RETURN QUERY SELECT 'time_without_zone',
    format(
      'column "%s" of table %s has no time zone, and is read in %s, though most ORMs write it in '
      'UTC. Say which zone it is in, as in: %s', column_name, space.target,
      coalesce(space.settings ->> 'time_zone', current_setting('timezone')),
      shortcode._call_to_define(space, '{"time_zone": "UTC"}')), NULL
  FROM shortcode._time_in_doubt(space) AS column_name WHERE column_name IS NOT NULL;
END $$;

-- A table that has never been vacuumed or analysed has no count in the catalog.
CREATE FUNCTION shortcode._estimate_rows(relation regclass) RETURNS numeric
STABLE SET search_path = pg_catalog, pg_temp
RETURN (SELECT coalesce(sum(CASE WHEN reltuples >= 0 THEN reltuples::numeric
                                 ELSE pg_stat_get_live_tuples(oid) END), 0)
        FROM shortcode._parts_of(relation) AS part JOIN pg_class ON oid = part
        WHERE relkind <> 'p');

-- The number of former codes in the scope that has the most.
CREATE FUNCTION shortcode._count_former(caller shortcode._caller, space_name text) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  found_space shortcode._space := shortcode._locate(space_name);
BEGIN
  IF shortcode._may_watch(shortcode._role_of(caller), found_space.target, found_space.code_column)
     IS NOT TRUE THEN
    PERFORM shortcode._deny(found_space.target);
  END IF;
  RETURN coalesce((SELECT count(*) FROM shortcode._history WHERE space = space_name
                   GROUP BY scope ORDER BY 1 DESC LIMIT 1), 0);
END $$;

CREATE FUNCTION shortcode._room_problems(space shortcode._space) RETURNS SETOF shortcode._problem
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  nearly_full CONSTANT numeric := 0.8;
  capacity CONSTANT numeric := length(space.symbols)::numeric ^ space.max_length;
  -- A row outside a partial index holds no code.
  rows CONSTANT numeric := shortcode._estimate_rows(
    CASE WHEN space.statements ? 'condition' THEN space.index_id ELSE space.target END);
  shorter CONSTANT numeric := coalesce(
    (SELECT max(ticket)
     FROM unnest(shortcode._length_ends(space.settings, space.max_length)) AS ticket), 0);
  share numeric := 1;  -- of the fullest scope; NULL if the reader may not see the statistics
  taken numeric;
  unbounded shortcode._space := space;
BEGIN
  IF space.scope_column IS NOT NULL THEN
    SELECT greatest(null_frac, most_common_freqs[1]) INTO share FROM pg_stats, pg_class
    WHERE pg_class.oid = space.target AND quote_ident(schemaname) = relnamespace::regnamespace::text
      AND tablename = relname AND attname = space.scope_column AND inherited = space.is_partitioned;
  END IF;
  taken := rows * coalesce(share, 0) - shorter;
  -- Former codes are counted only if there may be enough of them to matter.
  IF space.history_folding IS NOT NULL
     AND taken + shortcode._estimate_rows('shortcode._history') > capacity * nearly_full THEN
    taken := taken + shortcode._count_former(shortcode._me(), space.name);
  END IF;
  IF taken > capacity * nearly_full THEN
    RETURN NEXT ('nearly_full', format(
      'about %s%% of the codes of the last length, %s, are taken. Allow '
      'longer codes, or delete rows and free their codes.',
      round(100 * least(taken / capacity, 1)), space.max_length), NULL)::shortcode._problem;
  END IF;

  taken := greatest(rows * coalesce(share, 1), 1);
  unbounded.max_length := 255;
  unbounded.occupied := '{}';
  RETURN QUERY SELECT 'may_clash',
    format(
      'row security may hide rows of table %s from the guard, so up to 1 in %s of its INSERTs may '
      'fail with 23505. Allow codes of %s symbols, or use insert_link or shortcode.insert_row, '
      'which try again.', space.target, greatest(round(capacity / taken), 1), needed), NULL
  FROM pg_class, shortcode._blind_length(unbounded, taken::bigint) AS needed
  WHERE oid = space.target AND relrowsecurity AND space.settings @> '{"guard": true}'
    AND space.max_length < needed AND NOT shortcode._owner_can_probe(space);
END $$;

-- For a space that _locate has found. It raises the error that calls would get.
CREATE FUNCTION shortcode._problems_of(space shortcode._space) RETURNS SETOF shortcode._problem
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  recalled CONSTANT shortcode._space := shortcode._recall(space.name);
BEGIN
  -- Unlike an inspection, the layout needs no right on the schemas of the table's types.
  IF recalled.column_facts = ARRAY(SELECT facts FROM shortcode._column_facts(space.target)) THEN
    space := recalled;
  ELSE
    -- Anyone can write a comment with lengths that would keep an inspection busy for hours.
    PERFORM shortcode._check_ranges(space.settings);
    space := shortcode._inspect_afresh(space, renews => false);
  END IF;
  PERFORM shortcode._raise(space.statements -> 'fault');
  RETURN QUERY SELECT * FROM shortcode._trigger_problems(space)
    UNION ALL SELECT * FROM shortcode._registration_problems(space)
    UNION ALL SELECT * FROM shortcode._protection_problems(space)
    UNION ALL SELECT * FROM shortcode._liveness_problems(space)
    UNION ALL SELECT * FROM shortcode._room_problems(space);
END $$;

-- Looks at a space, or else at one of its triggers, and turns an error into a row. An error also
-- ends a look that went well, because that releases its locks.
CREATE FUNCTION shortcode._look_at(space_name text, trigger_table regclass = NULL,
                                   trigger_name name = NULL)
RETURNS SETOF shortcode._problem LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space;
  is_located boolean := false;
  detail text;
  hint text;
  fix text;
BEGIN
  space := shortcode._locate(space_name);
  is_located := true;
  IF trigger_table IS NOT NULL THEN
    PERFORM shortcode._has_work(space, space_name, trigger_table, trigger_name);
  ELSIF space.name IS NOT NULL THEN
    IF shortcode._may_watch(current_user, space.target, space.code_column) THEN
      RETURN QUERY SELECT * FROM shortcode._problems_of(space);
    END IF;
  -- Any other space ends with its table, but calls that name no space still need this one.
  ELSIF space_name = 'links'
        AND EXISTS (SELECT FROM shortcode._settings WHERE name = space_name AND sequence <> '-')
        AND (pg_has_role('pg_monitor', 'USAGE')
             OR pg_has_role(shortcode._keeper_of_links(), 'USAGE')) THEN
    PERFORM shortcode._open_afresh(space_name, false);
  END IF;
  RAISE SQLSTATE 'SC000';
EXCEPTION
  WHEN SQLSTATE 'SC000' THEN
    RETURN;
  WHEN lock_not_available OR transaction_rollback THEN
    RAISE;
  WHEN OTHERS THEN
    IF NOT is_located AND (trigger_table IS NOT NULL OR NOT EXISTS (
      SELECT FROM shortcode._claims(space_name)
      WHERE shortcode._may_watch(current_user, target, code_column))) THEN
      RETURN;
    END IF;
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
    -- The other statements that hints give need a decision, or more settings.
    fix := substring(hint FROM '^Run: (CREATE UNIQUE INDEX .*)');
    RETURN NEXT ('unusable', concat_ws(' ', SQLERRM || '.', nullif(detail, ''),
      CASE WHEN fix IS NULL THEN nullif(hint, '') END), fix)::shortcode._problem;
END $$;

CREATE FUNCTION shortcode._list_problems()
RETURNS TABLE (space text, problem text, message text, fix text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  RETURN QUERY SELECT name, seen.*
  FROM (SELECT * FROM shortcode._space_names() AS name
        WHERE name IS NOT NULL ORDER BY name COLLATE "C")
         AS names, shortcode._look_at(name) AS seen;
  -- The built-in table keeps its triggers when its space is on another table.
  RETURN QUERY SELECT name, seen.*
  FROM (SELECT convert_from(rtrim(tgargs, decode('00', 'hex')), 'UTF8') AS name, tgrelid,
               min(tgname::text) AS tgname
        FROM pg_trigger
        WHERE tgfoid IN ('shortcode._guard'::regproc, 'shortcode._keep_history'::regproc)
          AND tgnargs = 1 AND tgparentid = 0
          AND tgrelid IS DISTINCT FROM shortcode._built_in_table()
          AND (pg_has_role('pg_monitor', 'USAGE') OR has_table_privilege(tgrelid, 'SELECT'))
        GROUP BY tgargs, tgrelid) AS triggers,
       shortcode._look_at(name, tgrelid, tgname::name) AS seen;
END $$;

CREATE OR REPLACE VIEW shortcode.problems AS
SELECT space, CASE problem WHEN 'unusable' THEN 'error' ELSE 'warning' END AS severity,
       problem, message, fix
FROM shortcode._list_problems();

PERFORM shortcode._set_triggers(shortcode._locate('links'));

---- Rights on the tables and on what applications call

-- Default privileges must not open the tables, the counter or the schema to other roles.
PERFORM shortcode._revoke_all(oid::regclass::text, relacl, relowner)
FROM pg_class WHERE relnamespace = 'shortcode'::regnamespace AND relkind IN ('r', 'v', 'S');
PERFORM shortcode._revoke_all('SCHEMA shortcode', nspacl, nspowner)
FROM pg_namespace WHERE nspname = 'shortcode';

GRANT USAGE ON SCHEMA shortcode TO PUBLIC;
GRANT SELECT ON shortcode.spaces, shortcode.problems TO PUBLIC;
GRANT SELECT, DELETE ON shortcode.history TO PUBLIC;
GRANT EXECUTE ON ALL ROUTINES IN SCHEMA shortcode TO PUBLIC;

---- Rights

-- Changing a row needs the rights of the owner of its table, and also those of the owner of the
-- space that has its name now.
CREATE FUNCTION shortcode._may_change(space_name text, counter regclass) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN NOT EXISTS (
    SELECT FROM shortcode._places
    WHERE NOT pg_has_role(owner, 'USAGE')
      AND sequence IN (counter, (SELECT sequence FROM shortcode._locate(space_name))))
  AND (space_name <> 'links' OR pg_has_role(shortcode._keeper_of_links(), 'USAGE')
       OR shortcode._built_in_table() IS NULL AND (shortcode._locate(space_name)).name IS NOT NULL);

-- A row names a counter that exists and that no other row has, and the truth about it. One that
-- does not exist yet could become another role's. Whoever changes a row must clear its layout,
-- which only the installer can set. It is VOLATILE in order to see the earlier rows of its own
-- statement.
CREATE FUNCTION shortcode._may_store(stored shortcode._settings, may_be_dropped boolean)
RETURNS boolean LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._may_change(stored.name, stored.sequence_id) AND stored.layout IS NULL
     AND (may_be_dropped AND stored.sequence = '-' AND stored.sequence_id IS NULL
            AND stored.settings = '{}'
          OR EXISTS (
            SELECT FROM shortcode._places
            WHERE sequence = stored.sequence_id AND target = stored.table_id
              AND shortcode._qualified_name(sequence) = stored.sequence
              AND pg_get_userbyid(owner) = stored.owner
              AND shortcode._id_source() = stored.ids_from)
            AND NOT EXISTS (
              SELECT FROM shortcode._settings
              WHERE sequence_id = stored.sequence_id AND ids_from = stored.ids_from
                AND name <> stored.name));
END $$;

ALTER TABLE shortcode._settings ENABLE ROW LEVEL SECURITY;
CREATE POLICY anyone_reads ON shortcode._settings FOR SELECT USING (true);
CREATE POLICY owners_insert ON shortcode._settings FOR INSERT
  WITH CHECK (shortcode._may_store(_settings, false));
CREATE POLICY owners_update ON shortcode._settings FOR UPDATE
  USING (shortcode._may_change(name, NULL)) WITH CHECK (shortcode._may_store(_settings, true));

-- A right to write the whole table would also allow LOCK TABLE, which would stop every call. Rights
-- on its columns do not.
GRANT SELECT,
  INSERT (name, sequence, settings, fragments, counted_at, occupied, table_names, owner,
          sequence_id, table_id, ids_from),
  UPDATE (name, sequence, settings, fragments, counted_at, occupied, table_names, owner,
          sequence_id, table_id, ids_from, layout)
  ON shortcode._settings TO PUBLIC;

PERFORM shortcode._revoke_all('shortcode._history', relacl, relowner)
FROM pg_class WHERE oid = 'shortcode._history'::regclass;

FOR item IN
  SELECT oid::regclass::text AS name, relacl, relowner FROM pg_class
  WHERE relnamespace = 'shortcode'::regnamespace AND relkind = 'v' AND starts_with(relname, '_')
LOOP
  PERFORM shortcode._revoke_all(item.name, item.relacl, item.relowner);
  EXECUTE format('GRANT SELECT ON %s TO PUBLIC', item.name);
END LOOP;

-- Nobody else may build on this domain, since ALTER TYPE could then make a value that skips its
-- check.
PERFORM shortcode._revoke_all('DOMAIN shortcode._caller', typacl, typowner)
FROM pg_type WHERE oid = 'shortcode._caller'::regtype;

-- The internal functions run with their caller's rights, so every caller needs them.
FOR statement IN
  SELECT format('GRANT EXECUTE ON FUNCTION %s TO PUBLIC', oid::regprocedure) FROM pg_proc
  WHERE pronamespace = 'shortcode'::regnamespace AND starts_with(proname, '_')
LOOP
  EXECUTE statement;
END LOOP;

---- Finishing

IF current_setting('role') <> original_role THEN
  PERFORM set_config('role', original_role, true);
END IF;

FOR statement IN
  SELECT format('ALTER FUNCTION %s SET SCHEMA %s', oid::regprocedure, home) FROM pg_proc
  WHERE pronamespace = 'shortcode'::regnamespace
    AND proname IN ('insert_link', 'insert_links', 'resolve_link')
LOOP
  EXECUTE statement;
END LOOP;

-- When this file is the script of an extension, as under pg_tle, pg_dump leaves out the rows of its
-- tables unless it is told otherwise.
SELECT extname, nspowner::regrole AS installer INTO item
FROM pg_namespace JOIN pg_depend ON classid = pg_namespace.tableoid AND objid = pg_namespace.oid
JOIN pg_extension ON pg_extension.oid = refobjid
WHERE nspname = 'shortcode' AND deptype = 'e';
IF FOUND THEN
  FOREACH statement IN ARRAY '{links,links_code_seq,_settings,_history}'::text[] LOOP
    PERFORM pg_extension_config_dump(oid, '') FROM pg_class
    WHERE relnamespace = 'shortcode'::regnamespace AND relname = statement;
  END LOOP;

  -- For move_links. Only the extension's owner may do this, and after a restore that is another
  -- role.
  EXECUTE format('CREATE FUNCTION shortcode._leave_extension() RETURNS void LANGUAGE sql
                  SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS %L',
                 format('ALTER EXTENSION %1$I DROP TABLE shortcode.links;
                         ALTER EXTENSION %1$I DROP SEQUENCE shortcode.links_code_seq',
                        item.extname));
  PERFORM shortcode._revoke_all('FUNCTION shortcode._leave_extension', proacl, proowner)
  FROM pg_proc WHERE oid = 'shortcode._leave_extension'::regproc;
  EXECUTE format('GRANT EXECUTE ON FUNCTION shortcode._leave_extension TO %s', item.installer);
END IF;

COMMENT ON SCHEMA shortcode IS 'the portable shortcode 2.0.0';
PERFORM set_config('search_path', original_path, true);
END $portable$;
