"""insert_rows and insert_codes: races, and the work that bad rows cost."""

from collections import Counter

import pytest
from psycopg.types.json import Jsonb

from scenes import (
    LEVELS,
    PLAIN,
    TABLES,
    URL,
    assert_stored,
    attempts,
    begin,
    close_gate,
    create_counting_space,
    create_space,
    flatten,
    has_overflowed,
    insert_link,
    make_urls,
    open_gate,
    set_level,
    start_blocked,
    status,
    stored_links,
    tiny,
)
from support import column, raises_sqlstate, run_clients, value

STRATEGIES = ["random", "hash", "counter", "scrambled", "pool", "snowflake"]
QUERY_PATH = "ALTER TABLE s ENABLE ROW LEVEL SECURITY"


def insert_rows(connection, rows, on_error="skip"):
    """Each row's code, and its SQLSTATE or else its status."""
    query = "SELECT ord, code, coalesce(error_code, status) FROM shortcode.insert_rows('s', %s, %s)"
    report = connection.execute(query, [Jsonb(rows), on_error]).fetchall()
    assert [place for place, _, _ in report] == list(range(1, len(rows) + 1))
    return [(code, verdict) for _, code, verdict in report]


def verdicts(report):
    return [verdict for _, verdict in report]


def inserted(rows, report):
    return [
        (code, row["url"]) for row, (code, verdict) in zip(rows, report) if verdict == "inserted"
    ]


def insert_codes(connection, count):
    query = "SELECT shortcode.insert_codes('s', %s, %s)"
    return column(connection, query, [count, Jsonb({"url": URL})])


def around_alias(url):
    return [{"url": f"{URL}before"}, {"code": "sale", "url": url}, {"url": f"{URL}after"}]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize(
    "ending, url, verdict",
    [("COMMIT", URL, "exists"), ("COMMIT", f"{URL}2", "23505"), ("ROLLBACK", URL, "inserted")],
)
def test_a_race_for_an_alias(connection, first, second, table, ending, url, verdict):
    connection.execute(TABLES[table])
    create_space(connection, target="s")
    begin(first)
    insert_link(first, URL, "Sale")

    call = start_blocked(connection, insert_rows, second, rows := around_alias(url))
    first.execute(ending)

    assert verdicts(call.result()) == ["inserted", verdict, "inserted"]
    winner = [("Sale", URL)] if ending == "COMMIT" else []
    assert_stored(connection, inserted(rows, call.result()) + winner)


def test_an_alias_newer_than_the_snapshot_is_refused_unless_serializable(connection, first, second):
    create_space(connection)
    begin(first, "REPEATABLE READ")
    begin(second, "SERIALIZABLE")
    insert_link(connection, URL, "sale")

    with raises_sqlstate("40001"):
        insert_rows(second, around_alias(f"{URL}2"))
    report = insert_rows(first, around_alias(f"{URL}2"))

    assert verdicts(report) == ["inserted", "23505", "inserted"]


@pytest.mark.parametrize("level", LEVELS[:2])
@pytest.mark.parametrize("rival", [("c", "other"), ("other", "c")], ids=["alias", "own index"])
def test_a_rival_who_comes_while_bad_rows_are_sought_costs_one_row(connection, first, rival, level):
    """The gate is in the last attempt at the first row, when the second has passed its trial."""
    create_counting_space(connection)
    connection.execute("ALTER TABLE s ADD email text UNIQUE")
    rows = [{"code": code, "url": URL, "email": code} for code in "ac"] + [{"code": "d"}]
    with connection.transaction(force_rollback=True):
        insert_rows(connection, rows)
        last_attempt = value(connection, "SELECT attempt FROM s WHERE code = 'a'")
    close_gate(connection, first)
    connection.execute(
        f"""ALTER SEQUENCE s_attempt_seq RESTART;
            ALTER TABLE s ADD CHECK (attempt <> {last_attempt} OR pass_gate())"""
    )
    set_level(first, level)

    call = start_blocked(connection, insert_rows, first, rows)
    connection.execute(f"INSERT INTO s VALUES (%s, '{URL}rival', 0, %s)", rival)
    open_gate(connection)

    assert verdicts(call.result()) == ["inserted", "23505", "23502"]
    assert_stored(connection, [("a", URL), (rival[0], f"{URL}rival")])


