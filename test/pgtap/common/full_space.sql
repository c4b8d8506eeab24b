-- A small space is full only when no code is free.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/full_space.sql
SELECT plan(15);

CREATE FUNCTION make_pins(target text = NULL) RETURNS void RETURN shortcode.define_space('pins',
  '{"min_length": 3, "max_length": 3, "alphabet": "symbols:0123456789", "blocked": []}'
  || jsonb_build_object('target', target));
\set three_left 'SELECT leave_free(''000'', ''517'', ''999''); '

SELECT gives(setup || :'three_left' || codes_from(query, 3), '000 517 999',
  format('%s finds the last free codes of %s', name, kind))
FROM calls, (VALUES
  ('its own table', 'SELECT make_pins();'),
  ('a varchar column',
   $$CREATE TABLE pins (code varchar(3) UNIQUE, url text); SELECT make_pins('pins');$$)
) AS tables (kind, setup);
SELECT fails('SELECT make_pins();' || :'three_left' || codes_from(query, 4), '2200H', 'is full',
  name || ' finds no more')
FROM calls;

SELECT gives($$SELECT make_pins(); SELECT leave_free('517');
  SELECT make_links('pins', 1); SELECT outcome('SELECT make_links(''pins'', 1)');
  DELETE FROM pins WHERE code = '042'; DELETE FROM shortcode.history;
  SELECT make_links('pins', 1)$$, '{042}',
  'a code that is freed in a full space is found');
SELECT gives($$
  SELECT shortcode.define_space('s', '{"alphabet": "symbols:ab", "max_length": 6,
    "max_attempts": 1}');
  INSERT INTO s (code, url)
  SELECT capitals(code), url(0) FROM all_codes('ab', 6) AS code WHERE code <> 'abbaab';
  SELECT make_links('s', 1)$$, '{abbaab}', 'codes in another case are taken');
SELECT gives($$
  SELECT shortcode.define_space('s', '{"alphabet": "symbols:aA", "max_length": 6,
    "max_attempts": 1}');
  INSERT INTO s (code, url)
  SELECT code, url(0) FROM all_codes('aA', 6) AS code WHERE code <> 'aAAaaA';
  SELECT make_links('s', 1)$$, '{aAAaaA}', 'unless the column heeds case');

SELECT * FROM finish();
ROLLBACK;
