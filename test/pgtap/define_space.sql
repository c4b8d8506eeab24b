-- define_space, the settings column of shortcode.spaces, and expires_column.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(307);

CREATE FUNCTION define(space text, settings text) RETURNS text
  RETURN format('SELECT shortcode.define_space(%L, %L); ', space, settings);
CREATE FUNCTION settings_of(space text) RETURNS jsonb
  RETURN (SELECT settings FROM shortcode.spaces WHERE name = space);
CREATE FUNCTION columns_of(space text) RETURNS jsonb RETURN (
  SELECT to_jsonb(s) - '{name,target,settings}'::text[] FROM shortcode.spaces AS s
  WHERE name = space);
CREATE FUNCTION key_of(space text) RETURNS bytea
  RETURN (SELECT key FROM shortcode._settings WHERE name = space);

CREATE TABLE own (slug shortcode PRIMARY KEY, other shortcode UNIQUE, target text, spare text);
CREATE TABLE twin (LIKE own INCLUDING ALL);
SELECT shortcode.create_space('made');
SELECT shortcode.define_space('s');

-- Making a space.
SELECT has_table('s', 'with no target it makes a table');
SELECT is(columns_of('s'), columns_of('made'), 'the defaults are those of create_space');
SELECT is(settings_of('s') - 'target', settings_of('made') - 'target', 'and so are the settings');
SELECT gives($$SELECT resolve_link(insert_link(url(1), space => 's'), 's')$$, url(1));
SELECT gives(define('t', '{"code_column": "Slug", "url_column": "Long URL"}') ||
  $$SELECT insert_link(url(1), 'abc', space => 't'); SELECT "Slug"::text || "Long URL" FROM t$$,
  'abc' || url(1), 'it names the columns of the table that it makes');

CREATE SCHEMA "Bob's app";
CREATE TABLE "Bob's app"."Short.URLs" (code shortcode PRIMARY KEY, url text);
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

-- Each setting, on a new space and on one that exists.
CREATE TABLE changes (setting text, given jsonb);
INSERT INTO changes VALUES
  ('strategy', '"pool"'), ('alphabet', '"symbols:_-"'), ('min_length', '1'), ('max_length', '255'),
  ('max_fill', '0.125'), ('max_attempts', '1'), ('reserved', '[]'), ('blocked', '["x", "yz"]'),
  ('schemes', '["tel"]'), ('reuse', 'true'), ('nodes', '2147483647'), ('block_size', '4294967297'),
  ('epoch', '"2020-01-01T00:00:00.5+00:00"');
CREATE FUNCTION setting(name text, given jsonb) RETURNS text
  RETURN jsonb_build_object(name, given)::text;

SELECT gives(define(space, setting(setting, given)) || format('SELECT columns_of(%L)', space),
  (columns_of('s') || jsonb_build_object(setting, given))::text,
  format('%s of space %s is set, and nothing else', setting, space))
FROM changes, unnest(ARRAY['s', 'new']) AS space;
SELECT gives(define('s', setting(setting, given)) || $$SELECT settings_of('s')$$,
  (settings_of('s') || jsonb_build_object(setting, given))::text,
  format('the settings column shows %s', setting))
FROM changes;
SELECT gives(define('s', setting(setting, given)) || define('s', setting(setting, 'null')) ||
  $$SELECT columns_of('s')$$,
  -- For a list, none makes sense.
  (columns_of('s') || CASE WHEN setting IN ('reserved', 'blocked')
                           THEN jsonb_build_object(setting, '[]'::jsonb) ELSE '{}' END)::text,
  format('a null %s is none, or else the default', setting))
FROM changes;
SELECT gives(define('s', '{"nodes": 3, "node": 2}') || define('s', '{"node": null}') ||
  $$SELECT (node, nodes)::text FROM shortcode.spaces WHERE name = 's'$$, '(0,3)',
  'a later change keeps an earlier one');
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
SELECT fails($$SELECT shortcode.create_space('s')$$, '42710', 's');

