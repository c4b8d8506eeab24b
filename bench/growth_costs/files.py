"""What a line or a cell of an import costs, as the file grows."""

import json
from collections.abc import Iterable

from growth_costs.batches import OPTIONAL_KEYS, space_on, space_with_columns
from measure import Bench

URL = "https://example.com/"
WIDE_LINES = 300


def import_microseconds(
    bench: Bench, space: str, header: list[str], lines: Iterable[list[str]], is_mapped: bool = True
) -> float:
    """The header starts with code and url. Each further one goes to its column, or is ignored."""
    text = "\n".join(",".join(cells) for cells in [header, *lines])
    columns = json.dumps({name: name for name in header[2:] if is_mapped})
    bench.run(f"CREATE TABLE {space}_input (csv text, columns jsonb)")
    bench.connection.execute(f"INSERT INTO {space}_input VALUES (%s, %s)".encode(), [text, columns])
    return bench.cpu_microseconds(
        f"SELECT count(*) FROM {space}_input, shortcode.import_links(csv, '{space}', columns)"
    )


def header_of(columns: int) -> list[str]:
    return ["code", "url", *(f"c{i}" for i in range(columns))]


def line_with_empty_cells(bench: Bench, count: int) -> float:
    space = space_with_columns(bench, OPTIONAL_KEYS)
    lines = (
        [f"code{n}", URL, *("1" if n >> i & 1 else "" for i in range(OPTIONAL_KEYS))]
        for n in range(count)
    )
    return import_microseconds(bench, space, header_of(OPTIONAL_KEYS), lines) / count


def line_with_repeated_code(bench: Bench, count: int) -> float:
    """Half of the lines agree on the URL, and each of the others contradicts them."""
    lines = (["same", f"{URL}{n if n % 2 else ''}"] for n in range(count))
    return import_microseconds(bench, bench.new_space(), header_of(0), lines) / count


def line_with_slug_twice(bench: Bench, count: int) -> float:
    columns = ["code shortcode", "url text", "domain text", "PRIMARY KEY (domain, code)"]
    space = space_on(bench, columns, scope_column="domain")
    lines = (["same", f"{URL}{n}", f"site{n // 2}.example"] for n in range(count))
    return import_microseconds(bench, space, ["code", "url", "domain"], lines) / count


def cell_among_many(bench: Bench, columns: int, is_mapped: bool, count: int = WIDE_LINES) -> float:
    """In nanoseconds."""
    space = space_with_columns(bench, columns if is_mapped else 0)
    cells = [str(100_000 + i) for i in range(columns)]
    lines = ([f"code{n}", URL, *cells] for n in range(count))
    microseconds = import_microseconds(bench, space, header_of(columns), lines, is_mapped)
    return 1000 * microseconds / (count * columns)
