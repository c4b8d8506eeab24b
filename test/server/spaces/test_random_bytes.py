"""Backends never share random bytes. Codes of 160 bits repeat for no other reason."""

import pytest

from scenes import flatten
from support import column, run_clients, value

DRAW = "SELECT shortcode.generate(32) FROM generate_series(1, 300)"


def assert_unrelated(streams):
    """Compares every stretch of 16 symbols, so a shared stream shows at any offset."""
    stretches = flatten(
        [stream[start:][:16] for start in range(len(stream) - 15)]
        for stream in map("".join, streams)
    )
    assert len(set(stretches)) == len(stretches) > 0


@pytest.fixture(scope="module", params=["on demand", "preloaded"])
def database(request, cluster, make_module_cluster):
    if request.param == "preloaded":
        cluster = make_module_cluster(settings={"shared_preload_libraries": "shortcode"})
    database = cluster.create_database()
    yield database
    database.drop()


def test_backends_side_by_side(database):
    assert_unrelated(run_clients(8, database.connect, lambda client, _: column(client, DRAW)))


def test_backends_one_after_another_with_the_same_seed(database):
    def draw():
        with database.connect() as connection:
            connection.execute("SELECT setseed(0.5)")
            return column(connection, DRAW)

    assert_unrelated([draw() for _ in range(4)])


def test_parallel_workers_and_their_leader(connection):
    own = column(connection, DRAW)
    has_new_name = connection.info.server_version >= 160000
    setting = "debug_parallel_query" if has_new_name else "force_parallel_mode"
    connection.execute("SELECT set_config(%s, 'on', false)", [setting])

    [report] = value(connection, f"EXPLAIN (ANALYZE, FORMAT JSON) {DRAW}")

    assert report["Plan"]["Workers Launched"] == 1
    assert_unrelated([own, column(connection, DRAW), column(connection, DRAW)])
