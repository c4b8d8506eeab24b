-- Updates the portable shortcode to @VERSION@, from any older release. See docs/hosts.md.
--
-- Run it as the role that installed shortcode. It is one statement, so it does all or nothing.
-- All rows stay as they are. What applications call is replaced in place, so that your views,
-- defaults, guards and grants stay too. The internal objects are set aside, made anew and dropped.
DO $portable$
DECLARE
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
  original_role pg_catalog.text := pg_catalog.current_setting('role');
  release pg_catalog.text;
  installer pg_catalog.regrole;
  home pg_catalog.regnamespace;
  old_routines pg_catalog.oid[];
  old_relations pg_catalog.oid[];
  has_regclass boolean;
  statement pg_catalog.text;
  item pg_catalog.record;
BEGIN
PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);

SELECT substring(obj_description(oid, 'pg_namespace') FROM '^the portable shortcode ([0-9.]+)$'),
       nspowner
INTO release, installer FROM pg_namespace WHERE nspname = 'shortcode';
IF to_regproc('shortcode._take_tickets') IS NULL THEN
  RAISE 'the portable shortcode is not installed here'
    USING ERRCODE = 'object_not_in_prerequisite_state';
ELSIF string_to_array(release, '.')::integer[] >= string_to_array('@VERSION@', '.')::integer[] THEN
  RAISE NOTICE 'the portable shortcode is at release % already', release;
  PERFORM set_config('search_path', original_path, true);
  RETURN;
-- Only an extension's owner can update it, and after a restore that is not the installer.
ELSIF EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_namespace'::regclass
                AND objid = 'shortcode'::regnamespace AND deptype = 'e')
      AND installer <> quote_ident(current_user)::regrole AND pg_has_role(installer, 'USAGE') THEN
  PERFORM set_config('role', pg_get_userbyid(installer), true);
ELSIF installer <> quote_ident(current_user)::regrole THEN
  -- The SECURITY DEFINER functions would get the rights of whoever makes them.
  RAISE 'only %, which installed shortcode, can update it', installer
    USING ERRCODE = 'insufficient_privilege', HINT = format('Run SET ROLE %s first.', installer);
END IF;

---- Setting the old objects aside

-- Every call reads this table first, so the lock lets the calls under way finish.
LOCK shortcode._settings;

-- This file rewrites the table's rows. Code that the installer has put on the table could then
-- undo SET ROLE, and go on with the rights of whoever logged in.
SELECT string_agg(addition, E'\n') INTO statement FROM (
  SELECT pg_describe_object(classid, objid, objsubid)
  FROM pg_depend, pg_identify_object(classid, objid, 0)
  WHERE refclassid = 'pg_class'::regclass AND refobjid = 'shortcode._settings'::regclass
    AND (deptype = 'a' OR classid = 'pg_class'::regclass AND deptype = 'n')
    AND type NOT IN ('policy', 'publication relation', 'default value')
    AND NOT EXISTS (SELECT FROM pg_constraint WHERE classid = tableoid AND oid = objid
                                                AND contype IN ('p', 'n'))
  UNION
  SELECT pg_describe_object('pg_class'::regclass, attrelid, attnum)
  FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid JOIN pg_class ON pg_class.oid = attrelid
  WHERE attrelid = 'shortcode._settings'::regclass AND attnum > 0
    AND (relkind <> 'r' OR relispartition OR attgenerated <> ''
         OR typnamespace <> 'pg_catalog'::regnamespace AND attname <> 'layout')
) AS additions (addition);
IF statement IS NOT NULL AND session_user <> current_user THEN
  RAISE 'shortcode._settings has additions that could run code as %', session_user
    USING ERRCODE = 'insufficient_privilege', DETAIL = statement,
          HINT = format('Remove them, or log in as %s.', installer);
END IF;

CREATE SCHEMA shortcode_replaced;

-- The new schema joins an extension only if this file runs as that extension's script.
SELECT string_agg(DISTINCT extname, '') INTO statement
FROM pg_depend JOIN pg_extension ON pg_extension.oid = refobjid
WHERE classid = 'pg_namespace'::regclass AND deptype = 'e'
  AND objid IN ('shortcode'::regnamespace, 'shortcode_replaced'::regnamespace)
HAVING count(*) = 1;
IF FOUND THEN
  RAISE 'the portable shortcode is installed as the extension "%"', statement
    USING ERRCODE = 'object_not_in_prerequisite_state',
          HINT = 'Register this file as its update path, and run ALTER EXTENSION ... UPDATE.';
END IF;

SELECT pronamespace INTO STRICT home
FROM pg_proc JOIN pg_depend ON classid = 'pg_proc'::regclass AND objid = pg_proc.oid
WHERE proname = 'insert_link' AND refobjid = 'shortcode._insert_link'::regproc;

