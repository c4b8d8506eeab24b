"""An owner changes a space while clients use it: no deadlock, no stray error, no lost link."""

import itertools
import threading

import psycopg
import pytest

from scenes import (
    URL,
    assert_stored,
    create_space,
    flatten,
    forbid_waiting,
    insert_each,
    insert_links,
    make_urls,
    resolve_link,
)
from support import run_clients, value, wait_until

WRITERS = 4


def run_under_load(database, *owners, tolerated=()):
    """Gives the links that writers made while each owner ran its list of statements."""
    finished = [threading.Event() for _ in owners]
    rounds = [0] * WRITERS

    def own(client, statements, done):
        try:
            for statement in statements:
                before = sum(rounds)
                client.execute(statement)
                wait_until(lambda: sum(rounds) >= before + 2, "the writers to go on")
        finally:
            done.set()
        return []

    def write(client, index):
        insert, count = (insert_links, 10) if index % 2 else (insert_each, 1)
        links = []
        try:
            for number in itertools.count():
                if all(done.is_set() for done in finished):
                    return links
                urls = make_urls(count, f"{index}/{number}")
                try:
                    links += zip(insert(client, urls), urls)
                    assert resolve_link(client, links[-1][0]) == urls[-1]
                    client.execute("SELECT * FROM shortcode.status, shortcode.spaces")
                except psycopg.Error as error:
                    if error.sqlstate not in tolerated:
                        raise
                rounds[index] += 1
        finally:
            rounds[index] = float("inf")  # so that no owner waits for a writer that has failed

    def work(client, index):
        if index < WRITERS:
            return write(client, index)
        return own(client, owners[index - WRITERS], finished[index - WRITERS])

    links = flatten(run_clients(WRITERS + len(owners), database.connect, work))
    assert links
    return links


def altering(*changes):
    return [f"SELECT shortcode.alter_space('s', {change})" for change in changes]


def test_settings(database, connection):
    create_space(connection, min_length=2)
    shapes = altering(
        "min_length => 3",
        "alphabet => 'base36'",
        "max_fill => 0.5",
        "min_length => 2",
        "alphabet => 'unambiguous'",
        "max_fill => 0.01",
    )
    strategies = altering(
        "strategy => 'pool'",
        "strategy => 'random', reuse => true",
        "strategy => 'hash'",
        "strategy => 'random', reuse => false",
        "blocked => '{a,b}'",
        "blocked => '{}'",
    )

    assert_stored(connection, run_under_load(database, shapes * 3, strategies * 3))


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["random", "counter", "scrambled", "snowflake"])
def test_resync(database, connection, strategy):
    create_space(connection, strategy=strategy, min_length=4)
    resyncs = ["SELECT shortcode.resync('s')", "BEGIN; SELECT shortcode.resync('s'); ROLLBACK"]

    assert_stored(connection, run_under_load(database, resyncs * 8, resyncs * 8))


def test_a_pool_that_is_refilled_and_reshaped(database, connection):
    create_space(connection, strategy="pool", min_length=3)
    refills = ["SELECT shortcode.refill('s', 60)", "SELECT shortcode.resync('s')"] * 10
    shapes = altering("min_length => 4", "alphabet => 'base36'", "min_length => 3") * 6

    assert_stored(connection, run_under_load(database, refills, shapes))


def test_ddl(database, connection):
    connection.execute("CREATE SCHEMA app")
    create_space(connection, min_length=2)
    changes = [
        "ALTER TABLE s RENAME TO t",
        "ALTER TABLE t RENAME code TO slug",
        "ALTER TABLE t SET SCHEMA app",
        "ALTER TABLE app.t ADD note text DEFAULT random()",
        "CREATE INDEX CONCURRENTLY ON app.t (note)",
        "REINDEX TABLE CONCURRENTLY app.t",
        "ALTER TABLE app.t DROP note",
        "ALTER TABLE app.t ALTER slug TYPE text; CREATE UNIQUE INDEX low ON app.t (lower(slug))",
        "VACUUM FULL app.t",
        "ALTER TABLE app.t ALTER slug TYPE shortcode; DROP INDEX app.low",
        "ALTER TABLE app.t RENAME slug TO code",
        "ALTER TABLE app.t SET SCHEMA public",
        "ALTER TABLE t RENAME TO s",
        "VACUUM FULL shortcode._settings",
    ]

    assert_stored(connection, run_under_load(database, changes * 2))


@pytest.mark.parametrize(
    "read",
    [
        "SELECT * FROM shortcode.spaces",
        "SELECT * FROM shortcode.status",
        "SELECT resolve_link('k7mq2x', space => 's')",
        f"SELECT insert_link('{URL}', space => 's')",
    ],
)
def test_a_transaction_that_has_read_the_settings_does_not_hold_up_vacuum(connection, first, read):
    create_space(connection)
    forbid_waiting(connection)
    file = "SELECT pg_relation_filenode('shortcode._settings')"
    before = value(connection, file)

    with first.transaction():
        first.execute(read)
        connection.execute("VACUUM FULL shortcode._settings")
        first.execute(read)

    assert value(connection, file) != before


def test_a_space_dropped_and_made_again(database, connection):
    create_space(connection, min_length=2)
    changes = [
        "SELECT shortcode.drop_space('s')",
        "SELECT shortcode.create_space('s', 's', min_length => 2)",
    ]

    assert_stored(connection, run_under_load(database, changes * 12, tolerated=["42704"]))


def test_a_space_replaced_in_one_transaction_is_never_missing(database, connection):
    create_space(connection)
    replace = "SELECT shortcode.drop_space('s'); SELECT shortcode.create_space('s', 's')"

    assert_stored(connection, run_under_load(database, [replace] * 25))


def test_the_views_while_other_spaces_come_and_go(database, connection):
    create_space(connection)
    changes = [
        "SELECT shortcode.create_space('t')",
        f"SELECT insert_link('{URL}', space => 't')",
        "SELECT shortcode.drop_space('t')",
        "SELECT shortcode.create_space('t', 't', strategy => 'pool')",
        "DROP TABLE t",
    ]

    assert_stored(connection, run_under_load(database, changes * 8))
    assert value(connection, "SELECT count(*) FROM shortcode.spaces") == 2
