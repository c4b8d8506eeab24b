-- shortcode 1.1.0, for PostgreSQL servers that cannot load the extension. See docs/portable.md.
--
-- Run it as the database's owner, with any client. It is one statement, so it does all or nothing.
-- It makes the schema shortcode, and three functions in the current schema.
--
-- Names that start with an underscore are internal. Only _take_tickets runs with other rights than
-- its caller's. Only _run uses the caller's search_path, and only for your table's sake.
DO $portable$
DECLARE
  home pg_catalog.name := pg_catalog.current_schema();
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
BEGIN
PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
IF to_regnamespace('shortcode') IS NOT NULL THEN
  RAISE duplicate_schema USING MESSAGE = 'shortcode is already installed, ' || CASE
    WHEN EXISTS (SELECT FROM pg_extension WHERE extname = 'shortcode') THEN 'as the extension'
    ELSE 'or another schema has its name' END;
ELSIF home IS NULL THEN
  RAISE invalid_schema_name USING MESSAGE = 'search_path names no schema for insert_link';
ELSIF getdatabaseencoding() <> 'UTF8' THEN
  RAISE feature_not_supported USING MESSAGE = 'the portable shortcode needs a UTF8 database';
END IF;

CREATE SCHEMA shortcode;
COMMENT ON SCHEMA shortcode IS 'the portable shortcode 1.1.0';

-- RAISE, for use in an expression.
CREATE FUNCTION shortcode._fail(state text, message text) RETURNS text
LANGUAGE plpgsql AS $$BEGIN RAISE USING ERRCODE = state, MESSAGE = message; END$$;

