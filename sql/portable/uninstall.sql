-- Removes the portable shortcode, of any release up to @VERSION@. See docs/hosts.md.
--
-- Run it as the database's owner, with the rights of every space's owner. It is one statement, so
-- it does all or nothing. Your tables and their rows stay. They lose their guards, their counters,
-- their histories, and the column defaults that call shortcode.
DO $portable$
DECLARE
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
  original_messages pg_catalog.text;
  home pg_catalog.regnamespace;
  installer pg_catalog.regrole;
  registry pg_catalog.jsonb;
  spaces pg_catalog.jsonb;
  built_in pg_catalog.regclass;
  has_links pg_catalog.bool;
  routines pg_catalog.regprocedure[];
  defaults pg_catalog.oid[];
  obstacles pg_catalog.text[] := '{}';
  item pg_catalog.record;
  statement pg_catalog.text;
  detail pg_catalog.text;
BEGIN
PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);

@SECTION Running@
---- Removing what DROP SCHEMA shortcode CASCADE leaves behind, if that is all there is

IF to_regnamespace('shortcode') IS NULL THEN
  FOR statement IN
    SELECT format('DROP FUNCTION %s', oid::regprocedure) FROM pg_proc
    WHERE proname IN ('insert_links', 'resolve_link')
      AND prosrc ~ 'shortcode\._(open|resolve_link)\('
    UNION ALL
    SELECT format('DROP SEQUENCE %s', seqrelid::regclass) FROM pg_sequence
    WHERE obj_description(seqrelid, 'pg_class') LIKE 'shortcode space %'
  LOOP
    EXECUTE statement;
  END LOOP;
  DROP FUNCTION pg_temp.run_as_owner, pg_temp.others_code;
  PERFORM set_config('search_path', original_path, true);
  RETURN;
END IF;

@SECTION Locking@
@SECTION Finding@
IF has_links THEN
  obstacles := obstacles || 'the rows of table shortcode.links'::text;
END IF;

@SECTION Dropping@
FOR statement IN
  SELECT DISTINCT 'DROP SEQUENCE ' || counter
  FROM jsonb_to_recordset(spaces) AS (counter text, target text)
  WHERE to_regclass(target) IS NOT NULL  -- The built-in table has gone, with its counter.
LOOP
  EXECUTE statement;
END LOOP;
DROP FUNCTION pg_temp.run_as_owner, pg_temp.others_code;
PERFORM set_config('search_path', original_path, true);
END $portable$;
