-- alias_pattern: aliases with other characters, on plain columns.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(76);

CREATE FUNCTION pattern(pattern text) RETURNS jsonb
  RETURN jsonb_build_object('alias_pattern', pattern);

-- How an alias fares: "ok" if it is stored as typed and found, or else the SQLSTATE. Both ways to
-- store it, and alias_problem, must agree.
CREATE FUNCTION verdict(alias text) RETURNS text LANGUAGE sql AS $$
  SELECT string_agg(DISTINCT coalesce(substring(result FROM '^ERROR (.....)'), result), ' or ')
  FROM unnest(ARRAY[
    format($q$SELECT insert_link(url(1), %L, space => 't')$q$, alias),
    format($q$SELECT shortcode.insert_row('t', %L)$q$,
      jsonb_build_object('code', alias, 'url', url(1)))
  ]) AS script, outcome(script || format($q$; SELECT 'ok' FROM t
      WHERE code = %L AND resolve_link(code, 't') = url
        AND shortcode.find_code(code, 't') = code$q$,
      alias)) AS stored,
  LATERAL (VALUES (coalesce(stored, 'not found')),
                  (coalesce((shortcode.alias_problem(alias, 't')).error_code, 'ok')))
                    AS results (result)
$$;

CREATE TABLE t (code text PRIMARY KEY, url text, reusable boolean);
CREATE UNIQUE INDEX ON t (lower(code COLLATE "C"));
CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable;

SELECT gives(define(pattern(pattern)) || format('SELECT verdict(%L)', alias), expected,
  format('%s against %s', left(to_json(alias)::text, 30), pattern))
FROM (VALUES
  ('[a-z]+(/[a-z]+)*', 'docs/intro', 'ok'), ('[a-z]+(/[a-z]+)*', 'docs/', '22P02'),
  ('v\d+\.\d+', 'v1.2', 'ok'), ('v\d+\.\d+', 'v1x2', '22P02'),
  ('[a-zé]+', 'café', 'ok'), ('.{4}', 'café', 'ok'), ('.+', '日本語/😀', 'ok'),
  ('.+', $$it's"%\$1$$, 'ok'), ('.+', 'end.', 'ok'),
  -- The whole alias must match, however the pattern is written.
  ('v1', 'v1.2', '22P02'), ('v1', '.v1', '22P02'), ('^v1$', 'v1', 'ok'),
  ('a|a\.b', 'a.b', 'ok'), ('a|b', 'a.b', '22P02'), ('a.*?', 'a.b', 'ok'),
  ('(?i)v\.[a-z]', 'V.X', 'ok'), ('v\.[a-z]', 'V.X', '22P02'), 
  ('(?x) a \. b # a remark', 'a.b', 'ok'), ('(.)\.\1', 'a.a', 'ok'),
  -- It stands in place of the usual characters, but a code of the space's own always passes.
  ('v\d', 'my_link', '22P02'), ('v\d', 'k7mq2x', 'ok'), ('v\d', 'k7mq2xk7mq2x', 'ok'),
  ('v\d', 'k7mq20', '22P02'), ('v\d', 'k7mq2', '22P02'),
  ('.*', '', '22P02'), ('.*', 'a b', '22P02'), ('.*', ' a', '22P02'), ('.*', E'a\n', '22P02'),
  ('.*', E'a\tb', '22P02'), ('.*', E'a\x01b', '22P02'), ('.*', E'a\x7Fb', '22P02'),
  ('.*', U&'a\0085b', '22P02'), ('.*', U&'a\009Fb', '22P02'), ('.*', U&'a\00A0b', '22P02'),
  ('.*', U&'a\2003b', '22P02'), ('.*', U&'a\2028b', '22P02'), ('.*', U&'a\3000b', '22P02'),
  ('.*', 'Admin', '42939'),
  ('.*', repeat('.', 255), 'ok'), ('.*', repeat('.', 256), '22001'),
  ('.*', repeat('é', 128), '22001')
) AS cases (pattern, alias, expected);

SELECT gives(take_path || define(pattern('docs/.+') || with_strategy(strategy)) || $$
    SELECT insert_link(url(-1), 'docs/é', space => 't'), insert_link(url(-2), space => 't');
    SELECT insert_links(urls(3), space => 't'); SELECT shortcode.resync('t');
    CREATE TABLE gone AS TABLE t; DELETE FROM t;
    SELECT count(*) FROM gone WHERE verdict(code) = 'ok'$$,
  '5', format('%s, %s path: generated codes pass as aliases', strategy, path))
FROM strategies, paths;

SELECT gives(script, expected, claim) FROM (VALUES
  ('the view shows it', define(pattern('a\.b')) || $$SELECT setting('alias_pattern')$$, 'a\.b'),
  ('a new pattern holds at once', define(pattern('a\.b')) || $$SELECT verdict('a.b');$$
   || define(pattern('c\.d')) || $$SELECT verdict('a.b') || verdict('c.d')$$, '22P02ok'),
  ('null brings back the usual characters', define(pattern('a\.b')) || define(pattern(NULL))
   || $$SELECT verdict('a.b') || verdict('my_link')$$, '22P02ok'),
  ('old aliases outlive their pattern', define(pattern('a\.b'))
   || $$SELECT insert_link(url(1), 'a.b', space => 't');$$ || define(pattern(NULL))
   || $$SELECT resolve_link('a.b', 't')$$, url(1)),
  ('with ignore_case', define(pattern('(?i)docs/[a-zé]+') || '{"ignore_case": true}')
   || $$SELECT insert_link(url(1), 'Docs/é', space => 't');
     SELECT shortcode.find_code('DOCS/é/', 't') || verdict('docs/é')$$, 'Docs/é23505'),
  ('varchar(n) counts characters',
   'ALTER TABLE t ALTER code TYPE varchar(6); ' || define(pattern('.+'))
   || $$SELECT verdict('éééééé') || verdict('ééééééé')$$, 'ok22001'),
  ('the pattern outlives others in PostgreSQL''s cache', define(pattern('a\.b')) || $$
     SELECT verdict('a.b'); SELECT count(*) FROM generate_series(1, 50) AS n WHERE 'x' ~ n::text;
     SELECT verdict('a.b')$$, 'ok')
) AS cases (claim, script, expected);

SELECT fails(define(pattern(pattern)), '22023', 'alias_pattern', pattern || ' does not compile')
FROM unnest(ARRAY['(', '[a-', '*', 'a\', 'a)|(b', 'a{2,1}']) AS pattern;
SELECT fails(define('{"alias_pattern": 1}'), '22023', 'alias_pattern');
SELECT fails($$SELECT shortcode.define_space('links', '{"alias_pattern": ".+"}')$$, '22023',
  'alias_pattern');

SELECT fails(format('SELECT shortcode.define_space(%L, %L)', 'other',
                    jsonb_build_object('alias_pattern', pattern)), '22023', 'another kind')
FROM unnest(ARRAY['***=a.b', '(?q)a.b']) AS pattern;

SELECT * FROM finish();
ROLLBACK;
