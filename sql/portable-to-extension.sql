-- Moves a database from the portable shortcode, of any release, to the extension. See
-- docs/hosts.md.
--
-- Run it as the database's owner, with the rights of every space's owner. It is one statement, so
-- it does all or nothing. Every space's table is locked until the transaction ends.
--
-- It calls no portable function and reads no portable view, since their owner could have changed
-- them. scripts/portable copies the sections "Running", "Locking", "Finding" and "Dropping" into
-- the uninstall file.
DO $move$
DECLARE
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
  original_messages pg_catalog.text;
  home pg_catalog.regnamespace;
  installer pg_catalog.regrole;
  registry pg_catalog.jsonb;
  spaces pg_catalog.jsonb;
  built_in pg_catalog.regclass;
  has_links pg_catalog.bool;
  is_links_gone pg_catalog.bool;
  last_ticket pg_catalog.int8;
  routines pg_catalog.regprocedure[];
  defaults pg_catalog.oid[];
  obstacles pg_catalog.text[] := '{}';
  item pg_catalog.record;
  first_name pg_catalog.text;
  statement pg_catalog.text;
  detail pg_catalog.text;
BEGIN
PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);

---- Running as a table's owner
--
-- This section is the same in remove-extension.sql and in portable-to-extension.sql.
--
-- Even planning a query on a table can run its owner's functions. So every statement on a table
-- runs as that owner, in a SECURITY DEFINER function, where RESET ROLE fails. That function is
-- called to fill a materialized view, which is a security-restricted operation: PostgreSQL undoes
-- its changes of settings, and refuses it temporary tables, held cursors and deferred triggers.

SELECT string_agg(pg_describe_object(pg_event_trigger.tableoid, pg_event_trigger.oid, 0), E'\n')
INTO detail FROM pg_event_trigger JOIN pg_proc ON pg_proc.oid = evtfoid
WHERE evtenabled <> 'D' AND NOT prosecdef AND NOT pg_has_role(proowner, current_user, 'USAGE');
IF detail IS NOT NULL THEN
  RAISE 'these event triggers would run another role''s function as %', current_user
    USING ERRCODE = 'insufficient_privilege', DETAIL = detail,
          HINT = 'Disable them while this file runs.';
END IF;

-- Lists the code that a statement could run although its owner lacks the actor's rights. The effect
-- is 'read', 'check' if the table's checks run, or 'update' if its triggers and rules do too.
CREATE FUNCTION pg_temp.others_code(actor oid, target regclass, effect text, partner regclass,
                                    path text)
