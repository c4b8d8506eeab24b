"""The guard and next_code choose a code for a row that the application itself inserts."""

import pytest
from psycopg.types.json import Jsonb

from scenes import (
    ONE_CODE,
    URL,
    begin,
    close_gate,
    flatten,
    forbid_waiting,
    open_gate,
    start_blocked,
    status,
    tiny,
    tiny_codes,
)
from support import raises_sqlstate, run_clients, value

TABLE = "CREATE TABLE s (id serial, code text UNIQUE, url text)"
INSERT = f"INSERT INTO s (url) VALUES ('{URL}') RETURNING code"
each_way = pytest.mark.parametrize("way", ["guard", "default"])


def define_space(connection, way, table=TABLE, **settings):
    connection.execute(table)
    settings = {"target": "s", "guard": way == "guard", **settings}
    connection.execute("SELECT shortcode.define_space('s', %s)", [Jsonb(settings)])
    if way == "default":
        connection.execute("ALTER TABLE s ALTER code SET DEFAULT shortcode.next_code('s')")


@each_way
@pytest.mark.parametrize("strategy", ["random", "counter", "scrambled", "pool", "snowflake"])
def test_lastval_is_the_rows_own_id(connection, way, strategy):
    define_space(connection, way, strategy=strategy)
    connection.execute(
        """SELECT setval('s_id_seq', 7000);
           GRANT SELECT, INSERT ON s TO pg_monitor; GRANT USAGE ON s_id_seq TO pg_monitor;
           SET ROLE pg_monitor"""
    )

    connection.execute(INSERT)
    assert value(connection, "SELECT lastval()") == 7001
    connection.execute(f"INSERT INTO s (url) SELECT '{URL}' FROM generate_series(1, 300)")
    assert value(connection, "SELECT lastval()") == 7301
    assert value(connection, "SELECT current_user") == "pg_monitor"


@pytest.mark.slow
@each_way
def test_a_crowd_fills_nearly_every_code(database, connection, way):
    digits = {"alphabet": "symbols:0123456789", "min_length": 2, "max_length": 2}
    define_space(connection, way, **digits)
    # This widens the moment between the choice of a code and the row's entry in the index.
    connection.execute("ALTER TABLE s ADD CHECK (pg_sleep(0.002) IS NOT NULL)")

    for _ in range(3):
        codes = run_clients(
            16, database.connect, lambda client, _: [value(client, INSERT) for _ in range(6)]
        )
        assert len(set(flatten(codes))) == 96
        connection.execute("TRUNCATE s")


@each_way
def test_a_code_that_is_chosen_but_not_yet_stored_is_passed_over(connection, first, second, way):
    define_space(connection, way, **tiny(1))
    close_gate(connection, first, "check")
    stopped = start_blocked(connection, value, first, INSERT)
    forbid_waiting(second)

    offered = set()
    for _ in range(40):
        with second.transaction(force_rollback=True):
            offered.add(value(second, INSERT))

    open_gate(connection)
    assert sorted([*offered, stopped.result()]) == tiny_codes(1)


@pytest.mark.parametrize("ending", ["COMMIT", "ROLLBACK"])
def test_the_last_code_is_waited_for(connection, first, second, ending):
    define_space(connection, "guard", **ONE_CODE)
    begin(first)
    code = value(first, "SELECT shortcode.next_code('s')")
    waiting = start_blocked(connection, value, second, INSERT)

    first.execute("INSERT INTO s (code) VALUES (%s)", [code])
    first.execute(ending)

    if ending == "ROLLBACK":
        assert waiting.result() == code
    else:
        with raises_sqlstate("2200H"):
            waiting.result()


def test_scopes_share_a_hold_only_if_they_are_equal(connection, first, second):
    table = "CREATE TABLE s (site numeric NOT NULL, code text, url text, UNIQUE (site, code))"
    define_space(connection, "guard", table, scope_column="site", **ONE_CODE)
    insert = "INSERT INTO s (site) VALUES ({}) RETURNING code".format
    close_gate(connection, first, "check")
    stopped = start_blocked(connection, value, first, insert("1.0"))

    assert value(second, insert("2")) == "a"
    waiting = start_blocked(connection, value, second, insert("1.00"))

    open_gate(connection)
    assert stopped.result() == "a"
    with raises_sqlstate("2200H"):
        waiting.result()


@each_way
def test_a_transaction_keeps_one_hold_and_gives_no_warning(connection, way):
    define_space(connection, way)
    notices = []
    connection.add_notice_handler(notices.append)
    holds = "SELECT count(*) FROM pg_locks WHERE locktype = 'object' AND pid = pg_backend_pid()"

    with connection.transaction():
        for is_undone in False, True, False:
            with connection.transaction(force_rollback=is_undone):
                connection.execute(
                    f"INSERT INTO s (url) SELECT '{URL}' FROM generate_series(1, 99)"
                )
            assert value(connection, holds) == 1

    assert value(connection, holds) == 0
    assert notices == []


@each_way
@pytest.mark.parametrize("rows, most_spare", [(128, 0), (5000, 31)])
def test_a_large_statement_counts_few_more_codes_than_it_has(connection, way, rows, most_spare):
    define_space(connection, way, min_length=12)

    connection.execute(f"INSERT INTO s (url) SELECT '{URL}' FROM generate_series(1, {rows})")

    assert rows <= status(connection, "issued") <= rows + most_spare
