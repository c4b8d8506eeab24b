-- Formats that users have stored. A change to any value here breaks their data.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(27);

SELECT is(shortcode._send('K7mq_-'), '\x4b376d715f2d'::bytea,
  'the binary form is the bytes of the text');
SELECT is(pg_column_size('K7mq_-'::shortcode), 10, 'the stored form adds only a header');
SELECT is(
  (SELECT string_agg(code, ' ' ORDER BY code::shortcode)
   FROM unnest('{z,B,a_,aA,a0,a-,a,_,9,10,0,-,abcdefghJ,ABCDEFGHi,abcdefgh}'::text[]) AS code),
  '- 0 10 9 _ a a- a0 a_ aA abcdefgh ABCDEFGHi abcdefghJ B z', 'the order');

CREATE TABLE parted (code shortcode) PARTITION BY HASH (code);
SELECT format(
  'CREATE TABLE part_%s PARTITION OF parted FOR VALUES WITH (MODULUS 8, REMAINDER %1$s)', n)
FROM generate_series(0, 7) AS n \gexec

-- These are PostgreSQL's hashes of the lower-case text, and those depend on the byte order.
SELECT CASE WHEN hashtext('a') <> 1075015857 THEN skip('not a little-endian machine')
ELSE gives(format(
  $$INSERT INTO parted VALUES (%L)
    RETURNING concat_ws(' ', shortcode._hash(code), shortcode._hash_extended(code, 42),
      tableoid::regclass)$$,
  code), expected, 'the hash, extended hash and partition of ' || code) END
FROM (VALUES
  ('a', '1075015857 6942402718208252407 part_6'),
  ('K7mq2X', '-2049579465 274040601196761997 part_1'),
  ('Promo_2026-x', '-1075968631 5832955900698286438 part_7'),
  (repeat('Z', 255), '348035927 -336758976597735751 part_0')
) AS cases (code, expected);

-- The codes below were worked out apart from the extension, from the definitions.
SELECT gives(format($$SELECT shortcode.create_space('s', strategy => %L, alphabet => %L,
  key => nist_key(), %s);
                      SELECT make_links('s', %s)$$, strategy, alphabet, settings,
                        cardinality(codes)),
  codes::text, format('%s in %s, %s', strategy, alphabet, settings))
FROM (VALUES
  ('counter', 'unambiguous', 'node => 0', '{aaaaaa,aaaaab,aaaaac}'::text[]),
  ('counter', 'base36', 'node => 0', '{000000,000001,000002}'),
  ('counter', 'base62', 'node => 1, nodes => 3, min_length => 1', '{4c92,4c93}'),
  ('scrambled', 'unambiguous', 'node => 0', '{ina28z,8zkbq7,7n8yt8}'),
  ('scrambled', 'base36', 'node => 0', '{eddi2c,h9h606,4vg80h}'),
  ('scrambled', 'base62', 'node => 0', '{1ifsQ1,TpW7Oe,ypl3w8}'),
  ('scrambled', 'unambiguous', 'node => 1, nodes => 3', '{wd5dfb}')
) AS cases (strategy, alphabet, settings, codes);

SELECT gives($$SELECT shortcode.create_space('s', strategy => 'counter', alphabet => 'base62',
    min_length => 1, node => 1, nodes => 3, reserved => '{}', blocked => '{}');
  SELECT count(*) FROM shortcode.lease('s', 998205); SELECT shortcode.next_code('s')$$,
  '8nP7', 'the 998,206th code of node 1');

SELECT gives(format($$SELECT shortcode.create_space('s', strategy => 'hash', alphabet => %L);
  SELECT concat_ws(' ', outcome('SELECT insert_link(''https://example.com'', space => ''s'')'),
    insert_link(url(0), %L, space => 's')
    IS NOT NULL, insert_link('https://example.com', space => 's'),
    insert_link('https://bücher.example/straße', space => 's'))$$, alphabet, plain),
  concat_ws(' ', plain, true, salted, accented), 'hash in ' || alphabet)
FROM (VALUES ('unambiguous', '52h4qz', 'u6uaq2', 'rbirme'),
  ('base36', '5vqdhz', 'ichzh4', 'urs8kk'),
             ('base62', 'quzTIb', 'yz5cYo', 'HgKvC4')) AS cases (alphabet, plain, salted, accented);
SELECT is(shortcode.url_digest('HTTPS://example.com:443'),
  '\x0f115db062b7c0dd030b16878c99dea5c354b49dc37b38eb8846179c7783e9d7'::bytea,
    'the digest in reuse indexes');
SELECT is(shortcode.scramble(123456789, nist_key(), 10, 'symbols:0123456789'), '2433477484',
  'NIST''s first FF1 sample');

SELECT shortcode.create_space('flakes', strategy => 'snowflake');
SELECT is(shortcode.snowflake_parts(code, 'flakes')::text, parts, 'the snowflake ' || code)
FROM (VALUES
  ('aaaaaaaaaaaaa', '("2026-01-01 00:00:00+00",0,0)'),
  ('aaawvf282afah', '("2026-01-02 00:00:00.123+00",5,7)'),
  ('iaaaaaaaaaaaa', '("2060-11-03 19:53:47.776+00",0,0)'),
  ('r999999999999', '("2095-09-07 15:47:35.551+00",8191,1023)')
) AS cases (code, parts);

SELECT is(shortcode._history_tag(space, scope, folded), tag, 'the history''s tag of ' || folded)
FROM (VALUES
  ('links', '', 'k7mq2x', -1600296366311259617),
  ('pages', '=7', 'spring', -6057176709878700012),
  ('menü', '=é', 'café', -3914373081576620990)
) AS cases (space, scope, folded, tag);

SELECT * FROM finish();
ROLLBACK;
