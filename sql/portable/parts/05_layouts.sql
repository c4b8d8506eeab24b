
---- What shortcode._settings remembers about a space's table. "Opening a space" explains it.

CREATE TYPE shortcode._layout AS (
  -- These are as in the type _space.
  target regclass, code_column name, is_partitioned boolean, url_column name, expiry_column name,
  scope_column name, max_length integer, length_ends bigint[],
  index_id oid, index_collation oid, lower_collation oid,
  -- These tell whether the others still hold.
  index_names text[],  -- with its schema and without, as search_path may show it
  index_key text, column_names name[], column_facts integer[],
  -- These spare the shortcuts some steps.
  plain_collation name,  -- NULL if the space has a scope, or its index has two collations
  plain_symbols text,    -- NULL then too, and if it has a format, or other than the usual lists
  min_length integer
);
ALTER TABLE shortcode._settings ADD layout shortcode._layout;
