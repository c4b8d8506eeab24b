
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
  max_length integer,     -- the setting, or less if the column is narrow
  length_ends bigint[],   -- see _length_ends
  index_id oid,           -- the unique index
  index_collation oid,
  lower_collation oid,    -- NULL unless that index is on lower(code), so that case is ignored
  -- _open adds these.
  caller_path text,
  skips_probes boolean    -- whether to use a code without looking for it in the table first
);

CREATE FUNCTION shortcode._built_in_settings() RETURNS jsonb
IMMUTABLE SET search_path = pg_catalog, pg_temp
RETURN shortcode._default_settings() || '{"ignore_case": true, "expires_column": "expires_at"}';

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
  WHERE space_name <> 'links' OR pg_has_role(owner,
    (SELECT relowner FROM pg_class WHERE oid = 'shortcode.links'::regclass), 'USAGE');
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
  WHERE oid = space.target AND oid <> 'shortcode.links'::regclass AND pg_has_role(relowner, 'USAGE')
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
  IF space_name <> 'links' OR pg_relation_size('shortcode.links') = 0 THEN
    space := shortcode._locate_by_comment(space_name);
  END IF;
  -- A counter that was renamed just before a dump is found only by its comment.
  IF space.settings = stored.settings THEN
    space.counted_at := stored.counted_at;
    space.occupied := stored.occupied;
  END IF;
  -- If "links" has a row and its table is gone, the built-in table does not stand in.
  IF space_name = 'links' AND space.name IS NULL AND stored.name IS NULL THEN
    space.name := space_name;
    space.sequence := 'shortcode.links_code_seq'::regclass;
    space.settings := shortcode._built_in_settings();
    space.counted_at := 0;
    space.occupied := '{}';
    space.target := 'shortcode.links'::regclass;
    space.code_column := 'code';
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

-- The space's table in a FROM clause. An inheritance child is no part of a space.
CREATE FUNCTION shortcode._source(target regclass, is_partitioned boolean) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN is_partitioned THEN '' ELSE 'ONLY ' END || target::text;
END $$;

CREATE FUNCTION shortcode._collate(collation_id oid) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN ' COLLATE ' || (pg_identify_object('pg_collation'::regclass, collation_id, 0)).identity;
END $$;

-- Turns the expression of a code into that of the unique index. A lookup can use the index only if
-- it has the same collations.
CREATE FUNCTION shortcode._key(code_expression text, index_collation oid, lower_collation oid)
RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN CASE WHEN lower_collation IS NULL THEN code_expression
              ELSE 'pg_catalog.lower(' || code_expression
                   || shortcode._collate(lower_collation) || ')'
         END || shortcode._collate(index_collation);
END $$;

-- The collation in which an index's expression takes lower(code), or NULL if it is anything else.
CREATE FUNCTION shortcode._lower_collation(expression text, code_column name, column_collation oid)
RETURNS oid LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  -- PostgreSQL prints, for example, lower(((code)::text COLLATE "C")).
  given text := translate(replace(expression, '::text', ''), '()', '');
  wanted text := 'lower' || translate(quote_ident(code_column), '()', '');
  rest text := substr(given, length(wanted) + 1);
BEGIN
  IF given = wanted THEN
    RETURN column_collation;
  ELSIF starts_with(given, wanted) AND rest ~ '^ COLLATE (\w+|"[^"]+")(\.(\w+|"[^"]+"))?$' THEN
    RETURN to_regcollation(substr(rest, length(' COLLATE ') + 1));
  END IF;
  RETURN NULL;
END $$;

-- For each length from min_length up, the ticket at which the next length starts. A length serves
-- tickets for max_fill of its codes, less the codes that the table had when it was last counted.
-- So a ticket's length is min_length + width_bucket(ticket, ends).
CREATE FUNCTION shortcode._length_ends(settings jsonb, max_length integer, counted_at bigint = 0,
                                       occupied bigint[] = '{}')
RETURNS bigint[] LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  out_of_reach CONSTANT numeric := 1e18;
  symbol_count numeric := length(shortcode._symbols(settings ->> 'alphabet'));
  max_fill numeric := settings -> 'max_fill';
  ticket numeric := counted_at;
  ends bigint[] := '{}';
BEGIN
  FOR size IN (settings -> 'min_length')::integer .. max_length - 1 LOOP
    ticket := ticket
      + greatest(floor(symbol_count ^ size * max_fill) - coalesce(occupied[size], 0), 0);
    EXIT WHEN ticket > out_of_reach;
    ends := ends || ticket::bigint;
  END LOOP;
  RETURN ends;
END $$;

-- A NOT NULL constraint that is NOT VALID sets attnotnull too, though old rows may hold NULL.
CREATE FUNCTION shortcode._may_be_null(target regclass, column_number smallint) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT NOT attnotnull OR EXISTS (
            SELECT FROM pg_constraint
            WHERE conrelid = target AND contype = 'n' AND conkey[1] = attnum AND NOT convalidated)
          FROM pg_attribute WHERE attrelid = target AND attnum = column_number);
END $$;

