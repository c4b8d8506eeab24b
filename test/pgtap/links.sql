-- The built-in table must keep its shape, and create_space can replace it.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(19);

SELECT insert_link('https://example.com/long/path') AS code \gset
-- As under a release that let these changes through.
ALTER EVENT TRIGGER shortcode_after_change DISABLE;
SELECT fails(change || '; SELECT ' || call, '55000', 'has been altered')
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
ALTER EVENT TRIGGER shortcode_after_change ENABLE;
SELECT gives($$CREATE TABLE clicks (code shortcode REFERENCES shortcode.links);
  SELECT resolve_link(insert_link(url(1)))$$, url(1), 'a foreign key to it is no change');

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
