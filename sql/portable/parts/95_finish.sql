
---- Finishing

IF current_setting('role') <> original_role THEN
  PERFORM set_config('role', original_role, true);
END IF;

FOR statement IN
  SELECT format('ALTER FUNCTION %s SET SCHEMA %s', oid::regprocedure, home) FROM pg_proc
  WHERE pronamespace = 'shortcode'::regnamespace
    AND proname IN ('insert_link', 'insert_links', 'resolve_link')
LOOP
  EXECUTE statement;
END LOOP;

-- When this file is the script of an extension, as under pg_tle, pg_dump leaves out the rows of its
-- tables unless it is told otherwise.
SELECT extname, nspowner::regrole AS installer INTO item
FROM pg_namespace JOIN pg_depend ON classid = pg_namespace.tableoid AND objid = pg_namespace.oid
JOIN pg_extension ON pg_extension.oid = refobjid
WHERE nspname = 'shortcode' AND deptype = 'e';
IF FOUND THEN
  FOREACH statement IN ARRAY '{links,links_code_seq,_settings,_history}'::text[] LOOP
    PERFORM pg_extension_config_dump(oid, '') FROM pg_class
    WHERE relnamespace = 'shortcode'::regnamespace AND relname = statement;
  END LOOP;

  -- For move_links. Only the extension's owner may do this, and after a restore that is another
  -- role.
  EXECUTE format('CREATE FUNCTION shortcode._leave_extension() RETURNS void LANGUAGE sql
                  SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS %L',
                 format('ALTER EXTENSION %1$I DROP TABLE shortcode.links;
                         ALTER EXTENSION %1$I DROP SEQUENCE shortcode.links_code_seq',
                        item.extname));
  PERFORM shortcode._revoke_all('FUNCTION shortcode._leave_extension', proacl, proowner)
  FROM pg_proc WHERE oid = 'shortcode._leave_extension'::regproc;
  EXECUTE format('GRANT EXECUTE ON FUNCTION shortcode._leave_extension TO %s', item.installer);
END IF;

COMMENT ON SCHEMA shortcode IS 'the portable shortcode @VERSION@';
PERFORM set_config('search_path', original_path, true);
