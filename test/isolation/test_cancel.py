"""Long loops heed a cancel. Each shows it by the work left undone, not by a clock."""

import pytest

from scenes import URL, alter_space, create_space, import_codes, insert_link, resolve_link, tiny
from support import in_background, raises_sqlstate, value, wait_until

# Many seconds of work for any machine.
MANY = 20_000_000


def time_out(connection, query):
    with raises_sqlstate("57014", match="statement timeout"):
        connection.execute(f"SET LOCAL statement_timeout = 30; {query}")


def codes_drawn(connection):
    query = "SELECT pg_sequence_last_value(pg_get_serial_sequence('s', 'code'))"
    return value(connection, query) or 0


def test_retries_in_a_full_space(connection):
    create_space(connection, **{**tiny(1), "max_attempts": 1_000_000})
    import_codes(connection, ["a", "b"])

    # A loop that ran to its end would report the space as full.
    time_out(connection, "SELECT insert_link('https://example.com/', space => 's')")
    time_out(connection, "SELECT insert_links('{https://a.example,https://b.example}', NULL, 's')")
    time_out(connection, "SELECT shortcode.next_code('s')")

    alter_space(connection, max_length=8)
    assert resolve_link(connection, insert_link(connection)) == URL


@pytest.mark.parametrize(
    "strategy, function", [("scrambled", "lease"), ("pool", "lease"), ("pool", "refill")]
)
def test_a_huge_count(connection, strategy, function):
    create_space(connection, strategy=strategy)

    time_out(connection, f"SELECT count(*) FROM shortcode.{function}('s', {MANY})")

    assert codes_drawn(connection) < MANY / 4
    assert resolve_link(connection, insert_link(connection)) == URL


@pytest.mark.parametrize(
    "call",
    [
        "insert_link('https://example.com/', space => 's')",
        "insert_links('{https://a.example,https://b.example}', space => 's')",
        "shortcode.next_code('s')",
        "shortcode.lease('s', 2)",
    ],
)
def test_a_counter_that_skips_many_blocked_words(connection, call):
    """Long codes that nearly match short words make each step slow."""
    connection.execute(
        """SELECT shortcode.create_space(
             's', strategy => 'counter', alphabet => 'symbols:0123456789',
             min_length => 64, max_length => 64,
             blocked => '{9999999,9999999000}'::text[]
                        || ARRAY(SELECT lpad(generate_series(0, 98999)::text, 64, '0')))"""
    )
    insert_link(connection, alias="warm")

    time_out(connection, f"SELECT {call}")

    assert codes_drawn(connection) < 99_000


def test_a_huge_batch(connection, first):
    create_space(connection)
    count = 2_000_000
    query = "SELECT count(*) FROM insert_links(array_fill(%s::text, ARRAY[%s]), space => 's')"
    batch = in_background(value, first, query, ["http://a.b", count])
    wait_until(lambda: codes_drawn(connection) or batch.done(), "the batch to start")

    connection.execute("SELECT pg_cancel_backend(%s)", [first.info.backend_pid])

    with raises_sqlstate("57014", match="user request"):
        batch.result()
    assert codes_drawn(connection) < count
    assert value(connection, "SELECT count(*) FROM s") == 0
