
---- The triggers that a space puts on its table

-- Triggers fire in order of name. The guard must see what yours have made of the row, and the
-- history must note a change before yours make another.
CREATE VIEW shortcode._trigger_kinds (kind, name_start, function, events, for_each) AS VALUES
  ('guard', 'zz', '_guard', 'BEFORE INSERT OR UPDATE', 'ROW'),
  ('history', 'aa', '_keep_history', 'AFTER INSERT OR UPDATE OR DELETE', 'ROW'),
  ('truncate', 'aa', '_keep_history', 'AFTER TRUNCATE', 'STATEMENT');

CREATE FUNCTION shortcode._trigger_on(target regclass, space_name text, wanted_kind text)
RETURNS name
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT min(tgname::text) FROM pg_trigger, shortcode._trigger_kinds
          WHERE tgrelid = target AND kind = wanted_kind
            AND tgfoid = to_regproc('shortcode.' || function)
            AND (tgtype & 1 = 1) = (for_each = 'ROW')
            AND tgargs = convert_to(space_name, 'UTF8') || '\x00'::bytea);
END $$;

-- A trigger cannot go when its column is dropped, so its comment says which column it is for.
CREATE FUNCTION shortcode._guard_comment(code_column name) RETURNS text
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN 'shortcode guard of the column ' || code_column::text;

-- The built-in table always has all three triggers, because a restore under pg_tle would make them
-- again. The history's triggers do nothing while the space has no history.
CREATE FUNCTION shortcode._wants_trigger(space shortcode._space, kind text) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN space.target IS NOT DISTINCT FROM shortcode._built_in_table()
    OR CASE kind WHEN 'guard' THEN space.settings @> '{"guard": true}'
                 ELSE shortcode._has_history(space.settings) END;

-- Gives the table the triggers that the settings ask for, or none.
CREATE FUNCTION shortcode._set_triggers(space shortcode._space, has_any boolean = true)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  own record;
  trigger_name name;
BEGIN
  FOR own IN TABLE shortcode._trigger_kinds LOOP
    trigger_name := shortcode._trigger_on(space.target, space.name, own.kind);
    IF has_any AND shortcode._wants_trigger(space, own.kind) THEN
      IF trigger_name IS NULL THEN
        trigger_name := format('%s_shortcode_%s_%s', own.name_start,
          CASE WHEN octet_length(space.name || own.kind) <= 49 THEN space.name
               ELSE to_hex(hashtextextended(space.name, 0)) END, own.kind);
        EXECUTE format('CREATE TRIGGER %I %s ON %s FOR EACH %s EXECUTE FUNCTION shortcode.%I(%L)',
                       trigger_name, own.events, space.target, own.for_each,
                       own.function, space.name);
      END IF;
      EXECUTE format('COMMENT ON TRIGGER %I ON %s IS %L', trigger_name, space.target,
                     shortcode._guard_comment(space.code_column));
    ELSIF trigger_name IS NOT NULL THEN
      EXECUTE format('DROP TRIGGER %I ON %s', trigger_name, space.target);
    END IF;
  END LOOP;
END $$;

-- A tool that compares schemas carries a guard and its counter, but no comment and no row. This
-- finds such counters: no space has them, and no default uses them.
CREATE FUNCTION shortcode._orphans(guarded regclass, space_name text)
RETURNS SETOF shortcode._places LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT place.* FROM shortcode._places AS place
  WHERE place.target = guarded
    AND (shortcode._trigger_on(guarded, space_name, 'guard') IS NOT NULL
      OR shortcode._trigger_on(guarded, space_name, 'history') IS NOT NULL)
    AND obj_description(place.sequence, 'pg_class') IS NULL
    AND NOT EXISTS (SELECT FROM pg_depend
                    WHERE refclassid = 'pg_class'::regclass AND refobjid = place.sequence)
    AND NOT EXISTS (SELECT FROM shortcode._settings AS stored
                    WHERE shortcode._counter_of(stored) = place.sequence);
END $$;

