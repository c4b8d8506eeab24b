-- "schemes": ["*"].
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(29);

SELECT shortcode.define_space('links', '{"schemes": ["*"]}');
SELECT gives(format('SELECT resolve_link(insert_link(%L))', url), url)
FROM unnest(ARRAY['myapp://open/item/7', 'com.example.app:/callback', 'spotify:track:4uLU',
                  'tel:112', 'mailto:a@example.com', url(1)]) AS url;
SELECT fails(format('SELECT insert_link(%L)', url), '22023', fragment) FROM (VALUES
  ('javascript:alert(1)', 'javascript'), (' VBScript:x', 'VBScript'), ('data:text/html,a', 'data'),
  ('blob:https://example.com/1', 'blob'), ('FILE:///etc/hosts', 'FILE'),
  (E'java\tscript:alert(1)', 'control'), ('example.com/page', 'no scheme'),
  ('example.com:8080', 'no scheme'), ('localhost:3000', 'no scheme'),
  ('intranet:8080/page', 'no scheme'), ('C:\page.html', 'no scheme'), ('https://', 'no host')
) AS cases (url, fragment);
SELECT matches(
  outcome(format($$SELECT shortcode.define_space('links', '{"schemes": ["%s"]}');
    SELECT insert_link('%s:x')$$, allowed, scheme)),
  '^ERROR 22023: .*can run code or read a visitor''s data[. |]*$',
  format('%s under %s: the cause, and no hint', scheme, allowed))
FROM unnest('{JavaScript,vbscript,data,blob,file}'::text[]) AS scheme,
     unnest('{https,*}'::text[]) AS allowed;
SELECT gives($$SELECT shortcode.define_space('links', '{"schemes": ["*", "file"]}');
  SELECT resolve_link(insert_link('file:///srv/a'))$$, 'file:///srv/a', 'a name beside it counts');

SELECT * FROM finish();
ROLLBACK;
