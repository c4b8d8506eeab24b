"""After a schema-only dump is loaded, each space works with its settings and no further step."""

import json

import pytest

from application import KEY, SPACES, WITH_URLS, create_application
from estate import MAKER, OWNER, READER, create_empty_database, load_script, restore_script
from making import (
    create_space,
    define_space,
    lease,
    make_link,
    make_links,
    new_url,
    read_keys,
    read_settings,
    resolve,
)
from support import Database, column, raises_sqlstate, run_clients, value

REGISTERED_AT_FIRST_WRITE = ["scrambled", "pool"]


@pytest.fixture(scope="module")
def source(server):
    source = create_application(server)
    with source.connect(OWNER) as connection:
        for space in WITH_URLS:
            make_link(connection, space)
    return source


@pytest.fixture(scope="module")
def settings(source):
    with source.connect() as connection:
        settings = read_settings(connection)
    assert settings.keys() == SPACES.keys()
    return settings


@pytest.fixture(scope="module")
def template(server, source):
    template = create_empty_database(server)
    restore_script(source, template, OWNER, "--schema-only")
    return template


@pytest.fixture
def database(server, template):
    """The schema is loaded, and no space has been used."""
    database = server.create_database(None, f"OWNER {OWNER} TEMPLATE {template.name}", False)
    yield database
    database.drop()


@pytest.fixture
def connection(database):
    with database.connect(OWNER) as connection:
        yield connection


def assert_links_can_be_made(connection):
    for space in WITH_URLS:
        links = make_links(connection, space, 15)
        assert resolve(connection, space, links) == links


@pytest.mark.parametrize("user", ["postgres", OWNER])
@pytest.mark.parametrize("options", [[], ["--no-privileges", "--no-owner"]], ids=["whole", "rails"])
def test_every_space_works(source, settings, copy, user, options):
    assert restore_script(source, copy, user, "--schema-only", *options).stderr == ""
    with copy.connect(user) as connection:
        assert_links_can_be_made(connection)
        assert read_settings(connection) == settings
        assert value(connection, "SELECT count(*) FROM shortcode.links") == 0
        lengths = "SELECT DISTINCT ARRAY[length(slug), length(secret)] FROM own"
        assert value(connection, lengths) == [9, 12]


def test_a_connection_from_before_the_load_sees_the_spaces(source, copy):
    with copy.connect(OWNER) as connection:
        connection.execute("CREATE EXTENSION shortcode")
        assert value(connection, "SELECT resolve_link('sale')") is None
        restore_script(source, copy, OWNER, "--schema-only")
        assert make_link(connection, "links").keys() == {value(connection, "SELECT slug FROM own")}


def test_no_key_is_in_the_schema(source, connection):
    script = source.run("pg_dump", "--schema-only").stdout.lower()
    with source.connect() as original:
        old = read_keys(original)
    assert old["keyed"].hex() == KEY
    assert [name for name, key in old.items() if key.hex() in script] == []

    make_link(connection, "keyed")
    make_link(connection, "scrambled")
    new = read_keys(connection)
    assert len({old["keyed"], old["scrambled"], new["keyed"], new["scrambled"], bytes(16)}) == 5


def test_a_first_use_that_is_read_only(database, settings):
    with database.connect(READER) as reader:
        reader.execute("SET default_transaction_read_only = on")
        for space in WITH_URLS:
            assert resolve(reader, space, ["absent"]) == {"absent": None}
        assert read_settings(reader) == settings
        assert set(column(reader, "SELECT name FROM shortcode.status")) == SPACES.keys()
        assert value(reader, "SELECT error_code FROM shortcode.alias_problem('shop')") == "42939"
    with database.connect(MAKER) as maker:
        maker.execute("SET default_transaction_read_only = on")
        for space in "links", *REGISTERED_AT_FIRST_WRITE:
            with raises_sqlstate("25006"):
                make_link(maker, space)


def test_a_first_use_in_a_parallel_worker(connection):
    connection.execute("INSERT INTO renamed (token, url) VALUES ('sale', 'https://example.com/')")
    forcing = "debug_parallel_query" if connection.info.server_version >= 160000 else None
    connection.execute(f"SET {forcing or 'force_parallel_mode'} = on")
    assert value(connection, "SELECT resolve_link('sale', 'random')") == "https://example.com/"
    assert value(connection, "SELECT resolve_link('sale', 'scrambled')") is None


