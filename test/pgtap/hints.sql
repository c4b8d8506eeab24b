-- Each hint that holds SQL or names a setting works when it is followed. The hints of imports,
-- shards, leases and updates are followed in the tests of those.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(CASE WHEN current_setting('server_version_num')::int < 180000 THEN 275 ELSE 287 END);

-- The statements that follow these words in an error.
CREATE FUNCTION sql_after(words text, error text) RETURNS text
  RETURN substring(split_part(error, words, 2) FROM '^(?:[A-Z]+ [A-Z][^;]*; ?)+');
CREATE FUNCTION own(columns text = '', settings jsonb = '{}') RETURNS text RETURN
  format('CREATE TABLE t (code text UNIQUE, url text %s); ', ', ' || nullif(columns, ''))
  || define(settings);
CREATE FUNCTION alter_t(settings text) RETURNS text
  RETURN format($$SELECT shortcode.alter_space('t', %s); $$, settings);
CREATE FUNCTION indexed_where(condition text, key text = 'code') RETURNS text RETURN format($$
  CREATE TABLE t (code text, url text, n bigint, is_on boolean, "State" varchar(9));
  CREATE UNIQUE INDEX ON t (%s) WHERE %s; $$, key, condition);
\set link 'SELECT insert_link(url(1), space => ''t'');'
\set overfill 'SELECT make_links(''t'', 5);'
\set history '{"guard": true, "history_table": "former"}'
\set reuse_index 'CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable;'
\set retire_qr 'INSERT INTO t VALUES (''qr''); UPDATE t SET code = ''b''; DELETE FROM t;'
\set two_scopes 'CREATE TABLE t (code text, url text, n int NOT NULL DEFAULT 1, UNIQUE (n, code));'
\set other_scope 'ALTER TABLE t ADD m int NOT NULL DEFAULT 1, ADD UNIQUE (m, code), DROP CONSTRAINT t_n_code_key;'
\set local_times 'SET LOCAL timezone = ''Asia/Tokyo''; CREATE TABLE t (code text UNIQUE, expiry timestamp);'
CREATE EXTENSION IF NOT EXISTS citext;

