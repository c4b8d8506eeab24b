-- A partial unique index as a space's index.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/soft_deletes.sql
SELECT plan(48);

SELECT gives(index_on(key, 'deleted_at IS NULL') || take_path
    || define(:'soft' || settings || more) || script, expected,
  format('%s path, (%s): %s', path, key, claim))
FROM paths, (VALUES ('code', '{}'::jsonb),
                    ('store, lower(code)', '{"scope_column": "store"}')) AS keys (key, settings),
  (VALUES
    ('a row outside the index holds no code', '{}'::jsonb, $$
       INSERT INTO t (code, url, deleted_at) VALUES ('a', url(1), now()), ('a', url(2), now());
       SELECT concat(shortcode.lookup('a', 't'), shortcode.find_code('a', 't'),
                     shortcode.alias_problem('a', 't'))$$, '(unknown,,)'),
    ('its code can be taken', '{}', $$
       SELECT insert_link(url(1), 'a', space => 't'); UPDATE t SET deleted_at = now();
       SELECT insert_link(url(2), 'a', space => 't'); SELECT resolve_link('a', 't')$$, url(2)),
    ('a row in the index that is not live keeps its code', '{}', $$
       INSERT INTO t (code, url, banned) VALUES ('a', url(1), true);
       SELECT concat(shortcode.lookup('a', 't'), (shortcode.alias_problem('a', 't')).error_code)$$,
     '(disabled,a,)23505'),
    ('every call finds the freed codes', four_codes() || '{"guard": true}', $$
       SELECT make_links('t', 4); UPDATE t SET deleted_at = now();
       SELECT insert_links(urls(2), space => 't'); SELECT make_links('t', 1);
       INSERT INTO t (url) VALUES (url(1));
       SELECT left(outcome('SELECT make_links(''t'', 1)'), 12) || count(*) FROM t$$,
     'ERROR 2200H:8')
  ) AS cases (claim, more, script, expected);

SELECT is(left(outcome(index_on('code', condition)
    || define(jsonb_build_object('live_when', live_when::jsonb)) || $$SELECT 'accepted'$$), 11),
  verdict, format('%s under %s', condition, live_when))
FROM (VALUES
  ('code IS NOT NULL', 'null', 'accepted'), ('NOT banned', '{"banned": false}', 'accepted'),
  ('banned = false', '{"banned": false}', 'accepted'),
  ('banned IS FALSE', '{"banned": false}', 'accepted'),
  ('banned IS NOT TRUE', '{"banned": false}', 'accepted'),
  ($$state = 'active'$$, '{"state": "active"}', 'accepted'),
  ($$state <> 'deleted'$$, '{"state": "active"}', 'accepted'),
  ($$kind IN ('a', 'b')$$, '{"kind": "a"}', 'accepted'), ('n = 0', '{"n": 0}', 'accepted'),
  ('code IS NOT NULL AND deleted_at IS NULL', '{"deleted_at": null}', 'accepted'),
  ('deleted_at IS NULL', 'null', 'ERROR 55000'), ('banned', '{"banned": false}', 'ERROR 55000'),
  ('deleted_at IS NULL AND NOT banned', '{"deleted_at": null, "banned": [false, true]}', 'ERROR 55000'),
  ($$state = 'paused'$$, '{"state": "active"}', 'ERROR 55000')
) AS cases (condition, live_when, verdict);
SELECT gives(index_on('code', $$state <> 'deleted'$$) || take_path
    || define('{"live_when": {"state": "active"}}') || $$
    INSERT INTO t (code, state) VALUES ('a', 'deleted'), ('a', 'paused'), ('a', 'deleted');
    SELECT shortcode.lookup('a', 't')$$, '(disabled,a,)',
  path || ' path: the index decides which row is seen')
FROM paths;
SELECT gives(index_on('code', 'deleted_at IS NULL') || 'CREATE UNIQUE INDEX ON t (lower(code));'
    || define(:'soft') || $$INSERT INTO t (code, deleted_at) VALUES ('a', now());
    SELECT shortcode.lookup('A', 't')$$, '(disabled,a,)', 'a whole index comes first');

SELECT fails(index_on(key, 'n IS NULL') || define(settings::jsonb), '55000', fragment,
  format('the hint for (%s) with %s names %s', key, settings, fragment))
FROM (VALUES ('code', '{}', 'live_when'), ('store, code', '{}', 'live_when'),
             ('store, code', '{}', 'scope_column'),
             ('store, code', '{"scope_column": "store"}', 'live_when'))
  AS cases (key, settings, fragment);
SELECT fails(index_on('code', 'deleted_at IS NULL') || define(:'soft')
    || define('{"live_when": null}'), '55000', 'live_when', 'taking the rule away');
SELECT fails($$ALTER TABLE t RENAME TO old; CREATE TABLE t (LIKE old) PARTITION BY LIST (store);
    CREATE TABLE t1 PARTITION OF t DEFAULT;$$ || index_on('store, code', 'deleted_at IS NULL')
    || define(:'soft'::jsonb || '{"scope_column": "store"}'), '0A000', 'partitions', 'partitions');

SELECT * FROM finish();
ROLLBACK;