def test_a_first_use_on_a_standby(source, make_cluster):
    primary = make_cluster()
    database = primary.create_database(extension=False)
    script = source.run("pg_dump", "--schema-only", "--no-privileges", "--no-owner").stdout
    standby = Database(primary.make_standby(), database.name)
    load_script(database, script, "postgres")
    standby.cluster.wait_for_replay(primary)
    with database.connect() as writer, standby.connect() as reader:
        for space in "links", "scrambled":
            assert resolve(reader, space, ["absent"]) == {"absent": None}
            link = make_link(writer, space)
            standby.cluster.wait_for_replay(primary)
            assert resolve(reader, space, link) == link


def test_a_first_use_by_a_role_that_owns_nothing(database):
    with database.connect(READER) as reader, raises_sqlstate("42501"):
        make_link(reader, "scrambled")
    with database.connect(MAKER) as maker:
        assert_links_can_be_made(maker)
        for call in "define_space", "drop_space", "resync":
            with raises_sqlstate("42501"):
                maker.execute(f"SELECT shortcode.{call}('parted')")


def test_a_first_use_by_the_guard(connection):
    for table in "keyed", "guarded_pool":
        insert = f"INSERT INTO {table} (url) SELECT %s FROM generate_series(1, 3) RETURNING code"
        connection.execute(f"INSERT INTO {table} (code, url) VALUES ('mine', %s)", [new_url()])
        assert len(set(column(connection, insert, [new_url()]))) == 3
    with raises_sqlstate("42939"):
        connection.execute("INSERT INTO own (slug) VALUES ('shop')")


def test_first_uses_that_are_rolled_back(database, connection):
    with connection.transaction(force_rollback=True):
        with connection.transaction(force_rollback=True):
            assert_links_can_be_made(connection)
        assert_links_can_be_made(connection)
    assert_links_can_be_made(connection)
    with database.connect(MAKER) as other:
        assert_links_can_be_made(other)
    assert_one_key_made_all(connection)


def assert_one_key_made_all(connection):
    """Under another key a code would unscramble to a number far beyond the counter."""
    query = """SELECT max(shortcode.unscramble(code::text, %s))
                      < (SELECT last_value FROM scrambled_code_seq) FROM scrambled"""
    assert value(connection, query, [read_keys(connection)["scrambled"]])


@pytest.mark.parametrize("level", ["read committed", "repeatable read"])
def test_first_uses_at_the_same_time(database, connection, level):
    def work(client, index):
        client.execute("SELECT set_config('default_transaction_isolation', %s, false)", [level])
        for space in WITH_URLS:
            with client.transaction(force_rollback=index % 2 == 1):
                make_link(client, space)

    run_clients(6, lambda: database.connect(MAKER), work)

    for table in "own", *REGISTERED_AT_FIRST_WRITE:
        assert value(connection, f"SELECT count(*) FROM {table}") == 3
    assert_one_key_made_all(connection)


def test_a_first_use_with_a_snapshot_from_before_another(database, connection):
    with database.connect(MAKER) as late:
        late.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT")
        for client in connection, late:
            for space in REGISTERED_AT_FIRST_WRITE:
                make_link(client, space)
        late.execute("COMMIT")
    assert_one_key_made_all(connection)


def test_first_uses_that_lease_and_refill(connection):
    assert value(connection, "SELECT shortcode.refill('guarded_pool', 5)") == 5
    for space in "counter", "scrambled", "snowflake", "pool":
        assert len({*lease(connection, space, 5), *make_links(connection, space, 15)}) == 20
    assert value(connection, "SELECT count(*) FROM shortcode._pool WHERE leased") == 5


