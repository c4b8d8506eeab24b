"""The benchmark. `make bench` runs it on a throwaway cluster."""

import argparse
from pathlib import Path

import psycopg

from growth_costs import measure_growth_costs
from imports import measure_imports
from instructions import count_instructions
from measure import Bench
from portable import compare_portable_file
from scale import measure_memory, measure_scale
from strategies import compare_strategies
from workloads import WORKLOADS, compare_with_peers

USUAL_PARTS = [workload.__name__ for workload, _, _ in WORKLOADS]
USUAL_PARTS += ["memory", "strategies", "import_links", "portable"]
PARTS = [*USUAL_PARTS, "growth_costs"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", nargs="*", choices=PARTS, default=USUAL_PARTS, help="parts to run"
    )
    parser.add_argument(
        "--scale", action="store_true", help="add ten million rows and growth_costs"
    )
    parser.add_argument("--instructions", action="store_true", help="count them, and time nothing")
    parser.add_argument("--rounds", type=int, default=7, help="runs of each contender")
    parser.add_argument("--seconds", type=int, default=2, help="length of each pgbench run")
    arguments = parser.parse_args()

    with psycopg.connect(autocommit=True) as connection:
        connection.execute(
            "CREATE DATABASE bench TEMPLATE template0 ENCODING UTF8 LOCALE 'C.UTF-8'"
        )
    with psycopg.connect(dbname="bench", autocommit=True) as connection:
        bench = Bench(connection, arguments.rounds, arguments.seconds)
        bench.run((Path(__file__).parent / "setup.sql").read_text())
        print(f"PostgreSQL {bench.value('SHOW server_version')}")
        print("A ratio above 1 means that shortcode is faster.")
        if arguments.instructions:
            count_instructions(bench)
            return
        print(f"Times are medians of {bench.rounds}, but a pool is drained only once.")
        compare_with_peers(bench, arguments.only)
        if "memory" in arguments.only:
            measure_memory(bench)
        if "strategies" in arguments.only:
            compare_strategies(bench)
        if "import_links" in arguments.only:
            measure_imports(bench)
        if "portable" in arguments.only:
            compare_portable_file(bench)
        if arguments.scale:
            measure_scale(bench)
        if arguments.scale or "growth_costs" in arguments.only:
            measure_growth_costs(bench)


if __name__ == "__main__":
    main()
