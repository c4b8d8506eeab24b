-- Removes the extension shortcode from a database, and keeps every row. docs/installing.md has the
-- steps, and this comment has the fine points.
--
-- Run it as the database's owner, with the rights of the extension's owner and of the owner of
-- every table that uses the extension. So if a superuser installed the extension, a superuser has
-- to remove it. The file is one statement, so it does all or nothing. Every table that it changes
-- is locked until the transaction ends, while indexes are rebuilt and foreign keys are checked.
-- It is not tested with Citus, so first call undistribute_table on the tables that hold codes.
--
-- WHAT BECOMES OF EACH OBJECT
--
-- * shortcode.links becomes public.links, a table of the database's owner, with its rows, its grants
--   and the foreign keys to it. If it is empty and nothing refers to it, it is dropped. The rows of
--   shortcode.history, if there are any, stay in public.links_former_codes. To choose another name
--   in place of public.links, first run:
--
--     SET removal.links_table = 'my_schema.my_table';
--
-- * Columns of type shortcode or shortcode[] become text or text[], and sort by the database's
--   collation. Each code keeps its letter case.
-- * A unique index on a code stays, and gains a twin on lower(code::text COLLATE "C") with the same
--   other columns and condition. "C" makes lower treat A to Z alike in every locale. If you have made
--   that index beforehand, it is kept. A twin is never deferrable, and an exclusion constraint or an
--   index on an array gets none. A notice names each such case.
-- * Foreign keys on codes are made again, with the same names and options, and then heed case. A
--   value in another case is updated to the spelling of its key, which fires your UPDATE triggers.
-- * A check or a partial index that uses LIKE on a code, or that compares two codes, stays and then
--   heeds case. Change LIKE to ILIKE if it should go on ignoring case.
-- * Guards, history triggers, the indexes of the setting reuse and the spaces' sequences are dropped.
--   So are defaults that call a function of the extension, each with a notice. The column reusable
--   and history tables stay.
-- * The extension and the schema shortcode are dropped, without CASCADE. Keys and pools go with them,
--   so a scrambled code can no longer be turned into its number, and leased codes are not held.
--
-- PostgreSQL cannot see into a function whose body is a string, so the file does not stop for one.
-- Search your own functions for calls to the extension.
--
-- WHOSE RIGHTS IT USES
--
-- Each table is read and changed with the rights of its own owner, so its checks, index expressions,
-- triggers and rules gain nothing from a superuser. If you are no superuser, the owners need the
-- right TEMPORARY on the database, which every role has by default.
--
-- The file refuses a table that could run the code of a role which lacks the rights of the table's
-- owner. That covers such a role's functions, domains, partitions and child tables, and its functions
-- in the indexes and checks of a table that a foreign key refers to. An event trigger on such a
-- role's function stops the file too. So does a trigger with a WHEN on a table that needs an UPDATE,
-- if such a role has the right TRIGGER there.
--
-- Two steps use your own rights where the owner's are not enough: checking a foreign key to a table
-- that the owner may not read, and making an index in a schema where the owner may not create one.
-- The tables must then have no functions or domains of a role with fewer rights than yours.
--
-- IF IT STOPS
--
-- Nothing has been changed, so remove the cause and run the file again. These errors need more than
-- their hints say:
--
-- 2BP01  The objects in the detail use the extension or a shortcode column.
--        * Drop a view, rule, policy, trigger or function, and create it again for text afterwards.
--          Do the same with a check or an index that compares a code with a constant by = or <, or
--          that calls a function in the schema shortcode.
--        * For a domain or a composite type, give its columns a type that is based on text, and
--          drop it.
--        * For a generated column, run ALTER TABLE ... ALTER ... DROP EXPRESSION.
--        * For a default that casts to shortcode, set the default again without the cast.
--        * For a partition key, copy the rows to a table that is partitioned by a text column, and
--          drop the old table.
-- 42501  If it comes from an UPDATE, a reference needs another spelling, and its table's owner may
--        not read the key. Grant that owner SELECT, or correct the spelling yourself.
-- 23503  A column has two foreign keys whose tables spell a code differently. Spell it alike.
-- 23505  A unique text column refers to one code in two spellings. Delete one of the two rows.
-- 23514  A check such as code = lower(code) held only while case was ignored. Drop or rewrite it.
DO $remove$
DECLARE
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
  original_row_security pg_catalog.text := pg_catalog.current_setting('row_security');
  extension pg_catalog.record;
  code_types pg_catalog.oid[];
  routines pg_catalog.oid[];
  new_name pg_catalog.text[];
  runner pg_catalog.oid;
  links pg_catalog.regclass;
  history pg_catalog.regclass;
  obstacles pg_catalog.text;
  foreign_keys pg_catalog.oid[];
  keys pg_catalog.jsonb;
  restorations pg_catalog.jsonb := '[]';
  counters pg_catalog.oid[];
  known_indexes pg_catalog.oid[];
  home_path pg_catalog.text;
  has_changed pg_catalog.bool;
  item pg_catalog.record;
  statement pg_catalog.text;
  detail pg_catalog.text;
