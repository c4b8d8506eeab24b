"""Rows that are written or read without a query still meet the executor's permission checks."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from psycopg import sql

from scenes import URL, create_space, insert_link, resolve_link
from support import ROOT, column, raises_sqlstate, value

TABLE = """
    CREATE TABLE s (
        code shortcode PRIMARY KEY, url text NOT NULL, expires_at timestamptz,
        reusable boolean NOT NULL DEFAULT false, title text, secret text DEFAULT 'hidden',
        CHECK (url NOT LIKE '%bad'));
    CREATE UNIQUE INDEX ON s (shortcode.url_digest(url)) WHERE reusable"""
PATHS = {
    "heap": "",
    "query": "ALTER TABLE s ENABLE ROW LEVEL SECURITY; CREATE POLICY everything ON s USING (true)",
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
def module_file(installation):
    # The server may run as another user, who cannot enter pytest's temporary folders.
    with tempfile.TemporaryDirectory(prefix="shortcode-hook.") as folder:
        shutil.copytree(Path(__file__).with_name("permission_hook"), folder, dirs_exist_ok=True)
        Path(folder, "compat").symlink_to(ROOT / "config/compat")
        make = ["make", "--silent", "-C", folder, f"PG_CONFIG={installation.pg_config}"]
        subprocess.run(make, env={**os.environ, "MAKEFLAGS": ""}, check=True)
        for path in folder, (library := f"{folder}/permission_hook.so"):
            os.chmod(path, 0o755)
        yield library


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


class Check(NamedTuple):
    right: str
    columns: set[str]
    path: str


def load_hook(connection, module_file):
    """Gives a list that grows with each check on table `s`."""
    checks = []

    def note(notice):
        if notice.sqlstate == "HOOK0":
            table, right, columns = notice.message_primary.split("|")
            path = "query" if "SQL statement" in (notice.context or "") else "heap"
            if table == "s":
                checks.append(Check(right, set(columns.split()), path))

    connection.add_notice_handler(note)
    connection.execute(sql.SQL("LOAD {}").format(module_file))
    return checks


def prepare(connection, insert):
    connection.execute("SELECT shortcode.alter_space('s', reuse => %s)", [insert.reuse])


def try_out(connection, statement):
    with connection.transaction(force_rollback=True):
        return column(connection, statement)


@each_insert
def test_the_hook_sees_every_insert_and_can_refuse_it(connection, module_file, path, insert):
    prepare(connection, insert)
    checks = load_hook(connection, module_file)
    for _ in range(3):
        checks.clear()
        assert try_out(connection, insert.statement)
        inserts = [check for check in checks if check.right == "INSERT"]
        assert inserts and all(check == ("INSERT", insert.columns, path) for check in inserts)

    connection.execute("SET permission_hook.refuse = 'INSERT'")
    with raises_sqlstate("42501", match="the hook refuses"):
        try_out(connection, insert.statement)


@pytest.mark.parametrize("code", ["'known'::text", "'known'::shortcode", "'unknown'::text"])
def test_the_hook_sees_every_lookup_and_can_refuse_it(connection, module_file, path, code):
    insert_link(connection, alias="known")
    lookup = f"SELECT resolve_link({code}, 's')"
    checks = load_hook(connection, module_file)
    for _ in range(3):
        checks.clear()
        assert value(connection, lookup) == (None if "unknown" in code else URL)
        assert checks and all(check == ("SELECT", {*LINK, "expires_at"}, path) for check in checks)

    connection.execute("SET permission_hook.refuse = 'SELECT'")
    with raises_sqlstate("42501", match="the hook refuses"):
        try_out(connection, lookup)


def test_the_hook_sees_the_built_in_table(connection, module_file):
    connection.execute(sql.SQL("LOAD {}").format(module_file))
    for right, call in ("INSERT", f"insert_link('{URL}')"), ("SELECT", "resolve_link('any')"):
        connection.execute("SELECT set_config('permission_hook.refuse', %s, false)", [right])
        with raises_sqlstate("42501", match=f"the hook refuses {right}"):
            try_out(connection, f"SELECT {call}")


def act_with_grants(connection, readable, writable):
    connection.execute("RESET ROLE; REVOKE ALL ON s FROM column_user")
    for right, columns in ("SELECT", readable), ("INSERT", writable):
        if columns:
            connection.execute(f"GRANT {right} ({', '.join(columns)}) ON s TO column_user")
    connection.execute("SET ROLE column_user")


READABLE = {*LINK, "expires_at", "reusable"}


@each_insert
def test_an_insert_needs_just_the_columns_that_it_writes(connection, module_file, path, insert):
    prepare(connection, insert)
    checks = load_hook(connection, module_file)
    act_with_grants(connection, READABLE, insert.columns)
    assert try_out(connection, insert.statement)
    assert {check.path for check in checks if check.right == "INSERT"} == {path}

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
    shown = f"Failing row contains (code, url) = (mine, {URL}bad)." if path == "heap" else None
    assert details == [shown] * 3
