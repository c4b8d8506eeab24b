-- The guard: plain INSERT, UPDATE and COPY get the space's codes and checks.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/guard.sql
SELECT plan(99);

-- Filling codes.
SELECT gives(statement || ' RETURNING length(code)', '6') FROM unnest(ARRAY[
  'INSERT INTO g (url) VALUES (url(1))',
  'INSERT INTO g VALUES (NULL, url(1))',
  'INSERT INTO g DEFAULT VALUES']) AS statement;
SELECT gives(guarded(format('(code %s NOT NULL UNIQUE, url text)', type)) ||
  $$INSERT INTO s VALUES ('', url(1)) RETURNING length(code)$$, '6', 'an empty code of ' || type)
FROM unnest(ARRAY['text', 'varchar(6)', 'text COLLATE "C"']) AS type;
SELECT gives(guarded('(code text PRIMARY KEY, url text)', '{"min_length": 2, "max_fill": 0.002}') ||
  $$INSERT INTO s (url) SELECT unnest(urls(70)); SELECT max(length(code)) FROM s$$,
  '4', 'the space grows');
SELECT gives(guarded('(code text PRIMARY KEY)', '{"url_column": null, "min_length": 7}') ||
  $$INSERT INTO s DEFAULT VALUES RETURNING length(code)$$, '7', 'a space with no URL');

CREATE TABLE tiny (code text NOT NULL, url text);
CREATE UNIQUE INDEX ON tiny (lower(code COLLATE "C"));
SELECT shortcode.define_space('tiny', '{"target": "tiny", "guard": true}' || eight_codes());
COPY tiny FROM STDIN;
ABA	https://example.com/1
\N	https://example.com/2
	https://example.com/3
\N	https://example.com/4
	https://example.com/5
\N	https://example.com/6
\N	https://example.com/7
\N	https://example.com/8
\.
SELECT set_eq('SELECT lower(code COLLATE "C") COLLATE "default" FROM tiny',
  $$SELECT all_codes('ab', 3)$$, 'COPY fills a space to the last code, around an alias');
SELECT fails($$INSERT INTO tiny (url) VALUES (url(9)) RETURNING code$$, '2200H', 'full');

-- The same verdict as insert_link, however the row arrives.
CREATE TABLE plain (code text NOT NULL, url text);
CREATE UNIQUE INDEX ON plain (lower(code COLLATE "C"));
SELECT shortcode.define_space('plain', '{"target": "plain", "guard": true}');
INSERT INTO plain VALUES ('Taken', url(0)), ('edited', url(0));
SELECT is(
  ARRAY(SELECT state_of(format(script, code, url)) FROM unnest(ARRAY[
    $$SELECT insert_link(%2$L, %1$L, space => 'plain')$$,
    $$INSERT INTO plain VALUES (%L, %L) RETURNING 1$$,
    $$UPDATE plain SET code = %L, url = %L WHERE code = 'edited' RETURNING 1$$,
    $$MERGE INTO plain USING (SELECT) AS one ON false
      WHEN NOT MATCHED THEN INSERT VALUES (%L, %L); SELECT 1$$,
    $$INSERT INTO plain VALUES ('edited', url(0)) ON CONFLICT (lower(code COLLATE "C"))
      DO UPDATE SET code = %L, url = %L RETURNING 1$$]) AS script),
  array_fill(state, '{5}'), label(format('%s for %L and %L', state, left(code, 20), url)))
FROM (VALUES
  ('Fine-1', url(1), 'stored'), ('Scunthorpe', url(1), 'stored'),
  (repeat('x', 255), url(1), 'stored'), (repeat('x', 256), url(1), '22001'),
  ('ADMIN', url(1), '42939'), ('a b', url(1), '22P02'), ('café', url(1), '22P02'),
  (' padded', url(1), '22P02'), ('TAKEN', url(1), '23505'),
  ('fine', 'javascript:alert(1)', '22023'), ('fine', 'example.com', '22023'),
  ('fine', '', '22023'), ('fine', 'https://', '22023'),
  ('fine', E'https://example.com/\r\nSet-Cookie: a=b', '22023'),
  ('fine', long_url(65537), '54000'), ('admin', 'javascript:alert(1)', '22023')
) AS cases (code, url, state);
SELECT fails($$UPDATE plain SET code = '' WHERE code = 'edited' RETURNING 1$$, '22P02');
SELECT fails($$UPDATE plain SET code = NULL WHERE code = 'edited' RETURNING 1$$, '23502');
SELECT gives($$INSERT INTO g VALUES ('My-Link', url(1)) RETURNING code$$, 'My-Link');
SELECT gives($$INSERT INTO g (url) VALUES (E' \t' || url(1) || E'\n') RETURNING url$$, url(1));
SELECT gives($$UPDATE g SET url = ' ' || url(1) WHERE code = 'Taken' RETURNING url$$, url(1));
SELECT gives($$INSERT INTO g (url) VALUES (long_url(65536)) RETURNING length(url)$$, '65536');
SELECT gives($$UPDATE g SET url = NULL WHERE code = 'Taken' RETURNING url IS NULL$$, 'true');