BEGIN
PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
-- With this, a policy that would hide a row from this file raises an error instead.
PERFORM set_config('row_security', 'off', true);

---- Finding the extension

SELECT oid AS id, extowner AS owner, extnamespace::regnamespace AS home INTO extension
FROM pg_extension WHERE extname = 'shortcode';
IF NOT FOUND THEN
  RAISE 'the extension shortcode is not installed here'
    USING ERRCODE = 'object_not_in_prerequisite_state';
ELSIF NOT pg_has_role(extension.owner, 'USAGE') THEN
  RAISE 'must be owner of extension shortcode'
    USING ERRCODE = 'insufficient_privilege',
          HINT = format('Run this file as %s, who installed it.', extension.owner::regrole);
ELSIF current_setting('transaction_isolation') NOT LIKE 'read %' THEN
  RAISE 'this file needs READ COMMITTED'
    USING ERRCODE = 'object_not_in_prerequisite_state',
          DETAIL = 'An older snapshot could miss links.';
END IF;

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

---- Finding the extension's objects

-- These locks wait for the transactions that are defining a space or using the built-in table.
LOCK shortcode._settings;
links := to_regclass('shortcode.links');  -- It is NULL after move_links.
IF links IS NOT NULL THEN
  LOCK shortcode.links;
END IF;
SET CONSTRAINTS ALL IMMEDIATE;

-- The type, the extension's domain over it, and their arrays.
code_types := ARRAY(
  SELECT unnest(ARRAY[each.oid, each.typarray])
  FROM pg_type AS base JOIN pg_type AS each ON each.oid = base.oid
    OR each.typbasetype = base.oid AND each.typnamespace = 'shortcode'::regnamespace
  WHERE base.typname = 'shortcode' AND base.typnamespace = extension.home);
-- PostgreSQL prints each index and check on a code, and reads it again. With the type's schema on
-- the path, length(code) is printed with no schema, and then means the function for text.
home_path := format('pg_catalog, %s, pg_temp', extension.home);
runner := quote_ident(current_user)::regrole;
counters := pg_temp.run_as_owner('shortcode._settings',
  'SELECT array_agg(sequence::oid) FROM ONLY shortcode._settings');
routines := ARRAY(
  SELECT objid FROM pg_depend
  WHERE classid = 'pg_proc'::regclass AND deptype = 'e'
    AND refclassid = 'pg_extension'::regclass AND refobjid = extension.id);

---- Turning shortcode.links into an ordinary table

new_name := parse_ident(
  coalesce(nullif(current_setting('removal.links_table', true), ''), 'public.links'));
IF cardinality(new_name) <> 2 THEN
  RAISE 'removal.links_table must name a schema and a table, as in public.short_links'
    USING ERRCODE = 'invalid_parameter_value';
END IF;

-- Takes a table out of the extension, and gives it a new name and the database's owner. If it has
-- no rows and nothing else refers to it, it is dropped instead, and the result is NULL.
CREATE FUNCTION pg_temp.release(member regclass, new_schema text, new_table text) RETURNS regclass
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  old_name CONSTANT text := member;
  statement text;
