
---- What a table's owner does with its former codes

CREATE FUNCTION shortcode._require_keeper(caller shortcode._caller, space_name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  target regclass := coalesce((shortcode._recall(space_name)).target,
                              (shortcode._locate(space_name)).target);
BEGIN
  IF NOT shortcode._owns(shortcode._role_of(caller), target) THEN
    RAISE 'must be owner of the table of space "%"', left(space_name, 63)
      USING ERRCODE = 'insufficient_privilege';
  END IF;
END $$;

CREATE FUNCTION shortcode._history_of(caller shortcode._caller, space_name text)
RETURNS SETOF shortcode._history
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM shortcode._require_keeper(caller, space_name);
  RETURN QUERY SELECT * FROM shortcode._history WHERE space = space_name;
END $$;

-- Removes some entries, or all if "removed" is NULL, and says how many. Then it adds others. A code
-- that comes to be there twice leads to no row.
CREATE FUNCTION shortcode._edit_history(caller shortcode._caller, space_name text,
  removed shortcode._history[], added shortcode._history[] = NULL, OUT count bigint)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  entry shortcode._history;
  rows bigint;
BEGIN
  PERFORM shortcode._require_keeper(caller, space_name);
  DELETE FROM shortcode._history WHERE space = space_name AND removed IS NULL;
  GET DIAGNOSTICS count = ROW_COUNT;
  FOREACH entry IN ARRAY coalesce(removed, '{}') LOOP
    DELETE FROM shortcode._history
    WHERE space = space_name AND scope = entry.scope AND folded = entry.folded
      AND code = entry.code;
    GET DIAGNOSTICS rows = ROW_COUNT;
    count := count + rows;
  END LOOP;
  FOREACH entry IN ARRAY coalesce(added, '{}') LOOP
    INSERT INTO shortcode._history
    VALUES (space_name, entry.scope, entry.folded, entry.code, entry.moved_to, entry.retired_at,
            entry.is_revoked)
    ON CONFLICT (space, scope, folded) DO UPDATE SET moved_to = NULL;
  END LOOP;
END $$;

-- Serves the view shortcode.history, which does not show how a code was folded.
CREATE OR REPLACE FUNCTION shortcode._free_former_code() RETURNS trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  entry shortcode._history;
  folding name;
BEGIN
  entry.code := OLD.code;
  entry.scope := coalesce('=' || OLD.scope, '');
  FOREACH folding IN ARRAY '{none,ascii,all}'::name[] LOOP
    entry.folded := shortcode._fold_code(OLD.code, folding);
    IF shortcode._edit_history(shortcode._me(), OLD.space, ARRAY[entry]) > 0 THEN
      RETURN OLD;
    END IF;
  END LOOP;
  RETURN NULL;
END $$;

-- The scope that former codes take when their space gets one.
CREATE FUNCTION shortcode._scope_for_former_codes(space shortcode._space) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  key text := (shortcode._query_as_owner(space.target, format(
    'SELECT ARRAY[(shortcode._default_scope(%L)).key]', space)))[1];
BEGIN
  IF key IS NULL THEN
    RAISE 'the former codes of space "%" need a scope', space.name
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = format(
              'Give column "%s" the scope that the old links have as its default. You can '
              'drop the default after this call.', space.scope_column);
  END IF;
  RETURN key;
END $$;

-- The entries whose code, or else whose successor, a row of the table has or lacks.
CREATE FUNCTION shortcode._entries_where(space shortcode._space, test text, field text)
RETURNS shortcode._history[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._query_as_owner(space.target, format(
    'SELECT ARRAY(SELECT entry::text FROM shortcode._history_of(shortcode._me(), %L) AS entry
                  WHERE entry.%I IS NOT NULL AND %s (SELECT %s %s))',
    space.name, field, test, shortcode._rows_with_code(space, 'entry.' || field),
    $sql$AND coalesce('=' || stored.$sql$ || quote_ident(space.scope_column)
      || $sql$, '') COLLATE "C" = entry.scope$sql$));
END $$;

-- Fits the former codes to new settings. Nothing was noted while the history was off, or while the
-- rows were in another table.
CREATE FUNCTION shortcode._carry_history(space shortcode._space, old_settings jsonb) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old_scope name := old_settings ->> 'scope_column';
  was_kept boolean := shortcode._has_history(old_settings);
  entries shortcode._history[];
  new_scope text;
BEGIN
  IF was_kept AND old_scope IS NOT DISTINCT FROM space.scope_column
              AND old_settings -> 'ignore_case' = space.settings -> 'ignore_case'
     OR old_settings IS NOT NULL AND space.history_folding IS NULL
        AND old_scope IS NOT DISTINCT FROM space.scope_column THEN
    RETURN;
  END IF;
  entries := ARRAY(SELECT entry FROM shortcode._history_of(shortcode._me(), space.name) AS entry);
  IF entries = '{}' THEN
    RETURN;
  ELSIF old_settings IS NULL AND shortcode._query_as_owner(space.target, format(
    'SELECT ARRAY(SELECT ''row'' FROM %s LIMIT 1)',
    shortcode._source(space.target, space.is_partitioned))
  ) = '{}' THEN
    PERFORM shortcode._edit_history(shortcode._me(), space.name, NULL);
    RETURN;
  ELSIF old_scope <> space.scope_column AND space.history_folding IS NOT NULL
        AND EXISTS (SELECT FROM pg_attribute
                    WHERE attrelid = space.target AND attname = old_scope) THEN
    RAISE 'scope_column of space "%" cannot change while it has former codes', space.name
      USING ERRCODE = 'feature_not_supported',
            HINT = format('Convert the column in place, or first free the codes with: '
                          'DELETE FROM shortcode.history WHERE space = %L;', space.name);
  END IF;

  IF space.scope_column IS NULL THEN
    new_scope := '';
  ELSIF space.history_folding IS NOT NULL AND EXISTS (SELECT FROM unnest(entries) WHERE scope = '')
        AND (old_settings IS NOT NULL AND old_scope IS NULL OR EXISTS (
          SELECT FROM pg_attribute
          WHERE attrelid = space.target AND attname = space.scope_column AND attnotnull)) THEN
    new_scope := shortcode._scope_for_former_codes(space);
  END IF;
  PERFORM shortcode._edit_history(shortcode._me(), space.name, NULL, ARRAY(
    SELECT ROW(entry.space, CASE WHEN scope = '' OR space.scope_column IS NULL
                                 THEN coalesce(new_scope, scope) ELSE scope END,
               CASE WHEN space.history_folding IS NULL THEN folded
                    ELSE shortcode._fold_code(code, space.history_folding) END,
               code, moved_to, retired_at, is_revoked, NULL)::shortcode._history
    FROM unnest(entries) AS entry));

  IF old_settings IS NULL THEN
    PERFORM shortcode._edit_history(shortcode._me(), space.name,
                                    shortcode._entries_where(space, 'EXISTS', 'code'));
  END IF;
  IF NOT was_kept THEN
    PERFORM shortcode._edit_history(shortcode._me(), space.name, '{}',
                                    shortcode._entries_where(space, 'NOT EXISTS', 'moved_to'));
  END IF;
END $$;
