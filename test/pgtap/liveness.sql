-- live_when and starts_column under reuse.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(24);

CREATE TABLE t (code shortcode PRIMARY KEY, url text, banned boolean DEFAULT false,
  deleted_at timestamptz, valid_since timestamptz, expires_at timestamptz,
  reusable boolean NOT NULL DEFAULT false);
CREATE UNIQUE INDEX ON t (shortcode.url_digest(url)) WHERE reusable;
\set rules '{"live_when": {"banned": false, "deleted_at": null}, "starts_column": "valid_since"}'

-- reuse hands out only live rows, and only to a caller who asks for one.
SELECT gives(take_path || define(:'rules' || with_strategy(strategy) || '{"reuse": true}') || format($$
    SELECT shortcode.insert_row('t', '{"url": "http://a.b"}'); UPDATE t SET %s;
    SELECT shortcode.insert_row('t', '{"url": "http://a.b"}' || %L::jsonb);
    SELECT count(*) FROM t$$, change, fields),
  count, format('%s path, %s: %s, then %s', path, strategy, change, fields))
FROM paths, unnest('{random,hash}'::text[]) AS strategy, (VALUES
  ('banned = false', '{}', '1'), ('banned = false', '{"banned": false}', '1'),
  ('banned = true', '{}', '2'), ($$valid_since = '2999-01-01'$$, '{}', '2'),
  ('banned = false', '{"banned": true}', '2'),
  ('banned = false', '{"valid_since": "2999-01-01"}', '2')
) AS cases (change, fields, count) WHERE path <> 'trigger';

SELECT * FROM finish();
ROLLBACK;
