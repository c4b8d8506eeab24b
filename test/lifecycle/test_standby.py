"""A streaming standby resolves links, makes none, and takes over when promoted."""

import pytest

from making import (
    LEASING,
    ORDERED,
    STRATEGIES,
    assert_retired,
    create_space,
    delete_links,
    lease,
    make_link,
    make_links,
    read_states,
    resolve,
    retire_codes,
    status,
)
from support import Database, raises_sqlstate, value

SMALL = {
    "random": dict(min_length=2, max_fill=0.02),
    "hash": dict(min_length=2, max_fill=0.02),
    "pool": dict(min_length=2, max_length=2, max_fill=1, max_attempts=1000),
}


class Pair:
    def __init__(self, primary):
        self.primary = primary.create_database()
        self.standby = Database(primary.make_standby(), self.primary.name)
        self.links = {}
        with self.primary.connect() as connection:
            for space in STRATEGIES:
                create_space(connection, space, strategy=space, **SMALL.get(space, {}))
            connection.execute("SELECT shortcode.refill('pool', 200)")
            for space in ["links", *STRATEGIES]:
                self.links[space] = make_links(connection, space, 70)
        self.catch_up()

    def catch_up(self):
        self.standby.cluster.wait_for_replay(self.primary.cluster)


@pytest.fixture(scope="module")
def pair(make_module_cluster):
    return Pair(make_module_cluster())


@pytest.mark.parametrize("space", ["links", *STRATEGIES])
def test_links_resolve(pair, space):
    with pair.standby.connect() as connection:
        assert value(connection, "SELECT pg_is_in_recovery()")
        assert resolve(connection, space, pair.links[space]) == pair.links[space]
        assert value(connection, "SELECT resolve_link('no-such-code', %s)", [space]) is None


def test_snowflake_parts_are_the_primarys(pair):
    query = "SELECT shortcode.snowflake_parts(code::text, 'snowflake') FROM snowflake ORDER BY code"
    with pair.primary.connect() as primary, pair.standby.connect() as standby:
        assert standby.execute(query).fetchall() == primary.execute(query).fetchall()


def test_the_views_work_and_issued_is_at_most_32_ahead(pair):
    spaces = "SELECT * FROM shortcode.spaces ORDER BY name"
    with pair.primary.connect() as primary, pair.standby.connect() as standby:
        assert standby.execute(spaces).fetchall() == primary.execute(spaces).fetchall()
        rows = list(zip(status(primary), status(standby), strict=True))
    assert len(rows) >= 7
    for (*name, issued, _, _, pooled), (*name_there, issued_there, _, _, pooled_there) in rows:
        assert (name_there, pooled_there) == (name, pooled)
        # A sequence is logged up to 32 values ahead.
        assert issued_there is issued is None or 0 <= issued_there - issued <= 32


@pytest.mark.parametrize(
    "call",
    [
        "insert_link('https://example.com/new', space => %s)",
        "insert_link('https://example.com/new', 'alias', space => %s)",
        "insert_links('{https://example.com/new}', space => %s)",
        """shortcode.insert_row(%s, '{"url": "https://example.com/new"}')""",
        "shortcode.next_code(%s)",
        "shortcode.lease(%s, 1)",
        "shortcode.refill(%s, 1000)",
        "shortcode.resync(%s)",
        "shortcode.alter_space(%s, max_attempts => 3)",
        "shortcode.drop_space(%s)",
        "shortcode.create_space(%s || '_2')",
    ],
)
def test_writing_is_the_usual_read_only_error(pair, call):
    with pair.standby.connect() as connection:
        for space in ["links", *STRATEGIES]:
            with raises_sqlstate("25006", match="read-only transaction"):
                connection.execute(f"SELECT {call}", [space])


def test_an_open_connection_follows_the_primarys_spaces(pair):
    lookup = "SELECT resolve_link('sale', 'moving')"
    with pair.primary.connect() as primary, pair.standby.connect() as standby:
        primary.execute(
            """CREATE TABLE moving (code shortcode PRIMARY KEY, url text, mirror text);
               INSERT INTO moving VALUES ('sale', 'https://example.com/', 'https://example.org/');
               SELECT shortcode.create_space('moving', 'moving')"""
        )
        pair.catch_up()
        assert value(standby, lookup) == "https://example.com/"

        primary.execute("SELECT shortcode.alter_space('moving', url_column => 'mirror')")
        pair.catch_up()
        assert value(standby, lookup) == "https://example.org/"

        primary.execute("SELECT shortcode.drop_space('moving')")
        pair.catch_up()
        with raises_sqlstate("42704"):
            standby.execute(lookup)


def test_a_promoted_standby_repeats_no_code(make_cluster):
    pair = Pair(make_cluster())
    spent = {space: set(links) for space, links in pair.links.items()}
    with pair.primary.connect() as primary:
        retire_codes(primary, "links", "shortcode.links")
        retire_codes(primary, "random", "random")
        for space in ORDERED:
            delete_links(primary, space, pair.links.pop(space))
        for space in LEASING:
            spent[space] |= {*lease(primary, space, 99), *lease(primary, space, 1)}
    pair.catch_up()

    # This connection has loaded every space while it could not write.
    with pair.standby.connect() as connection:
        for space in spent:
            resolve(connection, space, ["code"])
        assert read_states(connection, "links") == {"retired"}
        pair.primary.cluster.kill()
        pair.standby.cluster.promote()

        for space in "links", "random":
            assert_retired(connection, space)
        for space in spent:
            new = [*make_link(connection, space), *make_links(connection, space, 250)]
            new += lease(connection, space, 20) if space in LEASING else []
            assert len(set(new) - spent[space]) == len(new), space
            assert space not in ("random", "hash") or min(map(len, new)) == 3
        for space, links in pair.links.items():
            assert resolve(connection, space, links) == links
