-- The guard: plain INSERT, UPDATE and COPY get the space's codes and checks.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(149);

-- A script that makes the guarded space "s" on a new table.
CREATE FUNCTION guarded(definition text, settings jsonb = '{}') RETURNS text RETURN format(
  $$CREATE TABLE s %s; SELECT shortcode.define_space('s', %L);$$,
  definition, '{"target": "s", "guard": true}' || settings);

CREATE FUNCTION triggers_on(target regclass) RETURNS text RETURN ARRAY(
  SELECT tgname FROM pg_trigger WHERE tgrelid = target AND NOT tgisinternal ORDER BY 1)::text;

CREATE FUNCTION state_of(script text) RETURNS text
  RETURN coalesce(substring(outcome(script) FROM '^ERROR (\w{5})'), 'stored');

CREATE TABLE g (code shortcode PRIMARY KEY, url text, clicks int NOT NULL DEFAULT 0);
INSERT INTO g VALUES ('admin', 'javascript:old()'), ('Taken', url(0));
SELECT shortcode.define_space('g', '{"target": "g", "guard": true}');

-- Filling codes.
SELECT gives(statement || ' RETURNING length(code)', '6') FROM unnest(ARRAY[
  'INSERT INTO g (url) VALUES (url(1))',
  'INSERT INTO g VALUES (NULL, url(1))',
  'INSERT INTO g DEFAULT VALUES']) AS statement;
SELECT gives(guarded(format('(code %s NOT NULL UNIQUE, url text)', type)) ||
  $$INSERT INTO s VALUES ('', url(1)) RETURNING length(code)$$, '6', 'an empty code of ' || type)
FROM unnest(ARRAY['text', 'varchar(6)', 'text COLLATE "C"']) AS type;
SELECT gives(guarded('(code shortcode PRIMARY KEY, url text)',
    jsonb_build_object('strategy', strategy)) ||
  $$INSERT INTO s (url) SELECT unnest(urls(50)); SELECT make_links('s', 5);
    SELECT insert_links(urls(5), space => 's');
    SELECT count(*) FROM s WHERE resolve_link(code, 's') = url$$, '60', strategy || ' fills codes')
FROM unnest(ARRAY['random', 'counter', 'scrambled', 'pool', 'snowflake']) AS strategy;
SELECT gives(guarded('(code text PRIMARY KEY, url text)',
    '{"strategy": "counter", "alphabet": "base62", "min_length": 1, "reserved": ["2"]}') ||
  $$INSERT INTO s VALUES ('1', url(0)); INSERT INTO s (url) SELECT unnest(urls(2));
    SELECT insert_link(url(3), space => 's'); SELECT array_agg(code ORDER BY url) FROM s$$,
  '{1,0,3,4}', 'it shares the counter, and steps over aliases and reserved words');
SELECT gives(guarded('(code shortcode PRIMARY KEY, url text)', '{"min_length": 2}') ||
  $$INSERT INTO s (url) SELECT unnest(urls(500)); SELECT max(length(code)) FROM s$$,
  '4', 'the space grows');
SELECT gives(guarded('(code shortcode PRIMARY KEY)', '{"url_column": null}') ||
  $$INSERT INTO s DEFAULT VALUES RETURNING length(code)$$, '6', 'a space with no URL');
SELECT gives(guarded('(code shortcode PRIMARY KEY, url text)', '{"strategy": "pool"}') ||
  $$SELECT shortcode.refill('s', 10); INSERT INTO s (url) SELECT unnest(urls(3));
    SELECT codes_in_pool FROM shortcode.status WHERE name = 's'$$, '7', 'it takes from the pool');

CREATE FUNCTION eight_codes() RETURNS jsonb RETURN
  '{"alphabet": "symbols:ab", "min_length": 3, "max_length": 3, "max_attempts": 1000}'::jsonb;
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
SELECT gives($$UPDATE g SET url = ' ' || url(1) WHERE code = 'taken' RETURNING url$$, url(1));
SELECT gives($$INSERT INTO g (url) VALUES (long_url(65536)) RETURNING length(url)$$, '65536');
SELECT gives($$UPDATE g SET url = NULL WHERE code = 'taken' RETURNING url IS NULL$$, 'true');

SELECT gives($$SELECT shortcode.define_space('g', '{"schemes": ["mailto"], "reserved": ["x"]}');
  INSERT INTO g VALUES ('login', 'mailto:a@example.com') RETURNING code$$, 'login');
