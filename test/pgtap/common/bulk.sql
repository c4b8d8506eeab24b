-- insert_links.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(26);

SELECT shortcode.define_space('s');
CREATE TABLE made AS SELECT * FROM insert_links(urls(300), space => 's') WITH ORDINALITY;
SELECT is((SELECT count(*) FROM made WHERE ord = ordinality AND url = url(ord)), 300::bigint,
  'one row for each element, in input order');
SELECT set_eq('SELECT code, url FROM made', 'SELECT code::text, url FROM s',
  'they are the stored rows');
-- The number of ascents has mean 150 and deviation 5.
SELECT cmp_ok(abs(count(*) - 150), '<', 40::bigint, 'neighbours get unrelated codes')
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
  ($$SELECT count(DISTINCT code) FROM generate_series(1, 3) AS n, insert_links(urls(n))$$, '6')
) AS cases (script, expected);

SELECT fails(format('SELECT insert_links(urls(2) || %L::text || urls(2))', url), state, 'element 3')
FROM (VALUES ('example.com', '22023'), ('javascript:alert(1)', '22023'), ('', '22023'),
             (long_url(65537), '54000'), (NULL, '22004')) AS cases (url, state);
SELECT fails($$SELECT insert_links(NULL)$$, '22004', 'urls');
SELECT fails($$SELECT insert_links('{}', space => 'nowhere')$$, '42704');
SELECT fails($$SET TRANSACTION READ ONLY; SELECT insert_links(urls(2))$$, '25006');

SELECT gives($$SELECT shortcode.define_space('crowded', '{"alphabet": "symbols:01",
  "min_length": 2, "max_fill": 1}');
  CREATE TABLE got AS SELECT * FROM insert_links(urls(200), space => 'crowded');
  SELECT count(*) FROM got JOIN crowded USING (url) WHERE crowded.code = got.code$$,
  '200', 'a batch grows a crowded space as it goes');

-- Each subtransaction that writes takes a transaction id, which its rows keep.
SELECT cmp_ok(count(DISTINCT xmin::text), '<=', 2::bigint,
  'a batch spends no subtransaction per row') FROM s;
SELECT shortcode.define_space('many', '{"min_length": 2, "max_fill": 0.3}');
SELECT is(cardinality(make_links('many', 300)), 300, '300 calls in one transaction');
SELECT cmp_ok(count(DISTINCT xmin::text), '<=', 33::bigint, 'leave the subtransaction cache room')
FROM many;

SELECT * FROM finish();
ROLLBACK;
