
---- Finding a space
--
-- A space has a counter: a sequence that its code column owns. That ownership is the only record
-- of the space's table and code column, so a space follows renames, and goes when its table goes.

CREATE VIEW shortcode._places AS
SELECT counter.seqrelid::regclass AS sequence,
       target.oid::regclass AS target,
       code.attname AS code_column,
       target.relowner AS owner,
       target.relkind = 'p' AS is_partitioned
FROM pg_sequence AS counter
JOIN pg_depend AS ownership
  ON ownership.classid = 'pg_class'::regclass AND ownership.objid = counter.seqrelid
 AND ownership.refclassid = 'pg_class'::regclass AND ownership.deptype = 'a'
JOIN pg_class AS target ON target.oid = ownership.refobjid
JOIN pg_attribute AS code
  ON code.attrelid = ownership.refobjid AND code.attnum = ownership.refobjsubid
WHERE target.relkind IN ('r', 'p') AND target.relpersistence <> 't';

-- All that one call knows about a space.
CREATE TYPE shortcode._space AS (
  -- _locate fills in these. The first six are as in shortcode._settings.
  name text,
  sequence regclass,
  settings jsonb,
  counted_at bigint,
  occupied bigint[],
  table_names text[],
  target regclass,
  code_column name,
  is_partitioned boolean,
  -- _inspect adds these.
  url_column name,
  expiry_column name,
  scope_column name,
  flag_columns name[],    -- those that can switch a row off
  max_length integer,     -- the setting, or less if the column is narrow
  length_ends bigint[],   -- see _length_ends
  index_id oid,           -- the unique index
  index_collation oid,
  lower_collation oid,    -- NULL unless that index is on lower(code), so that case is ignored
  column_facts integer[], -- see _column_facts
  history_folding name,   -- see _fold_code; NULL if the space has no history
  symbols text,
  statements jsonb,       -- see _write_statements
  -- _open adds these.
  caller_path text,
  skips_probes boolean    -- whether to use a code without looking for it in the table first
);

-- NULL once move_links has made it an ordinary table.
CREATE FUNCTION shortcode._built_in_table() RETURNS regclass STABLE
RETURN to_regclass('shortcode.links');

-- The role that decides what the name "links" stands for.
CREATE FUNCTION shortcode._keeper_of_links() RETURNS oid
STABLE SET search_path = pg_catalog, pg_temp
RETURN coalesce((SELECT relowner FROM pg_class WHERE oid = shortcode._built_in_table()),
                (SELECT nspowner FROM pg_namespace WHERE nspname = 'shortcode'));

CREATE FUNCTION shortcode._built_in_settings() RETURNS jsonb
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN shortcode._default_settings()
  || '{"ignore_case": true, "expires_column": "expires_at", "guard": true, "history": "retire"}';

CREATE FUNCTION shortcode._qualified_name(relation oid) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
BEGIN
  RETURN relation::regclass::text;
END $$;

-- Unlike to_regclass, this needs no right on the schema, and gives NULL for junk.
CREATE FUNCTION shortcode._relation_named(qualified_name text) RETURNS regclass
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  identifier CONSTANT text := '([a-z_][a-z0-9_]*|"([^"]|"")+")';
  parts name[];
BEGIN
  IF qualified_name COLLATE "C" ~ format('^%s\.%1$s$', identifier) THEN
    parts := parse_ident(qualified_name);
  END IF;
  RETURN (SELECT pg_class.oid FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
          WHERE nspname = parts[1] AND relname = parts[2]);
END $$;

-- The ids of this database and its registry. A restore gives the registry another id, and a copy
-- made from a template changes only the first.
CREATE FUNCTION shortcode._id_source() RETURNS oid[]
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT ARRAY[oid, 'shortcode._settings'::regclass::oid] FROM pg_database
          WHERE datname = current_database());
END $$;

-- The counters whose comments describe a space of this name.
CREATE FUNCTION shortcode._claims(space_name text) RETURNS SETOF shortcode._places
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  first_user_oid CONSTANT oid := 16384;
BEGIN
  RETURN QUERY SELECT place.*
  FROM pg_description AS note JOIN shortcode._places AS place ON place.sequence = note.objoid
  WHERE note.objoid >= first_user_oid AND note.classoid = 'pg_class'::regclass
    AND starts_with(note.description, format('shortcode space {%s:', to_json(space_name)));
END $$;

-- The counter of a row. Its id follows renames, and its name survives a dump. Each is checked,
-- because a restored id may be another counter's, and another role may have taken an old name.
CREATE FUNCTION shortcode._counter_of(stored shortcode._settings) RETURNS regclass
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  opening CONSTANT text := format('shortcode space {%s:', to_json(stored.name));
BEGIN
  IF stored.ids_from[2] = 'shortcode._settings'::regclass AND (
    shortcode._qualified_name(stored.sequence_id) = stored.sequence
    OR starts_with(obj_description(stored.sequence_id, 'pg_class'), opening)
  ) THEN
    RETURN stored.sequence_id;
  ELSIF stored.ids_from = shortcode._id_source() THEN
    RETURN NULL;
  END IF;
  RETURN (
    SELECT named.sequence
    FROM shortcode._places AS named, obj_description(named.sequence, 'pg_class') AS note
    WHERE named.sequence = shortcode._relation_named(stored.sequence)
      AND (starts_with(note, opening) OR starts_with(note, 'shortcode space ') IS NOT TRUE)
      AND (pg_get_userbyid(named.owner) = stored.owner OR NOT EXISTS (
        SELECT FROM shortcode._claims(stored.name) AS claim
        WHERE claim.sequence <> named.sequence)));
