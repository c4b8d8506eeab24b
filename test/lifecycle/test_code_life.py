"""Liveness, former codes and prefixes go wherever their space goes."""

import json
import re

import pytest

from estate import (
    OWNER,
    create_empty_database,
    dump_archive,
    load_script,
    restore_archive,
    restore_script,
)
from making import define_space, read_settings
from support import Database, add_shard, column, raises_sqlstate, value

URL = "https://example.com/"
NEW_WORDS = {"nsfw", "bdsm", "pthc"}

TABLES = """
    CREATE EXTENSION shortcode;
    CREATE SCHEMA app;
    CREATE TABLE app.pages (code shortcode PRIMARY KEY, url text, starts timestamptz,
                            banned boolean NOT NULL DEFAULT false);
    CREATE TABLE app.sites (site int, code shortcode, url text, PRIMARY KEY (site, code))
      PARTITION BY LIST (site);
    CREATE TABLE app.sites_1 PARTITION OF app.sites FOR VALUES IN (1);
    CREATE TABLE app.sites_2 PARTITION OF app.sites FOR VALUES IN (2);
    CREATE TABLE app.soft (code shortcode, url text, deleted_at timestamptz);
    CREATE UNIQUE INDEX ON app.soft (code) WHERE deleted_at IS NULL;
    CREATE TABLE app.coupons (code shortcode PRIMARY KEY, campaign text)"""
SPACES = {
    "pages": dict(
        guard=True,
        history_table="pages_former",
        live_when={"banned": False},
        starts_column="starts",
    ),
    "sites": dict(guard=True, history_table="sites_former", scope_column="site"),
    "soft": dict(live_when={"deleted_at": None}),
    "coupons": dict(url_column=None, format="{campaign}-####", alphabet="base36"),
}
ROWS = f"""
    INSERT INTO app.pages VALUES ('first', '{URL}', NULL, false), ('gone', '{URL}', NULL, false),
      ('banned', '{URL}', NULL, true), ('soon', '{URL}', '2999-01-01', false);
    UPDATE app.pages SET code = 'second' WHERE code = 'first';
    UPDATE app.pages SET code = 'third' WHERE code = 'second';
    DELETE FROM app.pages WHERE code = 'gone';
    INSERT INTO app.sites VALUES (1, 'old', '{URL}1'), (2, 'old', '{URL}2');
    UPDATE app.sites SET code = 'new' WHERE site = 1;
    INSERT INTO app.soft VALUES ('twice', '{URL}old', now()), ('twice', '{URL}', NULL),
      ('erased', '{URL}', now());
    INSERT INTO app.coupons VALUES ('summer-k7mq', 'summer')"""

# What lookup gives for each (text, space, scope).
ANSWERS = {
    ("first", "pages", None): ("live", "third", URL),
    ("second", "pages", None): ("live", "third", URL),
    ("gone", "pages", None): ("retired", "gone", None),
    ("banned", "pages", None): ("disabled", "banned", None),
    ("soon", "pages", None): ("not_started", "soon", None),
    ("old", "sites", "1"): ("live", "new", f"{URL}1"),
    ("old", "sites", "2"): ("live", "old", f"{URL}2"),
    ("twice", "soft", None): ("live", "twice", URL),
    ("erased", "soft", None): ("unknown", None, None),
    ("SUMMER K7MQ", "coupons", None): ("live", "summer-k7mq", None),
}


def lookup(connection, typed, space, scope=None):
    query = "SELECT * FROM shortcode.lookup(%s, %s, %s)"
    return connection.execute(query, [typed, space, scope]).fetchone()


def migrate(database):
    with database.connect(OWNER) as connection:
        connection.execute(TABLES)
        for name, settings in SPACES.items():
            define_space(connection, name, target=f"app.{name}", **settings)
    return database


@pytest.fixture(scope="module")
def source(server):
    source = migrate(create_empty_database(server))
    with source.connect(OWNER) as connection:
        connection.execute(ROWS)
    return source


