"""A code is never free between leaving the table and entering the history."""

import psycopg
import pytest
from psycopg.types.json import Jsonb

from scenes import (
    HISTORIES,
    LEVELS,
    URL,
    begin,
    close_gate,
    define_space,
    insert_link,
    insert_links,
    open_gate,
    start_blocked,
    start_unhurried,
    tiny,
)
from support import raises_sqlstate, value

PRINTED, OTHER = f"{URL}printed", f"{URL}other"


@pytest.fixture(params=["default", "history_table"])
def kept(request):
    return HISTORIES[request.param]


OWN_TABLE = HISTORIES["history_table"]


def create_space(connection, kept, **settings):
    connection.execute(
        f"""CREATE TABLE s (code shortcode PRIMARY KEY, url text NOT NULL);
            INSERT INTO s VALUES ('a', '{PRINTED}'), ('other', '{OTHER}')"""
    )
    define_space(connection, target="s", **kept.settings, **settings)


def lookup(connection, code="a"):
    return connection.execute("SELECT * FROM shortcode.lookup(%s, 's')", [code]).fetchone()


def history(connection, table):
    return dict(connection.execute(f"SELECT code::text, moved_to::text FROM {table}"))


def execute(query):
    return lambda connection: connection.execute(query)


def copy_in(connection):
    with connection.cursor().copy("COPY s FROM STDIN") as copy:
        copy.write_row(["a", URL])


# Each takes the code "a" for another row.
TAKERS = {
    "insert_link": lambda connection: insert_link(connection, alias="a"),
    "insert_rows": execute(
        f"""SELECT shortcode.insert_rows('s', '[{{"code": "a", "url": "{URL}"}},
                                                {{"code": "new", "url": "{URL}"}}]')"""
    ),
    "INSERT": execute(f"INSERT INTO s VALUES ('a', '{URL}')"),
    "UPDATE": execute("UPDATE s SET code = 'a' WHERE code = 'other'"),
    "COPY": copy_in,
}

# Each gives that code up, and has what a lookup of it then says.
LEAVERS = {
    "delete": ("DELETE FROM s WHERE code = 'a'", ("retired", "a", None)),
    "rename": ("UPDATE s SET code = 'moved' WHERE code = 'a'", ("live", "moved", PRINTED)),
}
UNCHANGED = ("live", "a", PRINTED)
RETIRED = ("retired", "a", None)


def leavers(kept):
    return [
        (statement, found if kept.follows else RETIRED) for statement, found in LEAVERS.values()
    ]


def assert_refused(level, call, *arguments):
    with pytest.raises(psycopg.Error) as caught:
        call(*arguments)
    assert caught.value.sqlstate in (["23505"] if level == LEVELS[0] else ["23505", "40001"])


def put_back(connection, kept):
    """One database serves many races, since making it takes longer than they do."""
    connection.execute(
        f"""DELETE FROM s; DELETE FROM {kept.entries};
            INSERT INTO s VALUES ('a', '{PRINTED}'), ('other', '{OTHER}')"""
    )


@pytest.mark.parametrize("taker", TAKERS)
@pytest.mark.parametrize("ending", ["COMMIT", "ROLLBACK"])
def test_an_alias_that_waits_for_the_code_is_refused(
    connection, kept, first, second, taker, ending
):
    create_space(connection, kept)
    for level in LEVELS:
        for statement, afterwards in leavers(kept):
            first.execute(f"BEGIN; {statement}")
            begin(second, level)
            taking = start_unhurried(connection, TAKERS[taker], second)
            first.execute(ending)
            assert_refused(level, taking.result)
            second.execute("ROLLBACK")
            assert lookup(connection) == (afterwards if ending == "COMMIT" else UNCHANGED)
            put_back(connection, kept)


