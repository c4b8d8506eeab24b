---- What applications call. These bodies are parsed now, so no later search_path affects them.

CREATE FUNCTION shortcode.insert_link(url text, alias text = NULL, expires_at timestamptz = NULL,
                                      space text = 'links') RETURNS text
RETURN shortcode._insert_link(shortcode._open(space, '{SELECT,INSERT}'),
                              shortcode._required(url, 'url'), alias, expires_at);

CREATE FUNCTION shortcode.insert_links(urls text[], expires_at timestamptz = NULL,
  space text = 'links') RETURNS TABLE (ord bigint, url text, code text) LANGUAGE sql
AS $$SELECT * FROM shortcode._insert_links(shortcode._open($3, '{SELECT,INSERT}'), $1, $2)$$;

CREATE FUNCTION shortcode.resolve_link(code text, space text, scope text) RETURNS text STABLE
RETURN CASE WHEN code IS NOT NULL AND space IS NOT NULL
            THEN shortcode._find(shortcode._open(space, '{SELECT}'), code, scope, true) END;

CREATE FUNCTION shortcode.resolve_link(code text, space text = 'links') RETURNS text STABLE STRICT
RETURN shortcode.resolve_link(code, space, NULL);

CREATE FUNCTION shortcode.find_code(typed text, space text = 'links', scope text = NULL)
RETURNS text STABLE RETURN CASE WHEN typed IS NOT NULL AND space IS NOT NULL
  THEN shortcode._find(shortcode._open(space, '{SELECT}'), typed, scope, false) END;

CREATE FUNCTION shortcode.insert_row(space text, fields jsonb = '{}') RETURNS text
RETURN shortcode._insert(shortcode._open(space, '{SELECT,INSERT}'), fields);

CREATE FUNCTION shortcode.next_code(space text) RETURNS text
RETURN shortcode._free_code(shortcode._open(space, '{SELECT,INSERT}'), '{}');

CREATE FUNCTION shortcode.define_space(name text, settings jsonb = '{}') RETURNS void
RETURN shortcode._define(name, settings, CASE jsonb_typeof(settings -> 'target')
  WHEN 'string' THEN (settings ->> 'target')::regclass END, current_schema());

CREATE FUNCTION shortcode._spaces() RETURNS TABLE (name text, target regclass, settings jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  claim text;
BEGIN
  FOR claim IN SELECT to_json(s.name)::text FROM shortcode._settings AS s UNION
    SELECT substring(description FROM '^shortcode space \{("([^"\\]|\\.)*"):') COLLATE "C"
    FROM pg_description WHERE objoid >= 16384 UNION SELECT '"links"'
  LOOP
    BEGIN
      RETURN QUERY SELECT s.name COLLATE "default", p.target, jsonb_build_object('target', p.target,
        'code_column', code_column, 'blocked', shortcode.default_blocked()) || s.settings
      FROM shortcode._locate(claim::jsonb ->> 0) AS s JOIN shortcode._places AS p USING (sequence)
      WHERE has_column_privilege(p.target, code_column, 'SELECT');
    EXCEPTION WHEN data_exception OR object_not_in_prerequisite_state THEN
      NULL;  -- a broken or contested comment, which any role can write, must not close the view
    END;
  END LOOP;
END $$;

CREATE VIEW shortcode.spaces AS
SELECT name, target, each.*, settings FROM shortcode._spaces(), jsonb_to_record(settings) AS each (
  code_column name, url_column name, strategy text, alphabet text, min_length integer,
  max_length integer, max_fill float8, max_attempts integer, reserved text[], blocked text[],
  schemes text[], reuse boolean, node integer, nodes integer, block_size bigint, epoch timestamptz);

PERFORM shortcode._revoke_all(oid::regclass::text, relacl, relowner) FROM pg_class
WHERE relnamespace = 'shortcode'::regnamespace AND relkind IN ('r', 'v', 'S');
PERFORM shortcode._revoke_all('SCHEMA shortcode', nspacl, nspowner) FROM pg_namespace
WHERE nspname = 'shortcode';
GRANT USAGE ON SCHEMA shortcode TO PUBLIC;
GRANT SELECT ON shortcode.spaces, shortcode._places TO PUBLIC;
GRANT SELECT, INSERT, UPDATE, DELETE ON shortcode._settings TO PUBLIC;  -- under its policies
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA shortcode TO PUBLIC;

EXECUTE string_agg(format('ALTER FUNCTION %s SET SCHEMA %I', oid::regprocedure, home), ';')
FROM pg_proc WHERE pronamespace = 'shortcode'::regnamespace AND proname ~ '^(insert|resolve)_link';
PERFORM set_config('search_path', original_path, true);
END $portable$;
