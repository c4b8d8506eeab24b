-- Removes the portable shortcode, of any release up to @VERSION@. See docs/portable.md.
--
-- Run it as the database's owner, with the rights of every space's owner. It is one statement, so
-- it does all or nothing. Your tables and their rows stay. They lose their guards, their counters,
-- and the column defaults that call shortcode.
DO $portable$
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
  PERFORM set_config('search_path', original_path, true);
  RETURN;
END IF;

@SECTION Locking@
@SECTION Finding@
IF EXISTS (SELECT FROM shortcode.links) THEN
  obstacles := obstacles || 'the rows of table shortcode.links'::text;
END IF;

@SECTION Dropping@
IF counters IS NOT NULL THEN
  EXECUTE 'DROP SEQUENCE ' || array_to_string(counters, ', ');
END IF;
PERFORM set_config('search_path', original_path, true);
END $portable$;
