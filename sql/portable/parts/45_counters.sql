
---- Counting codes
--
-- Each new code takes a ticket from its space's counter, and the ticket decides the code's length.
-- Uniqueness never depends on the counter: the unique index sees to that.
--
-- Whoever may fill the table must be able to move the counter, and nobody else. So _take_tickets
-- runs with the installer's rights. It cannot tell who called it, but its argument is a domain,
-- and PostgreSQL checks a domain with the rights of whoever makes the value. A permit holds the
-- time of its statement, so one that is kept for later is of no use.

CREATE TYPE shortcode._request AS (counter regclass, made_at timestamptz);

CREATE FUNCTION shortcode._check_request(request shortcode._request) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  may_fill boolean;
  is_counter boolean;
BEGIN
  -- A serial column owns a sequence too, but that is no counter.
  SELECT has_any_column_privilege(refobjid, 'INSERT')
           OR has_column_privilege(refobjid, refobjsubid::smallint, 'UPDATE'),
         refobjid = 'shortcode.links'::regclass OR EXISTS (
           SELECT FROM pg_description
           WHERE objoid = request.counter AND classoid = 'pg_class'::regclass
             AND starts_with(description, 'shortcode space '))
  INTO may_fill, is_counter
  FROM pg_depend
  WHERE classid = 'pg_class'::regclass AND objid = request.counter
    AND refclassid = 'pg_class'::regclass AND deptype = 'a';
  -- A dump can be made without comments.
  IF NOT is_counter THEN
    is_counter := EXISTS (SELECT FROM shortcode._settings WHERE sequence = request.counter);
  END IF;
  IF may_fill AND is_counter AND request.made_at = statement_timestamp() THEN
    RETURN true;
  END IF;
  RAISE 'permission denied for the table of %', request.counter
    USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE DOMAIN shortcode._permit AS shortcode._request
  CONSTRAINT may_fill_table CHECK (shortcode._check_request(VALUE));

-- Gives the first of the tickets, which count from 0. A rollback gives none back.
--
-- nextval would change what lastval() gives after the caller's INSERT, and setval does not. Two
-- sessions that call setval at the same moment may count as one, which only delays growth a little.
-- A counter from before release 1.2.0 may lack the right that setval needs.
CREATE FUNCTION shortcode._take_tickets(permit shortcode._permit, count integer,
                                        keeps_lastval boolean = false)
RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  counter regclass := permit.counter;
  first_ticket bigint;
  later_ticket bigint;
BEGIN
  IF permit.made_at IS DISTINCT FROM statement_timestamp() THEN
    RAISE 'the permit for % has expired', counter USING ERRCODE = 'insufficient_privilege';
  END IF;
  IF keeps_lastval AND count > 0 AND has_sequence_privilege(counter, 'UPDATE') THEN
    RETURN setval(counter, coalesce(pg_sequence_last_value(counter), 0) + count) - count;
  END IF;
  first_ticket := nextval(counter) - 1;
  FOR taken IN 2 .. count LOOP
    later_ticket := nextval(counter);
  END LOOP;
  RETURN first_ticket;
END $$;

CREATE FUNCTION shortcode._permit_for(counter regclass) RETURNS shortcode._permit VOLATILE
RETURN ROW(counter, statement_timestamp())::shortcode._permit;

-- Each length serves tickets for max_fill of its codes, less the codes that the table had when it
-- was last counted. This gives a ticket's length, and how many tickets that length still serves,
-- which for the last length is NULL.
CREATE FUNCTION shortcode._length_at(space shortcode._space, ticket bigint,
                                     OUT size integer, OUT tickets_left numeric)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbol_count numeric := length(shortcode._symbols(space.settings ->> 'alphabet'));
  max_fill numeric := space.settings -> 'max_fill';
BEGIN
  -- The counter is behind the count after TRUNCATE ... RESTART IDENTITY.
  IF ticket < space.counted_at THEN
    space.counted_at := 0;
    space.occupied := '{}';
  END IF;
  tickets_left := space.counted_at - ticket;
  size := space.settings -> 'min_length';
  WHILE size < space.max_length LOOP
    tickets_left := tickets_left
      + greatest(floor(symbol_count ^ size * max_fill) - coalesce(space.occupied[size], 0), 0);
    IF tickets_left > 0 THEN
      RETURN;
    END IF;
    size := size + 1;
  END LOOP;
  size := space.max_length;
  tickets_left := NULL;
END $$;

-- Takes a ticket, and gives its length. If clashes have shown a length to be crowded, its tickets
-- are used up, so that later calls do not try that length again.
CREATE FUNCTION shortcode._next_length(space shortcode._space, crowded_size integer,
                                       keeps_lastval boolean)
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  permit shortcode._permit := shortcode._permit_for(space.sequence);
  ticket bigint := shortcode._take_tickets(permit, 1, keeps_lastval);
  next record := shortcode._length_at(space, ticket);
BEGIN
  WHILE next.size <= crowded_size AND next.tickets_left IS NOT NULL LOOP
    PERFORM shortcode._take_tickets(permit, least(next.tickets_left, 100000)::integer,
                                    keeps_lastval);
    -- No counter gets near this limit, which only keeps the sum within a bigint.
    EXIT WHEN next.tickets_left > 1e15;
    ticket := ticket + next.tickets_left;
    next := shortcode._length_at(space, ticket);
  END LOOP;
  RETURN least(greatest(next.size, crowded_size + 1), space.max_length);
END $$;