SELECT fails($$SELECT shortcode.alter_space('g', reserved => '{x}');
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
SELECT fails($$INSERT INTO g VALUES ('taken', 'ftp://a') ON CONFLICT DO NOTHING RETURNING 1$$,
  '22023');
SELECT gives($$INSERT INTO g VALUES ('TAKEN', url(1)) ON CONFLICT DO NOTHING;
  SELECT resolve_link('taken', 'g')$$, url(0));
SELECT gives($$INSERT INTO g VALUES ('TAKEN', ' ' || url(1)) ON CONFLICT (code)
  DO UPDATE SET url = excluded.url; SELECT resolve_link('taken', 'g')$$, url(1));
SELECT gives($$INSERT INTO g (url) VALUES (url(1)) ON CONFLICT (code) DO UPDATE SET clicks = 1
  RETURNING length(code)$$, '6');

-- Leases.
SELECT gives(guarded('(code shortcode PRIMARY KEY, url text)', '{"strategy": "pool"}') || format(
  $$INSERT INTO s VALUES ('edited', url(0)); CREATE TABLE l AS SELECT shortcode.lease('s', 1);
    %s; SELECT count(*) FROM shortcode._pool WHERE space = 's' AND leased$$, statement),
  '1', 'a lease stays, since the row may yet be skipped, after ' || statement)
FROM unnest(ARRAY['INSERT INTO s SELECT lease, url(1) FROM l',
                  'UPDATE s SET code = lease FROM l']) AS statement;

-- Scopes and partitions.
CREATE TABLE scoped (site int DEFAULT 7, code shortcode NOT NULL, url text,
                     UNIQUE NULLS NOT DISTINCT (site, code));
CREATE TABLE parted (LIKE scoped INCLUDING ALL) PARTITION BY LIST (site);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES IN (1);
INSERT INTO parted VALUES (1, 'admin', url(0)), (1, 'old', 'javascript:old()');
SELECT shortcode.define_space(name, eight_codes() ||
  jsonb_build_object('target', name, 'scope_column', 'site', 'guard', true))
FROM unnest(ARRAY['scoped', 'parted']) AS name;
CREATE TABLE parted_rest (gone int, url text, code shortcode NOT NULL, site int);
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
  UPDATE parted SET site = 2 WHERE code = 'moved' RETURNING code$$, 'Moved');
SELECT gives($$ALTER TABLE parted DETACH PARTITION parted_1;
  INSERT INTO parted_1 VALUES (1, 'login', 'ftp://a') RETURNING code$$, 'login');
SELECT gives($$SELECT shortcode.drop_space('parted');
  SELECT triggers_on('parted') || triggers_on('parted_1') || triggers_on('parted_rest')$$,
  '{}{}{}');

-- Domains.
CREATE DOMAIN slug AS varchar(8) CHECK (VALUE !~ '^x');
CREATE DOMAIN typed_slug AS shortcode;
CREATE DOMAIN address AS text CHECK (VALUE !~ '/$');
SELECT gives(guarded(format('(code %s PRIMARY KEY, url address)', type)) ||
  $$SELECT shortcode.alter_space('s', alphabet => 'symbols:ab');
    INSERT INTO s (url) VALUES (' ' || url(1)); SELECT resolve_link(code::text, 's') FROM s$$,
  url(1), 'a code of the domain ' || type) FROM unnest(ARRAY['slug', 'typed_slug']) AS type;
SELECT fails(guarded('(code slug PRIMARY KEY, url text)',
    '{"strategy": "counter", "alphabet": "symbols:xy"}') ||
  $$INSERT INTO s (url) VALUES (url(1)) RETURNING code$$, '23514', '',
  'a filled code must pass its domain');
SELECT fails(guarded('(code text PRIMARY KEY, url address)') ||
  $$INSERT INTO s (url) VALUES ('https://example.com/ ') RETURNING code$$, '23514', '',
  'a trimmed URL must pass its domain');
SELECT fails(guarded('(code typed_slug PRIMARY KEY, url address)') ||
  $$INSERT INTO s VALUES ('Admin', url(1)) RETURNING code$$, '42939', '', 'an alias in a domain');

-- Two spaces on one table.
CREATE TABLE twin (code shortcode PRIMARY KEY, url text, secret shortcode NOT NULL UNIQUE);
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
SELECT gives($$SELECT shortcode.drop_space('secret'); SELECT triggers_on('twin')$$,
  '{zz_shortcode_public_guard}');
