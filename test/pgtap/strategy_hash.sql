-- The hash strategy, against the formula written in SQL.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(21);

CREATE FUNCTION formula(canonical text, salt int, length int,
                        symbols text = 'abcdefghijkmnpqrstuvwxyz23456789')
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  digest bytea := sha256(convert_to(concat(canonical, E'\n' || nullif(salt, 0)), 'UTF8'));
  number numeric := 0;
  code text := '';
BEGIN
  FOR i IN 0..31 LOOP
    number := number * 256 + get_byte(digest, i);
  END LOOP;
  FOR i IN 1..length LOOP
    code := substr(symbols, (number % char_length(symbols))::int + 1, 1) || code;
    number := div(number, char_length(symbols));
  END LOOP;
  RETURN code;
END $$;

SELECT gives(format($$
    SELECT shortcode.create_space('s', strategy => 'hash', alphabet => %L, min_length => %s,
                                  max_length => 255, blocked => '{}');
    SELECT make_links('s', 20); SELECT insert_links(urls(50) || long_url(30000), space => 's');
    SELECT count(*) FROM s WHERE code::text = formula(url, 0, %2$s, %L)$$, 'symbols:' || symbols,
      length, symbols),
  '51', format('%s symbols, length %s', char_length(symbols), length))
FROM (VALUES ('abcdefghijkmnpqrstuvwxyz23456789', 6), ('0123456789', 9), ('01', 255),
             ('0123456789abcdefghijklmnopqrstuvwxyz', 60),
             ('0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ', 32)
     ) AS cases (symbols, length);

SELECT shortcode.create_space('s', strategy => 'hash');
SELECT gives($$SELECT insert_link(' HTTPS://Example.COM:443 ', space => 's')$$,
  formula('https://example.com/', 0, 6), 'the canonical URL is hashed');
SELECT gives($$SELECT shortcode.insert_row('s', jsonb_build_object('url', url(1)))$$,
  formula(url(1), 0, 6));
SELECT fails($$SELECT shortcode.insert_row('s')$$, '22004', 'url');
SELECT ok(reuse, 'hash implies reuse') FROM shortcode.spaces WHERE name = 's';

CREATE FUNCTION occupy(candidates int) RETURNS void LANGUAGE sql AS $$
  INSERT INTO s (code, url) SELECT formula(url(1), salt, 6), url(0)
  FROM generate_series(0, candidates - 1) AS salt
$$;
SELECT gives(format('SELECT occupy(%s); SELECT %s', clashes, call), formula(url(1), clashes, 6),
  format('after %s clashes, %s', clashes, call))
FROM generate_series(1, 3) AS clashes,
     unnest(ARRAY[$$insert_link(url(1), space => 's')$$, $$code
       FROM insert_links(urls(3), space => 's')$$]) AS call;
SELECT gives($$SELECT occupy(4); SELECT concat(length(code), code = formula(url(1), 4, 6))
  FROM insert_link(url(1), space => 's') AS code$$, '6f', 'after four it draws, and does not grow');
SELECT gives($$SELECT shortcode.alter_space('s', reserved => ARRAY[formula(url(1), 0, 6)],
                                            blocked => ARRAY[formula(url(1), 1, 5)]);
  SELECT insert_link(url(1), space => 's')$$, formula(url(1), 2, 6),
    'a skipped candidate moves the salt');
SELECT gives($$SELECT count(DISTINCT code) FILTER (WHERE code <> formula(url(1), 0, 6))
  FROM insert_links(array_fill(url(1), '{20}'), 'infinity', 's')$$, '20',
    'links with an expiry are drawn');

SELECT shortcode.create_space('tiny', strategy => 'hash', alphabet => 'symbols:01', min_length => 3,
  max_fill => 0.9);
SELECT make_links('tiny', 100) AS first \gset
SELECT ok(count(DISTINCT length(code)) > 2 AND bool_or(code <> formula(url, 0, length(code), '01')),
  'a tiny space clashed and grew') FROM tiny;
SELECT is(make_links('tiny', 100), :'first', 'and every URL still gets its code');
SELECT is(ARRAY(SELECT code FROM insert_links(urls(100), space => 'tiny')), :'first',
  'in bulk too');

SELECT * FROM finish();
ROLLBACK;
