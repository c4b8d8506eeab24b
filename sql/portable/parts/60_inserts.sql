
---- Storing one row

-- What the new rows of a call have in common. A link has an expiry, and any other row has fields.
-- The statement inserts one row.
CREATE TYPE shortcode._template AS (
  is_link boolean, expiry timestamptz, fields jsonb, statement text);

CREATE FUNCTION shortcode._refuse_link(space shortcode._space) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.url_column IS NULL THEN
    PERFORM shortcode._refuse_urls(space.name);
  END IF;
  RAISE 'expires_at was given, but no column can hold it' USING ERRCODE = 'invalid_parameter_value';
END $$;

CREATE FUNCTION shortcode._link_template(space shortcode._space, expiry timestamptz)
RETURNS shortcode._template VOLATILE
RETURN ROW(true, expiry, NULL, coalesce(
  (space).statements ->> CASE WHEN expiry IS NULL THEN 'insert' ELSE 'insert_expiring' END,
  shortcode._refuse_link(space)))::shortcode._template;

-- Checks the fields, and leaves out the code.
CREATE FUNCTION shortcode._row_template(space shortcode._space, fields jsonb)
RETURNS shortcode._template LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  url text := fields ->> space.url_column;
  template shortcode._template;
BEGIN
  IF fields IS NULL THEN
    PERFORM shortcode._refuse_null('fields');
  ELSIF jsonb_typeof(fields) <> 'object' THEN
    RAISE 'fields must be a JSON object'
      USING ERRCODE = 'invalid_parameter_value', HINT = 'Its keys are column names.';
  END IF;
  IF url IS NOT NULL THEN
    url := shortcode._check_url(url, space.settings -> 'schemes');
    fields := fields || jsonb_build_object(space.url_column, url);
  END IF;
  template.is_link := false;
  template.fields := nullif(fields - space.code_column::text, '{}');
  template.statement := shortcode._insert_statement(space, template, is_batch => false);
  RETURN template;
END $$;

-- The INSERT for a row with fields, or for a batch. In a batch, $2 and $3 are arrays.
CREATE FUNCTION shortcode._insert_statement(space shortcode._space, template shortcode._template,
                                            is_batch boolean)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  column_list text := quote_ident(space.code_column);
  value_list text := CASE WHEN is_batch THEN 'batch.code' ELSE '$2' END;
  sources text;
  field record;
  field_list text;
BEGIN
  IF is_batch THEN
    sources := 'ROWS FROM (pg_catalog.unnest($2), pg_catalog.unnest($3)) AS batch (code, url)';
  END IF;
  IF template.is_link THEN
    column_list := column_list || ', ' || quote_ident(space.url_column);
    value_list := value_list || ', batch.url';
  END IF;
  IF template.expiry IS NOT NULL THEN
    column_list := column_list || ', ' || quote_ident(space.expiry_column);
    value_list := value_list || ', ' || (space.statements ->> 'expiry');
  END IF;
  IF template.fields IS NOT NULL THEN
    FOR field IN
      SELECT key, (SELECT shortcode._type_name(atttypid) FROM pg_attribute
                   WHERE attrelid = space.target AND attname = key AND attnum > 0
                     AND NOT attisdropped) AS type_name
      FROM jsonb_object_keys(template.fields) AS key
    LOOP
      IF field.type_name IS NULL THEN
        RAISE 'column "%" of table % does not exist', left(field.key, 63), space.target
          USING ERRCODE = 'undefined_column';
      END IF;
      column_list := column_list || ', ' || quote_ident(field.key);
      field_list := concat_ws(', ', field_list, quote_ident(field.key) || ' ' || field.type_name);
    END LOOP;
    value_list := value_list || ', fields.*';
    sources := concat_ws(', ', sources,
      format('pg_catalog.jsonb_to_record($1::pg_catalog.jsonb) AS fields (%s)', field_list));
  END IF;
  RETURN format('INSERT INTO %s (%s) %s', space.target, column_list,
    coalesce('SELECT ' || value_list || ' FROM ' || sources, 'VALUES (' || value_list || ')'));
END $$;

