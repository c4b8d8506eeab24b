-- Removes the extension shortcode from a database, and keeps every row. See docs/uninstalling.md.
--
-- Run it as the database's owner, with the rights of the extension's owner and of the owner of
-- every table that uses the extension. It is one statement, so it does all or nothing. Every table
-- that it changes is locked until the transaction ends.
--
-- The table shortcode.links becomes public.links. To choose another name, first run:
--
--   SET removal.links_table = 'my_schema.my_table';
DO $remove$
DECLARE
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
  original_row_security pg_catalog.text := pg_catalog.current_setting('row_security');
  extension pg_catalog.record;
  code_types pg_catalog.oid[];
  routines pg_catalog.oid[];
  new_name pg_catalog.text[];
  links pg_catalog.regclass;
  obstacles pg_catalog.text;
  foreign_keys pg_catalog.oid[];
  searches pg_catalog.text[];
  respellings pg_catalog.text[];
  conversions pg_catalog.text[];
  restorations pg_catalog.text[] := '{}';
  needs_respelling pg_catalog.bool;
  has_changed pg_catalog.bool;
  item pg_catalog.record;
  statement pg_catalog.text;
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

-- These locks wait for the transactions that are defining a space or using the built-in table.
LOCK shortcode._settings, shortcode.links;

SELECT ARRAY[oid, typarray] INTO STRICT code_types
FROM pg_type WHERE typname = 'shortcode' AND typnamespace = extension.home;
routines := ARRAY(
  SELECT objid FROM pg_depend
  WHERE classid = 'pg_proc'::regclass AND deptype = 'e'
    AND refclassid = 'pg_extension'::regclass AND refobjid = extension.id);

---- Turning shortcode.links into an ordinary table

links := 'shortcode.links';
ALTER EXTENSION shortcode DROP TABLE shortcode.links;
ALTER EXTENSION shortcode DROP SEQUENCE shortcode.links_code_seq;
DROP SEQUENCE shortcode.links_code_seq;
DROP INDEX IF EXISTS shortcode.links_reuse_idx;

-- The table is left out only if it has no rows and nothing else refers to it.
IF NOT EXISTS (SELECT FROM shortcode.links) THEN
  BEGIN
    DROP TABLE shortcode.links;
    links := NULL;
  EXCEPTION WHEN dependent_objects_still_exist THEN
    NULL;
  END;
END IF;

IF links IS NOT NULL THEN
  new_name := parse_ident(
    coalesce(nullif(current_setting('removal.links_table', true), ''), 'public.links'));
  IF cardinality(new_name) <> 2 THEN
    RAISE 'removal.links_table must name a schema and a table, as in public.short_links'
      USING ERRCODE = 'invalid_parameter_value';
  ELSIF to_regclass(format('%I.%I', VARIADIC new_name)) IS NOT NULL THEN
    RAISE 'shortcode.links cannot become %, which already exists', format('%I.%I', VARIADIC new_name)
      USING ERRCODE = 'duplicate_table',
            HINT = 'Choose another name first: SET removal.links_table = ''public.short_links'';';
  END IF;

  COMMENT ON TABLE shortcode.links IS NULL;
  COMMENT ON COLUMN shortcode.links.code IS NULL;
  COMMENT ON COLUMN shortcode.links.url IS NULL;
  COMMENT ON COLUMN shortcode.links.created_at IS NULL;
  COMMENT ON COLUMN shortcode.links.expires_at IS NULL;
  COMMENT ON COLUMN shortcode.links.reusable IS NULL;

  -- Only a superuser may rename a table in the schema shortcode, and the new schema may have a table
  -- "links" already. So the table is renamed in a schema of its own, on the way.
  CREATE SCHEMA shortcode_removal;
  ALTER TABLE shortcode.links SET SCHEMA shortcode_removal;
  IF new_name[2] <> 'links' THEN
    EXECUTE format('ALTER TABLE shortcode_removal.links RENAME TO %I', new_name[2]);
    EXECUTE format('ALTER INDEX shortcode_removal.links_pkey RENAME TO %I', new_name[2] || '_pkey');
  END IF;
  EXECUTE format('ALTER TABLE %s SET SCHEMA %I', links, new_name[1]);
  DROP SCHEMA shortcode_removal;
  EXECUTE format('ALTER TABLE %s OWNER TO %s', links, datdba::regrole)
  FROM pg_database WHERE datname = current_database();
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

FOR statement IN
  -- The guards, and the triggers that keep a history. A partition's go with its parent's.
  SELECT format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass)
  FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
  WHERE tgfoid = ANY (routines) AND tgparentid = 0 AND relnamespace <> 'shortcode'::regnamespace
  UNION ALL
  -- The indexes for reuse.
  SELECT format('DROP INDEX %s', indexrelid::regclass)
  FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
  WHERE indisunique AND NOT relispartition AND pg_get_expr(indpred, indrelid) ~ '\mreusable\M'
    AND indexrelid IN (
      SELECT objid FROM pg_depend
      WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_proc'::regclass
        AND refobjid = 'shortcode.url_digest(text)'::regprocedure)
LOOP
  EXECUTE statement;
END LOOP;

-- Defaults that call a function of the extension are dropped. One that only casts text to a code stays.
FOR item IN
  SELECT adrelid::regclass AS target, attname, pg_get_expr(adbin, adrelid) AS expression
  FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
  WHERE attgenerated = '' AND pg_attrdef.oid IN (
    SELECT objid FROM pg_depend
    WHERE classid = 'pg_attrdef'::regclass AND refclassid = 'pg_proc'::regclass
      AND refobjid = ANY (routines) AND refobjid <> 'shortcode._from_text(text)'::regprocedure)
