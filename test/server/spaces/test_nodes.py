"""Three databases as three nodes that never talk and never share a code."""

import pytest

from scenes import NO_WORDS, create_space, flatten, insert_each, insert_links, lease, make_urls
from support import column, run_clients

KEY = bytes(range(16))
BLOCK = 70
PER_NODE = 1000


@pytest.fixture(scope="module")
def nodes(cluster):
    databases = [cluster.create_database() for _ in range(3)]
    yield databases
    for database in databases:
        database.drop()


def make_codes(nodes, **settings):
    """Each node's codes, made by two clients in every way that there is."""
    for number, node in enumerate(nodes):
        with node.connect() as connection:
            connection.execute("DROP TABLE IF EXISTS s")
            create_space(connection, node=number, nodes=3, block_size=BLOCK, **settings)

    def work(client, _):
        urls = make_urls(200)
        return insert_each(client, urls[:100]) + insert_links(client, urls) + lease(client, 200)

    places = iter(nodes * 2)
    codes = run_clients(6, lambda: next(places).connect(), work)
    return [codes[number] + codes[number + 3] for number in range(3)]


def own_numbers(node):
    numbers = (n for n in range(4 * PER_NODE) if n // BLOCK % 3 == node)
    return list(numbers)[:PER_NODE]


def test_counters_keep_to_their_blocks(nodes):
    codes = make_codes(nodes, strategy="counter", alphabet="base36", min_length=1, **NO_WORDS)

    for node in range(3):
        assert sorted(int(code, 36) for code in codes[node]) == own_numbers(node)


def test_counters_that_jump_over_blocked_codes_keep_to_their_blocks(nodes):
    codes = make_codes(
        nodes, strategy="counter", alphabet="base36", min_length=1, blocked=["1", "z"]
    )

    assert len(set(flatten(codes))) == 3 * PER_NODE
    for node in range(3):
        assert {int(code, 36) // BLOCK % 3 for code in codes[node]} == {node}
        assert set("".join(codes[node])).isdisjoint("1z")


def test_scrambled_nodes_with_one_key_never_clash_as_they_grow(nodes):
    codes = make_codes(
        nodes, strategy="scrambled", key=KEY, min_length=4, max_fill=0.001, **NO_WORDS
    )

    assert len(set(flatten(codes))) == 3 * PER_NODE
    # The nodes share a length's quota, a thousandth of 32**4.
    assert sum(len(code) == 4 for code in flatten(codes)) == 1048
    with nodes[0].connect() as connection:
        query = "SELECT shortcode.unscramble(unnest(%s::text[]), %s) ORDER BY 1"
        for node in range(3):
            assert column(connection, query, [codes[node], KEY]) == own_numbers(node)


def test_snowflake_nodes_never_clash(nodes):
    assert len(set(flatten(make_codes(nodes, strategy="snowflake")))) == 3 * PER_NODE
