
---- Rights

-- Changing a row needs the rights of the owner of its table, and also those of the owner of the
-- space that has its name now.
CREATE FUNCTION shortcode._may_change(space_name text, counter regclass) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN NOT EXISTS (
    SELECT FROM shortcode._places
    WHERE NOT pg_has_role(owner, 'USAGE')
      AND sequence IN (counter, (SELECT sequence FROM shortcode._locate(space_name))))
  AND (space_name <> 'links' OR pg_has_role(shortcode._keeper_of_links(), 'USAGE')
       OR shortcode._built_in_table() IS NULL AND (shortcode._locate(space_name)).name IS NOT NULL);

-- A row names a counter that exists and that no other row has, and the truth about it. One that
-- does not exist yet could become another role's. Whoever changes a row must clear its layout,
-- which only the installer can set. It is VOLATILE in order to see the earlier rows of its own
-- statement.
CREATE FUNCTION shortcode._may_store(stored shortcode._settings, may_be_dropped boolean)
RETURNS boolean LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._may_change(stored.name, stored.sequence_id) AND stored.layout IS NULL
     AND (may_be_dropped AND stored.sequence = '-' AND stored.sequence_id IS NULL
            AND stored.settings = '{}'
          OR EXISTS (
            SELECT FROM shortcode._places
            WHERE sequence = stored.sequence_id AND target = stored.table_id
              AND shortcode._qualified_name(sequence) = stored.sequence
              AND pg_get_userbyid(owner) = stored.owner
              AND shortcode._id_source() = stored.ids_from)
            AND NOT EXISTS (
              SELECT FROM shortcode._settings
              WHERE sequence_id = stored.sequence_id AND ids_from = stored.ids_from
                AND name <> stored.name));
END $$;

ALTER TABLE shortcode._settings ENABLE ROW LEVEL SECURITY;
CREATE POLICY anyone_reads ON shortcode._settings FOR SELECT USING (true);
CREATE POLICY owners_insert ON shortcode._settings FOR INSERT
  WITH CHECK (shortcode._may_store(_settings, false));
CREATE POLICY owners_update ON shortcode._settings FOR UPDATE
  USING (shortcode._may_change(name, NULL)) WITH CHECK (shortcode._may_store(_settings, true));

-- A right to write the whole table would also allow LOCK TABLE, which would stop every call. Rights
-- on its columns do not.
GRANT SELECT,
  INSERT (name, sequence, settings, fragments, counted_at, occupied, table_names, owner,
          sequence_id, table_id, ids_from),
  UPDATE (name, sequence, settings, fragments, counted_at, occupied, table_names, owner,
          sequence_id, table_id, ids_from, layout)
  ON shortcode._settings TO PUBLIC;

PERFORM shortcode._revoke_all('shortcode._history', relacl, relowner)
FROM pg_class WHERE oid = 'shortcode._history'::regclass;

FOR item IN
  SELECT oid::regclass::text AS name, relacl, relowner FROM pg_class
  WHERE relnamespace = 'shortcode'::regnamespace AND relkind = 'v' AND starts_with(relname, '_')
LOOP
  PERFORM shortcode._revoke_all(item.name, item.relacl, item.relowner);
  EXECUTE format('GRANT SELECT ON %s TO PUBLIC', item.name);
END LOOP;

-- Nobody else may build on this domain, since ALTER TYPE could then make a value that skips its
-- check.
PERFORM shortcode._revoke_all('DOMAIN shortcode._caller', typacl, typowner)
FROM pg_type WHERE oid = 'shortcode._caller'::regtype;

-- The internal functions run with their caller's rights, so every caller needs them.
FOR statement IN
  SELECT format('GRANT EXECUTE ON FUNCTION %s TO PUBLIC', oid::regprocedure) FROM pg_proc
  WHERE pronamespace = 'shortcode'::regnamespace AND starts_with(proname, '_')
LOOP
  EXECUTE statement;
END LOOP;
