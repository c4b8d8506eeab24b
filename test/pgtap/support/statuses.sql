-- Scripts about one row, with the code "a", in a table t.

CREATE FUNCTION table_with(columns text) RETURNS text RETURN format($$
  CREATE TABLE t (code text UNIQUE, url text, %s); INSERT INTO t (code, url) VALUES ('a', url(1)); $$,
  columns);
CREATE FUNCTION status_after(change text) RETURNS text
  RETURN format($$UPDATE t SET %s; SELECT status FROM shortcode.lookup('a', 't'); $$, change);
CREATE FUNCTION in_zone(zone text) RETURNS text RETURN format('SET LOCAL timezone = %L; ', zone);
