
---- Opening a space
--
-- Inspecting a table takes longer than reading or writing a row. So shortcode._settings remembers
-- the result, as the space's layout. A layout holds names and numbers, and never SQL. It counts
-- only while the index and the columns that it was made from are as they were. Otherwise the call
-- inspects the table, and a call that writes renews the layout.

-- The spaces whose layouts hold. An index gets a new id when it is rebuilt, and when the type of
-- one of its columns changes. After a restore, any id may be another object's.
CREATE VIEW shortcode._remembered AS
SELECT name, sequence_id, settings, counted_at, occupied, table_names, table_id, layout
FROM shortcode._settings
WHERE ARRAY[(layout).index_id::regclass::text, sequence_id::regclass::text] <@ (layout).shown_names
  AND (pg_identify_object('pg_class'::regclass, table_id, 0)).identity = (layout).table_name
  AND (cardinality(table_names) = 1 OR shortcode._successor(table_id, table_names) IS NULL)
  AND (layout).column_facts = ARRAY(
    SELECT ARRAY[attnum, atttypid::integer, attnotnull::integer] FROM pg_attribute
    WHERE attrelid = table_id AND attname = ANY ((layout).column_names) ORDER BY attname);

-- Only these two collations have the same ids on every server, so only they can be remembered.
CREATE FUNCTION shortcode._can_have_layout(space shortcode._space) RETURNS boolean
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN ARRAY[space.index_collation, coalesce(space.lower_collation, space.index_collation)]
       <@ ARRAY['"default"'::regcollation::oid, '"C"'::regcollation::oid];

CREATE FUNCTION shortcode._layout_of(space shortcode._space, OUT layout shortcode._layout)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
BEGIN
  IF NOT shortcode._can_have_layout(space) THEN
    RETURN;
  END IF;
  SELECT space.target::text, space.code_column, space.is_partitioned, space.url_column,
         space.expiry_column, space.scope_column, space.max_length, space.length_ends,
         space.index_id, space.index_collation, space.lower_collation
  INTO layout;
  layout.shown_names := ARRAY(
    SELECT unnest(ARRAY[oid::regclass::text, quote_ident(relname)])
    FROM pg_class WHERE oid IN (space.index_id, space.sequence));
  layout.index_key := pg_get_indexdef(space.index_id, 1, false);
  layout.column_names := ARRAY[space.code_column, space.url_column, space.expiry_column,
                               space.scope_column, 'expires_at'];
  layout.column_facts := ARRAY(
    SELECT ARRAY[attnum, atttypid::integer, attnotnull::integer] FROM pg_attribute
    WHERE attrelid = space.target AND attname = ANY (layout.column_names) ORDER BY attname);
  SELECT collname INTO layout.plain_collation FROM pg_collation
  WHERE oid = space.index_collation AND oid = coalesce(space.lower_collation, oid)
    AND space.scope_column IS NULL;
  IF layout.plain_collation IS NOT NULL AND space.settings ->> 'format' IS NULL
     AND NOT space.settings ? 'blocked' AND space.settings -> 'schemes' ?& '{http,https}' THEN
    layout.plain_symbols := shortcode._symbols(space.settings ->> 'alphabet');
  END IF;
  layout.min_length := space.settings -> 'min_length';
END $$;

-- Notes in the space's row where its counter and table are now.
CREATE FUNCTION shortcode._note_place(space shortcode._space, new_layout shortcode._layout)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  UPDATE shortcode._settings
  SET sequence = shortcode._qualified_name(space.sequence), sequence_id = space.sequence,
      table_names = shortcode._names_so_far(space), table_id = space.target,
      owner = (SELECT pg_get_userbyid(relowner) FROM pg_class WHERE oid = space.target),
      ids_from = shortcode._id_source(), layout = new_layout
  WHERE name = space.name AND settings = space.settings;
END $$;

-- If another transaction has locked the space's row, this gives false, and a later call renews it.
CREATE FUNCTION shortcode._remember(caller shortcode._caller, space_name text) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space := shortcode._locate_to_fill(caller, space_name);
BEGIN
  PERFORM FROM shortcode._settings WHERE name = space_name FOR UPDATE SKIP LOCKED;
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  -- The settings may have changed just before the lock, hence the second look.
  space := shortcode._inspect(shortcode._locate_to_fill(caller, space_name));
  PERFORM shortcode._note_place(space, shortcode._layout_of(space));
  RETURN true;
