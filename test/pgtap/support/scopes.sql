-- Tables t whose codes are unique within a column "site".

SET LOCAL app.site = 'a';
\set scoped '{"scope_column": "site"}'
\set site_by_default 'text NOT NULL DEFAULT current_setting(''app.site'')'

CREATE FUNCTION make_table(site text, key text = 'site, code', code text = :'code_type',
                           partitioning text = '') RETURNS text
RETURN format($$
  CREATE TABLE t (site %1$s, code %3$s NOT NULL, url text, expires_at timestamptz,
                  reusable boolean NOT NULL DEFAULT false) %4$s;
  CREATE UNIQUE INDEX t_key ON t (%2$s) NULLS NOT DISTINCT; $$, site, key, code, partitioning);

CREATE FUNCTION put(site text, url text, alias text = NULL) RETURNS text
  RETURN shortcode.insert_row('t', jsonb_build_object('site', site)
    || jsonb_strip_nulls(jsonb_build_object('url', url, 'code', alias)));

-- Makes links in two scopes by every call. Gives the rows of each scope, how many of them are found
-- there, and how many are found in a scope that has no rows.
CREATE FUNCTION exercise(batch int) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  PERFORM insert_link(url(-1), 'sale', space => 't'), put('b', url(-2), 'sale'),
          insert_link(url(-3), space => 't'), put('b', url(-3));
  PERFORM insert_links(urls(batch), space => 't');
  SET LOCAL app.site = 'b';
  PERFORM insert_links(urls(3), space => 't');
  RETURN (SELECT string_agg(summary, ', ' ORDER BY summary) FROM (
    SELECT concat_ws(' ', site, count(*),
      count(*) FILTER (WHERE resolve_link(code, 't', site) = url
                         AND shortcode.find_code(code::text || '.', 't', site) = code::text),
      count(resolve_link(code, 't', 'c'))) AS summary
    FROM t GROUP BY site) AS scopes);
END $$;

CREATE VIEW partitionings (by, partitioning, partitions) AS VALUES
  ('scope', 'PARTITION BY LIST (site)', $$
     CREATE TABLE t_a PARTITION OF t FOR VALUES IN ('a');
     CREATE TABLE t_rest (LIKE t); ALTER TABLE t_rest DROP site, ADD site text NOT NULL;
     ALTER TABLE t ATTACH PARTITION t_rest DEFAULT; $$),
  ('code', 'PARTITION BY HASH (code)', $$
     CREATE TABLE t_0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
     CREATE TABLE t_1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1); $$),
  ('both at once', 'PARTITION BY HASH (code, site)', $$
     CREATE TABLE t_0 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 0);
     CREATE TABLE t_1 PARTITION OF t FOR VALUES WITH (MODULUS 2, REMAINDER 1); $$),
  ('one and then the other', 'PARTITION BY RANGE (site)', $$
     CREATE TABLE t_a PARTITION OF t FOR VALUES FROM ('a') TO ('b');
     CREATE TABLE t_b PARTITION OF t FOR VALUES FROM ('b') TO ('c') PARTITION BY HASH (code);
     CREATE TABLE t_0 PARTITION OF t_b FOR VALUES WITH (MODULUS 2, REMAINDER 0);
     CREATE TABLE t_1 PARTITION OF t_b FOR VALUES WITH (MODULUS 2, REMAINDER 1); $$);

\set two_sales 'SELECT put(''a'', url(1), ''sale''), put(''b'', url(2), ''sale''); '

CREATE FUNCTION bare(site text, index text) RETURNS text
  RETURN format('CREATE TABLE t (site %s, code %s, url text, other int); %s; ',
                site, :'code_type', index);
\set sites 'ALTER TABLE t ADD UNIQUE (site, code)'
