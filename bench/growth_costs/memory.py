"""What a connection holds between calls, and at the peak of one."""

from growth_costs.batches import insert_rows_call, optional_keys, space_with_columns
from measure import Bench, private_megabytes

CONTEXT_BYTES = "SELECT sum(total_bytes) FROM pg_backend_memory_contexts"


def memory_of_refills(bench: Bench, rounds: int) -> float:
    space = bench.new_space(strategy="pool")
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


def peak_with_one_bad_row(bench: Bench, rows: int, keys: int = 0, discards: int = 0) -> float:
    space = space_with_columns(bench, keys, "CHECK (url LIKE 'https:%')")
    call = insert_rows_call(bench, space, rows, optional_keys(keys), is_bad=f"n = {rows // 2}")
    with bench.another() as writer:
        # DISCARD ALL would remove the statements that the driver prepares.
        writer.connection.prepare_threshold = None
        for _ in range(discards):
            writer.run(f"SELECT insert_link(sample_url(1), space => '{space}')")
            writer.run("DISCARD ALL")
        return writer.peak_megabytes(call)


def peak_with_a_large_field(bench: Bench, rows: int) -> float:
    space = space_with_columns(bench, 0, "note text")
    fields = "jsonb_build_object('url', sample_url(1), 'note', repeat('x', 1 << 20))"
    with bench.another() as writer:
        return writer.peak_megabytes(
            f"SELECT count(*) FROM shortcode.insert_codes('{space}', {rows}, {fields})"
        )


def kilobytes_per_space(bench: Bench, count: int, is_adopted: bool) -> float:
    """It includes what PostgreSQL's own caches hold of each space's table."""
    first, *spaces = [bench.new_space() for _ in range(count + 1)]
    if is_adopted:
        bench.connection.execute(
            "DELETE FROM shortcode._settings WHERE name = ANY (%s)", [[first, *spaces]]
        )
    use = "SELECT resolve_link(insert_link(sample_url(1), space => '{0}'), '{0}')"
    with bench.another() as user:
        user.run(use.format(first))
        before = user.value(CONTEXT_BYTES)
        for space in spaces:
            user.run(use.format(space))
        return float(user.value(CONTEXT_BYTES) - before) / count / 1024
