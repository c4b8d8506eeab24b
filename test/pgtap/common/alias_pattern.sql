-- alias_pattern: aliases with other characters, on plain columns.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/alias_pattern.sql
SELECT plan(60);

SELECT gives(define(pattern(pattern)) || format('SELECT verdict(%L)', alias), expected,
  format('%s against %s', left(to_json(alias)::text, 30), pattern))
FROM cases;

SELECT gives(take_path || define(pattern('docs/.+')) || $$
    SELECT insert_link(url(-1), 'docs/é', space => 't'), insert_link(url(-2), space => 't');
    SELECT insert_links(urls(3), space => 't'); CREATE TABLE gone AS TABLE t; DELETE FROM t;
    SELECT count(*) FROM gone WHERE verdict(code) = 'ok'$$,
  '5', path || ' path: generated codes pass as aliases')
FROM paths;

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
SELECT fails(format('SELECT shortcode.define_space(%L, %L)', 'other',
                    jsonb_build_object('alias_pattern', pattern)), '22023', 'another kind')
FROM unnest(ARRAY['***=a.b', '(?q)a.b']) AS pattern;

SELECT * FROM finish();
ROLLBACK;
