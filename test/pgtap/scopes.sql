-- scope_column under every strategy, with reuse, and with the type shortcode.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
\ir support/scopes.sql
SELECT plan(183);

\set reuse_index 'CREATE UNIQUE INDEX ON t (site, shortcode.url_digest(url)) NULLS NOT DISTINCT '
\set reuse_index :reuse_index 'WHERE reusable; '

\set exercised 'a 72 72 0, b 5 5 0'

CREATE VIEW keys (code, key) AS VALUES
  ('shortcode', 'site, code'), ('shortcode', 'code, site'), ('text', 'site, code'),
  ('varchar(30)', 'lower(code COLLATE "C"), site'), ('text', 'site, lower(code)');

SELECT gives(make_table(:'site_by_default', key, code) || :'reuse_index' || take_path
    || define(:'scoped' || with_strategy(strategy)) || 'SELECT exercise(70)',
  :'exercised', format('%s, %s path, %s under (%s)', strategy, path, code, key))
FROM strategies, paths, keys
WHERE strategy <> 'pool' AND (strategy <> 'random' OR code = 'shortcode');

-- Partitions.
CREATE VIEW partitioned (by, make) AS
  SELECT by, make_table(:'site_by_default', partitioning => partitioning) || partitions
             || CASE by WHEN 'scope' THEN :'reuse_index' ELSE '' END
  FROM partitionings;

SELECT gives(make || define(:'scoped' || with_strategy(strategy)) || 'SELECT exercise(70)',
  :'exercised', format('%s, partitioned by %s', strategy, by))
FROM strategies, partitioned WHERE strategy <> 'pool' AND (strategy <> 'hash' OR by = 'scope');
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

SELECT gives(make || define(:'scoped' || settings) || script, expected, shape || ': ' || claim)
FROM shapes, (VALUES
  ('a shortcode is looked up in a scope', '{}'::jsonb, :'two_sales' || $$SET LOCAL app.site = 'b';
     SELECT ARRAY[resolve_link('SALE'::shortcode, 't'), resolve_link('sale'::shortcode, 't', NULL),
       resolve_link('SALE'::shortcode, 't', 'a')]$$, ARRAY[url(2), url(2), url(1)]::text),
  ('an alias in another case is taken', four_codes(), $$SELECT put('a', url(0), 'AB');
     SELECT insert_links(urls(3), space => 't');
     SELECT count(DISTINCT lower(code::text COLLATE "C")) FROM t$$, '4'),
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
  ('the counter is one per space', four_codes() || '{"strategy": "counter"}',
   $$SELECT ARRAY[put('a', url(1)), put('b', url(1)), put('c', url(1))]$$, '{aa,ab,ba}'),
  ('a counter steps over its scope''s aliases', four_codes() || '{"strategy": "counter"}', $$
     SELECT put('a', url(0), 'AA'), put('a', url(0), 'BA');
     SELECT array_agg(code ORDER BY code) FROM insert_links(urls(2), space => 't')$$, '{ab,bb}'),
  ('resync counts the rows of all scopes', '{"min_length": 2, "max_fill": 0.01}', $$
     INSERT INTO t (site, code) SELECT n, shortcode.encode(n, 'unambiguous')
     FROM generate_series(32, 60) AS n; SELECT shortcode.resync('t');
     SELECT length(put('new', url(1)))$$, '3')
) AS cases (claim, settings, script, expected);

CREATE SEQUENCE turns;
SELECT gives(make_table(site) || :'reuse_index' || take_path || define(:'scoped' || settings)
    || script, expected, format('%s path: %s', path, claim))
FROM paths, (VALUES
  ('alias_problem looks in the NULL scope', 'text', '{}'::jsonb, $$
     SELECT put(NULL, url(3), 'sale'), put('b', url(4), 'only');
     SELECT ARRAY[(shortcode.alias_problem('sale', 't')).error_code,
                  (shortcode.alias_problem('only', 't')).error_code]$$, '{23505,NULL}'),
  ('the NULL scope reuses', 'text', '{"reuse": true}', $$
     SELECT put('', url(1)), put(NULL, url(1)), make_links('t', 2);
     SELECT insert_links(urls(2), space => 't'); SELECT count(*) FROM t$$, '3'),
  ('a volatile default runs once for a row, however it clashes',
   $$bigint DEFAULT nextval('turns') % 2$$, four_codes(), $$
     SELECT make_links('t', 2); SELECT insert_links(urls(6), space => 't');
     SELECT count(DISTINCT (site, code)) FROM t$$, '8')
) AS cases (claim, site, settings, script, expected);
SELECT fails(make_table('text NOT NULL') || take_path || define(:'scoped')
  || $$SELECT resolve_link('sale'::shortcode, 't', NULL)$$, '22023', 'scope', path || ': no scope')
