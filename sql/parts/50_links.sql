-- Making links.

CREATE FUNCTION @extschema@.insert_link(
  url text, alias text DEFAULT NULL, expires_at timestamptz DEFAULT NULL, space text DEFAULT 'links'
) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_insert_link' LANGUAGE C;
COMMENT ON FUNCTION @extschema@.insert_link(text, text, timestamptz, text)
  IS 'stores a URL under a new code or an alias, and gives the code';

CREATE FUNCTION @extschema@.insert_links(
  urls text[], expires_at timestamptz DEFAULT NULL, space text DEFAULT 'links'
) RETURNS TABLE (ord bigint, url text, code text)
  AS 'MODULE_PATHNAME', 'shortcode_insert_links' LANGUAGE C;
COMMENT ON FUNCTION @extschema@.insert_links(text[], timestamptz, text)
  IS 'stores all the URLs or none, and gives their codes in input order';

