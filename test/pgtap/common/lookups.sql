-- Asking first: url_problem, alias_problem and find_code.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
SELECT plan(159);

CREATE TABLE coded (code :code_type PRIMARY KEY, url text, expires_at timestamptz);
CREATE TABLE narrow (code varchar(8) PRIMARY KEY, url varchar(30), expires_at timestamptz);
CREATE TABLE guarded (LIKE narrow INCLUDING ALL);
ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
CREATE TABLE parted (LIKE coded INCLUDING ALL) PARTITION BY HASH (code);
CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
CREATE TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
CREATE VIEW spaces (space) AS VALUES ('coded'), ('narrow'), ('guarded'), ('parted');
SELECT shortcode.define_space(space, jsonb_build_object('target', space)
                                     || '{"schemes": ["http", "https", "mailto"]}'),
       insert_link(url(1), 'Taken', space => space),
       insert_link(url(2), 'over', '2001-01-01', space)
FROM spaces;

CREATE FUNCTION ignores_case(space text) RETURNS boolean
  RETURN space IN ('coded', 'parted') AND :'code_type' = 'shortcode';

-- The start of what outcome() gives for the insert, as a _problem foretells it.
CREATE FUNCTION foretold(error_code text, message text) RETURNS text
  RETURN coalesce('ERROR ' || error_code || ': ' || message, 'stored');
CREATE FUNCTION happens(call text) RETURNS text
  RETURN split_part(outcome(format($$SELECT 'stored' FROM %s$$, call)), ' | ', 1);

SELECT is(foretold(error_code, message),
  happens(format('insert_link(%L, space => %L)', url, space)),
  label(format('%s: url_problem(%L)', space, left(url, 40))))
FROM spaces, unnest(ARRAY[url(1), E' https://example.com/ \n', 'mailto:a@example.com', '', ' ',
  'example.com', 'javascript:alert(1)', 'https://', 'https://a..b/', 'https://example.com:0/',
  E'https://example.com/\x01', long_url(30), long_url(31), long_url(30) || '  ',
  long_url(29) || 'é', long_url(65536), long_url(65537)]) AS url, shortcode.url_problem(url, space);

SELECT is(foretold(error_code, message),
  happens(format('insert_link(url(3), %L, space => %L)', alias, space)),
  label(format('%s: alias_problem(%L)', space, left(alias, 20))))
FROM spaces, unnest(ARRAY['free', NULL, '', 'a b', 'café', 'Taken.', ' free', 'Admin', 'eight_ch',
  'nine_char', repeat('x', 255), repeat('x', 256)]) AS alias, shortcode.alias_problem(alias, space);

CREATE DOMAIN secure AS varchar(40) CHECK (VALUE NOT LIKE 'http:%');
CREATE DOMAIN slug AS :code_type CHECK (length(VALUE) > 2);
CREATE TABLE domains (code slug PRIMARY KEY, url secure);
SELECT shortcode.define_space('domains', '{"target": "domains"}');
SELECT is(ARRAY[error_code, foretold(error_code, message)],
  ARRAY[state, happens(format($$insert_link(%L, space => 'domains')$$, url))],
  'a domain refuses ' || url)
FROM (VALUES ('http://example.com/', '23514'), (long_url(41), '22001')) AS cases (url, state),
     shortcode.url_problem(url, 'domains');
SELECT is(ARRAY[error_code, foretold(error_code, message), shortcode.find_code('ab', 'domains')],
  ARRAY['23514', happens($$insert_link(url(1), 'ab', space => 'domains')$$), NULL],
  'a domain refuses an alias, which a lookup does not find')
FROM shortcode.alias_problem('ab', 'domains');

SELECT is(ARRAY(SELECT (shortcode.alias_problem(alias, space)).error_code
                FROM unnest('{Taken,over,TAKEN}'::text[]) AS alias),
  ARRAY['23505', '23505', CASE WHEN ignores_case(space) THEN '23505' END],
  space || ': an alias is taken, expired or not')