FOR statement IN
  SELECT format('ALTER FUNCTION %s.%s SET SCHEMA shortcode', home, signature)
  FROM unnest(ARRAY['insert_link(text, text, timestamptz, text)',
                    'insert_links(text[], timestamptz, text)',
                    'resolve_link(text, text)', 'resolve_link(text, text, text)']) AS signature
  UNION ALL
  SELECT format('DROP POLICY %I ON shortcode._settings', polname)
  FROM pg_policy WHERE polrelid = 'shortcode._settings'::regclass
  UNION ALL
  SELECT 'DROP VIEW shortcode._remembered' WHERE to_regclass('shortcode._remembered') IS NOT NULL
  UNION ALL
  SELECT format('ALTER TABLE shortcode._settings DROP %I', attname) FROM pg_attribute
  WHERE attrelid = 'shortcode._settings'::regclass AND attname IN ('layout', 'statements')
  UNION ALL
  SELECT 'DROP FUNCTION shortcode._leave_extension'
  WHERE to_regproc('shortcode._leave_extension') IS NOT NULL
  UNION ALL
  -- The functions that triggers call are replaced in place.
  SELECT format('ALTER FUNCTION %s SET SCHEMA shortcode_replaced', oid::regprocedure) FROM pg_proc
  WHERE pronamespace = 'shortcode'::regnamespace AND starts_with(proname, '_')
    AND prorettype <> 'trigger'::regtype AND proname <> '_leave_extension'
LOOP
  EXECUTE statement;
END LOOP;
FOR statement IN
  SELECT format('ALTER VIEW %s SET SCHEMA shortcode_replaced', oid::regclass) FROM pg_class
  WHERE relnamespace = 'shortcode'::regnamespace AND relkind = 'v' AND starts_with(relname, '_')
  UNION ALL
  SELECT format('ALTER TYPE %s SET SCHEMA shortcode_replaced', pg_type.oid::regtype)
  FROM pg_type LEFT JOIN pg_class ON pg_class.oid = typrelid
  WHERE typnamespace = 'shortcode'::regnamespace AND starts_with(typname, '_')
    AND (typtype = 'd' OR relkind = 'c')
LOOP
  EXECUTE statement;
END LOOP;

-- Before 2.0.0 a row held its counter as a regclass. Old functions need that column until they go.
has_regclass := EXISTS (SELECT FROM pg_attribute WHERE attrelid = 'shortcode._settings'::regclass
                          AND attname = 'sequence' AND atttypid = 'regclass'::regtype);
IF has_regclass THEN
  ALTER TABLE shortcode._settings RENAME sequence TO old_sequence;
  ALTER TABLE shortcode._settings ADD sequence text, ADD table_names text[], ADD owner name,
    ADD sequence_id oid, ADD table_id oid, ADD ids_from oid[];
END IF;

old_routines := ARRAY(SELECT oid FROM pg_proc WHERE pronamespace = 'shortcode'::regnamespace);
old_relations := ARRAY(SELECT oid FROM pg_class WHERE relnamespace = 'shortcode'::regnamespace);
@PARTS 0 89@

---- Rights on what this release adds

-- Each new routine and view gets the grants of its nearest older relative.
FOR item IN
  SELECT 'ROUTINE ' || added.oid::regprocedure AS object, 'EXECUTE' AS privileges,
         added.proacl AS rights, added.proowner AS owner,
         coalesce(relative.proacl, acldefault('f', relative.proowner)) AS wanted_rights
  FROM (VALUES
    ('insert_codes', 'insert_row(text, jsonb)'),
    ('backfill', 'insert_row(text, jsonb)'),
    ('lookup', 'resolve_link(text, text)'),
    ('move_links', 'define_space(text, jsonb)'),
    ('parse_code', 'find_code(text, text, text)'),
    ('url_problem', 'find_code(text, text, text)'),
    ('alias_problem', 'find_code(text, text, text)')
  ) AS relatives (added_name, relative_signature)
  JOIN pg_proc AS added ON added.oid = to_regproc('shortcode.' || added_name)
  JOIN pg_proc AS relative ON relative.oid = to_regprocedure('shortcode.' || relative_signature)
  WHERE added.oid <> ALL (old_routines)
  UNION ALL
  SELECT added.oid::regclass::text, privileges, added.relacl, added.relowner, relative.relacl
  FROM (VALUES ('history', 'SELECT, DELETE'), ('problems', 'SELECT')) AS views (added_name, privileges)
  JOIN pg_class AS added ON added.oid = to_regclass('shortcode.' || added_name)
  JOIN pg_class AS relative ON relative.oid = 'shortcode.spaces'::regclass
  WHERE added.oid <> ALL (old_relations)
