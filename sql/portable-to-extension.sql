-- Moves a database from the portable shortcode to the extension. See docs/portable.md.
--
-- Run it as the database's owner, with the rights of every space's owner. It is one statement, so it
-- does all or nothing. Every space's table is locked until the transaction ends.
DO $move$
DECLARE
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
  home pg_catalog.regnamespace;
  functions pg_catalog.regprocedure[];
  item record;
  statement pg_catalog.text;
BEGIN
PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
IF to_regproc('shortcode._take_tickets') IS NULL THEN
  RAISE object_not_in_prerequisite_state USING MESSAGE = 'the portable shortcode is not installed here';
ELSIF current_setting('transaction_isolation') NOT LIKE 'read %' THEN
  RAISE object_not_in_prerequisite_state USING MESSAGE = 'the move needs READ COMMITTED',
    DETAIL = 'An older snapshot could miss links.';
END IF;

---- What there is

LOCK shortcode.links, shortcode._settings;
CREATE TEMP TABLE shortcode_spaces AS
SELECT s.name, s.sequence, s.settings, s.counted_at, s.occupied, listed.target,
       listed.target = 'shortcode.links'::regclass AS is_built_in
FROM shortcode.spaces AS listed, shortcode._locate(listed.name) AS s;
FOR item IN SELECT target FROM pg_temp.shortcode_spaces UNION
            SELECT target FROM shortcode._settings JOIN shortcode._places USING (sequence) LOOP
  PERFORM shortcode._require_owner(item.target);
  EXECUTE format('LOCK %s', item.target);
END LOOP;

-- The extension's table takes no changes, so these would be lost.
statement := (SELECT string_agg(pg_describe_object(classid, objid, objsubid), ', ') FROM (
  SELECT DISTINCT classid, objid, objsubid FROM pg_depend
  WHERE refclassid = 'pg_class'::regclass AND refobjid = 'shortcode.links'::regclass AND deptype = 'a'
    AND classid <> 'pg_attrdef'::regclass
    AND (pg_identify_object(classid, objid, 0)).identity
        !~ '^(shortcode\.)?links_(pkey|lower_idx|code_seq|\w+_not_null)( on |$)'
  UNION SELECT 'pg_class'::regclass, attrelid, attnum FROM pg_attribute
  WHERE attrelid = 'shortcode.links'::regclass AND attnum > 5 AND NOT attisdropped
  UNION SELECT 'pg_class'::regclass, oid, 0 FROM pg_class
  WHERE oid = 'shortcode.links'::regclass AND relrowsecurity) AS additions);
IF statement IS NOT NULL THEN
  RAISE dependent_objects_still_exist USING MESSAGE = 'shortcode.links has been added to',
    DETAIL = statement, HINT = 'Remove these, or move the rows to a table of your own.';
END IF;

SELECT pronamespace INTO home FROM pg_proc JOIN pg_depend ON objid = pg_proc.oid
WHERE classid = 'pg_proc'::regclass AND refobjid = 'shortcode._insert_link'::regproc
  AND proname = 'insert_link';
functions := ARRAY(SELECT oid FROM pg_proc WHERE pronamespace = 'shortcode'::regnamespace
  AND proname ~ '^(_|(default_(blocked|reserved)|(define|drop)_space|(find|next)_code|generate|insert_row)$)')
  || ARRAY(SELECT format('%s.%s', home, signature)::regprocedure FROM unnest(ARRAY[
    'insert_link(text,text,timestamptz,text)', 'insert_links(text[],timestamptz,text)',
    'resolve_link(text,text)', 'resolve_link(text,text,text)']) AS signature);

-- Rights, as the middle of a GRANT. The view reads them by name, so it serves before and after.
CREATE TEMP TABLE shortcode_functions AS
SELECT f::text AS signature FROM unnest(functions) AS f WHERE f::text NOT LIKE 'shortcode.\_%';
CREATE TEMP VIEW shortcode_rights AS
SELECT format('%s%s ON %s', privilege_type, part, object) AS what, is_grantable,
       coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC') AS who
