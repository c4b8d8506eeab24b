-- The scrambled strategy, and FF1.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(14);

-- There is no smaller domain than a million. Inverting every value proves a permutation.
SELECT is(count(*) FILTER (WHERE shortcode.unscramble(
    shortcode.scramble(n, nist_key(), 6, 'symbols:0123456789'), nist_key(),
      'symbols:0123456789') = n),
  1000000::bigint, 'unscramble inverts scramble over a whole domain')
FROM (SELECT generate_series(0, 999999)) AS numbers (n);

CREATE FUNCTION scrambled(name text, settings text = 'key => nist_key()') RETURNS text
RETURN format(
  $$SELECT shortcode.create_space(%L, strategy => 'scrambled', %s);$$, name, settings);

SELECT gives(scrambled('s', $$key => nist_key(), min_length => 4, max_fill => 0.000005,
  blocked => '{}'$$) ||
  $$SELECT make_links('s', 100); SELECT insert_links(urls(100), space => 's');
    SELECT string_agg(format('%s:%s-%s', length, min, max), ' ' ORDER BY length)
    FROM (SELECT length(code), min(n), max(n)
      FROM s, shortcode.unscramble(code::text, nist_key()) AS n
          GROUP BY 1) AS bands$$,
  '4:0-4 5:5-171 6:172-199', 'it grows by max_fill, and the number keeps counting');
SELECT gives(scrambled('a', 'key => NULL') || scrambled('b', 'key => NULL') ||
  $$SELECT make_links('a', 3) = make_links('b', 3)$$, 'false', 'two spaces get different keys');
SELECT gives(
  (SELECT string_agg(scrambled('n' || node, format(
     'key => nist_key(), min_length => 4, max_fill => 0.001,
      nodes => 3, block_size => 7, node => %s', node)), '')
   FROM generate_series(0, 2) AS node) ||
  $$SELECT count(DISTINCT code)
    FROM generate_series(0, 2) AS n, shortcode.lease('n' || n, 2000) AS code$$,
  '6000', 'nodes that share a key never clash');

SELECT gives(scrambled('s') || $$
  INSERT INTO s (code, url) SELECT shortcode.scramble(n, nist_key(), 6), url(0)
  FROM generate_series(0, 999) AS n;
  $$ || catch_up || $$SELECT shortcode.unscramble(insert_link(url(1), space => 's'), nist_key())$$,
  '1000', description)
FROM (VALUES ('', 'it steps over imported codes'),
             ($$SELECT shortcode.resync('s');
               DELETE FROM s;$$, 'resync passes them')) AS cases (catch_up, description);

SELECT fails(scrambled('s', settings), '22023', named) FROM (VALUES
  ('min_length => 3', 'min_length'), ($$alphabet => 'symbols:01', min_length => 19$$, 'min_length'),
  ('nodes => 2', 'key')) AS cases (settings, named);
SELECT gives(scrambled('s', settings) || $$SELECT length(insert_link(url(1), space => 's'))$$,
  expected, settings)
FROM (VALUES ($$alphabet => 'symbols:01', min_length => 20$$, '20'), ('min_length => 32', '32'),
             ($$key => sha256('')$$, '6'), ('max_fill => 1e-300', '32')) AS cases (settings,
               expected);
SELECT fails(scrambled('s', 'key => nist_key(), min_length => 4, max_length => 4,
                             nodes => 2, node => 1, block_size => 1048575') ||
  $$SELECT make_links('s', 2)$$, '2200H', 'full', 'the domain can run out');

SELECT * FROM finish();
ROLLBACK;
