-- scope_column: codes that are unique within each value of a column.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(381);

SET LOCAL app.site = 'a';
\set scoped '{"scope_column": "site"}'
\set site_by_default 'text NOT NULL DEFAULT current_setting(''app.site'')'

CREATE FUNCTION make_table(site text, key text = 'site, code', code text = 'shortcode',
                           partitioning text = '') RETURNS text
RETURN format($$
  CREATE TABLE t (site %1$s, code %3$s NOT NULL, url text, expires_at timestamptz,
                  reusable boolean NOT NULL DEFAULT false) %4$s;
  CREATE UNIQUE INDEX t_key ON t (%2$s) NULLS NOT DISTINCT; $$, site, key, code, partitioning);
\set reuse_index 'CREATE UNIQUE INDEX ON t (site, shortcode.url_digest(url)) NULLS NOT DISTINCT '
\set reuse_index :reuse_index 'WHERE reusable; '

CREATE FUNCTION put(site text, url text, alias text = NULL) RETURNS text
  RETURN shortcode.insert_row('t', jsonb_build_object('site', site)
    || jsonb_strip_nulls(jsonb_build_object('url', url, 'code', alias)));

-- Makes links in two scopes by every call. Gives the rows of each scope, how many of them are found
-- there, and how many are found in a scope that has no rows.
CREATE FUNCTION exercise() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  PERFORM insert_link(url(-1), 'sale', space => 't'), put('b', url(-2), 'sale'),
          insert_link(url(-3), space => 't'), put('b', url(-3));
  PERFORM insert_links(urls(70), space => 't');
  SET LOCAL app.site = 'b';
  PERFORM insert_links(urls(3), space => 't');
  RETURN (SELECT string_agg(summary, ', ' ORDER BY summary) FROM (
    SELECT concat_ws(' ', site, count(*),
      count(*) FILTER (WHERE resolve_link(code, 't', site) = url
                         AND shortcode.find_code(code::text || '.', 't', site) = code::text),
      count(resolve_link(code, 't', 'c'))) AS summary
    FROM t GROUP BY site) AS scopes);
END $$;
\set exercised 'a 72 72 0, b 5 5 0'

CREATE VIEW keys (code, key) AS VALUES
  ('shortcode', 'site, code'), ('shortcode', 'code, site'), ('text', 'site, code'),
  ('varchar(30)', 'lower(code COLLATE "C"), site'), ('text', 'site, lower(code)');

SELECT gives(make_table(:'site_by_default', key, code) || :'reuse_index' || take_path
    || define(:'scoped' || with_strategy(strategy)) || 'SELECT exercise()',
  :'exercised', format('%s, %s path, %s under (%s)', strategy, path, code, key))
FROM strategies, paths, keys WHERE strategy <> 'pool';

-- Partitions.
CREATE VIEW partitionings (by, partitioning, partitions) AS VALUES
  ('scope', 'PARTITION BY LIST (site)', $$
     CREATE TABLE t_a PARTITION OF t FOR VALUES IN ('a');
     CREATE TABLE t_rest (LIKE t); ALTER TABLE t_rest DROP site, ADD site text NOT NULL;
     ALTER TABLE t ATTACH PARTITION t_rest DEFAULT; $$),
  ('code', 'PARTITION BY HASH (code)', $$
     CREATE TABLE t_0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
     CREATE TABLE t_1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1); $$),
  ('both at once', 'PARTITION BY HASH (code, site)', $$
     CREATE TABLE t_0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
     CREATE TABLE t_1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1); $$),
  ('one and then the other', 'PARTITION BY RANGE (site)', $$
     CREATE TABLE t_a PARTITION OF t FOR VALUES FROM ('a') TO ('b');
     CREATE TABLE t_b PARTITION OF t FOR VALUES FROM ('b') TO ('c') PARTITION BY HASH (code);
     CREATE TABLE t_0 PARTITION OF t_b FOR VALUES WITH (MODULUS 2, REMAINDER 0);
     CREATE TABLE t_1 PARTITION OF t_b FOR VALUES WITH (MODULUS 2, REMAINDER 1); $$);
CREATE VIEW partitioned (by, make) AS
  SELECT by, make_table(:'site_by_default', partitioning => partitioning) || partitions
             || CASE by WHEN 'scope' THEN :'reuse_index' ELSE '' END
  FROM partitionings;

