-- Which URLs are stored, and how.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(78);

SELECT gives(format('SELECT resolve_link(insert_link(%L))', url), url, 'kept: ' || url)
FROM unnest(ARRAY[
  'https://example.com/a%20b?q=c+d%2Be#f', 'https://example.com/?x[]=1&x[]=2',
  'https://example.com/it''s;a,b', 'https://bücher.example/straße', 'https://my_host.example:8443',
  'HTTPS://Example.com/Path', 'http://localhost', 'http://[::1]:8080/', 'http://192.0.2.1:80/',
  'https://user:secret@example.com/', 'https://example.com/a/../b/./c', 'https://example.com?q',
  'https://example.com/100%', 'https://example.com/a b', 'https://例え.example/😀',
  'https://example.com/"{\}"$1%s', 'https://example.com/end.', long_url(30000), long_url(65536),
  'http://127.1/', 'http://0x7F.0377.0.1./', 'http://4294967295', 'http://[::ffff:192.0.2.1]/',
  'http://1.example/', 'https://example.com./', 'https://example.com:/', 'https://example.com/https://example.org'
]) AS url;

SELECT gives(format('SELECT resolve_link(insert_link(%L))', padding || url(1) || padding), url(1),
  'trimmed: ' || to_json(padding))
FROM unnest(ARRAY[' ', E'\n', E'\r\n', E' \t ', U&'\00A0']) AS padding;
SELECT gives($$SELECT length(resolve_link(insert_link(' ' || long_url(65536) || ' ')))$$, '65536');

SELECT fails(format('SELECT insert_link(%L)', url), state, cause) FROM (VALUES
  ('example.com/page', '22023', 'Start it with a scheme'),
  ('//example.com/page', '22023', 'no scheme'),
  ('example.com:8080/page', '22023', 'no scheme'),
  ('example.com/?next=https://example.org', '22023', 'no scheme'),
  ('javascript:alert(1)', '22023', 'scheme "javascript"'),
  ('JaVaScRiPt:alert(1)', '22023', 'scheme "JaVaScRiPt"'),
  (' data:text/html,hello', '22023', 'scheme "data"'),
  ('mailto:a@example.com', '22023', 'http, https'),
  ('httpss://example.com', '22023', 'scheme "httpss"'),
  ('https://', '22023', 'no host'),
  ('https:/page', '22023', 'no host'),
  ('https:///page', '22023', 'no host'),
  ('https://?q', '22023', 'no host'),
  ('https://exa mple.com/', '22023', 'malformed'),
  ('https://example.com:99999/', '22023', 'malformed'),
  ('https://[::1/', '22023', 'malformed'),
  ('http://https://example.com/page', '22023', 'second scheme'),
  ('https://https//example.com', '22023', 'second scheme'),
  ('https://htps://example.com', '22023', 'second scheme'),
  ('https://.', '22023', 'malformed'),
  ('https://example..com/', '22023', 'malformed'),
  ('https://example,com/', '22023', 'malformed'),
  ('https://192.0.2.256/', '22023', 'not an IPv4 address'),
  ('https://1.2.3.4.5/', '22023', 'not an IPv4 address'),
  ('https://1.2.3.08/', '22023', 'not an IPv4 address'),
  ('https://4294967296/', '22023', 'not an IPv4 address'),
  ('https://example.0x1/', '22023', 'not an IPv4 address'),
  ('https://[1::2::3]/', '22023', 'not an IPv6 address'),
  ('https://' || repeat('a', 64) || '.example', '22023', 'longer than 63'),
  ('https://' || repeat('a.', 126) || 'com', '22023', 'longer than 253'),
  ('https://example.com:0/', '22023', 'port is not a number from 1 to 65535'),
  (E'https://example.com/\r\nSet-Cookie: a=b', '22023', 'control character'),
  (E'https://example.com/a\tb', '22023', 'control character'),
  (E'https://example.com/\x7f', '22023', 'control character'),
  (E'\x01https://example.com/', '22023', 'control character'),
  ('', '22023', 'empty'),
  (E' \n', '22023', 'empty'),
  (long_url(65537), '54000', '65536'),
  ('https://example.com/' || repeat('é', 33000), '54000', 'too long')
) AS cases (url, state, cause);

SELECT fails($$SELECT insert_links('{http://https/a,http://https//a}')$$, '22023', 'element 2');

SELECT shortcode.define_space('links', '{"schemes": ["https", "mailto", "MyApp://"]}');
SELECT gives(format('SELECT resolve_link(insert_link(%L))', url), url, 'an added scheme: ' || url)
FROM unnest(ARRAY['mailto:a@example.com', 'myapp://open?id=1', 'MYAPP:open']) AS url;
SELECT fails($$SELECT insert_link('http://example.com')$$, '22023', 'scheme "http"');
SELECT fails($$SELECT insert_link(E'mailto:a\nb')$$, '22023', 'control character');

SELECT * FROM finish();
ROLLBACK;