BEGIN
  EXECUTE format('ALTER EXTENSION shortcode DROP TABLE %s', old_name);
  IF pg_temp.run_as_owner(old_name, format('SELECT 1 FROM ONLY %s LIMIT 1', old_name)) IS NULL THEN
    BEGIN
      EXECUTE format('DROP TABLE %s', old_name);
      RETURN NULL;
    EXCEPTION WHEN dependent_objects_still_exist THEN
      NULL;
    END;
  END IF;
  IF to_regclass(format('%I.%I', new_schema, new_table)) IS NOT NULL THEN
    RAISE '% cannot become %, which already exists', old_name, format('%I.%I', new_schema, new_table)
      USING ERRCODE = 'duplicate_table',
            HINT = 'Choose another name first: SET removal.links_table = ''public.short_links'';';
  END IF;

  -- Only a superuser may rename a table in the schema shortcode, and the new schema may have a table
  -- of the old name already. So the table is renamed in a schema of its own, on the way.
  CREATE SCHEMA shortcode_removal;
  EXECUTE format('COMMENT ON TABLE %1$s IS NULL; ALTER TABLE %1$s SET SCHEMA shortcode_removal', member);
  FOR statement IN
    SELECT format('COMMENT ON COLUMN %s.%I IS NULL', member, attname) FROM pg_attribute
    WHERE attrelid = member AND attnum BETWEEN 1 AND 5 AND NOT attisdropped
    UNION ALL
    SELECT format('ALTER TABLE %s RENAME TO %I', oid::regclass, wanted)
    FROM pg_class, concat(new_table, CASE WHEN oid <> member THEN '_pkey' END) AS wanted
    WHERE relname <> wanted
      AND oid IN (member, (SELECT indexrelid FROM pg_index WHERE indrelid = member AND indisprimary))
  LOOP
    EXECUTE statement;
  END LOOP;
  EXECUTE format('ALTER TABLE %s SET SCHEMA %I', member, new_schema);
  DROP SCHEMA shortcode_removal;
  EXECUTE format('ALTER TABLE %s OWNER TO %s', member, datdba::regrole)
  FROM pg_database WHERE datname = current_database();
  RETURN member;
END $body$;

IF links IS NOT NULL THEN
  ALTER EXTENSION shortcode DROP SEQUENCE shortcode.links_code_seq;
  DROP SEQUENCE shortcode.links_code_seq;
  DROP INDEX IF EXISTS shortcode.links_reuse_idx;
  links := pg_temp.release(links, new_name[1], new_name[2]);
END IF;

---- Stopping at the objects that only their owner can rewrite

-- Looking now gives one list, before any index is rebuilt. DROP EXTENSION finds whatever is left.
WITH members AS (
  SELECT classid, objid FROM pg_depend
  WHERE refclassid = 'pg_extension'::regclass AND refobjid = extension.id AND deptype = 'e'
  UNION
  SELECT 'pg_type'::regclass, unnest(code_types)
), code_columns AS (
  SELECT attrelid, attnum, relkind FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
  WHERE atttypid = ANY (code_types)
), dependents AS (
  SELECT classid, objid FROM pg_depend
  WHERE deptype <> 'i' AND (
    (refclassid, refobjid) IN (TABLE members)
    OR refclassid = 'pg_class'::regclass
       AND (refobjid, refobjsubid) IN (SELECT attrelid, attnum FROM code_columns))
  EXCEPT
  TABLE members
), descriptions (description) AS (
  SELECT pg_describe_object(classid, objid, 0) FROM dependents
  WHERE classid = ANY ('{pg_type,pg_proc,pg_policy,pg_publication_rel}'::regclass[])
  UNION
  SELECT CASE rulename WHEN '_RETURN' THEN pg_describe_object('pg_class'::regclass, ev_class, 0)
                       ELSE pg_describe_object(tableoid, oid, 0) END
  FROM pg_rewrite
  WHERE (tableoid, oid) IN (TABLE dependents)
    AND ('pg_class'::regclass, ev_class) NOT IN (TABLE members)
  UNION
  SELECT pg_describe_object(tableoid, oid, 0) FROM pg_trigger
  WHERE (tableoid, oid) IN (TABLE dependents) AND tgfoid <> ALL (routines)
  UNION
  SELECT 'generated ' || pg_describe_object('pg_class'::regclass, adrelid, adnum)
  FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
  WHERE (pg_attrdef.tableoid, pg_attrdef.oid) IN (TABLE dependents) AND attgenerated <> ''
  UNION
  SELECT pg_describe_object('pg_class'::regclass, attrelid, attnum) FROM code_columns
  WHERE relkind = 'c'
  UNION
  -- PostgreSQL records each column of a partition key as an internal part of its table.
  SELECT 'partition key of ' || pg_describe_object(classid, objid, 0)
  FROM code_columns JOIN pg_depend ON (objid, objsubid) = (attrelid, attnum)
  WHERE classid = 'pg_class'::regclass AND deptype = 'i' AND relkind = 'p'
)
SELECT string_agg(description, E'\n' ORDER BY description) INTO obstacles FROM descriptions;
IF obstacles IS NOT NULL THEN
  RAISE 'the extension shortcode cannot be removed while these objects use it'
    USING ERRCODE = 'dependent_objects_still_exist', DETAIL = obstacles,
          HINT = 'Drop or rewrite them first. Nothing has been changed.';