@pytest.mark.parametrize("taker", TAKERS)
def test_a_waiting_alias_does_not_fail_the_statement_that_gives_the_code_up(
    connection, kept, first, second, taker
):
    """The gate stops that statement after it has changed the row, and before its triggers run."""
    create_space(connection, kept)
    close_gate(connection, first)
    for statement, afterwards in leavers(kept):
        leaving = start_blocked(connection, execute(f"{statement} RETURNING pass_gate()"), first)
        taking = start_unhurried(connection, TAKERS[taker], second)
        open_gate(connection)
        leaving.result()
        assert_refused(LEVELS[0], taking.result)
        assert lookup(connection) == afterwards
        put_back(connection, kept)
        connection.execute("SELECT pg_advisory_lock(1)")


@pytest.mark.parametrize("taker", TAKERS)
def test_an_alias_is_refused_under_a_snapshot_older_than_the_row(connection, kept, first, taker):
    create_space(connection, kept)
    for level in LEVELS:
        connection.execute(f"DELETE FROM s WHERE code = 'a'; DELETE FROM {kept.entries}")
        begin(first, level)
        insert_link(connection, PRINTED, "a")
        connection.execute(LEAVERS["delete"][0])
        assert_refused(level, TAKERS[taker], first)
        first.execute("ROLLBACK")
        assert history(connection, kept.entries) == {"a": None}


@pytest.mark.parametrize("level", LEVELS)
def test_an_alias_that_waits_is_skipped_in_a_call_that_reports(
    connection, kept, first, second, level
):
    create_space(connection, kept)
    first.execute(f"BEGIN; {LEAVERS['delete'][0]}")
    begin(second, level)
    rows = Jsonb([{"code": "a", "url": URL}, {"code": "new", "url": URL}])
    query = "SELECT error_code FROM shortcode.insert_rows('s', %s, 'skip') ORDER BY ord"
    taking = start_unhurried(connection, lambda own: own.execute(query, [rows]).fetchall(), second)
    first.execute("COMMIT")
    assert taking.result() == [("23505",), (None,)]
    second.execute("COMMIT")
    assert lookup(connection) == ("retired", "a", None)
    assert lookup(connection, "new") == ("live", "new", URL)


GENERATORS = {
    "insert_link": insert_link,
    "insert_links": lambda connection: insert_links(connection, [URL])[0],
    "INSERT": lambda connection: value(
        connection, "INSERT INTO s (url) VALUES (%s) RETURNING code::text", [URL]
    ),
}


@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("fast_path", ["on", "off"])
def test_a_code_that_is_leaving_is_not_generated(
    connection, kept, first, second, generator, fast_path
):
    """The space has just two codes, so about half of the draws meet the one that is leaving."""
    create_space(connection, kept, **tiny(1))
    second.execute(f"SET shortcode.fast_path = {fast_path}")
    for level in LEVELS * 2:
        for statement, _ in LEAVERS.values():
            first.execute(f"BEGIN; {statement}")
            begin(second, level)
            making = start_unhurried(connection, GENERATORS[generator], second)
            first.execute("COMMIT")
            assert making.result() == "b"
            second.execute("ROLLBACK")
            put_back(connection, kept)


@pytest.mark.parametrize("generator", ["insert_link", "insert_links"])
@pytest.mark.parametrize("level", LEVELS)
def test_a_candidate_that_is_used_and_retired_meanwhile_is_drawn_again(
    connection, kept, first, generator, level
):
    create_space(connection, kept, strategy="counter", alphabet="symbols:xy", min_length=1)
    close_gate(connection, first, "check")
    begin(first, level)
    making = start_blocked(connection, GENERATORS[generator], first)
    connection.execute(f"INSERT INTO s VALUES ('x', '{URL}'); DELETE FROM s WHERE code = 'x'")
    open_gate(connection)
    assert making.result() == "y"
    first.execute("COMMIT")
    assert lookup(connection, "x") == ("retired", "x", None)


