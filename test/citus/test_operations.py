"""The manual's set-up, a new worker, and a worker that is down."""

import re
import threading
from contextlib import contextmanager

import psycopg
import pytest

from fleet import (
    TINY,
    Fleet,
    add_node,
    assert_holds,
    create_space,
    insert_link,
    insert_row,
    make_batch,
    make_singly,
    new_urls,
    resolve,
)
from support import ROOT, in_background, raises_sqlstate, value, wait_until
from support.manual import FOR_CITUS, run_block, sql_blocks


def test_the_manuals_set_up(nodes):
    fleet = Fleet(nodes, "manual")
    ports = dict(zip(["coordinator", "worker1", "worker2"], (node.port for node in nodes)))

    def on_loopback(address):
        return f"'127.0.0.1', {ports[address[1]]}"

    with fleet.coordinator.connect() as connection:
        for block in sql_blocks(ROOT / "docs/operations.md"):
            if block.startswith(FOR_CITUS):
                run_block(connection, re.sub(r"'(\w+)\.example\.com', 5432", on_loopback, block))
        assert value(connection, "SELECT count(*) FROM citus_tables") == 2
        assert value(connection, "SELECT count(*) FROM spread_links") == 1
        assert connection.execute("TABLE shortcode.problems").fetchall() == []
    fleet.drop()


@contextmanager
def down(worker):
    worker.cluster.stop("immediate")
    try:
        yield
    finally:
        worker.cluster.start()


def test_with_a_worker_down_nothing_is_duplicated(fleet, connection):
    space = create_space(connection, "code", **TINY)
    links = make_batch(connection, space, 100)
    failures = []
    with down(fleet.workers[1]):
        for url in new_urls(60):
            try:
                links.append((insert_link(connection, space, url), url))
            except psycopg.Error as error:
                failures.append(error.sqlstate)
        with raises_sqlstate("08006"):
            make_batch(connection, space, 50)
        for code, url in links[:40]:
            try:
                assert resolve(connection, space, code) == url
            except psycopg.Error as error:
                failures.append(error.sqlstate)
    assert set(failures) == {"08006"}
    assert len(links) > 100
    assert_holds(connection, space, links + make_batch(connection, space, 50))


def test_a_worker_that_dies_before_commit_takes_the_whole_batch(fleet, connection):
    space = create_space(connection, "code")
    connection.execute("BEGIN")
    make_batch(connection, space, 100)
    with down(fleet.workers[1]), raises_sqlstate("XX000", "while executing command on"):
        connection.execute("COMMIT")
    assert_holds(connection, space, make_batch(connection, space, 10))


@pytest.fixture
def newcomer(fleet, make_node):
    node = make_node()
    database = node.create_database(fleet.coordinator.name)
    with database.connect() as connection:
        connection.execute("CREATE EXTENSION citus")
    fleet.workers.append(database)
    return database


def test_a_rebalance_onto_a_third_worker_under_load(fleet, connection, newcomer):
    by_code = create_space(connection, "code", min_length=3, max_length=4)
    by_tenant = create_space(connection, "tenant", reuse=True)
    copied = create_space(connection, "reference")
    made = {"singly": [], "in batches": [], "for tenants": [], "copied": []}
    stop = threading.Event()

    def for_tenants(client):
        links = []
        for tenant, url in enumerate(new_urls(8)):
            code = insert_row(client, by_tenant, tenant=tenant, url=url)
            assert insert_row(client, by_tenant, tenant=tenant, url=url) == code
            assert resolve(client, by_tenant, code, str(tenant)) == url
            links.append((code, url))
        return links

    def resolved(space, make, count):
        def work(client):
            links = make(client, space, count)
            assert resolve(client, space, links[0][0]) == links[0][1]
            return links

        return work

    def load(name, work):
        with fleet.coordinator.connect() as client:
            while not stop.wait(0.02):
                made[name] += work(client)

    def wait_for_more_links():
        before = {name: len(links) for name, links in made.items()}
        wait_until(
            lambda: any(client.done() for client in clients)
            or all(len(made[name]) > count for name, count in before.items())
        )

    works = [
        resolved(by_code, make_singly, 1),
        resolved(by_code, make_batch, 20),
        for_tenants,
        resolved(copied, make_singly, 1),
    ]
    clients = [in_background(load, name, work) for name, work in zip(made, works)]
    try:
        wait_for_more_links()
        with newcomer.connect() as early:
            assert resolve(early, "links", "sale") is None
            add_node(connection, newcomer)
            with raises_sqlstate("0A000", "on the coordinator"):
                resolve(early, "links", "sale")
        connection.execute(
            """SELECT rebalance_table_shards(
                 rebalance_strategy => 'by_shard_count', shard_transfer_mode => 'force_logical')"""
        )
        wait_for_more_links()
    finally:
        stop.set()
    for client in clients:
        client.result()

    query = "SELECT count(*) FROM citus_shards WHERE table_name = %s::regclass AND nodeport = %s"
    for table, shards in {by_code: 2, by_tenant: 2, copied: 1}.items():
        assert value(connection, query, [table, newcomer.cluster.port]) == shards
    assert_holds(connection, by_code, made["singly"] + made["in batches"])
    assert_holds(connection, copied, made["copied"])
    stored = connection.execute(f"SELECT code::text, url FROM {by_tenant}")
    assert sorted(stored) == sorted(made["for tenants"])
