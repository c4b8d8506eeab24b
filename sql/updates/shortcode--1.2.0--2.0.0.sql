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
CREATE FUNCTION shortcode._counter_receive(internal) RETURNS shortcode._counter
  AS 'regclassrecv' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._counter_receive IS 'binary input of _counter';
CREATE FUNCTION shortcode._counter_send(shortcode._counter) RETURNS bytea
  AS 'regclasssend' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._counter_send IS 'binary output of _counter';
CREATE TYPE shortcode._counter (
  INPUT = shortcode._counter_in, OUTPUT = shortcode._counter_out,
  RECEIVE = shortcode._counter_receive, SEND = shortcode._counter_send, LIKE = pg_catalog.regclass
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

CREATE FUNCTION shortcode._drop_stray_triggers(regclass) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_drop_stray_triggers' LANGUAGE C STRICT;
COMMENT ON FUNCTION shortcode._drop_stray_triggers IS 'drops the triggers that have lost their space';
GRANT EXECUTE ON FUNCTION shortcode._drop_stray_triggers TO PUBLIC;

-- A space ends with its code column, and its triggers would then refuse every row. A dependency
-- could drop them, but a dump would not carry it. This is PL/pgSQL, so that other DDL does not load
-- the library.
CREATE FUNCTION shortcode._after_drop() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  altered oid;
BEGIN
  FOR altered IN
    SELECT DISTINCT objid FROM pg_event_trigger_dropped_objects()
    JOIN pg_trigger ON tgrelid = objid JOIN pg_proc ON pg_proc.oid = tgfoid
    WHERE object_type = 'table column' AND proname IN ('_guard', '_keep_history')
      AND EXISTS (SELECT FROM pg_event_trigger_dropped_objects() WHERE object_type = 'sequence')
  LOOP
    PERFORM shortcode._drop_stray_triggers(altered);
  END LOOP;
END
$body$;
COMMENT ON FUNCTION shortcode._after_drop IS 'drops the triggers of a space with its code column';

CREATE EVENT TRIGGER shortcode_after_drop ON sql_drop EXECUTE FUNCTION shortcode._after_drop();
COMMENT ON EVENT TRIGGER shortcode_after_drop IS 'a space ends with its code column';


-- Comparing under any search_path. A restore has only pg_catalog on its path, and a dump cannot name
-- the operator's schema in USING, IS DISTINCT FROM, NULLIF, CASE or a row comparison. So pg_catalog
-- gets stand-ins for the operators, which take this domain in place of one code. The real operators
-- match more exactly, and so win wherever they are visible.

-- Dumps hold this name, so it can never change.
CREATE DOMAIN shortcode.operand AS @extschema@.shortcode;
COMMENT ON DOMAIN shortcode.operand IS 'a shortcode, as the operators in pg_catalog take it';
GRANT USAGE ON DOMAIN shortcode.operand TO PUBLIC;

DO $$
DECLARE
  home CONSTANT pg_catalog.text := '@extschema@';
  code CONSTANT pg_catalog.text := '@extschema@.shortcode';
  operand CONSTANT pg_catalog.text := 'shortcode.operand';
  string CONSTANT pg_catalog.text := 'pg_catalog.text';
  pair pg_catalog.record;
  op pg_catalog.record;
  types pg_catalog.text;
  stand_in pg_catalog.text;
BEGIN
  -- NULLIF has the type of its left operand, so that stays a code where it can. The last two pairs
  -- only complete the B-tree family, and keep out of sight as the operators for two texts do.
  FOR pair IN
    SELECT * FROM (VALUES
      (code,    operand, code,   code,   'pg_catalog.%s',  'shortcode.#%s#'),
      (operand, string,  code,   string, 'pg_catalog.%s',  'pg_catalog.%s'),
      (string,  operand, string, code,   'pg_catalog.%s',  'pg_catalog.%s'),
      (operand, code,    code,   code,   'shortcode.#%s#', 'pg_catalog.%s'),
      (operand, operand, code,   code,   'shortcode.#%s#', 'shortcode.#%s#')
    ) AS pairs (left_type, right_type, real_left, real_right, naming, commutator_naming)
  LOOP
    types := pg_catalog.format('(%s, %s)', pair.left_type, pair.right_type);

    -- Indexes and row comparisons call this with no check of rights, so nobody needs any.
    EXECUTE pg_catalog.format($sql$
      CREATE FUNCTION shortcode._cmp%1$s RETURNS integer
        AS 'MODULE_PATHNAME', 'shortcode_cmp' LANGUAGE C IMMUTABLE STRICT LEAKPROOF PARALLEL SAFE;
      COMMENT ON FUNCTION shortcode._cmp%1$s IS 'B-tree comparison, ignoring case';
      REVOKE ALL ON FUNCTION shortcode._cmp%1$s FROM PUBLIC;
      ALTER OPERATOR FAMILY %2$s.shortcode_ops USING btree ADD FUNCTION 1 shortcode._cmp%1$s
    $sql$, types, home);

    FOR op IN
      SELECT * FROM (VALUES
        ('<',    '_lt',        1,    '>',  '>=',   'scalarlt'),
        ('<=',   '_le',        2,    '>=', '>',    'scalarle'),
        ('=',    '_eq',        3,    '=',  '<>',   'eq'),
        ('>=',   '_ge',        4,    '<=', '<',    'scalarge'),
        ('>',    '_gt',        5,    '<',  '<=',   'scalargt'),
        ('<>',   '_ne',        NULL, '<>', '=',    'neq'),
        ('~~',   '_like',      NULL, NULL, '!~~',  'matching'),
        ('!~~',  '_not_like',  NULL, NULL, '~~',   'matching'),
        ('~~*',  '_ilike',     NULL, NULL, '!~~*', 'matching'),
        ('!~~*', '_not_ilike', NULL, NULL, '~~*',  'matching')
      ) AS operators (symbol, function, strategy, commutator, negator, estimator)
      WHERE commutator IS NOT NULL OR pair.right_type OPERATOR(pg_catalog.=) string
    LOOP
      stand_in := pg_catalog.format(pair.naming, op.symbol);

      -- The planner inlines the function, and then sees the real operator. Anybody may call it,
      -- because the right to call the real operator's function is checked all the same.
      EXECUTE pg_catalog.format($sql$
        CREATE FUNCTION shortcode.%1$s%2$s RETURNS boolean IMMUTABLE STRICT %3$s PARALLEL SAFE
          RETURN $1::%4$s OPERATOR(%5$s.%6$s) $2::%7$s;
        COMMENT ON FUNCTION shortcode.%1$s%2$s IS 'implementation of %8$s';
        GRANT EXECUTE ON FUNCTION shortcode.%1$s%2$s TO PUBLIC
      $sql$, op.function, types, CASE WHEN op.commutator IS NOT NULL THEN 'LEAKPROOF' END,
        pair.real_left, home, op.symbol, pair.real_right, stand_in);

      EXECUTE pg_catalog.format($sql$
        CREATE OPERATOR %1$s (LEFTARG = %2$s, RIGHTARG = %3$s, FUNCTION = shortcode.%4$s, %5$s
          NEGATOR = OPERATOR(%6$s), RESTRICT = pg_catalog.%7$ssel, JOIN = pg_catalog.%7$sjoinsel);
        COMMENT ON OPERATOR %1$s (%2$s, %3$s) IS 'stands in for %8$s on codes'
      $sql$, stand_in, pair.left_type, pair.right_type, op.function,
        CASE WHEN op.commutator IS NOT NULL THEN pg_catalog.format(
          'COMMUTATOR = OPERATOR(%s),', pg_catalog.format(pair.commutator_naming, op.commutator)) END,
        pg_catalog.format(pair.naming, op.negator), op.estimator, op.symbol);

      -- Row comparisons and IN lists are not inlined, so they find the index through its family.
      IF op.strategy IS NOT NULL THEN
        EXECUTE pg_catalog.format(
          'ALTER OPERATOR FAMILY %s.shortcode_ops USING btree ADD OPERATOR %s %s %s',
          home, op.strategy, stand_in, types);
      END IF;
    END LOOP;
  END LOOP;
END
$$;

-- pg_upgrade makes an extension's objects one by one among the user's, and operators after types and
-- functions. It cannot know that a user's domain or function needs a stand-in. But it starts with
-- transforms and what they depend on, so these two objects, which nothing uses, bring the stand-ins
-- forward. The row comparison depends on the whole B-tree family, which lacks only <>.
CREATE DOMAIN shortcode._stand_ins AS shortcode.operand CHECK (
  (VALUE::@extschema@.shortcode, 0) OPERATOR(pg_catalog.<) (VALUE, 0)
  OR VALUE::@extschema@.shortcode OPERATOR(pg_catalog.<>) VALUE
  OR VALUE OPERATOR(pg_catalog.<>) VALUE::pg_catalog.text
  OR VALUE::pg_catalog.text OPERATOR(pg_catalog.<>) VALUE
);
COMMENT ON DOMAIN shortcode._stand_ins IS 'depends on the operators in pg_catalog';
CREATE TRANSFORM FOR shortcode._stand_ins[] LANGUAGE internal (
  FROM SQL WITH FUNCTION shortcode._like_support(internal)
);
COMMENT ON TRANSFORM FOR shortcode._stand_ins[] LANGUAGE internal
  IS 'has pg_upgrade make the operators in pg_catalog first';

-- A dump gives all the operators of a row comparison the schema of the first. And pg_upgrade makes
-- domains and functions before the operator class, which has the order of two codes.
CREATE OR REPLACE FUNCTION shortcode._unrestorable() RETURNS TABLE (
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

-- The library writes this as a heap too. src/pg/store/history/shared_rows.h explains the columns.
CREATE TABLE shortcode._history (
  space text COLLATE "C",
  scope text COLLATE "C",
  folded text COLLATE "C",
  code text COLLATE "C",
  moved_to text COLLATE "C",
  retired_at timestamptz NOT NULL,
  by_deletion boolean NOT NULL,
  is_revoked boolean NOT NULL,
  tag bigint,
  PRIMARY KEY (tag, space, scope, folded, code)
) USING heap;
COMMENT ON TABLE shortcode._history IS 'internal: the former codes of spaces with no history_table';

CREATE INDEX _history_moved_to_idx ON shortcode._history (space, scope, moved_to)
  WHERE moved_to IS NOT NULL;
COMMENT ON INDEX shortcode._history_moved_to_idx IS 'finds the former codes of a row';

ALTER TABLE shortcode._history OWNER TO pg_database_owner;
SELECT pg_catalog.pg_extension_config_dump('shortcode._history', '');

-- Default privileges must not hand out the former codes of other roles.
DO $$
DECLARE
  grantee pg_catalog.text;
BEGIN
  FOR grantee IN
    SELECT DISTINCT CASE WHEN a.grantee OPERATOR(pg_catalog.=) 0 THEN 'PUBLIC'
                         ELSE a.grantee::pg_catalog.regrole::pg_catalog.text END
    FROM pg_catalog.pg_class AS c, pg_catalog.aclexplode(c.relacl) AS a
    WHERE c.oid OPERATOR(pg_catalog.=) 'shortcode._history'::pg_catalog.regclass
      AND a.grantee OPERATOR(pg_catalog.<>) c.relowner
  LOOP
    EXECUTE pg_catalog.format('REVOKE ALL ON shortcode._history FROM %s', grantee);
  END LOOP;
END
$$;

CREATE FUNCTION shortcode._history_tag(text, text, text) RETURNS bigint
  AS 'MODULE_PATHNAME', 'shortcode_history_tag' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._history_tag IS 'the tag of a space, a scope and a folded code';

CREATE FUNCTION shortcode._history_of(space text)
  RETURNS TABLE (scope text, code text, moved_to text, retired_at timestamptz)
  AS 'MODULE_PATHNAME', 'shortcode_history_of' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION shortcode._history_of IS 'the rows of shortcode.history for one space';

CREATE VIEW shortcode.history AS
SELECT n.space, h.* FROM shortcode._space_names() AS n (space), shortcode._history_of(n.space) AS h;
COMMENT ON VIEW shortcode.history IS 'the former codes of your spaces; deleting a row frees its code';
COMMENT ON COLUMN shortcode.history.space IS 'the space''s name';
COMMENT ON COLUMN shortcode.history.scope IS 'the code''s scope, as text';
COMMENT ON COLUMN shortcode.history.code IS 'the code that a row has given up';
COMMENT ON COLUMN shortcode.history.moved_to IS 'that row''s present code, or NULL if the row is gone';
COMMENT ON COLUMN shortcode.history.retired_at IS 'when the row gave up the code';
GRANT SELECT, DELETE ON shortcode.history TO PUBLIC;

CREATE FUNCTION shortcode._free_code() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_free_code' LANGUAGE C;
COMMENT ON FUNCTION shortcode._free_code IS 'deletes a row of shortcode.history';

CREATE TRIGGER free_code INSTEAD OF DELETE ON shortcode.history
  FOR EACH ROW EXECUTE FUNCTION shortcode._free_code();
COMMENT ON TRIGGER free_code ON shortcode.history IS 'the view has no table that a role may change';

CREATE FUNCTION shortcode.move_links(target text) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_move_links' LANGUAGE C;
COMMENT ON FUNCTION shortcode.move_links IS 'makes shortcode.links a table of your own, with its space';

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

CREATE FUNCTION shortcode._note_partitions(pg_ddl_command) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_note_partitions' LANGUAGE C STRICT;
COMMENT ON FUNCTION shortcode._note_partitions IS 'keeps former codes from leading to attached rows';
GRANT EXECUTE ON FUNCTION shortcode._note_partitions TO PUBLIC;

CREATE FUNCTION shortcode._after_change() RETURNS event_trigger
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $body$
DECLARE
  links oid := (SELECT pg_class.oid FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
                WHERE relname = 'links' AND nspname = 'shortcode');
  step record;
BEGIN
  FOR step IN SELECT classid, objid, command FROM pg_event_trigger_ddl_commands() LOOP
    -- Only what this transaction adds counts, so that an earlier change can be undone step by step.
    IF (CASE step.classid
      WHEN 'pg_class'::regclass THEN links IN (
        step.objid, (SELECT indrelid FROM pg_index WHERE indexrelid = step.objid)
      ) AND EXISTS (
        SELECT FROM pg_attribute WHERE attrelid = links AND attnum > 5 AND NOT attisdropped
          AND age(xmin) <= 0
        UNION ALL SELECT FROM pg_constraint WHERE conrelid = links AND contype IN ('c', 'f', 'x')
          AND age(xmin) <= 0
        -- The table's own unique indexes may be made again, as pg_repack does.
        UNION ALL SELECT FROM pg_index WHERE indrelid = links AND indisunique AND indkey::text <> '1'
          AND pg_get_indexdef(indexrelid) NOT LIKE '% btree (shortcode.url_digest(url))%WHERE reusable'
          AND age(xmin) <= 0
        UNION ALL SELECT FROM pg_inherits WHERE inhrelid = links AND age(xmin) <= 0
        UNION ALL SELECT FROM pg_class WHERE oid = links AND relrowsecurity AND age(xmin) <= 0)
      WHEN 'pg_rewrite'::regclass THEN links = (SELECT ev_class FROM pg_rewrite WHERE oid = step.objid)
      WHEN 'pg_policy'::regclass THEN links = (SELECT polrelid FROM pg_policy WHERE oid = step.objid)
      WHEN 'pg_trigger'::regclass THEN links = (
        SELECT tgrelid FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
        WHERE pg_trigger.oid = step.objid
          AND pronamespace::regnamespace::text NOT IN ('shortcode', 'repack'))
    END) THEN
      RAISE 'table shortcode.links cannot have a further column, constraint, unique index, trigger, '
            'rule or policy'
        USING ERRCODE = 'object_not_in_prerequisite_state',
              DETAIL = 'It belongs to the extension, so pg_dump would silently leave the change out.',
              HINT = 'First make it a table of your own, as in: '
                     'SELECT shortcode.move_links(''public.links'');'
                     || CASE TG_TAG WHEN 'CREATE INDEX' THEN
                          ' If you gave CONCURRENTLY, drop the invalid index that is left.' ELSE '' END;
    END IF;

    IF TG_TAG = 'ALTER TABLE' AND EXISTS (
      SELECT FROM pg_partitioned_table JOIN pg_trigger ON tgrelid = partrelid
      JOIN pg_proc ON pg_proc.oid = tgfoid WHERE partrelid = step.objid AND proname = '_keep_history'
    ) THEN
      PERFORM shortcode._note_partitions(step.command);
    END IF;
  END LOOP;
END
$body$;
COMMENT ON FUNCTION shortcode._after_change IS 'keeps the shape of shortcode.links; notes partitions';

CREATE EVENT TRIGGER shortcode_after_change ON ddl_command_end
  WHEN TAG IN ('ALTER TABLE', 'CREATE INDEX', 'CREATE TRIGGER', 'CREATE RULE', 'CREATE POLICY')
  EXECUTE FUNCTION shortcode._after_change();
COMMENT ON EVENT TRIGGER shortcode_after_change IS 'refuses changes that a dump would lose';

CREATE FUNCTION shortcode._before_drop_extension() RETURNS event_trigger
  AS 'MODULE_PATHNAME', 'shortcode_before_drop_extension' LANGUAGE C;
COMMENT ON FUNCTION shortcode._before_drop_extension IS 'refuses to drop shortcode.links with rows';

CREATE EVENT TRIGGER shortcode_before_drop_extension ON ddl_command_start
  WHEN TAG IN ('DROP EXTENSION') EXECUTE FUNCTION shortcode._before_drop_extension();
COMMENT ON EVENT TRIGGER shortcode_before_drop_extension IS 'keeps the links from being lost';

COMMENT ON EXTENSION shortcode IS 'short, unique codes for links, invites, coupons and public ids';

COMMENT ON COLUMN shortcode.spaces.name IS 'the name that calls give as their space';
COMMENT ON COLUMN shortcode.spaces.target IS 'the table that holds the codes';
COMMENT ON COLUMN shortcode.spaces.code_column IS 'the column of codes';
COMMENT ON COLUMN shortcode.spaces.url_column IS 'the column of URLs, or NULL if there is none';
COMMENT ON COLUMN shortcode.spaces.strategy IS 'how codes are made';
COMMENT ON COLUMN shortcode.spaces.alphabet IS 'the symbols of generated codes, or the name of such a set';
COMMENT ON COLUMN shortcode.spaces.min_length IS 'the length of the first codes';
COMMENT ON COLUMN shortcode.spaces.max_length IS 'the length that generated codes never exceed';
COMMENT ON COLUMN shortcode.spaces.max_fill IS 'the share of a length''s codes that may be issued';
COMMENT ON COLUMN shortcode.spaces.max_attempts IS 'how many clashes at max_length end the drawing';
COMMENT ON COLUMN shortcode.spaces.reserved IS 'words that no code or alias may equal';
COMMENT ON COLUMN shortcode.spaces.blocked IS 'fragments that no generated code may contain';
COMMENT ON COLUMN shortcode.spaces.schemes IS 'the schemes that a URL may have';
COMMENT ON COLUMN shortcode.spaces.reuse IS 'whether the same URL gets its existing code';
COMMENT ON COLUMN shortcode.spaces.node IS 'this database''s number among those that share the space';
COMMENT ON COLUMN shortcode.spaces.nodes IS 'how many databases share a counter or scrambled space';
COMMENT ON COLUMN shortcode.spaces.block_size IS 'how many numbers in a row each node takes';
COMMENT ON COLUMN shortcode.spaces.epoch IS 'when the time in snowflake codes starts';
COMMENT ON COLUMN shortcode.spaces.settings IS 'all settings but the key, as define_space takes them';

COMMENT ON COLUMN shortcode.status.name IS 'the space''s name';
COMMENT ON COLUMN shortcode.status.strategy IS 'how its codes are made';
COMMENT ON COLUMN shortcode.status.length IS 'the length of the next code';
COMMENT ON COLUMN shortcode.status.issued IS 'codes issued at this length, even if deleted; NULL for snowflake';
COMMENT ON COLUMN shortcode.status.fill IS 'issued, as a share of this length''s codes';
COMMENT ON COLUMN shortcode.status.links_until_growth IS 'codes left at this length; NULL at the last';
COMMENT ON COLUMN shortcode.status.codes_in_pool IS 'free codes that refill has made';

COMMENT ON COLUMN shortcode.problems.space IS 'the space''s name, or NULL for the whole database';
COMMENT ON COLUMN shortcode.problems.severity IS 'error or warning';
COMMENT ON COLUMN shortcode.problems.problem IS 'the name of this kind of problem';
COMMENT ON COLUMN shortcode.problems.message IS 'what is wrong';
COMMENT ON COLUMN shortcode.problems.fix IS 'SQL that mends it; if this is NULL, follow the message';
