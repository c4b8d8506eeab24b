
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
    shortcode._open(space, 'INSERT', true), urls, expires_at);
END;

CREATE OR REPLACE FUNCTION shortcode.insert_row(space text, fields jsonb = '{}') RETURNS text
RETURN shortcode._insert_row(
  shortcode._open(space, 'INSERT', true), fields);

CREATE OR REPLACE FUNCTION shortcode.insert_codes(space text, count integer, fields jsonb = '{}')
RETURNS SETOF text
BEGIN ATOMIC
  SELECT unnest(shortcode._insert_codes(
    shortcode._open(space, 'INSERT', true), count, fields));
END;

CREATE OR REPLACE FUNCTION shortcode.next_code(space text) RETURNS text
RETURN shortcode._next_code(
  shortcode._open(space, 'INSERT', false));

-- PostgreSQL cannot inline a STABLE function that calls a VOLATILE one, and would plan its body
-- for each statement. PL/pgSQL keeps the plan, so resolve_link uses that, and qualifies every name.
CREATE OR REPLACE FUNCTION shortcode.resolve_link(code text, space text, scope text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN CASE WHEN code IS NOT NULL AND space IS NOT NULL
              THEN shortcode._resolve_link(code, space, scope) END;
END $$;

CREATE OR REPLACE FUNCTION shortcode.resolve_link(code text, space text = 'links') RETURNS text
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
  RETURN shortcode._resolve_link(code, space, NULL);
END $$;

CREATE OR REPLACE FUNCTION shortcode.find_code(typed text, space text = 'links', scope text = NULL)
RETURNS text STABLE
BEGIN ATOMIC
  SELECT link.code FROM shortcode._lookup(typed, space, scope, 'code') AS link
  WHERE typed IS NOT NULL AND space IS NOT NULL AND link.status = 'live';
END;

CREATE OR REPLACE FUNCTION shortcode.lookup(
  typed text, space text = 'links', scope text = NULL, OUT status text, OUT code text, OUT url text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._lookup(typed, space, scope, 'link')
  WHERE typed IS NOT NULL AND space IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.alias_problem(
  alias text, space text = 'links', scope text = NULL, OUT error_code text, OUT message text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._alias_problem(
    shortcode._open(space, NULL, false), alias, scope) AS problem
  WHERE alias IS NOT NULL AND space IS NOT NULL AND problem.error_code IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.url_problem(
  url text, space text = 'links', OUT error_code text, OUT message text)
STABLE
BEGIN ATOMIC
  SELECT * FROM shortcode._url_problem(
    shortcode._open(space, NULL, false), url) AS problem
  WHERE space IS NOT NULL AND problem.error_code IS NOT NULL;
END;

CREATE OR REPLACE FUNCTION shortcode.parse_code(typed text, space text) RETURNS text
LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  settings jsonb := (shortcode._open(space, NULL, false)).settings;
BEGIN
  RETURN shortcode._parse(typed, coalesce(settings ->> 'format', '*'),
                          shortcode._symbols(settings ->> 'alphabet'));
END $$;

-- The caller's search_path finds the table, and says in which schema to make a new one.
CREATE OR REPLACE FUNCTION shortcode.define_space(name text, settings jsonb = '{}') RETURNS void
RETURN shortcode._define(name, settings,
  CASE jsonb_typeof(settings -> 'target') WHEN 'string' THEN (settings ->> 'target')::regclass END,
  current_schema(), current_setting('search_path'));

CREATE OR REPLACE FUNCTION shortcode.move_links(target text) RETURNS void
RETURN shortcode._move_links(target, current_schema());
