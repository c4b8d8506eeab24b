-- What a user of 1.1.0 could have added to the database of fill--1.0.0.sql.
SET ROLE keeper;

CREATE TABLE pages (
  id bigint GENERATED ALWAYS AS IDENTITY,
  site integer NOT NULL DEFAULT 1,
  slug varchar(40) NOT NULL,
  address text NOT NULL,
  title text CHECK (title <> ''),
  ends_at timestamptz
);
CREATE UNIQUE INDEX ON pages (site, lower(slug COLLATE "C"));
-- The guard would refuse this row, which is older than it.
INSERT INTO pages (slug, address) VALUES ('admin', ' javascript:old() ');
SELECT shortcode.define_space('pages', '{"target": "pages", "code_column": "slug",
  "url_column": "address", "expires_column": "ends_at", "scope_column": "site",
  "ignore_case": true, "alias_pattern": "[[:alnum:]]+([./-][[:alnum:]]+)*", "guard": true,
  "strategy": "scrambled", "blocked": []}');
INSERT INTO pages (site, slug, address) VALUES (1, 'Docs/v1.2', 'https://one.example/'),
  (2, 'docs/V1.2', 'https://two.example/'), (2, NULL, 'https://two.example/guarded');

CREATE TABLE tenants (tenant text DEFAULT 'acme', code shortcode, url text, expires_at timestamptz,
                      PRIMARY KEY (tenant, code)) PARTITION BY LIST (tenant);
CREATE TABLE tenants_acme PARTITION OF tenants FOR VALUES IN ('acme');
CREATE TABLE tenants_rest PARTITION OF tenants DEFAULT;
SELECT shortcode.define_space('tenants',
  '{"target": "tenants", "scope_column": "tenant", "guard": true, "blocked": []}');
INSERT INTO tenants (tenant, url) SELECT 'other', unnest(urls('guarded', 3));

CREATE TABLE coupons (code shortcode PRIMARY KEY, percent integer NOT NULL);
SELECT shortcode.define_space('coupons', '{"target": "coupons", "url_column": null,
  "alphabet": "crockford", "format": "SUMMER-####-###?", "guard": true, "blocked": []}');
SELECT shortcode.insert_codes('coupons', 3, '{"percent": 10}');

SELECT shortcode.define_space('invoices',
  '{"strategy": "scrambled", "format": "inv_*?", "blocked": []}');

CREATE TABLE lasting (code shortcode PRIMARY KEY, url text, expires_at timestamptz);
SELECT shortcode.define_space('lasting',
  '{"target": "lasting", "strategy": "counter", "expires_column": null, "blocked": []}');

CREATE TABLE moved (code text PRIMARY KEY, url text NOT NULL, title text,
                    created_at timestamptz DEFAULT '2020-01-01', expires_at timestamptz);
