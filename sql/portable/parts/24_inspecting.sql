
---- Inspecting a space's table, and writing the statements for it
--
-- A statement qualifies every name, because it runs under its caller's search_path. It reads the
-- scope or the row's other fields from $1, the code from $2, the URL from $3 and the expiry from
-- $4.

CREATE FUNCTION shortcode._has_history(settings jsonb) RETURNS boolean IMMUTABLE
RETURN coalesce(settings ->> 'history' <> 'none', false);

-- A code as its history compares it: exactly, without the case of ASCII letters, or without any.
CREATE FUNCTION shortcode._fold_code(code text, folding name) RETURNS text IMMUTABLE
RETURN CASE folding WHEN 'none' THEN code WHEN 'ascii' THEN shortcode._fold_case(code)
                    ELSE lower(shortcode._fold_case(code)) END;

-- An expression of the space's table, with its names written as the caller's search_path needs
-- them.
CREATE FUNCTION shortcode._print(space shortcode._space, expression pg_node_tree) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM set_config('search_path', space.caller_path, true);
  RETURN pg_catalog.pg_get_expr(expression, space.target);
END $$;

CREATE FUNCTION shortcode._print_condition(space shortcode._space) RETURNS text
RETURN (SELECT ' AND ' || shortcode._print(space, indpred) FROM pg_index
        WHERE indexrelid = (space).index_id);

-- What a query adds for a partial index, or NULL. It depends on the search_path, so it is not
-- remembered.
CREATE FUNCTION shortcode._in_index(space shortcode._space) RETURNS text
RETURN CASE WHEN (space).statements ? 'condition' THEN shortcode._print_condition(space) END;