LOOP
  PERFORM shortcode._revoke_all(item.object, item.rights, item.owner);
  FOR statement IN
    SELECT format('GRANT %s ON %s TO %s %s', item.privileges, item.object,
                  coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'),
                  CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
    FROM aclexplode(item.wanted_rights)
    WHERE grantee <> item.owner AND privilege_type IN ('EXECUTE', 'SELECT')
  LOOP
    EXECUTE statement;
  END LOOP;
END LOOP;

---- Bringing the spaces up

IF has_regclass THEN
  UPDATE shortcode._settings
  SET sequence = shortcode._qualified_name(old_sequence), sequence_id = nullif(old_sequence, 0),
      ids_from = shortcode._id_source(),
      fragments = CASE WHEN settings ? 'blocked' THEN
        shortcode._index_fragments(shortcode._text_array(settings -> 'blocked')) END;
  -- Those releases went back to the built-in table when the table of "links" was dropped. If it
  -- has been used since, it stays in use.
  UPDATE shortcode._settings SET sequence = '-', sequence_id = NULL, settings = '{}'
  WHERE old_sequence NOT IN (SELECT sequence FROM shortcode._places)
    AND (name <> 'links' OR pg_relation_size('shortcode.links') > 0);

  -- Their built-in table had no guard and no history. It gets the triggers even if "links" is elsewhere.
  PERFORM shortcode._set_triggers(jsonb_populate_record(NULL::shortcode._space,
    '{"name": "links", "target": "shortcode.links", "code_column": "code"}'));
  UPDATE shortcode._settings SET settings = settings || '{"guard": true, "history": "retire"}'
  WHERE old_sequence = 'shortcode.links_code_seq'::regclass;
END IF;

-- Only the owner of a counter can give the rights that this release needs on it.
FOR item IN
  SELECT place.sequence, place.owner, space.name
  FROM shortcode._places AS place
  LEFT JOIN shortcode._settings AS space ON shortcode._counter_of(space) = place.sequence
  WHERE place.target IS DISTINCT FROM shortcode._built_in_table() AND (space.name IS NOT NULL
    OR starts_with(obj_description(place.sequence, 'pg_class'), 'shortcode space '))
LOOP
  IF pg_has_role(item.owner, 'USAGE') THEN
    PERFORM shortcode._grant_counter(item.sequence);
  ELSIF NOT has_sequence_privilege(item.sequence, 'UPDATE') THEN
    RAISE WARNING 'the space with the counter % belongs to %', item.sequence, item.owner::regrole
      USING DETAIL = 'Its guard and next_code go on changing lastval().',
            HINT = format('As that role, run: SELECT shortcode.define_space(%L);',
                          coalesce(item.name, 'its name'));
  END IF;
END LOOP;

-- This reads only the catalogs, so it runs none of the code that is on a space's table. A space
-- whose table no longer fits it gets its layout once that is mended.
FOR item IN SELECT name FROM shortcode._settings WHERE sequence <> '-' LOOP
  DECLARE
    space record;
  BEGIN
    space := shortcode._locate(item.name);
    CONTINUE WHEN space.name IS NULL;
    PERFORM shortcode._note_place(space);
    space := shortcode._locate(item.name);
    PERFORM shortcode._write_comment(space);
    -- This gives a guard its comment, and neither makes nor drops one.
    PERFORM shortcode._set_triggers(space) FROM pg_class
    WHERE oid = space.target AND pg_has_role(relowner, 'USAGE') AND space.settings @> '{"guard": true}'
      AND shortcode._trigger_on(space.target, space.name, 'guard') IS NOT NULL;
    PERFORM shortcode._note_place(shortcode._inspect(space));
  EXCEPTION WHEN OTHERS THEN
    RAISE WARNING 'could not inspect the table of space "%": %', item.name, SQLERRM;
  END;
END LOOP;

REVOKE INSERT, UPDATE, DELETE ON shortcode._settings FROM PUBLIC;
@PARTS 90 90@

---- Dropping the old objects. Nothing cascades, so an object of yours that needs one stops this.

FOR statement IN
  SELECT format('ALTER DOMAIN %s DROP CONSTRAINT %I', contypid::regtype, conname)
  FROM pg_constraint WHERE connamespace = 'shortcode_replaced'::regnamespace AND contypid <> 0
  UNION ALL
  SELECT 'DROP FUNCTION ' || string_agg(oid::regprocedure::text, ', ')
  FROM pg_proc WHERE pronamespace = 'shortcode_replaced'::regnamespace
  UNION ALL
  SELECT 'DROP VIEW ' || string_agg(oid::regclass::text, ', ')
  FROM pg_class WHERE relnamespace = 'shortcode_replaced'::regnamespace AND relkind = 'v'
  UNION ALL
  SELECT 'DROP TYPE ' || string_agg(pg_type.oid::regtype::text, ', ')
  FROM pg_type LEFT JOIN pg_class ON pg_class.oid = typrelid
  WHERE typnamespace = 'shortcode_replaced'::regnamespace AND (typtype = 'd' OR relkind = 'c')
LOOP
  EXECUTE statement;
END LOOP;
DROP SCHEMA shortcode_replaced;
IF has_regclass THEN
  ALTER TABLE shortcode._settings DROP old_sequence, ALTER sequence SET NOT NULL;
END IF;
@PARTS 95 95@
END $portable$;