-- The end of an INSERT, which gives the stored codes. Under row security it gives the other
-- expression instead, because RETURNING a column would demand that the caller can see the new row.
CREATE FUNCTION shortcode._returning(space shortcode._space, other text) RETURNS text STABLE
RETURN ' RETURNING ' || CASE WHEN row_security_active((space).target) THEN other
                             ELSE quote_ident((space).code_column) END;

-- The unique indexes that have the code in a key, on the table and on its partitions.
CREATE FUNCTION shortcode._code_indexes(space shortcode._space) RETURNS regclass[]
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tables oid[] := ARRAY[space.target];
BEGIN
  IF space.is_partitioned THEN
    tables := ARRAY(SELECT relid FROM pg_partition_tree(space.target));
  END IF;
  RETURN ARRAY(
    SELECT indexrelid FROM pg_index JOIN pg_attribute ON attrelid = indrelid
    WHERE indrelid = ANY (tables) AND indisunique AND attname = space.code_column
      AND (attnum = ANY ((indkey::smallint[])[:indnkeyatts - 1])
           -- An index also depends on the columns in its condition, hence both tests.
           OR strpos(pg_get_expr(indexprs, indrelid), quote_ident(attname)) > 0 AND EXISTS (
             SELECT FROM pg_depend
             WHERE classid = 'pg_class'::regclass AND objid = indexrelid
               AND refobjid = indrelid AND refobjsubid = attnum)));
END $$;

-- Whether a unique_violation that names this index is a clash of codes. It goes by the name in the
-- snapshot, since the index may have been rebuilt after that.
CREATE FUNCTION shortcode._is_clash(space shortcode._space, schema_name text, index_name text)
RETURNS boolean STABLE SET search_path = pg_catalog, pg_temp
RETURN EXISTS (
  SELECT FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
  WHERE relname = index_name AND nspname = schema_name
    AND pg_class.oid = ANY (shortcode._code_indexes(space)::oid[]));

-- A clause with which an INSERT skips a clash, or NULL if the table allows none. It names the index
-- where it can, so that a violation of another index is raised at once. Naming it demands that the
-- caller can see the new row. Above READ COMMITTED it would fail with 40001 on a row that the
-- snapshot lacks.
CREATE FUNCTION shortcode._on_conflict(space shortcode._space) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM FROM pg_class
  WHERE oid = space.target AND NOT relhasrules AND shortcode._is_read_committed()
    AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = space.target AND NOT indimmediate);
  IF NOT FOUND THEN
    RETURN NULL;
  ELSIF row_security_active(space.target) OR NOT has_table_privilege(space.target, 'SELECT')
        OR cardinality(shortcode._code_indexes(space)) > 1
        OR (SELECT indpred IS NOT NULL FROM pg_index WHERE indexrelid = space.index_id) THEN
    RETURN ' ON CONFLICT DO NOTHING';
  END IF;
  RETURN format(' ON CONFLICT (%s%s) DO NOTHING', quote_ident(space.scope_column) || ', ',
                shortcode._key(quote_ident(space.code_column), space.index_collation,
                               space.lower_collation));
END $$;

CREATE FUNCTION shortcode._report_discarded(target regclass) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'a trigger or rule on table % discarded the new row or its code', target
    USING ERRCODE = 'triggered_action_exception';
END $$;

-- The scope of a call's new rows, as far as it can be known before their triggers have run.
CREATE FUNCTION shortcode._scope_to_write(space shortcode._space, fields jsonb)
RETURNS shortcode._scope VOLATILE
RETURN CASE WHEN fields ? (space).scope_column THEN
              shortcode._scope_of(space, fields ->> (space).scope_column)
            WHEN (space).scope_column IS NOT NULL THEN shortcode._default_scope(space) END;

-- Whether a write that is not its transaction's first may still catch an error. Catching takes a
-- subtransaction, and a transaction with over 64 of those slows down the whole server.
CREATE FUNCTION shortcode._spend_subtransaction() RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tally CONSTANT text := concat(current_setting('shortcode_portable.subtransactions', true), '|');
BEGIN
  RETURN length(set_config('shortcode_portable.subtransactions', left(tally, 32), true)) < 32;
