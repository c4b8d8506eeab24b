"""pg_repack rebuilds a space's table while links are made, and loses none."""

import pytest
from traffic import (
    HELD,
    WRITERS,
    assert_indexes_are_sound,
    closed_gate,
    create_gated_space,
    next_codes,
    stored_links,
    take,
    wait_at_gate,
    write,
)

from support import column, in_background, value

FILE = "SELECT pg_relation_filenode('s')"


def write_in_every_way(connection):
    links = []
    for writer in WRITERS:
        links += take(connection, next_codes(connection, 4)[::2])
        links += write(connection, writer, 5)
    return links


@pytest.mark.parametrize("fast_path", ["on", "off"])
def test_links_that_are_made_meanwhile_are_kept(database, connection, fast_path):
    connection.execute(f"CREATE EXTENSION pg_repack; SET shortcode.fast_path = {fast_path}")
    create_gated_space(connection)
    links = write_in_every_way(connection)
    old_file = value(connection, FILE)

    # pg_repack comes to the gate when it has copied the rows and builds the indexes. From then on,
    # only its trigger can tell it of a new row.
    with closed_gate(connection):
        repack = in_background(database.run, "pg_repack", "--table=s", "--no-order", user=HELD)
        wait_at_gate(connection, repack)
        links += write_in_every_way(connection) + write(connection, "bulk", 1500)
        deleted, _ = links.pop(0)
        connection.execute("DELETE FROM s WHERE code = %s", [deleted])
    while not repack.done():
        links += write_in_every_way(connection)
    repack.result()
    links += write_in_every_way(connection)

    assert value(connection, FILE) != old_file
    assert stored_links(connection) == sorted(links)
    assert column(connection, "SELECT code FROM shortcode.history") == [deleted]
    lost = "SELECT count(*) FROM s WHERE resolve_link(code, 's') IS DISTINCT FROM url"
    assert value(connection, lost) == 0
    assert_indexes_are_sound(connection)


@pytest.mark.parametrize("table", ["shortcode.links", "shortcode._history"])
def test_the_extensions_own_tables_keep_what_changes_meanwhile(database, connection, table):
    def change(batch):
        connection.execute(
            f"""SELECT insert_link('https://example.com/', name || '-{batch}')
                FROM unnest(ARRAY['deleted', 'renamed', 'freed']) AS name;
                DELETE FROM shortcode.links WHERE code IN ('deleted-{batch}', 'freed-{batch}');
                UPDATE shortcode.links SET code = 'second-{batch}' WHERE code = 'renamed-{batch}';
                UPDATE shortcode.links SET code = 'third-{batch}' WHERE code = 'second-{batch}';
                DELETE FROM shortcode.history WHERE code = 'freed-{batch - 1}'"""
        )

    # The tables take no index with a gate, so this one stands after pg_repack's copy of the rows.
    connection.execute(
        """CREATE EXTENSION pg_repack;
           CREATE FUNCTION gate() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
             PERFORM pg_advisory_xact_lock_shared(1) WHERE current_query() ~ 'INDEX index_';
           END $$;
           CREATE EVENT TRIGGER gate ON ddl_command_start EXECUTE FUNCTION gate()"""
    )
    change(1)
    old_file = value(connection, "SELECT pg_relation_filenode(%s)", [table])
    with closed_gate(connection):
        repack = in_background(database.run, "pg_repack", f"--table={table}", "--no-order")
        wait_at_gate(connection, repack)
        change(2)
    repack.result()
    change(3)

    assert value(connection, "SELECT pg_relation_filenode(%s)", [table]) != old_file
    codes = column(connection, "SELECT code::text FROM shortcode.links ORDER BY 1")
    assert codes == ["third-1", "third-2", "third-3"]
    expected = {"freed-3": None}
    for n in 1, 2, 3:
        expected |= {
            f"deleted-{n}": None,
            f"renamed-{n}": f"third-{n}",
            f"second-{n}": f"third-{n}",
        }
    history = connection.execute("SELECT code, moved_to FROM shortcode._history")
    assert sorted(history) == sorted(expected.items())
    database.run("pg_amcheck", "--install-missing", "--heapallindexed", "--schema=shortcode")