END IF;

---- Dropping what the spaces have put on your tables

FOR item IN
  -- The guards, and the triggers that keep a history. A partition's go with its parent's.
  SELECT tgrelid::regclass::text AS target,
         format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass) AS change
  FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
  WHERE tgfoid = ANY (routines) AND tgparentid = 0 AND relnamespace <> 'shortcode'::regnamespace
  UNION ALL
  -- The indexes for reuse.
  SELECT indrelid::regclass::text, format('DROP INDEX %s', indexrelid::regclass)
  FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
  WHERE indisunique AND NOT relispartition AND pg_get_expr(indpred, indrelid) ~ '\mreusable\M'
    AND indexrelid IN (
      SELECT objid FROM pg_depend
      WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_proc'::regclass
        AND refobjid = 'shortcode.url_digest(text)'::regprocedure)
LOOP
  PERFORM pg_temp.run_as_owner(item.target, item.change);
END LOOP;

-- Defaults that call a function of the extension are dropped. One that only casts text to a code stays.
FOR item IN
  SELECT adrelid::regclass::text AS target, attname, pg_get_expr(adbin, adrelid) AS expression
  FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
  WHERE attgenerated = '' AND pg_attrdef.oid IN (
    SELECT objid FROM pg_depend
    WHERE classid = 'pg_attrdef'::regclass AND refclassid = 'pg_proc'::regclass
      AND refobjid = ANY (routines) AND refobjid <> 'shortcode._from_text(text)'::regprocedure)
LOOP
  PERFORM pg_temp.run_as_owner(item.target,
    format('ALTER TABLE ONLY %s ALTER %I DROP DEFAULT', item.target, item.attname));
  RAISE NOTICE 'column % of table % no longer has the default %',
    quote_ident(item.attname), item.target, item.expression;
END LOOP;

-- A space that came from a schema-only dump may be known only by the comment on its sequence.
FOR statement IN
  SELECT format('DROP SEQUENCE %s', seqrelid::regclass) FROM pg_sequence
  WHERE seqrelid = ANY (counters)
     OR starts_with(obj_description(seqrelid, 'pg_class'), 'shortcode space {')
LOOP
  EXECUTE statement;
END LOOP;

---- Keeping the former codes

-- Writers lock their table before the history, so this comes after their triggers have been dropped.
history := to_regclass('shortcode._history');  -- Releases before 2.0.0 have none.
IF history IS NOT NULL THEN
  -- The columns become those of the view shortcode.history. A scope has a mark before its text.
  PERFORM pg_temp.run_as_owner('shortcode._history', $$
    DROP INDEX IF EXISTS shortcode._history_moved_to_idx;
    ALTER TABLE shortcode._history ALTER moved_to TYPE text USING CASE WHEN NOT is_revoked THEN moved_to END;
    ALTER TABLE shortcode._history DROP tag, DROP folded, DROP by_deletion, DROP is_revoked;
    ALTER TABLE shortcode._history ALTER scope DROP NOT NULL;
    ALTER TABLE shortcode._history ALTER scope TYPE text USING substr(nullif(scope, ''), 2)$$, 'check');
  history := pg_temp.release(history, new_name[1], new_name[2] || '_former_codes');
END IF;

---- Taking the foreign keys off the codes

foreign_keys := ARRAY(
  SELECT DISTINCT pg_constraint.oid
  FROM pg_constraint JOIN pg_attribute
    ON attrelid = confrelid AND attnum = ANY (confkey) OR attrelid = conrelid AND attnum = ANY (conkey)
  WHERE contype = 'f' AND conparentid = 0 AND atttypid = ANY (code_types));

