\echo Use "ALTER EXTENSION shortcode UPDATE" to load this file. \quit

-- A database owner can run this script with a superuser's rights, and owns the extension's tables.
-- So every name in it is qualified or in pg_catalog, and nothing in it reads, checks or rewrites a
-- row of theirs.

ALTER TABLE shortcode._settings
  ADD expires_column name,
  ADD scope_column name,
  ADD ignore_case boolean,
  ADD alias_pattern text,
  ADD guard boolean,
  ADD format text;

CREATE FUNCTION @extschema@.lower(@extschema@.shortcode) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_lower' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.lower(@extschema@.shortcode)
  IS 'a code in lower case, the same in every locale';

CREATE FUNCTION @extschema@.upper(@extschema@.shortcode) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_upper' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.upper(@extschema@.shortcode)
  IS 'a code in upper case, the same in every locale';

CREATE FUNCTION shortcode._like_support(internal) RETURNS internal
  AS 'MODULE_PATHNAME', 'shortcode_like_support' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._like_support(internal)
  IS 'index conditions for LIKE';
ALTER FUNCTION shortcode._like(@extschema@.shortcode, text) SUPPORT shortcode._like_support;

CREATE FUNCTION shortcode._not_like_selectivity(internal, oid, internal, integer) RETURNS double precision
  AS 'MODULE_PATHNAME', 'shortcode_not_like_selectivity' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode._not_like_selectivity(internal, oid, internal, integer)
  IS 'the share of rows that NOT LIKE keeps';
ALTER OPERATOR @extschema@.!~~ (@extschema@.shortcode, text)
  SET (RESTRICT = shortcode._not_like_selectivity, JOIN = pg_catalog.nlikejoinsel);
ALTER OPERATOR @extschema@.!~~* (@extschema@.shortcode, text)
  SET (RESTRICT = shortcode._not_like_selectivity, JOIN = pg_catalog.nlikejoinsel);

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

CREATE FUNCTION shortcode._guard() RETURNS trigger
  AS 'MODULE_PATHNAME', 'shortcode_guard' LANGUAGE C;
COMMENT ON FUNCTION shortcode._guard IS 'fills in and checks the rows that an application writes';

CREATE FUNCTION shortcode.parse_code(typed text, space text) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_parse_code' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED;
COMMENT ON FUNCTION shortcode.parse_code IS 'a typed code as the space would write it; NULL for a typo';

-- Those that take a scope, or catch an error, start a subtransaction, so they are parallel unsafe.
CREATE FUNCTION @extschema@.resolve_link(code text, space text, scope text) RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_resolve_link' LANGUAGE C STABLE;
COMMENT ON FUNCTION @extschema@.resolve_link(text, text, text)
  IS 'the URL of a code as a visitor typed it, within a scope';

CREATE FUNCTION @extschema@.resolve_link(code @extschema@.shortcode, space text, scope text)
  RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_resolve_link' LANGUAGE C STABLE;
COMMENT ON FUNCTION @extschema@.resolve_link(@extschema@.shortcode, text, text)
  IS 'the URL of a code, within a scope';

CREATE FUNCTION shortcode.find_code(typed text, space text DEFAULT 'links', scope text DEFAULT NULL)
  RETURNS text
  AS 'MODULE_PATHNAME', 'shortcode_find_code' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.find_code IS 'the stored code that a visitor means, expired or not';

CREATE FUNCTION shortcode.url_problem(
  url text, space text DEFAULT 'links', OUT error_code text, OUT message text
) AS 'MODULE_PATHNAME', 'shortcode_url_problem' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.url_problem IS 'the error that storing this URL would raise, or NULL';

CREATE FUNCTION shortcode.alias_problem(
  alias text, space text DEFAULT 'links', scope text DEFAULT NULL,
  OUT error_code text, OUT message text
) AS 'MODULE_PATHNAME', 'shortcode_alias_problem' LANGUAGE C STABLE;
COMMENT ON FUNCTION shortcode.alias_problem IS 'the error that this alias would raise, or NULL';

CREATE FUNCTION shortcode.insert_rows(space text, rows jsonb, on_error text DEFAULT 'stop')
  RETURNS TABLE (ord bigint, code text, status text, error_code text, message text)
  AS 'MODULE_PATHNAME', 'shortcode_insert_rows' LANGUAGE C;
