
---- Knowing the caller
--
-- Whoever may fill a space's table must be able to move its counter and to renew its layout, and
-- nobody else. So the functions that do those things run with the installer's rights, and check
-- the caller's. Such a function cannot see who called it. But it takes a value of this domain, and
-- PostgreSQL checks a domain as the role that makes the value. The value also holds the time of its
-- statement, so one that is kept for later is of no use.

-- Eight bytes of time, and then the name of the role. It is no composite type, because PL/pgSQL
-- would check that again, as the installer.
CREATE DOMAIN shortcode._caller AS bytea CONSTRAINT is_me_now
  CHECK (VALUE = timestamptz_send(statement_timestamp()) || convert_to(current_user, 'UTF8'));

CREATE FUNCTION shortcode._me() RETURNS shortcode._caller VOLATILE
RETURN (timestamptz_send(statement_timestamp())
        || convert_to(current_user, 'UTF8'))::shortcode._caller;

-- The caller's role, or NULL if the value is from another statement.
CREATE FUNCTION shortcode._role_of(caller bytea) RETURNS name STABLE
RETURN CASE WHEN substr(caller, 1, 8) = timestamptz_send(statement_timestamp())
            THEN convert_from(substr(caller, 9), 'UTF8')::name END;

-- The session's role, outside any SECURITY DEFINER function. A trigger cannot be told its caller.
CREATE FUNCTION shortcode._outer_role() RETURNS name STABLE
RETURN coalesce(nullif(current_setting('role'), 'none')::name, session_user);

CREATE FUNCTION shortcode._deny(target regclass) RETURNS boolean
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RAISE 'permission denied for table %', target USING ERRCODE = 'insufficient_privilege';
END $$;

CREATE FUNCTION shortcode._may_fill(role name, target regclass, code_column name)
RETURNS boolean STABLE
RETURN has_any_column_privilege(role, target, 'INSERT')
    OR has_column_privilege(role, target, code_column, 'UPDATE');

CREATE FUNCTION shortcode._owns(role name, target regclass) RETURNS boolean
LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  RETURN EXISTS (SELECT FROM pg_class WHERE oid = target AND pg_has_role(role, relowner, 'USAGE'));
END $$;

-- Whether the table's owner is running the output of pg_dump, which always makes these settings.
CREATE FUNCTION shortcode._is_loading_a_dump(role name, target regclass, caller_path text)
RETURNS boolean STABLE
RETURN NOT current_setting('check_function_bodies')::boolean
   AND (NOT current_setting('row_security')::boolean OR caller_path IN ('', '""'))
   AND shortcode._owns(role, target);