RETURNS text LANGUAGE sql SET search_path = pg_catalog, pg_temp SET jit = off AS $body$
  WITH RECURSIVE changed (id) AS (
    SELECT target::oid
    UNION
    SELECT follower FROM changed, LATERAL (
      SELECT inhrelid FROM pg_inherits WHERE inhparent = id
      UNION ALL
      SELECT conrelid FROM pg_constraint
      WHERE effect = 'update' AND confrelid = id AND confupdtype IN ('c', 'n', 'd')
    ) AS followers (follower)
  ), parts (catalog, id) AS (
    SELECT 'pg_class'::regclass::oid, id
    FROM (TABLE changed UNION SELECT partner UNION SELECT pg_partition_ancestors(target)) AS tables
    UNION
    SELECT linked.* FROM parts, LATERAL (
      SELECT refclassid, refobjid FROM pg_depend
      WHERE (classid, objid) = (catalog, id)
        AND (refclassid = ANY ('{pg_proc,pg_operator,pg_type}'::regclass[])
             OR classid = 'pg_type'::regclass AND deptype = 'i')
      UNION ALL
      SELECT classid, objid FROM pg_depend
      WHERE (refclassid, refobjid) = (catalog, id)
        AND (classid = 'pg_cast'::regclass OR deptype IN ('a', 'i') AND (
          classid = ANY ('{pg_class,pg_constraint,pg_statistic_ext}'::regclass[])
          OR effect = 'update' AND catalog = 'pg_class'::regclass AND id IN (TABLE changed)
             AND classid = ANY ('{pg_trigger,pg_rewrite,pg_attrdef}'::regclass[])))
    ) AS linked
  ), on_path (schema) AS (
    SELECT oid FROM pg_namespace
    WHERE nspname <> 'pg_catalog' AND effect <> 'update'
      AND strpos(path, format(', %s,', oid::regnamespace)) > 0
  ), code (catalog, id, owner) AS (
    SELECT tableoid, oid, relowner FROM pg_class WHERE effect <> 'read' AND oid IN (TABLE changed)
    UNION
    SELECT tableoid, oid, proowner FROM pg_proc
    WHERE NOT prosecdef AND (tableoid, oid) IN (TABLE parts)
    UNION
    SELECT pg_type.tableoid, pg_type.oid, typowner
    FROM pg_constraint JOIN pg_type ON pg_type.oid = contypid
    WHERE (pg_constraint.tableoid, pg_constraint.oid) IN (TABLE parts)
    UNION
    -- A trigger's condition has no owner, and any role with the right TRIGGER may have written it.
    SELECT pg_trigger.tableoid, pg_trigger.oid, grantee
    FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid, aclexplode(relacl)
    WHERE (pg_trigger.tableoid, pg_trigger.oid) IN (TABLE parts) AND tgqual IS NOT NULL
      AND privilege_type = 'TRIGGER' AND tgtype & 16 <> 0  -- It fires on UPDATE.
    UNION
    -- These could take the place of a name when an expression is read again.
    SELECT tableoid, oid, oprowner FROM pg_operator WHERE oprnamespace IN (TABLE on_path)
    UNION
    SELECT tableoid, oid, proowner FROM pg_proc
    WHERE pronamespace IN (TABLE on_path) AND (
      SELECT string_agg(CASE catalog WHEN 'pg_class'::regclass THEN pg_get_indexdef(id)
        WHEN 'pg_constraint'::regclass THEN pg_get_constraintdef(id)
        WHEN 'pg_statistic_ext'::regclass THEN pg_get_statisticsobjdef(id) END, ' ')
      FROM parts) LIKE '%' || quote_ident(proname) || '(%'
  )
  SELECT string_agg(format('%s, of role %s', pg_describe_object(catalog, id, 0), owner::regrole),
                    E'\n' ORDER BY id)
  FROM code JOIN pg_database ON datname = current_database()
  WHERE NOT pg_has_role(coalesce(nullif(owner, 'pg_database_owner'::regrole), datdba), actor, 'USAGE')
$body$;

-- Gives the value of a SELECT. The tables come by name, as they stand in the statement, because
-- code that ran earlier may have given those names to other tables.
CREATE FUNCTION pg_temp.run_as_owner(target text, statement text, effect text = 'read',
                                     partner text = NULL, path text = 'pg_catalog, pg_temp',
                                     actor oid = NULL, OUT result text)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  temporary_objects CONSTANT text := 'SELECT array_agg(objid ORDER BY objid) FROM pg_depend
    WHERE refclassid = ''pg_namespace''::regclass AND refobjid = pg_my_temp_schema()';
  objects_before oid[];
  objects_after oid[];
  suspects text;
