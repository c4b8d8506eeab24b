
---- What shortcode._settings remembers about a space's table. "Opening a space" explains it.

-- Dumps hold values of this type, so its fields keep their number and order.
CREATE TYPE shortcode._layout AS (
  table_name text,
  -- These are as in the type _space.
  code_column name, is_partitioned boolean, url_column name, expiry_column name,
  scope_column name, max_length integer, length_ends bigint[],
  index_id oid, index_collation oid, lower_collation oid,
  -- These tell whether the others still hold.
  shown_names text[],  -- of the index and the counter, with the schema and without
  index_key text, column_names name[], column_facts integer[],
  -- These spare the shortcuts some steps.
  plain_collation name,  -- NULL if the space has a scope, or its index has two collations
  plain_symbols text,    -- NULL then too, and if it has a format, or other than the usual lists
  min_length integer
);
ALTER TABLE shortcode._settings ADD layout shortcode._layout;

-- A usual row is just large enough to be compressed, and every call would pay to undo that.
ALTER TABLE shortcode._settings SET (toast_tuple_target = 4080);
