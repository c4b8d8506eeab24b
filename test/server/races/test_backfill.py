"""backfill beside an application that goes on working."""

import random
import threading

import pytest
from psycopg.types.json import Jsonb

from scenes import LEVELS, has_overflowed, open_gate, set_level, start_blocked, tiny
from support import column, in_background, raises_sqlstate, value, wait_until

UNCODED = "SELECT id FROM s WHERE code IS NULL ORDER BY id"


def create_space(connection, rows, **settings):
    connection.execute(
        f"""CREATE TABLE s (id int PRIMARY KEY, code shortcode, hits int NOT NULL DEFAULT 0)
              WITH (autovacuum_enabled = off);
            INSERT INTO s SELECT generate_series(1, {rows});
            CREATE UNIQUE INDEX ON s (code)"""
    )
    settings = {"target": "s", "url_column": None, **settings}
    connection.execute("SELECT shortcode.define_space('s', %s)", [Jsonb(settings)])


def backfill(connection, batch_size=10):
    connection.execute("CALL shortcode.backfill('s', %s::int)", [batch_size])


def wait_for_uncoded(connection, ids, future):
    wait_until(lambda: future.done() or column(connection, UNCODED) == ids, "the other rows")
    assert not future.done(), f"it ended early, and gave {future.result()!r}"


def wait_for_pause(observer, connection, future):
    query = "SELECT wait_event = 'PgSleep' FROM pg_stat_activity WHERE pid = %s"
    pid = connection.info.backend_pid
    wait_until(lambda: future.done() or value(observer, query, [pid]), "backfill to pause")
    assert not future.done(), f"it ended early, and gave {future.result()!r}"


def stop_at_row(keeper, stopped, row):
    """Holds up `stopped`, until open_gate, when it is about to store that row's code."""
    # backfill cuts each wait short, which the gate must not heed.
    keeper.execute(
        f"""CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
              AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
            CREATE TRIGGER gate BEFORE UPDATE ON s FOR EACH ROW
              WHEN (NEW.id = {row} AND pg_backend_pid() = {stopped.info.backend_pid})
              EXECUTE FUNCTION gate();
            SELECT pg_advisory_lock(1)"""
    )


def cancel(observer, connection, future):
    observer.execute("SELECT pg_cancel_backend(%s)", [connection.info.backend_pid])
    with raises_sqlstate("57014", match="user request"):
        future.result()


CALL = "CALL shortcode.backfill('s', 10)"


@pytest.mark.parametrize(
    "statement, committed",
    [(CALL, 20), (f"DO $$ BEGIN {CALL}; END $$", 20), (f"BEGIN; {CALL}; COMMIT", 0)],
    ids=["alone", "DO", "BEGIN"],
)
def test_it_commits_each_batch_unless_in_a_block(connection, first, statement, committed):
    create_space(connection, 50)
    stop_at_row(connection, first, 25)
    running = start_blocked(connection, lambda own: own.execute(statement), first)
    assert value(connection, "SELECT count(code) FROM s") == committed
    open_gate(connection)
    running.result()
    assert column(connection, UNCODED) == []


def test_a_rollback_undoes_all_of_it(connection):
    create_space(connection, 50)
    with connection.transaction(force_rollback=True):
        backfill(connection)
        assert column(connection, UNCODED) == []
    assert len(column(connection, UNCODED)) == 50


@pytest.mark.parametrize(
    "lock", ["UPDATE s SET hits = 1 WHERE {}", "SELECT FROM s WHERE {} FOR SHARE"]
)
@pytest.mark.parametrize("level", [LEVELS[0], LEVELS[2]])
def test_it_passes_over_locked_rows_and_comes_back(connection, first, second, lock, level):
    create_space(connection, 50)
    set_level(first, level)
    second.execute(f"BEGIN; {lock.format('id IN (1, 17, 50)')}")
    running = in_background(backfill, first)
    wait_for_uncoded(connection, [1, 17, 50], running)
    second.execute("COMMIT")
    running.result()
    assert column(connection, UNCODED) == []
    assert value(first, "SHOW transaction_isolation") == level.lower()


