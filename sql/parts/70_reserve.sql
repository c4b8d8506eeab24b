-- Codes before their rows: column defaults, leases and the pool.

CREATE FUNCTION shortcode.next_code(space text) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_next_code' LANGUAGE C;
COMMENT ON FUNCTION shortcode.next_code IS 'a code that is not in the table, for a column default';

CREATE FUNCTION shortcode.lease(space text, count integer) RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'shortcode_lease' LANGUAGE C;
COMMENT ON FUNCTION shortcode.lease IS 'codes to use later as aliases; the space never issues them';

CREATE FUNCTION shortcode.refill(space text, count integer) RETURNS bigint
  AS 'MODULE_PATHNAME', 'shortcode_refill' LANGUAGE C;
COMMENT ON FUNCTION shortcode.refill IS 'tops a pool up to count codes, and gives the number added';

