"""What changes at ten million rows."""

import itertools
from functools import partial

from measure import Bench, as_duration, print_header, print_row, private_megabytes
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


def measure_memory(bench: Bench) -> None:
    """The input is stored, because building an array takes PostgreSQL three times its size."""
    bench.run(EMPTY_ALL)
    bench.run(
        f"""CREATE TABLE url_array (urls text[]);
            ALTER TABLE url_array ALTER urls SET STORAGE EXTERNAL;
            INSERT INTO url_array SELECT {urls(MILLION)}"""
    )
    for_input = bench.value("SELECT pg_column_size(urls) FROM url_array") / 2**20
    with bench.another() as fresh:
        at_rest = private_megabytes(fresh.connection)
        peak = fresh.peak_megabytes("SELECT count(*) FROM insert_links((TABLE url_array))")
    print_header("peak memory", "result")
    print_row(
        "`insert_links`, a million URLs",
        f"{peak - at_rest - for_input:.0f} MB beyond its input of {for_input:.0f} MB",
    )


def measure_scale(bench: Bench) -> None:
    print_header("at scale", "result")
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
