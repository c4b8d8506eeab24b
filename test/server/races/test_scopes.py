"""Scoped spaces under many clients, and the work that a lookup does among many scopes."""

import pytest
from psycopg.types.json import Jsonb

from scenes import (
    LEVELS,
    URL,
    begin,
    blocks_for,
    flatten,
    forbid_waiting,
    insert_each,
    insert_link,
    insert_links,
    make_urls,
    retrying,
    set_level,
    start_blocked,
    tiny,
)
from support import raises_sqlstate, run_clients, value

KEYS = {
    "scope first": ("shortcode", "site, code"),
    "code first": ("shortcode", "code, site"),
    "ignoring case": ("text", 'site, lower(code COLLATE "C")'),
}

# What follows the table's columns.
SHAPES = {
    "heap": "",
    "query": "; ALTER TABLE s ENABLE ROW LEVEL SECURITY",
    "partitioned": """PARTITION BY HASH (site);
        CREATE TABLE s0 PARTITION OF s FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE s1 PARTITION OF s FOR VALUES WITH (MODULUS 2, REMAINDER 1)""",
}


@pytest.fixture(scope="module")
def database(cluster):
    """One for all the tests, which are many and short."""
    database = cluster.create_database()
    yield database
    database.drop()


def define_space(connection, name="s", **settings):
    connection.execute("SELECT shortcode.define_space(%s, %s)", [name, Jsonb(settings)])


def create_scoped_space(connection, shape, key="scope first", **settings):
    code_type, columns = KEYS[key]
    connection.execute(
        f"""DROP TABLE IF EXISTS s;
            CREATE TABLE s (
              site bigint DEFAULT nullif(current_setting('app.site', true), '')::bigint,
              code {code_type}, url text, reusable boolean) {SHAPES[shape]};
            CREATE UNIQUE INDEX ON s ({columns}) NULLS NOT DISTINCT;
            CREATE UNIQUE INDEX ON s (site, shortcode.url_digest(url)) NULLS NOT DISTINCT
              WHERE reusable"""
    )
    define_space(connection, target="s", scope_column="site", **settings)


def enter(connection, site):
    connection.execute("SELECT set_config('app.site', %s, false)", [str(site or "")])


def stored(connection):
    return connection.execute("SELECT site, code::text, url FROM s").fetchall()


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("key", KEYS)
def test_eight_clients_fill_two_scopes_to_the_last_code(database, connection, shape, key):
    create_scoped_space(connection, shape, key, **tiny(5))

    def work(client, index):
        enter(client, site := [None, 7][index % 2])
        set_level(client, LEVELS[index // 2 % 2])
        urls = make_urls(8, index)
        codes = insert_each(client, urls[:4]) + insert_links(client, urls[4:])
        return [(site, *link) for link in zip(codes, urls, strict=True)]

    links = flatten(run_clients(8, database.connect, work))

    assert len({(site, code) for site, code, _ in links}) == 64
    assert set(stored(connection)) == set(links)


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("strategy", ["random", "hash", "counter", "scrambled", "snowflake"])
def test_eight_clients_agree_on_each_scopes_code_for_a_url(database, connection, shape, strategy):
    create_scoped_space(connection, shape, strategy=strategy, reuse=True)
    urls = make_urls(10)

    def work(client, index):
        enter(client, site := [None, 7][index % 2])
        codes = retrying(insert_each if index < 6 else insert_links, client, urls)
        return [(site, *link) for link in zip(codes, urls, strict=True)]

    links = set(flatten(run_clients(8, database.connect, work)))

    assert len(links) == 20
    assert set(stored(connection)) == links


@pytest.mark.parametrize("shape", SHAPES)
def test_an_uncommitted_alias_holds_up_its_own_scope_alone(connection, first, second, shape):
    create_scoped_space(connection, shape)
    begin(first)
    insert_link(first, alias="sale")
    forbid_waiting(connection)
    enter(connection, 7)

    assert insert_link(connection, alias="sale") == "sale"
    rival = start_blocked(connection, insert_link, second, alias="SALE")
    first.execute("COMMIT")
    with raises_sqlstate("23505"):
        rival.result()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("key", KEYS)
def test_a_lookup_among_10000_scopes_is_one_descent(connection, shape, key):
    create_scoped_space(connection, shape, key)
    connection.execute(
        f"""INSERT INTO s SELECT nullif(n, 5000), 'sale', '{URL}' || n
            FROM generate_series(1, 10000) AS n; ANALYZE s"""
    )
    scans = """SELECT sum(pg_stat_get_xact_numscans(indexrelid)) FROM pg_index
               WHERE indrelid::regclass::text IN ('s', 's0', 's1')"""
    for scope, site in ("'9000'", 9000), ("NULL", 5000):
        lookup = f"SELECT resolve_link('SALE', 's', {scope})"
        # The first calls read the catalogs, and make plans.
        assert {value(connection, lookup) for _ in range(8)} == {f"{URL}{site}"}
        with connection.transaction():
            before = value(connection, scans)
            assert blocks_for(connection, lookup) <= 4
            assert value(connection, scans) - before == 1


@pytest.mark.parametrize("expiry", ['"expiresAt" timestamptz', "valid_until date"])
def test_the_notice_names_an_expiry_column_under_another_name(connection, expiry):
    connection.execute(
        f"DROP TABLE IF EXISTS s; CREATE TABLE s (code shortcode PRIMARY KEY, url text, {expiry})"
    )
    notices = []
    connection.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    name = expiry.split()[0].strip('"')

    for settings, words in [
        ({}, f'Codes expire at "{name}".'),
        ({"url_column": None}, f'Codes expire at "{name}".'),
        ({"expires_column": name}, f'Codes expire at "{name}".'),
        ({"expires_column": None}, "No column makes a code expire"),
    ]:
        notices.clear()
        with connection.transaction(force_rollback=True):
            define_space(connection, target="s", **settings)
        assert len(notices) == 1 and words in notices[0]
