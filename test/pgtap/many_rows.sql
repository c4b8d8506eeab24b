-- insert_rows and insert_codes.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(306);

CREATE TABLE report (ord bigint, code text, status text, error_code text, message text);

-- A script that stores the rows in t, and keeps the report. "@" stands for the start of a URL.
CREATE FUNCTION put(rows text, on_error text = 'skip') RETURNS text RETURN format(
  $$TRUNCATE report; INSERT INTO report SELECT * FROM shortcode.insert_rows('t', %L, %L); $$,
  replace(rows, '@', 'https://example.com/'), on_error);

-- A query for each row's status, or its SQLSTATE. Fields that do not suit the status spoil it.
CREATE FUNCTION verdicts() RETURNS text RETURN $$
  SELECT string_agg(CASE WHEN status = 'refused' AND message <> '' THEN error_code
                         WHEN code <> '' AND error_code IS NULL THEN status
                         ELSE report::text END, ' ' ORDER BY ord)
  FROM report$$;

CREATE FUNCTION and_then(query text) RETURNS text
  RETURN format($$SELECT concat_ws(' | ', (%s), (%s))$$, verdicts(), query);

CREATE FUNCTION links(more text = '', code_type text = 'shortcode') RETURNS text RETURN format($$
  CREATE TABLE t (code %s PRIMARY KEY, url text, expires_at timestamptz,
                  reusable boolean NOT NULL DEFAULT false %s);
  CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable; $$, code_type, more);

CREATE VIEW shapes (shape, make, settings) AS
  SELECT path, links(', n int DEFAULT 1 CHECK (n > 0)') || take_path, '{}'::jsonb FROM paths
  UNION ALL SELECT 'guard', links(', n int DEFAULT 1 CHECK (n > 0)'), '{"guard": true}'
  UNION ALL SELECT 'lower', $$
    CREATE TABLE t (code varchar(20), url text, n int DEFAULT 1 CHECK (n > 0), reusable boolean);
    CREATE UNIQUE INDEX ON t (lower(code COLLATE "C"));
    CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable; $$, '{"ignore_case": true}'
  UNION ALL SELECT 'partitions', $$
    CREATE TABLE t (code shortcode PRIMARY KEY, url text, n int DEFAULT 1 CHECK (n > 0))
      PARTITION BY HASH (code);
    CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
    CREATE TABLE t1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1); $$, '{}';

-- Every strategy on every shape: the report is the table, and no refused row is in it.
SELECT gives(make || define(settings || with_strategy(strategy))
  || $$SELECT insert_link(url(0), 'Old', space => 't'); $$
  || put('[{"url": "@1"}, {"url": "@2", "code": "Mine", "n": 2}, {"url": "junk"},
           {"url": "@4", "n": 0}, {"url": "@5", "code": "MINE"}, {"url": "@0", "code": "old"},
           {"url": "@7", "code": "Old"}, {"url": "@8", "code": "admin"}, {"url": "@9", "n": "x"},
           {"url": "@10", "code": null, "n": 3}, {"url": "@2", "code": "mine"}]')
  || and_then($$SELECT string_agg(concat(ord, ':', substr(url, 21), ':', n), ' ' ORDER BY url)
                FROM t LEFT JOIN report ON t.code::text = report.code AND status = 'inserted'$$),
  'inserted inserted 22023 23514 23505 exists 23505 42939 22P02 inserted exists'
    ' | :0:1 1:1:1 10:10:3 2:2:2',
  format('good and bad rows: %s, %s', strategy, shape))
FROM strategies, shapes WHERE NOT (strategy = 'hash' AND shape IN ('guard', 'partitions'));

-- Arguments.
SELECT fails('SELECT shortcode.' || call, state, fragment) FROM (VALUES
  ($$insert_rows(NULL, '[]')$$, '22004', 'space'),
  ($$insert_rows('links', NULL)$$, '22004', 'rows'),
  ($$insert_rows('links', '[]', NULL)$$, '22004', 'on_error'),
  ($$insert_rows('nope', '[]')$$, '42704', 'nope'),
  ($$insert_rows('links', '[]', 'ignore')$$, '22023', 'skip'),
  ($$insert_rows('links', '{}', 'skip')$$, '22023', 'array'),
  ($$insert_rows('links', '1', 'skip')$$, '22023', 'array'),
  ($$insert_rows('links', 'null', 'skip')$$, '22023', 'array'),
  ($$insert_rows('links', '[{}]')$$, '23502', 'row 1: ')
) AS cases (call, state, fragment);
SELECT gives($$SELECT count(*) FROM shortcode.insert_rows('links', '[]')$$, '0');
SELECT gives($$SELECT string_agg(ord || resolve_link(code), ' ') FROM shortcode.insert_rows(
  space => 'links', rows => '[{"url": "http://b"}, {"url": " http://a ", "code": "x"}]')$$,
  '1http://b 2http://a', 'the report is in input order');

