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
       pg_has_role(relowner, 'USAGE') AS is_mine, relowner AS owner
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
ALTER TABLE shortcode._settings ENABLE ROW LEVEL SECURITY;
CREATE POLICY anyone_reads ON shortcode._settings FOR SELECT USING (true);
CREATE POLICY the_owner_writes ON shortcode._settings USING (
  NOT EXISTS (SELECT FROM shortcode._places AS p WHERE p.sequence = _settings.sequence AND NOT is_mine)
  AND (name <> 'links'
       OR (SELECT is_mine FROM shortcode._places WHERE target = 'shortcode.links'::regclass)));

-- A schema-only dump has no rows, so a space is also in the comment on its sequence. That counts
-- only where there is no row, and for "links" only if the built-in table's owner could have made it.
CREATE FUNCTION shortcode._locate(space text) RETURNS shortcode._settings
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  found_space shortcode._settings;
  claims regclass[];
BEGIN
  SELECT s.* INTO found_space FROM shortcode._settings AS s JOIN shortcode._places USING (sequence)
  WHERE name = space;
  IF FOUND THEN RETURN found_space; END IF;
  claims := ARRAY(
    SELECT sequence FROM pg_description JOIN shortcode._places ON sequence = objoid
    WHERE objoid >= 16384 AND classoid = 'pg_class'::regclass
      AND starts_with(description, format('shortcode space {%s:', to_json(space)))
      AND (space <> 'links' OR pg_relation_size('shortcode.links') = 0 AND pg_has_role(
        owner, (SELECT relowner FROM pg_class WHERE oid = 'shortcode.links'::regclass), 'USAGE')));
  IF cardinality(claims) > 1 THEN
    PERFORM shortcode._fail('55000', format('the sequences %s all claim space "%s"', claims, space),
                            'Remove the comment on the wrong one.');
  ELSIF cardinality(claims) = 1 THEN
    found_space := (space, claims[1], substr(obj_description(claims[1], 'pg_class'), 17)::jsonb -> space,
                    NULL::jsonb, 0::bigint, '{}'::bigint[]);
  ELSIF space = 'links' THEN
    found_space := (space, 'shortcode.links_code_seq'::regclass,
                    shortcode._defaults() || '{"ignore_case": true, "expires_column": "expires_at"}',
                    NULL::jsonb, 0::bigint, '{}'::bigint[]);
  END IF;
  RETURN found_space;
END $$;

CREATE FUNCTION shortcode._list(jsonb) RETURNS text[] IMMUTABLE STRICT
  RETURN ARRAY(SELECT jsonb_array_elements_text($1));

-- A space with what the catalogs say of its table. source and key are parts of statements.
CREATE TYPE shortcode._space AS (
  name text, sequence regclass, settings jsonb, fragments jsonb, counted_at bigint, occupied bigint[],
  target regclass, code name, url name, expiry name, scope name, max_length integer,
  ignore_case boolean, can_skip boolean, path text, source text, key text);

CREATE FUNCTION shortcode._inspect(stored shortcode._settings, path text) RETURNS shortcode._space
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  s shortcode._space;
  types jsonb;
  column_name text;
