-- Reading codes as people type them: parse_code, and the lookups of a space with a format.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(92);

SELECT shortcode.define_space('coded');
CREATE TABLE plain (code varchar(16) PRIMARY KEY, url text);
CREATE TABLE secured (LIKE coded INCLUDING ALL);
ALTER TABLE secured ENABLE ROW LEVEL SECURITY;
CREATE VIEW spaces (space) AS VALUES ('coded'), ('plain'), ('secured');
SELECT shortcode.define_space(space, jsonb_build_object('target', space, 'alphabet', 'crockford',
                                                        'format', 'SUMMER-####-###?')),
       insert_link(url(1), 'SUMMER-K7MQ-2X0T', space => space),
       insert_link(url(2), 'ALUM15', space => space)
FROM spaces;

CREATE FUNCTION readings(typed text, space text) RETURNS text
  RETURN (shortcode.parse_code(typed, space), shortcode.find_code(typed, space),
          resolve_link(typed, space))::text;

SELECT is(readings(typed, space), '(SUMMER-K7MQ-2X0T,SUMMER-K7MQ-2X0T,https://example.com/1)',
  label(format('%s: %L', space, typed)))
FROM spaces, unnest(ARRAY['SUMMER-K7MQ-2X0T', 'summer k7mq 2xot', 'K7MQ2X0T', 'k7-mq2-x0t',
  U&'SUMMER\2013K7MQ\20132X0T', U&'SUMMER-K7MQ-2X0T\00A0', U&'K7MQ\00A02X0T',
  U&'\202AK7MQ-2X0T\202C']) AS typed;

SELECT is(readings(typed, space), '(,,)', label(format('%s: %L', space, left(typed, 20))))
FROM spaces, unnest(ARRAY['', '%', '-', 'SUMMER', 'WINTER-K7MQ-2X0T', 'K7MQ2X0', 'K7MQ2X0TT',
  'K7MQ2XÖT', repeat('K', 10000), repeat(' -', 5000), NULL]) AS typed;

SELECT is(readings('zzzz zzzc', space), '(SUMMER-ZZZZ-ZZZC,,)', space || ': right, but unknown')
FROM spaces;
SELECT is(readings('k7mq 2x0t.', space), '(,SUMMER-K7MQ-2X0T,https://example.com/1)',
  space || ': pasted from a sentence') FROM spaces;
SELECT is(readings('alum15 ', 'coded'), '(,ALUM15,https://example.com/2)', 'an alias');

SELECT is(count(*) FILTER (WHERE shortcode.parse_code(typed, 'coded') IS NULL) || '/' || count(*),
  '248/248', 'one wrong symbol')
FROM generate_series(1, 8) AS at, all_codes('0123456789ABCDEFGHJKMNPQRSTVWXYZ', 1) AS symbol,
  overlay('K7MQ2X0T' PLACING symbol FROM at) AS typed
WHERE typed <> 'K7MQ2X0T';
SELECT is(shortcode.parse_code(typed, 'coded'), NULL, 'the swap ' || typed)
FROM generate_series(1, 7) AS at,
  overlay('K7MQ2X0T' PLACING reverse(substr('K7MQ2X0T', at, 2)) FROM at) AS typed;

SELECT insert_link(url(3), 'K7MQ2X0T', space => 'coded');
SELECT is(resolve_link('k7mq2x0t', 'coded'), url(3), 'an alias wins over the forgiving reading');

SELECT shortcode.define_space('s', '{"reserved": ["abc"], "blocked": ["abc"]}');
SELECT insert_link(url(1), 'k7mi2x', space => 's'), insert_link(url(2), space => 's');
SELECT is(readings('K7M12X', 's'), '(k7mi2x,,)', 'with no format, lookups forgive no look-alike');
SELECT shortcode.define_space('s', '{"format": "*"}');
SELECT is(readings('K7M12X', 's'), '(k7mi2x,k7mi2x,https://example.com/1)', 'with *, they do');
SELECT is(shortcode.parse_code('ABC', 's'), 'abc', 'no word list or length setting is read');

CREATE TABLE sites (site int, code :code_type, url text, PRIMARY KEY (site, code));
SELECT shortcode.define_space('sites', '{"target": "sites", "scope_column": "site",
                                         "format": "go-###"}');
INSERT INTO sites VALUES (1, 'go-abc', url(1));
SELECT is((resolve_link('A B C', 'sites', '1'), resolve_link('A B C', 'sites', '2'))::text,
  '(https://example.com/1,)', 'the reading keeps to its scope');

SELECT is(readings('ｓｕｍｍｅｒ－Ｋ７ＭＱ－٢Ｘ۰Ｔ', 'coded'), readings('SUMMER-K7MQ-2X0T', 'coded'),
  'full-width characters and Arabic-Indic digits');

-- Golden check symbols, for each kind of alphabet size. Only the right last symbol is accepted.
SELECT gives(format($$SELECT shortcode.define_space('c', jsonb_build_object('alphabet', %L::text,
      'format', '*?'));
    SELECT string_agg(DISTINCT shortcode.parse_code(left(%L, -1) || chr(last), 'c'), ' ')
    FROM generate_series(48, 122) AS last WHERE chr(last) ~ '[0-9A-Za-z]'$$, alphabet, code),
  code, alphabet || ': ' || code)
FROM (VALUES
  ('crockford', 'K7MQ2X0T'), ('crockford', '00000000'), ('crockford', 'ZZZZZZZC'),
  ('crockford', '12'), ('unambiguous', 'k7mq2xy'), ('base36', 'k7mq2xw'), ('base62', 'K7mq2X2'),
  ('symbols:0123456789', '123455'), ('symbols:0123456789', '908179'),
  ('symbols:0123456789', '0000003'), ('symbols:abc', 'abcabc'),
  ('symbols:0123456789abcdef', 'c0ffeee'), ('symbols:abcdefghijklmnopqrstuvwxyz', 'summers')
) AS golden (alphabet, code);

SELECT fails($$SELECT shortcode.parse_code('a', 'nowhere')$$, '42704', 'nowhere');

SELECT * FROM finish();
ROLLBACK;
