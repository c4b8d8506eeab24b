"""import_links against a plain COPY of the same file into the same table, and how it scales."""

import time
from functools import partial

from measure import Bench, as_duration, print_header, print_row
from psycopg import sql
from workloads import MILLION

EMPTY = "TRUNCATE imported RESTART IDENTITY"
COLUMNS = "code, url, created_at"


def make_file(bench: Bench, lines: int, every_tenth_bad: bool = False) -> str:
    """Gives its path on the server, quoted. Its codes are distinct, and in no order.

    Sending it would time the driver: psycopg takes over a second for a parameter of this size.
    """
    [(directory,)] = bench.connection.execute("SHOW data_directory").fetchall()
    path = sql.Literal(f"{directory}/import-{lines}-{every_tenth_bad}.csv").as_string(
        bench.connection
    )
    is_bad = "n % 10 = 0" if every_tenth_bad else "false"
    query = f"""COPY (SELECT to_hex(n * 387420489 % 4000000000 + 268435456) AS code,
                             CASE WHEN {is_bad} THEN 'http://example.com/' || n
                                  ELSE sample_url(n) END AS url,
                             timestamptz '2020-01-01 00:00+00' + n * interval '1 min' AS created_at
                      FROM generate_series(1::bigint, {lines}) AS n)
                TO {path} (FORMAT csv, HEADER)"""
    bench.run(query)
    return path


def empty_table(bench: Bench) -> None:
    bench.run(EMPTY)
    bench.run("CHECKPOINT")


def time_copy(bench: Bench, file: str) -> float:
    empty_table(bench)
    start = time.perf_counter()
    bench.run(f"COPY imported ({COLUMNS}) FROM {file} (FORMAT csv, HEADER)")
    return time.perf_counter() - start


def import_call(argument: str) -> str:
    return f"""SELECT count(*) FROM shortcode.import_links({argument}, 'imported')
               WHERE status = 'inserted'"""


def time_import(bench: Bench, file: str, good_lines: int) -> float:
    """As with COPY, the time includes reading the file."""
    call = import_call(f"pg_read_file({file})")
    empty_table(bench)
    start = time.perf_counter()
    [(inserted,)] = bench.connection.execute(call.encode()).fetchall()
    seconds = time.perf_counter() - start
    if inserted != good_lines:
        raise SystemExit(f"import_links stored {inserted} rows instead of {good_lines}")
    return seconds


def print_memory(bench: Bench, file: str) -> None:
    """The backend reads the file from a table, so that it holds just one copy as its input."""
    bench.run("CREATE TABLE import_file (csv text)")
    bench.run("ALTER TABLE import_file ALTER csv SET STORAGE EXTERNAL")
    stored = f"INSERT INTO import_file VALUES (pg_read_file({file})) RETURNING octet_length(csv)"
    [(byte_count,)] = bench.connection.execute(stored.encode()).fetchall()
    empty_table(bench)
    with bench.another() as fresh:
        peak = fresh.peak_megabytes(import_call("(SELECT csv FROM import_file)"))
    size = byte_count / 2**20
    print_row(
        "peak memory, a million lines", f"{peak - size:.0f} MB beyond its input of {size:.0f} MB"
    )


def measure_good_files(bench: Bench) -> None:
    large, small = make_file(bench, MILLION), make_file(bench, MILLION // 10)
    times = bench.medians(
        {
            "copy": partial(time_copy, bench, large),
            "large": partial(time_import, bench, large, MILLION),
            "small": partial(time_import, bench, small, MILLION // 10),
        }
    )
    print_row("plain `COPY`, a million lines", as_duration(times["copy"]))
    print_row(
        "a million lines",
        f"{as_duration(times['large'])}, "
        f"{times['large'] / times['copy']:.1f} times as long as `COPY`, "
        f"and {times['large'] / times['small']:.1f} times as long as 100,000",
    )
    print_row("100,000 lines", as_duration(times["small"]))
    print_memory(bench, large)


def measure_bad_rows(bench: Bench) -> None:
    """Only storing a row shows that it fails a CHECK, which makes this the dearest refusal."""
    bench.run(EMPTY)
    bench.run("ALTER TABLE imported ADD CHECK (url LIKE 'https:%')")
    times = bench.medians(
        {
            name: partial(
                time_import, bench, make_file(bench, lines, every_tenth_bad=True), lines * 9 // 10
            )
            for name, lines in [("large", 100_000), ("small", 10_000)]
        }
    )
    print_row(
        "100,000 lines, every tenth failing a `CHECK`",
        f"{as_duration(times['large'])}, "
        f"{times['large'] / times['small']:.1f} times as long as 10,000",
    )
    print_row("10,000 lines, every tenth failing a `CHECK`", as_duration(times["small"]))


def measure_imports(bench: Bench) -> None:
    bench.define_space("imported")
    print_header("`import_links`", "result")
    measure_good_files(bench)
    measure_bad_rows(bench)
    bench.run("DROP TABLE imported, import_file")
