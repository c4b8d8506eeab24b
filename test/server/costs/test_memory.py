"""A backend's memory stays flat, both in PostgreSQL's contexts and outside them."""

import pytest

from scenes import (
    begin,
    create_space,
    insert_link,
    insert_links,
    make_urls,
    resolve_link,
    resync,
    tiny,
)
from support import column, value

pytestmark = pytest.mark.slow

# Room for caches to settle. A leak of two bytes in each of a million calls exceeds both.
CONTEXT_SLACK = 64 * 1024
PROCESS_SLACK = 1024 * 1024


@pytest.fixture(autouse=True)
def gauge(connection):
    """OpenSSL and the C library allocate outside the contexts, so the process is measured too."""
    connection.execute(
        r"""SET jit = off;
            CREATE FUNCTION memory() RETURNS bigint[] LANGUAGE plpgsql AS $$ BEGIN RETURN ARRAY[
              (SELECT sum(used_bytes) FROM pg_backend_memory_contexts),
              substring(pg_read_file('/proc/self/status') FROM 'RssAnon:\s*(\d+)')::bigint * 1024];
            END $$"""
    )


@pytest.fixture(autouse=True)
def urls(connection):
    """Each URL has a new host or user name, since the check skips an origin that it just passed."""
    connection.execute(
        """CREATE FUNCTION new_word() RETURNS text RETURN shortcode.generate(12);
           CREATE FUNCTION new_address() RETURNS text
             RETURN '2001:db8::' || shortcode.generate(4, 'symbols:0123456789abcdef');
           CREATE FUNCTION new_url(n integer) RETURNS text RETURN CASE n % 3
             WHEN 0 THEN 'https://' || new_word() || '.example.com/'
             WHEN 1 THEN 'https://' || new_word() || ':secret@example.com/'
             ELSE 'https://[' || new_address() || ']:8443/' || new_word() END"""
    )


def assert_flat(readings):
    """The first two readings are the warm-up."""
    (contexts_before, process_before), (contexts, process) = readings[2], readings[-1]
    assert contexts - contexts_before < CONTEXT_SLACK, readings
    assert process - process_before < PROCESS_SLACK, readings


def measure_rounds(connection, calls, body):
    """Runs PL/pgSQL `calls` times a round, and reads the gauge after each round."""
    readings = []
    for _ in range(6):
        connection.execute(f"DO $$ BEGIN FOR n IN 1..{calls} LOOP {body} END LOOP; END $$")
        readings.append(value(connection, "SELECT memory()"))
    return readings


def failing(call, sqlstate):
    """PL/pgSQL that catches the call's error, and fails if there is none."""
    return f"""BEGIN PERFORM {call}; RAISE 'no error';
               EXCEPTION WHEN SQLSTATE '{sqlstate}' THEN END;"""


def test_a_million_links_in_one_statement(connection):
    connection.execute("CREATE UNLOGGED TABLE s (code shortcode PRIMARY KEY, url text)")
    create_space(connection, target="s")

    readings = column(
        connection,
        """SELECT memory() FROM (SELECT generate_series(1, 1000000) AS n) AS calls
           WHERE length(insert_link(new_url(n), space => 's')) * 0 + n % 100000 = 0""",
    )

    assert value(connection, "SELECT count(*) FROM s") == 1_000_000
    assert_flat(readings)


@pytest.mark.parametrize(
    "strategy", ["random", "hash", "counter", "scrambled", "pool", "snowflake"]
)
def test_many_transactions(connection, strategy):
    create_space(connection, strategy=strategy)
    body = "PERFORM resolve_link(insert_link(new_url(n), space => 's'), 's'); COMMIT;"

    assert_flat(measure_rounds(connection, 1500, body))


def test_many_bulk_calls_and_rows(connection):
    create_space(connection, reuse=True)
    body = """PERFORM insert_links(ARRAY['https://example.com/', new_url(n)], space => 's');
              PERFORM shortcode.insert_row('s', jsonb_build_object('url', new_url(n)));"""

    assert_flat(measure_rounds(connection, 1000, body))


