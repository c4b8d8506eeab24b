
---- Opening a space
--
-- Inspecting a table takes longer than reading or writing a row. So shortcode._settings remembers
-- the result, as the space's layout and its statements. Only the installer's functions can write
-- those. They count only while the index and the columns that they were made from are as they were.
-- Otherwise the call inspects the table, and a call that writes renews the layout.
--
-- Most of the time of a short call goes into PL/pgSQL preparing its expressions, which it does anew
-- in each transaction. So the functions on the way to a row take few steps. Those that run
-- statements on your tables have no SET clause, because your triggers and policies expect the
-- caller's search_path. They qualify every name instead. A function with a SET clause must restore
-- the caller's search_path before it calls one of them, because PostgreSQL plans their statements
-- again whenever the path changes.

-- Whether a space's table, code column, index and counter are as its layout has them. An index gets
-- a new id when it is rebuilt, and when the type of one of its columns changes. After a restore,
-- any id may be another object's.
CREATE FUNCTION shortcode._holds(layout shortcode._layout, table_id oid, sequence_id oid,
                                 table_names text[]) RETURNS boolean STABLE
RETURN ARRAY[(layout).index_id::regclass::text, sequence_id::regclass::text] <@ (layout).shown_names
   AND (pg_identify_object('pg_class'::regclass, table_id, (layout).code_number)).identity
       = (layout).code_identity
   AND (cardinality(table_names) = 1 OR shortcode._successor(table_id, table_names) IS NULL);

-- The spaces whose layouts hold, in the form of the type _space. Their other columns may have
-- changed.
CREATE VIEW shortcode._remembered AS
SELECT name, sequence_id::regclass, settings, counted_at, occupied, table_names, table_id::regclass,
       (layout).code_column, (layout).is_partitioned,
       (layout).url_column, (layout).expiry_column, (layout).scope_column, (layout).flag_columns,
       (layout).max_length, (layout).length_ends, (layout).index_id,
       (layout).index_collation, (layout).lower_collation, (layout).column_facts,
       (layout).history_folding, (layout).symbols, statements,
       current_setting('search_path') AS caller_path, false AS skips_probes
FROM shortcode._settings WHERE shortcode._holds(layout, table_id, sequence_id, table_names);

CREATE FUNCTION shortcode._recall(space_name text) RETURNS shortcode._space
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space;
BEGIN
  SELECT * INTO space FROM shortcode._remembered WHERE name = space_name;
  RETURN CASE WHEN FOUND THEN space END;
END $$;

-- Only these two collations have the same ids on every server, so only they can be remembered.
CREATE FUNCTION shortcode._can_have_layout(space shortcode._space) RETURNS boolean
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN ARRAY[space.index_collation, coalesce(space.lower_collation, space.index_collation)]
       <@ ARRAY['"default"'::regcollation::oid, '"C"'::regcollation::oid];

CREATE FUNCTION shortcode._layout_of(space shortcode._space, OUT layout shortcode._layout)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
BEGIN
  SELECT space.target::text, space.code_column, space.is_partitioned, space.url_column,
         space.expiry_column, space.scope_column, space.max_length, space.length_ends,
         space.index_id, space.index_collation, space.lower_collation,
         ARRAY(SELECT unnest(ARRAY[oid::regclass::text, quote_ident(relname)])
               FROM pg_class WHERE oid IN (space.index_id, space.sequence)),
         (pg_identify_object('pg_class'::regclass, attrelid, attnum)).identity, space.flag_columns,
         space.column_facts, space.history_folding, space.symbols, attnum
  INTO layout FROM pg_attribute
  WHERE attrelid = space.target AND attname = space.code_column AND space.index_id IS NOT NULL
    AND shortcode._can_have_layout(space);
END $$;

-- The settings with an expiry column that was found by its name, so that renaming that column
-- brings no expired code back.
CREATE FUNCTION shortcode._settings_to_keep(space shortcode._space) RETURNS jsonb
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN CASE WHEN space.settings ? 'finds_times' AND space.expiry_column IS NOT NULL
            THEN space.settings || jsonb_build_object('expires_column', space.expiry_column)
            ELSE space.settings END;

-- Notes in the space's row where its counter and table are now, and its layout if it was inspected.
CREATE FUNCTION shortcode._note_place(space shortcode._space)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  UPDATE shortcode._settings
  SET sequence = shortcode._qualified_name(space.sequence), sequence_id = space.sequence,
      table_names = shortcode._names_so_far(space), table_id = space.target,
      owner = (SELECT pg_get_userbyid(relowner) FROM pg_class WHERE oid = space.target),
      ids_from = shortcode._id_source(), settings = shortcode._settings_to_keep(space),
      layout = CASE WHEN space.index_id IS NOT NULL THEN shortcode._layout_of(space) END,
      statements = space.statements
  WHERE name = space.name AND settings = space.settings;
END $$;

