---- Defining a space

-- Checks the changes, and gives the settings with them. The default blocked list is left out.
CREATE FUNCTION shortcode._apply(settings jsonb, changes jsonb) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  defaults jsonb := shortcode._defaults();
  kinds jsonb := defaults || '{"target": "", "code_column": "", "blocked": [], "key": "", "format": "",
    "expires_column": "", "scope_column": "", "alias_pattern": "", "ignore_case": true}';
  key text;
  value jsonb;
  words text[];
BEGIN
  IF jsonb_typeof(shortcode._required(changes, 'settings')) <> 'object' THEN
    PERFORM shortcode._fail('22023', 'settings must be a JSON object');
  END IF;
  FOR key, value IN SELECT * FROM jsonb_each(changes) LOOP
    IF NOT kinds ? key THEN
      PERFORM shortcode._fail('22023', format('unknown setting "%s"', left(key, 60)));
    ELSIF value = 'null' THEN
      value := CASE WHEN key IN ('reserved', 'blocked') THEN '[]' WHEN key = 'url_column' THEN value
                    ELSE coalesce(defaults -> key, value) END;
    ELSIF jsonb_typeof(value) <> jsonb_typeof(kinds -> key) OR value = '""'
       OR value @? '$[*] ? (@.type() != "string")' AND jsonb_typeof(value) = 'array' THEN
      PERFORM shortcode._fail('22023', format('%s must be a JSON %s', key, jsonb_typeof(kinds -> key)));
    ELSIF key IN ('strategy', 'reuse', 'node', 'nodes', 'block_size', 'epoch', 'key', 'format')
          AND value IS DISTINCT FROM defaults -> key THEN
      PERFORM shortcode._fail('0A000', format('the portable shortcode does not offer this %s', key),
                              'It needs the extension.');
    ELSIF jsonb_typeof(value) = 'array' THEN
      -- People write routes as "/admin" and schemes as "https://".
      words := ARRAY(SELECT shortcode._fold(rtrim(ltrim(shortcode._trim(word), '/'), '/:'))
                     FROM jsonb_array_elements_text(value) AS word);
      value := to_jsonb(words);
    END IF;
    settings := settings || jsonb_build_object(key, value);
    IF key = 'blocked' AND words @> shortcode.default_blocked() AND words <@ shortcode.default_blocked()
       AND value <> '[]' THEN
      settings := settings - key;
    END IF;
  END LOOP;

  SELECT name INTO key FROM (VALUES
    ('min_length', '$.min_length >= 1 && $.min_length <= $.max_length && $.min_length % 1 == 0'),
    ('max_length', '$.max_length <= 255 && $.max_length >= $.min_length && $.max_length % 1 == 0'),
    ('max_fill', '$.max_fill > 0 && $.max_fill <= 1'),
    ('max_attempts', '$.max_attempts >= 1 && $.max_attempts <= 1000000 && $.max_attempts % 1 == 0'),
    ('reserved', '!($.reserved[*] == "")'), ('blocked', '!($.blocked[*] == "")'),
    ('schemes', '$.schemes.size() > 0 && !exists($.schemes[*] ? (!(@ like_regex "^[a-z][a-z0-9+.-]*$")))')
  ) AS rules (name, rule) WHERE NOT settings @@ rule::jsonpath ORDER BY name LIMIT 1;
  IF FOUND THEN
    PERFORM shortcode._fail('22023', format('%s cannot be %s', key, left(settings ->> key, 60)),
      'Lengths go from 1 to 255, min_length is at most max_length, and max_fill is a share.');
  END IF;
  PERFORM '' ~ (settings ->> 'alias_pattern');
  RETURN settings - '{target,code_column,key}'::text[];
EXCEPTION WHEN invalid_regular_expression THEN
  RETURN shortcode._fail('22023', 'alias_pattern is not a regular expression', SQLERRM);
END $$;

-- Default privileges must not let others move a counter, or empty the registry.
CREATE FUNCTION shortcode._revoke_defaults(relation regclass) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  role text;
BEGIN
  FOR role IN SELECT DISTINCT coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC')
              FROM pg_class, aclexplode(relacl) WHERE oid = relation AND grantee <> relowner LOOP
    EXECUTE format('REVOKE ALL ON %s FROM %s', relation, role);
  END LOOP;
END $$;

CREATE FUNCTION shortcode._make_table(target text, code name, settings jsonb) RETURNS regclass
LANGUAGE plpgsql AS $$
DECLARE
  scope text := quote_ident(settings ->> 'scope_column');
  url text := quote_ident(settings ->> 'url_column');