SELECT gives(make || define(:'scoped' || with_strategy(strategy)) || 'SELECT exercise()',
  :'exercised', format('%s, partitioned by %s', strategy, by))
FROM strategies, partitioned WHERE strategy <> 'pool' AND (strategy <> 'hash' OR by = 'scope');
SELECT gives(make_table(:'site_by_default', 'site, lower(code)', 'text', partitioning) || partitions
    || define(:'scoped') || 'SELECT exercise()', :'exercised', 'ignore_case, partitioned by scope')
FROM partitionings WHERE by = 'scope';
SELECT fails(make || define(:'scoped' || settings::jsonb), '0A000', '',
  format('%s, partitioned by %s', settings, by))
FROM partitioned, unnest(ARRAY['{"reuse": true}', '{"strategy": "hash"}']) AS settings
WHERE by <> 'scope';

-- From here on, each case runs on every shape of table.
CREATE VIEW shapes (shape, make) AS
  SELECT format('%s path, (%s)', path, key),
         make_table(:'site_by_default', key, code) || :'reuse_index' || take_path
  FROM paths, keys WHERE key IN ('site, code', 'lower(code COLLATE "C"), site') AND code <> 'text'
  UNION ALL SELECT 'partitioned', make FROM partitioned WHERE by = 'scope';
\set two_sales 'SELECT put(''a'', url(1), ''sale''), put(''b'', url(2), ''sale''); '

SELECT gives(make || define(:'scoped' || settings) || script, expected, shape || ': ' || claim)
FROM shapes, (VALUES
  ('an absent or NULL scope is the default, at each call', '{}'::jsonb, :'two_sales' || $$
     SELECT resolve_link('sale', 't'); SET LOCAL app.site = 'b';
     SELECT ARRAY[resolve_link('sale', 't'), resolve_link('SALE'::shortcode, 't'),
       resolve_link('sale', 't', NULL), resolve_link('sale'::shortcode, 't', NULL),
       resolve_link('SALE'::shortcode, 't', 'a')]$$,
   ARRAY[url(2), url(2), url(2), url(2), url(1)]::text),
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
  ('alias_problem looks in one scope', '{}', :'two_sales' || $$
     SELECT array_agg((shortcode.alias_problem('SALE', 't', site)).error_code)
     FROM unnest('{a,b,c,NULL}'::text[]) AS site$$, '{23505,23505,NULL,23505}'),
  ('reuse stays within a scope', '{"reuse": true}', $$
     SELECT put('a', url(1)), put('b', url(1)), put('b', url(1)), put('b', url(2));
     SELECT insert_links(urls(3) || urls(3), space => 't');
     SELECT array_agg(site || right(url, 1) ORDER BY site, url) FROM t WHERE reusable
     HAVING count(*) = (SELECT count(*) FROM t)$$, '{a1,a2,a3,b1,b2}'),
  ('hash gives a URL one code in all scopes', '{"strategy": "hash"}', $$
     SELECT put('a', url(1)), put('b', url(1)), put('b', url(1));
     SELECT count(*) || ' ' || count(DISTINCT code) FROM t$$, '2 1'),
  ('each scope can hold every code, by single calls', four_codes(), $$
     SELECT put(site, url(n)) FROM unnest('{a,b,c}'::text[]) AS site, generate_series(1, 4) AS n;
     SELECT count(DISTINCT (site, code)) FROM t$$, '12'),
  ('each scope can hold every code, by bulk calls', four_codes(), $$
     SELECT insert_links(urls(4), space => 't'); SET LOCAL app.site = 'b';
     SELECT put('b', url(0), 'AB'); SELECT insert_links(urls(3), space => 't');
     SELECT count(DISTINCT (site, lower(code::text))) FROM t$$, '8'),
  ('the guard fills in the code that the row''s scope lacks', four_codes() || '{"guard": true}', $$
     INSERT INTO t (site, url) SELECT site, url(n)
     FROM generate_series(1, 4) AS n, unnest('{a,b}'::text[]) AS site;
     SELECT count(DISTINCT (site, code)) FROM t$$, '8'),
  ('the counter is one per space', four_codes() || '{"strategy": "counter"}',
   $$SELECT ARRAY[put('a', url(1)), put('b', url(1)), put('c', url(1))]$$, '{aa,ab,ba}'),
  ('a counter steps over its scope''s aliases', four_codes() || '{"strategy": "counter"}', $$
     SELECT put('a', url(0), 'AA'), put('a', url(0), 'BA');
     SELECT array_agg(code ORDER BY code) FROM insert_links(urls(2), space => 't')$$, '{ab,bb}'),
  ('growth is one per space', '{"min_length": 2, "max_fill": 0.01}', $$
     SELECT put(n::text, url(n)) FROM generate_series(1, 20) AS n;
     SELECT length(put('new', url(1)))$$, '3'),
  ('resync counts the rows of all scopes', '{"min_length": 2, "max_fill": 0.01}', $$
     INSERT INTO t (site, code) SELECT n, shortcode.encode(n, 'unambiguous')
     FROM generate_series(32, 60) AS n; SELECT shortcode.resync('t');
     SELECT length(put('new', url(1)))$$, '3')
) AS cases (claim, settings, script, expected);

