-- A host is read as a browser reads it.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(6);

SELECT fails(format('SELECT insert_link(%L)', url), state, cause) FROM (VALUES
  ('https://.', '22023', 'only dots'),
  ('https://example..com/', '22023', 'two dots in a row'),
  ('https://example,com/', '22023', 'a character that no host name can have'),
  ('https://192.0.2.256/', '22023', 'not an IPv4 address'),
  ('https://[1::2::3]/', '22023', 'not an IPv6 address'),
  ('https://' || repeat('a', 64) || '.example', '22023', 'longer than 63')
) AS cases (url, state, cause);

SELECT * FROM finish();
ROLLBACK;
