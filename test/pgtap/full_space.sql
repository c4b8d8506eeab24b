-- Full spaces under hash and pool, with the type shortcode, and up to 2^20 codes.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
\ir support/full_space.sql
SELECT plan(51);

CREATE FUNCTION make_pins(strategy text, length int, target regclass = NULL) RETURNS void
  RETURN shortcode.create_space('pins', target, strategy => strategy,
                                min_length => length, max_length => length,
                                alphabet => 'symbols:0123456789', blocked => '{}');

INSERT INTO calls VALUES
  ('lease', $$SELECT shortcode.lease('pins', %s)$$, true),
  ('refill', $$SELECT unnest(make_links('pins', shortcode.refill('pins', %s)::int))$$, true);

CREATE VIEW three_left AS
SELECT format($$SELECT make_pins(%L, 3); SELECT leave_free('000', '517', '999');$$, strategy)
         AS setup, query, format('%s: %s', strategy, name) AS name
FROM calls, unnest(ARRAY['hash', 'pool']) AS strategy
WHERE (strategy = 'pool' OR NOT needs_pool) AND (strategy, name) <> ('hash', 'next_code');

SELECT gives(setup || codes_from(query, 3), '000 517 999', name || ' finds the last free codes')
FROM three_left;
SELECT fails(setup || codes_from(query, 4), '2200H', 'is full', name || ' finds no more')
FROM three_left;

SELECT gives(format($$%s; SELECT make_pins('random', 3, 'pins');
                      SELECT leave_free('000', '517', '999'); %s$$,
                    definition, codes_from(query, 3)),
             '000 517 999', format('%s finds the last free codes of %s', name, kind))
FROM calls, (VALUES
  ('a descending index', $$CREATE TABLE pins (code shortcode, url text);
    CREATE UNIQUE INDEX ON pins (code DESC)$$),
  ('a partitioned table', $$CREATE TABLE pins (code shortcode PRIMARY KEY, url text)
      PARTITION BY RANGE (code);
    CREATE TABLE low PARTITION OF pins FOR VALUES FROM ('0') TO ('5');
    CREATE TABLE high PARTITION OF pins DEFAULT$$),
  ('a table with row security', $$CREATE TABLE pins (code shortcode PRIMARY KEY, url text);
    ALTER TABLE pins ENABLE ROW LEVEL SECURITY$$)
) AS tables (kind, definition)
WHERE NOT needs_pool;

SELECT gives(format($$SELECT make_pins('pool', 3);
    SELECT leave_free('000', '123', '456', '517', '666', '999');
    SELECT shortcode.alter_space('pins', reserved => '{123}', blocked => '{45,66}'); %s$$,
    codes_from(query, 3)),
  '000 517 999', format('%s passes over free codes that are reserved or blocked', name))
FROM calls;

SELECT fails(format($$SELECT make_pins('pool', 3); SELECT leave_free('000', '517', '999');
    SELECT count(*) FROM shortcode.lease('pins', 3);
    SELECT shortcode.alter_space('pins', strategy => %L); %s$$, strategy, codes_from(query, 1)),
  '2200H', 'is full', format('%s: to %s, leased codes are not free', strategy, name))
FROM calls, unnest(ARRAY['random', 'pool']) AS strategy
WHERE strategy = 'pool' OR NOT needs_pool;

SELECT gives($$SELECT make_pins('random', 4); SELECT insert_links(urls(9900), space => 'pins');
  SELECT make_links('pins', 100); SELECT count(*) FROM pins$$, '10000', 'every PIN of four digits');
-- A hash makes the first candidate known, so one row is enough for max_attempts clashes.
CREATE FUNCTION clash_once(length int) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  PERFORM shortcode.create_space('s', strategy => 'hash', alphabet => 'symbols:ab',
                                 min_length => length, max_length => length, max_attempts => 1);
  PERFORM insert_link(url(1), space => 's');
  UPDATE s SET url = url(0);
  RETURN resolve_link(insert_link(url(1), space => 's'), 's');
END $$;

SELECT gives('SELECT clash_once(20)', url(1), '2^20 codes are searched');
SELECT matches(outcome('SELECT clash_once(21)'), '^ERROR 2200H: .*max_attempts',
  'above that, the error names max_attempts');
SELECT matches(outcome('SELECT clash_once(21)'), '\d ?%', 'and gives the fill');
SELECT doesnt_match(outcome('SELECT clash_once(21)'), 'is full', 'and does not say full');

SELECT * FROM finish();
ROLLBACK;
