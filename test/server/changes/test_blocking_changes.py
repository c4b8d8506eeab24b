"""A change that must block a table's writers waits for them, and deadlocks with none."""

import pytest

from exports import A, B, file_of, import_links, outcomes
from scenes import URL, begin, close_gate, open_gate, resolve_link, start_blocked
from support import column, value, wait_until

DEFINE = "SELECT shortcode.define_space('s', '{}')".format

# The settings before, and the change.
CHANGES = {
    "guard on": ('{"guard": false}', DEFINE('{"guard": true}')),
    "guard off": ('{"guard": true}', DEFINE('{"guard": false}')),
    "history on": ('{"history": "none"}', DEFINE('{"history": "retire"}')),
    "history off": ("{}", DEFINE('{"history": "none"}')),
    "leaving the pool": ('{"strategy": "pool"}', DEFINE('{"strategy": "random"}')),
    "a setting that would be frozen": ("{}", DEFINE('{"strategy": "counter"}')),
    "building the index for reuse": ("{}", DEFINE('{"reuse": true}')),
    "dropping the space": ("{}", "SELECT shortcode.drop_space('s')"),
}


@pytest.mark.parametrize("settings, change", CHANGES.values(), ids=CHANGES)
def test_during_an_import(connection, first, second, settings, change):
    connection.execute(DEFINE(settings))
    close_gate(connection, first, "check")
    importing = start_blocked(connection, import_links, first, file_of([("a", A), ("b", B)]))
    changing = start_blocked(connection, value, second, change)

    open_gate(connection)

    assert outcomes(importing.result()) == ["inserted", "inserted"]
    changing.result()


PARTITIONED = f"""
    CREATE TABLE s (site int NOT NULL DEFAULT 1, code shortcode, url text, UNIQUE (site, code))
      PARTITION BY LIST (site);
    CREATE TABLE s1 PARTITION OF s FOR VALUES IN (1);
    CREATE TABLE s2 PARTITION OF s FOR VALUES IN (2);
    INSERT INTO s VALUES (1, 'one', '{URL}');
    {DEFINE('{"target": "s", "scope_column": "site", "guard": true}')}"""

# A lock that traffic holds as the change begins, and the statement that it then goes on to.
TRAFFIC = {
    "a reader of the parent": ("ONLY s IN ACCESS SHARE MODE", "SELECT resolve_link('one', 's')"),
    "a writer of the parent": ("ONLY s IN ROW EXCLUSIVE MODE", "INSERT INTO s (site) VALUES (2)"),
    "a writer of a partition": ("s2 IN ROW EXCLUSIVE MODE", "INSERT INTO s2 (site) VALUES (2)"),
}


@pytest.mark.parametrize("change", ["guard off", "dropping the space"])
@pytest.mark.parametrize("lock, statement", TRAFFIC.values(), ids=TRAFFIC)
def test_removing_a_partitioned_tables_guard(connection, first, second, lock, statement, change):
    connection.execute(PARTITIONED)
    first.execute(f"BEGIN; LOCK {lock}")
    changing = start_blocked(connection, value, second, CHANGES[change][1])

    first.execute(statement)
    first.execute("COMMIT")

    changing.result()
    query = "SELECT DISTINCT tgfoid::regproc::text FROM pg_partition_tree('s'), pg_trigger"
    left = column(connection, f"{query} WHERE tgrelid = relid")
    assert left == (["shortcode._keep_history"] if change == "guard off" else [])


def test_readers_wait_while_the_guard_is_turned_off(connection, first, second):
    connection.execute(PARTITIONED)
    begin(first)
    first.execute(CHANGES["guard off"][1])
    reading = start_blocked(connection, resolve_link, second, "one")

    first.execute("COMMIT")

    assert reading.result() == URL


def test_a_new_guard_keeps_its_place_in_the_queue_of_each_partition(
    database, connection, first, second
):
    connection.execute(f"{PARTITIONED}; {CHANGES['guard off'][1]}")
    first.execute("BEGIN; LOCK s1 IN ROW EXCLUSIVE MODE")
    second.execute("BEGIN; LOCK s2 IN ROW EXCLUSIVE MODE")
    with database.connect() as owner:
        changing = start_blocked(connection, value, owner, CHANGES["guard on"][1])
        first.execute("COMMIT")
        blockers = f"SELECT pg_blocking_pids({owner.info.backend_pid})"
        wait_until(lambda: value(connection, blockers) == [second.info.backend_pid])

        writing = start_blocked(
            connection, value, first, "INSERT INTO s1 VALUES (1) RETURNING code"
        )
        second.execute("COMMIT")

        changing.result()
        assert writing.result() is not None
