-- scope_column: codes that are unique within each value of a column.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/scopes.sql
SELECT plan(224);

CREATE VIEW keys (code, key) AS VALUES ('text', 'site, code'), ('text', 'site, lower(code)'),
  ('varchar(30)', 'lower(code COLLATE "C"), site');
\set exercised 'a 5 5 0, b 5 5 0'

SELECT gives(make_table(:'site_by_default', key, code) || take_path || define(:'scoped')
  || 'SELECT exercise(3)', :'exercised', format('%s path, %s under (%s)', path, code, key))
FROM paths, keys;
SELECT gives(make_table(:'site_by_default', key, 'text', partitioning) || partitions
  || define(:'scoped') || 'SELECT exercise(3)', :'exercised', format('(%s), by %s', key, by))
FROM partitionings, keys WHERE key = 'site, code' OR by = 'scope';

CREATE VIEW shapes (shape, make) AS
  SELECT format('%s path, (%s)', path, key), make_table(:'site_by_default', key, code) || take_path
  FROM paths, (VALUES (:'code_type', 'site, code'),
                      ('varchar(30)', 'lower(code COLLATE "C"), site')) AS keys (code, key)
  UNION ALL
  SELECT 'partitioned', make_table(:'site_by_default', partitioning => partitioning) || partitions
  FROM partitionings WHERE by = 'scope';

SELECT gives(make || define(:'scoped' || settings) || script, expected, shape || ': ' || claim)
FROM shapes, (VALUES
  ('an absent or NULL scope is the default, at each call', '{}'::jsonb, :'two_sales' || $$
     SELECT resolve_link('sale', 't'); SET LOCAL app.site = 'b';
     SELECT ARRAY[resolve_link('sale', 't'), resolve_link('sale', 't', NULL),
                  resolve_link('sale', 't', 'a')]$$, ARRAY[url(2), url(2), url(1)]::text),
  ('another scope never answers', '{}', :'two_sales' || $$SET LOCAL app.site = 'c';
     SELECT num_nonnulls(resolve_link('sale', 't'), shortcode.find_code('sale', 't'),
       resolve_link('sale', 't', ''), resolve_link('sale', 't', 'A'),
       resolve_link('sale', 't', 'a '), resolve_link('sale', 't', '%'))$$, '0'),
  ('expiry is by row', '{}', :'two_sales' || $$
     UPDATE t SET expires_at = '2001-01-01' WHERE site = 'a';
     SELECT ARRAY[resolve_link('sale', 't', 'a'), resolve_link('sale', 't', 'b'),
                  shortcode.find_code('sale', 't', 'a')]$$, ARRAY[NULL, url(2), 'sale']::text),
  ('an exact match elsewhere does not stop forgiveness', '{}', :'two_sales' || $$
     SELECT put('b', url(3), 'only'); SELECT resolve_link(' sale.', 't', 'a')
       || coalesce(resolve_link('only.', 't', 'a'), '')$$, url(1)),
  ('a statement finds the link that it made', '{}',
   $$SELECT resolve_link(put('b', url(1)), 't', 'b')$$, url(1)),
  ('each scope can hold every code, by single calls', four_codes(), $$
     SELECT put(site, url(n)) FROM unnest('{a,b,c}'::text[]) AS site, generate_series(1, 4) AS n;
     SELECT count(DISTINCT (site, code)) FROM t$$, '12'),
  ('each scope can hold every code, by bulk calls', four_codes(), $$
     SELECT insert_links(urls(4), space => 't'); SET LOCAL app.site = 'b';
     SELECT put('b', url(0), 'ab'); SELECT insert_links(urls(3), space => 't');
     SELECT count(DISTINCT (site, lower(code::text))) FROM t$$, '8'),
  ('the guard fills in the code that the row''s scope lacks', four_codes() || '{"guard": true}', $$
     INSERT INTO t (site, url) SELECT site, url(n)
     FROM generate_series(1, 4) AS n, unnest('{a,b}'::text[]) AS site;
     SELECT count(DISTINCT (site, code)) FROM t$$, '8'),
  ('growth is one per space', '{"min_length": 2, "max_fill": 0.01}', $$
     SELECT put(n::text, url(n)) FROM generate_series(1, 20) AS n;
     SELECT length(put('new', url(1)))$$, '3')
) AS cases (claim, settings, script, expected);