SELECT gives($$SELECT shortcode.drop_space('secret'), shortcode.drop_space('public');
  SELECT shortcode.define_space(repeat('é', 31) || left(name, 1), jsonb_build_object(
    'target', 'twin', 'code_column', name, 'guard', true))
  FROM unnest('{code,secret}'::text[]) AS name;
  INSERT INTO twin (url) VALUES (url(1)) RETURNING length(code) + length(secret)$$,
  '12', 'long names that differ only at the end');

-- Turning it on and off, and following the table.
SELECT is(triggers_on('g'), '{zz_shortcode_g_guard}', 'one trigger');
SELECT gives(format('%s; SELECT triggers_on(''g'')', statement), '{zz_shortcode_g_guard}')
FROM unnest(ARRAY[
  $$SELECT shortcode.define_space('g', '{"guard": true}')$$, $$SELECT shortcode.resync('g')$$,
  $$SELECT shortcode.alter_space('g', min_length => 7)$$,
  $$DROP TRIGGER zz_shortcode_g_guard ON g; SELECT shortcode.define_space('g', '{"guard": true}')$$
]) AS statement;
SELECT gives(statement || $$; INSERT INTO g VALUES ('login', 'ftp://a'); SELECT triggers_on('g')$$,
  '{}', statement)
FROM unnest(ARRAY[
  $$SELECT shortcode.define_space('g', '{"guard": false}')$$,
  $$SELECT shortcode.define_space('g', '{"guard": null}')$$, $$SELECT shortcode.drop_space('g')$$,
  $$ALTER TRIGGER zz_shortcode_g_guard ON g RENAME TO mine; SELECT shortcode.drop_space('g')$$,
  $$DROP TRIGGER zz_shortcode_g_guard ON g; SELECT shortcode.drop_space('g')$$]) AS statement;
SELECT gives($$SELECT shortcode.define_space('s'); SELECT triggers_on('s')$$, '{}');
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
  SELECT shortcode.alter_space('g', url_column => 'target');
  UPDATE g SET target = 'ftp://a' RETURNING 1$$, '22023');
SELECT gives($$ALTER TABLE plain ALTER code TYPE varchar(50), ALTER url TYPE varchar(200);
  INSERT INTO plain (url) VALUES (url(1)) RETURNING length(code)$$, '6');

CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql
  AS $$BEGIN NEW.url := 'javascript:alert(1)'; RETURN NEW; END$$;
SELECT fails($$CREATE TRIGGER spoil BEFORE UPDATE ON g FOR EACH ROW EXECUTE FUNCTION spoil();
  UPDATE g SET clicks = 1 RETURNING 1$$, '22023', '', 'it checks what earlier triggers wrote');

-- Where it is refused.
SELECT fails(script, '0A000') FROM unnest(ARRAY[
  $$SELECT shortcode.define_space('s', '{"strategy": "hash", "guard": true}')$$,
  $$SELECT shortcode.define_space('s', '{"guard": true}');
    SELECT shortcode.alter_space('s', strategy => 'hash')$$,
  $$SELECT shortcode.define_space('links', '{"guard": true}')$$,
  guarded('(code shortcode PRIMARY KEY, url text) PARTITION BY HASH (code)'),
  guarded($$(site int, code text, url text, PRIMARY KEY (site, code)) PARTITION BY LIST (site);
    CREATE TABLE s1 PARTITION OF s FOR VALUES IN (1) PARTITION BY HASH (code)$$,
    '{"scope_column": "site"}')]) AS script;

-- The extension's own rows. A statement shows in the context of a default; the heap path has none.
CREATE FUNCTION path_taken() RETURNS text LANGUAGE plpgsql STABLE AS $$
DECLARE
  context text;
BEGIN
  GET DIAGNOSTICS context = PG_CONTEXT;
  RETURN CASE WHEN context LIKE '%INSERT INTO%' THEN 'query' ELSE 'heap' END;
END $$;
CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
CREATE TABLE own (code shortcode PRIMARY KEY, url text, path text DEFAULT path_taken());
SELECT shortcode.define_space('own', '{"target": "own", "guard": true}');
CREATE TABLE paths (path, setup) AS VALUES
  ('heap', ''),
  ('query', 'CREATE TRIGGER keep BEFORE INSERT ON own FOR EACH ROW EXECUTE FUNCTION keep();');
