"""Costs that must not grow faster than the job, each at two sizes, ten times apart."""

from collections.abc import Callable
from functools import partial

from growth_costs import batches, calls, files, memory
from measure import Bench, print_header, print_row

Cost = Callable[[Bench, int], float]

# What is counted, its smaller number, and the costs with their labels and units. Spaces are never
# dropped, so the groups that count them come last.
GROUPS: list[tuple[str, int, list[tuple[Cost, str, str]]]] = [
    (
        "rounds",
        300,
        [
            (
                memory.memory_of_refills,
                "memory gained by `refill` and `insert_link` in one transaction",
                "MB",
            ),
            (
                memory.memory_of_a_reader,
                "memory gained by a reader while another space is resynced",
                "MB",
            ),
        ],
    ),
    (
        "codes",
        5000,
        [
            (calls.drain_in_one_statement, "a take, draining a pool in one statement", "µs"),
            (partial(calls.drain_with_commits, old_snapshot=False), "a take, each committed", "µs"),
            (
                partial(calls.drain_with_commits, old_snapshot=True),
                "the same, under an old snapshot",
                "µs",
            ),
        ],
    ),
    (
        "range partitions",
        100,
        [
            (partial(calls.time_per_code, query=calls.NEXT_CODE), "a code from `next_code`", "µs"),
            (
                partial(calls.time_per_code, query=calls.INSERT_LINK),
                "a code from `insert_link`",
                "µs",
            ),
            (
                partial(calls.time_per_code, query=calls.INSERT_LINKS),
                "a code from `insert_links`",
                "µs",
            ),
        ],
    ),
    (
        "rows",
        3000,
        [
            (batches.row_with_optional_keys, "a row of `insert_rows`, each with other keys", "µs"),
            (files.line_with_empty_cells, "an imported row, each with other empty cells", "µs"),
            (files.line_with_repeated_code, "an imported row, all with one code", "µs"),
            (files.line_with_slug_twice, "an imported row, one slug twice on each domain", "µs"),
        ],
    ),
    (
        "columns",
        150,
        [
            (partial(files.cell_among_many, is_mapped=False), "an ignored cell of an import", "ns"),
            (partial(files.cell_among_many, is_mapped=True), "a stored cell of an import", "ns"),
            (
                partial(files.cell_among_many, is_mapped=True, count=1),
                "a header that `columns` maps",
                "ns",
            ),
        ],
    ),
    (
        "rows",
        10_000,
        [
            (
                partial(batches.row_with_deferred_key, is_bad="n = 1"),
                "a row under `'skip'` with a deferred foreign key, one row bad",
                "µs",
            ),
            (
                partial(batches.row_with_deferred_key, is_bad="n % 10 = 0"),
                "the same, every tenth row bad",
                "µs",
            ),
            (memory.peak_with_one_bad_row, "peak memory of `insert_rows`, one row bad", "MB"),
            (
                partial(memory.peak_with_one_bad_row, discards=70),
                "the same, after 70 rounds of `DISCARD ALL`",
                "MB",
            ),
            (
                partial(memory.peak_with_one_bad_row, keys=8),
                "the same, with eight optional keys",
                "MB",
            ),
        ],
    ),
    (
        "rows",
        100,
        [(memory.peak_with_a_large_field, "peak memory of `insert_codes`, a field of 1 MB", "MB")],
    ),
    (
        "codes",
        100_000,
        [(batches.refusal_of_too_many, "refusing more codes than a space's 10,000", "ms")],
    ),
    (
        "spaces",
        100,
        [
            (calls.locks_of_status, "locks held after reading one space's `status`", "locks"),
            (calls.time_of_status, "reading one space's `status`", "µs"),
        ],
    ),
    (
        "spaces used",
        20,
        [
            (
                partial(memory.kilobytes_per_space, is_adopted=False),
                "memory that a connection holds for a space",
                "KB",
            ),
            (
                partial(memory.kilobytes_per_space, is_adopted=True),
                "the same, for an adopted space",
                "KB",
            ),
        ],
    ),
]


def measure_growth_costs(bench: Bench) -> None:
    print_header("cost, with times as the backend's CPU time", "sizes", "smaller", "larger")
    for counted, size, costs in GROUPS:
        sizes = (size, 10 * size)
        results = [[cost(bench, n) for cost, _, _ in costs] for n in sizes]
        for (_, label, unit), *figures in zip(costs, *results):
            digits = 0 if unit in ("locks", "ns") else 1
            shown = [f"{figure:,.{digits}f} {unit}" for figure in figures]
            print_row(label, f"{sizes[0]:,} and {sizes[1]:,} {counted}", *shown)
