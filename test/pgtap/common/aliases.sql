-- Codes that the caller chooses.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(29);

CREATE TABLE chosen AS SELECT alias, url(n), insert_link(url(n), alias) AS code
FROM unnest(ARRAY['0', '007', '7', '1e3', '1000', 'Promo', '-', 'my_Link-1', 'admins', 'Scunthorpe',
                  repeat('x', 255)]) WITH ORDINALITY AS given (alias, n);
SELECT is(ARRAY[code, resolve_link(alias)], ARRAY[alias, url], label('stored as typed: ' || alias))
FROM chosen;

SELECT fails(format('SELECT insert_link(url(0), %L)', alias), state, fragment) FROM (VALUES
  ('Promo', '23505', ''), ('promo', '23505', ''), ('Admin', '42939', '"Admin"'),
  ('my link', '22P02', '" "'), ('café', '22P02', '"é"'), ('a/b', '22P02', '"/"'),
  (' padded', '22P02', '" "'), ('end.', '22P02', '"."'), ('', '22P02', 'NULL'),
  (repeat('x', 256), '22001', '255')
) AS cases (alias, state, fragment);
SELECT is(resolve_link('PROMO'), url(6), 'the first owner keeps the alias');
SELECT fails($$SELECT insert_link(url(6), 'Promo')$$, '23505', '', 'even the same URL is refused');
SELECT fails($$SELECT insert_link(url(1), capitals(insert_link(url(2))))$$, '23505');
SELECT fails($$SELECT insert_link('example.com', 'free')$$, '22023');
SELECT fails($$SELECT spend_subtransactions(); SELECT insert_link(url(0), 'promo')$$, '23505');

SELECT shortcode.define_space('cased', '{"alphabet": "base62"}');
SELECT gives($$SELECT insert_link(url(1), 'Promo', space => 'cased'),
                      insert_link(url(2), 'promo', space => 'cased');
  SELECT ARRAY(SELECT resolve_link(c, 'cased') FROM unnest('{Promo,promo,PROMO}'::text[]) AS c)$$,
  ARRAY[url(1), url(2), NULL]::text, 'a text column heeds case');
SELECT fails($$SELECT insert_link(url(1), 'ADMIN', space => 'cased')$$, '42939');
SELECT fails($$SELECT insert_link(url(1), 'a b', space => 'cased')$$, '22P02');

SELECT * FROM finish();
ROLLBACK;
