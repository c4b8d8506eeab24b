
---- Making, changing and dropping a space

-- Takes away the rights that default privileges gave to others when an object was made.
CREATE FUNCTION shortcode._revoke_all(object text, rights aclitem[], owner oid) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  grantees text;
BEGIN
  SELECT string_agg(', ' || grantee::regrole, '') INTO grantees
  FROM aclexplode(rights) WHERE grantee NOT IN (0, owner);
  EXECUTE format('REVOKE ALL ON %s FROM PUBLIC%s', object, grantees);
END $$;

CREATE FUNCTION shortcode._make_table(table_name text, code_column name, settings jsonb)
RETURNS regclass LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  code text := quote_ident(code_column);
  url text := quote_ident(settings ->> 'url_column');
  expiry text := quote_ident(('{"expires_column": "expires_at"}' || settings) ->> 'expires_column');
  scope text := quote_ident(settings ->> 'scope_column');
BEGIN
  -- concat_ws leaves out the lines of the columns that the space does not have.
  EXECUTE format('CREATE TABLE %s (%s)', table_name, concat_ws(', ',
    code || ' text COLLATE "C"',
    url || ' text NOT NULL',
    'created_at timestamptz NOT NULL DEFAULT now()',
    expiry || ' timestamptz',
    CASE WHEN url IS NOT NULL THEN 'reusable boolean NOT NULL DEFAULT false' END,
    scope || ' text NOT NULL',
    quote_ident(settings ->> 'starts_column') || ' timestamptz',
    format('PRIMARY KEY (%s)', concat_ws(', ', scope, code))));
  IF (settings -> 'ignore_case')::boolean THEN
    EXECUTE format('CREATE UNIQUE INDEX ON %s (%s)', table_name,
                   concat_ws(', ', scope, format('lower(%s COLLATE "C")', code)));
  END IF;
  RETURN table_name;
END $$;

