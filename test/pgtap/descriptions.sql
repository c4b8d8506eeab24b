-- What the extension tells a DBA about itself.
BEGIN;
SELECT plan(2);

SELECT is_empty($$SELECT relname, attname
  FROM pg_class JOIN pg_attribute ON attrelid = oid
  WHERE relnamespace = 'shortcode'::regnamespace AND relkind = 'v' AND attnum > 0
    AND col_description(oid, attnum) IS NULL$$,
  'every column of a view has a comment');

SELECT current_setting('server_version_num')::integer >= 180000 AS lists_modules \gset
\if :lists_modules
  DO $$ BEGIN PERFORM shortcode.generate(); END $$;
  SELECT is((SELECT version FROM pg_get_loaded_modules() WHERE module_name = 'shortcode'),
    default_version, 'the library has its name and version')
  FROM pg_available_extensions WHERE name = 'shortcode';
\else
  SELECT skip('a library has no version before PostgreSQL 18');
\endif

SELECT * FROM finish();
ROLLBACK;
