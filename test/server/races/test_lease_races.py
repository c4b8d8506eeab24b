"""Leased codes never repeat, and the space never issues one itself."""

import pytest

from scenes import (
    URL,
    alter_space,
    assert_stored,
    begin,
    create_space,
    flatten,
    insert_each,
    insert_link,
    insert_links,
    lease,
    make_urls,
    refill,
    set_level,
    start_unhurried,
    stored_links,
    tiny,
    tiny_codes,
)
from support import column, raises_sqlstate, run_clients

LEASING = {
    "counter": {"strategy": "counter", "min_length": 1},
    "counter that jumps": {"strategy": "counter", "min_length": 1, "blocked": ["c", "bb", "7"]},
    "scrambled": {"strategy": "scrambled", "min_length": 4, "max_fill": 0.001},
    "snowflake": {"strategy": "snowflake"},
    "pool": {"strategy": "pool"},
    "tiny pool": {"strategy": "pool", **tiny(12)},
}


def lease_beside_inserts(database, rounds, level="READ COMMITTED"):
    """Four clients lease, and four insert, 10 codes a round. Gives the leases and the links."""

    def work(client, index):
        set_level(client, level)
        if index < 4:
            return flatten(lease(client, count) for count in [1, 9] * rounds)
        insert = insert_links if index == 4 else insert_each
        batches = [make_urls(10, f"{index}/{number}") for number in range(rounds)]
        return flatten(zip(insert(client, urls), urls) for urls in batches)

    results = run_clients(8, database.connect, work)
    return flatten(results[:4]), flatten(results[4:])


@pytest.mark.slow
@pytest.mark.parametrize("space", LEASING)
def test_four_clients_lease_while_four_insert(database, connection, space):
    create_space(connection, **LEASING[space])
    if "pool" in space:
        refill(connection, 800)

    leased, links = lease_beside_inserts(database, rounds=25)

    if "pool" in space:
        refill(connection, 500)
    connection.execute("SELECT shortcode.resync('s')")
    links += zip(insert_links(connection, make_urls(1000)), make_urls(1000))
    assert len(leased) == 1000
    connection.execute("SELECT insert_link(%s, unnest(%s::text[]), space => 's')", [URL, leased])
    assert_stored(connection, [*links, *((code, URL) for code in leased)])


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ"])
def test_leases_and_links_share_out_a_whole_tiny_pool(database, connection, level):
    create_space(connection, strategy="pool", **tiny(9))
    refill(connection, 200)

    leased, links = lease_beside_inserts(database, rounds=3, level=level)
    rest = insert_links(connection, make_urls(512 - 240))

    assert sorted([*leased, *dict(links), *rest]) == tiny_codes(9)
    alter_space(connection, max_attempts=2000)
    with raises_sqlstate("2200H"):
        insert_link(connection)


def test_an_uncommitted_lease_is_avoided_and_a_rolled_back_one_is_free(connection, first, second):
    create_space(connection, strategy="pool", **tiny(5))
    refill(connection, 8)
    begin(first)
    leased = lease(first, 16)

    assert sorted([*leased, *insert_each(connection, make_urls(16))]) == tiny_codes(5)
    first.execute("ROLLBACK")
    assert sorted(insert_each(second, make_urls(16))) == sorted(leased)


def test_a_lease_holds_when_the_space_stops_using_its_pool_meanwhile(connection, first, second):
    create_space(connection, strategy="pool", **tiny(6))
    begin(first)
    leased = lease(first, 32)

    def change_and_insert(owner):
        alter_space(owner, strategy="random")
        insert_link(owner)

    change = start_unhurried(connection, change_and_insert, second)
    first.execute("COMMIT")
    change.result()
    insert_each(second, make_urls(31))

    assert sorted([*leased, *dict(stored_links(connection))]) == tiny_codes(6)


def test_a_lease_avoids_a_leased_code_whose_link_is_uncommitted(connection, first):
    create_space(connection, strategy="pool", **tiny(4))
    leased = lease(connection, 8)
    begin(first)
    for code in leased:
        insert_link(first, alias=code.upper())

    more = lease(connection, 4)
    first.execute("COMMIT")

    assert sorted([*leased, *more, *lease(connection, 4)]) == tiny_codes(4)


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["counter", "scrambled", "snowflake"])
def test_jumps_of_the_counter_lose_no_draw(database, connection, strategy):
    """Leases insert nothing, so no unique index hides a ticket that was given out twice."""
    create_space(connection, strategy=strategy)

    def work(client, index):
        query = "SELECT shortcode.lease('s', %s) FROM generate_series(1, 2500)"
        return column(client, query, [1 + index % 2])

    codes = flatten(run_clients(6, database.connect, work))

    assert len(set(codes)) == len(codes) == 22_500