BEGIN
  EXECUTE format('CREATE TABLE %s (%s, PRIMARY KEY (%s%I))', target, concat_ws(', ',
    format('%I text COLLATE "C"', code), url || ' text NOT NULL',
    'created_at timestamptz NOT NULL DEFAULT now()',
    quote_ident(('{"expires_column": "expires_at"}' || settings) ->> 'expires_column') || ' timestamptz',
    CASE WHEN url IS NOT NULL THEN 'reusable boolean NOT NULL DEFAULT false' END,
    scope || ' text NOT NULL'), scope || ', ', code);
  IF (settings ->> 'ignore_case')::boolean THEN
    EXECUTE format('CREATE UNIQUE INDEX ON %s (%slower(%I COLLATE "C"))', target, scope || ', ', code);
  END IF;
  RETURN target;
END $$;

CREATE FUNCTION shortcode._make_counter(target regclass, code name) RETURNS regclass
LANGUAGE plpgsql AS $$
DECLARE
  t pg_class := (SELECT c FROM pg_class AS c WHERE oid = target);
  counter text;
BEGIN
  IF t.relkind NOT IN ('r', 'p') THEN
    PERFORM shortcode._fail('42809', format('%s is not a plain or partitioned table', target));
  ELSIF t.relpersistence = 't' THEN
    PERFORM shortcode._fail('0A000', format('a space cannot be made on the temporary table %s', target));
  ELSIF t.relnamespace = 'shortcode'::regnamespace THEN
    PERFORM shortcode._fail('22023', 'target must be a table of your own, outside schema "shortcode"');
  END IF;
  SELECT name INTO counter FROM generate_series(0, 62) AS n, format('%s.%I', t.relnamespace::regnamespace,
    (repeat('_', n) || t.relname || '_' || code || '_seq')::name) AS name
  WHERE to_regclass(name) IS NULL LIMIT 1;
  EXECUTE format('CREATE SEQUENCE %1$s; ALTER SEQUENCE %1$s OWNER TO %2$s; ALTER SEQUENCE %1$s OWNED BY %3$s.%4$I',
                 counter, t.relowner::regrole, target, code);
  PERFORM shortcode._revoke_defaults(counter::regclass);
  EXECUTE format('GRANT USAGE ON %s TO %s', counter,
                 (SELECT proowner::regrole FROM pg_proc WHERE oid = 'shortcode._take_tickets'::regproc));
  RETURN counter;
END $$;