-- Each kind of fault, between two good rows.
CREATE DOMAIN percent AS int CHECK (VALUE <= 100);
CREATE TABLE teams (id int PRIMARY KEY);
CREATE FUNCTION object() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  IF NEW.note LIKE TG_WHEN || ' %' THEN RAISE 'no' USING ERRCODE = right(NEW.note, 5); END IF;
  RETURN NEW;
END $$;
CREATE FUNCTION strict_table() RETURNS text RETURN links($$, title varchar(3) NOT NULL DEFAULT '',
    share percent, team int REFERENCES teams, email text UNIQUE, during int4range, note text,
    id int GENERATED ALWAYS AS IDENTITY, EXCLUDE USING gist (during WITH &&)$$, 'varchar(8)')
  || $$CREATE TRIGGER late AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION object(); $$
  || define('{"reuse": true}')
  || $$SELECT shortcode.insert_row('t', '{"code": "taken", "email": "a", "during": "[1,5)"}'); $$;
CREATE FUNCTION between_good_rows(bad text) RETURNS text
  RETURN format('[{"url": "@1"}, %s, {"code": "last"}]', bad);
CREATE VIEW faults (bad, state) AS VALUES
  ('null', '22023'), ('[{}]', '22023'), ('"@"', '22023'), ('{"url": ""}', '22023'),
  (format('{"url": "%s"}', long_url(70000)), '54000'), ('{"code": "a b"}', '22P02'),
  ('{"code": ""}', '22P02'), ('{"code": "far-too-long"}', '22001'), ('{"code": "API"}', '42939'),
  ('{"code": "taken"}', '23505'), ('{"code": "taken", "url": "@"}', '23505'),
  ('{"title": "long"}', '22001'), ('{"title": null}', '23502'), ('{"share": 101}', '23514'),
  ('{"share": 1e20}', '22003'), ('{"expires_at": "soon"}', '22007'), ('{"team": 1}', '23503'),
  ('{"email": "a"}', '23505'), ('{"email": "a", "url": "@2"}', '23505'),
  ('{"email": "a", "code": "free"}', '23505'), ('{"during": "[2,3)"}', '23P01'),
  ('{"note": "AFTER 23514"}', '23514');
SELECT gives(strict_table() || take_path || put(between_good_rows(bad))
  || and_then('SELECT count(*) FROM t'), format('inserted %s inserted | 3', state),
  format('skip, %s: %s', path, bad))
FROM faults, paths WHERE path <> 'trigger';
SELECT fails(strict_table() || take_path || put(between_good_rows(bad), 'stop') || verdicts(),
  state, ' row 2: ', format('stop, %s: %s', path, bad))
FROM faults, paths WHERE path <> 'trigger';
SELECT fails(strict_table() || put('[{}, {"team": 1}, {"team": 2}, {"team": 3}]', 'stop')
  || verdicts(), '23503', ' row 2: ', 'stop names the first of the rows with a fault');
SELECT fails(strict_table() || put('[{"email": "a"}]', 'stop') || verdicts(), '23505', '(email)',
  'stop keeps the detail');

SELECT gives($$CREATE TABLE t (code shortcode PRIMARY KEY, url varchar(25) NOT NULL,
                               reusable boolean);
    CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable; $$
  || take_path || define(with_strategy(strategy) || '{"reuse": true}')
  || put('[{"url": "@1"}, {}, {"url": null}, {"url": "@far-too-long"}]') || verdicts(),
  format('inserted %1$s %1$s 22001', CASE strategy WHEN 'hash' THEN '22004' ELSE '23502' END),
  format('a URL that does not fit: %s, %s', strategy, path))
FROM strategies, paths WHERE strategy IN ('random', 'hash');
SELECT gives(format($$CREATE DOMAIN site AS int NOT NULL;
    CREATE TABLE t (site %s, code shortcode, url text, reusable boolean, PRIMARY KEY (site, code));
    CREATE UNIQUE INDEX ON t (site, shortcode.url_digest(url)) WHERE reusable;
    SET LOCAL app.site = ''; $$, site)
  || define(jsonb_build_object('scope_column', 'site', 'reuse', reuse))
  || put('[{"url": "@1", "site": 1}, {"url": "@2"}, {"url": "@3", "code": "a"}]') || verdicts(),
  format('inserted %1$s %1$s', state), format('a row with no scope: %s, reuse %s', site, reuse))