-- Lets _take_tickets move a counter. ALTER TABLE ... OWNER TO hands all the old owner's rights to
-- the new one, so the installer could lose these. pg_database_owner keeps them.
CREATE FUNCTION shortcode._grant_counter(counter regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  installer regrole :=
    (SELECT proowner FROM pg_proc WHERE oid = 'shortcode._take_tickets'::regproc);
BEGIN
  EXECUTE format('GRANT USAGE, UPDATE ON SEQUENCE %s TO %s, pg_database_owner', counter, installer);
END $$;

CREATE FUNCTION shortcode._make_counter(target regclass, code_column name) RETURNS regclass
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  relation pg_class;
  counter_name name;
  counter text;
BEGIN
  SELECT * INTO relation FROM pg_class WHERE oid = target;
  IF relation.relkind NOT IN ('r', 'p') THEN
    RAISE '% is not a plain or partitioned table', target USING ERRCODE = 'wrong_object_type';
  ELSIF relation.relpersistence = 't' THEN
    RAISE 'a space cannot be made on the temporary table %', target
      USING ERRCODE = 'feature_not_supported';
  ELSIF relation.relnamespace = 'shortcode'::regnamespace THEN
    RAISE 'target must be a table of your own, outside schema "shortcode"'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;

  -- The name may be taken. A suffix would be cut off a long name, so it gets a prefix instead.
  FOR underscores IN 0 .. 62 LOOP
    counter_name := repeat('_', underscores) || relation.relname || '_' || code_column || '_seq';
    counter := format('%s.%I', relation.relnamespace::regnamespace, counter_name);
    EXIT WHEN to_regclass(counter) IS NULL;
  END LOOP;
  EXECUTE format('CREATE SEQUENCE %s', counter);
  EXECUTE format('ALTER SEQUENCE %s OWNER TO %s', counter, relation.relowner::regrole);
  EXECUTE format('ALTER SEQUENCE %s OWNED BY %s.%I', counter, target, code_column);
  PERFORM shortcode._revoke_all(counter, relacl, relowner)
  FROM pg_class WHERE oid = counter::regclass;
  RETURN counter;
END $$;

CREATE FUNCTION shortcode._require_owner(target regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF EXISTS (SELECT FROM pg_class WHERE oid = target AND NOT pg_has_role(relowner, 'USAGE')) THEN
    RAISE 'must be owner of table %', target USING ERRCODE = 'insufficient_privilege';
  END IF;
END $$;

-- Finds a space in order to change it. The space may change during the wait, hence the second look.
CREATE FUNCTION shortcode._locate_for_change(space_name text, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF space_name IS NULL THEN
    PERFORM shortcode._refuse_null('name');
  END IF;
  PERFORM shortcode._require_owner((shortcode._locate(space_name)).target);
  PERFORM shortcode._take_turn('shortcode space', hashtext(space_name));
  PERFORM FROM shortcode._settings WHERE name = space_name FOR UPDATE;
  space := shortcode._locate(space_name);
  PERFORM shortcode._require_owner(space.target);
END $$;

-- Gives a new space its table, if it has none, and its counter.
CREATE FUNCTION shortcode._create(INOUT space shortcode._space, changes jsonb, schema_name name)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  symbols text := shortcode._symbols(space.settings ->> 'alphabet');
  ignores_case boolean;
BEGIN
  IF space.target IS NULL THEN
    ignores_case := coalesce((changes ->> 'ignore_case')::boolean,
      NOT shortcode._has_both_cases(symbols) AND changes ->> 'alias_pattern' IS NULL);
    space.settings := space.settings || jsonb_build_object('ignore_case', ignores_case);
    space.target := shortcode._make_table(format('%I.%I', schema_name, space.name),
                                          space.code_column, space.settings);
  END IF;
  PERFORM shortcode._require_owner(space.target);
  SELECT sequence INTO space.sequence FROM shortcode._orphans(space.target, space.name)
  WHERE code_column = space.code_column;
  IF NOT FOUND THEN
    space.sequence := shortcode._make_counter(space.target, space.code_column);
  END IF;
  space.is_partitioned := (SELECT relkind = 'p' FROM pg_class WHERE oid = space.target);
END $$;

-- Takes a space from its old table to the one that it names now. A sequence must have the schema
-- and the owner of its table, so the counter is made anew, with the same value.
CREATE FUNCTION shortcode._move(INOUT space shortcode._space, old_space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  last_ticket bigint;
BEGIN
  PERFORM shortcode._require_owner(space.target);
  PERFORM shortcode._set_triggers(old_space, has_any => false);
  last_ticket := pg_sequence_last_value(old_space.sequence);
  EXECUTE format('DROP SEQUENCE %s', old_space.sequence);
  space := shortcode._create(space, NULL, NULL);
  PERFORM setval(space.sequence, last_ticket);
END $$;

CREATE FUNCTION shortcode._save(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  space.table_names := shortcode._names_so_far(space);
  INSERT INTO shortcode._settings (name, sequence, settings, fragments, counted_at, occupied,
                                   table_names, owner, sequence_id, table_id, ids_from)
  SELECT space.name, shortcode._qualified_name(space.sequence), space.settings,
         CASE WHEN space.settings ? 'blocked' THEN
           shortcode._index_fragments(shortcode._text_array(space.settings -> 'blocked')) END,
         space.counted_at, space.occupied, space.table_names, pg_get_userbyid(relowner),
         space.sequence, space.target, shortcode._id_source()
  FROM pg_class WHERE oid = space.target
  ON CONFLICT (name) DO UPDATE
  SET sequence = excluded.sequence, settings = excluded.settings, fragments = excluded.fragments,
      counted_at = excluded.counted_at, occupied = excluded.occupied,
      table_names = excluded.table_names, owner = excluded.owner, table_id = excluded.table_id,
      sequence_id = excluded.sequence_id, ids_from = excluded.ids_from, layout = NULL;
  IF shortcode._may_fill(current_user, space.target, space.code_column)
     AND space.index_id IS NOT NULL AND shortcode._can_have_layout(space) THEN
    PERFORM shortcode._remember(shortcode._me(), space.name);
  END IF;
  IF space.target IS DISTINCT FROM shortcode._built_in_table() THEN
    PERFORM shortcode._write_comment(space);
    PERFORM shortcode._grant_counter(space.sequence);
  END IF;
  PERFORM shortcode._set_triggers(space);
END $$;

CREATE FUNCTION shortcode._define(space_name text, changes jsonb, target regclass, schema_name name,
                                  caller_path text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  built_in CONSTANT regclass := shortcode._built_in_table();
  old_space shortcode._space := shortcode._locate_for_change(space_name);
  is_moving CONSTANT boolean := target <> old_space.target
    AND shortcode._successor(old_space.target, old_space.table_names) IS NOT NULL;
  is_new boolean;
  space shortcode._space;
BEGIN
  IF octet_length(space_name) NOT BETWEEN 1 AND 63 THEN
    RAISE 'a space''s name must have 1 to 63 bytes' USING ERRCODE = 'invalid_parameter_value';
  END IF;
  IF old_space.target = built_in AND target <> built_in THEN
    LOCK shortcode.links IN SHARE ROW EXCLUSIVE MODE;
    IF EXISTS (SELECT FROM shortcode.links) THEN
      RAISE 'the built-in space cannot be replaced while it has rows'
        USING ERRCODE = 'object_not_in_prerequisite_state',
              HINT = 'Call shortcode.move_links, which makes shortcode.links a table of your own.';
    END IF;
    old_space := NULL;
  END IF;

  is_new := old_space.name IS NULL;
  space := old_space;
  space.name := space_name;
  IF target IS NULL THEN
    PERFORM shortcode._refuse_displaced(space);
  ELSE
    space.table_names := NULL;
  END IF;
  space.settings := shortcode._apply_changes(
    coalesce(old_space.settings, shortcode._default_settings()), changes);
  space.target := coalesce(target, old_space.target);
  space.code_column := coalesce(changes ->> 'code_column', old_space.code_column, 'code');
  IF is_moving IS NOT TRUE
     AND (space.target <> old_space.target OR space.code_column <> old_space.code_column) THEN
    RAISE 'space "%" already exists, on column "%" of table %',
      space_name, old_space.code_column, old_space.target
      USING ERRCODE = 'duplicate_object', HINT = 'To move it, call shortcode.drop_space first.';
  ELSIF space.code_column IN (space.settings ->> 'url_column', space.settings ->> 'scope_column')
        OR space.settings ->> 'url_column' = space.settings ->> 'scope_column' THEN
    RAISE 'code_column, url_column and scope_column must differ'
      USING ERRCODE = 'invalid_parameter_value';
  END IF;

  IF is_new THEN
    PERFORM shortcode._check_ranges(space.settings);
    space := shortcode._create(space, changes, schema_name);
    IF NOT changes ? 'url_column' THEN
      space := shortcode._decide_urls(space);
    END IF;
    space.settings := space.settings || shortcode._usual_length(space, changes);
  ELSE
    IF is_moving THEN
      space := shortcode._move(space, old_space);
    END IF;
    space.settings := shortcode._revise_length(space, old_space.settings, changes);
    PERFORM shortcode._check_ranges(space.settings);
  END IF;
  space.settings := shortcode._decide_liveness(space.settings, changes, is_new);
  space := shortcode._inspect(space);
  space.settings := shortcode._decide_protection(space, changes, is_new);
  PERFORM shortcode._check_fitness(space, old_space.settings);
  PERFORM shortcode._check_frozen(space, old_space.settings) WHERE NOT is_new;
  IF changes ->> 'live_when' IS NOT NULL THEN
    space.settings := space.settings
      || jsonb_build_object('live_when', shortcode._fix_live_when(space));
  END IF;

  -- From now on a new index changes nothing, and a renamed column brings no expired link back.
  space.settings := space.settings || jsonb_strip_nulls(
    jsonb_build_object('ignore_case', space.lower_collation IS NOT NULL,
                       'expires_column', space.expiry_column));

  -- These settings decide which of the table's codes count, and how many a length may have.
  IF EXISTS (
    SELECT FROM unnest(ARRAY['alphabet', 'min_length', 'max_length', 'max_fill', 'format']) AS key
    WHERE space.settings ->> key IS DISTINCT FROM old_space.settings ->> key
  ) THEN
    space.counted_at := coalesce(pg_sequence_last_value(space.sequence), 0);
    space.occupied := shortcode._count_codes(space);
  END IF;
  space := shortcode._inspect(space);
  space.caller_path := caller_path;
  space.skips_probes := false;
  PERFORM shortcode._save(space);
  PERFORM shortcode._carry_history(space, old_space.settings);
  PERFORM shortcode._announce(space) WHERE is_new;
END $$;

-- The right to delete rows of shortcode._settings would also let any role lock that table. So the
-- row stays, with no counter, until a new space takes its name.
CREATE OR REPLACE FUNCTION shortcode.drop_space(name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  space shortcode._space := shortcode._locate_for_change(name);
BEGIN
  IF space.target = shortcode._built_in_table() THEN
    RAISE 'the built-in space "links" cannot be dropped'
      USING ERRCODE = 'object_not_in_prerequisite_state';
  END IF;
  UPDATE shortcode._settings AS stored
  SET sequence = '-', settings = '{}', fragments = NULL, table_names = NULL, sequence_id = NULL,
      table_id = NULL, layout = NULL
  WHERE stored.name = drop_space.name AND stored.sequence <> '-';
  IF space.name IS NOT NULL THEN
    PERFORM shortcode._set_triggers(space, has_any => false);
    EXECUTE format('DROP SEQUENCE %s', space.sequence);
  ELSIF NOT FOUND THEN
    RAISE 'space "%" does not exist', left(name, 63) USING ERRCODE = 'undefined_object';
  END IF;
END $$;
