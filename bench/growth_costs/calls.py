"""What one call costs, as its pool, its partitions or the other spaces grow."""

import statistics

from measure import Bench

SYMBOLS_IN_ORDER = "23456789abcdefghijkmnpqrstuvwxyz"
CODES_PER_RUN = 100
NUMBERS = f"generate_series(1, {CODES_PER_RUN}) AS n"
NEXT_CODE = "SELECT count(shortcode.next_code('{space}')) FROM " + NUMBERS
INSERT_LINK = "SELECT count(insert_link(sample_url(n), space => '{space}')) FROM " + NUMBERS
INSERT_LINKS = "SELECT insert_links(array_agg(sample_url(n)), space => '{space}') FROM " + NUMBERS


def full_pool(bench: Bench, codes: int) -> str:
    space = bench.new_space(strategy="pool")
    bench.run(f"SELECT shortcode.refill('{space}', {codes})")
    bench.run("VACUUM shortcode._pool")
    return space


def drain_in_one_statement(bench: Bench, codes: int) -> float:
    call = f"insert_link(sample_url(n), space => '{full_pool(bench, codes)}')"
    return (
        bench.cpu_microseconds(f"SELECT count({call}) FROM generate_series(1, {codes}) AS n")
        / codes
    )


def drain_with_commits(bench: Bench, codes: int, old_snapshot: bool) -> float:
    call = f"insert_link(sample_url(n), space => '{full_pool(bench, codes)}')"
    loop = f"DO $$ BEGIN FOR n IN 1 .. {codes} LOOP PERFORM {call}; COMMIT; END LOOP; END $$"
    with bench.another() as bystander:
        if old_snapshot:
            bystander.run("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        return bench.cpu_microseconds(loop) / codes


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
    bench.define_space(name, target=name)
    return name


def median_microseconds(bench: Bench, sql: str) -> float:
    bench.run(sql)
    return statistics.median(bench.cpu_microseconds(sql) for _ in range(bench.rounds))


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
