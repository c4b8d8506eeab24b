\echo Use "ALTER EXTENSION shortcode UPDATE" to load this file. \quit

-- A database owner can run this script with a superuser's rights, and owns the extension's tables.
-- So every name in it is qualified or in pg_catalog, and nothing in it reads, checks or rewrites a
-- row of those tables.

CREATE FUNCTION shortcode._make_room(space text, code text) RETURNS boolean
  AS 'MODULE_PATHNAME', 'shortcode_make_room' LANGUAGE C;
COMMENT ON FUNCTION shortcode._make_room IS 'does the work of replace_row while triggers are off';
-- A constraint, unlike a trigger, needs this right, and a DBA may revoke it from PUBLIC.
GRANT EXECUTE ON FUNCTION shortcode._make_room TO pg_database_owner;

-- NOT VALID spares the rows that exist from being read.
ALTER TABLE shortcode._settings
  ADD CONSTRAINT make_room CHECK (shortcode._make_room(name, NULL)) NOT VALID;
COMMENT ON CONSTRAINT make_room ON shortcode._settings IS 'for a restore with triggers disabled';
ALTER TABLE shortcode._pool
  ADD CONSTRAINT make_room CHECK (shortcode._make_room(space, code)) NOT VALID;
COMMENT ON CONSTRAINT make_room ON shortcode._pool IS 'for a restore with triggers disabled';
