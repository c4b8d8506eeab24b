
---- The history: a trigger that keeps former codes, and refuses them to other rows
--
-- It runs after the row is written. By then the unique index has made it wait for any transaction
-- that was giving the code up, so that transaction's entry is there to be found.

CREATE FUNCTION shortcode._describe_former(code text) RETURNS text
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN 'code "' || left(code, 60) || '" is taken: it is in the history of former codes';

-- The error names the code's index, so that callers treat it like any other clash.
CREATE FUNCTION shortcode._refuse_former(space shortcode._space, entry shortcode._history,
                                         code text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  index record;
BEGIN
  SELECT relname, nspname INTO index
  FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
  WHERE pg_class.oid = space.index_id;
  RAISE '%', shortcode._describe_former(code)
    USING ERRCODE = 'unique_violation', SCHEMA = index.nspname, CONSTRAINT = index.relname,
          HINT = format('Choose another code. To free this one, the table''s owner can run: '
                        'DELETE FROM shortcode.history WHERE space = %L%s AND code = %L;',
                        space.name,
                        CASE WHEN entry.scope <> ''
                               THEN format(' AND scope = %L', substr(entry.scope, 2))
                             WHEN space.scope_column IS NOT NULL THEN ' AND scope IS NULL' END,
                        entry.code);
END $$;

-- Lets a row have a code, unless that is another row's former one. "old_code" is the code that the
-- row had in the same scope.
CREATE FUNCTION shortcode._admit(opened shortcode._space, scope_key text, new_code text,
                                 old_code text, is_insert boolean)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key text := shortcode._fold_code(new_code, opened.history_folding);
  entry shortcode._history;
  address tid;
BEGIN
  -- An older snapshot would miss a newer entry, which this turns into a serialization failure.
  IF NOT shortcode._is_read_committed() THEN
    INSERT INTO shortcode._history VALUES (opened.name, scope_key, key, new_code, NULL, now(), true)
    ON CONFLICT DO NOTHING RETURNING ctid INTO address;
    DELETE FROM shortcode._history WHERE ctid = address;
  END IF;
  IF address IS NULL THEN
    SELECT * INTO entry FROM shortcode._history
    WHERE space = opened.name AND scope = scope_key AND folded = key;
  END IF;
  IF entry.code IS NULL THEN
    RETURN;
  ELSIF is_insert AND shortcode._may_come_back(entry, opened.settings)
        OR shortcode._fold_code(entry.moved_to, opened.history_folding)
           = shortcode._fold_code(old_code, opened.history_folding) THEN
    DELETE FROM shortcode._history WHERE space = opened.name AND scope = scope_key AND folded = key;
  ELSE
    PERFORM shortcode._refuse_former(opened, entry, new_code);
  END IF;
END $$;

-- Points the former codes of the row that had a code at its new one, or at none.
CREATE FUNCTION shortcode._redirect(space_name text, scope_key text, old_code text, new_code text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  UPDATE shortcode._history
  SET moved_to = new_code, retired_at = CASE WHEN new_code IS NULL THEN now() ELSE retired_at END
  WHERE space = space_name AND scope = scope_key AND moved_to = old_code;
END $$;

-- Notes a change to one row. A function that its statement calls can change rows again before the
-- trigger fires, so later changes may be in the history first. Where two rows may then have had one
-- code, their former codes lead to neither.
CREATE FUNCTION shortcode._note_change(opened shortcode._space, operation text, old_scope text,
                                       old_code text, new_scope text, new_code text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  old_key text := shortcode._fold_code(old_code, opened.history_folding);
  successor text := CASE WHEN old_scope = new_scope THEN new_code END;
BEGIN
  -- Above READ COMMITTED, the catalogs and the settings are read as they were at the snapshot.
  IF opened.index_id IS NOT NULL
     AND pg_index_has_property(opened.index_id, 'index_scan') IS NULL THEN
    RAISE 'the index of space "%" was replaced during this transaction', opened.name
      USING ERRCODE = 'serialization_failure';
  ELSIF new_code IS NOT NULL AND opened.index_id IS NULL THEN
    PERFORM shortcode._inspect(opened);
  ELSIF old_key = shortcode._fold_code(successor, opened.history_folding) THEN
    PERFORM shortcode._redirect(opened.name, old_scope, old_code, successor);
    RETURN;
  ELSIF new_code IS NOT NULL THEN
    PERFORM shortcode._admit(opened, new_scope, new_code,
                             CASE WHEN successor IS NOT NULL THEN old_code END,
                             operation = 'INSERT');
    IF operation <> 'INSERT' OR opened.settings ->> 'history' = 'follow'
                                AND current_setting('transaction_isolation') <> 'serializable' THEN
      PERFORM shortcode._redirect(opened.name, new_scope, new_code, NULL);
    END IF;
  END IF;
  IF old_code IS NULL THEN
    RETURN;
  END IF;

  PERFORM shortcode._redirect(opened.name, old_scope, old_code, successor);
  PERFORM set_config('shortcode_portable.deleted', 'on', true) WHERE operation = 'DELETE';
  INSERT INTO shortcode._history
  VALUES (opened.name, old_scope, old_key, old_code, successor, now(),
          opened.settings ->> 'history' = 'retire',
          CASE operation WHEN 'DELETE' THEN pg_current_xact_id() END)
  ON CONFLICT DO NOTHING;
  IF NOT FOUND THEN
    PERFORM shortcode._redirect(opened.name, old_scope, moved_to, NULL) FROM shortcode._history
    WHERE space = opened.name AND scope = old_scope AND folded = old_key;
  END IF;
END $$;

-- Expressions for the code and the scope of a row.
CREATE FUNCTION shortcode._key_in(layout shortcode._layout, row_expression text) RETURNS text STABLE
RETURN format(
  CASE WHEN (layout).scope_column IS NULL THEN $$concat(%s.%I), ''$$
    ELSE $$concat(%s.%I), CASE WHEN %1$s.%3$I IS NULL THEN '' ELSE concat('=', %1$s.%3$I) END$$
  END,
  row_expression, (layout).code_column, (layout).scope_column);

-- It has the installer's rights, whoever writes, so it must evaluate nothing that a user wrote.
-- That rules out casts and to_jsonb, and concat calls only a type's output function.
CREATE OR REPLACE FUNCTION shortcode._keep_history() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  known record;
  layout shortcode._layout;
  opened shortcode._space;
  old_code text;
  old_scope text := '';
  new_code text;
  new_scope text := '';
BEGIN
  IF shortcode._is_vouched_for(shortcode._outer_role(), TG_ARGV[0], TG_RELID, TG_OP) THEN
    RETURN NULL;
  END IF;
  SELECT stored.layout, table_id, sequence_id, table_names, settings INTO known
  FROM shortcode._settings AS stored WHERE name = TG_ARGV[0];
  IF shortcode._is_table_of(known.table_id, TG_RELID)
     AND shortcode._holds(known.layout, known.table_id, known.sequence_id, known.table_names) THEN
    layout := known.layout;
  ELSE
    -- The built-in table keeps its triggers when its space is on another table.
    IF TG_RELID = shortcode._built_in_table() AND (
         shortcode._locate(TG_ARGV[0])).target IS DISTINCT FROM TG_RELID::regclass
       OR TG_OP = 'INSERT'
          AND shortcode._is_being_restored(shortcode._outer_role(), TG_RELID, NULL) THEN
      RETURN NULL;
    END IF;
    opened := shortcode._space_of_trigger(TG_ARGV[0], TG_RELID, TG_NAME, false, true);
    PERFORM shortcode._renew(opened.name) WHERE shortcode._is_worth_renewing(opened);
    layout.code_column := opened.code_column;
    layout.scope_column := opened.scope_column;
    layout.history_folding := opened.history_folding;
  END IF;
  IF layout.history_folding IS NULL THEN
    -- If the history was turned on after the snapshot, this is a serialization failure.
    PERFORM FROM shortcode._settings WHERE name = TG_ARGV[0] AND NOT shortcode._is_read_committed()
    FOR SHARE SKIP LOCKED;
    RETURN NULL;
  ELSIF TG_LEVEL = 'STATEMENT' THEN
    -- Test suites rely on TRUNCATE to start afresh.
    DELETE FROM shortcode._history
    WHERE space = TG_ARGV[0] AND TG_OP = 'TRUNCATE'
      AND TG_RELID = coalesce(opened.target, known.table_id);
    RETURN NULL;
  -- PL/pgSQL can name a field only in its source, so other names take a dynamic statement. It also
  -- keeps the field's type in its plan after ALTER TABLE, so each type has statements of its own.
  ELSIF layout.code_column = 'code' AND layout.scope_column IS NULL
        AND layout.column_facts[layout.code_number][3] = 'text'::regtype::integer THEN
    new_code := concat(NEW.code);
    old_code := concat(OLD.code);
  ELSIF layout.code_column = 'code' AND layout.scope_column IS NULL
        AND layout.column_facts[layout.code_number][3] = 'varchar'::regtype::integer THEN
    new_code := concat(NEW.code);
    old_code := concat(OLD.code);
  ELSE
    -- This fails if the scope column is gone. Its name would then be taken for a function of the
    -- row.
    PERFORM has_column_privilege(TG_RELID, layout.scope_column, 'SELECT');
    EXECUTE format('SELECT %s, %s', shortcode._key_in(layout, '($1)'),
                   shortcode._key_in(layout, '($2)'))
    INTO old_code, old_scope, new_code, new_scope USING OLD, NEW;
  END IF;

  -- Most changes insert a code that is plainly new, or keep their code.
  IF TG_OP = 'INSERT' AND layout.index_id IS NOT NULL AND known.settings ->> 'history' = 'retire'
     AND shortcode._is_read_committed() THEN
    PERFORM FROM shortcode._history
    WHERE space = TG_ARGV[0] AND scope = new_scope
      AND folded = shortcode._fold_code(new_code, layout.history_folding);
    IF NOT FOUND THEN
      RETURN NULL;
    END IF;
  ELSIF old_code = new_code COLLATE "C" AND old_scope = new_scope COLLATE "C" THEN
    RETURN NULL;
  END IF;
  PERFORM shortcode._note_change(coalesce(opened, shortcode._trusted(TG_ARGV[0])), TG_OP,
    old_scope, CASE WHEN octet_length(old_code) BETWEEN 1 AND 255 THEN old_code END,
    new_scope, CASE WHEN octet_length(new_code) BETWEEN 1 AND 255 THEN new_code END);
  RETURN NULL;
END $$;
