-- A format that starts with a {column}.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/shapes.sql
SELECT plan(58);

CREATE TABLE t (code shortcode UNIQUE, url text, campaign text);
\set coupons '{"alphabet": "crockford", "format": "{campaign}-####-###?", "guard": true}'
CREATE VIEW calls (call) AS VALUES
  ($$SELECT shortcode.insert_row('t', jsonb_build_object('campaign', %L::text))$$),
  ($$SELECT shortcode.insert_codes('t', 1, jsonb_build_object('campaign', %L::text))$$),
  ($$INSERT INTO t (campaign) VALUES (%L)$$),
  ($$ALTER TABLE t ALTER campaign SET DEFAULT %L; SELECT make_links('t', 1)$$),
  ($$ALTER TABLE t ALTER campaign SET DEFAULT %L; SELECT insert_links(urls(1), space => 't')$$),
  ($$ALTER TABLE t DISABLE TRIGGER USER; INSERT INTO t (campaign) VALUES (%L);
     ALTER TABLE t ENABLE TRIGGER USER; CALL shortcode.backfill('t')$$);

SELECT gives(take_path || define(:'coupons') || format(call, 'Winter27') || $$;
    SELECT campaign FROM t WHERE code::text ~ '^WINTER27-\w{4}-\w{4}$'
      AND shortcode.find_code(replace(lower(code), '-', ' '), 't') = code$$,
  'Winter27', format('%s path: %s', path, call))
FROM paths, calls WHERE path <> 'trigger';
SELECT fails(define(:'coupons') || format(call, value), '22P02', 'campaign',
  format('%L: %s', value, call))
FROM calls, unnest(ARRAY[NULL, 'black-friday']) AS value;
SELECT fails(define(:'coupons') || format((SELECT min(call) FROM calls WHERE call LIKE 'INS%'), value),
  '22P02', 'letters and digits', format('%L', value))
FROM unnest(ARRAY['', ' A', 'A_B', 'é', repeat('x', 33)]) AS value;
SELECT gives(define(:'coupons') || $$SELECT array_agg(coalesce(error_code, left(code, 2)))
    FROM shortcode.insert_rows('t', '[{"campaign": "a"}, {}, {"campaign": "b"}, {"code": "ALUM"}]',
                               'skip')$$, '{A-,22P02,B-,AL}', 'each row has its own, and an alias none');

SELECT gives(format('ALTER TABLE t ALTER campaign TYPE %s USING NULL;', type)
    || define(jsonb_build_object('format', '{campaign}-##', 'alphabet', alphabet))
    || format($$SELECT split_part(shortcode.insert_row('t', '{"campaign": "%s"}'), '-', 1)$$, value),
  prefix, format('%s of type %s in %s', value, type, alphabet))
FROM (VALUES
  ('text', 'unambiguous', 'Fall', 'fall'), ('text', 'symbols:0123456789', 'Fall', 'FALL'),
  ('text', 'symbols:aB3', 'Fall', 'Fall'), ('int', 'crockford', '2027', '2027'),
  ('char(8)', 'crockford', 'eu', 'EU'), ('text', 'base36', repeat('x', 32), repeat('x', 32))
) AS cases (type, alphabet, value, prefix);

SELECT gives(define(four_codes() || '{"format": "{campaign}-##"}') || $$
    SELECT shortcode.insert_rows('t', jsonb_agg(jsonb_build_object('campaign', campaign)))
    FROM generate_series(1, 4), unnest('{x,y,z}'::text[]) AS campaign;
    SELECT left(outcome('SELECT shortcode.insert_row(''t'', ''{"campaign": "X"}'')'), 12)
      || count(DISTINCT code) FROM t$$, 'ERROR 2200H:12', 'each prefix has all the codes');
SELECT gives(define(four_codes() || '{"format": "{campaign}-##", "blocked": ["ab"]}') || $$
    SELECT array_agg(code ORDER BY code) FROM shortcode.insert_codes('t', 3, '{"campaign": "ab"}')
      AS code$$, '{ab-aa,ab-ba,ab-bb}', 'blocked fragments are not sought in the prefix');
SELECT gives(define(:'coupons') || $$INSERT INTO t (campaign) VALUES ('a'), ('bcd');
    UPDATE t SET campaign = NULL; SELECT shortcode.resync('t');
    SELECT concat(issued, (SELECT min(code) LIKE 'A-%' FROM t)) FROM shortcode.status
    WHERE name = 't'$$, '2t', 'a code stays when its column changes, and is counted');

SELECT shortcode.define_space('t', '{"target": "t"}'::jsonb || :'coupons');
SELECT is(shortcode.parse_code(typed, 't'), expected, label('parse_code of ' || typed))
FROM (VALUES
  ('winter k7mq 2xot', 'WINTER-K7MQ-2X0T'), ('SOLOK7MQ2X0T', 'SOLO-K7MQ-2X0T'),
  ('ｗｉｎｔｅｒ－Ｋ７ＭＱ　２Ｘ０Ｔ', 'WINTER-K7MQ-2X0T'), ('K7MQ-2X0T', NULL),
  ('winter k7qm 2x0t', NULL), ('win.ter k7mq 2x0t', NULL)
) AS cases (typed, expected);

SELECT gives($$INSERT INTO t (campaign) VALUES ('a'); ALTER TABLE t RENAME campaign TO batch;
    SELECT concat(count(shortcode.find_code(code::text, 't')),
                  left(outcome('INSERT INTO t (batch) VALUES (1)'), 11)) FROM t$$,
  '1ERROR 42703', 'a renamed column stops writes alone');
SELECT gives($$INSERT INTO t (campaign) VALUES ('a'); ALTER TABLE t RENAME campaign TO batch;$$
    || define('{"format": "{batch}-####-###?"}')
    || $$INSERT INTO t (batch) VALUES ('b') RETURNING left(code::text, 2)$$, 'B-',
  'and the frozen format takes its new name');
SELECT fails(script, state, fragment, script) FROM (VALUES
  ($$SELECT shortcode.next_code('t')$$, '0A000', 'guard'),
  (define('{"format": "{campaign}-*"}'), '0A000', '*'),
  (define('{"strategy": "pool"}'), '0A000', 'random'),
  (define('{"strategy": "counter"}'), '0A000', 'random'),
  (define('{"format": "A{campaign}##"}'), '22023', 'first'),
  (define('{"format": "{campaign##"}'), '22023', '{column}'),
  (define('{"format": "{nope}-####-###?"}'), '42703', 'nope'),
  (define('{"format": "{code}-####-###?"}'), '22023', 'code_column'),
  ('ALTER TABLE t ADD g int GENERATED ALWAYS AS (1) STORED;' || define('{"format": "{g}-####-###?"}'),
   '428C9', 'generated'),
  ($$INSERT INTO t (campaign) VALUES ('a');$$ || define('{"format": "-####-###?"}'), '55000', 'format'),
  ($$ALTER TABLE t ALTER code TYPE varchar(12); CREATE UNIQUE INDEX ON t (lower(code));
     INSERT INTO t (campaign) VALUES ('abc')$$, '22001', '')
) AS cases (script, state, fragment);

SELECT * FROM finish();
ROLLBACK;
