"""Many clients in a space with few free codes."""

import pytest
from hosting import GROWING, URL, define, insert, insert_many

from support import column, raises_sqlstate, run_clients, value

CLIENTS = 8
LEVELS = ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"]


def define_crowded(connection, length, **settings):
    define(connection, "s", **{**GROWING, "min_length": length, "max_length": length}, **settings)


def singly(connection, urls):
    return [insert(connection, "s", url) for url in urls]


def in_bulk(connection, urls):
    return insert_many(connection, "s", urls[:10]) + insert_many(connection, "s", urls[10:])


def crowd(database, level, ways):
    """Each client makes 20 links. Gives the pairs of code and URL that they were told."""

    def work(connection, index):
        connection.execute(f"SET default_transaction_isolation = '{level}'")
        urls = [f"{URL}{index}/{n}" for n in range(20)]
        return list(zip(ways[index % len(ways)](connection, urls), urls, strict=True))

    results = run_clients(CLIENTS, lambda: database.connect("owner"), work)
    return sorted(link for links in results for link in links)


def stored(connection):
    return sorted(connection.execute("SELECT code, url FROM s"))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    "ways", [[singly], [in_bulk], [singly, in_bulk]], ids=["single", "bulk", "both"]
)
def test_clients_fill_most_of_a_space(database, owner, level, ways):
    define_crowded(owner, 8, max_attempts=100)
    links = crowd(database, level, ways)
    assert len(dict(links)) == CLIENTS * 20
    assert stored(owner) == links


@pytest.mark.parametrize("level", LEVELS)
def test_clients_make_a_space_grow(database, owner, level):
    define(owner, "s", **{**GROWING, "max_fill": 1})
    links = crowd(database, level, [singly, in_bulk])
    assert len(dict(links)) == CLIENTS * 20
    assert stored(owner) == links


@pytest.mark.parametrize("level", LEVELS)
def test_the_last_code_is_found_past_rows_that_the_snapshot_lacks(login, owner, level):
    define_crowded(owner, 4)
    late = login("owner")
    late.execute(f"BEGIN ISOLATION LEVEL {level}; SELECT pg_current_xact_id()")
    taken = insert_many(owner, "s", [URL] * 15)

    assert insert(late, "s") not in taken
    late.execute("COMMIT")
    with raises_sqlstate("2200H"):
        insert(late, "s")


def has_overflowed(database):
    """Only a superuser can read this gauge, an exported snapshot."""
    with database.connect() as observer:
        observer.execute("SELECT pg_current_xact_id()")
        with observer.transaction():
            snapshot = "SELECT pg_read_file('pg_snapshots/' || pg_export_snapshot())"
            return "sof:1" in value(observer, snapshot).split()


@pytest.mark.parametrize("way", [singly, in_bulk])
@pytest.mark.parametrize("level, overflows", [("READ COMMITTED", False), ("SERIALIZABLE", True)])
def test_subtransactions_overflow_only_above_read_committed(database, owner, way, level, overflows):
    define_crowded(owner, 8, max_attempts=100)
    owner.execute(f"BEGIN ISOLATION LEVEL {level}")
    codes = way(owner, [URL] * 200)
    assert has_overflowed(database) == overflows
    assert sorted(column(owner, "SELECT code FROM s")) == sorted(codes)


def test_growth_is_remembered_across_connections_and_rollbacks(login, owner):
    define(owner, "s", **GROWING)
    with owner.transaction(force_rollback=True):
        assert len(insert_many(owner, "s", [URL] * 30)[-1]) == 7
    assert len(insert(login("owner"), "s")) == 7


def test_growth_from_clashes_is_remembered(login, owner):
    define(owner, "s", **{**GROWING, "max_fill": 1}, guard=False, history="none")
    owner.execute(
        """INSERT INTO s SELECT translate(n::bit(4)::text, '01', 'ab'), 'imported'
           FROM generate_series(0, 15) AS n"""
    )
    assert len(insert(owner, "s")) == 5
    owner.execute("DELETE FROM s")
    assert len(insert(login("owner"), "s")) == 5
