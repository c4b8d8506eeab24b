"""Long transactions stay within the 64 subtransaction ids that a backend caches."""

import pytest

from scenes import (
    TABLES,
    assert_stored,
    begin,
    create_space,
    has_overflowed,
    insert_each,
    insert_in_one_statement,
    insert_links,
    make_urls,
    tiny,
)
from support import value


@pytest.mark.parametrize("table", TABLES)
def test_10000_calls_in_a_crowded_space(connection, first, table):
    connection.execute(TABLES[table])
    create_space(connection, target="s", **tiny(15))
    begin(first)

    codes = insert_in_one_statement(first, 10_000)

    assert not has_overflowed(connection)
    first.execute("COMMIT")
    assert len(set(codes)) == value(connection, "SELECT count(*) FROM s") == 10_000


@pytest.mark.parametrize("strategy", ["hash", "counter", "scrambled", "pool", "snowflake"])
def test_rows_aliases_and_links_of_other_strategies(connection, first, strategy):
    create_space(connection, strategy=strategy)
    begin(first)

    first.execute(
        """SELECT insert_link(url, space => 's'), insert_link(url, 'alias-' || n, space => 's'),
                  shortcode.insert_row('s', jsonb_build_object('url', url || '/row'))
           FROM generate_series(1, 100) AS n, concat('https://example.com/', n) AS url"""
    )

    assert not has_overflowed(connection)
    assert value(first, "SELECT count(*) FROM s") == 300


@pytest.mark.parametrize("table", TABLES)
def test_many_bulk_calls_in_a_crowded_space(connection, first, table):
    connection.execute(TABLES[table])
    create_space(connection, target="s", **tiny(13))
    begin(first)

    links = []
    for number, size in enumerate([1500, *[1, 2, 20] * 40, 1500]):
        urls = make_urls(size, number)
        links += zip(insert_links(first, urls), urls)

    assert not has_overflowed(connection)
    assert_stored(first, links)


def test_many_large_bulk_calls(connection, first):
    create_space(connection)
    begin(first)

    first.execute(
        """DO $$ BEGIN FOR n IN 1..70 LOOP
             PERFORM insert_links(array_fill('https://example.com/'::text, '{1000}'), space => 's');
           END LOOP; END $$"""
    )

    assert not has_overflowed(connection)
    assert value(first, "SELECT count(*) FROM s") == 70_000


def test_a_link_on_the_fast_path_takes_one_transaction_id(connection):
    connection.execute("SET shortcode.fast_path = on")
    create_space(connection)
    before = value(connection, "SELECT txid_current()")

    insert_each(connection, make_urls(100))

    # Other databases of the cluster may take a few.
    assert 100 < value(connection, "SELECT txid_current()") - before < 150
