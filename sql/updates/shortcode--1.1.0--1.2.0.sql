\echo Use "ALTER EXTENSION shortcode UPDATE" to load this file. \quit

-- A database owner can run this script with a superuser's rights, and owns the extension's tables.
-- So every name in it is qualified or in pg_catalog, and nothing in it reads, checks or rewrites a
-- row of those tables.

ALTER TABLE shortcode._settings
  ADD live_when jsonb,
  ADD starts_column name,
  ADD history_table text;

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

CREATE FUNCTION shortcode._keep_history() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_keep_history' LANGUAGE C;
COMMENT ON FUNCTION shortcode._keep_history IS 'keeps former codes, and refuses them to other rows';

CREATE FUNCTION shortcode.lookup(
  typed text, space text DEFAULT 'links', scope text DEFAULT NULL,
  OUT status text, OUT code text, OUT url text
) AS 'MODULE_PATHNAME', 'shortcode_lookup' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.lookup IS 'whether a typed code is good now, and where it leads';

CREATE PROCEDURE shortcode.backfill(space text, batch_size integer DEFAULT 10000)
  AS 'MODULE_PATHNAME', 'shortcode_backfill' LANGUAGE C;
COMMENT ON PROCEDURE shortcode.backfill IS 'gives a code to every row that has none';

-- Each new function gets the grants of the one whose work it shares, so the update opens nothing
-- that a DBA has closed.
DO $$
DECLARE
  added pg_catalog.regprocedure;
  model pg_catalog.oid;
  statement pg_catalog.text;
BEGIN
  FOR added, model IN VALUES
    ('shortcode._keep_history()', 'shortcode._guard()'::regprocedure::oid),
    ('shortcode.lookup(text, text, text)', '@extschema@.resolve_link(text, text)'::regprocedure),
    ('shortcode.backfill(text, integer)', 'shortcode.insert_row(text, jsonb)'::regprocedure)
  LOOP
    FOR statement IN
      WITH rights AS (
        SELECT p.oid OPERATOR(pg_catalog.=) model AS is_model, a.is_grantable,
               CASE WHEN a.grantee OPERATOR(pg_catalog.=) 0 THEN 'PUBLIC'
                    ELSE a.grantee::pg_catalog.regrole::pg_catalog.text END AS grantee
        FROM pg_catalog.pg_proc AS p,
             pg_catalog.aclexplode(COALESCE(p.proacl, pg_catalog.acldefault('f', p.proowner))) AS a
        WHERE p.oid OPERATOR(pg_catalog.=) ANY (ARRAY[added::pg_catalog.oid, model::pg_catalog.oid])
          AND a.grantee OPERATOR(pg_catalog.<>) p.proowner
      ), wanted AS (SELECT grantee, is_grantable FROM rights WHERE is_model
      ), held AS (SELECT grantee, is_grantable FROM rights WHERE NOT is_model)
      SELECT pg_catalog.format('REVOKE ALL ON ROUTINE %s FROM %s', added, grantee)
      FROM (TABLE held EXCEPT TABLE wanted) AS extra
      UNION ALL
      SELECT pg_catalog.format('GRANT ALL ON ROUTINE %s TO %s %s', added, grantee,
                               CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
      FROM (TABLE wanted EXCEPT TABLE held) AS missing
      ORDER BY 1 DESC
    LOOP
      EXECUTE statement;
    END LOOP;

    -- PostgreSQL has recorded those grants as the extension's own, which pg_dump would leave out.
    DELETE FROM pg_catalog.pg_init_privs
    WHERE classoid OPERATOR(pg_catalog.=) 'pg_catalog.pg_proc'::pg_catalog.regclass
      AND objoid OPERATOR(pg_catalog.=) added;
    DELETE FROM pg_catalog.pg_shdepend AS s USING pg_catalog.pg_database AS d
    WHERE d.datname OPERATOR(pg_catalog.=) pg_catalog.current_database()
      AND s.dbid OPERATOR(pg_catalog.=) d.oid AND s.deptype OPERATOR(pg_catalog.=) 'i'
      AND s.classid OPERATOR(pg_catalog.=) 'pg_catalog.pg_proc'::pg_catalog.regclass
      AND s.objid OPERATOR(pg_catalog.=) added;
  END LOOP;
END
$$;
