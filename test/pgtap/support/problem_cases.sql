-- Does the damage of each row of the view cases, and tries the fix.

SET LOCAL client_min_messages = error;
SELECT gives(define(settings) || damage || 'SELECT problems()', expected,
  concat(expected, ': ', settings, ' ', damage)) FROM cases;
SELECT gives(define(settings) || damage || 'SELECT fixed()', 'none',
  concat('the fix works: ', settings, ' ', damage)) FROM cases WHERE expected LIKE '%with a fix';
