"""A space on a table that is hash partitioned by code over postgres_fdw to three servers."""

import itertools
from collections import Counter
from contextlib import contextmanager

import psycopg
import pytest

from making import (
    LEASING,
    ORDERED,
    STRATEGIES,
    create_space,
    lease,
    make_batch,
    make_link,
    make_links,
    new_url,
    resolve,
)
from support import (
    add_shard,
    column,
    in_background,
    raises_sqlstate,
    run_clients,
    value,
    wait_until,
)

SHARDABLE = [strategy for strategy in STRATEGIES if strategy != "hash"]
SHARDS = range(3)
TINY = dict(alphabet="symbols:abcd", min_length=3, max_length=3, max_attempts=1000)

# A broken connection, or the shard's own last words if they are read first.
SHARD_LOST = {"08006", "57P01"}


class Fleet:
    """Each test has a table of its own, since four new databases would take a while."""

    def __init__(self, coordinator, shards):
        self.coordinator = coordinator
        self.shards = shards
        self._numbers = itertools.count()
        with coordinator.connect() as connection:
            for index, shard in enumerate(shards):
                add_shard(connection, f"shard_{index}", shard)

    def create_table(self, key="code"):
        table = f"links_{next(self._numbers)}"
        columns = "code shortcode NOT NULL, url text NOT NULL, expires_at timestamptz"
        with self.coordinator.connect() as connection:
            connection.execute(f"CREATE TABLE {table} ({columns}) PARTITION BY HASH ({key})")
            for index, shard in enumerate(self.shards):
                with shard.connect() as remote:
                    remote.execute(f"CREATE TABLE {table} ({columns}, PRIMARY KEY (code))")
                connection.execute(
                    f"""CREATE FOREIGN TABLE {table}_{index} PARTITION OF {table}
                        FOR VALUES WITH (MODULUS 3, REMAINDER {index})
                        SERVER shard_{index} OPTIONS (table_name '{table}')"""
                )
        return table

    def create_space(self, **settings):
        table = self.create_table()
        with self.coordinator.connect() as connection:
            create_space(connection, table, target=table, **settings)
        return table

    def links_on(self, index, table):
        with self.shards[index].connect() as remote:
            return dict(remote.execute(f"SELECT code, url FROM {table}"))

    def stored_links(self, table):
        """Read from the shards themselves, each of which must have some, and none twice."""
        parts = [self.links_on(index, table) for index in SHARDS]
        assert all(parts)
        assert set(Counter(code.lower() for part in parts for code in part).values()) == {1}
        return {code: url for part in parts for code, url in part.items()}

    @contextmanager
    def shard_down(self, index):
        self.shards[index].cluster.stop()
        try:
            yield
        finally:
            self.shards[index].cluster.start()


@pytest.fixture(scope="module")
def fleet(cluster, make_module_cluster):
    shards = [make_module_cluster().create_database() for _ in SHARDS]
    coordinator = cluster.create_database()
    yield Fleet(coordinator, shards)
    coordinator.drop()


@pytest.fixture
def connection(fleet):
    with fleet.coordinator.connect() as connection:
        yield connection


@pytest.mark.parametrize("strategy", SHARDABLE)
def test_links_aliases_and_leases_go_through_the_coordinator(fleet, connection, strategy):
    space = fleet.create_space(strategy=strategy)
    if strategy == "pool":
        connection.execute("SELECT shortcode.refill(%s, 50)", [space])
    links = make_links(connection, space, 100)
    row = "SELECT shortcode.insert_row(%s, jsonb_build_object('url', %s::text))"
    links[value(connection, row, [space, "https://a.example/"])] = "https://a.example/"
    for alias in ["Sale-2030", *(lease(connection, space, 5) if strategy in LEASING else [])]:
        links[alias] = url = new_url()
        assert value(connection, "SELECT insert_link(%s, %s, space => %s)", [url, alias, space])
    with raises_sqlstate("23505"):
        connection.execute("SELECT insert_link(%s, 'sALE-2030', space => %s)", [new_url(), space])

    assert fleet.stored_links(space) == links
    shouted = {code.upper(): url for code, url in links.items()}
    assert resolve(connection, space, shouted) == shouted

    expired = "SELECT insert_link(%s, expires_at => '2001-01-01', space => %s)"
    code = value(connection, expired, [new_url(), space])
    assert resolve(connection, space, [code, "unknown"]) == {code: None, "unknown": None}


@pytest.mark.parametrize("isolation", ["READ COMMITTED", "REPEATABLE READ"])
@pytest.mark.parametrize("strategy", ["random", "pool"])
def test_forced_clashes_are_retried_within_a_transaction(fleet, connection, strategy, isolation):
    space = fleet.create_space(strategy=strategy, **TINY)
    links = make_batch(connection, space, 20)
    connection.execute(f"BEGIN ISOLATION LEVEL {isolation}")
    for _ in range(35):
        links |= make_link(connection, space)
    links |= make_batch(connection, space, 5)
    connection.execute("COMMIT")
    assert len(links) == 60
    assert fleet.stored_links(space) == links


