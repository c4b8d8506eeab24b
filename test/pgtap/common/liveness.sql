-- live_when and starts_column.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
SELECT plan(61);

CREATE TABLE t (code text, url text, banned boolean DEFAULT false,
  deleted_at timestamptz, valid_since timestamptz, expires_at timestamptz);
CREATE UNIQUE INDEX ON t (lower(code));
\set rules '{"live_when": {"banned": false, "deleted_at": null}, "starts_column": "valid_since"}'
CREATE FUNCTION readings(typed text) RETURNS text RETURN concat_ws(' ',
  shortcode.lookup(typed, 't'), shortcode.find_code(typed, 't'), resolve_link(typed, 't'));

SELECT gives(take_path || define(:'rules') || format(
    $$INSERT INTO t VALUES ('a', url(1)); UPDATE t SET %s; SELECT readings('A.')$$, change),
  CASE status WHEN 'live' THEN format('(live,a,%s) a %1$s', url(1))
              ELSE format('(%s,a,) a', status) END,
  format('%s path: %s', path, change))
FROM paths, (VALUES
  ('banned = false', 'live'), ('banned = true', 'disabled'), ('banned = NULL', 'disabled'),
  ('deleted_at = now()', 'disabled'), ('valid_since = now()', 'live'),
  ($$valid_since = '2999-01-01'$$, 'not_started'),
  ($$valid_since = '2999-01-01', expires_at = '2001-01-01'$$, 'expired'),
  ($$banned = true, expires_at = '2001-01-01'$$, 'disabled')
) AS cases (change, status) WHERE path <> 'trigger';

-- Values are read as the column's type, and compared by it.
CREATE TYPE state AS ENUM ('draft', 'active');
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
SELECT gives(format('ALTER TABLE t ADD "It''s" %s;', type) || take_path
    || define(jsonb_build_object('live_when', jsonb_build_object('It''s', given::jsonb)))
    || format($$INSERT INTO t (code, "It's") VALUES ('a', %L), ('b', %L), ('c', NULL);
         SELECT array_agg(status ORDER BY t.code) FROM t, shortcode.lookup(t.code::text, 't')$$,
       live, other),
  '{live,disabled,disabled}', format('%s path: %s for a column of %s', path, given, type))
FROM paths, (VALUES
  ('state', '"active"', 'active', 'draft'), ('varchar(9)', '"a''); --"', 'a''); --', 'A'),
  ('smallint', '0', '0', '1'), ('positive', '"1"', '1', '2'), ('numeric', '1', '1.00', '1.5'),
  ('boolean', '"yes"', 'true', 'false'), ('char(3)', '"Y"', 'Y', 'N'),
  ('date', '"1970-01-01"', '1970-01-01', '1970-01-02')
) AS cases (type, given, live, other) WHERE path <> 'trigger';
SELECT gives($$SET LOCAL timezone = 'Asia/Tokyo'; SET LOCAL datestyle = 'German';$$
    || define('{"live_when": {"deleted_at": "02.01.1970 09:00"}}') || $$
    SET LOCAL timezone = 'UTC'; SET LOCAL datestyle = 'ISO, MDY';
    INSERT INTO t (code, deleted_at) VALUES ('a', '1970-01-02');
    SELECT status FROM shortcode.lookup('a', 't')$$, 'live',
  'a time means what it meant when the space was defined');
SELECT gives($$ALTER TABLE t ADD is_on boolean GENERATED ALWAYS AS (url !~ 'off') STORED;$$
    || define('{"live_when": {"is_on": true}}') || $$INSERT INTO t VALUES ('a', 'https://example.com/off');
    SELECT status FROM shortcode.lookup('a', 't')$$, 'disabled', 'a generated column');

SELECT fails('ALTER TABLE t ADD notes json, ADD n positive, ADD s varchar(2);'
    || define(settings::jsonb), state, fragment, settings)
FROM (VALUES
  ('{"live_when": "banned = false"}', '22023', 'object'), ('{"live_when": []}', '22023', 'object'),
  ('{"live_when": {"nope": 1}}', '42703', 'nope'), ('{"live_when": {"xmin": 1}}', '42703', 'xmin'),
  ('{"live_when": {"banned": "false OR true"}}', '22P02', ''),
  ('{"live_when": {"banned": {"is": true}}}', '22023', 'generated column'),
  ('{"live_when": {"notes": "{}"}}', '42804', 'notes'), ('{"live_when": {"n": 0}}', '23514', ''),
  ('{"live_when": {"s": "long"}}', '22001', ''), ('{"starts_column": "nope"}', '42703', 'nope'),
  ('{"starts_column": "banned"}', '42804', 'banned'), ('{"starts_column": ""}', '22023', 'empty')
) AS cases (settings, state, fragment);

SELECT fails(define(:'rules') || format('ALTER TABLE t %s; SELECT %s', change, call), '42703',
  split_part(change, ' ', 2), format('after %s: %s', change, call))
FROM unnest(ARRAY['RENAME banned TO blocked', 'DROP deleted_at', 'DROP valid_since']) AS change,
     unnest(ARRAY[$$resolve_link('a', 't')$$, $$shortcode.lookup('a', 't')$$,
                  $$insert_link(url(1), space => 't')$$]) AS call;
SELECT gives(define(:'rules') || $$INSERT INTO t VALUES ('a', url(1), true);
    ALTER TABLE t RENAME banned TO blocked;$$ || define(settings::jsonb)
    || $$SELECT status FROM shortcode.lookup('a', 't')$$, status, 'mended by ' || settings)
FROM (VALUES ('{"live_when": {"blocked": false}}', 'disabled'), ('{"live_when": null}', 'live'),
             ('{"live_when": {}}', 'live')) AS cases (settings, status);
SELECT gives(define(:'rules') || forget
    || $$SELECT setting('live_when') || setting('starts_column')$$,
  '{"banned": false, "deleted_at": null}valid_since', 'the view shows both: ' || source)
FROM (VALUES ('registered', ''), ('adopted', 'DELETE FROM shortcode._settings;'))
  AS cases (source, forget);
SELECT gives($$SELECT shortcode.define_space('s', '{"starts_column": "valid_since"}');
    SELECT (shortcode.lookup(shortcode.insert_row('s',
      '{"url": "http://a.b", "valid_since": "2999-01-01"}'), 's')).status$$,
  'not_started', 'a table that it makes gets the start column');

SELECT * FROM finish();
ROLLBACK;
