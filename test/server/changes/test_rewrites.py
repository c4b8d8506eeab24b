"""A rewritten table looks empty to an older snapshot, yet resolve_link finds its links."""

import pytest

from scenes import (
    PLAIN,
    TABLES,
    close_gate,
    create_space,
    insert_links,
    make_urls,
    open_gate,
    start_blocked,
)
from support import column

URLS = make_urls(20)
LOOKUP = "SELECT resolve_link(code, 's') FROM visits ORDER BY place"
REWRITE = "ALTER TABLE s ALTER clicks TYPE bigint"

READ_TABLES = {
    "plain": PLAIN,
    "partitioned": TABLES["partitioned"],
    "row security": f"{PLAIN}; ALTER TABLE s ENABLE ROW LEVEL SECURITY",
}


def make_visits(connection, table):
    connection.execute(f"{READ_TABLES[table]}; ALTER TABLE s ADD clicks int")
    create_space(connection, target="s")
    connection.execute(
        "CREATE TABLE visits (code, place) AS SELECT * FROM unnest(%s::text[]) WITH ORDINALITY",
        [insert_links(connection, URLS)],
    )


def plan_in_parallel(connection):
    connection.execute(
        """SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;
           SET min_parallel_table_scan_size = 0"""
    )
    assert any("Gather" in line for line in column(connection, f"EXPLAIN {LOOKUP}"))


@pytest.mark.parametrize("is_warm", [True, False], ids=["warm", "new connection"])
@pytest.mark.parametrize("is_parallel", [True, False], ids=["parallel", "serial"])
@pytest.mark.parametrize("table", READ_TABLES)
def test_a_lookup_that_waits_behind_a_rewrite(
    connection, first, second, table, is_parallel, is_warm
):
    make_visits(connection, table)
    if is_parallel:
        plan_in_parallel(first)
    if is_warm:
        assert column(first, LOOKUP) == URLS
    second.execute(f"BEGIN; {REWRITE}")
    waiting = start_blocked(connection, column, first, LOOKUP)

    second.execute("COMMIT")

    assert waiting.result() == URLS


@pytest.mark.parametrize("is_parallel", [True, False], ids=["parallel", "serial"])
@pytest.mark.parametrize(
    "table, reloaded", [("plain", "s"), ("partitioned", "s"), ("partitioned", "s1")]
)
def test_a_lookup_that_waits_behind_a_reload(
    connection, first, second, table, reloaded, is_parallel
):
    make_visits(connection, table)
    if is_parallel:
        plan_in_parallel(first)
    assert column(first, LOOKUP) == URLS
    second.execute(
        f"""BEGIN; CREATE TABLE saved AS TABLE {reloaded}; TRUNCATE {reloaded};
            INSERT INTO {reloaded} TABLE saved"""
    )
    waiting = start_blocked(connection, column, first, LOOKUP)

    second.execute("COMMIT")

    assert waiting.result() == URLS


@pytest.mark.parametrize("table", READ_TABLES)
def test_a_rewrite_between_a_statements_start_and_its_first_lookup(connection, first, table):
    make_visits(connection, table)
    close_gate(connection, first)
    query = "SELECT resolve_link(code, 's') FROM visits WHERE pass_gate() ORDER BY place"
    waiting = start_blocked(connection, column, first, query)
    connection.execute(REWRITE)

    open_gate(connection)

    assert waiting.result() == URLS


@pytest.mark.parametrize("table", READ_TABLES)
def test_without_a_rewrite_a_lookup_keeps_its_statements_snapshot(connection, first, table):
    make_visits(connection, table)
    close_gate(connection, first)
    query = "SELECT resolve_link(code, 's') FROM visits WHERE pass_gate() ORDER BY place"
    waiting = start_blocked(connection, column, first, query)
    connection.execute("UPDATE s SET url = 'https://example.org/'")

    open_gate(connection)

    assert waiting.result() == URLS
