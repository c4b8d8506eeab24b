-- Spaces on tables that users already have.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(56);

CREATE DOMAIN slug AS shortcode NOT NULL CHECK (length(VALUE) > 2);
CREATE DOMAIN label8 AS varchar(8);
CREATE DOMAIN address AS text NOT NULL CHECK (VALUE LIKE 'https:%');
CREATE TABLE owners (id int PRIMARY KEY);
INSERT INTO owners VALUES (1);

CREATE FUNCTION two_parts(bounds_0 text, bounds_1 text) RETURNS text RETURN format(
  '; CREATE TABLE t0 PARTITION OF t %s; CREATE TABLE t1 PARTITION OF t %s', bounds_0, bounds_1);
CREATE FUNCTION hash_parts() RETURNS text RETURN two_parts(
  'FOR VALUES WITH (MODULUS 2, REMAINDER 0)', 'FOR VALUES WITH (MODULUS 2, REMAINDER 1)');

-- Every way to make a link, in a space crowded enough to clash, on both sides of the 32nd call.
CREATE FUNCTION exercise() RETURNS text RETURN $$;
  SELECT shortcode.create_space('t', 't', alphabet => 'symbols:ab', min_length => 7,
    max_length => 7,
                                max_attempts => 200);
  CREATE TABLE got AS SELECT code, url FROM insert_links(urls(30), space => 't');
  INSERT INTO got SELECT insert_link(url(n), space => 't'), url(n)
  FROM generate_series(31, 70) AS n;
  INSERT INTO got SELECT code, url
  FROM insert_links(ARRAY[url(71), url(72), url(73)], space => 't');
  INSERT INTO got VALUES (shortcode.insert_row('t', jsonb_build_object('url', url(74))), url(74)),
                         (insert_link(url(75), 'Alias', space => 't'), url(75));
  INSERT INTO t (code, url) VALUES (shortcode.next_code('t'), url(76));
  SELECT shortcode.resync('t');
  SELECT concat(count(*), ' ', (SELECT count(*) FROM t), resolve_link('nothing', 't'))
  FROM got WHERE resolve_link(code, 't') = url$$;

SELECT gives('CREATE TABLE t ' || definition || exercise(), '75 76', definition) FROM unnest(ARRAY[
  '(code shortcode PRIMARY KEY, url text)',
  '(url varchar(100), code text UNIQUE)',
  '(code varchar(7) COLLATE "C" PRIMARY KEY, url text)',
  '(code slug PRIMARY KEY, url address)',
  '(code label8 PRIMARY KEY, url text, expires_at date)',
  '(code shortcode, url text, UNIQUE (code) INCLUDE (url))',
  '(code text, url text); CREATE UNIQUE INDEX ON t (code DESC)',
  '(code text, url text); CREATE UNIQUE INDEX ON t (code text_pattern_ops)',
  '(code shortcode, url text, tenant int DEFAULT 1, UNIQUE (tenant, code));
   ALTER TABLE t ADD UNIQUE (code)',
  '(code text, url text); CREATE UNIQUE INDEX ON t (lower(code)); ALTER TABLE t ADD UNIQUE (code)',
  '(code shortcode, url text, EXCLUDE USING hash (url WITH =), PRIMARY KEY (code))',
  '(code shortcode PRIMARY KEY, url text UNIQUE DEFERRABLE)',
  '(gone int, code shortcode PRIMARY KEY, url text); ALTER TABLE t DROP gone, SET UNLOGGED',
  '(id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n serial,
    owner int DEFAULT 1 REFERENCES owners,
    code shortcode UNIQUE, url text, path text GENERATED ALWAYS AS (''/'' || code::text) STORED)',
  '(code shortcode PRIMARY KEY, url text); CREATE RULE r AS ON INSERT TO t DO ALSO NOTIFY t',
  '(code shortcode PRIMARY KEY, url text); ALTER TABLE t ENABLE ROW LEVEL SECURITY',
  '(code shortcode PRIMARY KEY, url text) PARTITION BY HASH (code)' || hash_parts(),
  '(code varchar(9) PRIMARY KEY, url text) PARTITION BY HASH (code)' || hash_parts(),
  '(code slug PRIMARY KEY, url text) PARTITION BY HASH (code)' || hash_parts(),
  '(code shortcode PRIMARY KEY, url text) PARTITION BY RANGE (code)' ||
    two_parts($$FOR VALUES FROM ('B') TO (MAXVALUE)$$, 'DEFAULT'),
  '(code shortcode PRIMARY KEY, url text) PARTITION BY HASH (code);
   CREATE TABLE t0 (url text, extra int, code shortcode NOT NULL); ALTER TABLE t0 DROP extra;
   ALTER TABLE t ATTACH PARTITION t0 FOR VALUES WITH (MODULUS 1, REMAINDER 0)'
]) AS definition;

CREATE FUNCTION adopt() RETURNS text RETURN $$; SELECT shortcode.create_space('t', 't')$$;
SELECT fails('CREATE ' || definition || adopt(), state, fragment, definition) FROM (VALUES
  ('TABLE t (code int PRIMARY KEY, url text)', '42804', 'integer'),
  ('TABLE t (code char(6) PRIMARY KEY, url text)', '42804', 'character'),
  ('TABLE t (code text PRIMARY KEY, url bytea)', '42804', 'url'),
  ('TABLE t (code text PRIMARY KEY, url text, expires_at bigint)', '42804', 'expires_at'),
  ('TABLE t (code varchar(5) PRIMARY KEY, url text)', '22023', 'min_length'),
  ('TABLE t (code text PRIMARY KEY, long_url text)', '42703', 'url_column'),
  ('TABLE t (code text GENERATED ALWAYS AS (url) STORED UNIQUE, url text)', '428C9', 'code'),
  ('VIEW t AS TABLE shortcode.links', '42809', 'table'),
  ('SEQUENCE t', '42809', 'table'),
  ('TABLE t (code text, url text) PARTITION BY HASH (url)' || hash_parts(), '0A000', 'HASH (code)')
) AS cases (definition, state, fragment);
SELECT fails($$CREATE TEMP TABLE t (code text PRIMARY KEY, url text)$$ || adopt(), '0A000',
  'temporary');
