"""The guard under COPY, other roles and other connections. The pgTAP files have its rules."""

import pytest

from scenes import (
    PLAIN,
    URL,
    begin,
    define_space,
    forbid_waiting,
    insert_links,
    make_urls,
    start_blocked,
    stored_links,
    tiny,
    tiny_codes,
)
from support import column, raises_sqlstate, run_clients, value

BAD_URL = "javascript:alert(1)"


def guard(connection, table=PLAIN, **settings):
    connection.execute(table)
    define_space(connection, target="s", guard=True, **settings)


def insert(connection, code=None, url=URL):
    return value(connection, "INSERT INTO s VALUES (%s, %s) RETURNING code::text", [code, url])


def copy_in(connection, rows, form="text"):
    with connection.cursor().copy(f"COPY s FROM STDIN (FORMAT {form})") as copy:
        for row in rows:
            copy.write_row(row)


@pytest.mark.parametrize("form", ["text", "binary"])
def test_copy_is_filled_and_checked(connection, form):
    guard(connection, **tiny(8))
    for row, sqlstate in [(("a b", URL), "22P02"), ((None, BAD_URL), "22023")]:
        with raises_sqlstate(sqlstate, match="line 2"):
            copy_in(connection, [(None, URL), row], form)

    copy_in(connection, [(None, f" {URL}")] * 256, form)

    assert sorted(stored_links(connection)) == [(code, URL) for code in tiny_codes(8)]


def test_it_keeps_no_memory_for_each_row(connection):
    # Naming the row's column has it measured again for each row that asks.
    used = "(SELECT sum(used_bytes) FROM pg_backend_memory_contexts WHERE url = url)"
    guard(connection)
    query = f"""INSERT INTO s (url) SELECT %s::text || n FROM generate_series(1, 20000) AS n
                RETURNING CASE WHEN url ~ '/(1000|20000)$' THEN {used} END"""

    early, late = filter(None, column(connection, query, [URL]))

    assert late - early < 19000 * 8


def test_it_steps_around_uncommitted_codes_without_waiting(connection, first):
    guard(connection, **tiny(4))
    begin(first)
    held = [insert(first) for _ in range(15)]
    forbid_waiting(connection)

    assert sorted([*held, insert(connection)]) == tiny_codes(4)


@pytest.mark.parametrize("strategy", ["counter", "scrambled", "pool"])
def test_plain_inserts_beside_calls(database, connection, strategy):
    guard(connection, strategy=strategy)

    def work(client, index):
        if index % 2:
            return insert_links(client, make_urls(100))
        return [insert(client) for _ in range(100)]

    given = [code for codes in run_clients(4, database.connect, work) for code in codes]

    assert sorted(given) == sorted(code for code, _ in stored_links(connection))
    assert len(given) == 400


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ"])
def test_an_open_transaction_meets_a_new_guard_and_new_settings(connection, first, level):
    connection.execute(PLAIN)
    begin(first, level)
    define_space(connection, target="s", guard=True)
    assert len(insert(first)) == 6

    forbid_waiting(connection)
    define_space(connection, reserved=["shop"])
    first.execute("COMMIT")
    with raises_sqlstate("42939"):
        insert(first, "shop")


@pytest.mark.parametrize(
    "removal", ["""define_space('s', '{"guard": false}')""", "drop_space('s')"]
)
def test_an_insert_that_waited_for_its_removal_is_not_checked(connection, first, second, removal):
    guard(connection)
    insert(second)
    begin(first)
    first.execute(f"SELECT shortcode.{removal}")
    waiting = start_blocked(connection, insert, second, "admin", BAD_URL)
    first.execute("COMMIT")

    assert waiting.result() == "admin"


def test_turning_it_off_waits_for_a_writer_that_goes_on(connection, first, second):
    guard(connection)
    begin(first)
    insert(first)
    waiting = start_blocked(connection, define_space, second, guard=False)
    assert len(insert(first)) == 6
    first.execute("COMMIT")
    waiting.result()

    assert insert(first, "admin") == "admin"


def test_an_update_that_waited_is_compared_with_the_newest_row(connection, first, second):
    connection.execute(PLAIN)
    insert(connection, "old", BAD_URL)
    define_space(connection, target="s", guard=True)
    begin(first)
    first.execute("UPDATE s SET url = %s", [URL])

    def put_back(client):
        client.execute("UPDATE s SET url = %s", [BAD_URL])

    waiting = start_blocked(connection, put_back, second)
    first.execute("COMMIT")

    with raises_sqlstate("22023"):
        waiting.result()


@pytest.mark.parametrize("strategy", ["random", "pool"])
def test_it_needs_no_rights_beyond_the_statement(connection, strategy):
    """The role reaches the table through a view alone, and row security hides every row."""
    with connection.transaction(force_rollback=True):
        connection.execute("CREATE SCHEMA closed; SET LOCAL search_path = closed, public")
        guard(connection, strategy=strategy, **tiny(3))
        connection.execute(
            """CREATE ROLE guarded_writer;
               CREATE VIEW public.door AS SELECT * FROM s;
               GRANT INSERT (url), UPDATE (url) ON door TO guarded_writer;
               SET LOCAL ROLE guarded_writer"""
        )
        connection.execute("INSERT INTO door (url) SELECT unnest(%s::text[])", [make_urls(4)])
        with raises_sqlstate("22023"), connection.transaction():
            connection.execute("UPDATE door SET url = %s", [BAD_URL])

        connection.execute(
            """RESET ROLE;
               ALTER TABLE s ENABLE ROW LEVEL SECURITY;
               CREATE POLICY blind ON s FOR INSERT WITH CHECK (true);
               GRANT USAGE ON SCHEMA closed TO guarded_writer;
               GRANT INSERT (url) ON s TO guarded_writer;
               SET LOCAL ROLE guarded_writer"""
        )
        connection.execute("INSERT INTO s (url) SELECT unnest(%s::text[])", [make_urls(4)])
        connection.execute("RESET ROLE")

        assert sorted(code for code, _ in stored_links(connection)) == tiny_codes(3)


def test_a_row_that_is_skipped_keeps_its_lease(connection):
    guard(connection, "CREATE TABLE s (code shortcode UNIQUE, url text UNIQUE)", strategy="pool")
    insert(connection)
    skipped = "INSERT INTO s SELECT shortcode.lease('s', 1), %s ON CONFLICT DO NOTHING"
    assert connection.execute(skipped, [URL]).rowcount == 0

    assert value(connection, "SELECT count(*) FROM shortcode._pool WHERE leased") == 1


def test_only_an_owner_is_believed_to_be_restoring_a_partition(connection):
    table = """CREATE TABLE s (site int NOT NULL, code shortcode, url text)
                 PARTITION BY LIST (site);
               CREATE TABLE s1 PARTITION OF s FOR VALUES IN (1);
               CREATE UNIQUE INDEX ON s1 (site, code)"""
    guard(connection, table, scope_column="site")
    connection.execute(
        """CREATE TABLE s2 PARTITION OF s FOR VALUES IN (2);
           SET check_function_bodies = off; SET ROLE pg_write_all_data"""
    )

    with raises_sqlstate("55000"):
        connection.execute("INSERT INTO s VALUES (2, 'admin', %s)", [BAD_URL])
