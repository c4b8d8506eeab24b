---- Finding a row

CREATE FUNCTION shortcode._type_name(type oid) RETURNS text STABLE
  RETURN (pg_identify_object('pg_type'::regclass, type, 0)).schema || '.'
      || (pg_identify_object('pg_type'::regclass, type, 0)).name;

-- Gives the condition for a scope, and the value that it reads from $1[2]. Junk gets "false".
CREATE FUNCTION shortcode._scope(s shortcode._space, INOUT value text, is_given boolean,
                                 OUT condition text) LANGUAGE plpgsql AS $$
DECLARE
  scope record;
BEGIN
  condition := 'true';
  IF s.scope IS NULL AND value IS NULL THEN RETURN; END IF;
  SELECT coalesce(pg_get_expr(adbin, adrelid), pg_get_expr(typdefaultbin, 0)) AS fallback,
    attnotnull OR typnotnull AS is_required,
    shortcode._type_name(coalesce(nullif(typbasetype, 0), atttypid)) AS type,
    coalesce((SELECT opcnamespace::regnamespace FROM pg_opclass WHERE opcdefault AND opcmethod = 403
              AND opcintype IN (atttypid, typbasetype)), 'pg_catalog') AS home
  INTO scope FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  WHERE attrelid = s.target AND attname = s.scope;
  IF NOT FOUND THEN
    RAISE 'a scope was given, but space "%" has no scope_column', s.name USING ERRCODE = '22023';
  ELSIF NOT is_given AND scope.fallback NOT LIKE 'nextval(%' THEN
    EXECUTE format('SELECT (%s)::text', scope.fallback) INTO value;
  ELSIF NOT is_given AND scope.is_required THEN
    RAISE 'space "%" needs a scope', s.name USING ERRCODE = '22023';
  END IF;
  condition := format(CASE WHEN value IS NULL THEN 'r.%I IS NULL'
    ELSE 'r.%I::%s OPERATOR(%s.=) $1[2]::%2$s' END, s.scope, scope.type, scope.home);
  BEGIN
    EXECUTE format('SELECT $1::%s', scope.type) USING value;
  EXCEPTION WHEN data_exception THEN
    condition := 'false';
  END;
END $$;

-- The rows in a scope whose code is that expression, as the end of a query.
CREATE FUNCTION shortcode._rows_with(s shortcode._space, code text, in_scope text) RETURNS text
STABLE RETURN format('FROM %s AS r WHERE %s OPERATOR(pg_catalog.=) %s AND %s', s.source,
  format(s.key, format('r.%I::pg_catalog.text', s.code)), format(s.key, code), in_scope);

-- Gives the code, or the live URL, of the first reading that has a row: the text as it is, without
-- surrounding white space, and then without each mark that may follow a link in a sentence.
CREATE FUNCTION shortcode._find(s shortcode._space, typed text, scope text, wants_url boolean)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  place record := shortcode._scope(s, scope, scope IS NOT NULL);
  answer text := format('r.%I', CASE WHEN wants_url THEN shortcode._url_column(s) ELSE s.code END);
  hit text[];
BEGIN
  IF wants_url AND s.expiry IS NOT NULL THEN
    answer := format('CASE WHEN r.%I OPERATOR(pg_catalog.<=) pg_catalog.statement_timestamp()
                      THEN NULL ELSE %s END', s.expiry, answer);
  END IF;
  -- A longer reading cannot be a code.
  typed := left(typed, length(rtrim(typed, E'.,;:!?)/ \t\r\n')) + 255);
  WHILE typed <> '' LOOP
    hit := CASE WHEN octet_length(typed) <= 255 THEN shortcode._run(s,
      format('SELECT ARRAY[(%s)::pg_catalog.text] %s', answer,
             shortcode._rows_with(s, '$1[1]', place.condition)), typed, place.value) END;
    EXIT WHEN hit IS NOT NULL;
    typed := CASE WHEN shortcode._trim(typed) <> typed THEN shortcode._trim(typed)
                  WHEN strpos('.,;:!?)/', right(typed, 1)) > 0 THEN left(typed, -1) END;
  END LOOP;
  RETURN hit[1];
END $$;

