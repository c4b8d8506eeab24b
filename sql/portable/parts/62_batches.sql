
---- Storing many rows

-- Waits for an advisory lock, but not for ever, since any role can take such a lock and keep it.
-- The callers are correct without it. It only spares them a deadlock or a unique_violation.
CREATE FUNCTION shortcode._take_turn(activity text, subject integer) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '5s' AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext(activity), subject);
EXCEPTION WHEN lock_not_available THEN
  RETURN;
END $$;

-- Whether an INSERT into the table can call a user's function that may write, outside any trigger.
CREATE FUNCTION shortcode._may_call_a_writer(target oid) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM pg_depend AS part JOIN pg_depend AS called USING (classid, objid)
    JOIN pg_proc ON (pg_proc.tableoid, pg_proc.oid) = (called.refclassid, called.refobjid)
    JOIN pg_language ON pg_language.oid = prolang
    WHERE part.refclassid = 'pg_class'::regclass AND part.refobjid = target
      AND classid = ANY ('{pg_attrdef,pg_constraint,pg_policy}'::regclass[])
      AND provolatile = 'v' AND lanname NOT IN ('c', 'internal')
      AND pronamespace <> 'shortcode'::regnamespace);
END $$;

-- Our triggers would take longer over a batch than all the rest, only to repeat its checks. So the
-- call may vouch for its rows, if it gives their URL and scope itself, nothing can change them or
-- add to them, and it can then see whether one of their codes has become a former one.
CREATE FUNCTION shortcode._can_vouch(space shortcode._space, template shortcode._template)
RETURNS boolean LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._is_read_committed()
     AND (space.scope_column IS NULL OR template.fields ? space.scope_column)
     AND (space.url_column IS NULL OR template.is_link OR template.fields ? space.url_column)
     AND NOT EXISTS (
       SELECT FROM pg_class
       WHERE oid = ANY (space.target::oid || ARRAY(SELECT relid::oid
                                                   FROM pg_partition_tree(space.target)))
         AND (relhasrules OR shortcode._may_call_a_writer(oid) OR EXISTS (
           SELECT FROM pg_trigger
           WHERE tgrelid = pg_class.oid AND tgtype & 7 = 7  -- BEFORE INSERT, for each row
             AND tgname IS DISTINCT FROM shortcode._trigger_on(tgrelid, space.name, 'guard'))));
END $$;

-- Whether _run_batch has vouched for this row, through a parameter. Any role can set that
-- parameter, so only a role with the right TRIGGER is believed: that role could evade our triggers
-- anyway. The session's role needs the right too, because a SECURITY DEFINER function inherits the
-- session's parameters. The trigger depth excludes rows that other triggers insert.
CREATE FUNCTION shortcode._is_vouched_for(role name, space_name text, fired_on oid, operation text)
RETURNS boolean STABLE
RETURN current_setting('shortcode_portable.checked', true)
       = concat(pg_trigger_depth(), ' ', space_name)
   AND operation = 'INSERT' AND has_table_privilege(role, fired_on, 'TRIGGER')
   AND has_table_privilege(shortcode._outer_role(), fired_on, 'TRIGGER');

-- Runs a batch's INSERT, and gives the stored codes. It raises unique_violation if one has clashed.
CREATE FUNCTION shortcode._run_batch(space shortcode._space, template shortcode._template,
                                     urls text[], codes text[], OUT stored text[])
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  vouches CONSTANT boolean := shortcode._can_vouch(space, template);
  former shortcode._history;
BEGIN
  PERFORM set_config('shortcode_portable.checked', concat(pg_trigger_depth() + 1, ' ', space.name),
                     true) WHERE vouches;
  stored := shortcode._run(space.caller_path,
    shortcode._insert_statement(space, template, true) || shortcode._returning(space, ''''''),
    template.fields::text, codes, urls, template.expiry);
  PERFORM set_config('shortcode_portable.checked', '', true) WHERE vouches;
  IF vouches AND space.history_folding IS NOT NULL THEN
    SELECT code INTO former.code FROM shortcode._find_former(
      shortcode._me(), space.name, (shortcode._scope_to_write(space, template.fields)).key, codes);
    PERFORM shortcode._refuse_former(space, former, former.code) WHERE FOUND;
  END IF;
