-- Watching spaces fill.

-- Nothing calls it, but the grants in a dump of an earlier release may name it.
CREATE FUNCTION shortcode._status() RETURNS TABLE (
  name text, strategy text, length integer, issued bigint, fill double precision,
  links_until_growth bigint, codes_in_pool bigint
) AS 'MODULE_PATHNAME', 'shortcode_status' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._status IS 'the rows of shortcode.status';

CREATE FUNCTION shortcode._space_names() RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'shortcode_space_names' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._space_names IS 'the spaces that the caller may read';

CREATE FUNCTION shortcode._status_of(space text) RETURNS TABLE (
  name text, strategy text, length integer, issued bigint, fill double precision,
  links_until_growth bigint, codes_in_pool bigint
) AS 'MODULE_PATHNAME', 'shortcode_status_of' LANGUAGE C STRICT ROWS 1;
COMMENT ON FUNCTION shortcode._status_of IS 'one row of shortcode.status';

-- In two steps, so that a condition on the name leaves the other spaces alone.
CREATE VIEW shortcode.status AS
SELECT n.name, s.strategy, s.length, s.issued, s.fill, s.links_until_growth, s.codes_in_pool
FROM shortcode._space_names() AS n (name), shortcode._status_of(n.name) AS s;
COMMENT ON VIEW shortcode.status IS 'how full the current length is, for each space that you may read';
COMMENT ON COLUMN shortcode.status.name IS 'the space''s name';
COMMENT ON COLUMN shortcode.status.strategy IS 'how its codes are made';
COMMENT ON COLUMN shortcode.status.length IS 'the length of the next code';
COMMENT ON COLUMN shortcode.status.issued IS 'codes issued at this length, even if deleted; NULL for snowflake';
COMMENT ON COLUMN shortcode.status.fill IS 'issued, as a share of this length''s codes';
COMMENT ON COLUMN shortcode.status.links_until_growth IS 'codes left at this length; NULL at the last';
COMMENT ON COLUMN shortcode.status.codes_in_pool IS 'free codes that refill has made';
GRANT SELECT ON shortcode.status TO PUBLIC;
