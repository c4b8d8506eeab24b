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

-- What needs attention.

CREATE FUNCTION shortcode._space_problems() RETURNS TABLE (
  space text, severity text, problem text, message text, fix text
) AS 'MODULE_PATHNAME', 'shortcode_space_problems' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._space_problems IS 'the rows of shortcode.problems that name a space';

-- A dump names the schema of each operator, but a few constructs have no place for it. docs/type.md
-- lists them.
CREATE FUNCTION shortcode._unrestorable() RETURNS TABLE (
  object text, construct text, fails_restore boolean
) LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET jit = off ROWS 10 AS $body$
WITH ours AS (
  SELECT objid FROM pg_depend JOIN pg_extension AS e ON e.oid = refobjid
  WHERE extname = 'shortcode' AND classid = 'pg_operator'::regclass AND deptype = 'e'
), definitions (catalog, id, tree) AS (
  -- PostgreSQL has no other record of these constructs than the text of its parse trees.
  SELECT tableoid, oid, concat(ev_qual, ev_action) FROM pg_rewrite
  UNION ALL SELECT tableoid, oid, tgqual::text FROM pg_trigger
  UNION ALL SELECT tableoid, oid, concat(polqual, polwithcheck) FROM pg_policy
  UNION ALL SELECT tableoid, oid, conbin::text FROM pg_constraint
  UNION ALL SELECT tableoid, oid, adbin::text FROM pg_attrdef
  UNION ALL SELECT tableoid, oid, typdefaultbin::text FROM pg_type
  UNION ALL SELECT tableoid, oid, concat(proargdefaults, prosqlbody) FROM pg_proc
  UNION ALL SELECT tableoid, oid, stxexprs::text FROM pg_statistic_ext
  UNION ALL SELECT 'pg_class'::regclass, indexrelid, concat(indexprs, indpred) FROM pg_index
  UNION ALL SELECT 'pg_class'::regclass, partrelid, partexprs::text FROM pg_partitioned_table
), constructs (construct, pattern) AS (
  VALUES ('USING', ':usingClause \(.*? :rtindex'),
         ('IS DISTINCT FROM', '\{DISTINCTEXPR :opno \d+'),
         ('NULLIF', '\{NULLIFEXPR :opno \d+'),
         ('CASE', ':expr \{OPEXPR :opno \d+(?=[^}]*\{CASETESTEXPR)'),
         ('row comparison', ':opnos \(o[ \d]+'),
         ('row comparison', ':testexpr \{BOOLEXPR.*? :operName'),
         ('sorting or grouping', ':eqop \d+')
), uses AS (
  SELECT catalog, id, construct, is_mixed,
         catalog IN ('pg_proc'::regclass, 'pg_type'::regclass)
           OR id IN (SELECT oid FROM pg_constraint WHERE contypid <> 0) AS is_made_early
  FROM definitions, constructs, regexp_matches(tree, pattern, 'g') AS fragment, LATERAL (
    SELECT bool_or(o.oid IN (TABLE ours)) AS has_ours, bool_or(o.oid NOT IN (TABLE ours)) AS is_mixed
    FROM regexp_matches(fragment[1], ':(?:opnos?|eqop) (?:\(o )?([ \d]*\d)', 'g') AS numbers,
         string_to_table(numbers[1], ' ') AS number, pg_operator AS o
    WHERE o.oid = number::oid AND o.oprresult = 'boolean'::regtype
  ) AS operators
  WHERE has_ours AND id IN (SELECT objid FROM pg_depend WHERE refobjid IN (TABLE ours))
), failures AS (
  SELECT catalog, id, construct, true AS fails_restore FROM uses, pg_extension
  WHERE extname = 'shortcode' AND extnamespace <> 'pg_catalog'::regnamespace
    AND construct <> 'sorting or grouping' AND (construct <> 'row comparison' OR is_mixed)
  UNION ALL
  SELECT catalog, id, construct, false FROM uses
  WHERE is_made_early AND construct IN ('row comparison', 'sorting or grouping')
)
SELECT pg_describe_object(catalog, id, 0), construct, bool_or(fails_restore)
FROM failures GROUP BY 1, 2 ORDER BY 1, 2
$body$;
COMMENT ON FUNCTION shortcode._unrestorable IS 'the objects that would stop a restore or pg_upgrade';

CREATE FUNCTION shortcode._database_problems() RETURNS TABLE (
  space text, severity text, problem text, message text, fix text
) LANGUAGE sql SET search_path = pg_catalog, pg_temp ROWS 10 AS $body$
SELECT * FROM (
  SELECT NULL::text, 'error', 'will_not_restore',
         format('%s uses %s on a shortcode, so %s would fail on it. Rewrite it, as the '
                'manual''s page on the type shows.', object, construct,
                CASE WHEN fails_restore THEN 'a restore and pg_upgrade' ELSE 'pg_upgrade' END),
         NULL::text
  FROM shortcode._unrestorable()
  UNION ALL
  SELECT NULL, 'warning', 'needs_update',
         format('the extension is at %s, but the server has the files of %s', installed_version,
                default_version),
         'ALTER EXTENSION shortcode UPDATE;'
  FROM pg_available_extensions WHERE name = 'shortcode' AND installed_version <> default_version
) AS problems
-- They concern whoever has anything to do with a space.
WHERE has_table_privilege('shortcode.status', 'SELECT')
  AND EXISTS (SELECT FROM shortcode._space_names())
$body$;
COMMENT ON FUNCTION shortcode._database_problems IS 'the rows of shortcode.problems with no space';

CREATE VIEW shortcode.problems AS
SELECT * FROM shortcode._space_problems() UNION ALL SELECT * FROM shortcode._database_problems();
COMMENT ON VIEW shortcode.problems IS 'what needs attention; it is empty in a sound database';
GRANT SELECT ON shortcode.problems TO PUBLIC;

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
    ('shortcode.backfill(text, integer)', 'shortcode.insert_row(text, jsonb)'::regprocedure),
    ('shortcode._space_problems()', 'shortcode._space_names()'::regprocedure),
    ('shortcode._database_problems()', 'shortcode._space_names()'::regprocedure),
    ('shortcode._unrestorable()', 'shortcode._space_names()'::regprocedure)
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
