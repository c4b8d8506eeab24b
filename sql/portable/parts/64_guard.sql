
---- The guard: a trigger that fills in and checks the rows that applications write themselves

CREATE FUNCTION shortcode._guard_row(space shortcode._space, new_row anyelement, old_row anyelement,
                                     clashed text[])
RETURNS anyelement LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  new_fields jsonb := to_jsonb(new_row);
  old_fields jsonb := to_jsonb(old_row);
  url text := new_fields ->> space.url_column;
  code text := new_fields ->> space.code_column;
  changes jsonb := '{}';
BEGIN
  -- A value that stays as it is gets no check, so that rows from before the guard stay editable.
  IF url IS NOT NULL AND url IS DISTINCT FROM old_fields ->> space.url_column THEN
    url := shortcode._check_url(url, space.settings -> 'schemes');
    changes := jsonb_build_object(space.url_column, url);
  END IF;
  IF old_fields IS NULL AND coalesce(code, '') = '' THEN
    -- The guard also serves a caller who may only insert.
    space.skips_probes := NOT has_column_privilege(space.target, space.code_column, 'SELECT');
    code := shortcode._free_code(space, shortcode._scope_to_write(space, new_fields),
                                 clashed => clashed);
    changes := changes || jsonb_build_object(space.code_column, code);
  ELSIF code IS NOT NULL AND code IS DISTINCT FROM old_fields ->> space.code_column THEN
    PERFORM shortcode._check_alias(space, code);
  END IF;
  -- Outside a subquery, the call would keep the row's type as it was earlier in the transaction.
  RETURN (SELECT jsonb_populate_record(new_row, changes));
END $$;

CREATE FUNCTION shortcode._guard_on(target regclass, space_name text) RETURNS name
STABLE SET search_path = pg_catalog, pg_temp
RETURN (SELECT min(tgname::text) FROM pg_trigger
        WHERE tgrelid = target AND tgfoid = to_regproc('shortcode._guard')
          AND tgargs = convert_to(space_name, 'UTF8') || '\x00'::bytea);

-- A trigger cannot go when its column is dropped, so its comment says which column it is for.
CREATE FUNCTION shortcode._guard_comment(code_column name) RETURNS text
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN 'shortcode guard of the column ' || code_column::text;

CREATE FUNCTION shortcode._set_guard(space shortcode._space, is_wanted boolean)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  guard name := shortcode._guard_on(space.target, space.name);
BEGIN
  IF is_wanted AND guard IS NULL THEN
    -- Triggers fire in order of name, and this one must see what yours have made of the row.
    guard := format('zz_shortcode_%s_guard', CASE WHEN octet_length(space.name) <= 44
      THEN space.name ELSE to_hex(hashtextextended(space.name, 0)) END);
    EXECUTE format('CREATE TRIGGER %I BEFORE INSERT OR UPDATE ON %s
                    FOR EACH ROW EXECUTE FUNCTION shortcode._guard(%L)',
                   guard, space.target, space.name);
  END IF;
  IF is_wanted THEN
    EXECUTE format('COMMENT ON TRIGGER %I ON %s IS %L', guard, space.target,
                   shortcode._guard_comment(space.code_column));
  ELSIF guard IS NOT NULL THEN
    EXECUTE format('DROP TRIGGER %I ON %s', guard, space.target);
  END IF;
END $$;

-- A tool that compares schemas carries a guard and its counter, but no comment and no row. This
-- finds such counters: no space has them, and no default uses them.
CREATE FUNCTION shortcode._orphans(guarded regclass, space_name text)
RETURNS SETOF shortcode._places LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT place.* FROM shortcode._places AS place
  WHERE place.target = guarded AND shortcode._guard_on(guarded, space_name) IS NOT NULL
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
  tables regclass[] := fired_on || ARRAY(SELECT pg_partition_ancestors(fired_on));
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
  ELSIF space.name IS NOT NULL AND space.target <> 'shortcode.links'::regclass THEN
    RAISE 'table % has the guard of space "%", which is on table %',
      fired_on, space_name, space.target
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = format('Drop the trigger %I. To guard this table, give it a space of its own '
                          'with shortcode.define_space.', guard);
  END IF;

  settings := jsonb_strip_nulls(jsonb_build_object(
    'target', guarded.tgrelid::regclass, 'guard', true, 'code_column',
    (SELECT min(code_column::text) FROM shortcode._orphans(guarded.tgrelid, space_name))));
  IF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = fired_on AND attname = 'url') THEN
    settings := settings || '{"url_column": null}';
  END IF;
  RAISE 'space "%" does not exist, but table % has its guard', space_name, fired_on
    USING ERRCODE = 'undefined_object',
          DETAIL = 'Add the space''s other settings to the statement in the hint.',
          HINT = format('Run: SELECT shortcode.define_space(%L, %L);', space_name, settings);
END $$;

-- The guard and backfill write a code into a row that has found its partition already.
CREATE FUNCTION shortcode._check_fillable(space shortcode._space, feature text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.target = 'shortcode.links'::regclass OR EXISTS (
    SELECT FROM pg_partition_tree(space.target)
    JOIN pg_partitioned_table ON partrelid = relid
    JOIN pg_attribute ON attrelid = relid AND attnum = ANY (partattrs)
    WHERE attname = space.code_column
  ) THEN
    RAISE '% cannot serve shortcode.links, or partitions by code', feature
      USING ERRCODE = 'feature_not_supported';
  END IF;
END $$;