FROM (VALUES ('site', '23502'), ($$int DEFAULT current_setting('app.site')::int$$, '22P02'))
  AS cases (site, state), unnest('{f,t}'::boolean[]) AS reuse;

-- What is no row's own fault stops the call.
SELECT fails(strict_table() || take_path || put(between_good_rows(bad)) || verdicts(), state, '',
  format('not skipped, %s: %s', path, bad))
FROM paths, (VALUES
  ('{"nope": 1}', '42703'), ('{"nope": 1, "url": "junk"}', '42703'), ('{"id": 1}', '428C9'),
  ('{"note": "AFTER P0001"}', 'P0001'), ('{"note": "AFTER 57014"}', '57014'),
  ('{"note": "AFTER 40001"}', '40001'), ('{"note": "AFTER 42501"}', '42501')
) AS cases (bad, state) WHERE path <> 'trigger';
SELECT fails(links() || take_path || define(four_codes() || with_strategy(strategy)) || call,
  '2200H', '', format('a full space, %s, %s: %s', strategy, path, call))
FROM strategies, paths, (VALUES
  (put('[{"url": "@1"}, {"url": "@2"}, {"url": "@3"}, {"url": "@4"}, {"url": "@5"}]')),
  ($$SELECT shortcode.insert_codes('t', 5, '{"url": "http://a"}')$$)
) AS calls (call) WHERE strategy NOT IN ('scrambled', 'snowflake') AND path = 'heap';

-- Aliases and generated codes.
SELECT gives(links(', n int CHECK (n > 0)') || take_path
  || define(four_codes() || with_strategy(strategy) || '{"max_attempts": 1000}')
  || put(format('[{"url": "@1"}, {"code": "aa"}, %s {"code": "AB"}, {"code": "bb"}]', bad))
  || $$SELECT string_agg(code, ' ' ORDER BY ord) FROM report WHERE status = 'inserted'$$,
  'ba aa AB bb', format('aliases win over generated codes: %s, %s %s', strategy, path, bad))
FROM strategies, paths, (VALUES (''), ('{"code": "ba", "n": 0},')) AS cases (bad)
WHERE strategy NOT IN ('scrambled', 'snowflake') AND path <> 'trigger';
SELECT gives(links(', n int CHECK (n > 0)') || define(four_codes() || with_strategy(strategy)
                                                      || '{"max_attempts": 1000}')
  || put('[{"url": "@1"}, {"url": "@2"}, {"url": "@3"}, {"url": "@4", "n": 0}]') || verdicts(),
  'inserted inserted inserted 23514',
  'a bad row does not use up a space that has room: ' || strategy)
FROM strategies WHERE strategy NOT IN ('scrambled', 'snowflake');
SELECT gives(links(', n int CHECK (n > 0), email text UNIQUE') || take_path || define('{}')
  || put(rows, on_error)
  || and_then($$SELECT string_agg(substr(url, 21), '' ORDER BY url) FROM t$$),
  expected, format('%s: %s', path, rows))
FROM paths, (VALUES
  ('[{"code": "a", "url": "@1", "n": 1}, {"code": "A", "url": "@2"}, {"code": "a", "url": "@3"}]',
    'skip', 'inserted 23505 23505 | 1'),
  ('[{"code": "a", "url": "@1", "n": 0}, {"code": "a", "url": "@2"}]',
    'skip', '23514 inserted | 2'),
  ('[{"code": "a", "url": "@1"}, {"code": "a", "url": " @1 "}]', 'stop', 'inserted exists | 1'),
  ('[{"code": "a", "url": "@x"}, {"code": "a", "url": "@X"}]', 'skip', 'inserted 23505 | x'),
  ('[{"code": "a"}, {"code": "a"}]', 'skip', 'inserted 23505'),
  ('[{"code": "a", "url": "@1", "expires_at": "2001-01-01"}, {"code": "a", "url": "@1"}]',
    'stop', 'inserted exists | 1'),
  ('[{"code": "a", "url": "@1", "email": "e"}, {"code": "a", "url": "@1", "email": "e"}]',
    'stop', 'inserted exists | 1'),
  ('[{"url": "@1", "email": "e"}, {"url": "@2", "email": "e"}, {"url": "@3", "email": "e"}]',
    'skip', 'inserted 23505 23505 | 1')
) AS cases (rows, on_error, expected);
SELECT gives(links(code_type => 'text') || define('{}')
  || put('[{"code": "aB3", "url": "@1"}, {"code": "Ab3", "url": "@2"}]') || verdicts(),
  'inserted inserted', 'a column that heeds case holds both spellings');
