-- shortcode @VERSION@, for PostgreSQL servers that cannot load the extension. See docs/portable.md.
--
-- Run it as the database's owner, with any client. It is one statement, so it does all or nothing.
-- It makes the schema shortcode, and three functions in the current schema.
--
-- Names that start with an underscore are internal. Only _take_tickets runs with other rights than
-- its caller's. Only _run uses the caller's search_path, and only for your table's sake.
DO $portable$
DECLARE
  home pg_catalog.name := pg_catalog.current_schema();
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
BEGIN
PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
IF to_regnamespace('shortcode') IS NOT NULL THEN
  RAISE duplicate_schema USING MESSAGE = 'shortcode is already installed, ' || CASE
    WHEN EXISTS (SELECT FROM pg_extension WHERE extname = 'shortcode') THEN 'as the extension'
    ELSE 'or another schema has its name' END;
ELSIF home IS NULL THEN
  RAISE invalid_schema_name USING MESSAGE = 'search_path names no schema for insert_link';
ELSIF getdatabaseencoding() <> 'UTF8' THEN
  RAISE feature_not_supported USING MESSAGE = 'the portable shortcode needs a UTF8 database';
END IF;

CREATE SCHEMA shortcode;
COMMENT ON SCHEMA shortcode IS 'the portable shortcode @VERSION@';

-- RAISE, for use in an expression.
CREATE FUNCTION shortcode._fail(state text, message text) RETURNS text
LANGUAGE plpgsql AS $$BEGIN RAISE USING ERRCODE = state, MESSAGE = message; END$$;

CREATE FUNCTION shortcode._required(INOUT value anyelement, name text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF value IS NULL THEN RAISE '% must not be null', name USING ERRCODE = '22004'; END IF;
END $$;