END $$;

-- The planner's settings make the catalog queries keep one plan, by index.
CREATE FUNCTION shortcode._open_afresh(space_name text, purpose text, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  IF space_name IS NULL THEN
    PERFORM shortcode._refuse_null('space');
  END IF;
  space := shortcode._locate(space_name);
  IF space.name IS NULL AND purpose = 'guard' THEN
    RETURN;  -- The guard gives its own advice.
  ELSIF space.name IS NULL AND space_name = 'links' THEN
    RAISE 'the table of space "links" is gone'
      USING ERRCODE = 'undefined_object',
            HINT = 'Call shortcode.define_space with another target, or go back to the built-in '
                   'table with shortcode.drop_space.';
  ELSIF space.name IS NULL THEN
    RAISE 'space "%" does not exist', left(space_name, 63) USING ERRCODE = 'undefined_object';
  END IF;
  PERFORM shortcode._refuse_displaced(space);
  space := shortcode._inspect(space, wants_expiry => purpose = 'lookup');

  -- Above READ COMMITTED, renewing the layout could fail with 40001.
  IF purpose IN ('insert', 'guard') AND shortcode._is_read_committed()
     AND current_setting('transaction_read_only') = 'off'
     AND has_table_privilege(space.target, 'INSERT') AND EXISTS (
    SELECT FROM shortcode._settings
    WHERE name = space_name AND settings = space.settings
      AND (shortcode._can_have_layout(space) OR (sequence, sequence_id, table_names)
           IS DISTINCT FROM (shortcode._qualified_name(space.sequence), space.sequence::oid,
                             shortcode._names_so_far(space)))
  ) THEN
    -- A migration may lock the table and then the space's row, so this keeps the same order.
    EXECUTE format('LOCK ONLY %s IN ROW EXCLUSIVE MODE', space.target);
    IF shortcode._remember(shortcode._me(), space_name) THEN
      PERFORM shortcode._write_comment(shortcode._locate(space_name));
    END IF;
  END IF;
END $$;

-- Every call starts here. Its purpose is 'read', 'lookup', 'insert', 'update' or 'guard', and says
-- which rights it needs. The guard needs none beyond those of the statement that it serves.
CREATE FUNCTION shortcode._open(space_name text, purpose text, caller_path text,
                                OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  SELECT name, sequence_id, settings, counted_at, occupied, table_names, table_id,
         (layout).code_column, (layout).is_partitioned, (layout).url_column, (layout).expiry_column,
         (layout).scope_column, (layout).max_length, (layout).length_ends, (layout).index_id,
         (layout).index_collation, (layout).lower_collation
  INTO space FROM shortcode._remembered WHERE name = space_name;
  -- In a space with no URLs, only lookup looks for an expiry column that the settings do not name.
  IF NOT FOUND OR purpose = 'lookup' AND space.url_column IS NULL
                  AND NOT space.settings ? 'expires_column' THEN
    space := shortcode._open_afresh(space_name, purpose);
  END IF;
  space.caller_path := caller_path;
  space.skips_probes := false;
  IF purpose <> 'guard' AND NOT has_column_privilege(space.target, space.code_column, 'SELECT')
     OR purpose IN ('insert', 'update')
        AND NOT has_column_privilege(space.target, space.code_column, purpose) THEN
    PERFORM shortcode._deny(space.target);
  END IF;
END $$;

-- Runs a statement on a user's table, and gives the first column of its rows. The table's triggers
-- and policies expect the caller's search_path, so the statement must qualify every name. It reads
-- the last four arguments as $1 to $4. The SET clause undoes the change of search_path. Compiling
-- a bulk statement with JIT would take longer than running it.
CREATE FUNCTION shortcode._run(caller_path text, statement text, value text, codes text[] = NULL,
                               texts text[] = NULL, expiry timestamptz = NULL)
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  results text[] := '{}';
  result text;
BEGIN
  caller_path := pg_catalog.set_config('search_path', caller_path, true);
  FOR result IN EXECUTE statement USING value, codes, texts, expiry LOOP
    results := pg_catalog.array_append(results, result);
  END LOOP;
  RETURN results;
END $$;
