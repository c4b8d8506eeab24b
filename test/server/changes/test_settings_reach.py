"""A change of settings reaches every open connection when it commits, and none otherwise."""

import pytest

from scenes import (
    LEVELS,
    PLAIN,
    URL,
    alter_space,
    begin,
    create_space,
    forbid_waiting,
    insert_link,
    resolve_link,
    start_blocked,
    stored_links,
)
from support import column, raises_sqlstate, value


def next_length(connection, space="s"):
    return len(insert_link(connection, space=space))


def test_an_idle_connection_follows_commits_only(connection, first):
    assert next_length(first, "links") == 6

    for min_length, ending, expected in [(9, "ROLLBACK", 6), (10, "COMMIT", 10), (7, "COMMIT", 7)]:
        before = next_length(first, "links")
        begin(connection)
        alter_space(connection, "links", min_length=min_length)
        assert next_length(connection, "links") == min_length
        assert next_length(first, "links") == before
        connection.execute(ending)
        assert next_length(first, "links") == next_length(connection, "links") == expected


@pytest.mark.parametrize("level", LEVELS)
def test_a_connection_in_mid_transaction_follows_commits_only(connection, first, level):
    create_space(connection)
    begin(first, level)
    forbid_waiting(first)
    insert_link(first, alias="one")

    begin(connection)
    alter_space(connection, reserved=["two", "three"])
    insert_link(first, alias="two")
    connection.execute("ROLLBACK")
    insert_link(first, alias="three")

    alter_space(connection, reserved=["four"], schemes=["mailto"])
    insert_link(first, "mailto:a@example.com")
    with raises_sqlstate("42939"):
        insert_link(first, "mailto:a@example.com", "four")


def test_a_change_rolled_back_to_a_savepoint_reaches_nobody(connection, first):
    create_space(connection)
    assert next_length(first) == 6

    begin(connection)
    alter_space(connection, min_length=8)
    connection.execute("SAVEPOINT attempt")
    alter_space(connection, min_length=9)
    assert next_length(connection) == 9
    connection.execute("ROLLBACK TO attempt")
    assert next_length(connection) == 8
    connection.execute("COMMIT")

    assert next_length(first) == 8


def test_a_connection_that_missed_thousands_of_notices(connection, first):
    create_space(connection)
    assert next_length(first) == 6

    alter_space(connection, min_length=8)
    connection.execute(
        """DO $$ BEGIN FOR n IN 1..150 LOOP
             CREATE TEMP TABLE churn (id serial PRIMARY KEY, note text); DROP TABLE churn;
           END LOOP; END $$"""
    )

    assert next_length(first) == 8


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("space", ["links", "s"])
def test_two_changes_at_once_both_hold(connection, first, second, space, level):
    create_space(connection)
    begin(second, level)
    begin(first)
    alter_space(first, space, min_length=8)
    waiting = start_blocked(connection, alter_space, second, space, max_attempts=3)

    first.execute("COMMIT")
    waiting.result()
    second.execute("COMMIT")

    query = "SELECT min_length, max_attempts FROM shortcode.spaces WHERE name = %s"
    assert connection.execute(query, [space]).fetchall() == [(8, 3)]


@pytest.mark.parametrize("ending, winner", [("COMMIT", "s"), ("ROLLBACK", "t")])
def test_two_connections_create_one_name(connection, first, second, ending, winner):
    connection.execute(f"{PLAIN}; CREATE TABLE t (LIKE s INCLUDING ALL)")
    begin(first)
    create_space(first, target="s")
    with raises_sqlstate("42704"):
        insert_link(connection)
    waiting = start_blocked(connection, create_space, second, target="t")

    first.execute(ending)

    if ending == "COMMIT":
        with raises_sqlstate("42710"):
            waiting.result()
    else:
        waiting.result()
    code = insert_link(first)
    assert stored_links(connection, winner) == [(code, URL)]


def test_a_call_that_waited_for_a_new_strategy_uses_it(connection, first, second):
    create_space(connection)
    assert resolve_link(second, "warm") is None
    begin(first)
    alter_space(first, strategy="counter", alphabet="base36")
    waiting = start_blocked(connection, insert_link, second)

    first.execute("COMMIT")

    assert waiting.result() == "000000"


def test_a_new_strategy_is_refused_if_a_code_is_issued_while_it_waits(connection, first, second):
    create_space(connection, strategy="counter")
    begin(first)
    insert_link(first, alias="promo")
    waiting = start_blocked(connection, alter_space, second, strategy="scrambled")

    insert_link(first)
    first.execute("COMMIT")

    with raises_sqlstate("55000"):
        waiting.result()
    query = "SELECT strategy FROM shortcode.spaces WHERE name = 's'"
    assert column(connection, query) == ["counter"]


def test_a_call_that_waited_for_the_built_in_space_goes_to_its_replacement(
    connection, first, second
):
    connection.execute(PLAIN)
    assert resolve_link(second, "warm", "links") is None
    begin(first)
    create_space(first, "links", target="s")
    waiting = start_blocked(connection, insert_link, second, space="links")

    first.execute("COMMIT")

    assert [(waiting.result(), URL)] == stored_links(connection)
    assert value(connection, "SELECT count(*) FROM shortcode.links") == 0


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ"])
def test_the_built_in_space_is_not_replaced_over_an_uncommitted_link(
    connection, first, second, level
):
    connection.execute(PLAIN)
    begin(first)
    code = insert_link(first, space="links")
    begin(second, level)
    waiting = start_blocked(connection, create_space, second, "links", target="s")

    first.execute("COMMIT")

    with raises_sqlstate("55000"):
        waiting.result()
    assert resolve_link(connection, code, "links") == URL