END $$;

-- Inserts a row for each code with one statement, and gives the stored codes in the same order. If
-- a code clashes after all, it tries each half on its own. A few rows go one by one, which retries
-- their clashes.
CREATE FUNCTION shortcode._insert_batch(space shortcode._space, template shortcode._template,
                                        urls text[], codes text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  half integer := cardinality(codes) / 2;
  stored text[] := '{}';
  schema_name text;
  index_name text;
BEGIN
  IF cardinality(codes) < 16 THEN
    FOR place IN 1 .. cardinality(codes) LOOP
      stored := stored
        || shortcode._insert_as_caller(space, template, urls[place], NULL, codes[place]);
    END LOOP;
    RETURN stored;
  END IF;

  BEGIN
    stored := shortcode._run_batch(space, template, urls, codes);
  EXCEPTION WHEN unique_violation THEN
    GET STACKED DIAGNOSTICS schema_name = SCHEMA_NAME, index_name = CONSTRAINT_NAME;
    IF NOT shortcode._is_clash(space, schema_name, index_name) THEN
      RAISE;
    END IF;
    stored := NULL;
  END;
  IF stored IS NULL THEN
    stored := shortcode._insert_batch(space, template, urls[:half], codes[:half]);
    RETURN stored || shortcode._insert_batch(space, template, urls[half + 1:], codes[half + 1:]);
  ELSIF cardinality(array_remove(stored, NULL)) <> cardinality(codes) THEN
    PERFORM shortcode._report_discarded(space.target);
  END IF;
  RETURN CASE stored[1] WHEN '' THEN codes ELSE stored END;
END $$;

CREATE FUNCTION shortcode._insert_many(space shortcode._space, template shortcode._template,
                                       urls text[], count integer)
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope shortcode._scope := shortcode._scope_to_write(space, template.fields);
  codes text[];
BEGIN
  -- Otherwise each of two calls could wait for a code that the other has inserted.
  PERFORM shortcode._take_turn('shortcode', space.target::integer);

  -- Under SERIALIZABLE, reading the table would make concurrent calls fail with 40001.
  space.skips_probes := current_setting('transaction_isolation') = 'serializable'
                        AND NOT shortcode._has_deleted_codes();
  codes := shortcode._free_codes(space, scope, count);
  space.skips_probes := false;
  RETURN shortcode._insert_batch(space, template, urls, codes);
END $$;

CREATE FUNCTION shortcode._insert_links(space shortcode._space, urls text[], expiry timestamptz)
RETURNS TABLE (ord bigint, url text, code text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  template shortcode._template := shortcode._link_template(space, expiry);
  schemes jsonb := space.settings -> 'schemes';
  allows_web boolean := schemes ?& '{http,https}';
  checked text[] := '{}';
  codes text[];
BEGIN
  IF urls IS NULL THEN
    PERFORM shortcode._refuse_null('urls');
  END IF;
  PERFORM shortcode._check_row_count(cardinality(urls));
  FOREACH url IN ARRAY urls LOOP
    IF (allows_web AND shortcode._is_ordinary_url(url)) IS NOT TRUE THEN
      url := shortcode._check_url(url, schemes, 'URL in element ' || cardinality(checked) + 1);
    END IF;
    checked := checked || url;
  END LOOP;
  codes := shortcode._insert_many(space, template, checked, cardinality(checked));
  RETURN QUERY SELECT link.place, link.url, link.code
  FROM unnest(checked, codes) WITH ORDINALITY AS link (url, code, place);
END $$;

CREATE FUNCTION shortcode._insert_codes(space shortcode._space, count integer, fields jsonb)
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  template shortcode._template := shortcode._row_template(space, fields);
BEGIN
  IF count IS NULL THEN
    PERFORM shortcode._refuse_null('count');
  ELSIF count < 0 THEN
    RAISE 'count must not be negative' USING ERRCODE = 'invalid_parameter_value';
  ELSIF fields ->> space.code_column IS NOT NULL THEN
    RAISE 'fields cannot hold a code, since each row gets its own'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  PERFORM shortcode._check_row_count(count);
  RETURN shortcode._insert_many(space, template, NULL, count);
END $$;
