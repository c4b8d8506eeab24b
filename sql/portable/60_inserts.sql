---- Storing a row

CREATE FUNCTION shortcode._is_code_index(s shortcode._space, schema text, index text) RETURNS boolean
STABLE RETURN EXISTS (
  SELECT FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attname = s.code
  WHERE indexrelid = to_regclass(quote_ident(nullif(schema, '')) || '.' || quote_ident(nullif(index, '')))
    AND (indrelid = s.target OR s.target IN (SELECT pg_partition_ancestors(indrelid)))
    AND (attnum = ANY ((indkey::smallint[])[:indnkeyatts - 1])
         OR indexprs::text LIKE '%:varattno ' || attnum || ' %'));

CREATE FUNCTION shortcode._insert(s shortcode._space, fields jsonb) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  alias text := fields ->> s.code;
  tried text[] := '{}';
  statement text;
  unknown text;
  -- RETURNING would make row security demand that the caller can read the new row.
  ending text := CASE WHEN row_security_active(s.target) THEN ' RETURNING ARRAY[$1[2]]'
                 ELSE format(' RETURNING ARRAY[%I::pg_catalog.text]', s.code) END;
  code text;
  stored text[];
  schema text;
  index text;
BEGIN
  IF jsonb_typeof(shortcode._required(fields, 'fields')) <> 'object' THEN
    PERFORM shortcode._fail('22023', 'fields must be a JSON object', 'Its keys are column names.');
  END IF;
  SELECT format('INSERT INTO %s (%s) SELECT * FROM pg_catalog.jsonb_to_record($1[1]::pg_catalog.jsonb)
                 AS given (%s)', s.target, string_agg(quote_ident(key), ', '),
                string_agg(format('%I %s', key, shortcode._type_name(atttypid)), ', ')),
         min(key) FILTER (WHERE attname IS NULL)
  INTO statement, unknown FROM jsonb_object_keys(fields || jsonb_build_object(s.code, NULL)) AS key
  LEFT JOIN pg_attribute ON attrelid = s.target AND attname::text = key AND attnum > 0 AND NOT attisdropped;
  IF unknown IS NOT NULL THEN
    PERFORM shortcode._fail('42703', format('column "%s" of table %s does not exist', left(unknown, 63), s.target));
  ELSIF fields ->> s.url IS NOT NULL THEN
    fields := fields || jsonb_build_object(s.url, shortcode._check_url(s, fields ->> s.url));
  END IF;

  LOOP
    code := CASE WHEN alias IS NULL THEN shortcode._propose(s, fields, tried)
                 ELSE shortcode._check_alias(s, alias) END;
    fields := fields || jsonb_build_object(s.code, code);
    IF alias IS NOT NULL THEN
      stored := shortcode._run(s, statement || ending, fields::text, code);
      EXIT;
    END IF;
    -- A transaction with over 64 subtransactions slows the server, so its later rows first try without
    -- one. Those that fail do not count. Above READ COMMITTED, ON CONFLICT could raise 40001.
    IF s.can_skip AND pg_current_xact_id_if_assigned() IS NOT NULL
       AND current_setting('transaction_isolation') LIKE 'read %' THEN
      stored := shortcode._run(s, statement || ' ON CONFLICT DO NOTHING' || ending, fields::text, code);
      EXIT WHEN stored IS NOT NULL;
    END IF;
    BEGIN
      stored := shortcode._run(s, statement || ending, fields::text, code);
      EXIT;
    EXCEPTION WHEN unique_violation THEN
      GET STACKED DIAGNOSTICS schema = SCHEMA_NAME, index = CONSTRAINT_NAME;
      IF NOT shortcode._is_code_index(s, schema, index) THEN RAISE; END IF;
    END;
    tried := tried || code;
  END LOOP;
  RETURN coalesce(stored[1], shortcode._fail('09000',
    format('a trigger or rule on table %s discarded the new row or its code', s.target)));
END $$;

CREATE FUNCTION shortcode._insert_link(s shortcode._space, url text, alias text, expires_at timestamptz)
RETURNS text RETURN shortcode._insert(s, jsonb_build_object(shortcode._url_column(s), url, s.code, alias) || CASE
  WHEN expires_at IS NULL THEN '{}'
  ELSE jsonb_build_object(coalesce(s.expiry::text, shortcode._fail('22023',
    format('expires_at was given, but table %s has no expiry column', s.target))), expires_at) END);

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

CREATE FUNCTION shortcode._guard_row(s shortcode._space, new_row anyelement, old_row anyelement,
                                     operation text)
RETURNS anyelement LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  fields jsonb := to_jsonb(new_row);
  old jsonb := to_jsonb(old_row);
  changes jsonb := '{}';
BEGIN
  IF fields ->> s.url IS DISTINCT FROM old ->> s.url AND fields ->> s.url IS NOT NULL THEN
    changes := jsonb_build_object(s.url, shortcode._check_url(s, fields ->> s.url));
  END IF;
  IF operation = 'INSERT' AND coalesce(fields ->> s.code, '') = '' THEN
    changes := changes || jsonb_build_object(s.code, shortcode._free_code(s, fields));
  ELSIF fields ->> s.code IS DISTINCT FROM old ->> s.code AND fields ->> s.code IS NOT NULL THEN
    PERFORM shortcode._check_alias(s, fields ->> s.code);
  END IF;
  RETURN jsonb_populate_record(new_row, changes);
END $$;

CREATE FUNCTION shortcode._guard() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RETURN shortcode._guard_row(shortcode._open(TG_ARGV[0], '{}'), NEW, OLD, TG_OP);
END $$;

