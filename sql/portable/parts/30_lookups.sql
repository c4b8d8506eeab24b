
---- Finding a row

-- One scope of a space: the end of a condition on the row "stored", the value that it reads from
-- $1, and the scope as shortcode._history has it.
CREATE TYPE shortcode._scope AS (condition text, value text, key text);

-- Junk gets a condition that no row meets. A value that comes from a row cannot be junk.
CREATE FUNCTION shortcode._scope_of(space shortcode._space, value text, may_be_junk boolean = true)
RETURNS shortcode._scope LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  written text := value;
BEGIN
  IF value IS NULL THEN
    RETURN (format('AND stored.%I IS NULL', space.scope_column), value, ''::text);
  ELSIF may_be_junk
        AND space.statements ->> 'scope_type'
            NOT IN ('pg_catalog.text', 'pg_catalog."varchar"') THEN
    BEGIN
      EXECUTE format('SELECT concat($1::%s)', space.statements ->> 'scope_type')
      INTO written USING value;
    EXCEPTION WHEN data_exception THEN
      RETURN ('AND false'::text, value, 'junk'::text);
    END;
  END IF;
  RETURN (space.statements ->> 'in_scope', value, '=' || written);
END $$;

-- The scope of a row that is given none. The condition is NULL if that cannot be known.
CREATE FUNCTION shortcode._default_scope(space shortcode._space)
RETURNS shortcode._scope LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope record;
BEGIN
  SELECT coalesce(adbin, typdefaultbin) AS default_tree,
         typnotnull OR NOT shortcode._may_be_null(space.target, attnum) AS is_required
  INTO scope
  FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
  WHERE attrelid = space.target AND attname = space.scope_column;

  IF pg_get_expr(scope.default_tree, space.target) NOT LIKE 'nextval(%' THEN
    RETURN shortcode._scope_of(space, (shortcode._run(space.caller_path,
      format('SELECT (%s)::pg_catalog.text', shortcode._print(space, scope.default_tree)),
      NULL))[1]);
  END IF;
  RETURN CASE WHEN NOT scope.is_required THEN shortcode._scope_of(space, NULL) END;
END $$;

-- The scope in which a reader looks.
CREATE FUNCTION shortcode._scope_to_read(space shortcode._space, value text)
RETURNS shortcode._scope LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  scope shortcode._scope;
BEGIN
  IF space.scope_column IS NULL THEN
    RAISE 'a scope was given, but space "%" has no scope_column', space.name
      USING ERRCODE = 'invalid_parameter_value';
  END IF;
  scope := CASE WHEN value IS NULL THEN shortcode._default_scope(space)
                ELSE shortcode._scope_of(space, value) END;
  IF scope.condition IS NULL THEN
    RAISE 'space "%" needs a scope', space.name USING ERRCODE = 'invalid_parameter_value';
  END IF;
  RETURN scope;
END $$;

-- A code that the history has, with the code of the row that it leads to if it leads to one.
CREATE TYPE shortcode._former AS (typed text, code text, moved_to text, may_come_back boolean);

-- Under "retire", the transaction that deleted a code may insert it again. After a restore, another
-- transaction may get the same id, but not the same time.
CREATE FUNCTION shortcode._may_come_back(entry shortcode._history, settings jsonb) RETURNS boolean
STABLE RETURN coalesce(settings ->> 'history' = 'retire' AND (entry).retired_at = now()
                       AND (entry).deleted_by = pg_current_xact_id_if_assigned(), false);

-- Whether this transaction has deleted a row that had a code. The history's trigger notes that in a
-- setting, because reading the history would make SERIALIZABLE transactions fail.
CREATE FUNCTION shortcode._has_deleted_codes() RETURNS boolean STABLE
RETURN current_setting('shortcode_portable.deleted', true) IS NOT DISTINCT FROM 'on';

-- Those of the codes that are former codes of the scope, for a caller who may read or fill the
-- table.
CREATE FUNCTION shortcode._find_former(caller shortcode._caller, space_name text, scope_key text,
                                       codes text[]) RETURNS SETOF shortcode._former
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  role name := shortcode._role_of(caller);
  opened shortcode._space := shortcode._trusted(space_name);
  may_read boolean := has_column_privilege(role, opened.target, opened.code_column, 'SELECT');
BEGIN
  IF (may_read OR shortcode._may_fill(role, opened.target, opened.code_column)) IS NOT TRUE THEN
    PERFORM shortcode._deny(opened.target);
  END IF;
  -- OFFSET 0 keeps the planner to one look into the index for each code.
  RETURN QUERY SELECT typed, (entry).code,
    CASE WHEN may_read AND opened.settings ->> 'history' = 'follow' AND NOT (entry).is_revoked
         THEN (entry).moved_to END,
    shortcode._may_come_back(entry, opened.settings)
  FROM unnest(codes) AS typed, LATERAL (
    SELECT entry FROM shortcode._history AS entry
    WHERE space = space_name AND scope = coalesce(scope_key, '')
      AND folded = shortcode._fold_code(typed, opened.history_folding) OFFSET 0) AS found;
