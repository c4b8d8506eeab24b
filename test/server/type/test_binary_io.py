"""The type over the binary protocol, where the client chooses every byte."""

import struct

from psycopg.pq import DiagnosticField

from support import column, raises_sqlstate, value

BINARY = 1
GOOD = [b"a", b"Promo_2-X", b"x" * 126, b"x" * 127, b"Z" * 255]
BAD = [
    (b"", "22P02"),
    (b"my link", "22P02"),
    (b"a/b", "22P02"),
    ("café".encode(), "22P02"),
    (b"x" * 256, "22001"),
    (b"x" * 100_000, "22001"),
]
NOT_TEXT = [b"\0", b"ab\0", b"ab\0cd", b"\xff", b"ab\xc3", b"\xed\xa0\x80"]


def echo(connection, payload):
    oid = value(connection, "SELECT 'shortcode'::regtype::oid")
    query = b"SELECT $1, $1::text"
    return connection.pgconn.exec_params(query, [payload], [oid], [BINARY], BINARY)


def sqlstate_of(result):
    return (result.error_field(DiagnosticField.SQLSTATE) or b"").decode()


def copy_stream(payloads):
    rows = b"".join(struct.pack("!hi", 1, len(payload)) + payload for payload in payloads)
    return b"PGCOPY\n\xff\r\n\0" + struct.pack("!ii", 0, 0) + rows + struct.pack("!h", -1)


def copy_in(connection, payloads):
    with connection.cursor().copy("COPY codes FROM STDIN (FORMAT binary)") as copy:
        copy.write(copy_stream(payloads))


def test_parameters_and_results_are_the_bytes_of_the_text(connection):
    for payload in GOOD:
        result = echo(connection, payload)
        assert [result.get_value(0, 0), result.get_value(0, 1)] == [payload, payload]


def test_bad_parameters_are_refused(connection):
    for payload, sqlstate in BAD:
        assert sqlstate_of(echo(connection, payload)) == sqlstate, payload[:20]


def test_bytes_that_are_no_text_are_refused_in_a_message_that_is(connection):
    for payload in NOT_TEXT:
        result = echo(connection, payload)
        assert sqlstate_of(result) in ("22P02", "22021"), payload
        assert "invalid" in result.error_message.decode("utf-8", errors="strict")


def test_binary_copy(connection):
    connection.execute("CREATE TABLE codes (code shortcode PRIMARY KEY)")
    for payload, sqlstate in [*BAD, (b"FINE", "23505")]:
        with raises_sqlstate(sqlstate):
            copy_in(connection, [b"fine", payload])

    copy_in(connection, GOOD)

    assert column(connection, "SELECT code::text FROM codes") == [code.decode() for code in GOOD]
    with connection.cursor().copy("COPY codes TO STDOUT (FORMAT binary)") as copy:
        assert b"".join(copy) == copy_stream(GOOD)
