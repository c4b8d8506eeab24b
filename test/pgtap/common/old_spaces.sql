-- A space that release 1.2.0 made answers as it did, and shortcode.problems offers the new rules.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/statuses.sql
SELECT plan(24);

-- A space that is known only from its comment takes that comment's settings.
CREATE FUNCTION forget(keys text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM shortcode._settings WHERE name = 't';
  EXECUTE format('COMMENT ON SEQUENCE t_code_seq IS %L', 'shortcode space ' || jsonb_build_object('t',
    (substr(obj_description('t_code_seq'::regclass), 17)::jsonb -> 't') - keys)::text);
END $$;
CREATE FUNCTION old(columns text, settings jsonb = '{}') RETURNS text
  RETURN table_with(columns) || define(settings) || $$
    SELECT forget('{finds_times,finds_flags,time_zone,expires_column}');$$ || define('{}');
CREATE FUNCTION run_fixes() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE (SELECT string_agg(fix, ' ') FROM shortcode.problems WHERE space = 't');
END $$;
\set problems 'SELECT coalesce(string_agg(problem, '',''), ''none'') FROM shortcode.problems WHERE space = ''t'';'

SELECT collect_tap(
  gives(space || status_after(death), 'live', name || ' is not heeded'),
  alike(outcome(space || $$SELECT problem || ': ' || message FROM shortcode.problems$$),
        format('unprotected: %%%s%%%s%%', name, refusal), name || ' is a problem'),
  gives(space || 'SELECT run_fixes();' || status_after(death) || $$SELECT status FROM shortcode.lookup('a', 't')
    WHERE NOT EXISTS (TABLE shortcode.problems)$$, status, 'the fix heeds ' || name || ', and ends the problem'),
  gives(space || define(format('{%s}', refusal)::jsonb) || :'problems', 'none', refusal || ' ends it too'))
FROM (VALUES
  ('banned', 'boolean', 'true', 'disabled', '"live_when": null'),
  ('validUntil', 'timestamptz', $$'2001-01-01'$$, 'expired', '"expires_column": null'),
  ('valid_from', 'date', $$'2999-01-01'$$, 'not_started', '"starts_column": null')
) AS cases (name, type, value, status, refusal),
  old(format('%I %s', name, type)) AS space, format('%I = %s', name, value) AS death;

SELECT gives(old('deleted_at date, n int', '{"live_when": {"n": null}}') || $$SELECT run_fixes();
    INSERT INTO t VALUES ('b', url(1), now(), NULL), ('c', url(1), NULL, 1);
    SELECT array_agg(status ORDER BY t.code) FROM t, shortcode.lookup(t.code, 't')$$,
  '{live,disabled,disabled}', 'the fix adds to a live_when');
SELECT gives(old('deleted_at date, n int', '{"live_when": {"n": null}}') || define('{"live_when": {"n": null}}')
    || script, expected, claim)
FROM (VALUES (status_after('deleted_at = now()'), 'live', 'its own live_when, given again, changes no answer'),
             (:'problems', 'none', 'and ends the problem')) AS cases (script, expected, claim);
SELECT gives(old('expires_at date') || status_after('expires_at = current_date'), 'expired',
  'a date ends as its day begins');
SELECT gives(old('expires_at timestamp') || in_zone('America/Los_Angeles') || script, expected, claim)
FROM status_after($$expires_at = timezone('UTC', now() - interval '1 hour')$$) AS status, LATERAL (VALUES
  (status, 'live', 'a timestamp is in the zone of the reader'),
  (:'problems', 'time_without_zone', 'that is a problem'),
  (define('{"time_zone": "UTC"}') || status, 'expired', 'time_zone mends it'),
  (define('{"time_zone": "UTC"}') || :'problems', 'none', 'and ends the problem')
) AS cases (script, expected, claim);

SELECT gives(table_with('n int') || define('{"guard": false, "history": "none"}')
    || $$SELECT forget('{guard_given,history}');$$ || define('{}') || script, expected, claim)
FROM (VALUES
  (:'problems', 'unprotected', 'it has no guard and no history'),
  ($$SELECT run_fixes(); SELECT setting('guard') || setting('history')
     WHERE NOT EXISTS (TABLE shortcode.problems)$$, 'trueretire', 'the fix turns both on'),
  (define('{"guard": false, "history": "none"}') || :'problems', 'none', 'its owner can do without them')
) AS cases (script, expected, claim);

SELECT gives($$SELECT insert_link(url(1), 'a'); SELECT shortcode.move_links('t');
    ALTER TABLE t ADD banned boolean DEFAULT true; SELECT status FROM shortcode.lookup('a')$$,
  'disabled', 'move_links turns the finding of columns on');

SELECT * FROM finish();
ROLLBACK;
