-- Moves a database from the portable shortcode, of any release, to the extension. See
-- docs/portable.md.
--
-- Run it as the database's owner, with the rights of every space's owner. It is one statement, so
-- it does all or nothing. Every space's table is locked until the transaction ends.
--
-- scripts/portable copies the sections "Locking", "Finding" and "Dropping" into the uninstall file.
DO $move$
DECLARE
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
  original_messages pg_catalog.text;
  home pg_catalog.regnamespace;
  installer pg_catalog.regrole;
  counters pg_catalog.regclass[];
  routines pg_catalog.regprocedure[];
  defaults pg_catalog.oid[];
  obstacles pg_catalog.text[] := '{}';
  item pg_catalog.record;
  statement pg_catalog.text;
  detail pg_catalog.text;
BEGIN
PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);

---- Locking the tables

IF to_regproc('shortcode._take_tickets') IS NULL THEN
  RAISE 'the portable shortcode is not installed here'
    USING ERRCODE = 'object_not_in_prerequisite_state';
ELSIF current_setting('transaction_isolation') NOT LIKE 'read %' THEN
  RAISE 'this file needs READ COMMITTED'
    USING ERRCODE = 'object_not_in_prerequisite_state',
          DETAIL = 'An older snapshot could miss links.';
END IF;

-- Every call reads shortcode._settings first, so that lock lets the calls under way finish.
LOCK shortcode._settings, shortcode.links;
FOR item IN
  SELECT sequence, target FROM shortcode._places
  WHERE target <> 'shortcode.links'::regclass
    AND (sequence IN (SELECT (shortcode._locate(name COLLATE "default")).sequence
                      FROM shortcode._settings)
         OR obj_description(sequence, 'pg_class') LIKE 'shortcode space %')
LOOP
  PERFORM shortcode._require_owner(item.target);
  EXECUTE format('LOCK %s', item.target);
  counters := counters || item.sequence;
END LOOP;

---- Finding the portable objects, and what is attached to them

SELECT pronamespace, proowner INTO STRICT home, installer
FROM pg_proc JOIN pg_depend ON classid = 'pg_proc'::regclass AND objid = pg_proc.oid
WHERE proname = 'insert_link' AND refobjid = 'shortcode._insert_link'::regproc;

routines := ARRAY(
  SELECT oid FROM pg_proc
  WHERE pronamespace = 'shortcode'::regnamespace AND (starts_with(proname, '_') OR proname IN (
    'alias_problem', 'backfill', 'default_blocked', 'default_reserved', 'define_space',
    'drop_space', 'find_code', 'generate', 'insert_codes', 'insert_row', 'lookup', 'next_code',
    'parse_code', 'url_problem'))
  UNION ALL
  SELECT format('%s.%s', home, signature)::regprocedure FROM unnest(ARRAY[
    'insert_link(text,text,timestamptz,text)', 'insert_links(text[],timestamptz,text)',
    'resolve_link(text,text)', 'resolve_link(text,text,text)']) AS signature);

-- The column defaults that call one of those.
defaults := ARRAY(
  SELECT DISTINCT pg_attrdef.oid
  FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
  JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = pg_attrdef.oid
  WHERE refclassid = 'pg_proc'::regclass AND refobjid = ANY (routines::oid[])
    AND attgenerated = '');

-- What has been added to the built-in table would go with it, without a word.
obstacles := ARRAY(
  SELECT pg_describe_object(classid, objid, objsubid)
  FROM pg_depend, pg_identify_object(classid, objid, 0)
  WHERE refclassid = 'pg_class'::regclass AND refobjid = 'shortcode.links'::regclass
    AND deptype = 'a' AND identity !~ '^for shortcode\.links\.(created_at|reusable)$'
    AND identity !~ '^(shortcode\.)?links_(pkey|lower_idx|code_seq|\w+_not_null)( on |$)'
  UNION
  SELECT pg_describe_object('pg_class'::regclass, attrelid, attnum) FROM pg_attribute
  WHERE attrelid = 'shortcode.links'::regclass AND attnum > 5 AND NOT attisdropped
  UNION
  SELECT 'row security on table shortcode.links' FROM pg_class
  WHERE oid = 'shortcode.links'::regclass AND relrowsecurity);

---- Noting what the extension takes over

-- The built-in space has a row, and settings to move, only once it is altered.
CREATE TEMP TABLE old_spaces AS
SELECT space.name, sequence, space.settings, space.counted_at, space.occupied, place.owner,
       place.target = 'shortcode.links'::regclass AS is_built_in
FROM (SELECT name FROM shortcode._settings UNION
      SELECT name FROM shortcode.spaces WHERE target <> 'shortcode.links'::regclass) AS names,
     shortcode._locate(names.name COLLATE "default") AS space
