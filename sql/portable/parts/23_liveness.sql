
---- The columns that say whether a row is live

-- The form in which the names of columns are compared.
CREATE FUNCTION shortcode._bare_name(column_name text) RETURNS text IMMUTABLE
RETURN lower(translate(column_name, '_- ', '') COLLATE "C");

-- The columns that mean something by their names and types, and of which live_when says nothing.
-- Of several with one meaning, that of the least rank wins.
CREATE FUNCTION shortcode._usual_columns(space shortcode._space)
RETURNS TABLE (column_name name, meaning text, rank bigint, may_be_null boolean)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  names CONSTANT text[] := ARRAY[
    @COLUMNS@
  ];
BEGIN
  RETURN QUERY SELECT attname, names[place][2], place::bigint,
                      shortcode._may_be_null(space.target, attnum)
  FROM pg_attribute, generate_subscripts(names, 1) AS place
  WHERE attrelid = space.target AND attnum > 0
    AND regexp_replace(shortcode._bare_name(attname), '^is', '')
        = shortcode._bare_name(names[place][1])
    AND (space.settings -> 'live_when' ? attname) IS NOT TRUE
    AND shortcode._base_type(atttypid) = ANY (
      CASE WHEN starts_with(names[place][2], 'dead_if') THEN '{boolean}'::regtype[]
           ELSE '{timestamptz,timestamp,date}' END)
  ORDER BY place, attnum;
END $$;

-- What the usual flags require of a live row, in the form of live_when.
CREATE FUNCTION shortcode._usual_flags(space shortcode._space) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    SELECT coalesce(jsonb_object_agg(column_name,
      CASE WHEN meaning = 'dead_since' THEN 'null'
           WHEN may_be_null THEN jsonb_build_array(meaning = 'dead_if_false', NULL)
           ELSE to_jsonb(meaning = 'dead_if_false') END), '{}')
    FROM shortcode._usual_columns(space)
    WHERE CASE meaning
      WHEN 'dead_since' THEN may_be_null
      WHEN 'dead_if_true' THEN true
      -- Elsewhere "active" may be about a user, whose activation code must work while it is false.
      WHEN 'dead_if_false' THEN space.settings ->> 'url_column' IS NOT NULL
                                OR shortcode._fold_case(space.code_column) = 'code' END);
END $$;

-- The values that a live row may have in each column. The type is NULL if the column is missing.
CREATE FUNCTION shortcode._rules(space shortcode._space)
RETURNS TABLE (column_name text, type_id oid, base_type oid, live_values text[])
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rules jsonb := coalesce(space.settings -> 'live_when', '{}');
BEGIN
  IF rules = 'null' THEN
    RETURN;
  ELSIF (space.settings -> 'finds_flags')::boolean THEN
    rules := rules || shortcode._usual_flags(space);
  END IF;
  RETURN QUERY SELECT key, atttypid, shortcode._base_type(atttypid),
                      shortcode._text_array('[]'::jsonb || value)
  FROM jsonb_each(rules)
  LEFT JOIN pg_attribute ON attrelid = space.target AND attname = key COLLATE "C" AND attnum > 0
                            AND NOT attisdropped
  ORDER BY attnum;
END $$;

-- The expiry or the start, which the setting names or which has a usual name.
CREATE FUNCTION shortcode._time_column(space shortcode._space, setting text,
                                       OUT column_name name, OUT base_type regtype)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  column_name := space.settings ->> setting;
  IF NOT space.settings ? setting THEN
    SELECT usual.column_name INTO column_name FROM shortcode._usual_columns(space) AS usual
    WHERE (space.settings -> 'finds_times')::boolean
      AND meaning = CASE setting WHEN 'expires_column' THEN 'expiry' ELSE 'start' END;
    IF NOT FOUND AND setting = 'expires_column' THEN
      SELECT attname INTO column_name FROM pg_attribute
      WHERE attrelid = space.target AND attname = 'expires_at';
    END IF;
  END IF;
  SELECT shortcode._base_type(atttypid) INTO base_type FROM pg_attribute
  WHERE attrelid = space.target AND attname = column_name AND attnum > 0;
END $$;

