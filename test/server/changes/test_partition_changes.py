"""A connection that has used a partitioned space follows what happens to each partition."""

import threading

import pytest
from psycopg import errors

from scenes import (
    NO_WORDS,
    SITUATIONS,
    TABLES,
    URL,
    assert_stored,
    begin_after_calls,
    close_gate,
    create_space,
    flatten,
    import_codes,
    insert_each,
    insert_each_row,
    insert_link,
    insert_links,
    make_urls,
    open_gate,
    start_blocked,
    tiny,
    tiny_codes,
)
from support import raises_sqlstate, run_clients, value

# The parent has no index, so nothing but the space sees to it that each partition has one.
OWN_INDEXES = """
    CREATE TABLE s (code shortcode, url text) PARTITION BY RANGE (code);
    CREATE TABLE low PARTITION OF s FOR VALUES FROM ('a') TO ('b');
    CREATE TABLE high PARTITION OF s FOR VALUES FROM ('b') TO ('z') PARTITION BY RANGE (code);
    CREATE TABLE deep PARTITION OF high FOR VALUES FROM ('b') TO ('c');
    CREATE UNIQUE INDEX low_key ON low (code);
    CREATE UNIQUE INDEX deep_key ON deep (code)"""

# Each change, and the table that it leaves without a unique index.
LOSSES = {
    "DROP INDEX low_key": "low",
    "DROP INDEX CONCURRENTLY low_key": "low",
    "DROP INDEX deep_key": "deep",
    "CREATE TABLE added PARTITION OF s DEFAULT": "added",
    "CREATE TABLE added PARTITION OF high DEFAULT": "added",
    "CREATE TABLE added (LIKE s); ALTER TABLE high ATTACH PARTITION added DEFAULT": "added",
}

WRITES = [
    lambda connection: insert_link(connection, alias="alias"),
    insert_link,
    lambda connection: insert_links(connection, make_urls(2)),
    lambda connection: insert_each_row(connection, make_urls(1)),
    lambda connection: value(connection, "SELECT shortcode.next_code('s')"),
]


@pytest.mark.parametrize("change", LOSSES)
def test_a_partition_without_a_unique_index_is_an_error_until_it_has_one(connection, first, change):
    connection.execute(OWN_INDEXES)
    create_space(connection, target="s", **tiny(10))
    for writer in [connection, first]:
        insert_link(writer)

    connection.execute(change)

    for writer in [connection, first]:
        for write in WRITES:
            with raises_sqlstate("55000", match="unique index"):
                write(writer)
    connection.execute(f"CREATE UNIQUE INDEX ON {LOSSES[change]} (code)")
    for write in WRITES:
        assert write(first)
    with raises_sqlstate("23505"):
        insert_link(first, alias="ALIAS")


@pytest.mark.parametrize("partition, alias", [("low", "alias"), ("deep", "by-name")])
def test_an_alias_that_waits_while_its_partition_loses_its_index(
    connection, first, second, partition, alias
):
    connection.execute(OWN_INDEXES)
    create_space(connection, target="s", **tiny(10))
    insert_link(first, alias=alias)
    second.execute(f"BEGIN; DROP INDEX {partition}_key")
    waiting = start_blocked(connection, insert_link, first, alias=alias)

    second.execute("COMMIT")

    with raises_sqlstate("55000", match="unique index"):
        waiting.result()


def test_a_new_partition_that_is_split_by_another_column(connection, first):
    connection.execute(OWN_INDEXES)
    create_space(connection, target="s", **tiny(10))
    insert_link(first)

    connection.execute("CREATE TABLE added PARTITION OF high DEFAULT PARTITION BY HASH (url)")

    with raises_sqlstate("0A000", match="not partitioned by"):
        insert_link(first)


def detach(connection, partition):
    connection.execute(f"ALTER TABLE s DETACH PARTITION {partition} CONCURRENTLY")


