-- A space that has only its comment, and a guard that has lost even that.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
SELECT plan(16);

CREATE TABLE t (id serial, slug text PRIMARY KEY, note text);
SELECT shortcode.define_space('t',
  '{"target": "t", "code_column": "slug", "url_column": null, "guard": true}');
DELETE FROM shortcode._settings;
CREATE FUNCTION adding(settings jsonb) RETURNS text RETURN format(
  'COMMENT ON SEQUENCE t_slug_seq IS %L;', 'shortcode space ' || jsonb_build_object('t',
    (substr(obj_description(to_regclass('t_slug_seq')), 17)::jsonb -> 't') || settings)::text);

SELECT fails(adding(settings) || call, state, key)
FROM (VALUES ('shade', '{"shade": 1}'::jsonb, '55000'), ('strategy', '{"strategy": "hash"}', '0A000'),
             ('reuse', '{"reuse": true}', '0A000')) AS added (key, settings, state),
     unnest(ARRAY[$$SELECT shortcode.find_code('x', 't')$$, 'INSERT INTO t DEFAULT VALUES',
                  $$SELECT shortcode.define_space('t')$$]) AS call;
SELECT gives(adding('{"made_table": false, "key_given": false, "live_when": null}')
  || $$SELECT length(shortcode.next_code('t'))$$, '10', 'what the extension adds is no obstacle');

SELECT fails($$CREATE TABLE u (LIKE t);
  CREATE TRIGGER copied BEFORE INSERT ON u FOR EACH ROW EXECUTE FUNCTION shortcode._guard('t');
  INSERT INTO u (id) VALUES (1)$$, '55000', 'define_space', 'a guard on another table');

-- This is what a tool that compares schemas leaves.
COMMENT ON SEQUENCE t_slug_seq IS NULL;
COMMENT ON TRIGGER zz_shortcode_t_guard ON t IS NULL;
SELECT fails('INSERT INTO t DEFAULT VALUES', '42704', 'define_space');
SELECT follow_hint('INSERT INTO t DEFAULT VALUES');
INSERT INTO t DEFAULT VALUES;
SELECT is((SELECT length(slug) FROM t), 10, 'the hint mends the guard');
SELECT set_eq($$SELECT sequence::text FROM shortcode._places WHERE target = 't'::regclass$$,
  ARRAY['t_id_seq', 't_slug_seq'], 'and takes up the counter');

SELECT fails('DROP SEQUENCE t_slug_seq; INSERT INTO t DEFAULT VALUES', '42704', 'define_space');
SELECT gives($$ALTER TABLE t DROP slug; INSERT INTO t DEFAULT VALUES; SELECT count(*) FROM t$$, '2');

SELECT * FROM finish();
ROLLBACK;
