
---- Choosing codes

-- The index of the fragments that a space blocks. A space that is known only from its comment has
-- none stored.
CREATE FUNCTION shortcode._fragments(space_name text, settings jsonb) RETURNS jsonb
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF NOT settings ? 'blocked' THEN
    RETURN shortcode._default_fragments();
  END IF;
  RETURN coalesce((SELECT fragments FROM shortcode._settings WHERE name = space_name),
                  shortcode._index_fragments(shortcode._text_array(settings -> 'blocked')));
END $$;

-- Whether a spreadsheet would take a code in lower case for a number, a date or a truth value. The
-- test of its start only spares most codes the slower ones.
CREATE FUNCTION shortcode._looks_like_value(code text) RETURNS boolean IMMUTABLE
RETURN (code COLLATE "C" < 'a' OR strpos(
         'tru fal jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun',
         left(code, 3)) > 0)
   AND code COLLATE "C" ~ ('^(?:true|false|(?:[0-9](?:e|t|am?|pm?|st|nd|rd|th)?|(?:jan|feb|ma[ry]|'
                           'apr|ju[nl]|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)[a-z]*)+)$')
   AND code COLLATE "C" ~ '[0-9]|^true$|^false$';

-- Makes codes from strings of symbols that have one length. It leaves out those that hold a blocked
-- fragment, are reserved, or would not survive a spreadsheet. "fragments" is an argument, and no
-- variable, because assigning it would copy the whole index.
CREATE FUNCTION shortcode._make_codes(settings jsonb, fragments jsonb, draws text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  picture text := shortcode._expand(settings ->> 'format', length(draws[1]));
  reserved jsonb := settings -> 'reserved';
  shortest integer := coalesce((fragments -> '')::integer, 1);
  -- Whoever lists the symbols, as for a PIN, wants all of their codes.
  avoids_values boolean := NOT starts_with(settings ->> 'alphabet', 'symbols:');
  codes text[] := '{}';
  code text;
  folded text;
BEGIN
  <<each_draw>>
  FOREACH code IN ARRAY draws LOOP
    IF strpos(picture, '?') > 0 THEN
      code := code || shortcode._check_symbol(code, shortcode._symbols(settings ->> 'alphabet'));
    END IF;
    folded := shortcode._fold_case(code);
    FOR start IN 1 .. octet_length(code) - shortest + 1 LOOP
      CONTINUE WHEN NOT fragments ? substr(folded, start, shortest);
      FOR size IN shortest .. octet_length(code) - start + 1 LOOP
        EXIT WHEN NOT fragments ? substr(folded, start, size);
        CONTINUE each_draw WHEN (fragments -> substr(folded, start, size))::boolean;
      END LOOP;
    END LOOP;

    IF picture IS NOT NULL THEN
      code := shortcode._fill_in(picture, code);
      folded := shortcode._fold_case(code);
    END IF;
    CONTINUE WHEN reserved ? folded OR avoids_values AND octet_length(code) >= 4
                                       AND shortcode._looks_like_value(folded);
    codes := codes || code;
  END LOOP;
  RETURN codes;
END $$;

-- That many random codes, which need not differ. There are fewer only if the word lists rule out
-- nearly all the codes of the length.
CREATE FUNCTION shortcode._draw(settings jsonb, fragments jsonb, size integer, count integer)
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := shortcode._symbols(settings ->> 'alphabet');
  unused text := '';
  draws text[];
  allowed text[];
  codes text[] := '{}';
  misses integer := 0;
BEGIN
  WHILE cardinality(codes) < count AND misses < 1000 LOOP
    draws := '{}';
    -- After a miss it draws more, so that a strict word list takes few rounds.
    FOR drawn IN 1 .. count - cardinality(codes) + misses LOOP
      WHILE octet_length(unused) < size LOOP
        unused := unused || shortcode._random_symbols(symbols);
      END LOOP;
      draws := draws || left(unused, size);
      unused := substr(unused, size + 1);
    END LOOP;
    allowed := shortcode._make_codes(settings, fragments, draws);
    misses := CASE WHEN allowed = '{}' THEN cardinality(draws) + misses ELSE 0 END;
    codes := codes || allowed;
  END LOOP;
  RETURN codes[:count];
END $$;

-- Those of the codes that the caller cannot see in the table, in their order.
CREATE FUNCTION shortcode._untaken(space shortcode._space, scope shortcode._scope, codes text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.skips_probes THEN
    RETURN codes;
  END IF;
  -- OFFSET 0 keeps the planner to one look into the index for each code.
  RETURN shortcode._run(space.caller_path,
    format('SELECT candidate FROM pg_catalog.unnest($2) AS candidates (candidate)
            WHERE NOT EXISTS (SELECT %s OFFSET 0)',
           shortcode._rows_with_code(space, 'candidates.candidate', scope.condition)),
    scope.value, codes);
END $$;

-- When draws keep clashing at the last length, and that is small: any code that is free.
CREATE FUNCTION shortcode._sweep(space shortcode._space, scope shortcode._scope, excluded text[])
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := shortcode._symbols(space.settings ->> 'alphabet');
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

-- The next code to try for a row, given the codes that have clashed for it. Five clashes in a row
-- end a length. It gives NULL when it is time to sweep.
CREATE FUNCTION shortcode._propose(space shortcode._space, clashed text[], keeps_lastval boolean)
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  clashes integer := cardinality(clashed);
  extra_size integer;
  size integer;
  code text;
BEGIN
  IF clashes = 0 THEN
    size := shortcode._next_length(space, 0, keeps_lastval);
  ELSE
    extra_size := coalesce(shortcode._extra_size(space.settings ->> 'format'), 0);
    size := length(clashed[clashes]) - extra_size;
    IF length(clashed[clashes + 1 - (space.settings -> 'max_attempts')::integer]) - extra_size
       = space.max_length THEN
      RETURN NULL;
    ELSIF size < space.max_length AND length(clashed[clashes - 4]) = length(clashed[clashes]) THEN
      size := shortcode._next_length(space, size, keeps_lastval);
    END IF;
  END IF;
  -- The word lists can rule out a whole length.
  WHILE code IS NULL AND size <= space.max_length LOOP
    code := (shortcode._draw(space.settings, shortcode._fragments(space.name, space.settings),
                             size, 1))[1];
    size := size + 1;
  END LOOP;
  RETURN code;
END $$;

-- For a row that someone else's statement writes: a code that the caller cannot see in the table.
CREATE FUNCTION shortcode._free_code(space shortcode._space, scope shortcode._scope,
                                     excluded text[] = '{}', clashed text[] = '{}')
RETURNS text LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  code text;
BEGIN
  LOOP
    code := shortcode._propose(space, clashed, keeps_lastval => true);
    IF code IS NULL THEN
      RETURN shortcode._sweep(space, scope, excluded || clashed);
    END IF;
    IF code <> ALL (excluded) AND (
      space.skips_probes OR (shortcode._read(space, code, scope, wants_link => false)).code IS NULL
    ) THEN
      RETURN code;
    END IF;
    clashed := clashed || code;
  END LOOP;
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
    ends := shortcode._ends_for(ticket, space.settings, space.max_length, space.counted_at,
                                space.length_ends);
    WHILE tickets > 0 LOOP
      share := least(tickets, shortcode._tickets_left(ticket, ends));
      chosen := shortcode._add_free_codes(space, scope, chosen,
                                          min_length + width_bucket(ticket, ends), share);
      tickets := tickets - share;
      ticket := ticket + share;
    END LOOP;
    -- Some length is crowded. The search for one code makes the space grow, or finds it full.
    IF cardinality(chosen) < count THEN
      chosen := chosen || shortcode._free_code(space, scope, chosen);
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
  RETURN shortcode._free_code(space, NULL);
END $$;
