"""What a new space has decided about dead rows, time and secrets outlasts every kind of dump."""

import pytest

from estate import OWNER, create_empty_database, load_script, restore_script
from making import define_space, read_settings
from support import raises_sqlstate, value

LIVENESS = "banned boolean, valid_from timestamptz, valid_until timestamptz"
TABLES = {
    "found": (LIVENESS, {}),
    "ignored": (LIVENESS, dict(live_when=None, starts_column=None, expires_column=None)),
    "listed": (LIVENESS, dict(live_when={"banned": [True, None]})),
    "zoned": ("expires_at timestamp", dict(time_zone="Pacific/Kiritimati")),
    "dated": ("expires_at date", {}),
    "invites": ("note text", {}),
    "ids": ("note text", dict(format="cus_*", aliases=False)),
}


@pytest.fixture(scope="module")
def source(server):
    source = create_empty_database(server)
    with source.connect(OWNER) as connection:
        connection.execute("CREATE EXTENSION shortcode; SET TimeZone = 'Etc/GMT+12'")
        for name, (columns, settings) in TABLES.items():
            connection.execute(f"CREATE TABLE {name} (code text PRIMARY KEY, {columns})")
            define_space(connection, name, target=name, **settings)
    return source


@pytest.fixture(params=[[], ["--schema-only"]], ids=["whole", "schema"])
def connection(request, source, copy):
    assert restore_script(source, copy, OWNER, *request.param).stderr == ""
    with copy.connect(OWNER) as connection:
        yield connection


def status_of_new_row(connection, space, column, expression):
    insert = f"INSERT INTO {space} ({column}) VALUES ({expression}) RETURNING code"
    lookup = "SELECT (shortcode.lookup(%s, %s)).status"
    return value(connection, lookup, [value(connection, insert), space])


def test_the_copy_decides_as_the_source_does(source, connection):
    with source.connect(OWNER) as original:
        assert read_settings(connection) == read_settings(original)

    rows = [("banned", "true"), ("valid_from", "'2999-01-01'"), ("valid_until", "'2001-01-01'")]
    for space, statuses in {
        "found": ["disabled", "not_started", "expired"],
        "ignored": ["live", "live", "live"],
        "listed": ["live", "not_started", "expired"],
    }.items():
        assert [status_of_new_row(connection, space, *row) for row in rows] == statuses

    past = "now() AT TIME ZONE 'Pacific/Kiritimati' - interval '1 hour'"
    assert status_of_new_row(connection, "zoned", "expires_at", past) == "expired"
    connection.execute("SET TimeZone = 'Pacific/Kiritimati'")
    soon = "(now() + interval '1 hour') AT TIME ZONE 'Etc/GMT+12'"
    assert status_of_new_row(connection, "dated", "expires_at", soon) == "live"

    assert len(value(connection, "SELECT shortcode.next_code('invites')::text")) == 10
    with raises_sqlstate("22P02"):
        connection.execute("INSERT INTO ids VALUES ('undefined')")
    problems = "SELECT count(*) FROM shortcode.problems WHERE problem <> 'not_registered'"
    assert value(connection, problems) == 0


def test_the_copy_finds_later_columns_and_remembers_an_expiry(connection):
    # A column that holds no time is not remembered, so dropping it breaks nothing.
    connection.execute("ALTER TABLE invites ADD expires_at bigint")
    connection.execute("INSERT INTO invites DEFAULT VALUES")
    connection.execute("ALTER TABLE invites DROP expires_at")

    connection.execute("ALTER TABLE invites ADD revoked boolean, ADD valid_to timestamptz")
    assert status_of_new_row(connection, "invites", "revoked", "true") == "disabled"
    assert status_of_new_row(connection, "invites", "valid_to", "'2001-01-01'") == "expired"
    connection.execute("ALTER TABLE invites RENAME valid_to TO ends")
    with raises_sqlstate("42703"):
        connection.execute("SELECT shortcode.lookup(code, 'invites') FROM invites")


@pytest.mark.parametrize("options", [[], ["--schema-only"]], ids=["whole", "schema"])
def test_a_zone_that_the_server_lacks_stops_only_a_space_that_needs_it(source, copy, options):
    load_script(copy, source.run("pg_dump", *options).stdout.replace("Etc/GMT+12", "Etc/Lacking"))
    with copy.connect(OWNER) as connection:
        assert status_of_new_row(connection, "found", "valid_until", "'2001-01-01'") == "expired"
        with raises_sqlstate("22023", match="Etc/Lacking"):
            connection.execute("SELECT shortcode.lookup('absent', 'dated')")
        define_space(connection, "dated", time_zone="UTC")
        assert status_of_new_row(connection, "dated", "expires_at", "'2001-01-01'") == "expired"
