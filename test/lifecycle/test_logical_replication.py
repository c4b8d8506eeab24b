"""Rows travel by logical replication and counters do not; resync makes up for that."""

import pytest
from psycopg import sql

from estate import load_script
from making import (
    ORDERED,
    STRATEGIES,
    assert_retired,
    create_space,
    define_space,
    delete_links,
    make_links,
    new_url,
    read_states,
    resolve,
    retire_codes,
)
from support import column, raises_sqlstate, value, wait_until

SETTINGS = {
    "random": dict(min_length=2, max_fill=0.05, reuse=True),
    "hash": dict(min_length=2, max_fill=0.05),
    "counter": dict(alphabet="base62", node=1, nodes=2, block_size=30),
    "scrambled": dict(min_length=4, max_fill=0.00005),
    "pool": dict(min_length=2, max_fill=0.05),
    "snowflake": dict(node=5),
}
TABLES = {"links": "shortcode.links", **{space: space for space in STRATEGIES}}
PUBLISHED = [*TABLES.values(), "shortcode._history"]


@pytest.fixture(scope="module")
def servers(make_module_cluster):
    # The launcher otherwise waits five seconds between starting workers.
    return (
        make_module_cluster(settings={"wal_level": "logical"}),
        make_module_cluster(settings={"wal_retrieve_retry_interval": "50ms"}),
    )


def create_spaces(connection, key):
    for space, settings in SETTINGS.items():
        create_space(connection, space, strategy=space, key=key, **settings)


def read_rows(connection):
    return {
        table: sorted(column(connection, f"SELECT t::text FROM {table} AS t"))
        for table in PUBLISHED
    }


def read_length(connection, space):
    return value(connection, "SELECT length FROM shortcode.status WHERE name = %s", [space])


def replicate(source, publisher, subscriber, binary):
    """Sends some rows in the first copy and more as changes. Gives each space's links."""
    links = {space: make_links(publisher, space, 40) for space in TABLES}
    retire_codes(publisher, "links", "shortcode.links")
    publisher.execute(f"CREATE PUBLICATION links FOR TABLE {', '.join(PUBLISHED)}")
    statement = "CREATE SUBSCRIPTION links CONNECTION {} PUBLICATION links WITH (binary = {})"
    subscriber.execute(sql.SQL(statement).format(source.cluster.conninfo(source.name), binary))
    is_copied = "SELECT bool_and(srsubstate IN ('s', 'r')) FROM pg_subscription_rel"
    wait_until(lambda: value(subscriber, is_copied), "the first copy")

    for space, table in TABLES.items():
        links[space] |= make_links(publisher, space, 60)
        for alias in "Kept-As_Typed", "Deleted":
            publisher.execute("SELECT insert_link(%s, %s, space => %s)", [new_url(), alias, space])
        publisher.execute(f"UPDATE {table} SET url = url || 'é' WHERE code = 'Kept-As_Typed'")
        publisher.execute(f"DELETE FROM {table} WHERE code = 'Deleted'")
    retire_codes(publisher, "random", "random")
    publisher.execute("DELETE FROM shortcode.history WHERE space = 'pool'")
    published = read_rows(publisher)
    wait_until(lambda: read_rows(subscriber) == published, "the changes")
    subscriber.execute("DROP SUBSCRIPTION links")
    return links


