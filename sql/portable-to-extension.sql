-- Moves a database from the portable shortcode to the extension. See docs/portable.md.
--
-- Run it as the database's owner, with the rights of every space's owner. It is one statement, so
-- it does all or nothing. Every space's table is locked until the transaction ends.
DO $move$
DECLARE
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
  home pg_catalog.regnamespace;
  installer pg_catalog.regrole;
  functions pg_catalog.regprocedure[];
  item pg_catalog.record;
  list pg_catalog.text;
BEGIN
PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
IF to_regproc('shortcode._take_tickets') IS NULL THEN
  RAISE object_not_in_prerequisite_state
    USING MESSAGE = 'the portable shortcode is not installed here';
ELSIF current_setting('transaction_isolation') NOT LIKE 'read %' THEN
  RAISE object_not_in_prerequisite_state
    USING MESSAGE = 'the move needs READ COMMITTED', DETAIL = 'An older snapshot could miss links.';
END IF;

---- Lock. Every call reads the registry first, so that lets calls under way finish.

LOCK shortcode._settings, shortcode.links;
FOR item IN
  SELECT target FROM shortcode._places
  WHERE sequence IN (SELECT sequence FROM shortcode._settings)
     OR obj_description(sequence, 'pg_class') LIKE 'shortcode space %'
LOOP
  PERFORM shortcode._require_owner(item.target);
  EXECUTE format('LOCK %s', item.target);
END LOOP;

---- Refuse changes to the built-in table, which the extension's would lack.

SELECT string_agg(pg_describe_object(classid, objid, objsubid), E'\n') INTO list FROM (
  SELECT classid, objid, objsubid FROM pg_depend, pg_identify_object(classid, objid, 0)
  WHERE refclassid = 'pg_class'::regclass AND refobjid = 'shortcode.links'::regclass
    AND deptype = 'a' AND identity !~ '^for shortcode\.links\.(created_at|reusable)$'
    AND identity !~ '^(shortcode\.)?links_(pkey|lower_idx|code_seq|\w+_not_null)( on |$)'
  UNION
  SELECT 'pg_class'::regclass, attrelid, attnum FROM pg_attribute
  WHERE attrelid = 'shortcode.links'::regclass AND attnum > 5 AND NOT attisdropped
) AS additions;
IF (SELECT relrowsecurity FROM pg_class WHERE oid = 'shortcode.links'::regclass) THEN
  list := concat_ws(E'\n', list, 'row security on table shortcode.links');
END IF;
IF list IS NOT NULL THEN
  RAISE dependent_objects_still_exist USING MESSAGE = 'shortcode.links has been added to',
    DETAIL = list, HINT = 'Remove these, or move the rows to a table of your own.';
END IF;

---- Note what there is.

SELECT pronamespace, proowner INTO STRICT home, installer
FROM pg_proc JOIN pg_depend ON classid = 'pg_proc'::regclass AND objid = pg_proc.oid
WHERE proname = 'insert_link' AND refobjid = 'shortcode._insert_link'::regproc;

functions := ARRAY(
  SELECT oid FROM pg_proc WHERE pronamespace = 'shortcode'::regnamespace
    AND (proname LIKE '\_%' OR proname IN ('default_blocked', 'default_reserved', 'define_space',
           'drop_space', 'find_code', 'generate', 'insert_row', 'next_code'))
  UNION ALL
  SELECT format('%s.%s', home, signature)::regprocedure FROM unnest(ARRAY[
    'insert_link(text,text,timestamptz,text)', 'insert_links(text[],timestamptz,text)',
    'resolve_link(text,text)', 'resolve_link(text,text,text)']) AS signature);

-- The built-in space has a row, and settings to move, only once it is altered.
CREATE TEMP TABLE old_spaces AS
SELECT s.*, target, owner, target = 'shortcode.links'::regclass AS is_built_in
FROM (SELECT name FROM shortcode._settings UNION
      SELECT name FROM shortcode.spaces WHERE target <> 'shortcode.links'::regclass) AS names,
     shortcode._locate(names.name COLLATE "default") AS s JOIN shortcode._places USING (sequence);
CREATE TEMP TABLE old_links AS TABLE shortcode.links;
CREATE TEMP TABLE old_counter AS SELECT last_value, is_called FROM shortcode.links_code_seq;

