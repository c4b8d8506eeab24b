---- Defining a space

-- Checks the changes, and gives the settings with them. The default blocked list is left out.
CREATE FUNCTION shortcode._apply(settings jsonb, changes jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  defaults jsonb := shortcode._defaults();
  pattern text := changes ->> 'alias_pattern';
  kinds jsonb := defaults || '{"target": "", "code_column": "", "expires_column": "", "key": "",
    "scope_column": "", "alias_pattern": "", "format": "", "blocked": [], "ignore_case": true}';
  key text;
  value jsonb;
BEGIN
  IF jsonb_typeof(shortcode._required(changes, 'settings')) <> 'object' THEN
    RAISE 'settings must be a JSON object' USING ERRCODE = '22023';
  END IF;
  FOR key, value IN SELECT * FROM jsonb_each(changes) LOOP
    IF NOT kinds ? key THEN
      RAISE 'unknown setting "%"', left(key, 60) USING ERRCODE = '22023';
    ELSIF value = 'null' THEN
      value := CASE WHEN key IN ('reserved', 'blocked') THEN '[]' WHEN key = 'url_column' THEN value
                    ELSE coalesce(defaults -> key, value) END;
    ELSIF jsonb_typeof(value) <> jsonb_typeof(kinds -> key) OR value = '""'
       OR value @? 'strict $[*] ? (@.type() != "string")' THEN
      RAISE '% must be a JSON %', key, jsonb_typeof(kinds -> key) USING ERRCODE = '22023';
    ELSIF key IN ('strategy', 'reuse', 'node', 'nodes', 'block_size', 'epoch', 'key', 'format')
          AND value IS DISTINCT FROM defaults -> key THEN
      RAISE 'the portable shortcode does not offer this %', key USING ERRCODE = '0A000',
        HINT = 'It needs the extension.';
    ELSIF jsonb_typeof(value) = 'array' THEN
      -- People write routes as "/admin" and schemes as "https://".
      value := to_jsonb(ARRAY(SELECT shortcode._fold(rtrim(ltrim(shortcode._trim(word), '/'), '/:'))
                              FROM jsonb_array_elements_text(value) AS word));
    END IF;
    settings := settings || jsonb_build_object(key, value);
  END LOOP;
  IF settings -> 'blocked' = to_jsonb(shortcode.default_blocked()) THEN
    settings := settings - 'blocked';
  END IF;

  SELECT name INTO key FROM (VALUES
    ('min_length', '$.min_length >= 1 && $.min_length <= $.max_length && $.min_length % 1 == 0'),
    ('max_length', '$.max_length <= 255 && $.max_length >= $.min_length && $.max_length % 1 == 0'),
    ('max_fill', '$.max_fill > 0 && $.max_fill <= 1'),
    ('max_attempts', '$.max_attempts >= 1 && $.max_attempts <= 1000000 && $.max_attempts % 1 == 0'),
    ('reserved', '!($.reserved[*] == "")'), ('blocked', '!($.blocked[*] == "")'),
    ('schemes', 'exists($.schemes[*]) && !($.schemes[*] like_regex "^(?![a-z][a-z0-9+.-]*$)")')
  ) AS rules (name, rule) WHERE NOT settings @@ rule::jsonpath ORDER BY name LIMIT 1;
  IF FOUND THEN
    RAISE '% cannot be %', key, left(settings ->> key, 60) USING ERRCODE = '22023',
      HINT = 'Lengths go from 1 to 255, min_length is at most max_length, and max_fill is a share.';
  ELSIF pattern ~ '^(\(\?[a-z]*[beq]|\*\*\*)' THEN
    RAISE 'alias_pattern cannot switch to another kind of expression' USING ERRCODE = '22023';
  END IF;
  PERFORM '' ~ pattern, '' ~ shortcode._anchored(pattern);
  RETURN settings - '{target,code_column,key}'::text[];
EXCEPTION WHEN invalid_regular_expression THEN
  RAISE 'alias_pattern: %', SQLERRM USING ERRCODE = '22023';
END $$;

-- Default privileges must not let others move a counter, or empty the registry.
CREATE FUNCTION shortcode._revoke_all(object text, acl aclitem[], owner oid) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('REVOKE ALL ON %s FROM PUBLIC%s', object, string_agg(', ' || grantee::regrole, ''))
  FROM aclexplode(acl) WHERE grantee NOT IN (0, owner);
END $$;

CREATE FUNCTION shortcode._make_table(target text, code name, settings jsonb) RETURNS regclass
LANGUAGE plpgsql AS $$
DECLARE
  scope text := quote_ident(settings ->> 'scope_column');
  url text := quote_ident(settings ->> 'url_column');
  expiry text := quote_ident(('{"expires_column": "expires_at"}' || settings) ->> 'expires_column');
