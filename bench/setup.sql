-- The spaces and their peers. Each space has default settings, but for the one that it is about.
CREATE EXTENSION shortcode;
CREATE EXTENSION citext;
CREATE EXTENSION pgcrypto;
CREATE EXTENSION pg_prewarm;

CREATE TABLE floor_links (
  code text COLLATE "C" PRIMARY KEY,
  url text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz,
  reusable boolean NOT NULL DEFAULT false
);

CREATE TABLE peer_links (
  code citext PRIMARY KEY,
  url text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz,
  reusable boolean NOT NULL DEFAULT false
);

CREATE FUNCTION peer_generate(length int DEFAULT 6) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  bytes bytea := gen_random_bytes(length);
  code text := '';
BEGIN
  FOR i IN 0 .. length - 1 LOOP
    code := code || substr('abcdefghijkmnpqrstuvwxyz23456789', get_byte(bytes, i) % 32 + 1, 1);
  END LOOP;
  RETURN code;
END
$$;

CREATE FUNCTION peer_insert_link(target text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  candidate text;
BEGIN
  LOOP
    candidate := peer_generate();
    BEGIN
      INSERT INTO peer_links (code, url) VALUES (candidate, target);
      RETURN candidate;
    EXCEPTION WHEN unique_violation THEN
      NULL;
    END;
  END LOOP;
END
$$;

-- Each round inserts all that it can, and leaves those that clashed for the next. The planner
-- cannot know how long the arrays are, and a nested loop over them would never end.
CREATE FUNCTION peer_insert_links(urls text[]) RETURNS TABLE (ord bigint, url text, code text)
LANGUAGE plpgsql SET enable_nestloop = off AS $$
#variable_conflict use_column
DECLARE
  codes text[] := array_fill(NULL::text, ARRAY[cardinality(urls)]);
BEGIN
  WHILE array_position(codes, NULL) IS NOT NULL LOOP
    WITH drawn AS MATERIALIZED (
      SELECT DISTINCT ON (candidate) *
      FROM (SELECT u.ord, u.url, peer_generate() COLLATE "C" AS candidate
            FROM unnest(urls, codes) WITH ORDINALITY AS u (url, code, ord)
            WHERE u.code IS NULL) AS pending
    ), inserted AS (
      INSERT INTO peer_links (code, url) SELECT candidate, url FROM drawn
      ON CONFLICT DO NOTHING RETURNING code::text COLLATE "C" AS candidate
    )
    SELECT array_agg(coalesce(c.code, won.candidate) ORDER BY c.ord) INTO codes
    FROM unnest(codes) WITH ORDINALITY AS c (code, ord)
    LEFT JOIN (drawn JOIN inserted USING (candidate)) AS won USING (ord);
  END LOOP;
  RETURN QUERY SELECT u.ord, u.url, u.code FROM unnest(urls, codes) WITH ORDINALITY AS u (url, code, ord);
END
$$;

CREATE FUNCTION sample_url(n bigint) RETURNS text LANGUAGE sql IMMUTABLE
  RETURN 'https://example.com/articles/a-title-of-the-usual-length?id=' || n::text;

-- For each further workload, a space and a twin of its table.
SELECT shortcode.define_space('reused_links', '{"reuse": true}');
CREATE TABLE floor_reused (LIKE floor_links INCLUDING ALL);
CREATE UNIQUE INDEX ON floor_reused (shortcode.url_digest(url)) WHERE reusable;

CREATE TABLE coupons (code shortcode PRIMARY KEY, campaign text NOT NULL,
                      uses_left int NOT NULL DEFAULT 1 CHECK (uses_left >= 0));
CREATE TABLE floor_coupons (LIKE coupons INCLUDING ALL);
ALTER TABLE floor_coupons ALTER code TYPE text COLLATE "C";
SELECT shortcode.define_space('coupons', '{"target": "coupons",
  "alphabet": "crockford", "format": "SUMMER-####-###?"}');

CREATE TABLE pages (LIKE shortcode.links INCLUDING DEFAULTS, title text, owner_id bigint,
                    PRIMARY KEY (code));
CREATE TABLE floor_pages (LIKE floor_links INCLUDING ALL, title text, owner_id bigint);
SELECT shortcode.define_space('pages', '{"target": "pages"}');

CREATE TABLE scoped_links (LIKE shortcode.links INCLUDING DEFAULTS, site int,
                           PRIMARY KEY (site, code));
CREATE TABLE floor_scoped (LIKE floor_links INCLUDING DEFAULTS, site int, PRIMARY KEY (site, code));
SELECT shortcode.define_space('scoped_links', '{"target": "scoped_links", "scope_column": "site"}');

CREATE TABLE guarded_links (LIKE floor_links INCLUDING ALL);
SELECT shortcode.define_space('guarded_links', '{"target": "guarded_links", "min_length": 9}');
-- The peer cannot retry, and with fewer than nine symbols a clash would end some runs.
CREATE TABLE peer_guarded (LIKE floor_links INCLUDING ALL);
CREATE FUNCTION peer_draw_code() RETURNS trigger LANGUAGE plpgsql
  AS 'BEGIN NEW.code := coalesce(NEW.code, peer_generate(9)); RETURN NEW; END';
CREATE TRIGGER draw_code BEFORE INSERT ON peer_guarded
  FOR EACH ROW EXECUTE FUNCTION peer_draw_code();

-- Rows for the bulk calls, with distinct codes in no order for the floor.
CREATE PROCEDURE make_input(count int) LANGUAGE sql AS $$
  CREATE TABLE input AS
  SELECT n, code, sample_url(n) AS url, 'SUMMER-' || upper(overlay(code PLACING '-' FROM 5 FOR 0))
                                        || to_char(n % 100, 'FM00') AS coupon
  FROM (SELECT row_number() OVER (ORDER BY random()) AS n, code
        FROM (SELECT DISTINCT shortcode.generate() COLLATE "C" AS code
              FROM generate_series(1, count * 1.01)) AS codes) AS numbered
  WHERE n <= count
$$;

CREATE TABLE ruled_links (LIKE floor_links INCLUDING ALL, deleted_at timestamptz,
                          clicks bigint NOT NULL DEFAULT 0);
CREATE TABLE floor_ruled (LIKE ruled_links INCLUDING ALL);
SELECT shortcode.define_space('ruled_links', '{"target": "ruled_links"}');

CREATE TABLE floor_former (code text COLLATE "C" PRIMARY KEY,
                           retired_at timestamptz NOT NULL DEFAULT now());

-- Gives each space that has a history 100,000 former codes.
CREATE PROCEDURE fill_histories() LANGUAGE plpgsql AS $$
DECLARE
  kept record;
BEGIN
  FOR kept IN SELECT name, target FROM shortcode.spaces WHERE settings ->> 'history' = 'retire' LOOP
    PERFORM shortcode.insert_rows(kept.name, jsonb_agg(
      jsonb_build_object('url', sample_url(n))
      || CASE kept.name WHEN 'scoped_links' THEN jsonb_build_object('site', n % 100) ELSE '{}' END))
    FROM generate_series(1, 100000) AS n;
    EXECUTE format('DELETE FROM %s', kept.target);
  END LOOP;
  INSERT INTO floor_former (code)
  SELECT code COLLATE "C" FROM shortcode.history WHERE space = 'links'
  EXCEPT SELECT code FROM input;
END
$$;

CREATE TABLE customers (id bigint PRIMARY KEY, code text COLLATE "C" UNIQUE, name text);
SELECT shortcode.define_space('customers', '{"target": "customers"}');
