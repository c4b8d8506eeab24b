
---- Rights

-- Changing a row needs the rights of the owner of its table, and also those of the owner of the
-- space that has its name now.
CREATE FUNCTION shortcode._may_change(space_name text, counter regclass) RETURNS boolean
STABLE SET search_path = pg_catalog, pg_temp
RETURN NOT EXISTS (
  SELECT FROM shortcode._places
  WHERE NOT pg_has_role(owner, 'USAGE')
    AND (sequence IN (counter, (SELECT sequence FROM shortcode._locate(space_name)))
         OR space_name = 'links' AND target = 'shortcode.links'::regclass));

-- A row names a counter that exists, and the truth about it. One that does not exist yet could
-- become another role's. Whoever changes a row must clear its layout, which only _remember can set.
CREATE FUNCTION shortcode._may_store(stored shortcode._settings) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN shortcode._may_change(stored.name, stored.sequence_id) AND stored.layout IS NULL
     AND (stored.sequence = '-' AND stored.sequence_id IS NULL OR EXISTS (
       SELECT FROM shortcode._places
       WHERE sequence = stored.sequence_id AND target = stored.table_id
         AND shortcode._qualified_name(sequence) = stored.sequence
         AND pg_get_userbyid(owner) = stored.owner AND shortcode._id_source() = stored.ids_from));
END $$;

ALTER TABLE shortcode._settings ENABLE ROW LEVEL SECURITY;
CREATE POLICY anyone_reads ON shortcode._settings FOR SELECT USING (true);
CREATE POLICY owners_insert ON shortcode._settings FOR INSERT
  WITH CHECK (shortcode._may_store(_settings));
CREATE POLICY owners_update ON shortcode._settings FOR UPDATE
  USING (shortcode._may_change(name, NULL)) WITH CHECK (shortcode._may_store(_settings));

-- A right to write the whole table would also allow LOCK TABLE, which would stop every call. Rights
-- on its columns do not.
GRANT SELECT,
  INSERT (name, sequence, settings, fragments, counted_at, occupied, table_names, owner,
          sequence_id, table_id, ids_from),
  UPDATE (name, sequence, settings, fragments, counted_at, occupied, table_names, owner,
          sequence_id, table_id, ids_from, layout)
  ON shortcode._settings TO PUBLIC;

FOR item IN
  SELECT oid::regclass::text AS name, relacl, relowner FROM pg_class
  WHERE relnamespace = 'shortcode'::regnamespace AND relkind = 'v' AND starts_with(relname, '_')
LOOP
  PERFORM shortcode._revoke_all(item.name, item.relacl, item.relowner);
  EXECUTE format('GRANT SELECT ON %s TO PUBLIC', item.name);
END LOOP;

-- The internal functions run with their caller's rights, so every caller needs them.
FOR statement IN
  SELECT format('GRANT EXECUTE ON FUNCTION %s TO PUBLIC', oid::regprocedure) FROM pg_proc
  WHERE pronamespace = 'shortcode'::regnamespace AND starts_with(proname, '_')
LOOP
  EXECUTE statement;
END LOOP;
