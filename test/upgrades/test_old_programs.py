"""What was written for a release keeps working, and what the release stored still opens."""

import pytest
from client import PHASES, connect_client, run_client
from release import RELEASES

from support import column, raises_sqlstate, run_clients, value

pytestmark = pytest.mark.release_library


def before_the_update(server, database):
    server.installer.install_current()
    return database


def after_the_update(server, database):
    return server.update(database)


def from_a_dump_by_the_release(server, database):
    return server.restore_dump_of(database)


def from_a_dump_after_the_update(server, database):
    return server.restore_dump_of(server.update(database))


def with_the_settings_copied_in_by_their_old_columns(server, database):
    with database.connect("keeper") as connection, connection.cursor() as cursor:
        columns = ", ".join(c.name for c in cursor.execute("TABLE shortcode._settings").description)
        with cursor.copy("COPY shortcode._settings TO STDOUT") as copy:
            rows = b"".join(copy)
        cursor.execute("DELETE FROM shortcode._settings")
    with server.update(database).connect("keeper") as connection:
        with connection.cursor().copy(f"COPY shortcode._settings ({columns}) FROM STDIN") as copy:
            copy.write(rows)
    return database


@pytest.fixture(scope="module")
def results_by_release():
    return {}


@pytest.fixture
def assert_same_results(results_by_release, server, release):
    """Checks that the client gets from some connections what it got from the release."""
    if release not in results_by_release:
        with connect_client(server.copy_filled()) as connections:
            results_by_release[release] = run_client(connections, release)

    def check(connections, phases=PHASES):
        results = run_client(connections, release, phases)
        for (statement, result), (_, expected) in zip(results, results_by_release[release]):
            assert result == expected, statement

    return check


@pytest.mark.parametrize(
    "move_on",
    [
        before_the_update,
        after_the_update,
        from_a_dump_by_the_release,
        from_a_dump_after_the_update,
        with_the_settings_copied_in_by_their_old_columns,
    ],
)
def test_the_client_gets_the_same_results(assert_same_results, server, filled, move_on):
    with connect_client(move_on(server, filled)) as connections:
        assert_same_results(connections)


# The manual says that the library of 1.0.0 cannot serve the views of an updated database.
@pytest.mark.parametrize("release", [release for release in RELEASES if release != "1.0.0"])
def test_the_client_reads_the_same_until_it_reconnects(assert_same_results, server, filled):
    with connect_client(filled) as connections:
        server.update(filled)
        assert_same_results(connections, ["READING"])
        # The old library would lose the settings that it does not know.
        with raises_sqlstate("55000"):
            connections["keeper"].execute("SELECT shortcode.resync('links')")


def has_a_replaced_library(connection):
    """Linux marks a mapped file that was deleted since."""
    maps = value(connection, "SELECT pg_read_file('/proc/self/maps')")
    assert "shortcode.so" in maps
    return "shortcode.so (deleted)" in maps


def make_links(connection, space, folder):
    """By the single and the bulk call. Gives {code: url}."""
    query = """SELECT insert_link(url, space => %(space)s), url
               FROM unnest(urls(%(folder)s || '/single', 3)) AS url
               UNION ALL
               SELECT code, url FROM insert_links(urls(%(folder)s, 7), space => %(space)s)"""
    return dict(connection.execute(query, {"space": space, "folder": folder}))


def test_a_connection_with_the_old_library_goes_on_making_links(server, filled):
    with filled.connect() as old:
        old.execute("SET ROLE keeper")
        spaces = column(old, "SELECT DISTINCT space FROM printed")
        links = {space: make_links(old, space, "before") for space in spaces}

        with server.update(filled).connect("keeper") as new:
            for space in spaces:
                links[space] |= make_links(old, space, "updated")
                # The old library then has to read a row of settings that the new one wrote.
                new.execute("SELECT shortcode.alter_space(%s, reserved => '{mine}')", [space])
                with raises_sqlstate("42939"):
                    old.execute(
                        "SELECT insert_link('https://a.example/', 'mine', NULL, %s)", [space]
                    )
                links[space] |= make_links(new, space, "new") | make_links(old, space, "altered")

                assert len(links[space]) == 40
                query = "SELECT code, resolve_link(code, %s) FROM unnest(%s::text[]) AS code"
                for connection in old, new:
                    resolved = connection.execute(query, [space, list(links[space])])
                    assert dict(resolved) == links[space]

        old.execute("RESET ROLE")
        assert has_a_replaced_library(old)


@pytest.mark.parametrize("release", ["1.0.0"])
def test_a_new_function_fails_cleanly_in_a_connection_with_the_old_library(server, bare):
    with bare.connect("keeper") as old:
        old.execute("SELECT insert_link('https://example.com/')")
        server.update(bare)
        with raises_sqlstate("42883", match="shortcode_define_space"):
            old.execute("SELECT shortcode.define_space('links')")


# No unique index stands behind these codes, so only the counter keeps them apart. The calls take
# one number or several, which a library does in different ways.
TAKE_CODES = """
    SELECT shortcode.lease(%(space)s, 1 + n %% 3) FROM generate_series(1, 600) AS n
    UNION ALL
    SELECT shortcode.next_code(%(space)s) FROM generate_series(1, 300)"""


@pytest.mark.parametrize("move_on", [before_the_update, after_the_update])
def test_both_libraries_take_codes_from_one_counter_at_once(server, filled, move_on):
    def connect():
        connection = filled.connect()
        connection.execute("SELECT 'loaded'::shortcode")
        return connection

    def take_codes(connection, _):
        rounds = ["counter", "scrambled", "snowflake"] * 3
        return [
            (space, code)
            for space in rounds
            for code in column(connection, TAKE_CODES, {"space": space})
        ]

    connections = [connect(), connect()]
    move_on(server, filled)
    connections += [connect(), connect()]
    assert [has_a_replaced_library(each) for each in connections] == [True, True, False, False]
    earlier = connections[0].execute("SELECT space, code FROM printed UNION TABLE leased")
    codes = earlier.fetchall()
    for taken in run_clients(4, connections.pop, take_codes):
        assert len(taken) == 9 * 1500
        codes += taken
    assert len(set(codes)) == len(codes)
