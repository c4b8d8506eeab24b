"""What changes at ten million rows."""

import itertools
from functools import partial

from measure import Bench, as_duration, print_header, print_row
from statements import INSERT_LINK, empty
from workloads import MILLION, as_script

EMPTY_ALL = empty(INSERT_LINK)
OUR_INSERT = as_script(INSERT_LINK.ours)
FLOOR_INSERT = as_script(INSERT_LINK.other)

LARGE = 10 * MILLION


def urls(count: int) -> str:
    return f"ARRAY(SELECT sample_url(generate_series(1, {count})))"


def bulk_insert(count: int) -> str:
    return f"SELECT count(*) FROM insert_links({urls(count)})"


def cost_over_floor(bench: Bench, before: str | None) -> float:
    starts = itertools.count(0, LARGE)
    times = bench.medians(
        {
            "ours": partial(bench.pgbench, OUR_INSERT, before),
            "floor": lambda: bench.pgbench(FLOOR_INSERT, before, first=next(starts)),
        }
    )
    return times["ours"] / times["floor"]


def measure_scale(bench: Bench) -> None:
    print_header("at scale", "result")
    bench.run(EMPTY_ALL)
    for_input = bench.value(f"SELECT pg_column_size({urls(MILLION)})") / 2**20
    with bench.another() as fresh:
        for_call = fresh.peak_megabytes(bulk_insert(MILLION))
    print_row(
        "peak memory of `insert_links`, a million URLs",
        f"{for_call:.0f} MB, with its input array of {for_input:.0f} MB",
    )

    on_empty = cost_over_floor(bench, EMPTY_ALL)
    times = bench.medians(
        {str(n): partial(bench.time, bulk_insert(n), EMPTY_ALL) for n in (MILLION, LARGE)}
    )
    small, large = times[str(MILLION)], times[str(LARGE)]
    print_row(
        "`insert_links`, ten million URLs",
        f"{as_duration(large)}, {large / small:.1f} times as long as a million",
    )

    bench.run(EMPTY_ALL)
    bench.run(bulk_insert(LARGE))
    # The floor's new codes are numbers, so its old ones are spread among numbers too.
    bench.run(
        f"""INSERT INTO floor_links (code, url)
            SELECT (n * 387420489 % 1000000000)::text || 'x', sample_url(n)
            FROM generate_series(1::bigint, {LARGE}) AS n"""
    )
    bench.run("VACUUM ANALYZE shortcode.links, floor_links")
    on_large = cost_over_floor(
        bench, "SELECT pg_prewarm('shortcode.links_pkey'), pg_prewarm('floor_links_pkey')"
    )
    print_row(
        "time of `insert_link` over the floor's",
        f"{on_empty:.2f} on an empty table, {on_large:.2f} at ten million rows",
    )
