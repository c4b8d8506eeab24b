"""next_code as a column default: COPY, and codes that others have not committed."""

import pytest

from scenes import (
    LEVELS,
    TABLES,
    URL,
    begin,
    create_space,
    define_space,
    flatten,
    forbid_waiting,
    import_codes,
    make_urls,
    stored_links,
    tiny,
    tiny_codes,
)
from support import column, run_clients, value


def create_space_with_default(connection, table="plain", **settings):
    connection.execute(TABLES[table])
    create_space(connection, target="s", **settings)
    connection.execute("ALTER TABLE s ALTER code SET DEFAULT shortcode.next_code('s')")


def copy_urls(connection, urls):
    with connection.cursor().copy("COPY s (url) FROM STDIN") as copy:
        copy.write("".join(f"{url}\n" for url in urls))


@pytest.mark.parametrize("table", TABLES)
def test_copy_takes_every_last_code(connection, table):
    create_space_with_default(connection, table, **tiny(10))

    copy_urls(connection, make_urls(1024))

    assert sorted(code for code, _ in stored_links(connection)) == tiny_codes(10)


def test_copy_grows_a_small_space(connection):
    create_space_with_default(connection, min_length=2)

    copy_urls(connection, make_urls(12_000))

    query = "SELECT length(code), count(*) FROM s GROUP BY 1 ORDER BY 1"
    assert connection.execute(query).fetchall() == [(2, 10), (3, 327), (4, 10485), (5, 1178)]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("table", ["plain", "partitioned"])
def test_codes_outside_the_snapshot_are_skipped_without_waiting(
    connection, first, second, table, level
):
    create_space_with_default(connection, table, **tiny(6))
    codes = tiny_codes(6)
    begin(second, level)
    forbid_waiting(second)
    import_codes(connection, codes[:24])
    begin(first)
    import_codes(first, [code.upper() for code in codes[24:48]])

    copy_urls(second, make_urls(16))

    first.execute("COMMIT")
    second.execute("COMMIT")
    copied = column(connection, "SELECT code::text FROM s WHERE url <> %s", [URL])
    assert sorted(copied) == codes[48:]


@pytest.mark.parametrize("history, free", [("none", ["a", "b"]), ("retire", ["b"])])
def test_a_code_is_taken_until_its_delete_commits(connection, first, history, free):
    create_space_with_default(connection, **tiny(1))
    define_space(connection, history=history)
    import_codes(connection, ["a"])
    first.execute("BEGIN; DELETE FROM s")
    offers = "SELECT DISTINCT shortcode.next_code('s') FROM generate_series(1, 60) ORDER BY 1"

    assert column(connection, offers) == ["b"]
    first.execute("COMMIT")
    assert column(connection, offers) == free


@pytest.mark.parametrize("strategy", ["counter", "scrambled", "snowflake"])
def test_ordered_codes_never_meet_in_copies_side_by_side(database, connection, strategy):
    create_space_with_default(connection, strategy=strategy, min_length=4)

    run_clients(
        4, database.connect, lambda client, index: copy_urls(client, make_urls(1500, index))
    )

    assert value(connection, "SELECT count(DISTINCT code) FROM s") == 6000
    urls = flatten(make_urls(1500, index) for index in range(4))
    assert sorted(url for _, url in stored_links(connection)) == sorted(urls)
