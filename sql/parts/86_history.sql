
-- Former codes.

CREATE FUNCTION shortcode._history_tag(text, text, text) RETURNS bigint
  AS 'MODULE_PATHNAME', 'shortcode_history_tag' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._history_tag IS 'the tag of a space, a scope and a folded code';

CREATE FUNCTION shortcode._history_of(space text)
  RETURNS TABLE (scope text, code text, moved_to text, retired_at timestamptz)
  AS 'MODULE_PATHNAME', 'shortcode_history_of' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION shortcode._history_of IS 'the rows of shortcode.history for one space';

CREATE VIEW shortcode.history AS
SELECT n.space, h.* FROM shortcode._space_names() AS n (space), shortcode._history_of(n.space) AS h;
COMMENT ON VIEW shortcode.history IS 'the former codes of your spaces; deleting a row frees its code';
COMMENT ON COLUMN shortcode.history.space IS 'the space''s name';
COMMENT ON COLUMN shortcode.history.scope IS 'the code''s scope, as text';
COMMENT ON COLUMN shortcode.history.code IS 'the code that a row has given up';
COMMENT ON COLUMN shortcode.history.moved_to IS 'that row''s present code, or NULL if the row is gone';
COMMENT ON COLUMN shortcode.history.retired_at IS 'when the row gave up the code';
GRANT SELECT, DELETE ON shortcode.history TO PUBLIC;

CREATE FUNCTION shortcode._free_code() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_free_code' LANGUAGE C;
COMMENT ON FUNCTION shortcode._free_code IS 'deletes a row of shortcode.history';

CREATE TRIGGER free_code INSTEAD OF DELETE ON shortcode.history
  FOR EACH ROW EXECUTE FUNCTION shortcode._free_code();
COMMENT ON TRIGGER free_code ON shortcode.history IS 'the view has no table that a role may change';

