-- define_space, drop_space, the view shortcode.spaces, and expires_column.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/define_space.sql
SELECT plan(208);

-- Making a space.
SELECT has_table('s', 'with no target it makes a table');
SELECT gives($$SELECT resolve_link(insert_link(url(1), space => 's'), 's')$$, url(1));
SELECT gives(define('t', '{"code_column": "Slug", "url_column": "Long URL"}') ||
  $$SELECT insert_link(url(1), 'abc', space => 't'); SELECT "Slug"::text || "Long URL" FROM t$$,
  'abc' || url(1), 'it names the columns of the table that it makes');

CREATE SCHEMA "Bob's app";
CREATE TABLE "Bob's app"."Short.URLs" (code :code_type PRIMARY KEY, url text);
SELECT gives(define('t', jsonb_build_object('target', target)::text) ||
  $$SELECT insert_link(url(1), space => 't'); SELECT url FROM "Bob's app"."Short.URLs"$$,
  url(1), 'target is read as a regclass')
FROM quote_ident('Bob''s app') AS schema, concat(schema, '."Short.URLs"') AS target;

SELECT fails($$SELECT shortcode.define_space(NULL)$$, '22004');
SELECT fails($$SELECT shortcode.define_space('t', NULL)$$, '22004', 'settings');
SELECT fails(define(name, '{}'), '22023', 'name') FROM unnest(ARRAY['', repeat('n', 64)]) AS name;
SELECT fails(define('t', '{"target": "missing"}'), '42P01', 'missing');
SELECT fails(define('t', '{"target": "own"}'), '42703', 'code');
SELECT fails(define('t', '{"target": "shortcode.links"}'), '22023', 'target');

INSERT INTO changes VALUES
  ('alphabet', '"symbols:_-"'), ('min_length', '1'), ('max_length', '255'), ('max_fill', '0.125'),
  ('max_attempts', '1'), ('reserved', '[]'), ('blocked', '["x", "yz"]'), ('schemes', '["tel"]');
SELECT test_changes();
SELECT gives(define(space, '{"url_column": null}') ||
  format($$SELECT columns_of(%L) -> 'url_column'$$, space), 'null',
  'a null url_column is none, for space ' || space)
FROM unnest(ARRAY['s', 'new']) AS space;
SELECT gives(define('t', '{"target": null, "code_column": null}') || $$SELECT columns_of('t')$$,
  columns_of('s')::text, 'a null target makes a table, and a null code_column is the default');

-- Repeating it.
CREATE FUNCTION own_space() RETURNS text
  RETURN define('own', '{"target": "own", "code_column": "slug", "url_column": "target"}');
SELECT gives(own_space() || own_space() || define('own', '{}') ||
  $$SELECT columns_of('own') ->> 'url_column'$$, 'target', 'a repeat keeps what it does not name');
SELECT gives(own_space() || define('own', '{"target": "public.own", "url_column": "spare"}') ||
  $$SELECT insert_link(url(1), space => 'own'); SELECT spare FROM own$$, url(1),
  'another spelling of the table is the same table, and the URL column can change');
SELECT gives(own_space() || 'DROP TABLE own; ' ||
  define('own', '{"target": "twin", "code_column": "slug", "url_column": null}') ||
  $$SELECT target FROM shortcode.spaces WHERE name = 'own'$$, 'twin',
  'the name of a dropped table''s space is free');
SELECT fails(own_space() || define('own', settings), '42710', 'own', settings) FROM (VALUES
  ('{"target": "twin"}'), ('{"target": "twin", "code_column": "slug"}'),
  ('{"code_column": "other"}'), ('{"target": "own", "code_column": "other"}')
) AS cases (settings);
SELECT fails(define('s', '{"target": "own", "code_column": "slug"}'), '42710', 's');
SELECT gives(define('s', settings_of('s')::text) || $$SELECT settings_of('s')$$,
  settings_of('s')::text, 'the settings column changes nothing');

-- Dropping it.
SELECT gives($$SELECT insert_link(url(1), space => 's'); SELECT shortcode.drop_space('s');
  SELECT concat(count(*), settings_of('s')) FROM s$$, '1', 'drop_space keeps the rows');
SELECT fails($$SELECT shortcode.drop_space('s'); SELECT make_links('s', 1)$$, '42704', '"s"');
SELECT fails($$SELECT shortcode.drop_space('nowhere')$$, '42704', 'nowhere');

-- Settings that make no sense.
SELECT fails(define(space, settings), '22023', named) FROM (VALUES
  ('[]', 'settings'), ('"strategy"', 'settings'), ('1', 'settings'), ('null', 'settings'),
  ('{"min_length": 0}', 'min_length'), ('{"min_length": 9, "max_length": 8}', 'max_length'),
  ('{"min_length": 6.5}', 'min_length'), ('{"min_length": 4294967302}', 'min_length'),
  ('{"max_fill": 1e400}', 'max_fill'),
  ('{"reserved": [1]}', 'reserved'), ('{"blocked": [["x"]]}', 'blocked'),
  ('{"schemes": ["https", null]}', 'schemes')
) AS cases (settings, named), unnest(ARRAY['s', 'new']) AS space;

-- The columns of the registry that are no settings are unknown too.
SELECT fails(define('s', setting(name, given)), '22023', name)
FROM unnest('{colour,Strategy,min_len,name,sequence,made_table,key_given,counted_at}'::text[])
  AS name, unnest('{1,"null"}'::jsonb[]) AS given;