def test_many_failed_calls(connection):
    create_space(connection, **{**tiny(1), "max_attempts": 2})
    insert_link(connection, alias="a")
    insert_link(connection, alias="b")
    failures = {
        "insert_link('https://exa mple.com:port/' || repeat('x', 2000))": "22023",
        "insert_links('{https://example.com/,nonsense}')": "22023",
        "insert_link('https://example.com/', 'A', space => 's')": "23505",
        "insert_link('https://example.com/', space => 's')": "2200H",
        "insert_link('https://example.com/', space => 'unknown' || shortcode.generate())": "42704",
        "shortcode.alter_space('s', min_length => 0)": "22023",
    }
    body = "".join(failing(call, sqlstate) for call, sqlstate in failures.items())

    assert_flat(measure_rounds(connection, 700, body))


def test_many_bad_user_names_and_addresses(connection):
    """There are enough calls for a leak of 64 bytes in any one of them to show in the process."""
    bad_urls = [
        "'https://' || new_word() || '@twice@example.com/'",
        "'https://' || new_word() || '@[' || new_address() || '::1]/'",
        "'https://' || new_word() || '@[' || new_address() || ']:65536/'",
    ]
    body = "".join(failing(f"insert_link({url})", "22023") for url in bad_urls)

    assert_flat(measure_rounds(connection, 6000, body))


@pytest.mark.parametrize("ending", ["COMMIT", "ROLLBACK"])
def test_many_changes_of_settings(connection, ending):
    create_space(connection, strategy="scrambled")
    insert_links(connection, make_urls(1))
    body = f"""PERFORM shortcode.alter_space('s', max_attempts => n);
               PERFORM resolve_link(insert_link('https://example.com/', space => 's'), 's');
               {ending};"""

    assert_flat(measure_rounds(connection, 200, body))


@pytest.mark.parametrize(
    "change",
    [
        "PERFORM shortcode.refill('s', 1)",
        "PERFORM shortcode.alter_space('s', max_attempts => n)",
        "ALTER TABLE s ALTER url SET STATISTICS 10",
    ],
)
def test_a_space_that_changes_many_times_in_one_transaction(connection, change):
    create_space(connection, strategy="pool")
    begin(connection)
    body = f"{change}; PERFORM insert_link('https://example.com/', space => 's');"

    readings = measure_rounds(connection, 100, body)

    # PostgreSQL keeps each change's invalidation messages until commit. A space is far larger.
    assert (readings[5][0] - readings[2][0]) / 300 < 1024, readings


@pytest.mark.parametrize("changed", ["s", "other"])
def test_a_long_reader_while_another_connection_changes_a_space(connection, first, changed):
    create_space(connection)
    create_space(connection, "other")
    code = insert_link(connection)
    begin(connection)

    readings = []
    for _ in range(6):
        for _ in range(30):
            resync(first, changed)
            assert resolve_link(connection, code)
        readings.append(value(connection, "SELECT memory()"))

    assert_flat(readings)


def test_many_spaces_that_come_and_go(connection):
    connection.execute("CREATE TABLE s (code shortcode PRIMARY KEY, url text)")
    body = """DECLARE name text := shortcode.generate(20); BEGIN
                PERFORM shortcode.create_space(name, 's');
                PERFORM insert_link('https://example.com/', space => name);
                PERFORM shortcode.drop_space(name);
              END; COMMIT;"""

    assert_flat(measure_rounds(connection, 40, body))


def test_violations_that_a_bulk_call_catches_leave_nothing_behind(connection):
    create_space(connection, reuse=True)
    connection.execute(
        """CREATE FUNCTION contexts() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN
             RETURN (SELECT count(*) FROM pg_backend_memory_contexts);
           END $$;
           ALTER TABLE s ALTER expires_at SET DEFAULT 'infinity',
             ADD seen bigint DEFAULT contexts()"""
    )

    # Each repeat first tries to be the URL's reusable row.
    insert_links(connection, ["https://example.com/"] * 300)

    assert value(connection, "SELECT max(seen) - min(seen) FROM s") < 50
