-- Tables shaped like those of well-known applications, with only their columns named.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/statuses.sql
SELECT plan(36);

\set past '''2001-01-01'''
\set future '''2999-01-01'''
CREATE TABLE shapes (application text, code text, url text, columns text, deaths text[]);
INSERT INTO shapes VALUES
  ('Shlink', 'short_code', 'original_url', 'valid_since timestamp(0), valid_until timestamp(0), max_visits int',
   ARRAY['valid_until = ' || :'past', 'valid_since = ' || :'future']),
  ('Kutt', 'address', 'target', 'banned boolean NOT NULL DEFAULT false, banned_by_id int, expire_in timestamptz',
   ARRAY['banned = true', 'expire_in = ' || :'past']),
  ('Dub', 'key', 'url', '"expiresAt" timestamp(3), "expiredUrl" text, "disabledAt" timestamp(3), archived boolean',
   ARRAY['"expiresAt" = ' || :'past', '"disabledAt" = now()']),
  ('YOURLS', 'keyword', 'url', 'title text, "timestamp" timestamp DEFAULT now(), clicks int', '{}'),
  ('Polr', 'short_url', 'long_url', 'is_disabled boolean NOT NULL DEFAULT false, is_custom boolean',
   ARRAY['is_disabled = true']),
  ('Discourse', 'invite_key', NULL, 'email text, deleted_at timestamp, invalidated_at timestamp,
     expires_at timestamp NOT NULL DEFAULT ''2999-01-01''',
   ARRAY['deleted_at = now()', 'invalidated_at = now()', 'expires_at = ' || :'past']),
  ('Mastodon', 'code', NULL, 'expires_at timestamp, max_uses int, uses int', ARRAY['expires_at = ' || :'past']),
  ('Medusa 1', 'code', NULL, 'is_disabled boolean DEFAULT false, deleted_at timestamptz',
   ARRAY['is_disabled = true', 'deleted_at = now()']),
  ('Saleor gift card', 'code', NULL, 'is_active boolean NOT NULL DEFAULT true, expiry_date date',
   ARRAY['is_active = false', 'expiry_date = ' || :'past']),
  ('Spree', 'code', NULL, 'starts_at timestamp, expires_at timestamp, path text', ARRAY['expires_at = ' || :'past']),
  ('Vendure', 'couponCode', NULL, '"deletedAt" timestamp', ARRAY['"deletedAt" = now()']),
  ('Doorkeeper', 'token', NULL, 'revoked_at timestamp, expires_in int', ARRAY['revoked_at = now()']);

SELECT gives(format($$CREATE TABLE t (%I varchar(255) NOT NULL UNIQUE, %s %s); INSERT INTO t VALUES ('a');$$,
                    code, quote_ident(url) || ' text DEFAULT url(1),', columns)
    || define(jsonb_strip_nulls(jsonb_build_object('code_column', code, 'url_column', url)))
    || status_after(coalesce(death, format('%1$I = %1$I', code)))
    || $$SELECT status = 'live' FROM shortcode.lookup('a', 't')$$,
  (death IS NULL)::text, format('%s: %s', application, coalesce(death, 'a new row is live')))
FROM shapes, unnest(deaths || NULL::text) AS death;

-- No name tells that these columns are about the code, so each takes a setting.
SELECT gives(format($$CREATE TABLE t (%I text UNIQUE, %s); INSERT INTO t VALUES ('a');$$, code, columns)
    || define(jsonb_build_object('code_column', code) || settings::jsonb) || status_after(death),
  status, format('%s: %s', application, death))
FROM (VALUES
  ('Medusa 1', 'code', 'ends_at timestamptz', 'ends_at = ' || :'past', '{"expires_column": "ends_at"}', 'expired'),
  ('Medusa 2', 'code', 'status text', $$status = 'inactive'$$, '{"live_when": {"status": "active"}}', 'disabled'),
  ('Saleor voucher', 'code', 'end_date timestamptz', 'end_date = ' || :'past',
   '{"expires_column": "end_date"}', 'expired'),
  ('Spree', 'code', 'starts_at timestamp', 'starts_at = ' || :'future', '{"starts_column": "starts_at"}',
   'not_started'),
  ('Vendure', 'couponCode', 'enabled boolean', 'enabled = false', '{"live_when": {"enabled": true}}', 'disabled'),
  ('Polr, from MySQL', 'short_url', 'is_disabled smallint', 'is_disabled = 1',
   '{"live_when": {"is_disabled": 0}}', 'disabled')
) AS cases (application, code, columns, death, settings, status);

SELECT * FROM finish();
ROLLBACK;