SELECT fails(make || define(:'scoped' || settings) || script, state, '', shape || ': ' || claim)
FROM shapes, (VALUES
  ('an alias is taken within its scope', '{}'::jsonb,
   :'two_sales' || $$SELECT put('b', url(3), 'sale')$$, '23505'),
  ('a NULL in fields is not the default', '{}', $$SELECT put(NULL, url(1))$$, '23502'),
  ('a scope is full', four_codes(), $$SELECT make_links('t', 5)$$, '2200H'),
  ('a batch overfills a scope', four_codes(), $$SELECT insert_links(urls(5), space => 't')$$,
    '2200H')
) AS cases (claim, settings, script, state);

-- Where a scope comes from.
CREATE DOMAIN site_name AS text DEFAULT 'b';
CREATE FUNCTION move_to_b() RETURNS trigger LANGUAGE plpgsql
  AS $$BEGIN NEW.site = 'b'; RETURN NEW; END$$;
SELECT gives(make_table(site) || take_path || define(:'scoped' || settings)
    || script, expected, format('%s path: %s', path, claim))
FROM paths, (VALUES
  ('with no default, NULL is a scope', 'text', '{}'::jsonb, :'two_sales' || $$
     SELECT insert_link(url(3), 'sale', space => 't'), put('b', url(4), 'only');
     SELECT ARRAY[resolve_link('sale', 't'), resolve_link('sale', 't', NULL),
       resolve_link('sale', 't', 'a'), resolve_link('sale', 't', ''), resolve_link('only', 't')]$$,
   ARRAY[url(3), url(3), url(1), NULL, NULL]::text),
  ('clashes in the NULL scope are retried', 'bigint', four_codes(), $$
     SELECT put('0', url(n)) FROM generate_series(1, 4) AS n; SELECT make_links('t', 2);
     SELECT insert_links(urls(2), space => 't'); SELECT count(*) FROM t WHERE site IS NULL$$, '4'),
  ('junk is not the NULL scope', 'bigint', '{}', $$SELECT put(NULL, url(1), 'sale');
     SELECT num_nonnulls(resolve_link('sale', 't', 'junk'), resolve_link('sale', 't', ''),
       resolve_link('sale', 't', '0'), shortcode.find_code('sale', 't', 'junk'))$$, '0'),
  ('a NULL in fields is NULL, and in a lookup the default', $$text DEFAULT 'a'$$, '{}',
   :'two_sales' || $$SELECT put(NULL, url(3), 'sale'); SELECT resolve_link('sale', 't', NULL)$$,
   url(1)),
  ('a default that gives NULL', $$text DEFAULT current_setting('app.unset', true)$$, '{}',
   :'two_sales' || $$SELECT put(NULL, url(3), 'sale'); SELECT resolve_link('sale', 't')$$, url(3)),
  ('a domain''s default', 'site_name', '{}', :'two_sales' || $$SELECT resolve_link('sale', 't')$$,
   url(2)),
  ('a new default is followed', $$text DEFAULT 'a'$$, '{}', :'two_sales' || $$
     SELECT resolve_link('sale', 't'); ALTER TABLE t ALTER site SET DEFAULT 'b';
     SELECT resolve_link('sale', 't')$$, url(2)),
  ('a new type is followed', 'text', '{}', $$
     SELECT put('7', url(1), 'sale'); SELECT resolve_link('sale', 't', '7');
     ALTER TABLE t ALTER site TYPE bigint USING site::bigint;
     SELECT resolve_link('sale', 't', '07')$$, url(1)),
  ('clashes are retried where a trigger sets the scope', $$text DEFAULT 'a'$$,
   four_codes() || '{"max_attempts": 1000}', $$
     CREATE TRIGGER move BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION move_to_b();
     SELECT make_links('t', 2); SELECT insert_links(urls(2), space => 't');
     SELECT count(*) FROM t WHERE site = 'b'$$, '4')
) AS cases (claim, site, settings, script, expected);

CREATE DOMAIN required AS text NOT NULL;
SELECT fails(make_table(site) || take_path || define(:'scoped') || :'two_sales'
    || 'SELECT ' || call,
  '22023', 'scope', format('%s path, %s with no default: %s', path, site, call))
FROM paths, unnest(ARRAY['text NOT NULL', 'required']) AS site, unnest(ARRAY[
  $$resolve_link('sale', 't')$$, $$resolve_link('sale', 't', NULL)$$,
  $$shortcode.find_code('sale', 't')$$]) AS call;
SELECT fails(make_table('text') || take_path || define(:'scoped') || $$
  SELECT insert_link(url(n), 'sale', space => 't') FROM generate_series(1, 2) AS n$$, '23505', '',
  path || ' path: an alias is taken in the NULL scope')
