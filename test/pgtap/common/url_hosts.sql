-- Characters beyond ASCII in a host, as they are and percent-encoded.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(77);

CREATE FUNCTION spellings(host text) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT format('https://%s/', unnest(ARRAY[
    host, regexp_replace(encode(convert_to(host, 'UTF8'), 'hex'), '..', '%\&', 'g')]))
$$;

SELECT fails(format('SELECT insert_link(%L)', url), '22023', 'character U+' || point)
FROM unnest('{200E,202C,2066,061C,200C,200D,3164,3000,FE55,FF0F,2100,2488,00B4,E000,E0041,10FFFF}'
            ::text[]) AS point,
     spellings('exa' || unistr('\+' || lpad(point, 6, '0')) || 'mple.com') AS url;

SELECT fails(format('SELECT insert_link(%L)', url), '22023', 'character U+' || point) FROM (VALUES
  (U&'\200Eexample.com', '200E'), (U&'example.com\202C', '202C'),
  (U&'\0628\200D\0628.example', '200D'), (U&'\0628\200C.example', '200C'),
  (U&'\200C\0628.example', '200C'), (U&'\0915\200D\0937.example', '200D'),
  (U&'\0915\094D\200D\200D.example', '200D'), (U&'\+01F468\200D\+01F469.example', '200D')
) AS cases (host, point), spellings(host) AS url;

SELECT fails(format('SELECT insert_link(%L)', 'https://' || host), '22023', 'malformed')
FROM unnest('{a%2Fb,a%00,a%E2%80,a%4,a%25,%C2%AD}'::text[]) AS host;

SELECT gives(format('SELECT resolve_link(insert_link(%L))', url), url, 'kept: ' || name) FROM (VALUES
  ('Persian', U&'\0646\0627\0645\0647\200C\0627\06CC.example'),
  ('Sinhala', U&'\0DC1\0DCA\200D\0DBB\0DD3.example'),
  ('Hindi', U&'\0915\094D\200C\0937.example'),
  ('Malayalam', U&'\0D28\0D4D\200D.example'),
  ('Hebrew', U&'\05D0\05D1.example'),
  ('an emoji', U&'\+01F600.example'),
  ('an emoji with a variation selector', U&'i\2764\FE0F.example'),
  ('full-width letters', U&'\FF21\FF0D\FF42\FF0Eexample'),
  ('an ideographic stop', U&'\4F8B\3048\3002example'),
  ('a soft hyphen', U&'exa\00ADmple.com'),
  ('a sign that becomes letters', U&'a\2122.example')
) AS cases (name, host), spellings(host) AS url;
SELECT gives(format('SELECT resolve_link(insert_link(%L))', url), url, 'a path may hold them')
FROM concat('https://example.com/', U&'\200E\200D\2100') AS url;

SELECT * FROM finish();
ROLLBACK;