-- Every strategy, with codes issued, so that what decides them is frozen.
CREATE TABLE strategies (space text, settings jsonb);
INSERT INTO strategies VALUES
  ('random', '{"min_length": 2, "max_fill": 0.010000000000000002, "reuse": true}'),
  ('hash', '{"alphabet": "base36", "schemes": ["https", "mailto"]}'),
  ('counter', '{"alphabet": "base62", "min_length": 1, "node": 1, "nodes": 3, "block_size": 50}'),
  ('scrambled', '{"nodes": 2, "max_fill": 0.3, "key": "\\x000102030405060708090a0b0c0d0e0f"}'),
  ('pool', '{"min_length": 9, "reserved": ["mine"], "blocked": []}'),
  ('snowflake', '{"node": 77, "epoch": "2020-02-03T04:05:06.789012+05:30"}');
UPDATE strategies SET settings = settings || jsonb_build_object('strategy', space);
SELECT shortcode.define_space(space, settings) FROM strategies;
SELECT count(make_links(space, 20)) FROM strategies;
SELECT shortcode.refill('pool', 10);

CREATE FUNCTION state_of(space text) RETURNS text RETURN (
  SELECT concat(spaces, status, key_of(space))
  FROM shortcode.spaces JOIN shortcode.status USING (name) WHERE name = space);
SELECT gives(define(space, again::text) || format('SELECT state_of(%L)', space), state_of(space),
  format('%s: %s changes nothing', space, what))
FROM strategies, LATERAL (VALUES
  (settings, 'the same call'), ('{}', 'naming no setting'),
  (settings_of(space), 'its settings column')
) AS cases (again, what);
SELECT gives(
  format($$SET LOCAL datestyle = 'SQL, DMY'; SET LOCAL timezone = 'Asia/Kolkata';
           SET LOCAL extra_float_digits = -5;
           CREATE TABLE saved AS SELECT settings_of(%1$L);
           SET LOCAL datestyle = 'ISO, MDY'; SET LOCAL timezone = 'UTC';
           SET LOCAL extra_float_digits = 1; SET LOCAL search_path = pg_catalog;
           SELECT shortcode.define_space(%1$L, (TABLE public.saved));
           SET LOCAL search_path = public; SELECT state_of(%1$L)$$, space),
  state_of(space), space || ': the settings column means the same in every session')
FROM strategies;
SELECT gives(
  format($$SELECT shortcode.drop_space(%1$L); SELECT shortcode.define_space(%1$L, %2$L);
           SELECT settings_of(%1$L) || columns_of(%1$L)$$,
         space, settings_of(space) || jsonb_strip_nulls(setting('key', settings -> 'key')::jsonb)),
  (settings_of(space) || columns_of(space))::text, space || ': the settings column makes it anew')
FROM strategies;
SELECT ok(NOT settings_of(space) ? 'key'
          AND strpos(settings_of(space)::text, encode(key_of(space), 'hex')) = 0,
  space || ': the settings column lacks the key')
FROM strategies;

SELECT is(key_of('scrambled'), '\x000102030405060708090a0b0c0d0e0f', 'the key is read as a bytea');
SELECT gives(define('t', format('{"strategy": "scrambled", "key": %s}', to_jsonb(nist_key()))) ||
  $$SELECT shortcode.unscramble(insert_link(url(1), space => 't'), nist_key())$$, '0',
  'and decides the codes');
SELECT gives(define('t', '{"strategy": "scrambled", "key": null}') ||
  $$SELECT length(key_of('t')) = 16 AND key_of('t') <> key_of('s')$$, 'true',
  'a null key is a random one');
SELECT fails(define(space, settings), '55000', named) FROM (VALUES
  ('counter', '{"node": 2}', 'node'), ('counter', '{"min_length": null}', 'min_length'),
  ('snowflake', '{"epoch": null}', 'epoch'), ('random', '{"strategy": "counter"}', 'strategy'),
  ('scrambled', setting('key', to_jsonb(nist_key())), 'key')
) AS cases (space, settings, named);

