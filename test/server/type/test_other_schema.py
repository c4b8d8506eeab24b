"""The extension in a schema of the DBA's choice that is not on the search_path."""

import pytest

from scenes import URL, create_space, lease, make_urls, refill, status, tiny, tiny_codes
from support import column, raises_sqlstate, value


@pytest.fixture
def database(cluster):
    database = cluster.create_database(extension=False)
    with database.connect() as connection:
        connection.execute('CREATE SCHEMA "My Tools"; CREATE EXTENSION shortcode SCHEMA "My Tools"')
    yield database
    database.drop()


def insert_link(connection, url, space, alias=None):
    query = 'SELECT "My Tools".insert_link(%s, %s, space => %s)'
    return value(connection, query, [url, alias, space])


def insert_links(connection, urls, space):
    query = 'SELECT code FROM "My Tools".insert_links(%s, space => %s)'
    return column(connection, query, [urls, space])


def resolve_link(connection, code, space):
    return value(connection, 'SELECT "My Tools".resolve_link(%s::text, %s)', [code, space])


def test_the_built_in_space(connection):
    connection.execute("SET search_path = ''")
    insert_link(connection, URL, "links", "Promo")

    assert resolve_link(connection, "PROMO", "links") == URL
    assert value(connection, 'SELECT "My Tools".resolve_link(code) FROM shortcode.links') == URL
    with raises_sqlstate("23505"):
        insert_link(connection, URL, "links", "promo")


def test_a_comparison_ignores_case_with_the_schema_off_the_path(connection):
    insert_link(connection, URL, "links", "Promo")

    for operand in ["'promo'", "'promo'::text", "'promo'::varchar"]:
        assert value(connection, f"SELECT url FROM shortcode.links WHERE code = {operand}") == URL
    query = """SELECT url FROM shortcode.links WHERE code OPERATOR("My Tools".=) 'promo'"""
    assert value(connection, query) == URL


def test_every_strategy(connection):
    for strategy in ["random", "hash", "counter", "scrambled", "pool", "snowflake"]:
        connection.execute("RESET search_path")
        create_space(connection, strategy, strategy=strategy, reuse=True)
        connection.execute("SET search_path = ''")
        urls = make_urls(4)

        codes = [
            insert_link(connection, urls[0], strategy),
            *insert_links(connection, urls[1:], strategy),
        ]
        connection.execute("SELECT shortcode.resync(%s)", [strategy])

        assert [resolve_link(connection, code.upper(), strategy) for code in codes] == urls
        assert insert_links(connection, urls, strategy) == codes
        connection.execute("SELECT shortcode.drop_space(%s)", [strategy])


def test_a_crowded_partitioned_table(connection):
    connection.execute(
        """CREATE TABLE s (code "My Tools".shortcode PRIMARY KEY, url text)
             PARTITION BY HASH (code);
           CREATE TABLE s0 PARTITION OF s FOR VALUES WITH (MODULUS 2, REMAINDER 0);
           CREATE TABLE s1 PARTITION OF s FOR VALUES WITH (MODULUS 2, REMAINDER 1)"""
    )
    create_space(connection, target="s", strategy="pool", **tiny(6))
    refill(connection, 8)

    codes = lease(connection, 4) + insert_links(connection, make_urls(40), "s")
    codes += column(connection, "SELECT shortcode.insert_row('s') FROM generate_series(1, 19)")
    codes.append(value(connection, "SELECT shortcode.next_code('s')"))

    assert sorted(codes) == tiny_codes(6)
    assert status(connection, "codes_in_pool") == 0
