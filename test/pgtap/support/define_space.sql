-- Spaces and tables for define_space to work on.

CREATE FUNCTION define(space text, settings text) RETURNS text
  RETURN format('SELECT shortcode.define_space(%L, %L); ', space, settings);
CREATE FUNCTION settings_of(space text) RETURNS jsonb
  RETURN (SELECT settings FROM shortcode.spaces WHERE name = space);
CREATE FUNCTION columns_of(space text) RETURNS jsonb RETURN (
  SELECT to_jsonb(s) - '{name,target,settings}'::text[] FROM shortcode.spaces AS s
  WHERE name = space);
CREATE FUNCTION setting(name text, given jsonb) RETURNS text
  RETURN jsonb_build_object(name, given)::text;

CREATE TABLE own (slug :code_type PRIMARY KEY, other text UNIQUE, target text, spare text);
CREATE TABLE twin (LIKE own INCLUDING ALL);
SELECT shortcode.define_space('s');

-- Tries each setting on a new space and on one that exists.
CREATE TABLE changes (setting text, given jsonb);
CREATE FUNCTION test_changes() RETURNS SETOF text LANGUAGE sql AS $body$
  SELECT gives(define(space, setting(setting, given)) || format('SELECT columns_of(%L)', space),
    (columns_of('s') || jsonb_build_object(setting, given))::text,
    format('%s of space %s is set, and nothing else', setting, space))
  FROM changes, unnest(ARRAY['s', 'new']) AS space
  UNION ALL
  SELECT gives(define('s', setting(setting, given)) || $$SELECT settings_of('s')$$,
    (settings_of('s') || jsonb_build_object(setting, given))::text,
    format('the settings column shows %s', setting))
  FROM changes
  UNION ALL
  SELECT gives(define('s', setting(setting, given)) || define('s', setting(setting, 'null')) ||
    $$SELECT columns_of('s')$$,
    -- For a list, none makes sense.
    (columns_of('s') || CASE WHEN setting IN ('reserved', 'blocked')
                             THEN jsonb_build_object(setting, '[]'::jsonb) ELSE '{}' END)::text,
    format('a null %s is none, or else the default', setting))
  FROM changes
$body$;

CREATE TABLE events (
  code :code_type PRIMARY KEY, url text, expires_at timestamptz, "Ends On" date, seats integer);
INSERT INTO events VALUES
  ('old', url(1), '2001-01-01', NULL), ('ended', url(2), NULL, '2001-01-01');
CREATE FUNCTION live() RETURNS text RETURN (
  SELECT string_agg(code, ' ') FROM unnest('{old,ended}'::text[]) AS code
  WHERE resolve_link(code, 'e') IS NOT NULL);
CREATE FUNCTION events_with(settings jsonb = '{}') RETURNS text
  RETURN define('e', (settings || '{"target": "events"}')::text);
