"""The views keep no lock that holds up a migration, and one space's row costs only its own."""

import pytest

from scenes import (
    begin,
    blocks_for,
    create_space,
    forbid_waiting,
    insert_link,
    start_blocked,
    start_unhurried,
    status,
)
from support import column, value

READS = [
    "SELECT * FROM shortcode.status",
    "SELECT * FROM shortcode.status WHERE name = 's'",
    "SELECT * FROM shortcode.spaces",
]
MIGRATIONS = [
    "DROP TABLE other",
    "ALTER TABLE other ALTER code TYPE text",
    "ALTER TABLE other SET UNLOGGED",
    "TRUNCATE other RESTART IDENTITY",
    "SELECT shortcode.drop_space('other')",
]


@pytest.fixture(autouse=True)
def spaces(connection):
    create_space(connection, strategy="counter")
    create_space(connection, "other", strategy="pool")
    insert_link(connection)


@pytest.mark.parametrize("read", READS)
def test_no_lock_on_a_table_or_sequence_outlives_the_statement(connection, first, read):
    begin(first)
    assert first.execute(read).fetchall()

    held = """SELECT relname FROM pg_locks JOIN pg_class ON oid = relation
              WHERE pid = %s AND relkind IN ('r', 'S') AND relname !~ '^(pg)?_'"""
    assert column(connection, held, [first.info.backend_pid]) == []


def test_an_open_reader_holds_up_no_migration(connection, first):
    begin(first)
    for read in READS:
        first.execute(read)
    forbid_waiting(connection)

    for migration in MIGRATIONS:
        with connection.transaction(force_rollback=True):
            connection.execute(migration)

    assert status(first, "issued") == 1


@pytest.mark.parametrize("migration", MIGRATIONS)
def test_one_spaces_row_does_not_wait_for_another_spaces_migration(first, second, migration):
    second.execute(f"BEGIN; {migration}")
    forbid_waiting(first)

    assert status(first, "issued") == 1
    assert value(first, "SELECT issued FROM shortcode.status WHERE name = 's'") == 1


def test_a_space_that_is_dropped_while_the_view_is_read_shows_no_wrong_row(
    connection, first, second
):
    second.execute("BEGIN; DROP TABLE other")
    query = "SELECT (name, length)::text FROM shortcode.status WHERE length > 0 ORDER BY name"
    reading = start_unhurried(connection, column, first, query)

    second.execute("COMMIT")

    assert [row for row in reading.result() if row != "(other,6)"] == ["(links,6)", "(s,6)"]


def test_one_spaces_row_does_not_count_another_spaces_pool(connection):
    query = "SELECT * FROM shortcode.status WHERE name = 's'"
    connection.execute(query)
    before = blocks_for(connection, query)
    connection.execute("SELECT shortcode.refill('other', 5000)")
    connection.execute(query)

    assert blocks_for(connection, query) <= before + 20
    assert status(connection, "codes_in_pool", "other") == 5000


@pytest.mark.parametrize("ending, issued", [("COMMIT", 40), ("ROLLBACK", 1)])
def test_the_counter_is_read_after_a_restart_has_replaced_its_file(
    connection, first, second, ending, issued
):
    second.execute("BEGIN; ALTER SEQUENCE s_code_seq RESTART WITH 41")
    reading = start_blocked(connection, status, first, "issued")

    second.execute(ending)

    assert reading.result() == issued


def test_a_reader_that_waits_for_a_restart_holds_up_no_later_step(connection, first, second):
    second.execute("BEGIN; ALTER SEQUENCE other_code_seq RESTART")
    reading = start_blocked(connection, column, first, "SELECT name FROM shortcode.status")

    second.execute("SELECT shortcode.drop_space('other'); COMMIT")

    assert sorted(reading.result()) == ["links", "s"]