-- A zone that has never been ahead of UTC or behind it, as far as a few moments show. From
-- PostgreSQL 18 on, a session in a zone such as "UTC+2" changes what the abbreviation UTC means.
CREATE FUNCTION shortcode._is_utc(zone text) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp SET timezone = 'UTC'
RETURN (SELECT bool_and(timezone(zone, moment) = timezone('UTC', moment))
        FROM unnest('{1970-01-01Z,2000-01-01Z,2030-01-01Z,2030-07-01Z}'::timestamptz[]) AS moment);

-- An expression that turns a moment into a local time in the zone, or a local time into a moment.
-- timezone() would take these zones for abbreviations, which have no summer time, and whose meaning
-- can depend on the session.
CREATE FUNCTION shortcode._in_zone(zone text, expression text) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN format('pg_catalog.timezone(%L::pg_catalog.text, %s)',
  CASE shortcode._fold_case(zone)
    WHEN 'cet' THEN 'Europe/Brussels' WHEN 'met' THEN 'Europe/Brussels'
    WHEN 'eet' THEN 'Europe/Athens' WHEN 'wet' THEN 'Europe/Lisbon' WHEN 'utc' THEN 'Etc/UTC'
    ELSE zone END, expression);

-- An expression for a moment, as a column of that type holds it.
CREATE FUNCTION shortcode._as_stored(zone text, base_type regtype, moment text) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN CASE WHEN zone IS NULL OR base_type = 'timestamptz'::regtype THEN moment
            WHEN base_type = 'date'::regtype
              THEN shortcode._in_zone(zone, moment) || '::pg_catalog.date'
            ELSE shortcode._in_zone(zone, moment) END;

-- A condition for the rows whose time has come. In a space with a zone, a date expires as it ends.
CREATE FUNCTION shortcode._has_come(zone text, column_name name, base_type regtype,
                                    is_expiry boolean) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  now CONSTANT text := 'pg_catalog.statement_timestamp()';
  stored CONSTANT text := 'stored.' || quote_ident(column_name);
BEGIN
  -- Local times cannot be compared where the clocks go back, and the furthest have no moment.
  IF base_type = 'timestamp'::regtype AND zone <> 'UTC' THEN
    RETURN format($sql$CASE WHEN %1$s OPERATOR(pg_catalog.<) '1000-01-01' THEN true
                            WHEN %1$s OPERATOR(pg_catalog.<) '9000-01-01'
                            THEN %2$s OPERATOR(pg_catalog.<=) %3$s END$sql$,
                  stored, shortcode._in_zone(zone, stored), now);
  END IF;
  RETURN format('%s OPERATOR(pg_catalog.%s) %s', stored,
    CASE WHEN is_expiry AND base_type = 'date'::regtype AND zone IS NOT NULL THEN '<' ELSE '<=' END,
    shortcode._as_stored(zone, base_type, now));
END $$;

CREATE FUNCTION shortcode._missing_column(space shortcode._space, column_name text, setting text)
RETURNS jsonb STABLE SET search_path = pg_catalog, pg_temp
RETURN jsonb_build_object('state', '42703',
  'message', format('column "%s" of table %s, which %s names, does not exist',
                    left(column_name, 63), space.target, setting),
  'hint', format('Give shortcode.define_space the setting %s again, with the column''s name as it '
                 'is now, or null for none.', setting));

-- Adds the statements "status" and "expiry". A column that is missing or has the wrong type must
-- not stop the application's own writes, so that only adds a "fault", for the calls that need it.
CREATE FUNCTION shortcode._inspect_liveness(INOUT space shortcode._space)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  zone CONSTANT text := space.settings ->> 'time_zone';
  rule record;
  found_time record;
  setting text;
  equality text;
  requirements text;
  cases text;
  fault jsonb;
  expiry text;