JOIN shortcode._places AS place USING (sequence);
CREATE TEMP TABLE old_links AS TABLE shortcode.links;
CREATE TEMP TABLE old_counter AS SELECT last_value, is_called FROM shortcode.links_code_seq;

CREATE TEMP TABLE old_defaults AS
SELECT format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s',
              adrelid::regclass, attname, pg_get_expr(adbin, adrelid)) AS command
FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
WHERE pg_attrdef.oid = ANY (defaults);

CREATE TEMP TABLE old_guards AS
SELECT tgrelid, tgargs, CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS'
                                       WHEN 'R' THEN 'ENABLE REPLICA' END AS mode
FROM pg_trigger WHERE tgfoid = 'shortcode._guard'::regproc AND tgenabled <> 'O';

-- Rights, as parts of a GRANT. The view finds objects by name, so it serves before and after.
CREATE TEMP TABLE old_functions AS
SELECT signature FROM unnest(routines::text[]) AS signature WHERE signature !~ '^shortcode\._';
CREATE TEMP VIEW current_rights AS
SELECT format('%s%s ON %s', privilege_type, columns, object) AS what,
       coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC') AS who,
       CASE WHEN is_grantable THEN 'WITH GRANT OPTION' ELSE '' END AS how
FROM (
  SELECT 'ROUTINE ' || signature, '', proowner, coalesce(proacl, acldefault('f', proowner))
  FROM pg_temp.old_functions JOIN pg_proc ON oid = to_regprocedure(signature)
  UNION ALL
  SELECT name, '', relowner, relacl
  FROM unnest('{shortcode.links,shortcode.links_code_seq,shortcode.spaces}'::text[]) AS name
  JOIN pg_class ON oid = to_regclass(name)
  UNION ALL
  SELECT 'shortcode.links', format(' (%I)', attname), 0, attacl
  FROM pg_attribute WHERE attrelid = to_regclass('shortcode.links') AND NOT attisdropped
  UNION ALL
  SELECT 'SCHEMA shortcode', '', nspowner, nspacl FROM pg_namespace WHERE nspname = 'shortcode'
) AS objects (object, columns, owner, acl), aclexplode(acl)
WHERE grantee = 0 OR grantee <> owner;
CREATE TEMP TABLE old_rights AS TABLE pg_temp.current_rights;

-- The extension's functions belong to a superuser, so their old owner needs what PUBLIC lacks.
INSERT INTO pg_temp.old_rights
SELECT 'EXECUTE ON ROUTINE ' || signature, installer::text, '' FROM pg_temp.old_functions
WHERE NOT has_function_privilege('public', signature, 'EXECUTE');

---- Dropping the portable objects

-- If they are an extension's, as under pg_tle, they leave it first.
SELECT refobjid AS id, extname AS name INTO item
FROM pg_depend JOIN pg_extension ON pg_extension.oid = refobjid
WHERE classid = 'pg_namespace'::regclass AND objid = 'shortcode'::regnamespace AND deptype = 'e';
IF FOUND THEN
  FOR statement IN
    SELECT format('ALTER EXTENSION %I DROP %s %s', item.name, object.type, object.identity)
    FROM pg_depend AS member, pg_identify_object(member.classid, member.objid, 0) AS object
    WHERE member.refclassid = 'pg_extension'::regclass AND member.refobjid = item.id
      AND member.deptype = 'e'
      AND NOT EXISTS (SELECT FROM pg_depend AS part  -- such as an array type
                      WHERE (part.classid, part.objid) = (member.classid, member.objid)
                        AND part.deptype = 'i')
  LOOP
    EXECUTE statement;
  END LOOP;
  EXECUTE format('DROP EXTENSION %I', item.name);
END IF;

-- The domain comes first, because PostgreSQL cannot start the subtransaction below right after it.
FOR statement IN
  SELECT format('ALTER DOMAIN %s DROP CONSTRAINT %I', contypid::regtype, conname)
  FROM pg_constraint JOIN pg_type ON pg_type.oid = contypid
  WHERE typnamespace = 'shortcode'::regnamespace AND starts_with(typname, '_')
  UNION ALL
  SELECT format('ALTER TABLE ONLY %s ALTER %I DROP DEFAULT', adrelid::regclass, attname)
  FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
  WHERE pg_attrdef.oid = ANY (defaults)
  UNION ALL
  SELECT format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass)
  FROM pg_trigger WHERE tgfoid = 'shortcode._guard'::regproc AND tgparentid = 0
  UNION ALL
  SELECT format('DROP POLICY %I ON shortcode._settings', polname)
  FROM pg_policy WHERE polrelid = 'shortcode._settings'::regclass
LOOP
  EXECUTE statement;
END LOOP;

