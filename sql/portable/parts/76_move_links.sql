
---- Making the built-in table an ordinary one

-- The schema and the name that the caller gives a new table, as in SQL.
CREATE FUNCTION shortcode._place_for(target text, current_schema_name name,
                                     OUT schema_id regnamespace, OUT table_name name)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  parts name[] := current_schema_name || parse_ident(target)::name[];
  schema_name name := parts[cardinality(parts) - 1];
BEGIN
  IF target IS NULL THEN
    PERFORM shortcode._refuse_null('target');
  ELSIF cardinality(parts) > 3 OR schema_name = 'shortcode' OR starts_with(schema_name, 'pg_') THEN
    RAISE 'target must be a table in a schema of your own'
      USING ERRCODE = 'invalid_parameter_value';
  ELSIF schema_name IS NULL THEN
    RAISE 'search_path names no schema for the table' USING ERRCODE = 'invalid_schema_name';
  END IF;
  schema_id := quote_ident(schema_name);
  table_name := parts[cardinality(parts)];
END $$;

-- Renames the table and its parts, which must have names that are free in both schemas on their
-- way.
CREATE FUNCTION shortcode._release_table(space shortcode._space, schema_id regnamespace,
                                         table_name name)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  part record;
  new_name name;
BEGIN
  -- Under pg_tle they are an extension's, whose dump would leave them out.
  IF EXISTS (SELECT FROM pg_depend
             WHERE classid = 'pg_class'::regclass AND objid = space.target AND deptype = 'e') THEN
    PERFORM shortcode._leave_extension();
  END IF;
  FOR part IN
    SELECT oid::regclass AS id, substr(relname, length('links') + 1) AS ending FROM pg_class
    WHERE relnamespace = 'shortcode'::regnamespace
      AND relname IN ('links_pkey', 'links_lower_idx', 'links_code_seq')
    UNION ALL
    SELECT space.target, '_moving'
  LOOP
    FOR underscores IN 0 .. 62 LOOP
      new_name := repeat('_', underscores) || left(table_name, 50) || part.ending;
      EXIT WHEN NOT EXISTS (
        SELECT FROM pg_class WHERE relname = new_name AND oid <> part.id
                               AND relnamespace IN (schema_id, 'shortcode'::regnamespace));
    END LOOP;
    IF new_name <> (SELECT relname FROM pg_class WHERE oid = part.id) THEN
      EXECUTE format('ALTER TABLE %s RENAME TO %I', part.id, new_name);
    END IF;
  END LOOP;
  EXECUTE format('ALTER TABLE %s SET SCHEMA %s', space.target, schema_id);
  EXECUTE format('ALTER TABLE %s RENAME TO %I', space.target, table_name);
END $$;

CREATE FUNCTION shortcode._move_links(target text, current_schema_name name) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  place record := shortcode._place_for(target, current_schema_name);
  qualified_name text := format('%s.%I', place.schema_id, place.table_name);
  space shortcode._space;
BEGIN
  IF NOT pg_has_role(shortcode._keeper_of_links(), 'USAGE') THEN
    RAISE 'must be owner of table shortcode.links' USING ERRCODE = 'insufficient_privilege';
  ELSIF shortcode._built_in_table() IS NOT NULL THEN
    LOCK shortcode.links;
  END IF;
  space := shortcode._locate_for_change('links');
  IF space.target = to_regclass(qualified_name) THEN
    RETURN;
  ELSIF space.name IS NOT NULL AND space.target IS DISTINCT FROM shortcode._built_in_table() THEN
    RAISE 'space "links" is already on table %', space.target
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Rename that table with ALTER TABLE.';
  ELSIF to_regclass(qualified_name) IS NOT NULL THEN
    RAISE 'relation % already exists', qualified_name
      USING ERRCODE = 'duplicate_table',
            HINT = 'Give a name that is free. shortcode.links itself becomes that table.';
  -- A tool has dropped the moved table, and now runs its migrations again.
  ELSIF shortcode._built_in_table() IS NULL THEN
    PERFORM shortcode._define('links', '{}',
      shortcode._make_table(qualified_name, 'code', shortcode._built_in_settings()), NULL, '');
    RETURN;
  ELSIF space.name IS NULL THEN
    PERFORM shortcode.drop_space('links');
    space := shortcode._locate('links');
  END IF;

  -- The space is not checked, so that a table which was altered can be rescued. The columns that
  -- are added from now on count as they do in any new space.
  PERFORM shortcode._release_table(space, place.schema_id, place.table_name);
  space.table_names := NULL;
  space.settings := shortcode._decide_liveness(space.settings,
    CASE WHEN space.settings ? 'zone_given' THEN space.settings ELSE '{}' END, is_new => true);
  PERFORM shortcode._save(space);
END $$;
