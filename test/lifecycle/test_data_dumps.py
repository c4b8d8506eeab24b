"""A data-only dump restores into a database that has the schema. Its keys and counters win."""

import pytest

from application import WITH_URLS, create_application, migrate
from estate import OWNER, load_script, restore_script
from making import define_space, lease, make_links, read_keys, read_settings, resolve, status
from support import column, raises_sqlstate, value

COUNTING = ["counter", "scrambled", "keyed"]
AS_A_REPLICA = "SET session_replication_role = replica;"


class Source:
    def __init__(self, server):
        self.database = create_application(server)
        with self.database.connect(OWNER) as connection:
            define_space(connection, "hash", max_attempts=99)
            connection.execute("SELECT shortcode.refill('pool', 50)")
            self.links = {space: make_links(connection, space, 15) for space in WITH_URLS}
            for space in *COUNTING, "pool":
                lease(connection, space, 5)
            self.state = read_state(connection)
            self.scripts = {
                user: self.database.run("pg_dump", "--data-only", user=user).stdout
                for user in ("postgres", OWNER)
            }
            self.database.run("pg_dump", "-Fc", "--no-sync", "--file=application.dump")
            self.inserts = self.database.run("pg_dump", "--data-only", "--column-inserts").stdout
            self.without_triggers = self.database.run(
                "pg_dump", "--data-only", "--disable-triggers"
            ).stdout
            self.next_codes = {space: lease(connection, space, 5) for space in COUNTING}

    def check_copy(self, connection):
        assert read_state(connection) == self.state
        for space, links in self.links.items():
            assert resolve(connection, space, links) == links
        assert {space: lease(connection, space, 5) for space in COUNTING} == self.next_codes


def read_state(connection):
    pool = connection.execute("SELECT space, code, leased FROM shortcode._pool").fetchall()
    return read_settings(connection), read_keys(connection), status(connection), sorted(pool)


@pytest.fixture(scope="module")
def source(server):
    return Source(server)


@pytest.mark.parametrize("user", ["postgres", OWNER])
@pytest.mark.parametrize("schema", ["migrations", "schema dump"])
def test_the_dump_wins_also_in_a_connection_from_before(source, copy, schema, user):
    if schema == "migrations":
        migrate(copy)
    else:
        restore_script(source.database, copy, user, "--schema-only")
    with copy.connect(OWNER) as connection:
        with connection.transaction(force_rollback=True):
            for space in WITH_URLS:
                make_links(connection, space, 12)
        assert load_script(copy, source.scripts[user], user).stderr == ""
        source.check_copy(connection)


def test_as_inserts(source, copy):
    load_script(migrate(copy), source.inserts)
    with copy.connect(OWNER) as connection:
        source.check_copy(connection)


@pytest.mark.parametrize("option", ["--single-transaction", "--jobs=3"])
def test_from_an_archive(source, copy, option):
    options = ["--data-only", "--exit-on-error", option, "--dbname", migrate(copy).name]
    copy.run("pg_restore", *options, "application.dump", user=OWNER)
    with copy.connect(OWNER) as connection:
        source.check_copy(connection)


def test_a_pool_that_the_migrations_filled(source, copy):
    """Two pools share codes as soon as the space is small."""
    with migrate(copy).connect(OWNER) as connection:
        leased = next(code for _, code, is_leased in source.state[-1] if is_leased)
        connection.execute("INSERT INTO shortcode._pool VALUES ('pool', %s, false, 0)", [leased])
        load_script(copy, source.scripts[OWNER])
        source.check_copy(connection)


@pytest.mark.parametrize(
    "user, before",
    [
        (OWNER, ""),
        ("postgres", AS_A_REPLICA),
        (OWNER, "ALTER TABLE own DISABLE TRIGGER USER;"),
    ],
)
def test_a_guard_lets_in_the_old_rows_of_a_dump_only(source, copy, user, before):
    script = source.scripts[user].replace(next(iter(source.links["links"])), "shop")
    migrate(copy)
    no_dump = script.replace("SET check_function_bodies = false;", "")
    assert "42939" in load_script(copy, f"BEGIN; {no_dump}", user, check=False).stderr

    load_script(copy, before + script, user)
    with copy.connect(OWNER) as connection:
        assert read_state(connection) == source.state
        assert value(connection, "SELECT resolve_link('shop')") is not None
        connection.execute("ALTER TABLE own ENABLE TRIGGER USER")
        with raises_sqlstate("42939"):
            connection.execute("INSERT INTO own (site, slug) VALUES (2, 'shop')")


