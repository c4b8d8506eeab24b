"""An error that is no clash comes out once, unchanged, and the connection goes on working."""

import pytest
from psycopg import OperationalError, sql

from scenes import (
    ONE_CODE,
    URL,
    alter_space,
    attempts,
    begin,
    create_counting_space,
    insert_link,
    insert_links,
    resolve_link,
    start_blocked,
    status,
    stored_links,
)
from support import raises_sqlstate


def test_a_read_only_transaction(connection):
    create_counting_space(connection, strategy="counter")
    code = insert_link(connection)
    connection.execute("SET default_transaction_read_only = on")

    for call in [
        "insert_link('https://example.com/', space => 's')",
        "insert_link('https://example.com/', 'promo', space => 's')",
        "insert_links('{https://example.com/}', space => 's')",
        "shortcode.insert_row('s', '{\"url\": \"https://example.com/\"}')",
        "shortcode.next_code('s')",
        "shortcode.lease('s', 1)",
        "shortcode.resync('s')",
        "shortcode.alter_space('s', max_attempts => 3)",
        "shortcode.create_space('t')",
        "shortcode.drop_space('s')",
    ]:
        with raises_sqlstate("25006", match="read-only transaction"):
            connection.execute(f"SELECT {call}")

    assert attempts(connection) == status(connection, "issued") == 1
    assert resolve_link(connection, code) == URL


def test_a_right_that_is_taken_from_an_open_connection(database, connection):
    create_counting_space(connection)
    role = f"writer_of_{database.name}"

    def run(statement):
        connection.execute(sql.SQL(statement).format(role=sql.Identifier(role)))

    run("CREATE ROLE {role} LOGIN; GRANT SELECT, INSERT ON s TO {role}")
    with database.connect(role) as writer:
        # The column default needs a right too, so this one fails inside the INSERT.
        with raises_sqlstate("42501", match="permission denied for sequence s_attempt_seq"):
            insert_link(writer)
        assert status(connection, "issued") == 1

        run("GRANT USAGE ON s_attempt_seq TO {role}")
        code = insert_link(writer)

        run("REVOKE INSERT ON s FROM {role}")
        with raises_sqlstate("42501", match="permission denied for table s"):
            insert_link(writer)
        assert attempts(connection) == 1
        assert resolve_link(writer, code) == URL

        run("REVOKE SELECT ON s FROM {role}")
        with raises_sqlstate("42501", match="permission denied for table s"):
            resolve_link(writer, code)


@pytest.fixture
def held_code(connection, first):
    """`first` has not committed the only code of "s", so the next call waits for it."""
    create_counting_space(connection, **ONE_CODE)
    begin(first)
    insert_link(first)


@pytest.mark.parametrize(
    "setting, sqlstate, message",
    [
        ("statement_timeout", "57014", "canceling statement due to statement timeout"),
        ("lock_timeout", "55P03", "canceling statement due to lock timeout"),
    ],
)
def test_a_timeout_while_waiting_for_a_code(
    connection, first, second, held_code, setting, sqlstate, message
):
    # One string, so that a slow machine has no other statement to time out.
    with raises_sqlstate(sqlstate) as caught:
        second.execute(
            f"SET LOCAL {setting} = 200; SELECT insert_link('https://example.com/', space => 's')"
        )

    assert caught.value.diag.message_primary == message
    assert attempts(connection) <= 2
    first.execute("COMMIT")
    alter_space(connection, max_length=8)
    assert resolve_link(second, insert_link(second, URL + "later")) == URL + "later"


def test_a_cancel_while_waiting_for_a_code(connection, first, second, held_code):
    waiting = start_blocked(connection, insert_link, second)

    connection.execute("SELECT pg_cancel_backend(%s)", [second.info.backend_pid])

    with raises_sqlstate("57014", match="due to user request"):
        waiting.result()
    assert attempts(connection) <= 2
    first.execute("ROLLBACK")
    assert stored_links(second) == []


def test_a_backend_that_is_ended_while_waiting_leaves_no_lock(connection, first, second, held_code):
    waiting = start_blocked(connection, insert_link, second)

    connection.execute("SELECT pg_terminate_backend(%s)", [second.info.backend_pid])

    # The driver drops the SQLSTATE of an error that closes the connection.
    with pytest.raises(OperationalError):
        waiting.result()
    first.execute("COMMIT")
    alter_space(connection, max_length=8)
    assert len(insert_links(connection, [URL, URL])) == 2


def test_a_timeout_while_waiting_for_the_table(connection, first, second):
    create_counting_space(connection)
    first.execute("BEGIN; LOCK s")

    with raises_sqlstate("57014", match="statement timeout"):
        second.execute(
            """SET LOCAL statement_timeout = 200;
               SELECT insert_link('https://example.com/', space => 's')"""
        )

    first.execute("COMMIT")
    assert attempts(connection) == 0
    assert resolve_link(second, insert_link(second)) == URL
