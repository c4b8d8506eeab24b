-- What make demo shows. The environment variable URL replaces the sample URLs.
\set ON_ERROR_STOP on
\set SHOW_CONTEXT never
\pset footer off
\pset pager off
\set url ''
\getenv url URL

CREATE EXTENSION shortcode;

CREATE TEMPORARY TABLE demo (url text, code text);
INSERT INTO demo (url)
SELECT unnest(CASE WHEN :'url' <> '' THEN ARRAY[:'url'] ELSE ARRAY[
    'https://www.postgresql.org/docs/current/sql-createextension.html',
    'https://en.wikipedia.org/wiki/Birthday_problem#Approximations',
    'https://de.wikipedia.org/wiki/Straße'] END);

\echo
\echo '1. Shorten: insert_link(url)'
\echo
UPDATE demo SET code = insert_link(url) RETURNING code, url;

\echo '2. Resolve, in any letter case: resolve_link(code)'
\echo
SELECT upper(code) AS code, resolve_link(upper(code)) AS url FROM demo;

\echo '3. Crowd a tiny space: 500 links in the symbols a to d, from length 2.'
\echo '   Each length is used until a tenth of its codes are taken, and then the next one starts.'
\echo
DO $$
BEGIN
    PERFORM shortcode.define_space('tiny',
        '{"alphabet": "symbols:abcd", "min_length": 2, "max_fill": 0.1}');
    PERFORM insert_link('https://example.com/' || n, space => 'tiny')
    FROM generate_series(1, 500) AS n;
END
$$;
SELECT length(code) AS length,
       (4 ^ length(code))::int AS "possible codes",
       count(*) AS links,
       array_to_string((array_agg(code::text))[1:4], ' ') AS "such as"
FROM tiny
GROUP BY length(code)
ORDER BY 1;
