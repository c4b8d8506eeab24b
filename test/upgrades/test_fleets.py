"""The manual's order of upgrading, on servers that each have their own files."""

import pytest
from release import Installer

from support import Database, add_shard, column, raises_sqlstate, value

pytestmark = pytest.mark.release_library

URL = "https://example.com/"
UPDATE = "ALTER EXTENSION shortcode UPDATE"
COLUMNS = "code shortcode NOT NULL, url text NOT NULL"


@pytest.fixture(scope="module")
def machines(stage, tmp_path_factory):
    installations = [stage(), stage()]
    return {each: Installer(each, tmp_path_factory.mktemp("current")) for each in installations}


@pytest.fixture
def installers(machines, release):
    """Of two machines with the release's files: the one that takes the calls, and the other."""
    for installer in machines.values():
        installer.install_release(release)
    return machines.values()


def ask(database, query, *parameters):
    """In a new connection, which loads the library that is installed now."""
    with database.connect() as connection:
        return value(connection, query, parameters)


def run(database, statement):
    with database.connect() as connection:
        connection.execute(statement)


def make_links(database):
    query = """SELECT insert_link(%(url)s)::text
               UNION ALL SELECT code::text FROM insert_links(array_fill(%(url)s::text, '{5}'))"""
    with database.connect() as connection:
        return column(connection, query, {"url": URL})


def assert_resolved(database, codes):
    query = "SELECT array_agg(resolve_link(upper(code))) FROM unnest(%s::text[]) AS code"
    assert ask(database, query, codes) == [URL] * len(codes)


def test_a_standby_resolves_links_after_every_step(machines, installers, make_cluster):
    on_primary, on_standby = installers
    first, second = machines
    primary = make_cluster(first).create_database()
    replica = primary.cluster.make_standby()
    replica.installation = second
    standby = Database(replica.restart(), primary.name)

    codes = make_links(primary)
    for step in (
        on_standby.install_current,
        on_primary.install_current,
        lambda: run(primary, UPDATE),
    ):
        step()
        codes += make_links(primary)
        replica.wait_for_replay(primary.cluster)
        assert_resolved(standby, codes)
    assert ask(standby, "SELECT shortcode.find_code(%s)", f" {codes[0]}.") == codes[0]


@pytest.fixture
def sharded(machines, installers, make_cluster):
    """A coordinator whose space "links" is on a shard, and that shard."""
    coordinator, shard = (make_cluster(each).create_database() for each in machines)
    run(shard, f"CREATE TABLE stored ({COLUMNS}, PRIMARY KEY (code))")
    with coordinator.connect() as connection:
        add_shard(connection, "shard", shard)
        connection.execute(
            f"""CREATE TABLE spread ({COLUMNS}) PARTITION BY HASH (code);
                CREATE FOREIGN TABLE stored PARTITION OF spread
                  FOR VALUES WITH (MODULUS 1, REMAINDER 0) SERVER shard;
                SELECT shortcode.create_space('links', 'spread')"""
        )
    return coordinator, shard


BY_LOWER = "SELECT count(*) FROM spread WHERE lower(code) = %s"


def test_shards_take_links_after_every_step(installers, sharded):
    on_coordinator, on_shard = installers
    coordinator, shard = sharded
    codes = make_links(coordinator)
    for step in [
        on_shard.install_current,
        on_coordinator.install_current,
        lambda: run(shard, UPDATE),
        lambda: run(coordinator, UPDATE),
    ]:
        step()
        codes += make_links(coordinator)
        assert_resolved(coordinator, codes)
    assert ask(shard, "SELECT count(*) FROM stored") == len(codes)
    assert ask(coordinator, BY_LOWER, codes[0]) == 1


@pytest.mark.parametrize("release", ["1.0.0"])
def test_a_coordinator_that_is_updated_first_sends_a_function_that_the_shard_lacks(
    installers, sharded
):
    for installer in installers:
        installer.install_current()
    coordinator, _ = sharded
    run(coordinator, UPDATE)
    assert_resolved(coordinator, make_links(coordinator))
    with raises_sqlstate("42883", "lower"):
        ask(coordinator, BY_LOWER, "any")
