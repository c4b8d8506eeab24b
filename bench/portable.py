"""The portable file beside the extension, each in a database of its own."""

import subprocess
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import psycopg

from measure import Bench, as_duration, as_rate, print_header, print_row
from statements import INSERT_LINK, RESOLVE_LINK
from workloads import URL, as_script

LINKS = 10_000
EMPTY = "TRUNCATE shortcode.links RESTART IDENTITY"
NUMBERS = f"generate_series(1, {LINKS}) AS numbers (n)"
NTH_URL = URL.replace(":n", "n")


def insert_link(bench: Bench) -> float:
    return bench.pgbench(as_script(INSERT_LINK.ours), EMPTY)


def insert_links(bench: Bench) -> float:
    urls = f"ARRAY(SELECT {NTH_URL} FROM {NUMBERS})"
    return bench.time(f"SELECT count(*) FROM insert_links({urls})", EMPTY)


def resolve_link(bench: Bench) -> float:
    fill = f"{EMPTY}; INSERT INTO shortcode.links SELECT n::text, {NTH_URL} FROM {NUMBERS}"
    return bench.pgbench(as_script(RESOLVE_LINK.ours, f"random(1, {LINKS})"), fill)


WORK: list[tuple[Callable[[Bench], float], str, Callable[[float], str]]] = [
    (insert_link, "`insert_link`, 2 clients", as_rate),
    (insert_links, f"`insert_links`, {LINKS:,} URLs", as_duration),
    (resolve_link, "`resolve_link`, 2 clients", as_rate),
]


def compare_with_portable(bench: Bench) -> None:
    bench.run("CREATE DATABASE portable TEMPLATE template0 ENCODING UTF8 LOCALE 'C.UTF-8'")
    with psycopg.connect(dbname="portable", autocommit=True) as connection:
        connection.execute(
            subprocess.check_output([Path(__file__).parents[1] / "scripts/portable"])
        )
        portable = replace(bench, connection=connection)
        print_header("work", "the extension", "the portable file", "ratio")
        for work, label, show in WORK:
            times = bench.medians({"ours": partial(work, bench), "other": partial(work, portable)})
            ratio = times["other"] / times["ours"]
            print_row(label, show(times["ours"]), show(times["other"]), f"{ratio:.1f}")
