
---- What applications call
--
-- These functions have no SET clause, because they pass on the caller's search_path, which your
-- triggers and policies expect. Their bodies are parsed now, so no search_path affects the bodies
-- themselves. Those for links are made in schema shortcode, and moved at the end.

CREATE OR REPLACE FUNCTION shortcode.insert_link(
  url text, alias text = NULL, expires_at timestamptz = NULL, space text = 'links') RETURNS text
RETURN shortcode._insert_link(url, alias, expires_at, space);

CREATE OR REPLACE FUNCTION shortcode.insert_links(
  urls text[], expires_at timestamptz = NULL, space text = 'links')
RETURNS TABLE (ord bigint, url text, code text)
BEGIN ATOMIC
  SELECT * FROM shortcode._insert_links(
    shortcode._open(space, 'insert', current_setting('search_path')), urls, expires_at);
END;

CREATE OR REPLACE FUNCTION shortcode.insert_row(space text, fields jsonb = '{}') RETURNS text
RETURN shortcode._insert_row(
  shortcode._open(space, 'insert', current_setting('search_path')), fields);

CREATE OR REPLACE FUNCTION shortcode.insert_codes(space text, count integer, fields jsonb = '{}')
RETURNS SETOF text
BEGIN ATOMIC
  SELECT unnest(shortcode._insert_codes(
    shortcode._open(space, 'insert', current_setting('search_path')), count, fields));
END;

CREATE OR REPLACE FUNCTION shortcode.next_code(space text) RETURNS text
RETURN shortcode._next_code(
  shortcode._open(space, 'insert', current_setting('search_path')));

-- PostgreSQL cannot inline a STABLE function that calls a VOLATILE one, and would plan its body
-- for each statement. PL/pgSQL keeps the plan, so resolve_link uses that, and qualifies every name.
CREATE OR REPLACE FUNCTION shortcode.resolve_link(code text, space text, scope text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN CASE WHEN code IS NOT NULL AND space IS NOT NULL THEN shortcode._resolve(
    shortcode._open(space, 'read', pg_catalog.current_setting('search_path')), code, scope) END;
END $$;

CREATE OR REPLACE FUNCTION shortcode.resolve_link(code text, space text = 'links') RETURNS text
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
  RETURN shortcode._resolve_link(code, space);
END $$;

CREATE OR REPLACE FUNCTION shortcode.find_code(typed text, space text = 'links', scope text = NULL)
RETURNS text STABLE
RETURN CASE WHEN typed IS NOT NULL AND space IS NOT NULL THEN (shortcode._find(
  shortcode._open(space, 'read', current_setting('search_path')), typed, scope, false)).code END;

CREATE OR REPLACE FUNCTION shortcode.lookup(
  typed text, space text = 'links', scope text = NULL, OUT status text, OUT code text, OUT url text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._find(
    shortcode._open(space, 'lookup', current_setting('search_path')),
    typed, scope, true)
  WHERE typed IS NOT NULL AND space IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.alias_problem(
  alias text, space text = 'links', scope text = NULL, OUT error_code text, OUT message text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._alias_problem(
    shortcode._open(space, 'read', current_setting('search_path')), alias, scope) AS problem
  WHERE alias IS NOT NULL AND space IS NOT NULL AND problem.error_code IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.url_problem(
  url text, space text = 'links', OUT error_code text, OUT message text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._url_problem(
    shortcode._open(space, 'read', current_setting('search_path')), url) AS problem
  WHERE space IS NOT NULL AND problem.error_code IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.parse_code(typed text, space text) RETURNS text
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  settings jsonb := (shortcode._open(space, 'read', NULL)).settings;
BEGIN
  RETURN shortcode._parse(typed, coalesce(settings ->> 'format', '*'),
                          shortcode._symbols(settings ->> 'alphabet'));
END $$;

-- The caller's search_path finds the table, and says in which schema to make a new one.
CREATE OR REPLACE FUNCTION shortcode.define_space(name text, settings jsonb = '{}') RETURNS void
RETURN shortcode._define(name, settings,
  CASE jsonb_typeof(settings -> 'target') WHEN 'string' THEN (settings ->> 'target')::regclass END,
  current_schema());

CREATE TYPE shortcode._shown_settings AS (
  code_column name, url_column name, strategy text, alphabet text, min_length integer,
  max_length integer, max_fill float8, max_attempts integer, reserved text[], blocked text[],
  schemes text[], reuse boolean, node integer, nodes integer, block_size bigint, epoch timestamptz);

CREATE FUNCTION shortcode._list_spaces()
RETURNS TABLE (name text, target regclass, shown shortcode._shown_settings, settings jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  first_user_oid CONSTANT oid := 16384;
  default_blocked CONSTANT text[] := shortcode.default_blocked();
  quoted_name text;
  space shortcode._space;
BEGIN
  FOR quoted_name IN
    SELECT to_json(stored.name)::text FROM shortcode._settings AS stored
    UNION
    SELECT substring(description FROM '^shortcode space \{("([^"\\]|\\.)*"):') COLLATE "C"
    FROM pg_description WHERE objoid >= first_user_oid
    UNION
    SELECT '"links"'
  LOOP
    -- Any role can write a malformed row or comment for a table of its own. That must not hide the
    -- other spaces.
    BEGIN
      space := shortcode._locate(quoted_name::jsonb ->> 0);
      CONTINUE WHEN has_column_privilege(space.target, space.code_column, 'SELECT') IS NOT TRUE;
      name := space.name;
      target := space.target;
      settings := jsonb_build_object('target', target, 'code_column', space.code_column,
                                     'blocked', default_blocked) || space.settings;
      shown := jsonb_populate_record(NULL::shortcode._shown_settings, settings);
    EXCEPTION WHEN data_exception OR program_limit_exceeded OR object_not_in_prerequisite_state THEN
      CONTINUE;
    END;
    RETURN NEXT;
  END LOOP;
END $$;

CREATE OR REPLACE VIEW shortcode.spaces AS
SELECT name, target, (shown).*, settings FROM shortcode._list_spaces();
