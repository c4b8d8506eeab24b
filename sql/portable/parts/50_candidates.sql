
---- Choosing codes that are free

-- Those of the codes that the caller cannot see in the table, in their order.
CREATE FUNCTION shortcode._unstored(space shortcode._space, scope shortcode._scope, codes text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  -- OFFSET 0 keeps the planner to one look into the index for each code.
  RETURN shortcode._run(space.caller_path,
    format('SELECT candidate FROM pg_catalog.unnest($2) AS candidates (candidate)
            WHERE NOT EXISTS (SELECT %s %s %s OFFSET 0)',
           shortcode._rows_with_code(space, 'candidates.candidate'), scope.condition,
           shortcode._in_index(space)),
    scope.value, codes);
END $$;

CREATE FUNCTION shortcode._can_probe(space shortcode._space, scope shortcode._scope)
RETURNS boolean STABLE
RETURN NOT (space).skips_probes
   AND has_column_privilege((space).target, (space).code_column, 'SELECT')
   AND ((space).scope_column IS NULL OR (scope).condition IS NOT NULL
        AND has_column_privilege((space).target, (space).scope_column, 'SELECT'));

-- Those of the codes that seem free. The table comes first, so that a code whose row is deleted
-- meanwhile is in the history by the time that is read.
CREATE FUNCTION shortcode._untaken(space shortcode._space, scope shortcode._scope,
                                   INOUT codes text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  former text[];
BEGIN
  IF shortcode._can_probe(space, scope) THEN
    codes := shortcode._unstored(space, scope, codes);
  END IF;
  IF space.history_folding IS NOT NULL AND NOT space.skips_probes THEN
    former := ARRAY(
      SELECT typed FROM shortcode._find_former(shortcode._me(), space.name, scope.key, codes));
  END IF;
  IF former <> '{}' THEN
    codes := ARRAY(SELECT code FROM unnest(codes) AS code
                   WHERE code NOT IN (SELECT unnest(former)));
  END IF;
END $$;

-- When draws keep clashing at the last length, and that is small: any code that is free.
CREATE FUNCTION shortcode._sweep(space shortcode._space, scope shortcode._scope, excluded text[])
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := space.symbols;
  draws text[] := '{""}';
  codes text[] := '{}';
BEGIN
  IF length(symbols)::numeric ^ space.max_length <= 2 ^ 16 THEN
    FOR size IN 1 .. space.max_length LOOP
      draws := ARRAY(SELECT start || symbol
                     FROM unnest(draws) AS start, string_to_table(symbols, NULL) AS symbol);
      CONTINUE WHEN size < (space.settings -> 'min_length')::integer;
      codes := codes || shortcode._make_codes(space.settings,
        shortcode._fragments(space.name, space.settings), draws);
    END LOOP;
    codes := ARRAY(SELECT unnest(codes) EXCEPT SELECT unnest(excluded));
    codes := shortcode._untaken(space, scope, codes);
  END IF;
  IF codes = '{}' THEN
    RAISE 'space "%" is full, or too full to find a free code', space.name
      USING ERRCODE = 'sequence_generator_limit_exceeded',
            HINT = CASE WHEN strpos(space.settings ->> 'format', '*') = 0
              THEN 'Use another space with a longer format, or delete rows to free their codes.'
              ELSE 'Raise max_length or max_attempts, or delete rows to free their codes.' END;
  END IF;
  RETURN (SELECT code FROM unnest(codes) AS code ORDER BY gen_random_uuid() LIMIT 1);
END $$;

-- For the installer: the length to try after these clashes, or NULL when it is time to sweep. Five
-- clashes in a row end a length.
CREATE FUNCTION shortcode._length_after(space shortcode._space, clashed text[],
                                        keeps_lastval boolean)
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  clashes integer := cardinality(clashed);
  extra_size integer := coalesce(shortcode._extra_size(space.settings ->> 'format'), 0);
  size integer := length(clashed[clashes]) - extra_size;
BEGIN
  IF length(clashed[clashes + 1 - (space.settings -> 'max_attempts')::integer]) - extra_size
     = space.max_length THEN
    RETURN NULL;
  ELSIF size < space.max_length AND length(clashed[clashes - 4]) = length(clashed[clashes]) THEN
    RETURN shortcode._outgrow(space, size, keeps_lastval);
  END IF;
  RETURN size;
END $$;

-- The next code to try for a row, given the codes that have clashed for it, or NULL when it is time
-- to sweep. The guard and next_code cannot retry their row, so they pass scope_key, and then no
-- former code is drawn. With is_blind, the code is long enough to need no look into the table.
CREATE FUNCTION shortcode._propose(caller shortcode._caller, space shortcode._space, clashed text[],
                                   scope_key text = NULL, is_blind boolean = false)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
#variable_conflict use_variable
DECLARE
  role name := shortcode._role_of(caller);
  ticket bigint;
  size integer;
  code text;
BEGIN
  -- The caller's word counts for how codes look, but not for whose counter and history these are.
  PERFORM FROM shortcode._settings
  WHERE name = space.name AND sequence_id = space.sequence AND table_id = space.target
    AND sequence_id::regclass::text = sequence
    AND has_any_column_privilege(role, table_id, 'INSERT');
  IF NOT FOUND THEN
    space := shortcode._open_to_fill(caller, space.name);
  END IF;
  LOOP
    IF clashed IS NULL THEN
      ticket := shortcode._next_ticket(space.sequence, scope_key IS NOT NULL);
      size := greatest(
        (space.settings -> 'min_length')::integer
          + width_bucket(ticket, shortcode._ends_for(ticket, space)),
        CASE WHEN is_blind THEN shortcode._blind_length(space, ticket) END);
    ELSE
      size := shortcode._length_after(space, clashed, scope_key IS NOT NULL);
    END IF;

    -- One draw nearly always does. Otherwise _draw insists, and the word lists may rule out a
    -- length.
    code := shortcode._random_symbols(space.symbols, size);
    code := CASE WHEN octet_length(code) = size THEN (shortcode._make_codes(
      space.settings, shortcode._fragments(space.name, space.settings), ARRAY[code]))[1] END;
    WHILE code IS NULL AND size <= space.max_length LOOP
      code := (shortcode._draw(space.settings, shortcode._fragments(space.name, space.settings),
                               size, 1))[1];
      size := size + 1;
    END LOOP;

    EXIT WHEN scope_key IS NULL OR space.history_folding IS NULL;
    PERFORM FROM shortcode._history AS entry
    WHERE entry.space = space.name AND entry.scope = scope_key
      AND entry.folded = shortcode._fold_code(code, space.history_folding);
    EXIT WHEN NOT FOUND;
    clashed := clashed || code;
  END LOOP;
  RETURN code;
END $$;

-- A code that is in neither the table nor the history, as far as the caller can see.
CREATE FUNCTION shortcode._free_code(space shortcode._space, scope shortcode._scope,
                                     is_blind boolean, excluded text[] = NULL)
RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  clashed pg_catalog.text[];
  code pg_catalog.text;
  status pg_catalog.text;
BEGIN
  LOOP
    code := shortcode._propose(shortcode._me(), space, clashed, coalesce(scope.key, ''), is_blind);
    IF code IS NULL THEN
      RETURN shortcode._sweep(space, scope, pg_catalog.array_cat(excluded, clashed));
    ELSIF shortcode._can_probe(space, scope) THEN
      EXECUTE pg_catalog.concat(space.statements OPERATOR(pg_catalog.->>) 'code', scope.condition,
                                shortcode._in_index(space))
      INTO status USING scope.value, code;
    END IF;
    EXIT WHEN status IS NULL AND pg_catalog.array_position(excluded, code) IS NULL;
    clashed := pg_catalog.array_append(clashed, code);
  END LOOP;
  RETURN code;
END $$;

-- Whether the installer may look for codes that the caller cannot see. It must own the table and
-- its partitions, or it would run another role's code. In a space that cannot grow, the codes that
-- are never drawn would give away those of another scope.
CREATE FUNCTION shortcode._owner_can_probe(space shortcode._space) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (space.scope_column IS NULL
          OR space.max_length > (space.settings -> 'min_length')::integer)
     AND EXISTS (
       SELECT FROM pg_class JOIN pg_roles ON pg_roles.oid = relowner
       WHERE pg_class.oid = space.target
         AND (NOT (relrowsecurity AND relforcerowsecurity) OR rolsuper OR rolbypassrls)
         AND relowner = (SELECT proowner FROM pg_proc
                          WHERE oid = 'shortcode._take_tickets'::regproc)
         AND (NOT space.is_partitioned OR relowner = ALL (
           SELECT part.relowner FROM pg_partition_tree(space.target)
           JOIN pg_class AS part ON part.oid = relid)));
END $$;

-- NULL if the installer may not look either.
CREATE FUNCTION shortcode._free_code_as_owner(caller shortcode._caller, space_name text,
                                              scope_value text)
RETURNS text LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space := shortcode._open_to_fill(caller, space_name);
BEGIN
  IF NOT shortcode._owner_can_probe(space) THEN
    RETURN NULL;
  ELSIF space.column_facts <> ARRAY(SELECT facts FROM shortcode._column_facts(space.target)) THEN
    space := shortcode._open_afresh(space_name, true);
  END IF;
  space.caller_path := current_setting('search_path');
  RETURN shortcode._free_code(
    space,
    CASE WHEN space.scope_column IS NOT NULL THEN shortcode._scope_of(space, scope_value) END,
    false);
END $$;

-- For a row that someone else's statement writes. A caller who cannot see every row asks the
-- table's owner, or else takes a long code.
CREATE FUNCTION shortcode._early_code(space shortcode._space, scope shortcode._scope)
RETURNS text VOLATILE
RETURN CASE WHEN shortcode._can_probe(space, scope) AND NOT row_security_active((space).target)
            THEN shortcode._free_code(space, scope, false)
            ELSE coalesce(shortcode._free_code_as_owner(shortcode._me(), (space).name,
                                                        (scope).value),
                          shortcode._free_code(space, scope, true)) END;

-- _free_code, for a function that has a SET clause.
CREATE FUNCTION shortcode._free_code_as_caller(space shortcode._space, scope shortcode._scope,
                                               excluded text[])
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM set_config('search_path', space.caller_path, true);
  RETURN shortcode._free_code(space, scope, false, excluded);
END $$;

-- Adds up to that many codes of one length to those chosen, so that all differ and none is taken.
-- It gives up after five rounds in a row that find nothing.
CREATE FUNCTION shortcode._add_free_codes(space shortcode._space, scope shortcode._scope,
                                          INOUT chosen text[], size integer, count integer)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  goal integer := cardinality(chosen) + count;
  fresh text[];
  missing integer := count;
  draws bigint := count;
  empty_rounds integer := 0;
BEGIN
  WHILE missing > 0 AND empty_rounds < 5 LOOP
    fresh := shortcode._draw(space.settings, shortcode._fragments(space.name, space.settings),
                             size, draws::integer);
    -- The order of the draws is kept, so that neighbours get unrelated codes.
    fresh := ARRAY(
      SELECT code FROM unnest(chosen || fresh) WITH ORDINALITY AS codes (code, place)
      GROUP BY code HAVING min(place) > cardinality(chosen) ORDER BY min(place));
    fresh := shortcode._untaken(space, scope, fresh);
    empty_rounds := CASE WHEN fresh = '{}' THEN empty_rounds + 1 ELSE 0 END;
    chosen := chosen || fresh[:missing];
    missing := goal - cardinality(chosen);
    -- The next round allows for as many misses as this one had, so that there are few rounds.
    draws := least(2 * missing::bigint * draws / greatest(cardinality(fresh), 1),
                   greatest(missing, 100000));
  END LOOP;
END $$;

-- Like _free_code, for many rows at once.
CREATE FUNCTION shortcode._free_codes(space shortcode._space, scope shortcode._scope, count integer)
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  chosen text[] := '{}';
  tickets integer;
  ticket bigint;
  min_length integer := space.settings -> 'min_length';
  ends bigint[];
  share integer;
BEGIN
  WHILE cardinality(chosen) < count LOOP
    tickets := count - cardinality(chosen);
    ticket := shortcode._take_tickets(shortcode._me(), space.name, tickets);
    ends := shortcode._ends_for(ticket, space);
    WHILE tickets > 0 LOOP
      share := least(tickets, shortcode._tickets_left(ticket, ends));
      chosen := shortcode._add_free_codes(space, scope, chosen,
                                          min_length + width_bucket(ticket, ends), share);
      tickets := tickets - share;
      ticket := ticket + share;
    END LOOP;
    -- Some length is crowded. The search for one code makes the space grow, or finds it full.
    IF cardinality(chosen) < count THEN
      chosen := chosen || shortcode._free_code_as_caller(space, scope, chosen);
    END IF;
  END LOOP;
  RETURN chosen;
END $$;

CREATE FUNCTION shortcode._next_code(space shortcode._space) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.scope_column IS NOT NULL THEN
    RAISE 'next_code cannot know the scope of space "%"', space.name
      USING ERRCODE = 'feature_not_supported', HINT = 'Use the setting guard instead.';
  END IF;
  PERFORM set_config('search_path', space.caller_path, true);
  RETURN shortcode._early_code(space, NULL);
END $$;
