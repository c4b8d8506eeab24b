"""The portable file beside plain PL/pgSQL, in a database of its own."""

import subprocess
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import psycopg

from measure import Bench, as_duration, as_rate, print_header, print_row
from statements import Pair, empty
from workloads import URL, as_script

HERE = Path(__file__).parent
LINKS = 20_000
NUMBERS = f"generate_series(1, {LINKS}) AS numbers (n)"
NTH_URL = URL.replace(":n", "n")
URLS = f"ARRAY(SELECT {NTH_URL} FROM {NUMBERS})"

GUARD = Pair(
    "INSERT INTO guarded (url) VALUES ({url}) RETURNING code",
    "INSERT INTO guarded_twin (url) VALUES ({url}) RETURNING code",
    "guarded, guarded_twin",
)


def compare(
    bench: Bench, label: str, pair: Pair, run: Callable[[str], float], show: Callable[[float], str]
) -> None:
    times = bench.medians({"ours": partial(run, pair.ours), "other": partial(run, pair.other)})
    ratio = times["other"] / times["ours"]
    print_row(label, show(times["ours"]), show(times["other"]), f"{ratio:.2f}")


def compare_inserts(bench: Bench, label: str, pair: Pair) -> None:
    compare(bench, label, pair, lambda sql: bench.pgbench(as_script(sql), empty(pair)), as_rate)


def compare_calls(bench: Bench, space: str, table: str, kind: str, scope: str = "") -> None:
    tables = f"{table}, {space}_twin"
    single = Pair(
        f"SELECT insert_link({{url}}, space => '{space}')",
        f"SELECT {space}_insert({{url}})",
        tables,
    )
    compare_inserts(bench, f"`insert_link`, {kind}", single)

    bulk = Pair(
        f"SELECT count(*) FROM insert_links({URLS}, space => '{space}')",
        f"""WITH stored AS (INSERT INTO {space}_twin (code, url) SELECT draw(), unnest({URLS})
                            ON CONFLICT DO NOTHING RETURNING url, code)
            SELECT count(*) FROM stored""",
        tables,
    )
    label = f"`insert_links`, {LINKS:,} URLs, {kind}"
    compare(bench, label, bulk, partial(bench.time, before=empty(bulk)), as_duration)

    # pgbench can only make numbers, so the codes are digits.
    bench.run(empty(bulk))
    for name in tables.split(", "):
        bench.run(f"INSERT INTO {name} SELECT n::text, {NTH_URL} FROM {NUMBERS}; ANALYZE {name}")

    def read(sql: str) -> float:
        return bench.pgbench(as_script(sql, f"random(1, {LINKS})"))

    for name, call in ("resolve_link", "resolve_link"), ("lookup", "* FROM shortcode.lookup"):
        ours = f"SELECT {call}({{code}}, '{space}'{scope})"
        reads = Pair(ours, f"SELECT {space}_resolve({{code}})", tables)
        compare(bench, f"`{name}`, {kind}", reads, read, as_rate)


def compare_portable_file(bench: Bench) -> None:
    bench.run("CREATE DATABASE portable TEMPLATE template0 ENCODING UTF8 LOCALE 'C.UTF-8'")
    with psycopg.connect(dbname="portable", autocommit=True) as connection:
        connection.execute(subprocess.check_output([HERE.parent / "scripts/portable"]))
        connection.execute((HERE / "portable.sql").read_bytes())
        portable = replace(bench, connection=connection)
        print_header("work", "the portable file", "plain PL/pgSQL", "ratio")
        compare_calls(portable, "own", "own", "your table")
        compare_inserts(portable, "INSERT through the guard", GUARD)
        compare_calls(portable, "scoped", "scoped", "a scope", ", '1'")
        compare_calls(portable, "links", "shortcode.links", "the built-in table")
