-- Calls that only read.

-- Restricted, because the table may have shards or policies that a parallel worker cannot use.
CREATE FUNCTION @extschema@.resolve_link(code text, space text DEFAULT 'links') RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_resolve_link' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.resolve_link(text, text)
  IS 'the URL of a code as a visitor typed it; NULL if it is junk, unknown or expired';

CREATE FUNCTION @extschema@.resolve_link(code @extschema@.shortcode, space text DEFAULT 'links')
  RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_resolve_link' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION @extschema@.resolve_link(@extschema@.shortcode, text)
  IS 'the URL of a code; NULL if it is unknown or expired';

CREATE FUNCTION shortcode.parse_code(typed text, space text) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_parse_code' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION shortcode.parse_code IS 'a typed code as the space would write it; NULL for a typo';

-- Those that take a scope, or catch an error, start a subtransaction, so they are parallel unsafe.
CREATE FUNCTION @extschema@.resolve_link(code text, space text, scope text) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_resolve_link' LANGUAGE C STABLE;
COMMENT ON FUNCTION @extschema@.resolve_link(text, text, text)
  IS 'the URL of a code as a visitor typed it, within a scope';

CREATE FUNCTION @extschema@.resolve_link(code @extschema@.shortcode, space text, scope text)
  RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_resolve_link' LANGUAGE C STABLE;
COMMENT ON FUNCTION @extschema@.resolve_link(@extschema@.shortcode, text, text)
  IS 'the URL of a code, within a scope';

CREATE FUNCTION shortcode.find_code(typed text, space text DEFAULT 'links', scope text DEFAULT NULL)
  RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_find_code' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.find_code IS 'the stored code that a visitor means, expired or not';

CREATE FUNCTION shortcode.lookup(
  typed text, space text DEFAULT 'links', scope text DEFAULT NULL,
  OUT status text, OUT code text, OUT url text
) AS 'MODULE_PATHNAME', 'shortcode_lookup' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.lookup IS 'whether a typed code is good now, and where it leads';

CREATE FUNCTION shortcode.url_problem(
  url text, space text DEFAULT 'links', OUT error_code text, OUT message text
) AS 'MODULE_PATHNAME', 'shortcode_url_problem' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.url_problem IS 'the error that storing this URL would raise, or NULL';

CREATE FUNCTION shortcode.alias_problem(
  alias text, space text DEFAULT 'links', scope text DEFAULT NULL,
  OUT error_code text, OUT message text
) AS 'MODULE_PATHNAME', 'shortcode_alias_problem' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.alias_problem IS 'the error that this alias would raise, or NULL';

