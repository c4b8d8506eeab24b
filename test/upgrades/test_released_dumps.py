"""What a release stored opens in this version, and gives the answers that the release gave."""

import re
import subprocess

import pytest
from releases import RELEASED, RELEASES, frozen_dump, restore, update

from support import ROOT, raises_sqlstate, value

COPY = re.compile(r"^COPY (\S+) .*? FROM stdin;\n(.*?)^\\\.$", re.DOTALL | re.MULTILINE)


def assert_whole(database, dump):
    """The database has all the dump's rows, and answers the dump's questions as recorded."""
    dumped = {table: rows.count("\n") for table, rows in COPY.findall(dump)}
    assert dumped["public.expected"] > 0
    with database.connect() as connection:
        found = {table: value(connection, f"SELECT count(*) FROM {table}") for table in dumped}
        assert found == dumped

        entries = connection.execute("SELECT n, question, answer FROM expected ORDER BY n")
        for n, question, answer in entries.fetchall():
            query = "SELECT ask(expected) FROM expected WHERE n = %s"
            assert value(connection, query, [n]) == answer, question


def assert_protected(database):
    with database.connect("keeper") as connection:
        connection.execute("SELECT insert_link('https://example.com/', 'protected')")
        with raises_sqlstate("22023"):
            connection.execute("UPDATE shortcode.links SET url = 'javascript:new()'")
        connection.execute("DELETE FROM shortcode.links WHERE code = 'protected'")
        with raises_sqlstate("23505"):
            connection.execute("SELECT insert_link('https://example.org/', 'PROTECTED')")
        with raises_sqlstate("55000"):
            connection.execute("ALTER TABLE shortcode.links ADD owner_id bigint")
        with raises_sqlstate("2BP01", match="has rows"):
            connection.execute("DROP EXTENSION shortcode")


@pytest.mark.parametrize("release", RELEASES)
def test_the_dump_restores(make_database, release):
    dump = frozen_dump(release)
    assert_whole(database := restore(make_database(), dump), dump)
    assert_protected(database)


def test_rows_that_the_guard_would_refuse_outlast_the_update_and_dumps(make_database, bare):
    rows = [("admin", "javascript:old()"), ("spaced", " untrimmed "), ("x", "")]
    with bare.connect("keeper") as connection:
        for row in rows:
            connection.execute("INSERT INTO shortcode.links (code, url) VALUES (%s, %s)", row)
    dumps = [bare.run("pg_dump").stdout, update(bare).run("pg_dump", "--inserts").stdout]
    for database in [bare, *(restore(make_database(), dump) for dump in dumps)]:
        with database.connect("keeper") as connection:
            assert sorted(connection.execute("SELECT code::text, url FROM shortcode.links")) == rows
        assert_protected(database)


def test_the_content_works_before_the_update(filled, release):
    assert_whole(filled, frozen_dump(release))


def test_the_content_works_after_the_update(filled, release):
    assert_whole(update(filled), frozen_dump(release))
    assert_protected(filled)


def test_a_dump_after_the_update_restores(make_database, filled, release):
    dump = update(filled).run("pg_dump").stdout
    assert_whole(restore(make_database(), dump), frozen_dump(release))


def test_saving_an_old_space_again_changes_none_of_its_settings(filled):
    query = "SELECT name, settings FROM shortcode.spaces"
    with update(filled).connect("keeper") as connection:
        before = dict(connection.execute(query))
        for space in before:
            connection.execute("SELECT shortcode.define_space(%s)", [space])
            connection.execute("SELECT shortcode.resync(%s)", [space])
        for space, settings in connection.execute(query):
            # A space of 1.0.0 gains expires_column, which then only names the column that it used.
            assert {name: settings[name] for name in before[space]} == before[space]


def load_old_spaces(make_database, filled, way):
    if way == "update":
        return update(filled)
    database = restore(make_database(), frozen_dump("1.2.0"))
    if way == "comments":
        with database.connect() as connection:
            connection.execute("DELETE FROM shortcode._settings")
    return database


@pytest.mark.parametrize("release", ["1.2.0"])
@pytest.mark.parametrize("way", ["update", "restore", "comments"])
@pytest.mark.parametrize("says_yes", [True, False])
def test_an_old_space_heeds_no_more_columns_until_asked(make_database, filled, way, says_yes):
    problems = """SELECT space, message, fix FROM shortcode.problems
                  WHERE problem = 'unprotected' AND message LIKE 'lookups %'"""
    status = "SELECT (shortcode.lookup('shown', 'unheeded')).status"
    with load_old_spaces(make_database, filled, way).connect("keeper") as connection:
        connection.execute("SELECT insert_link('https://example.com/', space => 'unheeded')")
        connection.execute("SELECT shortcode.define_space('unheeded')")
        assert value(connection, status) == "live"
        [(space, message, fix)] = connection.execute(problems)
        assert space == "unheeded" and "in banned, valid_from." in message

        refusal = re.search(r"give shortcode.define_space (.*)\.$", message)[1]
        say_no = f"SELECT shortcode.define_space('unheeded', '{{{refusal}}}')"
        connection.execute(fix if says_yes else say_no)
        assert connection.execute(problems).fetchall() == []
        assert value(connection, status) == ("disabled" if says_yes else "live")
        connection.execute("UPDATE unheeded SET banned = false")
        assert value(connection, status) == ("not_started" if says_yes else "live")


@pytest.mark.parametrize("release", ["1.2.0"])
@pytest.mark.parametrize("way", ["update", "restore", "comments"])
def test_an_old_space_reads_times_as_it_did(make_database, filled, way):
    status = "SELECT (shortcode.lookup('dated', 'own')).status"
    with load_old_spaces(make_database, filled, way).connect("keeper") as connection:
        connection.execute(
            """SELECT shortcode.define_space('own');
               SET TimeZone = 'Pacific/Kiritimati';
               INSERT INTO own (slug, target, expires_at)
               VALUES ('dated', 'https://example.com/', current_date)"""
        )
        assert value(connection, status) == "expired"
        # These clocks are 26 hours behind, so that day has not begun.
        connection.execute("SET TimeZone = 'Etc/GMT+12'")
        assert value(connection, status) == "live"


def test_this_version_can_be_frozen(make_cluster, make_database):
    newest = max(
        (path.stem.split("--")[1] for path in RELEASED.glob("fill--*.sql")),
        key=lambda version: [int(part) for part in version.split(".")],
    )
    freeze = [ROOT / "scripts/freeze-dump", newest]
    dump = subprocess.check_output(freeze, env=make_cluster().environment(), text=True)
    assert_whole(restore(make_database(), dump), dump)
