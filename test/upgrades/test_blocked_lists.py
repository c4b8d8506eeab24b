"""Which spaces keep the blocked list of their release, and which take the longer one."""

import pytest

from support import column, value

pytestmark = pytest.mark.release_library

DEFAULT = "SELECT shortcode.default_blocked()"

# For each release, a word that only later lists have.
LATER_WORDS = {"1.0.0": "5hi7", "1.1.0": "nsfw"}


def list_of(connection, space):
    return value(connection, "SELECT blocked FROM shortcode.spaces WHERE name = %s", [space])


def create_counter(connection, space, word):
    """In so few symbols, many codes spell the word."""
    query = """SELECT shortcode.create_space(%s, strategy => 'counter',
                                             alphabet => %s, min_length => 5)"""
    connection.execute(query, [space, f"symbols:{word}"])


def lease(connection, space):
    return column(connection, "SELECT shortcode.lease(%s, 500)::text", [space])


@pytest.mark.parametrize("move_on", ["update", "restore_dump_of"])
def test_a_stored_list_stays_and_yields_the_same_codes(server, bare, release, move_on):
    word = LATER_WORDS[release]
    with bare.connect("keeper") as old:
        released = value(old, DEFAULT)
        create_counter(old, "used", word)
        create_counter(old, "kept", word)
        codes = lease(old, "used")
        old.execute("SELECT shortcode.alter_space('links', min_length => 7)")
    assert any(word in code for code in codes)

    with getattr(server, move_on)(bare).connect() as new:
        new.execute("SELECT shortcode.alter_space('kept', max_attempts => 5)")
        assert list_of(new, "kept") == list_of(new, "links") == released
        assert lease(new, "kept") == codes

        create_counter(new, "fresh", word)
        assert not any(word in code for code in lease(new, "fresh"))


@pytest.mark.parametrize("release", ["1.1.0"])
def test_a_list_stays_through_schema_only_dumps(server, bare, release):
    with bare.connect("keeper") as old:
        released = value(old, DEFAULT)
        create_counter(old, "kept", LATER_WORDS[release])
        codes = lease(old, "kept")
    assert any(LATER_WORDS[release] in code for code in codes)

    # The second dump has the comment as the new library writes it.
    database = bare
    for max_attempts in 5, 6:
        database = server.restore_dump_of(database, "--schema-only")
        with database.connect("keeper") as new:
            new.execute("SELECT shortcode.alter_space('kept', max_attempts => %s)", [max_attempts])
            assert list_of(new, "kept") == released
            assert lease(new, "kept") == codes


def test_the_unaltered_built_in_space_takes_the_new_list(server, bare):
    with bare.connect("keeper") as old:
        released = value(old, DEFAULT)
        old.execute("SELECT insert_link('https://example.com/')")
    server.installer.install_current()
    with bare.connect("keeper") as new:
        assert list_of(new, "links") == value(new, DEFAULT) != released


@pytest.mark.parametrize("release", ["1.0.0"])
def test_a_new_snowflake_space_has_the_released_list(server, bare):
    with bare.connect("keeper") as old:
        released = value(old, DEFAULT)
    with server.update(bare).connect("keeper") as new:
        new.execute("SELECT shortcode.create_space('events', strategy => 'snowflake')")
        assert list_of(new, "events") == released
        new.execute("SELECT shortcode.alter_space('links', strategy => 'snowflake')")
        assert list_of(new, "links") == released
