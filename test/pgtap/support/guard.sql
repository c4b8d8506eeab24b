-- A guarded space g with old rows, and ways to make and observe others.

-- A script that makes the guarded space "s" on a new table.
CREATE FUNCTION guarded(definition text, settings jsonb = '{}') RETURNS text RETURN format(
  $$CREATE TABLE s %s; SELECT shortcode.define_space('s', %L);$$,
  definition, '{"target": "s", "guard": true}' || settings);

CREATE FUNCTION triggers_on(target regclass) RETURNS text RETURN ARRAY(
  SELECT tgname FROM pg_trigger WHERE tgrelid = target AND NOT tgisinternal ORDER BY 1)::text;

CREATE FUNCTION guards_on(target regclass) RETURNS text RETURN ARRAY(
  SELECT tgname FROM pg_trigger WHERE tgrelid = target AND tgfoid::regproc::text ~ 'guard'
  ORDER BY 1)::text;

CREATE FUNCTION state_of(script text) RETURNS text
  RETURN coalesce(substring(outcome(script) FROM '^ERROR (\w{5})'), 'stored');

CREATE TABLE g (code :code_type PRIMARY KEY, url text, clicks int NOT NULL DEFAULT 0);
INSERT INTO g VALUES ('admin', 'javascript:old()'), ('Taken', url(0));
SELECT shortcode.define_space('g', '{"target": "g", "guard": true}');

CREATE FUNCTION eight_codes() RETURNS jsonb RETURN
  '{"alphabet": "symbols:ab", "min_length": 3, "max_length": 3, "max_attempts": 30}'::jsonb;
