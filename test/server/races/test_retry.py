"""A clash is retried inside the caller's transaction, and only a clash is."""

import pytest

from scenes import (
    ONE_CODE,
    ONE_SHORT_CODE,
    SITUATIONS,
    URL,
    assert_stored,
    attempts,
    begin,
    begin_after_calls,
    create_counting_space,
    create_space,
    define_space,
    forbid_waiting,
    import_codes,
    insert_each,
    insert_in_one_statement,
    insert_link,
    make_urls,
    resolve_link,
    start_blocked,
    stored_links,
    tiny,
    tiny_codes,
)
from support import column, raises_sqlstate, value


@pytest.mark.parametrize("level, earlier_calls", SITUATIONS)
def test_retries_leave_the_rest_of_the_transaction_to_commit(
    connection, first, level, earlier_calls
):
    create_counting_space(connection, **tiny(6))
    connection.execute("CREATE TABLE work (step text)")
    free, taken = tiny_codes(6)[:8], tiny_codes(6)[8:]
    import_codes(connection, taken[::2])

    begin_after_calls(first, level, earlier_calls)
    first.execute("INSERT INTO work VALUES ('before')")
    import_codes(connection, taken[1::2])  # which the older snapshots do not show
    urls = make_urls(8)
    codes = insert_each(first, urls)
    first.execute("INSERT INTO work VALUES ('after')")
    first.execute("COMMIT")

    assert sorted(codes) == free
    if value(connection, "SHOW shortcode.fast_path") == "on":
        assert attempts(connection) > 64  # no clash at all has odds of 1 in 7 billion
    else:
        assert attempts(connection) == 64  # a statement probes first, and so tries no taken code
    assert column(connection, "SELECT step FROM work ORDER BY step") == ["after", "before"]
    assert_stored(connection, [*zip(codes, urls), *((code, URL) for code in taken)])


@pytest.mark.parametrize("level, earlier_calls", SITUATIONS)
@pytest.mark.parametrize("ending", ["COMMIT", "ROLLBACK"])
def test_two_connections_pick_the_same_code(
    connection, first, second, level, earlier_calls, ending
):
    create_space(connection, **ONE_SHORT_CODE)
    begin(first, level)
    assert insert_link(first, URL + "first") == "a"
    begin_after_calls(second, level, earlier_calls)
    forbid_waiting(second)

    code = insert_link(second, URL + "second")
    first.execute(ending)
    second.execute("COMMIT")

    assert len(code) == 2
    survivors = [("a", URL + "first")] if ending == "COMMIT" else []
    assert_stored(connection, [*survivors, (code, URL + "second")])


@pytest.mark.parametrize("level, earlier_calls", SITUATIONS)
def test_two_connections_want_the_last_code(connection, first, second, level, earlier_calls):
    create_space(connection, **ONE_CODE)
    begin(first, level)
    assert insert_link(first, URL + "first") == "a"
    begin_after_calls(second, level, earlier_calls)
    waiting = start_blocked(connection, insert_link, second, URL + "second")

    first.execute("ROLLBACK")
    assert waiting.result() == "a"

    begin_after_calls(first, level, earlier_calls)
    waiting = start_blocked(connection, insert_link, first, URL + "first")
    second.execute("COMMIT")
    with raises_sqlstate("2200H"):
        waiting.result()
    assert stored_links(connection) == [("a", URL + "second")]


@pytest.mark.parametrize("level, earlier_calls", SITUATIONS)
def test_the_loser_of_an_alias_gets_a_unique_violation(
    connection, first, second, level, earlier_calls
):
    create_space(connection)
    begin(first, level)
    insert_link(first, URL + "first", "Promo")
    begin_after_calls(second, level, earlier_calls)
    waiting = start_blocked(connection, insert_link, second, URL + "second", "pROMO")

    first.execute("COMMIT")

    with raises_sqlstate("23505"):
        waiting.result()
    assert stored_links(connection) == [("Promo", URL + "first")]


def test_an_alias_goes_to_the_waiter_when_its_holder_rolls_back(connection, first, second):
    begin(first)
    insert_link(first, URL + "first", "Promo", space="links")
    waiting = start_blocked(connection, insert_link, second, URL + "second", "pROMO", "links")

    first.execute("ROLLBACK")

    assert waiting.result() == "pROMO"
    assert resolve_link(connection, "promo", "links") == URL + "second"


def test_a_code_that_is_being_deleted(connection, first, second):
    create_space(connection, **ONE_CODE)
    define_space(connection, history="none")
    insert_link(connection)

    first.execute("BEGIN; DELETE FROM s")
    waiting = start_blocked(connection, insert_link, second, URL + "new")
    first.execute("ROLLBACK")
    with raises_sqlstate("2200H"):
        waiting.result()

    first.execute("BEGIN; DELETE FROM s")
    waiting = start_blocked(connection, insert_link, second, URL + "new")
    first.execute("COMMIT")
    assert resolve_link(connection, waiting.result()) == URL + "new"


def test_a_lost_race_for_another_unique_index_is_not_retried(connection, first, second):
    create_counting_space(connection)
    connection.execute("CREATE UNIQUE INDEX one_each ON s (url)")
    begin(first)
    insert_link(first)
    waiting = start_blocked(connection, insert_link, second)

    first.execute("COMMIT")

    with raises_sqlstate("23505") as caught:
        waiting.result()
    assert caught.value.diag.constraint_name == "one_each"
    assert attempts(connection) == 2


def test_a_deferred_foreign_key_is_checked_at_commit_after_retries(connection):
    connection.execute(
        """CREATE TABLE pages (url text PRIMARY KEY);
           CREATE TABLE s (code shortcode PRIMARY KEY,
                           url text REFERENCES pages DEFERRABLE INITIALLY DEFERRED)"""
    )
    create_space(connection, target="s", **tiny(5))

    begin(connection)
    insert_in_one_statement(connection, 32)
    with raises_sqlstate("23503"):
        connection.execute("COMMIT")

    begin(connection)
    insert_in_one_statement(connection, 32)
    connection.execute("INSERT INTO pages SELECT url FROM s; COMMIT")
    assert value(connection, "SELECT count(*) FROM s") == 32
