-- insert_link on the built-in space.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(35);

SELECT insert_link('https://example.com/long/path') AS code \gset
SELECT matches(:'code'::text, '^[a-km-np-z2-9]{6}$', 'a code has six unambiguous symbols');
SELECT results_eq('SELECT code::text, url, created_at, expires_at, reusable FROM shortcode.links',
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

SELECT fails(change || '; SELECT ' || call, '55000', 'create_space')
FROM unnest(ARRAY[
  'ALTER TABLE shortcode.links ADD clicks int',
  'ALTER TABLE shortcode.links DROP created_at',
  'ALTER TABLE shortcode.links ENABLE ROW LEVEL SECURITY',
  'CREATE TRIGGER own BEFORE UPDATE ON shortcode.links
     FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()']) AS change,
  unnest(ARRAY['insert_link(url(1))', 'insert_links(urls(2))',
    $$shortcode.insert_row('links')$$]) AS call;
SELECT gives(format('ALTER TABLE shortcode.links ADD clicks int; SELECT resolve_link(%L)', :'code'),
  'https://example.com/long/path', 'an altered table still resolves');
SELECT gives($$ALTER TABLE shortcode.links ADD clicks int; ALTER TABLE shortcode.links DROP clicks;
  SELECT resolve_link(insert_link(url(1)))$$, url(1), 'undoing the change mends it');
SELECT gives($$CREATE TABLE clicks (code shortcode REFERENCES shortcode.links);
  SELECT resolve_link(insert_link(url(1)))$$, url(1), 'a foreign key to it is no change');
SELECT gives($$SELECT shortcode.alter_space('links', alphabet => 'symbols:0123456789',
  min_length => 9);
  SELECT insert_link(url(1)) ~ '^[0-9]{9}$'$$, 'true', 'the built-in space can be altered');

SELECT fails($$SELECT shortcode.drop_space('links')$$, '55000', 'built-in');
CREATE TABLE mine (code shortcode PRIMARY KEY, url text, clicks int DEFAULT 0);
SELECT fails($$SELECT shortcode.create_space('links', 'mine')$$, '55000', 'has rows');
DELETE FROM shortcode.links;
SELECT shortcode.create_space('links', 'mine');
SELECT gives($$SELECT insert_link(url(1), 'own');
  SELECT concat(mine, resolve_link('OWN')) FROM mine$$,
  '(own,https://example.com/1,0)https://example.com/1', 'a table of your own replaces it');
SELECT fails($$SELECT shortcode.create_space('links', 'mine')$$, '42710');
SELECT gives($$SELECT shortcode.drop_space('links'); SELECT insert_link(url(1));
  SELECT count(*) FROM shortcode.links$$, '1', 'dropping the replacement brings it back');

SELECT * FROM finish();
ROLLBACK;
