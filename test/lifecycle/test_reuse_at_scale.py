"""Reuse stays an index lookup at a million rows, whatever the planner knew when it started."""

from support import value

ROWS = 1_000_000
CALLS = 100

# A lookup or an insert descends a few B-trees. A scan of the table reads thousands of blocks.
BLOCKS_PER_URL = 40


def blocks_for(connection, query):
    [report] = value(connection, f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {query}")
    return report["Plan"]["Shared Hit Blocks"] + report["Plan"]["Shared Read Blocks"]


def assert_looks_up(connection, folder):
    numbers = f"generate_series(1, {ROWS}, {ROWS // CALLS}) AS n"
    for prefix in ["HTTPS://Example.com:443/", f"https://example.com/{folder}/"]:
        single = f"SELECT insert_link('{prefix}' || n) FROM {numbers}"
        bulk = f"SELECT * FROM insert_links(ARRAY(SELECT '{prefix}' || n + 1 FROM {numbers}))"
        for query in [single, bulk]:
            assert CALLS <= blocks_for(connection, query) <= CALLS * BLOCKS_PER_URL, query


def test_reuse_at_a_million_rows(database, connection):
    connection.execute(
        """ALTER TABLE shortcode.links SET (autovacuum_enabled = off);
           SELECT shortcode.alter_space('links', reuse => true);
           SELECT insert_link('https://example.com/first');
           ANALYZE shortcode.links"""
    )
    # This connection settles on its plans while the table is known to hold one row.
    connection.execute(
        "SELECT insert_link('https://example.com/first') FROM generate_series(1, 20)"
    )
    connection.execute(
        """INSERT INTO shortcode.links (code, url, reusable)
           SELECT 'old-' || n, 'https://example.com/' || n, true
           FROM generate_series(1, %s::int) AS n""",
        [ROWS],
    )

    assert_looks_up(connection, "stale")
    connection.execute("ANALYZE shortcode.links")
    with database.connect() as newcomer:
        assert_looks_up(newcomer, "fresh")

    assert value(connection, "SELECT insert_link('https://EXAMPLE.com/777777')") == "old-777777"
    assert value(connection, "SELECT count(*) FROM shortcode.links") == 1 + ROWS + 4 * CALLS
