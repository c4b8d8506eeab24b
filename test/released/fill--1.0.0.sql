-- A database as a user of 1.0.0 could have left it. scripts/freeze-dump runs this as a superuser,
-- and then the files of the later releases.
-- `keeper` owns the database, `app` makes links, `reader` resolves them, `stranger` may not.
SET ROLE keeper;
CREATE EXTENSION shortcode;

SELECT shortcode.alter_space('links', reuse => true, schemes => '{https,mailto}',
                             reserved => shortcode.default_reserved() || '{pricing}');
SELECT shortcode.create_space('random', min_length => 2, max_fill => 0.05, blocked => '{}');
SELECT shortcode.create_space('hash', strategy => 'hash', alphabet => 'base36', blocked => '{}');
SELECT shortcode.create_space('counter', strategy => 'counter', alphabet => 'base62',
                              min_length => 1, node => 1, nodes => 3, block_size => 50,
                              blocked => '{x}');
SELECT shortcode.create_space('scrambled', strategy => 'scrambled', min_length => 4,
                              max_fill => 0.0001, blocked => '{}');
SELECT shortcode.create_space('snowflake', strategy => 'snowflake', node => 77,
                              epoch => '2020-02-03 04:05:06.789+00', blocked => '{}');
-- So crowded that a forgotten lease would be drawn again.
SELECT shortcode.create_space('pool', strategy => 'pool', min_length => 2, max_length => 2,
                              max_fill => 1, max_attempts => 1000, blocked => '{}');
-- It keeps its release's blocked list, which in so few symbols decides many codes.
SELECT shortcode.create_space('listed', strategy => 'counter', alphabet => 'symbols:5hi7',
                              min_length => 5);

CREATE TABLE own (
  id integer GENERATED ALWAYS AS IDENTITY,
  slug varchar(12) PRIMARY KEY,
  target text NOT NULL,
  clicks integer NOT NULL DEFAULT 0 CHECK (clicks >= 0),
  expires_at date
);
SELECT shortcode.create_space('own', 'own', 'slug', 'target', 'counter', blocked => '{}');

CREATE TABLE parted (code shortcode PRIMARY KEY, url text, expires_at timestamptz)
  PARTITION BY HASH (code);
CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
SELECT shortcode.create_space('parted', 'parted', strategy => 'scrambled', blocked => '{}');

CREATE TABLE invites (
  token shortcode PRIMARY KEY DEFAULT shortcode.next_code('invites'),
  note text
);
SELECT shortcode.create_space('invites', 'invites', 'token', NULL, 'scrambled', blocked => '{}');
INSERT INTO invites (note) SELECT generate_series(1, 3);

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
    INSERT INTO printed SELECT space, code, url FROM insert_links(urls('old', 3), space => space);
    INSERT INTO printed SELECT space, insert_link(url, alias, expiry::timestamptz, space), url
    FROM (VALUES ('https://example.com/é', 'Sale-2030', NULL),
                 ('https://example.com/lasting', NULL, '2999-01-01'),
                 ('https://example.com/expired', 'Expired', '2001-01-01')
    ) AS links (url, alias, expiry);
  END LOOP;
END $$;

SELECT shortcode.resync('hash'), shortcode.refill('pool', 30);
INSERT INTO leased SELECT space, shortcode.lease(space, 5)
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
         length(shortcode.generate()), shortcode.length_for(1e9), (shortcode.capacity(1000)).codes,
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


-- These compare codes with an operator that a dump cannot qualify.
CREATE TABLE renames (a shortcode, b shortcode, CHECK (a IS DISTINCT FROM b));
INSERT INTO renames VALUES ('Old', 'New'), ('Gone', NULL);
CREATE VIEW joined AS SELECT code, url FROM shortcode.links JOIN visits USING (code);
INSERT INTO visits VALUES ('SALE-2030');

RESET ROLE;
REVOKE ALL ON FUNCTION resolve_link(text, text), shortcode.encode FROM PUBLIC;
GRANT EXECUTE ON FUNCTION resolve_link(text, text), shortcode.encode TO keeper, app, reader;

-- A guard would refuse these rows.
SET session_replication_role = replica;
INSERT INTO shortcode.links (code, url)
VALUES ('admin', 'https://example.com/admin'), ('bookmarklet', 'javascript:old()');
RESET session_replication_role;

