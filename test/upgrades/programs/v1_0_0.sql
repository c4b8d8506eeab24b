-- A database as a user of 1.0.0 could have left it. A superuser runs this under that release or
-- a later one, and then the files of the later releases up to that one.
-- `keeper` owns the database, `app` makes links, `reader` resolves them, `stranger` may do nothing.
SET ROLE keeper;
CREATE EXTENSION shortcode;

SELECT shortcode.alter_space('links', reuse => true, schemes => '{https,mailto}',
                             reserved => shortcode.default_reserved() || '{pricing}');
SELECT shortcode.create_space('random', min_length => 2, max_fill => 0.05, blocked => '{}');
SELECT shortcode.create_space('hash', strategy => 'hash', alphabet => 'base36');
SELECT shortcode.create_space('counter', strategy => 'counter', alphabet => 'base62',
                              min_length => 1, node => 1, nodes => 3, block_size => 50,
                              blocked => '{x}');
SELECT shortcode.create_space('scrambled', strategy => 'scrambled', min_length => 4,
                              max_fill => 0.0001);
SELECT shortcode.create_space('snowflake', strategy => 'snowflake', node => 77,
                              epoch => '2020-02-03 04:05:06.789+00', blocked => '{}');
-- So crowded that a forgotten lease would be drawn again.
SELECT shortcode.create_space('pool', strategy => 'pool', min_length => 2, max_length => 2,
                              max_fill => 1, max_attempts => 1000);

CREATE TABLE own (
  id integer GENERATED ALWAYS AS IDENTITY,
  slug varchar(12) PRIMARY KEY,
  target text NOT NULL,
  clicks integer NOT NULL DEFAULT 0 CHECK (clicks >= 0),
  expires_at date
);
SELECT shortcode.create_space('own', 'own', 'slug', 'target', 'counter');

CREATE TABLE parted (code shortcode PRIMARY KEY, url text, expires_at timestamptz)
  PARTITION BY HASH (code);
CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
SELECT shortcode.create_space('parted', 'parted', strategy => 'scrambled');

CREATE TABLE invites (
  token shortcode PRIMARY KEY DEFAULT shortcode.next_code('invites'),
  note text
);
SELECT shortcode.create_space('invites', 'invites', 'token', NULL, 'scrambled');
INSERT INTO invites (note) SELECT generate_series(1, 20);

SELECT shortcode.create_space('dropped', strategy => 'pool');
SELECT shortcode.refill('dropped', 10);
DROP TABLE dropped;

-- What the application has handed out.
CREATE TABLE printed (space text, code text, url text);
CREATE TABLE leased (space text, code text);

CREATE FUNCTION urls(folder text, count integer) RETURNS text[] RETURN ARRAY(
  SELECT format('https://example.com/%s/%s', folder, n) FROM generate_series(1, count) AS n);

DO $$
DECLARE
  space text;
BEGIN
  FOR space IN SELECT name FROM shortcode.spaces WHERE url_column IS NOT NULL LOOP
    INSERT INTO printed SELECT space, code, url FROM insert_links(urls('old', 120), space => space);
    INSERT INTO printed SELECT space, insert_link(url, alias, expiry::timestamptz, space), url
    FROM (VALUES ('https://example.com/é', 'Sale-2030', NULL),
                 ('https://example.com/lasting', NULL, '2999-01-01'),
                 ('https://example.com/expired', 'Expired', '2001-01-01')
    ) AS links (url, alias, expiry);
  END LOOP;
END $$;

SELECT shortcode.resync('hash'), shortcode.refill('pool', 200);
INSERT INTO leased SELECT space, shortcode.lease(space, 100)
FROM unnest('{counter,scrambled,snowflake,pool}'::text[]) AS space;

-- The user's own objects, which depend on ours.
CREATE TABLE visits (code shortcode REFERENCES shortcode.links);
CREATE INDEX ON visits USING hash (code);
INSERT INTO visits SELECT code FROM shortcode.links;

CREATE VIEW every_space AS SELECT * FROM shortcode.spaces;
CREATE VIEW every_status AS SELECT * FROM shortcode.status;
CREATE VIEW visited AS
  SELECT l.*, resolve_link(l.code) AS by_code, resolve_link(l.code::text, 'links') AS by_text,
         shortcode.canonical_url(l.url), shortcode.url_digest(l.url), length(l.code)
  FROM shortcode.links AS l JOIN visits AS v ON v.code = l.code
  WHERE l.code NOT LIKE '%-2031' AND l.code <> 'none'::text;
CREATE VIEW extremes AS SELECT min(code), max(code) FROM hash;
CREATE VIEW arithmetic AS
  SELECT shortcode.encode(1000000), shortcode.decode('4c92'), shortcode.is_valid('my link'),
         shortcode.unscramble(shortcode.scramble(7, key, 6), key), shortcode.scramble(7, key, 6),
         length(shortcode.generate()), shortcode.length_for(1e9), (shortcode.capacity(1000)).*,
         shortcode.default_blocked() @> '{shit,sh1t}' AS blocks
  FROM (VALUES ('\x000102030405060708090a0b0c0d0e0f'::bytea)) AS given (key);

CREATE FUNCTION shorten(long_url text) RETURNS text[] BEGIN ATOMIC
  SELECT ARRAY[insert_link(long_url, space => 'counter'),
               (SELECT code FROM insert_links(ARRAY[long_url], space => 'counter')),
               shortcode.insert_row('counter', jsonb_build_object('url', long_url)),
               shortcode.next_code('counter'),
               (SELECT shortcode.lease('counter', 1))];
END;
CREATE FUNCTION node_of(code text) RETURNS integer BEGIN ATOMIC
  SELECT node FROM shortcode.snowflake_parts(code, 'snowflake');
END;
CREATE FUNCTION open_campaign(name text) RETURNS bigint BEGIN ATOMIC
  SELECT shortcode.create_space(name, strategy => 'pool');
  SELECT shortcode.alter_space(name, min_length => 9, reserved => shortcode.default_reserved());
  SELECT shortcode.resync(name);
  SELECT shortcode.refill(name, 5);
END;
CREATE PROCEDURE close_campaign(name text) BEGIN ATOMIC
  SELECT shortcode.drop_space(name);
END;

GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA public TO app;
GRANT SELECT, INSERT ON shortcode.links TO app;
GRANT SELECT (code, url, expires_at) ON shortcode.links TO reader;
GRANT SELECT ON counter TO stranger;

RESET ROLE;
DO $$
DECLARE
  function regprocedure;
BEGIN
  FOR function IN
    SELECT objid FROM pg_depend JOIN pg_extension AS e ON e.oid = refobjid
    WHERE classid = 'pg_proc'::regclass AND deptype = 'e' AND extname = 'shortcode'
  LOOP
    EXECUTE format('REVOKE ALL ON FUNCTION %1$s FROM PUBLIC;
                    GRANT EXECUTE ON FUNCTION %1$s TO keeper, app, reader', function);
  END LOOP;
END $$;
