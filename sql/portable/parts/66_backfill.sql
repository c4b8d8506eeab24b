
---- Giving codes to the rows that a table already has

-- The end of a query, for the rows that have no code.
CREATE FUNCTION shortcode._rows_without_code(space shortcode._space) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN format($$FROM %s AS stored WHERE coalesce(stored.%I, '') OPERATOR(pg_catalog.=) ''$$,
              shortcode._source(space.target, space.is_partitioned), space.code_column);

-- Lists the addresses of the rows with no code, in batches that each lie in one partition. One
-- scan of the table serves all the batches.
CREATE FUNCTION shortcode._list_batches(space shortcode._space, batch_size integer)
RETURNS TABLE (partition oid, addresses text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  query text := format(
    'SELECT partition, pg_catalog.array_agg(address) FROM (
       SELECT stored.tableoid AS partition, stored.ctid::pg_catalog.text AS address,
              (pg_catalog.row_number() OVER () OPERATOR(pg_catalog.-) 1) OPERATOR(pg_catalog./) $1
                AS batch %s
     ) AS numbered GROUP BY batch, partition ORDER BY batch',
    shortcode._rows_without_code(space));
BEGIN
  PERFORM pg_catalog.set_config('search_path', space.caller_path, true);
  RETURN QUERY EXECUTE query USING batch_size;
END $$;

