-- Tables t with an index on lower(code).

CREATE FUNCTION make_table(code text, VARIADIC keys text[]) RETURNS text RETURN
  format('CREATE TABLE t (code %s, url text, expires_at timestamptz, reusable boolean); ', code)
  || (SELECT string_agg(format('CREATE UNIQUE INDEX ON t (%s); ', key), '')
      FROM unnest(keys) AS key);

CREATE VIEW shapes (shape, make) AS
  SELECT format('%s path, %s under %s', path, code, key), make_table(code, key) || take_path
  FROM paths, (VALUES ('text', 'lower(code)'), ('varchar(20)', 'lower(code COLLATE "C")'))
    AS keys (code, key);
\set promo 'SELECT insert_link(url(0), ''Promo'', space => ''t''); '
\set on '{"ignore_case": true}'
\set off '{"ignore_case": false}'