-- Settings that make no sense.
SELECT fails(define(space, settings), '22023', named) FROM (VALUES
  ('[]', 'settings'), ('"strategy"', 'settings'), ('1', 'settings'), ('null', 'settings'),
  ('{"min_length": 0}', 'min_length'), ('{"min_length": 9, "max_length": 8}', 'max_length'),
  ('{"strategy": "uuid"}', 'strategy'), ('{"node": 1}', 'node'), ('{"key": "\\x00"}', 'key'),
  ('{"min_length": 6.5}', 'min_length'), ('{"min_length": 4294967302}', 'min_length'),
  ('{"block_size": 1e30}', 'block_size'), ('{"max_fill": 1e400}', 'max_fill'),
  ('{"reserved": [1]}', 'reserved'), ('{"blocked": [["x"]]}', 'blocked'),
  ('{"schemes": ["https", null]}', 'schemes')
) AS cases (settings, named), unnest(ARRAY['s', 'new']) AS space;
SELECT fails(define('s', '{"epoch": "soon"}'), '22007', 'soon');
SELECT fails(define('s', '{"key": "\\xnot hex"}'), '22023');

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
CREATE TABLE events (
  code shortcode PRIMARY KEY, url text, expires_at timestamptz, "Ends On" date, seats integer);
INSERT INTO events VALUES
  ('old', url(1), '2001-01-01', NULL), ('ended', url(2), NULL, '2001-01-01');
CREATE FUNCTION live() RETURNS text RETURN (
  SELECT string_agg(code, ' ') FROM unnest('{old,ended}'::text[]) AS code
  WHERE resolve_link(code, 'e') IS NOT NULL);
CREATE FUNCTION events_with(settings jsonb = '{}') RETURNS text
  RETURN define('e', (settings || '{"target": "events"}')::text);

SELECT gives(events_with(settings::jsonb) || later || '; SELECT live()', live,
  format('%s, then %s', settings, later))
FROM (VALUES
  ('{}', 'ended'), ('{"expires_column": "expires_at"}', 'ended'),
  ('{"expires_column": "Ends On"}', 'old'), ('{"expires_column": null}', 'old ended')
) AS cases (settings, live), unnest(ARRAY[
  'SELECT', $$SELECT shortcode.resync('e')$$,
  $$SELECT shortcode.alter_space('e', min_length => 7)$$,
  $$SELECT shortcode.define_space('e')$$, $$SELECT shortcode.define_space('e', settings_of('e'))$$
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
SELECT gives(events_with('{"expires_column": "Ends On"}') ||
  $$ALTER TABLE events ADD reusable boolean NOT NULL DEFAULT false;
    CREATE UNIQUE INDEX ON events (shortcode.url_digest(url)) WHERE reusable; $$ ||
  events_with('{"reuse": true}') ||
  $$SELECT shortcode.insert_row('e', jsonb_build_object('url', url(3), 'Ends On', '2999-01-01'))
           = insert_link(url(3), space => 'e')$$, 'false', 'a link that it ends is not reused');
SELECT fails(events_with('{"expires_column": "missing"}'), '42703', 'missing');
SELECT fails(events_with('{"expires_column": "seats"}'), '42804', 'seats');
SELECT gives($$ALTER TABLE events ALTER expires_at TYPE text; $$ ||
  events_with('{"expires_column": null}') || 'SELECT live()', 'old ended',
  'with none, a column named expires_at is of no concern');

-- A remembered column that goes missing must not bring an expired link back.
SELECT fails(remember || format('; SELECT live(); ALTER TABLE events %s; SELECT %s', change, call),
  '42703', 'expires_at', format('%s: %s, then %s', how, change, call))
FROM (VALUES
  ('define_space', events_with()),
  ('create_space', $$SELECT shortcode.create_space('e', 'events')$$)
) AS cases (how, remember),
  unnest(ARRAY['RENAME expires_at TO ended_at', 'DROP expires_at']) AS change,
  unnest(ARRAY['live()', $$insert_link(url(1), space => 'e')$$, $$shortcode.resync('e')$$]) AS call;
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
SELECT fails(added_late() ||
  format('SELECT shortcode.%s; ALTER TABLE events DROP expires_at; SELECT live()', call),
  '42703', 'expires_at', call || ' remembers it')
FROM unnest(ARRAY[$$define_space('e')$$, $$alter_space('e', min_length => 7)$$, $$resync('e')$$])
  AS call;
SELECT gives(events_with('{"url_column": null}') ||
  $$ALTER TABLE events DROP expires_at; SELECT length(shortcode.insert_row('e'))$$, '6',
  'a space with no URL column does not remember it');

SELECT * FROM finish();
ROLLBACK;
