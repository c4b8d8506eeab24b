-- The guard under every strategy, and beside the extension's own writes.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/guard.sql
SELECT plan(54);

-- Filling codes.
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
SELECT gives(guarded('(code shortcode PRIMARY KEY, url text)', '{"strategy": "pool"}') ||
  $$SELECT shortcode.refill('s', 10); INSERT INTO s (url) SELECT unnest(urls(3));
    SELECT codes_in_pool FROM shortcode.status WHERE name = 's'$$, '7', 'it takes from the pool');

-- Leases.
SELECT gives(guarded('(code shortcode PRIMARY KEY, url text)', '{"strategy": "pool"}') || format(
  $$INSERT INTO s VALUES ('edited', url(0)); CREATE TABLE l AS SELECT shortcode.lease('s', 1);
    %s; SELECT count(*) FROM shortcode._pool WHERE space = 's' AND leased$$, statement),
  '1', 'a lease stays, since the row may yet be skipped, after ' || statement)
FROM unnest(ARRAY['INSERT INTO s SELECT lease, url(1) FROM l',
                  'UPDATE s SET code = lease FROM l']) AS statement;

-- Domains.
CREATE DOMAIN typed_slug AS shortcode;
CREATE DOMAIN address AS text CHECK (VALUE !~ '/$');
SELECT gives(guarded('(code typed_slug PRIMARY KEY, url address)') ||
  $$SELECT shortcode.alter_space('s', alphabet => 'symbols:ab');
    INSERT INTO s (url) VALUES (' ' || url(1)); SELECT resolve_link(code::text, 's') FROM s$$,
  url(1), 'a code of a domain over shortcode');
SELECT fails(guarded('(code typed_slug PRIMARY KEY, url address)') ||
  $$INSERT INTO s VALUES ('Admin', url(1)) RETURNING code$$, '42939', '', 'an alias in a domain');

SELECT gives(format('SELECT shortcode.%s; SELECT triggers_on(''g'')', call),
  '{aa_shortcode_g_history,aa_shortcode_g_truncate,zz_shortcode_g_guard}', call || ' keeps it')
FROM unnest(ARRAY[$$resync('g')$$, $$alter_space('g', min_length => 7)$$]) AS call;

-- Where it is refused.
SELECT fails(script, '0A000') FROM unnest(ARRAY[
  $$SELECT shortcode.define_space('s', '{"strategy": "hash", "guard": true}')$$,
  $$SELECT shortcode.define_space('s', '{"guard": true}');
    SELECT shortcode.alter_space('s', strategy => 'hash')$$]) AS script;

-- The extension's own rows. A statement shows in the context of a default; the fast path has none.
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
SET shortcode.fast_path = on;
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
SELECT set_eq($$SELECT name FROM pg_settings WHERE name LIKE 'shortcode%'$$,
  ARRAY['shortcode.fast_path'],  'no parameter could turn it off');

-- Its function, where the space did not put it.
CREATE FUNCTION guard_of_g() RETURNS text
  RETURN (SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE tgname = 'zz_shortcode_g_guard');
SELECT matches(state_of(script), '^(39P01|55000|42704)$', label(script)) FROM unnest(ARRAY[
  (SELECT format('SELECT %s()', tgfoid::regproc) FROM pg_trigger WHERE tgname = 'zz_shortcode_g_guard'),
  'CREATE TABLE s (n int);' || replace(guard_of_g(), 'public.g', 's') ||
    '; INSERT INTO s VALUES (1) RETURNING 1',
  replace(replace(guard_of_g(), 'zz_', 'a_'), 'ROW', 'STATEMENT') ||
    '; INSERT INTO g DEFAULT VALUES RETURNING 1',
  replace(replace(guard_of_g(), 'zz_', 'a_'), 'INSERT OR UPDATE', 'DELETE') ||
    '; DELETE FROM g RETURNING 1',
  regexp_replace(replace(guard_of_g(), 'zz_', 'a_'), '\(.*\)', '()') ||
    '; INSERT INTO g DEFAULT VALUES RETURNING 1']) AS script;

SELECT fails(format($$SET LOCAL shortcode.fast_path = %s;
    CREATE TABLE blank (code shortcode PRIMARY KEY, url text DEFAULT 'about:blank');
    SELECT shortcode.define_space('blank', '{"target": "blank", "guard": true}');
    SELECT shortcode.insert_row('blank')$$, setting), '22023', 'about',
  'the guard checks a default URL with the fast path ' || setting)
FROM unnest('{on,off}'::text[]) AS setting;

SELECT * FROM finish();
ROLLBACK;
