"""Who waits: nobody for a generated code, unless the space has no other left."""

import pytest

from scenes import (
    ONE_CODE,
    ONE_SHORT_CODE,
    PLAIN,
    SITUATIONS,
    TABLES,
    URL,
    assert_stored,
    begin,
    begin_after_calls,
    close_gate,
    create_space,
    flatten,
    forbid_waiting,
    import_codes,
    insert_each,
    insert_each_row,
    insert_in_one_statement,
    insert_link,
    insert_links,
    lease,
    make_urls,
    open_gate,
    refill,
    start_blocked,
    tiny,
    tiny_codes,
    wait_until_done_or_blocked,
)
from support import column, raises_sqlstate, run_clients, value

INSERTS = [insert_each, insert_links, insert_each_row]
PASS = "CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'"

HEAP_TABLES = {
    "plain": PLAIN,
    "text": "CREATE TABLE s (code text PRIMARY KEY, url text)",
    "two indexes on the code": f"{PLAIN}; CREATE UNIQUE INDEX ON s (code DESC)",
    "constrained": f"""
        CREATE TABLE teams (id int PRIMARY KEY); INSERT INTO teams VALUES (1);
        CREATE TABLE s (id serial PRIMARY KEY, code shortcode UNIQUE, url text CHECK (url <> ''),
                        team int DEFAULT 1 REFERENCES teams);
        CREATE INDEX ON s (length(url)) WHERE team = 1;
        {PASS}; CREATE TRIGGER late AFTER INSERT ON s FOR EACH ROW EXECUTE FUNCTION pass()""",
}
QUERY_TABLES = {
    "partitioned": TABLES["partitioned"],
    "triggered": TABLES["triggered"],
    "statement trigger": f"""
        {PLAIN}; {PASS}; CREATE TRIGGER once AFTER INSERT ON s EXECUTE FUNCTION pass()""",
    "rule": f"""
        {PLAIN}; CREATE TABLE log (url text);
        CREATE RULE log AS ON INSERT TO s DO ALSO INSERT INTO log VALUES (NEW.url)""",
    "row security": f"{PLAIN}; ALTER TABLE s ENABLE ROW LEVEL SECURITY",
}
ALL_TABLES = HEAP_TABLES | QUERY_TABLES


@pytest.mark.parametrize("table", ALL_TABLES)
def test_codes_that_are_being_inserted_or_deleted_are_passed_over(connection, first, second, table):
    connection.execute(ALL_TABLES[table])
    create_space(connection, target="s", **tiny(6))
    free, inserted, deleted = tiny_codes(6)[:8], tiny_codes(6)[8:36], tiny_codes(6)[36:]
    import_codes(connection, deleted)
    first.execute("BEGIN; DELETE FROM s")
    import_codes(first, inserted)
    forbid_waiting(second)

    for level, earlier_calls in SITUATIONS:
        for insert in INSERTS:
            begin_after_calls(second, level, earlier_calls)
            assert sorted(insert(second, make_urls(8))) == free, (level, earlier_calls, insert)
            second.execute("ROLLBACK")


@pytest.mark.parametrize("table", ["plain", "triggered"])
@pytest.mark.parametrize("strategy", ["counter", "scrambled", "pool"])
def test_the_next_codes_of_a_strategy_are_uncommitted(connection, first, second, strategy, table):
    connection.execute(TABLES[table])
    settings = {"strategy": strategy, "key": bytes(16)}
    create_space(connection, target="s", **settings)
    create_space(connection, "twin", **settings)
    if strategy == "pool":
        refill(connection, 40)
        upcoming = column(connection, "SELECT code FROM shortcode._pool")
    else:
        upcoming = column(connection, "SELECT shortcode.lease('twin', 80)")[::2]
    begin(first)
    import_codes(first, upcoming)
    forbid_waiting(second)

    links = flatten(zip(insert(second, make_urls(10)), make_urls(10)) for insert in INSERTS)

    first.execute("COMMIT")
    assert_stored(connection, [*links, *((code, URL) for code in upcoming)])


@pytest.mark.parametrize("level, earlier_calls", SITUATIONS)
@pytest.mark.parametrize("insert", [insert_each, insert_links])
def test_the_fast_path_does_not_wait_for_a_code_taken_at_the_last_moment(
    connection, first, second, insert, level, earlier_calls
):
    create_space(connection, **ONE_SHORT_CODE)
    second.execute("SET shortcode.fast_path = on")
    close_gate(connection, second, "check")
    begin_after_calls(second, level, earlier_calls)
    call = start_blocked(connection, insert, second, [URL + "second"])
    begin(first)
    insert_link(first, URL + "first", "a")

    open_gate(connection)

    wait_until_done_or_blocked(connection, second, call)
    assert call.done()
    [code] = call.result()
    first.execute("COMMIT")
    second.execute("COMMIT")
    assert_stored(connection, [("a", URL + "first"), (code, URL + "second")])


@pytest.mark.parametrize("table", HEAP_TABLES)
def test_long_statements_in_a_crowded_space_do_not_deadlock(database, connection, table):
    connection.execute(HEAP_TABLES[table])
    create_space(connection, target="s", **tiny(13))

    codes = run_clients(
        3, database.connect, lambda client, _: insert_in_one_statement(client, 1500)
    )

    urls = [f"{URL}{n}" for n in range(1, 1501)]
    assert_stored(connection, flatten(zip(own, urls) for own in codes))


