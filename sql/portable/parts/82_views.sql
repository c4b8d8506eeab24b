
---- The views of spaces and of former codes

CREATE TYPE shortcode._shown_settings AS (
  code_column name, url_column name, strategy text, alphabet text, min_length integer,
  max_length integer, max_fill float8, max_attempts integer, reserved text[], blocked text[],
  schemes text[], reuse boolean, node integer, nodes integer, block_size bigint, epoch timestamptz);

-- The names that a row or a comment gives a space.
CREATE FUNCTION shortcode._space_names() RETURNS SETOF text
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  first_user_oid CONSTANT oid := 16384;
  quoted_name text;
BEGIN
  FOR quoted_name IN
    SELECT to_json(name)::text FROM shortcode._settings WHERE sequence <> '-'
    UNION
    SELECT substring(description FROM '^shortcode space \{("([^"\\]|\\.)*"):') COLLATE "C"
    FROM pg_description
    WHERE objoid >= first_user_oid AND starts_with(description, 'shortcode space {')
    UNION
    SELECT '"links"'
  LOOP
    BEGIN
      RETURN NEXT quoted_name::jsonb ->> 0;
    EXCEPTION WHEN data_exception THEN
      CONTINUE;
    END;
  END LOOP;
END $$;

CREATE FUNCTION shortcode._list_spaces()
RETURNS TABLE (name text, target regclass, shown shortcode._shown_settings, settings jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  default_blocked CONSTANT text[] := shortcode.default_blocked();
  space shortcode._space;
BEGIN
  FOR name IN SELECT shortcode._space_names() LOOP
    -- Any role can write a malformed row or comment for a table of its own. That must not hide the
    -- other spaces.
    BEGIN
      space := shortcode._locate(name);
      CONTINUE WHEN has_column_privilege(space.target, space.code_column, 'SELECT') IS NOT TRUE;
      target := space.target;
      settings := jsonb_build_object('target', target, 'code_column', space.code_column,
                                     'blocked', default_blocked)
                  || (space.settings - shortcode._noted_settings());
      shown := jsonb_populate_record(NULL::shortcode._shown_settings, settings);
    EXCEPTION WHEN data_exception OR program_limit_exceeded OR object_not_in_prerequisite_state THEN
      CONTINUE;
    END;
    RETURN NEXT;
  END LOOP;
END $$;

CREATE OR REPLACE VIEW shortcode.spaces AS
SELECT name, target, (shown).*, settings FROM shortcode._list_spaces();

-- It reads no table, because the right to delete from a view also allows locking the view's tables.
CREATE OR REPLACE VIEW shortcode.history AS
SELECT owned.name AS space, CASE WHEN entry.scope <> '' THEN substr(entry.scope, 2) END AS scope,
       entry.code, entry.moved_to, entry.retired_at
FROM (SELECT name FROM shortcode._list_spaces()
      WHERE shortcode._owns(current_user, target) OFFSET 0)
       AS owned,
     shortcode._history_of(shortcode._me(), owned.name) AS entry;
CREATE OR REPLACE TRIGGER free_code INSTEAD OF DELETE ON shortcode.history
  FOR EACH ROW EXECUTE FUNCTION shortcode._free_former_code();
