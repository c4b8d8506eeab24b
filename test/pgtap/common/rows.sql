-- insert_row.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(54);

CREATE DOMAIN percent AS int NOT NULL DEFAULT 5 CHECK (VALUE BETWEEN 0 AND 100);
CREATE TABLE coupons (
  id int GENERATED ALWAYS AS IDENTITY,
  code :code_type PRIMARY KEY,
  "Held By" varchar(8) DEFAULT 'nobody',
  discount percent,
  doubled int GENERATED ALWAYS AS (discount * 2) STORED,
  price numeric(5, 2),
  tags text[],
  extra jsonb,
  expires_at timestamptz
);
SELECT shortcode.define_space('coupons', '{"target": "coupons", "url_column": null, "min_length": 6}');

SELECT gives(format($$SELECT shortcode.insert_row('coupons', %L);
  SELECT %s FROM coupons$$, fields, shown),
  expected, fields)
FROM (VALUES
  ('{}', '("Held By", discount, doubled, id > 0)::text', '(nobody,5,10,t)'),
  ('{"Held By": "a''); --"}', '"Held By"', 'a''); --'),
  ('{"Held By": null}', '"Held By"', NULL),
  ('{"discount": 20}', 'doubled', '40'),
  ('{"discount": "20", "price": 1.005}', 'discount + price', '21.01'),
  ('{"tags": ["a,b", null]}', 'tags', '{"a,b",NULL}'),
  ('{"extra": {"code": [1]}}', 'extra', '{"code": [1]}'),
  ('{"expires_at": "2030-01-01T01:00:00+01:00"}', 'expires_at', '2030-01-01 00:00:00+00'),
  ('{"code": "Summer"}', 'code', 'Summer'),
  ('{"code": 2026}', 'code', '2026'),
  ('{"code": null}', 'length(code)', '6')
) AS cases (fields, shown, expected);
SELECT gives($$CREATE TABLE got AS SELECT shortcode.insert_row('coupons') AS code;
  SELECT count(*) FROM got JOIN coupons ON coupons.code = got.code$$, '1',
    'it gives the code of the row');

SELECT shortcode.insert_row('coupons', '{"code": "Taken"}') AS taken \gset
SELECT fails(format($$SELECT shortcode.insert_row('coupons', %L)$$, fields), state, fragment)
FROM (VALUES
  ('{"nope": 1}', '42703', 'nope'), ('{"Discount": 1}', '42703', 'Discount'),
    ('{"": 1}', '42703', ''),
  ('{"ctid": "(0,1)"}', '42703', 'ctid'), ('{"url": "https://example.com"}', '42703', 'url'),
  (jsonb_build_object(repeat('k', 300), 1)::text, '42703', ''),
  ('[]', '22023', 'object'), ('"text"', '22023', 'object'), ('null', '22023', 'object'),
  (NULL, '22004', 'fields'),
  ('{"code": "Taken"}', '23505', ''), ('{"code": "admin"}', '42939', ''),
  ('{"code": ""}', '22P02', ''), ('{"code": ["a"]}', '22P02', ''),
  ('{"discount": "many"}', '22P02', 'many'), ('{"discount": 101}', '23514', ''),
  ('{"discount": null}', '23502', ''), ('{"Held By": "far too long"}', '22001', ''),
  ('{"id": 1}', '428C9', 'id'), ('{"doubled": 1}', '428C9', 'doubled')
) AS cases (fields, state, fragment);
SELECT fails($$SELECT shortcode.insert_row(NULL)$$, '22004', 'space');

SELECT gives($$SELECT resolve_link(shortcode.insert_row('links',
  '{"url": " https://example.com/1 "}'))$$, url(1));
SELECT fails(format($$SELECT shortcode.insert_row('links', %L)$$, fields), state) FROM (VALUES
  ('{"url": "javascript:alert(1)"}', '22023'), ('{"url": ""}', '22023'), ('{"url": 5}', '22023'),
  ('{"url": null}', '23502'), ('{}', '23502')
) AS cases (fields, state);

SELECT gives($$
  SELECT shortcode.insert_row('coupons', '{"price": 1}'); ALTER TABLE coupons ALTER price TYPE text;
  SELECT shortcode.insert_row('coupons', '{"price": "free"}');
  SELECT max(price) FROM coupons$$, 'free', 'it follows a change of type');

CREATE TABLE wide (code text PRIMARY KEY, a int, b int, c int, d int, e int, f int, g int);
SELECT shortcode.define_space('wide', '{"target": "wide", "url_column": null, "min_length": 6}');
SELECT gives($$
  SELECT shortcode.insert_row('wide', jsonb_object_agg(chr(97 + bit), 1 << bit))
  FROM generate_series(1, 127) AS n, generate_series(0, 6) AS bit WHERE n >> bit & 1 = 1 GROUP BY n;
  SELECT count(DISTINCT (a, b, c, d, e, f, g)) FROM wide$$, '127', 'every choice of columns works');

SELECT gives($$ALTER TABLE wide ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
  CREATE POLICY write_only ON wide FOR INSERT WITH CHECK (true);
  SELECT length(shortcode.insert_row('wide'))$$, '6', 'the caller need not see the new row');

CREATE TYPE mood AS ENUM ('true', '7');
SELECT is(
  outcome(format($$CREATE TABLE t (code text PRIMARY KEY, v %s);
    SELECT shortcode.define_space('t', '{"target": "t", "url_column": null}');
    SELECT array_agg(outcome(format('SELECT shortcode.insert_row(''t'', %%L); SELECT v FROM t',
                                    fields))) FROM unnest(%L::jsonb[]) AS fields$$, type, objects)),
  (SELECT array_agg(outcome(format('SELECT v FROM jsonb_to_record(%L) AS (v %s)', fields, type)))
   FROM unnest(objects) AS fields)::text,
  'values of type ' || type || ' are read as jsonb_to_record reads them')
FROM unnest('{text,varchar(2),char(3),name,int2,"numeric(3,1)",float8,bool,date,point,mood,
             jsonb}'::text[]) AS type,
  (SELECT array_agg(jsonb_build_object('v', value)) FROM jsonb_array_elements(
    '[null, true, 7, 7.25, 1e5, "7", " 7 ", "", "2030-01-02", "(1,2)", [1], {"a": "b"}]'))
    AS given (objects);

SELECT * FROM finish();
ROLLBACK;
