"""A crash resets what is unlogged, and a standby cannot read it. No lease may depend on it."""

import pytest

from making import ORDERED, create_space, lease, make_batch
from support import Database, raises_sqlstate, value

UNLOGGING = ["TABLE s", "SEQUENCE s_code_seq"]
CASES = [
    *((strategy, relation) for strategy in ORDERED for relation in UNLOGGING),
    ("pool", "TABLE shortcode._pool"),
]


@pytest.mark.parametrize("strategy, relation", CASES)
def test_a_lease_is_refused_while_a_crash_would_forget_it(database, connection, strategy, relation):
    create_space(connection, "s", strategy=strategy)
    codes = lease(connection, "s", 5)

    with database.connect() as owner:
        owner.execute(f"ALTER {relation} SET UNLOGGED")
        for caller in [connection, owner]:
            with raises_sqlstate("55000", match="(?i)logged"):
                lease(caller, "s", 5)
        codes += make_batch(connection, "s", 5)
        owner.execute(f"ALTER {relation} SET LOGGED")

    assert len({*codes, *lease(connection, "s", 5)}) == 15


def test_leases_that_an_unlogged_table_allows_outlive_a_crash(make_cluster):
    database = make_cluster().create_database()
    with database.connect() as connection:
        connection.execute("CREATE UNLOGGED TABLE s (code shortcode PRIMARY KEY, url text)")
        create_space(connection, "s", target="s", strategy="counter")
        tiny = dict(alphabet="symbols:abcd", min_length=2, max_length=2, max_attempts=1000)
        create_space(connection, "pool", strategy="pool", **tiny)
        connection.execute("ALTER TABLE pool SET UNLOGGED")
        leases = {space: lease(connection, space, 8) for space in ["s", "pool"]}

    database.cluster.kill()
    database.cluster.start()

    with database.connect() as connection:
        for space, leased in leases.items():
            assert make_batch(connection, space, 8).keys().isdisjoint(leased)


def test_a_standby_shows_no_figures_for_a_counter_that_it_cannot_read(make_cluster):
    primary = make_cluster().create_database()
    with primary.connect() as connection:
        for strategy in ["random", "counter"]:
            create_space(connection, strategy, strategy=strategy)
            make_batch(connection, strategy, 5)
            connection.execute(f"ALTER TABLE {strategy} SET UNLOGGED")
    standby = Database(primary.cluster.make_standby(), primary.name)

    with standby.connect() as connection:
        query = "SELECT name, length, issued, fill FROM shortcode.status ORDER BY name"
        assert connection.execute(query).fetchall() == [
            ("counter", None, None, None),
            ("links", 6, 0, 0),
            ("random", None, None, None),
        ]
        assert value(connection, "SELECT count(*) FROM shortcode.spaces") == 3
