"""While REINDEX CONCURRENTLY keeps two copies of an index, either may report a conflict."""

from itertools import product

import pytest

from scenes import (
    GATES,
    LEVELS,
    ONE_SHORT_CODE,
    URL,
    assert_stored,
    begin,
    close_gate,
    create_space,
    insert_each,
    insert_link,
    insert_links,
    make_urls,
    open_gate,
    start_blocked,
)
from support import in_background, raises_sqlstate, value, wait_until, wait_until_blocked

# What holds a rebuild up while it has a copy of that name: before the swap, and after.
STAGES = {
    "ccnew": "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT",
    "ccold": "BEGIN; LOCK s IN ACCESS SHARE MODE",
}
INSERTS = [insert_each, insert_links]


@pytest.fixture(params=STAGES)
def start_rebuild(request, database, connection):
    """Starts to rebuild the indexes of "s", and holds that up until the test is over."""
    holder, rebuilder = database.connect(), database.connect()
    rebuilds = []

    def start():
        holder.execute(STAGES[request.param])
        rebuilds.append(in_background(rebuilder.execute, "REINDEX TABLE CONCURRENTLY s"))
        wait_until_blocked(connection, rebuilder)
        copies = """SELECT count(*) FROM pg_index
                    WHERE indisready AND indexrelid::regclass::text ~ %s"""
        wait_until(lambda: value(connection, copies, [request.param]), "the copies")

    yield start
    connection.execute("SELECT pg_cancel_backend(%s)", [rebuilder.info.backend_pid])
    for rebuild in rebuilds:
        rebuild.exception()
    holder.close()
    rebuilder.close()


@pytest.mark.parametrize("has_row_security", [False, True], ids=["heap", "query"])
@pytest.mark.parametrize("settings", [{"reuse": True}, {"strategy": "hash"}], ids=str)
def test_a_lost_race_for_a_url_is_40001(
    connection, first, start_rebuild, settings, has_row_security
):
    create_space(connection, **settings)
    if has_row_security:
        connection.execute("ALTER TABLE s ENABLE ROW LEVEL SECURITY")
    start_rebuild()

    for level, insert in product(LEVELS[1:], INSERTS):
        late, other = make_urls(2, f"{insert.__name__}/{LEVELS.index(level)}")
        begin(first, level)
        code = insert_link(connection, late)
        with raises_sqlstate("40001"):
            insert(first, [other, late])
        first.execute("ROLLBACK")
        assert insert(first, [late]) == [code]


def test_at_read_committed_the_loser_gets_the_winners_code(
    connection, first, second, start_rebuild
):
    create_space(connection, reuse=True)
    start_rebuild()

    for insert in INSERTS:
        url = URL + insert.__name__
        begin(first)
        code = insert_link(first, url)
        waiting = start_blocked(connection, insert, second, [url])
        first.execute("COMMIT")
        assert waiting.result() == [code]


@pytest.mark.parametrize("gate", GATES)
def test_a_clash_is_retried(connection, first, start_rebuild, gate):
    create_space(connection, **ONE_SHORT_CODE)
    close_gate(connection, first, gate)
    start_rebuild()
    call = start_blocked(connection, insert_link, first)
    insert_link(connection, URL + "rival", "a")

    open_gate(connection)

    assert_stored(connection, [(call.result(), URL), ("a", URL + "rival")])


@pytest.mark.parametrize("insert", INSERTS)
def test_a_reuse_index_that_was_made_twice(connection, first, insert):
    create_space(connection, reuse=True)
    connection.execute("CREATE UNIQUE INDEX ON s (shortcode.url_digest(url)) WHERE reusable")
    begin(first, "REPEATABLE READ")
    insert_link(connection)

    with raises_sqlstate("40001"):
        insert(first, [URL])
