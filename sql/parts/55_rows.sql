-- Inserting whole rows.

CREATE FUNCTION shortcode.insert_row(space text, fields jsonb DEFAULT '{}') RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_insert_row' LANGUAGE C;
COMMENT ON FUNCTION shortcode.insert_row IS 'inserts a row of these fields, and gives its code';

CREATE FUNCTION shortcode.insert_rows(space text, rows jsonb, on_error text DEFAULT 'stop')
  RETURNS TABLE (ord bigint, code text, status text, error_code text, message text)
  AS 'MODULE_PATHNAME', 'shortcode_insert_rows' LANGUAGE C;
COMMENT ON FUNCTION shortcode.insert_rows IS 'inserts an array of rows, and reports on each';

CREATE FUNCTION shortcode.insert_codes(space text, count integer, fields jsonb DEFAULT '{}')
  RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'shortcode_insert_codes' LANGUAGE C;
COMMENT ON FUNCTION shortcode.insert_codes IS 'inserts rows with the same fields, and gives their codes';

