
---- Shortcuts for the three commonest calls
--
-- Most of the time of a short call goes into PL/pgSQL preparing its expressions, which it does anew
-- in each transaction. So resolve_link, insert_link and the guard first try the usual case with few
-- steps. Anything unusual, and every refusal, is left to the functions above.
--
-- The functions here that run statements on your tables have no SET clause, because your triggers
-- and policies expect the caller's search_path. They qualify every name instead.

-- The built-in space has no row, and so no layout, for as long as nobody changes it. While its
-- table is empty, a comment may have replaced it.
CREATE FUNCTION shortcode._has_built_in_links() RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN pg_relation_size('shortcode.links') > 0
     AND to_regclass('shortcode.links_lower_idx') IS NOT NULL;
END $$;

CREATE FUNCTION shortcode._built_in_layout(OUT layout shortcode._layout)
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  settings jsonb := shortcode._built_in_settings();
BEGIN
  layout.table_name := 'shortcode.links';
  layout.code_column := 'code';
  layout.url_column := 'url';
  layout.expiry_column := 'expires_at';
  layout.max_length := settings -> 'max_length';
  layout.length_ends := shortcode._length_ends(settings, layout.max_length);
  layout.plain_collation := 'C';
  layout.plain_symbols := shortcode._symbols(settings ->> 'alphabet');
  layout.min_length := settings -> 'min_length';
END $$;

-- A query for those columns of the row with the code $1.
CREATE FUNCTION shortcode._link_query(layout shortcode._layout, columns text) RETURNS text STABLE
RETURN format(
  CASE WHEN (layout).lower_collation IS NULL
       THEN 'SELECT %s FROM %s %s WHERE %I OPERATOR(pg_catalog.=) $1 COLLATE pg_catalog.%I'
       ELSE 'SELECT %s FROM %s %s WHERE pg_catalog.lower(%I COLLATE pg_catalog.%I)
             OPERATOR(pg_catalog.=) pg_catalog.lower($1 COLLATE pg_catalog.%5$I)'
  END,
  columns, CASE WHEN NOT (layout).is_partitioned THEN 'ONLY' END, (layout).table_name,
  (layout).code_column, (layout).plain_collation);

-- Whether _find would try no other reading of the text.
CREATE FUNCTION shortcode._has_one_reading(typed text, settings jsonb) RETURNS boolean
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN settings ->> 'format' IS NULL AND typed COLLATE "C" ~ '^[A-Za-z0-9_-]+$';
END $$;

