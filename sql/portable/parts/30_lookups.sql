
---- Finding a row

CREATE FUNCTION shortcode._type_name(type_id oid) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN (SELECT schema || '.' || name FROM pg_identify_object('pg_type'::regclass, type_id, 0));

-- One scope of a space: a condition on the row "stored", and the value that it reads from $1.
CREATE TYPE shortcode._scope AS (condition text, value text);

-- A scope that is not given is the column's default. Junk gets the condition "false". The
-- condition is NULL if the scope cannot be known.
CREATE FUNCTION shortcode._choose_scope(space shortcode._space, value text, is_given boolean)
RETURNS shortcode._scope LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope record;
BEGIN
  IF space.scope_column IS NULL THEN
    RAISE 'a scope was given, but space "%" has no scope_column', space.name
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  SELECT coalesce(pg_get_expr(adbin, adrelid), pg_get_expr(typdefaultbin, 0)) AS default_expression,
         attnum, typnotnull,
         shortcode._type_name(coalesce(nullif(typbasetype, 0), atttypid)) AS type_name,
         coalesce((SELECT opcnamespace::regnamespace
                   FROM pg_opclass JOIN pg_am ON pg_am.oid = opcmethod
                   WHERE opcdefault AND amname = 'btree' AND opcintype IN (atttypid, typbasetype)),
                  'pg_catalog') AS operator_schema
  INTO scope
  FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  WHERE attrelid = space.target AND attname = space.scope_column;

  IF NOT is_given AND scope.default_expression NOT LIKE 'nextval(%' THEN
    EXECUTE format('SELECT (%s)::text', scope.default_expression) INTO value;
  ELSIF NOT is_given
        AND (scope.typnotnull OR NOT shortcode._may_be_null(space.target, scope.attnum)) THEN
    RETURN (NULL::text, NULL::text);
  END IF;
  IF value IS NULL THEN
    RETURN (format('stored.%I IS NULL', space.scope_column), value);
  END IF;

  BEGIN
    EXECUTE format('SELECT $1::%s', scope.type_name) USING value;
  EXCEPTION WHEN data_exception THEN
    RETURN ('false'::text, value);
  END;
  RETURN (format('stored.%1$I::%2$s OPERATOR(%3$s.=) $1::%2$s',
                 space.scope_column, scope.type_name, scope.operator_schema), value);
END $$;

-- The scope in which a reader looks. It is NULL in a space with no scopes.
CREATE FUNCTION shortcode._scope_to_read(space shortcode._space, value text)
RETURNS shortcode._scope LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope shortcode._scope := shortcode._choose_scope(space, value, value IS NOT NULL);
BEGIN
  IF scope.condition IS NULL THEN
    RAISE 'space "%" needs a scope', space.name USING ERRCODE = 'invalid_parameter_value';
  END IF;
  RETURN scope;
END $$;

-- The end of a query, for the rows of a scope whose code equals an expression.
CREATE FUNCTION shortcode._rows_with_code(space shortcode._space, code_expression text,
                                          scope_condition text) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN format('FROM %s AS stored WHERE %s OPERATOR(pg_catalog.=) %s %s',
                shortcode._source(space.target, space.is_partitioned),
                shortcode._key('stored.' || quote_ident(space.code_column), space.index_collation,
                               space.lower_collation),
                shortcode._key(code_expression, space.index_collation, space.lower_collation),
                'AND ' || scope_condition);
END $$;

CREATE TYPE shortcode._link AS (code text, url text, expires_at timestamptz);

-- The row that has this very code. Like _run, it reads the table under the caller's search_path.
CREATE FUNCTION shortcode._read(space shortcode._space, code text, scope shortcode._scope,
                                wants_link boolean, OUT link shortcode._link)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  query text;
BEGIN
  query := format('SELECT stored.%I, %s, %s %s', space.code_column,
    coalesce(CASE WHEN wants_link THEN 'stored.' || quote_ident(space.url_column) END, 'NULL'),
    coalesce(CASE WHEN wants_link THEN 'stored.' || quote_ident(space.expiry_column) END, 'NULL'),
    shortcode._rows_with_code(space, '$2', scope.condition));
  space.caller_path := pg_catalog.set_config('search_path', space.caller_path, true);
  EXECUTE query INTO link USING scope.value, code;
END $$;

-- Tries these readings until one has a row: the text as it is, then without the white space around
-- it, then without each mark that may follow a link in a sentence, and last as the format reads it.
CREATE FUNCTION shortcode._find(space shortcode._space, typed text, scope_value text,
                                wants_link boolean, OUT status text, OUT code text, OUT url text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  marks CONSTANT text := '.,;:!?)/';
  scope shortcode._scope;
  link shortcode._link;
  parsed text;
BEGIN
  IF space.scope_column IS NOT NULL OR scope_value IS NOT NULL THEN
    scope := shortcode._scope_to_read(space, scope_value);
  END IF;
  -- No code is longer than 255 bytes, so a longer tail of marks need not be tried one by one.
  IF octet_length(typed) > 255 THEN
    typed := left(typed, length(rtrim(typed, marks || shortcode._white_space())) + 255);
  END IF;

  WHILE typed <> '' LOOP
    IF octet_length(typed) <= 255 THEN
      link := shortcode._read(space, typed, scope, wants_link);
      EXIT WHEN link.code IS NOT NULL;
    END IF;
    IF shortcode._trim(typed) <> typed THEN
      typed := shortcode._trim(typed);
    ELSE
      EXIT WHEN strpos(marks, right(typed, 1)) = 0;
      typed := left(typed, -1);
    END IF;
  END LOOP;

  IF link.code IS NULL AND space.settings ->> 'format' IS NOT NULL THEN
    parsed := shortcode._parse(typed, space.settings ->> 'format',
                               shortcode._symbols(space.settings ->> 'alphabet'));
    IF parsed IS NULL THEN
      status := 'mistyped';
      RETURN;
    END IF;
    link := shortcode._read(space, parsed, scope, wants_link);
  END IF;

  code := link.code;
  IF code IS NULL THEN
    status := 'unknown';
  ELSIF link.expires_at <= statement_timestamp() THEN
    status := 'expired';
  ELSE
    status := 'live';
    url := link.url;
  END IF;
END $$;

CREATE FUNCTION shortcode._refuse_urls(space_name text) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'space "%" has no URL column', space_name USING ERRCODE = 'invalid_parameter_value';
END $$;

CREATE FUNCTION shortcode._resolve(space shortcode._space, typed text, scope_value text)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.url_column IS NULL THEN
    PERFORM shortcode._refuse_urls(space.name);
  END IF;
  RETURN (shortcode._find(space, typed, scope_value, wants_link => true)).url;
END $$;
