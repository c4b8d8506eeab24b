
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
    RAISE 'an UPDATE cannot erase the code in column "%" of table %', space.code_column, space.target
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
CREATE FUNCTION shortcode._has_plain_url(space shortcode._space, url text) RETURNS boolean IMMUTABLE
RETURN (space).url_column IS NULL OR shortcode._is_plainly_allowed(url, (space).settings -> 'schemes');

CREATE OR REPLACE FUNCTION shortcode._guard() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  space shortcode._space := shortcode._recall(TG_ARGV[0]);
  is_insert boolean := TG_OP OPERATOR(pg_catalog.=) 'INSERT';
  fields pg_catalog.jsonb := pg_catalog.to_jsonb(NEW);
  code pg_catalog.text;
  url pg_catalog.text;
  changes pg_catalog.jsonb := '{}';
  facts integer[];
BEGIN
  IF NOT shortcode._is_table_of(space, TG_RELID) THEN
    IF is_insert AND shortcode._is_being_restored(current_user, TG_RELID,
                                                  pg_catalog.current_setting('search_path')) THEN
      RETURN NEW;
    END IF;
    space := shortcode._space_of_trigger(TG_ARGV[0], TG_RELID, TG_NAME, true, NOT is_insert);
    IF space.name IS NULL THEN
      RETURN NEW;
    END IF;
    space.caller_path := pg_catalog.current_setting('search_path');
  END IF;

  code := fields OPERATOR(pg_catalog.->>) space.code_column;
  url := fields OPERATOR(pg_catalog.->>) space.url_column;
  IF NOT is_insert OR code OPERATOR(pg_catalog.<>) '' THEN
    IF shortcode._has_plain_url(space, url) AND shortcode._is_ordinary_code(code, space.settings) THEN
      RETURN NEW;
    END IF;
    changes := shortcode._check_row(space, fields, pg_catalog.to_jsonb(OLD), TG_RELID);
  ELSE
    -- Readers need the whole layout to hold, and only a writer can renew it.
    facts := ARRAY(SELECT * FROM shortcode._column_facts(space.target));
    IF facts OPERATOR(pg_catalog.<>) space.column_facts THEN
      space := shortcode._open_afresh(space.name, true);
      space.caller_path := pg_catalog.current_setting('search_path');
    END IF;
    IF shortcode._has_plain_url(space, url) IS NOT TRUE THEN
      changes := shortcode._check_row(space, fields, NULL, TG_RELID);
    END IF;
    changes := changes OPERATOR(pg_catalog.||) pg_catalog.jsonb_build_object(space.code_column,
      shortcode._free_code(space, CASE WHEN space.scope_column IS NOT NULL THEN shortcode._scope_of(
        space, fields OPERATOR(pg_catalog.->>) space.scope_column, may_be_junk => false) END));
  END IF;
  -- Outside a subquery, the call would keep the row's type as it was earlier in the transaction.
  RETURN (SELECT pg_catalog.jsonb_populate_record(NEW, changes));
END $$;
