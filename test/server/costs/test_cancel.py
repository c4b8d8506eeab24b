"""Long loops heed a cancel.

Each test cancels only once the space's counter shows that the loop has begun, and then checks that
work was left undone. None of them relies on a clock.
"""

import pytest

from scenes import URL, alter_space, create_space, import_codes, insert_link, resolve_link, tiny
from support import in_background, raises_sqlstate, value, wait_until

# Many seconds of work for any machine.
MANY = 20_000_000

FIELDS = '{"url": "https://example.com/"}'

SMALL_CALLS = [
    "insert_link('https://example.com/', space => 's')",
    "insert_links('{https://a.example,https://b.example}', space => 's')",
    "shortcode.next_code('s')",
]


def codes_drawn(connection):
    query = "SELECT pg_sequence_last_value(pg_get_serial_sequence('s', 'code'))"
    return value(connection, query) or 0


def cancel_once_begun(observer, connection, query):
    """The loop that proposes codes is the first step of a call that moves the counter."""
    before = codes_drawn(observer)
    call = in_background(connection.execute, query)
    wait_until(lambda: codes_drawn(observer) > before or call.done(), "the loop to begin")

    observer.execute("SELECT pg_cancel_backend(%s)", [connection.info.backend_pid])

    with raises_sqlstate("57014", match="user request"):
        call.result()
    assert codes_drawn(observer) > before


@pytest.mark.parametrize("call", SMALL_CALLS)
def test_retries_in_a_full_space(connection, first, call):
    max_attempts = 1_000_000
    create_space(connection, **{**tiny(2), "max_attempts": max_attempts})
    import_codes(connection, ["aa", "ab", "ba", "bb"])

    first.execute("BEGIN; SAVEPOINT before_call")
    cancel_once_begun(connection, first, f"SELECT {call}")
    first.execute("ROLLBACK TO before_call")

    # Each attempt reads a block of the index.
    assert value(first, "SELECT pg_stat_get_xact_blocks_fetched('s_pkey'::regclass)") < max_attempts
    first.execute("COMMIT")
    alter_space(first, max_length=8)
    assert resolve_link(first, insert_link(first)) == URL


@pytest.mark.parametrize(
    "strategy, function", [("scrambled", "lease"), ("pool", "lease"), ("pool", "refill")]
)
def test_a_huge_count(connection, first, strategy, function):
    create_space(connection, strategy=strategy)

    cancel_once_begun(connection, first, f"SELECT count(*) FROM shortcode.{function}('s', {MANY})")

    assert codes_drawn(connection) < MANY / 4
    assert resolve_link(first, insert_link(first)) == URL


@pytest.mark.slow
@pytest.mark.parametrize("call", [*SMALL_CALLS, "shortcode.lease('s', 2)"])
def test_a_counter_that_skips_many_blocked_words(connection, first, call):
    """Long codes that nearly match short words make each step slow."""
    first.execute(
        """SELECT shortcode.create_space(
             's', strategy => 'counter', alphabet => 'symbols:0123456789',
             min_length => 64, max_length => 64,
             blocked => '{9999999,9999999000}'::text[]
                        || ARRAY(SELECT lpad(generate_series(0, 98999)::text, 64, '0')))"""
    )

    cancel_once_begun(connection, first, f"SELECT {call}")

    assert codes_drawn(connection) < 99_000


def test_a_huge_batch(connection, first):
    create_space(connection)
    count = 2_000_000
    urls = f"array_fill('http://a.b'::text, ARRAY[{count}])"

    cancel_once_begun(connection, first, f"SELECT count(*) FROM insert_links({urls}, space => 's')")

    assert codes_drawn(connection) < count
    assert value(connection, "SELECT count(*) FROM s") == 0


def test_a_huge_count_of_rows(connection, first):
    create_space(connection)

    cancel_once_begun(connection, first, f"SELECT shortcode.insert_codes('s', {MANY}, '{FIELDS}')")

    assert codes_drawn(connection) < MANY / 4
    assert value(connection, "SELECT count(*) FROM s") == 0