def spoil(connection, source):
    """Empties the tables, and leaves settings, keys and a pooled code that are not the dump's."""
    tables = "SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = 'public'"
    connection.execute(f"TRUNCATE {', '.join(column(connection, tables))}")
    define_space(connection, "hash", max_attempts=3)
    connection.execute("UPDATE shortcode._settings SET key = sha256(key)")
    leased = next(code for _, code, is_leased in source.state[-1] if is_leased)
    connection.execute("DELETE FROM shortcode._pool WHERE code = %s", [leased])
    connection.execute("INSERT INTO shortcode._pool VALUES ('pool', %s, false, 0)", [leased])
    assert read_state(connection) != source.state


@pytest.mark.parametrize("user", ["postgres", OWNER])
@pytest.mark.parametrize("then", ["nothing", "the same again", "as a replica", "a plain dump"])
def test_a_dump_that_disables_triggers_wins(source, copy, then, user):
    """Such a dump ends with ENABLE TRIGGER ALL, after which no trigger fires on a replica."""
    loads = [(source.without_triggers, user)] + {
        "nothing": [],
        "the same again": [(source.without_triggers, user)],
        "as a replica": [(f"{AS_A_REPLICA}{source.scripts['postgres']}", "postgres")],
        "a plain dump": [(source.scripts[user], user)],
    }[then]
    with migrate(copy).connect(OWNER) as connection:
        for script, loader in loads:
            spoil(connection, source)
            assert load_script(copy, script, loader).stderr == ""
            source.check_copy(connection)


def test_an_archive_that_is_restored_with_triggers_disabled_wins(source, copy):
    options = ["--data-only", "--disable-triggers", "--exit-on-error", "--jobs=3"]
    with migrate(copy).connect(OWNER) as connection:
        spoil(connection, source)
        copy.run("pg_restore", *options, "--dbname", copy.name, "application.dump")
        source.check_copy(connection)


def test_a_dump_that_disables_triggers_keeps_old_rows_and_leaves_the_guard_on(source, copy):
    script = source.without_triggers.replace(next(iter(source.links["links"])), "shop")
    load_script(migrate(copy), script, "postgres")
    with copy.connect(OWNER) as connection:
        assert value(connection, "SELECT resolve_link('shop')") is not None
        with raises_sqlstate("42939"):
            connection.execute("INSERT INTO own (site, slug) VALUES (2, 'shop')")


def test_calls_with_triggers_off_replace_no_settings_or_pooled_codes(source, copy):
    """What makes room for a dump's rows must not take an ordinary call for a load."""
    load_script(migrate(copy), source.without_triggers, "postgres")
    with copy.connect() as connection:
        connection.execute(AS_A_REPLICA)
        define_space(connection, "hash", max_attempts=3)
        define_space(connection, "hash", max_attempts=99)
        source.check_copy(connection)

        leased = "SELECT code FROM shortcode._pool WHERE leased"
        expected = {*column(connection, leased), *lease(connection, "pool", 5)}
        connection.execute("SELECT shortcode.refill('pool', 100)")
        assert set(column(connection, leased)) == expected


def test_the_built_in_space(server, copy):
    original = server.create_database()
    for database, user in (original, "postgres"), (copy, OWNER):
        with database.connect(user) as connection:
            connection.execute("CREATE EXTENSION IF NOT EXISTS shortcode")
            define_space(connection, "links", strategy="scrambled")
    with original.connect() as before, copy.connect(OWNER) as after:
        links = make_links(before, "links", 15)
        load_script(copy, original.run("pg_dump", "--data-only").stdout)
        assert resolve(after, "links", links) == links
        assert lease(after, "links", 5) == lease(before, "links", 5)


def test_a_dump_from_before_the_last_migration(source, copy):
    """The dump's settings win, and a resync brings the triggers and the mirror into line."""
    with migrate(copy).connect(OWNER) as connection:
        define_space(connection, "counter", guard=False, history="none")
        load_script(copy, source.scripts[OWNER])
        connection.execute("SELECT shortcode.resync(name) FROM shortcode.spaces")
        settings = read_settings(connection)
        triggers = "SELECT count(*) FROM pg_trigger WHERE tgrelid = 'counter'::regclass"
        assert (settings["counter"]["guard"], settings["counter"]["history"]) == (True, "retire")
        assert value(connection, triggers) == 3
        connection.execute("DELETE FROM shortcode._settings")
        assert read_settings(connection) == settings