@pytest.mark.parametrize("strategy", ["counter", "scrambled"])
def test_a_counter_steps_over_imported_codes(fleet, connection, strategy):
    settings = dict(strategy=strategy, key=bytes(16))
    space = fleet.create_space(**settings)
    create_space(connection, f"{space}_twin", **settings)
    missing = f"SELECT code, url FROM {space}_twin WHERE code NOT IN (SELECT code FROM {space})"
    twin = make_links(connection, f"{space}_twin", 50)
    connection.execute(f"INSERT INTO {space} {missing}")
    links = make_link(connection, space)
    twin |= make_links(connection, f"{space}_twin", 50)
    connection.execute(f"INSERT INTO {space} {missing}")
    links |= make_batch(connection, space, 60)
    assert len(links) == 61
    assert fleet.stored_links(space) == twin | links
    assert len(twin | links) == 160


def test_a_full_space_is_2200h(fleet, connection):
    space = fleet.create_space(**TINY)
    make_batch(connection, space, 60)
    connection.execute("SELECT shortcode.alter_space(%s, max_attempts => 5)", [space])
    with raises_sqlstate("2200H"):
        make_batch(connection, space, 5)
    assert len(fleet.stored_links(space)) == 60


def test_concurrent_clients_in_a_crowded_space_share_no_code(fleet):
    space = fleet.create_space(**{**TINY, "min_length": 4, "max_length": 4})

    def work(connection, _):
        return make_batch(connection, space, 10) | make_links(connection, space, 20)

    results = run_clients(4, fleet.coordinator.connect, work)
    links = {code: url for result in results for code, url in result.items()}
    assert len(links) == 120
    assert fleet.stored_links(space) == links


def test_a_clash_with_a_row_that_the_lookup_cannot_see_is_retried(fleet, connection):
    space = fleet.create_space(strategy="counter", alphabet="base36", min_length=1, blocked="{}")
    with fleet.coordinator.connect() as rival:
        rival.execute("BEGIN")
        rival.execute("SELECT insert_link('https://a.example/', '0', space => %s)", [space])
        [server] = column(rival, "SELECT server_name FROM postgres_fdw_get_connections()")
        waiting = in_background(make_link, connection, space)
        with fleet.shards[int(server[-1])].connect() as remote:
            blocked = "SELECT count(*) FROM pg_locks WHERE NOT granted"
            wait_until(lambda: value(remote, blocked), "the insert to wait on the shard")
        rival.execute("COMMIT")
    assert list(waiting.result()) == ["1"]


def test_another_unique_index_on_a_shard_comes_out_unchanged(fleet, connection):
    space = fleet.create_space()
    for shard in fleet.shards:
        with shard.connect() as remote:
            remote.execute(f"CREATE UNIQUE INDEX one_row ON {space} ((true))")
            remote.execute(f"INSERT INTO {space} VALUES ('first', 'https://a.example/')")
    with raises_sqlstate("23505", match="one_row"):
        make_link(connection, space)
    assert value(connection, "SELECT length FROM shortcode.status WHERE name = %s", [space]) == 6


def test_a_lookup_in_any_case_asks_one_shard_for_one_code(fleet, connection):
    space = fleet.create_space()
    make_batch(connection, space, 100)
    for index, shard in enumerate(fleet.shards):
        code, url = next(iter(fleet.links_on(index, space).items()))
        lookups = [
            ("SELECT resolve_link(%s, %s)", [code.upper(), space]),
            ("SELECT resolve_link(%s::shortcode, %s)", [code.title(), space]),
            (f"SELECT url FROM {space} WHERE code = %s", [code.upper()]),
            (f"SELECT url FROM {space} WHERE code = %s::text", [code.upper()]),
        ]
        with shard.connect() as remote:
            remote.execute("ALTER ROLE postgres SET log_statement = 'all'")
            start = len(shard.cluster.log())
            with fleet.coordinator.connect() as client:
                # Past the fifth execution, a prepared statement may change to a generic plan.
                for query, parameters in lookups * 8:
                    assert client.execute(query, parameters, prepare=True).fetchall() == [(url,)]
                reached = column(client, "SELECT server_name FROM postgres_fdw_get_connections()")
            remote.execute("ALTER ROLE postgres RESET log_statement")
        assert reached == [f"shard_{index}"]
        log = shard.cluster.log()[start:].splitlines()
        asked = [line for line in log if f"FROM public.{space}" in line]
        assert len(asked) == 32 and all("code OPERATOR(public.=)" in line for line in asked)


