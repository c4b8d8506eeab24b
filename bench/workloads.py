"""shortcode against PL/pgSQL with citext, and against a bare table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import statements
from measure import Bench, as_duration, as_rate, print_header, print_row
from statements import Pair, empty

MILLION = 1_000_000
URL = "'https://example.com/articles/a-title-of-the-usual-length?id=' || :n"
SOURCES = {"input": "input", "json": "input_json"}
KEY_TYPES = {"ours": "shortcode", "peer": "citext", "floor": 'text COLLATE "C"'}


def make_input(bench: Bench) -> None:
    bench.run(f"CALL make_input({MILLION})")
    for name, key_type in KEY_TYPES.items():
        bench.run(f"CREATE TABLE {name}_codes (code {key_type})")
        bench.run(f"INSERT INTO {name}_codes SELECT code FROM input")
        bench.run(f"CREATE TABLE {name}_probes AS SELECT * FROM {name}_codes ORDER BY random()")
    bench.run("CALL fill_histories()")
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


def as_script(statement: str, code: str = "permute(:n, 1000000000, 1)") -> str:
    """For pgbench. Both contenders work out the same variables, whether or not they use them."""
    variables = f"\\set code {code}\n\\set site :code % {statements.SITES}\n"
    return variables + statement.format(url=f"({URL})", code=":code", site=":site")


def time_inserts(bench: Bench, pair: Pair, **contenders: str) -> dict[str, float]:
    scripts = {name: as_script(sql) for name, sql in {"ours": pair.ours, **contenders}.items()}
    return bench.medians(
        {name: partial(bench.pgbench, script, empty(pair)) for name, script in scripts.items()}
    )


def time_bulk(bench: Bench, pair: Pair, **others: str) -> dict[str, float]:
    contenders = {"ours": pair.ours, **(others or {"floor": pair.other})}
    return bench.medians(
        {
            name: partial(bench.time, sql.format(**SOURCES), empty(pair))
            for name, sql in contenders.items()
        }
    )


def time_on_stored(bench: Bench, pair: Pair, first: int = 1) -> dict[str, float]:
    """The stored codes go from 1 to a million, and those that are asked for start at `first`."""
    if bench.value(f"SELECT NOT EXISTS (SELECT FROM {pair.tables.split(',')[0]} WHERE code = '1')"):
        bench.run(statements.store_links(pair, MILLION))
        bench.run(f"VACUUM ANALYZE {pair.tables}")
        bench.run("CHECKPOINT")
    code = f"random({first}, {first + MILLION - 1})"
    return bench.medians(
        {
            name: partial(bench.pgbench, as_script(sql, code))
            for name, sql in {"ours": pair.ours, "floor": pair.other}.items()
        }
    )


def with_peer_table(pair: Pair) -> Pair:
    return pair._replace(tables=f"{pair.tables}, peer_links")


def insert_link(bench: Bench) -> dict[str, float]:
    pair = with_peer_table(statements.INSERT_LINK)
    return time_inserts(bench, pair, floor=pair.other, peer="SELECT peer_insert_link({url})")


def insert_links(bench: Bench) -> dict[str, float]:
    pair = with_peer_table(statements.INSERT_LINKS)
    peer = pair.ours.replace("insert_links", "peer_insert_links")
    return time_bulk(bench, pair, floor=pair.other, peer=peer)


def durable_insert_link(bench: Bench) -> dict[str, float]:
    with bench.with_settings(fsync="on", synchronous_commit="on"):
        return insert_link(bench)


def crowded_insert_link(bench: Bench) -> dict[str, float]:
    return insert_link(replace(bench, clients=16))


def insert_link_by_statement(bench: Bench) -> dict[str, float]:
    with bench.with_settings(**{"shortcode.fast_path": "off"}):
        return insert_link(bench)


def insert_links_by_statement(bench: Bench) -> dict[str, float]:
    with bench.with_settings(**{"shortcode.fast_path": "off"}):
        return time_bulk(bench, statements.INSERT_LINKS)


def reuse(bench: Bench) -> dict[str, float]:
    return time_bulk(bench, statements.REUSE_LINKS)


def insert_codes(bench: Bench) -> dict[str, float]:
    return time_bulk(bench, statements.INSERT_CODES)


def insert_rows(bench: Bench) -> dict[str, float]:
    bench.run(statements.MAKE_JSON.format(**SOURCES))
    return time_bulk(bench, statements.INSERT_ROWS)


def scoped_insert_row(bench: Bench) -> dict[str, float]:
    pair = statements.SCOPED_INSERT_ROW
    return time_inserts(bench, pair, floor=pair.other)


def guard(bench: Bench) -> dict[str, float]:
    pair = statements.GUARDED_INSERT
    return time_inserts(bench, pair, peer=pair.other)


def guarded_rows(bench: Bench) -> dict[str, float]:
    return time_bulk(bench, statements.GUARDED_ROWS, peer=statements.GUARDED_ROWS.other)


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
    return time_on_stored(bench, statements.RESOLVE_LINK)


def scoped_resolve_link(bench: Bench) -> dict[str, float]:
    return time_on_stored(bench, statements.SCOPED_RESOLVE_LINK)


def lookup(bench: Bench) -> dict[str, float]:
    return time_on_stored(bench, statements.LOOKUP)


def unknown_lookup(bench: Bench) -> dict[str, float]:
    return time_on_stored(bench, statements.LOOKUP, first=MILLION + 1)


def click(bench: Bench) -> dict[str, float]:
    return time_on_stored(bench, statements.CLICK)


def delete(bench: Bench) -> dict[str, float]:
    pair = statements.DELETE

    def time_one(statement: str, table: str, history: str) -> float:
        bench.run(empty(pair))
        fill = f"INSERT INTO {table} (code, url) SELECT code, url FROM input"
        bench.run(statements.without_triggers(fill))
        bench.run("CHECKPOINT")
        # Each round starts with the same history, and with an index that has not been stretched.
        with bench.connection.transaction(force_rollback=True):
            seconds = bench.time(statement)
        bench.run(f"VACUUM FULL {history}")
        return seconds

    return bench.medians(
        {
            "ours": partial(time_one, pair.ours, "shortcode.links", "shortcode._history"),
            "floor": partial(time_one, pair.other, "floor_links", "floor_former"),
        }
    )


def backfill(bench: Bench) -> dict[str, float]:
    def fill(statement: str) -> float:
        bench.run("TRUNCATE customers RESTART IDENTITY")
        bench.run(
            f"""INSERT INTO customers (id, name)
                SELECT n, 'Customer ' || n FROM generate_series(1, {MILLION}) AS n"""
        )
        return bench.time(statement, before="VACUUM ANALYZE customers")

    return bench.medians(
        {
            "ours": partial(fill, "CALL shortcode.backfill('customers')"),
            "floor": partial(
                fill, "UPDATE customers SET code = input.code FROM input WHERE n = id"
            ),
        }
    )


Workload = Callable[[Bench], dict[str, float]]
WORKLOADS: list[tuple[Workload, str, Callable[[float], str]]] = [
    (generate, "`generate`, a million codes", as_duration),
    (insert_link, "`insert_link`, 2 clients", as_rate),
    (crowded_insert_link, "`insert_link`, 16 clients", as_rate),
    (
        durable_insert_link,
        "`insert_link`, 2 clients, with `fsync` and `synchronous_commit`",
        as_rate,
    ),
    (insert_links, "`insert_links`, a million URLs", as_duration),
    (reuse, "`insert_links` with `reuse`, a million URLs", as_duration),
    (insert_link_by_statement, "`insert_link`, fast path off", as_rate),
    (insert_links_by_statement, "`insert_links`, fast path off", as_duration),
    (insert_codes, "`insert_codes`, a million coupons", as_duration),
    (insert_rows, "`insert_rows`, a million of three fields", as_duration),
    (scoped_insert_row, "scoped `insert_row`, 2 clients", as_rate),
    (guard, "INSERT through the guard, 2 clients", as_rate),
    (guarded_rows, "the same, 100,000 rows in one statement", as_duration),
    (index_build, "index build, a million codes", as_duration),
    (index_lookups, "index lookups, a million", as_duration),
    (resolve_link, "`resolve_link`, 2 clients", as_rate),
    (scoped_resolve_link, "scoped `resolve_link`, 2 clients", as_rate),
    (lookup, "`lookup` of a live code, with `deleted_at` and an expiry", as_rate),
    (unknown_lookup, "`lookup` of an unknown code", as_rate),
    (click, "an UPDATE that counts a click", as_rate),
    (delete, "DELETE of a million rows", as_duration),
    (backfill, "`backfill`, a million rows", as_duration),
]


def compare_with_peers(bench: Bench, only: list[str]) -> None:
    chosen = [entry for entry in WORKLOADS if entry[0].__name__ in only]
    if not chosen:
        return
    make_input(bench)
    print_header("work", "shortcode", "PL/pgSQL", "ratio", "floor", "ratio")
    for workload, label, show in chosen:
        times = workload(bench)
        cells = [label, show(times["ours"])]
        for other in ("peer", "floor"):
            known = other in times
            cells += (
                [show(times[other]), f"{times[other] / times['ours']:.2f}"] if known else [""] * 2
            )
        print_row(*cells)