SELECT gives(links() || define('{}') || put('[{"code": "Sale", "url": "@"}]')
  || put('[{"code": "SALE", "url": "@"}]', 'stop') || and_then('SELECT code FROM report'),
  'exists | Sale', 'a row that exists has its stored code');

-- Rows that differ in their keys.
SELECT gives($$CREATE TABLE t (code text PRIMARY KEY, a int DEFAULT -1, b int DEFAULT -1,
                               c int DEFAULT -1, d int DEFAULT -1, e int DEFAULT -1); $$
  || take_path || define('{"url_column": null}')
  || put((SELECT jsonb_agg(fields ORDER BY n)::text FROM generate_series(1, 96) AS n, LATERAL (
            SELECT coalesce(jsonb_object_agg(chr(97 + bit), nullif(n, 7)), '{}') AS fields
            FROM generate_series(0, 4) AS bit WHERE n >> bit & 1 = 1) AS built), 'stop')
  || $$SELECT count(*) FROM report JOIN t USING (code) WHERE ARRAY[a, b, c, d, e] = ARRAY(
         SELECT CASE ord >> bit & 1 WHEN 1 THEN nullif(ord::int, 7) ELSE -1 END
         FROM generate_series(0, 4) AS bit)$$,
  '96', 'a missing key gives the default, and null gives NULL: ' || path)
FROM paths;

-- Reuse.
SELECT gives(links(', n int CHECK (n > 0)') || take_path
  || define(with_strategy(strategy) || '{"reuse": true}')
  || $$SELECT insert_link(url(0), space => 't'); $$
  || put(format('[{"url": "@0"}, {"url": "@1", "n": 1}, {"url": "HTTPS://example.com:443/1"},
                  {"url": "@1", "code": "mine"}, {"url": "@1", "expires_at": "infinity"} %s]',
                more))
  || and_then($$SELECT count(DISTINCT code) || ' ' || count(resolve_link(code, 't')) FROM report
                WHERE ord <= 5$$),
  format('reused inserted reused inserted inserted%s | 4 5', verdicts),
  format('reuse: %s, %s%s', strategy, path, more))
FROM strategies, paths,
  (VALUES ('', ''),
          (', {"url": "@2", "n": 0}, {"url": "@2"}, {"url": "@2"}', ' 23514 inserted reused'))
    AS cases (more, verdicts)
WHERE path = 'heap' OR strategy IN ('random', 'hash');

-- Scopes.
SELECT gives(format($$
  CREATE TABLE t (site int NOT NULL DEFAULT 1, code shortcode, url text, reusable boolean,
                  PRIMARY KEY (site, code)) %s;
  CREATE UNIQUE INDEX ON t (site, shortcode.url_digest(url)) WHERE reusable; $$, parts) || take_path
  || define(with_strategy(strategy) || '{"scope_column": "site", "reuse": true}')
  || put('[{"code": "a", "url": "@1"}, {"code": "a", "url": "@2", "site": 2},
           {"code": "A", "url": "@2", "site": 1}, {"code": "A", "url": "@2", "site": "2"},
           {"code": "a", "url": "@1", "site": 1}, {"url": "@3"}, {"url": "@3", "site": 2},
           {"url": "@3", "site": 1}, {"url": "@3", "site": 2}, {"url": "@4", "site": null},
           {"site": "x"}]')
  || and_then($$SELECT count(*) || resolve_link('a', 't', '2') FROM t$$),
  format('inserted inserted 23505 exists exists inserted inserted reused reused %s 22P02 | 4%s',
         no_scope, url(2)),
  format('scopes: %s, %s%s', strategy, path, parts))
FROM strategies, paths, (VALUES ('', '23502'), ($$ PARTITION BY LIST (site);
  CREATE TABLE t1 PARTITION OF t FOR VALUES IN (1);
  CREATE TABLE t2 PARTITION OF t FOR VALUES IN (2)$$, '23514')) AS cases (parts, no_scope)
WHERE strategy <> 'pool' AND (path = 'heap' OR strategy = 'random');

-- Triggers, and constraints between rows.
CREATE TABLE audit (code text);
CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql
  AS 'BEGIN INSERT INTO audit VALUES (NEW.code); RETURN NEW; END';
SELECT gives(links(', note text') || define('{}') || format($$
  CREATE TRIGGER a %1$s INSERT ON t FOR EACH ROW EXECUTE FUNCTION audit();
  CREATE TRIGGER b %1$s INSERT ON t FOR EACH ROW EXECUTE FUNCTION object(); $$, moment)
  || put(format('[{}, {"note": "%s 22000"}, {"code": "a"}, {"code": "a"}, {}]', moment))
  || and_then('SELECT count(*) || '' '' || count(t) FROM audit LEFT JOIN t ON t.code = audit.code'),
  'inserted 22000 inserted 23505 inserted | 3 3', 'only stored rows leave a trace: ' || moment)
