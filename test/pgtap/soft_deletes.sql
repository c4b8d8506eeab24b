-- A partial unique index, in what only the extension has.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
\ir support/soft_deletes.sql
SELECT plan(15);

SELECT gives(index_on(key, 'deleted_at IS NULL') || take_path
    || define(:'soft' || settings || more) || script, expected,
  format('%s path, (%s): %s', path, key, claim))
FROM paths, (VALUES ('code', '{}'::jsonb),
                    ('store, lower(code)', '{"scope_column": "store"}')) AS keys (key, settings),
  (VALUES
    ('a report sees only the codes that are held', '{}'::jsonb, $$
       INSERT INTO t (code, url, deleted_at) VALUES ('a', url(1), now()), ('b', url(1), NULL);
       SELECT array_agg(status) FROM shortcode.insert_rows('t', jsonb_build_array(
         jsonb_build_object('code', 'a', 'url', url(1)),
         jsonb_build_object('code', 'b', 'url', url(1))))$$, '{inserted,exists}'),
    ('only held codes count towards the fill', '{}', $$
       SELECT make_links('t', 3); UPDATE t SET deleted_at = now() WHERE url <> url(1);
       SELECT shortcode.resync('t'); SELECT issued FROM shortcode.status WHERE name = 't'$$, '1')
  ) AS cases (claim, more, script, expected);

SELECT fails(index_on('code', 'deleted_at IS NULL') || define(:'soft' || settings), '0A000',
  'no WHERE clause', settings::text)
FROM unnest(ARRAY['{"reuse": true}', '{"strategy": "hash"}',
                  '{"guard": true, "history_table": "h"}']::jsonb[]) AS settings;

SELECT * FROM finish();
ROLLBACK;
