-- Moving in from another shortener.

CREATE FUNCTION shortcode.import_links(
  csv text, space text DEFAULT 'links', columns jsonb DEFAULT NULL, date_format text DEFAULT NULL,
  dry_run boolean DEFAULT false
) RETURNS TABLE (line bigint, code text, url text, status text, error_code text, message text)
  AS 'MODULE_PATHNAME', 'shortcode_import_links' LANGUAGE C;
COMMENT ON FUNCTION shortcode.import_links IS 'stores the links of an export, and reports on each';

