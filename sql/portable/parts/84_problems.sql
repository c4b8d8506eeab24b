
---- The view of what needs attention
--
-- It runs with its reader's rights, on every role's spaces. So it reads only catalogs and
-- estimates, and evaluates nothing that a user wrote.

CREATE TYPE shortcode._problem AS (problem text, message text, fix text);

CREATE FUNCTION shortcode._may_watch(role name, target regclass, code_column name) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN pg_has_role(role, 'pg_monitor', 'USAGE')
    OR has_column_privilege(role, target, code_column, 'SELECT') IS TRUE;

CREATE FUNCTION shortcode._call_to_define(space shortcode._space, changes jsonb = NULL) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN format('SELECT shortcode.define_space(%L%s);', space.name, ', ' || quote_literal(changes));

-- The table and its partitions.
CREATE FUNCTION shortcode._parts_of(target regclass) RETURNS SETOF regclass
STABLE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
  SELECT target UNION SELECT relid FROM pg_partition_tree(target);
END;

CREATE FUNCTION shortcode._trigger_problems(space shortcode._space) RETURNS SETOF shortcode._problem
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT 'unusable',
    format('the triggers on table %s do not match the settings guard and history', space.target),
    shortcode._call_to_define(space)
  FROM shortcode._trigger_kinds
  WHERE shortcode._wants_trigger(space, kind)
        = (shortcode._trigger_on(space.target, space.name, kind) IS NULL)
  LIMIT 1;

  RETURN QUERY SELECT 'unusable',
    format('a trigger of the guard or the history on table %s is disabled%s', space.target,
           CASE WHEN space.is_partitioned THEN ', at least on one partition' END),
    format('ALTER TABLE %s %s;', space.target,
           string_agg(DISTINCT format('ENABLE TRIGGER %I', tgname), ', '))
  FROM shortcode._trigger_kinds, shortcode._trigger_on(space.target, space.name, kind) AS own,
       shortcode._parts_of(space.target) AS part, pg_trigger
  WHERE tgrelid = part AND tgname = own AND tgenabled IN ('D', 'R')
  HAVING count(*) > 0;

  RETURN QUERY SELECT 'two_guards',
    format(
      'spaces "%s" and "%s" both guard column "%s" of table %s, and only the first fills it. Give '
      'shortcode.define_space "guard": false for one of them.',
      other, space.name, space.code_column, space.target), NULL
  FROM shortcode._other_guards(space) AS other,
       shortcode._trigger_on(space.target, other, 'guard') AS theirs
  WHERE theirs < shortcode._trigger_on(space.target, space.name, 'guard')
  ORDER BY theirs LIMIT 1;
END $$;

CREATE FUNCTION shortcode._registration_problems(space shortcode._space)
RETURNS SETOF shortcode._problem LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  described jsonb;
BEGIN
  IF space.target = shortcode._built_in_table() THEN
    RETURN;
  END IF;
  BEGIN
    described := (substring(obj_description(space.sequence, 'pg_class')
                            FROM '^shortcode space (.*)')::jsonb
                  -> space.name) - 'table_names';
  EXCEPTION WHEN data_exception THEN
    described := NULL;
  END;
  IF NOT EXISTS (SELECT FROM shortcode._settings AS stored
                 WHERE name = space.name AND shortcode._counter_of(stored) = space.sequence) THEN
    RETURN NEXT ('not_registered',
      'the space is known only from the comment on its sequence, so the '
      'comment of another table could contest its name',
      shortcode._call_to_define(space))::shortcode._problem;
  ELSIF described IS DISTINCT FROM space.settings THEN
    RETURN NEXT ('needs_update',
      'the comment on the space''s sequence is missing or has other settings '
      'than the space, so a schema-only dump would not carry the space as it is',
      shortcode._call_to_define(space))::shortcode._problem;
  END IF;
END $$;

