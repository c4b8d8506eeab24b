"""With the new library on a database that is not updated, a new feature says to run the update."""

from typing import NamedTuple

import pytest

from support import raises_sqlstate, value

from_1_0_0 = pytest.mark.parametrize("release", ["1.0.0"])

# The update would declare these. Declaring them by hand is the only way to reach them before it.
BY_HAND = """
    CREATE SCHEMA by_hand;
    GRANT USAGE ON SCHEMA by_hand TO PUBLIC;
    CREATE FUNCTION by_hand.define_space(name text, settings jsonb) RETURNS void
        AS '$libdir/shortcode', 'shortcode_define_space' LANGUAGE C"""


class Feature(NamedTuple):
    """`use` needs the update. Once it has run, `proof` gives true."""

    setup: str
    use: str
    proof: str
    lacking_in: tuple = ("1.0.0",)


EVENTS = """CREATE TABLE events (code shortcode PRIMARY KEY, url text, ends timestamptz);
            INSERT INTO events VALUES ('over', 'https://example.com/', '2001-01-01')"""
PAGES = """CREATE TABLE pages (code text PRIMARY KEY, url text, site text NOT NULL DEFAULT 'a');
           CREATE UNIQUE INDEX ON pages (site, code);
           CREATE UNIQUE INDEX ON pages (lower(code));
           INSERT INTO pages VALUES ('Home', 'https://example.com/');
           SELECT shortcode.create_space('pages', 'pages')"""

BEFORE_1_2_0 = ("1.0.0", "1.1.0")

# Add a case here for each setting that a release's tables have no column for.
FEATURES = {
    "expires_column of a new space": Feature(
        EVENTS,
        """SELECT by_hand.define_space('events',
                                       '{"target": "events", "expires_column": "ends"}')""",
        "SELECT resolve_link('over', 'events') IS NULL",
    ),
    "expires_column of an old space": Feature(
        f"{EVENTS}; SELECT shortcode.create_space('events', 'events')",
        """SELECT by_hand.define_space('events', '{"expires_column": "ends"}')""",
        "SELECT resolve_link('over', 'events') IS NULL",
    ),
    "no expires_column": Feature(
        "SELECT shortcode.create_space('s'), insert_link('https://a.example/', 'over', now(), 's')",
        """SELECT by_hand.define_space('s', '{"expires_column": null}')""",
        "SELECT resolve_link('over', 's') IS NOT NULL",
    ),
    "scope_column": Feature(
        PAGES,
        """SELECT by_hand.define_space('pages', '{"scope_column": "site"}')""",
        """SELECT resolve_link('Home', 'pages', 'a') IS NOT NULL
              AND resolve_link('Home', 'pages', 'b') IS NULL""",
    ),
    "ignore_case": Feature(
        PAGES,
        """SELECT by_hand.define_space('pages', '{"ignore_case": true}')""",
        "SELECT shortcode.find_code('HOME', 'pages') = 'Home'",
    ),
    "alias_pattern": Feature(
        PAGES,
        """SELECT by_hand.define_space('pages', '{"alias_pattern": "v[0-9.]+"}')""",
        "SELECT insert_link('https://example.com/', 'v1.2', space => 'pages') = 'v1.2'",
    ),
    "format": Feature(
        PAGES,
        """SELECT by_hand.define_space('pages', '{"format": "go-####"}')""",
        "SELECT insert_link('https://example.com/', space => 'pages') LIKE 'go-____'",
    ),
    "live_when": Feature(
        PAGES,
        """SELECT by_hand.define_space('pages', '{"live_when": {"site": "b"}}')""",
        "SELECT status = 'disabled' FROM shortcode.lookup('Home', 'pages')",
        BEFORE_1_2_0,
    ),
    "starts_column": Feature(
        f"{PAGES}; ALTER TABLE pages ADD starts timestamptz DEFAULT '2999-01-01'",
        """SELECT by_hand.define_space('pages', '{"starts_column": "starts"}')""",
        "SELECT status = 'not_started' FROM shortcode.lookup('Home', 'pages')",
        BEFORE_1_2_0,
    ),
    "history_table": Feature(
        PAGES,
        """SELECT by_hand.define_space('pages', '{"guard": true, "history_table": "former"}');
           UPDATE pages SET code = 'Start'""",
        "SELECT shortcode.find_code('Home', 'pages') = 'Start'",
        BEFORE_1_2_0,
    ),
}


@pytest.fixture
def owner(server, bare):
    server.installer.install_current()
    with bare.connect() as connection:
        connection.execute(BY_HAND)
    with bare.connect("keeper") as connection:
        yield connection


@pytest.mark.parametrize(
    "release, feature",
    [
        pytest.param(release, feature, id=f"{name}-{release}")
        for name, feature in FEATURES.items()
        for release in feature.lacking_in
    ],
)
def test_a_new_feature_asks_for_the_update_and_then_works(server, bare, owner, feature):
    owner.execute(feature.setup)
    with raises_sqlstate("55000") as caught:
        owner.execute(feature.use)
    assert "ALTER EXTENSION shortcode UPDATE" in caught.value.diag.message_hint

    server.update(bare)
    owner.execute(feature.use)
    assert value(owner, feature.proof) is True


@from_1_0_0
def test_a_hint_that_names_a_new_setting_also_asks_for_the_update(owner):
    owner.execute("CREATE TABLE s (site int, code shortcode, url text, PRIMARY KEY (site, code))")
    with raises_sqlstate("55000") as caught:
        owner.execute("SELECT shortcode.create_space('s', 's')")
    assert "scope_column" in caught.value.diag.message_hint
    assert "ALTER EXTENSION shortcode UPDATE" in caught.value.diag.message_hint


@from_1_0_0
@pytest.mark.parametrize(
    "call",
    [
        "shortcode.alter_space('s', max_attempts => 5)",
        "shortcode.resync('s')",
        """by_hand.define_space('s', '{"max_attempts": 5}')""",
    ],
)
def test_the_expiry_column_is_remembered_only_after_the_update(server, bare, owner, call):
    def resolve_with_the_column_renamed():
        with owner.transaction(force_rollback=True):
            owner.execute("ALTER TABLE s RENAME expires_at TO ended")
            return value(owner, "SELECT resolve_link('over', 's')")

    owner.execute(f"SELECT shortcode.create_space('s'); SELECT {call}")
    owner.execute("SELECT insert_link('https://example.com/', 'over', '2001-01-01', 's')")
    assert value(owner, "SELECT resolve_link('over', 's')") is None
    assert resolve_with_the_column_renamed() == "https://example.com/"

    server.update(bare)
    assert value(owner, "SELECT resolve_link('over', 's')") is None
    owner.execute(f"SELECT {call}")
    with raises_sqlstate("42703", match="expires_at"):
        resolve_with_the_column_renamed()
