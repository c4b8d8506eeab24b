
---- Counting codes
--
-- Each new code takes a ticket from its space's counter, and the ticket decides the code's length.
-- Uniqueness never depends on the counter: the unique index sees to that.

-- Takes a ticket, which counts from 0. A rollback does not give it back.
--
-- nextval would change what lastval() gives after the caller's INSERT, and setval does not. Two
-- sessions that call setval at the same moment may count as one, which only delays growth a little.
-- A counter from before release 1.2.0 may lack the right that setval needs.
CREATE FUNCTION shortcode._next_ticket(counter regclass, keeps_lastval boolean)
RETURNS bigint VOLATILE
RETURN CASE WHEN keeps_lastval AND has_sequence_privilege(counter, 'UPDATE')
            THEN setval(counter, coalesce(pg_sequence_last_value(counter), 0) + 1)
            ELSE nextval(counter) END - 1;

-- Gives the first of the tickets.
CREATE FUNCTION shortcode._take_tickets(caller shortcode._caller, space_name text, count integer,
                                        keeps_lastval boolean = false)
RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  counter regclass;
  first_ticket bigint;
  later_ticket bigint;
BEGIN
  -- A layout shows more quickly what _locate_to_fill would find.
  SELECT sequence_id INTO counter FROM shortcode._settings
  WHERE name = space_name AND sequence_id::regclass::text = sequence
    AND table_id::regclass::text = (layout).table_name
    AND has_any_column_privilege(shortcode._role_of(caller), table_id, 'INSERT');
  IF NOT FOUND THEN
    counter := (shortcode._locate_to_fill(caller, space_name)).sequence;
  END IF;
  first_ticket := shortcode._next_ticket(counter, keeps_lastval);
  FOR taken IN 2 .. count LOOP
    later_ticket := shortcode._next_ticket(counter, keeps_lastval);
  END LOOP;
  RETURN first_ticket;
END $$;

-- The counter is behind the count after TRUNCATE ... RESTART IDENTITY, and the count is then void.
CREATE FUNCTION shortcode._ends_for(ticket bigint, settings jsonb, max_length integer,
                                    counted_at bigint, length_ends bigint[])
RETURNS bigint[]
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN ticket < counted_at THEN shortcode._length_ends(settings, max_length)
              ELSE length_ends END;
END $$;

-- How many tickets, from this one on, have its length. NULL if there is no end to them.
CREATE FUNCTION shortcode._tickets_left(ticket bigint, length_ends bigint[]) RETURNS bigint
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN length_ends[width_bucket(ticket, length_ends) + 1] - ticket;
END $$;

-- Takes a ticket, and gives its length. If clashes have shown a length to be crowded, its tickets
-- are used up, so that later calls do not try that length again.
CREATE FUNCTION shortcode._next_length(space shortcode._space, crowded_size integer,
                                       keeps_lastval boolean)
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ticket bigint := shortcode._take_tickets(shortcode._me(), space.name, 1, keeps_lastval);
  ends bigint[] := shortcode._ends_for(ticket, space.settings, space.max_length, space.counted_at,
                                       space.length_ends);
  min_length integer := space.settings -> 'min_length';
  tickets_left bigint;
BEGIN
  WHILE min_length + width_bucket(ticket, ends) <= crowded_size LOOP
    tickets_left := shortcode._tickets_left(ticket, ends);
    IF tickets_left IS NULL THEN
      RETURN crowded_size + 1;
    END IF;
    PERFORM shortcode._take_tickets(shortcode._me(), space.name,
                                    least(tickets_left, 100000)::integer, keeps_lastval);
    ticket := ticket + tickets_left;
  END LOOP;
  RETURN min_length + width_bucket(ticket, ends);
END $$;
