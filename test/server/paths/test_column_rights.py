"""A call needs the same rights on columns with a statement and without one."""

from typing import NamedTuple

import pytest

from scenes import URL, create_space, insert_link, resolve_link
from support import column, raises_sqlstate

TABLE = """
    CREATE TABLE s (
        code shortcode PRIMARY KEY, url text NOT NULL, expires_at timestamptz,
        reusable boolean NOT NULL DEFAULT false, title text, secret text DEFAULT 'hidden',
        CHECK (url NOT LIKE '%bad'));
    CREATE UNIQUE INDEX ON s (shortcode.url_digest(url)) WHERE reusable"""
PATHS = {
    "fast path on": "SET shortcode.fast_path = on",
    "fast path off": "SET shortcode.fast_path = off",
    "row security": "ALTER TABLE s ENABLE ROW LEVEL SECURITY; CREATE POLICY open ON s USING (true)",
}


class Insert(NamedTuple):
    statement: str
    columns: set[str]
    reuse: bool = False


LINK = {"code", "url"}
INSERTS = {
    "insert_link": Insert(f"SELECT insert_link('{URL}', space => 's')", LINK),
    "alias": Insert(f"SELECT insert_link('{URL}', 'mine', space => 's')", LINK),
    "expiry": Insert(f"SELECT insert_link('{URL}', NULL, now(), 's')", {*LINK, "expires_at"}),
    "reuse": Insert(f"SELECT insert_link('{URL}', space => 's')", {*LINK, "reusable"}, reuse=True),
    "insert_links": Insert(f"SELECT insert_links('{{{URL}a, {URL}b}}', space => 's')", LINK),
    "insert_row": Insert(
        f"""SELECT shortcode.insert_row('s', '{{"url": "{URL}", "title": "a"}}')""",
        {*LINK, "title"},
    ),
}
each_insert = pytest.mark.parametrize("insert", INSERTS.values(), ids=INSERTS)


@pytest.fixture(scope="module")
def database(cluster):
    """One for all the tests here, which each work in a transaction that is rolled back."""
    database = cluster.create_database()
    yield database
    database.drop()


@pytest.fixture(params=PATHS)
def path(request, connection):
    """Makes the space "s", and a role to grant its columns to."""
    with connection.transaction(force_rollback=True):
        connection.execute(f"{TABLE}; {PATHS[request.param]}; CREATE ROLE column_user")
        create_space(connection, target="s")
        yield request.param


def prepare(connection, insert):
    connection.execute("SELECT shortcode.alter_space('s', reuse => %s)", [insert.reuse])


def try_out(connection, statement):
    with connection.transaction(force_rollback=True):
        return column(connection, statement)


def act_with_grants(connection, readable, writable):
    connection.execute("RESET ROLE; REVOKE ALL ON s FROM column_user")
    for right, columns in ("SELECT", readable), ("INSERT", writable):
        if columns:
            connection.execute(f"GRANT {right} ({', '.join(columns)}) ON s TO column_user")
    connection.execute("SET ROLE column_user")


READABLE = {*LINK, "expires_at", "reusable"}


@each_insert
def test_an_insert_needs_just_the_columns_that_it_writes(connection, path, insert):
    prepare(connection, insert)
    act_with_grants(connection, READABLE, insert.columns)
    assert try_out(connection, insert.statement)

    for withheld in insert.columns:
        act_with_grants(connection, READABLE, {*READABLE, "title", "secret"} - {withheld})
        with raises_sqlstate("42501"):
            try_out(connection, insert.statement)


def test_a_lookup_needs_just_the_columns_that_it_reads(connection, path):
    code = insert_link(connection)
    needed = {*LINK, "expires_at"}
    act_with_grants(connection, needed, set())
    assert resolve_link(connection, code) == URL

    for withheld in needed:
        act_with_grants(connection, {*READABLE, "title", "secret"} - {withheld}, set())
        with raises_sqlstate("42501"), connection.transaction():
            resolve_link(connection, code)


def test_an_error_shows_no_more_of_the_row_than_a_plain_insert_does(connection, path):
    act_with_grants(connection, {"code"}, {*LINK, "title"})
    details = []
    for statement in [
        f"INSERT INTO s (code, url) VALUES ('mine', '{URL}bad')",
        f"SELECT insert_link('{URL}bad', 'mine', space => 's')",
        f"""SELECT shortcode.insert_row('s', '{{"code": "mine", "url": "{URL}bad"}}')""",
    ]:
        with raises_sqlstate("23514") as caught:
            try_out(connection, statement)
        details.append(caught.value.diag.message_detail)
    # Under row security PostgreSQL shows nothing of the row.
    shown = f"Failing row contains (code, url) = (mine, {URL}bad)."
    assert details == [None if path == "row security" else shown] * 3


def test_only_the_fast_path_runs_no_statement(connection, path):
    """Otherwise the tests above could all be testing the same path."""
    with raises_sqlstate("23514") as caught:
        try_out(connection, f"SELECT insert_link('{URL}bad', space => 's')")
    assert ("SQL statement" in (caught.value.diag.context or "")) == (path != "fast path on")
