-- The lengths of the codes in a space s.

CREATE FUNCTION lengths() RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT string_agg(length || ':' || count, ' ' ORDER BY length)
          FROM (SELECT length(code), count(*) FROM s GROUP BY 1) AS counts);
END $$;

CREATE FUNCTION next_length() RETURNS int RETURN length(insert_link(url(0), space => 's'));
