"""Snowflake codes never repeat or go back, at any rate and from any backend."""

from collections import Counter

from scenes import (
    NO_WORDS,
    begin,
    create_space,
    flatten,
    insert_in_one_statement,
    insert_link,
    insert_links,
    lease,
    make_urls,
)
from support import run_clients


def parts_of(connection, codes):
    query = """SELECT created_at, node, sequence
               FROM unnest(%s::text[]) WITH ORDINALITY AS codes (code, place),
                    shortcode.snowflake_parts(code, 's')
               ORDER BY place"""
    return connection.execute(query, [codes]).fetchall()


def assert_rising(parts):
    assert all(earlier < later for earlier, later in zip(parts, parts[1:]))


def test_eight_clients_at_full_speed(database, connection):
    create_space(connection, strategy="snowflake", node=5)
    connection.execute("ALTER TABLE s ADD attempt bigserial")

    codes = run_clients(
        8, database.connect, lambda client, _: insert_in_one_statement(client, 2000)
    )

    assert len(set(flatten(codes))) == 16_000
    # The unique index never had to send one back.
    assert connection.execute("SELECT last_value FROM s_attempt_seq").fetchone() == (16_000,)
    for own in codes:
        parts = parts_of(connection, own)
        assert_rising(parts)
        assert {node for _, node, _ in parts} == {5}


def test_eight_clients_past_1024_in_a_millisecond(database, connection):
    create_space(connection, strategy="snowflake", node=8191, **NO_WORDS)

    def work(client, index):
        burst = lease(client, 3000) if index % 2 else insert_links(client, make_urls(3000))
        return [*burst, insert_link(client)]

    codes = run_clients(8, database.connect, work)

    parts = [parts_of(connection, own) for own in codes]
    for own in parts:
        assert_rising(own)
    assert len(set(flatten(parts))) == 8 * 3001
    assert {node for _, node, _ in flatten(parts)} == {8191}
    assert max(Counter(time for time, _, _ in flatten(parts)).values()) == 1024


def test_codes_rise_across_connections_and_rollbacks(connection, first, second):
    create_space(connection, strategy="snowflake")
    begin(first, "REPEATABLE READ")

    codes = [insert_link(client) for client in [first, second] * 50]
    codes += lease(first, 5000)
    first.execute("ROLLBACK")
    codes += [insert_link(client) for client in [second, first] * 50]

    assert_rising(parts_of(connection, codes))