-- Leaves the work to _resolve unless the text is a code as it stands, or cannot be read as one.
CREATE FUNCTION shortcode._resolve_link(typed text, space_name text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  is_built_in boolean;
  query pg_catalog.text;
  link shortcode._link;
  settings pg_catalog.jsonb;
BEGIN
  IF space_name OPERATOR(pg_catalog.=) 'links' THEN
    PERFORM FROM shortcode._settings WHERE name OPERATOR(pg_catalog.=) 'links';
    is_built_in := NOT FOUND AND shortcode._has_built_in_links();
  END IF;
  IF is_built_in THEN
    SELECT code, url, expires_at INTO link FROM ONLY shortcode.links
    WHERE pg_catalog.lower(code) OPERATOR(pg_catalog.=)
          pg_catalog.lower(typed COLLATE pg_catalog."C");
  ELSE
    SELECT shortcode._link_query(layout, pg_catalog.format('%I, %I, %s',
             (layout).code_column, (layout).url_column,
             coalesce(pg_catalog.quote_ident((layout).expiry_column), 'NULL'))),
           space.settings
    INTO query, settings FROM shortcode._remembered AS space
    WHERE name OPERATOR(pg_catalog.=) space_name
      AND (layout).plain_collation IS NOT NULL AND (layout).url_column IS NOT NULL;
    IF FOUND THEN
      EXECUTE query INTO link USING typed;
    END IF;
  END IF;

  IF pg_catalog.octet_length(link.code) OPERATOR(pg_catalog.<@) '[1,255]'::pg_catalog.int4range THEN
    RETURN CASE WHEN link.expires_at OPERATOR(pg_catalog.<=) pg_catalog.statement_timestamp()
                THEN NULL ELSE link.url END;
  ELSIF (is_built_in OR settings IS NOT NULL) AND shortcode._has_one_reading(typed, settings) THEN
    RETURN NULL;
  END IF;
  RETURN shortcode._resolve(
    shortcode._open(space_name, 'read', pg_catalog.current_setting('search_path')), typed, NULL);
END $$;

CREATE TYPE shortcode._attempt AS (
  code text, statement text, target regclass, code_column text, is_due_for_check boolean);

-- Takes a ticket and draws a code, for a link with this URL, or for a new row with these fields
-- that the guard has been given. The code is NULL if the case is not the usual one. The statement
-- inserts the link, and is NULL for the built-in table. For the guard, it looks for the code.
--
-- It checks the index, but not the other columns as _open does. Readers need the whole layout to
-- hold, and only a writer can renew it. So every thousandth call is told to open the space too.
CREATE FUNCTION shortcode._first_code(caller shortcode._caller, space_name text, url text,
  has_expiry boolean, fields jsonb,
  OUT code text, OUT statement text, OUT target regclass, OUT code_column text,
  OUT is_due_for_check boolean)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  role name := shortcode._role_of(caller);
  space shortcode._settings;
  layout shortcode._layout;
  ticket bigint;
  size integer;
  folded text;
BEGIN
  SELECT * INTO space FROM shortcode._settings WHERE name = space_name;
  layout := space.layout;
  IF (layout.plain_symbols IS NOT NULL AND space.sequence_id::regclass::text = space.sequence
      AND space.table_id::regclass::text = layout.table_name
      AND layout.index_id::regclass::text = ANY (layout.shown_names)
      AND (cardinality(space.table_names) = 1
           OR shortcode._successor(space.table_id, space.table_names) IS NULL)
      AND layout.index_key = pg_get_indexdef(layout.index_id, 1, false)) IS NOT TRUE THEN
    IF FOUND OR (space_name = 'links' AND shortcode._has_built_in_links()) IS NOT TRUE THEN
      RETURN;
    END IF;
    layout := shortcode._built_in_layout();
    space.table_id := 'shortcode.links'::regclass;
    space.sequence_id := 'shortcode.links_code_seq'::regclass;
    space.settings := shortcode._built_in_settings();
  END IF;

  IF (has_column_privilege(role, space.table_id, layout.code_column, 'INSERT')
      AND has_column_privilege(role, space.table_id, layout.code_column, 'SELECT')
     ) IS NOT TRUE THEN
    RETURN;
  ELSIF fields IS NULL THEN
    -- The last test also fails with undefined_column if the expiry column is gone, as _open would.
    IF layout.url_column IS NOT NULL AND shortcode._is_ordinary_url(url) AND coalesce(
      has_column_privilege(role, space.table_id, layout.expiry_column, 'SELECT'),
      NOT has_expiry
    ) THEN
      ticket := shortcode._next_ticket(space.sequence_id, keeps_lastval => false);
      statement := CASE WHEN space.name IS NOT NULL THEN format(
        CASE WHEN has_expiry THEN 'INSERT INTO %s (%I, %I, %I) VALUES ($1, $2, $3) RETURNING '
             ELSE 'INSERT INTO %s (%I, %I) VALUES ($1, $2) RETURNING ' END,
        layout.table_name, layout.code_column, layout.url_column, layout.expiry_column) END;
    END IF;
  ELSIF fields -> layout.code_column IN ('null', '""') AND (
    layout.url_column IS NULL OR shortcode._is_ordinary_url(fields ->> layout.url_column)
  ) THEN
    ticket := shortcode._next_ticket(space.sequence_id, keeps_lastval => true);
    statement := shortcode._link_query(layout, 'true');
  END IF;
  target := space.table_id;
  code_column := layout.code_column;
  IF ticket IS NULL THEN
    RETURN;
  ELSIF ticket < space.counted_at OR ticket % 1000 = 999 THEN
    is_due_for_check := ticket % 1000 = 999;
    layout.length_ends := shortcode._ends_for(ticket, space.settings, layout.max_length,
                                              space.counted_at, layout.length_ends);
  END IF;

  size := layout.min_length + width_bucket(ticket, layout.length_ends);
  code := shortcode._random_symbols(layout.plain_symbols, size);
  WHILE octet_length(code) < size LOOP
    code := left(code || shortcode._random_symbols(layout.plain_symbols), size);
  END LOOP;
  folded := shortcode._fold_case(code);

  -- Most draws are plainly fine, and are returned from this block. _make_codes judges the others.
  <<glance>>
  BEGIN
    EXIT glance WHEN space.settings -> 'reserved' ? folded OR shortcode._looks_like_value(folded);
    FOR start IN 1 .. size - 2 LOOP
      -- No fragment of the default list has fewer than three characters.
      CONTINUE WHEN NOT shortcode._default_fragments() ? substr(folded, start, 3);
      EXIT glance WHEN (shortcode._default_fragments() -> substr(folded, start, 3))::boolean
                    OR shortcode._default_fragments() ? substr(folded, start, 4)
                       AND start < size - 2;
    END LOOP;
    RETURN;
  END;
  IF shortcode._make_codes(space.settings, shortcode._default_fragments(), ARRAY[code]) = '{}' THEN
    code := (shortcode._draw(space.settings, shortcode._default_fragments(), size, 1))[1];
  END IF;
END $$;

-- Makes one attempt, if it is the transaction's first write, so that a subtransaction does no harm.
CREATE FUNCTION shortcode._insert_link(url text, alias text, expiry timestamptz, space_name text)
RETURNS text LANGUAGE plpgsql AS $$
#variable_conflict use_variable
DECLARE
  attempt shortcode._attempt;
  stored pg_catalog.text;
  space shortcode._space;
  schema_name pg_catalog.text;
  index_name pg_catalog.text;
BEGIN
  IF alias IS NULL AND pg_catalog.pg_current_xact_id_if_assigned() IS NULL THEN
    attempt := shortcode._first_code(shortcode._me(), space_name, url, expiry IS NOT NULL, NULL);
  END IF;
  IF attempt.code IS NULL THEN
    RETURN shortcode._insert_any_link(
      shortcode._open(space_name, 'insert', pg_catalog.current_setting('search_path')),
      url, alias, expiry);
  ELSIF attempt.is_due_for_check THEN
    PERFORM shortcode._open(space_name, 'insert', NULL);
  END IF;

  BEGIN
    IF attempt.statement IS NOT NULL THEN
      -- RETURNING a column would demand that row security shows the caller the new row.
      EXECUTE attempt.statement OPERATOR(pg_catalog.||)
        CASE WHEN pg_catalog.row_security_active(attempt.target) THEN '$1'
             ELSE pg_catalog.quote_ident(attempt.code_column) END
      INTO stored USING attempt.code, url, expiry;
    ELSIF pg_catalog.row_security_active(attempt.target) THEN
      INSERT INTO shortcode.links (code, url, expires_at) VALUES (attempt.code, url, expiry)
      RETURNING attempt.code INTO stored;
    ELSE
      INSERT INTO shortcode.links (code, url, expires_at) VALUES (attempt.code, url, expiry)
      RETURNING code INTO stored;
    END IF;
    IF stored IS NULL THEN
      PERFORM shortcode._report_discarded(attempt.target);
    END IF;
    RETURN stored;
  EXCEPTION WHEN unique_violation THEN
    GET STACKED DIAGNOSTICS schema_name = SCHEMA_NAME, index_name = CONSTRAINT_NAME;
    space := shortcode._open(space_name, 'insert', pg_catalog.current_setting('search_path'));
    IF NOT shortcode._is_clash(space, schema_name, index_name) THEN
      RAISE;
    END IF;
  END;
  RETURN shortcode._insert_generated(space, shortcode._link_template(space, expiry), url,
                                     clashed => ARRAY[attempt.code]);
END $$;

CREATE OR REPLACE FUNCTION shortcode._guard() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  attempt shortcode._attempt;
  is_taken boolean;
  space shortcode._space;
BEGIN
  IF TG_OP OPERATOR(pg_catalog.=) 'INSERT' THEN
    attempt := shortcode._first_code(shortcode._me(), TG_ARGV[0], NULL, NULL,
                                     pg_catalog.to_jsonb(NEW));
  END IF;
  IF attempt.is_due_for_check THEN
    PERFORM shortcode._open(TG_ARGV[0], 'guard', NULL);
  END IF;
  IF attempt.code IS NOT NULL AND attempt.target OPERATOR(pg_catalog.=)
     coalesce(pg_catalog.pg_partition_root(TG_RELID), TG_RELID) THEN
    EXECUTE attempt.statement INTO is_taken USING attempt.code;
    IF is_taken IS NULL THEN
      -- As in _guard_row, this needs the subquery.
      RETURN (SELECT pg_catalog.jsonb_populate_record(
        NEW, pg_catalog.jsonb_build_object(attempt.code_column, attempt.code)));
    END IF;
  END IF;
  space := shortcode._open(TG_ARGV[0], 'guard', pg_catalog.current_setting('search_path'));
  IF (space.target OPERATOR(pg_catalog.=) TG_RELID) IS NOT TRUE THEN
    IF NOT shortcode._has_work(space, TG_ARGV[0], TG_RELID, TG_NAME) THEN
      RETURN NEW;
    END IF;
  END IF;
  RETURN shortcode._guard_row(space, NEW, OLD,
    clashed => pg_catalog.array_remove(ARRAY[attempt.code], NULL));
END $$;
