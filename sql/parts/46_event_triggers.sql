-- What DDL on users' tables means for their spaces.

CREATE FUNCTION shortcode._drop_stray_triggers(regclass) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_drop_stray_triggers' LANGUAGE C STRICT;
COMMENT ON FUNCTION shortcode._drop_stray_triggers IS 'drops the triggers that have lost their space';
GRANT EXECUTE ON FUNCTION shortcode._drop_stray_triggers TO PUBLIC;

-- A space ends with its code column, and its triggers would then refuse every row. A dependency
-- could drop them, but a dump would not carry it. This is PL/pgSQL, so that other DDL does not load
-- the library.
CREATE FUNCTION shortcode._after_drop() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  altered oid;
BEGIN
  FOR altered IN
    SELECT DISTINCT objid FROM pg_event_trigger_dropped_objects()
    JOIN pg_trigger ON tgrelid = objid JOIN pg_proc ON pg_proc.oid = tgfoid
    WHERE object_type = 'table column' AND proname IN ('_guard', '_keep_history')
      AND EXISTS (SELECT FROM pg_event_trigger_dropped_objects() WHERE object_type = 'sequence')
  LOOP
    PERFORM shortcode._drop_stray_triggers(altered);
  END LOOP;
END
$body$;
COMMENT ON FUNCTION shortcode._after_drop IS 'drops the triggers of a space with its code column';

CREATE EVENT TRIGGER shortcode_after_drop ON sql_drop EXECUTE FUNCTION shortcode._after_drop();
COMMENT ON EVENT TRIGGER shortcode_after_drop IS 'a space ends with its code column';