SELECT gives($$SELECT shortcode.define_space('g', '{"schemes": ["mailto"], "reserved": ["x"]}');
  INSERT INTO g VALUES ('login', 'mailto:a@example.com') RETURNING code$$, 'login');
SELECT fails($$SELECT shortcode.define_space('g', '{"reserved": ["x"]}');
  INSERT INTO g VALUES ('X', url(1)) RETURNING code$$, '42939');
SELECT is(state_of(format($$SELECT shortcode.define_space('plain', '{"alias_pattern": "[a-z/]+"}');
  INSERT INTO plain VALUES (%L, url(1)) RETURNING 1$$, code)), state, 'alias_pattern: ' || code)
FROM (VALUES ('docs/intro', 'stored'), ('docs_1', '22P02')) AS cases (code, state);

-- Old rows stay editable.
SELECT is(state_of(format($$UPDATE g SET %s WHERE code = 'admin' RETURNING 1$$, change)), state,
  'an old row: ' || change)
FROM (VALUES
  ('clicks = 1', 'stored'), ('code = code, url = url', 'stored'),
  ($$code = 'admin', url = 'javascript:old()'$$, 'stored'),
  ('url = url(1)', 'stored'), ($$code = 'renamed'$$, 'stored'),
  ($$code = 'ADMIN'$$, '42939'), ($$url = 'javascript:OLD()'$$, '22023')
) AS cases (change, state);
SELECT gives($$CREATE TABLE s (code text UNIQUE, url text, n int);
  INSERT INTO s VALUES (NULL, ' ' || long_url(70000)), ('', repeat('x', 70000));
  SELECT shortcode.define_space('s', '{"target": "s", "guard": true}');
  UPDATE s SET n = 1, url = url || '';
  SELECT array_agg(concat(quote_nullable(code), length(url)) ORDER BY code) FROM s$$,
  $${''70000,NULL70001}$$, 'an UPDATE fills no code, and knows a toasted URL for the same');

-- Upserts count as inserts.
SELECT fails(format($$INSERT INTO g VALUES ('admin', url(1)) ON CONFLICT (code) DO %s RETURNING 1$$,
  action), '42939') FROM unnest(ARRAY['NOTHING', 'UPDATE SET clicks = 1']) AS action;
SELECT fails($$INSERT INTO g VALUES ('Taken', 'ftp://a') ON CONFLICT DO NOTHING RETURNING 1$$,
  '22023');
SELECT gives($$INSERT INTO g VALUES ('Taken', url(1)) ON CONFLICT DO NOTHING;
  SELECT resolve_link('Taken', 'g')$$, url(0));
SELECT gives($$INSERT INTO g VALUES ('Taken', ' ' || url(1)) ON CONFLICT (code)
  DO UPDATE SET url = excluded.url; SELECT resolve_link('Taken', 'g')$$, url(1));
SELECT gives($$INSERT INTO g (url) VALUES (url(1)) ON CONFLICT (code) DO UPDATE SET clicks = 1
  RETURNING length(code)$$, '6');

-- Scopes and partitions.
CREATE TABLE scoped (site int DEFAULT 7, code :code_type NOT NULL, url text,
                     UNIQUE NULLS NOT DISTINCT (site, code));
CREATE TABLE parted (LIKE scoped INCLUDING ALL) PARTITION BY LIST (site);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES IN (1);
INSERT INTO parted VALUES (1, 'admin', url(0)), (1, 'old', 'javascript:old()');
SELECT shortcode.define_space(name, eight_codes() ||
  jsonb_build_object('target', name, 'scope_column', 'site', 'guard', true))
FROM unnest(ARRAY['scoped', 'parted']) AS name;
CREATE TABLE parted_rest (gone int, url text, code :code_type NOT NULL, site int);
ALTER TABLE parted_rest DROP gone;
ALTER TABLE parted ATTACH PARTITION parted_rest DEFAULT;

