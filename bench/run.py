"""The benchmark. `make bench` runs it on a throwaway cluster."""

import argparse
from pathlib import Path

import psycopg

from measure import Bench
from scale import measure_scale
from strategies import compare_strategies
from workloads import WORKLOADS, compare_with_peers

PARTS = [workload.__name__ for workload, _, _ in WORKLOADS] + ["strategies"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS, help="parts to run")
    parser.add_argument("--scale", action="store_true", help="also measure at ten million rows")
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
        print(f"PostgreSQL {bench.value('SHOW server_version')}, medians of {bench.rounds}.")
        print("A ratio above 1 means that shortcode is faster.")
        compare_with_peers(bench, arguments.only)
        if "strategies" in arguments.only:
            compare_strategies(bench)
        if arguments.scale:
            measure_scale(bench)


if __name__ == "__main__":
    main()
