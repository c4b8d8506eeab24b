"""Running the file, and carrying its database through a dump."""

import re
import shutil
import subprocess

import pytest
from hosting import (
    URL,
    assert_estate_works,
    build_estate,
    contents,
    define,
    dump,
    insert,
    psql,
    resolve,
    spaces,
)

from support import ROOT, raises_sqlstate, value
from support.portable import portable_file

STRICTLY = "--set=ON_ERROR_STOP=1"


def assert_refused_and_unchanged(database, message):
    before = dump(database)
    for options, status in ([STRICTLY], 3), ([], 0):
        result = psql(database, portable_file(), *options, check=False)
        assert result.returncode == status
        [error] = re.findall("ERROR: +(.*)", result.stderr)
        assert re.match(f"42P06: .*{message}", error)
    assert dump(database) == before


def test_the_server_lacks_the_library_and_the_owner_is_no_superuser(owner):
    assert value(owner, "SHOW is_superuser") == "off"
    assert value(owner, "SELECT count(*) FROM pg_available_extensions WHERE name ~ 'shortc'") == 0
    assert value(owner, "SELECT array_agg(extname::text) FROM pg_extension") == ["plpgsql"]


def test_psql_installs_it_quietly(make_database):
    database = make_database()
    assert psql(database, portable_file(), STRICTLY).stderr == ""
    with database.connect("owner") as owner:
        assert resolve(owner, insert(owner)) == URL


def test_a_second_run_changes_nothing(database, owner):
    insert(owner)
    assert_refused_and_unchanged(database, "already installed")


def test_a_failure_at_the_very_end_leaves_nothing(make_database):
    with make_database().connect("owner") as owner:
        owner.execute("CREATE FUNCTION resolve_link(text, text) RETURNS text RETURN 'mine'")
        with raises_sqlstate("42723", "resolve_link"):
            owner.execute(portable_file())
        assert value(owner, "SELECT to_regnamespace('shortcode')") is None


@pytest.mark.parametrize("form", ["plain", "custom"])
def test_a_dump_keeps_rows_spaces_rights_and_lengths(database, owner, make_database, form):
    build_estate(owner)
    define(owner, "dropped")
    owner.execute("DROP TABLE dropped")
    copy = make_database()
    if form == "plain":
        psql(copy, dump(database), STRICTLY)
    else:
        dump(database, "--format=custom", f"--file={copy.name}")
        for section in "pre-data", "data", "post-data":
            options = ["--jobs=2", f"--section={section}", f"--dbname={copy.name}"]
            copy.run("pg_restore", *options, copy.name, user="owner")

    with copy.connect("owner") as restored:
        assert contents(restored) == contents(owner)
        assert spaces(restored) == spaces(owner)
        assert [len(insert(restored, space)) for space in ("links", "grown")] == [7, 7]
    assert_estate_works(copy)


def test_a_schema_only_dump_keeps_the_spaces_on_your_tables(database, owner, make_database):
    build_estate(owner)
    copy = make_database()
    psql(copy, dump(database, "--schema-only"), STRICTLY)
    with copy.connect("owner") as restored:
        assert {**spaces(restored), "links": None} == {**spaces(owner), "links": None}
        assert len(insert(restored, "grown")) == 4
    assert_estate_works(copy)


def test_a_data_only_dump_loads_after_migrations(database, owner, make_database):
    copy = make_database("portable")
    with copy.connect("owner") as restored:
        for connection in owner, restored:
            define(connection, "s", guard=True)
        code = insert(owner, "s")
        restored.execute("DELETE FROM shortcode._settings")
        psql(copy, dump(database, "--data-only"), STRICTLY)
        assert resolve(restored, code, "s") == URL
        assert spaces(restored) == spaces(owner)


def test_a_write_renews_a_comment_that_loaded_rows_outdate(database, owner, make_database):
    define(owner, "s", min_length=9)
    copy = make_database("portable")
    with copy.connect("owner") as restored:
        define(restored, "s")
        restored.execute("DELETE FROM shortcode._settings")
        psql(copy, dump(database, "--data-only"), STRICTLY)
        assert len(insert(restored, "s")) == 9
        assert '"min_length": 9' in value(
            restored, "SELECT obj_description('s_code_seq'::regclass)"
        )


def test_a_setting_that_the_extension_gains_is_refused(make_database, tmp_path):
    for folder in "scripts", "sql", "src":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "shortcode.control", tmp_path)
    defaults = tmp_path / "src/core/words/defaults.inc"
    added = 'SETTING("shade", option, INT4,\n        "1", not_allowed, json)\nSETTING("guard",'
    defaults.write_text(defaults.read_text().replace('SETTING("guard",', added))
    with make_database().connect("owner") as owner:
        owner.execute(subprocess.check_output([tmp_path / "scripts/portable"]))
        with raises_sqlstate("0A000", "shade"):
            define(owner, "s", shade=2)


class TestBesideTheExtension:
    @pytest.fixture
    def server(self, server_with_library):
        return server_with_library

    @pytest.fixture
    def extended(self, make_database):
        database = make_database()
        psql(database, "CREATE EXTENSION shortcode", STRICTLY)
        return database

    def test_the_file_changes_nothing(self, extended):
        assert_refused_and_unchanged(extended, "as the extension")

    def test_the_extension_changes_nothing(self, database, owner):
        before = dump(database)
        with raises_sqlstate("42P06"):
            owner.execute("CREATE EXTENSION shortcode")
        assert dump(database) == before

    def test_defaults_and_word_lists_are_the_same(self, owner, extended):
        with extended.connect("owner") as other:
            for connection in owner, other:
                define(connection, "s")
            assert spaces(owner) == spaces(other)
            for name in "reserved", "blocked":
                words = f"SELECT shortcode.default_{name}()"
                assert sorted(value(owner, words)) == sorted(value(other, words)) != []

    def test_alphabets_are_the_same(self, owner, extended):
        source = (ROOT / "src/core/alphabet.cpp").read_text()
        names = re.findall(r'^ *\{"(\w+)", ', source, re.MULTILINE)
        assert "unambiguous" in names
        drawn = (
            "SELECT string_agg(shortcode.generate(255, %s)::text, '') FROM generate_series(1, 9)"
        )
        with extended.connect("owner") as other:
            for name in names:
                assert set(value(owner, drawn, [name])) == set(value(other, drawn, [name]))
