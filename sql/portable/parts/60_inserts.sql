
---- Storing one row

-- What the new rows of a call have in common. A link has an expiry, and any other row has fields.
CREATE TYPE shortcode._template AS (is_link boolean, expiry timestamptz, fields jsonb);

CREATE FUNCTION shortcode._link_template(space shortcode._space, expiry timestamptz)
RETURNS shortcode._template LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.url_column IS NULL THEN
    PERFORM shortcode._refuse_urls(space.name);
  ELSIF expiry IS NOT NULL AND space.expiry_column IS NULL THEN
    RAISE 'expires_at was given, but no column can hold it'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  RETURN (true, expiry, NULL::jsonb);
END $$;

-- Checks the fields, and leaves out the code.
CREATE FUNCTION shortcode._row_template(space shortcode._space, fields jsonb)
RETURNS shortcode._template LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  url text := fields ->> space.url_column;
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
  RETURN (false, NULL::timestamptz, nullif(fields - space.code_column::text, '{}'));
END $$;

-- The INSERT for _run, with the fields in $1, the codes in $2, the URLs in $3 and the expiry in $4.
-- It gives the stored codes. Under row security it gives empty texts instead, because RETURNING a
-- column would demand that the caller can see the new row.
CREATE FUNCTION shortcode._insert_statement(space shortcode._space, template shortcode._template,
                                            is_batch boolean, on_conflict text = '')
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  column_list text := quote_ident(space.code_column);
  value_list text := CASE WHEN is_batch THEN 'batch.code' ELSE '$2[1]' END;
  sources text;
  field record;
  field_list text;
BEGIN
  IF is_batch THEN
    sources := 'ROWS FROM (pg_catalog.unnest($2), pg_catalog.unnest($3)) AS batch (code, url)';
  END IF;
  IF template.is_link THEN
    column_list := column_list || ', ' || quote_ident(space.url_column);
    value_list := value_list || CASE WHEN is_batch THEN ', batch.url' ELSE ', $3[1]' END;
  END IF;
  IF template.expiry IS NOT NULL THEN
    column_list := column_list || ', ' || quote_ident(space.expiry_column);
    value_list := value_list || ', $4';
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
  RETURN format('INSERT INTO %s (%s) %s %s RETURNING %s', space.target, column_list,
    coalesce('SELECT ' || value_list || ' FROM ' || sources, 'VALUES (' || value_list || ')'),
    on_conflict,
    CASE WHEN row_security_active(space.target) THEN ''''''
         ELSE quote_ident(space.code_column) END);
END $$;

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

-- Whether a unique_violation that names this index is a clash of codes.
CREATE FUNCTION shortcode._is_clash(space shortcode._space, schema_name text, index_name text)
RETURNS boolean STABLE SET search_path = pg_catalog, pg_temp
RETURN EXISTS (
  SELECT FROM unnest(shortcode._code_indexes(space)) AS index_id,
              pg_identify_object('pg_class'::regclass, index_id, 0) AS index
  WHERE index.identity = format('%I.%I', schema_name, index_name));

-- A clause with which an INSERT skips a clash, or NULL if the table allows none. It names the index
-- where it can, so that a violation of another index is raised at once. Naming it demands that the
-- caller can see the new row.
CREATE FUNCTION shortcode._on_conflict(space shortcode._space) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM FROM pg_class WHERE oid = space.target AND NOT relhasrules
    AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = space.target AND NOT indimmediate);
  IF NOT FOUND THEN
    RETURN NULL;
  ELSIF row_security_active(space.target) OR NOT has_table_privilege(space.target, 'SELECT')
        OR cardinality(shortcode._code_indexes(space)) > 1 THEN
    RETURN 'ON CONFLICT DO NOTHING';
  END IF;
  RETURN format('ON CONFLICT (%s%s) DO NOTHING', quote_ident(space.scope_column) || ', ',
                shortcode._key(quote_ident(space.code_column), space.index_collation,
                               space.lower_collation));
END $$;