SELECT fails(make || define(:'scoped' || settings) || script, state, '', shape || ': ' || claim)
FROM shapes, (VALUES
  ('an alias is taken within its scope', '{}'::jsonb,
   :'two_sales' || $$SELECT put('b', url(3), 'SALE')$$, '23505'),
  ('a NULL in fields is not the default', '{}', $$SELECT put(NULL, url(1))$$, '23502'),
  ('a scope is full', four_codes(), $$SELECT make_links('t', 5)$$, '2200H'),
  ('a batch overfills a scope', four_codes(), $$SELECT insert_links(urls(5), space => 't')$$,
    '2200H')
) AS cases (claim, settings, script, state);

-- Where a scope comes from.
CREATE DOMAIN site_name AS text DEFAULT 'b';
CREATE SEQUENCE turns;
CREATE FUNCTION move_to_b() RETURNS trigger LANGUAGE plpgsql
  AS $$BEGIN NEW.site = 'b'; RETURN NEW; END$$;
SELECT gives(make_table(site) || :'reuse_index' || take_path || define(:'scoped' || settings)
    || script, expected, format('%s path: %s', path, claim))
FROM paths, (VALUES
  ('with no default, NULL is a scope', 'text', '{}'::jsonb, :'two_sales' || $$
     SELECT insert_link(url(3), 'sale', space => 't'), put('b', url(4), 'only');
     SELECT ARRAY[resolve_link('sale', 't'), resolve_link('sale', 't', NULL),
       resolve_link('sale', 't', 'a'), resolve_link('sale', 't', ''), resolve_link('only', 't'),
       (shortcode.alias_problem('sale', 't')).error_code,
       (shortcode.alias_problem('only', 't')).error_code]$$,
   ARRAY[url(3), url(3), url(1), NULL, NULL, '23505', NULL]::text),
  ('clashes in the NULL scope are retried', 'bigint', four_codes(), $$
     SELECT put('0', url(n)) FROM generate_series(1, 4) AS n; SELECT make_links('t', 2);
     SELECT insert_links(urls(2), space => 't'); SELECT count(*) FROM t WHERE site IS NULL$$, '4'),
  ('the NULL scope reuses', 'text', '{"reuse": true}', $$
     SELECT put('', url(1)), put(NULL, url(1)), make_links('t', 2);
     SELECT insert_links(urls(2), space => 't'); SELECT count(*) FROM t$$, '3'),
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
  ('a volatile default runs once for a row, however it clashes',
   $$bigint DEFAULT nextval('turns') % 2$$, four_codes(), $$
     SELECT make_links('t', 2); SELECT insert_links(urls(6), space => 't');
     SELECT count(DISTINCT (site, code)) FROM t$$, '8'),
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
  $$resolve_link('sale', 't')$$, $$resolve_link('sale'::shortcode, 't', NULL)$$,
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
  ('name', repeat('n', 63), repeat('n', 63), ARRAY[repeat('n', 64)]),
  ('"char"', 'a', 'a', ARRAY['ab']),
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
  ('regclass', 'pg_class', 'pg_catalog.pg_class', ARRAY['missing', 'no.such', 'a b', 'a.b.c.d']),
  ('shortcode', 'Go', 'gO', ARRAY['go.', '', repeat('g', 300)]),
  ('text COLLATE "POSIX"', 'é', 'é', ARRAY['e', repeat('é', 5000)])
) AS types (type, stored, spelling, misses) WHERE path <> 'trigger';

-- What a scoped space needs.
CREATE FUNCTION bare(site text, index text) RETURNS text
  RETURN format('CREATE TABLE t (site %s, code shortcode, url text, other int); %s; ', site, index);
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

