
---- Knowing the caller
--
-- Whoever may fill a space's table must be able to move its counter and to renew its layout, and
-- nobody else. So the functions that do those things run with the installer's rights, and check
-- the caller's. Such a function cannot see who called it. But it takes a value of this domain, and
-- PostgreSQL checks a domain as the role that makes the value. The value also holds the time of its
-- statement, so one that is kept for later is of no use.

CREATE TYPE shortcode._role_at AS (role name, made_at timestamptz);

CREATE DOMAIN shortcode._caller AS shortcode._role_at
  CONSTRAINT is_me_now CHECK ((VALUE).role = current_user
                              AND (VALUE).made_at = statement_timestamp());

CREATE FUNCTION shortcode._me() RETURNS shortcode._caller VOLATILE
RETURN ROW(current_user, statement_timestamp())::shortcode._caller;

CREATE FUNCTION shortcode._deny(target regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'permission denied for table %', target USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE FUNCTION shortcode._may_fill(caller shortcode._caller, target regclass, code_column name)
RETURNS boolean STABLE
RETURN (caller).made_at = statement_timestamp()
   AND (has_any_column_privilege((caller).role, target, 'INSERT')
        OR has_column_privilege((caller).role, target, code_column, 'UPDATE'));

CREATE FUNCTION shortcode._locate_to_fill(caller shortcode._caller, space_name text,
                                          OUT space shortcode._space)
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET jit = off AS $$
BEGIN
  space := shortcode._locate(space_name);
  IF shortcode._may_fill(caller, space.target, space.code_column) IS NOT TRUE THEN
    PERFORM shortcode._deny(space.target);
  END IF;
END $$;
