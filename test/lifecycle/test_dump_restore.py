"""pg_dump carries rows, spaces, counters, keys, pools, grants and former codes to a database."""

import functools

import pytest

from estate import (
    OWNER,
    Estate,
    create_empty_database,
    dump_archive,
    restore_archive,
    restore_script,
)
from making import define_space, read_settings, read_states, resolve, retire_codes
from support import value


def in_one_transaction(source, copy, user):
    archive = dump_archive(source, copy, user, "--format=custom")
    return restore_archive(archive, copy, user, "--single-transaction")


def in_parallel_by_sections(source, copy, user):
    archive = dump_archive(source, copy, user, "--format=custom")
    return "".join(
        restore_archive(archive, copy, user, "--jobs=3", f"--section={name}")
        for name in ("pre-data", "data", "post-data")
    )


def in_parallel(source, copy, user):
    archive = dump_archive(source, copy, user, "--format=directory", "--jobs=3")
    return restore_archive(archive, copy, user, "--jobs=3")


FORMS = {
    "plain": lambda *ends: restore_script(*ends).stderr,
    "custom": in_one_transaction,
    "parallel": in_parallel,
    "parallel by sections": in_parallel_by_sections,
}


@pytest.fixture(scope="module")
def estate_with(server):
    return functools.cache(lambda built_in: Estate(server, built_in))


@pytest.mark.parametrize(
    "user, built_in",
    [("postgres", "altered"), (OWNER, "altered"), ("postgres", "replaced"), (OWNER, "moved")],
)
@pytest.mark.parametrize("form", FORMS)
def test_a_restored_database_carries_on(estate_with, copy, form, user, built_in):
    estate = estate_with(built_in)
    assert FORMS[form](estate.database, copy, user) == ""
    estate.check_copy(copy)

    query = "SELECT 'counter_code_seq'::regclass::oid"
    with estate.database.connect() as before, copy.connect() as after:
        assert value(before, query) != value(after, query)


@pytest.mark.parametrize("built_in", ["altered", "moved"])
def test_a_clean_restore_replaces_the_links_and_their_history(estate_with, copy, built_in):
    estate = estate_with(built_in)
    with copy.connect(OWNER) as connection:
        connection.execute("CREATE EXTENSION shortcode")
        connection.execute("SELECT insert_link('https://example.com/', 'Sale-2030')")
        connection.execute("UPDATE shortcode.links SET code = 'New-Name'")
        if built_in == "moved":
            connection.execute("SELECT shortcode.move_links('moved_links')")
    archive = dump_archive(estate.database, copy, OWNER, "--format=custom")
    assert restore_archive(archive, copy, OWNER, "--clean", "--if-exists", "--jobs=3") == ""
    estate.check_copy(copy)


@pytest.mark.parametrize("form", ["plain", "parallel"])
@pytest.mark.parametrize(
    "settings, states",
    [
        ({"history": "none"}, {"unknown"}),
        ({"history": "follow"}, {"retired", "live"}),
    ],
    ids=["none", "follow"],
)
def test_the_built_in_table_keeps_its_kind_of_history(server, copy, form, settings, states):
    """Its triggers come with the extension, so they are there while its rows are loaded."""
    source = create_empty_database(server)
    with source.connect(OWNER) as before, copy.connect(OWNER) as after:
        before.execute("CREATE EXTENSION shortcode")
        define_space(before, "links", **settings)
        links = retire_codes(before, "links", "shortcode.links")
        assert FORMS[form](source, copy, OWNER) == ""
        assert read_settings(after) == read_settings(before)
        assert after.execute("TABLE shortcode.problems").fetchall() == []
        assert resolve(after, "links", links) == links
        assert read_states(after, "links") == states
        after.execute("DELETE FROM shortcode.links")
        assert read_states(after, "links", links) == states - {"live"}
    source.drop()


def test_an_untouched_built_in_space_survives_a_dump_of_inserts(estate_with, copy):
    estate = estate_with("untouched")
    restore_script(estate.database, copy, OWNER, "--column-inserts", "--rows-per-insert=100")
    estate.check_copy(copy)


def test_a_restored_database_can_be_dumped_again(server, estate_with, copy):
    estate = estate_with("altered")
    between = create_empty_database(server)
    restore_script(estate.database, between, "postgres")
    restore_script(between, copy, OWNER)
    estate.check_copy(copy)


def test_a_connection_from_before_the_restore_sees_the_restored_spaces(estate_with, copy):
    estate = estate_with("replaced")
    with copy.connect(OWNER) as connection:
        connection.execute("CREATE EXTENSION shortcode")
        assert value(connection, "SELECT resolve_link('sale-2030')") is None
        restore_script(estate.database, copy, OWNER)
        assert value(connection, "SELECT resolve_link('sale-2030')") == "https://example.com/é"
