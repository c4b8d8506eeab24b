-- insert_links.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(31);

SELECT shortcode.create_space('s');
CREATE TABLE made AS SELECT * FROM insert_links(urls(5000), space => 's') WITH ORDINALITY;
SELECT is((SELECT count(*) FROM made WHERE ord = ordinality AND url = url(ord)), 5000::bigint,
  'one row for each element, in input order');
SELECT set_eq('SELECT code, url FROM made', 'SELECT code::text, url FROM s',
  'they are the stored rows');
-- The number of ascents has mean 2,500 and deviation 20.
SELECT cmp_ok(abs(count(*) - 2500), '<', 200::bigint, 'neighbours get unrelated codes')
FROM made AS a JOIN made AS b ON b.ord = a.ord + 1 WHERE a.code < b.code;

SELECT gives(script, expected) FROM (VALUES
  ($$SELECT count(*) FROM insert_links('{}')$$, '0'),
  ($$SELECT resolve_link(code) FROM insert_links(urls(1))$$, url(1)),
  ($$SELECT count(DISTINCT code) FROM insert_links(array_fill(url(1), '{5}'))$$, '5'),
  ($$SELECT url FROM insert_links(ARRAY[E' https://example.com/1\n', url(2)])$$, url(1)),
  ($$SELECT array_agg(ord) FROM insert_links('[5:6]={http://a.b,http://c.d}')$$, '{1,2}'),
  ($$SELECT array_agg(ord) FROM insert_links(ARRAY[urls(2), urls(2)])$$, '{1,2,3,4}'),
  ($$SELECT count(*) FROM insert_links(urls(3)::varchar[])$$, '3'),
  ($$SELECT sum(length(resolve_link(code)))
    FROM insert_links(ARRAY[long_url(65536), url(1)])$$, '65557'),
  ($$SELECT insert_links(urls(3), '2100-01-01');
     SELECT count(*) FROM shortcode.links WHERE expires_at = '2100-01-01'$$, '3'),
  ($$SELECT * FROM insert_links(urls(3)) LIMIT 1; SELECT count(*) FROM shortcode.links$$, '3'),
  ($$SELECT count(DISTINCT code) FROM generate_series(1, 3) AS n, insert_links(urls(n))$$, '6'),
  ($$SET LOCAL work_mem = '64kB';
     SELECT count(*) FROM insert_links(urls(5000)) WHERE url = resolve_link(code)$$, '5000')
) AS cases (script, expected);

SELECT fails(format('SELECT insert_links(urls(2) || %L::text || urls(2))', url), state, 'element 3')
FROM (VALUES ('example.com', '22023'), ('javascript:alert(1)', '22023'), ('', '22023'),
             (long_url(65537), '54000'), (NULL, '22004')) AS cases (url, state);
SELECT fails($$SELECT insert_links(NULL)$$, '22004', 'urls');
SELECT fails($$SELECT insert_links('{}', space => 'nowhere')$$, '42704');
SELECT fails($$SET TRANSACTION READ ONLY; SELECT insert_links(urls(2))$$, '25006');

SELECT gives($$SELECT shortcode.create_space('crowded', alphabet => 'symbols:01', min_length => 2,
                                             max_fill => 1);
  CREATE TABLE got AS SELECT * FROM insert_links(urls(2000), space => 'crowded');
  SELECT count(*) FROM got JOIN crowded USING (url) WHERE crowded.code = got.code$$,
  '2000', 'a batch grows a crowded space as it goes');

-- A large batch walks a small index, which here has other cases, NULLs and dead entries too.
SELECT gives(format($$CREATE TABLE imported (code shortcode, url text);
  CREATE UNIQUE INDEX ON imported (code %s);
  SELECT shortcode.create_space('imported', 'imported', min_length => 2, max_fill => 0.5);
  INSERT INTO imported
  SELECT upper(shortcode.encode(n, 'unambiguous')), 'old' FROM generate_series(32, 631, 3) AS n;
  INSERT INTO imported VALUES (NULL, 'old'), (NULL, 'old');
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

-- Each subtransaction that writes takes a transaction id, which its rows keep.
SELECT cmp_ok(count(DISTINCT xmin::text), '<=', 2::bigint,
  'a batch spends no subtransaction per row') FROM s;
SELECT shortcode.create_space('many', min_length => 2, max_fill => 0.3);
SELECT is(cardinality(make_links('many', 10000)), 10000, '10,000 calls in one transaction');
SELECT cmp_ok(count(DISTINCT xmin::text), '<=', 33::bigint, 'leave the subtransaction cache room')
FROM many;

SELECT * FROM finish();
ROLLBACK;
