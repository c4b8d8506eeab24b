-- What a user of 2.0.0 could have added to the database of the earlier files.
SET ROLE keeper;

CREATE TABLE articles (
  site int NOT NULL DEFAULT 1,
  code text NOT NULL,
  url text NOT NULL,
  deleted_at timestamptz,
  valid_until date,
  PRIMARY KEY (site, code)
);
SELECT shortcode.define_space('articles', '{"target": "articles", "scope_column": "site",
  "time_zone": "Asia/Tokyo", "alias_pattern": "[a-zé]+", "blocked": []}');
INSERT INTO articles VALUES
  (1, 'café', 'https://example.com/cafe', NULL, NULL),
  (1, 'leaked', 'https://example.com/leaked', NULL, NULL),
  (2, 'leaked', 'https://example.org/', NULL, NULL),
  (1, 'hidden', 'https://example.com/hidden', '2001-01-01', NULL),
  (1, 'over', 'https://example.com/over', NULL, '2001-01-01');
DELETE FROM articles WHERE code = 'café';
UPDATE articles SET code = 'fresh' WHERE (site, code) = (1, 'leaked');

CREATE TABLE menus (code shortcode PRIMARY KEY, url text NOT NULL, state text);
SELECT shortcode.define_space('menus', '{"target": "menus", "history": "follow",
  "live_when": {"state": ["open", null]}, "blocked": []}');
INSERT INTO menus VALUES ('Menu', 'https://example.com/menu', NULL),
                         ('shut', 'https://example.com/shut', 'closed');
UPDATE menus SET code = 'lunch' WHERE code = 'menu';

CREATE TABLE members (id int, public_id text NOT NULL UNIQUE);
SELECT shortcode.define_space('members', '{"target": "members", "code_column": "public_id",
  "format": "cus_*", "aliases": false, "blocked": []}');
INSERT INTO members (id) VALUES (1);

CREATE TABLE pins (code text PRIMARY KEY);
SELECT shortcode.define_space('pins', '{"target": "pins", "alphabet": "symbols:0123456789",
  "blocked": []}');

SELECT insert_link('https://example.com/withdrawn', 'Withdrawn');
DELETE FROM shortcode.links WHERE code = 'withdrawn';

GRANT SELECT, INSERT ON articles, menus, members, pins TO app;
RESET ROLE;

INSERT INTO expected (question) VALUES
  ($$SELECT shortcode.lookup(typed, 'articles')
     FROM unnest('{café,leaked,fresh,hidden,over,never}'::text[]) AS typed$$),
  ($$SELECT shortcode.lookup('leaked', 'articles', '2')$$),
  ($$SELECT shortcode.lookup(typed, 'menus') FROM unnest('{MENU,lunch,shut}'::text[]) AS typed$$),
  ($$SELECT shortcode.lookup('WITHDRAWN')$$),
  ($$SELECT shortcode.lookup(public_id, 'members') FROM members$$),
  ($$INSERT INTO members (id) VALUES (2) RETURNING length(public_id)$$),
  ($$INSERT INTO pins DEFAULT VALUES RETURNING length(code)$$);
INSERT INTO expected (is_refused, question) VALUES
  (true, $$INSERT INTO articles (code, url) VALUES ('café', 'https://example.com/') RETURNING 1$$),
  (true, $$SELECT insert_link('https://example.com/', 'menu', space => 'menus')$$),
  (true, $$INSERT INTO members VALUES (3, 'undefined') RETURNING 1$$);
