-- What shortcode.problems says of row security, and what it shows to whom.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/problems.sql
SELECT plan(11);

\set forced 'ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;'
CREATE VIEW cases (settings, damage, expected) AS VALUES
  (:'digits'::jsonb, :'forced', 't warning may_clash'),
  ('{}', :'forced', 'none'),
  (:'digits', 'ALTER TABLE t ENABLE ROW LEVEL SECURITY;', 'none'),
  (:'digits'::jsonb || '{"guard": false}', :'forced', 'none'),
  ('{}', $$UPDATE shortcode._settings SET settings = settings || '{"from_the_future": 1}', layout = NULL;$$,
   't error unusable'),
  ('{}', $$UPDATE shortcode._settings SET settings = settings || '{"min_length": -2000000000}', layout = NULL;$$,
   't error unusable');
\ir ../support/problem_cases.sql

SELECT alike(outcome(define(:'digits') || $$SELECT make_links('t', 20); ANALYZE t;$$ || :'forced'
  || 'SELECT message FROM shortcode.problems'), '%1 in 5 of%11 symbols%', 'may_clash gives the odds');

SELECT gives(define('{}') || damage || 'REVOKE SELECT ON t FROM CURRENT_USER; SELECT problems()', 'none',
  'hidden from a role that may not read the table: ' || damage)
FROM unnest(ARRAY['ALTER TABLE t DROP url;', 'DROP SEQUENCE t_code_seq;',
  :'unregister' || $$COMMENT ON SEQUENCE t_code_seq IS 'shortcode space {"t": junk';$$]) AS damage;
SELECT fails(define('{}') || $$REVOKE SELECT ON t FROM CURRENT_USER;
  SELECT shortcode._count_former(shortcode._me(), 't')$$, '42501', '', 'and so is the number of former codes');

SELECT * FROM finish();
ROLLBACK;
