-- A space t with a link that has expired, and one that has not.

CREATE TABLE t (code :code_type PRIMARY KEY, url text, expires_at timestamptz);
INSERT INTO t VALUES ('past', url(1), '2001-01-01'), ('live', url(2), NULL);
SELECT shortcode.define_space('t', '{"target": "t"}');
SELECT insert_link(url(3), space => 't') AS warm \gset

\set rename 'ALTER TABLE t RENAME expires_at TO ends_at;'
CREATE FUNCTION resolved() RETURNS text LANGUAGE sql
  AS $$SELECT ARRAY[resolve_link('past', 't'), resolve_link('live', 't')]::text$$;
SELECT ARRAY[NULL, url(2)]::text AS only_live, ARRAY[url(1), url(2)]::text AS both \gset
