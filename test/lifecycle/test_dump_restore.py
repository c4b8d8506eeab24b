"""pg_dump carries rows, spaces, counters, keys, pools and grants to an empty database."""

import functools

import pytest

from estate import OWNER, Estate, create_empty_database, restore_script
from support import value


def restore_archive(source, copy, user, dump_options, restore_options):
    archive = f"{copy.name}.dump"
    source.run("pg_dump", "--no-sync", "--file", archive, *dump_options, user=user)
    options = ["--exit-on-error", "--dbname", copy.name, *restore_options]
    return copy.run("pg_restore", *options, archive, user=user)


FORMS = {
    "plain": restore_script,
    "custom": lambda *ends: restore_archive(*ends, ["--format=custom"], ["--single-transaction"]),
    "parallel": lambda *ends: restore_archive(
        *ends, ["--format=directory", "--jobs=3"], ["--jobs=3"]
    ),
}


@pytest.fixture(scope="module")
def estate_with(server):
    return functools.cache(lambda built_in: Estate(server, built_in))


@pytest.mark.parametrize("built_in", ["altered", "replaced"])
@pytest.mark.parametrize("user", ["postgres", OWNER])
@pytest.mark.parametrize("form", FORMS)
def test_a_restored_database_carries_on(estate_with, copy, form, user, built_in):
    estate = estate_with(built_in)
    assert FORMS[form](estate.database, copy, user).stderr == ""
    estate.check_copy(copy)

    query = "SELECT 'counter_code_seq'::regclass::oid"
    with estate.database.connect() as before, copy.connect() as after:
        assert value(before, query) != value(after, query)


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