BEGIN
  EXECUTE format('CREATE TABLE %s (%I text COLLATE "C", %s, PRIMARY KEY (%s%2$I))', target, code,
    concat_ws(', ', url || ' text NOT NULL', 'created_at timestamptz NOT NULL DEFAULT now()',
      expiry || ' timestamptz', CASE WHEN url <> '' THEN 'reusable bool NOT NULL DEFAULT false' END,
      scope || ' text NOT NULL'), scope || ', ');
  IF settings -> 'ignore_case' THEN
    EXECUTE format('CREATE UNIQUE INDEX ON %s (%slower(%I COLLATE "C"))',
                   target, scope || ', ', code);
  END IF;
  RETURN target;
END $$;

CREATE FUNCTION shortcode._make_counter(target regclass, code name) RETURNS regclass
LANGUAGE plpgsql AS $$
DECLARE
  t pg_class := (SELECT c FROM pg_class AS c WHERE oid = target);
  counter text := (
    SELECT name FROM generate_series(0, 62) AS n, format('%s.%I', t.relnamespace::regnamespace,
      (repeat('_', n) || t.relname || '_' || code || '_seq')::name) AS name
    WHERE to_regclass(name) IS NULL LIMIT 1);
BEGIN
  IF t.relkind NOT IN ('r', 'p') THEN
    RAISE '% is not a plain or partitioned table', target USING ERRCODE = '42809';
  ELSIF t.relpersistence = 't' THEN
    RAISE 'a space cannot be made on the temporary table %', target USING ERRCODE = '0A000';
  ELSIF t.relnamespace = 'shortcode'::regnamespace THEN
    RAISE 'target must be a table of your own, outside schema "shortcode"' USING ERRCODE = '22023';
  END IF;
  EXECUTE format('CREATE SEQUENCE %1$s; ALTER SEQUENCE %1$s OWNER TO %s;
    ALTER SEQUENCE %1$s OWNED BY %3$s.%I', counter, t.relowner::regrole, target, code);
  PERFORM shortcode._revoke_all(counter, relacl, relowner)
  FROM pg_class WHERE oid = counter::regclass;
  EXECUTE format('GRANT USAGE ON %s TO %s', counter, proowner::regrole)
  FROM pg_proc WHERE oid = 'shortcode._take_tickets'::regproc;
  RETURN counter;
END $$;

CREATE FUNCTION shortcode._set_guard(space text, target regclass, is_wanted boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  guard name := (SELECT tgname FROM pg_trigger WHERE tgrelid = target
    AND tgfoid = 'shortcode._guard'::regproc AND tgargs = convert_to(space, 'UTF8') || '\x00');
BEGIN
  IF is_wanted AND guard IS NULL THEN
    -- Triggers fire in order of name, and this one must see what yours have made of the row.
    EXECUTE format('CREATE TRIGGER %I BEFORE INSERT OR UPDATE ON %s FOR EACH ROW EXECUTE FUNCTION
      shortcode._guard(%L)', format('zz_shortcode_%s_guard', CASE WHEN octet_length(space) > 44
      THEN to_hex(hashtextextended(space, 0)) ELSE space END), target, space);
  ELSIF NOT is_wanted AND guard IS NOT NULL THEN
    EXECUTE format('DROP TRIGGER %I ON %s', guard, target);
  END IF;
END $$;

CREATE FUNCTION shortcode._require_owner(target regclass) RETURNS text RETURN (
  SELECT shortcode._fail('42501', format('must be owner of table %s', target))
  FROM pg_class WHERE oid = target AND NOT pg_has_role(relowner, 'USAGE'));

-- Ownership comes before the lock, so that nobody can hold up a space that is not theirs.
CREATE FUNCTION shortcode._lock(space text, OUT place shortcode._places) LANGUAGE plpgsql AS $$
BEGIN
  PERFORM shortcode._require_owner(target) FROM shortcode._places
  JOIN shortcode._locate(shortcode._required(space, 'name')) USING (sequence);
  PERFORM pg_advisory_xact_lock(hashtext('shortcode space'), hashtext(space));
  SELECT p.* INTO place FROM shortcode._locate(space) JOIN shortcode._places AS p USING (sequence);
  PERFORM shortcode._require_owner(place.target);
END $$;

CREATE FUNCTION shortcode._define(space text, changes jsonb, target regclass, schema name)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old shortcode._places := shortcode._lock(space);
  built_in regclass := 'shortcode.links';
  is_new boolean := old.target IS NULL OR (old.target = built_in AND target <> built_in) IS TRUE;
  stored shortcode._settings := CASE WHEN NOT is_new THEN shortcode._locate(space) END;
  settings jsonb := shortcode._apply(coalesce(stored.settings, shortcode._defaults()), changes);
  symbols text := shortcode._symbols(settings ->> 'alphabet');
  needs_case boolean := shortcode._fold(symbols) ~ '(.).*\1';
  code name := coalesce(changes ->> 'code_column',
                        CASE WHEN is_new THEN 'code' ELSE old.code_column END);
  s shortcode._space;
BEGIN
  IF octet_length(space) NOT BETWEEN 1 AND 63 THEN
    RAISE 'a space''s name must have 1 to 63 bytes' USING ERRCODE = '22023';
  ELSIF NOT is_new AND (target <> old.target OR code <> old.code_column) THEN
    RAISE 'space "%" already exists, on column "%" of table %', space, old.code_column, old.target
      USING ERRCODE = '42710', HINT = 'To move it, call shortcode.drop_space first.';
  ELSIF code IN (settings ->> 'url_column', settings ->> 'scope_column')
        OR settings ->> 'url_column' = settings ->> 'scope_column' THEN
    RAISE 'code_column, url_column and scope_column must differ' USING ERRCODE = '22023';
  ELSIF is_new THEN
    IF old.target = built_in THEN
      LOCK shortcode.links IN SHARE ROW EXCLUSIVE MODE;
      PERFORM shortcode._fail('55000', 'the built-in space cannot be replaced while it has rows')
      FROM shortcode.links LIMIT 1;
    END IF;
    IF target IS NULL THEN
      settings := settings || jsonb_build_object('ignore_case', coalesce(
        (changes ->> 'ignore_case')::bool, NOT needs_case AND changes ->> 'alias_pattern' IS NULL));
      target := shortcode._make_table(format('%I.%I', schema, space), code, settings);
    END IF;
    PERFORM shortcode._require_owner(target);
    stored.sequence := shortcode._make_counter(target, code);
  END IF;

  s := shortcode._inspect(
    (space, stored.sequence, settings, NULL, stored.counted_at, stored.occupied), NULL);
  IF needs_case AND s.ignore_case THEN
    RAISE 'alphabet has both cases, but table % ignores case', s.target USING ERRCODE = '22023';
  ELSIF s.max_length < (settings ->> 'min_length')::integer THEN
    RAISE 'min_length is more than column "%" can hold', s.code USING ERRCODE = '22023';
  ELSIF (settings -> 'guard')::boolean AND (s.target = built_in OR EXISTS (
    SELECT FROM pg_partition_tree(s.target) JOIN pg_partitioned_table ON partrelid = relid
    JOIN pg_attribute ON attrelid = relid AND attnum = ANY (partattrs) AND attname = s.code)) THEN
    RAISE 'guard cannot serve shortcode.links, or partitions by code' USING ERRCODE = '0A000';
  END IF;
  -- From now on a new index changes nothing, and a renamed column brings no expired link back.
  settings := settings || jsonb_strip_nulls(
    jsonb_build_object('ignore_case', s.ignore_case, 'expires_column', s.expiry));

  IF EXISTS (SELECT FROM unnest('{alphabet,min_length,max_length,max_fill}'::text[]) AS key
             WHERE settings -> key IS DISTINCT FROM stored.settings -> key) THEN
    s.counted_at := coalesce(pg_sequence_last_value(s.sequence), 0);
    EXECUTE format($count$
      SELECT array_agg(coalesce(count, 0) ORDER BY n) FROM generate_series(1, $1) AS n LEFT JOIN (
        SELECT length(%1$I), count(*) FROM %2$s WHERE ltrim(%1$I COLLATE "C", $2) = '' GROUP BY 1
      ) AS counts (n, count) USING (n) $count$, s.code, s.source) INTO s.occupied
    USING s.max_length, CASE WHEN NOT s.ignore_case THEN symbols
      ELSE upper(symbols COLLATE "C") || lower(symbols COLLATE "C") END;
  END IF;
  INSERT INTO shortcode._settings
  VALUES (space, s.sequence, settings, s.fragments, s.counted_at, s.occupied)
  ON CONFLICT (name) DO UPDATE SET (sequence, settings, fragments, counted_at, occupied)
    = (s.sequence, excluded.settings, s.fragments, s.counted_at, s.occupied);
  IF s.target = built_in THEN RETURN; END IF;
  EXECUTE format('COMMENT ON SEQUENCE %s IS %L', s.sequence,
                 'shortcode space ' || jsonb_build_object(space, settings)::text);
  PERFORM shortcode._set_guard(space, s.target, (settings -> 'guard')::boolean);
END $$;

CREATE FUNCTION shortcode.drop_space(name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old shortcode._places := shortcode._lock(name);
BEGIN
  IF old.target = 'shortcode.links'::regclass THEN
    RAISE 'the built-in space "links" cannot be dropped' USING ERRCODE = '55000';
  END IF;
  DELETE FROM shortcode._settings AS s WHERE s.name = drop_space.name;
  IF old.target IS NOT NULL THEN
    PERFORM shortcode._set_guard(name, old.target, false);
    EXECUTE format('DROP SEQUENCE %s', old.sequence);
  ELSIF NOT FOUND THEN
    RAISE 'space "%" does not exist', left(name, 63) USING ERRCODE = '42704';
  END IF;
END $$;

