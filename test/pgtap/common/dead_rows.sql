-- A new space heeds the columns whose names say that a row is dead.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/statuses.sql
SELECT plan(102);

\set expiries '{expires_at,expire_at,expires_on,expires,expiry,expiry_date,expiry_time,expiration,expiration_date,date_expires,expire_in,valid_until,valid_to}'
CREATE TABLE names (name text, type text, alive text, dead text, status text);
INSERT INTO names
SELECT name, type, alive, dead, status FROM (VALUES
  (:'expiries'::text[] || '{expiresAt,VALIDUNTIL}', 'timestamptz', '2999-01-01', '2001-01-01', 'expired'),
  ('{valid_from,valid_since,not_before}', 'timestamp', '2001-01-01', '2999-01-01', 'not_started'),
  ('{deleted_at,disabled_at,banned_at,revoked_at,invalidated_at,discardedAt}', 'date', NULL,
   '2999-01-01', 'disabled'),
  ('{deleted,disabled,banned,revoked,is_banned,isDeleted}', 'boolean', 'false', 'true', 'disabled'),
  ('{active,enabled,IsActive}', 'boolean', 'true', 'false', 'disabled')
) AS kinds (names, type, alive, dead, status), unnest(names) AS name;

SELECT gives(table_with(format('%I %s', name, type)) || define('{}') || format($$
    INSERT INTO t VALUES ('b', url(2), %L), ('c', url(3), %L);
    SELECT concat_ws(' ', shortcode.lookup('a', 't'), shortcode.lookup('b', 't'),
                     shortcode.lookup('c', 't'), resolve_link('c', 't'))$$, alive, dead),
  format('(live,a,%s) (live,b,%s) (%s,c,)', url(1), url(2), status), name)
FROM names;

SELECT gives(table_with('n int') || take_path || define('{}') || status_after('n = 1')
    || format('ALTER TABLE t ADD %I %s;', name, type) || status_after(format('%I = %L', name, dead)),
  status, format('%s path: %s is added later', path, name))
FROM names, paths
WHERE name IN ('expiresAt', 'not_before', 'deleted_at', 'banned', 'active') AND path <> 'trigger';

SELECT gives(table_with(name || ' ' || type) || define('{}') || status_after(name || ' = ' || value),
  'live', format('%s %s says nothing', name, type))
FROM (VALUES
  ('starts_at', 'date', $$'2999-01-01'$$), ('ends_at', 'date', $$'2001-01-01'$$),
  ('expires', 'boolean', 'true'), ('expiry', 'int', '1'), ('banned', 'text', $$'true'$$),
  ('deleted_at', $$date NOT NULL DEFAULT '1970-01-01'$$, 'DEFAULT')
) AS cases (name, type, value);

-- Later columns come first in the table, and only the first name has a time that is past.
SELECT gives(table_with(format($$%I date DEFAULT '2999-01-01', %I date DEFAULT '2001-01-01'$$,
                               names[i + 1], names[i])) || define('{}') || status_after('url = url'),
  'expired', format('%s wins over %s', names[i], names[i + 1]))
FROM CAST(:'expiries' AS text[]) AS names, unnest(ARRAY[1, 12]) AS i;

CREATE DOMAIN flag AS boolean;
SELECT gives(table_with('banned flag, deleted_at date, expiry date, valid_from date, d date, n int')
    || define(settings::jsonb) || status_after(change), status, settings || ' with ' || change)
FROM (VALUES
  ('{}', 'banned = true', 'disabled'),
  ('{"expires_column": "d"}', $$expiry = '2001-01-01'$$, 'live'),
  ('{"starts_column": "d"}', $$valid_from = '2999-01-01'$$, 'live'),
  ('{"expires_column": null}', $$expiry = '2001-01-01'$$, 'live'),
  ('{"expires_column": null}', $$valid_from = '2999-01-01'$$, 'not_started'),
  ('{"starts_column": null}', $$valid_from = '2999-01-01'$$, 'live'),
  ('{"starts_column": null}', 'banned = true', 'disabled'),
  ('{"live_when": null}', 'banned = true, deleted_at = now()', 'live'),
  ('{"live_when": null}', $$expiry = '2001-01-01'$$, 'expired'),
  ('{"live_when": {"valid_from": "2999-01-01"}}', $$valid_from = '2999-01-01'$$, 'live'),
  ('{"live_when": {"banned": true}}', 'banned = true', 'live'),
  ('{"live_when": {"banned": false}}', 'banned = NULL', 'disabled'),
  ('{"live_when": {"banned": [false, true]}}', 'banned = true', 'live'),
  ('{"live_when": {"n": [1, 2, null]}}', 'n = 2', 'live'),
  ('{"live_when": {"n": [1, 2, null]}}', 'n = NULL', 'live'),
  ('{"live_when": {"n": [1, 2, null]}}', 'n = 3', 'disabled'),
  ('{"live_when": {"n": [1, 2, null]}}', 'deleted_at = now()', 'disabled'),
  ('{"live_when": {"deleted_at": [null, "1970-01-01"]}}', $$deleted_at = '1970-01-01'$$, 'live'),
  ('{"live_when": {"deleted_at": [null, "1970-01-01"]}}', 'deleted_at = now()', 'disabled')
) AS cases (settings, change, status);
SELECT fails(table_with('n int') || define(format('{"live_when": {"n": %s}}', list)::jsonb), '22023',
  'or a list', 'live_when refuses ' || list)