BEGIN
  SELECT stored.*, target, code_column, stored.settings ->> 'url_column',
         stored.settings ->> 'expires_column', stored.settings ->> 'scope_column'
  INTO s FROM shortcode._places WHERE sequence = stored.sequence;
  s.path := path;
  s.fragments := coalesce(s.fragments, CASE WHEN s.settings ? 'blocked'
                          THEN shortcode._index_of(shortcode._list(s.settings -> 'blocked')) END);

  SELECT jsonb_object_agg(attname, format_type(coalesce(nullif(typbasetype, 0), atttypid), NULL)),
         least((s.settings ->> 'max_length')::integer,
               min(nullif(greatest(atttypmod, typtypmod), -1) - 4) FILTER (WHERE attname = s.code))
  INTO types, s.max_length FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
  WHERE attrelid = s.target AND attname IN (s.code, s.url, s.expiry, s.scope, 'expires_at');
  IF NOT s.settings ? 'expires_column' AND s.url IS NOT NULL AND types ? 'expires_at' THEN
    s.expiry := 'expires_at';
  END IF;
  FOREACH column_name IN ARRAY ARRAY[s.code, s.url, s.expiry, s.scope] LOOP
    IF NOT types ? column_name THEN
      PERFORM shortcode._fail('42703', format('column "%s" of table %s does not exist', column_name, s.target),
                              'Name it with url_column, expires_column or scope_column.');
    ELSIF column_name IN (s.code, s.url) AND types ->> column_name NOT IN ('text', 'character varying')
       OR column_name = s.expiry AND types ->> column_name !~ '^(date$|timestamp)' THEN
      PERFORM shortcode._fail('42804', format('column "%s" of table %s cannot have type %s',
                                              column_name, s.target, types ->> column_name));
    END IF;
  END LOOP;

  -- A unique index on the code or on lower(code), and on the scope if there is one.
  SELECT CASE WHEN lowering IS NULL THEN '%s' ELSE 'pg_catalog.lower(%s' || lowering || ')' END,
         lowering IS NOT NULL
  INTO s.key, s.ignore_case
  FROM pg_index, generate_series(0, indnkeyatts - 1) AS i,
    translate(replace(pg_get_indexdef(indexrelid, i + 1, false), '::text', ''), '()', '') AS part,
    translate(quote_ident(s.code), '()', '') AS code,
    LATERAL (SELECT CASE part WHEN 'lower' || code THEN ''
               WHEN 'lower' || code || ' COLLATE "C"' THEN ' COLLATE pg_catalog."C"' END
             WHERE indkey[i] = 0 UNION ALL SELECT NULL WHERE indkey[i] <> 0 AND part = code) AS l (lowering)
  WHERE indrelid = s.target AND indisunique AND indisvalid AND indimmediate AND indpred IS NULL
    AND (indkey[i] <> 0 OR lowering IS NOT NULL)
    AND (lowering IS NOT NULL) = coalesce((s.settings ->> 'ignore_case')::boolean, lowering IS NOT NULL)
    AND indnkeyatts = 1 + num_nonnulls(s.scope) AND (s.scope IS NULL OR EXISTS (
      SELECT FROM pg_attribute WHERE attrelid = s.target AND attname = s.scope
        AND attnum = indkey[1 - i] AND (attnotnull OR indnullsnotdistinct)))
  ORDER BY 2 LIMIT 1;
  IF NOT FOUND THEN
    PERFORM shortcode._fail('55000', format('table %s has no unique index on its codes', s.target),
      format('If they are unique only within another column, name it with scope_column. Or run: '
             'CREATE UNIQUE INDEX ON %s (%s%s) NULLS NOT DISTINCT;', s.target, quote_ident(s.scope) || ', ',
             format(CASE WHEN s.settings ->> 'ignore_case' = 'true' THEN 'lower(%I COLLATE "C")'
                    ELSE '%I' END, s.code)));
  END IF;

  -- ON CONFLICT is refused with a rule or a deferrable index.
  SELECT CASE relkind WHEN 'r' THEN 'ONLY ' ELSE '' END || s.target, NOT relhasrules
         AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = s.target AND NOT indimmediate)
  INTO s.source, s.can_skip FROM pg_class WHERE oid = s.target;
  RETURN s;
END $$;

CREATE FUNCTION shortcode._open(space text, rights text[], path text = current_setting('search_path'))
RETURNS shortcode._space LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  stored shortcode._settings := shortcode._locate(shortcode._required(space, 'space'));
  s shortcode._space;
  needed text;
BEGIN
  IF stored.name IS NULL THEN
    PERFORM shortcode._fail('42704', format('space "%s" does not exist', left(space, 63)),
                            'The view shortcode.spaces lists those that do.');
  END IF;
  s := shortcode._inspect(stored, path);
  FOREACH needed IN ARRAY rights LOOP
    CONTINUE WHEN has_column_privilege(s.target, s.code, needed);
    PERFORM shortcode._fail('42501', format('permission denied for table %s', s.target),
                            format('Space "%s" needs %s on it for this.', space, needed));
  END LOOP;
  RETURN s;
END $$;

-- Triggers and policies expect the caller's search_path, so every name in the statement is qualified.
CREATE FUNCTION shortcode._run(s shortcode._space, statement text, VARIADIC arguments text[])
RETURNS text[] LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  result text[];
BEGIN
  PERFORM pg_catalog.set_config('search_path', s.path, true);
  EXECUTE statement INTO result USING arguments;
  RETURN result;
END $$;