@pytest.mark.parametrize("table", ["plain", "constrained", "partitioned", "triggered"])
def test_calls_of_every_size_go_on_beside_an_open_batch(connection, first, second, table):
    connection.execute(ALL_TABLES[table])
    create_space(connection, target="s", **tiny(12))
    begin(first)
    links = list(zip(insert_links(first, make_urls(2000)), make_urls(2000)))
    forbid_waiting(second)

    for insert, count in [(insert_each, 50), (insert_links, 50), (insert_links, 1200)]:
        links += zip(insert(second, make_urls(count)), make_urls(count))

    first.execute("COMMIT")
    assert_stored(connection, links)


@pytest.mark.parametrize("strategy", ["random", "counter", "scrambled", "pool", "snowflake"])
def test_a_batch_gives_up_its_turn_when_it_returns(connection, first, second, strategy):
    create_space(connection, strategy=strategy)
    urls = make_urls(20)
    for side in [first, second]:
        begin(side)
        forbid_waiting(side)

    links = flatten(zip(insert_links(side, urls), urls) for side in [first, second] * 2)

    first.execute("COMMIT")
    second.execute("COMMIT")
    assert_stored(connection, links)


@pytest.mark.parametrize("settings", [{"reuse": True}, {"strategy": "hash"}], ids=str)
def test_a_batch_with_reuse_keeps_its_turn_until_commit(connection, first, second, settings):
    create_space(connection, **settings)
    mine, theirs = make_urls(5, "mine"), make_urls(5, "theirs")
    begin(first)
    codes = insert_links(first, mine)
    waiting = start_blocked(connection, insert_links, second, theirs + mine)

    codes = insert_links(first, theirs) + codes
    first.execute("COMMIT")

    assert waiting.result() == codes


@pytest.mark.parametrize(
    "constraint, sqlstate",
    [
        ("UNIQUE (url)", "23505"),
        ("UNIQUE (url) DEFERRABLE", "23505"),
        ("EXCLUDE (url WITH =)", "23P01"),
    ],
)
def test_the_tables_own_constraints_still_wait(connection, first, second, constraint, sqlstate):
    connection.execute(f"{PLAIN}; ALTER TABLE s ADD CONSTRAINT one_each {constraint}")
    create_space(connection, target="s")

    for insert in INSERTS:
        urls = make_urls(2, insert.__name__)
        begin(first)
        insert(first, urls[1:])
        begin(second)
        waiting = start_blocked(connection, insert, second, urls)
        first.execute("ROLLBACK")
        assert len(waiting.result()) == 2

        waiting = start_blocked(connection, insert, first, urls)
        second.execute("COMMIT")
        with raises_sqlstate(sqlstate, match="one_each"):
            waiting.result()


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("insert", [insert_each, insert_links])
def test_the_one_free_code_is_found_before_any_wait(connection, first, second, insert, table):
    connection.execute(TABLES[table])
    create_space(connection, target="s", **{**tiny(8), "max_attempts": 1})
    begin(first)
    import_codes(first, tiny_codes(8)[1:])
    forbid_waiting(second)

    assert insert(second, [URL]) == tiny_codes(8)[:1]


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("insert", [insert_each, insert_links])
def test_a_full_space_waits_for_each_holder_of_its_last_codes(
    database, connection, first, second, insert, table
):
    connection.execute(TABLES[table])
    create_space(connection, target="s", **{**tiny(6), "max_attempts": 1})
    codes = tiny_codes(6)
    import_codes(connection, codes[4:])
    for holder, held in [(first, codes[:2]), (second, codes[2:4])]:
        begin(holder)
        import_codes(holder, held)

    with database.connect() as caller:
        waiting = start_blocked(connection, insert, caller, make_urls(2))
        first.execute("COMMIT")
        second.execute("ROLLBACK")

        assert sorted(waiting.result()) == codes[2:4]


@pytest.mark.parametrize(
    "call", ["shortcode.next_code('s')", "shortcode.lease('s', 1)", "shortcode.refill('s', 1)"]
)
def test_codes_for_later_wait_in_a_full_space_too(connection, first, second, call):
    create_space(connection, strategy="pool", **ONE_CODE)
    begin(first)
    insert_link(first)
    waiting = start_blocked(connection, value, second, f"SELECT {call}")

    first.execute("ROLLBACK")

    assert waiting.result() == (1 if "refill" in call else "a")


@pytest.mark.parametrize("hold", [lease, refill])
def test_a_full_space_waits_for_a_code_that_is_entering_the_pool(connection, first, second, hold):
    create_space(connection, strategy="pool", **ONE_CODE)
    begin(first)
    hold(first, 1)
    waiting = start_blocked(connection, insert_link, second)

    first.execute("ROLLBACK")

    assert waiting.result() == "a"


def test_a_call_does_not_wait_for_its_own_transaction(connection):
    create_space(connection, **{**tiny(2), "max_attempts": 1})
    forbid_waiting(connection)
    begin(connection)
    insert_each(connection, make_urls(4))

    with raises_sqlstate("2200H"):
        insert_link(connection)


def test_a_clash_on_the_query_path_is_retried_after_its_wait(connection, first, second):
    create_space(connection, **ONE_SHORT_CODE)
    close_gate(connection, second, "trigger")
    call = start_blocked(connection, insert_link, second, URL + "second")
    begin(first)
    insert_link(first, URL + "first", "a")

    open_gate(connection)
    first.execute("COMMIT")

    assert_stored(connection, [("a", URL + "first"), (call.result(), URL + "second")])