@pytest.mark.parametrize("bad_rows", [[], [{"url": None}]], ids=["clean", "with a bad row"])
def test_transactions_that_want_each_others_aliases_take_turns(connection, first, second, bad_rows):
    create_space(connection)
    one, other = ({"code": code, "url": URL} for code in ("one", "other"))
    begin(first)
    insert_rows(first, [one, *bad_rows])

    call = start_blocked(connection, insert_rows, second, [other, one])
    assert verdicts(insert_rows(first, [other])) == ["inserted"]
    first.execute("COMMIT")

    assert verdicts(call.result()) == ["exists", "exists"]


@pytest.mark.parametrize("table", TABLES)
def test_a_crowd_stores_each_alias_once_in_a_crowded_space(database, connection, table):
    connection.execute(TABLES[table])
    create_space(connection, target="s", **tiny(10))

    def work(client, index):
        rows = [{"url": url} for url in make_urls(100, index)] + [{"url": None}]
        rows += [{"code": f"alias-{n}", "url": URL} for n in range(30)][:: (-1) ** index]
        report = insert_rows(client, rows)
        assert verdicts(report)[:101] == ["inserted"] * 100 + ["23502"]
        assert set(verdicts(report)[101:]) <= {"inserted", "exists"}
        return inserted(rows, report) + [(code, URL) for code in insert_codes(client, 100)]

    links = flatten(run_clients(4, database.connect, work))

    assert len(links) == 830
    assert_stored(connection, links)


# What makes a row bad, and its verdict.
FAULTS = {
    "URL": ({"url": "junk"}, "22023"),
    "NULL": ({"url": None}, "23502"),
    "taken alias": ({"code": "taken"}, "23505"),
    "repeated job": ({"code": "taken", "url": URL}, "exists"),
    "own unique index": ({"email": "taken"}, "23505"),
    "foreign key": ({"parent": "none"}, "23503"),
}


@pytest.mark.slow
@pytest.mark.parametrize("path", ["", QUERY_PATH], ids=["heap", "query"])
@pytest.mark.parametrize("fault", FAULTS)
def test_bad_rows_cost_a_few_attempts_each_and_few_subtransactions(connection, first, fault, path):
    create_counting_space(connection)
    connection.execute(
        f"""ALTER TABLE s ADD email text UNIQUE, ADD parent shortcode REFERENCES s; {path};
            INSERT INTO s (code, url, email) VALUES ('taken', '{URL}', 'taken')"""
    )
    spoiling, verdict = FAULTS[fault]
    begin(first)
    links = [("taken", URL)]
    for every in 10, 1:
        rows = [
            {"url": url}
            | ({"code": f"alias-{n}"} if n % 3 == 0 else {})
            | (spoiling if n % every == 0 else {})
            for n, url in enumerate(make_urls(1000))
            if every == 10 or n % 3
        ]
        before = attempts(connection)

        report = insert_rows(first, rows)

        assert attempts(connection) - before <= 4 * len(rows)
        assert not has_overflowed(connection)
        expected = [verdict if n % every == 0 else "inserted" for n in range(len(rows))]
        assert verdicts(report) == expected
        links += inserted(rows, report)
    assert_stored(first, links)


