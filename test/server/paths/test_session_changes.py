"""Whatever changes between two calls, the second does what a plain INSERT or SELECT then does."""

from typing import NamedTuple

import psycopg
import pytest

from scenes import URL, create_space, insert_link
from support import column, value

TENANTS = """
    CREATE SCHEMA one; CREATE FUNCTION one.tenant() RETURNS text STABLE RETURN 'one';
    CREATE SCHEMA two; CREATE FUNCTION two.tenant() RETURNS text STABLE RETURN 'two';
    GRANT USAGE ON SCHEMA one, two TO PUBLIC;
    SET search_path = public, one"""
INLINED = "CREATE FUNCTION made() RETURNS text STABLE LANGUAGE sql AS 'SELECT tenant()'"
FOLDED = """CREATE FUNCTION made() RETURNS text IMMUTABLE LANGUAGE plpgsql
              AS 'BEGIN RETURN tenant(); END'"""
BY_FUNCTION = "text DEFAULT made()"
BOUNDED = "CREATE DOMAIN tag AS text DEFAULT 'old' CHECK (VALUE <> '')"
ANY_ROLE = "pg_write_all_data"  # it exists in every cluster


class Change(NamedTuple):
    """A column `seen`, and what a row then gets in it, or the SQLSTATE that the row meets."""

    setup: str
    seen: str
    change: str
    outcome: str


CHANGES = {
    "search_path": Change(INLINED, BY_FUNCTION, "SET search_path = public, two", "two"),
    "search_path, for a folded function": Change(
        FOLDED, BY_FUNCTION, "SET search_path = public, two", "two"
    ),
    "search_path, in a check": Change(
        INLINED, "text CHECK (made() = 'one')", "SET search_path = public, two", "23514"
    ),
    "a function that hides another": Change(
        INLINED, BY_FUNCTION, "CREATE FUNCTION tenant() RETURNS text RETURN 'nearer'", "nearer"
    ),
    "a default's function": Change(
        INLINED,
        BY_FUNCTION,
        "CREATE OR REPLACE FUNCTION one.tenant() RETURNS text STABLE RETURN 'new'",
        "new",
    ),
    "role": Change("", "text DEFAULT current_user", f"SET ROLE {ANY_ROLE}", ANY_ROLE),
    "a role that may not call the default": Change(
        f"{INLINED}; REVOKE ALL ON FUNCTION made FROM PUBLIC",
        BY_FUNCTION,
        f"SET ROLE {ANY_ROLE}",
        "42501",
    ),
    "a role that may not insert": Change("", "text", "SET ROLE pg_read_all_data", "42501"),
    "a parameter": Change(
        "SET app.tenant = 'one'",
        "text DEFAULT current_setting('app.tenant')",
        "SET app.tenant = 'two'",
        "two",
    ),
    "a domain's default": Change(BOUNDED, "tag", "ALTER DOMAIN tag SET DEFAULT 'new'", "new"),
    "a domain's first default": Change(
        "CREATE DOMAIN tag AS text", "tag", "ALTER DOMAIN tag SET DEFAULT 'new'", "new"
    ),
    "a domain's first check": Change(
        "CREATE DOMAIN tag AS text DEFAULT 'old'",
        "tag",
        "ALTER DOMAIN tag ADD CHECK (VALUE <> 'old') NOT VALID",
        "23514",
    ),
    "the domain under a domain": Change(
        f"{BOUNDED}; CREATE DOMAIN outer_tag AS tag",
        "outer_tag",
        "ALTER DOMAIN tag ADD CHECK (VALUE <> 'old') NOT VALID",
        "23514",
    ),
    "DISCARD ALL": Change(INLINED, BY_FUNCTION, "DISCARD ALL", "42883"),
}

WRITES = {
    "INSERT": f"INSERT INTO s (code, url) VALUES (shortcode.generate(20), '{URL}') RETURNING code",
    "insert_link": f"SELECT insert_link('{URL}', space => 's')",
    "insert_row": f"""SELECT shortcode.insert_row('s', '{{"url": "{URL}"}}')""",
    "insert_links": f"SELECT max(code) FROM insert_links('{{{URL}, {URL}}}', space => 's')",
}


