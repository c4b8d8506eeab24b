"""Tables of another access method, and tables that logical decoding reads as catalogs."""

import pytest

from scenes import (
    PLAIN,
    SITUATIONS,
    TABLES,
    begin_after_calls,
    create_space,
    insert_each,
    insert_each_row,
    insert_link,
    insert_links,
    lease,
    make_urls,
    refill,
    resolve_link,
    resync,
    status,
    tiny,
    tiny_codes,
)
from support import value

OTHER_METHOD = """CREATE ACCESS METHOD other TYPE TABLE HANDLER heap_tableam_handler;
                  SET default_table_access_method = other"""
AS_CATALOG = "SET (user_catalog_table = true)"


def assert_fills_the_space(connection):
    """The space is tiny(7), so most of these calls meet a clash."""
    for level, earlier_calls in SITUATIONS:
        begin_after_calls(connection, level, earlier_calls)
        urls = make_urls(128)
        codes = insert_each(connection, urls[:50]) + insert_links(connection, urls[50:100])
        codes += insert_each_row(connection, urls[100:])
        assert sorted(codes) == tiny_codes(7)
        assert [resolve_link(connection, code) for code in codes] == urls
        connection.execute("ROLLBACK")


def test_an_install_under_another_default_access_method(connection):
    connection.execute(f"DROP EXTENSION shortcode; {OTHER_METHOD}; CREATE EXTENSION shortcode")

    code = insert_link(connection, "https://example.org/", space="links")
    assert resolve_link(connection, code, "links") == "https://example.org/"

    create_space(connection, strategy="pool", **{**tiny(7), "max_attempts": 12})
    assert refill(connection, 20) == status(connection, "codes_in_pool") == 20
    assert_fills_the_space(connection)
    assert len(lease(connection, 5)) == 5
    resync(connection)


@pytest.mark.parametrize("table", TABLES)
def test_a_table_of_another_access_method(connection, table):
    connection.execute(f"{OTHER_METHOD}; {TABLES[table]}")
    create_space(connection, target="s", **tiny(7))

    assert_fills_the_space(connection)


@pytest.mark.parametrize(
    "definition",
    [
        f"{PLAIN}; ALTER TABLE s {AS_CATALOG}",
        f"{TABLES['triggered']}; ALTER TABLE s {AS_CATALOG}",
        f"{TABLES['partitioned']}; ALTER TABLE s0 {AS_CATALOG}",
    ],
    ids=["plain", "triggered", "partition"],
)
def test_a_user_catalog_table(connection, definition):
    connection.execute(definition)
    create_space(connection, target="s", **tiny(7))

    assert_fills_the_space(connection)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{"reuse": True}, {"strategy": "hash"}], ids=str)
@pytest.mark.parametrize("has_row_security", [False, True], ids=["heap", "query"])
def test_reuse_on_a_table_that_becomes_a_user_catalog_table(connection, settings, has_row_security):
    create_space(connection, **settings, **tiny(7))
    if has_row_security:
        connection.execute("ALTER TABLE s ENABLE ROW LEVEL SECURITY")
    assert_fills_the_space(connection)

    connection.execute(f"ALTER TABLE s {AS_CATALOG}")

    assert_fills_the_space(connection)
    assert insert_links(connection, make_urls(5)) == insert_each(connection, make_urls(5))
    assert value(connection, "SELECT count(*) FROM s") == 5
