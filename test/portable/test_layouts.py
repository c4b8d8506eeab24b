"""What a space remembers about its table changes no result.

insert_link takes other steps as a transaction's first write, which pgTAP never is.
"""

import re
from collections import Counter

import psycopg
import pytest
from hosting import URL, define, insert, resolve

from support import in_background, value, wait_until_blocked

TABLE = """CREATE TABLE t (id serial, code text NOT NULL UNIQUE, url text, expires_at timestamptz,
                           other text UNIQUE)"""
TRIGGER = """CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN {}; RETURN NEW; END$$;
             CREATE TRIGGER a BEFORE INSERT ON {{}} FOR EACH ROW EXECUTE FUNCTION f()"""
CHANGES = [
    "SELECT",
    "ALTER TABLE {} RENAME url TO target",
    "ALTER TABLE {} RENAME expires_at TO ends_at",
    "ALTER TABLE {} ADD CHECK (url = '') NOT VALID",
    "ALTER TABLE {} ADD UNIQUE (url)",
    """ALTER TABLE {0} ENABLE ROW LEVEL SECURITY;
       CREATE POLICY p ON {0} FOR INSERT WITH CHECK (true)""",
    "REVOKE SELECT ON {} FROM app",
    "REVOKE INSERT ON {} FROM app",
    TRIGGER.format("RETURN NULL"),
    TRIGGER.format("NEW.code := 'changed_' || length(NEW.url) || (NEW.expires_at IS NULL)"),
]
OWN_CHANGES = [
    "ALTER TABLE t RENAME code TO slug",
    "ALTER TABLE t RENAME code TO was; ALTER TABLE t RENAME other TO code",
    "ALTER TABLE t DROP CONSTRAINT t_code_key",
    "ALTER TABLE t ALTER code TYPE varchar(6)",
    "DROP SEQUENCE t_code_seq",
    "ALTER TABLE t RENAME TO u",
]
ARGUMENTS = [f"'{URL}'", f"' {URL}b '", "'ftp://a'", "NULL", f"'{URL}c', NULL, '2001-01-01'"]


def outcome(connection, space, arguments, prelude):
    try:
        with connection.transaction(force_rollback=True):
            connection.execute(prelude)
            code = value(connection, f"SELECT insert_link({arguments}, space => '{space}')")
            return re.sub("^[a-z2-9]{6}$", "drawn", code), resolve(connection, code, space)
    except psycopg.Error as error:
        return error.sqlstate


@pytest.mark.parametrize(
    "space, change",
    [("t", change.format("t")) for change in CHANGES + OWN_CHANGES]
    + [("links", change.format("shortcode.links")) for change in CHANGES[:3] + CHANGES[4:]],
)
def test_a_first_write_is_like_a_later_one(owner, login, space, change):
    owner.execute(f"{TABLE}; GRANT ALL ON t, t_id_seq, shortcode.links TO app")
    define(owner, "t", target="t")
    insert(owner, space)
    owner.execute(change)
    app = login("app")
    first, later = (
        [outcome(app, space, arguments, prelude) for arguments in ARGUMENTS]
        for prelude in ("SELECT", "SELECT pg_current_xact_id()")
    )
    assert first == later


def test_first_writes_fill_a_space_and_grow_at_the_right_ticket(owner):
    define(owner, "tiny", alphabet="symbols:ab", min_length=4, max_length=4)
    assert len({insert(owner, "tiny") for _ in range(16)}) == 16
    define(owner, "s", min_length=2, max_fill=0.002)
    assert Counter(len(insert(owner, "s")) for _ in range(70)) == {2: 2, 3: 65, 4: 3}


def test_a_writer_renews_the_layout_for_readers(owner):
    owner.execute("CREATE TABLE t (code text PRIMARY KEY, url text)")
    define(owner, "t", target="t", guard=True)
    owner.execute("ALTER TABLE t ADD expires_at date")
    expiry = "SELECT (layout).expiry_column FROM shortcode._settings"
    assert value(owner, expiry) is None
    owner.execute(f"INSERT INTO t (url) SELECT '{URL}' FROM generate_series(1, 1000)")
    assert value(owner, expiry) == "expires_at"


@pytest.mark.parametrize("way", ["guard", "guard with a format", "next_code"])
def test_lastval_is_the_rows_own_id(owner, login, way):
    owner.execute(f"{TABLE}; GRANT SELECT, INSERT ON t TO app; GRANT USAGE ON t_id_seq TO app")
    owner.execute("SELECT setval('t_id_seq', 500)")
    define(owner, "t", target="t", guard="guard" in way, format="x-*" if "format" in way else None)
    if way == "next_code":
        owner.execute("ALTER TABLE t ALTER code SET DEFAULT shortcode.next_code('t')")
    app = login("app")
    for expected in 501, 502:
        app.execute("INSERT INTO t (url) VALUES (%s)", [URL])
        assert value(app, "SELECT lastval()") == expected
    assert value(owner, "SELECT last_value FROM t_code_seq") == 2


def test_renewing_a_layout_does_not_deadlock_a_migration(owner, login):
    define(owner, "s")
    owner.execute("REINDEX TABLE CONCURRENTLY s")
    client = login("owner")
    with owner.transaction():
        owner.execute("ALTER TABLE s ADD note text")
        inserting = in_background(insert, client, "s")
        wait_until_blocked(login("owner"), client)
        define(owner, "s", min_length=7)
    assert resolve(owner, inserting.result(), "s") == URL


def test_a_collation_that_the_installer_cannot_see(login):
    login("postgres").execute("CREATE SCHEMA hers AUTHORIZATION alice")
    alice = login("alice")
    alice.execute(
        """CREATE COLLATION hers.c FROM "C"; CREATE TABLE hers.t (code text, url text);
           CREATE UNIQUE INDEX ON hers.t (lower(code COLLATE hers.c))"""
    )
    define(alice, "t", target="hers.t")
    assert resolve(alice, insert(alice, "t").upper(), "t") == URL
