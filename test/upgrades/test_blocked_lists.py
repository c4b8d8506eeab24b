"""Which spaces keep the blocked list of 1.0.0, and which take the longer one."""

import pytest

from support import column, value

pytestmark = [pytest.mark.release_library, pytest.mark.parametrize("release", ["1.0.0"])]

DEFAULT = "SELECT shortcode.default_blocked()"


def list_of(connection, space):
    return value(connection, "SELECT blocked FROM shortcode.spaces WHERE name = %s", [space])


def create_counter(connection, space):
    """In these few symbols, many codes spell a word that only the longer list has."""
    query = """SELECT shortcode.create_space(%s, strategy => 'counter',
                                             alphabet => 'symbols:5hi7', min_length => 5)"""
    connection.execute(query, [space])


def lease(connection, space):
    return column(connection, "SELECT shortcode.lease(%s, 500)::text", [space])


@pytest.mark.parametrize("move_on", ["update", "restore_dump_of"])
def test_a_stored_list_stays_and_yields_the_same_codes(server, bare, move_on):
    with bare.connect("keeper") as old:
        released = value(old, DEFAULT)
        create_counter(old, "used")
        create_counter(old, "kept")
        codes = lease(old, "used")
        old.execute("SELECT shortcode.alter_space('links', min_length => 7)")
    assert any("5hi7" in code for code in codes)

    with getattr(server, move_on)(bare).connect() as new:
        new.execute("SELECT shortcode.alter_space('kept', max_attempts => 5)")
        assert list_of(new, "kept") == list_of(new, "links") == released
        assert lease(new, "kept") == codes

        create_counter(new, "fresh")
        assert not any("5hi7" in code for code in lease(new, "fresh"))


def test_the_unaltered_built_in_space_takes_the_new_list(server, bare):
    with bare.connect("keeper") as old:
        released = value(old, DEFAULT)
        old.execute("SELECT insert_link('https://example.com/')")
    server.installer.install_current()
    with bare.connect("keeper") as new:
        assert list_of(new, "links") == value(new, DEFAULT) != released


def test_a_new_snowflake_space_has_the_released_list(server, bare):
    with bare.connect("keeper") as old:
        released = value(old, DEFAULT)
    with server.update(bare).connect("keeper") as new:
        new.execute("SELECT shortcode.create_space('events', strategy => 'snowflake')")
        assert list_of(new, "events") == released
        new.execute("SELECT shortcode.alter_space('links', strategy => 'snowflake')")
        assert list_of(new, "links") == released
