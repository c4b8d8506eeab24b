"""A space on a table that is partitioned by its scope over postgres_fdw."""

import itertools

import pytest
from psycopg.types.json import Jsonb

from making import STRATEGIES, make_batch, make_link, resolve
from support import add_shard, column, in_background, raises_sqlstate, value, wait_until

URL = "https://example.com/shared"
SITES = [1, 2]
KEYS = {"shortcode": "code", "text": 'lower(code COLLATE "C")'}
_numbers = itertools.count()


@pytest.fixture(scope="module")
def databases(cluster):
    """The coordinator is number 0, and each site has the shard of its own number."""
    databases = [cluster.create_database() for _ in range(1 + len(SITES))]
    with databases[0].connect() as connection:
        for site in SITES:
            add_shard(connection, f"shard_{site}", databases[site])
    yield databases
    for database in databases:
        database.drop()


@pytest.fixture(scope="module")
def connection(databases):
    with databases[0].connect() as connection:
        yield connection


@pytest.fixture
def make_space(databases, connection):
    def make(code_type="shortcode", **settings):
        table = f"links_{next(_numbers)}"
        columns = f"""site bigint NOT NULL DEFAULT current_setting('app.site')::bigint,
                      code {code_type} NOT NULL, url text, reusable boolean DEFAULT false"""
        connection.execute(f"CREATE TABLE {table} ({columns}) PARTITION BY LIST (site)")
        for site in SITES:
            with databases[site].connect() as shard:
                shard.execute(
                    f"""CREATE TABLE {table} ({columns});
                        CREATE UNIQUE INDEX ON {table} (site, {KEYS[code_type]});
                        CREATE UNIQUE INDEX ON {table} (site, shortcode.url_digest(url))
                          WHERE reusable"""
                )
            connection.execute(
                f"""CREATE FOREIGN TABLE {table}_{site} PARTITION OF {table} FOR VALUES IN ({site})
                    SERVER shard_{site} OPTIONS (table_name '{table}')"""
            )
        settings |= {"target": table, "scope_column": "site", "ignore_case": True}
        connection.execute("SELECT shortcode.define_space(%s, %s)", [table, Jsonb(settings)])
        return table

    return make


def put(connection, space, site, **fields):
    row = Jsonb({"site": site, "url": URL, **fields})
    return value(connection, "SELECT shortcode.insert_row(%s, %s)", [space, row])


def links_on(shard, table):
    with shard.connect() as remote:
        return dict(remote.execute(f"SELECT code, url FROM {table}"))


@pytest.mark.parametrize("code_type", KEYS)
@pytest.mark.parametrize("strategy", [each for each in STRATEGIES if each != "pool"])
def test_each_shard_stores_and_reuses_its_scopes_links(
    databases, connection, make_space, strategy, code_type
):
    space = make_space(code_type, strategy=strategy, reuse=True)
    for site in SITES:
        connection.execute(f"SET app.site = {site}")
        links = make_batch(connection, space, 5) | make_link(connection, space)
        links[put(connection, space, site)] = URL
        links[put(connection, space, site, code="Sale", url=f"{URL}/{site}")] = f"{URL}/{site}"
        reusable = {code: url for code, url in links.items() if code != "Sale"}

        again = "SELECT code, url FROM insert_links(%s, space => %s)"
        assert dict(connection.execute(again, [list(reusable.values()), space])) == reusable
        assert links[put(connection, space, site)] == URL
        with raises_sqlstate("23505"):
            put(connection, space, site, code="SALE")
        assert resolve(connection, space, links) == links == links_on(databases[site], space)

    query = "SELECT resolve_link('SALE', %s, site) FROM unnest('{1,2,3,junk}'::text[]) AS site"
    assert column(connection, query, [space]) == [f"{URL}/1", f"{URL}/2", None, None]


@pytest.mark.parametrize("code_type", KEYS)
def test_clashes_on_a_shard_are_retried(databases, connection, make_space, code_type):
    tiny = dict(alphabet="symbols:ab", min_length=3, max_length=3, max_attempts=1000)
    space = make_space(code_type, **tiny)
    for site in SITES:
        connection.execute(f"SET app.site = {site}")
        links = {put(connection, space, site, code="ABA"): URL} | make_batch(connection, space, 4)
        for _ in range(3):
            links |= make_link(connection, space)
        assert len(links) == 8 and links_on(databases[site], space) == links


def test_a_lookup_reaches_only_its_scopes_shard(databases, connection, make_space):
    space = make_space()
    code = put(connection, space, 1)
    with databases[2].connect() as shard:
        shard.execute(f"DROP TABLE {space}")
    for _ in range(8):
        assert value(connection, "SELECT resolve_link(%s, %s, '1')", [code, space]) == URL
    with raises_sqlstate("42P01"):
        connection.execute("SELECT resolve_link(%s, %s, '2')", [code, space])


@pytest.mark.parametrize("strategy", ["random", "hash"])
def test_a_lost_race_for_a_url_is_40001_and_the_retry_reuses(
    databases, connection, make_space, strategy
):
    space = make_space(strategy=strategy, reuse=True)
    waiting = (
        "SELECT count(*) FROM pg_stat_activity WHERE datname = %s AND wait_event_type = 'Lock'"
    )
    with databases[0].connect() as winner, databases[0].connect() as loser:
        with winner.transaction():
            code = put(winner, space, 1)
            lost = in_background(put, loser, space, 1)
            wait_until(lambda: lost.done() or value(connection, waiting, [databases[1].name]))
        with raises_sqlstate("40001"):
            lost.result()
        assert put(loser, space, 1) == code
    assert links_on(databases[1], space) == {code: URL}
