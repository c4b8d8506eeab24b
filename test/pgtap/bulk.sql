-- insert_links with large batches.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(6);

SELECT gives($$SET LOCAL work_mem = '64kB';
  SELECT count(*) FROM insert_links(urls(5000)) WHERE url = resolve_link(code)$$, '5000');
SELECT gives($$SELECT shortcode.create_space('crowded', alphabet => 'symbols:01', min_length => 2,
                                             max_fill => 1);
  SELECT count(*) FROM insert_links(urls(2000), space => 'crowded')
  WHERE resolve_link(code, 'crowded') = url$$, '2000', 'a large batch grows a crowded space');

-- A large batch walks a small index, which here has other cases, NULLs and dead entries too.
SELECT gives(format($$CREATE TABLE imported (code shortcode, url text);
  CREATE UNIQUE INDEX ON imported (code %s);
  INSERT INTO imported
  SELECT upper(shortcode.encode(n, 'unambiguous')), url(0) FROM generate_series(32, 631, 3) AS n;
  INSERT INTO imported VALUES (NULL, url(0)), (NULL, url(0));
  SELECT shortcode.create_space('imported', 'imported', min_length => 2, max_fill => 0.5);
  DELETE FROM imported WHERE code LIKE 'b%%';
  CREATE TABLE got AS SELECT * FROM insert_links(urls(500), space => 'imported');
  SELECT count(*) FROM got WHERE resolve_link(code, 'imported') = url(ord)$$, index_order),
  '500', 'a batch steps over imported rows, with an index ' || index_order)
FROM unnest('{ASC,DESC,NULLS FIRST}'::text[]) AS index_order;

SELECT gives($$SELECT shortcode.create_space('large');
  CREATE TABLE got AS SELECT * FROM insert_links(urls(100001), space => 'large') WITH ORDINALITY;
  SELECT count(*) FROM got JOIN large AS stored ON stored.code = got.code
  WHERE ord = ordinality AND stored.url = url(ord)$$,
  '100001', 'a batch that is too large for one statement keeps its order');

SELECT * FROM finish();
ROLLBACK;