FROM (VALUES ('BEFORE'), ('AFTER')) AS moments (moment);

CREATE FUNCTION prefix() RETURNS trigger LANGUAGE plpgsql
  AS $$BEGIN NEW.code := 'x-' || NEW.code::text; RETURN NEW; END$$;
SELECT gives(links() || define('{}')
  || 'CREATE TRIGGER prefix BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION prefix(); '
  || put('[{"url": "@1"}, {"url": "@2", "code": "a"}, {"url": "@3", "code": "a"}, {"url": "@4"}]')
  || and_then($$SELECT count(*) FROM report WHERE resolve_link(code, 't') = url(ord)$$),
  'inserted inserted 23505 inserted | 3', 'the report has the codes as a trigger left them');
SELECT gives(links(', parent shortcode REFERENCES t') || take_path || define('{}')
  || put('[{"code": "z"}, {"code": "a", "parent": "z"}, {"parent": "a"},
           {"code": "b", "parent": "none"}, {"parent": "b"}]') || verdicts(),
  'inserted inserted inserted 23503 23503', 'a row may refer to an earlier one: ' || path)
FROM paths;
SELECT fails(links(', team int REFERENCES teams INITIALLY DEFERRED') || define('{}')
  || put('[{}, {"team": 1}]') || 'SET CONSTRAINTS ALL IMMEDIATE; SELECT 1', '23503', '',
  'a deferred constraint still fails when it is checked');

-- insert_codes.
SELECT gives(make || define(settings || with_strategy(strategy)) || $$
  CREATE TABLE got AS
    SELECT shortcode.insert_codes('t', 50, '{"url": " http://a ", "n": 7}') AS code;
  SELECT concat_ws(' ', count(*), count(DISTINCT got.code), count(t.code), min(url), sum(n))
  FROM got FULL JOIN t ON t.code::text = got.code$$, '50 50 50 http://a 350',
  format('insert_codes: %s, %s', strategy, shape))
FROM strategies, shapes WHERE NOT (strategy = 'hash' AND shape IN ('guard', 'partitions'));
SELECT gives(links() || define('{"reuse": true}') || $$
  SELECT insert_link('http://a', space => 't');
  SELECT shortcode.insert_codes('t', 3, '{"url": "http://a", "code": null}');
  SELECT count(*) || ' ' || count(*) FILTER (WHERE reusable) FROM t$$, '4 1',
  'insert_codes never reuses');
SELECT fails(strict_table() || take_path
  || format($$SELECT shortcode.insert_codes('t', 3, %L)$$, fields), state, '',
  format('insert_codes, %s: %s', path, fields))
FROM paths,
  (VALUES ('{"email": "b"}', '23505'), ('{"team": 1}', '23503'), ('{"share": 101}', '23514'))
  AS cases (fields, state);
SELECT gives($$CREATE TABLE t (code text PRIMARY KEY); $$ || define(
    with_strategy(strategy) || '{"url_column": null}') || $$
  SELECT count(*) FILTER (WHERE code > previous) BETWEEN 350 AND 650 FROM (
    SELECT code COLLATE "C", lag(code) OVER () AS previous
    FROM shortcode.insert_codes('t', 1000) AS code) AS pairs$$, 'true',
  'neighbours in the result have nothing in common: ' || strategy)
FROM strategies WHERE strategy IN ('random', 'scrambled', 'pool');

SELECT gives(format($$CREATE TABLE carts (id serial PRIMARY KEY);
    CREATE FUNCTION new_cart() RETURNS int LANGUAGE sql
      AS 'INSERT INTO carts DEFAULT VALUES RETURNING id';
    CREATE TABLE shared (cart int NOT NULL DEFAULT new_cart() REFERENCES carts, code shortcode,
                         url text, UNIQUE %s);
    SELECT shortcode.define_space('shared', '{"target": "shared", %s}');
    SELECT string_agg(status, ' ') FROM shortcode.insert_rows('shared',
      '[{"url": "https://a.example/"}, {"url": "junk"}]', 'skip')$$, key, setting),
  'inserted refused', 'a bad row does not undo what the default of another wrote: ' || setting)
FROM (VALUES ('(cart, code)', '"scope_column": "cart"'), ('(code)', '"format": "{cart}-####"'))
  AS cases (key, setting);

SELECT * FROM finish();
ROLLBACK;
