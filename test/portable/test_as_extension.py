"""The portable files as the scripts of an SQL-only extension, which is how pg_tle runs them."""

import pytest
from hosting import assert_estate_works, build_estate, contents, dump, insert, prepare, psql, spaces

from support import ROOT, column, raises_sqlstate, value
from support.portable import portable_file, released_file

STRICTLY = "--set=ON_ERROR_STOP=1"
CREATE = "CREATE EXTENSION shortcode_portable"
OTHERS_FUNCTIONS = """SELECT proname FROM pg_proc
    WHERE pronamespace = 'shortcode'::regnamespace AND proowner <> 'owner'::regrole"""
WAYS = {
    "created": [CREATE, None],
    "updated": [f"{CREATE} VERSION old", "ALTER EXTENSION shortcode_portable UPDATE"],
}


@pytest.fixture(scope="module")
def server(stage, make_module_cluster):
    installation = stage()
    files = {
        ".control": "default_version = new\nsuperuser = false\n",
        "--old.sql": released_file("1.1.0"),
        "--late.sql": released_file("1.2.0"),
        "--late--new.sql": portable_file("update"),
        "--new.sql": portable_file(),
        "--old--new.sql": portable_file("update"),
    }
    for ending, text in files.items():
        (installation.extension_dir / f"shortcode_portable{ending}").write_text(text)
    return prepare(make_module_cluster(installation))


@pytest.fixture(params=WAYS)
def database(request, make_database):
    database = make_database()
    before, after = WAYS[request.param]
    with database.connect("owner") as owner:
        owner.execute(before)
        build_estate(owner)
        owner.execute(after or "SELECT")
    return database


def test_a_dump_keeps_rows_spaces_and_lengths(database, owner, make_database):
    copy = make_database()
    psql(copy, dump(database), STRICTLY)
    with copy.connect("owner") as restored:
        assert (contents(restored), spaces(restored)) == (contents(owner), spaces(owner))
        assert [len(insert(restored, space)) for space in ("links", "grown")] == [7, 7]
    assert_estate_works(copy)


def test_a_superusers_restore_leaves_it_to_the_databases_owner(database, owner, make_database):
    def restore(original):
        copy = make_database()
        copy.run("psql", "--no-psqlrc", STRICTLY, input=original.run("pg_dump").stdout)
        assert_estate_works(copy)
        return copy

    owner.execute("DELETE FROM shortcode.links WHERE code = 'Spring'")
    copy = restore(database)
    with copy.connect("owner") as restored:
        assert column(restored, OTHERS_FUNCTIONS) == ["_leave_extension"]
        assert value(restored, "SELECT shortcode._owner_can_probe(shortcode._trusted('grown'))")
        with copy.connect("app") as app, raises_sqlstate("42501"):
            app.execute("SELECT shortcode._leave_extension()")
        restored.execute("SELECT shortcode.move_links('mine')")
        restored.execute("DELETE FROM mine WHERE code = 'Past'")
        rows = value(restored, "SELECT count(*) FROM mine")
    copy = restore(copy)
    with copy.connect("owner") as restored, copy.connect() as superuser:
        assert value(restored, "SELECT count(*) FROM mine") == rows + 1
        lookups = "SELECT status FROM unnest('{spring,past}'::text[]) AS c, shortcode.lookup(c)"
        assert column(restored, lookups) == ["retired", "retired"]
        superuser.execute((ROOT / "sql/portable-to-extension.sql").read_text())
        assert column(restored, lookups) == ["retired", "retired"]


def test_a_dump_of_the_last_release_restores_into_this_one(make_database):
    database, copy = make_database(), make_database()
    with database.connect("owner") as owner, copy.connect("owner") as restored:
        owner.execute(f"{CREATE} VERSION late")
        build_estate(owner)
        copy.run("psql", "--no-psqlrc", STRICTLY, input=database.run("pg_dump").stdout)
        assert contents(restored) == contents(owner)
    assert_estate_works(copy)


def test_a_superuser_updates_it_as_its_installer(make_database):
    database = make_database()
    with database.connect("owner") as owner, database.connect() as superuser:
        owner.execute(f"{CREATE} VERSION late")
        build_estate(owner)
        with superuser.transaction():
            superuser.execute("ALTER EXTENSION shortcode_portable UPDATE")
            assert value(superuser, "SELECT current_user = session_user")
        assert column(owner, OTHERS_FUNCTIONS) == ["_leave_extension"]
    assert_estate_works(database)


def test_it_moves_to_the_extension(database, owner):
    before = contents(owner)
    owner.execute((ROOT / "sql/portable-to-extension.sql").read_text())
    assert value(owner, "SELECT max(extname) FROM pg_extension") == "shortcode"
    assert contents(owner) == before
    assert_estate_works(database)


def test_it_is_uninstalled(database, owner):
    owner.execute("DELETE FROM shortcode.links")
    owner.execute(portable_file("uninstall"))
    assert "shortcode" not in dump(database, "--schema-only")


def test_the_update_file_is_not_run_beside_the_extension(make_database):
    with make_database().connect("owner") as owner:
        owner.execute(WAYS["updated"][0])
        with raises_sqlstate("55000", "shortcode_portable"):
            owner.execute(portable_file("update"))
