-- Inserting whole rows.

CREATE FUNCTION shortcode.insert_row(space text, fields jsonb DEFAULT '{}') RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_insert_row' LANGUAGE C;
COMMENT ON FUNCTION shortcode.insert_row IS 'inserts a row of these fields, and gives its code';

