
---- Reading the catalogs about a space's table
--
-- The installer runs these for any role's table, so they evaluate nothing that a user wrote.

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
  parts name[];
BEGIN
  IF given = wanted THEN
    RETURN column_collation;
  ELSIF starts_with(given, wanted) AND rest ~ '^ COLLATE (\w+|"[^"]+")(\.(\w+|"[^"]+"))?$' THEN
    -- to_regcollation would need a right on the collation's schema.
    parts := 'pg_catalog'::name || parse_ident(substr(rest, length(' COLLATE ') + 1))::name[];
    RETURN (SELECT pg_collation.oid FROM pg_collation
            JOIN pg_namespace ON pg_namespace.oid = collnamespace
            WHERE nspname = parts[cardinality(parts) - 1] AND collname = parts[cardinality(parts)]
              AND collencoding IN (-1, pg_char_to_encoding('UTF8')));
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

CREATE FUNCTION shortcode._type_name(type_id oid) RETURNS text
STABLE SET search_path = pg_catalog, pg_temp
RETURN (SELECT schema || '.' || name FROM pg_identify_object('pg_type'::regclass, type_id, 0));

-- The type under all its domains.
CREATE FUNCTION shortcode._base_type(INOUT type_id oid)
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  below oid := type_id;
BEGIN
  WHILE below <> 0 LOOP
    type_id := below;
    SELECT typbasetype INTO below FROM pg_type WHERE oid = type_id;
  END LOOP;
END $$;

-- The equality of a base type's default index, or NULL if it has none of its own.
CREATE FUNCTION shortcode._equality(type_id oid) RETURNS text
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (
    SELECT format('OPERATOR(%s.=)', opcnamespace::regnamespace)
    FROM pg_type, pg_opclass JOIN pg_am ON pg_am.oid = opcmethod
    WHERE pg_type.oid = type_id AND opcdefault AND amname = 'btree'
      AND opcintype = CASE WHEN typtype = 'e' THEN 'anyenum'::regtype
                           WHEN type_id = 'varchar'::regtype THEN 'text'::regtype ELSE type_id END);
END $$;

-- The most symbols that a code in this column can have.
CREATE FUNCTION shortcode._room(target regclass, code_column name, settings jsonb) RETURNS integer
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN (SELECT least(nullif(greatest(atttypmod, typtypmod), -1) - 4, 255)
                 - coalesce(shortcode._extra_size(settings ->> 'format'), 0)
          FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
          WHERE attrelid = target AND attname = code_column);
END $$;

-- Numbers that change when a column is added, dropped, renamed or given another type. Statements
-- name the types that are not built in, so their names count too.
CREATE FUNCTION shortcode._column_facts(target oid) RETURNS TABLE (facts integer[]) STABLE
BEGIN ATOMIC
  SELECT ARRAY[hashname(attname), attnotnull::integer,
               CASE WHEN atttypid < 16384::oid THEN atttypid::integer
                    ELSE hashtext(shortcode._type_name(atttypid)) END]
  FROM pg_attribute WHERE attrelid = target AND attnum > 0::smallint ORDER BY attnum;
END;

CREATE FUNCTION shortcode._is_partitioned_by_code(space shortcode._space) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN EXISTS (
  SELECT FROM pg_partition_tree(space.target)
  JOIN pg_partitioned_table ON partrelid = relid
  JOIN pg_attribute ON attrelid = relid AND attnum = ANY (partattrs)
  WHERE attname = space.code_column);
