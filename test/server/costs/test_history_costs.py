"""A large history costs work and memory in step with the job. They are counted, not timed."""

from contextlib import suppress

import pytest
from psycopg import errors

from scenes import HISTORIES, URL, begin, blocks_for, create_space, define_space, has_overflowed
from support import in_background, value, wait_until

MB = 1024 * 1024
ROWS = 30_000


@pytest.mark.slow
@pytest.mark.parametrize("name", ["default", "history_table"])
def test_deleting_one_tenant_among_many_that_have_one_rename_each(connection, name):
    history = HISTORIES[name]
    connection.execute(
        "CREATE TABLE s (site int, code shortcode, url text, PRIMARY KEY (site, code))"
    )
    define_space(connection, target="s", scope_column="site", **history.settings)
    connection.execute(
        f"""INSERT INTO s SELECT generate_series(1, 299), 'old', '{URL}';
            UPDATE s SET code = 'new'"""
    )

    def blocks_to_delete(site, count):
        """EXPLAIN leaves out what AFTER triggers read, unless they fire within a function."""
        connection.execute(
            f"""INSERT INTO s SELECT {site}, 'c' || generate_series(1, {count}), '{URL}'; ANALYZE;
                CREATE OR REPLACE FUNCTION remove() RETURNS void LANGUAGE plpgsql
                  AS 'BEGIN DELETE FROM s WHERE site = {site}; END'"""
        )
        blocks = blocks_for(connection, "SELECT remove()")
        free = f"DELETE FROM {history.entries} WHERE {history.scope}::int = {site}"
        assert connection.execute(free).rowcount == count
        return blocks

    small, large = blocks_to_delete(300, 2000), blocks_to_delete(301, 20_000)

    assert 5 * small < large < 16 * small


@pytest.mark.parametrize("fast_path", ["on", "off"])
def test_a_long_transaction_among_former_codes_does_not_overflow(connection, first, fast_path):
    connection.execute(
        "CREATE TABLE s (site int, code shortcode, url text, PRIMARY KEY (site, code))"
    )
    connection.execute("ALTER TABLE s ALTER site SET DEFAULT 1")
    define_space(connection, target="s", scope_column="site", min_length=2, max_length=2)
    first.execute(f"SET shortcode.fast_path = {fast_path}")
    begin(first)

    first.execute(
        f"""DO $$ BEGIN FOR n IN 1..100 LOOP
              PERFORM insert_link('{URL}', space => 's');
              PERFORM insert_link('{URL}', 'alias' || n, space => 's');
              PERFORM insert_links('{{{URL},{URL}}}', space => 's');
              INSERT INTO s (url) VALUES ('{URL}');
              UPDATE s SET code = 'renamed' || n WHERE code = 'alias' || n;
              PERFORM shortcode.lookup('alias' || n, 's', '1');
              DELETE FROM s;
            END LOOP; END $$"""
    )

    assert not has_overflowed(connection)
    assert value(first, "SELECT count(DISTINCT code) FROM shortcode.history") == 600


@pytest.fixture(scope="module")
def large(cluster):
    """A database whose space has many rows, each with a former code. Tests roll their work back."""
    database = cluster.clone_database()
    with database.connect() as connection:
        connection.execute("CREATE TABLE s (code shortcode PRIMARY KEY, url text)")
        create_space(connection, target="s", strategy="counter")
        connection.execute(
            f"""INSERT INTO s SELECT 'old-' || generate_series(1, {ROWS}), '{URL}';
                UPDATE s SET code = 'new-' || code::text"""
        )
    yield database
    database.drop()


JOBS = {
    "DELETE": "DELETE FROM s",
    "UPDATE": "UPDATE s SET code = 'x' || code::text",
    "TRUNCATE": "TRUNCATE s",
    "resync": "SELECT shortcode.resync('s')",
    "read the view": "SELECT count(*) FROM shortcode.history",
    "free the codes": "DELETE FROM shortcode.history",
    "name a history_table": """SELECT shortcode.define_space('s', '{"history_table": "former"}')""",
    "add a scope": """
        ALTER TABLE s ADD site int NOT NULL DEFAULT 1,
          DROP CONSTRAINT s_pkey, ADD UNIQUE (site, code);
        SELECT shortcode.define_space('s', '{"scope_column": "site"}')""",
}


def private_memory(pid):
    with open(f"/proc/{pid}/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("RssAnon"))


@pytest.mark.slow
@pytest.mark.parametrize("job", JOBS)
def test_a_job_holds_no_memory_for_each_former_code(large, job):
    """PostgreSQL's own queue of triggers and of command ids takes some tens of bytes for a row."""
    with large.connect() as connection, connection.transaction(force_rollback=True):
        connection.execute(
            """SET jit = off; SET work_mem = '64kB'; SET maintenance_work_mem = '1MB';
               SELECT shortcode.lookup('old-1', 's')"""
        )
        pid = connection.info.backend_pid
        readings = [private_memory(pid)]

        working = in_background(connection.execute, JOBS[job])
        wait_until(lambda: readings.append(private_memory(pid)) or working.done())

        working.result()
        assert max(readings) - readings[0] < 3 * MB


@pytest.mark.slow
@pytest.mark.parametrize(
    "job", ["TRUNCATE", "resync", "read the view", "name a history_table", "add a scope"]
)
def test_a_loop_over_the_history_heeds_a_cancel(large, job):
    """The cancel is sent once the job has locked the history, and must leave entries unread."""
    has_begun = "SELECT FROM pg_locks WHERE pid = %s AND relation = 'shortcode._history'::regclass"
    entries_read = """SELECT sum(pg_stat_get_xact_tuples_returned(indexrelid)) FROM pg_index
                      WHERE indrelid = 'shortcode._history'::regclass"""
    with large.connect() as observer:

        def is_cut_short(pauses):
            """A cancel may come before the loop or after it, so several moments are tried."""
            with large.connect() as own, own.transaction(force_rollback=True):
                pid = own.info.backend_pid
                with suppress(errors.QueryCanceled), own.transaction():
                    # The sleep gives a late cancel a statement to land in.
                    working = in_background(own.execute, f"{JOBS[job]}; SELECT pg_sleep(600)")
                    while not (working.done() or observer.execute(has_begun, [pid]).rowcount):
                        pass
                    for _ in range(pauses):
                        observer.execute("SELECT")
                    observer.execute("SELECT pg_cancel_backend(%s)", [pid])
                    working.result()
                assert working.exception().sqlstate == "57014"
                return 1 < value(own, entries_read) < ROWS

        assert any(is_cut_short(pauses) for pauses in [0, 4, 16, 64, 128, 256, 512] * 10)
