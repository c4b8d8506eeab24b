"""insert_links beside other bulk calls and single calls, where most candidates clash."""

from collections import Counter

import pytest

from scenes import (
    LEVELS,
    NO_WORDS,
    ONE_SHORT_CODE,
    TABLES,
    URL,
    assert_stored,
    begin,
    create_space,
    flatten,
    forbid_waiting,
    insert_each,
    insert_link,
    insert_links,
    make_urls,
    retrying,
    set_level,
    start_blocked,
    start_unhurried,
    stored_links,
    tiny,
)
from support import raises_sqlstate, run_clients


def run_crowd(database, level, batch_sizes, singles):
    """Three clients each make these batches, while three each make this many single calls."""

    def work(client, index):
        set_level(client, level)
        if index % 2:
            urls = make_urls(singles, index)
            return list(zip(insert_each(client, urls), urls))
        links = []
        for number, size in enumerate(batch_sizes):
            urls = make_urls(size, f"{index}/{number}")
            if level == "READ COMMITTED":
                links += zip(insert_links(client, urls), urls)
            else:
                links += zip(retrying(insert_links, client, urls), urls)
        return links

    return flatten(run_clients(6, database.connect, work))


@pytest.mark.slow
@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("table", TABLES)
def test_a_crowd_fills_nine_tenths_of_a_space(database, connection, table, level):
    connection.execute(TABLES[table])
    create_space(connection, target="s", **tiny(11))

    links = run_crowd(database, level, [2, 200, 30, 1, 150, 60, 7], singles=170)

    assert len(links) == 1860
    assert_stored(connection, links)


@pytest.mark.slow
def test_large_batches_and_growth(database, connection):
    create_space(connection, alphabet="symbols:ab", min_length=2, max_fill=0.3, **NO_WORDS)

    links = run_crowd(database, "READ COMMITTED", [3000, 1500], singles=400)

    assert_stored(connection, links)
    lengths = Counter(len(code) for code, _ in links)
    assert all(count <= 0.3 * 2**length for length, count in lengths.items()), lengths


def test_transactions_of_several_batches_do_not_deadlock(database, connection):
    create_space(connection, **tiny(10))

    def work(client, index):
        links = []
        for number in range(4):
            urls = make_urls(40, f"{index}/{number}")
            with client.transaction():
                links += zip(
                    insert_links(client, urls[:20]) + insert_links(client, urls[20:]), urls
                )
        return links

    assert_stored(connection, flatten(run_clients(6, database.connect, work)))


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ"])
@pytest.mark.parametrize("ending", ["COMMIT", "ROLLBACK"])
def test_a_batch_meets_an_uncommitted_code(connection, first, second, level, ending):
    create_space(connection, **ONE_SHORT_CODE)
    begin(first)
    held = (insert_link(first), URL)
    set_level(second, level)
    urls = make_urls(5)
    batch = start_unhurried(connection, insert_links, second, urls)

    first.execute(ending)

    assert_stored(connection, [*zip(batch.result(), urls), *([held] if ending == "COMMIT" else [])])


def test_an_open_batch_is_invisible_and_holds_up_no_other_work(connection, first, second):
    create_space(connection)
    begin(first)
    codes = insert_links(first, make_urls(50))
    forbid_waiting(second)

    link = (insert_link(second), URL)
    assert len(insert_links(second, make_urls(50), "links")) == 50
    assert stored_links(second) == [link]

    first.execute("COMMIT")
    assert_stored(connection, [link, *zip(codes, make_urls(50))])


def test_a_batch_that_fails_gives_up_its_turn(connection, first, second):
    create_space(connection, reuse=True)
    connection.execute("ALTER TABLE s ADD CHECK (url NOT LIKE '%/49')")
    first.execute("BEGIN; SAVEPOINT attempt")
    insert_links(first, make_urls(10))
    waiting = start_blocked(connection, insert_links, second, make_urls(10, "other"))

    with raises_sqlstate("23514"):
        insert_links(first, make_urls(50))

    assert_stored(connection, zip(waiting.result(), make_urls(10, "other")))


def test_a_transaction_that_holds_a_row_does_not_wait_for_the_turn(connection, first, second):
    create_space(connection)
    connection.execute(
        """CREATE TABLE tally AS SELECT 0 AS links;
           CREATE FUNCTION tally() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN UPDATE tally SET links = links + 1; RETURN NULL; END';
           CREATE TRIGGER tally AFTER INSERT ON s FOR EACH ROW EXECUTE FUNCTION tally()"""
    )
    begin(first)
    insert_links(first, make_urls(2))
    waiting = start_blocked(connection, insert_links, second, make_urls(2))

    insert_links(first, make_urls(2))
    first.execute("COMMIT")

    waiting.result()
    assert len(stored_links(connection)) == 6