-- The release answers these in order, in a copy of the database. Every later version must give the
-- same answers. Where a code is random, a question asks only what every draw has in common.
CREATE TABLE expected (
  n serial,
  asker name DEFAULT 'app',
  question text,
  is_refused boolean DEFAULT false,
  answer text
);
ALTER TABLE expected OWNER TO keeper;
CREATE FUNCTION ask(entry expected, OUT answer text) LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('role', entry.asker, true);
  EXECUTE format('WITH q AS (%s) SELECT string_agg(q::text, '' '') FROM q', entry.question)
  INTO answer;
  PERFORM set_config('role', 'none', true);
  ASSERT NOT entry.is_refused, entry.question || ' was not refused';
EXCEPTION WHEN OTHERS THEN
  IF NOT entry.is_refused THEN RAISE; END IF;
  answer := SQLSTATE;
END $$;

CREATE PROCEDURE expect_links(spaces text[], shown text) BEGIN ATOMIC
  INSERT INTO expected (question)
  SELECT format(question, space, shown) FROM unnest(spaces) AS space, unnest(ARRAY[
    'SELECT code, resolve_link(code, space) FROM printed WHERE space = %L ORDER BY code',
    'SELECT %2$s, resolve_link(code, %1$L) FROM insert_link(''https://a.example/'', space => %1$L) code',
    'SELECT %2$s, resolve_link(code, %1$L) FROM insert_links(urls(''new'', 3), space => %1$L)'
  ]) AS question;
END;

INSERT INTO expected (asker, question) VALUES
  ('keeper', $$SELECT name, target, code_column, url_column, strategy, alphabet, min_length,
     max_length, max_fill, max_attempts, md5(reserved::text), md5(blocked::text), schemes, reuse,
     node, nodes, block_size, extract(epoch FROM epoch) FROM every_space ORDER BY name$$),
  ('keeper', 'SELECT name, length, issued, codes_in_pool FROM every_status ORDER BY name'),
  ('keeper', 'SELECT * FROM joined ORDER BY code'),
  ('keeper', 'SELECT * FROM renames ORDER BY a'),
  ('app', 'SELECT code, by_code, by_text, canonical_url, url_digest FROM visited ORDER BY code'),
  ('app', 'SELECT * FROM extremes, arithmetic'),
  ('app', $$SELECT code, node_of(code) FROM leased WHERE space = 'snowflake' ORDER BY code$$),
  ('reader', $$SELECT resolve_link(code)
     FROM unnest('{" SALE-2030.",expired,admin,bookmarklet,?}'::text[]) AS code$$);
CALL expect_links('{hash,counter,scrambled,own,parted}', 'code');
CALL expect_links('{links,random,snowflake,pool}', 'length(code)');
INSERT INTO expected (question) VALUES
  ($$SELECT code FROM insert_links(urls('old', 3))$$),
  ($$SELECT insert_link('HTTPS://EXAMPLE.com:443/old/2', space => 'hash')$$),
  ($$SELECT resolve_link(insert_link('mailto:help@example.com'))$$),
  ($$SELECT shorten('https://example.com/atomic')$$),
  ($$INSERT INTO invites (note) VALUES ('a'), ('b') RETURNING token$$),
  ($$SELECT shortcode.lease('scrambled', 3)$$),
  ($$SELECT md5(string_agg(code, ' ')), count(*) FILTER (WHERE code LIKE '%5hi7%')
     FROM shortcode.lease('listed', 500) AS code$$),
  ($$SELECT count(*) FROM insert_links(urls('crowd', 600), space => 'pool')
     WHERE code IN (SELECT code FROM leased WHERE space = 'pool')$$),
  ($$SELECT insert_link('https://example.com/leased', code, space => space)
     FROM leased ORDER BY space, code$$);
INSERT INTO expected (is_refused, asker, question) VALUES
  (true, 'app', $$SELECT insert_link('http://example.com/')$$),
  (true, 'app', $$SELECT insert_link('https://example.com/', 'Pricing')$$),
  (true, 'app', $$SELECT insert_link('https://example.com/', 'EXPIRED')$$),
  (true, 'app', $$SELECT insert_link('https://example.com/', repeat('a', 13), NULL, 'own')$$),
  (true, 'app', 'SELECT key FROM shortcode._settings'),
  (true, 'keeper', $$INSERT INTO renames VALUES ('same', 'SAME') RETURNING a$$),
  (true, 'reader', $$SELECT insert_link('https://example.com/')$$),
  (true, 'stranger', $$SELECT resolve_link('Sale-2030'::text, 'counter')$$),
  (true, 'stranger', 'SELECT shortcode.encode(1)');