-- Locks those of the rows that still have no code and that nobody else has locked. It gives each
-- one's address and scope, as the text of an array.
CREATE FUNCTION shortcode._lock_rows(space shortcode._space, partition oid, addresses text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._run(space.caller_path, format(
    'SELECT ARRAY[stored.ctid::pg_catalog.text, %s::pg_catalog.text] %s
       AND stored.tableoid OPERATOR(pg_catalog.=) $1::pg_catalog.oid
       AND stored.ctid OPERATOR(pg_catalog.=) ANY ($3::pg_catalog.tid[])
     FOR UPDATE SKIP LOCKED',
    coalesce('stored.' || quote_ident(space.scope_column), 'NULL'),
    shortcode._rows_without_code(space)), partition::text, texts => addresses);
END $$;

-- Gives codes to rows of one scope that this transaction has locked. A clash means that another
-- transaction has taken one of the codes since they were chosen, so all are chosen again. It says
-- how many rows it filled. A row that a trigger has updated meanwhile has another address, and is
-- left for the next pass.
CREATE FUNCTION shortcode._fill_rows(space shortcode._space, scope shortcode._scope, partition oid,
                                     addresses text[])
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  statement text := format(
    'UPDATE %1$s AS stored SET %2$I = batch.code
     FROM ROWS FROM (pg_catalog.unnest($2), pg_catalog.unnest($3)) AS batch (code, address)
     WHERE stored.tableoid OPERATOR(pg_catalog.=) $1::pg_catalog.oid
       AND stored.ctid OPERATOR(pg_catalog.=) ANY ($3::pg_catalog.tid[])
       AND stored.ctid OPERATOR(pg_catalog.=) batch.address::pg_catalog.tid
     RETURNING stored.%2$I',
    shortcode._source(space.target, space.is_partitioned), space.code_column);
  codes text[];
  schema_name text;
  index_name text;
BEGIN
  FOR attempts_left IN REVERSE 11 .. 0 LOOP
    codes := shortcode._free_codes(space, scope, cardinality(addresses));
    BEGIN
      codes := shortcode._run(space.caller_path, statement, partition::text, codes, addresses);
      EXIT;
    EXCEPTION WHEN unique_violation THEN
      GET STACKED DIAGNOSTICS schema_name = SCHEMA_NAME, index_name = CONSTRAINT_NAME;
      IF attempts_left = 0 OR NOT shortcode._is_clash(space, schema_name, index_name) THEN
        RAISE;
      END IF;
    END;
  END LOOP;
  IF codes <> array_remove(array_remove(codes, NULL), '')
     OR cardinality(codes) < cardinality(addresses)
        AND shortcode._lock_rows(space, partition, addresses) <> '{}' THEN
    PERFORM shortcode._report_discarded(space.target);
  END IF;
  RETURN cardinality(codes);
END $$;

-- Fills the rows of a batch that it can lock, and says how many they were.
CREATE FUNCTION shortcode._fill_batch(space shortcode._space, partition oid, addresses text[])
RETURNS integer LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  filled integer := 0;
  share record;
BEGIN
  FOR share IN
    SELECT (pair::text[])[2] AS scope_value, array_agg((pair::text[])[1]) AS addresses
    FROM unnest(shortcode._lock_rows(space, partition, addresses)) AS pair GROUP BY 1
  LOOP
    filled := filled + shortcode._fill_rows(space,
      CASE WHEN space.scope_column IS NOT NULL
           THEN shortcode._scope_of(space, share.scope_value) END,
      partition, share.addresses);
  END LOOP;
  RETURN filled;
END $$;

-- Whether a row is left to fill. If another transaction has locked that row, this waits for it.
CREATE FUNCTION shortcode._has_row_to_fill(space shortcode._space) RETURNS boolean
SET search_path = pg_catalog, pg_temp
RETURN shortcode._run(space.caller_path,
  format('SELECT 1 %s LIMIT 1 FOR UPDATE', shortcode._rows_without_code(space)), NULL) <> '{}';

CREATE FUNCTION shortcode._check_backfill(space shortcode._space, batch_size integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF batch_size IS NULL THEN
    PERFORM shortcode._refuse_null('batch_size');
  ELSIF batch_size < 1 THEN
    RAISE 'batch_size must be at least 1, not %', batch_size
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  PERFORM shortcode._check_row_count(batch_size);
  IF space.target = shortcode._built_in_table() OR shortcode._is_partitioned_by_code(space) THEN
    RAISE 'backfill cannot serve shortcode.links, or partitions by code'
      USING ERRCODE = 'feature_not_supported';
  END IF;
END $$;

-- What is said depends only on the table's size and on rows that the caller can see, so it gives no
-- hidden row away. A caller who sees codes may be repeating a finished backfill, which must not
-- fail.
CREATE FUNCTION shortcode._report_hidden_rows(space shortcode._space, filled bigint) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  advice CONSTANT text := 'Call it as a role that bypasses row security, or once for each tenant, '
                          'with the settings that the policies read.';
BEGIN
  IF NOT row_security_active(space.target) OR NOT EXISTS (
    SELECT FROM (SELECT space.target UNION SELECT relid FROM pg_partition_tree(space.target))
      AS parts (id)
    WHERE pg_relation_size(id) > 0)
  THEN
    RETURN;
  ELSIF filled = 0 AND shortcode._run(space.caller_path, format(
    $query$SELECT 1 FROM %s AS stored WHERE stored.%I OPERATOR(pg_catalog.<>) '' LIMIT 1$query$,
    shortcode._source(space.target, space.is_partitioned), space.code_column), NULL) = '{}'
  THEN
    RAISE 'backfill filled no row: the rows of table % are hidden from it by row security',
      space.target USING ERRCODE = 'insufficient_privilege', HINT = advice;
  END IF;
  RAISE WARNING
    'rows of table % that are hidden from backfill by row security may still have no code',
    space.target USING HINT = advice;
END $$;

-- Finds out whether backfill may commit, which a procedure cannot ask directly. backfill tries a
-- COMMIT under an exception handler, which always fails, and passes the message here. If that is
-- the message that a function gets, where COMMIT is never allowed, backfill is in a transaction
-- block.
CREATE FUNCTION shortcode._may_commit(message text) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  COMMIT;
EXCEPTION WHEN invalid_transaction_termination THEN
  RETURN message <> SQLERRM;
END $$;

-- A procedure with a SET clause cannot commit, so this one qualifies every name instead.
CREATE OR REPLACE PROCEDURE shortcode.backfill(space text, batch_size integer = 10000)
LANGUAGE plpgsql AS $$
DECLARE
  may_commit boolean;
  partition pg_catalog.oid;
  addresses pg_catalog.text[];
  filled bigint := 0;
  count integer;
  has_passed_over boolean := true;
  reported_at pg_catalog.timestamptz := pg_catalog.clock_timestamp();
BEGIN
  PERFORM shortcode._check_backfill(shortcode._open(space, 'UPDATE', false), batch_size);
  BEGIN
    COMMIT;
  EXCEPTION WHEN invalid_transaction_termination THEN
    may_commit := shortcode._may_commit(SQLERRM);
  END;

  -- Each pass comes back for the rows that were locked, or that moved, during the one before. The
  -- space is opened anew in each transaction, since its settings may change between them.
  WHILE has_passed_over
        AND shortcode._has_row_to_fill(shortcode._open(space, 'UPDATE', false)) LOOP
    has_passed_over := false;
    FOR partition, addresses IN
      SELECT * FROM shortcode._list_batches(shortcode._open(space, 'UPDATE', false),
                                            batch_size)
    LOOP
      count := shortcode._fill_batch(shortcode._open(space, 'UPDATE', false), partition,
                                     addresses);
      filled := filled OPERATOR(pg_catalog.+) count;
      has_passed_over := has_passed_over
                         OR count OPERATOR(pg_catalog.<) pg_catalog.cardinality(addresses);
      IF may_commit THEN
        COMMIT;
      END IF;
      IF pg_catalog.age(pg_catalog.clock_timestamp(), reported_at)
         OPERATOR(pg_catalog.>) interval '5 seconds' THEN
        RAISE NOTICE 'backfill of space "%": % rows have a code so far', space, filled;
        reported_at := pg_catalog.clock_timestamp();
      END IF;
    END LOOP;
  END LOOP;
  PERFORM shortcode._report_hidden_rows(shortcode._open(space, 'UPDATE', false), filled);
END $$;
