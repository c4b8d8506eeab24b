-- Ways to make and read the former codes of a space t.

CREATE FUNCTION rename(old text, new text) RETURNS text
  RETURN format('UPDATE t SET code = %L WHERE code::text = %L; ', new, old);

-- As "code>moved_to", wherever the space keeps them.
CREATE FUNCTION former() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  IF setting('history_table') IS NOT NULL THEN
    RETURN (SELECT string_agg(concat(code, '>', moved_to), ' ' ORDER BY code) FROM h);
  END IF;
  RETURN (SELECT string_agg(concat(code, '>', moved_to), ' ' ORDER BY code)
          FROM shortcode.history WHERE space = 't');
END $$;

-- As "status:code".
CREATE FUNCTION seen(typed text, scope text = NULL) RETURNS text LANGUAGE sql
  AS $$SELECT concat_ws(':', status, code) FROM shortcode.lookup($1, 't', $2)$$;

CREATE FUNCTION state_of(script text) RETURNS text
  RETURN coalesce(substring(outcome(script || '; SELECT 1') FROM '^ERROR (\w{5})'), 'stored');

\set two 'INSERT INTO t (code, url) VALUES (''qr'', url(1)), (''other'', url(2)); '
\set give_up 'UPDATE t SET code = ''b'' WHERE url = url(1); DELETE FROM t WHERE url = url(2); '
