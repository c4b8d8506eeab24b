---- Storing a row

-- The unique indexes that hold the code, on the table and its partitions.
CREATE FUNCTION shortcode._code_indexes(s shortcode._space) RETURNS SETOF regclass STABLE
BEGIN ATOMIC
  SELECT indexrelid::regclass FROM pg_index JOIN pg_attribute ON attrelid = indrelid
  WHERE indrelid = ANY (s.target || ARRAY(SELECT relid FROM pg_partition_tree(s.target)))
    AND indisunique AND attname = s.code AND (attnum = ANY ((indkey::smallint[])[:indnkeyatts - 1])
                                              OR indexprs LIKE '%:varattno ' || attnum || ' %');
END;

CREATE FUNCTION shortcode._insert(s shortcode._space, fields jsonb) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  alias text := fields ->> s.code;
  tried text[] := '{}';
  statement text;
  skipping text;
  -- RETURNING a column, or naming an index, would demand that the caller can read the new row.
  may_read boolean := has_table_privilege(s.target, 'SELECT') AND NOT row_security_active(s.target);
  ending text := CASE WHEN row_security_active(s.target) THEN ' RETURNING ARRAY[$1[2]]'
                 ELSE format(' RETURNING ARRAY[%I::pg_catalog.text]', s.code) END;
  code text;
  stored text[];
  schema text;
  index text;
BEGIN
  IF jsonb_typeof(shortcode._required(fields, 'fields')) <> 'object' THEN
    RAISE 'fields must be a JSON object' USING ERRCODE = '22023',
      HINT = 'Its keys are column names.';
  END IF;
  SELECT format('INSERT INTO %s (%s) SELECT * FROM pg_catalog.jsonb_to_record(%s) AS given (%s)',
    s.target, string_agg(quote_ident(key), ', '), '$1[1]::pg_catalog.jsonb',
    string_agg(format('%I %s', key, coalesce(shortcode._type_name(atttypid), shortcode._fail(
      '42703', format('column "%s" of table %s does not exist', left(key, 63), s.target)))), ', '))
  INTO statement FROM jsonb_object_keys(fields || jsonb_build_object(s.code, NULL)) AS key
  LEFT JOIN pg_attribute ON attrelid = s.target AND attname = key AND attnum > 0 AND atttypid <> 0;
  IF fields ->> s.url IS NOT NULL THEN
    fields := fields || jsonb_build_object(s.url, shortcode._check_url(s, fields ->> s.url));
  END IF;
  IF alias IS NOT NULL THEN
    fields := fields || jsonb_build_object(s.code, shortcode._check_alias(s, alias));
    stored := shortcode._run(s, statement || ending, fields::text, alias);
  -- A transaction with over 64 subtransactions slows the server, so its later rows first try with
  -- none. Above READ COMMITTED that could raise 40001. A rule or a deferrable index forbids it.
  ELSIF pg_current_xact_id_if_assigned() IS NOT NULL
        AND current_setting('transaction_isolation') LIKE 'read %' THEN
    SELECT format(' ON CONFLICT %s DO NOTHING', (
      SELECT format('(%s' || s.key || ')', quote_ident(s.scope) || ', ', quote_ident(s.code))
      FROM shortcode._code_indexes(s) HAVING count(*) = 1 AND may_read))
    INTO skipping FROM pg_class WHERE oid = s.target AND NOT relhasrules
      AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = s.target AND NOT indimmediate);
  END IF;
  WHILE alias IS NULL LOOP
    code := shortcode._propose(s, fields, tried);
    fields := fields || jsonb_build_object(s.code, code);
    IF skipping IS NOT NULL THEN
      stored := shortcode._run(s, statement || skipping || ending, fields::text, code);
      EXIT WHEN stored IS NOT NULL;
    END IF;
    -- A subtransaction that fails does not count towards the 64.
    BEGIN
      stored := shortcode._run(s, statement || ending, fields::text, code);
      EXIT;
    EXCEPTION WHEN unique_violation THEN
      GET STACKED DIAGNOSTICS schema = SCHEMA_NAME, index = CONSTRAINT_NAME;
      PERFORM FROM shortcode._code_indexes(s) AS id JOIN pg_class ON oid = id
      WHERE relname = index AND relnamespace::regnamespace::text = quote_ident(schema);
      IF NOT FOUND THEN RAISE; END IF;
    END;
    tried := tried || code;
  END LOOP;
  RETURN coalesce(stored[1], shortcode._fail('09000',
    format('a trigger or rule on table %s discarded the new row or its code', s.target)));
END $$;

CREATE FUNCTION shortcode._insert_link(s shortcode._space, url text, alias text, expiry timestamptz)
RETURNS text RETURN shortcode._insert(s,
  jsonb_build_object(shortcode._url_column(s), url, s.code, alias) || CASE
  WHEN expiry IS NULL THEN '{}' ELSE jsonb_build_object(coalesce(s.expiry::text,
    shortcode._fail('22023', 'expires_at was given, but no column can hold it')), expiry) END);

CREATE FUNCTION shortcode._insert_links(s shortcode._space, urls text[], expires_at timestamptz)
RETURNS TABLE (ord bigint, url text, code text)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  -- Bulk calls take turns, or each of two could wait for a code that the other holds.
  PERFORM pg_advisory_xact_lock(hashtext('shortcode'), s.target::integer);
  ord := 0;
  FOREACH url IN ARRAY shortcode._required(urls, 'urls') LOOP
    ord := ord + 1;
    url := shortcode._check_url(s, url, 'URL in element ' || ord);
    code := shortcode._insert_link(s, url, NULL, expires_at);
    RETURN NEXT;
  END LOOP;
END $$;

CREATE FUNCTION shortcode._guard_row(s shortcode._space, new_row anyelement, old_row anyelement)
RETURNS anyelement LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fields jsonb := to_jsonb(new_row);
  old jsonb := to_jsonb(old_row);
  changes jsonb := '{}';
BEGIN
  IF fields ->> s.url IS DISTINCT FROM old ->> s.url AND fields ->> s.url IS NOT NULL THEN
    changes := jsonb_build_object(s.url, shortcode._check_url(s, fields ->> s.url));
  END IF;
  IF old IS NULL AND coalesce(fields ->> s.code, '') = '' THEN
    changes := changes || jsonb_build_object(s.code, shortcode._free_code(s, fields));
  ELSIF fields ->> s.code IS DISTINCT FROM old ->> s.code AND fields ->> s.code IS NOT NULL THEN
    PERFORM shortcode._check_alias(s, fields ->> s.code);
  END IF;
  RETURN jsonb_populate_record(new_row, changes);
END $$;

CREATE FUNCTION shortcode._guard() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RETURN shortcode._guard_row(shortcode._open(TG_ARGV[0], '{}'), NEW, OLD);
END $$;

