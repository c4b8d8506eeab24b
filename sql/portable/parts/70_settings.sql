
---- Checking a space's settings

-- The settings that this file acts on. It refuses any other, unless that keeps its default.
CREATE FUNCTION shortcode._offered_settings() RETURNS text[] IMMUTABLE
RETURN '{target, code_column, url_column, expires_column, scope_column, alphabet, min_length,
  max_length, max_fill, max_attempts, reserved, blocked, schemes, ignore_case, alias_pattern, guard,
  format, live_when, starts_column, history, time_zone, aliases}'::text[];

-- What a space notes about how it came about. These are neither given nor shown.
CREATE FUNCTION shortcode._noted_settings() RETURNS text[] IMMUTABLE
RETURN '{finds_times, finds_flags, zone_given, guard_given}'::text[];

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
  others jsonb := space.settings - shortcode._offered_settings() - shortcode._noted_settings()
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

-- PostgreSQL would read "+02" or "UTC+2" as POSIX does, which is two hours behind UTC. The SET
-- clause undoes the trial.
CREATE FUNCTION shortcode._check_zone(zone text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET timezone = 'UTC' AS $$
BEGIN
  PERFORM set_config('timezone', zone, true);
  IF zone = '' OR zone ~ '[0-9+-]' AND zone !~ '^<|[/,]' AND NOT shortcode._is_utc(zone) THEN
    RAISE invalid_parameter_value;
  END IF;
EXCEPTION WHEN invalid_parameter_value THEN
  RAISE 'time_zone "%" is not the name of a time zone', left(zone, 60)
    USING ERRCODE = 'invalid_parameter_value',
          HINT = 'Give a name such as "UTC" or "Europe/Berlin".';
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
                WHEN key IN ('history', 'time_zone', 'aliases') THEN NULL
                WHEN key = ANY (offered) THEN coalesce(default_value, value)
                ELSE default_value END;
  ELSIF value = '""' AND key NOT IN ('format', 'time_zone') THEN
    RAISE '% cannot be empty', key USING ERRCODE = 'invalid_parameter_value';
  ELSIF jsonb_typeof(value) <> kinds ->> key OR value @? 'strict $[*] ? (@.type() != "string")' THEN
    RAISE '% must be a JSON %', key, kinds ->> key USING ERRCODE = 'invalid_parameter_value';
  ELSIF key <> ALL (offered) AND value IS DISTINCT FROM default_value THEN
    RAISE 'the portable shortcode does not offer this value of the setting %', key
      USING ERRCODE = 'feature_not_supported', HINT = 'It needs the extension.';
  ELSIF key = 'history' AND value NOT IN ('"retire"', '"follow"', '"none"') THEN
    RAISE 'history must be "retire", "follow" or "none"' USING ERRCODE = 'invalid_parameter_value';
  ELSIF key = 'time_zone' THEN
    PERFORM shortcode._check_zone(value #>> '{}');
  ELSIF key = 'live_when' AND value @? 'strict $.* ? (@.type() == "object" || @.type() == "array"
          && (@.size() == 0 || exists(@[*] ? (@.type() == "array" || @.type() == "object"))))' THEN
    RAISE 'live_when must give a column a string, a number, a boolean or null, or a list of those'
      USING ERRCODE = 'invalid_parameter_value',
            HINT = 'For any other rule, name a generated column of type boolean.';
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

-- Checks the changes, apart from their ranges, and gives the settings with them.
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
    CONTINUE WHEN key IN ('target', 'code_column');
    settings := CASE WHEN value IS NULL THEN settings - key
                     ELSE settings || jsonb_build_object(key, value) END;
  END LOOP;
  IF settings ? 'blocked' AND settings -> 'blocked' = to_jsonb(shortcode.default_blocked()) THEN
    settings := settings - 'blocked';
  END IF;

  PERFORM shortcode._check_alphabet(settings ->> 'alphabet');
  PERFORM shortcode._check_alias_pattern(settings ->> 'alias_pattern');
  IF settings ->> 'format' IS NOT NULL THEN
    settings := shortcode._apply_format(settings, changes);
  END IF;
  IF settings @> '{"aliases": false}' AND settings ->> 'alias_pattern' IS NOT NULL THEN
    RAISE 'alias_pattern cannot go with "aliases": false' USING ERRCODE = 'feature_not_supported';
  END IF;
END $$;