FROM paths;

-- Types. Each has a stored value, another spelling of it, and texts that must find nothing.
CREATE TYPE colour AS ENUM ('red', 'green');
CREATE TYPE pair AS (x int, y text);
CREATE DOMAIN short AS varchar(3) CHECK (VALUE <> 'bad');
CREATE DOMAIN tint AS colour;
CREATE DOMAIN whole AS numeric(3, 0);
SELECT gives(make_table(type) || take_path || define(:'scoped') || format($$
    SELECT put(%L, url(1), 'sale'), put(%1$L, url(2));
    SELECT ARRAY(SELECT site FROM unnest(%L::text[]) AS site
                 WHERE resolve_link('sale', 't', site) IS NOT NULL
                    OR shortcode.find_code('sale', 't', site) IS NOT NULL)$$,
    stored, ARRAY[stored, spelling] || misses),
  ARRAY[stored, spelling]::text, format('%s path: a scope of %s', path, type))
FROM paths, (VALUES
  ('bigint', '9007199254740993', ' +09007199254740993',
   ARRAY['9007199254740992', '9007199254740993.0', '99999999999999999999', '', 'x', '1; --']),
  ('smallint', '1', '01', ARRAY['65537', '1.2']),
  ('uuid', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '{A0EEBC999C0B4EF8BB6D6BB9BD380A11}',
   ARRAY['a0eebc99', 'favicon.ico', '']),
  ('varchar(3)', 'abc', 'abc', ARRAY['abcd', 'abc ', 'ABC']),
  ('char(3)', 'ab', 'ab ', ARRAY['ab c', 'a']),
  ('short', 'abc', 'abc', ARRAY['abcd', 'abc ', 'bad']),
  ('numeric(4, 1)', '1.5', '1.50', ARRAY['1.54', '1.45', '1e9', 'NaN']),
  ('whole', '2', '2.0', ARRAY['2.4', '1.5']),
  ('timestamp(0)', '2020-01-02 03:04:05', '2020-01-02T03:04:05.0',
   ARRAY['2020-01-02 03:04:05.2', '2020-13-45', '2020-01-02 03:04:05 Nowhere/Land']),
  ('boolean', 'true', 'yes', ARRAY['no', 'maybe']),
  ('colour', 'red', 'red', ARRAY['green', 'RED', 'blue']),
  ('tint', 'red', 'red', ARRAY['green', 'blue']),
  ('inet', '192.0.2.1', '192.0.2.1/32', ARRAY['192.0.2.1/24', '192.0.2.256']),
  ('bytea', '\x6162', 'ab', ARRAY['\x6', '\xzz']),
  ('int[]', '{1,2}', '{ 1, 2 }', ARRAY['{1}', '{1,2', '{1,x}']),
  ('pair', '(1,)', '( 1,)', ARRAY['(1,a)', '(,)', '(1']),
  ('text COLLATE "POSIX"', 'é', 'é', ARRAY['e', repeat('é', 5000)])
) AS types (type, stored, spelling, misses) WHERE path <> 'trigger';

-- What a scoped space needs.
SELECT fails(bare(site, index) || define(:'scoped'), '55000', 'site', claim)
FROM (VALUES
  ('no index', 'text NOT NULL', 'SELECT'),
  ('an index on the code alone', 'text NOT NULL', 'ALTER TABLE t ADD UNIQUE (code)'),
  ('an index that is not unique', 'text NOT NULL', 'CREATE INDEX ON t (site, code)'),
  ('an index with another column', 'text NOT NULL', 'ALTER TABLE t ADD UNIQUE (other, code)'),
  ('an index with a third column', 'text NOT NULL', 'ALTER TABLE t ADD UNIQUE (site, code, other)'),
  ('a partial index', 'text NOT NULL', 'CREATE UNIQUE INDEX ON t (site, code) WHERE other > 0'),
  ('a deferrable index', 'text NOT NULL', 'ALTER TABLE t ADD UNIQUE (site, code) DEFERRABLE'),
  ('an index that only includes the scope', 'text NOT NULL',
   'ALTER TABLE t ADD UNIQUE (code) INCLUDE (site)'),
  ('a nullable scope whose NULLs are distinct', 'text', 'ALTER TABLE t ADD UNIQUE (site, code)')
) AS cases (claim, site, index);
SELECT gives(bare(site, 'SELECT') || format('SELECT follow_hint(%L); ', define(:'scoped'))
    || define(:'scoped') || :'two_sales' || $$SELECT resolve_link('sale', 't', 'b')$$,
  url(2), 'the hint makes the index for ' || site)
