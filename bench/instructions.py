"""The server's instructions per call or row, which hold still on a busy machine."""

from collections.abc import Callable
from dataclasses import dataclass

from callgrind import CountedBackend, counted_backend
from measure import Bench, print_header, print_row
from strategies import STRATEGIES

WARM_UP_CALLS = 50
CALLS = 500
BATCH = 5000
STORED_LINKS = 10_000
POOLED_CODES = 50_000  # enough index pages for their random fill to even out
PATH = "/articles/a-title-of-the-usual-length?id="


def url(n: int) -> list[str]:
    return [f"https://example.com{PATH}{n}"]


def url_on_new_host(n: int) -> list[str]:
    return [f"https://site{n}.com{PATH}{n}"]


def code_and_url(n: int) -> list[str]:
    return [f"{n * 387_420 % 999_983:06}", *url(n)]


def stored_code(n: int) -> list[str]:
    return [str(n * 7919 % STORED_LINKS + 1)]


@dataclass
class Calls:
    """A statement that runs many times, with the values of its nth call."""

    sql: str
    values: Callable[[int], list[str]]

    def count(self, backend: CountedBackend) -> float:
        calls = [self.values(n) for n in range(WARM_UP_CALLS + CALLS)]
        backend.run(self.sql, calls[:WARM_UP_CALLS])
        return backend.count(self.sql, calls[WARM_UP_CALLS:]) / CALLS


@dataclass
class Batch:
    """A statement that runs once, on the rows of `input` that are put in for {}."""

    sql: str
    rows: int = BATCH

    def count(self, backend: CountedBackend) -> float:
        backend.run(self.sql.format(f"input WHERE n > {BATCH}"), [[]])
        return backend.count(self.sql.format(f"input WHERE n <= {self.rows}"), [[]]) / self.rows


def floor_table(bench: Bench, name: str) -> str:
    bench.run(f"CREATE TABLE {name} (LIKE floor_links INCLUDING ALL)")
    return name


def with_trigger(bench: Bench, table: str) -> str:
    bench.run(
        f"""CREATE OR REPLACE FUNCTION keep_row() RETURNS trigger LANGUAGE plpgsql
              AS 'BEGIN RETURN NEW; END';
            CREATE TRIGGER keep_row BEFORE INSERT ON {table}
              FOR EACH ROW EXECUTE FUNCTION keep_row()"""
    )
    return table


def insert_link(space: str, values: Callable[[int], list[str]] = url) -> Calls:
    return Calls(f"SELECT insert_link(%s, space => '{space}')", values)


def floor_insert(table: str) -> Calls:
    return Calls(f"INSERT INTO {table} (code, url) VALUES (%s, %s)", code_and_url)


Work = Calls | Batch


def prepare(bench: Bench) -> list[tuple[str, Work, Work | None]]:
    """Gives each row's label, our work and the floor's. Every insert has a table of its own."""
    bench.run(
        f"""CREATE TABLE input AS
            SELECT n, (n * 387420 % 999983)::text AS code, sample_url(n) AS url
            FROM generate_series(1::bigint, {BATCH + WARM_UP_CALLS}) AS n"""
    )
    stored = bench.new_space()
    for table in (stored, floor_table(bench, "floor_stored")):
        bench.run(
            f"""INSERT INTO {table} (code, url)
                SELECT n::text, sample_url(n) FROM generate_series(1, {STORED_LINKS}) AS n"""
        )
    bench.run(f"VACUUM ANALYZE input, {stored}, floor_stored")

    rows: list[tuple[str, Work, Work | None]] = [
        ("`insert_link`", Calls("SELECT insert_link(%s)", url), floor_insert("floor_links")),
        (
            "`insert_link`, each on a new host",
            insert_link(bench.new_space(), url_on_new_host),
            None,
        ),
        (
            "`insert_link`, with a trigger",
            insert_link(with_trigger(bench, bench.new_space())),
            floor_insert(with_trigger(bench, floor_table(bench, "floor_triggered"))),
        ),
        ("`insert_link`, with `reuse`", insert_link(bench.new_space("reuse => true")), None),
        (
            "`insert_link`, many in one statement",
            Batch(
                f"SELECT count(insert_link(url, space => '{bench.new_space()}')) FROM {{}}", CALLS
            ),
            None,
        ),
        (
            "`insert_links`, a row",
            Batch(
                f"""SELECT count(*)
                    FROM insert_links(ARRAY(SELECT url FROM {{}}),
                                      space => '{bench.new_space()}')"""
            ),
            Batch(f"INSERT INTO {floor_table(bench, 'floor_bulk')} SELECT code, url FROM {{}}"),
        ),
        (
            "`resolve_link`",
            Calls(f"SELECT resolve_link(%s, '{stored}')", stored_code),
            Calls("SELECT url FROM floor_stored WHERE code = %s", stored_code),
        ),
        ("`generate`", Batch("SELECT count(shortcode.generate()) FROM {}"), None),
    ]
    for strategy in STRATEGIES:
        space = bench.new_space(f"strategy => '{strategy}'")
        if strategy == "pool":
            bench.run(f"SELECT shortcode.refill('{space}', {POOLED_CODES})")
        rows.append((f"`insert_link`, `{strategy}`", insert_link(space), None))
    return rows


def count_instructions(bench: Bench) -> None:
    rows = prepare(bench)
    with counted_backend(bench) as backend:
        print_header("server instructions", "shortcode", "floor", "ratio")
        for label, work, floor_work in rows:
            ours = work.count(backend)
            beside = ["", ""]
            if floor_work:
                floor = floor_work.count(backend)
                beside = [f"{floor:,.0f}", f"{floor / ours:.2f}"]
            print_row(label, f"{ours:,.0f}", *beside)