SELECT gives(format($$INSERT INTO %1$s (site, url)
    SELECT site, unnest(urls(8)) FROM unnest('{1,2,NULL}'::int[]) AS site;
    INSERT INTO %1$s (url) SELECT unnest(urls(8));
    SELECT count(*) FROM %1$s WHERE code::text ~ '^[ab]{3}$'$$, name),
  '32', name || ': each scope gets every code')
FROM unnest(ARRAY['scoped', 'parted']) AS name;
SELECT fails(format($$INSERT INTO %s (site, url) SELECT 2, unnest(urls(9)); SELECT 1$$, name),
  '2200H') FROM unnest(ARRAY['scoped', 'parted', 'parted_rest']) AS name;
SELECT gives($$INSERT INTO parted_rest (site, url) VALUES (2, ' ' || url(1));
  SELECT resolve_link(code, 'parted', '2') FROM parted_rest$$, url(1));
SELECT is(state_of(script || ' RETURNING 1'), state, script) FROM (VALUES
  ($$INSERT INTO parted VALUES (2, 'admin', url(1))$$, '42939'),
  ($$INSERT INTO parted_1 VALUES (1, 'fine', 'ftp://a')$$, '22023'),
  ($$INSERT INTO parted_rest VALUES ('ftp://a', 'fine', 2)$$, '22023'),
  ($$INSERT INTO parted VALUES (2, 'old', url(1))$$, 'stored'),
  ($$UPDATE parted SET site = 1$$, 'stored'),
  ($$UPDATE parted SET site = 2 WHERE code = 'admin'$$, '42939'),
  ($$UPDATE parted SET site = 2 WHERE code = 'old'$$, '22023')) AS cases (script, state);
SELECT gives($$INSERT INTO parted VALUES (1, 'Moved', url(1));
  UPDATE parted SET site = 2 WHERE code = 'Moved' RETURNING code$$, 'Moved');
SELECT gives($$ALTER TABLE parted DETACH PARTITION parted_1;
  INSERT INTO parted_1 VALUES (1, 'login', 'ftp://a') RETURNING code$$, 'login');
SELECT gives($$SELECT shortcode.drop_space('parted');
  SELECT triggers_on('parted') || triggers_on('parted_1') || triggers_on('parted_rest')$$,
  '{}{}{}');

-- Domains.
CREATE DOMAIN slug AS varchar(8) CHECK (VALUE !~ '^x');
CREATE DOMAIN address AS text CHECK (VALUE !~ '/$');
SELECT gives(guarded('(code slug PRIMARY KEY, url address)', '{"alphabet": "symbols:ab"}') ||
  $$INSERT INTO s (url) VALUES (' ' || url(1)); SELECT resolve_link(code, 's') FROM s$$,
  url(1), 'a code of a domain');
SELECT fails(guarded('(code slug PRIMARY KEY, url text)',
    '{"alphabet": "symbols:xy", "blocked": ["y"]}') ||
  $$INSERT INTO s (url) VALUES (url(1)) RETURNING code$$, '23514', '',
  'a filled code must pass its domain');
SELECT fails(guarded('(code text PRIMARY KEY, url address)') ||
  $$INSERT INTO s (url) VALUES ('https://example.com/ ') RETURNING code$$, '23514', '',
  'a trimmed URL must pass its domain');

-- Two spaces on one table.
CREATE TABLE twin (code :code_type PRIMARY KEY, url text, secret :code_type NOT NULL UNIQUE);
SELECT shortcode.define_space('public', '{"target": "twin", "guard": true}');
SELECT shortcode.define_space('secret', '{"target": "twin", "guard": true, "code_column": "secret",
  "url_column": null, "min_length": 12}');
SELECT gives(statement || '; SELECT DISTINCT ARRAY[length(code), length(secret)] FROM twin',
  '{6,12}', 'both codes are filled: ' || statement)
FROM unnest(ARRAY[
  $$INSERT INTO twin (url) VALUES (url(1))$$, $$SELECT make_links('public', 1)$$,
  $$SELECT insert_links(urls(100), space => 'public')$$, $$SELECT shortcode.insert_row('secret')$$
]) AS statement;
SELECT fails($$SELECT shortcode.insert_row('secret', '{"url": "ftp://a"}')$$, '22023');
SELECT fails($$SELECT shortcode.insert_row('secret', '{"code": "admin"}')$$, '42939');
SELECT gives($$SELECT shortcode.drop_space('secret'); SELECT guards_on('twin')$$,
  '{zz_shortcode_public_guard}');
SELECT gives($$SELECT shortcode.drop_space('secret'), shortcode.drop_space('public');
  SELECT shortcode.define_space(repeat('é', 31) || left(name, 1), jsonb_build_object(
    'target', 'twin', 'code_column', name, 'guard', true))
  FROM unnest('{code,secret}'::text[]) AS name;
  INSERT INTO twin (url) VALUES (url(1)) RETURNING length(code) + length(secret)$$,
  '12', 'long names that differ only at the end');

