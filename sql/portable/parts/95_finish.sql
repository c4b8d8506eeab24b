
---- Finishing

FOR statement IN
  SELECT format('ALTER FUNCTION %s SET SCHEMA %s', oid::regprocedure, home) FROM pg_proc
  WHERE pronamespace = 'shortcode'::regnamespace
    AND proname IN ('insert_link', 'insert_links', 'resolve_link')
LOOP
  EXECUTE statement;
END LOOP;

-- When this file is the script of an extension, as under pg_tle, pg_dump leaves out the rows of its
-- tables unless it is told otherwise.
IF EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_namespace'::regclass
                                   AND objid = 'shortcode'::regnamespace AND deptype = 'e') THEN
  PERFORM pg_extension_config_dump(oid, '') FROM pg_class
  WHERE relnamespace = 'shortcode'::regnamespace
    AND relname IN ('links', 'links_code_seq', '_settings', '_history');
END IF;

COMMENT ON SCHEMA shortcode IS 'the portable shortcode @VERSION@';
PERFORM set_config('search_path', original_path, true);