-- For a space from before the guard and the history were the defaults, until its owner has decided.
CREATE FUNCTION shortcode._protection_problems(space shortcode._space)
RETURNS SETOF shortcode._problem LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN QUERY SELECT 'unprotected',
    format('%s. To leave it so, give shortcode.define_space %s.', string_agg(risk, ', and '),
           string_agg(format('"%s": %s', setting, refusal), ' and ')),
    shortcode._call_to_define(space, jsonb_object_agg(setting, consent))
  FROM (VALUES
    ('guard', 'true'::jsonb, 'false', 'your own INSERTs and UPDATEs are not checked',
     NOT space.settings @> '{"guard": true}' AND NOT space.settings ? 'guard_given'
     AND shortcode._gets_guard_by_default(space)),
    ('history', '"retire"', '"none"', 'a deleted code can come to lead to another row',
     NOT space.settings ? 'history' AND shortcode._gets_history_by_default(space))
  ) AS offers (setting, consent, refusal, risk, is_lacking)
  WHERE is_lacking HAVING count(*) > 0;
END $$;

-- For columns that the space does not find by their names, and for times whose zone is in doubt.
CREATE FUNCTION shortcode._liveness_problems(space shortcode._space)
RETURNS SETOF shortcode._problem LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  rules CONSTANT jsonb := nullif(nullif(space.settings -> 'live_when', 'null'), '{}');
  flags CONSTANT jsonb := shortcode._usual_flags(space);
BEGIN
  RETURN QUERY SELECT 'unprotected',
    format(
      'lookups call a row live whatever it has in %s. To leave it so, give '
      'shortcode.define_space %s.',
      string_agg(columns, ', '), string_agg(format('"%s": %s', setting, refusal), ', ')),
    shortcode._call_to_define(space, jsonb_object_agg(setting, consent))
  FROM (
    SELECT 'live_when', coalesce(rules || flags, '{}'), coalesce(rules, 'null'),
           string_agg(quote_ident(flag), ', ')
    FROM jsonb_object_keys(flags) AS flag
    WHERE NOT space.settings ? 'finds_flags' HAVING count(*) > 0
    UNION ALL
    (SELECT DISTINCT ON (key) key, to_jsonb(column_name), 'null', quote_ident(column_name)
     FROM (VALUES ('expires_column', 'expiry'), ('starts_column', 'start')) AS times (key, meaning)
     JOIN shortcode._usual_columns(space) USING (meaning)
     WHERE NOT space.settings ? key AND (shortcode._time_column(space, key)).column_name IS NULL
     ORDER BY key, rank)
  ) AS offers (setting, consent, refusal, columns)
  HAVING count(*) > 0;

  RETURN QUERY SELECT 'time_without_zone',
    format(
      'column "%s" of table %s has no time zone, and is read in %s, though most ORMs write it in '
      'UTC. Say which zone it is in, as in: %s', column_name, space.target,
      coalesce(space.settings ->> 'time_zone', current_setting('timezone')),
      shortcode._call_to_define(space, '{"time_zone": "UTC"}')), NULL
  FROM shortcode._time_in_doubt(space) AS column_name WHERE column_name IS NOT NULL;
END $$;

-- A table that has never been vacuumed or analysed has no count in the catalog.
CREATE FUNCTION shortcode._estimate_rows(relation regclass) RETURNS numeric
STABLE SET search_path = pg_catalog, pg_temp
RETURN (SELECT coalesce(sum(CASE WHEN reltuples >= 0 THEN reltuples::numeric
                                 ELSE pg_stat_get_live_tuples(oid) END), 0)
        FROM shortcode._parts_of(relation) AS part JOIN pg_class ON oid = part
        WHERE relkind <> 'p');

