"""Logical decoding shows each stored row once, and no row that lost a clash."""

import json

import pytest
from traffic import (
    HELD,
    WRITERS,
    closed_gate,
    create_gated_space,
    new_urls,
    next_codes,
    stored_links,
    take,
    wait_at_gate,
    write,
)

from support import column, in_background, raises_sqlstate

pytestmark = pytest.mark.parametrize("fast_path", ["on", "off"])

# A large batch goes in under a subtransaction, and a small one skips its conflicts.
BATCHES = [("single", 3), ("bulk", 20), ("bulk", 1500)]


@pytest.fixture
def connection(connection, fast_path):
    create_gated_space(connection)
    connection.execute(f"SET shortcode.fast_path = {fast_path}")
    # Recent minor versions load only the output plugins that this parameter lists.
    connection.execute(
        """SELECT set_config(name, 'wal2json', false) FROM pg_settings
           WHERE name = 'output_plugin_libraries'"""
    )
    connection.execute("SELECT pg_create_logical_replication_slot('changes', 'wal2json')")
    yield connection
    connection.execute("SELECT pg_drop_replication_slot('changes')")


@pytest.fixture
def held(database, connection, fast_path):
    with database.connect(HELD) as held:
        held.execute(f"SET shortcode.fast_path = {fast_path}")
        yield held


def assert_decoded(connection, links):
    query = """SELECT data FROM pg_logical_slot_get_changes('changes', NULL, NULL,
                   'format-version', '2', 'include-transaction', 'false', 'add-tables', '*.s')"""
    changes = [json.loads(change) for change in column(connection, query)]
    assert {change["action"] for change in changes} == {"I"}
    decoded = [tuple(field["value"] for field in change["columns"]) for change in changes]
    assert sorted(decoded) == sorted(links) == stored_links(connection)


@pytest.mark.parametrize("writer", WRITERS)
def test_rows_that_step_over_taken_codes(connection, writer):
    links = take(connection, next_codes(connection, 30)[::2])
    links += write(connection, writer, 40)
    with connection.transaction(force_rollback=True):
        write(connection, writer, 5)
    assert_decoded(connection, links)


@pytest.mark.parametrize("level", ["read committed", "repeatable read"])
@pytest.mark.parametrize("writer, count", BATCHES)
def test_a_row_that_loses_its_code_after_it_was_written(connection, held, writer, count, level):
    held.execute(f"SET default_transaction_isolation = '{level}'")
    codes = next_codes(connection, 2)
    with closed_gate(connection):
        loser = in_background(write, held, writer, count)
        wait_at_gate(connection, loser)
        links = take(connection, codes)
    assert_decoded(connection, links + loser.result())


def test_an_insert_through_the_guard_that_loses_its_code(connection, held):
    """The guard cannot retry, since the statement is the application's."""
    codes = next_codes(connection, 1)
    with closed_gate(connection):
        loser = in_background(write, held, "guard", 1)
        wait_at_gate(connection, loser)
        links = take(connection, codes)
    with raises_sqlstate("23505"):
        loser.result()
    assert_decoded(connection, links + write(held, "guard", 1))


def test_a_batch_that_is_stored_again_without_its_refused_row(connection):
    urls = new_urls(9)
    connection.execute(f"ALTER TABLE s ADD CHECK (url <> '{urls[4]}')")
    rows = json.dumps([{"url": url} for url in urls])
    codes = column(connection, "SELECT code FROM shortcode.insert_rows('s', %s, 'skip')", [rows])
    assert_decoded(connection, [link for link in zip(codes, urls) if link[1] != urls[4]])