END $$;

CREATE TYPE shortcode._link AS (status text, code text, url text);

-- The reading to try when the text has no row: the text without the white space around it, or else
-- without a mark that may follow a link in a sentence. NULL if there is no other.
CREATE FUNCTION shortcode._next_reading(typed text) RETURNS text
LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  marks CONSTANT text := '.,;:!?)/';
BEGIN
  -- No code is longer than 255 bytes, so a longer tail of marks need not be tried one by one.
  RETURN coalesce(
    nullif(left(typed, length(rtrim(typed, marks || shortcode._white_space())) + 255), typed),
    nullif(btrim(typed, shortcode._white_space()), typed),
    CASE WHEN typed <> '' AND strpos(marks, right(typed, 1)) > 0 THEN left(typed, -1) END);
END $$;

-- Looks for each reading of the text in the table and the history, and last for the code that the
-- format reads. This function is STABLE, so both are read with one snapshot. Its callers are
-- VOLATILE, so that snapshot includes the rows that the calling statement has written.
CREATE FUNCTION shortcode._find(space shortcode._space, typed text, scope_value text,
                                statement text)
RETURNS shortcode._link LANGUAGE plpgsql STABLE AS $$
DECLARE
  scope shortcode._scope;
  link shortcode._link;
  former shortcode._former;
  reading pg_catalog.text;
  is_parsed boolean;
BEGIN
  IF space.scope_column IS NOT NULL OR scope_value IS NOT NULL THEN
    scope := shortcode._scope_to_read(space, scope_value);
    statement := statement OPERATOR(pg_catalog.||) scope.condition;
  END IF;
  LOOP
    IF pg_catalog.octet_length(typed) OPERATOR(pg_catalog.<@) '[1,255]'::pg_catalog.int4range THEN
      EXECUTE pg_catalog.concat(statement, shortcode._in_index(space))
      INTO link USING scope.value, typed;
      EXIT WHEN link.code IS NOT NULL;
      IF space.history_folding IS NOT NULL THEN
        SELECT * INTO former
        FROM shortcode._find_former(shortcode._me(), space.name, scope.key, ARRAY[typed]);
        IF former.moved_to IS NOT NULL THEN
          EXECUTE statement INTO link USING scope.value, former.moved_to;
          EXIT WHEN link.code IS NOT NULL;
          IF pg_catalog.row_security_active(space.target) THEN
            RETURN '(unknown,,)'::shortcode._link;
          END IF;
        END IF;
        IF former.code IS NOT NULL THEN
          RETURN ROW('retired', former.code, NULL)::shortcode._link;
        END IF;
      END IF;
    END IF;

    reading := shortcode._next_reading(typed);
    IF reading IS NULL THEN
      IF is_parsed OR space.settings OPERATOR(pg_catalog.->>) 'format' IS NULL THEN
        RETURN '(unknown,,)'::shortcode._link;
      END IF;
      is_parsed := true;
      reading := shortcode._parse(typed, space.settings OPERATOR(pg_catalog.->>) 'format',
                                  space.symbols);
      IF reading IS NULL THEN
        RETURN '(mistyped,,)'::shortcode._link;
      END IF;
    END IF;
    typed := reading;
  END LOOP;
  IF link.status OPERATOR(pg_catalog.<>) 'live' THEN
    link.url := NULL;
  END IF;
  RETURN link;
END $$;

CREATE FUNCTION shortcode._refuse_urls(space_name text) RETURNS text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'space "%" has no URL column', space_name USING ERRCODE = 'invalid_parameter_value';
END $$;

CREATE FUNCTION shortcode._resolve_link(typed text, space_name text, scope_value text) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  space shortcode._space := shortcode._open(space_name, NULL, true);
BEGIN
  RETURN CASE WHEN space.url_column IS NULL THEN shortcode._refuse_urls(space_name) ELSE (
    shortcode._find(space, typed, scope_value, space.statements OPERATOR(pg_catalog.->>) 'link')
  ).url END;
END $$;

-- The statement "code" calls every row live, and reads no other column.
CREATE FUNCTION shortcode._lookup(typed text, space_name text, scope_value text, statement text)
RETURNS shortcode._link LANGUAGE plpgsql AS $$
DECLARE
  space shortcode._space :=
    shortcode._open(space_name, NULL, statement OPERATOR(pg_catalog.=) 'link');
BEGIN
  RETURN shortcode._find(space, typed, scope_value,
                         space.statements OPERATOR(pg_catalog.->>) statement);
END $$;