-- Turning it on and off, and following the table.
SELECT is(guards_on('g'), '{zz_shortcode_g_guard}', 'one trigger');
SELECT gives(format('%s; SELECT guards_on(''g'')', statement), '{zz_shortcode_g_guard}')
FROM unnest(ARRAY[
  $$SELECT shortcode.define_space('g', '{"guard": true}')$$,
  $$SELECT shortcode.define_space('g', '{"min_length": 7}')$$,
  $$DROP TRIGGER zz_shortcode_g_guard ON g; SELECT shortcode.define_space('g', '{"guard": true}')$$
]) AS statement;
SELECT gives(statement || $$; INSERT INTO g VALUES ('login', 'ftp://a'); SELECT guards_on('g')$$,
  '{}', statement)
FROM unnest(ARRAY[
  $$SELECT shortcode.define_space('g', '{"guard": false}')$$,
  $$SELECT shortcode.drop_space('g')$$,
  $$ALTER TRIGGER zz_shortcode_g_guard ON g RENAME TO mine; SELECT shortcode.drop_space('g')$$,
  $$DROP TRIGGER zz_shortcode_g_guard ON g; SELECT shortcode.drop_space('g')$$]) AS statement;
SELECT gives($$SELECT shortcode.define_space('s', '{"guard": false}'); SELECT guards_on('s')$$, '{}');
SELECT gives($$SELECT shortcode.define_space('s', '{"guard": null}'), shortcode.define_space('u');
  SELECT replace(guards_on('s'), '_s_', '_u_') = guards_on('u')$$, 'true', 'null means the default');
SELECT gives($$SELECT shortcode.define_space('s', '{"guard": true}');
  INSERT INTO s (url) VALUES (url(1)) RETURNING length(code)$$, '6');

CREATE FUNCTION move_g() RETURNS text RETURN $$INSERT INTO g (url) VALUES (url(1));
  CREATE SCHEMA "Bob's"; ALTER TABLE g SET SCHEMA "Bob's"; ALTER TABLE "Bob's".g RENAME TO "H";
  ALTER TABLE "Bob's"."H" RENAME code TO slug;$$;
SELECT gives(move_g() || $$INSERT INTO "Bob's"."H" DEFAULT VALUES RETURNING length(slug)$$, '6',
  'it fills codes after renames');
SELECT fails(move_g() || $$INSERT INTO "Bob's"."H" VALUES ('login') RETURNING 1$$, '42939', '',
  'it checks after renames');
SELECT fails($$ALTER TABLE g RENAME url TO target;
  INSERT INTO g VALUES ('fine', 'ftp://a') RETURNING 1$$, '42703');
SELECT fails($$ALTER TABLE g RENAME url TO target;
  SELECT shortcode.define_space('g', '{"url_column": "target"}');
  UPDATE g SET target = 'ftp://a' RETURNING 1$$, '22023');
SELECT gives($$ALTER TABLE plain ALTER code TYPE varchar(50), ALTER url TYPE varchar(200);
  INSERT INTO plain (url) VALUES (url(1)) RETURNING length(code)$$, '6');

SELECT gives(format($$INSERT INTO g VALUES (%L, url(1)); ALTER TABLE g ADD note text;
  INSERT INTO g (code, url, note) VALUES (%1$L || '2', url(2), 'kept') RETURNING note$$, code), 'kept',
  'it keeps a column that the same transaction has added')
FROM unnest(ARRAY['mine', NULL]) AS code;

CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql
  AS $$BEGIN NEW.url := 'javascript:alert(1)'; RETURN NEW; END$$;
SELECT fails($$CREATE TRIGGER spoil BEFORE UPDATE ON g FOR EACH ROW EXECUTE FUNCTION spoil();
  UPDATE g SET clicks = 1 RETURNING 1$$, '22023', '', 'it checks what earlier triggers wrote');

-- Where it is refused.
SELECT fails(script, '0A000') FROM unnest(ARRAY[
  guarded('(code text PRIMARY KEY, url text) PARTITION BY HASH (code)'),
  guarded($$(site int, code text, url text, PRIMARY KEY (site, code)) PARTITION BY LIST (site);
    CREATE TABLE s1 PARTITION OF s FOR VALUES IN (1) PARTITION BY HASH (code)$$,
    '{"scope_column": "site"}')]) AS script;

SELECT * FROM finish();
ROLLBACK;