END $$;

-- A schema-only dump has no rows, so a space is also described in the comment on its counter.
-- Anyone can write such a comment, so it counts only where there is no row. It can replace the
-- built-in space only if it comes with the rights of the built-in table's owner.
CREATE FUNCTION shortcode._locate_by_comment(space_name text, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  claims regclass[];
  described jsonb;
BEGIN
  SELECT array_agg(sequence) INTO claims FROM shortcode._claims(space_name)
  WHERE space_name <> 'links' OR pg_has_role(owner, shortcode._keeper_of_links(), 'USAGE');
  IF cardinality(claims) > 1 THEN
    RAISE 'the sequences % all claim space "%"', claims, space_name
      USING ERRCODE = 'object_not_in_prerequisite_state',
            HINT = 'Remove the comment on the wrong one.';
  END IF;
  described := substr(obj_description(claims[1], 'pg_class'), length('shortcode space ') + 1)::jsonb
               -> space_name;
  SELECT space_name, sequence, described - 'table_names', 0, '{}',
         shortcode._text_array(described -> 'table_names'), target, code_column, is_partitioned
  INTO space FROM shortcode._places WHERE sequence = claims[1];
END $$;

-- Brings the comment up to date, if the caller has the rights of the table's owner.
CREATE FUNCTION shortcode._write_comment(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  note text := 'shortcode space ' || jsonb_build_object(
    space.name, space.settings || jsonb_build_object('table_names', space.table_names))::text;
BEGIN
  PERFORM FROM pg_class
  WHERE oid = space.target AND oid IS DISTINCT FROM shortcode._built_in_table()
    AND pg_has_role(relowner, 'USAGE')
    AND note IS DISTINCT FROM obj_description(space.sequence, 'pg_class');
  IF FOUND THEN
    EXECUTE format('COMMENT ON SEQUENCE %s IS %L', space.sequence, note);
  END IF;
END $$;

-- The result has no name if there is no such space.
CREATE FUNCTION shortcode._locate(space_name text, OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  stored shortcode._settings;
  counter regclass;
BEGIN
  SELECT * INTO stored FROM shortcode._settings WHERE name = space_name AND sequence <> '-';
  IF FOUND THEN
    counter := shortcode._counter_of(stored);
    SELECT stored.name, sequence, stored.settings, stored.counted_at, stored.occupied,
           stored.table_names, target, code_column, is_partitioned
    INTO space FROM shortcode._places WHERE sequence = counter;
    IF FOUND THEN
      RETURN;
    END IF;
  END IF;
  -- A built-in table that has rows cannot have been replaced.
  IF space_name <> 'links' OR coalesce(pg_relation_size(shortcode._built_in_table()), 0) = 0 THEN
    space := shortcode._locate_by_comment(space_name);
  END IF;
  -- A counter that was renamed just before a dump is found only by its comment.
  IF space.settings = stored.settings THEN
    space.counted_at := stored.counted_at;
    space.occupied := stored.occupied;
  END IF;
  -- If "links" has a row and its table is gone, the built-in table does not stand in.
  IF space_name = 'links' AND space.name IS NULL AND stored.name IS NULL
     AND shortcode._built_in_table() IS NOT NULL THEN
    space.name := space_name;
    space.sequence := to_regclass('shortcode.links_code_seq');
    space.settings := shortcode._built_in_settings();
    space.counted_at := 0;
    space.occupied := '{}';
    space.target := shortcode._built_in_table();
    space.code_column := 'code';
    space.is_partitioned := false;
  END IF;
END $$;

-- The names that the space's table has had, with the one that it has now.
CREATE FUNCTION shortcode._names_so_far(space shortcode._space) RETURNS text[]
STABLE SET search_path = pg_catalog, pg_temp
RETURN array_remove(space.table_names, shortcode._qualified_name(space.target))
       || shortcode._qualified_name(space.target);

-- Another table that has taken one of those names, as after an online schema change. A stranger's
-- table does not count, or any role could stop a space.
CREATE FUNCTION shortcode._successor(target oid, table_names text[]) RETURNS regclass
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  table_name text;
  other regclass;
BEGIN
  FOREACH table_name IN ARRAY coalesce(table_names, '{}') LOOP
    CONTINUE WHEN table_name = target::regclass::text;
    other := shortcode._relation_named(table_name);
    CONTINUE WHEN other IS NULL OR other = target;
    PERFORM FROM pg_class AS theirs, pg_class AS ours
    WHERE theirs.oid = other AND ours.oid = target AND theirs.relkind IN ('r', 'p')
      AND pg_has_role(theirs.relowner, ours.relowner, 'USAGE');
    IF FOUND THEN
      RETURN other;
    END IF;
  END LOOP;
  RETURN NULL;
END $$;

CREATE FUNCTION shortcode._refuse_displaced(space shortcode._space) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  successor regclass := shortcode._successor(space.target, space.table_names);
BEGIN
  IF successor IS NOT NULL THEN
    RAISE 'space "%" is on table %, but another table has taken its former name %',
      space.name, space.target, successor
      USING ERRCODE = 'object_not_in_prerequisite_state',
            DETAIL = format('The hint moves the space. To keep it, give %s as the target.',
                            space.target),
            HINT = format('Run: SELECT shortcode.define_space(%L, %L);',
                          space.name, jsonb_build_object('target', successor));
  END IF;
END $$;