@pytest.fixture(params=["on", "off"])
def connection(request, database):
    """The parameter is given at the start, so that it outlasts DISCARD ALL."""
    options = f"-c shortcode.fast_path={request.param}"
    with database.connect(options=options, prepare_threshold=None) as connection:
        yield connection


def outcome_of(connection, statement):
    try:
        code = value(connection, statement)
    except psycopg.DatabaseError as error:
        return error.sqlstate
    return value(connection, "SELECT seen::text FROM s WHERE code = %s", [code])


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_call_does_what_an_insert_does(connection, change):
    connection.execute(
        f"""{TENANTS}; {change.setup};
            CREATE TABLE s (code shortcode PRIMARY KEY, url text, seen {change.seen});
            GRANT SELECT ON s TO PUBLIC"""
    )
    create_space(connection, target="s")
    # PostgreSQL settles on a generic plan after five runs.
    before = {outcome_of(connection, write) for write in WRITES.values() for _ in range(7)}
    assert len(before) == 1 and change.outcome not in before

    connection.execute(change.change)

    after = {name: outcome_of(connection, write) for name, write in WRITES.items()}
    assert after == dict.fromkeys(WRITES, change.outcome)


@pytest.mark.parametrize("reuse", [False, True])
def test_a_new_default_for_reusable_leaves_its_index_whole(connection, first, reuse):
    connection.execute(
        """CREATE EXTENSION amcheck;
           CREATE DOMAIN flag AS boolean;
           CREATE TABLE s (code shortcode PRIMARY KEY, url text, expires_at timestamptz,
                           reusable flag);
           CREATE UNIQUE INDEX by_url ON s (shortcode.url_digest(url)) WHERE reusable"""
    )
    create_space(connection, target="s", reuse=reuse)
    insert_link(connection, alias="before")

    first.execute("ALTER DOMAIN flag SET DEFAULT true")
    for alias in "one", "two":
        insert_link(connection, alias=alias)
    insert_link(connection)

    connection.execute("SELECT bt_index_check('by_url', heapallindexed => true)")
    assert value(connection, "SELECT count(*) FROM s WHERE reusable") == reuse


def test_a_lookup_follows_the_default_of_its_scope(connection):
    connection.execute(
        f"""CREATE DOMAIN site AS text;
            CREATE TABLE s (site site NOT NULL, code shortcode, url text, UNIQUE (site, code));
            INSERT INTO s VALUES ('one', 'a', '{URL}one'), ('two', 'a', '{URL}two');
            SELECT shortcode.define_space('s', '{{"target": "s", "scope_column": "site"}}')"""
    )
    assert value(connection, "SELECT resolve_link('a', 's', 'two')") == f"{URL}two"
    for site in "one", "two":
        connection.execute(f"ALTER DOMAIN site SET DEFAULT '{site}'")
        assert value(connection, "SELECT resolve_link('a', 's')") == URL + site


def test_any_role_may_switch_between_two_calls(connection):
    connection.execute(
        """CREATE FUNCTION is_in_statement() RETURNS boolean LANGUAGE plpgsql AS $$
           DECLARE context text;
           BEGIN GET DIAGNOSTICS context = PG_CONTEXT; RETURN context LIKE '%INSERT INTO%'; END $$;
           CREATE TABLE s (code shortcode PRIMARY KEY, url text, id serial,
                           seen boolean DEFAULT is_in_statement());
           GRANT SELECT ON s TO PUBLIC"""
    )
    create_space(connection, target="s")
    connection.execute(f"SET ROLE {ANY_ROLE}")
    for setting in "on", "off", "on":
        connection.execute(f"SET shortcode.fast_path = {setting}")
        insert_link(connection)

    assert column(connection, "SELECT seen FROM s ORDER BY id") == [False, True, False]
    query = "SELECT boot_val FROM pg_settings WHERE name = 'shortcode.fast_path'"
    assert value(connection, query) == "on"