CREATE FUNCTION shortcode._required(INOUT value anyelement, name text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF value IS NULL THEN RAISE '% must not be null', name USING ERRCODE = '22004'; END IF;
END $$;

---- Defaults, word lists and codes

CREATE FUNCTION shortcode.default_reserved() RETURNS text[] IMMUTABLE RETURN ARRAY[
  'about', 'account', 'admin', 'api', 'app', 'assets', 'auth', 'blog', 'contact', 'dashboard',
  'docs', 'download', 'favicon', 'health', 'help', 'home', 'images', 'index', 'login',
  'logout', 'metrics', 'oauth', 'privacy', 'public', 'register', 'robots', 'search',
  'settings', 'signin', 'signout', 'signup', 'sitemap', 'static', 'status', 'support', 'terms',
  'www'
];

CREATE FUNCTION shortcode._defaults() RETURNS jsonb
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

-- Every spelling of these words with digits for letters, but none in digits alone.
CREATE FUNCTION shortcode.default_blocked() RETURNS text[] IMMUTABLE RETURN ARRAY(
  WITH RECURSIVE spellings (done, rest) AS (
    SELECT '', unnest(ARRAY[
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
      'zhop'
    ])
    UNION ALL
    SELECT done || right(pair, 1), substr(rest, 2) FROM spellings, unnest(ARRAY[
      'a4', 'b8', 'e3', 'g6', 'g9', 'i1', 'l1', 'o0', 's5', 't7', 'z2'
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
  WHEN alphabet = 'unambiguous' THEN 'abcdefghijkmnpqrstuvwxyz23456789'
  WHEN alphabet = 'crockford' THEN '0123456789ABCDEFGHJKMNPQRSTVWXYZ'
  WHEN alphabet = 'base36' THEN '0123456789abcdefghijklmnopqrstuvwxyz'
  WHEN alphabet = 'base62' THEN '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'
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

---- Spaces. Each has a sequence that its code column owns, and that counts its codes.

CREATE TABLE shortcode.links (
  code text COLLATE "C" PRIMARY KEY,
  url text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz,
  reusable boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX links_lower_idx ON shortcode.links (lower(code COLLATE "C"));
CREATE SEQUENCE shortcode.links_code_seq OWNED BY shortcode.links.code;

CREATE VIEW shortcode._places AS
SELECT objid::regclass AS sequence, refobjid::regclass AS target, attname AS code_column,
       pg_has_role(relowner, 'USAGE') AS is_mine, relowner AS owner,
       CASE relkind WHEN 'r' THEN 'ONLY ' ELSE '' END || refobjid::regclass AS source
FROM pg_depend JOIN pg_sequence ON seqrelid = objid JOIN pg_class ON pg_class.oid = refobjid
JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
WHERE classid = 'pg_class'::regclass AND refclassid = classid AND deptype = 'a'
  AND relkind IN ('r', 'p') AND relpersistence <> 't';

CREATE TABLE shortcode._settings (
  name text COLLATE "C" PRIMARY KEY,
  sequence regclass NOT NULL,
  settings jsonb NOT NULL,
  fragments jsonb,                       -- the _index_of a blocked list that is not the default
  counted_at bigint NOT NULL DEFAULT 0,  -- the counter when the table's codes were counted
  occupied bigint[] NOT NULL DEFAULT '{}'  -- that count, by length
);

-- A schema-only dump has no rows, so a space is also in the comment on its sequence. That counts
-- only where there is no row, and for "links" only with the rights of the built-in table's owner.
CREATE FUNCTION shortcode._locate(space text, OUT stored shortcode._settings)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  claims regclass[];
BEGIN
  SELECT s.* INTO stored FROM shortcode._settings AS s JOIN shortcode._places USING (sequence)
  WHERE name = space;
  IF FOUND THEN RETURN; END IF;
  claims := ARRAY(
    SELECT sequence FROM pg_description JOIN shortcode._places ON sequence = objoid
    WHERE objoid >= 16384 AND classoid = 'pg_class'::regclass
      AND starts_with(description, format('shortcode space {%s:', to_json(space)))
      AND (space <> 'links' OR pg_relation_size('shortcode.links') = 0 AND pg_has_role(
        owner, (SELECT relowner FROM pg_class WHERE oid = 'shortcode.links'::regclass), 'USAGE')));
  IF cardinality(claims) > 1 THEN
    RAISE 'the sequences % all claim space "%"', claims, space USING ERRCODE = '55000',
      HINT = 'Remove the comment on the wrong one.';
  ELSIF cardinality(claims) = 1 THEN
    SELECT space, claims[1], substr(obj_description(claims[1], 'pg_class'), 17)::jsonb -> space,
           NULL, 0, '{}' INTO stored;
  ELSIF space = 'links' THEN
    SELECT space, 'shortcode.links_code_seq'::regclass, shortcode._defaults()
           || '{"ignore_case": true, "expires_column": "expires_at"}', NULL, 0, '{}' INTO stored;
  END IF;
END $$;

-- A row needs the rights of the owners of its table, and of the table that has its name now.
CREATE FUNCTION shortcode._may_write(space text, counter regclass) RETURNS boolean STABLE RETURN (
  SELECT bool_and(is_mine) IS NOT FALSE FROM shortcode._places
  WHERE sequence IN (counter, (SELECT sequence FROM shortcode._locate(space)))
     OR space = 'links' AND target = 'shortcode.links'::regclass);
ALTER TABLE shortcode._settings ENABLE ROW LEVEL SECURITY;
CREATE POLICY anyone_reads ON shortcode._settings FOR SELECT USING (true);
CREATE POLICY owners_write ON shortcode._settings USING (shortcode._may_write(name, sequence));

CREATE FUNCTION shortcode._list(jsonb) RETURNS text[] IMMUTABLE STRICT
  RETURN ARRAY(SELECT jsonb_array_elements_text($1));

CREATE FUNCTION shortcode._collate(id oid) RETURNS text STABLE RETURN
  ' COLLATE ' || replace((pg_identify_object('pg_collation'::regclass, id, 0)).identity, '%', '%%');

-- A space with what the catalogs say of its table. source and key are parts of statements.
CREATE TYPE shortcode._space AS (
  name text, sequence regclass, settings jsonb, fragments jsonb, counted_at bigint,
  occupied bigint[], target regclass, code name, url name, expiry name, scope name,
  max_length integer, ignore_case boolean, source text, key text, path text);

CREATE FUNCTION shortcode._inspect(stored shortcode._settings, path text) RETURNS shortcode._space
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  s shortcode._space;
  c record;
  column_name text;
BEGIN
  SELECT stored.*, target, code_column, stored.settings ->> 'url_column',
         stored.settings ->> 'expires_column', stored.settings ->> 'scope_column',
         stored.settings ->> 'max_length', stored.settings ->> 'ignore_case', source, NULL, path
  INTO s FROM shortcode._places WHERE sequence = stored.sequence;
  IF s.fragments IS NULL AND s.settings ? 'blocked' THEN
    s.fragments := shortcode._index_of(shortcode._list(s.settings -> 'blocked'));
  END IF;

  SELECT jsonb_object_agg(attname, coalesce(nullif(typbasetype, 0), atttypid)::regtype) AS types,
    min(nullif(greatest(atttypmod, typtypmod), -1) - 4) FILTER (WHERE attname = s.code) AS width,
    min(attnum) FILTER (WHERE attname = s.code) AS code,
    min(attnum) FILTER (WHERE attname = s.scope) AS scope,
    bool_or(attnotnull) FILTER (WHERE attname = s.scope) AS needs_scope
  INTO c FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  WHERE attrelid = s.target AND attnum > 0
    AND attname IN (s.code, s.url, s.expiry, s.scope, 'expires_at');
  s.max_length := least(s.max_length, c.width);
  IF NOT s.settings ? 'expires_column' AND s.url IS NOT NULL AND c.types ? 'expires_at' THEN
    s.expiry := 'expires_at';
  END IF;
  FOREACH column_name IN ARRAY ARRAY[s.code, s.url, s.expiry, s.scope] LOOP
    IF NOT c.types ? column_name THEN
      RAISE 'column "%" of table % does not exist', column_name, s.target USING ERRCODE = '42703',
        HINT = 'Name it with url_column, expires_column or scope_column.';
    ELSIF column_name IN (s.code, s.url) AND c.types ->> column_name !~ '^(text|character varying)$'
       OR column_name = s.expiry AND c.types ->> column_name !~ '^(date$|timestamp)' THEN
      RAISE 'column "%" of % has the wrong type', column_name, s.target USING ERRCODE = '42804';
    END IF;
  END LOOP;

  -- A unique index on the code or on lower(code), and on the scope if there is one. A lookup can
  -- use it only with its collations.
  SELECT CASE WHEN indkey[i] <> 0 THEN '%s' ELSE format('pg_catalog.lower(%%s%s)',
           shortcode._collate(split_part(split_part(indexprs, 'inputcollid ', 2), ' ', 1)::oid))
         END || shortcode._collate(indcollation[i]), indkey[i] = 0
  INTO s.key, s.ignore_case FROM pg_index, (VALUES (0), (1)) AS places (i)
  WHERE indrelid = s.target AND indisunique AND indisvalid AND indimmediate AND indpred IS NULL
    AND indnkeyatts = 1 + num_nonnulls(s.scope) AND i < indnkeyatts
    AND (s.scope IS NULL OR indkey[1 - i] = c.scope AND (c.needs_scope OR indnullsnotdistinct))
    AND CASE WHEN indkey[i] <> 0 THEN indkey[i] = c.code AND s.ignore_case IS NOT TRUE
        ELSE s.ignore_case IS NOT FALSE AND 'lower' || translate(quote_ident(s.code), '()', '')
          = regexp_replace(pg_get_expr(indexprs, indrelid), '::text|[()]| COLLATE \S+', '', 'g') END
  ORDER BY 2 LIMIT 1;
  IF FOUND THEN RETURN s; END IF;
  RAISE 'table % has no unique index on its codes', s.target USING ERRCODE = '55000',
    DETAIL = 'If they are unique only within another column, name it with scope_column.',
    HINT = format('Run: CREATE UNIQUE INDEX ON %s (%s%s)%s;', s.target,
      quote_ident(s.scope) || ', ', format(CASE WHEN s.settings @> '{"ignore_case": true}'
                                           THEN 'lower(%I COLLATE "C")' ELSE '%I' END, s.code),
      CASE WHEN NOT c.needs_scope THEN ' NULLS NOT DISTINCT' END);
END $$;

-- Every call starts here, so its catalog queries are planned once, and by index.
CREATE FUNCTION shortcode._open(space text, rights text[], OUT s shortcode._space,
  path text = current_setting('search_path')) LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  stored shortcode._settings := shortcode._locate(shortcode._required(space, 'space'));
BEGIN
  IF stored.name IS NULL THEN
    RAISE 'space "%" does not exist', left(space, 63) USING ERRCODE = '42704';
  END IF;
  s := shortcode._inspect(stored, path);
  PERFORM shortcode._fail('42501', format('permission denied for table %s', s.target))
  FROM unnest(rights) AS needed WHERE NOT has_column_privilege(s.target, s.code, needed);
END $$;

-- Triggers and policies expect the caller's search_path, so the statement qualifies every name.
CREATE FUNCTION shortcode._run(s shortcode._space, statement text, VARIADIC arguments text[],
  OUT result text[]) LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM pg_catalog.set_config('search_path', s.path, true);
  EXECUTE statement INTO result USING arguments;
END $$;

---- Finding a row

CREATE FUNCTION shortcode._type_name(type oid) RETURNS text STABLE
  RETURN (pg_identify_object('pg_type'::regclass, type, 0)).schema || '.'
      || (pg_identify_object('pg_type'::regclass, type, 0)).name;

-- Gives the condition for a scope, and the value that it reads from $1[2]. Junk gets "false".
CREATE FUNCTION shortcode._scope(s shortcode._space, INOUT value text, is_given boolean,
                                 OUT condition text) LANGUAGE plpgsql AS $$
DECLARE
  scope record;
BEGIN
  condition := 'true';
  IF s.scope IS NULL AND value IS NULL THEN RETURN; END IF;
  SELECT coalesce(pg_get_expr(adbin, adrelid), pg_get_expr(typdefaultbin, 0)) AS fallback,
    attnotnull OR typnotnull AS is_required,
    shortcode._type_name(coalesce(nullif(typbasetype, 0), atttypid)) AS type,
    coalesce((SELECT opcnamespace::regnamespace FROM pg_opclass WHERE opcdefault AND opcmethod = 403
              AND opcintype IN (atttypid, typbasetype)), 'pg_catalog') AS home
  INTO scope FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  WHERE attrelid = s.target AND attname = s.scope;
  IF NOT FOUND THEN
    RAISE 'a scope was given, but space "%" has no scope_column', s.name USING ERRCODE = '22023';
  ELSIF NOT is_given AND scope.fallback NOT LIKE 'nextval(%' THEN
    EXECUTE format('SELECT (%s)::text', scope.fallback) INTO value;
  ELSIF NOT is_given AND scope.is_required THEN
    RAISE 'space "%" needs a scope', s.name USING ERRCODE = '22023';
  END IF;
  condition := format(CASE WHEN value IS NULL THEN 'r.%I IS NULL'
    ELSE 'r.%I::%s OPERATOR(%s.=) $1[2]::%2$s' END, s.scope, scope.type, scope.home);
  BEGIN
    EXECUTE format('SELECT $1::%s', scope.type) USING value;
  EXCEPTION WHEN data_exception THEN
    condition := 'false';
  END;
END $$;

-- The rows in a scope whose code is that expression, as the end of a query.
CREATE FUNCTION shortcode._rows_with(s shortcode._space, code text, in_scope text) RETURNS text
STABLE RETURN format('FROM %s AS r WHERE %s OPERATOR(pg_catalog.=) %s AND %s', s.source,
  format(s.key, format('r.%I::pg_catalog.text', s.code)), format(s.key, code), in_scope);

-- Gives the code, or the live URL, of the first reading that has a row: the text as it is, without
-- surrounding white space, and then without each mark that may follow a link in a sentence.
CREATE FUNCTION shortcode._find(s shortcode._space, typed text, scope text, wants_url boolean)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  place record := shortcode._scope(s, scope, scope IS NOT NULL);
  answer text := format('r.%I', CASE WHEN wants_url THEN shortcode._url_column(s) ELSE s.code END);
  hit text[];
BEGIN
  IF wants_url AND s.expiry IS NOT NULL THEN
    answer := format('CASE WHEN r.%I OPERATOR(pg_catalog.<=) pg_catalog.statement_timestamp()
                      THEN NULL ELSE %s END', s.expiry, answer);
  END IF;
  -- A longer reading cannot be a code.
  typed := left(typed, length(rtrim(typed, E'.,;:!?)/ \t\r\n')) + 255);
  WHILE typed <> '' LOOP
    hit := CASE WHEN octet_length(typed) <= 255 THEN shortcode._run(s,
      format('SELECT ARRAY[(%s)::pg_catalog.text] %s', answer,
             shortcode._rows_with(s, '$1[1]', place.condition)), typed, place.value) END;
    EXIT WHEN hit IS NOT NULL;
    typed := CASE WHEN shortcode._trim(typed) <> typed THEN shortcode._trim(typed)
                  WHEN strpos('.,;:!?)/', right(typed, 1)) > 0 THEN left(typed, -1) END;
  END LOOP;
  RETURN hit[1];
END $$;

---- Checking what people type

CREATE FUNCTION shortcode._url_column(s shortcode._space) RETURNS text RETURN
  coalesce(s.url::text, shortcode._fail('22023', format('space "%s" has no URL column', s.name)));

CREATE FUNCTION shortcode._check_url(s shortcode._space, typed text, subject text = 'URL')
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  url text := shortcode._trim(shortcode._required(typed, subject));
  scheme text := CASE WHEN url ~ '^[A-Za-z][A-Za-z0-9+.-]*:' THEN split_part(url, ':', 1) END;
  authority text := split_part(translate(split_part(url, '//', 2), '?#', '//'), '/', 1);
  host text := regexp_replace(authority, '^[^@ \\]*@|:[0-9]*$', '', 'g');
  fault text;
BEGIN
  fault := CASE
    WHEN octet_length(url) > 65536 THEN
      shortcode._fail('54000', subject || ' is too long: the limit is 65536 bytes')
    WHEN url = '' THEN 'is empty'
    WHEN url ~ '[\x01-\x1f\x7f-\x9f]' THEN 'contains a control character'
    WHEN scheme IS NULL OR NOT s.settings -> 'schemes' ? shortcode._fold(scheme)
                           AND url ~ '^[^:]*:[0-9]{1,5}([/?#]|$)' THEN
      'has no scheme. Start it with a scheme, such as "https://"'
    WHEN NOT s.settings -> 'schemes' ? shortcode._fold(scheme) THEN
      format('has the scheme "%s", which is not among %s', left(scheme, 60),
             array_to_string(shortcode._list(s.settings -> 'schemes'), ', '))
    WHEN shortcode._fold(scheme) NOT IN ('http', 'https') THEN NULL
    WHEN url !~ '^[^:]*://' OR host = '' THEN 'has no host'
    WHEN url ~* '^[^:]*://([^/?#]*https?|[a-z]+:):?//' THEN 'is malformed: it has a second scheme'
    WHEN host !~ '^(\[[0-9A-Fa-f:.]+\]|([A-Za-z0-9_~%\xa1-\x10ffff-]+(\.|$))+)$' THEN
      'is malformed: its host is no name or address'
    WHEN authority ~ ':[0-9]+$' AND (authority ~ ':0*[1-9][0-9]{5,}$'
      OR right(split_part(authority, ':', -1), 5)::integer NOT BETWEEN 1 AND 65535) THEN
      'is malformed: the port is not a number from 1 to 65535'
  END;
  IF fault IS NOT NULL THEN RAISE '% %', subject, fault USING ERRCODE = '22023'; END IF;
  RETURN url;
END $$;

-- A pattern for the whole text. Options such as (?i) must stay first, and (?x) may end in a remark.
CREATE FUNCTION shortcode._anchored(pattern text) RETURNS text IMMUTABLE
RETURN regexp_replace(pattern, '^(\(\?[a-z]+\))?', '\1^(?:')
       || CASE WHEN pattern ~ '^\(\?[a-z]*x' THEN E'\n)$' ELSE ')$' END;

CREATE FUNCTION shortcode._check_alias(s shortcode._space, INOUT alias text) LANGUAGE plpgsql AS $$
DECLARE
  pattern text := s.settings ->> 'alias_pattern';
  symbols text := shortcode._symbols(s.settings ->> 'alphabet');
  invalid text := (SELECT c FROM string_to_table(left(alias, 255), NULL) AS c
    WHERE CASE WHEN pattern IS NULL THEN c !~ '[A-Za-z0-9_-]'
          ELSE c ~ '[\x01-\x1f\x7f-\x9f]' OR shortcode._trim(c) = '' END LIMIT 1);
BEGIN
  IF alias = '' THEN
    RAISE 'a code cannot be empty' USING ERRCODE = '22P02', HINT = 'Pass NULL to give no code.';
  ELSIF invalid IS NOT NULL THEN
    RAISE 'invalid character "%" in code "%"', invalid, left(alias, 60) USING ERRCODE = '22P02';
  ELSIF octet_length(alias) > 255 THEN
    RAISE 'a code cannot be longer than 255 bytes' USING ERRCODE = '22001';
  ELSIF alias !~ shortcode._anchored(pattern) AND NOT (ltrim(alias, symbols) = ''
        AND length(alias) BETWEEN (s.settings ->> 'min_length')::integer AND s.max_length) THEN
    RAISE 'alias "%" does not match the space''s pattern', alias USING ERRCODE = '22P02';
  ELSIF s.settings -> 'reserved' ? shortcode._fold(alias) THEN
    RAISE 'alias "%" is a reserved word', alias USING ERRCODE = '42939';
  END IF;
END $$;

-- Whether a generated code holds no blocked fragment, is not reserved, and survives a spreadsheet.
CREATE FUNCTION shortcode._is_allowed(s shortcode._space, code text) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  fragments jsonb := coalesce(s.fragments, shortcode._index_of(shortcode.default_blocked()));
  folded text := shortcode._fold(code);
BEGIN
  FOR start IN 1 .. length(code) LOOP
    FOR size IN 1 .. length(code) - start + 1 LOOP
      EXIT WHEN NOT fragments ? substr(folded, start, size);
      IF fragments -> substr(folded, start, size) = 'true' THEN RETURN false; END IF;
    END LOOP;
  END LOOP;
  RETURN NOT s.settings -> 'reserved' ? folded AND NOT (
    length(code) >= 4 AND s.settings ->> 'alphabet' NOT LIKE 'symbols:%' AND folded ~ (
      '^(true|false|(?=.*[0-9])([0-9](e|t|am?|pm?|st|nd|rd|th)?|(jan|feb|ma[ry]|apr|ju[nl]|aug|'
      'sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*)+)$'));
END $$;

---- Choosing a code

-- Whoever may insert must move the counter, and nobody else. A definer's function cannot tell who
-- called it, but the domain of its argument is checked before the call, as the caller.
CREATE FUNCTION shortcode._require_insert(counter regclass) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM FROM shortcode._places
  WHERE sequence = counter AND has_any_column_privilege(target, 'INSERT')
    -- A serial column's sequence has a place too, but is no counter.
    AND (target = 'shortcode.links'::regclass
         OR counter IN (SELECT s.sequence FROM shortcode._settings AS s)
         OR obj_description(counter, 'pg_class') LIKE 'shortcode space %');
  IF FOUND THEN RETURN true; END IF;
  RAISE 'permission denied for the table of %', counter USING ERRCODE = '42501';
END $$;
CREATE DOMAIN shortcode._counter AS regclass
  CONSTRAINT may_insert CHECK (shortcode._require_insert(VALUE));

-- Gives the last of them. Tickets count from 0, and a rollback gives none back.
CREATE FUNCTION shortcode._take_tickets(counter shortcode._counter, count integer) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT max(nextval(counter)) - 1 FROM generate_series(1, count));
END $$;

-- Each length serves tickets for max_fill of its codes. Those of a crowded one are used up.
CREATE FUNCTION shortcode._next_length(s shortcode._space, crowded integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  ticket bigint := shortcode._take_tickets(s.sequence, 1);
  size numeric := length(shortcode._symbols(s.settings ->> 'alphabet'));
  room numeric;
BEGIN
  -- The counter is behind the count after TRUNCATE ... RESTART IDENTITY.
  IF ticket < s.counted_at THEN s.counted_at := 0; s.occupied := '{}'; END IF;
  room := s.counted_at - ticket;
  FOR n IN (s.settings ->> 'min_length')::integer .. s.max_length - 1 LOOP
    room := room + greatest(floor(size ^ n * (s.settings ->> 'max_fill')::numeric)
                            - coalesce(s.occupied[n], 0), 0);
    CONTINUE WHEN room <= 0;
    IF n > crowded THEN RETURN n; END IF;
    PERFORM shortcode._take_tickets(s.sequence, least(room, 100000)::integer);
    room := 0;
  END LOOP;
  RETURN s.max_length;
END $$;

-- When draws keep clashing at the last length, and it is small: any code that is free.
CREATE FUNCTION shortcode._sweep(s shortcode._space, fields jsonb, tried text[]) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  symbols text := shortcode._symbols(s.settings ->> 'alphabet');
  place record := shortcode._scope(s, fields ->> s.scope, fields ? s.scope);
  codes text[];
  code text;
BEGIN
  IF length(symbols)::numeric ^ s.max_length <= 2 ^ 16 THEN
    WITH RECURSIVE every (text) AS (
      SELECT '' UNION ALL
      SELECT text || symbol FROM every, string_to_table(symbols, NULL) AS symbol
      WHERE length(text) < s.max_length)
    SELECT array_agg(text ORDER BY gen_random_uuid()) INTO codes
    FROM (SELECT text FROM every WHERE length(text) >= (s.settings ->> 'min_length')::integer
          EXCEPT SELECT unnest(tried)) AS untried;
    FOREACH code IN ARRAY shortcode._run(s, format(
      'SELECT ARRAY(SELECT c.code FROM pg_catalog.unnest($1[1]::pg_catalog.text[]) AS c (code)
       WHERE NOT EXISTS (SELECT %s))', shortcode._rows_with(s, 'c.code', place.condition)),
      codes::text, place.value)
    LOOP
      IF shortcode._is_allowed(s, code) THEN RETURN code; END IF;
    END LOOP;
  END IF;
  RAISE 'space "%" is full, or too full to find a free code', s.name USING ERRCODE = '2200H',
    HINT = 'Raise max_length or max_attempts, or delete rows to free their codes.';
END $$;

-- `tried` has the row's candidates that clashed. Five in a row end a length.
CREATE FUNCTION shortcode._propose(s shortcode._space, fields jsonb, tried text[]) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  last integer := cardinality(tried);
  size integer := length(tried[last]);
  code text;
BEGIN
  IF length(tried[last + 1 - (s.settings ->> 'max_attempts')::integer]) = s.max_length THEN
    RETURN shortcode._sweep(s, fields, tried);
  ELSIF last = 0 OR size < s.max_length AND length(tried[last - 4]) = size THEN
    size := shortcode._next_length(s, coalesce(size, 0));
  END IF;
  -- The word lists can rule out a whole length.
  FOR n IN size .. s.max_length LOOP
    FOR skips IN 1 .. 1000 LOOP
      code := shortcode.generate(n, s.settings ->> 'alphabet');
      IF shortcode._is_allowed(s, code) THEN RETURN code; END IF;
    END LOOP;
  END LOOP;
  RETURN shortcode._sweep(s, fields, tried);
END $$;

-- For a row that someone else inserts: a code that the caller cannot see in the table.
CREATE FUNCTION shortcode._free_code(s shortcode._space, fields jsonb, OUT code text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tried text[] := '{}';
BEGIN
  IF s.scope IS NOT NULL AND NOT fields ? s.scope THEN
    RAISE 'next_code cannot know the scope of space "%"', s.name USING ERRCODE = '0A000',
      HINT = 'Use the setting guard instead.';
  END IF;
  LOOP
    code := shortcode._propose(s, fields, tried);
    -- The guard also serves a caller who may only insert.
    EXIT WHEN NOT has_column_privilege(s.target, s.code, 'SELECT');
    PERFORM FROM shortcode._scope(s, fields ->> s.scope, true) WHERE shortcode._run(s,
      'SELECT ARRAY[1] ' || shortcode._rows_with(s, '$1[1]', condition), code, value) IS NOT NULL;
    EXIT WHEN NOT FOUND;
    tried := tried || code;
  END LOOP;
END $$;

---- Storing a row

-- The unique indexes that hold the code, on the table and its partitions.
CREATE FUNCTION shortcode._code_indexes(s shortcode._space) RETURNS SETOF regclass STABLE
BEGIN ATOMIC
  SELECT indexrelid::regclass FROM pg_index JOIN pg_attribute ON attrelid = indrelid
  WHERE indrelid = ANY (s.target || ARRAY(SELECT relid FROM pg_partition_tree(s.target)))
    AND indisunique AND attname = s.code AND (attnum = ANY ((indkey::smallint[])[:indnkeyatts - 1])
                                              OR indexprs LIKE '%:varattno ' || attnum || ' %');
END;

CREATE FUNCTION shortcode._insert(s shortcode._space, fields jsonb) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  alias text := fields ->> s.code;
  tried text[] := '{}';
  statement text;
  skipping text;
  -- RETURNING a column, or naming an index, would demand that the caller can read the new row.
  may_read boolean := has_table_privilege(s.target, 'SELECT') AND NOT row_security_active(s.target);
  ending text := CASE WHEN row_security_active(s.target) THEN ' RETURNING ARRAY[$1[2]]'
                 ELSE format(' RETURNING ARRAY[%I::pg_catalog.text]', s.code) END;
  code text;
  stored text[];
  schema text;
  index text;
BEGIN
  IF jsonb_typeof(shortcode._required(fields, 'fields')) <> 'object' THEN
    RAISE 'fields must be a JSON object' USING ERRCODE = '22023',
      HINT = 'Its keys are column names.';
  END IF;
  SELECT format('INSERT INTO %s (%s) SELECT * FROM pg_catalog.jsonb_to_record(%s) AS given (%s)',
    s.target, string_agg(quote_ident(key), ', '), '$1[1]::pg_catalog.jsonb',
    string_agg(format('%I %s', key, coalesce(shortcode._type_name(atttypid), shortcode._fail(
      '42703', format('column "%s" of table %s does not exist', left(key, 63), s.target)))), ', '))
  INTO statement FROM jsonb_object_keys(fields || jsonb_build_object(s.code, NULL)) AS key
  LEFT JOIN pg_attribute ON attrelid = s.target AND attname = key AND attnum > 0 AND atttypid <> 0;
  IF fields ->> s.url IS NOT NULL THEN
    fields := fields || jsonb_build_object(s.url, shortcode._check_url(s, fields ->> s.url));
  END IF;
  IF alias IS NOT NULL THEN
    fields := fields || jsonb_build_object(s.code, shortcode._check_alias(s, alias));
    stored := shortcode._run(s, statement || ending, fields::text, alias);
  -- A transaction with over 64 subtransactions slows the server, so its later rows first try with
  -- none. Above READ COMMITTED that could raise 40001. A rule or a deferrable index forbids it.
  ELSIF pg_current_xact_id_if_assigned() IS NOT NULL
        AND current_setting('transaction_isolation') LIKE 'read %' THEN
    SELECT format(' ON CONFLICT %s DO NOTHING', (
      SELECT format('(%s' || s.key || ')', quote_ident(s.scope) || ', ', quote_ident(s.code))
      FROM shortcode._code_indexes(s) HAVING count(*) = 1 AND may_read))
    INTO skipping FROM pg_class WHERE oid = s.target AND NOT relhasrules
      AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = s.target AND NOT indimmediate);
  END IF;
  WHILE alias IS NULL LOOP
    code := shortcode._propose(s, fields, tried);
    fields := fields || jsonb_build_object(s.code, code);
    IF skipping IS NOT NULL THEN
      stored := shortcode._run(s, statement || skipping || ending, fields::text, code);
      EXIT WHEN stored IS NOT NULL;
    END IF;
    -- A subtransaction that fails does not count towards the 64.
    BEGIN
      stored := shortcode._run(s, statement || ending, fields::text, code);
      EXIT;
    EXCEPTION WHEN unique_violation THEN
      GET STACKED DIAGNOSTICS schema = SCHEMA_NAME, index = CONSTRAINT_NAME;
      PERFORM FROM shortcode._code_indexes(s) AS id JOIN pg_class ON oid = id
      WHERE relname = index AND relnamespace::regnamespace::text = quote_ident(schema);
      IF NOT FOUND THEN RAISE; END IF;
    END;
    tried := tried || code;
  END LOOP;
  RETURN coalesce(stored[1], shortcode._fail('09000',
    format('a trigger or rule on table %s discarded the new row or its code', s.target)));
END $$;

CREATE FUNCTION shortcode._insert_link(s shortcode._space, url text, alias text, expiry timestamptz)
RETURNS text RETURN shortcode._insert(s,
  jsonb_build_object(shortcode._url_column(s), url, s.code, alias) || CASE
  WHEN expiry IS NULL THEN '{}' ELSE jsonb_build_object(coalesce(s.expiry::text,
    shortcode._fail('22023', 'expires_at was given, but no column can hold it')), expiry) END);

CREATE FUNCTION shortcode._insert_links(s shortcode._space, urls text[], expires_at timestamptz)
RETURNS TABLE (ord bigint, url text, code text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  -- Bulk calls take turns, or each of two could wait for a code that the other holds.
  PERFORM pg_advisory_xact_lock(hashtext('shortcode'), s.target::integer);
  ord := 0;
  FOREACH url IN ARRAY shortcode._required(urls, 'urls') LOOP
    ord := ord + 1;
    url := shortcode._check_url(s, url, 'URL in element ' || ord);
    code := shortcode._insert_link(s, url, NULL, expires_at);
    RETURN NEXT;
  END LOOP;
END $$;

CREATE FUNCTION shortcode._guard_row(s shortcode._space, new_row anyelement, old_row anyelement)
RETURNS anyelement LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fields jsonb := to_jsonb(new_row);
  old jsonb := to_jsonb(old_row);
  changes jsonb := '{}';
BEGIN
  IF fields ->> s.url IS DISTINCT FROM old ->> s.url AND fields ->> s.url IS NOT NULL THEN
    changes := jsonb_build_object(s.url, shortcode._check_url(s, fields ->> s.url));
  END IF;
  IF old IS NULL AND coalesce(fields ->> s.code, '') = '' THEN
    changes := changes || jsonb_build_object(s.code, shortcode._free_code(s, fields));
  ELSIF fields ->> s.code IS DISTINCT FROM old ->> s.code AND fields ->> s.code IS NOT NULL THEN
    PERFORM shortcode._check_alias(s, fields ->> s.code);
  END IF;
  RETURN jsonb_populate_record(new_row, changes);
END $$;

CREATE FUNCTION shortcode._guard() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RETURN shortcode._guard_row(shortcode._open(TG_ARGV[0], '{}'), NEW, OLD);
END $$;

---- Defining a space

-- Checks the changes, and gives the settings with them. The default blocked list is left out.
CREATE FUNCTION shortcode._apply(settings jsonb, changes jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  defaults jsonb := shortcode._defaults();
  pattern text := changes ->> 'alias_pattern';
  kinds jsonb := defaults || '{"target": "", "code_column": "", "expires_column": "", "key": "",
    "scope_column": "", "alias_pattern": "", "format": "", "blocked": [], "ignore_case": true}';
  key text;
  value jsonb;
BEGIN
  IF jsonb_typeof(shortcode._required(changes, 'settings')) <> 'object' THEN
    RAISE 'settings must be a JSON object' USING ERRCODE = '22023';
  END IF;
  FOR key, value IN SELECT * FROM jsonb_each(changes) LOOP
    IF NOT kinds ? key THEN
      RAISE 'unknown setting "%"', left(key, 60) USING ERRCODE = '22023';
    ELSIF value = 'null' THEN
      value := CASE WHEN key IN ('reserved', 'blocked') THEN '[]' WHEN key = 'url_column' THEN value
                    ELSE coalesce(defaults -> key, value) END;
    ELSIF jsonb_typeof(value) <> jsonb_typeof(kinds -> key) OR value = '""'
       OR value @? 'strict $[*] ? (@.type() != "string")' THEN
      RAISE '% must be a JSON %', key, jsonb_typeof(kinds -> key) USING ERRCODE = '22023';
    ELSIF key IN ('strategy', 'reuse', 'node', 'nodes', 'block_size', 'epoch', 'key', 'format')
          AND value IS DISTINCT FROM defaults -> key THEN
      RAISE 'the portable shortcode does not offer this %', key USING ERRCODE = '0A000',
        HINT = 'It needs the extension.';
    ELSIF jsonb_typeof(value) = 'array' THEN
      -- People write routes as "/admin" and schemes as "https://".
      value := to_jsonb(ARRAY(SELECT shortcode._fold(rtrim(ltrim(shortcode._trim(word), '/'), '/:'))
                              FROM jsonb_array_elements_text(value) AS word));
    END IF;
    settings := settings || jsonb_build_object(key, value);
  END LOOP;
  IF settings -> 'blocked' = to_jsonb(shortcode.default_blocked()) THEN
    settings := settings - 'blocked';
  END IF;

  SELECT name INTO key FROM (VALUES
    ('min_length', '$.min_length >= 1 && $.min_length <= $.max_length && $.min_length % 1 == 0'),
    ('max_length', '$.max_length <= 255 && $.max_length >= $.min_length && $.max_length % 1 == 0'),
    ('max_fill', '$.max_fill > 0 && $.max_fill <= 1'),
    ('max_attempts', '$.max_attempts >= 1 && $.max_attempts <= 1000000 && $.max_attempts % 1 == 0'),
    ('reserved', '!($.reserved[*] == "")'), ('blocked', '!($.blocked[*] == "")'),
    ('schemes', 'exists($.schemes[*]) && !($.schemes[*] like_regex "^(?![a-z][a-z0-9+.-]*$)")')
  ) AS rules (name, rule) WHERE NOT settings @@ rule::jsonpath ORDER BY name LIMIT 1;
  IF FOUND THEN
    RAISE '% cannot be %', key, left(settings ->> key, 60) USING ERRCODE = '22023',
      HINT = 'Lengths go from 1 to 255, min_length is at most max_length, and max_fill is a share.';
  ELSIF pattern ~ '^(\(\?[a-z]*[beq]|\*\*\*)' THEN
    RAISE 'alias_pattern cannot switch to another kind of expression' USING ERRCODE = '22023';
  END IF;
  PERFORM '' ~ pattern, '' ~ shortcode._anchored(pattern);
  RETURN settings - '{target,code_column,key}'::text[];
EXCEPTION WHEN invalid_regular_expression THEN
  RAISE 'alias_pattern: %', SQLERRM USING ERRCODE = '22023';
END $$;

-- Default privileges must not let others move a counter, or empty the registry.
CREATE FUNCTION shortcode._revoke_all(object text, acl aclitem[], owner oid) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('REVOKE ALL ON %s FROM PUBLIC%s', object, string_agg(', ' || grantee::regrole, ''))
  FROM aclexplode(acl) WHERE grantee NOT IN (0, owner);
END $$;

CREATE FUNCTION shortcode._make_table(target text, code name, settings jsonb) RETURNS regclass
LANGUAGE plpgsql AS $$
DECLARE
  scope text := quote_ident(settings ->> 'scope_column');
  url text := quote_ident(settings ->> 'url_column');
  expiry text := quote_ident(('{"expires_column": "expires_at"}' || settings) ->> 'expires_column');
BEGIN
  EXECUTE format('CREATE TABLE %s (%I text COLLATE "C", %s, PRIMARY KEY (%s%2$I))', target, code,
    concat_ws(', ', url || ' text NOT NULL', 'created_at timestamptz NOT NULL DEFAULT now()',
      expiry || ' timestamptz', CASE WHEN url <> '' THEN 'reusable bool NOT NULL DEFAULT false' END,
      scope || ' text NOT NULL'), scope || ', ');
  IF settings -> 'ignore_case' THEN
    EXECUTE format('CREATE UNIQUE INDEX ON %s (%slower(%I COLLATE "C"))',
                   target, scope || ', ', code);
  END IF;
  RETURN target;
END $$;

CREATE FUNCTION shortcode._make_counter(target regclass, code name) RETURNS regclass
LANGUAGE plpgsql AS $$
DECLARE
  t pg_class := (SELECT c FROM pg_class AS c WHERE oid = target);
  counter text := (
    SELECT name FROM generate_series(0, 62) AS n, format('%s.%I', t.relnamespace::regnamespace,
      (repeat('_', n) || t.relname || '_' || code || '_seq')::name) AS name
    WHERE to_regclass(name) IS NULL LIMIT 1);
BEGIN
  IF t.relkind NOT IN ('r', 'p') THEN
    RAISE '% is not a plain or partitioned table', target USING ERRCODE = '42809';
  ELSIF t.relpersistence = 't' THEN
    RAISE 'a space cannot be made on the temporary table %', target USING ERRCODE = '0A000';
  ELSIF t.relnamespace = 'shortcode'::regnamespace THEN
    RAISE 'target must be a table of your own, outside schema "shortcode"' USING ERRCODE = '22023';
  END IF;
  EXECUTE format('CREATE SEQUENCE %1$s; ALTER SEQUENCE %1$s OWNER TO %s;
    ALTER SEQUENCE %1$s OWNED BY %3$s.%I', counter, t.relowner::regrole, target, code);
  PERFORM shortcode._revoke_all(counter, relacl, relowner)
  FROM pg_class WHERE oid = counter::regclass;
  EXECUTE format('GRANT USAGE ON %s TO %s', counter, proowner::regrole)
  FROM pg_proc WHERE oid = 'shortcode._take_tickets'::regproc;
  RETURN counter;
END $$;

CREATE FUNCTION shortcode._set_guard(space text, target regclass, is_wanted boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  guard name := (SELECT tgname FROM pg_trigger WHERE tgrelid = target
    AND tgfoid = 'shortcode._guard'::regproc AND tgargs = convert_to(space, 'UTF8') || '\x00');
BEGIN
  IF is_wanted AND guard IS NULL THEN
    -- Triggers fire in order of name, and this one must see what yours have made of the row.
    EXECUTE format('CREATE TRIGGER %I BEFORE INSERT OR UPDATE ON %s FOR EACH ROW EXECUTE FUNCTION
      shortcode._guard(%L)', format('zz_shortcode_%s_guard', CASE WHEN octet_length(space) > 44
      THEN to_hex(hashtextextended(space, 0)) ELSE space END), target, space);
  ELSIF NOT is_wanted AND guard IS NOT NULL THEN
    EXECUTE format('DROP TRIGGER %I ON %s', guard, target);
  END IF;
END $$;

CREATE FUNCTION shortcode._require_owner(target regclass) RETURNS text RETURN (
  SELECT shortcode._fail('42501', format('must be owner of table %s', target))
  FROM pg_class WHERE oid = target AND NOT pg_has_role(relowner, 'USAGE'));

-- Ownership comes before the lock, so that nobody can hold up a space that is not theirs.
CREATE FUNCTION shortcode._lock(space text, OUT place shortcode._places) LANGUAGE plpgsql AS $$
BEGIN
  PERFORM shortcode._require_owner(target) FROM shortcode._places
  JOIN shortcode._locate(shortcode._required(space, 'name')) USING (sequence);
  PERFORM pg_advisory_xact_lock(hashtext('shortcode space'), hashtext(space));
  SELECT p.* INTO place FROM shortcode._locate(space) JOIN shortcode._places AS p USING (sequence);
  PERFORM shortcode._require_owner(place.target);
END $$;

CREATE FUNCTION shortcode._define(space text, changes jsonb, target regclass, schema name)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old shortcode._places := shortcode._lock(space);
  built_in regclass := 'shortcode.links';
  is_new boolean := old.target IS NULL OR (old.target = built_in AND target <> built_in) IS TRUE;
  stored shortcode._settings := CASE WHEN NOT is_new THEN shortcode._locate(space) END;
  settings jsonb := shortcode._apply(coalesce(stored.settings, shortcode._defaults()), changes);
  symbols text := shortcode._symbols(settings ->> 'alphabet');
  needs_case boolean := shortcode._fold(symbols) ~ '(.).*\1';
  code name := coalesce(changes ->> 'code_column',
                        CASE WHEN is_new THEN 'code' ELSE old.code_column END);
  s shortcode._space;
BEGIN
  IF octet_length(space) NOT BETWEEN 1 AND 63 THEN
    RAISE 'a space''s name must have 1 to 63 bytes' USING ERRCODE = '22023';
  ELSIF NOT is_new AND (target <> old.target OR code <> old.code_column) THEN
    RAISE 'space "%" already exists, on column "%" of table %', space, old.code_column, old.target
      USING ERRCODE = '42710', HINT = 'To move it, call shortcode.drop_space first.';
  ELSIF code IN (settings ->> 'url_column', settings ->> 'scope_column')
        OR settings ->> 'url_column' = settings ->> 'scope_column' THEN
    RAISE 'code_column, url_column and scope_column must differ' USING ERRCODE = '22023';
  ELSIF is_new THEN
    IF old.target = built_in THEN
      LOCK shortcode.links IN SHARE ROW EXCLUSIVE MODE;
      PERFORM shortcode._fail('55000', 'the built-in space cannot be replaced while it has rows')
      FROM shortcode.links LIMIT 1;
    END IF;
    IF target IS NULL THEN
      settings := settings || jsonb_build_object('ignore_case', coalesce(
        (changes ->> 'ignore_case')::bool, NOT needs_case AND changes ->> 'alias_pattern' IS NULL));
      target := shortcode._make_table(format('%I.%I', schema, space), code, settings);
    END IF;
    PERFORM shortcode._require_owner(target);
    stored.sequence := shortcode._make_counter(target, code);
  END IF;

  s := shortcode._inspect(
    (space, stored.sequence, settings, NULL, stored.counted_at, stored.occupied), NULL);
  IF needs_case AND s.ignore_case THEN
    RAISE 'alphabet has both cases, but table % ignores case', s.target USING ERRCODE = '22023';
  ELSIF s.max_length < (settings ->> 'min_length')::integer THEN
    RAISE 'min_length is more than column "%" can hold', s.code USING ERRCODE = '22023';
  ELSIF (settings -> 'guard')::boolean AND (s.target = built_in OR EXISTS (
    SELECT FROM pg_partition_tree(s.target) JOIN pg_partitioned_table ON partrelid = relid
    JOIN pg_attribute ON attrelid = relid AND attnum = ANY (partattrs) AND attname = s.code)) THEN
    RAISE 'guard cannot serve shortcode.links, or partitions by code' USING ERRCODE = '0A000';
  END IF;
  -- From now on a new index changes nothing, and a renamed column brings no expired link back.
  settings := settings || jsonb_strip_nulls(
    jsonb_build_object('ignore_case', s.ignore_case, 'expires_column', s.expiry));

  IF EXISTS (SELECT FROM unnest('{alphabet,min_length,max_length,max_fill}'::text[]) AS key
             WHERE settings -> key IS DISTINCT FROM stored.settings -> key) THEN
    s.counted_at := coalesce(pg_sequence_last_value(s.sequence), 0);
    EXECUTE format($count$
      SELECT array_agg(coalesce(count, 0) ORDER BY n) FROM generate_series(1, $1) AS n LEFT JOIN (
        SELECT length(%1$I), count(*) FROM %2$s WHERE ltrim(%1$I COLLATE "C", $2) = '' GROUP BY 1
      ) AS counts (n, count) USING (n) $count$, s.code, s.source) INTO s.occupied
    USING s.max_length, CASE WHEN NOT s.ignore_case THEN symbols
      ELSE upper(symbols COLLATE "C") || lower(symbols COLLATE "C") END;
  END IF;
  INSERT INTO shortcode._settings
  VALUES (space, s.sequence, settings, s.fragments, s.counted_at, s.occupied)
  ON CONFLICT (name) DO UPDATE SET (sequence, settings, fragments, counted_at, occupied)
    = (s.sequence, excluded.settings, s.fragments, s.counted_at, s.occupied);
  IF s.target = built_in THEN RETURN; END IF;
  EXECUTE format('COMMENT ON SEQUENCE %s IS %L', s.sequence,
                 'shortcode space ' || jsonb_build_object(space, settings)::text);
  PERFORM shortcode._set_guard(space, s.target, (settings -> 'guard')::boolean);
END $$;

CREATE FUNCTION shortcode.drop_space(name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old shortcode._places := shortcode._lock(name);
BEGIN
  IF old.target = 'shortcode.links'::regclass THEN
    RAISE 'the built-in space "links" cannot be dropped' USING ERRCODE = '55000';
  END IF;
  DELETE FROM shortcode._settings AS s WHERE s.name = drop_space.name;
  IF old.target IS NOT NULL THEN
    PERFORM shortcode._set_guard(name, old.target, false);
    EXECUTE format('DROP SEQUENCE %s', old.sequence);
  ELSIF NOT FOUND THEN
    RAISE 'space "%" does not exist', left(name, 63) USING ERRCODE = '42704';
  END IF;
END $$;

---- What applications call. These bodies are parsed now, so no later search_path affects them.

CREATE FUNCTION shortcode.insert_link(url text, alias text = NULL, expires_at timestamptz = NULL,
                                      space text = 'links') RETURNS text
RETURN shortcode._insert_link(shortcode._open(space, '{SELECT,INSERT}'),
                              shortcode._required(url, 'url'), alias, expires_at);

CREATE FUNCTION shortcode.insert_links(urls text[], expires_at timestamptz = NULL,
  space text = 'links') RETURNS TABLE (ord bigint, url text, code text) LANGUAGE sql
AS $$SELECT * FROM shortcode._insert_links(shortcode._open($3, '{SELECT,INSERT}'), $1, $2)$$;

CREATE FUNCTION shortcode.resolve_link(code text, space text, scope text) RETURNS text STABLE
RETURN CASE WHEN code IS NOT NULL AND space IS NOT NULL
            THEN shortcode._find(shortcode._open(space, '{SELECT}'), code, scope, true) END;

CREATE FUNCTION shortcode.resolve_link(code text, space text = 'links') RETURNS text STABLE STRICT
RETURN shortcode.resolve_link(code, space, NULL);

CREATE FUNCTION shortcode.find_code(typed text, space text = 'links', scope text = NULL)
RETURNS text STABLE RETURN CASE WHEN typed IS NOT NULL AND space IS NOT NULL
  THEN shortcode._find(shortcode._open(space, '{SELECT}'), typed, scope, false) END;

CREATE FUNCTION shortcode.insert_row(space text, fields jsonb = '{}') RETURNS text
RETURN shortcode._insert(shortcode._open(space, '{SELECT,INSERT}'), fields);

CREATE FUNCTION shortcode.next_code(space text) RETURNS text
RETURN shortcode._free_code(shortcode._open(space, '{SELECT,INSERT}'), '{}');

CREATE FUNCTION shortcode.define_space(name text, settings jsonb = '{}') RETURNS void
RETURN shortcode._define(name, settings, CASE jsonb_typeof(settings -> 'target')
  WHEN 'string' THEN (settings ->> 'target')::regclass END, current_schema());

CREATE FUNCTION shortcode._spaces() RETURNS TABLE (name text, target regclass, settings jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  claim text;
BEGIN
  FOR claim IN SELECT to_json(s.name)::text FROM shortcode._settings AS s UNION
    SELECT substring(description FROM '^shortcode space \{("([^"\\]|\\.)*"):') COLLATE "C"
    FROM pg_description WHERE objoid >= 16384 UNION SELECT '"links"'
  LOOP
    BEGIN
      RETURN QUERY SELECT s.name COLLATE "default", p.target, jsonb_build_object('target', p.target,
        'code_column', code_column, 'blocked', shortcode.default_blocked()) || s.settings
      FROM shortcode._locate(claim::jsonb ->> 0) AS s JOIN shortcode._places AS p USING (sequence)
      WHERE has_column_privilege(p.target, code_column, 'SELECT');
    EXCEPTION WHEN data_exception OR object_not_in_prerequisite_state THEN
      NULL;  -- a broken or contested comment, which any role can write, must not close the view
    END;
  END LOOP;
END $$;

CREATE VIEW shortcode.spaces AS
SELECT name, target, each.*, settings FROM shortcode._spaces(), jsonb_to_record(settings) AS each (
  code_column name, url_column name, strategy text, alphabet text, min_length integer,
  max_length integer, max_fill float8, max_attempts integer, reserved text[], blocked text[],
  schemes text[], reuse boolean, node integer, nodes integer, block_size bigint, epoch timestamptz);

PERFORM shortcode._revoke_all(oid::regclass::text, relacl, relowner) FROM pg_class
WHERE relnamespace = 'shortcode'::regnamespace AND relkind IN ('r', 'v', 'S');
PERFORM shortcode._revoke_all('SCHEMA shortcode', nspacl, nspowner) FROM pg_namespace
WHERE nspname = 'shortcode';
GRANT USAGE ON SCHEMA shortcode TO PUBLIC;
GRANT SELECT ON shortcode.spaces, shortcode._places TO PUBLIC;
GRANT SELECT, INSERT, UPDATE, DELETE ON shortcode._settings TO PUBLIC;  -- under its policies
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA shortcode TO PUBLIC;

EXECUTE string_agg(format('ALTER FUNCTION %s SET SCHEMA %I', oid::regprocedure, home), ';')
FROM pg_proc WHERE pronamespace = 'shortcode'::regnamespace AND proname ~ '^(insert|resolve)_link';
PERFORM set_config('search_path', original_path, true);
END $portable$;