FROM paths;

-- Types whose input cuts text short, or looks it up.
SELECT gives(make_table(type) || take_path || define(:'scoped') || format($$
    SELECT put(%L, url(1), 'sale'), put(%1$L, url(2));
    SELECT ARRAY(SELECT site FROM unnest(%L::text[]) AS site
                 WHERE resolve_link('sale', 't', site) IS NOT NULL
                    OR shortcode.find_code('sale', 't', site) IS NOT NULL)$$,
    stored, ARRAY[stored, spelling] || misses),
  ARRAY[stored, spelling]::text, format('%s path: a scope of %s', path, type))
FROM paths, (VALUES
  ('name', repeat('n', 63), repeat('n', 63), ARRAY[repeat('n', 64)]),
  ('"char"', 'a', 'a', ARRAY['ab']),
  ('regclass', 'pg_class', 'pg_catalog.pg_class', ARRAY['missing', 'no.such', 'a b', 'a.b.c.d']),
  ('shortcode', 'Go', 'gO', ARRAY['go.', '', repeat('g', 300)])
) AS types (type, stored, spelling, misses) WHERE path <> 'trigger';

SELECT fails(bare('text NOT NULL', :'sites') || script, state, fragment, claim)
FROM (VALUES
  ('pool', define(:'scoped' || with_strategy('pool')), '0A000', 'pool'),
  ('a change to pool', define(:'scoped')
    || $$SELECT shortcode.alter_space('t', strategy => 'pool')$$,
   '0A000', 'pool'),
  ('a scope for a pool', 'ALTER TABLE t ADD UNIQUE (code); ' || define(with_strategy('pool'))
   || define(:'scoped'), '0A000', 'pool'),
  ('reuse without the scope in its index', $$ALTER TABLE t ADD reusable boolean;
     CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable; $$
   || define(:'scoped' || '{"reuse": true}'::jsonb), '55000', 'site')
) AS cases (claim, script, state, fragment);
SELECT fails(make_table('text') || define(:'scoped') || $$
    CREATE UNIQUE INDEX ON t (site, shortcode.url_digest(url)) WHERE reusable; $$
    || define('{"reuse": true}'), '55000', 'NULLS NOT DISTINCT',
  'reuse needs its index to cover the NULL scope');
SELECT gives(make_table('varchar(3)') || define(:'scoped')
    || $$SELECT error_code FROM shortcode.alias_problem('sale', 't', 'long')$$, '22001',
  'alias_problem knows that the column would refuse the scope');
SELECT fails(bare('json NOT NULL', 'SELECT') || define(:'scoped'), '42804', 'site',
  'a type with no B-tree class');
SELECT fails($$SELECT shortcode.alias_problem('sale', 'links', 'a')$$, '22023', 'scope');

SELECT gives(bare('text NOT NULL', :'sites') || define(:'scoped') || script, expected, claim)
FROM (VALUES
  ('the hint makes the index for reuse', format('SELECT follow_hint(%L); ',
     define('{"reuse": true}')) || define('{"reuse": true}') || $$
     SELECT put('a', url(1)), put('a', url(1)), put('b', url(1)); SELECT count(*) FROM t$$, '2'),
  ('a NULL shortcode gives NULL', $$SELECT resolve_link(NULL::shortcode, 't', 'a')$$, NULL)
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
FROM strategies WHERE strategy NOT IN ('pool', 'random');

SELECT is(array_agg(DISTINCT proparallel), '{u}',
  'functions that take a scope are PARALLEL UNSAFE')
FROM pg_proc WHERE probin = '$libdir/shortcode' AND 'scope' = ANY (proargnames);

SELECT * FROM finish();
ROLLBACK;
