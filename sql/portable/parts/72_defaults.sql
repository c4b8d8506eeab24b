
---- What a space decides for itself, from its table and the session

-- A table has no URLs unless it has a column "url", or a text column that seems to hold them.
CREATE FUNCTION shortcode._decide_urls(INOUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  likely name;
BEGIN
  SELECT attname INTO likely FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  WHERE attrelid = space.target AND attnum > 0 AND (attname = 'url'
    OR attname <> space.code_column AND typcategory = 'S' AND shortcode._bare_name(attname) IN (
      SELECT shortcode._bare_name(header) FROM unnest(ARRAY[
        @URLCOLUMNS@
      ]) AS header))
  ORDER BY attname <> 'url', attnum;
  IF NOT FOUND THEN
    space.settings := space.settings || '{"url_column": null}';
  ELSIF likely <> 'url' THEN
    RAISE 'table % has no column "url", but column "%" may hold its URLs', space.target, likely
      USING ERRCODE = 'undefined_column',
            HINT = format(
              'If it does, give shortcode.define_space "url_column": %s. Otherwise give '
              '"url_column": null.', to_json(likely));
  END IF;
END $$;

-- The three settings of length that a new space has after these changes. A code with no URL is
-- itself the secret, so at most one guess in a billion may hit one, even among a million codes.
CREATE FUNCTION shortcode._usual_length(space shortcode._space, changes jsonb, OUT usual jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  given jsonb := jsonb_strip_nulls(changes);
  picture text := space.settings ->> 'format';
  symbols text := shortcode._symbols(space.settings ->> 'alphabet');
  room integer := greatest(shortcode._room(space.target, space.code_column, space.settings), 1);
  size numeric := 1;
BEGIN
  SELECT jsonb_object_agg(key, coalesce(given -> key, shortcode._default_settings() -> key))
  INTO usual
  FROM unnest('{min_length,max_length,max_fill}'::text[]) AS key;
  IF picture IS NOT NULL THEN
    usual := shortcode._apply_format(space.settings || usual, given);
    usual := jsonb_build_object('min_length', usual -> 'min_length',
                                'max_length', usual -> 'max_length',
                                'max_fill', usual -> 'max_fill');
  END IF;
  IF space.settings ->> 'url_column' IS NOT NULL OR given ?| '{max_length,max_fill}'
     OR strpos(picture, '*') = 0 THEN
    RETURN;
  -- PINs are deleted and issued again, so their number says nothing about how full the space is.
  ELSIF picture IS NULL AND symbols ~ '^[0-9]+$' THEN
    size := coalesce((given -> 'min_length')::numeric,
                     least((usual -> 'min_length')::numeric, room));
    usual := usual || jsonb_build_object('min_length', size, 'max_length', size);
  ELSIF NOT given ? 'min_length' THEN
    WHILE size < room AND length(symbols) ^ size < 1e15 LOOP
      size := size + 1;
    END LOOP;
    size := greatest(size, length(picture) - length(replace(picture, '#', '')));
    usual := usual || jsonb_build_object('min_length', size, 'max_fill', 1e-9, 'max_length',
      CASE WHEN size > (usual -> 'max_length')::numeric THEN '255' ELSE usual -> 'max_length' END);
  END IF;
END $$;

-- For a space that exists. JSON null restores the length that it would have chosen, and a length
-- that it did choose gives way to one that is given.
CREATE FUNCTION shortcode._revise_length(space shortcode._space, old_settings jsonb, changes jsonb,
                                         OUT settings jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  usual jsonb;
BEGIN
  settings := space.settings;
  IF NOT old_settings ? 'finds_times' OR settings ->> 'url_column' IS NOT NULL THEN
    RETURN;
  END IF;
  SELECT settings || coalesce(jsonb_object_agg(key, value), '{}') INTO settings
  FROM jsonb_each(shortcode._usual_length(space, changes)) WHERE changes -> key = 'null';
  usual := shortcode._usual_length(space, '{}');
  IF NOT changes ? 'max_length' AND old_settings -> 'min_length' = old_settings -> 'max_length'
     AND usual -> 'min_length' = usual -> 'max_length' THEN
    settings := settings || jsonb_build_object('max_length', settings -> 'min_length');
  ELSIF NOT changes ? 'min_length' AND old_settings -> 'min_length' = usual -> 'min_length' THEN
    settings := settings || jsonb_build_object('min_length',
                                               least(settings -> 'min_length',
                                                     settings -> 'max_length'));
  END IF;
END $$;

-- Decides whether the space finds its columns by their names, and in which zone it reads their
-- times.
CREATE FUNCTION shortcode._decide_liveness(INOUT settings jsonb, changes jsonb, is_new boolean)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  zone text := current_setting('timezone');
BEGIN
  IF is_new THEN
    settings := settings || '{"finds_times": true, "finds_flags": true}';
  -- An older space that is given rules goes by those alone, since its migrations may be run again.
  ELSIF changes ? 'live_when' AND NOT settings @> '{"finds_flags": true}' THEN
    settings := settings
      || jsonb_build_object('finds_flags', changes -> 'live_when' IN ('null', '{}'));
  END IF;
  IF changes ->> 'time_zone' IS NOT NULL THEN
    settings := settings || '{"zone_given": true}';
  ELSIF is_new OR changes ? 'time_zone' THEN
    settings := settings - 'zone_given'
      || jsonb_build_object('time_zone',
                            CASE WHEN shortcode._is_utc(zone) THEN 'UTC' ELSE zone END);
  END IF;
END $$;

-- Citus cannot distribute a table that has triggers, and any table may be distributed later.
CREATE FUNCTION shortcode._has_citus() RETURNS boolean STABLE SET search_path = pg_catalog, pg_temp
RETURN EXISTS (SELECT FROM pg_extension WHERE extname = 'citus');

-- The other spaces whose guards are on this space's column.
CREATE FUNCTION shortcode._other_guards(space shortcode._space) RETURNS SETOF text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT other.name
  FROM pg_trigger, shortcode._locate(convert_from(rtrim(tgargs, '\x00'), 'UTF8')) AS other
  WHERE tgrelid = space.target AND tgfoid = 'shortcode._guard'::regproc AND tgnargs = 1
    AND other.name <> space.name AND other.code_column = space.code_column;
END $$;

-- In a table with no URLs, NULL may mean that a row is not shared.
CREATE FUNCTION shortcode._gets_guard_by_default(space shortcode._space) RETURNS boolean
SET search_path = pg_catalog, pg_temp
RETURN (space.url_column IS NOT NULL OR space.settings @> '{"aliases": false}' OR EXISTS (
         SELECT FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
         WHERE attrelid = space.target AND attname = space.code_column
           AND (attnotnull OR typnotnull)))
   AND NOT shortcode._has_citus() AND shortcode._obstacle_to_guard(space) IS NULL
   AND NOT EXISTS (SELECT FROM shortcode._other_guards(space));

CREATE FUNCTION shortcode._gets_history_by_default(space shortcode._space) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN space.url_column IS NOT NULL AND NOT shortcode._has_citus()
   AND shortcode._obstacle_to_history(space, 'retire') IS NULL;

-- For an inspected space. It decides what a new space is not told, and what is given as JSON null.
CREATE FUNCTION shortcode._decide_protection(space shortcode._space, changes jsonb, is_new boolean,
                                             OUT settings jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  settings := space.settings;
  IF is_new OR changes ? 'guard' THEN
    settings := settings || jsonb_build_object('guard_given', changes ->> 'guard' IS NOT NULL);
  END IF;
  IF (is_new OR changes ? 'guard') AND changes ->> 'guard' IS NULL
     OR changes @> '{"aliases": false}' AND NOT settings @> '{"guard_given": true}'
        AND NOT settings @> '{"guard": true}' THEN
    settings := settings || jsonb_build_object('guard', shortcode._gets_guard_by_default(space));
  END IF;
  IF (is_new OR changes ? 'history') AND changes ->> 'history' IS NULL THEN
    settings := settings || jsonb_build_object('history',
      CASE WHEN shortcode._gets_history_by_default(space) THEN 'retire' ELSE 'none' END);
  END IF;
END $$;

CREATE FUNCTION shortcode._announce(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  expiry record := shortcode._time_column(space, 'expires_column');
  start record := shortcode._time_column(space, 'starts_column');
  size integer := (space.settings -> 'min_length')::integer
                  + width_bucket(space.counted_at, space.length_ends);
BEGIN
  RAISE NOTICE 'space "%" has its codes in column "%" of table %, %.% New codes have % symbols%. '
    'The guard is %, and the history is "%".', space.name, space.code_column, space.target,
    coalesce('and its URLs in "' || space.url_column || '"', 'and has no URLs'),
    coalesce(nullif(concat(
      ' Codes expire at "' || expiry.column_name || '".',
      ' Codes start at "' || start.column_name || '".',
      ' Rows are switched off by "'
        || nullif(array_to_string(space.flag_columns, '", "'), '') || '".',
      CASE WHEN 'timestamptz'::regtype <> ANY (ARRAY[expiry.base_type, start.base_type])
           THEN format(' Times are in %s.', space.settings ->> 'time_zone') END), ''),
      ' No column makes a code expire or switches it off.'),
    size, CASE WHEN size < space.max_length THEN ' at first' ELSE '' END,
    CASE WHEN space.settings @> '{"guard": true}' THEN 'on' ELSE 'off' END,
    space.settings ->> 'history';
END $$;