@pytest.mark.parametrize(
    "table",
    [
        *TABLES.values(),
        f"{PLAIN}; ALTER TABLE s ADD id serial UNIQUE DEFERRABLE",
        f"{PLAIN}; ALTER TABLE s ADD id serial UNIQUE DEFERRABLE; {QUERY_PATH}",
    ],
    ids=[*TABLES, "deferrable", "deferrable by query"],
)
def test_one_bad_row_spends_few_subtransactions_on_any_table(connection, first, table):
    connection.execute(table)
    create_space(connection, target="s")
    begin(first)

    report = insert_rows(first, [{"url": url} for url in [*make_urls(300), None]])

    assert verdicts(report) == ["inserted"] * 300 + ["23502"]
    assert not has_overflowed(connection)


@pytest.mark.parametrize("table", TABLES)
def test_many_calls_in_one_transaction(connection, first, table):
    connection.execute(TABLES[table])
    create_space(connection, target="s")
    begin(first)

    for n in range(80):
        rows = [{"url": URL}, {"url": URL, "code": f"alias-{n}"}]
        assert verdicts(insert_rows(first, rows, "stop")) == ["inserted"] * 2
        insert_codes(first, 2)

    assert not has_overflowed(connection)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_copes_with_many_bad_rows(connection, first, strategy):
    create_space(connection, strategy=strategy, reuse=True)
    connection.execute("ALTER TABLE s ADD CHECK (url NOT LIKE '%9')")
    rows = [{"url": url} for url in make_urls(1000) * 2]
    begin(first)

    report = insert_rows(first, rows)

    assert not has_overflowed(connection)
    assert Counter(verdicts(report)) == {"inserted": 900, "reused": 900, "23514": 200}
    assert_stored(first, inserted(rows, report))


@pytest.mark.parametrize("strategy", ["random", "counter", "scrambled"])
def test_a_bad_row_does_not_count_the_good_ones_twice(connection, strategy):
    """The count decides when codes grow longer."""
    create_space(connection, strategy=strategy)

    insert_rows(connection, [*({"url": url} for url in make_urls(1000)), {"url": None}])

    assert 1000 <= status(connection, "issued") < 1100


@pytest.mark.parametrize(
    "on_error, has_bad_row", [("stop", False), ("skip", False), ("skip", True)]
)
def test_a_cancel_is_not_skipped_and_leaves_nothing(connection, first, on_error, has_bad_row):
    create_space(connection)
    close_gate(connection, first)
    connection.execute("ALTER TABLE s ADD CHECK (code <> 'gate' OR pass_gate())")
    rows = [{"code": "a", "url": URL}, {"code": "gate", "url": URL}, {"url": URL}]
    if has_bad_row:
        rows.insert(1, {"code": "b", "url": None})
    call = start_blocked(connection, insert_rows, first, rows, on_error)

    connection.execute("SELECT pg_cancel_backend(%s)", [first.info.backend_pid])

    with raises_sqlstate("57014"):
        call.result()
    assert stored_links(connection) == []
    assert verdicts(insert_rows(connection, [{"code": "a", "url": URL}])) == ["inserted"]


@pytest.mark.parametrize("table", TABLES)
def test_deferred_triggers_change_no_verdict(connection, table):
    """Rows that fail on their own are then sought first, and the others only in their turn."""
    connection.execute(
        f"""{TABLES[table]};
            CREATE TABLE teams (id int PRIMARY KEY); INSERT INTO teams VALUES (1);
            ALTER TABLE s ADD CHECK (url NOT LIKE '%bad'), ADD parent shortcode REFERENCES s,
              ADD team int DEFAULT 1"""
    )
    create_space(connection, target="s")
    rows = [
        {"code": f"c{n}", "url": URL + ("good" if n % 7 else "bad"), "parent": parent}
        for n in range(700)
        for parent in [f"c{n - 300}" if n >= 300 else None]
    ]
    with connection.transaction(force_rollback=True):
        expected = verdicts(insert_rows(connection, rows))
    assert set(expected) == {"inserted", "23514", "23503"}

    connection.execute("ALTER TABLE s ADD FOREIGN KEY (team) REFERENCES teams INITIALLY DEFERRED")

    assert verdicts(insert_rows(connection, rows)) == expected