FROM spaces;
SELECT isnt((shortcode.alias_problem('Taken', 'coded')).message, NULL, 'and there is a message');
SELECT gives($$DELETE FROM coded; SELECT shortcode.alias_problem('Taken', 'coded') IS NULL$$,
  'true');

SELECT gives($$SELECT shortcode.url_problem(url(1))::text$$, NULL);
SELECT gives($$SELECT shortcode.alias_problem('free')::text$$, NULL);
SELECT gives($$SELECT error_code FROM shortcode.url_problem('mailto:a@example.com')$$, '22023');
SELECT gives($$SELECT error_code FROM shortcode.url_problem(NULL)$$, '22004');
SELECT gives($$SELECT error_code FROM shortcode.url_problem(space => 'coded', url => '')$$,
  '22023');
SELECT gives($$SELECT error_code FROM shortcode.alias_problem(scope => NULL, alias => 'api')$$,
  '42939');
SELECT gives($$SELECT num_nonnulls(shortcode.url_problem(url(1), NULL), shortcode.find_code(NULL),
  shortcode.alias_problem('api', NULL), shortcode.find_code(typed => 'a', space => NULL))$$, '0');
SELECT fails(format($$SELECT shortcode.%s('a', 'missing')$$, function), '42704', 'missing')
FROM unnest(ARRAY['url_problem', 'alias_problem', 'find_code']) AS function;

-- find_code.
SELECT is(ARRAY(SELECT shortcode.find_code(typed, space) FROM spaces), array_fill(found, '{4}'),
  label(format('%L finds %L', left(typed, 20), found)))
FROM (VALUES
  ('Taken', 'Taken'), (U&'\00A0Taken).\000A', 'Taken'), ('Taken' || repeat('/', 100000), 'Taken'),
  ('over', 'over'), ('over!', 'over'), ('free', NULL), ('', NULL), ('.', NULL), ('.Taken', NULL),
  ('favicon.ico', NULL), ('Take_', NULL), (E'\x01é''"\\', NULL), (repeat('x', 100000), NULL)
) AS cases (typed, found);
SELECT is(shortcode.find_code('TAKEN', space),
  CASE WHEN ignores_case(space) THEN 'Taken' END,
  space || ': the code comes as it is stored')
FROM spaces;
SELECT gives(format($$SELECT shortcode.define_space(%1$L, '{"alias_pattern": ".*"}');
    INSERT INTO %1$s VALUES ('Taken/', url(3), '2001-01-01'), ('over/', NULL, NULL);
    SELECT ARRAY[shortcode.find_code('Taken/', %1$L), resolve_link('Taken/', %1$L),
                 shortcode.find_code('Taken/.', %1$L), shortcode.find_code('over/', %1$L)]$$,
  space), '{Taken/,NULL,Taken/,over/}', space || ': the exact text wins, even if expired')
FROM unnest(ARRAY['narrow', 'guarded']) AS space;

CREATE TABLE t (code :code_type PRIMARY KEY);
SELECT fails(define('{"url_column": null}') || script, '22023', 'no URL column', script)
FROM unnest(ARRAY[$$SELECT shortcode.url_problem(url(1), 't')$$,
                  $$SELECT insert_link(url(1), space => 't')$$]) AS script;
SELECT is(provolatile, 's', 'find_code is STABLE')
FROM pg_proc WHERE oid = 'shortcode.find_code'::regproc;

-- An expiry column under another name is heeded once it is named.
SELECT gives($$ALTER TABLE t ADD url text, ADD "endsAt" timestamptz DEFAULT '2001-01-01';$$
    || define(settings::jsonb) || $$SELECT resolve_link(insert_link(url(1), space => 't'), 't')$$,
  expected, settings)
FROM (VALUES ('{}', url(1)), ('{"expires_column": "endsAt"}', NULL))
  AS cases (settings, expected);

SELECT * FROM finish();
ROLLBACK;
