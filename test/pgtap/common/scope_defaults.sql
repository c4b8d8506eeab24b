-- A default and a policy of the user's run as they would in the user's own statements.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
SELECT plan(3);

CREATE TABLE tenants (name text);
INSERT INTO tenants VALUES ('acme');
CREATE FUNCTION tenant() RETURNS text LANGUAGE sql STABLE AS 'SELECT name FROM tenants';
SELECT gives(format('CREATE TABLE t (site text NOT NULL DEFAULT %s, code text, url text, UNIQUE (site, code));',
                    expression) || define('{"scope_column": "site"}') || $$
    SELECT insert_link(url(1), 'a', space => 't'); INSERT INTO t (url) VALUES (url(2));
    SELECT concat_ws(' ', site, resolve_link('a', 't'), shortcode.lookup('a', 't')) FROM t WHERE code = 'a'$$,
  format('%s %s (live,a,%2$s)', scope, url(1)), 'a scope whose default is ' || expression)
FROM (VALUES ('tenant()', 'acme'), ('current_schema()', 'public')) AS cases (expression, scope);

SELECT gives($$CREATE TABLE t (site text, code text UNIQUE, url text); INSERT INTO t VALUES ('acme', 'a', url(1));
    ALTER TABLE t ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
    CREATE POLICY own ON t USING (site = current_setting('app.unset'));$$ || define('{}') || $$
    SET LOCAL app.unset = 'acme';
    SELECT resolve_link('a', 't') FROM pg_class WHERE oid = 't'::regclass AND relforcerowsecurity$$,
  url(1), 'define_space under forced row security, with a policy on a setting that is not set');

SELECT * FROM finish();
ROLLBACK;
