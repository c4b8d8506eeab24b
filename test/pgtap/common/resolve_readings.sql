-- resolve_link tries the exact text first, and then ever more forgiving readings of it.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(33);

CREATE TABLE plain (code text PRIMARY KEY, url text, expires_at timestamptz);
CREATE TABLE zoneless (code varchar(300) PRIMARY KEY, url text, expires_at timestamp);
CREATE TABLE parted (LIKE plain INCLUDING ALL) PARTITION BY HASH (code);
CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);

-- Each row's URL is its own code.
INSERT INTO plain (code, url)
SELECT code, code FROM unnest(ARRAY['faq', 'faq/', 'yay!', 'why', 'why?!', 'pad', ' pad ', '...',
  'old', 'new/', 'void', '', repeat('l', 300), repeat('k', 255)]) AS code;
INSERT INTO plain VALUES ('old/', 'old/', '2001-01-01'), ('new', 'new', '2001-01-01'),
  ('void/', NULL, NULL);
INSERT INTO zoneless TABLE plain;
INSERT INTO parted TABLE plain;
SELECT shortcode.define_space(name, jsonb_build_object('target', name))
FROM unnest(ARRAY['plain', 'zoneless', 'parted']) AS name;

SELECT is(
  ARRAY(SELECT resolve_link(typed, space)
        FROM unnest(ARRAY['plain', 'zoneless', 'parted']) AS space),
  array_fill(found, '{3}'), label(format('%L finds %L', left(typed, 20), left(found, 20))))
FROM (VALUES
  ('faq', 'faq'), ('faq/', 'faq/'), ('yay!', 'yay!'), (' pad ', ' pad '), ('...', '...'),
  (' faq/ ', 'faq/'), (E'yay!\r\n', 'yay!'), (U&'\00A0faq/\3000', 'faq/'), ('pad ', 'pad'),
  ('faq/.', 'faq/'), ('faq//', 'faq/'), ('faq./', 'faq'), ('yay!!).', 'yay!'), ('faq/ .', 'faq/'),
  ('why?', 'why'), ('why?!?', 'why?!'), ('.....', '...'), ('..', NULL), ('yay', NULL),
  ('old', 'old'), ('old.', 'old'), ('old/', NULL), ('old/.', NULL), (' old/', NULL),
  ('new', NULL), ('new.', NULL), ('new/', 'new/'), ('new/.', 'new/'), ('void/', NULL),
  ('', NULL), (repeat('l', 300), NULL),
  (repeat('k', 255) || '.', repeat('k', 255)), ('faq/' || repeat('.', 100000), 'faq/')
) AS cases (typed, found);

SELECT * FROM finish();
ROLLBACK;