@pytest.mark.parametrize("level", LEVELS[1:])
def test_a_lookup_goes_by_its_snapshot(connection, kept, first, level):
    create_space(connection, kept)
    connection.execute(LEAVERS["rename"][0])
    begin(first, level)
    connection.execute("UPDATE s SET code = 'again' WHERE code = 'moved'; DELETE FROM s")
    assert lookup(first) == (("live", "moved", PRINTED) if kept.follows else RETIRED)
    assert lookup(first, "moved") == ("live", "moved", PRINTED)
    assert lookup(first, "again") == ("unknown", None, None)
    first.execute("COMMIT")
    assert lookup(first) == ("retired", "a", None)


def test_two_renames_of_one_row_leave_every_code_leading_to_it(connection, kept, first, second):
    create_space(connection, kept)
    first.execute(f"BEGIN; {LEAVERS['rename'][0]}")
    rename = execute(f"UPDATE s SET code = 'again' WHERE url = '{PRINTED}'")
    renaming = start_blocked(connection, rename, second)
    first.execute("COMMIT")
    renaming.result()
    assert history(connection, kept.entries) == {"a": "again", "moved": "again"}


def test_a_code_is_free_only_once_its_freeing_is_committed(connection, kept, first, second):
    create_space(connection, kept)
    connection.execute(LEAVERS["delete"][0])
    first.execute(f"BEGIN; DELETE FROM {kept.entries}")
    taking = start_unhurried(connection, TAKERS["INSERT"], second)
    first.execute("ROLLBACK")
    assert_refused(LEVELS[0], taking.result)
    first.execute(f"DELETE FROM {kept.entries}")
    assert insert_link(second, alias="a") == "a"


@pytest.mark.parametrize("level", LEVELS)
def test_a_writer_that_waits_for_the_history_to_be_turned_on_keeps_it(
    connection, kept, first, second, level
):
    create_space(connection, kept._replace(settings={"history": "none"}))
    insert_link(second)
    first.execute("BEGIN")
    define_space(first, **kept.settings or {"history": "retire"})
    begin(second, level)
    deleting = start_blocked(connection, execute(LEAVERS["delete"][0]), second)
    first.execute("COMMIT")
    deleting.result()
    second.execute("COMMIT")
    assert history(connection, kept.entries) == {"a": None}
    assert_refused(LEVELS[0], TAKERS["insert_link"], second)


def test_turning_the_history_off_waits_for_a_writer_and_frees_the_codes(
    connection, kept, first, second
):
    create_space(connection, kept)
    first.execute(f"BEGIN; {LEAVERS['delete'][0]}")
    off = {"history_table": None} if kept is OWN_TABLE else {"history": "none"}
    changing = start_blocked(connection, define_space, second, **off)
    first.execute("DELETE FROM s; COMMIT")
    changing.result()
    assert insert_link(first, alias="a") == "a"
    first.execute("UPDATE s SET code = 'moved'")
    assert history(connection, kept.entries) == {"a": None, "other": None}


@pytest.mark.parametrize("loss", ["DROP TABLE former", "ALTER TABLE former RENAME TO aside"])
def test_a_cached_space_notices_that_its_history_is_gone_and_back(connection, first, loss):
    create_space(connection, OWN_TABLE)
    first.execute(LEAVERS["delete"][0])
    assert lookup(first) == ("retired", "a", None)
    connection.execute(f"CREATE TABLE spare (LIKE former INCLUDING ALL); {loss}")
    for write in *TAKERS.values(), insert_link, execute("DELETE FROM s"):
        with raises_sqlstate("55000", match="former"):
            write(first)
    assert lookup(first, "other") == ("live", "other", OTHER)

    connection.execute("INSERT INTO spare VALUES ('kept', 'other', now())")
    connection.execute("ALTER TABLE spare RENAME TO former")
    assert lookup(first, "kept") == ("live", "other", OTHER)
    with raises_sqlstate("23505"):
        insert_link(first, alias="kept")
    assert insert_link(first, alias="a") == "a"


def test_a_cached_space_follows_a_history_that_is_swapped_at_once(connection, first):
    create_space(connection, OWN_TABLE)
    first.execute(LEAVERS["delete"][0])
    connection.execute(
        "ALTER TABLE former RENAME TO aside; CREATE TABLE former (LIKE aside INCLUDING ALL)"
    )
    first.execute("DELETE FROM s")
    assert history(connection, "former") == {"other": None}
    assert history(connection, "aside") == {"a": None}


