"""An import among other transactions: cancels, races and the subtransaction cache."""

import json

import pytest

from exports import A, B, C, file_of, import_links, make_space, outcomes
from scenes import (
    TABLES,
    URL,
    assert_stored,
    attempts,
    begin,
    close_gate,
    create_counting_space,
    create_space,
    has_overflowed,
    insert_link,
    resolve_link,
    start_blocked,
)
from support import column, raises_sqlstate, value


def numbered(count, every):
    """A file in which a URL ends in "bad" at each multiple of `every`."""
    return file_of((f"c{n}", URL + ("good" if n % every else "bad")) for n in range(count))


def test_a_cancelled_import_leaves_nothing(connection, first):
    make_space(connection)
    close_gate(connection, first)
    connection.execute("ALTER TABLE s ADD CHECK (code <> 'c' OR pass_gate())")
    text = file_of([("a", A), ("b", B), ("bad", "junk"), ("c", C)])
    call = start_blocked(connection, import_links, first, text)

    connection.execute("SELECT pg_cancel_backend(%s)", [first.info.backend_pid])

    with raises_sqlstate("57014"):
        call.result()
    assert_stored(connection, [])
    assert outcomes(import_links(connection, text)).count("inserted") == 3


@pytest.mark.parametrize("every", [1, 10])
@pytest.mark.parametrize("table", TABLES)
def test_bad_rows_do_not_overflow_the_subtransaction_cache(connection, first, table, every):
    connection.execute(f"{TABLES[table]}; ALTER TABLE s ADD CHECK (url NOT LIKE '%bad')")
    create_space(connection, target="s")
    begin(first)

    report = import_links(first, numbered(1500, every))

    assert not has_overflowed(connection)
    assert outcomes(report) == ["inserted" if n % every else "23514" for n in range(1500)]
    assert value(first, "SELECT count(*) FROM s") == 1500 - 1500 // every


@pytest.mark.parametrize("every", [1, 10])
def test_bad_rows_cost_a_few_tries_a_row(connection, every):
    create_counting_space(connection)
    connection.execute("ALTER TABLE s ADD CHECK (url NOT LIKE '%bad')")

    import_links(connection, numbered(4000, every))

    assert 4000 <= attempts(connection) <= 4 * 4000


@pytest.mark.parametrize("url, outcome", [(A, "exists"), (B, "23505")])
@pytest.mark.parametrize("rival", ["import", "alias"])
def test_a_code_that_another_transaction_is_storing(connection, first, second, rival, url, outcome):
    make_space(connection, "shortcode")
    begin(first)
    if rival == "import":
        import_links(first, file_of([("a", url)]))
    else:
        insert_link(first, url, "a")

    call = start_blocked(connection, import_links, second, file_of([("a", A), ("c", C)]))
    first.execute("COMMIT")

    assert outcomes(call.result()) == [outcome, "inserted"]
    assert [resolve_link(connection, code) for code in "ac"] == [url, C]


@pytest.mark.parametrize("table", TABLES)
def test_many_imports_keep_at_most_32_subtransactions(connection, first, table):
    connection.execute(TABLES[table])
    create_space(connection, target="s")
    begin(first)

    for n in range(70):
        text = file_of([(f"a{n}", A), (f"b{n}", B), (f"B{n}", C)])
        report = column(first, "SELECT status FROM shortcode.import_links(%s, 's')", [text])
        assert report == ["inserted", "refused", "refused"]

    # The application can still spend the other half of the cache.
    for _ in range(32):
        first.execute(
            f"SAVEPOINT own; INSERT INTO s VALUES (shortcode.generate(20), '{A}'); RELEASE own"
        )
    assert not has_overflowed(connection)
    assert value(first, "SELECT count(*) FROM s") == 70 + 32


XX = json.dumps([{"code": "xx", "url": A}])
NAMING_XX = {
    "insert_rows": f"SELECT status FROM shortcode.insert_rows('s', '{XX}', 'skip')",
    "import_links": f"SELECT status FROM shortcode.import_links('code,url\nxx,{A}', 's')",
}


@pytest.mark.parametrize("url", [A, B])
@pytest.mark.parametrize("call", NAMING_XX.values(), ids=NAMING_XX)
def test_serializable_reports_on_no_row_that_its_snapshot_lacks(connection, first, call, url):
    create_space(connection)
    begin(first, "SERIALIZABLE")
    assert resolve_link(first, "xx") is None
    insert_link(connection, url, "xx")

    with raises_sqlstate("40001"):
        first.execute(call)

    first.execute("ROLLBACK")
    begin(first, "SERIALIZABLE")
    assert value(first, call) == ("exists" if url == A else "refused")
