-- From PostgreSQL 18 on, NOT NULL can be NOT VALID, so that older rows may still hold NULL.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(9);

SELECT current_setting('server_version_num')::int < 180000 AS is_too_old \gset
\if :is_too_old
SELECT skip('NOT NULL NOT VALID needs 18', 9);
\else

CREATE TABLE t (site text, code text, url text, UNIQUE NULLS NOT DISTINCT (site, code));
INSERT INTO t VALUES (NULL, 'old', url(1)), ('a', 'old', url(2));
\set scoped '{"scope_column": "site"}'
\set history '{"scope_column": "site", "guard": true, "history_table": "h"}'
\set not_valid 'ALTER TABLE t ADD CONSTRAINT has_site NOT NULL site NOT VALID; '
\set resolve 'SELECT resolve_link(''old'', ''t''); '

SELECT gives(define(:'scoped') || take_path || :'resolve' || :'not_valid' || :'resolve', url(1),
  path || ' path: a link with no scope still resolves')
FROM paths WHERE path <> 'trigger';
SELECT fails(define(:'scoped') || :'not_valid' || $$SELECT insert_link(url(3), space => 't')$$,
  '23502', 'site', 'a new link needs a scope');
SELECT fails(define(:'scoped') || :'not_valid' || :'resolve' || $$DELETE FROM t WHERE site IS NULL;
    ALTER TABLE t VALIDATE CONSTRAINT has_site;$$ || :'resolve', '22023', 'needs a scope',
  'once the constraint is valid, so does a lookup');
SELECT fails('ALTER TABLE t DROP CONSTRAINT t_site_code_key, ADD UNIQUE (site, code);'
    || :'not_valid' || define(:'scoped'), '55000', 'NULLS NOT DISTINCT',
  'the index must keep the older rows unique');

SELECT gives(:'not_valid' || define(:'history') || $$DELETE FROM t;
    SELECT status FROM shortcode.lookup('old', 't')$$, 'retired', 'the history takes such a link');
SELECT fails(define(:'history') || format('ALTER TABLE h ADD NOT NULL %s NOT VALID;', name)
    || $$SELECT shortcode.insert_row('t', jsonb_build_object('site', 'a', 'url', url(3)))$$,
  '55000', name, 'a history that refuses NULL in new rows is unfit: ' || name)
FROM unnest('{site,moved_to}'::text[]) AS name;

SELECT fails('CREATE DOMAIN d AS text; ALTER DOMAIN d ADD NOT NULL NOT VALID; SELECT', '0A000', '',
  'a domain cannot have such a constraint');

\endif
SELECT * FROM finish();
ROLLBACK;
