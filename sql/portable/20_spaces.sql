---- Spaces. Each has a sequence that its code column owns, and that counts its codes.

CREATE TABLE shortcode.links (
  code text COLLATE "C" PRIMARY KEY,
  url text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT now(),
  expires_at timestamptz,
  reusable boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX links_lower_idx ON shortcode.links (lower(code COLLATE "C"));
CREATE SEQUENCE shortcode.links_code_seq OWNED BY shortcode.links.code;

CREATE VIEW shortcode._places AS
SELECT objid::regclass AS sequence, refobjid::regclass AS target, attname AS code_column,
       pg_has_role(relowner, 'USAGE') AS is_mine, relowner AS owner,
       CASE relkind WHEN 'r' THEN 'ONLY ' ELSE '' END || refobjid::regclass AS source
FROM pg_depend JOIN pg_sequence ON seqrelid = objid JOIN pg_class ON pg_class.oid = refobjid
JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
WHERE classid = 'pg_class'::regclass AND refclassid = classid AND deptype = 'a'
  AND relkind IN ('r', 'p') AND relpersistence <> 't';

CREATE TABLE shortcode._settings (
  name text COLLATE "C" PRIMARY KEY,
  sequence regclass NOT NULL,
  settings jsonb NOT NULL,
  fragments jsonb,                       -- the _index_of a blocked list that is not the default
  counted_at bigint NOT NULL DEFAULT 0,  -- the counter when the table's codes were counted
  occupied bigint[] NOT NULL DEFAULT '{}'  -- that count, by length
);

-- A schema-only dump has no rows, so a space is also in the comment on its sequence. That counts
-- only where there is no row, and for "links" only with the rights of the built-in table's owner.
CREATE FUNCTION shortcode._locate(space text, OUT stored shortcode._settings)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  claims regclass[];
BEGIN
  SELECT s.* INTO stored FROM shortcode._settings AS s JOIN shortcode._places USING (sequence)
  WHERE name = space;
  IF FOUND THEN RETURN; END IF;
  claims := ARRAY(
    SELECT sequence FROM pg_description JOIN shortcode._places ON sequence = objoid
    WHERE objoid >= 16384 AND classoid = 'pg_class'::regclass
      AND starts_with(description, format('shortcode space {%s:', to_json(space)))
      AND (space <> 'links' OR pg_relation_size('shortcode.links') = 0 AND pg_has_role(
        owner, (SELECT relowner FROM pg_class WHERE oid = 'shortcode.links'::regclass), 'USAGE')));
  IF cardinality(claims) > 1 THEN
    RAISE 'the sequences % all claim space "%"', claims, space USING ERRCODE = '55000',
      HINT = 'Remove the comment on the wrong one.';
  ELSIF cardinality(claims) = 1 THEN
    SELECT space, claims[1], substr(obj_description(claims[1], 'pg_class'), 17)::jsonb -> space,
           NULL, 0, '{}' INTO stored;
  ELSIF space = 'links' THEN
    SELECT space, 'shortcode.links_code_seq'::regclass, shortcode._defaults()
           || '{"ignore_case": true, "expires_column": "expires_at"}', NULL, 0, '{}' INTO stored;
  END IF;
END $$;

-- A row needs the rights of the owners of its table, and of the table that has its name now.
CREATE FUNCTION shortcode._may_write(space text, counter regclass) RETURNS boolean STABLE RETURN (
  SELECT bool_and(is_mine) IS NOT FALSE FROM shortcode._places
  WHERE sequence IN (counter, (SELECT sequence FROM shortcode._locate(space)))
     OR space = 'links' AND target = 'shortcode.links'::regclass);
ALTER TABLE shortcode._settings ENABLE ROW LEVEL SECURITY;
CREATE POLICY anyone_reads ON shortcode._settings FOR SELECT USING (true);
CREATE POLICY owners_write ON shortcode._settings USING (shortcode._may_write(name, sequence));

CREATE FUNCTION shortcode._list(jsonb) RETURNS text[] IMMUTABLE STRICT
  RETURN ARRAY(SELECT jsonb_array_elements_text($1));

CREATE FUNCTION shortcode._collate(id oid) RETURNS text STABLE RETURN
  ' COLLATE ' || replace((pg_identify_object('pg_collation'::regclass, id, 0)).identity, '%', '%%');

-- A space with what the catalogs say of its table. source and key are parts of statements.
CREATE TYPE shortcode._space AS (
  name text, sequence regclass, settings jsonb, fragments jsonb, counted_at bigint,
  occupied bigint[], target regclass, code name, url name, expiry name, scope name,
  max_length integer, ignore_case boolean, source text, key text, path text);

CREATE FUNCTION shortcode._inspect(stored shortcode._settings, path text) RETURNS shortcode._space
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  s shortcode._space;
  c record;
  column_name text;
BEGIN
  SELECT stored.*, target, code_column, stored.settings ->> 'url_column',
         stored.settings ->> 'expires_column', stored.settings ->> 'scope_column',
         stored.settings ->> 'max_length', stored.settings ->> 'ignore_case', source, NULL, path
  INTO s FROM shortcode._places WHERE sequence = stored.sequence;
  IF s.fragments IS NULL AND s.settings ? 'blocked' THEN
    s.fragments := shortcode._index_of(shortcode._list(s.settings -> 'blocked'));
  END IF;

  SELECT jsonb_object_agg(attname, coalesce(nullif(typbasetype, 0), atttypid)::regtype) AS types,
    min(nullif(greatest(atttypmod, typtypmod), -1) - 4) FILTER (WHERE attname = s.code) AS width,
    min(attnum) FILTER (WHERE attname = s.code) AS code,
    min(attnum) FILTER (WHERE attname = s.scope) AS scope,
    bool_or(attnotnull) FILTER (WHERE attname = s.scope) AS needs_scope
  INTO c FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  WHERE attrelid = s.target AND attnum > 0
    AND attname IN (s.code, s.url, s.expiry, s.scope, 'expires_at');
  s.max_length := least(s.max_length, c.width);
  IF NOT s.settings ? 'expires_column' AND s.url IS NOT NULL AND c.types ? 'expires_at' THEN
    s.expiry := 'expires_at';
  END IF;
  FOREACH column_name IN ARRAY ARRAY[s.code, s.url, s.expiry, s.scope] LOOP
    IF NOT c.types ? column_name THEN
      RAISE 'column "%" of table % does not exist', column_name, s.target USING ERRCODE = '42703',
        HINT = 'Name it with url_column, expires_column or scope_column.';
    ELSIF column_name IN (s.code, s.url) AND c.types ->> column_name !~ '^(text|character varying)$'
       OR column_name = s.expiry AND c.types ->> column_name !~ '^(date$|timestamp)' THEN
      RAISE 'column "%" of % has the wrong type', column_name, s.target USING ERRCODE = '42804';
    END IF;
  END LOOP;

  -- A unique index on the code or on lower(code), and on the scope if there is one. A lookup can
  -- use it only with its collations.
  SELECT CASE WHEN indkey[i] <> 0 THEN '%s' ELSE format('pg_catalog.lower(%%s%s)',
           shortcode._collate(split_part(split_part(indexprs, 'inputcollid ', 2), ' ', 1)::oid))
         END || shortcode._collate(indcollation[i]), indkey[i] = 0
  INTO s.key, s.ignore_case FROM pg_index, (VALUES (0), (1)) AS places (i)
  WHERE indrelid = s.target AND indisunique AND indisvalid AND indimmediate AND indpred IS NULL
    AND indnkeyatts = 1 + num_nonnulls(s.scope) AND i < indnkeyatts
    AND (s.scope IS NULL OR indkey[1 - i] = c.scope AND (c.needs_scope OR indnullsnotdistinct))
    AND CASE WHEN indkey[i] <> 0 THEN indkey[i] = c.code AND s.ignore_case IS NOT TRUE
        ELSE s.ignore_case IS NOT FALSE AND 'lower' || translate(quote_ident(s.code), '()', '')
          = regexp_replace(pg_get_expr(indexprs, indrelid), '::text|[()]| COLLATE \S+', '', 'g') END
  ORDER BY 2 LIMIT 1;
  IF FOUND THEN RETURN s; END IF;
  RAISE 'table % has no unique index on its codes', s.target USING ERRCODE = '55000',
    DETAIL = 'If they are unique only within another column, name it with scope_column.',
    HINT = format('Run: CREATE UNIQUE INDEX ON %s (%s%s)%s;', s.target,
      quote_ident(s.scope) || ', ', format(CASE WHEN s.settings @> '{"ignore_case": true}'
                                           THEN 'lower(%I COLLATE "C")' ELSE '%I' END, s.code),
      CASE WHEN NOT c.needs_scope THEN ' NULLS NOT DISTINCT' END);
END $$;

-- Every call starts here, so its catalog queries are planned once, and by index.
CREATE FUNCTION shortcode._open(space text, rights text[], OUT s shortcode._space,
  path text = current_setting('search_path')) LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
DECLARE
  stored shortcode._settings := shortcode._locate(shortcode._required(space, 'space'));
BEGIN
  IF stored.name IS NULL THEN
    RAISE 'space "%" does not exist', left(space, 63) USING ERRCODE = '42704';
  END IF;
  s := shortcode._inspect(stored, path);
  PERFORM shortcode._fail('42501', format('permission denied for table %s', s.target))
  FROM unnest(rights) AS needed WHERE NOT has_column_privilege(s.target, s.code, needed);
END $$;

-- Triggers and policies expect the caller's search_path, so the statement qualifies every name.
CREATE FUNCTION shortcode._run(s shortcode._space, statement text, VARIADIC arguments text[],
  OUT result text[]) LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  PERFORM pg_catalog.set_config('search_path', s.path, true);
  EXECUTE statement INTO result USING arguments;
END $$;