SELECT fails(define('s', setting(name, given)), '22023', name) FROM (VALUES
  ('string', '{target,code_column,url_column,expires_column,strategy,alphabet,epoch,key}'::text[]),
  ('number', '{min_length,max_length,max_fill,max_attempts,node,nodes,block_size}'),
  ('array', '{reserved,blocked,schemes}'), ('boolean', '{reuse}')
) AS settings (type, names), unnest(names) AS name,
  jsonb_array_elements('["1", 1, ["a"], true, {}]') AS given
WHERE jsonb_typeof(given) <> type;

-- The built-in space.
SELECT gives(define('links', '{"min_length": 9}') ||
  $$SELECT insert_link(url(1)); SELECT length(code) FROM shortcode.links$$, '9',
  'the built-in space can be changed');
SELECT gives($$SELECT insert_link(url(1), 'kept');
  SELECT shortcode.define_space('links', settings_of('links')); SELECT resolve_link('kept')$$,
  url(1), 'and takes its own settings column');

CREATE FUNCTION replace_links() RETURNS text
  RETURN define('links', '{"target": "own", "code_column": "slug", "url_column": "target"}');
SELECT gives(replace_links() || $$SELECT insert_link(url(1)); $$ || replace_links() ||
  $$SELECT insert_link(url(2));
    SELECT ((SELECT count(*) FROM own), (SELECT count(*) FROM shortcode.links))::text$$, '(2,0)',
  'a target replaces it, and the call can be repeated');
SELECT gives(replace_links() || $$SELECT shortcode.drop_space('links');
  SELECT target FROM shortcode.spaces WHERE name = 'links'$$, 'shortcode.links',
  'drop_space brings it back');
SELECT fails($$SELECT insert_link(url(1)); $$ || replace_links(), '55000', 'has rows');
SELECT fails(replace_links() || define('links', '{"target": "twin"}'), '42710', 'links');
SELECT fails(define('links', '{"code_column": "url"}'), '42710', 'links');

-- expires_column.
SELECT gives(events_with(settings::jsonb) || later || '; SELECT live()', live,
  format('%s, then %s', settings, later))
FROM (VALUES
  ('{}', 'ended'), ('{"expires_column": "expires_at"}', 'ended'),
  ('{"expires_column": "Ends On"}', 'old'), ('{"expires_column": null}', 'old ended')
) AS cases (settings, live), unnest(ARRAY[
  'SELECT', $$SELECT shortcode.define_space('e')$$,
  $$SELECT shortcode.define_space('e', settings_of('e'))$$
]) AS later;
SELECT gives(events_with() || 'SELECT live(); ' || events_with('{"expires_column": "Ends On"}') ||
  'SELECT live()', 'old', 'it can be changed');
SELECT gives(events_with(settings::jsonb) || $$SELECT settings_of('e') -> 'expires_column'$$, shown,
  'the settings column shows ' || shown)
FROM (VALUES
  ('{}', '"expires_at"'), ('{"expires_column": "Ends On"}', '"Ends On"'),
  ('{"expires_column": null}', 'null')
) AS cases (settings, shown);

SELECT gives(events_with('{"expires_column": "Ends On"}') || format(
  $$DELETE FROM events; SELECT %s; SELECT (expires_at, "Ends On")::text FROM events$$, call),
  '(,2031-02-03)', call || ' writes it')
FROM unnest(ARRAY[
  $$insert_link(url(1), NULL, '2031-02-03', 'e')$$, $$insert_links(urls(1), '2031-02-03', 'e')$$
]) AS call;
SELECT fails(events_with('{"expires_column": null}') ||
  $$SELECT insert_link(url(1), NULL, now(), 'e')$$, '22023', 'expires_at');
SELECT fails(events_with('{"expires_column": "missing"}'), '42703', 'missing');
SELECT fails(events_with('{"expires_column": "seats"}'), '42804', 'seats');
SELECT gives($$ALTER TABLE events ALTER expires_at TYPE text; $$ ||
  events_with('{"expires_column": null}') || 'SELECT live()', 'old ended',
  'with none, a column named expires_at is of no concern');

SELECT gives(events_with() || 'ALTER TABLE events RENAME expires_at TO ended_at; ' ||
  define('e', settings) || 'SELECT live()', live, settings || ' mends that')
FROM (VALUES
  ('{"expires_column": "ended_at"}', 'ended'), ('{"expires_column": null}', 'old ended')
) AS cases (settings, live);

-- Unset, it follows the table, until a later call finds the column.
CREATE FUNCTION added_late(meanwhile text = '') RETURNS text RETURN
  'ALTER TABLE events RENAME expires_at TO hidden; ' || events_with() || meanwhile ||
  'SELECT live(); ALTER TABLE events RENAME hidden TO expires_at; SELECT live(); ';
SELECT gives(added_late() || 'SELECT live()', 'ended', 'an expires_at that comes later is used');
SELECT gives(added_late($$SELECT shortcode.define_space('e', settings_of('e')); $$) ||
  'SELECT live()', 'ended', 'also after a round trip of the settings column');
SELECT gives(added_late() || 'ALTER TABLE events DROP expires_at; SELECT live()', 'old ended',
  'and may go again');

SELECT * FROM finish();
ROLLBACK;
