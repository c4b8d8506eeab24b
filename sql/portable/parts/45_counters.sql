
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
CREATE FUNCTION shortcode._take_tickets(caller shortcode._caller, space_name text, count integer)
RETURNS bigint LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space := shortcode._open_to_fill(caller, space_name);
  first_ticket bigint;
  later_ticket bigint;
BEGIN
  first_ticket := shortcode._next_ticket(space.sequence, keeps_lastval => false);
  FOR taken IN 2 .. count LOOP
    later_ticket := nextval(space.sequence);
  END LOOP;
  RETURN first_ticket;
END $$;

-- The counter is behind the count after TRUNCATE ... RESTART IDENTITY, and the count is then void.
CREATE FUNCTION shortcode._ends_for(ticket bigint, space shortcode._space)
RETURNS bigint[] IMMUTABLE
RETURN CASE WHEN ticket < (space).counted_at
            THEN shortcode._length_ends((space).settings, (space).max_length)
            ELSE (space).length_ends END;

-- How many tickets, from this one on, have its length. NULL if there is no end to them.
CREATE FUNCTION shortcode._tickets_left(ticket bigint, length_ends bigint[]) RETURNS bigint
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN length_ends[width_bucket(ticket, length_ends) + 1] - ticket;
END $$;

-- For the installer, when clashes have shown a length to be crowded. It uses up that length's
-- tickets, so that later calls do not try it again, and gives the next length.
CREATE FUNCTION shortcode._outgrow(space shortcode._space, crowded_size integer,
                                   keeps_lastval boolean)
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  ticket bigint := shortcode._next_ticket(space.sequence, keeps_lastval);
  ends bigint[] := shortcode._ends_for(ticket, space);
  min_length integer := space.settings -> 'min_length';
  tickets_left bigint;
  used_ticket bigint;
BEGIN
  WHILE min_length + width_bucket(ticket, ends) <= crowded_size LOOP
    tickets_left := shortcode._tickets_left(ticket, ends);
    IF tickets_left IS NULL THEN
      RETURN crowded_size + 1;
    END IF;
    FOR taken IN 1 .. least(tickets_left, 100000) LOOP
      used_ticket := shortcode._next_ticket(space.sequence, keeps_lastval);
    END LOOP;
    ticket := ticket + tickets_left;
  END LOOP;
  RETURN min_length + width_bucket(ticket, ends);
END $$;

-- The length at which a code that cannot be looked for clashes less than once in a billion.
CREATE FUNCTION shortcode._blind_length(space shortcode._space, ticket bigint) RETURNS integer
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN least(space.max_length, ceil(
    ln(1e9::float8 * (ticket + 1
                      + (SELECT coalesce(sum(count), 0) FROM unnest(space.occupied) AS count)))
    / ln(length(space.symbols))));
END $$;