@pytest.mark.parametrize("binary", [False, True], ids=["text", "binary"])
def test_a_subscriber_takes_over_after_resync(servers, binary):
    source, target = (server.create_database() for server in servers)
    with source.connect() as publisher, target.connect() as subscriber:
        create_spaces(publisher, key=None)
        key = value(publisher, "SELECT key FROM shortcode._settings WHERE name = 'scrambled'")
        create_spaces(subscriber, key)
        links = replicate(source, publisher, subscriber, binary)

        for space in TABLES:
            assert resolve(subscriber, space, links[space]) == links[space]
        for space in "links", "random":
            assert_retired(subscriber, space)
        assert read_states(subscriber, "counter", ["Deleted"]) == {"retired"}
        assert read_states(subscriber, "pool", ["Deleted"]) == {"unknown"}
        for space in "random", "hash", "scrambled", "pool":
            assert read_length(subscriber, space) == read_length(publisher, space) - 1
        for space in TABLES:
            subscriber.execute("SELECT shortcode.resync(%s)", [space])
            assert read_length(subscriber, space) == read_length(publisher, space), space

        for space in "random", "hash":
            query = "SELECT code, url FROM insert_links(%s, space => %s)"
            again = subscriber.execute(query, [list(links[space].values()), space])
            assert dict(again) == links[space]
        for space in ORDERED:
            delete_links(subscriber, space, links[space])
        for space in TABLES:
            new = make_links(subscriber, space, 100)
            assert new.keys().isdisjoint(links[space]), space
            if space in ("counter", "scrambled"):
                assert new.keys() == make_links(publisher, space, 100).keys()


def test_a_guard_lets_replicated_rows_through(servers):
    """The subscriber is built from a schema dump, so nobody defines its space."""
    source, target = servers[0].create_database(), servers[1].create_database(extension=False)
    with source.connect() as publisher, target.connect() as subscriber:
        publisher.execute("CREATE TABLE s (code shortcode PRIMARY KEY, url text)")
        publisher.execute("INSERT INTO s VALUES ('admin', 'javascript:old()')")
        define_space(publisher, "s", target="s", strategy="counter", guard=True)
        load_script(target, source.run("pg_dump", "--schema-only").stdout, "postgres")
        publisher.execute("CREATE PUBLICATION guarded FOR TABLE s")
        statement = sql.SQL("CREATE SUBSCRIPTION guarded CONNECTION {} PUBLICATION guarded")
        subscriber.execute(statement.format(source.cluster.conninfo(source.name)))
        wait_until(lambda: value(subscriber, "SELECT count(*) FROM s"), "the first copy")

        define_space(publisher, "s", schemes=["mailto"])
        insert = "INSERT INTO s (url) VALUES (%s) RETURNING code"
        value(publisher, insert, ["mailto:a@example.com"])
        publisher.execute("UPDATE s SET url = 'mailto:b@example.com' WHERE code = 'admin'")
        rows = "SELECT s::text FROM s ORDER BY code"
        wait_until(lambda: column(subscriber, rows) == column(publisher, rows), "the changes")
        subscriber.execute("DROP SUBSCRIPTION guarded")

        with raises_sqlstate("22023"):
            value(subscriber, insert, ["mailto:a@example.com"])
        subscriber.execute("SELECT shortcode.resync('s')")
        expected = value(publisher, insert, ["mailto:a@example.com"])
        assert value(subscriber, insert, [new_url()]) == expected


def test_a_published_history_table_that_a_migration_made(servers):
    source, target = (server.create_database() for server in servers)
    with source.connect() as publisher, target.connect() as subscriber:
        for connection in publisher, subscriber:
            connection.execute(
                """CREATE TABLE s (code shortcode PRIMARY KEY, url text);
                   CREATE TABLE former (code shortcode NOT NULL UNIQUE, moved_to shortcode,
                                        retired_at timestamptz NOT NULL DEFAULT now());
                   CREATE INDEX ON former (moved_to)"""
            )
            define_space(connection, "s", target="s", history_table="former")
        publisher.execute("CREATE PUBLICATION migrated FOR TABLE s, former")
        statement = sql.SQL("CREATE SUBSCRIPTION migrated CONNECTION {} PUBLICATION migrated")
        subscriber.execute(statement.format(source.cluster.conninfo(source.name)))

        retire_codes(publisher, "s", "s")
        publisher.execute("DELETE FROM s")
        rows = "SELECT former::text FROM former UNION ALL SELECT s::text FROM s ORDER BY 1"
        wait_until(lambda: column(subscriber, rows) == column(publisher, rows), "the changes")
        subscriber.execute("DROP SUBSCRIPTION migrated")
        assert_retired(subscriber, "s")
