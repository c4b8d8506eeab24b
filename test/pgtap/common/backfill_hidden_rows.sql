-- backfill under row security. test/security and test/portable check its warning.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(12);
SET LOCAL client_min_messages = error;

CREATE TABLE plain (site text NOT NULL, code text, url text, UNIQUE (site, code));
CREATE TABLE parted (LIKE plain INCLUDING ALL) PARTITION BY LIST (site);
CREATE TABLE part PARTITION OF parted DEFAULT;
CREATE TABLE names AS SELECT unnest('{plain,parted}'::text[]) AS name;
SELECT shortcode.define_space(
  name, jsonb_build_object('target', name, 'scope_column', 'site', 'guard', false))
FROM names;

-- Row security never applies to a superuser, who therefore takes a role that every server has.
CREATE FUNCTION secure(name text) RETURNS text RETURN format($$
  CREATE POLICY own ON %1$s USING (site = current_setting('app.site', true));
  ALTER TABLE %1$s ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
  GRANT SELECT, UPDATE ON %1$s TO PUBLIC;
  SELECT set_config('role', 'pg_database_owner', true) WHERE current_setting('is_superuser')::bool;
  $$, name);
CREATE FUNCTION fill(name text) RETURNS text RETURN format($$CALL shortcode.backfill('%s');$$, name);

SELECT gives(secure(name) || fill(name) || 'SELECT 1', '1', name || ': a new table hides nothing')
FROM names;

INSERT INTO plain SELECT unnest('{a,a,a,b,b}'::text[]);
INSERT INTO parted TABLE plain;
SELECT fails(secure(name) || fill(name), '42501', 'hidden', name || ': no tenant is set') FROM names;
SELECT fails(format($$UPDATE %s SET code = md5(ctid::text);$$, name) || secure(name) || fill(name),
  '42501', 'hidden', name || ': the error does not tell whether hidden rows have codes')
FROM names;

SET LOCAL app.site = 'a';
SELECT fails(format('CREATE POLICY frozen ON %s AS RESTRICTIVE FOR UPDATE USING (false);', name)
  || secure(name) || fill(name), '42501', 'hidden', name || ': rows that it may only read')
FROM names;
SELECT gives(secure(name) || repeat(fill(name), calls) || 'SELECT count(code) FROM ' || name, '3',
  format('%s: %s calls for one tenant', name, calls))
FROM names, generate_series(1, 2) AS calls;

SELECT * FROM finish();
ROLLBACK;
