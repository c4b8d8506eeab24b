-- Growth under hash and pool, and resync.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/growth.sql
SELECT plan(9);

-- At these fills five clashes in a row have odds below one in a hundred million.
SELECT gives(format($$SELECT shortcode.create_space('s', min_length => 2, strategy => %L);
                      SELECT %s; SELECT lengths()$$, strategy, call),
  '2:10 3:327 4:63', format('%s, %s: each length takes max_fill of its codes', strategy, call))
FROM unnest(ARRAY['random', 'hash', 'pool']) AS strategy,
     unnest(ARRAY[$$make_links('s', 400)$$, $$insert_links(urls(400), space => 's')$$]) AS call;

SELECT shortcode.create_space('s', alphabet => 'base36', min_length => 2, max_fill => 0.1);
INSERT INTO s (code, url) SELECT all_codes('0123456789abcdefghijklmnopqrstuvwxyz', 2), url(0);
SELECT shortcode.resync('s');
SELECT is(next_length(), 3, 'resync counts imported rows');
DELETE FROM s;
SELECT shortcode.resync('s');
SELECT is(next_length(), 3, 'and former codes');
DELETE FROM shortcode.history;
SELECT shortcode.resync('s');
SELECT is(next_length(), 2, 'resync goes back to a length with room');

SELECT * FROM finish();
ROLLBACK;