FROM (
  SELECT 'FUNCTION ' || signature, '', coalesce(proacl, acldefault('f', proowner))
  FROM pg_temp.shortcode_functions JOIN pg_proc ON oid = to_regprocedure(signature)
  UNION ALL SELECT oid::regclass::text, '', relacl FROM pg_class
  WHERE oid IN (to_regclass('shortcode.links'), to_regclass('shortcode.spaces'))
  UNION ALL SELECT 'shortcode.links', format(' (%I)', attname), attacl FROM pg_attribute
  WHERE attrelid = to_regclass('shortcode.links')
  UNION ALL SELECT 'SCHEMA shortcode', '', nspacl FROM pg_namespace WHERE nspname = 'shortcode'
) AS objects (object, part, acl), aclexplode(acl)
WHERE grantee = 0 OR NOT pg_has_role(grantee, 'pg_database_owner', 'USAGE');
CREATE TEMP TABLE shortcode_old_rights AS TABLE pg_temp.shortcode_rights;

CREATE TEMP TABLE shortcode_defaults AS
SELECT DISTINCT format('ALTER TABLE ONLY %s ALTER %I', adrelid::regclass, attname) AS start,
                pg_get_expr(adbin, adrelid) AS expression
FROM pg_attrdef AS d JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = d.oid
WHERE refclassid = 'pg_proc'::regclass AND refobjid = ANY (functions::oid[]) AND attgenerated = '';
CREATE TEMP TABLE shortcode_links AS TABLE shortcode.links;
CREATE TEMP TABLE shortcode_counter AS SELECT last_value, is_called FROM shortcode.links_code_seq;

---- Out with the old. Nothing cascades, so PostgreSQL stops and lists whatever else depends on it.

FOR item IN TABLE pg_temp.shortcode_defaults LOOP
  EXECUTE item.start || ' DROP DEFAULT';
END LOOP;
PERFORM shortcode._set_guard(name, target, false) FROM pg_temp.shortcode_spaces;
DROP VIEW shortcode.spaces;
ALTER DOMAIN shortcode._counter DROP CONSTRAINT may_insert;
EXECUTE 'DROP FUNCTION ' || array_to_string(functions, ', ');
DROP TABLE shortcode._settings, shortcode.links;
DROP VIEW shortcode._places;
DROP TYPE shortcode._space, shortcode._counter;
DROP SCHEMA shortcode;

---- In with the new. It adopts each space's own sequence, and so goes on at the same length.

EXECUTE format('CREATE EXTENSION shortcode SCHEMA %s', home);
FOR item IN TABLE pg_temp.shortcode_spaces LOOP
  IF item.is_built_in THEN
    CONTINUE WHEN item.occupied = '{}';  -- it was never altered
    PERFORM shortcode.define_space(item.name, item.settings - 'ignore_case');
  ELSE
    EXECUTE format('COMMENT ON SEQUENCE %s IS %L', item.sequence,
                   'shortcode space ' || jsonb_build_object(item.name, item.settings)::text);
    PERFORM shortcode.define_space(item.name);
  END IF;
  UPDATE shortcode._settings SET counted_at = item.counted_at, occupied = item.occupied
  WHERE name = item.name;
END LOOP;
PERFORM setval('shortcode.links_code_seq', last_value, is_called) FROM pg_temp.shortcode_counter;
EXECUTE format('INSERT INTO shortcode.links SELECT code::%s.shortcode, url, created_at, expires_at, false
                FROM pg_temp.shortcode_links', home);
FOR item IN TABLE pg_temp.shortcode_defaults LOOP
  EXECUTE format('%s SET DEFAULT %s', item.start, item.expression);
END LOOP;

FOR statement IN
  SELECT format('REVOKE %s FROM %s', what, who)
  FROM (TABLE pg_temp.shortcode_rights EXCEPT TABLE pg_temp.shortcode_old_rights) AS gone
  UNION ALL
  SELECT format('GRANT %s TO %s', what, who) || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END
  FROM (TABLE pg_temp.shortcode_old_rights EXCEPT TABLE pg_temp.shortcode_rights) AS missing
LOOP
  EXECUTE statement;
END LOOP;
-- The extension's functions belong to a superuser, and a GRANT by anyone else only warns.
SELECT string_agg(DISTINCT what, ', ') INTO statement
FROM pg_temp.shortcode_rights AS new NATURAL FULL JOIN pg_temp.shortcode_old_rights AS old
WHERE new IS NULL OR old IS NULL;
IF statement IS NOT NULL THEN
  RAISE insufficient_privilege USING MESSAGE = 'only a superuser can carry over these rights',
    DETAIL = statement;
END IF;

DROP VIEW pg_temp.shortcode_rights;
DROP TABLE pg_temp.shortcode_spaces, pg_temp.shortcode_functions, pg_temp.shortcode_old_rights,
  pg_temp.shortcode_defaults, pg_temp.shortcode_links, pg_temp.shortcode_counter;
PERFORM set_config('search_path', original_path, true);
END $move$;