def test_it_does_not_deadlock_with_the_opposite_order(connection, first, second):
    create_space(connection, 10)
    stop_at_row(connection, first, 5)
    second.execute("BEGIN; UPDATE s SET hits = 1 WHERE id = 10")
    running = start_blocked(connection, backfill, first)
    update = "UPDATE s SET hits = 1 WHERE id = 1"
    updating = start_blocked(connection, lambda own: own.execute(update), second)
    open_gate(connection)
    updating.result()
    second.execute("COMMIT")
    running.result()
    assert column(connection, UNCODED) == []
    assert column(connection, "SELECT id FROM s WHERE hits = 1 ORDER BY id") == [1, 10]


@pytest.mark.parametrize("level", [LEVELS[0], LEVELS[2]])
def test_a_row_that_is_always_being_updated_gets_its_code(connection, first, second, level):
    create_space(connection, 300)
    set_level(first, level)
    hit = "UPDATE s SET hits = hits + 1 WHERE id = 300"
    running, hits = in_background(backfill, first), 0
    while not running.done():
        hits += second.execute(hit).rowcount
    running.result()
    assert column(connection, UNCODED) == []
    assert value(connection, "SELECT sum(hits) FROM s") == hits


def test_it_never_overwrites_a_code_that_was_set_meanwhile(connection, first, second):
    create_space(connection, 50)
    stop_at_row(connection, first, 5)
    running = start_blocked(connection, backfill, first)
    connection.execute("UPDATE s SET code = 'committed' WHERE id = 20")
    second.execute("BEGIN; UPDATE s SET code = 'pending' WHERE id = 30")
    open_gate(connection)
    wait_for_uncoded(connection, [30], running)
    second.execute("COMMIT")
    running.result()
    query = "SELECT code::text FROM s WHERE id IN (20, 30) ORDER BY id"
    assert column(connection, query) == ["committed", "pending"]


@pytest.mark.parametrize("statement", [CALL, f"BEGIN; {CALL}; COMMIT"], ids=["alone", "BEGIN"])
def test_a_clash_is_retried(connection, first, statement):
    create_space(connection, 1, strategy="counter", alphabet="symbols:xy", min_length=1)
    stop_at_row(connection, first, 1)
    running = start_blocked(connection, lambda own: own.execute(statement), first)
    connection.execute("INSERT INTO s VALUES (2, 'x')")
    open_gate(connection)
    running.result()
    assert column(connection, "SELECT code::text FROM s ORDER BY id") == ["y", "x"]


def test_two_at_once_fill_a_crowded_space_and_write_each_row_once(connection, first, second):
    create_space(connection, 500, **tiny(9))
    connection.execute(
        """CREATE FUNCTION count_hit() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN NEW.hits = OLD.hits + 1; RETURN NEW; END';
           CREATE TRIGGER count_hit BEFORE UPDATE ON s FOR EACH ROW EXECUTE FUNCTION count_hit()"""
    )
    for own in first, second:
        own.execute("SET deadlock_timeout = '100ms'")
    for running in [in_background(backfill, own) for own in (first, second)]:
        running.result()
    assert value(connection, "SELECT count(DISTINCT code) FROM s WHERE hits = 1") == 500


@pytest.mark.parametrize("where", ["in a batch", "in a pause"])
def test_it_can_be_cancelled_and_run_again(connection, first, second, where):
    create_space(connection, 50)
    if where == "in a batch":
        stop_at_row(second, first, 25)
        running = start_blocked(connection, backfill, first)
    else:
        second.execute("BEGIN; SELECT FROM s WHERE id > 20 FOR UPDATE")
        wait_for_pause(connection, first, running := in_background(backfill, first))
    cancel(connection, first, running)
    second.close()
    assert column(first, "SELECT name FROM pg_cursors WHERE name <> ''") == []
    assert value(first, "SHOW lock_timeout") == "0"
    given = set(connection.execute("SELECT id, code::text FROM s WHERE code IS NOT NULL"))
    assert len(given) == 20

    backfill(first)
    assert column(connection, UNCODED) == []
    assert given < set(connection.execute("SELECT id, code::text FROM s"))
    assert column(first, "SELECT name FROM pg_cursors WHERE name <> ''") == []


@pytest.mark.slow
def test_it_reports_its_progress(connection, first, second):
    create_space(connection, 50)
    notices = []
    first.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    second.execute("BEGIN; SELECT FROM s WHERE id = 1 FOR UPDATE")
    running = in_background(backfill, first)
    wait_until(lambda: running.done() or any("49 rows" in each for each in notices), "a NOTICE")
    assert not running.done()
    second.execute("COMMIT")
    running.result()