CREATE FUNCTION shortcode._report_discarded(target regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'a trigger or rule on table % discarded the new row or its code', target
    USING ERRCODE = 'triggered_action_exception';
END $$;

-- Inserts a row with this code, and gives the code that was stored. With "on_conflict", it gives
-- NULL if the row was skipped.
CREATE FUNCTION shortcode._insert_as(space shortcode._space, template shortcode._template,
                                     url text, code text, on_conflict text = '')
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  stored text;
BEGIN
  stored := (shortcode._run(space.caller_path,
                            shortcode._insert_statement(space, template, false, on_conflict),
                            template.fields::text, ARRAY[code], ARRAY[url], template.expiry))[1];
  IF stored IS NULL AND on_conflict = '' THEN
    PERFORM shortcode._report_discarded(space.target);
  END IF;
  RETURN CASE stored WHEN '' THEN code ELSE stored END;
END $$;

-- The scope of a call's new rows, as far as it can be known before their triggers have run.
CREATE FUNCTION shortcode._scope_to_write(space shortcode._space, fields jsonb)
RETURNS shortcode._scope
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN space.scope_column IS NOT NULL THEN
    shortcode._choose_scope(space, fields ->> space.scope_column,
                            coalesce(fields ? space.scope_column, false)) END;
END $$;

-- Inserts a row with a generated code, and tries again for as long as codes clash. A caller that
-- has drawn a code for the row passes that as the first to try, or as one that has clashed.
CREATE FUNCTION shortcode._insert_generated(space shortcode._space, template shortcode._template,
                                            url text, code text = NULL, clashed text[] = '{}')
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  on_conflict text;
  schema_name text;
  index_name text;
  stored text;
BEGIN
  -- Catching an error takes a subtransaction, and a transaction with over 64 of those slows down
  -- the whole server. So after its first write, a transaction first tries without one. Above
  -- READ COMMITTED it cannot, since ON CONFLICT fails with 40001 on a row that the snapshot lacks.
  IF pg_current_xact_id_if_assigned() IS NOT NULL AND shortcode._is_read_committed() THEN
    on_conflict := shortcode._on_conflict(space);
  END IF;
  LOOP
    code := coalesce(code, shortcode._propose(space, clashed, keeps_lastval => false));
    IF code IS NULL THEN
      code := shortcode._sweep(space, shortcode._scope_to_write(space, template.fields), clashed);
    END IF;

    IF on_conflict IS NOT NULL THEN
      stored := shortcode._insert_as(space, template, url, code, on_conflict);
      IF stored IS NOT NULL THEN
        RETURN stored;
      END IF;
    END IF;

    -- Only an error tells a clash from whatever else may have skipped the row. A subtransaction
    -- that fails does not count towards the 64.
    BEGIN
      RETURN shortcode._insert_as(space, template, url, code);
    EXCEPTION WHEN unique_violation THEN
      GET STACKED DIAGNOSTICS schema_name = SCHEMA_NAME, index_name = CONSTRAINT_NAME;
      IF NOT shortcode._is_clash(space, schema_name, index_name) THEN
        RAISE;
      END IF;
    END;
    clashed := clashed || code;
    code := NULL;
  END LOOP;
END $$;

CREATE FUNCTION shortcode._insert_any_link(space shortcode._space, url text, alias text,
                                           expiry timestamptz)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  template shortcode._template := shortcode._link_template(space, expiry);
BEGIN
  url := shortcode._check_url(url, space.settings -> 'schemes');
  IF alias IS NULL THEN
    RETURN shortcode._insert_generated(space, template, url);
  END IF;
  PERFORM shortcode._check_alias(space, alias);
  RETURN shortcode._insert_as(space, template, url, alias);
END $$;

CREATE FUNCTION shortcode._insert_row(space shortcode._space, fields jsonb)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  template shortcode._template := shortcode._row_template(space, fields);
  alias text := fields ->> space.code_column;
BEGIN
  IF alias IS NULL THEN
    RETURN shortcode._insert_generated(space, template, NULL);
  END IF;
  PERFORM shortcode._check_alias(space, alias);
  RETURN shortcode._insert_as(space, template, NULL, alias);
END $$;
