"""Single inserts under each strategy, against random."""

from functools import partial

from measure import Bench, as_rate, print_header, print_row
from workloads import URL

STRATEGIES = ["random", "hash", "counter", "scrambled", "pool", "snowflake"]
POOL_CODES_PER_SECOND = 100_000


def insert_with(bench: Bench, strategy: str) -> float:
    space = f"{strategy}_links"
    bench.define_space(space, strategy=strategy)
    if strategy == "pool":
        bench.run(f"SELECT shortcode.refill('{space}', {POOL_CODES_PER_SECOND * bench.seconds})")
    seconds = bench.pgbench(
        f"SELECT insert_link({URL}, space => '{space}')", before="VACUUM shortcode._pool"
    )
    left = bench.value(f"SELECT codes_in_pool FROM shortcode.status WHERE name = '{space}'")
    if strategy == "pool" and left == 0:
        raise SystemExit("the pool ran dry, so the run measured random codes too")
    bench.run(f"SELECT shortcode.drop_space('{space}'); DROP TABLE {space}")
    return seconds


def compare_strategies(bench: Bench) -> None:
    times = bench.medians({name: partial(insert_with, bench, name) for name in STRATEGIES})
    print_header("strategy", "`insert_link`, 2 clients", "ratio to `random`")
    for name in STRATEGIES:
        print_row(f"`{name}`", as_rate(times[name]), f"{times['random'] / times[name]:.2f}")