def test_in_a_block_it_gives_up_rather_than_hold_up_the_holder_of_a_row(connection, first, second):
    create_space(connection, 50)
    second.execute("BEGIN; UPDATE s SET hits = 1 WHERE id = 50")
    first.execute("SET deadlock_timeout = '20ms'; BEGIN")
    wait_for_pause(connection, first, running := in_background(backfill, first))
    second.execute("UPDATE s SET hits = 1 WHERE id = 1; COMMIT")
    with raises_sqlstate("55P03") as caught:
        running.result()
    assert "outside a transaction block" in caught.value.diag.message_hint
    assert value(connection, "SELECT sum(hits) FROM s") == 2


def test_in_a_block_it_waits_while_it_holds_up_nobody(connection, first, second):
    create_space(connection, 50)
    second.execute("BEGIN; UPDATE s SET hits = 1 WHERE id = 50")
    first.execute("SET deadlock_timeout = '4ms'; BEGIN")
    wait_for_pause(connection, first, running := in_background(backfill, first))
    # This outlasts the patience that it has when it holds somebody up.
    second.execute("SELECT pg_sleep(0.3); COMMIT")
    running.result()
    assert column(first, UNCODED) == []


def test_in_a_block_it_spends_few_subtransactions(connection, first):
    create_space(connection, 2000)
    first.execute("BEGIN")
    before = int(value(first, "SELECT pg_current_xact_id()::text"))
    backfill(first, 2)
    assert column(first, UNCODED) == []
    assert not has_overflowed(connection)
    # Other databases of the server take ids too, so it is the ids in the rows that are counted.
    ids = column(first, "SELECT DISTINCT xmin::text::bigint FROM s")
    assert min(ids) >= before and len(ids) < 32


@pytest.mark.slow
def test_its_work_grows_in_line_with_the_table(connection):
    def work_for(rows):
        query = """SELECT pg_stat_get_xact_blocks_fetched('s'::regclass),
                          pg_stat_get_xact_tuples_returned('s'::regclass)"""
        with connection.transaction(force_rollback=True):
            create_space(connection, rows)
            connection.execute("ANALYZE s")
            before = connection.execute(query).fetchone()
            backfill(connection, 100)
            after = connection.execute(query).fetchone()
            assert column(connection, UNCODED) == []
        return [end - start for start, end in zip(before, after)]

    for small, large in zip(work_for(4_000), work_for(32_000)):
        assert 0 < large < 12 * small


@pytest.mark.slow
def test_a_million_rows_beside_an_application_with_a_cancel_half_way(database, connection, first):
    rows = 1_000_000
    create_space(connection, rows, guard=True)
    stop = threading.Event()

    def application():
        choose, codes, hits = random.Random(1), {}, 0
        with database.connect() as own:
            while not stop.wait(0.005):
                with own.transaction():
                    for row in choose.sample(range(1, rows + 1), 2):
                        query = "UPDATE s SET hits = hits + 1 WHERE id = %s RETURNING code::text"
                        if code := value(own, query, [row]):
                            assert codes.setdefault(row, code) == code
                    row = rows + 1 + hits // 2
                    query = "INSERT INTO s VALUES (%s) RETURNING code::text"
                    codes[row] = value(own, query, [row])
                    hits += 2
        return codes, hits

    working = in_background(application)
    try:
        running = in_background(backfill, first, 10_000)
        middle = f"SELECT count(code) FROM s WHERE id BETWEEN {rows // 2} AND {rows // 2 + 9}"
        wait_until(lambda: running.done() or value(connection, middle), "half of the rows")
        cancel(connection, first, running)
        assert rows // 4 < value(connection, "SELECT count(*) FROM s WHERE code IS NULL") < rows
        connection.execute(
            "CREATE TABLE given AS SELECT id, code FROM s WHERE code IS NOT NULL AND id % 20 = 0"
        )
        backfill(first, 10_000)
    finally:
        stop.set()
    codes, hits = working.result()

    totals = connection.execute("SELECT count(*), count(code), sum(hits) FROM s").fetchone()
    assert hits > 0 and totals == (rows + hits // 2, rows + hits // 2, hits)
    query = "SELECT id, code::text FROM s WHERE id = ANY (%s)"
    assert dict(connection.execute(query, [list(codes)])) == codes
    query = "SELECT count(*) FROM given JOIN s USING (id) WHERE given.code <> s.code"
    assert value(connection, query) == 0