def assert_lookups(connection, spaces=SPACES):
    expected = {key: answer for key, answer in ANSWERS.items() if key[1] in spaces}
    assert {key: lookup(connection, *key) for key in expected} == expected


def assert_pages_keep_their_history(connection):
    assert_lookups(connection, ["pages"])
    for code in "first", "gone":
        with raises_sqlstate("23505"):
            connection.execute("INSERT INTO app.pages VALUES (%s, %s)", [code, URL])
    connection.execute("UPDATE app.pages SET code = 'fourth' WHERE code = 'third'")
    assert lookup(connection, "first", "pages") == ("live", "fourth", URL)


def assert_works_like(source, copy):
    with source.connect(OWNER) as original, copy.connect(OWNER) as connection:
        assert read_settings(connection) == read_settings(original)
        assert_lookups(connection)
        assert_pages_keep_their_history(connection)
        with raises_sqlstate("23505"):
            connection.execute("INSERT INTO app.sites VALUES (1, 'old', %s)", [URL])
        query = "SELECT insert_link(%s, 'erased', space => 'soft')::text"
        assert value(connection, query, [URL]) == "erased"
        query = """SELECT shortcode.insert_row('coupons', '{"campaign": "winter"}')::text"""
        assert re.fullmatch("winter-....", value(connection, query))


@pytest.mark.parametrize("user", ["postgres", OWNER])
def test_a_plain_dump(source, copy, user):
    assert restore_script(source, copy, user).stderr == ""
    assert_works_like(source, copy)


def test_a_parallel_restore(source, copy):
    archive = dump_archive(source, copy, OWNER, "--format=custom")
    assert restore_archive(archive, copy, OWNER, "--jobs=4") == ""
    assert_works_like(source, copy)


@pytest.mark.parametrize(
    "user, options",
    [(OWNER, []), (OWNER, ["--column-inserts"]), ("postgres", ["--disable-triggers"])],
    ids=["copy", "inserts", "without triggers"],
)
def test_a_data_only_dump_after_migrations(source, copy, user, options):
    restore_script(source, migrate(copy), user, "--data-only", *options)
    assert_works_like(source, copy)


def test_a_parallel_restore_of_data_after_migrations(source, copy):
    """pg_restore --jobs may load the history before or after its table."""
    archive = dump_archive(source, migrate(copy), OWNER, "--format=custom")
    assert restore_archive(archive, copy, OWNER, "--data-only", "--jobs=4") == ""
    assert_works_like(source, copy)


def test_a_schema_only_dump(source, copy):
    restore_script(source, copy, OWNER, "--schema-only")
    with copy.connect(OWNER) as connection:
        connection.execute(ROWS)
    assert_works_like(source, copy)


def test_a_dump_of_one_schema(source, copy):
    load_script(copy, "CREATE EXTENSION shortcode")
    restore_script(source, copy, OWNER, "-n", "app")
    assert_works_like(source, copy)


def test_a_dump_of_the_table_and_its_history(source, copy):
    load_script(copy, "CREATE EXTENSION shortcode; CREATE SCHEMA app")
    restore_script(source, copy, OWNER, "-t", "app.pages", "-t", "app.pages_former")
    with copy.connect(OWNER) as connection:
        assert_pages_keep_their_history(connection)


def test_a_dump_of_the_table_alone_stops_writes_until_the_hint_is_followed(source, copy):
    load_script(copy, "CREATE EXTENSION shortcode; CREATE SCHEMA app")
    restore_script(source, copy, OWNER, "-t", "app.pages")
    with copy.connect(OWNER) as connection:
        assert lookup(connection, "third", "pages") == ("live", "third", URL)
        assert lookup(connection, "first", "pages") == ("unknown", None, None)
        for write in (
            f"SELECT insert_link('{URL}', space => 'pages')",
            f"INSERT INTO app.pages (url) VALUES ('{URL}')",
            "UPDATE app.pages SET code = 'fourth' WHERE code = 'third'",
            "DELETE FROM app.pages",
        ):
            with raises_sqlstate("55000", match="pages_former") as caught:
                connection.execute(write)
            assert "history_table" in caught.value.diag.message_hint

        define_space(connection, "pages", history_table="pages_former")
        connection.execute("DELETE FROM app.pages")
        assert lookup(connection, "third", "pages") == ("retired", "third", None)