-- The end of a query, for the rows of all scopes whose code equals an expression.
CREATE FUNCTION shortcode._rows_with_code(space shortcode._space, code_expression text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN format('FROM %s AS stored WHERE %s OPERATOR(pg_catalog.=) %s ',
                shortcode._source(space.target, space.is_partitioned),
                shortcode._key('stored.' || quote_ident(space.code_column), space.index_collation,
                               space.lower_collation),
                shortcode._key(code_expression, space.index_collation, space.lower_collation));
END $$;

-- Raises a fault that an inspection has found, unless that is NULL.
CREATE FUNCTION shortcode._raise(fault jsonb) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE USING MESSAGE = fault ->> 'message', ERRCODE = fault ->> 'state', HINT = fault ->> 'hint';
END $$;

CREATE FUNCTION shortcode._missing_index(space shortcode._space, scope pg_attribute) RETURNS jsonb
STABLE SET search_path = pg_catalog, pg_temp
RETURN jsonb_build_object('state', '55000',
  'message', format('table %s has no unique index on its codes%s%s', space.target,
    (SELECT '. A partial one must cover every row that live_when calls live' FROM pg_index
     WHERE indrelid = space.target AND indisunique AND indpred IS NOT NULL LIMIT 1),
    CASE WHEN space.scope_column IS NULL
         THEN '. If they are unique only within another column, name that with scope_column' END),
  'hint', format('Run: CREATE UNIQUE INDEX ON %s (%s%s)%s;', space.target,
    quote_ident(space.scope_column) || ', ',
    format(CASE WHEN space.lower_collation IS NULL THEN '%I' ELSE 'lower(%I COLLATE "C")' END,
           space.code_column),
    CASE WHEN shortcode._may_be_null(space.target, scope.attnum) THEN ' NULLS NOT DISTINCT' END));

-- Finds a unique index on the code or on lower(code), and also on the scope if there is one. A
-- whole index is preferred to a partial one, and one on the code itself to one on lower(code).
CREATE FUNCTION shortcode._inspect_index(INOUT space shortcode._space, code pg_attribute,
                                         scope pg_attribute)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET datestyle = ISO AS $$
DECLARE
  ignores_case boolean := space.settings ->> 'ignore_case';  -- NULL if either index will do
  candidate record;
BEGIN
  -- An expression has the column number 0.
  FOR candidate IN
    SELECT indexrelid, indkey[place] AS column_number, indcollation[place] AS collation_id,
           pg_get_expr(indexprs, indrelid) AS expression, condition,
           condition IS NOT NULL AND NOT shortcode._covers_live_rows(space, indexrelid, condition)
             AS misses_live_rows
    FROM pg_index,
         LATERAL (SELECT CASE WHEN indkey[0] = scope.attnum THEN 1 ELSE 0 END,
                         nullif(pg_get_expr(indpred, indrelid),
                                format('(%I IS NOT NULL)', code.attname))) AS _ (place, condition)
    WHERE indrelid = space.target AND indisunique AND indisvalid AND indimmediate
      AND NOT indisexclusion AND indnkeyatts = 1 + num_nonnulls(scope.attnum)
      AND (scope.attnum IS NULL OR scope.attnum IN (indkey[0], indkey[1])
           AND (indnullsnotdistinct OR NOT shortcode._may_be_null(space.target, scope.attnum)))
    ORDER BY misses_live_rows, indpred IS NOT NULL, indexprs IS NOT NULL, indexrelid
  LOOP
    space.lower_collation := shortcode._lower_collation(candidate.expression, code.attname,
                                                        code.attcollation);
    CONTINUE WHEN CASE WHEN candidate.column_number = code.attnum THEN ignores_case IS TRUE
                       ELSE ignores_case IS FALSE OR space.lower_collation IS NULL END;
    space.index_id := candidate.indexrelid;
    space.index_collation := candidate.collation_id;
    -- Renaming deleted_at leaves its index behind, and must not stop the application's own writes.
    space.statements := jsonb_strip_nulls(jsonb_build_object('condition', candidate.condition,
      'fault', CASE WHEN candidate.misses_live_rows THEN shortcode._missing_index(space, scope) END
    )) || space.statements;
    RETURN;
  END LOOP;
  space.index_id := NULL;
  space.index_collation := code.attcollation;
  space.lower_collation := CASE WHEN ignores_case THEN '"C"'::regcollation END;
END $$;

CREATE FUNCTION shortcode._write_statements(INOUT space shortcode._space, scope pg_attribute)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rows CONSTANT text := shortcode._rows_with_code(space, '$2');
  scope_type CONSTANT oid := shortcode._base_type(scope.atttypid);
  insertion CONSTANT text := format('INSERT INTO %s (%I, ', space.target, space.code_column)
                             || quote_ident(space.url_column);
BEGIN
  space.statements := space.statements - 'status' || jsonb_strip_nulls(jsonb_build_object(
    'link', format('SELECT %s, stored.%I, %s %s', space.statements ->> 'status', space.code_column,
                   coalesce('stored.' || quote_ident(space.url_column), 'NULL'), rows),
    'code', format($sql$SELECT 'live', stored.%I, NULL %s$sql$, space.code_column, rows),
    'scope_type', shortcode._type_name(scope_type),
    'in_scope', 'AND stored.' || quote_ident(space.scope_column) || format('::%1$s %2$s $1::%1$s',
      shortcode._type_name(scope_type),
      coalesce(shortcode._equality(scope_type), 'OPERATOR(pg_catalog.=)')),
    'insert', insertion || ') VALUES ($2, $3)',
    'insert_expiring', insertion || ', ' || quote_ident(space.expiry_column)
                       || ') VALUES ($2, $3, ' || (space.statements ->> 'expiry') || ')'));
END $$;

-- Checks the space against its present table, and adds what the catalogs say. A missing unique
-- index or URL column is an error, unless is_lenient is true: then index_id is NULL instead. That
-- serves writes which give no row a code or a URL.
CREATE FUNCTION shortcode._inspect(INOUT space shortcode._space, is_lenient boolean = false)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
DECLARE
  attribute pg_attribute;
  code pg_attribute;
  scope pg_attribute;
  missing name[];
BEGIN
  PERFORM shortcode._check_stored_settings(space);
  space.url_column := space.settings ->> 'url_column';
  space.scope_column := space.settings ->> 'scope_column';
  missing := array_remove(ARRAY[space.code_column, space.scope_column, space.url_column], NULL);
  FOR attribute IN
    SELECT * FROM pg_attribute
    WHERE attrelid = space.target AND attnum > 0 AND attname = ANY (missing)
  LOOP
    missing := array_remove(missing, attribute.attname);
    IF attribute.attname = space.scope_column THEN
      scope := attribute;
    ELSIF shortcode._base_type(attribute.atttypid) NOT IN ('text'::regtype, 'varchar'::regtype) THEN
      RAISE 'column "%" of % has the wrong type', attribute.attname, space.target
        USING ERRCODE = 'datatype_mismatch', HINT = 'A code or a URL needs text or varchar.';
    ELSIF attribute.attname = space.code_column THEN
      code := attribute;
    END IF;
  END LOOP;
  IF missing <> '{}' AND NOT (is_lenient AND missing = ARRAY[space.url_column]) THEN
    RAISE 'column "%" of table % does not exist', missing[1], space.target
      USING ERRCODE = 'undefined_column', HINT = 'Name it with url_column or scope_column.';
  END IF;

  space.symbols := shortcode._symbols(space.settings ->> 'alphabet');
  space.max_length := least((space.settings -> 'max_length')::integer,
                            shortcode._room(space.target, space.code_column, space.settings));
  space.length_ends := shortcode._length_ends(space.settings, space.max_length, space.counted_at,
                                              space.occupied);
  space.column_facts := ARRAY(SELECT facts FROM shortcode._column_facts(space.target));
  space := shortcode._inspect_index(shortcode._inspect_liveness(space), code, scope);
  IF space.index_id IS NULL AND NOT is_lenient THEN
    PERFORM shortcode._raise(shortcode._missing_index(space, scope));
  ELSIF missing <> '{}' THEN
    space.index_id := NULL;
  END IF;

  SELECT CASE WHEN NOT collisdeterministic THEN 'all' WHEN space.lower_collation IS NULL THEN 'none'
              WHEN space.lower_collation = '"C"'::regcollation THEN 'ascii' ELSE 'all' END
  INTO space.history_folding FROM pg_collation
  WHERE oid = space.index_collation AND shortcode._has_history(space.settings);
  space := shortcode._write_statements(space, scope);
END $$;
