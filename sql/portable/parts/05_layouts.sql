
---- What shortcode._settings remembers about a space's table. "Opening a space" explains it.

-- Dumps hold values of this type, so its fields keep their number, order and types.
CREATE TYPE shortcode._layout AS (
  table_name text,
  -- These are as in the type _space.
  code_column name, is_partitioned boolean, url_column name, expiry_column name,
  scope_column name, max_length integer, length_ends bigint[],
  index_id oid, index_collation oid, lower_collation oid,
  shown_names text[],  -- of the index and the counter, with the schema and without
  code_identity text,  -- the name of column code_number, with its table and schema
  flag_columns name[], column_facts integer[], history_folding name, symbols text,
  code_number integer
);
ALTER TABLE shortcode._settings ADD layout shortcode._layout, ADD statements jsonb;

-- A usual row is just large enough to be compressed, and every call would pay to undo that.
ALTER TABLE shortcode._settings SET (toast_tuple_target = 4080),
  ALTER settings SET STORAGE EXTERNAL, ALTER statements SET STORAGE EXTERNAL,
  ALTER layout SET STORAGE EXTERNAL;