BEGIN
  space.flag_columns := '{}';
  FOR rule IN SELECT * FROM shortcode._rules(space) LOOP
    equality := shortcode._equality(rule.base_type);
    IF rule.type_id IS NULL THEN
      fault := shortcode._missing_column(space, rule.column_name, 'live_when');
    ELSIF equality IS NULL AND array_remove(rule.live_values, NULL) <> '{}' THEN
      fault := jsonb_build_object('state', '42804',
        'hint', 'Name a generated column of type boolean.',
        'message',
          format('live_when names column "%s", but values of its type %s cannot be compared',
                 rule.column_name, rule.type_id::regtype));
    END IF;
    space.flag_columns := space.flag_columns || rule.column_name::name;
    SELECT concat_ws(' AND ', requirements, '(' || string_agg(
      format('stored.%I%s %s', rule.column_name,
             CASE WHEN rule.type_id <> rule.base_type
                  THEN '::' || shortcode._type_name(rule.base_type) END,
             coalesce(equality || ' ' || quote_literal(value), 'IS NULL')), ' OR ') || ')')
    INTO requirements FROM unnest(rule.live_values) AS value;
  END LOOP;
  cases := 'WHEN (' || requirements || $sql$) IS NOT TRUE THEN 'disabled' $sql$;

  space.expiry_column := NULL;
  FOREACH setting IN ARRAY '{expires_column,starts_column}'::text[] LOOP
    SELECT * INTO found_time FROM shortcode._time_column(space, setting);
    CONTINUE WHEN found_time.column_name IS NULL;
    IF found_time.base_type IS NULL THEN
      fault := shortcode._missing_column(space, found_time.column_name, setting);
    ELSIF found_time.base_type <> ALL ('{timestamptz,timestamp,date}'::regtype[]) THEN
      fault := jsonb_build_object('state', '42804',
        'message', format('column "%s" of table %s must be a timestamp or a date',
                          found_time.column_name, space.target),
        'hint', format('Name another with the setting %s, or give null for none.', setting));
    ELSIF setting = 'expires_column' THEN
      space.expiry_column := found_time.column_name;
      expiry := shortcode._as_stored(zone, found_time.base_type, '$4');
      cases := format($sql$%sWHEN %s THEN 'expired' $sql$, cases,
                      shortcode._has_come(zone, found_time.column_name,
                                          found_time.base_type, true));
    ELSE
      cases := format(
        $sql$%sWHEN stored.%I IS NOT NULL AND (%s) IS NOT TRUE THEN 'not_started' $sql$,
        cases, found_time.column_name,
        shortcode._has_come(zone, found_time.column_name, found_time.base_type, false));
    END IF;
  END LOOP;
  space.statements := jsonb_strip_nulls(jsonb_build_object('fault', fault, 'expiry', expiry,
    'status', coalesce('CASE ' || cases || $sql$ELSE 'live' END$sql$, $sql$'live'$sql$)));
END $$;

-- Whether a partial index has every live row. It tries the index's condition on each combination of
-- the values that such a row may have, unless that could run a function of the user's. The values
-- are literals, since an enum's owner can write its cast from text.
CREATE FUNCTION shortcode._covers_live_rows(space shortcode._space, index_id oid, condition text,
                                            OUT covers boolean)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
DECLARE
  sources text;
  combinations numeric;
BEGIN
  SELECT string_agg(format(', unnest(%L::%s[]) AS %I', live_values,
                           shortcode._type_name(base_type), column_name), ''),
         exp(sum(ln(greatest(cardinality(live_values), 1))))
  INTO sources, combinations
  FROM shortcode._rules(space) JOIN pg_type ON pg_type.oid = base_type
  WHERE typtype = 'e' OR typtype = 'b' AND typnamespace = 'pg_catalog'::regnamespace;
  covers := false;
  -- A backslash would mean something else to a reader with other settings. Replacing a name that
  -- has a single quote could move the end of a string.
  IF combinations > 10000 OR strpos(condition, E'\\') > 0
     OR strpos(space.code_column, '''') > 0 OR EXISTS (
    SELECT FROM pg_depend
    LEFT JOIN pg_type ON (pg_type.tableoid, pg_type.oid) = (refclassid, refobjid)
    WHERE classid = 'pg_class'::regclass AND objid = index_id AND typtype IS DISTINCT FROM 'e'
      AND refclassid <> ALL ('{pg_class,pg_collation,pg_opclass}'::regclass[])
  ) THEN
    RETURN;
  END IF;
  EXECUTE format('SELECT bool_and((%s) IS TRUE) FROM (SELECT) AS " " %s',
    replace(condition, format('(%I IS NOT NULL)', space.code_column), 'true'), sources) INTO covers;
EXCEPTION WHEN syntax_error_or_access_rule_violation OR data_exception THEN
  covers := false;
END $$;