-- For the installer. If another transaction has locked the space's row, this gives false, and a
-- later call renews the layout. The built-in space gets its row from the first call that writes, so
-- that a restore finds none in its way.
CREATE FUNCTION shortcode._renew(space_name text) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space;
BEGIN
  IF space_name = 'links'
     AND NOT EXISTS (SELECT FROM shortcode._settings WHERE name = space_name AND sequence <> '-')
     AND pg_try_advisory_xact_lock(hashtext('shortcode space'), hashtext(space_name)) THEN
    space := shortcode._locate(space_name);
    INSERT INTO shortcode._settings AS stored (name, sequence, settings, sequence_id, ids_from)
    SELECT space_name, shortcode._qualified_name(space.sequence), space.settings, space.sequence,
           shortcode._id_source()
    WHERE space.target = shortcode._built_in_table()
    ON CONFLICT (name) DO UPDATE
    SET sequence = excluded.sequence, settings = excluded.settings, counted_at = 0, occupied = '{}',
        sequence_id = excluded.sequence_id, ids_from = excluded.ids_from
    WHERE stored.sequence = '-';
  END IF;
  PERFORM FROM shortcode._settings WHERE name = space_name FOR UPDATE SKIP LOCKED;
  IF NOT FOUND THEN
    RETURN false;
  END IF;
  -- The settings may have changed just before the lock, hence the second look.
  PERFORM shortcode._note_place(shortcode._inspect(shortcode._locate(space_name)));
  RETURN true;
END $$;

CREATE FUNCTION shortcode._remember(caller shortcode._caller, space_name text) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space := shortcode._locate(space_name);
BEGIN
  IF shortcode._may_fill(shortcode._role_of(caller), space.target, space.code_column) THEN
    RETURN shortcode._renew(space_name);
  END IF;
  RETURN shortcode._deny(space.target);
END $$;

-- Above READ COMMITTED, renewing the layout could fail with 40001.
CREATE FUNCTION shortcode._is_worth_renewing(space shortcode._space) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN space.index_id IS NOT NULL AND shortcode._is_read_committed()
     AND current_setting('transaction_read_only') = 'off'
     AND (space.target = shortcode._built_in_table() OR EXISTS (
       SELECT FROM shortcode._settings
       WHERE name = space.name AND settings = space.settings
         AND (shortcode._can_have_layout(space) OR (sequence, sequence_id, table_names, settings)
              IS DISTINCT FROM (shortcode._qualified_name(space.sequence), space.sequence::oid,
                                shortcode._names_so_far(space),
                                shortcode._settings_to_keep(space)))));
END $$;

-- For a space that _locate has found. The planner's settings make the catalog queries keep one
-- plan, by index.
CREATE FUNCTION shortcode._inspect_afresh(INOUT space shortcode._space, renews boolean,
                                          is_lenient boolean = false)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  PERFORM shortcode._refuse_displaced(space);
  space := shortcode._inspect(space, is_lenient);
  space.skips_probes := false;
  IF renews AND has_table_privilege(space.target, 'INSERT')
     AND shortcode._is_worth_renewing(space) THEN
    -- A migration may lock the table and then the space's row, so this keeps the same order.
    EXECUTE format('LOCK ONLY %s IN ROW EXCLUSIVE MODE', space.target);
    IF shortcode._remember(shortcode._me(), space.name) THEN
      PERFORM shortcode._write_comment(shortcode._locate(space.name));
    END IF;
  END IF;
END $$;

CREATE FUNCTION shortcode._open_afresh(space_name text, renews boolean, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  IF space_name IS NULL THEN
    PERFORM shortcode._refuse_null('space');
  END IF;
  space := shortcode._locate(space_name);
  IF space.name IS NULL AND space_name = 'links' THEN
    RAISE 'the table of space "links" is gone'
      USING ERRCODE = 'undefined_object',
            HINT = 'Call shortcode.define_space with another target, or go back to the built-in '
                   'table with shortcode.drop_space.';
  ELSIF space.name IS NULL THEN
    RAISE 'space "%" does not exist', left(space_name, 63) USING ERRCODE = 'undefined_object';
  END IF;
  space := shortcode._inspect_afresh(space, renews);
END $$;

-- Every call starts here. It needs SELECT on the code column, and also the right that it names.
CREATE FUNCTION shortcode._open(space_name text, write_right text, needs_liveness boolean)
RETURNS shortcode._space LANGUAGE plpgsql AS $$
DECLARE
  space shortcode._space;
BEGIN
  SELECT * INTO space FROM shortcode._remembered
  WHERE name OPERATOR(pg_catalog.=) space_name
    AND column_facts OPERATOR(pg_catalog.=)
        ARRAY(SELECT facts FROM shortcode._column_facts(table_id));
  IF NOT FOUND THEN
    space := shortcode._open_afresh(space_name, write_right OPERATOR(pg_catalog.=) 'INSERT');
    space.caller_path := pg_catalog.current_setting('search_path');
  END IF;
  IF NOT pg_catalog.has_column_privilege(space.target, space.code_column, 'SELECT')
     OR NOT pg_catalog.has_column_privilege(space.target, space.code_column, write_right) THEN
    PERFORM shortcode._deny(space.target);
  ELSIF needs_liveness AND space.statements OPERATOR(pg_catalog.?) 'fault' THEN
    PERFORM shortcode._raise(space.statements OPERATOR(pg_catalog.->) 'fault');
  END IF;
  RETURN space;
END $$;

-- For the installer's functions, which must take no caller's word for what a space is.
CREATE FUNCTION shortcode._trusted(space_name text) RETURNS shortcode._space VOLATILE
RETURN coalesce(shortcode._recall(space_name), shortcode._open_afresh(space_name, false));

CREATE FUNCTION shortcode._open_to_fill(caller shortcode._caller, space_name text,
                                        OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  space := shortcode._trusted(space_name);
  IF shortcode._may_fill(shortcode._role_of(caller), space.target, space.code_column)
     IS NOT TRUE THEN
    PERFORM shortcode._deny(space.target);
  END IF;
END $$;

-- Runs a statement under the caller's search_path, for a function that has a SET clause, and gives
-- the first column of its rows. It reads the last four arguments as $1 to $4. Compiling a bulk
-- statement with JIT would take longer than running it.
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