FROM unnest(ARRAY['[]', '[[1]]', '[1, {}]', '{"a": 1}']) AS list;

SELECT gives(format($$CREATE TABLE t (%I text UNIQUE, active boolean %s);
      INSERT INTO t VALUES ('a');$$, code, urls)
    || define(jsonb_build_object('code_column', code)) || status_after('active = false'),
  status, format('an inactive row with %s%s', code, urls))
FROM (VALUES ('code', '', 'disabled'), ('slug', ', url text', 'disabled'),
             ('activation_code', '', 'live')) AS cases (code, urls, status);

-- A partial index serves if it holds every live row.
CREATE FUNCTION indexed_where(condition text, settings jsonb) RETURNS text RETURN format($$
  CREATE TABLE t (code text, url text, deleted_at date, banned boolean, n int, state varchar(9),
                  active boolean NOT NULL DEFAULT true);
  CREATE UNIQUE INDEX ON t (code) WHERE %s;$$, condition) || define(settings);
SELECT gives(indexed_where(condition, settings::jsonb) || take_path || format($$
    INSERT INTO t (code, url) VALUES ('a', url(1)); UPDATE t SET %s;
    SELECT insert_link(url(2), 'a', space => 't'), make_links('t', 2);
    SELECT resolve_link('a', 't')$$, death), url(2), format('%s path: WHERE %s', path, condition))
FROM paths, (VALUES
  ('deleted_at IS NULL', '{}', 'deleted_at = now()'),
  ('banned IS NOT TRUE AND active', '{}', 'banned = true'),
  ('NOT banned OR banned IS NULL', '{}', 'banned = true'),
  ('n IS NULL OR n IN (1, 2)', '{"live_when": {"n": [null, 1, 2]}}', 'n = 3'),
  ($$state IS NULL OR state <> 'gone'$$, '{"live_when": {"state": ["new", "old", null]}}',
   $$state = 'gone'$$)
) AS cases (condition, settings, death) WHERE path <> 'trigger';
SELECT fails(indexed_where(condition, settings::jsonb), '55000', '',
  format('WHERE %s leaves out live rows of %s', condition, settings))
FROM (VALUES
  ('deleted_at IS NULL', '{"live_when": null}'), ('NOT banned', '{}'),
  ('n IN (1, 2)', '{"live_when": {"n": [1, 2, 3]}}'), ('n IN (1, 2)', '{"live_when": {"n": [1, null]}}')
) AS cases (condition, settings);

-- Columns that go missing.
SELECT gives(indexed_where('deleted_at IS NULL', '{}') || 'ALTER TABLE t RENAME deleted_at TO gone;'
    || script, expected, 'the column of a partial index is renamed: ' || script)
FROM (VALUES ('INSERT INTO t (url) VALUES (url(1)) RETURNING length(code)', '6'),
             ('SELECT problem FROM shortcode.problems', 'unusable')) AS cases (script, expected);
SELECT fails(indexed_where('deleted_at IS NULL', '{}') || $$ALTER TABLE t RENAME deleted_at TO gone;
  SELECT shortcode.lookup('a', 't')$$, '55000', 'unique index', 'and lookups call no dead row live');
CREATE TABLE t (code :code_type PRIMARY KEY, note text, valid_until date, banned boolean,
  valid_from date);
SELECT shortcode.define_space('t', '{"target": "t"}');
INSERT INTO t VALUES ('a', '', '2001-01-01');
\set rename 'ALTER TABLE t RENAME valid_until TO ends;'
SELECT fails(:'rename' || 'SELECT shortcode.' || call, '42703', 'valid_until')
FROM unnest(ARRAY[$$lookup('a', 't')$$, $$lookup('none', 't')$$, $$insert_row('t')$$]) AS call;
SELECT gives('ALTER TABLE t DROP banned, DROP valid_from;' || status_after('valid_until = NULL'),
  'live', 'dropping another column breaks nothing');
SELECT gives(define(settings::jsonb) || format($$ALTER TABLE t DROP %I;
    INSERT INTO t (note) VALUES ('own'); UPDATE t SET code = 'b' WHERE code = 'a';
    DELETE FROM t WHERE code = 'b'; SELECT length(code::text) FROM t$$, name),
  '10', 'the application can write without ' || name)
FROM (VALUES ('{}', 'valid_until'), ('{"starts_column": "valid_from"}', 'valid_from'),
             ('{"live_when": {"banned": false}}', 'banned')) AS cases (settings, name);
SELECT fails('DROP TABLE t;' || table_with('n int') || define('{}') || $$
    ALTER TABLE t ADD valid_until date; SELECT make_links('t', 1);$$ || :'rename'
    || status_after('n = 1'),
  '42703', 'valid_until', 'an expiry that is added later is remembered at the next write');

SELECT * FROM finish();
ROLLBACK;
