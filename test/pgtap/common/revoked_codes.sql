-- Ways in which a code that was given up must not come back.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(5);

CREATE TABLE t (code text PRIMARY KEY, url text);
INSERT INTO t VALUES ('leak', url(1)), ('other', url(2)), (long_url(1600), url(3));
SELECT shortcode.define_space('t', '{"target": "t"}');
\set revoke 'UPDATE t SET code = ''safe'' WHERE code = ''leak'';'

SELECT gives(:'revoke' || $$SELECT shortcode.define_space('t', '{"history": "follow"}');
    UPDATE t SET code = 'later' WHERE code = 'safe';
    SELECT concat_ws(' ', (shortcode.lookup('leak', 't')).status, (shortcode.lookup('safe', 't')).status)$$,
  'retired live', 'a revoked code stays revoked under follow');
SELECT gives(:'revoke' || $$SELECT message ~ 'former' FROM shortcode.alias_problem('leak', 't')$$, 'true');
SELECT fails(:'revoke' || $$SET check_function_bodies = off; SET row_security = off;
  INSERT INTO t VALUES ('leak', url(1))$$, '23505', 'history', 'loading an old dump does not revive it');
SELECT fails($$WITH gone AS (DELETE FROM t WHERE code = 'leak' RETURNING 1)
  UPDATE t SET code = 'leak' WHERE code = 'other' AND EXISTS (TABLE gone)$$, '23505', 'history',
  'only an INSERT may have a code that its transaction has deleted');
SELECT gives('DELETE FROM t WHERE length(code) > 255 RETURNING url', url(3),
  'a row whose code is too long to look up can be deleted');

SELECT * FROM finish();
ROLLBACK;
