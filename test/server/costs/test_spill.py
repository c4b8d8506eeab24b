"""Results past work_mem go to disk and come back whole."""

import pytest

from scenes import assert_stored, create_space, insert_links, lease, make_urls, stored_links, tiny
from support import raises_sqlstate, value


def limit(connection, work_mem, temp_file_limit):
    query = "SELECT set_config('work_mem', %s, false), set_config('temp_file_limit', %s, false)"
    connection.execute(query, [work_mem, temp_file_limit])


@pytest.mark.parametrize(
    "call",
    [lambda connection: insert_links(connection, make_urls(5000)), lambda c: lease(c, 5000)],
    ids=["insert_links", "lease"],
)
def test_only_results_past_work_mem_need_a_file(connection, call):
    create_space(connection, strategy="counter")

    limit(connection, "64kB", "0")
    with raises_sqlstate("53400"):
        call(connection)
    assert stored_links(connection) == []

    limit(connection, "16MB", "0")
    in_memory = call(connection)
    limit(connection, "64kB", "-1")
    assert len({*in_memory, *call(connection)}) == 10_000


def test_spilled_results_outlive_the_retries_of_later_chunks(connection):
    """A file opened inside a subtransaction would go when that rolls back."""
    create_space(connection, **tiny(20))
    limit(connection, "64kB", "-1")
    connection.execute(
        """CREATE TABLE results AS SELECT * FROM insert_links(
             ARRAY(SELECT 'http://a.b/' || generate_series(1, 110000)), space => 's')"""
    )

    query = """SELECT count(*) FROM results JOIN s ON s.code = results.code
               WHERE s.url = results.url AND s.url = 'http://a.b/' || ord"""
    assert value(connection, query) == value(connection, "SELECT count(*) FROM s") == 110_000


def test_a_cursor_reads_spilled_results_after_commit(connection):
    create_space(connection)
    limit(connection, "64kB", "-1")
    urls = make_urls(5000)

    with connection.cursor("links", withhold=True, scrollable=True) as cursor:
        cursor.execute("SELECT code, url FROM insert_links(%s, space => 's')", [urls])
        links = cursor.fetchall()
        cursor.scroll(0, "absolute")
        assert cursor.fetchall() == links

    assert [url for _, url in links] == urls
    assert_stored(connection, links)