SELECT fails('CREATE TABLE t (code text PRIMARY KEY, url text) PARTITION BY HASH (code)' ||
  hash_parts() || $$; SELECT shortcode.create_space('t', 't0')$$, '42809', 't0', 'one partition');

SELECT collect_tap(
  fails(setup || adopt(), '55000', 'Run: CREATE UNIQUE INDEX', 'refused: ' || setup),
  gives(format('%s; SELECT follow_hint(%L)', setup, substr(adopt(), 2)) || exercise(), '75 76',
    'mended: ' || setup))
FROM unnest(ARRAY[
  '); CREATE INDEX ON t (code)',
  ', UNIQUE (code, url))',
  ') PARTITION BY HASH (code)' || hash_parts(),
  ', UNIQUE (code) DEFERRABLE)',
  ', UNIQUE (code) DEFERRABLE INITIALLY DEFERRED)'
]) AS ending, concat('CREATE TABLE t (code shortcode, url text', ending) AS setup;

CREATE TABLE narrow (code varchar(3) PRIMARY KEY, url varchar(22),
  owner int DEFAULT 1 REFERENCES owners);
SELECT shortcode.create_space('narrow', 'narrow', min_length => 2, max_fill => 0.001);
SELECT gives($$SELECT make_links('narrow', 99); SELECT max(length(code)) FROM narrow$$, '3',
  'growth stops at what varchar(n) holds');
SELECT fails($$SELECT insert_link(url(1), 'long', space => 'narrow')$$, '22001');
SELECT fails($$SELECT insert_link(url(100), space => 'narrow')$$, '22001');
SELECT fails($$SELECT insert_links(urls(100), space => 'narrow')$$, '22001');
SELECT fails($$DELETE FROM owners; SELECT make_links('narrow', 1)$$, '23503');
SELECT fails($$SELECT insert_link(url(1), NULL, now(), 'narrow')$$, '22023', 'expires_at');
SELECT fails($$SELECT insert_links(urls(2), now(), 'narrow')$$, '22023', 'expires_at');
SELECT gives($$SELECT make_links('narrow', 1); ALTER TABLE narrow ADD expires_at timestamptz;
  SELECT resolve_link(insert_link(url(1), NULL, '2000-01-01', 'narrow'), 'narrow')$$, NULL,
  'an expires_at column that is added later is used');

SELECT gives($$CREATE TABLE two (public_code shortcode UNIQUE, secret shortcode UNIQUE, url text);
  SELECT shortcode.create_space('public', 'two', 'public_code'),
         shortcode.create_space('secret', 'two', 'secret', min_length => 20);
  ALTER TABLE two ALTER secret SET DEFAULT shortcode.next_code('secret');
  SELECT insert_links(urls(5), space => 'public');
  SELECT count(*) FROM two WHERE resolve_link(secret, 'secret') = url AND length(secret) = 20$$,
  '5', 'one table can have two spaces');
SELECT gives($$CREATE TABLE old (code text UNIQUE, url text);
  INSERT INTO old VALUES (NULL, url(1)), ('', url(2)), ('a.é', url(3)), (repeat('x', 999), url(4));
  SELECT shortcode.create_space('old', 'old'); SELECT resolve_link('a.é', 'old')$$,
  url(3), 'a text column may hold imported codes of any form');
SELECT gives($$CREATE TABLE t (code text UNIQUE, url text, made date DEFAULT '2000-01-01',
                               expires_at timestamp GENERATED ALWAYS AS (made + 30) STORED)$$ ||
                                 adopt() ||
  $$; SELECT resolve_link(insert_link(url(1), space => 't'), 't')$$, NULL,
    'a generated expiry is heeded');
SELECT gives($$SELECT shortcode.create_space('t', strategy => 'counter');
  SELECT shortcode.create_space('u', 't', strategy => 'counter');
  SELECT make_links('t', 2) || make_links('u', 2)$$,
  '{aaaaaa,aaaaab,aaaaac,aaaaad}', 'two spaces on one column step over each other');

SELECT CASE WHEN outcome(setup || 'SELECT 1') <> '1' THEN skip('no ICU') ELSE gives(setup || $$
  CREATE TABLE t (code text COLLATE caseless PRIMARY KEY, url text);
  INSERT INTO t SELECT capitals(c), url(0) FROM all_codes('ab', 3) AS c WHERE c <> 'aba';
  SELECT shortcode.create_space('t', 't', alphabet => 'symbols:ab', min_length => 3,
    max_length => 3,
                                max_attempts => 500);
  SELECT make_links('t', 1);
  SELECT resolve_link('ABA', 't')$$, url(1), 'a collation that ignores case') END
FROM concat($$CREATE COLLATION caseless
  (provider = icu, locale = '@colStrength=secondary', deterministic = false);$$) AS setup;

SELECT * FROM finish();
ROLLBACK;
