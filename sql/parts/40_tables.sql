-- The extension's own tables. The script adds no rows: a restore would add them a second time.

CREATE TABLE shortcode.links (
  code @extschema@.shortcode PRIMARY KEY,
  url text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT pg_catalog.now(),
  expires_at timestamptz,
  reusable boolean NOT NULL DEFAULT false
);
COMMENT ON TABLE shortcode.links IS 'the links of the built-in space; its shape must not be changed';
COMMENT ON COLUMN shortcode.links.code IS 'the generated code or the alias';
COMMENT ON COLUMN shortcode.links.url IS 'the URL as given, less surrounding white space';
COMMENT ON COLUMN shortcode.links.created_at IS 'when the link was made';
COMMENT ON COLUMN shortcode.links.expires_at IS 'when it stops resolving; it keeps its code';
COMMENT ON COLUMN shortcode.links.reusable IS 'whether reuse may give this code for the same URL';

-- Made now, because pg_dump would not carry an index that was added later.
CREATE UNIQUE INDEX links_reuse_idx ON shortcode.links (shortcode.url_digest(url)) WHERE reusable;
COMMENT ON INDEX shortcode.links_reuse_idx IS 'one reusable link for each canonical URL';

CREATE SEQUENCE shortcode.links_code_seq OWNED BY shortcode.links.code;
COMMENT ON SEQUENCE shortcode.links_code_seq IS 'the counter of the built-in space';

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

-- The library reads these two as heaps, with no query. It matches these columns by name to
-- src/pg/settings/settings.h.
CREATE TABLE shortcode._settings (
  name text COLLATE "C" PRIMARY KEY,
  sequence shortcode._counter NOT NULL,
  made_table boolean NOT NULL,
  key_given boolean NOT NULL,
  counted_at bigint NOT NULL,
  occupied bigint[] NOT NULL,
  url_column name,
  strategy text NOT NULL,
  alphabet text NOT NULL,
  min_length integer NOT NULL,
  max_length integer NOT NULL,
  max_fill double precision NOT NULL,
  max_attempts integer NOT NULL,
  reserved text[] NOT NULL,
  blocked text[] NOT NULL,
  schemes text[] NOT NULL,
  reuse boolean NOT NULL,
  node integer NOT NULL,
  nodes integer NOT NULL,
  block_size bigint NOT NULL,
  epoch timestamptz NOT NULL,
  key bytea NOT NULL,
  expires_column name,
  scope_column name,
  ignore_case boolean,
  alias_pattern text,
  guard boolean,
  format text,
  live_when jsonb,
  starts_column name,
  history_table text,
  settings jsonb
) USING heap;
COMMENT ON TABLE shortcode._settings IS 'internal: the settings and key of each space';

CREATE TABLE shortcode._pool (
  space text COLLATE "C",
  code text COLLATE "C",
  leased boolean NOT NULL,
  slot integer NOT NULL,
  PRIMARY KEY (space, code)
) USING heap;
COMMENT ON TABLE shortcode._pool IS 'internal: codes made ahead, and pool codes out on lease';

CREATE INDEX _pool_slot_idx ON shortcode._pool (space, leased, slot);
COMMENT ON INDEX shortcode._pool_slot_idx IS 'lets each taker start at a random place';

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

-- Only so can a database owner who is no superuser use, grant, dump and restore them. An upgrade
-- script must therefore never touch their rows: that owner's triggers would run as a superuser.
ALTER TABLE shortcode.links OWNER TO pg_database_owner;
ALTER TABLE shortcode._settings OWNER TO pg_database_owner;
ALTER TABLE shortcode._pool OWNER TO pg_database_owner;
ALTER TABLE shortcode._history OWNER TO pg_database_owner;

-- Default privileges must not hand out keys, pooled codes, the counter, or room in the schema.
DO $$
DECLARE
  grantee text;
BEGIN
  FOR grantee IN
    SELECT 'PUBLIC'
    UNION
    SELECT a.grantee::pg_catalog.regrole::text
    FROM pg_catalog.pg_default_acl AS d, pg_catalog.aclexplode(d.defaclacl) AS a
    JOIN pg_catalog.pg_roles AS r ON r.oid OPERATOR(pg_catalog.=) a.grantee
    WHERE r.rolname OPERATOR(pg_catalog.<>) ALL (ARRAY[CURRENT_USER, 'pg_database_owner'])
  LOOP
    EXECUTE pg_catalog.format('REVOKE CREATE ON SCHEMA shortcode FROM %1$s;
      REVOKE ALL ON ALL TABLES IN SCHEMA shortcode FROM %1$s;
      REVOKE ALL ON ALL SEQUENCES IN SCHEMA shortcode FROM %1$s', grantee);
  END LOOP;
END
$$;

SELECT pg_catalog.pg_extension_config_dump('shortcode.links', '');
SELECT pg_catalog.pg_extension_config_dump('shortcode.links_code_seq', '');
SELECT pg_catalog.pg_extension_config_dump('shortcode._history', '');
-- A space ends with its table, but calls must not fall back on the built-in table after a restore.
SELECT pg_catalog.pg_extension_config_dump('shortcode._settings',
  'WHERE sequence IN (SELECT seqrelid FROM pg_catalog.pg_sequence) OR name = ''links''');
SELECT pg_catalog.pg_extension_config_dump('shortcode._pool',
  'WHERE space IN (SELECT name FROM shortcode._settings
                   WHERE sequence IN (SELECT seqrelid FROM pg_catalog.pg_sequence))');

