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

