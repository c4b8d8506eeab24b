-- Codes for rows that exist.

CREATE PROCEDURE shortcode.backfill(space text, batch_size integer DEFAULT 10000)
  AS 'MODULE_PATHNAME', 'shortcode_backfill' LANGUAGE C;
COMMENT ON PROCEDURE shortcode.backfill IS 'gives a code to every row that has none';

