"""What was written for 1.0.0 keeps working, and what 1.0.0 stored still opens."""

import pytest
from client import STEPS, run_client

from support import column, raises_sqlstate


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
def results_under_the_release(shared_server):
    shared_server.installer.install_release()
    return run_client(shared_server.copy_filled())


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
def test_the_client_gets_the_same_results(results_under_the_release, server, filled, move_on):
    results = run_client(move_on(server, filled))
    for step, result, expected in zip(STEPS, results, results_under_the_release, strict=True):
        assert result == expected, step.statement


def make_links(connection, space, folder):
    """By the single and the bulk call. Gives {code: url}."""
    query = """SELECT insert_link(url, space => %(space)s), url
               FROM unnest(urls(%(folder)s || '/single', 3)) AS url
               UNION ALL
               SELECT code, url FROM insert_links(urls(%(folder)s, 7), space => %(space)s)"""
    return dict(connection.execute(query, {"space": space, "folder": folder}))


def test_a_connection_with_the_old_library_goes_on_making_links(server, filled):
    with filled.connect("keeper") as old:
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

        # Only the new library has this function, so the connection did keep the old one.
        with raises_sqlstate("42883", match="shortcode_define_space"):
            old.execute("SELECT shortcode.define_space('links')")
