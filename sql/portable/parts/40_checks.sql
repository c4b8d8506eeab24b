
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
    @CHARACTERS Skipped@
  ;
  refused CONSTANT text :=
    @CHARACTERS Spaces Formatting Punctuation NoText@
  ;
  viramas CONSTANT text :=
    @CHARACTERS Viramas@
  ;
  cursive CONSTANT text :=
    @CHARACTERS Cursive@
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
