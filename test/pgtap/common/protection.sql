-- Which spaces get the guard and a history unasked, and how the guard keeps a printed code working.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/former_codes.sql
SELECT plan(37);

CREATE FUNCTION protection() RETURNS text RETURN concat_ws(' ', setting('guard'), setting('history'));
CREATE FUNCTION scoped_by(type text) RETURNS text
  RETURN format('(code text, url text, site %s NOT NULL, UNIQUE (site, code))', type);
\set plain '(code text UNIQUE, url text)'

CREATE TABLE defaults (definition text, settings jsonb, expected text);
INSERT INTO defaults VALUES
  (:'plain', '{}', 'true retire'),
  (:'plain', '{"guard": false}', 'false retire'),
  (:'plain', '{"history": "none"}', 'true none'),
  (:'plain', '{"guard": null, "history": null}', 'true retire'),
  ('(code text PRIMARY KEY)', '{"url_column": null}', 'true none'),
  ('(code text UNIQUE)', '{"url_column": null}', 'false none'),
  ('(code text UNIQUE)', '{"url_column": null, "history": "retire"}', 'false retire'),
  (:'plain' || ' PARTITION BY HASH (code)', '{}', 'false retire'),
  ($$(code text UNIQUE, path text, url text GENERATED ALWAYS AS ('https://a.b/' || path) STORED)$$,
   '{}', 'false retire'),
  (:'plain' || $$; SELECT shortcode.define_space('first', '{"target": "t"}')$$, '{}', 'false retire'),
  ('(code text, url text, n int); CREATE UNIQUE INDEX ON t (code) WHERE n IS NULL',
   '{"live_when": {"n": null}}', 'true none');
INSERT INTO defaults SELECT scoped_by(type), '{"scope_column": "site"}', 'true retire'
FROM unnest('{smallint,bigint,uuid,text,varchar(9)}'::text[]) AS type;
INSERT INTO defaults SELECT scoped_by(type), '{"scope_column": "site"}', 'true none'
FROM unnest('{date,numeric}'::text[]) AS type;

SELECT gives(format('CREATE TABLE t %s; %s SELECT protection()', definition, define(settings)), expected,
  concat(expected, ': ', settings, ' ', definition)) FROM defaults;
SELECT fails(format('CREATE TABLE t %s; %s', definition, define(settings || '{"history": "retire"}')),
  '0A000', 'history', concat('no history can be asked for: ', definition))
FROM defaults WHERE expected = 'true none' AND settings ?| '{scope_column,live_when}';

SELECT gives(script || 'SELECT protection()', expected, script) FROM (VALUES
  ($$SELECT shortcode.define_space('t');$$, 'true retire'),
  ($$SELECT shortcode.define_space('t', '{"url_column": null}');$$, 'true none'),
  ($$SELECT shortcode.define_space('t', '{"guard": false, "history": "none"}'),
            shortcode.define_space('t', '{"min_length": 7}');$$, 'false none'),
  ($$SELECT shortcode.define_space('t', '{"guard": false, "history": "none"}'),
            shortcode.define_space('t', '{"guard": null, "history": null}');$$, 'true retire')
) AS cases (script, expected);

CREATE TABLE t (code :code_type UNIQUE, url text, clicks int);
SELECT gives(define('{}') || 'INSERT INTO t (url) VALUES (url(1)) RETURNING length(code)', '6',
  'a plain INSERT gets a code');

-- An UPDATE keeps the code.
SELECT gives(setup || define(settings::jsonb) || $$INSERT INTO t (code) VALUES ('qr');
    SELECT state_of('UPDATE t SET code = NULL')$$, expected, 'erasing a code: ' || settings)
FROM (VALUES ('', '{}', '23502'), ('', '{"guard": false}', 'stored'),
             ('', '{"url_column": null, "guard": true}', 'stored')) AS cases (setup, settings, expected);
SELECT gives('INSERT INTO t (url) VALUES (url(1));' || define('{}')
    || 'UPDATE t SET code = NULL, clicks = 1 RETURNING clicks', '1', 'a row that has no code yet is saved');

-- A dump is loaded as it is.
\set as_dump 'SET LOCAL check_function_bodies = off; SET LOCAL row_security = off; '
SELECT gives(define('{}') || session || format('SELECT state_of(%L)', statement), expected, session || statement)
FROM (VALUES
  (:'as_dump', $$INSERT INTO t VALUES ('admin', 'javascript:old()')$$, 'stored'),
  (:'as_dump', $$INSERT INTO t VALUES (NULL, 'javascript:old()')$$, '22023'),
  (:'as_dump', $$INSERT INTO t VALUES ('qr'); UPDATE t SET url = 'javascript:new()'$$, '22023'),
  ('SET LOCAL check_function_bodies = off; ', $$SELECT set_config('search_path', '', true);
     INSERT INTO public.t VALUES ('admin')$$, 'stored'),
  ('SET LOCAL check_function_bodies = off; ', $$INSERT INTO t VALUES ('admin')$$, '42939'),
  ('SET LOCAL row_security = off; ', $$INSERT INTO t VALUES ('admin')$$, '42939')
) AS cases (session, statement, expected);
SELECT gives(define('{}') || :'as_dump' || 'INSERT INTO t (url) VALUES (url(1)) RETURNING length(code)', '6',
  'a dumped row with no code gets one');

SELECT * FROM finish();
ROLLBACK;
