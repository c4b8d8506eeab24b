\echo Use "CREATE EXTENSION shortcode" to load this file. \quit

-- A database owner can run this script with a superuser's rights, so every name in it is qualified
-- or in pg_catalog, and nothing is made with OR REPLACE or IF NOT EXISTS.
-- Names that start with an underscore are internal.

CREATE SCHEMA shortcode;
COMMENT ON SCHEMA shortcode IS 'spaces, strategies and planning of the shortcode extension';
GRANT USAGE ON SCHEMA shortcode TO PUBLIC;

