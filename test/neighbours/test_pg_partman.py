"""pg_partman adds and removes the partitions of a table that is partitioned by its scope."""

import json

import pytest
from traffic import assert_indexes_are_sound, define_space, new_urls

from support import column, in_background, raises_sqlstate, value, wait_until

MAINTAIN = "SELECT partman.run_maintenance('public.s')"


@pytest.fixture
def connection(connection):
    """Each partition has ten tenants. Those for tenants 0 to 19 exist."""
    connection.execute(
        """CREATE SCHEMA partman;
           CREATE EXTENSION pg_partman SCHEMA partman;
           CREATE TABLE s (tenant integer NOT NULL, code shortcode, url text,
                           PRIMARY KEY (tenant, code)) PARTITION BY RANGE (tenant);
           SELECT partman.create_parent('public.s', 'tenant', 'native', '10', p_premake => 1)"""
    )
    define_space(connection, "s", target="s", scope_column="tenant", guard=True)
    return connection


def write(connection, tenant):
    """By a single call, a bulk call, the guard and an alias. Gives (tenant, code, url) for each."""
    urls = new_urls(5)
    rows = [{"tenant": tenant, "url": url} for url in urls]
    single = "SELECT shortcode.insert_row('s', %s)"
    bulk = "SELECT code FROM shortcode.insert_rows('s', %s)"
    guarded = "INSERT INTO s (tenant, url) VALUES (%(tenant)s, %(url)s) RETURNING code::text"
    codes = [
        value(connection, single, [json.dumps(rows[0])]),
        *column(connection, bulk, [json.dumps(rows[1:3])]),
        value(connection, guarded, rows[3]),
        value(connection, single, [json.dumps({**rows[4], "code": "home-page"})]),
    ]
    return [(tenant, code, url) for code, url in zip(codes, urls, strict=True)]


def resolve(connection, tenant, code):
    return value(connection, "SELECT resolve_link(%s::text, 's', %s)", [code, str(tenant)])


def assert_stored(connection, links):
    assert sorted(connection.execute("SELECT tenant, code::text, url FROM s")) == sorted(links)
    for tenant, code, url in links:
        assert resolve(connection, tenant, code) == url
    assert_indexes_are_sound(connection)


def test_new_partitions_serve_a_connection_that_is_in_use(database, connection):
    links = []
    with database.connect() as keeper:
        for tenant in 10, 20, 30:
            links += write(connection, tenant)
            assert value(connection, f"SELECT count(*) FROM s_p{tenant}") == 5
            keeper.execute(MAINTAIN)
    assert_stored(connection, links)

    with raises_sqlstate("42939"):
        connection.execute("INSERT INTO s_p40 VALUES (40, 'admin', 'https://example.com/')")
    with raises_sqlstate("23505"):
        write(connection, 30)


def test_a_partition_is_made_in_the_middle_of_a_transaction(database, connection):
    links = write(connection, 10)
    with database.connect() as keeper, database.connect() as writer:
        with writer.transaction():
            links += write(writer, 11)
            blockers = f"SELECT pg_blocking_pids({keeper.info.backend_pid})"
            maintenance = in_background(keeper.execute, MAINTAIN)
            wait_until(lambda: maintenance.done() or value(connection, blockers), "maintenance")
            links += write(writer, 12)
        maintenance.result()
        links += write(writer, 20)
    assert value(connection, "SELECT count(*) FROM s_p20") == 5
    assert_stored(connection, links)


def test_rows_keep_their_codes_when_they_leave_the_default_partition(database, connection):
    links = write(connection, 75)
    connection.execute("INSERT INTO s VALUES (75, 'deleted', 'https://example.com/')")
    connection.execute("DELETE FROM s WHERE code = 'deleted'")
    with database.connect() as keeper:
        assert value(keeper, "SELECT partman.partition_data_id('public.s')") == 5
    links += write(connection, 76)
    assert value(connection, "SELECT count(*) FROM s_p70") == 10
    assert column(connection, "SELECT code FROM shortcode.history") == ["deleted"]
    with raises_sqlstate("23505"):
        connection.execute("INSERT INTO s VALUES (75, 'deleted', 'https://example.org/')")
    assert_stored(connection, links)


def test_the_links_of_a_retired_partition_stop_resolving(database, connection):
    retired, kept = write(connection, 1), write(connection, 19)
    assert_stored(connection, retired + kept)
    with database.connect() as keeper:
        assert value(keeper, "SELECT partman.drop_partition_id('public.s', 5)") == 1
    assert [resolve(connection, tenant, code) for tenant, code, _ in retired] == [None] * 5
    assert_stored(connection, kept + write(connection, 18))
