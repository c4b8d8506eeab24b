-- shortcode @VERSION@, for PostgreSQL servers that cannot load the extension. See docs/hosts.md.
--
-- Run it as the database's owner, with any client. It is one statement, so it does all or nothing.
-- It makes the schema shortcode, and the functions insert_link, insert_links and resolve_link in
-- the current schema.
--
-- For whoever must approve it:
-- * Names that start with an underscore are internal.
-- * The SECURITY DEFINER functions have the rights of the role that runs this file. _take_tickets and
--   _propose move a counter, and _remember notes a table's layout. _keep_history, _find_former,
--   _count_former, _history_of and _edit_history keep the former codes. Only _free_code_as_owner
--   reads a table of yours, and only one that this role owns. None writes to your tables.
-- * As an extension's script, as under pg_tle, the file installs as the database's owner if it has
--   that role's rights. Only _leave_extension then keeps the rights of the role that runs the file.
-- * Statements on your tables are built from quoted names, and take callers' values as parameters.
-- * Every role may read shortcode._settings. Row security lets it write only its own spaces' rows.
-- * Only the installer has rights on shortcode._history. The view shortcode.history shows a role the
--   former codes of its own tables.
DO $portable$
DECLARE
  original_path pg_catalog.text := pg_catalog.current_setting('search_path');
  original_role pg_catalog.text := pg_catalog.current_setting('role');
  home pg_catalog.regnamespace := pg_catalog.quote_ident(pg_catalog.current_schema());
  statement pg_catalog.text;
  item pg_catalog.record;
BEGIN
PERFORM pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true);

IF EXISTS (SELECT FROM pg_extension WHERE extname = 'shortcode')
   AND to_regnamespace('shortcode') IS NOT NULL THEN
  RAISE 'shortcode is already installed, as the extension' USING ERRCODE = 'duplicate_schema';
ELSIF to_regnamespace('shortcode') IS NOT NULL THEN
  RAISE 'shortcode is already installed, or another schema has its name'
    USING ERRCODE = 'duplicate_schema',
          HINT = 'To update an older release, run shortcode-portable-update.sql.';
ELSIF home IS NULL THEN
  RAISE 'search_path names no schema for insert_link' USING ERRCODE = 'invalid_schema_name';
ELSIF getdatabaseencoding() <> 'UTF8' THEN
  RAISE 'the portable shortcode needs a UTF8 database' USING ERRCODE = 'feature_not_supported';
END IF;

SELECT oid::regprocedure INTO statement FROM pg_proc
WHERE pronamespace = home AND proname IN ('insert_links', 'resolve_link')
  AND prosrc ~ 'shortcode\._(open|resolve_link)\(';
IF FOUND THEN
  RAISE 'function % is left from an earlier installation', statement
    USING ERRCODE = 'duplicate_function', HINT = 'Run shortcode-portable-uninstall.sql first.';
END IF;

---- Tables

CREATE SCHEMA shortcode;

-- A dump holds no owner for an extension's objects. Without this, a superuser's restore would take
-- them from the database's owner, and give the SECURITY DEFINER functions a superuser's rights.
SELECT pg_get_userbyid(datdba) AS name INTO item FROM pg_database, pg_depend
WHERE datname = current_database() AND pg_has_role(datdba, 'USAGE')
  AND classid = 'pg_namespace'::regclass AND objid = 'shortcode'::regnamespace AND deptype = 'e';
IF item.name <> current_user THEN
  EXECUTE format('ALTER SCHEMA shortcode OWNER TO %I', item.name);
  PERFORM set_config('role', item.name, true);
END IF;

-- The table of the built-in space, "links".
CREATE TABLE shortcode.links (
  code text COLLATE "C" PRIMARY KEY,
  url text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz,
  reusable boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX links_lower_idx ON shortcode.links (lower(code COLLATE "C"));
CREATE SEQUENCE shortcode.links_code_seq OWNED BY shortcode.links.code;

-- A row for each space. The built-in space has one only once it is written or changed. No column
-- is a regclass, because a dump that left out one table would then fail to load every row.
CREATE TABLE shortcode._settings (
  name text COLLATE "C" PRIMARY KEY,
  sequence text NOT NULL,                   -- the name of the counter, or "-" for a dropped space
  settings jsonb NOT NULL,
  fragments jsonb,                          -- the index of a blocked list that is not the default
  counted_at bigint NOT NULL DEFAULT 0,     -- the counter when the table's codes were counted
  occupied bigint[] NOT NULL DEFAULT '{}',  -- that count, for each length
  table_names text[],                       -- the names that the space's table has had
  owner name,                               -- the table's owner when the row was written
  sequence_id oid,
  table_id oid,
  ids_from oid[]                            -- where those two ids hold: see _id_source
);
@PARTS 0 89@

PERFORM shortcode._set_triggers(shortcode._locate('links'));

---- Rights on the tables and on what applications call

-- Default privileges must not open the tables, the counter or the schema to other roles.
PERFORM shortcode._revoke_all(oid::regclass::text, relacl, relowner)
FROM pg_class WHERE relnamespace = 'shortcode'::regnamespace AND relkind IN ('r', 'v', 'S');
PERFORM shortcode._revoke_all('SCHEMA shortcode', nspacl, nspowner)
FROM pg_namespace WHERE nspname = 'shortcode';

GRANT USAGE ON SCHEMA shortcode TO PUBLIC;
GRANT SELECT ON shortcode.spaces, shortcode.problems TO PUBLIC;
GRANT SELECT, DELETE ON shortcode.history TO PUBLIC;
GRANT EXECUTE ON ALL ROUTINES IN SCHEMA shortcode TO PUBLIC;
@PARTS 90 95@
END $portable$;