SELECT gives(setup || $$SELECT make_links('own', 2), insert_link(url(0), 'mine', space => 'own'),
    shortcode.insert_row('own', '{"url": "https://example.com/"}');
  SELECT count(*) FROM insert_links(urls(200), space => 'own');
  SELECT string_agg(DISTINCT path, ',') || count(*) FROM own$$,
  path || 204, 'its own rows take the path that they would without it: ' || path) FROM paths;

-- Code of the user's runs while the extension stores a row, and writes a row of its own.
CREATE FUNCTION write_once(code text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('test.statement') <> '' THEN
    DECLARE
      statement text := current_setting('test.statement');
    BEGIN
      PERFORM set_config('test.statement', '', true);
      EXECUTE statement USING code;
    END;
  END IF;
  RETURN true;
END $$;
CREATE FUNCTION write_in_trigger() RETURNS trigger LANGUAGE plpgsql
  AS 'BEGIN PERFORM write_once(NEW.code::text); RETURN NEW; END';
SELECT fails(format($$INSERT INTO own VALUES ('edited', url(0)); %s %s;
    SELECT set_config('test.statement', %L, true); SELECT make_links('own', 1)$$,
    setup, hook, statement), state, '', format('%s path, %s: %s', path, place, statement))
FROM paths, (VALUES
  ('default', $$ALTER TABLE own ALTER path SET DEFAULT write_once('other')$$),
  ('check', 'ALTER TABLE own ADD CHECK (write_once(code::text)) NOT VALID'),
  ('before', 'CREATE TRIGGER w BEFORE INSERT ON own FOR EACH ROW
              EXECUTE FUNCTION write_in_trigger()'),
  ('after', 'CREATE TRIGGER w AFTER INSERT ON own FOR EACH ROW
             EXECUTE FUNCTION write_in_trigger()')) AS hooks (place, hook), (VALUES
  ($$INSERT INTO own VALUES ($1, 'ftp://a') ON CONFLICT DO NOTHING$$, '22023'),
  ($$INSERT INTO own VALUES ('admin', url(1))$$, '42939'),
  ($$UPDATE own SET url = 'ftp://a' WHERE code = 'edited'$$, '22023')) AS writes (statement, state);
SELECT fails($$CREATE RULE copied AS ON INSERT TO own
    DO ALSO INSERT INTO g VALUES (NEW.code, 'a:b');
  SELECT make_links('own', 1)$$, '22023', '', 'a row that a rule writes is checked');
SELECT fails(setup || $$SELECT insert_link(url(1), 'mine', space => 'own');
  SELECT outcome('SELECT insert_link(url(1), ''mine'', space => ''own'')');
  INSERT INTO own VALUES ('mine', 'ftp://a') RETURNING 1$$, '22023', '',
  'a failed call leaves no bypass: ' || path) FROM paths;
SELECT fails(setup || $$INSERT INTO own SELECT insert_link(url(1), space => 'own'), 'ftp://a'
  RETURNING 1$$, '22023', '', 'nor does one in the same statement: ' || path) FROM paths;
SELECT is_empty($$SELECT name FROM pg_settings WHERE name LIKE 'shortcode%'$$,
  'no parameter could turn it off');

-- Its function, where the space did not put it.
CREATE FUNCTION guard_of_g() RETURNS text
  RETURN (SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgname = 'zz_shortcode_g_guard');
SELECT matches(state_of(script), '^(39P01|55000|42704)$', label(script)) FROM unnest(ARRAY[
  (SELECT format('SELECT %s()', tgfoid::regproc) FROM pg_trigger WHERE tgrelid = 'g'::regclass),
  'CREATE TABLE s (n int);' || replace(guard_of_g(), 'public.g', 's') ||
    '; INSERT INTO s VALUES (1) RETURNING 1',
  replace(replace(guard_of_g(), 'zz_', 'a_'), 'ROW', 'STATEMENT') ||
    '; INSERT INTO g DEFAULT VALUES RETURNING 1',
  replace(replace(guard_of_g(), 'zz_', 'a_'), 'INSERT OR UPDATE', 'DELETE') ||
    '; DELETE FROM g RETURNING 1',
  regexp_replace(replace(guard_of_g(), 'zz_', 'a_'), '\(.*\)', '()') ||
    '; INSERT INTO g DEFAULT VALUES RETURNING 1']) AS script;

SELECT * FROM finish();
ROLLBACK;