-- True if the guard's space is on the table that fired it, and false if the space went with its
-- code column. Anything else would leave the table unguarded, and is an error.
CREATE FUNCTION shortcode._has_work(space shortcode._space, space_name text, fired_on regclass,
                                    guard name)
RETURNS boolean LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- pg_partition_ancestors would leave out the parent of a partition that is being detached.
  tables regclass[] := ARRAY(
    WITH RECURSIVE lineage (id) AS (
      SELECT fired_on::oid
      UNION ALL
      SELECT inhparent FROM lineage JOIN pg_class ON oid = id AND relispartition
      JOIN pg_inherits ON inhrelid = id)
    TABLE lineage UNION SELECT relid FROM pg_partition_ancestors(fired_on));
  guarded pg_trigger;
  column_note text;
  settings jsonb;
BEGIN
  IF space.target = ANY (tables) THEN
    RETURN true;
  END IF;

  SELECT * INTO guarded FROM pg_trigger
  WHERE tgrelid = ANY (tables) AND tgname = guard AND tgparentid = 0;
  column_note := coalesce(obj_description(guarded.oid, 'pg_trigger'), (
    SELECT shortcode._guard_comment((layout).code_column) FROM shortcode._settings
    WHERE name = space_name AND shortcode._qualified_name(guarded.tgrelid) = ANY (table_names)));
  IF starts_with(column_note, shortcode._guard_comment('')) AND NOT EXISTS (
    SELECT FROM pg_attribute
    WHERE attrelid = fired_on AND shortcode._guard_comment(attname) = column_note COLLATE "C"
  ) THEN
    RETURN false;
  ELSIF space.name IS NOT NULL AND space.target IS DISTINCT FROM shortcode._built_in_table() THEN
    RAISE 'table % has the guard of space "%", which is on table %',
      fired_on, space_name, space.target
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = format('Drop the trigger %I. To guard this table, give it a space of its own '
                          'with shortcode.define_space.', guard);
  END IF;

  settings := jsonb_strip_nulls(jsonb_build_object(
    'target', guarded.tgrelid::regclass,
    'guard', shortcode._trigger_on(guarded.tgrelid, space_name, 'guard') IS NOT NULL, 'code_column',
    (SELECT min(code_column::text) FROM shortcode._orphans(guarded.tgrelid, space_name))));
  IF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = fired_on AND attname = 'url') THEN
    settings := settings || '{"url_column": null}';
  END IF;
  RAISE 'space "%" does not exist, but table % has its guard', space_name, fired_on
    USING ERRCODE = 'undefined_object',
          DETAIL = 'Add the space''s other settings to the statement in the hint.',
          HINT = format('Run: SELECT shortcode.define_space(%L, %L);', space_name, settings);
END $$;

-- Whether a restore has made the trigger before it has loaded the rows and the space. That happens
-- to the built-in table, and with pg_restore --jobs to a partition, which gets its indexes last.
CREATE FUNCTION shortcode._is_being_restored(role name, fired_on regclass, caller_path text)
RETURNS boolean LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._is_loading_a_dump(role, fired_on, caller_path) AND EXISTS (
    SELECT FROM pg_class WHERE oid = fired_on AND (
      oid = shortcode._built_in_table()
      OR relispartition AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = fired_on)));
END $$;

-- The space that a trigger serves, if its layout does not hold. NULL if there is nothing to do.
CREATE FUNCTION shortcode._space_of_trigger(space_name text, fired_on regclass, trigger_name name,
                                            renews boolean, is_lenient boolean)
RETURNS shortcode._space LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  space shortcode._space := shortcode._locate(space_name);
BEGIN
  RETURN CASE WHEN shortcode._has_work(space, space_name, fired_on, trigger_name)
              THEN shortcode._inspect_afresh(space, renews, is_lenient) END;
END $$;

CREATE FUNCTION shortcode._is_table_of(target oid, fired_on oid) RETURNS boolean STABLE
RETURN target = fired_on OR target = pg_partition_root(fired_on);
