-- Triggers that swallow a row, change its code or call the extension.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir support/helpers.sql
SELECT plan(53);

CREATE TABLE t (code shortcode PRIMARY KEY, url text);
CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  CASE substring(NEW.url FROM '[a-z]*$')
    WHEN 'swallow' THEN RETURN NULL;
    WHEN 'prefix' THEN NEW.code := 'x-' || NEW.code::text;
    WHEN 'upper' THEN NEW.code := capitals(NEW.code::text);
    WHEN 'fixed' THEN NEW.code := 'taken';
    WHEN 'nested' THEN PERFORM insert_link(url(0), space => 't'),
      insert_links(urls(2), space => 't');
    WHEN 'altering' THEN PERFORM shortcode.alter_space('t', min_length => 8);
    ELSE NULL;
  END CASE;
  RETURN NEW;
END $$;
CREATE TRIGGER meddle BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION meddle();
INSERT INTO t VALUES ('taken', url(0));
SELECT shortcode.create_space('t', 't');

CREATE TABLE calls (name text, query text);
INSERT INTO calls VALUES
  ('insert_link', $$SELECT insert_link(%1$L, space => 't') AS code, %1$L AS url$$),
  ('an alias', $$SELECT insert_link(%1$L, 'mine', space => 't') AS code, %1$L AS url$$),
  ('insert_row', $$SELECT shortcode.insert_row('t', jsonb_build_object('url', %1$L)) AS code,
    %1$L AS url$$),
  ('insert_links', $$SELECT code, url
    FROM insert_links(urls(9) || %L::text || urls(9), space => 't')$$);

CREATE FUNCTION test_triggers(phase text) RETURNS SETOF text LANGUAGE sql AS $body$
  SELECT gives(format($$CREATE TABLE got AS %s;
      SELECT bool_and(t.url IS NOT DISTINCT FROM got.url) FROM got
      LEFT JOIN t ON t.code::text = got.code$$,
      format(query, 'https://example.com/' || deed)),
    'true', format('%s: %s returns the stored code after %s', phase, name, deed))
  FROM calls, unnest(ARRAY['prefix', 'upper', 'nested', 'altering']) AS deed
  UNION ALL
  SELECT fails(format(query, 'https://example.com/' || deed), state, '',
    format('%s: %s gives %s after %s', phase, name, state, deed))
  FROM calls, (VALUES ('swallow', '09000'), ('fixed', '23505')) AS deeds (deed, state)
$body$;

SELECT test_triggers('early');
SELECT spend_subtransactions();
SELECT test_triggers('past 32 calls');
SELECT is((SELECT length FROM shortcode.status WHERE name = 't'), 6, 'none of that grew the space');

SELECT gives($$
  CREATE TABLE audit (code shortcode);
  CREATE FUNCTION log_code() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN INSERT INTO audit VALUES (NEW.code); RETURN NEW; END';
  SELECT shortcode.create_space('tiny', alphabet => 'symbols:ab', max_length => 6,
    max_attempts => 500);
  CREATE TRIGGER log_code AFTER INSERT ON tiny FOR EACH ROW EXECUTE FUNCTION log_code();
  SELECT make_links('tiny', 25); SELECT insert_links(urls(25), space => 'tiny');
  SELECT count(*) FROM audit$$, '50', 'an AFTER trigger fires once a link, whatever clashed');
SELECT fails($$CREATE RULE discard AS ON INSERT TO spent DO INSTEAD NOTHING;
  SELECT make_links('spent', 1)$$, '0A000', '', 'a rule that discards the row is an error too');

ALTER TABLE t DROP CONSTRAINT t_pkey, ADD UNIQUE (code);
ALTER TABLE t ALTER code DROP NOT NULL;
CREATE FUNCTION erase() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.code := NULL; RETURN NEW; END';
CREATE TRIGGER erase BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION erase();
SELECT fails($$SELECT shortcode.define_space('t', '{"guard": false}');
  SELECT make_links('t', 1)$$, '09000', '', 'a trigger that erases the code');
SELECT gives($$SELECT resolve_link(insert_link(url(1), space => 't'), 't')$$, 'https://example.com/1',
  'the guard fills it in again, and the call gives that code');

SELECT * FROM finish();
ROLLBACK;
