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

from support import in_background, value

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
        connection.execute("DELETE FROM s WHERE code = %s", [links.pop(0)[0]])
    while not repack.done():
        links += write_in_every_way(connection)
    repack.result()
    links += write_in_every_way(connection)

    assert value(connection, FILE) != old_file
    assert stored_links(connection) == sorted(links)
    lost = "SELECT count(*) FROM s WHERE resolve_link(code, 's') IS DISTINCT FROM url"
    assert value(connection, lost) == 0
    assert_indexes_are_sound(connection)
