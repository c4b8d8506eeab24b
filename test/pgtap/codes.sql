-- The functions that need no table.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(37);

SELECT gives('SELECT ' || expression, expected) FROM (VALUES
  ($$shortcode.encode(0)$$, '0'),
  ($$shortcode.encode(61)$$, 'Z'),
  ($$shortcode.encode(62)$$, '10'),
  ($$shortcode.encode(9223372036854775807)$$, 'aZl8N0y58M7'),
  ($$shortcode.encode(0, 'unambiguous')$$, 'a'),
  ($$shortcode.decode('0004c92')$$, '1000000'),
  ($$shortcode.decode(repeat('0', 254) || '1')$$, '1'),
  ($$shortcode.decode('ZZ', 'base36')$$, '1295'),
  ($$shortcode.unscramble('INA28Z', nist_key())$$, '0')
) AS cases (expression, expected);

SELECT setseed(0.5);
CREATE TABLE numbers AS
SELECT (random() * 2 ^ bits)::bigint AS n FROM generate_series(1, 62) AS bits, generate_series(1, 5)
UNION VALUES (0), (9223372036854775807);
SELECT is_empty($$SELECT n FROM numbers
  WHERE shortcode.encode(n, 'symbols:0123456789abcdef') <> to_hex(n)
  OR shortcode.encode(n, 'symbols:0123456789') <> n::text$$,
    'encode agrees with hexadecimal and decimal');
SELECT is_empty($$SELECT n, alphabet
  FROM numbers, unnest('{base62,base36,unambiguous,symbols:-_}'::text[]) AS alphabet
  WHERE shortcode.decode(shortcode.encode(n, alphabet), alphabet) <> n$$, 'decode inverts encode');
SELECT is_empty($$SELECT n, length FROM numbers, unnest('{13,14,32}'::int[]) AS length,
    unnest(ARRAY[nist_key(), substr(sha256(''), 9), sha256('')]) AS key
  WHERE shortcode.unscramble(shortcode.scramble(n, key, length), key) <> n$$,
  'unscramble inverts scramble, at every key size');

SELECT fails('SELECT shortcode.' || call, state, fragment) FROM (VALUES
  ('encode(-1)', '22023', 'negative'),
  ($$decode('aZl8N0y58M8')$$, '22003', 'bigint'), ($$decode(repeat('Z', 255))$$, '22003', 'bigint'),
  ($$decode('-1')$$, '22P02', '"-"'), ($$decode('')$$, '22P02', 'empty'),
  ($$decode('l', 'unambiguous')$$, '22P02', '"l"'),
  ('scramble(-1, nist_key(), 6)', '22023', 'negative'),
    ('scramble(1048576, nist_key(), 4)', '22003', 'fit'),
  ('scramble(1, nist_key(), 3)', '22023', 'length'),
    ('scramble(1, nist_key(), 256)', '22023', 'length'),
  ($$scramble(1, '', 6)$$, '22023', 'key'),
  ($$unscramble('abc', nist_key())$$, '22023', 'length'),
    ($$unscramble('abcde0', nist_key())$$, '22P02', '"0"'),
  ($$unscramble(repeat('a', 32), nist_key())$$, '22003', 'bigint')
) AS cases (call, state, fragment);

SELECT is(ARRAY[shortcode.canonical_url(url), shortcode.url_digest(url)::text],
          ARRAY[canonical, sha256(convert_to(canonical, 'UTF8'))::text],
            label('canonical form of ' || url))
FROM (VALUES
  ('HTTP://Example.COM:80', 'http://example.com/'),
  ('https://example.com:443?Q#F', 'https://example.com/?Q#F'),
  ('http://example.com:443/', 'http://example.com:443/'),
  ('https://example.com:8443', 'https://example.com:8443/'),
  ('https://User:Pass@Example.com/A/../%7e%7E', 'https://User:Pass@example.com/A/../%7e%7E'),
  ('https://BÜCHER.example/Ü', 'https://bÜcher.example/Ü'),
  ('http://[::ABCD]:80', 'http://[::abcd]/'),
  ('MAILTO:Someone@Example.com', 'mailto:Someone@Example.com'),
  ('', ''), ('Not a URL', 'Not a URL'), (repeat('X', 100000), repeat('X', 100000))
) AS cases (url, canonical);

SELECT * FROM finish();
ROLLBACK;