FROM unnest(ARRAY['text', 'text NOT NULL']) AS site;
SELECT gives(bare('text NOT NULL',
  'CREATE UNIQUE INDEX ON t (site DESC, code DESC) INCLUDE (other)')
    || take_path || define(:'scoped') || :'two_sales' || $$SELECT resolve_link('sale', 't', 'b')$$,
  url(2), path || ' path: a descending index with more included')
FROM paths;

SELECT fails(bare('text NOT NULL', format('ALTER TABLE t ADD UNIQUE (%s)', key)) || define('{}'),
  '55000', 'scope_column', format('without the setting, UNIQUE (%s) gets a hint', key))
FROM unnest(ARRAY['site, code', 'code, site']) AS key;
SELECT fails(make_table('text', 'site, lower(code)', 'text') || define('{}'), '55000',
  'scope_column', 'and so does an index on the scope and lower(code)');

SELECT fails(bare('text NOT NULL', :'sites') || script, state, fragment, claim)
FROM (VALUES
  ('an unknown column', define('{"scope_column": "gone"}'), '42703', 'gone'),
  ('a system column', define('{"scope_column": "tableoid"}'), '42703', 'tableoid'),
  ('the code column', define('{"scope_column": "code"}'), '22023', ''),
  ('a number for a name', define('{"scope_column": 1}'), '22023', 'scope_column'),
  ('next_code', define(:'scoped') || $$SELECT shortcode.next_code('t')$$, '0A000', 'guard'),
  ('a lookup once the index has a second column', 'ALTER TABLE t ADD UNIQUE (code); '
   || define('{}') || $$ALTER TABLE t DROP CONSTRAINT t_code_key;
     INSERT INTO t VALUES ('a', 'sale', url(1)), ('b', 'sale', url(2));
     SELECT resolve_link('sale', 't')$$, '55000', 'scope_column'),
  ('taking the scope away', define(:'scoped') || define('{"scope_column": null}'), '55000', ''),
  ('a renamed column', define(:'scoped') || :'two_sales' || $$ALTER TABLE t RENAME site TO host;
     SELECT resolve_link('sale', 't', 'a')$$, '42703', 'site'),
  ('a dropped column', define(:'scoped') || $$ALTER TABLE t DROP site;
     SELECT insert_link(url(1), space => 't')$$, '42703', 'site'),
  ('a column that became nullable', define(:'scoped') || :'two_sales' || $$
     ALTER TABLE t ALTER site DROP NOT NULL; SELECT put(NULL, url(1))$$, '55000', 'site')
) AS cases (claim, script, state, fragment);
SELECT fails(make_table('int GENERATED BY DEFAULT AS IDENTITY') || define(:'scoped') || $$
    SELECT put('1', url(1), 'sale'); SELECT resolve_link('sale', 't')$$, '22023', 'scope',
  'an identity is no default for a lookup');
SELECT fails(format($$SELECT %s('sale', 'links', 'a')$$, function), '22023', 'scope')
FROM unnest(ARRAY['resolve_link', 'shortcode.find_code']) AS function;
SELECT gives($$SELECT insert_link(url(1), 'sale'); SELECT resolve_link('sale', 'links', NULL)$$,
  url(1));

SELECT gives(bare('text NOT NULL', :'sites') || define(:'scoped') || script, expected, claim)
FROM (VALUES
  ('the view shows the setting', $$SELECT setting('scope_column')$$, 'site'),
  ('a renamed column can be named', :'two_sales' || 'ALTER TABLE t RENAME site TO host; '
   || define('{"scope_column": "host"}') || $$SELECT resolve_link('sale', 't', 'b')$$, url(2)),
  ('null takes the scope away', $$
     SELECT put('b', url(2), 'sale'); ALTER TABLE t ADD UNIQUE (code); $$
   || define('{"scope_column": null}') || $$SELECT resolve_link('sale', 't')$$, url(2)),
  ('a NULL code or space gives NULL',
   $$SELECT num_nonnulls(resolve_link(NULL::text, 't', 'a'), resolve_link('sale', NULL, 'a'))$$,
   '0')
) AS cases (claim, script, expected);
SELECT gives($$SELECT shortcode.define_space('t', '{"scope_column": "site"}');$$ || :'two_sales'
  || $$SELECT resolve_link('sale', 't', 'b')$$, url(2), 'a table that it makes gets the column');

SELECT * FROM finish();
ROLLBACK;
