"""pg_stat_statements shows the calls, and with shortcode.fast_path off their statements too."""

import pytest

from support import raises_sqlstate, value

URL = "https://example.com/"

# Each call, the verb of its statement, and the rows that the statement counts.
CALLS = {
    "insert_link": (f"insert_link('{URL}', space => 'tracked')", "INSERT", 1),
    "insert_links": (f"insert_links('{{{URL}a, {URL}b}}', space => 'tracked')", "INSERT", 2),
    "insert_row": (f"""shortcode.insert_row('tracked', '{{"url": "{URL}"}}')""", "INSERT", 1),
    "resolve_link": ("resolve_link('known', 'tracked')", "SELECT", 1),
    "find_code": ("shortcode.find_code('known', 'tracked')", "SELECT", 1),
}


@pytest.fixture(scope="module")
def database(cluster):
    database = cluster.create_database()
    with database.connect() as connection:
        connection.execute(
            f"""CREATE EXTENSION pg_stat_statements;
                SELECT shortcode.create_space('tracked', strategy => 'counter');
                SELECT insert_link('{URL}', 'known', space => 'tracked');
                CREATE ROLE application LOGIN;
                GRANT SELECT, INSERT ON tracked TO application"""
        )
    yield database
    database.drop()


@pytest.fixture
def application(database):
    """A role with no special rights, which may still set the parameter."""
    with database.connect("application") as application:
        yield application


def track(connection, application, call):
    """Makes the call. Gives {verb: rows} for the statements on the table that ran inside it."""
    connection.execute("SELECT pg_stat_statements_reset()")
    application.execute(f"SELECT {call}")
    mine = "FROM pg_stat_statements WHERE userid = 'application'::regrole"
    assert value(connection, f"SELECT sum(calls) {mine} AND toplevel") == 1
    inner = f"""SELECT split_part(query, ' ', 1), sum(rows) {mine}
                AND NOT toplevel AND query LIKE '%tracked%' GROUP BY 1"""
    return dict(connection.execute(inner))


@pytest.mark.parametrize("call, verb, rows", CALLS.values(), ids=CALLS)
def test_the_parameter_decides_each_call(connection, application, call, verb, rows):
    assert track(connection, application, call) == {}
    application.execute("SET shortcode.fast_path = off")
    assert track(connection, application, call) == {verb: rows}
    application.execute("RESET shortcode.fast_path")
    assert track(connection, application, call) == {}


@pytest.mark.parametrize("call, verb, rows", CALLS.values(), ids=CALLS)
def test_it_can_be_set_before_the_library_loads(database, connection, call, verb, rows):
    with database.connect("application", options="-c shortcode.fast_path=off") as application:
        assert track(connection, application, call) == {verb: rows}


def test_it_is_a_boolean_that_is_on_by_default(application):
    application.execute("SELECT resolve_link('known', 'tracked')")
    assert value(application, "SHOW shortcode.fast_path") == "on"
    with raises_sqlstate("22023"):
        application.execute("SET shortcode.fast_path = sometimes")
