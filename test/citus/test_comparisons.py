"""The operators in pg_catalog, which Citus sends to workers as it does the real ones."""

import pytest

from fleet import KINDS, create_table, take_over
from support import column, value

CONDITIONS = [
    "code = 'CODE7'",
    "'CODE7'::text = code",
    "code IN ('CODE7', 'absent')",
    "code LIKE 'CODE7'",
    "code IS NOT DISTINCT FROM 'CODE7'",
    "NULLIF(code, 'CODE7') IS NULL",
    "CASE code WHEN 'CODE7' THEN true END",
    "(clicks, code) >= (7, 'CODE7') AND (clicks, code) < (7, 'code70')",
]


def fill(connection, kind):
    table = create_table(connection, kind, more="CHECK (code IS DISTINCT FROM 'admin'),")
    take_over(connection, table, kind)
    connection.execute(
        f"""INSERT INTO {table} (code, url, clicks)
            SELECT 'Code' || n, 'https://example.com/', n FROM generate_series(1, 50) AS n"""
    )
    return f"public.{table}"


@pytest.mark.parametrize("path", ["public", "pg_catalog"])
@pytest.mark.parametrize("kind", KINDS)
def test_codes_compare_without_case_under_any_search_path(connection, kind, path):
    table = fill(connection, kind)
    connection.execute(f"SET search_path = {path}")
    for condition in CONDITIONS:
        assert column(connection, f"SELECT clicks FROM {table} WHERE {condition}") == [7], condition
    joined = f"SELECT count(*) FROM {table} AS a JOIN {table} AS b USING (tenant, code)"
    assert value(connection, joined) == 50


def test_off_the_path_a_lookup_asks_one_shard(connection):
    table = fill(connection, "code")
    connection.execute("SET search_path = ''")
    plan = column(connection, f"EXPLAIN SELECT FROM {table} WHERE code = 'CODE7'")
    assert "Task Count: 1" in map(str.strip, plan)
