-- The portable file refuses the settings that need the extension.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(43);

SELECT shortcode.define_space('s');

SELECT fails(format('SELECT shortcode.define_space(%L, %L)', space, jsonb_build_object(key, value)),
  '0A000', key)
FROM unnest(ARRAY['s', 'new', 'links']) AS space, (VALUES
  ('strategy', '"hash"'::jsonb), ('strategy', '"counter"'), ('strategy', '"scrambled"'),
  ('strategy', '"pool"'), ('strategy', '"snowflake"'), ('reuse', 'true'), ('format', '"{campaign}-###"'),
  ('node', '1'), ('nodes', '2'), ('block_size', '7'), ('epoch', '"2001-01-01"'),
  ('key', to_jsonb(nist_key())), ('history_table', '"former"')
) AS settings (key, value);

SELECT gives($$SELECT shortcode.define_space('s',
    '{"strategy": "random", "reuse": false, "format": null, "node": 0, "nodes": 1, "key": null}');
  SELECT resolve_link(insert_link(url(1), space => 's'), 's')$$, url(1), 'their defaults pass');
SELECT is(current_setting('is_superuser'), 'off', 'the suite runs as no superuser');

SELECT fails($$SELECT shortcode.define_space('links', '{"guard": false}')$$, '0A000', 'move_links');
SELECT fails($$CREATE TABLE p (code text PRIMARY KEY, url text) PARTITION BY HASH (code);
  SELECT shortcode.define_space('p', '{"target": "p", "history": "follow"}')$$, '0A000', 'partition');

SELECT * FROM finish();
ROLLBACK;