@pytest.mark.slow
def test_a_standby_looks_up_and_cannot_backfill(make_cluster):
    primary = make_cluster()
    with primary.connect() as connection:
        connection.execute(f"CREATE ROLE {OWNER} LOGIN")
    database = migrate(create_empty_database(primary))
    load_script(database, ROWS)
    standby = Database(primary.make_standby(), database.name)
    standby.cluster.wait_for_replay(primary)
    with standby.connect(OWNER) as connection:
        for fast_path in "on", "off":
            connection.execute(f"SET shortcode.fast_path = {fast_path}")
            assert_lookups(connection)
        with raises_sqlstate("25006"):
            connection.execute("CALL shortcode.backfill('pages')")

        load_script(database, "DELETE FROM app.pages WHERE code = 'third'")
        standby.cluster.wait_for_replay(primary)
        assert lookup(connection, "first", "pages") == ("retired", "first", None)


def test_backfill_reaches_a_foreign_partition(cluster, connection):
    shard = cluster.clone_database()
    columns = "site int NOT NULL, id int, code shortcode"
    with shard.connect() as remote:
        remote.execute(f"CREATE TABLE far ({columns}, UNIQUE (site, code))")
    add_shard(connection, "shard", shard)
    connection.execute(
        f"""CREATE TABLE s ({columns}) PARTITION BY LIST (site);
            CREATE TABLE near PARTITION OF s (UNIQUE (site, code)) FOR VALUES IN (1);
            CREATE FOREIGN TABLE far PARTITION OF s FOR VALUES IN (2) SERVER shard;
            INSERT INTO s SELECT 1 + n % 2, n, CASE WHEN n <= 2 THEN 'kept' END
            FROM generate_series(1, 60) AS n"""
    )
    define_space(connection, "s", target="s", scope_column="site", url_column=None)
    connection.execute("CALL shortcode.backfill('s', 7)")
    query = "SELECT site, count(DISTINCT code) FROM s GROUP BY site"
    assert dict(connection.execute(query)) == {1: 30, 2: 30}
    assert column(connection, "SELECT id FROM s WHERE code = 'kept' ORDER BY id") == [1, 2]
    shard.drop()


def read_lists(database):
    with database.connect(OWNER) as connection:
        return dict(connection.execute("SELECT name, blocked FROM shortcode.spaces"))


def test_a_schema_only_dump_names_the_default_blocked_list(source, copy):
    script = source.run("pg_dump", "--schema-only").stdout
    comments = re.findall(r"IS 'shortcode space (.*)';", script)
    named = {name: each["blocked"] for c in comments for name, each in json.loads(c).items()}
    assert named == dict.fromkeys(SPACES, "1.2.0")
    assert not any(word in script for word in NEW_WORDS)
    load_script(copy, script, "postgres")
    assert read_lists(copy) == read_lists(source)
    assert NEW_WORDS < set(read_lists(copy)["pages"])


def test_a_comment_with_no_blocked_list_keeps_that_of_1_1_0(server, source, copy):
    script = source.run("pg_dump", "--schema-only").stdout
    load_script(copy, re.sub(r'"blocked": "1.2.0", |, "blocked": "1.2.0"', "", script), "postgres")
    older = set(read_lists(copy)["pages"])
    assert older and older < set(read_lists(source)["pages"]) - NEW_WORDS

    # A change of settings writes the comment again.
    with copy.connect(OWNER) as connection:
        define_space(connection, "pages", max_attempts=7)
    script = copy.run("pg_dump", "--schema-only").stdout
    assert '"max_attempts": 7' in script and '"blocked"' not in script
    again = create_empty_database(server)
    load_script(again, script, "postgres")
    assert set(read_lists(again)["pages"]) == older
    again.drop()
