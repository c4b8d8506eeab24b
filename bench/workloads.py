"""shortcode against PL/pgSQL with citext, and against a bare table."""

from collections.abc import Callable
from functools import partial

from measure import Bench, as_duration, as_rate, print_header, print_row

MILLION = 1_000_000
URL = "'https://example.com/articles/a-title-of-the-usual-length?id=' || :n"
OUR_INSERT = f"SELECT insert_link({URL})"
FLOOR_INSERT = (
    "\\set code permute(:n, 1000000000, 1)\n"
    f"INSERT INTO floor_links (code, url) VALUES (:code, {URL})"
)
EMPTY_ALL = "TRUNCATE shortcode.links, peer_links, floor_links RESTART IDENTITY"
KEY_TYPES = {"ours": "shortcode", "peer": "citext", "floor": 'text COLLATE "C"'}


def make_input(bench: Bench) -> None:
    bench.run(
        f"""CREATE TABLE input AS
            SELECT code, sample_url(row_number() OVER ()) AS url
            FROM (SELECT * FROM (SELECT DISTINCT shortcode.generate() COLLATE "C" AS code
                                 FROM generate_series(1, {MILLION * 1.01})) AS codes
                  ORDER BY random() LIMIT {MILLION}) AS shuffled"""
    )
    for name, key_type in KEY_TYPES.items():
        bench.run(f"CREATE TABLE {name}_codes (code {key_type})")
        bench.run(f"INSERT INTO {name}_codes SELECT code FROM input")
        bench.run(f"CREATE TABLE {name}_probes AS SELECT * FROM {name}_codes ORDER BY random()")
    bench.run("VACUUM ANALYZE")


def generate(bench: Bench) -> dict[str, float]:
    def million(call: str) -> float:
        return bench.time(f"SELECT count({call}) FROM (SELECT generate_series(1, {MILLION})) AS n")

    return bench.medians(
        {
            "ours": partial(million, "shortcode.generate()"),
            "peer": partial(million, "peer_generate()"),
        }
    )


def insert_link(bench: Bench) -> dict[str, float]:
    return bench.medians(
        {
            "ours": partial(bench.pgbench, OUR_INSERT, EMPTY_ALL),
            "peer": partial(bench.pgbench, f"SELECT peer_insert_link({URL})", EMPTY_ALL),
            "floor": partial(bench.pgbench, FLOOR_INSERT, EMPTY_ALL),
        }
    )


def insert_links(bench: Bench) -> dict[str, float]:
    call = "SELECT count(*) FROM {}(ARRAY(SELECT url FROM input))"
    floor = "INSERT INTO floor_links (code, url) SELECT code, url FROM input"
    return bench.medians(
        {
            "ours": partial(bench.time, call.format("insert_links"), EMPTY_ALL),
            "peer": partial(bench.time, call.format("peer_insert_links"), EMPTY_ALL),
            "floor": partial(bench.time, floor, EMPTY_ALL),
        }
    )


def index_build(bench: Bench) -> dict[str, float]:
    def build(name: str) -> float:
        return bench.time(
            f"CREATE UNIQUE INDEX {name}_index ON {name}_codes (code)",
            before=f"DROP INDEX IF EXISTS {name}_index",
        )

    return bench.medians({name: partial(build, name) for name in KEY_TYPES})


def index_lookups(bench: Bench) -> dict[str, float]:
    def look_up(name: str) -> float:
        return bench.time(
            f"""SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
                SELECT count(*) FROM {name}_probes JOIN {name}_codes USING (code)"""
        )

    for name in KEY_TYPES:
        bench.run(f"CREATE UNIQUE INDEX IF NOT EXISTS {name}_index ON {name}_codes (code)")
    return bench.medians({name: partial(look_up, name) for name in KEY_TYPES})


def resolve_link(bench: Bench) -> dict[str, float]:
    # pgbench can only make numbers, so these codes are digits.
    bench.run(EMPTY_ALL)
    for table in ("shortcode.links", "floor_links"):
        bench.run(
            f"""INSERT INTO {table} (code, url)
                SELECT n::text, sample_url(n) FROM generate_series(1, {MILLION}) AS n"""
        )
    bench.run("VACUUM ANALYZE shortcode.links, floor_links")
    bench.run("CHECKPOINT")
    pick = f"\\set code random(1, {MILLION})\n"
    return bench.medians(
        {
            "ours": partial(bench.pgbench, pick + "SELECT resolve_link(:code)"),
            "floor": partial(
                bench.pgbench, pick + "SELECT url FROM floor_links WHERE code = :code"
            ),
        }
    )


Workload = Callable[[Bench], dict[str, float]]
WORKLOADS: list[tuple[Workload, str, Callable[[float], str]]] = [
    (generate, "`generate`, a million codes", as_duration),
    (insert_link, "`insert_link`, 2 clients", as_rate),
    (insert_links, "`insert_links`, a million URLs", as_duration),
    (index_build, "index build, a million codes", as_duration),
    (index_lookups, "index lookups, a million", as_duration),
    (resolve_link, "`resolve_link`, 2 clients", as_rate),
]


def compare_with_peers(bench: Bench, only: list[str]) -> None:
    chosen = [entry for entry in WORKLOADS if entry[0].__name__ in only]
    if not chosen:
        return
    make_input(bench)
    print_header("work", "shortcode", "PL/pgSQL + citext", "ratio", "floor", "ratio")
    for workload, label, show in chosen:
        times = workload(bench)
        cells = [label, show(times["ours"])]
        for other in ("peer", "floor"):
            known = other in times
            cells += (
                [show(times[other]), f"{times[other] / times['ours']:.2f}"] if known else [""] * 2
            )
        print_row(*cells)