-- After `setup`, `call` fails with a hint that has `words`. After `remedy`, `again` succeeds. With no
-- remedy it is the SQL that follows the words, and with no `again` it is the call.
CREATE TABLE cases (setup text, call text, state text, words text, remedy text, again text);
INSERT INTO cases VALUES
  (own('', four_codes()), :'overfill', '2200H', 'Raise max_length', alter_t('max_length => 3'), NULL),
  (own('', four_codes() || '{"strategy": "counter"}'), :'overfill', '2200H', 'Raise max_length',
   alter_t('max_length => 3'), NULL),
  ('CREATE TABLE t (code varchar(2) UNIQUE, url text);' || define(four_codes() - 'max_length'),
   :'overfill', '2200H', 'Widen the code column beyond 2 characters with ALTER TABLE, logged in as its owner, or',
   'ALTER TABLE t ALTER code TYPE varchar(3);', NULL),
  ('CREATE TABLE t (code varchar(2) UNIQUE, url text);' || define(four_codes()),
   :'overfill', '2200H', 'and raise max_length',
   'ALTER TABLE t ALTER code TYPE varchar(3);' || alter_t('max_length => 3'), NULL),
  (own('', four_codes() || :'history') || $$SELECT make_links('t', 4); DELETE FROM t;$$, :'link',
   '2200H', 'then their entries in the history', 'DELETE FROM former;', NULL),
  (own('', four_codes()) || $$SELECT make_links('t', 4); DELETE FROM t;$$, :'link',
   '2200H', 'then their entries in the history', 'DELETE FROM shortcode.history;', NULL),
  ('CREATE TABLE t (code varchar(2) UNIQUE, url text);'
   || define(four_codes() - 'max_length' || :'history'), :'overfill', '2200H',
   'code and moved_to in the history_table', 'ALTER TABLE t ALTER code TYPE varchar(3);
     ALTER TABLE former ALTER code TYPE varchar(3), ALTER moved_to TYPE varchar(3);', NULL),
  ('CREATE TABLE t (code varchar(2) UNIQUE, url text);', define('{}'), '22023',
   'min_length as 2 or less', '', define('{"min_length": 2}') || :'link'),
  (own('', '{"alphabet": "symbols:ab", "blocked": ["a", "b"]}'), :'link', '2200H',
   'Shorten the lists, or change the alphabet, with shortcode.define_space',
   define('{"blocked": []}'), NULL),

  ('CREATE TABLE t (code text UNIQUE, target text);', define('{}'), '42703', '"url_column": null',
   '', define('{"url_column": null}')),
  ('CREATE TABLE t (code text UNIQUE, "longUrl" text);', define('{}'), '42703', '"url_column": "longUrl"',
   '', define('{"url_column": "longUrl"}') || :'link'),
  ('CREATE TABLE t (code text UNIQUE, target text);', $$SELECT shortcode.create_space('t', 't');$$, '42703',
   '"url_column": null', '', $$SELECT shortcode.create_space('t', 't', url_column => NULL);$$),
  (own() || 'ALTER TABLE t RENAME url TO href;', :'link', '42703', 'setting url_column',
   '', define('{"url_column": "href"}') || :'link'),
  ('CREATE TABLE t (code text UNIQUE, url citext);', define('{}'), '42804', 'or run: ', NULL, NULL),
  ('CREATE TABLE t (slug text UNIQUE, url text);', define('{}'), '42703', 'with code_column',
   '', define('{"code_column": "slug"}') || :'link'),
  ('CREATE TABLE "Link" (code text UNIQUE, url text);', define('{"target": "Link"}'), '42P01',
   '"target": "\"Link\""', '', define('{"target": "\"Link\""}') || :'link'),
  -- The SQLSTATE of a missing schema depends on the server's version.
  ('CREATE SCHEMA "App"; CREATE TABLE "App".t (code text UNIQUE, url text);',
   define('{"target": "App.t"}'), '', '"target": "\"App\".t"', '',
   define('{"target": "\"App\".t"}')),

  ('CREATE TABLE t (code text, url text);', define('{}'), '55000', 'Run: ', NULL, NULL),
  ('CREATE TABLE t (code text, url text, domain_id int);', define('{}'), '55000', 'Otherwise run: ',
   NULL, NULL),
  ($$CREATE TABLE t (code text, url text, "domainId" int);
     INSERT INTO t VALUES ('a', '', 1), ('a', '', 2);$$,
   define('{}'), '55000', 'scope_column of shortcode.define_space, and first run: ', NULL,
   define('{"scope_column": "domainId"}') || :'link'),
  ('CREATE TABLE t (code text, url text, n int NOT NULL, UNIQUE (n, code));', define('{}'), '55000',
   'setting scope_column', '', define('{"scope_column": "n"}')),
  ('CREATE TABLE t (code text, url text, gone_at date);
    CREATE UNIQUE INDEX ON t (code) WHERE gone_at IS NULL;', define('{}'), '55000',
   '{"gone_at": null}', '', define('{"live_when": {"gone_at": null}}')),
  (indexed_where('n = 1'), define('{}'), '55000', 'instead run: ', NULL, NULL),
  (indexed_where('n > 1'), define('{}'), '55000', 'values of columns. If no two rows share a code, '
   'you can instead run: ', NULL, NULL),
  (indexed_where('n IS NULL AND is_on'), define('{"live_when": {"n": null}}'), '55000',
   'adding {"is_on": true} to', '', define('{"live_when": {"n": null, "is_on": true}}')),
  (indexed_where('is_on', 'n, lower(code)') || 'ALTER TABLE t ALTER n SET NOT NULL;', define('{}'),
   '55000', 'adding {"is_on": true} to', '',
   define('{"scope_column": "n", "live_when": {"is_on": true}}')),
  ($$CREATE TABLE t (code citext UNIQUE, url text); INSERT INTO t VALUES ('Ab', url(1));$$,
   define('{}'), '42804', 'To use it, run: ', NULL,
   define('{}') || $$SELECT 1 / count(resolve_link('aB', 't'));$$),
  ($$CREATE TABLE t (code citext UNIQUE, url text); INSERT INTO t VALUES ('A.b', url(1));$$,
   define('{}'), '42804', '"ignore_case": true, and first run: ', NULL,
   define('{"ignore_case": true}') || $$SELECT 1 / count(resolve_link('a.B', 't'));$$),
  ('CREATE TABLE t (code shortcode UNIQUE, url text);', define('{"alphabet": "base62"}'), '22023',
   '"base36"', '', define('{"alphabet": "base36"}')),
  (own(), define('{"reuse": true}'), '55000', 'Run: ', NULL, NULL),
  (own() || 'ALTER SEQUENCE t_code_seq INCREMENT 2;', :'link', '55000', 'Run: ', NULL, NULL),

  (own(), $$SELECT insert_link(url(1), NULL, now(), 't');$$, '22023', 'Run: ', NULL, NULL),
  (own('ends date', '{"expires_column": null}'), $$SELECT insert_link(url(1), NULL, now(), 't');$$,
   '22023', 'setting expires_column', define('{"expires_column": "ends"}'), NULL),
  (own('expires_at date') || 'ALTER TABLE t DROP expires_at;', :'link', '42703', 'null for none',
   define('{"expires_column": null}'), NULL),
  (own('n int', '{"live_when": {"n": 1}}') || 'ALTER TABLE t RENAME n TO m;', :'link', '42703',
   'setting live_when again', define('{"live_when": {"m": 1}}'), NULL),
  (own('valid_to date') || 'ALTER TABLE t RENAME valid_to TO ends;', :'link', '42703',
   'setting expires_column again', define('{"expires_column": "ends"}'), NULL),
  (:'local_times', define('{}'), '22023', '"time_zone": "UTC"', '', define('{"time_zone": "UTC"}')),
  (:'local_times', define('{}'), '22023', '"time_zone": "Asia/Tokyo"', '',
   define('{"time_zone": "Asia/Tokyo"}')),
  (own(), define('{"time_zone": "+02"}'), '22023', '"Europe/Berlin"', '',
   define('{"time_zone": "Europe/Berlin"}')),
  (own('n int'), define('{"live_when": {"n": {">": 1}}}'), '22023', 'generated column of type boolean',
   'ALTER TABLE t ADD is_on boolean GENERATED ALWAYS AS (n > 1) STORED;',
   define('{"live_when": {"is_on": true}}')),
  (own('', '{"aliases": false}'), $$INSERT INTO t VALUES ('null');$$, '22P02',
   'Leave the code out, or give NULL', '', 'INSERT INTO t VALUES (DEFAULT), (NULL);'),
  (own('', '{"aliases": false}'), define('{"alias_pattern": "a+"}'), '0A000', 'null for one of the two',
   '', define('{"alias_pattern": "a+", "aliases": null}')),
  (own('', '{"alias_pattern": "a+"}'), define('{"aliases": false}'), '0A000', 'null for one of the two',
   '', define('{"alias_pattern": null, "aliases": false}')),
  (own('d date', '{"starts_column": "d"}') || 'ALTER TABLE t DROP d;', :'link', '42703',
   'null for none', define('{"starts_column": null}'), NULL),
  ('CREATE TABLE t (code text, url text, n int NOT NULL DEFAULT 1, UNIQUE (n, code));'
   || define('{"scope_column": "n"}') || 'ALTER TABLE t RENAME n TO m;', :'link', '42703',
   'setting scope_column', define('{"scope_column": "m"}'), NULL),
  (own($$p text DEFAULT 'a'$$, '{"format": "{p}-###"}') || 'ALTER TABLE t RENAME p TO q;', :'link',
   '42703', 'name in its braces', define('{"format": "{q}-###"}'), NULL),
  (own($$p text DEFAULT 'a'$$, '{"format": "{p}-###"}'), $$SELECT shortcode.next_code('t');$$,
   '0A000', 'setting guard', define('{"guard": true}'), 'INSERT INTO t DEFAULT VALUES;'),
  (own('p text'), define('{"format": "{p}-###", "strategy": "counter"}'), '0A000',
   'Use strategy "random"', '', define('{"format": "{p}-###", "strategy": "random"}')),

  (own('', :'history'), define('{"history": "retire"}'), '0A000', 'also give "history_table": null', '',
   define('{"history": "retire", "history_table": null}')),
  (own('', '{"guard": true}'), define('{"strategy": "hash"}'), '0A000', '"guard": false',
   'ALTER TABLE t ADD reusable boolean DEFAULT false;' || :'reuse_index',
   define('{"strategy": "hash", "guard": false}') || :'link'),
  (indexed_where('is_on'), define('{"live_when": {"is_on": true}, "history": "retire"}'), '0A000',
   'no WHERE clause, or', 'DROP INDEX t_code_idx; CREATE UNIQUE INDEX ON t (code);', NULL),
  (indexed_where('is_on'), define('{"live_when": {"is_on": true}, "history": "retire"}'), '0A000',
   '"history": "none"', '', define('{"live_when": {"is_on": true}, "history": "none"}')),
  ('CREATE TABLE t (code text, url text, day date NOT NULL, UNIQUE (day, code));',
   define('{"scope_column": "day", "history": "follow"}'), '0A000', 'Name a history_table', '',
   define('{"scope_column": "day", "history": "follow", "history_table": "former"}')),
  ('CREATE TABLE t (code text UNIQUE, url text) PARTITION BY HASH (code);',
   define('{"history": "follow"}'), '0A000', 'Use "history": "retire"', '',
   define('{"history": "retire"}')),
  (own() || :'retire_qr' || 'ALTER TABLE t ADD n int NOT NULL, ADD UNIQUE (n, code), DROP CONSTRAINT t_code_key;',
   define('{"scope_column": "n"}'), '55000', 'ALTER TABLE public.t ALTER n SET DEFAULT',
   'ALTER TABLE t ALTER n SET DEFAULT 1;', NULL),
  (:'two_scopes' || define('{"scope_column": "n"}') || :'retire_qr' || :'other_scope',
   define('{"scope_column": "m"}'), '0A000', 'free the codes with: ', NULL, NULL),
  (:'two_scopes' || define('{"scope_column": "n", "history_table": "former"}') || :'retire_qr'
   || :'other_scope', define('{"scope_column": "m"}'), '55000', 'give its rows any new scope column',
   'ALTER TABLE former ADD m int NOT NULL DEFAULT 1, DROP n;', NULL),
  (own() || :'retire_qr', $$INSERT INTO t VALUES ('qr');$$, '23505', 'owner can run: ',
   NULL, NULL),
  (:'two_scopes' || define('{"scope_column": "n"}') || :'retire_qr', $$INSERT INTO t VALUES ('qr');$$,
   '23505', 'owner can run: ', NULL, NULL),
  (:'two_scopes' || define('{"scope_column": "n", "history_table": "former"}') || :'retire_qr',
   $$INSERT INTO t VALUES ('qr');$$, '23505', 'owner can run: ', NULL, NULL),
  (own() || $$INSERT INTO t VALUES ('qr');$$, 'UPDATE t SET code = NULL, url = url(1);', '23502',
   'Read the code back', '', $$UPDATE t SET code = 'qr', url = url(1);$$),
  (own('', :'history') || 'DROP TABLE former;', :'link', '55000', 'the same name to start an empty',
   define('{"history_table": "former"}'), NULL),
  (own('', :'history') || 'ALTER TABLE former RENAME TO old;', :'link', '55000', 'new name',
   define('{"history_table": "old"}'), NULL),
  (own('', :'history') || $$INSERT INTO t VALUES ('qr'); DELETE FROM t;$$,
   $$INSERT INTO t VALUES ('qr');$$, '23505', 'owner can run: ', NULL, NULL),
  (own('', '{"strategy": "scrambled"}') || :'link' || 'DELETE FROM shortcode._settings;', :'link',
   '55000', 'setting key', define(jsonb_build_object('key', nist_key())), NULL),
  (own('', '{"strategy": "counter"}') || :'link', define('{"alphabet": "base36"}'), '55000',
   'drop the space, create it again and resync it', $$SELECT shortcode.drop_space('t');$$,
   define('{"strategy": "counter", "alphabet": "base36"}') || $$SELECT shortcode.resync('t');$$),

  ('SELECT insert_link(url(1));', $$SELECT shortcode.alter_space('links', strategy => 'counter');$$,
   '55000', 'call shortcode.move_links, and then drop the space',
   $$SELECT shortcode.move_links('t'); SELECT shortcode.drop_space('links');$$,
   $$SELECT shortcode.define_space('links', '{"target": "t", "strategy": "counter"}');
     SELECT shortcode.resync('links'); SELECT insert_link(url(2));$$),
  ('', 'ALTER TABLE shortcode.links ADD n int;', '55000', 'as in: ',
   $$SELECT shortcode.move_links('public.links');$$, 'ALTER TABLE links ADD n int;'),
  ('ALTER TABLE shortcode.links DROP created_at;', 'SELECT insert_link(url(1));', '55000', 'as in: ',
   $$SELECT shortcode.move_links('public.links');$$, NULL),
  ('', $$SELECT shortcode.define_space('links', '{"guard": false}');$$, '0A000',
   'with shortcode.move_links', $$SELECT shortcode.move_links('t');$$, NULL),
  ('', $$SELECT shortcode.define_space('links', '{"history_table": "former"}');$$, '0A000',
   'first call shortcode.move_links', $$SELECT shortcode.move_links('t');$$, NULL),
  ('CREATE TABLE t ();', $$SELECT shortcode.move_links('t');$$, '42P07', 'Give a name that is free', '',
   $$SELECT shortcode.move_links('u');$$),
  ($$SELECT shortcode.move_links('t');$$, $$SELECT shortcode.move_links('u');$$, '55000',
   'Rename that table', 'ALTER TABLE t RENAME TO u;', NULL),
  ('CREATE TABLE t (code text, url text, n int);', define('{"live_when": {"n": null}}'), '55000',
   'Otherwise run: ', NULL, NULL),
  ('CREATE TABLE t (code text, url text, n int);', define('{"live_when": {"n": null}}'), '55000',
   'add a WHERE clause', 'CREATE UNIQUE INDEX ON t (code) WHERE n IS NULL;', NULL),

  (own(), $$SELECT insert_link('mailto:a@example.com', space => 't');$$, '22023', 'setting schemes',
   define('{"schemes": ["https", "mailto"]}'), NULL),
  (own(), alter_t($$schemes => '{"https mailto"}'$$), '22023', $$'{https,mailto}'$$, '',
   alter_t($$schemes => '{https,mailto}'$$) || alter_t($$schemes => '{*}'$$)),
  (own(), define('{"format": "###", "min_length": 6}'), '22023', 'needs no length setting', '',
   define('{"format": "###"}')),
  (own() || 'CREATE TABLE u (LIKE t INCLUDING ALL);', define('{"target": "u"}'), '42710',
   'call shortcode.drop_space first', $$SELECT shortcode.drop_space('t');$$, NULL),
  (own() || 'DROP TABLE t;', :'link', '42704', 'shortcode.define_space can use the name',
   $$SELECT shortcode.define_space('t');$$, NULL),
  ('CREATE TABLE t (LIKE shortcode.links INCLUDING ALL); SELECT insert_link(url(1));',
   $$SELECT shortcode.create_space('links', 't');$$, '55000', 'Call shortcode.move_links', 'DROP TABLE t;',
   $$SELECT shortcode.move_links('t');$$),
  ('CREATE TABLE t (code text, url text, n int) PARTITION BY LIST (n);', define('{}'), '0A000',
   'PARTITION BY HASH (code)',
   'DROP TABLE t; CREATE TABLE t (code text UNIQUE, url text) PARTITION BY HASH (code);', NULL);

INSERT INTO cases
SELECT indexed_where(condition), define('{}'), '55000', format('adding %s to', live_when), '',
       define(jsonb_build_object('live_when', live_when::jsonb)) || :'link'
FROM (VALUES
  ('n IS NULL AND code IS NOT NULL', '{"n": null}'),
  ('is_on = false', '{"is_on": false}'),
  ('is_on IS NOT TRUE', '{"is_on": false}'),
  ('is_on IS TRUE AND 7 = n', '{"is_on": true, "n": "7"}'),
  ($$"State" = 'a"b'$$, '{"State": "a\"b"}'),
  ('is_on IS NOT FALSE', '{"is_on": true}')
) AS conditions (condition, live_when);

-- Columns that reuse cannot write.
CREATE VIEW generations (kind) AS SELECT 'STORED'
  UNION SELECT 'VIRTUAL' WHERE current_setting('server_version_num')::int >= 180000;
INSERT INTO cases
SELECT own(format($$reusable boolean DEFAULT false, href text GENERATED ALWAYS AS (url || '') %s$$,
                  kind), '{"url_column": "href"}') || :'reuse_index',
       define('{"reuse": true}'), '0A000', 'ordinary column with the setting url_column', '',
       define('{"reuse": true, "url_column": "url"}') || :'link'
FROM generations;
INSERT INTO cases
SELECT own('reusable ' || type), define('{"reuse": true}'), '0A000', 'Rename that column',
       'ALTER TABLE t RENAME reusable TO other;',
       format('SELECT follow_hint(%L);', define('{"reuse": true}')) || define('{"reuse": true}')
       || :'link'
FROM (SELECT 'boolean GENERATED ALWAYS AS (url IS NULL) ' || kind FROM generations
      UNION ALL VALUES ('int')) AS types (type);

INSERT INTO cases
SELECT format('CREATE EXTENSION IF NOT EXISTS btree_gist;
               CREATE TABLE t (code text, url text, n int, during daterange,
                               UNIQUE (%s, during WITHOUT OVERLAPS));', key),
       define('{}'), '55000', 'lead to one row. If no two rows share one, run: ', NULL,
       define('{}') || :'link'
FROM (VALUES ('code'), ('n, code')) AS keys (key)
WHERE current_setting('server_version_num')::int >= 180000;

SELECT collect_tap(
  alike(error, format('ERROR %s%%', state), label('fails: ' || words)),
  cmp_ok(strpos(error, words), '>', 0, label('the hint says: ' || words)),
  gives(setup || coalesce(remedy, sql_after(words, error)) || coalesce(again, call)
        || $$SELECT 'works'$$, 'works', 'following it works: ' || words))
FROM cases, outcome(setup || call) AS error;

SELECT unalike(outcome(indexed_where('is_on', 'code, n, url') || define('{}')), '%live_when%',
  'a partial index that no setting would make usable is not offered');

\set duplicates 'CREATE TABLE t (code text, url text); INSERT INTO t VALUES (''Ab''), (''aB''), (''c''), (NULL), (NULL);'
SELECT gives(:'duplicates' || substring(outcome(:'duplicates' || define('{"ignore_case": true}'))
                                        FROM 'finds them: ([^;]*)'), 'ab',
  'the query in the detail finds the duplicates');

SELECT * FROM finish();
ROLLBACK;
