-- What needs attention.

CREATE FUNCTION shortcode._space_problems() RETURNS TABLE (
  space text, severity text, problem text, message text, fix text
) AS 'MODULE_PATHNAME', 'shortcode_space_problems' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._space_problems IS 'the rows of shortcode.problems that name a space';

-- A dump gives all the operators of a row comparison the schema of the first. And pg_upgrade makes
-- domains and functions before the operator class, which has the order of two codes.
CREATE FUNCTION shortcode._unrestorable() RETURNS TABLE (
  object text, construct text, fails_restore boolean
) LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET jit = off ROWS 10 AS $body$
WITH ours AS (
  SELECT o.oid FROM pg_operator AS o JOIN pg_depend ON classid = o.tableoid AND objid = o.oid
  JOIN pg_extension AS e ON e.oid = refobjid AND deptype = 'e'
  WHERE extname = 'shortcode'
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
  VALUES ('row comparison', ':opnos \(o[ \d]+'),
         ('row comparison', ':testexpr \{BOOLEXPR.*? :operName'),
         ('sorting or grouping', ':eqop \d+')
), uses AS (
  SELECT catalog, id, construct, operators.*
  FROM definitions, constructs, regexp_matches(tree, pattern, 'g') AS fragment, LATERAL (
    SELECT array_agg(oprnamespace ORDER BY i, j) AS schemas,
           (array_agg(o.oid ORDER BY i, j))[1] IN (TABLE ours) AS starts_with_code,
           array_agg(oprnamespace) FILTER (WHERE o.oid IN (TABLE ours) AND oprleft = oprright)
             AS class_schemas
    FROM regexp_matches(fragment[1], ':(?:opnos?|eqop) (?:\(o )?([ \d]*\d)', 'g')
           WITH ORDINALITY AS lists (numbers, i),
         string_to_table(numbers[1], ' ') WITH ORDINALITY AS list (number, j), pg_operator AS o
    WHERE o.oid = number::oid AND o.oprresult = 'boolean'::regtype
  ) AS operators
  WHERE id IN (SELECT objid FROM pg_depend WHERE refobjid IN (TABLE ours))
), failures AS (
  SELECT catalog, id, construct, true AS fails_restore FROM uses
  WHERE starts_with_code AND schemas[1] <> 'pg_catalog'::regnamespace AND schemas[1] <> ANY (schemas)
  UNION ALL
  SELECT catalog, id, construct, false FROM uses
  WHERE schemas[1] = ANY (class_schemas)
    AND (catalog IN ('pg_proc'::regclass, 'pg_type'::regclass)
         OR id IN (SELECT oid FROM pg_constraint WHERE contypid <> 0))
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
COMMENT ON COLUMN shortcode.problems.space IS 'the space''s name, or NULL for the whole database';
COMMENT ON COLUMN shortcode.problems.severity IS 'error or warning';
COMMENT ON COLUMN shortcode.problems.problem IS 'the name of this kind of problem';
COMMENT ON COLUMN shortcode.problems.message IS 'what is wrong';
COMMENT ON COLUMN shortcode.problems.fix IS 'SQL that mends it; if this is NULL, follow the message';
GRANT SELECT ON shortcode.problems TO PUBLIC;