-- A row may refer to the key "Sale" as "SALE", which is another value once both are text. For each
-- foreign key, this writes a query that looks for such rows, and an UPDATE that gives them the key's
-- own spelling. If the table's owner may not read the key, the reading falls to this file's role.
SELECT jsonb_agg(to_jsonb(key) || jsonb_build_object(
    'search', format('SELECT 1 FROM %s, %s WHERE %s LIMIT 1', referring, referred, condition),
    'respelling', format('UPDATE %s SET %s FROM %s WHERE %s',
                         referring, assignments, referred, condition)) ORDER BY id)
INTO keys FROM (
  SELECT pg_constraint.oid AS id, pairs.assignments,
    conrelid::regclass::text AS target, confrelid::regclass::text AS partner,
    format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS removal,
    format('ALTER TABLE %1$s ADD CONSTRAINT %2$I %3$s; COMMENT ON CONSTRAINT %2$I ON %1$s IS %4$L',
           conrelid::regclass, conname, pg_get_constraintdef(pg_constraint.oid),
           obj_description(pg_constraint.oid, 'pg_constraint')) AS restoration,
    CASE WHEN referring_table.relowner <> referred_table.relowner AND NOT (
      has_table_privilege(referring_table.relowner, confrelid, 'SELECT')
      AND has_table_privilege(referring_table.relowner, confrelid, 'REFERENCES')
      AND has_schema_privilege(referring_table.relowner, referred_table.relnamespace, 'USAGE')
      AND NOT referred_table.relrowsecurity) THEN runner END AS reader,
    format('%s %s AS referring', CASE WHEN referring_table.relkind <> 'p' THEN 'ONLY' END,
           conrelid::regclass) AS referring,
    format('%s %s AS referred', CASE WHEN referred_table.relkind <> 'p' THEN 'ONLY' END,
           confrelid::regclass) AS referred,
    format('%s AND (%s)', pairs.matches, pairs.differences) AS condition
  FROM pg_constraint
  JOIN pg_class AS referring_table ON referring_table.oid = conrelid
  JOIN pg_class AS referred_table ON referred_table.oid = confrelid,
  LATERAL (
    SELECT
      string_agg(format('%I = referred.%I', referring.attname, referred.attname), ', ')
        FILTER (WHERE referred.atttypid = ANY (code_types)) AS assignments,
      string_agg(format('referred.%I OPERATOR(%s.%s) referring.%I', referred.attname,
                        oprnamespace::regnamespace, oprname, referring.attname), ' AND ') AS matches,
      string_agg(format('referred.%I::pg_catalog.text COLLATE pg_catalog."C" '
                        'OPERATOR(pg_catalog.<>) referring.%I::pg_catalog.text',
                        referred.attname, referring.attname), ' OR ')
        FILTER (WHERE referred.atttypid = ANY (code_types)) AS differences
    FROM unnest(conkey, confkey, conpfeqop) AS pair (referring_number, referred_number, equality)
    JOIN pg_attribute AS referring
      ON (referring.attrelid, referring.attnum) = (conrelid, referring_number)
    JOIN pg_attribute AS referred
      ON (referred.attrelid, referred.attnum) = (confrelid, referred_number)
    JOIN pg_operator ON pg_operator.oid = equality
  ) AS pairs
  WHERE pg_constraint.oid = ANY (foreign_keys)
) AS key;

-- Forced row security is lifted until the end, so that the owner sees every row.
FOR item IN
  SELECT oid::regclass::text AS target FROM pg_class
  WHERE relforcerowsecurity AND oid IN (
    SELECT unnest(ARRAY[conrelid, confrelid]) FROM pg_constraint WHERE oid = ANY (foreign_keys))