-- The number of former codes in the scope that has the most.
CREATE FUNCTION shortcode._count_former(caller shortcode._caller, space_name text) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  found_space shortcode._space := shortcode._locate(space_name);
BEGIN
  IF shortcode._may_watch(shortcode._role_of(caller), found_space.target, found_space.code_column)
     IS NOT TRUE THEN
    PERFORM shortcode._deny(found_space.target);
  END IF;
  RETURN coalesce((SELECT count(*) FROM shortcode._history WHERE space = space_name
                   GROUP BY scope ORDER BY 1 DESC LIMIT 1), 0);
END $$;

CREATE FUNCTION shortcode._room_problems(space shortcode._space) RETURNS SETOF shortcode._problem
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  nearly_full CONSTANT numeric := 0.8;
  capacity CONSTANT numeric := length(space.symbols)::numeric ^ space.max_length;
  -- A row outside a partial index holds no code.
  rows CONSTANT numeric := shortcode._estimate_rows(
    CASE WHEN space.statements ? 'condition' THEN space.index_id ELSE space.target END);
  shorter CONSTANT numeric := coalesce(
    (SELECT max(ticket)
     FROM unnest(shortcode._length_ends(space.settings, space.max_length)) AS ticket), 0);
  share numeric := 1;  -- of the fullest scope; NULL if the reader may not see the statistics
  taken numeric;
  unbounded shortcode._space := space;
BEGIN
  IF space.scope_column IS NOT NULL THEN
    SELECT greatest(null_frac, most_common_freqs[1]) INTO share FROM pg_stats, pg_class
    WHERE pg_class.oid = space.target AND quote_ident(schemaname) = relnamespace::regnamespace::text
      AND tablename = relname AND attname = space.scope_column AND inherited = space.is_partitioned;
  END IF;
  taken := rows * coalesce(share, 0) - shorter;
  -- Former codes are counted only if there may be enough of them to matter.
  IF space.history_folding IS NOT NULL
     AND taken + shortcode._estimate_rows('shortcode._history') > capacity * nearly_full THEN
    taken := taken + shortcode._count_former(shortcode._me(), space.name);
  END IF;
  IF taken > capacity * nearly_full THEN
    RETURN NEXT ('nearly_full', format(
      'about %s%% of the codes of the last length, %s, are taken. Allow '
      'longer codes, or delete rows and free their codes.',
      round(100 * least(taken / capacity, 1)), space.max_length), NULL)::shortcode._problem;
  END IF;

  taken := greatest(rows * coalesce(share, 1), 1);
  unbounded.max_length := 255;
  unbounded.occupied := '{}';
  RETURN QUERY SELECT 'may_clash',
    format(
      'row security may hide rows of table %s from the guard, so up to 1 in %s of its INSERTs may '
      'fail with 23505. Allow codes of %s symbols, or use insert_link or shortcode.insert_row, '
      'which try again.', space.target, greatest(round(capacity / taken), 1), needed), NULL
  FROM pg_class, shortcode._blind_length(unbounded, taken::bigint) AS needed
  WHERE oid = space.target AND relrowsecurity AND space.settings @> '{"guard": true}'
    AND space.max_length < needed AND NOT shortcode._owner_can_probe(space);
END $$;

-- For a space that _locate has found. It raises the error that calls would get.
CREATE FUNCTION shortcode._problems_of(space shortcode._space) RETURNS SETOF shortcode._problem
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  recalled CONSTANT shortcode._space := shortcode._recall(space.name);
BEGIN
  -- Unlike an inspection, the layout needs no right on the schemas of the table's types.
  IF recalled.column_facts = ARRAY(SELECT facts FROM shortcode._column_facts(space.target)) THEN
    space := recalled;
  ELSE
    -- Anyone can write a comment with lengths that would keep an inspection busy for hours.
    PERFORM shortcode._check_ranges(space.settings);
    space := shortcode._inspect_afresh(space, renews => false);
  END IF;
  PERFORM shortcode._raise(space.statements -> 'fault');
  RETURN QUERY SELECT * FROM shortcode._trigger_problems(space)
    UNION ALL SELECT * FROM shortcode._registration_problems(space)
    UNION ALL SELECT * FROM shortcode._protection_problems(space)
    UNION ALL SELECT * FROM shortcode._liveness_problems(space)
    UNION ALL SELECT * FROM shortcode._room_problems(space);