@pytest.mark.parametrize("strategy", SHARDABLE)
def test_with_a_shard_down_only_calls_that_need_it_fail(fleet, connection, strategy):
    space = fleet.create_space(strategy=strategy)
    links = make_links(connection, space, 100)
    stranded = fleet.links_on(1, space)
    code = next(iter(stranded))
    failures = []

    with fleet.shard_down(1):
        reachable = {code: url for code, url in links.items() if code not in stranded}
        assert resolve(connection, space, reachable) == reachable
        with raises_sqlstate("08001", match="shard_1"):
            resolve(connection, space, [code])
        with raises_sqlstate("08001", match="shard_1"):
            connection.execute("SELECT insert_link(%s, %s, space => %s)", [new_url(), code, space])
        with raises_sqlstate("08001", match="shard_1"):
            make_batch(connection, space, 100)
        for _ in range(80):
            try:
                links |= make_link(connection, space)
            except psycopg.OperationalError as error:
                failures.append(error.sqlstate)

    assert set(failures) == {"08001"} and len(links) == 180 - len(failures) > 100
    links |= make_links(connection, space, 30)
    assert fleet.stored_links(space) == links


def test_a_shard_that_goes_down_within_a_transaction_fails_it(fleet, connection):
    space = fleet.create_space()
    links = make_links(connection, space, 100)
    connection.execute("BEGIN")
    make_batch(connection, space, 100)
    with fleet.shard_down(1):
        with pytest.raises(psycopg.OperationalError) as caught:
            make_batch(connection, space, 100)
        assert caught.value.sqlstate in SHARD_LOST
        connection.execute("ROLLBACK")
    assert fleet.stored_links(space) == links
    assert resolve(connection, space, links) == links


def test_a_shard_lost_at_commit_fails_it_and_leaves_no_code_twice(fleet, connection):
    space = fleet.create_space(strategy="counter")
    links = make_links(connection, space, 100)
    connection.execute("BEGIN")
    in_doubt = make_batch(connection, space, 100)
    with fleet.shard_down(2), pytest.raises(psycopg.OperationalError) as caught:
        connection.execute("COMMIT")
    assert caught.value.sqlstate in SHARD_LOST
    assert fleet.links_on(2, space).keys().isdisjoint(in_doubt)

    # With no two-phase commit, the other shards may have kept their part.
    links |= make_links(connection, space, 100)
    assert links.keys().isdisjoint(in_doubt)
    assert links.items() <= fleet.stored_links(space).items() <= (links | in_doubt).items()


@pytest.mark.parametrize("strategy", ORDERED)
def test_resync_reads_the_shards(fleet, connection, strategy):
    settings = dict(strategy=strategy, key=bytes(16))
    space = fleet.create_space(**settings)
    links = make_links(connection, space, 100)
    connection.execute("SELECT shortcode.drop_space(%s)", [space])
    create_space(connection, space, target=space, **settings)
    connection.execute("SELECT shortcode.resync(%s)", [space])
    connection.execute(f"DELETE FROM {space}")
    assert make_links(connection, space, 100).keys().isdisjoint(links)


@pytest.mark.parametrize("key", ["url", "code, url", "length(code)"])
def test_a_table_not_partitioned_by_code_alone_is_refused(fleet, connection, key):
    table = fleet.create_table(key)
    with raises_sqlstate("0A000", match="not partitioned by"):
        create_space(connection, table, target=table)


@pytest.mark.parametrize("settings", [dict(reuse=True), dict(strategy="hash")], ids=str)
def test_reuse_and_hash_are_refused(fleet, connection, settings):
    table = fleet.create_table()
    with raises_sqlstate("0A000"):
        create_space(connection, table, target=table, **settings)


def test_next_code_and_a_lone_foreign_table_are_refused(fleet, connection):
    space = fleet.create_space()
    with raises_sqlstate("0A000"):
        connection.execute("SELECT shortcode.next_code(%s)", [space])
    with raises_sqlstate("42809"):
        create_space(connection, "lone", target=f"{space}_0")


@pytest.mark.parametrize("options", ["DROP extensions", "SET extensions 'postgres_fdw'"])
def test_a_server_that_does_not_list_the_extension_is_refused_with_the_remedy(
    fleet, connection, options
):
    table = fleet.create_table()
    with connection.transaction(force_rollback=True):
        connection.execute(f"ALTER SERVER shard_2 OPTIONS ({options})")
        with raises_sqlstate("55000", match="shard_2") as caught, connection.transaction():
            create_space(connection, table, target=table)
        connection.execute(caught.value.diag.message_hint.partition("run: ")[2])
        create_space(connection, table, target=table)
        links = make_links(connection, table, 20)
        assert resolve(connection, table, links) == links
