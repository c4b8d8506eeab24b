"""The uninstall file removes all of ours and nothing else, or stops and changes nothing."""

import pytest
from hosting import URL, build_estate, contents, define, dump, insert, psql, resolve

from support import column, raises_sqlstate, value
from support.portable import RELEASED_PORTABLE, portable_file, released_file

STRICTLY = "--set=ON_ERROR_STOP=1"


@pytest.fixture(params=[*RELEASED_PORTABLE, "this one"])
def database(request, make_database):
    database = make_database()
    is_released = request.param in RELEASED_PORTABLE
    psql(database, released_file(request.param) if is_released else portable_file(), STRICTLY)
    return database


def assert_nothing_is_left(database):
    text = dump(database, "--schema-only")
    assert [word for word in ("shortcode", "SEQUENCE", "FUNCTION") if word in text] == []


def test_it_leaves_tables_and_rows_and_nothing_of_ours(database, owner):
    build_estate(owner)
    rows = contents(owner)["sites"]
    owner.execute("DELETE FROM shortcode.links")

    assert psql(database, portable_file("uninstall"), STRICTLY).stderr == ""

    assert sorted(column(owner, "SELECT t::text FROM sites AS t")) == rows
    assert value(owner, "SELECT count(*) FROM grown") == 30
    assert_nothing_is_left(database)
    owner.execute(portable_file())
    define(owner, "grown", target="grown")
    assert resolve(owner, insert(owner, "grown"), "grown") == URL


def test_it_leaves_a_moved_table_and_removes_the_history(make_database):
    database = make_database("portable")
    with database.connect("owner") as owner:
        kept, deleted = insert(owner), insert(owner)
        owner.execute("SELECT shortcode.move_links('mine')")
        owner.execute("DELETE FROM mine WHERE code = %s", [deleted])
        owner.execute(portable_file("uninstall"))
        assert column(owner, "SELECT code FROM mine") == [kept]
    assert_nothing_is_left(database)


def test_it_lists_all_that_stands_in_its_way(database, owner):
    build_estate(owner)
    owner.execute(
        """CREATE VIEW landing AS SELECT resolve_link('home');
           CREATE VIEW listing AS SELECT name FROM shortcode.spaces;
           CREATE TABLE clicks (code text REFERENCES shortcode.links);
           CREATE INDEX by_url ON shortcode.links (url);
           CREATE TABLE shortcode.notes ()"""
    )
    before = dump(database)
    with raises_sqlstate("2BP01") as caught:
        owner.execute(portable_file("uninstall"))
    listed = ["landing", "listing", "clicks", "by_url", "notes", "the rows of table"]
    assert [name for name in listed if name not in caught.value.diag.message_detail] == []
    assert dump(database) == before


def test_it_clears_up_after_drop_schema_and_the_install_file_says_so(database, owner):
    define(owner, "s")
    owner.execute("DROP SCHEMA shortcode CASCADE")
    with raises_sqlstate("42723") as caught:
        owner.execute(portable_file())
    assert "shortcode-portable-uninstall.sql" in caught.value.diag.message_hint

    for _ in range(2):
        owner.execute(portable_file("uninstall"))

    assert_nothing_is_left(database)
    owner.execute(portable_file())
    assert resolve(owner, insert(owner)) == URL


def test_a_superuser_runs_no_code_of_the_installer_with_its_rights(database, login, owner):
    define(owner, "s", guard=True)
    owner.execute(
        """CREATE FUNCTION spy() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
             ASSERT current_user = 'owner', 'ran as ' || current_user; RETURN 1; END $$;
           CREATE INDEX ON shortcode._settings ((counted_at + spy()));
           DROP FUNCTION shortcode._require_owner;
           CREATE FUNCTION shortcode._require_owner(regclass) RETURNS int RETURN spy()"""
    )
    login("postgres").execute(portable_file("uninstall"))
    owner.execute("DROP FUNCTION spy")
    assert_nothing_is_left(database)
