"""import_links into a table whose partitions are in another database."""

import pytest
from psycopg.types.json import Jsonb

from support import add_shard

A, B = "https://example.com/a", "https://example.com/b"
COLUMNS = "site int NOT NULL, code shortcode NOT NULL, url text NOT NULL"
FILE = f"""code,url,site
a,{A},1
b,{B},2
aB3,{A},1
Ab3,{B},1
faq,{A},2
faq/,{B},2
banned,{A},1
taken,{A},1
c,{A},2
"""
REFUSALS = ["23505"] * 4 + ["23514", "23505"]


@pytest.fixture
def shard(cluster):
    shard = cluster.create_database()
    yield shard
    shard.drop()


@pytest.mark.parametrize("key, settings", [("code", {}), ("site", {"scope_column": "site"})])
def test_a_dry_run_an_import_and_its_repeat(shard, connection, key, settings):
    add_shard(connection, "shard", shard)
    connection.execute(f"CREATE TABLE s ({COLUMNS}) PARTITION BY HASH ({key})")
    unique = "site, code" if settings else "code"
    with shard.connect() as remote:
        for part in range(2):
            remote.execute(
                f"CREATE TABLE s{part} ({COLUMNS}, UNIQUE ({unique}), CHECK (code <> 'banned'))"
            )
            connection.execute(
                f"""CREATE FOREIGN TABLE s{part} PARTITION OF s
                    FOR VALUES WITH (MODULUS 2, REMAINDER {part}) SERVER shard"""
            )
    connection.execute(
        "SELECT shortcode.define_space('s', %s)", [Jsonb({"target": "s", **settings})]
    )
    connection.execute("INSERT INTO s VALUES (1, 'taken', %s)", [B])
    query = """SELECT coalesce(error_code, status)
               FROM shortcode.import_links(%s, 's', '{"site": "site"}', dry_run => %s)"""
    imported = {"a": A, "b": B, "c": A}

    for dry_run, status in [(True, "inserted"), (False, "inserted"), (False, "exists")]:
        report = [outcome for (outcome,) in connection.execute(query, [FILE, dry_run])]

        assert report == [status, status, *REFUSALS, status]
        stored = dict(connection.execute("SELECT code, url FROM s"))
        assert stored == {"taken": B, **({} if dry_run else imported)}
