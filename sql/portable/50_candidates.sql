---- Choosing a code

-- Whoever may insert must move the counter, and nobody else. A definer's function cannot tell who
-- called it, but the domain of its argument is checked before the call, as the caller.
CREATE FUNCTION shortcode._require_insert(counter regclass) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM FROM shortcode._places
  WHERE sequence = counter AND has_any_column_privilege(target, 'INSERT')
    -- A serial column's sequence has a place too, but is no counter.
    AND (target = 'shortcode.links'::regclass
         OR counter IN (SELECT s.sequence FROM shortcode._settings AS s)
         OR obj_description(counter, 'pg_class') LIKE 'shortcode space %');
  IF FOUND THEN RETURN true; END IF;
  RAISE 'permission denied for the table of %', counter USING ERRCODE = '42501';
END $$;
CREATE DOMAIN shortcode._counter AS regclass
  CONSTRAINT may_insert CHECK (shortcode._require_insert(VALUE));

-- Gives the last of them. Tickets count from 0, and a rollback gives none back.
CREATE FUNCTION shortcode._take_tickets(counter shortcode._counter, count integer) RETURNS bigint
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT max(nextval(counter)) - 1 FROM generate_series(1, count));
END $$;

-- Each length serves tickets for max_fill of its codes. Those of a crowded one are used up.
CREATE FUNCTION shortcode._next_length(s shortcode._space, crowded integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  ticket bigint := shortcode._take_tickets(s.sequence, 1);
  size numeric := length(shortcode._symbols(s.settings ->> 'alphabet'));
  room numeric;
BEGIN
  -- The counter is behind the count after TRUNCATE ... RESTART IDENTITY.
  IF ticket < s.counted_at THEN s.counted_at := 0; s.occupied := '{}'; END IF;
  room := s.counted_at - ticket;
  FOR n IN (s.settings ->> 'min_length')::integer .. s.max_length - 1 LOOP
    room := room + greatest(floor(size ^ n * (s.settings ->> 'max_fill')::numeric)
                            - coalesce(s.occupied[n], 0), 0);
    CONTINUE WHEN room <= 0;
    IF n > crowded THEN RETURN n; END IF;
    PERFORM shortcode._take_tickets(s.sequence, least(room, 100000)::integer);
    room := 0;
  END LOOP;
  RETURN s.max_length;
END $$;

-- When draws keep clashing at the last length, and it is small: any code that is free.
CREATE FUNCTION shortcode._sweep(s shortcode._space, fields jsonb, tried text[]) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  symbols text := shortcode._symbols(s.settings ->> 'alphabet');
  place record := shortcode._scope(s, fields ->> s.scope, fields ? s.scope);
  codes text[];
  code text;
BEGIN
  IF length(symbols)::numeric ^ s.max_length <= 2 ^ 16 THEN
    WITH RECURSIVE every (text) AS (
      SELECT '' UNION ALL
      SELECT text || symbol FROM every, string_to_table(symbols, NULL) AS symbol
      WHERE length(text) < s.max_length)
    SELECT array_agg(text ORDER BY gen_random_uuid()) INTO codes
    FROM (SELECT text FROM every WHERE length(text) >= (s.settings ->> 'min_length')::integer
          EXCEPT SELECT unnest(tried)) AS untried;
    FOREACH code IN ARRAY shortcode._run(s, format(
      'SELECT ARRAY(SELECT c.code FROM pg_catalog.unnest($1[1]::pg_catalog.text[]) AS c (code)
       WHERE NOT EXISTS (SELECT %s))', shortcode._rows_with(s, 'c.code', place.condition)),
      codes::text, place.value)
    LOOP
      IF shortcode._is_allowed(s, code) THEN RETURN code; END IF;
    END LOOP;
  END IF;
  RAISE 'space "%" is full, or too full to find a free code', s.name USING ERRCODE = '2200H',
    HINT = 'Raise max_length or max_attempts, or delete rows to free their codes.';
END $$;

-- `tried` has the row's candidates that clashed. Five in a row end a length.
CREATE FUNCTION shortcode._propose(s shortcode._space, fields jsonb, tried text[]) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  last integer := cardinality(tried);
  size integer := length(tried[last]);
  code text;
BEGIN
  IF length(tried[last + 1 - (s.settings ->> 'max_attempts')::integer]) = s.max_length THEN
    RETURN shortcode._sweep(s, fields, tried);
  ELSIF last = 0 OR size < s.max_length AND length(tried[last - 4]) = size THEN
    size := shortcode._next_length(s, coalesce(size, 0));
  END IF;
  -- The word lists can rule out a whole length.
  FOR n IN size .. s.max_length LOOP
    FOR skips IN 1 .. 1000 LOOP
      code := shortcode.generate(n, s.settings ->> 'alphabet');
      IF shortcode._is_allowed(s, code) THEN RETURN code; END IF;
    END LOOP;
  END LOOP;
  RETURN shortcode._sweep(s, fields, tried);
END $$;

-- For a row that someone else inserts: a code that the caller cannot see in the table.
CREATE FUNCTION shortcode._free_code(s shortcode._space, fields jsonb, OUT code text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  tried text[] := '{}';
BEGIN
  IF s.scope IS NOT NULL AND NOT fields ? s.scope THEN
    RAISE 'next_code cannot know the scope of space "%"', s.name USING ERRCODE = '0A000',
      HINT = 'Use the setting guard instead.';
  END IF;
  LOOP
    code := shortcode._propose(s, fields, tried);
    -- The guard also serves a caller who may only insert.
    EXIT WHEN NOT has_column_privilege(s.target, s.code, 'SELECT');
    PERFORM FROM shortcode._scope(s, fields ->> s.scope, true) WHERE shortcode._run(s,
      'SELECT ARRAY[1] ' || shortcode._rows_with(s, '$1[1]', condition), code, value) IS NOT NULL;
    EXIT WHEN NOT FOUND;
    tried := tried || code;
  END LOOP;
END $$;

