"""The work for one code does not grow with the pool or the partitions. It is counted, not timed."""

import pytest

from scenes import (
    NO_WORDS,
    URL,
    begin,
    blocks_for,
    create_space,
    insert_links,
    make_urls,
    refill,
    status,
)
from support import value

# Deeper B-trees and chance account for less. Work that grows with the size gives several times.
SLACK = 1.6


def takes(count):
    return f"SELECT count(insert_link('{URL}', space => 's')) FROM generate_series(1, {count})"


def batches(count):
    return f"""SELECT count(*) FROM generate_series(1, {count // 2}) AS n,
                    insert_links(ARRAY['{URL}', '{URL}' || n], space => 's')"""


@pytest.fixture
def pool(connection):
    create_space(connection, strategy="pool")
    connection.execute("ALTER TABLE shortcode._pool SET (autovacuum_enabled = off)")


@pytest.mark.parametrize("draining", [takes, batches])
def test_draining_a_pool_in_one_statement(connection, pool, draining):
    def blocks_per_code(size):
        refill(connection, size)
        blocks = blocks_for(connection, draining(size))
        assert status(connection, "codes_in_pool") == 0
        connection.execute("VACUUM shortcode._pool")
        return blocks / size

    small, large = blocks_per_code(1000), blocks_per_code(10_000)

    assert large < SLACK * small


def blocks_for_separate_takes(connection):
    """For all but the costliest few, since a drained pool now and then needs one whole scan."""
    return sum(sorted(blocks_for(connection, takes(1)) for _ in range(500))[:490])


def test_takes_while_an_old_snapshot_keeps_the_taken_rows(connection, first, pool):
    refill(connection, 10_000)
    begin(first, "REPEATABLE READ")
    connection.execute(takes(100))
    early = blocks_for_separate_takes(connection)
    connection.execute(takes(8800))

    late = blocks_for_separate_takes(connection)

    assert late < SLACK * early
    assert status(connection, "codes_in_pool") == 100


DIGITS = {"alphabet": "symbols:0123456789", "min_length": 2, "max_length": 2, **NO_WORDS}

# The code's type, the method, and the bounds of the partition for the code %1$L.
PARTITIONINGS = {
    "range": ("shortcode", "RANGE", "FROM (%1$L) TO (''%1$s_'')"),
    "range of text": ('text COLLATE "C"', "RANGE", "FROM (%1$L) TO (''%1$s_'')"),
    "range of varchar": ("varchar(8)", "RANGE", "FROM (%1$L) TO (''%1$s_'')"),
    "list": ("shortcode", "LIST", "IN (%1$L)"),
}


def index_scans(connection):
    return value(
        connection,
        """SELECT sum(pg_stat_get_xact_numscans(indexrelid))
           FROM pg_partition_tree('s') JOIN pg_index ON indrelid = relid""",
    )


@pytest.mark.parametrize("partitioning", PARTITIONINGS)
def test_a_code_is_sought_in_its_own_partition_alone(connection, partitioning):
    """There are 50 partitions of one code each, and the default partition is split again."""
    code_type, method, bounds = PARTITIONINGS[partitioning]
    connection.execute(
        f"""CREATE TABLE s (code {code_type} PRIMARY KEY, url text) PARTITION BY {method} (code);
            CREATE TABLE rest PARTITION OF s DEFAULT PARTITION BY {method} (code);
            CREATE TABLE last PARTITION OF rest DEFAULT;
            DO $$ BEGIN FOR n IN 0..49 LOOP
              EXECUTE format('CREATE TABLE s%1$s PARTITION OF %2$s FOR VALUES {bounds}',
                             to_char(2 * n, 'FM00'), CASE WHEN n < 30 THEN 's' ELSE 'rest' END);
            END LOOP; END $$;
            INSERT INTO s SELECT to_char(n, 'FM00'), '{URL}' FROM generate_series(0, 99, 3) AS n"""
    )
    create_space(connection, target="s", strategy="counter", **DIGITS)
    free = [f"{n:02}" for n in range(100) if n % 3]
    begin(connection)
    before = index_scans(connection)

    codes = [value(connection, "SELECT shortcode.next_code('s')") for _ in range(30)]
    codes += insert_links(connection, make_urls(30))

    assert sorted(codes) == free[:60]
    assert 60 <= index_scans(connection) - before <= 3 * 90


def test_loading_again_under_row_security_where_case_is_ignored(connection):
    connection.execute(
        """CREATE TABLE s (code text NOT NULL, url text);
           CREATE UNIQUE INDEX ON s (lower(code COLLATE "C"));
           SELECT shortcode.define_space('s', '{"target": "s"}');
           ALTER TABLE s ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON s USING (url IS NOT NULL);
           GRANT ALL ON s TO PUBLIC; SET ROLE pg_monitor"""
    )

    def blocks_per_row(size):
        rows = f"""(SELECT jsonb_agg(jsonb_build_object('code', 'c' || n, 'url', '{URL}'))
                    FROM generate_series(1, {size}) AS n)"""
        load = f"SELECT count(*) FROM shortcode.insert_rows('s', {rows}, 'skip')"
        connection.execute(load)
        blocks = blocks_for(connection, load)
        assert value(connection, f"{load} WHERE status = 'exists'") == size
        return blocks / size

    small, large = blocks_per_row(1000), blocks_per_row(4000)

    assert large < SLACK * small
