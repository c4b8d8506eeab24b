-- Spaces. A setting that is NULL takes its default in create_space, and stays in alter_space.

CREATE FUNCTION shortcode.default_reserved() RETURNS text[]
  AS 'MODULE_PATHNAME', 'shortcode_default_reserved' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.default_reserved IS 'usual routes, which no code or alias may equal';

CREATE FUNCTION shortcode.default_blocked() RETURNS text[]
  AS 'MODULE_PATHNAME', 'shortcode_default_blocked' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shortcode.default_blocked IS 'obscenities, which no generated code may contain';

CREATE FUNCTION shortcode.define_space(name text, settings jsonb DEFAULT '{}') RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_define_space' LANGUAGE C;
COMMENT ON FUNCTION shortcode.define_space IS 'makes a space, or changes the settings that are named';

CREATE FUNCTION shortcode.create_space(
  name text,
  target regclass DEFAULT NULL,
  code_column name DEFAULT 'code',
  url_column name DEFAULT 'url',
  strategy text DEFAULT NULL,
  alphabet text DEFAULT NULL,
  min_length integer DEFAULT NULL,
  max_length integer DEFAULT NULL,
  max_fill double precision DEFAULT NULL,
  max_attempts integer DEFAULT NULL,
  reserved text[] DEFAULT NULL,
  blocked text[] DEFAULT NULL,
  schemes text[] DEFAULT NULL,
  reuse boolean DEFAULT NULL,
  node integer DEFAULT NULL,
  nodes integer DEFAULT NULL,
  block_size bigint DEFAULT NULL,
  epoch timestamptz DEFAULT NULL,
  key bytea DEFAULT NULL
) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_create_space' LANGUAGE C;
COMMENT ON FUNCTION shortcode.create_space IS 'makes a space on a table, or with a new links table';

CREATE FUNCTION shortcode.alter_space(
  name text,
  strategy text DEFAULT NULL,
  alphabet text DEFAULT NULL,
  min_length integer DEFAULT NULL,
  max_length integer DEFAULT NULL,
  max_fill double precision DEFAULT NULL,
  max_attempts integer DEFAULT NULL,
  reserved text[] DEFAULT NULL,
  blocked text[] DEFAULT NULL,
  schemes text[] DEFAULT NULL,
  reuse boolean DEFAULT NULL,
  node integer DEFAULT NULL,
  nodes integer DEFAULT NULL,
  block_size bigint DEFAULT NULL,
  epoch timestamptz DEFAULT NULL,
  key bytea DEFAULT NULL,
  url_column name DEFAULT NULL
) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_alter_space' LANGUAGE C;
COMMENT ON FUNCTION shortcode.alter_space IS 'changes the settings that are named';

CREATE FUNCTION shortcode.drop_space(name text) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_drop_space' LANGUAGE C;
COMMENT ON FUNCTION shortcode.drop_space IS 'removes a space with its counter and pool; keeps the table';

CREATE FUNCTION shortcode.move_links(target text) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_move_links' LANGUAGE C;
COMMENT ON FUNCTION shortcode.move_links IS 'makes shortcode.links a table of your own, with its space';

CREATE FUNCTION shortcode.resync(space text) RETURNS void
  AS 'MODULE_PATHNAME', 'shortcode_resync' LANGUAGE C;
COMMENT ON FUNCTION shortcode.resync IS 'catches a space up with rows that arrived some other way';

CREATE FUNCTION shortcode._spaces() RETURNS TABLE (
  name text, target regclass, code_column name, url_column name, strategy text, alphabet text,
  min_length integer, max_length integer, max_fill double precision, max_attempts integer,
  reserved text[], blocked text[], schemes text[], reuse boolean, node integer, nodes integer,
  block_size bigint, epoch timestamptz
) AS 'MODULE_PATHNAME', 'shortcode_spaces' LANGUAGE C ROWS 10;
COMMENT ON FUNCTION shortcode._spaces IS 'the rows of shortcode.spaces';

CREATE FUNCTION shortcode._settings_of(space text) RETURNS jsonb
  AS 'MODULE_PATHNAME', 'shortcode_settings_of' LANGUAGE C STABLE STRICT;
COMMENT ON FUNCTION shortcode._settings_of IS 'the column settings of shortcode.spaces';

CREATE VIEW shortcode.spaces AS
SELECT s.*, shortcode._settings_of(s.name) AS settings FROM shortcode._spaces() AS s;
COMMENT ON VIEW shortcode.spaces IS 'the table and settings of each space that you may read';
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
GRANT SELECT ON shortcode.spaces TO PUBLIC;

