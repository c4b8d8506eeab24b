"""The pool beside takers, other refills and rollbacks."""

import pytest

from scenes import (
    LEVELS,
    alter_space,
    assert_stored,
    begin,
    create_space,
    flatten,
    forbid_waiting,
    insert_each,
    insert_link,
    insert_links,
    make_urls,
    refill,
    start_blocked,
    start_unhurried,
    status,
    stored_links,
    tiny,
    tiny_codes,
)
from support import column, run_clients


def pooled_codes(connection):
    return set(column(connection, "SELECT code FROM shortcode._pool WHERE NOT leased"))


@pytest.mark.parametrize("settings", [{}, tiny(11)], ids=["roomy", "crowded"])
def test_two_refills_beside_six_takers(database, connection, settings):
    create_space(connection, strategy="pool", **settings)

    def work(client, index):
        if index < 2:
            assert all(0 <= refill(client, 100) <= 100 for _ in range(40))
            return []
        insert = insert_links if index < 4 else insert_each
        batches = [make_urls(10, f"{index}/{number}") for number in range(20)]
        return flatten(zip(insert(client, urls), urls) for urls in batches)

    links = flatten(run_clients(8, database.connect, work))

    assert_stored(connection, links)
    assert status(connection, "codes_in_pool") <= 100
    assert pooled_codes(connection).isdisjoint(code for code, _ in links)


def test_eight_takers_get_just_the_pooled_codes(database, connection):
    create_space(connection, strategy="pool")
    refill(connection, 900)
    before = pooled_codes(connection)

    codes = run_clients(8, database.connect, lambda client, _: insert_each(client, make_urls(100)))

    assert sorted([*flatten(codes), *pooled_codes(connection)]) == sorted(before)


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ"])
@pytest.mark.parametrize("ending, added", [("COMMIT", 20), ("ROLLBACK", 50)])
def test_two_refills_make_up_one_shortfall(connection, first, second, level, ending, added):
    create_space(connection, strategy="pool")
    begin(first)
    assert refill(first, 30) == 30
    begin(second, level)
    waiting = start_blocked(connection, refill, second, 50)

    first.execute(ending)

    assert waiting.result() == added
    second.execute("COMMIT")
    assert status(connection, "codes_in_pool") == 50


def test_takers_never_wait_for_each_other(connection, first, second):
    create_space(connection, strategy="pool", **tiny(5))
    refill(connection, 20)
    pooled = pooled_codes(connection)
    for taker in [first, second]:
        begin(taker)
        forbid_waiting(taker)

    codes = [insert_link(taker) for taker in [first, second] * 16]

    assert set(codes[:20]) == pooled
    assert sorted(codes) == tiny_codes(5)


def test_takers_and_an_open_refill_neither_wait_nor_share_a_code(connection, first, second):
    create_space(connection, strategy="pool", **tiny(5))
    for side in [first, second]:
        begin(side)
        forbid_waiting(side)

    codes = insert_each(second, make_urls(8))
    refill(first, 16)
    codes += insert_each(second, make_urls(8))
    first.execute("COMMIT")
    second.execute("COMMIT")

    assert sorted([*codes, *pooled_codes(connection)]) == tiny_codes(5)


def test_a_rollback_loses_no_code(database, connection, first):
    create_space(connection, strategy="pool")
    refill(connection, 40)
    pooled = pooled_codes(connection)

    begin(first)
    insert_each(first, make_urls(5))
    insert_links(first, make_urls(50))
    first.execute("ROLLBACK")
    assert pooled_codes(connection) == pooled

    first.execute("BEGIN; SAVEPOINT attempt")
    insert_each(first, make_urls(5))
    first.execute("ROLLBACK TO attempt; COMMIT")
    with database.connect() as newcomer:
        assert set(insert_each(newcomer, make_urls(40))) == pooled


def test_a_connection_that_found_the_pool_empty_notices_a_refill(connection, first):
    create_space(connection, strategy="pool")
    refill(connection, 5000)
    insert_links(first, make_urls(5001))
    insert_link(first)

    refill(connection, 3)
    pooled = pooled_codes(connection)

    assert set(insert_each(first, make_urls(3))) == pooled


@pytest.mark.parametrize("level", LEVELS[1:])
def test_above_read_committed_takers_draw_around_the_pool(connection, first, level):
    create_space(connection, strategy="pool", **tiny(5))
    begin(first, level)
    refill(connection, 16)
    pooled = pooled_codes(connection)
    insert_each(connection, make_urls(8))

    codes = insert_each(first, make_urls(16))
    first.execute("COMMIT")

    assert sorted([*codes, *pooled]) == tiny_codes(5)
    assert len(stored_links(connection)) == 24


@pytest.mark.parametrize("holder", ["taker", "refill"])
def test_no_code_of_the_old_shape_outlives_a_change(connection, first, second, holder):
    create_space(connection, strategy="pool")
    refill(connection, 10)
    begin(first)
    if holder == "taker":
        insert_each(first, make_urls(5))
    else:
        refill(first, 20)
    change = start_unhurried(connection, alter_space, second, min_length=9)

    first.execute("ROLLBACK" if holder == "taker" else "COMMIT")
    change.result()

    assert {len(code) for code in insert_each(connection, make_urls(20))} == {9}
