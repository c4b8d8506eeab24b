"""Until ALTER EXTENSION UPDATE, links are made and looked up, but no settings are saved.

test_released_dumps.py makes and looks up links in every kind of space.
"""

import pytest
from releases import update

from support import add_shard, column, raises_sqlstate, value

URL = "https://example.com/"

SAVING = [
    "create_space('new')",
    "alter_space('links', min_length => 9)",
    "alter_space('counter', max_attempts => 5)",
    "resync('hash')",
]
SAVING_SINCE_1_1_0 = [
    "define_space('newer')",
    """define_space('counter', '{"max_attempts": 6}')""",
]


def test_saving_settings_asks_for_the_update_and_then_works(filled, release):
    calls = SAVING if release == "1.0.0" else SAVING + SAVING_SINCE_1_1_0
    registry = "SELECT s::text FROM shortcode._settings AS s ORDER BY name"
    with filled.connect("keeper") as connection:
        before = column(connection, registry)
        for call in calls:
            with raises_sqlstate("55000") as caught:
                connection.execute(f"SELECT shortcode.{call}")
            assert "ALTER EXTENSION shortcode UPDATE" in caught.value.diag.message_hint, call
        assert column(connection, registry) == before

        # The connection stays open, as those of a pool do.
        update(filled)
        for call in calls:
            connection.execute(f"SELECT shortcode.{call}")
        assert len(value(connection, "SELECT insert_link(%s)", [URL])) == 9
        query = "SELECT resolve_link(insert_link(%s, space => 'new'), 'new')"
        assert value(connection, query, [URL]) == URL


def test_a_shard_that_is_not_updated_takes_links(bare, database):
    columns = "code shortcode NOT NULL, url text NOT NULL"
    with bare.connect() as shard, database.connect() as coordinator:
        shard.execute(f"CREATE TABLE stored ({columns}, PRIMARY KEY (code))")
        add_shard(coordinator, "shard", bare)
        coordinator.execute(
            f"""CREATE TABLE spread ({columns}) PARTITION BY HASH (code);
                CREATE FOREIGN TABLE stored PARTITION OF spread
                  FOR VALUES WITH (MODULUS 1, REMAINDER 0) SERVER shard;
                SELECT shortcode.create_space('links', 'spread')"""
        )
        codes = column(coordinator, "SELECT code FROM insert_links(%s)", [[URL] * 5])
        codes.append(value(coordinator, "SELECT insert_link(%s)", [URL]))
        query = "SELECT resolve_link(upper(code)) FROM unnest(%s::text[]) AS code"
        assert column(coordinator, query, [codes]) == [URL] * 6
        assert set(column(shard, "SELECT code::text FROM stored")) == set(codes)


@pytest.mark.parametrize("release", ["1.2.0"])
def test_a_healthy_database_shows_no_error(bare):
    with bare.connect("keeper") as connection:
        assert set(column(connection, "SELECT severity FROM shortcode.problems")) == {"warning"}