END $$;

-- Looks at a space, or else at one of its triggers, and turns an error into a row. An error also
-- ends a look that went well, because that releases its locks.
CREATE FUNCTION shortcode._look_at(space_name text, trigger_table regclass = NULL,
                                   trigger_name name = NULL)
RETURNS SETOF shortcode._problem LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space;
  is_located boolean := false;
  detail text;
  hint text;
  fix text;
BEGIN
  space := shortcode._locate(space_name);
  is_located := true;
  IF trigger_table IS NOT NULL THEN
    PERFORM shortcode._has_work(space, space_name, trigger_table, trigger_name);
  ELSIF space.name IS NOT NULL THEN
    IF shortcode._may_watch(current_user, space.target, space.code_column) THEN
      RETURN QUERY SELECT * FROM shortcode._problems_of(space);
    END IF;
  -- Any other space ends with its table, but calls that name no space still need this one.
  ELSIF space_name = 'links'
        AND EXISTS (SELECT FROM shortcode._settings WHERE name = space_name AND sequence <> '-')
        AND (pg_has_role('pg_monitor', 'USAGE')
             OR pg_has_role(shortcode._keeper_of_links(), 'USAGE')) THEN
    PERFORM shortcode._open_afresh(space_name, false);
  END IF;
  RAISE SQLSTATE 'SC000';
EXCEPTION
  WHEN SQLSTATE 'SC000' THEN
    RETURN;
  WHEN lock_not_available OR transaction_rollback THEN
    RAISE;
  WHEN OTHERS THEN
    IF NOT is_located AND (trigger_table IS NOT NULL OR NOT EXISTS (
      SELECT FROM shortcode._claims(space_name)
      WHERE shortcode._may_watch(current_user, target, code_column))) THEN
      RETURN;
    END IF;
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
    -- The other statements that hints give need a decision, or more settings.
    fix := substring(hint FROM '^Run: (CREATE UNIQUE INDEX .*)');
    RETURN NEXT ('unusable', concat_ws(' ', SQLERRM || '.', nullif(detail, ''),
      CASE WHEN fix IS NULL THEN nullif(hint, '') END), fix)::shortcode._problem;
END $$;

CREATE FUNCTION shortcode._list_problems()
RETURNS TABLE (space text, problem text, message text, fix text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET jit = off AS $$
BEGIN
  RETURN QUERY SELECT name, seen.*
  FROM (SELECT * FROM shortcode._space_names() AS name
        WHERE name IS NOT NULL ORDER BY name COLLATE "C")
         AS names, shortcode._look_at(name) AS seen;
  -- The built-in table keeps its triggers when its space is on another table.
  RETURN QUERY SELECT name, seen.*
  FROM (SELECT convert_from(rtrim(tgargs, decode('00', 'hex')), 'UTF8') AS name, tgrelid,
               min(tgname::text) AS tgname
        FROM pg_trigger
        WHERE tgfoid IN ('shortcode._guard'::regproc, 'shortcode._keep_history'::regproc)
          AND tgnargs = 1 AND tgparentid = 0
          AND tgrelid IS DISTINCT FROM shortcode._built_in_table()
          AND (pg_has_role('pg_monitor', 'USAGE') OR has_table_privilege(tgrelid, 'SELECT'))
        GROUP BY tgargs, tgrelid) AS triggers,
       shortcode._look_at(name, tgrelid, tgname::name) AS seen;
END $$;

CREATE OR REPLACE VIEW shortcode.problems AS
SELECT space, CASE problem WHEN 'unusable' THEN 'error' ELSE 'warning' END AS severity,
       problem, message, fix
FROM shortcode._list_problems();