\set sites 'ALTER TABLE t ADD UNIQUE (site, code)'
SELECT fails(bare('text NOT NULL', :'sites') || script, state, fragment, claim)
FROM (VALUES
  ('an unknown column', define('{"scope_column": "gone"}'), '42703', 'gone'),
  ('a system column', define('{"scope_column": "tableoid"}'), '42703', 'tableoid'),
  ('the code column', define('{"scope_column": "code"}'), '22023', ''),
  ('a number for a name', define('{"scope_column": 1}'), '22023', 'scope_column'),
  ('pool', define(:'scoped' || with_strategy('pool')), '0A000', 'pool'),
  ('a change to pool', define(:'scoped')
    || $$SELECT shortcode.alter_space('t', strategy => 'pool')$$,
   '0A000', 'pool'),
  ('a scope for a pool', 'ALTER TABLE t ADD UNIQUE (code); ' || define(with_strategy('pool'))
   || define(:'scoped'), '0A000', 'pool'),
  ('next_code', define(:'scoped') || $$SELECT shortcode.next_code('t')$$, '0A000', 'guard'),
  ('reuse without the scope in its index', $$ALTER TABLE t ADD reusable boolean;
     CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable; $$
   || define(:'scoped' || '{"reuse": true}'::jsonb), '55000', 'site'),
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
SELECT fails(make_table('text') || define(:'scoped') || $$
    CREATE UNIQUE INDEX ON t (site, shortcode.url_digest(url)) WHERE reusable; $$
    || define('{"reuse": true}'), '55000', 'NULLS NOT DISTINCT',
  'reuse needs its index to cover the NULL scope');
SELECT fails(make_table('int GENERATED BY DEFAULT AS IDENTITY') || define(:'scoped') || $$
    SELECT put('1', url(1), 'sale'); SELECT resolve_link('sale', 't')$$, '22023', 'scope',
  'an identity is no default for a lookup');
SELECT gives(make_table('varchar(3)') || define(:'scoped')
    || $$SELECT error_code FROM shortcode.alias_problem('sale', 't', 'long')$$, '22001',
  'alias_problem knows that the column would refuse the scope');
SELECT fails(bare('json NOT NULL', 'SELECT') || define(:'scoped'), '42804', 'site',
  'a type with no B-tree class');
SELECT fails(format($$SELECT %s('sale', 'links', 'a')$$, function), '22023', 'scope')
FROM unnest(ARRAY['resolve_link', 'shortcode.find_code', 'shortcode.alias_problem']) AS function;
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
  ('the hint makes the index for reuse', format('SELECT follow_hint(%L); ',
     define('{"reuse": true}')) || define('{"reuse": true}') || $$
     SELECT put('a', url(1)), put('a', url(1)), put('b', url(1)); SELECT count(*) FROM t$$, '2'),
  ('a NULL code or space gives NULL', $$SELECT num_nonnulls(resolve_link(NULL::text, 't', 'a'),
     resolve_link(NULL::shortcode, 't', 'a'), resolve_link('sale', NULL, 'a'))$$, '0')
) AS cases (claim, script, expected);

SELECT gives(make_table(:'site_by_default') || define(:'scoped' || with_strategy(strategy)) || $$
    CREATE TABLE leased AS SELECT shortcode.lease('t', 2) AS code;
    SELECT put(site, url(1), code) FROM leased, unnest('{a,b}'::text[]) AS site;
    SELECT put('c', url(1)); SELECT count(*) || ' ' || count(DISTINCT code) FROM t$$,
  '5 3', strategy || ' leases codes for any scope')
FROM unnest(ARRAY['counter', 'scrambled', 'snowflake']) AS strategy;

SELECT gives(format($$SELECT shortcode.define_space('t', %L);$$,
                    :'scoped' || with_strategy(strategy))
    || :'two_sales' || $$SELECT put('a', url(3)), put('b', url(3));
    SELECT resolve_link('sale', 't', 'b') || count(*) FROM t$$,
  url(2) || 4, strategy || ': with no target, the table gets the column')
FROM strategies WHERE strategy <> 'pool';

SELECT is(array_agg(proparallel), '{u,u,u,u}', 'functions that take a scope are PARALLEL UNSAFE')
FROM pg_proc WHERE probin = '$libdir/shortcode' AND 'scope' = ANY (proargnames);

SELECT * FROM finish();
ROLLBACK;
