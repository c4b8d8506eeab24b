"""Costs that must not grow faster than the job, each at two sizes, ten times apart."""

import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import Bench, print_header, print_row, private_megabytes

SYMBOLS_IN_ORDER = "23456789abcdefghijkmnpqrstuvwxyz"
CODES_PER_RUN = 100
NUMBERS = f"generate_series(1, {CODES_PER_RUN}) AS n"
NEXT_CODE = "SELECT count(shortcode.next_code('{space}')) FROM " + NUMBERS
INSERT_LINK = "SELECT count(insert_link(sample_url(n), space => '{space}')) FROM " + NUMBERS
INSERT_LINKS = "SELECT insert_links(array_agg(sample_url(n)), space => '{space}') FROM " + NUMBERS


def microseconds(bench: Bench, sql: str) -> float:
    """The backend's time on a processor, which other programs disturb less than the clock's."""
    schedule = Path(f"/proc/{bench.connection.info.backend_pid}/schedstat")
    before = int(schedule.read_text().split()[0])
    bench.run(sql)
    return (int(schedule.read_text().split()[0]) - before) / 1000


def memory_of_refills(bench: Bench, rounds: int) -> float:
    space = bench.new_space("strategy => 'pool'")
    one_round = (
        f"SELECT shortcode.refill('{space}', 1), insert_link(sample_url(1), space => '{space}')"
    )
    with bench.another() as writer, writer.connection.transaction():
        writer.run(one_round)
        before = private_megabytes(writer.connection)
        for _ in range(rounds):
            writer.run(one_round)
        return private_megabytes(writer.connection) - before


def memory_of_a_reader(bench: Bench, resyncs: int) -> float:
    other_space = bench.new_space()
    read = "SELECT resolve_link('absent')"
    with bench.another() as reader, reader.connection.transaction():
        reader.run(read)
        before = private_megabytes(reader.connection)
        for _ in range(resyncs):
            bench.run(f"SELECT shortcode.resync('{other_space}')")
            reader.run(read)
        return private_megabytes(reader.connection) - before


def full_pool(bench: Bench, codes: int) -> str:
    space = bench.new_space("strategy => 'pool'")
    bench.run(f"SELECT shortcode.refill('{space}', {codes})")
    bench.run("VACUUM shortcode._pool")
    return space


def drain_in_one_statement(bench: Bench, codes: int) -> float:
    call = f"insert_link(sample_url(n), space => '{full_pool(bench, codes)}')"
    return (
        microseconds(bench, f"SELECT count({call}) FROM generate_series(1, {codes}) AS n") / codes
    )


def drain_with_commits(bench: Bench, codes: int, old_snapshot: bool) -> float:
    call = f"insert_link(sample_url(n), space => '{full_pool(bench, codes)}')"
    loop = f"DO $$ BEGIN FOR n IN 1 .. {codes} LOOP PERFORM {call}; COMMIT; END LOOP; END $$"
    with bench.another() as bystander:
        if old_snapshot:
            bystander.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        return microseconds(bench, loop) / codes


def partitioned_space(bench: Bench, partitions: int) -> str:
    """Makes it on first use. Its ranges share the codes about evenly."""
    name = f"ranges_{partitions}"
    if bench.value(f"SELECT to_regclass('{name}') IS NOT NULL"):
        return name
    prefixes = [f"'{first}{second}'" for first in SYMBOLS_IN_ORDER for second in SYMBOLS_IN_ORDER]
    inner = [prefixes[n * len(prefixes) // partitions] for n in range(1, partitions)]
    bench.run(
        f"CREATE TABLE {name} (code shortcode PRIMARY KEY, url text) PARTITION BY RANGE (code)"
    )
    for n, (low, high) in enumerate(zip(["MINVALUE", *inner], [*inner, "MAXVALUE"])):
        bench.run(
            f"CREATE TABLE {name}_{n} PARTITION OF {name} FOR VALUES FROM ({low}) TO ({high})"
        )
    bench.run(f"SELECT shortcode.create_space('{name}', '{name}')")
    return name


def median_microseconds(bench: Bench, sql: str) -> float:
    bench.run(sql)
    return statistics.median(microseconds(bench, sql) for _ in range(bench.rounds))


def time_per_code(bench: Bench, partitions: int, query: str) -> float:
    sql = query.format(space=partitioned_space(bench, partitions))
    return median_microseconds(bench, sql) / CODES_PER_RUN


def status_of_one(bench: Bench, spaces: int) -> str:
    """Adds spaces until there are that many, and gives the query."""
    for _ in range(spaces - bench.value("SELECT count(*) FROM shortcode.spaces")):
        bench.new_space()
    return "SELECT * FROM shortcode.status WHERE name = 'links'"


def locks_of_status(bench: Bench, spaces: int) -> float:
    query = status_of_one(bench, spaces)
    with bench.another() as reader, reader.connection.transaction():
        reader.run(query)
        pid = reader.connection.info.backend_pid
        held = f"SELECT count(*) FROM pg_locks WHERE pid = {pid} AND locktype <> 'virtualxid'"
        return float(bench.value(held))


def time_of_status(bench: Bench, spaces: int) -> float:
    return median_microseconds(bench, status_of_one(bench, spaces))


Cost = Callable[[Bench, int], float]

# What is counted, its smaller number, and the costs with their labels and units. Spaces are never
# dropped, so the group that counts them comes last.
GROUPS: list[tuple[str, int, list[tuple[Cost, str, str]]]] = [
    (
        "rounds",
        300,
        [
            (
                memory_of_refills,
                "memory gained by `refill` and `insert_link` in one transaction",
                "MB",
            ),
            (memory_of_a_reader, "memory gained by a reader while another space is resynced", "MB"),
        ],
    ),
    (
        "codes",
        5000,
        [
            (drain_in_one_statement, "a take, draining a pool in one statement", "µs"),
            (partial(drain_with_commits, old_snapshot=False), "a take, each committed", "µs"),
            (
                partial(drain_with_commits, old_snapshot=True),
                "the same, under an old snapshot",
                "µs",
            ),
        ],
    ),
    (
        "range partitions",
        100,
        [
            (partial(time_per_code, query=NEXT_CODE), "a code from `next_code`", "µs"),
            (partial(time_per_code, query=INSERT_LINK), "a code from `insert_link`", "µs"),
            (partial(time_per_code, query=INSERT_LINKS), "a code from `insert_links`", "µs"),
        ],
    ),
    (
        "spaces",
        100,
        [
            (locks_of_status, "locks held after reading one space's `status`", "locks"),
            (time_of_status, "reading one space's `status`", "µs"),
        ],
    ),
]


def measure_growth_costs(bench: Bench) -> None:
    print_header("cost, with times as the backend's CPU time", "sizes", "smaller", "larger")
    for counted, size, costs in GROUPS:
        sizes = (size, 10 * size)
        results = [[cost(bench, n) for cost, _, _ in costs] for n in sizes]
        for (_, label, unit), *figures in zip(costs, *results):
            digits = 0 if unit == "locks" else 1
            shown = [f"{figure:,.{digits}f} {unit}" for figure in figures]
            print_row(label, f"{sizes[0]:,} and {sizes[1]:,} {counted}", *shown)