@pytest.mark.parametrize("level, earlier_calls", SITUATIONS)
@pytest.mark.parametrize("insert", [insert_each, insert_links])
def test_a_clash_in_a_partition_that_is_being_detached_is_retried(
    connection, first, second, insert, level, earlier_calls
):
    connection.execute(
        """CREATE TABLE s (code shortcode PRIMARY KEY, url text) PARTITION BY RANGE (code);
           CREATE TABLE leaving PARTITION OF s FOR VALUES FROM ('0') TO ('1');
           CREATE TABLE staying PARTITION OF s FOR VALUES FROM ('1') TO (MAXVALUE)"""
    )
    create_space(
        connection, target="s", strategy="counter", alphabet="base36", min_length=1, **NO_WORDS
    )
    close_gate(connection, first, "trigger")
    begin_after_calls(first, level, earlier_calls)
    call = start_blocked(connection, insert, first, [URL])
    import_codes(connection, ["0"])
    detaching = start_blocked(connection, detach, second, "leaving")

    open_gate(connection)

    assert call.result() == ["1"]
    first.execute("COMMIT")
    detaching.result()


def test_the_triggers_of_a_partition_that_is_being_detached_still_serve(connection, first, second):
    connection.execute(
        """CREATE TABLE s (code text PRIMARY KEY, url text) PARTITION BY HASH (code);
           CREATE TABLE leaving PARTITION OF s FOR VALUES WITH (MODULUS 1, REMAINDER 0)"""
    )
    create_space(connection, target="s")
    first.execute("BEGIN; SELECT FROM s")
    detaching = start_blocked(connection, detach, second, "leaving")

    connection.execute("INSERT INTO leaving VALUES ('sale', %s)", [URL])
    connection.execute("DELETE FROM leaving")

    first.execute("COMMIT")
    detaching.result()
    assert connection.execute("SELECT code FROM shortcode.history").fetchall() == [("sale",)]


@pytest.mark.parametrize("insert", [insert_each, insert_links])
def test_a_snapshot_that_still_shows_a_detached_partition(connection, first, second, insert):
    connection.execute(TABLES["partitioned"])
    create_space(connection, target="s", **tiny(6))
    import_codes(connection, tiny_codes(6)[8:])
    first.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT FROM s")
    detaching = start_blocked(connection, detach, second, "s0")

    assert sorted(insert(first, make_urls(8))) == tiny_codes(6)[:8]

    first.execute("COMMIT")
    detaching.result()


@pytest.mark.parametrize("level, earlier_calls", SITUATIONS)
def test_codes_of_a_partition_attached_in_mid_transaction_are_passed_over(
    connection, first, level, earlier_calls
):
    connection.execute(
        """CREATE TABLE s (code shortcode PRIMARY KEY, url text) PARTITION BY RANGE (code);
           CREATE TABLE low PARTITION OF s FOR VALUES FROM ('a') TO ('b');
           CREATE TABLE high (LIKE s INCLUDING ALL)"""
    )
    create_space(connection, target="s", **tiny(5))
    connection.execute("INSERT INTO high SELECT unnest(%s::text[]), %s", [tiny_codes(5)[16:], URL])
    begin_after_calls(first, level, earlier_calls)
    insert_link(first, alias="alias")

    connection.execute("ALTER TABLE s ATTACH PARTITION high FOR VALUES FROM ('b') TO ('c')")

    codes = insert_each(first, make_urls(8)) + insert_links(first, make_urls(8))
    assert sorted(codes) == tiny_codes(5)[:16]


def test_writers_in_a_crowded_space_while_a_partition_comes_and_goes(database, connection):
    connection.execute(TABLES["partitioned"])
    create_space(connection, target="s", **tiny(13))
    imported = tiny_codes(13)[::2]
    import_codes(connection, imported)
    done = threading.Event()

    def move(client):
        try:
            for _ in range(25):
                detach(client, "s0")
                client.execute(
                    "ALTER TABLE s ATTACH PARTITION s0 FOR VALUES WITH (MODULUS 2, REMAINDER 0)"
                )
        finally:
            done.set()
        return []

    def write(client, insert):
        links = []
        while not done.is_set() and len(links) < 1000:
            try:
                links += zip(insert(client, [URL]), [URL])
            except errors.CheckViolation:  # as for any INSERT whose partition is away
                continue
        return links

    def work(client, index):
        return write(client, [insert_each, insert_links][index % 2]) if index else move(client)

    links = flatten(run_clients(4, database.connect, work))

    assert_stored(connection, [*links, *((code, URL) for code in imported)])
