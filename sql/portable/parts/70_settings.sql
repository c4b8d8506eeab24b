
---- Checking a space's settings

-- The settings that this file acts on. It refuses any other, unless that keeps its default.
CREATE FUNCTION shortcode._offered_settings() RETURNS text[] IMMUTABLE
RETURN '{target, code_column, url_column, expires_column, scope_column, alphabet, min_length,
  max_length, max_fill, max_attempts, reserved, blocked, schemes, ignore_case, alias_pattern, guard,
  format}'::text[];

-- Every setting of the extension, with the kind of JSON value that it takes.
CREATE FUNCTION shortcode._setting_kinds() RETURNS jsonb IMMUTABLE
RETURN jsonb_object(ARRAY[
  @KINDS@
]);

-- The extension or a later release may have written the settings, and none may be ignored. The
-- three that are left out change no random code.
CREATE FUNCTION shortcode._check_stored_settings(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  others jsonb := space.settings - shortcode._offered_settings()
                  - '{epoch, made_table, key_given}'::text[];
  key text;
BEGIN
  IF others <@ shortcode._default_settings() THEN
    RETURN;
  END IF;
  FOR key IN SELECT jsonb_object_keys(others) LOOP
    IF NOT shortcode._setting_kinds() ? key THEN
      RAISE 'space "%" has the setting "%", which this release does not know',
        space.name, left(key, 60)
        USING ERRCODE = 'object_not_in_prerequisite_state',
              HINT = 'Update shortcode, or drop the space and make it again with define_space.';
    END IF;
    PERFORM shortcode._read_setting(key, others -> key);
  END LOOP;
END $$;

-- Checks one setting on its own, and gives the value to store.
CREATE FUNCTION shortcode._read_setting(key text, value jsonb) RETURNS jsonb
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  offered CONSTANT text[] := shortcode._offered_settings();
  kinds CONSTANT jsonb := shortcode._setting_kinds();
  default_value jsonb := shortcode._default_settings() -> key;
BEGIN
  IF NOT kinds ? key THEN
    RAISE 'unknown setting "%"', left(key, 60) USING ERRCODE = 'invalid_parameter_value';
  ELSIF value = 'null' THEN
    RETURN CASE WHEN key IN ('reserved', 'blocked') THEN '[]'
                WHEN key = 'url_column' THEN value
                WHEN key = ANY (offered) THEN coalesce(default_value, value)
                ELSE default_value END;
  ELSIF jsonb_typeof(value) <> kinds ->> key OR value = '""' AND key <> 'format'
        OR value @? 'strict $[*] ? (@.type() != "string")' THEN
    RAISE '% must be a JSON %', key, kinds ->> key USING ERRCODE = 'invalid_parameter_value';
  ELSIF key <> ALL (offered) AND value IS DISTINCT FROM default_value THEN
    RAISE 'the portable shortcode does not offer this value of the setting %', key
      USING ERRCODE = 'feature_not_supported', HINT = 'It needs the extension.';
  ELSIF jsonb_typeof(value) = 'array' THEN
    -- People write routes as "/admin" and schemes as "https://".
    RETURN to_jsonb(ARRAY(
      SELECT shortcode._fold_case(rtrim(ltrim(shortcode._trim(word), '/'), '/:'))
      FROM jsonb_array_elements_text(value) AS word));
  END IF;
  RETURN value;
END $$;

CREATE FUNCTION shortcode._check_format(picture text, symbols text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fault text := CASE
    WHEN length(picture) > 255 THEN 'is longer than 255 characters'
    WHEN picture ~ '[^A-Za-z0-9_#*?-]' THEN 'has an invalid character'
    WHEN picture ~ '\*.*\*' THEN 'has more than one "*"'
    WHEN picture ~ '\?.*[#*?]' THEN 'has a symbol after its check symbol'
    WHEN picture !~ '[#*]' THEN 'needs a "#" or a "*"'
    WHEN symbols ~ '[_-]' THEN 'cannot go with an alphabet that has "-" or "_"'
  END;
BEGIN
  IF picture ~ '^\{[^}]+\}' THEN
    RAISE 'the portable shortcode does not offer a format with a {column}'
      USING ERRCODE = 'feature_not_supported', HINT = 'It needs the extension.';
  ELSIF fault IS NOT NULL THEN
    RAISE 'format %', fault USING ERRCODE = 'invalid_parameter_value';
  END IF;
END $$;

-- A format with no * fixes the length, and one with a * sets a least length.
CREATE FUNCTION shortcode._apply_format(INOUT settings jsonb, changes jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  picture text := settings ->> 'format';
  marks integer := length(picture) - length(replace(picture, '#', ''));
  grows boolean := strpos(picture, '*') > 0;
  key text;
  size numeric;
BEGIN
  PERFORM shortcode._check_format(picture, shortcode._symbols(settings ->> 'alphabet'));
  FOREACH key IN ARRAY ARRAY['min_length', 'max_length'] LOOP
    size := settings -> key;
    CONTINUE WHEN size = marks OR grows AND size > marks;
    IF changes ->> key IS NOT NULL AND (NOT grows OR key = 'max_length') THEN
      RAISE '% is %, but the format has % symbols', key, size, marks
        USING ERRCODE = 'invalid_parameter_value';
    END IF;
    settings := settings || jsonb_build_object(key, marks);
  END LOOP;
END $$;

CREATE FUNCTION shortcode._check_alias_pattern(pattern text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF pattern ~ '^(\(\?[a-z]*[beq]|\*\*\*)' THEN
    RAISE 'alias_pattern cannot switch to another kind of expression'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  PERFORM '' ~ pattern, '' ~ shortcode._anchor(pattern);
EXCEPTION WHEN invalid_regular_expression THEN
  RAISE 'alias_pattern: %', SQLERRM USING ERRCODE = 'invalid_parameter_value';
END $$;

CREATE FUNCTION shortcode._check_ranges(settings jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  min_length numeric := settings -> 'min_length';
  max_length numeric := settings -> 'max_length';
  max_fill numeric := settings -> 'max_fill';
  max_attempts numeric := settings -> 'max_attempts';
  schemes text[] := shortcode._text_array(settings -> 'schemes');
  fault text := CASE
    WHEN min_length NOT BETWEEN 1 AND 255 OR scale(min_length) > 0 THEN
      'min_length must be a whole number from 1 to 255'
    WHEN max_length NOT BETWEEN min_length AND 255 OR scale(max_length) > 0 THEN
      'max_length must be a whole number from min_length to 255'
    WHEN max_fill <= 0 OR max_fill > 1 THEN
      'max_fill must be above 0 and at most 1'
    WHEN max_attempts NOT BETWEEN 1 AND 1000000 OR scale(max_attempts) > 0 THEN
      'max_attempts must be a whole number from 1 to 1000000'
    WHEN settings -> 'reserved' ? '' THEN 'reserved cannot have an empty word'
    WHEN settings -> 'blocked' ? '' THEN 'blocked cannot have an empty word'
    WHEN schemes = '{}' OR EXISTS (SELECT FROM unnest(schemes) AS scheme
                                   WHERE scheme !~ '^([a-z][a-z0-9+.-]*|\*)$') THEN
      'schemes must list one or more URL schemes, such as "https"'
  END;
BEGIN
  IF fault IS NOT NULL THEN
    RAISE '%', fault USING ERRCODE = 'invalid_parameter_value';
  END IF;
END $$;

-- Checks the changes, and gives the settings with them.
CREATE FUNCTION shortcode._apply_changes(INOUT settings jsonb, changes jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  defaults CONSTANT jsonb := shortcode._default_settings();
  key text;
  value jsonb;
BEGIN
  IF changes IS NULL THEN
    PERFORM shortcode._refuse_null('settings');
  ELSIF jsonb_typeof(changes) <> 'object' THEN
    RAISE 'settings must be a JSON object' USING ERRCODE = 'invalid_parameter_value';
  END IF;
  -- The lengths that a format has fixed go with that format.
  IF strpos(settings ->> 'format', '*') = 0 THEN
    settings := settings || jsonb_build_object('min_length', defaults -> 'min_length',
                                               'max_length', defaults -> 'max_length');
  END IF;
  FOR key, value IN SELECT * FROM jsonb_each(changes) LOOP
    value := shortcode._read_setting(key, value);
    CONTINUE WHEN value IS NULL OR key IN ('target', 'code_column');
    settings := settings || jsonb_build_object(key, value);
  END LOOP;
  IF settings ? 'blocked' AND settings -> 'blocked' = to_jsonb(shortcode.default_blocked()) THEN
    settings := settings - 'blocked';
  END IF;

  PERFORM shortcode._check_alphabet(settings ->> 'alphabet');
  PERFORM shortcode._check_alias_pattern(settings ->> 'alias_pattern');
  IF settings ->> 'format' IS NOT NULL THEN
    settings := shortcode._apply_format(settings, changes);
  END IF;
  PERFORM shortcode._check_ranges(settings);
END $$;

CREATE FUNCTION shortcode._raise_result(result bigint[]) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'result' USING ERRCODE = 'SC000', DETAIL = result::text;
END $$;

-- Runs a query that gives one array, with only the rights of the table's owner. Even planning it
-- can call that role's functions, in an index or a policy. SET ROLE would not do, since such a
-- function can reset it. REFRESH runs as the view's owner and forbids that. The result comes back
-- in an error, which undoes the view and whatever else was done.
CREATE FUNCTION shortcode._query_as_owner(target regclass, query text, OUT result bigint[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  relation pg_class;
  view_name text;
  detail text;
BEGIN
  SELECT * INTO relation FROM pg_class WHERE oid = target;
  IF pg_get_userbyid(relation.relowner) = current_user THEN
    EXECUTE query INTO result;
    RETURN;
  END IF;
  view_name := format('%s.%I', relation.relnamespace::regnamespace, gen_random_uuid());
  BEGIN
    EXECUTE format('CREATE MATERIALIZED VIEW %s AS SELECT shortcode._raise_result((%s))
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

-- Checks the settings against the table.
CREATE FUNCTION shortcode._check_fitness(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  min_length integer := space.settings -> 'min_length';
  picture text := space.settings ->> 'format';
BEGIN
  IF space.lower_collation IS NOT NULL
     AND shortcode._has_both_cases(shortcode._symbols(space.settings ->> 'alphabet')) THEN
    RAISE 'alphabet has both cases, but table % ignores case', space.target
      USING ERRCODE = 'invalid_parameter_value';
  ELSIF space.max_length < min_length THEN
    RAISE '% more than column "%" can hold',
      coalesce('format takes ' || min_length + shortcode._extra_size(picture) || ' characters,',
               'min_length is'), space.code_column
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  IF (space.settings -> 'guard')::boolean THEN
    PERFORM shortcode._check_fillable(space, 'guard');
  END IF;
END $$;
