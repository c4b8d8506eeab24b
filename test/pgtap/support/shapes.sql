-- Scripts that make a table t, and define a space t on it.

CREATE FUNCTION define(settings jsonb) RETURNS text
  RETURN format($$SELECT shortcode.define_space('t', %L); $$, '{"target": "t"}' || settings);

CREATE FUNCTION with_strategy(strategy text) RETURNS jsonb
  RETURN jsonb_build_object('strategy', strategy, 'reuse', strategy = 'hash');

CREATE FUNCTION setting(name text) RETURNS text LANGUAGE sql
  AS $$SELECT settings ->> $1 FROM shortcode.spaces WHERE name = 't'$$;

CREATE VIEW strategies (strategy)
  AS VALUES ('random'), ('hash'), ('counter'), ('scrambled'), ('pool'), ('snowflake');

-- Row security makes queries of reads and writes. A trigger does so for writes alone, which can
-- then name their index in ON CONFLICT.
CREATE FUNCTION do_nothing() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
CREATE VIEW paths (path, take_path) AS VALUES
  ('heap', ''), ('query', 'ALTER TABLE t ENABLE ROW LEVEL SECURITY; '),
  ('trigger', 'CREATE TRIGGER idle BEFORE INSERT ON t EXECUTE FUNCTION do_nothing(); ');

-- Settings for the four codes aa, ab, ba and bb.
CREATE FUNCTION four_codes() RETURNS jsonb RETURN '{"alphabet": "symbols:ab", "min_length": 2,
  "max_length": 2, "max_fill": 1, "reserved": [], "blocked": []}'::jsonb;