-- Checks the space against its table as that is now, and adds what the catalogs say. A space with
-- no URLs takes up a column named expires_at only for a caller that wants the expiry.
CREATE FUNCTION shortcode._inspect(INOUT space shortcode._space, wants_expiry boolean = false)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off AS $$
DECLARE
  ignores_case boolean := space.settings ->> 'ignore_case';  -- NULL if either index will do
  may_find_expiry boolean;
  attribute record;
  missing name[];
  code record;
  scope_number smallint;
  scope_may_be_null boolean;
  candidate record;
BEGIN
  PERFORM shortcode._check_stored_settings(space);
  space.url_column := space.settings ->> 'url_column';
  space.expiry_column := space.settings ->> 'expires_column';
  space.scope_column := space.settings ->> 'scope_column';
  space.index_id := NULL;
  may_find_expiry := NOT space.settings ? 'expires_column'
                     AND (wants_expiry OR space.url_column IS NOT NULL);
  missing := ARRAY[space.code_column, space.url_column, space.expiry_column, space.scope_column];

  FOR attribute IN
    SELECT attname, attnum, attcollation,
           coalesce(nullif(typbasetype, 0), atttypid) AS base_type,
           nullif(greatest(atttypmod, typtypmod), -1) - 4 AS width  -- of a varchar(n)
    FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
    WHERE attrelid = space.target AND attnum > 0 AND attname = ANY (missing || 'expires_at'::name)
  LOOP
    missing := array_remove(missing, attribute.attname);
    IF attribute.attname = space.code_column THEN
      code := attribute;
    ELSIF attribute.attname = space.scope_column THEN
      scope_number := attribute.attnum;
      scope_may_be_null := shortcode._may_be_null(space.target, scope_number);
    ELSIF may_find_expiry AND attribute.attname = 'expires_at' THEN
      space.expiry_column := attribute.attname;
    END IF;
    IF attribute.attname IN (space.code_column, space.url_column)
         AND attribute.base_type NOT IN ('text'::regtype, 'varchar'::regtype)
       OR attribute.attname = space.expiry_column
         AND attribute.base_type NOT IN ('timestamptz'::regtype, 'timestamp'::regtype,
                                         'date'::regtype) THEN
      RAISE 'column "%" of % has the wrong type', attribute.attname, space.target
        USING ERRCODE = 'datatype_mismatch',
              HINT = 'A code or a URL needs text or varchar. An expiry needs a timestamp or date.';
    END IF;
  END LOOP;
  missing := array_remove(missing, NULL);
  IF missing <> '{}' THEN
    RAISE 'column "%" of table % does not exist', missing[1], space.target
      USING ERRCODE = 'undefined_column',
            HINT = 'Name it with url_column, expires_column or scope_column.';
  END IF;
  space.max_length := least(
    (space.settings -> 'max_length')::integer,
    least(code.width, 255) - coalesce(shortcode._extra_size(space.settings ->> 'format'), 0));
  space.length_ends := shortcode._length_ends(space.settings, space.max_length, space.counted_at,
                                              space.occupied);

  -- A unique index on the code or on lower(code), and also on the scope if there is one. An
  -- expression has the column number 0. An index on the code itself is preferred.
  FOR candidate IN
    SELECT indexrelid, indkey, indcollation, pg_get_expr(indexprs, indrelid) AS expression,
           CASE WHEN indkey[0] = scope_number THEN 1 ELSE 0 END AS code_place
    FROM pg_index
    WHERE indrelid = space.target AND indisunique AND indisvalid AND indimmediate
      AND NOT indisexclusion AND indpred IS NULL AND indnkeyatts = 1 + num_nonnulls(scope_number)
      AND (scope_number IS NULL OR scope_number IN (indkey[0], indkey[1])
                                   AND (indnullsnotdistinct OR NOT scope_may_be_null))
  LOOP
    IF candidate.indkey[candidate.code_place] = code.attnum AND ignores_case IS NOT TRUE THEN
      space.lower_collation := NULL;
    ELSIF ignores_case IS NOT FALSE AND space.index_id IS NULL THEN
      space.lower_collation := shortcode._lower_collation(candidate.expression, space.code_column,
                                                          code.attcollation);
      CONTINUE WHEN space.lower_collation IS NULL;
    ELSE
      CONTINUE;
    END IF;
    space.index_id := candidate.indexrelid;
    space.index_collation := candidate.indcollation[candidate.code_place];
  END LOOP;
  IF space.index_id IS NULL THEN
    RAISE 'table % has no unique index on its codes', space.target
      USING ERRCODE = 'object_not_in_prerequisite_state',
            DETAIL = 'If they are unique only within another column, name it with scope_column.',
            HINT = format('Run: CREATE UNIQUE INDEX ON %s (%s%s)%s;', space.target,
              quote_ident(space.scope_column) || ', ',
              format(CASE WHEN ignores_case THEN 'lower(%I COLLATE "C")' ELSE '%I' END,
                     space.code_column),
              CASE WHEN scope_may_be_null THEN ' NULLS NOT DISTINCT' END);
  END IF;
END $$;
