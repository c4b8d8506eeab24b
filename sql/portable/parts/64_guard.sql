
---- The guard: a trigger that fills in and checks the rows that applications write themselves

-- Checks a row's URL and code, and gives the fields to change. A value that stays as it is gets no
-- check, so that rows from before the guard stay editable.
CREATE FUNCTION shortcode._check_row(space shortcode._space, new_fields jsonb, old_fields jsonb,
                                     fired_on regclass, OUT changes jsonb)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  url text := new_fields ->> space.url_column;
  code text := new_fields ->> space.code_column;
  old_code text := old_fields ->> space.code_column;
BEGIN
  changes := '{}';
  -- An import may have kept codes that the guard would refuse.
  IF old_fields IS NULL AND code <> ''
     AND shortcode._is_loading_a_dump(current_user, fired_on, space.caller_path) THEN
    RETURN;
  ELSIF NOT new_fields ? space.url_column THEN
    PERFORM shortcode._inspect(space);
  ELSIF code IS NULL AND old_code IS NOT NULL
        AND (space.url_column IS NOT NULL OR space.settings @> '{"aliases": false}') THEN
    RAISE 'an UPDATE cannot erase the code in column "%" of table %',
      space.code_column, space.target
      USING ERRCODE = 'not_null_violation',
            HINT = 'Read the code back after the INSERT, so that saving the row again keeps it.';
  END IF;
  IF url IS NOT NULL AND url IS DISTINCT FROM old_fields ->> space.url_column THEN
    changes := jsonb_build_object(space.url_column,
                                  shortcode._check_url(url, space.settings -> 'schemes'));
  END IF;
  IF code IS DISTINCT FROM coalesce(old_code, CASE WHEN old_fields IS NULL THEN '' END)
     AND code IS NOT NULL THEN
    PERFORM shortcode._check_alias(space, code);
  END IF;
END $$;

-- Whether the URL of a row needs no closer look.
CREATE FUNCTION shortcode._has_plain_url(fields jsonb, url_column text, settings jsonb)
RETURNS boolean IMMUTABLE
RETURN url_column IS NULL
    OR shortcode._is_plainly_allowed(fields ->> url_column, settings -> 'schemes');

CREATE OR REPLACE FUNCTION shortcode._guard() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  fields pg_catalog.jsonb;
  known pg_catalog.record;
  code pg_catalog.text;
  space shortcode._space;
  scope shortcode._scope;
  changes pg_catalog.jsonb;
BEGIN
  IF shortcode._is_vouched_for(current_user, TG_ARGV[0], TG_RELID, TG_OP) THEN
    RETURN NEW;
  END IF;
  fields := pg_catalog.to_jsonb(NEW);

  -- Most rows that come with a code are plainly fine, and that takes only a glance at the space.
  SELECT settings, layout, table_id, sequence_id, table_names INTO known FROM shortcode._settings
  WHERE name OPERATOR(pg_catalog.=) TG_ARGV[0];
  code := fields OPERATOR(pg_catalog.->>) (known.layout).code_column;
  IF code IS NOT NULL THEN
    IF shortcode._is_ordinary_code(code, known.settings)
       AND shortcode._has_plain_url(fields, (known.layout).url_column, known.settings)
       AND shortcode._is_table_of(known.table_id, TG_RELID)
       AND shortcode._holds(known.layout, known.table_id, known.sequence_id, known.table_names) THEN
      RETURN NEW;
    END IF;
  END IF;

  -- Readers need the whole layout to hold, and only a writer can renew it.
  SELECT * INTO space FROM shortcode._remembered
  WHERE name OPERATOR(pg_catalog.=) TG_ARGV[0] AND shortcode._is_table_of(table_id, TG_RELID)
    AND column_facts OPERATOR(pg_catalog.=)
        ARRAY(SELECT facts FROM shortcode._column_facts(table_id));
  IF NOT FOUND THEN
    IF TG_OP OPERATOR(pg_catalog.=) 'INSERT' AND shortcode._is_being_restored(
         current_user, TG_RELID, pg_catalog.current_setting('search_path')) THEN
      RETURN NEW;
    END IF;
    space := shortcode._space_of_trigger(TG_ARGV[0], TG_RELID, TG_NAME, true,
                                         TG_OP OPERATOR(pg_catalog.<>) 'INSERT');
    IF space.name IS NULL THEN
      RETURN NEW;
    END IF;
    space.caller_path := pg_catalog.current_setting('search_path');
    code := fields OPERATOR(pg_catalog.->>) space.code_column;
  END IF;

  IF TG_OP OPERATOR(pg_catalog.<>) 'INSERT' OR code OPERATOR(pg_catalog.<>) '' THEN
    changes := shortcode._check_row(space, fields, pg_catalog.to_jsonb(OLD), TG_RELID);
  ELSE
    IF space.scope_column IS NOT NULL THEN
      scope := shortcode._scope_of(space, fields OPERATOR(pg_catalog.->>) space.scope_column,
                                   may_be_junk => false);
    END IF;
    changes := CASE WHEN shortcode._has_plain_url(fields, space.url_column, space.settings)
                    THEN '{}'
                    ELSE shortcode._check_row(space, fields, NULL, TG_RELID) END
      OPERATOR(pg_catalog.||) pg_catalog.jsonb_build_object(space.code_column,
                                                            shortcode._early_code(space, scope));
  END IF;
  -- Outside a subquery, the call would keep the row's type as it was earlier in the transaction.
  RETURN (SELECT pg_catalog.jsonb_populate_record(NEW, changes));
END $$;
