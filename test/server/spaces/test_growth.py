"""Growth keeps every length within max_fill, whoever makes the links, and is remembered."""

from collections import Counter

import pytest

from scenes import (
    LEVELS,
    NO_WORDS,
    URL,
    alter_space,
    assert_stored,
    begin,
    create_space,
    flatten,
    import_codes,
    insert_each,
    insert_in_one_statement,
    insert_link,
    insert_links,
    make_urls,
    resync,
    set_level,
    start_blocked,
    start_unhurried,
    status,
    stored_links,
    tiny,
    tiny_codes,
)
from support import raises_sqlstate, run_clients


def count_lengths(links):
    return Counter(len(code) for code, _ in links)


@pytest.mark.slow
def test_eight_clients_make_20000_links_from_length_2(database, connection):
    alter_space(connection, "links", min_length=2)

    def work(client, index):
        urls = make_urls(2500, index)
        return list(zip(insert_each(client, urls, "links"), urls))

    links = flatten(run_clients(8, database.connect, work))

    assert_stored(connection, links, "shortcode.links")
    # A hundredth of 32**2, 32**3 and 32**4, then the rest.
    assert count_lengths(links) == {2: 10, 3: 327, 4: 10485, 5: 9178}
    with database.connect() as newcomer:
        assert len(insert_link(newcomer, space="links")) == 5


@pytest.mark.parametrize("level", LEVELS)
def test_eight_clients_take_every_last_code(database, connection, level):
    create_space(connection, **tiny(8))

    def work(client, index):
        set_level(client, level)
        return insert_each(client, make_urls(32, index))

    assert sorted(flatten(run_clients(8, database.connect, work))) == tiny_codes(8)
    alter_space(connection, max_attempts=12)
    with raises_sqlstate("2200H"):
        insert_link(connection)


def test_clients_that_all_meet_a_full_length_grow_it_by_one(database, connection):
    create_space(connection, alphabet="symbols:ab", min_length=12, max_fill=0.02, **NO_WORDS)
    import_codes(connection, tiny_codes(12))

    codes = run_clients(8, database.connect, lambda client, _: insert_each(client, make_urls(5)))

    assert {len(code) for code in flatten(codes)} == {13}


def test_growth_outlives_the_transaction_that_caused_it(connection, first):
    create_space(connection, min_length=2)
    begin(first)
    insert_in_one_statement(first, 11)
    assert len(insert_link(connection)) == 3

    first.execute("ROLLBACK")

    assert len(insert_link(first)) == 3


def test_a_restarted_server_goes_on_at_the_grown_length(make_cluster):
    cluster = make_cluster()
    database = cluster.create_database()
    with database.connect() as connection:
        alter_space(connection, "links", min_length=2)
        insert_links(connection, make_urls(400), "links")
        create_space(connection, alphabet="symbols:ab", min_length=10, **NO_WORDS)
        import_codes(connection, tiny_codes(10))
        assert len(insert_link(connection)) == 11
        # With the rows gone, only memory can keep the lengths.
        connection.execute("DELETE FROM shortcode.links; DELETE FROM s")

    cluster.restart()

    with database.connect() as connection:
        assert status(connection, "issued", "links") == 400 - 10 - 327
        assert len(insert_link(connection, space="links")) == 4
        assert len(insert_link(connection)) == 11


def assert_length_3_stays_within_max_fill(connection):
    insert_links(connection, make_urls(400))
    assert count_lengths(stored_links(connection))[3] <= 327


def test_a_recount_does_not_forget_uncommitted_links(connection, first, second):
    create_space(connection, min_length=3)
    begin(first)
    insert_links(first, make_urls(300))
    recount = start_unhurried(connection, resync, second)

    first.execute("COMMIT")
    recount.result()

    assert_length_3_stays_within_max_fill(connection)


def test_a_recount_does_not_forget_links_newer_than_its_snapshot(connection, first):
    create_space(connection, min_length=3)
    begin(first, "REPEATABLE READ")
    insert_links(connection, make_urls(300))

    resync(first)
    first.execute("COMMIT")

    assert_length_3_stays_within_max_fill(connection)


def test_a_recount_does_not_forget_a_batch_that_is_under_way(connection, first, second):
    create_space(connection, min_length=3)
    connection.execute(
        """CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
           CREATE TRIGGER gate BEFORE INSERT ON s FOR EACH ROW EXECUTE FUNCTION gate();
           SELECT pg_advisory_lock(1)"""
    )
    batch = start_blocked(connection, insert_links, first, [URL] * 300)
    recount = start_unhurried(connection, resync, second)

    connection.execute("SELECT pg_advisory_unlock(1)")
    batch.result()
    recount.result()

    assert_length_3_stays_within_max_fill(connection)


def test_no_draw_goes_uncounted_beside_bulk_calls(database, connection):
    create_space(connection, min_length=12)

    def make(client, index):
        for _ in range(600):
            insert_links(client, make_urls(3)) if index % 2 else insert_link(client)

    run_clients(4, database.connect, make)

    # A bulk call that another gets in the way of counts one too many.
    assert 4800 <= status(connection, "issued") <= 4800 + 1200


@pytest.mark.parametrize("strategy", ["random", "pool", "counter", "scrambled"])
def test_asking_for_more_codes_than_there_are_uses_up_none(connection, strategy):
    length = 20 if strategy == "scrambled" else 4
    create_space(connection, strategy=strategy, **tiny(length))
    if strategy == "scrambled":
        connection.execute("SELECT setval('s_code_seq', %s)", [2**length - 16])

    with raises_sqlstate("2200H", match="is full"):
        insert_links(connection, make_urls(1000))

    assert len(insert_links(connection, make_urls(16))) == 16
