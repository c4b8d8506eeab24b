
---- Checking a space's settings against its table

CREATE FUNCTION shortcode._raise_result(result text[]) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'result' USING ERRCODE = 'SC000', DETAIL = result::text;
END $$;

-- Runs a query that gives one array, with only the rights of the table's owner. Even planning it
-- can call that role's functions, in an index or a policy. SET ROLE would not do, since such a
-- function can reset it. REFRESH runs as the view's owner and forbids that. The result comes back
-- in an error, which undoes the view and whatever else was done. The query sees every row.
CREATE FUNCTION shortcode._query_as_owner(target regclass, query text, OUT result text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  relation pg_class;
  view_name text;
  detail text;
BEGIN
  SELECT * INTO relation FROM pg_class WHERE oid = target;
  view_name := format('%s.%I', relation.relnamespace::regnamespace, gen_random_uuid());
  BEGIN
    IF relation.relrowsecurity AND relation.relforcerowsecurity THEN
      EXECUTE format('ALTER TABLE ONLY %s NO FORCE ROW LEVEL SECURITY', target);
    END IF;
    IF pg_get_userbyid(relation.relowner) = current_user THEN
      EXECUTE format('SELECT shortcode._raise_result((%s)::text[])', query);
    END IF;
    EXECUTE format('CREATE MATERIALIZED VIEW %s AS SELECT shortcode._raise_result((%s)::text[])
                    WITH NO DATA', view_name, query);
    EXECUTE format('ALTER MATERIALIZED VIEW %s OWNER TO %s', view_name, relation.relowner::regrole);
    EXECUTE format('REFRESH MATERIALIZED VIEW %s', view_name);
  EXCEPTION WHEN SQLSTATE 'SC000' THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
    result := detail;
  END;
END $$;

-- How many of the table's codes the space could have drawn, for each length from 1 up.
CREATE FUNCTION shortcode._count_codes(space shortcode._space) RETURNS bigint[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  picture text := coalesce(space.settings ->> 'format', '*');
  shape text := shortcode._shape(picture, shortcode._symbols(space.settings ->> 'alphabet'));
BEGIN
  RETURN shortcode._query_as_owner(space.target, format(
    'SELECT coalesce(array_agg(coalesce(count, 0) ORDER BY size), ''{}'')
     FROM generate_series(1, %3$s) AS size
     LEFT JOIN (SELECT length(%1$I::text) - %4$s, count(*) FROM %2$s
                WHERE %1$I::text COLLATE "C" ~ %5$L GROUP BY 1)
       AS counts (size, count) USING (size)',
    space.code_column, shortcode._source(space.target, space.is_partitioned),
    space.max_length, shortcode._extra_size(picture),
    CASE WHEN space.lower_collation IS NULL THEN shape ELSE '(?i)' || shape END));
END $$;

-- Printed codes must go on being read. So once a space has a code, its format is frozen, and so is
-- the alphabet that a check symbol was worked out in. The format "*" changes no code.
CREATE FUNCTION shortcode._check_frozen(space shortcode._space, old_settings jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old_picture text := old_settings ->> 'format';
  new_picture text := space.settings ->> 'format';
  changed text := CASE
    WHEN new_picture IS DISTINCT FROM old_picture
         AND new_picture IS DISTINCT FROM coalesce(old_picture, '*') THEN 'format'
    WHEN strpos(old_picture, '?') > 0
         AND space.settings -> 'alphabet' <> old_settings -> 'alphabet' THEN 'alphabet'
  END;
BEGIN
  IF changed IS NULL THEN
    RETURN;
  END IF;
  space.settings := old_settings;
  space.max_length := old_settings -> 'max_length';
  IF pg_sequence_last_value(space.sequence) IS NOT NULL
     OR old_picture IS NOT NULL AND 0 < ANY (shortcode._count_codes(space)) THEN
    RAISE 'the % of space "%" cannot change once it has codes', changed, space.name
      USING ERRCODE = 'object_not_in_prerequisite_state', HINT = 'Make a new space instead.';
  END IF;
END $$;

-- Why the space cannot have the guard, or NULL.
CREATE FUNCTION shortcode._obstacle_to_guard(space shortcode._space) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN CASE
  WHEN shortcode._is_partitioned_by_code(space) THEN
    'A row''s partition is chosen before it has its code.'
  WHEN EXISTS (SELECT FROM pg_attribute
               WHERE attrelid = space.target AND attname = space.url_column
                 AND attgenerated <> '') THEN
    'Its URL column is generated after triggers have run.'
END;

-- Why the space cannot have a history of that kind, or NULL.
CREATE FUNCTION shortcode._obstacle_to_history(space shortcode._space, kind text) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN CASE
  WHEN space.statements ? 'condition' THEN
    'Its unique index is partial, so a row gives up its code when it leaves the index.'
  WHEN EXISTS (
    SELECT FROM pg_attribute LEFT JOIN pg_collation ON pg_collation.oid = attcollation
    WHERE attrelid = space.target AND attname = space.scope_column AND (NOT collisdeterministic
      OR shortcode._base_type(atttypid) <> ALL ('{int2,int4,int8,uuid,text,varchar}'::regtype[]))
  ) THEN 'Its scope is not an integer, a uuid, or text that compares byte by byte.'
  WHEN kind = 'follow' AND space.is_partitioned THEN
    'Only the extension can keep former codes from following the rows of a partition that is '
    'attached.'
END;

-- The expiry or the start, if that is a timestamp in a zone that was only guessed, and is not UTC.
CREATE FUNCTION shortcode._time_in_doubt(space shortcode._space) RETURNS name
STABLE SET search_path = pg_catalog, pg_temp
RETURN (SELECT column_name
        FROM unnest('{expires_column,starts_column}'::text[]) AS setting,
             shortcode._time_column(space, setting)
        WHERE base_type = 'timestamp'::regtype AND NOT space.settings ? 'zone_given'
          AND NOT shortcode._is_utc(coalesce(space.settings ->> 'time_zone',
                                             current_setting('timezone')))
        LIMIT 1);

-- Gives live_when with its times written so that they mean the same in every session. It raises the
-- error for a value that no row could have.
CREATE FUNCTION shortcode._fix_live_when(space shortcode._space, OUT live_when jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rule record;
  written jsonb;
BEGIN
  live_when := space.settings -> 'live_when';
  FOR rule IN
    SELECT column_name, base_type, format_type(atttypid, atttypmod) AS type_name,
           array_remove(live_values, NULL) AS live_values, live_when -> column_name AS given
    FROM shortcode._rules(space)
    JOIN pg_attribute ON attrelid = space.target AND attname = column_name
    WHERE live_when ? column_name
  LOOP
    written := to_jsonb(shortcode._query_as_owner(space.target, format(
      $sql$SELECT ARRAY(SELECT to_jsonb(value) #>> '{}' FROM unnest(%L::text[]) AS given,
             jsonb_to_record(jsonb_build_object('value', given)) AS typed (value %s))$sql$,
      rule.live_values, rule.type_name)));
    CONTINUE WHEN rule.base_type <> ALL ('{timestamptz,timestamp,date}'::regtype[])
           OR written = '[]';
    live_when := live_when || jsonb_build_object(rule.column_name,
      CASE WHEN jsonb_typeof(rule.given) <> 'array' THEN written -> 0
           WHEN rule.given @> '[null]' THEN written || '[null]' ELSE written END);
  END LOOP;
END $$;

CREATE FUNCTION shortcode._check_fitness(space shortcode._space, old_settings jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  min_length integer := space.settings -> 'min_length';
  picture text := space.settings ->> 'format';
  obstacle text;
BEGIN
  PERFORM shortcode._raise(space.statements -> 'fault');
  IF space.lower_collation IS NOT NULL AND shortcode._has_both_cases(space.symbols) THEN
    RAISE 'alphabet has both cases, but table % ignores case', space.target
      USING ERRCODE = 'invalid_parameter_value';
  ELSIF space.is_partitioned AND space.statements ? 'condition' THEN
    RAISE 'a partial unique index on the codes of table % is not supported with partitions',
      space.target
      USING ERRCODE = 'feature_not_supported',
            HINT = 'Make a unique index that has no WHERE clause.';
  ELSIF space.max_length < min_length THEN
    RAISE '% more than column "%" can hold',
      coalesce('format takes ' || min_length + shortcode._extra_size(picture) || ' characters,',
               'min_length is'), space.code_column
      USING ERRCODE = 'invalid_parameter_value';
  ELSIF space.settings ? 'time_zone' AND shortcode._time_in_doubt(space) IS NOT NULL AND EXISTS (
    SELECT FROM unnest('{time_zone,expires_column,starts_column}'::text[]) AS key
    WHERE space.settings -> key IS DISTINCT FROM old_settings -> key
  ) THEN
    RAISE 'column "%" of table % has no time zone, and it is not known which one it is in',
      shortcode._time_in_doubt(space), space.target
      USING ERRCODE = 'invalid_parameter_value',
            HINT = format(
              'Most ORMs write UTC. If yours does, give shortcode.define_space "time_zone": '
              '"UTC". If the column holds local times, give "time_zone": %s.',
              space.settings -> 'time_zone');
  END IF;

  IF space.settings @> '{"guard": true}' THEN
    obstacle := shortcode._obstacle_to_guard(space);
  ELSIF space.target = shortcode._built_in_table() THEN
    RAISE 'the guard of the built-in table cannot be turned off'
      USING ERRCODE = 'feature_not_supported',
            HINT = 'First make it a table of your own, with shortcode.move_links.';
  END IF;
  IF obstacle IS NOT NULL THEN
    RAISE 'guard is not supported for space "%"', space.name
      USING ERRCODE = 'feature_not_supported', DETAIL = obstacle,
            HINT = 'Give "guard": false, and use insert_link or shortcode.insert_row.';
  END IF;
  obstacle := shortcode._obstacle_to_history(space, space.settings ->> 'history');
  IF obstacle IS NOT NULL AND shortcode._has_history(space.settings) THEN
    RAISE 'this history is not supported for space "%"', space.name
      USING ERRCODE = 'feature_not_supported', DETAIL = obstacle,
            HINT = 'Give shortcode.define_space another value of "history".';
  END IF;
END $$;
