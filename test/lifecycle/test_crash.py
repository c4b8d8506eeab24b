"""After kill -9, what was acknowledged is still there and is never issued again."""

import random
from collections import Counter

import psycopg
import pytest

from making import (
    LEASING,
    ORDERED,
    STRATEGIES,
    create_space,
    delete_links,
    lease,
    make_batch,
    make_link,
    read_states,
    resolve,
)
from support import column, in_background, wait_until

KILLS = 20
CLIENTS = 8

# kill -9 loses only the WAL that is still in memory, so nothing but a commit should write it.
LAZY_WAL = {"wal_writer_delay": "10s", "bgwriter_lru_maxpages": 0, "autovacuum": "off"}

# Crowded, so that clashes and growth are under way at the kill, and a lost lease is drawn again.
CROWDED = dict(min_length=2, max_fill=0.5)


class Client:
    """Works at random until the server dies, and notes only what it saw committed."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.links = {space: {} for space in STRATEGIES}
        self.issued = []
        self.retired = []
        self.steps = 0

    def run(self, connection):
        with connection:
            try:
                while True:
                    action, space = self.random.choice(self.ACTIONS)
                    self.issued += [(space, code) for code in action(self, connection, space)]
                    self.steps += 1
            except psycopg.OperationalError as error:
                # An error that the server sent has a SQLSTATE, and a lost connection has none.
                if error.sqlstate is not None:
                    raise

    def insert_one(self, connection, space):
        self.links[space] |= (links := make_link(connection, space))
        return links

    def insert_many(self, connection, space):
        self.links[space] |= (links := make_batch(connection, space, 5))
        return links

    def insert_and_delete(self, connection, space):
        links = make_link(connection, space)
        delete_links(connection, space, links)
        return links

    def insert_and_retire(self, connection, space):
        [code] = make_link(connection, space)
        change = self.random.choice(["DELETE FROM {}", "UPDATE {} SET code = code || '-new'"])
        connection.execute(f"{change.format(space)} WHERE code = %s", [code])
        self.retired.append(code)
        return [code]

    def roll_back(self, connection, space):
        connection.execute("BEGIN")
        make_link(connection, space)
        connection.execute("ROLLBACK")
        return []

    def take_lease(self, connection, space):
        return lease(connection, space, self.random.choice([1, 1, 7]))

    def refill(self, connection, space):
        connection.execute("SELECT shortcode.refill(%s, 10)", [space])
        return []

    ACTIONS = [
        (action, space)
        for action, spaces in [
            (insert_one, STRATEGIES),
            (insert_many, STRATEGIES),
            (insert_and_delete, ORDERED),
            (insert_and_retire, ["random"] * 2),
            (roll_back, STRATEGIES),
            (take_lease, LEASING * 2),
            (refill, ["pool"]),
        ]
        for space in spaces
    ]


@pytest.fixture(scope="module")
def server(make_module_cluster):
    return make_module_cluster(settings=LAZY_WAL)


@pytest.fixture
def database(server):
    database = server.create_database()
    yield database
    database.drop()


def kill_under_load(database, clients):
    goals = [client.steps + 10 for client in clients]
    running = [in_background(client.run, database.connect()) for client in clients]
    wait_until(
        lambda: all(client.steps >= goal for client, goal in zip(clients, goals))
        or any(future.done() for future in running),
        "every client to get some work done",
    )
    ended_early = any(future.done() for future in running)
    database.cluster.kill()
    database.cluster.start()
    for future in running:
        future.result()
    assert not ended_early


def test_twenty_kills_under_eight_clients(database):
    with database.connect() as connection:
        for space in STRATEGIES:
            crowded = CROWDED if space not in ORDERED else {}
            create_space(connection, space, strategy=space, **crowded)

    clients = [Client(seed) for seed in range(CLIENTS)]
    for _ in range(KILLS):
        kill_under_load(database, clients)

    issued = Counter(entry for client in clients for entry in client.issued)
    assert [entry for entry, times in issued.items() if times > 1] == []
    with database.connect() as connection:
        for space in STRATEGIES:
            links = {code: url for each in clients for code, url in each.links[space].items()}
            assert links and resolve(connection, space, links) == links

        retired = [code for client in clients for code in client.retired]
        assert read_states(connection, "random", retired) == {"retired"}

        leased = {code for space, code in issued if space == "pool"}.difference(
            *(client.links["pool"] for client in clients)
        )
        marked = column(connection, "SELECT code FROM shortcode._pool WHERE leased")
        assert leased and leased <= set(marked)
    database.run("pg_amcheck", "--install-missing", "--heapallindexed", "--exclude-schema=pg_*")


@pytest.mark.parametrize("synchronous_commit", ["on", "off"])
@pytest.mark.parametrize("strategy", LEASING)
def test_a_lease_outlives_a_crash_straight_after_it(server, database, strategy, synchronous_commit):
    with database.connect() as connection:
        tiny = dict(alphabet="symbols:abcd", min_length=2, max_length=2, max_attempts=1000)
        create_space(connection, "s", strategy=strategy, **(tiny if strategy == "pool" else {}))

        # A sequence logs 32 values at once, and here that record is an open transaction's.
        bystander = database.connect(autocommit=False)
        make_link(bystander, "s")
        connection.execute(
            "SELECT set_config('synchronous_commit', %s, false)", [synchronous_commit]
        )
        leased = [code for _ in range(8) for code in lease(connection, "s", 1)]
        server.kill()
    bystander.close()

    server.start()
    with database.connect() as connection:
        assert len({*leased, *make_batch(connection, "s", 8)}) == 16
