-- What make demo FILE=... shows. scripts/demo-import sets the variables.
\set ON_ERROR_STOP on
\set SHOW_CONTEXT never
\pset footer off
\pset pager off
\encoding UTF8
\set csv `cat "$UTF8_FILE"`

CREATE EXTENSION shortcode;

-- A dry run says which column it took for what.
CREATE TEMPORARY TABLE report AS
SELECT * FROM shortcode.import_links(:'csv', 'links', nullif(:'columns', '')::jsonb,
                                     nullif(:'date_format', ''), dry_run => true);

SELECT count(*) FILTER (WHERE status = 'refused') AS refused,
       count(*) FILTER (WHERE status = 'refused') > 0 AS has_refusals,
       count(*) FILTER (WHERE status <> 'refused' AND message IS NOT NULL) > 0 AS has_remarks
FROM report \gset

\echo
\echo 'Your file, imported into the built-in space of a throwaway cluster:'
\echo
SELECT status, count(report.status) AS links
FROM unnest(ARRAY['inserted', 'exists', 'refused']) WITH ORDINALITY AS statuses (status, place)
LEFT JOIN report USING (status)
GROUP BY status, place
ORDER BY place;

\echo 'Check that these are your old codes, and where they should lead:'
\echo
SELECT left(code, 40) AS code, left(url, 80) AS url FROM report WHERE code <> '' ORDER BY line LIMIT 5;

\if :has_remarks
    \echo 'Kept, with a remark:'
    \echo
    SELECT line, left(code, 40) AS code, message
    FROM report WHERE status <> 'refused' AND message IS NOT NULL ORDER BY line;
\endif

\if :has_refusals
    \echo 'Refused:'
    \echo
    SELECT line, left(code, 40) AS code, error_code, message
    FROM report WHERE status = 'refused' ORDER BY line;

    SET client_min_messages = warning;
    CREATE TABLE plain (LIKE shortcode.links INCLUDING DEFAULTS);
    ALTER TABLE plain ALTER code TYPE text, ADD PRIMARY KEY (code);
    SELECT shortcode.define_space('plain', '{"target": "plain"}') \gset
    SELECT count(*) AS refused_as_text, count(*) < :refused AS text_is_better
    FROM shortcode.import_links(:'csv', 'plain', nullif(:'columns', '')::jsonb,
                                nullif(:'date_format', ''))
    WHERE status = 'refused' \gset
    \if :text_is_better
        \echo 'A space on a text column, which heeds case and takes more characters,'
        \echo 'would refuse' :refused_as_text 'instead of' :refused'.'
    \endif
\endif

\echo 'Nothing was kept. docs/existing-data.md shows how to import into your own database.'
