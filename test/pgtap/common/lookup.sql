-- lookup, with expiries, formats and scopes.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
SELECT plan(33);

SELECT insert_link(url(1), 'Sale'), insert_link(url(2), 'over', '2001-01-01'),
       insert_link(url(3), 'later', '2999-01-01');
SELECT is(shortcode.lookup(typed)::text, expected, label(format('%L', left(typed, 20))))
FROM (VALUES
  ('Sale', '(live,Sale,https://example.com/1)'), (' SALE).', '(live,Sale,https://example.com/1)'),
  ('later', '(live,later,https://example.com/3)'), ('over', '(expired,over,)'),
  ('OVER!', '(expired,over,)'), ('other', '(unknown,,)'), ('', '(unknown,,)'),
  ('favicon.ico', '(unknown,,)'), (E'\x01é''"\\', '(unknown,,)'),
  (repeat('x', 100000), '(unknown,,)'), (repeat('.', 100000), '(unknown,,)'), (NULL, NULL)
) AS cases (typed, expected);
SELECT gives($$SELECT shortcode.lookup('Sale', NULL) IS NULL$$, 'true');
SELECT gives($$SELECT status FROM shortcode.lookup(scope => NULL, typed => 'sale')$$, 'live');
SELECT gives($$SET TRANSACTION READ ONLY; SELECT url FROM shortcode.lookup('sale')$$, url(1));
SELECT fails($$SELECT shortcode.lookup('a', 'nowhere')$$, '42704', 'nowhere');
SELECT fails($$SELECT shortcode.lookup('a', 'links', 'site')$$, '22023', 'scope');

-- A space with no URLs heeds its expiry too.
CREATE TABLE t (code :code_type PRIMARY KEY);
SELECT gives(format('ALTER TABLE t ADD %I %s;', name, type) || take_path
    || define('{"url_column": null}' || settings) || $$
    INSERT INTO t VALUES ('past', current_date - 1), ('next', current_date + 2), ('never', NULL);
    SELECT array_agg(shortcode.lookup(typed, 't'))
    FROM unnest('{past,next,never}'::text[]) AS typed$$,
  '{"(expired,past,)","(live,next,)","(live,never,)"}',
  format('%s path: no URLs, and an expiry in %s %s', path, name, type))
FROM paths, (VALUES ('expires_at', 'timestamptz', '{}'::jsonb), ('expires_at', 'date', '{}'),
                    ('ends', 'timestamp', '{"expires_column": "ends"}')) AS c (name, type, settings)
WHERE path <> 'trigger';
SELECT fails('ALTER TABLE t ADD ends date;'
    || define('{"url_column": null, "expires_column": "ends"}')
    || $$ALTER TABLE t RENAME ends TO ended; SELECT shortcode.lookup('a', 't')$$,
  '42703', 'ends', 'a named expiry column is missing');
SELECT fails('ALTER TABLE t ADD expires_at bigint;' || define('{"url_column": null}')
    || $$SELECT shortcode.insert_row('t'); SELECT shortcode.lookup('a', 't')$$,
  '42804', 'expires_at', 'an expiry that is no time is not passed over');

SELECT shortcode.define_space('coupons', '{"url_column": null, "alphabet": "crockford",
                                           "format": "SUMMER-####-###?"}');
INSERT INTO coupons (code) VALUES ('SUMMER-K7MQ-2X0T'), ('ALUM15');
SELECT is(shortcode.lookup(typed, 'coupons')::text, expected, label('a format: ' || typed))
FROM (VALUES
  ('k7mq 2xot.', '(live,SUMMER-K7MQ-2X0T,)'), ('alum15', '(live,ALUM15,)'),
  ('zzzz zzzc', '(unknown,,)'), ('zzzz zzzc!', '(unknown,,)'), ('k7qm 2x0t', '(mistyped,,)'),
  ('alum16', '(mistyped,,)'), ('', '(mistyped,,)')
) AS cases (typed, expected);

SELECT gives($$CREATE TABLE s (site int, code text, url text, PRIMARY KEY (site, code));
    SELECT shortcode.define_space('s', '{"target": "s", "scope_column": "site"}');
    INSERT INTO s VALUES (1, 'faq', url(1)), (2, 'faq', NULL);
    SELECT array_agg(shortcode.lookup('faq', 's', site)) FROM unnest('{1,2,3,x}'::text[]) AS site$$,
  '{"(live,faq,https://example.com/1)","(live,faq,)","(unknown,,)","(unknown,,)"}',
  'each scope answers for itself');

SELECT * FROM finish();
ROLLBACK;