LOOP
  PERFORM pg_temp.run_as_owner(item.target,
    format('ALTER TABLE %s NO FORCE ROW LEVEL SECURITY', item.target));
  restorations := restorations || jsonb_build_object('target', item.target,
    'restoration', format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', item.target));
END LOOP;

FOR item IN SELECT * FROM jsonb_to_recordset(keys) AS (target text, removal text) LOOP
  PERFORM pg_temp.run_as_owner(item.target, item.removal);
END LOOP;
restorations := coalesce(keys, '[]') || restorations;

-- A column that is respelled may be the key of another table, so the updates repeat until they
-- change nothing. Your own triggers fire, so they get the search path that they usually have.
FOR pass IN 0 .. cardinality(foreign_keys) LOOP
  has_changed := false;
  FOR item IN
    SELECT * FROM jsonb_to_recordset(keys)
      AS (target text, partner text, reader oid, assignments text, search text, respelling text)
    WHERE assignments IS NOT NULL
  LOOP
    -- Even an UPDATE of no rows fires statement triggers, and a publication may forbid it.
    CONTINUE WHEN pg_temp.run_as_owner(item.target, item.search, 'read', item.partner,
                                       actor => item.reader) IS NULL;
    PERFORM pg_temp.run_as_owner(item.target, item.respelling, 'update', item.partner, original_path);
    has_changed := true;
  END LOOP;
  EXIT WHEN NOT has_changed;
END LOOP;

---- Undoing a restore's casts

-- A check or an index that was restored from a dump may compare codes as values of the extension's
-- domain. It is made again without those casts, as it was written. The pattern skips quoted text.
FOR item IN
  WITH domains AS (
    SELECT oid FROM pg_type WHERE oid = ANY (code_types) AND typtype = 'd'
  ), users AS (
    SELECT classid, objid FROM pg_depend
    WHERE refclassid = 'pg_type'::regclass AND refobjid IN (TABLE domains)
  ), remakes (relation, command) AS (
    SELECT conrelid, format(
      'ALTER TABLE %1$s DROP CONSTRAINT %2$I, ADD CONSTRAINT %2$I %3$s;
       COMMENT ON CONSTRAINT %2$I ON %1$s IS %4$L',
      conrelid::regclass, conname, pg_get_constraintdef(oid), obj_description(oid, 'pg_constraint'))
    FROM pg_constraint
    WHERE coninhcount = 0 AND (contype = 'c' AND (tableoid, oid) IN (TABLE users)
                               OR contype = 'x' AND ('pg_class'::regclass, conindid) IN (TABLE users))
    UNION ALL
    SELECT indrelid, format('DROP INDEX %1$s; %2$s; COMMENT ON INDEX %1$s IS %3$L', oid::regclass,
      overlay(definition PLACING ' ON ' FROM length(opening) + 1
              FOR CASE relkind WHEN 'I' THEN length(' ON ONLY ') ELSE length(' ON ') END),
      obj_description(oid, 'pg_class'))
    FROM pg_index JOIN pg_class ON oid = indexrelid, pg_get_indexdef(indexrelid) AS definition,
         format('CREATE %sINDEX %I', CASE WHEN indisunique THEN 'UNIQUE ' END, relname) AS opening
    WHERE NOT relispartition AND NOT indisexclusion AND (pg_class.tableoid, oid) IN (TABLE users)
  )
  SELECT relation::regclass::text AS target, regexp_replace(command,
    format($$('[^']*'|"[^"]*")|::%s\M$$, domains.oid::regtype), '\1', 'g') AS command
  FROM remakes, domains
LOOP
  PERFORM pg_temp.run_as_owner(item.target, item.command, 'check', path => home_path);
END LOOP;

---- Keeping codes unique without case

FOR item IN
  SELECT indrelid, indrelid::regclass::text AS target, indexrelid::regclass::text AS original,
         indimmediate, indisunique AND NOT indisexclusion AND NOT has_array AS can_be_kept,
         format('CREATE UNIQUE INDEX ON %s (%s) %s %s', indrelid::regclass, columns,
                CASE WHEN indnullsnotdistinct THEN 'NULLS NOT DISTINCT' END,
                'WHERE ' || pg_get_expr(indpred, indrelid)) AS creation,
         CASE WHEN NOT has_schema_privilege(relowner, relnamespace, 'CREATE') THEN runner END AS maker
  FROM pg_index JOIN pg_class ON pg_class.oid = indrelid, LATERAL (
    SELECT bool_or(is_code) AS has_code, bool_or(is_code AND typcategory = 'A') AS has_array,
           string_agg(CASE
             WHEN is_code THEN format('pg_catalog.lower((%s)::text COLLATE "C")', expression)
             ELSE format('(%s) %s %s.%I', expression,
                         'COLLATE ' || nullif(indcollation[attnum - 1], 0)::regcollation,
                         opcnamespace::regnamespace, opcname) END, ', ' ORDER BY attnum) AS columns
    FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
    JOIN pg_opclass ON pg_opclass.oid = indclass[attnum - 1],
    LATERAL (SELECT atttypid = ANY (code_types) OR opcintype = ANY (code_types),
                    pg_get_indexdef(indexrelid, attnum, false)) AS key (is_code, expression)
    WHERE attrelid = indexrelid AND attnum <= indnkeyatts
  ) AS key
  WHERE (indisunique OR indisexclusion) AND indisvalid AND has_code
    AND relnamespace <> 'shortcode'::regnamespace
    -- A partition gets its parent's index.
    AND NOT EXISTS (SELECT FROM pg_inherits JOIN pg_index AS parent ON parent.indexrelid = inhparent
                    WHERE inhrelid = pg_index.indexrelid AND parent.indisvalid)
  ORDER BY indexrelid
LOOP
  IF NOT item.can_be_kept THEN
    RAISE NOTICE 'index % now heeds case, and no index on lower-case codes can replace it',
      item.original;
    CONTINUE;
  ELSIF NOT item.indimmediate THEN
    RAISE NOTICE 'index % is deferrable, but its twin on lower-case codes is not', item.original;
  END IF;
  known_indexes := ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = item.indrelid);
  PERFORM pg_temp.run_as_owner(item.target, item.creation, path => home_path, actor => item.maker);

  -- Only PostgreSQL's own spelling of the new index shows whether the table had it already.
  SELECT format('DROP INDEX %s', new.indexrelid::regclass) INTO statement
  FROM pg_index AS new JOIN pg_index AS old USING (indrelid)
  WHERE indrelid = item.indrelid AND new.indexrelid <> ALL (known_indexes)
    AND old.indexrelid = ANY (known_indexes) AND old.indisunique AND old.indisvalid
    AND substring(pg_get_indexdef(old.indexrelid) FROM ' USING .*')
        = substring(pg_get_indexdef(new.indexrelid) FROM ' USING .*');
  IF FOUND THEN
    PERFORM pg_temp.run_as_owner(item.target, statement);
  END IF;
END LOOP;

---- Turning codes into text

-- A constant default, such as '{}', would keep its old type unless it is set again.
restorations := restorations || to_jsonb(ARRAY(
  SELECT jsonb_build_object('target', adrelid::regclass::text, 'restoration',
    format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s', adrelid::regclass, attname, literal[1]))
  FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum),
       regexp_match(pg_get_expr(adbin, adrelid), '^(''[^'']*'')::(.*)$') AS literal
  WHERE atttypid = ANY (code_types) AND literal[2] = atttypid::regtype::text));

-- Partitions and child tables follow their parent.
FOR item IN
  SELECT attrelid::regclass::text AS target, string_agg(
    format('ALTER %I TYPE pg_catalog.text%s', attname, CASE typcategory WHEN 'A' THEN '[]' END),
    ', ') AS changes
  FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid JOIN pg_type ON pg_type.oid = atttypid
  WHERE atttypid = ANY (code_types) AND attinhcount = 0 AND relkind IN ('r', 'p', 'f')
    AND relnamespace <> 'shortcode'::regnamespace
  GROUP BY attrelid ORDER BY attrelid
LOOP
  PERFORM pg_temp.run_as_owner(item.target, format('ALTER TABLE %s %s', item.target, item.changes),
                               'check', path => home_path);
END LOOP;

FOR item IN
  SELECT * FROM jsonb_to_recordset(restorations)
    AS (target text, partner text, reader oid, restoration text)
LOOP
  PERFORM pg_temp.run_as_owner(item.target, item.restoration, 'read', item.partner,
                               actor => item.reader);
END LOOP;
DROP FUNCTION pg_temp.release, pg_temp.run_as_owner, pg_temp.others_code;

---- Dropping the extension

-- PostgreSQL's own hint would advise CASCADE, which drops the objects that it lists.
BEGIN
  DROP EXTENSION shortcode;
EXCEPTION WHEN dependent_objects_still_exist THEN
  GET STACKED DIAGNOSTICS obstacles = PG_EXCEPTION_DETAIL;
  RAISE 'the extension shortcode cannot be removed while these objects use it'
    USING ERRCODE = 'dependent_objects_still_exist', DETAIL = obstacles,
          HINT = 'Drop or rewrite them first. Nothing has been changed.';
END;

IF links IS NOT NULL THEN
  RAISE NOTICE 'the table shortcode.links is now %', links;
END IF;
IF history IS NOT NULL THEN
  RAISE NOTICE 'the former codes are now in table %', history
    USING DETAIL = 'Nothing keeps them from being used again.';
END IF;
PERFORM set_config('row_security', original_row_security, true);
PERFORM set_config('search_path', original_path, true);
END $remove$;
