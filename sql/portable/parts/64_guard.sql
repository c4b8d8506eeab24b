
---- The guard: a trigger that fills in and checks the rows that applications write themselves

CREATE FUNCTION shortcode._guard_row(space shortcode._space, new_row anyelement, old_row anyelement,
                                     clashed text[])
RETURNS anyelement LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  new_fields jsonb := to_jsonb(new_row);
  old_fields jsonb := to_jsonb(old_row);
  url text := new_fields ->> space.url_column;
  code text := new_fields ->> space.code_column;
  changes jsonb := '{}';
BEGIN
  -- A value that stays as it is gets no check, so that rows from before the guard stay editable.
  IF url IS NOT NULL AND url IS DISTINCT FROM old_fields ->> space.url_column THEN
    url := shortcode._check_url(url, space.settings -> 'schemes');
    changes := jsonb_build_object(space.url_column, url);
  END IF;
  IF old_fields IS NULL AND coalesce(code, '') = '' THEN
    -- The guard also serves a caller who may only insert.
    space.skips_probes := NOT has_column_privilege(space.target, space.code_column, 'SELECT');
    code := shortcode._free_code(space, shortcode._scope_to_write(space, new_fields),
                                 clashed => clashed);
    changes := changes || jsonb_build_object(space.code_column, code);
  ELSIF code IS NOT NULL AND code IS DISTINCT FROM old_fields ->> space.code_column THEN
    PERFORM shortcode._check_alias(space, code);
  END IF;
  -- Outside a subquery, the call would keep the row's type as it was earlier in the transaction.
  RETURN (SELECT jsonb_populate_record(new_row, changes));
END $$;

CREATE FUNCTION shortcode._set_guard(space_name text, target regclass, is_wanted boolean)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  guard name;
BEGIN
  SELECT tgname INTO guard FROM pg_trigger
  WHERE tgrelid = target AND tgfoid = 'shortcode._guard'::regproc
    AND tgargs = convert_to(space_name, 'UTF8') || '\x00'::bytea;
  IF is_wanted AND guard IS NULL THEN
    -- Triggers fire in order of name, and this one must see what yours have made of the row.
    guard := format('zz_shortcode_%s_guard', CASE WHEN octet_length(space_name) <= 44
      THEN space_name ELSE to_hex(hashtextextended(space_name, 0)) END);
    EXECUTE format('CREATE TRIGGER %I BEFORE INSERT OR UPDATE ON %s
                    FOR EACH ROW EXECUTE FUNCTION shortcode._guard(%L)', guard, target, space_name);
  ELSIF NOT is_wanted AND guard IS NOT NULL THEN
    EXECUTE format('DROP TRIGGER %I ON %s', guard, target);
  END IF;
END $$;

-- The guard and backfill write a code into a row that has found its partition already.
CREATE FUNCTION shortcode._check_fillable(space shortcode._space, feature text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space.target = 'shortcode.links'::regclass OR EXISTS (
    SELECT FROM pg_partition_tree(space.target)
    JOIN pg_partitioned_table ON partrelid = relid
    JOIN pg_attribute ON attrelid = relid AND attnum = ANY (partattrs)
    WHERE attname = space.code_column
  ) THEN
    RAISE '% cannot serve shortcode.links, or partitions by code', feature
      USING ERRCODE = 'feature_not_supported';
  END IF;
END $$;