CREATE TEMP TABLE old_defaults AS
SELECT DISTINCT format('ALTER TABLE ONLY %s ALTER %I', adrelid::regclass, attname) AS alter_column,
                pg_get_expr(adbin, adrelid) AS expression
FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = pg_attrdef.oid
WHERE refclassid = 'pg_proc'::regclass AND refobjid = ANY (functions::oid[]) AND attgenerated = '';

CREATE TEMP TABLE old_guards AS
SELECT tgrelid, tgargs, CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS'
                                       WHEN 'R' THEN 'ENABLE REPLICA' END AS mode
FROM pg_trigger WHERE tgfoid = 'shortcode._guard'::regproc AND tgenabled <> 'O';

-- Rights, as parts of a GRANT. The view finds objects by name, so it serves before and after.
CREATE TEMP TABLE old_functions AS
SELECT signature FROM unnest(functions::text[]) AS signature WHERE signature !~ '^shortcode\._';
CREATE TEMP VIEW current_rights AS
SELECT format('%s%s ON %s', privilege_type, columns, object) AS what,
       coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC') AS who,
       CASE WHEN is_grantable THEN 'WITH GRANT OPTION' ELSE '' END AS how
FROM (
  SELECT 'FUNCTION ' || signature, '', proowner, coalesce(proacl, acldefault('f', proowner))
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
SELECT 'EXECUTE ON FUNCTION ' || signature, installer::text, '' FROM pg_temp.old_functions
WHERE NOT has_function_privilege('public', signature, 'EXECUTE');

---- Drop the portable objects. Nothing cascades, so PostgreSQL lists whatever else needs them.

FOR item IN TABLE pg_temp.old_defaults LOOP
  EXECUTE format('%s DROP DEFAULT', item.alter_column);
END LOOP;
PERFORM shortcode._set_guard(name, target, false) FROM pg_temp.old_spaces;
BEGIN
  DROP VIEW shortcode.spaces;
  ALTER DOMAIN shortcode._counter DROP CONSTRAINT may_insert;
  DROP POLICY owners_write ON shortcode._settings;
  EXECUTE 'DROP FUNCTION ' || array_to_string(functions, ', ');
  DROP TABLE shortcode._settings, shortcode.links;
  DROP VIEW shortcode._places;
  DROP TYPE shortcode._space, shortcode._counter;
  DROP SCHEMA shortcode;
EXCEPTION WHEN dependent_objects_still_exist THEN
  GET STACKED DIAGNOSTICS list = PG_EXCEPTION_DETAIL;
  RAISE dependent_objects_still_exist
    USING MESSAGE = 'other objects depend on the portable shortcode', DETAIL = list,
          HINT = 'Drop them, and make them again after the move.';
END;

---- Install the extension. It adopts each space's sequence, and so goes on at the same length.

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
    -- Only the portable file needed this right.
    IF item.owner <> installer THEN
      EXECUTE format('REVOKE USAGE ON %s FROM %s', item.sequence, installer);
    END IF;
  END IF;
  UPDATE shortcode._settings SET counted_at = item.counted_at, occupied = item.occupied
  WHERE name = item.name;
END LOOP;

PERFORM setval('shortcode.links_code_seq', last_value, is_called) FROM pg_temp.old_counter;
EXECUTE format('INSERT INTO shortcode.links
  SELECT code::%s.shortcode, url, created_at, expires_at, reusable FROM pg_temp.old_links', home);
FOR item IN TABLE pg_temp.old_defaults LOOP
  EXECUTE format('%s SET DEFAULT %s', item.alter_column, item.expression);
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
SELECT string_agg(DISTINCT what, E'\n') INTO list
FROM pg_temp.current_rights AS kept FULL JOIN pg_temp.old_rights AS wanted USING (what, who)
WHERE wanted.how IS NULL OR kept.how IS NULL
  AND what NOT IN (SELECT what FROM pg_temp.current_rights WHERE who = 'PUBLIC');
IF list IS NOT NULL THEN
  RAISE insufficient_privilege
    USING MESSAGE = 'only a superuser can carry over these rights', DETAIL = list;
END IF;

DROP VIEW pg_temp.current_rights;
DROP TABLE pg_temp.old_spaces, pg_temp.old_links, pg_temp.old_counter, pg_temp.old_defaults,
  pg_temp.old_guards, pg_temp.old_functions, pg_temp.old_rights;
PERFORM set_config('search_path', original_path, true);
END $move$;