-- PostgreSQL lists what depends on each of these. CASCADE only serves to go on to the next one, so
-- that the list is complete. The error at the end undoes it.
original_messages := current_setting('client_min_messages');
SET LOCAL client_min_messages = warning;
FOREACH statement IN ARRAY ARRAY[
  'DROP VIEW shortcode.spaces',
  'DROP VIEW IF EXISTS shortcode._remembered',
  'DROP ROUTINE ' || array_to_string(routines, ', '),
  'DROP TABLE shortcode._settings, shortcode.links',
  'DROP VIEW shortcode._places',
  'DROP TYPE ' || (
    SELECT string_agg(pg_type.oid::regtype::text, ', ')
    FROM pg_type LEFT JOIN pg_class ON pg_class.oid = typrelid
    WHERE typnamespace = 'shortcode'::regnamespace AND starts_with(typname, '_')
      AND (typtype = 'd' OR relkind = 'c')),
  'DROP SCHEMA shortcode'
] LOOP
  BEGIN
    EXECUTE statement;
  EXCEPTION WHEN dependent_objects_still_exist THEN
    GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
    obstacles := obstacles || detail;
    EXECUTE statement || ' CASCADE';
  END;
END LOOP;
PERFORM set_config('client_min_messages', original_messages, true);
IF obstacles <> '{}' THEN
  RAISE 'the portable shortcode cannot be removed while these are there'
    USING ERRCODE = 'dependent_objects_still_exist', DETAIL = array_to_string(obstacles, E'\n'),
          HINT = 'Remove them first. Nothing has been changed.';
END IF;

---- Installing the extension. It adopts each space's counter, and so goes on at the same length.

EXECUTE format('CREATE EXTENSION shortcode SCHEMA %s', home);
FOR item IN TABLE pg_temp.old_spaces LOOP
  IF item.is_built_in THEN
    PERFORM shortcode.define_space(item.name, item.settings - 'ignore_case');
  ELSE
    -- A comment that has no blocked list would stand for the list of 1.1.0.
    EXECUTE format('COMMENT ON SEQUENCE %s IS %L', item.sequence, 'shortcode space ' ||
      jsonb_build_object(item.name,
        jsonb_build_object('blocked', shortcode.default_blocked()) || item.settings)::text);
    PERFORM shortcode.define_space(item.name);
    -- Only the portable file needed these rights.
    EXECUTE format('REVOKE ALL ON %s FROM %s', item.sequence, string_agg(grantee::text, ', '))
    FROM unnest(ARRAY[installer, 'pg_database_owner']) AS grantee WHERE grantee <> item.owner;
  END IF;
  UPDATE shortcode._settings SET counted_at = item.counted_at, occupied = item.occupied
  WHERE name = item.name;
END LOOP;

PERFORM setval('shortcode.links_code_seq', last_value, is_called) FROM pg_temp.old_counter;
EXECUTE format('INSERT INTO shortcode.links
  SELECT code::%s.shortcode, url, created_at, expires_at, reusable FROM pg_temp.old_links', home);
FOR statement IN TABLE pg_temp.old_defaults LOOP
  EXECUTE statement;
END LOOP;
FOR item IN
  SELECT tgrelid::regclass AS target, mode, tgname
  FROM pg_temp.old_guards JOIN pg_trigger USING (tgrelid, tgargs)
  WHERE tgfoid = 'shortcode._guard'::regproc
LOOP
  EXECUTE format('ALTER TABLE ONLY %s %s TRIGGER %I', item.target, item.mode, item.tgname);
END LOOP;

FOR item IN TABLE pg_temp.current_rights EXCEPT TABLE pg_temp.old_rights LOOP
  EXECUTE format('REVOKE %s FROM %s', item.what, item.who);
END LOOP;
FOR item IN TABLE pg_temp.old_rights EXCEPT TABLE pg_temp.current_rights LOOP
  EXECUTE format('GRANT %s TO %s %s', item.what, item.who, item.how);
END LOOP;
-- On a superuser's object, a GRANT or REVOKE by anyone else only warns. That is no loss if PUBLIC
-- has the right.
SELECT string_agg(DISTINCT what, E'\n') INTO detail
FROM pg_temp.current_rights AS kept FULL JOIN pg_temp.old_rights AS wanted USING (what, who)
WHERE wanted.how IS NULL OR kept.how IS NULL
  AND what NOT IN (SELECT what FROM pg_temp.current_rights WHERE who = 'PUBLIC');
IF detail IS NOT NULL THEN
  RAISE 'only a superuser can carry over these rights'
    USING ERRCODE = 'insufficient_privilege', DETAIL = detail;
END IF;

DROP VIEW pg_temp.current_rights;
DROP TABLE pg_temp.old_spaces, pg_temp.old_links, pg_temp.old_counter, pg_temp.old_defaults,
  pg_temp.old_guards, pg_temp.old_functions, pg_temp.old_rights;
PERFORM set_config('search_path', original_path, true);
END $move$;
