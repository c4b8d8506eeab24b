-- insert_link on the built-in space.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(16);

SELECT insert_link('https://example.com/long/path') AS code \gset
SELECT matches(:'code'::text, '^[a-km-np-z2-9]{6}$', 'a code has six unambiguous symbols');
SELECT results_eq(
  'SELECT code::text COLLATE "default", url, created_at, expires_at, reusable FROM shortcode.links',
  format($$VALUES (%L, 'https://example.com/long/path', now(), NULL::timestamptz, false)$$,
    :'code'),
  'the row is stored');
SELECT isnt(insert_link('https://example.com/long/path'), :'code', 'the same URL gets a new code');
SELECT gives($$SELECT resolve_link(capitals(insert_link(url(1))))$$, url(1));
SELECT gives($$SELECT resolve_link(insert_link(space => 'links', expires_at => NULL, alias => NULL,
                                               url => url(1)))$$, url(1));
SELECT gives($$SET LOCAL search_path = '';
  SELECT public.resolve_link(public.insert_link('http://a.b'))$$,
  'http://a.b');
SELECT gives($$CREATE TABLE links (other int); SELECT resolve_link(insert_link(url(1)))$$, url(1));

SELECT fails($$SELECT insert_link(NULL)$$, '22004', 'url');
SELECT fails($$SELECT insert_link(url(1), space => NULL)$$, '22004', 'space');
SELECT fails(format('SELECT insert_link(url(1), space => %L)', name), '42704')
FROM unnest(ARRAY['nowhere', 'LINKS', '', repeat('x', 1000)]) AS name;
SELECT fails($$SET TRANSACTION READ ONLY; SELECT insert_link(url(1))$$, '25006');

SELECT gives($$SELECT shortcode.define_space('links', '{"alphabet": "symbols:0123456789",
  "min_length": 9}');
  SELECT insert_link(url(1)) ~ '^[0-9]{9}$'$$, 'true', 'the built-in space can be altered');

SELECT fails($$SELECT shortcode.drop_space('links')$$, '55000', 'built-in');

SELECT * FROM finish();
ROLLBACK;
