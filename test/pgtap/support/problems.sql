-- A table t, and ways to read and mend the problems of its space.

CREATE FUNCTION problems() RETURNS text LANGUAGE sql AS $$
  SELECT coalesce(string_agg(concat_ws(' ', space, severity, problem,
                                       CASE WHEN fix IS NOT NULL THEN 'with a fix' END), ', '), 'none')
  FROM shortcode.problems $$;
CREATE FUNCTION fixed() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE string_agg(fix, ' ') FROM shortcode.problems;
  PERFORM insert_link(url(0), space => 't');
  RETURN problems();
END $$;

CREATE TABLE t (code text CONSTRAINT t_key UNIQUE, url text, n int);
\set digits '{"alphabet": "symbols:0123456789", "min_length": 2, "max_length": 2}'
\set unregister 'DELETE FROM shortcode._settings;'
