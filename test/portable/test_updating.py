"""The update file, from each released portable file."""

import hashlib
import subprocess

import pytest
from hosting import (
    URL,
    assert_common_suite_passes,
    assert_estate_works,
    build_estate,
    contents,
    define,
    dump,
    insert,
    psql,
    resolve,
    spaces,
    without_blocked,
)

from support import ROOT, column, raises_sqlstate, value
from support.portable import RELEASED_PORTABLE, portable_file, released_file

VERSION = subprocess.check_output([ROOT / "scripts/version"], text=True).strip()
OLDER = [release for release in RELEASED_PORTABLE if release != VERSION]
STRICTLY = "--set=ON_ERROR_STOP=1"


@pytest.fixture(params=OLDER)
def release(request):
    return request.param


@pytest.fixture
def database(release, make_database):
    database = make_database()
    psql(database, released_file(release), STRICTLY)
    psql(database, "GRANT CREATE ON SCHEMA public TO alice, bob", STRICTLY)
    return database


def update(database):
    return psql(database, portable_file("update"), STRICTLY).stderr


def test_released_files_never_change():
    digest = hashlib.sha256(released_file("1.1.0").encode()).hexdigest()
    assert digest == "31c287a5162fbd13e563b3139bfb48d97c1a516090bcea88e8075c8ff58f9a51"
    if VERSION in RELEASED_PORTABLE:
        assert portable_file() == released_file(VERSION)


def test_it_keeps_links_spaces_lengths_defaults_and_guards(database, owner):
    build_estate(owner)
    before = contents(owner), without_blocked(spaces(owner))
    before[1]["links"] |= {"guard": True, "history": "retire"}

    assert update(database) == ""

    assert (contents(owner), without_blocked(spaces(owner))) == before
    assert [len(insert(owner, space)) for space in ("links", "grown")] == [7, 7]
    assert value(owner, "SELECT count(*) FROM shortcode._settings WHERE statements > '{}'") == 4
    assert_estate_works(database)
    owner.execute("DELETE FROM shortcode.links WHERE code = 'Spring'; DELETE FROM grown")
    assert column(owner, "SELECT code FROM shortcode.history") == ["Spring"]
    with raises_sqlstate("22023"):
        owner.execute("UPDATE shortcode.links SET url = 'javascript:1'")


def test_its_objects_are_those_of_a_fresh_install(database, owner, make_database):
    fresh = make_database("portable")
    build_estate(owner)
    with fresh.connect("owner") as other:
        build_estate(other)
        # A new space decides these for itself, and an old one stays as it was.
        for space in "grown", "sites", 'it\'s "10%"':
            define(other, space, guard=space == "sites", history="none")
    update(database)

    def objects(database):
        lines = dump(database, "--schema-only").splitlines()
        return sorted(line for line in lines if not line.startswith("COMMENT ON SEQUENCE"))

    assert objects(database) == objects(fresh)


@pytest.mark.slow
@pytest.mark.parametrize("release", OLDER[-1:])
def test_the_common_suite_passes_after_it(database, owner):
    owner.execute('CREATE SCHEMA "Old"; SET search_path = "Old", public')
    define(owner, "from before", guard=True)
    code = insert(owner, "from before")
    update(database)
    assert resolve(owner, code, "from before") == URL
    # The suite's tests of shortcode.problems expect no other space.
    owner.execute("SELECT shortcode.drop_space('from before')")
    assert_common_suite_passes(database)


def test_a_second_run_changes_nothing(database, owner):
    build_estate(owner)
    update(database)
    before = dump(database)
    assert "already" in update(database)
    assert dump(database) == before


def test_views_and_grants_stay_and_new_functions_get_those_of_their_relatives(
    database, owner, login, release
):
    owner.execute(
        f"""SELECT insert_link('{URL}', 'start');
            CREATE VIEW landing AS SELECT resolve_link('start'), name FROM shortcode.spaces;
            GRANT SELECT, INSERT ON shortcode.links TO app, bob;
            REVOKE ALL ON FUNCTION shortcode.insert_row FROM PUBLIC;
            GRANT EXECUTE ON FUNCTION shortcode.insert_row TO app;
            REVOKE ALL ON FUNCTION shortcode.define_space FROM PUBLIC;
            ALTER DEFAULT PRIVILEGES GRANT ALL ON FUNCTIONS TO bob;
            ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO bob"""
    )
    if release != "1.1.0":  # The function is not new, so it keeps its own grants.
        owner.execute("REVOKE ALL ON FUNCTION shortcode.insert_codes FROM PUBLIC")
        owner.execute("GRANT EXECUTE ON FUNCTION shortcode.insert_codes TO app")
    update(database)

    assert owner.execute("TABLE landing").fetchall() == [(URL, "links")]
    app, bob = login("app"), login("bob")
    assert value(bob, "SELECT url FROM shortcode.lookup('start')") == URL
    for call in "insert_row('links', %s)", "insert_codes('links', 1, %s)":
        fields = [f'{{"url": "{URL}"}}']
        assert resolve(app, value(app, f"SELECT shortcode.{call}", fields)) == URL
        with raises_sqlstate("42501", "function"):
            bob.execute(f"SELECT shortcode.{call}", fields)
    with raises_sqlstate("42501", "function"):
        bob.execute("SELECT shortcode.move_links('his')")
    assert bob.execute("TABLE shortcode.history").fetchall() == []
    for name in "_settings", "_history":
        with raises_sqlstate("42501"):
            bob.execute(f"DO 'BEGIN LOCK shortcode.{name}; END'")