COMMENT ON FUNCTION shortcode.insert_rows IS 'inserts an array of rows, and reports on each';

CREATE FUNCTION shortcode.insert_codes(space text, count integer, fields jsonb DEFAULT '{}')
  RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'shortcode_insert_codes' LANGUAGE C;
COMMENT ON FUNCTION shortcode.insert_codes IS 'inserts rows with the same fields, and gives their codes';

CREATE FUNCTION shortcode.import_links(
  csv text, space text DEFAULT 'links', columns jsonb DEFAULT NULL, date_format text DEFAULT NULL,
  dry_run boolean DEFAULT false
) RETURNS TABLE (line bigint, code text, url text, status text, error_code text, message text)
  AS 'MODULE_PATHNAME', 'shortcode_import_links' LANGUAGE C;
COMMENT ON FUNCTION shortcode.import_links IS 'stores the links of an export, and reports on each';

CREATE FUNCTION shortcode.define_space(name text, settings jsonb DEFAULT '{}') RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_define_space' LANGUAGE C;
COMMENT ON FUNCTION shortcode.define_space IS 'makes a space, or changes the settings that are named';

CREATE FUNCTION shortcode._settings_of(space text) RETURNS jsonb
  AS 'MODULE_PATHNAME', 'shortcode_settings_of' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION shortcode._settings_of IS 'the column settings of shortcode.spaces';

CREATE OR REPLACE VIEW shortcode.spaces AS
SELECT s.*, shortcode._settings_of(s.name) AS settings FROM shortcode._spaces() AS s;

CREATE FUNCTION shortcode._space_names() RETURNS SETOF text
  AS 'MODULE_PATHNAME', 'shortcode_space_names' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._space_names IS 'the spaces that the caller may read';

CREATE FUNCTION shortcode._status_of(space text) RETURNS TABLE (
  name text, strategy text, length integer, issued bigint, fill double precision,
  links_until_growth bigint, codes_in_pool bigint
) AS 'MODULE_PATHNAME', 'shortcode_status_of' LANGUAGE C STRICT ROWS 1;
COMMENT ON FUNCTION shortcode._status_of IS 'one row of shortcode.status';

CREATE OR REPLACE VIEW shortcode.status AS
SELECT n.name, s.strategy, s.length, s.issued, s.fill, s.links_until_growth, s.codes_in_pool
FROM shortcode._space_names() AS n (name), shortcode._status_of(n.name) AS s;

-- Each new function gets the grants of the one whose work it shares, so the update opens nothing
-- that a DBA has closed.
DO $$
DECLARE
  added pg_catalog.regprocedure;
  model pg_catalog.oid;
  statement pg_catalog.text;
  resolving pg_catalog.oid := '@extschema@.resolve_link(text, text)'::pg_catalog.regprocedure;
BEGIN
  FOR added, model IN VALUES
    ('shortcode.define_space(text, jsonb)', 'shortcode.create_space'::regproc::oid),
    ('shortcode._settings_of(text)', 'shortcode._spaces'::regproc),
    ('shortcode._space_names()', 'shortcode._status'::regproc),
    ('shortcode._status_of(text)', 'shortcode._status'::regproc),
    ('shortcode._guard()', 'shortcode.create_space'::regproc),
    ('shortcode.insert_rows(text, jsonb, text)', 'shortcode.insert_row'::regproc),
    ('shortcode.insert_codes(text, integer, jsonb)', 'shortcode.insert_row'::regproc),
    ('shortcode.import_links(text, text, jsonb, text, boolean)', 'shortcode.insert_row'::regproc),
    ('@extschema@.resolve_link(text, text, text)', resolving),
    ('@extschema@.resolve_link(@extschema@.shortcode, text, text)', resolving),
    ('shortcode.find_code(text, text, text)', resolving),
    ('shortcode.parse_code(text, text)', resolving),
    ('shortcode.url_problem(text, text)', resolving),
    ('shortcode.alias_problem(text, text, text)', resolving)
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
      SELECT pg_catalog.format('REVOKE ALL ON FUNCTION %s FROM %s', added, grantee)
      FROM (TABLE held EXCEPT TABLE wanted) AS extra
      UNION ALL
      SELECT pg_catalog.format('GRANT ALL ON FUNCTION %s TO %s %s', added, grantee,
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
