\echo Use "ALTER EXTENSION shortcode UPDATE" to load this file. \quit

-- A database owner can run this script with a superuser's rights, and owns the extension's tables.
-- So every name in it is qualified or in pg_catalog, and nothing in it reads, checks or rewrites a
-- row of those tables.
