-- A host is read as a browser reads it.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(3);

SELECT fails(format('SELECT insert_link(%L)', url), state, cause) FROM (VALUES
  ('https://.', '22023', 'only dots'),
  ('https://example..com/', '22023', 'two dots in a row'),
  ('https://example,com/', '22023', 'a character that no host name can have')
) AS cases (url, state, cause);

SELECT * FROM finish();
ROLLBACK;