SELECT shortcode.define_space('moved', '{"target": "moved", "strategy": "counter", "blocked": []}');
CREATE TABLE import_report AS SELECT * FROM shortcode.import_links(
'code,url,title,created_at
aB3,https://example.com/lower,"One, two",2019-03-04 05:06:07+00
Ab3,https://example.com/upper,,2019-03-05 00:00:00+00
blog/faq,https://example.com/faq,FAQ,2019-03-06 00:00:00+00
broken,example.com,,2019-03-07 00:00:00+00', 'moved');

SELECT shortcode.define_space('adopted',
  '{"strategy": "counter", "format": "go-*", "reserved": ["shop"], "guard": true}');

DO $$
DECLARE
  space text;
BEGIN
  FOREACH space IN ARRAY '{pages,tenants,invoices,lasting,moved,adopted}'::text[] LOOP
    INSERT INTO printed SELECT space, code, url FROM insert_links(urls('old', 3), space => space);
    INSERT INTO printed SELECT space, insert_link(url, 'Expired', space => space), url
    FROM (VALUES ('https://example.com/expired')) AS links (url);
  END LOOP;
END $$;
UPDATE pages SET ends_at = '2001-01-01' WHERE slug = 'Expired';
UPDATE lasting SET expires_at = '2001-01-01' WHERE code = 'Expired';

-- As after a schema-only dump, this space is now known only from the comment on its sequence.
DELETE FROM shortcode._settings WHERE name = 'adopted';

-- The user's own objects, which depend on what 1.1.0 added.
CREATE INDEX ON coupons (lower(code));
CREATE VIEW every_setting AS SELECT name, settings FROM shortcode.spaces;
CREATE VIEW typed_coupons AS
  SELECT code, lower(code), upper(code), shortcode.parse_code(typed, 'coupons'),
         shortcode.find_code(typed, 'coupons')
  FROM coupons, replace(lower(code), '-', ' ') AS typed WHERE code LIKE 'summer-%';
CREATE VIEW checked_pages AS
  SELECT site, slug, resolve_link(upper(slug), 'pages', site::text),
         shortcode.find_code(upper(slug), 'pages', site::text),
         (shortcode.url_problem(address, 'pages')).error_code AS url_error,
         (shortcode.alias_problem(slug, 'pages', site::text)).error_code AS alias_error
  FROM pages;
CREATE VIEW tenant_links AS
  SELECT tenant, code, resolve_link(code, 'tenants', tenant) FROM tenants;

CREATE FUNCTION bill(long_url text) RETURNS text[] BEGIN ATOMIC
  SELECT ARRAY[
    (SELECT code FROM shortcode.insert_rows(
       'invoices', jsonb_build_array(jsonb_build_object('url', long_url)))),
    (SELECT shortcode.insert_codes('invoices', 1, jsonb_build_object('url', long_url))),
    (SELECT code FROM shortcode.import_links(E'url\n' || long_url, 'invoices'))];
END;
CREATE PROCEDURE migrate(name text, settings jsonb) BEGIN ATOMIC
  SELECT shortcode.define_space(name, settings);
END;

GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA public TO app;
GRANT UPDATE ON pages TO app;
GRANT SELECT (site, slug, address, ends_at) ON pages TO reader;

-- This now has other grants than the older function whose work it shares.
RESET ROLE;
REVOKE EXECUTE ON FUNCTION shortcode.find_code FROM PUBLIC;
GRANT EXECUTE ON FUNCTION shortcode.find_code TO keeper, app;

INSERT INTO expected (question) VALUES
  ('SELECT * FROM typed_coupons ORDER BY code'),
  ('SELECT * FROM checked_pages ORDER BY site, slug'),
  ('SELECT * FROM tenant_links ORDER BY tenant, code'),
  ($$SELECT code, title, resolve_link(code, 'moved') FROM moved ORDER BY code COLLATE "C"$$);
CALL expect_links('{pages,invoices,lasting,moved,adopted}', 'code');
CALL expect_links('{tenants}', 'length(code)');
INSERT INTO expected (question) VALUES
  ($$INSERT INTO pages (site, slug, address)
     VALUES (1, NULL, ' https://example.com/ '), (3, 'Docs/v1.2', 'https://example.com/')
     RETURNING site, slug, address$$),
  ($$UPDATE pages SET title = 'Old' WHERE slug = 'admin' RETURNING slug, address$$),
  ($$INSERT INTO adopted (url) VALUES ('https://example.com/') RETURNING code$$),
  ($$INSERT INTO coupons (percent) VALUES (5)
     RETURNING shortcode.parse_code(code::text, 'coupons') = code::text$$),
  ($$SELECT bill('https://example.com/bill')$$);
INSERT INTO expected (is_refused, asker, question) VALUES
  (true, 'app', $$INSERT INTO pages (slug, address) VALUES ('Login', 'https://a.example/') RETURNING 1$$),
  (true, 'app', $$INSERT INTO pages (slug, address) VALUES ('a_b', 'https://a.example/') RETURNING 1$$),
  (true, 'app', $$SELECT insert_link('https://example.com/', 'DOCS/V1.2', space => 'pages')$$),
  (true, 'app', $$INSERT INTO adopted (code, url) VALUES ('shop', 'https://a.example/') RETURNING 1$$),
  (true, 'reader', $$SELECT shortcode.find_code('Expired', 'pages')$$);
