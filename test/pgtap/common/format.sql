-- Making codes in a format.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
SELECT plan(35);

\ir ../support/format.sql
CREATE TABLE t (code :code_type PRIMARY KEY, url text);

SELECT gives(take_path || define(coupons() || settings) || $$
  SELECT insert_link(url(0), space => 't'), shortcode.insert_row('t', '{"url": "http://a.b"}');
  SELECT FROM insert_links(urls(100), space => 't');
  SELECT shortcode.insert_codes('t', 20);
  INSERT INTO t VALUES (shortcode.next_code('t'));
  SELECT count(*) FROM t WHERE is_coupon(code::text)$$, '123', path || ' path, ' || settings::text)
FROM paths, unnest(ARRAY['{}', '{"guard": true}']::jsonb[]) AS settings;
SELECT gives(define(coupons() || '{"guard": true}') || $$
  INSERT INTO t (url) VALUES (url(1)) RETURNING is_coupon(code::text)$$, 'true', 'the guard');
SELECT gives(define('{"format": "inv_*?", "min_length": 1, "max_fill": 0.5}') || $$
  SELECT FROM make_links('t', 40);
  SELECT concat_ws(' ', min(length(code)), max(length(code))) FROM t$$, '6 7', 'a * grows');
SELECT gives(define(four_codes() || '{"format": "ba-#-#", "blocked": ["ba"]}') || $$
  SELECT FROM make_links('t', 3);
  SELECT left(outcome('SELECT insert_link(url(5), space => ''t'')'), 12) ||
    string_agg(code::text, ' ' ORDER BY code) FROM t$$, 'ERROR 2200H:ba-a-a ba-a-b ba-b-b',
  'fragments are sought across separators, and never in fixed text');

SELECT gives(define(coupons()) || $$SELECT setting('min_length') || setting('max_length')$$, '77');
SELECT gives(define(coupons()) || define('{"format": null}') ||
  $$SELECT setting('min_length') || ' ' || setting('max_length')$$, '6 32', 'leaving a format');
SELECT gives(define(coupons()) || $$
  SELECT shortcode.define_space('t', settings) FROM shortcode.spaces WHERE name = 't';
  SELECT setting('format')$$, 'SUMMER-####-###?', 'its own settings are accepted');
SELECT gives(define('{"format": "####-####*"}') || $$SELECT length(shortcode.next_code('t'))$$,
  '9', 'min_length is at least the number of marks');

SELECT fails(define('{"format": "#"}') || $$SELECT make_links('t', 33)$$, '2200H',
  'a longer format', 'a full format does not advise max_length');

SELECT fails(define(settings::jsonb), state, fragment, settings) FROM (VALUES
  ('{"format": ""}', '22023', 'needs a "#" or a "*"'),
  ('{"format": "## ##"}', '22023', 'invalid character'),
  ('{"format": "**"}', '22023', 'more than one "*"'),
  ('{"format": "#?#"}', '22023', 'after its check symbol'),
  ('{"format": "####", "min_length": 6}', '22023', 'min_length is 6'),
  ('{"format": "####", "max_length": 6}', '22023', 'max_length is 6'),
  ('{"format": "########*", "max_length": 7}', '22023', 'max_length is 7'),
  ('{"format": "####", "alphabet": "symbols:ab-"}', '22023', 'alphabet')
) AS cases (settings, state, fragment);
SELECT fails(define(jsonb_build_object('format', repeat('#', 256))), '22023', '255', 'too long');
SELECT fails('ALTER TABLE t ALTER code TYPE varchar(15);' || define(coupons()), '22023',
  'format takes 16 characters', 'a narrow column');

-- What is frozen once a code is issued
CREATE FUNCTION change(before jsonb, after jsonb) RETURNS text
  RETURN define(before) || $$SELECT make_links('t', 1);$$ || define(after) || $$SELECT 'done'$$;
SELECT fails(change(before::jsonb, after::jsonb), '55000', setting, before || ' to ' || after)
FROM (VALUES
  ('{"format": "A-####"}', '{"format": "B-####"}', 'format'),
  ('{"format": "A-####"}', '{"format": null}', 'format'),
  ('{"format": "A-*"}', '{"format": "*"}', 'format'),
  ('{"format": "*"}', '{"format": null}', 'format'),
  ('{}', '{"format": "*?"}', 'format'),
  ('{"format": "*?"}', '{"alphabet": "base36"}', 'alphabet')
) AS cases (before, after, setting);
SELECT fails(define(coupons()) || $$INSERT INTO t VALUES ('SUMMER-K7MQ-2X0T');$$ ||
  define('{"alphabet": "base36"}'), '55000', 'alphabet', 'a code from elsewhere freezes it too');
SELECT gives($$INSERT INTO t VALUES ('abcdef');$$ || define('{}') || define(coupons()) ||
  define('{"format": "FALL-#######"}') || $$SELECT setting('format')$$, 'FALL-#######',
  'codes that never fitted a format do not');
SELECT gives(change(before::jsonb, after::jsonb), 'done', before || ' to ' || after)
FROM (VALUES
  ('{}', '{"format": "*"}'),
  ('{"format": "A-####?"}', '{"format": "A-####?"}'),
  ('{"format": "A-*"}', '{"alphabet": "base36"}')
) AS cases (before, after);

SELECT * FROM finish();
ROLLBACK;
