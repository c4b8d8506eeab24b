"""insert_rows and insert_codes on tables whose partitions are in other databases."""

import itertools

import pytest
from psycopg.types.json import Jsonb

from making import STRATEGIES, define_space
from support import add_shard, column, raises_sqlstate

URL = "https://example.com/"
COLUMNS = "site int NOT NULL DEFAULT 0, code shortcode NOT NULL, url text, reusable boolean"
BOUNDS = {"code": "WITH (MODULUS 2, REMAINDER {})", "site": "IN ({})"}
LAYOUTS = [
    *(("code", strategy) for strategy in STRATEGIES if strategy != "hash"),
    *(("site", strategy) for strategy in STRATEGIES if strategy != "pool"),
]
_numbers = itertools.count()


@pytest.fixture(scope="module")
def databases(cluster):
    """Two shards, and then the coordinator."""
    databases = [cluster.create_database() for _ in range(3)]
    with databases[-1].connect() as connection:
        for index, shard in enumerate(databases[:-1]):
            add_shard(connection, f"shard_{index}", shard)
    yield databases
    for database in reversed(databases):
        database.drop()


@pytest.fixture(scope="module")
def connection(databases):
    with databases[-1].connect() as connection:
        yield connection


def make_space(databases, connection, key, strategy):
    """Only the shards know the constraints."""
    table, by_site = f"links_{next(_numbers)}", key == "site"
    method = "LIST" if by_site else "HASH"
    connection.execute(f"CREATE TABLE {table} ({COLUMNS}) PARTITION BY {method} ({key})")
    for index, shard in enumerate(databases[:-1]):
        with shard.connect() as remote:
            remote.execute(
                f"""CREATE TABLE {table} ({COLUMNS}, UNIQUE (code), CHECK (url NOT LIKE '%bad'));
                    CREATE UNIQUE INDEX ON {table} (shortcode.url_digest(url)) WHERE reusable"""
            )
        connection.execute(
            f"""CREATE FOREIGN TABLE {table}_{index} PARTITION OF {table}
                FOR VALUES {BOUNDS[key].format(index)}
                SERVER shard_{index} OPTIONS (table_name '{table}')"""
        )
    scoped = {"scope_column": "site", "reuse": True} if by_site else {}
    define_space(connection, table, target=table, strategy=strategy, **scoped)
    return table


def stored_links(connection, table):
    return sorted(connection.execute(f"SELECT code::text, url FROM {table}"))


@pytest.mark.parametrize("key, strategy", LAYOUTS)
def test_a_shards_refusals_are_skipped_or_named(databases, connection, key, strategy):
    space = make_space(databases, connection, key, strategy)
    cases = [
        *(({"url": f"{URL}{n}", "site": n % 2}, "inserted") for n in range(6)),
        ({"url": f"{URL}bad"}, "23514"),
        ({"url": URL, "code": "Sale"}, "inserted"),
        ({"url": URL, "code": "SALE"}, "exists"),
        ({"url": f"{URL}other", "code": "sale"}, "23505"),
        ({"url": f"{URL}0"}, "reused" if key == "site" else "inserted"),
    ]
    rows = [row for row, _ in cases]
    query = "SELECT code, coalesce(error_code, status) FROM shortcode.insert_rows(%s, %s, %s)"
    with raises_sqlstate("23514", match="^row 7: "):
        connection.execute(query, [space, Jsonb(rows[:9]), "stop"])
    assert stored_links(connection, space) == []

    report = connection.execute(query, [space, Jsonb(rows), "skip"]).fetchall()

    assert [verdict for _, verdict in report] == [verdict for _, verdict in cases]
    links = [(code, row["url"]) for row, (code, said) in zip(rows, report) if said == "inserted"]
    assert stored_links(connection, space) == sorted(links)


@pytest.mark.parametrize("key, strategy", LAYOUTS)
def test_codes_with_the_same_fields(databases, connection, key, strategy):
    space = make_space(databases, connection, key, strategy)
    fields = Jsonb({"url": URL, "site": 1})

    codes = column(connection, "SELECT shortcode.insert_codes(%s, 20, %s)", [space, fields])

    assert len(set(codes)) == 20
    assert stored_links(connection, space) == sorted((code, URL) for code in codes)