CREATE FUNCTION shortcode._set_guard(space text, target regclass, is_wanted boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  guard name := (SELECT tgname FROM pg_trigger WHERE tgrelid = target AND tgfoid = 'shortcode._guard'::regproc
                   AND tgargs = convert_to(space, 'UTF8') || '\x00'::bytea);
BEGIN
  IF is_wanted AND guard IS NULL THEN
    -- Triggers fire in order of name, and this one must see what yours have made of the row.
    EXECUTE format('CREATE TRIGGER %I BEFORE INSERT OR UPDATE ON %s FOR EACH ROW
      EXECUTE FUNCTION shortcode._guard(%L)', 'zz_shortcode_' || space || '_guard', target, space);
  ELSIF NOT is_wanted AND guard IS NOT NULL THEN
    EXECUTE format('DROP TRIGGER %I ON %s', guard, target);
  END IF;
END $$;

CREATE FUNCTION shortcode._require_owner(target regclass) RETURNS text RETURN (
  SELECT shortcode._fail('42501', format('must be owner of table %s', target))
  FROM pg_class WHERE oid = target AND NOT pg_has_role(relowner, 'USAGE'));

-- Ownership comes before the lock, so that nobody can hold up a space that is not theirs.
CREATE FUNCTION shortcode._lock(space text, OUT stored shortcode._settings, OUT target regclass, OUT code name)
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM shortcode._require_owner(p.target) FROM shortcode._places AS p
  WHERE sequence = (SELECT sequence FROM shortcode._locate(shortcode._required(space, 'name')));
  PERFORM pg_advisory_xact_lock(hashtext('shortcode space'), hashtext(space));
  stored := shortcode._locate(space);
  SELECT p.target, code_column INTO target, code FROM shortcode._places AS p WHERE sequence = stored.sequence;
  PERFORM shortcode._require_owner(target);
END $$;

CREATE FUNCTION shortcode._define(space text, changes jsonb, target regclass, schema name, path text)
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record := shortcode._lock(space);
  stored shortcode._settings := old.stored;
  is_new boolean := old.target IS NULL OR old.target = 'shortcode.links'::regclass AND target <> old.target;
  settings jsonb := shortcode._apply(CASE WHEN is_new THEN shortcode._defaults() ELSE stored.settings END, changes);
  symbols text := shortcode._symbols(settings ->> 'alphabet');
  needs_case boolean := shortcode._fold(symbols) ~ '(.).*\1';
  code name := coalesce(changes ->> 'code_column', CASE WHEN is_new THEN 'code' ELSE old.code END);
  s shortcode._space;
BEGIN
  IF octet_length(space) NOT BETWEEN 1 AND 63 THEN
    PERFORM shortcode._fail('22023', 'a space''s name must have 1 to 63 bytes');
  ELSIF is_new THEN
    IF old.target IS NOT NULL THEN
      LOCK shortcode.links IN SHARE ROW EXCLUSIVE MODE;
      PERFORM shortcode._fail('55000', 'the built-in space "links" cannot be replaced while it has rows')
      FROM shortcode.links LIMIT 1;
    END IF;
    IF target IS NULL THEN
      settings := jsonb_build_object('ignore_case', NOT needs_case AND settings ->> 'alias_pattern' IS NULL)
                  || CASE WHEN settings -> 'ignore_case' = 'null' THEN settings - 'ignore_case' ELSE settings END;
      target := shortcode._make_table(format('%I.%I', schema, space), code, settings);
    END IF;
    PERFORM shortcode._require_owner(target);
    stored := (space, shortcode._make_counter(target, code), '{}'::jsonb, NULL::jsonb, 0::bigint, '{}'::bigint[]);
  ELSIF target <> old.target OR code <> old.code THEN
    PERFORM shortcode._fail('42710', format('space "%s" already exists, on column "%s" of table %s',
      space, old.code, old.target), 'To move it, call shortcode.drop_space first.');
  END IF;

  s := shortcode._inspect((space, stored.sequence, settings, NULL, stored.counted_at, stored.occupied), path);
  IF needs_case AND s.ignore_case THEN
    PERFORM shortcode._fail('22023', format('alphabet has letters in both cases, but table %s ignores case', s.target));
  ELSIF s.max_length < (settings ->> 'min_length')::integer THEN
    PERFORM shortcode._fail('22023', format('min_length is more than column "%s" can hold', s.code));
  ELSIF s.code IN (s.url, s.scope) OR s.url = s.scope THEN
    PERFORM shortcode._fail('22023', 'code_column, url_column and scope_column must differ');
  ELSIF (settings -> 'guard')::boolean AND (s.target = 'shortcode.links'::regclass OR EXISTS (
    SELECT FROM pg_partitioned_table JOIN pg_attribute ON attrelid = partrelid AND attnum = ANY (partattrs)
    WHERE partrelid IN (SELECT relid FROM pg_partition_tree(s.target)) AND attname = s.code)) THEN
    PERFORM shortcode._fail('0A000', 'guard is not supported on shortcode.links, or with partitions by code');
  END IF;
  -- From now on a new index changes nothing, and a renamed column brings no expired link back.
  settings := settings || jsonb_strip_nulls(jsonb_build_object('ignore_case', s.ignore_case, 'expires_column', s.expiry));

  IF EXISTS (SELECT FROM unnest('{alphabet,min_length,max_length,max_fill}'::text[]) AS key
             WHERE settings -> key IS DISTINCT FROM stored.settings -> key) THEN
    s.counted_at := coalesce(pg_sequence_last_value(s.sequence), 0);
    EXECUTE format($count$
      SELECT array_agg(coalesce(count, 0) ORDER BY n) FROM generate_series(1, $1) AS n LEFT JOIN (
        SELECT length(%1$I), count(*) FROM %2$s WHERE ltrim(%1$I COLLATE "C", $2) = '' GROUP BY 1
      ) AS counts (n, count) USING (n) $count$, s.code, s.source) INTO s.occupied
    USING s.max_length, CASE WHEN s.ignore_case THEN symbols || translate(symbols,
      'abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') || shortcode._fold(symbols) ELSE symbols END;
  END IF;
  DELETE FROM shortcode._settings WHERE name = space;
  INSERT INTO shortcode._settings VALUES (space, s.sequence, settings, s.fragments, s.counted_at, s.occupied);
  IF s.target = 'shortcode.links'::regclass THEN RETURN; END IF;
  EXECUTE format('COMMENT ON SEQUENCE %s IS %L', s.sequence, 'shortcode space ' || jsonb_build_object(space, settings)::text);
  PERFORM shortcode._set_guard(space, s.target, (settings -> 'guard')::boolean);
END $$;

CREATE FUNCTION shortcode.drop_space(name text) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  old record := shortcode._lock(name);
BEGIN
  IF old.target = 'shortcode.links'::regclass THEN
    PERFORM shortcode._fail('55000', 'the built-in space "links" cannot be dropped');
  END IF;
  DELETE FROM shortcode._settings AS s WHERE s.name = drop_space.name;
  IF old.target IS NOT NULL THEN
    PERFORM shortcode._set_guard(name, old.target, false);
    EXECUTE format('DROP SEQUENCE %s', (old.stored).sequence);
  ELSIF NOT FOUND THEN
    PERFORM shortcode._fail('42704', format('space "%s" does not exist', left(name, 63)));
  END IF;
END $$;

