-- What a user of 1.2.0 could have added to the database of the earlier files.
SET ROLE keeper;

CREATE TABLE offers (
  code shortcode PRIMARY KEY,
  url text NOT NULL,
  banned boolean NOT NULL DEFAULT false,
  valid_since timestamptz,
  expires_at timestamptz
);
SELECT shortcode.define_space('offers', '{"target": "offers", "strategy": "scrambled",
  "guard": true, "live_when": {"banned": false}, "starts_column": "valid_since",
  "history_table": "offer_history", "schemes": ["*"], "blocked": []}');
INSERT INTO offers VALUES
  ('menu', 'https://example.com/menu', false, NULL, NULL),
  ('native', 'myapp://open', false, NULL, NULL),
  ('gone', 'https://example.com/gone', false, NULL, NULL),
  ('banned', 'https://example.com/banned', true, NULL, NULL),
  ('soon', 'https://example.com/soon', false, '2999-01-01', NULL),
  ('over', 'https://example.com/over', false, NULL, '2001-01-01');
UPDATE offers SET code = 'lunch' WHERE code = 'menu';
DELETE FROM offers WHERE code = 'gone';

CREATE TABLE discounts (store_id int NOT NULL, code text NOT NULL, deleted_at timestamptz);
CREATE UNIQUE INDEX ON discounts (store_id, code) WHERE deleted_at IS NULL;
SELECT shortcode.define_space('discounts', '{"target": "discounts", "url_column": null,
  "scope_column": "store_id", "live_when": {"deleted_at": null}, "blocked": []}');
INSERT INTO discounts VALUES (1, 'SAVE10', '2001-01-01'), (1, 'SAVE10', NULL),
                             (2, 'SAVE10', '2001-01-01');

CREATE TABLE vouchers (campaign text NOT NULL, code shortcode UNIQUE);
INSERT INTO vouchers (campaign) VALUES ('spring'), ('autumn');
SELECT shortcode.define_space('vouchers', '{"target": "vouchers", "url_column": null,
  "alphabet": "crockford", "format": "{campaign}-####-###?", "guard": true, "blocked": []}');
CALL shortcode.backfill('vouchers');

-- The space is told nothing about these columns, so they decide nothing.
CREATE TABLE unheeded (code shortcode PRIMARY KEY, url text, banned boolean, valid_from date);
SELECT shortcode.define_space('unheeded', '{"target": "unheeded", "blocked": []}');
INSERT INTO unheeded VALUES ('shown', 'https://example.com/', true, '2999-01-01');

CREATE VIEW every_problem AS SELECT * FROM shortcode.problems;
CREATE VIEW typed_offers AS
  SELECT typed, found.*
  FROM unnest('{MENU,lunch,native,gone,banned,soon,over,never}'::text[]) AS typed,
       shortcode.lookup(typed, 'offers') AS found;

INSERT INTO printed SELECT 'offers', code, url FROM insert_links(urls('old', 3), space => 'offers');
GRANT SELECT, INSERT ON offers, discounts, vouchers, unheeded, typed_offers TO app;
GRANT UPDATE, DELETE ON offers TO app;
RESET ROLE;

CALL expect_links('{offers}', 'code');
INSERT INTO expected (question) VALUES
  ('SELECT * FROM typed_offers'),
  ($$UPDATE offers SET code = 'dinner' WHERE code = 'lunch' RETURNING code$$),
  ($$DELETE FROM offers WHERE code = 'native' RETURNING code$$),
  ('SELECT * FROM typed_offers'),
  ($$SELECT shortcode.lookup('SAVE10', 'discounts', store) FROM unnest('{1,2}'::text[]) AS store$$),
  ($$SELECT shortcode.lookup(lower(code), 'vouchers') FROM vouchers ORDER BY code$$),
  ($$INSERT INTO vouchers (campaign) VALUES ('winter') RETURNING left(code::text, 7)$$),
  ($$SELECT shortcode.lookup('shown', 'unheeded')$$);
INSERT INTO expected (is_refused, question) VALUES
  (true, $$SELECT insert_link('https://example.com/', 'gone', space => 'offers')$$),
  (true, $$INSERT INTO offers (code, url) VALUES ('menu', 'https://example.com/') RETURNING 1$$);