def test_the_functions_stay_in_their_schema(make_database):
    database = make_database()
    path = 'CREATE SCHEMA "My App"; SET search_path = "My App";'
    psql(database, path + released_file(OLDER[0]), STRICTLY)
    update(database)
    with database.connect("owner") as owner:
        assert (
            value(owner, f"""SELECT "My App".resolve_link("My App".insert_link('{URL}'))""") == URL
        )


def test_the_space_of_another_owner_works_and_the_hint_completes_it(database, login, release):
    alice = login("alice")
    alice.execute("CREATE TABLE hers (id serial, code text UNIQUE, url text)")
    define(alice, "hers", target="hers", guard=True)
    add = f"INSERT INTO hers (url) VALUES ('{URL}') RETURNING id"

    warning = update(database)

    alice.execute(add)
    if release == "1.1.0":
        alice.execute(warning.split("As that role, run: ")[1].splitlines()[0])
    else:
        assert warning == ""
    assert value(alice, add) == value(alice, "SELECT lastval()") == 2
    assert column(alice, "SELECT length(code) FROM hers") == [6, 6]


def test_only_the_installer_runs_it_and_the_hint_says_how(database, login):
    superuser = login("postgres")
    with raises_sqlstate("42501") as caught:
        superuser.execute(portable_file("update"))
    superuser.execute(caught.value.diag.message_hint.removeprefix("Run ").removesuffix(" first."))
    superuser.execute(portable_file("update"))
    assert value(superuser, "SELECT status FROM shortcode.lookup('x')") == "unknown"


@pytest.mark.parametrize(
    "addition",
    [
        "ALTER TABLE shortcode._settings ADD CHECK (counted_at < spy()) NOT VALID",
        "CREATE INDEX ON shortcode._settings ((counted_at + spy()))",
        "CREATE TABLE child (CHECK (counted_at < spy())) INHERITS (shortcode._settings)",
        "CREATE DOMAIN spied AS int CHECK (spy() = 1); ALTER TABLE shortcode._settings ADD n spied",
    ],
)
def test_the_installers_code_does_not_run_in_a_superusers_session(owner, login, addition):
    owner.execute("CREATE FUNCTION spy() RETURNS integer IMMUTABLE RETURN 1;" + addition)
    superuser = login("postgres")
    superuser.execute("SET ROLE owner")
    with raises_sqlstate("42501", "additions"):
        superuser.execute(portable_file("update"))


def test_a_dump_of_the_old_release_restores_and_updates(database, owner, make_database):
    build_estate(owner)
    copy = make_database()
    psql(copy, dump(database), STRICTLY)
    assert update(copy) == ""
    with copy.connect("owner") as restored:
        assert contents(restored) == contents(owner)
        assert [len(insert(restored, space)) for space in ("links", "grown")] == [7, 7]
    assert_estate_works(copy)


def test_the_rows_of_the_old_release_load_into_this_one(database, owner, make_database):
    """So it is when a dump holds CREATE EXTENSION, as under pg_tle."""
    copy = make_database("portable")
    with copy.connect("owner") as restored:
        for connection in owner, restored:
            define(connection, "s")
        define(owner, "s", min_length=9)
        restored.execute("DELETE FROM shortcode._settings")
        psql(copy, dump(database, "--data-only"), STRICTLY)
        assert len(insert(restored, "s")) == 9


def test_the_built_in_table_stays_in_use_if_it_has_stood_in_for_a_dropped_one(database, owner):
    owner.execute("CREATE TABLE urls (code text PRIMARY KEY, url text)")
    define(owner, "links", target="urls")
    owner.execute("DROP TABLE urls")
    code = insert(owner)
    update(database)
    assert resolve(owner, code) == URL


def test_it_needs_an_installation(make_database):
    with make_database().connect("owner") as owner, raises_sqlstate("55000", "not installed"):
        owner.execute(portable_file("update"))