END $$;

-- Inserts a row, and gives the code that was stored. With no alias it generates the code, and tries
-- again for as long as codes clash. A caller that has drawn one passes it as the first to try.
CREATE FUNCTION shortcode._insert_one(space shortcode._space, template shortcode._template,
                                      url text, alias text, code text = NULL)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  ending pg_catalog.text := shortcode._returning(space, '$2');
  has_written CONSTANT boolean := pg_catalog.pg_current_xact_id_if_assigned() IS NOT NULL;
  on_conflict pg_catalog.text;  -- set once the row must first be tried with no subtransaction
  scope shortcode._scope;
  clashed pg_catalog.text[];
  schema_name pg_catalog.text;
  index_name pg_catalog.text;
  stored pg_catalog.text;
BEGIN
  IF alias IS NOT NULL THEN
    PERFORM shortcode._check_alias(space, alias);
    EXECUTE pg_catalog.concat(template.statement, ending)
    INTO stored USING template.fields, alias, url, template.expiry;
    RETURN coalesce(stored, shortcode._report_discarded(space.target));
  ELSIF has_written AND NOT shortcode._spend_subtransaction() THEN
    on_conflict := shortcode._on_conflict(space);
  END IF;
  LOOP
    code := coalesce(code, shortcode._propose(shortcode._me(), space, clashed));
    IF code IS NULL THEN
      code := shortcode._sweep(space, shortcode._scope_to_write(space, template.fields), clashed);
    END IF;

    -- The history would admit a code that this transaction has deleted, and ON CONFLICT does not
    -- skip its error for any other. Nor should a transaction that holds locks wait for a deletion.
    -- Above READ COMMITTED, a probe could cause 40001.
    IF space.history_folding IS NOT NULL
       AND (has_written AND shortcode._is_read_committed() OR shortcode._has_deleted_codes()) THEN
      scope := shortcode._scope_to_write(space, template.fields);
      IF (shortcode._untaken(space, scope, ARRAY[code]))[1] IS NULL THEN
        clashed := pg_catalog.array_append(clashed, code);
        code := NULL;
        CONTINUE;
      END IF;
    END IF;
    IF on_conflict IS NOT NULL THEN
      EXECUTE pg_catalog.concat(template.statement, on_conflict, ending)
      INTO stored USING template.fields, code, url, template.expiry;
      EXIT WHEN stored IS NOT NULL;
    END IF;

    -- Only an error tells a clash from whatever else may have skipped the row. A subtransaction
    -- that fails does not count towards the 64.
    BEGIN
      EXECUTE pg_catalog.concat(template.statement, ending)
      INTO stored USING template.fields, code, url, template.expiry;
      EXIT;
    EXCEPTION WHEN unique_violation THEN
      GET STACKED DIAGNOSTICS schema_name = SCHEMA_NAME, index_name = CONSTRAINT_NAME;
      IF NOT shortcode._is_clash(space, schema_name, index_name) THEN
        RAISE;
      END IF;
    END;
    clashed := pg_catalog.array_append(clashed, code);
    code := NULL;
  END LOOP;
  RETURN coalesce(stored, shortcode._report_discarded(space.target));
END $$;

-- _insert_one, for a function that has a SET clause.
CREATE FUNCTION shortcode._insert_as_caller(space shortcode._space, template shortcode._template,
                                            url text, alias text, code text = NULL)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM set_config('search_path', space.caller_path, true);
  RETURN shortcode._insert_one(space, template, url, alias, code);
END $$;

CREATE FUNCTION shortcode._insert_link(url text, alias text, expiry timestamptz, space_name text)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  space shortcode._space := shortcode._open(space_name, 'INSERT', true);
BEGIN
  RETURN shortcode._insert_one(space, shortcode._link_template(space, expiry),
    shortcode._check_url(url, space.settings OPERATOR(pg_catalog.->) 'schemes'), alias);
END $$;

CREATE FUNCTION shortcode._insert_row(space shortcode._space, fields jsonb)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._insert_as_caller(space, shortcode._row_template(space, fields), NULL,
                                     fields ->> space.code_column);
END $$;