BEGIN
  SELECT coalesce(actor, nullif(relowner, 'pg_database_owner'::regrole), datdba) INTO actor
  FROM pg_class, pg_database WHERE pg_class.oid = target::regclass AND datname = current_database();
  IF NOT pg_has_role(actor, 'USAGE') THEN
    RAISE 'must be owner of table %', target USING ERRCODE = 'insufficient_privilege';
  END IF;
  -- LOCK refuses a foreign table, and changing one runs none of its checks.
  IF (SELECT relkind <> 'f' FROM pg_class WHERE oid = target::regclass) THEN
    EXECUTE format('LOCK %s', concat_ws(', ', target, partner));
  END IF;
  suspects := pg_temp.others_code(actor, target::regclass, effect, partner::regclass, path);
  IF suspects IS NOT NULL THEN
    RAISE 'table % could run code of other roles with the rights of %', target, actor::regrole
      USING ERRCODE = 'insufficient_privilege', DETAIL = suspects,
            HINT = format('Drop those objects, or give them to %s if you trust them. '
                          'Nothing has been changed.', actor::regrole);
  END IF;

  EXECUTE temporary_objects INTO objects_before;
  CREATE FUNCTION pg_temp.as_actor(statement text, path text, OUT result text)
  LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $actor$
  BEGIN
    IF starts_with(statement, 'SELECT') THEN
      EXECUTE statement INTO result;
    ELSE
      PERFORM set_config('search_path', path, true);
      EXECUTE statement;
    END IF;
  END $actor$;
  EXECUTE format('ALTER FUNCTION pg_temp.as_actor(text, text) OWNER TO %s', actor::regrole);
  CREATE SCHEMA shortcode_sandbox;  -- A materialized view cannot be temporary.
  EXECUTE format('CREATE MATERIALIZED VIEW shortcode_sandbox.outcome AS
                  SELECT pg_temp.as_actor(%L::text, %L::text)', statement, path);
  -- A long value is stored out of line, so it must be copied before the view goes.
  EXECUTE 'SELECT as_actor || '''' FROM shortcode_sandbox.outcome' INTO result;
  DROP MATERIALIZED VIEW shortcode_sandbox.outcome;
  DROP SCHEMA shortcode_sandbox;
  DROP FUNCTION pg_temp.as_actor(text, text);

  -- A temporary type would hide a built-in one for the rest of the session.
  EXECUTE temporary_objects INTO objects_after;
  IF objects_after IS DISTINCT FROM objects_before THEN
    RAISE 'code on table % has made a temporary object', target
      USING ERRCODE = 'insufficient_privilege';
  END IF;
END $body$;

-- Default privileges could let other roles call it.
EXECUTE (
  SELECT format('REVOKE ALL ON FUNCTION pg_temp.run_as_owner FROM PUBLIC%s',
                string_agg(', ' || grantee::regrole, ''))
  FROM pg_proc, aclexplode(proacl)
  WHERE pg_proc.oid = 'pg_temp.run_as_owner'::regproc AND grantee NOT IN (0, proowner));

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
LOCK shortcode._settings;
built_in := to_regclass('shortcode.links');  -- NULL after move_links
has_links := CASE WHEN built_in IS NULL THEN false ELSE
  pg_temp.run_as_owner('shortcode.links', 'SELECT 1 FROM shortcode.links LIMIT 1') IS NOT NULL END;
registry := pg_temp.run_as_owner('shortcode._settings',
  'SELECT jsonb_agg(stored) FROM ONLY shortcode._settings AS stored');

-- A space's counter belongs to its code column, and has a row of settings, or else a comment. Where
-- a row has both the counter's name and its id, and only one of them fits, the counter was renamed
-- or restored, or else another sequence has taken that name or id.
SELECT jsonb_agg(space) INTO spaces FROM (
  SELECT stored.name, stored.settings, stored.counted_at, stored.occupied, stored.table_names,
         comment, seqrelid::regclass::text AS counter, target.oid::regclass::text AS target,
         target.relowner AS owner
  FROM pg_sequence
  JOIN pg_depend ON (classid, objid, refclassid, deptype)
                    = ('pg_class'::regclass, seqrelid, 'pg_class'::regclass, 'a')
  JOIN pg_class AS target ON target.oid = refobjid
  CROSS JOIN substring(obj_description(seqrelid, 'pg_class') FROM '^shortcode space (.*)') AS comment
  LEFT JOIN jsonb_to_recordset(registry) AS stored (name text, sequence text, sequence_id oid,
    ids_from oid[], settings jsonb, counted_at bigint, occupied bigint[], table_names jsonb)
  ON CASE WHEN stored.sequence <> seqrelid::regclass::text THEN
            sequence_id = seqrelid AND starts_with(comment, format('{%s:', to_json(stored.name)))
          ELSE coalesce(sequence_id, seqrelid) = seqrelid
            OR starts_with(comment, format('{%s:', to_json(stored.name))) IS NOT FALSE
               AND ids_from <> (SELECT ARRAY[oid, 'shortcode._settings'::regclass::oid]
                                FROM pg_database WHERE datname = current_database()) END
  WHERE relkind IN ('r', 'p') AND relpersistence <> 't'
    AND (stored.name IS NOT NULL OR comment IS NOT NULL)
) AS space;
FOR item IN SELECT * FROM jsonb_to_recordset(spaces) AS (target text, owner oid) LOOP
  IF NOT pg_has_role(item.owner, 'USAGE') THEN
    RAISE 'must be owner of table %', item.target USING ERRCODE = 'insufficient_privilege';
  END IF;
  EXECUTE format('LOCK %s', item.target);
END LOOP;

---- Finding the portable objects, and what is attached to them

SELECT pronamespace, proowner INTO STRICT home, installer
FROM pg_proc JOIN pg_depend ON classid = 'pg_proc'::regclass AND objid = pg_proc.oid
WHERE proname = 'insert_link' AND refobjid = 'shortcode._insert_link'::regproc;

routines := ARRAY(
  SELECT oid FROM pg_proc
  WHERE pronamespace = 'shortcode'::regnamespace AND (starts_with(proname, '_') OR proname IN (
    'alias_problem', 'backfill', 'default_blocked', 'default_reserved', 'define_space',
    'drop_space', 'find_code', 'generate', 'insert_codes', 'insert_row', 'lookup', 'move_links',
    'next_code', 'parse_code', 'url_problem'))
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
  WHERE refclassid = 'pg_class'::regclass AND refobjid = built_in
    AND deptype = 'a' AND identity !~ '^for shortcode\.links\.(created_at|reusable)$'
    AND identity !~ '^(shortcode\.)?links_(pkey|lower_idx|code_seq|\w+_not_null)( on |$)'
    AND (classid, objid) NOT IN (SELECT tableoid, oid FROM pg_trigger WHERE tgfoid = ANY (routines::oid[]))
  UNION
  SELECT pg_describe_object('pg_class'::regclass, attrelid, attnum) FROM pg_attribute
  WHERE attrelid = built_in AND attnum > 5 AND NOT attisdropped
  UNION
  SELECT 'row security on table shortcode.links' FROM pg_class
  WHERE oid = built_in AND relrowsecurity);

---- Noting what the extension takes over

-- The built-in space has a row only once it is written or altered. A comment counts only where no row
-- has its name, and for "links" only with the rights of the built-in table's owner.
CREATE TEMP TABLE old_spaces AS
WITH found AS (
  SELECT * FROM jsonb_to_recordset(spaces) AS (name text, settings jsonb, counted_at bigint,
    occupied bigint[], table_names jsonb, comment text, counter text, target text, owner oid)
)
SELECT name, settings || jsonb_strip_nulls(jsonb_build_object('table_names', table_names)) AS settings,
       counted_at, occupied, counter, target, owner
FROM found WHERE name IS NOT NULL
UNION ALL
-- A counter that was renamed just before a dump is found only by its comment, but keeps its counts.
SELECT key, value, coalesce(stored.counted_at, 0), coalesce(stored.occupied, '{}'), counter, target,
       owner
FROM found CROSS JOIN jsonb_each(CASE WHEN found.name IS NULL THEN comment END::jsonb)
LEFT JOIN jsonb_to_recordset(registry)
  AS stored (name text, settings jsonb, counted_at bigint, occupied bigint[])
  ON stored.name = key AND stored.settings = value - 'table_names'
WHERE target::regclass IS DISTINCT FROM built_in
  AND NOT EXISTS (SELECT FROM found AS other WHERE other.name = key)
  AND (key <> 'links' OR NOT has_links AND pg_has_role(owner,
    coalesce((SELECT relowner FROM pg_class WHERE oid = built_in), installer), 'USAGE'));

is_links_gone := NOT has_links AND NOT EXISTS (SELECT FROM pg_temp.old_spaces WHERE name = 'links')
  AND (built_in IS NULL OR registry @? '$[*] ? (@.name == "links" && @.sequence != "-")') IS TRUE;

-- A space's owner can store any settings, so only those that the portable file acted on are passed
-- on. The releases that lack a history all had the same ones.
UPDATE pg_temp.old_spaces SET settings = (
  SELECT coalesce(jsonb_object_agg(key, value), '{}') FROM jsonb_each(settings)
  WHERE key = ANY ('{url_column, expires_column, scope_column, alphabet, min_length, max_length,
                     max_fill, max_attempts, reserved, blocked, schemes, ignore_case, alias_pattern,
                     guard, format, table_names}')
     OR key = ANY ('{live_when, starts_column, history, time_zone, aliases, finds_times, finds_flags,
                     zone_given, guard_given}') AND to_regclass('shortcode._history') IS NOT NULL);

CREATE TEMP TABLE old_links (code text, url text, created_at timestamptz, expires_at timestamptz,
                             reusable boolean);
CREATE TEMP TABLE old_history (space text, scope text, folded text, code text, moved_to text,
                               retired_at timestamptz, is_revoked boolean);
last_ticket := pg_sequence_last_value(to_regclass('shortcode.links_code_seq'));

CREATE TEMP TABLE old_defaults AS
SELECT adrelid::regclass::text AS target, format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s',
       adrelid::regclass, attname, pg_get_expr(adbin, adrelid)) AS command
FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
WHERE pg_attrdef.oid = ANY (defaults);

CREATE TEMP VIEW current_triggers AS
SELECT tgrelid::regclass::text AS target, proname, tgargs, tgtype & 1 AS is_for_rows, tgname,
       CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS'
                      WHEN 'R' THEN 'ENABLE REPLICA' END AS mode
FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
WHERE pronamespace = to_regnamespace('shortcode') AND proname IN ('_guard', '_keep_history');
CREATE TEMP TABLE old_triggers AS SELECT * FROM pg_temp.current_triggers WHERE mode IS NOT NULL;

-- Rights, as parts of a GRANT. The view finds objects by name, so it serves before and after.
CREATE TEMP TABLE old_functions AS
SELECT signature FROM unnest(routines::text[]) AS signature WHERE signature !~ '^shortcode\._';
CREATE TEMP TABLE old_relations AS
SELECT oid::regclass::text AS name FROM pg_class
WHERE relnamespace = 'shortcode'::regnamespace
  AND relname IN ('links', 'links_code_seq', 'spaces', 'history', 'problems');
CREATE TEMP VIEW current_rights AS
SELECT format('%s%s ON %s', privilege_type, columns, object) AS what,
       coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC') AS who,
       CASE WHEN is_grantable THEN 'WITH GRANT OPTION' ELSE '' END AS how
FROM (
  SELECT 'ROUTINE ' || signature, '', proowner, coalesce(proacl, acldefault('f', proowner))
  FROM pg_temp.old_functions JOIN pg_proc ON oid = to_regprocedure(signature)
  UNION ALL
  SELECT name, '', relowner, relacl
  FROM pg_temp.old_relations JOIN pg_class ON oid = to_regclass(name)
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

-- Default privileges must not let other roles' code change these notes.
FOR statement IN
  SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', oid::regclass,
                         coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'))
  FROM pg_class, aclexplode(relacl)
  WHERE relnamespace = pg_my_temp_schema() AND relname ~ '^(old|current)_'
    AND grantee <> relowner
LOOP
  EXECUTE statement;
END LOOP;
FOR item IN
  SELECT oid::regclass::text AS source, relowner::regrole AS owner, copy, columns
  FROM (VALUES
    ('links', 'old_links', 'code, url, created_at, expires_at, reusable'),
    ('_history', 'old_history', 'space, scope, folded, code, moved_to, retired_at, is_revoked')
  ) AS copies (name, copy, columns)
  JOIN pg_class ON oid = to_regclass('shortcode.' || name)
LOOP
  EXECUTE format('GRANT INSERT ON pg_temp.%I TO %s', item.copy, item.owner);
  PERFORM pg_temp.run_as_owner(item.source,
    format('INSERT INTO pg_temp.%I SELECT %s FROM ONLY %s', item.copy, item.columns, item.source));
END LOOP;
GRANT SELECT ON pg_temp.old_links, pg_temp.old_history TO pg_database_owner;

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

FOR item IN
  SELECT adrelid::regclass::text AS target,
         format('ALTER TABLE ONLY %s ALTER %I DROP DEFAULT', adrelid::regclass, attname) AS change
  FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
  WHERE pg_attrdef.oid = ANY (defaults)
  UNION ALL
  SELECT tgrelid::regclass::text, format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass)
  FROM pg_trigger
  WHERE tgfoid IN ('shortcode._guard'::regproc, to_regproc('shortcode._keep_history')) AND tgparentid = 0
LOOP
  PERFORM pg_temp.run_as_owner(item.target, item.change);
END LOOP;

-- The domain comes first, because PostgreSQL cannot start the subtransaction below right after it.
FOR statement IN
  SELECT format('ALTER DOMAIN %s DROP CONSTRAINT %I', contypid::regtype, conname)
  FROM pg_constraint JOIN pg_type ON pg_type.oid = contypid
  WHERE typnamespace = 'shortcode'::regnamespace AND starts_with(typname, '_')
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
  'DROP VIEW IF EXISTS shortcode.spaces, shortcode.history, shortcode.problems, shortcode._remembered',
  'DROP ROUTINE ' || array_to_string(routines, ', '),
  'DROP TABLE IF EXISTS shortcode._settings, shortcode._history, shortcode.links',
  'DROP VIEW IF EXISTS ' || (
    SELECT string_agg(oid::regclass::text, ', ') FROM pg_class
    WHERE relnamespace = 'shortcode'::regnamespace AND relkind = 'v' AND starts_with(relname, '_')),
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
PERFORM setval('shortcode.links_code_seq', last_ticket) WHERE last_ticket IS NOT NULL;

-- define_space checks the settings against the table, as that table's owner.
FOR item IN TABLE pg_temp.old_spaces LOOP
  IF item.target::regclass = 'shortcode.links'::regclass THEN
    -- The extension's built-in table cannot go without its guard, and it has no columns to find.
    statement := format('SELECT shortcode.define_space(%L::text, %L::jsonb)', item.name,
      item.settings - '{ignore_case, table_names, finds_times, finds_flags, zone_given, guard_given}'::text[]
        - CASE item.settings->>'guard' WHEN 'true' THEN '' ELSE 'guard' END);
  ELSE
    -- Only the database's owner can give a table the name "links", so it may arrive under another.
    first_name := CASE WHEN item.name = 'links' AND NOT pg_has_role(item.owner, 'pg_database_owner', 'USAGE')
                       THEN gen_random_uuid()::text ELSE item.name END;
    -- A comment that has no blocked list would stand for the list of 1.1.0.
    EXECUTE format('COMMENT ON SEQUENCE %s IS %L', item.counter, 'shortcode space ' ||
      jsonb_build_object(first_name,
        jsonb_build_object('blocked', shortcode.default_blocked()) || item.settings)::text);
    -- Only the portable file needed these rights.
    EXECUTE format('REVOKE ALL ON SEQUENCE %s FROM %s', item.counter, string_agg(grantee::text, ', '))
    FROM unnest(ARRAY[installer, 'pg_database_owner']) AS grantee WHERE grantee <> item.owner;
    IF first_name <> item.name THEN
      PERFORM pg_temp.run_as_owner(item.target, format('SELECT shortcode.define_space(%L::text)', first_name));
      PERFORM pg_temp.run_as_owner(item.target, format('DROP TRIGGER %I ON %s', tgname, item.target))
      FROM pg_temp.current_triggers WHERE tgargs = convert_to(first_name, 'UTF8') || '\x00'::bytea
                                      AND target = item.target;
      PERFORM pg_temp.run_as_owner('shortcode._settings', format(
        'UPDATE shortcode._settings SET name = %L WHERE name = %L', item.name, first_name), 'update');
    END IF;
    statement := format('SELECT shortcode.define_space(%L::text)', item.name);
  END IF;
  PERFORM pg_temp.run_as_owner(item.target, statement);
  PERFORM pg_temp.run_as_owner('shortcode._settings', format(
    'UPDATE shortcode._settings SET counted_at = %L, occupied = %L WHERE name = %L',
    item.counted_at, item.occupied, item.name), 'update');
END LOOP;

-- The empty built-in table must not stand in for a table that is gone.
IF is_links_gone THEN
  PERFORM pg_temp.run_as_owner('shortcode.links', $$SELECT shortcode.define_space('links')$$);
  PERFORM pg_temp.run_as_owner('shortcode._settings',
    $$UPDATE shortcode._settings SET sequence = 0::regclass WHERE name = 'links'$$, 'update');
END IF;

-- The extension folds the case of ASCII letters in every space.
PERFORM pg_temp.run_as_owner('shortcode._history', '
  INSERT INTO shortcode._history (space, scope, folded, code, moved_to, retired_at, by_deletion, is_revoked, tag)
  SELECT space, scope, lowered, code, moved_to, retired_at, false, is_revoked,
         shortcode._history_tag(space, scope, lowered)
  FROM pg_temp.old_history, lower(folded COLLATE "C") AS lowered', 'update');

-- The rows come as they are, also those that the guard would refuse.
PERFORM pg_temp.run_as_owner('shortcode.links', format('
  ALTER TABLE shortcode.links DISABLE TRIGGER USER;
  INSERT INTO shortcode.links
  SELECT code::%s.shortcode, url, created_at, expires_at, reusable FROM pg_temp.old_links;
  ALTER TABLE shortcode.links ENABLE TRIGGER USER', home), 'update');
FOR item IN
  TABLE pg_temp.old_defaults
  UNION ALL
  SELECT target, format('ALTER TABLE ONLY %s %s TRIGGER %I', target, former.mode, made.tgname)
  FROM pg_temp.old_triggers AS former
  JOIN pg_temp.current_triggers AS made USING (target, proname, tgargs, is_for_rows)
LOOP
  PERFORM pg_temp.run_as_owner(item.target, item.command);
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

DROP FUNCTION pg_temp.run_as_owner, pg_temp.others_code;
DROP VIEW pg_temp.current_rights, pg_temp.current_triggers;
DROP TABLE pg_temp.old_spaces, pg_temp.old_links, pg_temp.old_history, pg_temp.old_defaults,
  pg_temp.old_triggers, pg_temp.old_functions, pg_temp.old_relations, pg_temp.old_rights;
PERFORM set_config('search_path', original_path, true);
END $move$;
