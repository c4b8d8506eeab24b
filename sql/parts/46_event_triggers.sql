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

CREATE FUNCTION shortcode._note_partitions(pg_ddl_command) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_note_partitions' LANGUAGE C STRICT;
COMMENT ON FUNCTION shortcode._note_partitions IS 'keeps former codes from leading to attached rows';
GRANT EXECUTE ON FUNCTION shortcode._note_partitions TO PUBLIC;

CREATE FUNCTION shortcode._after_change() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  links oid := (SELECT pg_class.oid FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
                WHERE relname = 'links' AND nspname = 'shortcode');
  step record;
BEGIN
  FOR step IN SELECT classid, objid, command FROM pg_event_trigger_ddl_commands() LOOP
    -- Only what this transaction adds counts, so that an earlier change can be undone step by step.
    IF (CASE step.classid
      WHEN 'pg_class'::regclass THEN links IN (
        step.objid, (SELECT indrelid FROM pg_index WHERE indexrelid = step.objid)
      ) AND EXISTS (
        SELECT FROM pg_attribute WHERE attrelid = links AND attnum > 5 AND NOT attisdropped
          AND age(xmin) <= 0
        UNION ALL SELECT FROM pg_constraint WHERE conrelid = links AND contype IN ('c', 'f', 'x')
          AND age(xmin) <= 0
        -- The table's own unique indexes may be made again, as pg_repack does.
        UNION ALL SELECT FROM pg_index WHERE indrelid = links AND indisunique AND indkey::text <> '1'
          AND pg_get_indexdef(indexrelid) NOT LIKE '% btree (shortcode.url_digest(url))%WHERE reusable'
          AND age(xmin) <= 0
        UNION ALL SELECT FROM pg_inherits WHERE inhrelid = links AND age(xmin) <= 0
        UNION ALL SELECT FROM pg_class WHERE oid = links AND relrowsecurity AND age(xmin) <= 0)
      WHEN 'pg_rewrite'::regclass THEN links = (SELECT ev_class FROM pg_rewrite WHERE oid = step.objid)
      WHEN 'pg_policy'::regclass THEN links = (SELECT polrelid FROM pg_policy WHERE oid = step.objid)
      WHEN 'pg_trigger'::regclass THEN links = (
        SELECT tgrelid FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
        WHERE pg_trigger.oid = step.objid
          AND pronamespace::regnamespace::text NOT IN ('shortcode', 'repack'))
    END) THEN
      RAISE 'table shortcode.links cannot have a further column, constraint, unique index, trigger, '
            'rule or policy'
        USING ERRCODE = 'object_not_in_prerequisite_state',
              DETAIL = 'It belongs to the extension, so pg_dump would silently leave the change out.',
              HINT = 'First make it a table of your own, as in: '
                     'SELECT shortcode.move_links(''public.links'');'
                     || CASE TG_TAG WHEN 'CREATE INDEX' THEN
                          ' If you gave CONCURRENTLY, drop the invalid index that is left.' ELSE '' END;
    END IF;

    IF TG_TAG = 'ALTER TABLE' AND EXISTS (
      SELECT FROM pg_partitioned_table JOIN pg_trigger ON tgrelid = partrelid
      JOIN pg_proc ON pg_proc.oid = tgfoid WHERE partrelid = step.objid AND proname = '_keep_history'
    ) THEN
      PERFORM shortcode._note_partitions(step.command);
    END IF;
  END LOOP;
END
$body$;
COMMENT ON FUNCTION shortcode._after_change IS 'keeps the shape of shortcode.links; notes partitions';

CREATE EVENT TRIGGER shortcode_after_change ON ddl_command_end
  WHEN TAG IN ('ALTER TABLE', 'CREATE INDEX', 'CREATE TRIGGER', 'CREATE RULE', 'CREATE POLICY')
  EXECUTE FUNCTION shortcode._after_change();
COMMENT ON EVENT TRIGGER shortcode_after_change IS 'refuses changes that a dump would lose';

CREATE FUNCTION shortcode._before_drop_extension() RETURNS event_trigger
  AS 'MODULE_PATHNAME', 'shortcode_before_drop_extension' LANGUAGE C;
COMMENT ON FUNCTION shortcode._before_drop_extension IS 'refuses to drop shortcode.links with rows';

CREATE EVENT TRIGGER shortcode_before_drop_extension ON ddl_command_start
  WHEN TAG IN ('DROP EXTENSION') EXECUTE FUNCTION shortcode._before_drop_extension();
COMMENT ON EVENT TRIGGER shortcode_before_drop_extension IS 'keeps the links from being lost';

