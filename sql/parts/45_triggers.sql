-- The triggers on the extension's own tables, and the functions of those on users' tables.

CREATE FUNCTION shortcode._settings_changed() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_settings_changed' LANGUAGE C;
COMMENT ON FUNCTION shortcode._settings_changed IS 'makes every connection reread its spaces';

CREATE TRIGGER changed AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON shortcode._settings
  EXECUTE FUNCTION shortcode._settings_changed();
COMMENT ON TRIGGER changed ON shortcode._settings IS 'for settings that arrive by a restore';

CREATE FUNCTION shortcode._replace_row() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_replace_row' LANGUAGE C;
COMMENT ON FUNCTION shortcode._replace_row IS 'lets a restored row replace the one with its key';

CREATE TRIGGER replace_row BEFORE INSERT ON shortcode._settings
  FOR EACH ROW EXECUTE FUNCTION shortcode._replace_row();
COMMENT ON TRIGGER replace_row ON shortcode._settings IS 'for a restore after the migrations';
ALTER TABLE shortcode._settings ENABLE ALWAYS TRIGGER replace_row, ENABLE ALWAYS TRIGGER changed;

CREATE TRIGGER replace_row BEFORE INSERT ON shortcode._pool
  FOR EACH ROW EXECUTE FUNCTION shortcode._replace_row();
COMMENT ON TRIGGER replace_row ON shortcode._pool IS 'for a restore after the migrations';
ALTER TABLE shortcode._pool ENABLE ALWAYS TRIGGER replace_row;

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

CREATE FUNCTION shortcode._guard() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_guard' LANGUAGE C;
COMMENT ON FUNCTION shortcode._guard IS 'fills in and checks the rows that an application writes';

CREATE FUNCTION shortcode._keep_history() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_keep_history' LANGUAGE C;
COMMENT ON FUNCTION shortcode._keep_history IS 'keeps former codes, and refuses them to other rows';

-- Citus cannot distribute a table that has triggers.
DO $$
BEGIN
  IF pg_catalog.to_regclass('pg_catalog.pg_dist_local_group') IS NULL THEN
    CREATE TRIGGER zz_shortcode_links_guard BEFORE INSERT OR UPDATE ON shortcode.links
      FOR EACH ROW EXECUTE FUNCTION shortcode._guard('links');
    CREATE TRIGGER aa_shortcode_links_history AFTER INSERT OR UPDATE OR DELETE ON shortcode.links
      FOR EACH ROW EXECUTE FUNCTION shortcode._keep_history('links');
    CREATE TRIGGER aa_shortcode_links_truncate AFTER TRUNCATE ON shortcode.links
      FOR EACH STATEMENT EXECUTE FUNCTION shortcode._keep_history('links');
  END IF;
END
$$;