@pytest.mark.parametrize("call", ["insert_link", "INSERT"])
def test_a_writer_that_waits_for_the_history_to_be_dropped_fails(connection, first, second, call):
    create_space(connection, OWN_TABLE)
    insert_link(second)
    first.execute("BEGIN; DROP TABLE former")
    writing = start_blocked(connection, GENERATORS[call], second)
    first.execute("COMMIT")
    with raises_sqlstate("55000", match="former"):
        writing.result()


def test_a_lookup_that_waits_for_the_history_to_be_dropped_goes_on(connection, first, second):
    create_space(connection, OWN_TABLE)
    assert lookup(second, "none") == ("unknown", None, None)
    first.execute("BEGIN; DROP TABLE former")
    looking = start_blocked(connection, lookup, second, "none")
    first.execute("COMMIT")
    assert looking.result() == ("unknown", None, None)


@pytest.mark.parametrize(
    "emptying",
    [
        "TRUNCATE s",
        "TRUNCATE s_1",
        "DROP TABLE s_1; CREATE TABLE s_1 PARTITION OF s FOR VALUES IN (1)",
    ],
    ids=["the table", "a partition", "a dropped partition"],
)
@pytest.mark.parametrize("name", ["follow", "history_table"])
def test_a_former_code_does_not_follow_one_that_was_freed_by_emptying(
    connection, first, emptying, name
):
    connection.execute(
        f"""CREATE TABLE s (site int, code shortcode, url text, PRIMARY KEY (site, code))
              PARTITION BY LIST (site);
            CREATE TABLE s_1 PARTITION OF s FOR VALUES IN (1);
            INSERT INTO s VALUES (1, 'a', '{PRINTED}')"""
    )
    define_space(connection, target="s", scope_column="site", **HISTORIES[name].settings)
    first.execute(LEAVERS["rename"][0])
    connection.execute(emptying)
    first.execute(f"INSERT INTO s VALUES (1, 'moved', '{OTHER}')")
    assert value(first, "SELECT resolve_link('a', 's', '1')") is None


@pytest.mark.parametrize("name", ["follow", "history_table"])
def test_a_lookup_waits_for_a_migration_that_rewrites_the_table_and_renames_the_row(
    connection, first, second, name
):
    create_space(connection, HISTORIES[name])
    connection.execute(LEAVERS["rename"][0])
    for number, code in enumerate(["a", "moved", "a"]):
        steps = [
            f"ALTER TABLE s ADD c{number} float DEFAULT random()",
            f"UPDATE s SET code = 'again{number}' WHERE url = '{PRINTED}'",
        ]
        first.execute(f"BEGIN; {';'.join(reversed(steps) if number == 2 else steps)}")
        looking = start_blocked(connection, lookup, second, code)
        first.execute("COMMIT")
        assert looking.result() == ("live", f"again{number}", PRINTED)


@pytest.mark.parametrize(
    "arrival",
    [f"INSERT INTO s VALUES ('a', '{URL}')", "UPDATE s SET code = 'a' WHERE code = 'other'"],
    ids=["INSERT", "UPDATE"],
)
def test_a_nested_write_cannot_take_back_a_former_code_of_a_deleted_row(connection, kept, arrival):
    """Another row gets the deleted code before the trigger of the DELETE has fired."""
    create_space(connection, kept)
    connection.execute(
        f"""UPDATE s SET code = 'printed' WHERE code = 'a';
            UPDATE s SET code = 'a' WHERE code = 'printed';
            CREATE FUNCTION pass_through() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
              {arrival};
              UPDATE s SET code = 'printed' WHERE code = 'a';
              RETURN true;
            END $$"""
    )

    with raises_sqlstate("23505", match="printed"):
        connection.execute("DELETE FROM s WHERE code = 'a' RETURNING pass_through()")