def test_a_scrambled_space_with_rows_needs_its_key(connection):
    [code] = column(connection, "SELECT shortcode.scramble(0, %s, 6)", [bytes.fromhex(KEY)])
    with connection.transaction():
        # As a dump of the table's rows loads them.
        connection.execute("SET LOCAL check_function_bodies = off; SET LOCAL row_security = off")
        insert = "INSERT INTO scrambled (code, url) VALUES (%s, 'https://a.example')"
        connection.execute(insert, [code])
    connection.execute(
        "ALTER TABLE scrambled ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;"
        "CREATE POLICY blind ON scrambled USING (false) WITH CHECK (true)"
    )
    for call in [
        "insert_link('https://example.com/', space => 'scrambled')",
        "shortcode.next_code('scrambled')",
        "shortcode.lease('scrambled', 1)",
        "shortcode.resync('scrambled')",
        "shortcode.define_space('scrambled')",
    ]:
        with raises_sqlstate("55000", match="key"):
            connection.execute(f"SELECT {call}")
    connection.execute("ALTER TABLE scrambled DISABLE ROW LEVEL SECURITY")
    assert resolve(connection, "scrambled", [code]) == {code: "https://a.example"}

    define_space(connection, "scrambled", key=rf"\x{KEY}")
    [new] = make_link(connection, "scrambled")
    assert value(connection, "SELECT shortcode.unscramble(%s, %s)", [new, bytes.fromhex(KEY)]) == 1


def test_the_migrations_can_be_repeated(connection, settings):
    for name, given in SPACES.items():
        define_space(connection, name, **given)
    assert read_settings(connection) == settings


def test_create_space_starts_an_unused_one_afresh(connection):
    create_space(connection, "keyed", target="keyed", min_length=10)
    assert [len(code) for code in make_link(connection, "keyed")] == [10]
    assert read_settings(connection)["keyed"]["strategy"] == "random"


def test_changes_travel_on(database, connection, settings, copy):
    with raises_sqlstate("42710"):
        create_space(connection, "counter", target="hash")
    with raises_sqlstate("42710"):
        define_space(connection, "counter", target="hash")
    define_space(connection, "links", max_attempts=99)
    connection.execute("SELECT shortcode.alter_space('hash', max_attempts => 99)")
    connection.execute("SELECT shortcode.drop_space('parted'); DROP TABLE pool")
    with connection.transaction(force_rollback=True):
        define_space(connection, "counter", max_attempts=99)
    expected = {name: settings[name] for name in settings.keys() - {"parted", "pool"}}
    for name in "links", "hash":
        expected[name] = {**settings[name], "max_attempts": 99}
    assert read_settings(connection) == expected

    restore_script(database, copy, OWNER, "--schema-only")
    with copy.connect(OWNER) as later:
        assert read_settings(later) == expected
        later.execute("INSERT INTO parted VALUES (1, 'admin', 'unguarded')")


def test_a_whole_dump_carries_spaces_that_were_only_adopted(database, connection, settings, copy):
    links = {space: make_links(connection, space, 15) for space in WITH_URLS}
    restore_script(database, copy, OWNER)
    with copy.connect(OWNER) as later:
        assert read_settings(later) == settings
        for space, old in links.items():
            assert resolve(later, space, old) == old
            assert make_links(later, space, 15).keys().isdisjoint(old)
        assert_one_key_made_all(later)


@pytest.mark.parametrize("call", ["define_space", "alter_space", "resync"])
def test_a_space_that_is_only_registered_travels_once_it_is_touched(connection, call):
    """Release 1.0.0 made them so."""
    mirror = "SELECT obj_description('counter_code_seq'::regclass, 'pg_class')"
    define_space(connection, "counter")
    before = value(connection, mirror)
    connection.execute("COMMENT ON SEQUENCE counter_code_seq IS NULL")
    connection.execute(f"SELECT shortcode.{call}('counter')")
    assert value(connection, mirror) == before
    assert json.loads(before.removeprefix("shortcode space "))["counter"]["block_size"] == 50


def test_settings_mean_the_same_in_any_session(copy):
    with copy.connect(OWNER) as connection:
        connection.execute(
            """CREATE EXTENSION shortcode;
               SET datestyle = 'SQL, DMY'; SET timezone = 'Asia/Kolkata';
               SET extra_float_digits = -10"""
        )
        define_space(connection, "s", **SPACES["snowflake"], max_fill=1 / 3)
    with copy.connect(OWNER) as connection:
        registered = read_settings(connection)
        connection.execute("DELETE FROM shortcode._settings")
        assert read_settings(connection) == registered