LOOP
  EXECUTE format('ALTER TABLE ONLY %s ALTER %I DROP DEFAULT', item.target, item.attname);
  RAISE NOTICE 'column % of table % no longer has the default %',
    quote_ident(item.attname), item.target, item.expression;
END LOOP;

-- A space that came from a schema-only dump may be known only by the comment on its sequence.
FOR statement IN
  SELECT format('DROP SEQUENCE %s', seqrelid::regclass) FROM pg_sequence
  WHERE seqrelid IN (SELECT sequence FROM shortcode._settings)
     OR starts_with(obj_description(seqrelid, 'pg_class'), 'shortcode space {')
LOOP
  EXECUTE statement;
END LOOP;

---- Taking the foreign keys off the codes

foreign_keys := ARRAY(
  SELECT DISTINCT pg_constraint.oid
  FROM pg_constraint JOIN pg_attribute
    ON attrelid = confrelid AND attnum = ANY (confkey) OR attrelid = conrelid AND attnum = ANY (conkey)
  WHERE contype = 'f' AND conparentid = 0 AND atttypid = ANY (code_types));

-- A row may refer to the key "Sale" as "SALE", which is another value once both are text. For each
-- foreign key, this writes a query that looks for such rows, and an UPDATE that gives them the key's
-- own spelling.
SELECT coalesce(array_agg(format('SELECT EXISTS (SELECT FROM %s, %s WHERE %s)',
                                 referring, referred, condition) ORDER BY id), '{}'),
       coalesce(array_agg(format('UPDATE %s SET %s FROM %s WHERE %s',
                                 referring, assignments, referred, condition) ORDER BY id), '{}')
INTO searches, respellings FROM (
  SELECT pg_constraint.oid AS id, pairs.assignments,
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
  WHERE pg_constraint.oid = ANY (foreign_keys) AND pairs.assignments IS NOT NULL
) AS keys;

-- Each change comes with the statements that undo it at the end. Forced row security is lifted so
-- that the owner sees every row.
FOR item IN
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS change,
         format('ALTER TABLE %1$s ADD CONSTRAINT %2$I %3$s; COMMENT ON CONSTRAINT %2$I ON %1$s IS %4$L',
                conrelid::regclass, conname, pg_get_constraintdef(oid),
                obj_description(oid, 'pg_constraint')) AS restoration
  FROM pg_constraint WHERE oid = ANY (foreign_keys)
  UNION ALL
  SELECT format('ALTER TABLE %s NO FORCE ROW LEVEL SECURITY', oid::regclass),
         format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', oid::regclass)
  FROM pg_class
  WHERE relforcerowsecurity AND oid IN (
    SELECT unnest(ARRAY[conrelid, confrelid]) FROM pg_constraint WHERE oid = ANY (foreign_keys))
LOOP
  EXECUTE item.change;
  restorations := restorations || item.restoration;
END LOOP;

-- A column that is respelled may be the key of another table, so the updates repeat until they
-- change nothing. Your own triggers fire, so they get the search path that they usually have.
SET CONSTRAINTS ALL IMMEDIATE;
FOR pass IN 0 .. cardinality(respellings) LOOP
  has_changed := false;
  FOR key_number IN 1 .. cardinality(respellings) LOOP
    -- Even an UPDATE of no rows fires statement triggers, and a publication may forbid it.
    EXECUTE searches[key_number] INTO needs_respelling;
    CONTINUE WHEN NOT needs_respelling;
    PERFORM set_config('search_path', original_path, true);
    EXECUTE respellings[key_number];
    PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
    has_changed := true;
  END LOOP;
  EXIT WHEN NOT has_changed;
END LOOP;

---- Turning codes into text

-- Partitions and child tables follow their parent.
conversions := ARRAY(
  SELECT format('ALTER TABLE %s %s', attrelid::regclass, string_agg(
    format('ALTER %I TYPE pg_catalog.text%s', attname,
           CASE WHEN atttypid = code_types[2] THEN '[]' END), ', '))
  FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
  WHERE atttypid = ANY (code_types) AND attinhcount = 0 AND relkind IN ('r', 'p', 'f')
  GROUP BY attrelid ORDER BY attrelid);

-- A constant default, such as '{}', would keep its old type unless it is set again.
restorations := restorations || ARRAY(
  SELECT format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s', adrelid::regclass, attname, literal[1])
  FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum),
       regexp_match(pg_get_expr(adbin, adrelid), '^(''[^'']*'')::(.*)$') AS literal
  WHERE atttypid = ANY (code_types) AND literal[2] = atttypid::regtype::text);

-- PostgreSQL prints each index and check on such a column, and reads it again. With the type's
-- schema on the path, length(code) is printed with no schema, and then means the function for text.
FOREACH statement IN ARRAY conversions LOOP
  PERFORM set_config('search_path', format('pg_catalog, %s, pg_temp', extension.home), true);
  EXECUTE statement;
  PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);
END LOOP;

FOREACH statement IN ARRAY restorations LOOP
  EXECUTE statement;
END LOOP;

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
PERFORM set_config('row_security', original_row_security, true);
PERFORM set_config('search_path', original_path, true);
END $remove$;
