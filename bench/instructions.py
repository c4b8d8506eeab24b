"""The server's instructions per call or row, which hold still on a busy machine."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from string import Formatter

import statements
from callgrind import CountedBackend, counted_backend
from measure import Bench, print_header, print_row
from statements import Pair
from strategies import STRATEGIES

WARM_UP_CALLS = 50
CALLS = 500
BATCH = 5000
STORED_LINKS = 10_000
POOLED_CODES = 50_000  # enough index pages for their random fill to even out
PATH = "/articles/a-title-of-the-usual-length?id="
WARM_UP = {"input": f"(SELECT * FROM input WHERE n > {BATCH}) AS input", "json": "warm_up_json"}
COUNTED = {"input": f"(SELECT * FROM input WHERE n <= {BATCH}) AS input", "json": "counted_json"}

Values = Callable[[int], dict[str, object]]


def new_link(n: int) -> dict[str, object]:
    code = STORED_LINKS + n * 387_420 % 999_983 + 1
    return {"url": f"https://example.com{PATH}{n}", "code": code, "site": n % statements.SITES}


def link_on_new_host(n: int) -> dict[str, object]:
    return {"url": f"https://site{n}.com{PATH}{n}"}


def stored_link(n: int) -> dict[str, object]:
    code = n * 7919 % STORED_LINKS + 1
    return {"code": code, "site": code % statements.SITES}


@dataclass
class Calls:
    """A statement that runs many times, with the values of its nth call."""

    sql: str
    values: Values = new_link

    def count(self, backend: CountedBackend) -> float:
        names = [name for _, name, _, _ in Formatter().parse(self.sql) if name]
        sql = self.sql.format(**dict.fromkeys(names, "%s"))
        calls = [[str(self.values(n)[k]) for k in names] for n in range(WARM_UP_CALLS + CALLS)]
        backend.run(sql, calls[:WARM_UP_CALLS])
        return backend.count(sql, calls[WARM_UP_CALLS:]) / CALLS


@dataclass
class Batch:
    """A statement that runs once, on many rows."""

    sql: str

    def count(self, backend: CountedBackend) -> float:
        backend.run(self.sql.format(**WARM_UP), [[]])
        return backend.count(self.sql.format(**COUNTED), [[]]) / BATCH


@dataclass
class Comparison:
    label: str
    ours: Calls | Batch
    other: Calls | Batch | None = None
    before: str = ""
    fast_path: bool = True


def inserts(label: str, pair: Pair, kind: type[Calls] | type[Batch] = Calls) -> Comparison:
    return Comparison(label, kind(pair.ours), kind(pair.other), statements.empty(pair))


def by_statement(label: str, pair: Pair, kind: type[Calls] | type[Batch] = Calls) -> Comparison:
    return replace(inserts(label, pair, kind), fast_path=False)


def lookups(label: str, pair: Pair, values: Values = stored_link) -> Comparison:
    before = f"{statements.store_links(pair, STORED_LINKS)}; ANALYZE {pair.tables}"
    return Comparison(label, Calls(pair.ours, values), Calls(pair.other, values), before)


def with_trigger(bench: Bench, table: str) -> str:
    bench.run(
        f"""CREATE OR REPLACE FUNCTION keep_row() RETURNS trigger LANGUAGE plpgsql
              AS 'BEGIN RETURN NEW; END';
            CREATE TRIGGER keep_row BEFORE INSERT ON {table}
              FOR EACH ROW EXECUTE FUNCTION keep_row()"""
    )
    return table


def insert_link(space: str) -> str:
    return f"SELECT insert_link({{url}}, space => '{space}')"


def prepare(bench: Bench) -> list[Comparison]:
    bench.run(f"CALL make_input({BATCH + WARM_UP_CALLS})")
    for sources in (WARM_UP, COUNTED):
        bench.run(statements.MAKE_JSON.format(**sources))
    bench.run("CALL fill_histories()")
    bench.run("VACUUM ANALYZE")
    bench.run("CREATE TABLE floor_triggered (LIKE floor_links INCLUDING ALL)")
    triggered = with_trigger(bench, "floor_triggered")

    rows = [
        inserts("`insert_link`", statements.INSERT_LINK),
        inserts("`insert_links`, a row", statements.INSERT_LINKS, Batch),
        inserts("the same with `reuse`", statements.REUSE_LINKS, Batch),
        by_statement("`insert_link`, fast path off", statements.INSERT_LINK),
        by_statement("`insert_links`, fast path off, a row", statements.INSERT_LINKS, Batch),
        inserts("`insert_codes`, a row", statements.INSERT_CODES, Batch),
        inserts("`insert_rows`, a row", statements.INSERT_ROWS, Batch),
        inserts("scoped `insert_row`", statements.SCOPED_INSERT_ROW),
        inserts("INSERT through the guard, against PL/pgSQL", statements.GUARDED_INSERT),
        lookups("`resolve_link`", statements.RESOLVE_LINK),
        lookups("scoped `resolve_link`", statements.SCOPED_RESOLVE_LINK),
        lookups("`lookup`", statements.LOOKUP),
        lookups("`lookup` of an unknown code", statements.LOOKUP, new_link),
        lookups("an UPDATE that counts a click", statements.CLICK),
        Comparison(
            "`insert_link`, with a trigger",
            Calls(insert_link(with_trigger(bench, bench.new_space()))),
            Calls(statements.INSERT_LINK.other.replace("floor_links", triggered)),
        ),
        Comparison(
            "`insert_link`, each on a new host",
            Calls(insert_link(bench.new_space()), link_on_new_host),
        ),
        Comparison("`insert_link`, with `reuse`", Calls(insert_link(bench.new_space(reuse=True)))),
        Comparison(
            "`insert_link`, many in one statement",
            Batch(f"SELECT count(insert_link(url, space => '{bench.new_space()}')) FROM {{input}}"),
        ),
        Comparison("`generate`", Batch("SELECT count(shortcode.generate()) FROM {input}")),
    ]
    for strategy in STRATEGIES:
        space = bench.new_space(strategy=strategy)
        if strategy == "pool":
            bench.run(f"SELECT shortcode.refill('{space}', {POOLED_CODES})")
        rows.append(Comparison(f"`insert_link`, `{strategy}`", Calls(insert_link(space))))
    return rows


def count_instructions(bench: Bench) -> None:
    rows = prepare(bench)
    with counted_backend(bench) as backend:
        print_header("server instructions", "shortcode", "floor", "ratio")
        for row in rows:
            backend.connection.execute(f"SET shortcode.fast_path = {row.fast_path}".encode())
            backend.connection.execute(row.before.encode())
            ours = row.ours.count(backend)
            beside = ["", ""]
            if row.other:
                other = row.other.count(backend)
                beside = [f"{other:,.0f}", f"{other / ours:.2f}"]
            print_row(row.label, f"{ours:,.0f}", *beside)
