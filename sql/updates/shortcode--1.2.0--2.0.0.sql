\echo Use "ALTER EXTENSION shortcode UPDATE" to load this file. \quit

-- A database owner can run this script with a superuser's rights, and owns the extension's tables.
-- So every name in it is qualified or in pg_catalog, and nothing in it reads, checks or rewrites a
-- row of those tables.

-- A regclass that reads a missing sequence as 0. With regclass itself, a dump that leaves out one
-- space's table would fail to load the settings of all spaces.
CREATE TYPE shortcode._counter;
CREATE FUNCTION shortcode._counter_in(cstring) RETURNS shortcode._counter
  AS 'MODULE_PATHNAME', 'shortcode_counter_in' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._counter_in IS 'text input of _counter';
CREATE FUNCTION shortcode._counter_out(shortcode._counter) RETURNS cstring
  AS 'regclassout' LANGUAGE internal STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._counter_out IS 'text output of _counter';
CREATE TYPE shortcode._counter (
  INPUT = shortcode._counter_in, OUTPUT = shortcode._counter_out, LIKE = pg_catalog.regclass
);
COMMENT ON TYPE shortcode._counter IS 'internal: the sequence of a space';
CREATE CAST (regclass AS shortcode._counter) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (regclass AS shortcode._counter) IS 'internal';
CREATE CAST (shortcode._counter AS regclass) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (shortcode._counter AS regclass) IS 'internal';
CREATE CAST (shortcode._counter AS oid) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (shortcode._counter AS oid) IS 'internal';

-- Changing the column's type reads no row, unless something has been built on that column.
LOCK shortcode._settings;
DO $$
BEGIN
  IF EXISTS (
    SELECT FROM pg_catalog.pg_depend
    WHERE refclassid OPERATOR(pg_catalog.=) 'pg_catalog.pg_class'::pg_catalog.regclass
      AND refobjid OPERATOR(pg_catalog.=) 'shortcode._settings'::pg_catalog.regclass
      AND refobjsubid OPERATOR(pg_catalog.=) 2
      AND objid OPERATOR(pg_catalog.<>) ALL (
        SELECT oid FROM pg_catalog.pg_constraint WHERE contype OPERATOR(pg_catalog.=) 'n')
    UNION ALL
    SELECT FROM pg_catalog.pg_inherits
    WHERE inhparent OPERATOR(pg_catalog.=) 'shortcode._settings'::pg_catalog.regclass
    UNION ALL
    SELECT FROM pg_catalog.pg_attribute
    WHERE attrelid OPERATOR(pg_catalog.=) 'shortcode._settings'::pg_catalog.regclass
      AND attname OPERATOR(pg_catalog.=) 'sequence'
      AND (attnum OPERATOR(pg_catalog.<>) 2::pg_catalog.int2
           OR atttypid OPERATOR(pg_catalog.<>) 'pg_catalog.regclass'::pg_catalog.regtype)
  ) THEN
    RAISE 'table shortcode._settings has been altered'
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Drop what inherits from it, or uses its column "sequence", and update again.';
  END IF;
END
$$;
ALTER TABLE shortcode._settings ALTER sequence TYPE shortcode._counter, ADD settings jsonb;

-- A space ends with its table, but calls must not fall back on the built-in table after a restore.
SELECT pg_catalog.pg_extension_config_dump('shortcode._settings',
  'WHERE sequence IN (SELECT seqrelid FROM pg_catalog.pg_sequence) OR name = ''links''');

CREATE FUNCTION shortcode._column_dropped() RETURNS event_trigger
  AS 'MODULE_PATHNAME', 'shortcode_column_dropped' LANGUAGE C;
COMMENT ON FUNCTION shortcode._column_dropped IS 'drops the triggers of a space with its code column';

CREATE EVENT TRIGGER shortcode_column_dropped ON sql_drop
  WHEN TAG IN ('ALTER TABLE', 'DROP DOMAIN') EXECUTE FUNCTION shortcode._column_dropped();
COMMENT ON EVENT TRIGGER shortcode_column_dropped IS 'a space ends with its code column';

