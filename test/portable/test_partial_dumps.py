"""Dumps that leave something out, or that follow a rename."""

import pytest
from hosting import URL, define, dump, insert, psql, resolve, spaces

from support import column, raises_sqlstate, value

STRICTLY = "--set=ON_ERROR_STOP=1"
TABLE = "(code text PRIMARY KEY, url text)"


@pytest.fixture
def restore(database, make_database):
    def connect(*options, role="owner"):
        copy = make_database()
        copy.run("psql", "--no-psqlrc", STRICTLY, input=dump_all(*options))
        return copy.connect(role)

    def dump_all(*options):
        return database.run("pg_dump", *options).stdout

    return connect


@pytest.mark.parametrize(
    "options", ["-N staging", "-T staging.promos*", "-N staging --no-comments"]
)
def test_a_space_that_is_left_out_costs_the_others_nothing(database, owner, make_database, options):
    owner.execute(f"CREATE SCHEMA staging; CREATE TABLE staging.promos {TABLE}")
    define(owner, "promos", target="staging.promos")
    define(owner, "kept", min_length=8, guard=True)
    define(owner, "links", min_length=9)
    copy = make_database()
    psql(copy, dump(database, *options.split()), STRICTLY)
    with copy.connect("owner") as restored:
        assert {**spaces(restored), "promos": None} == {**spaces(owner), "promos": None}
        assert [len(insert(restored, space)) for space in ("kept", "links")] == [8, 9]
        assert value(restored, "SELECT count(shortcode._recall(name)) FROM shortcode.spaces") == 2
        with raises_sqlstate("42704"):
            insert(restored, "promos")


def test_a_space_that_was_renamed_just_before_a_dump_is_restored(owner, restore):
    owner.execute(f"CREATE SCHEMA a; CREATE TABLE a.t {TABLE}; INSERT INTO a.t VALUES ('abcdef')")
    define(owner, "s", target="a.t", max_length=6)
    owner.execute("ALTER SCHEMA a RENAME TO b")
    with restore() as restored:
        assert resolve(restored, insert(restored, "s"), "s") == URL
        remembered = "SELECT table_names, occupied[6] FROM shortcode._recall('s')"
        assert restored.execute(remembered).fetchall() == [(["a.t", "b.t"], 1)]


@pytest.mark.parametrize("options", [[], ["--schema-only"]])
def test_a_swap_is_noticed_after_a_restore(owner, restore, options):
    define(owner, "s")
    owner.execute("ALTER TABLE s RENAME TO t")
    insert(owner, "s")
    owner.execute(f"ALTER TABLE t RENAME TO u; CREATE TABLE t {TABLE}")
    with restore(*options) as restored, raises_sqlstate("55000", "former name"):
        insert(restored, "s")


def test_a_stranger_takes_no_space_in_a_restore(login, restore):
    alice, bob = login("alice"), login("bob")
    for name in "claimed", "renamed":
        define(alice, name)
    alice.execute("ALTER SEQUENCE renamed_code_seq RENAME TO elsewhere")
    bob.execute(
        f"""CREATE TABLE his {TABLE}; GRANT ALL ON his TO PUBLIC;
            CREATE SEQUENCE renamed_code_seq OWNED BY his.code;
            CREATE SEQUENCE claim OWNED BY his.code;
            COMMENT ON SEQUENCE claim IS 'shortcode space {{"claimed": {{}}}}'"""
    )
    with restore(role="alice") as restored:
        for name in "claimed", "renamed":
            assert [insert(restored, name)] == column(restored, f"SELECT code FROM {name}")


@pytest.mark.parametrize("is_dropped", [True, False])
def test_the_built_in_table_does_not_stand_in_for_one_that_is_gone(owner, restore, is_dropped):
    owner.execute(f"CREATE TABLE urls {TABLE}")
    define(owner, "links", target="urls")
    if is_dropped:
        owner.execute("DROP TABLE urls")
    with restore("--exclude-table=urls*") as restored:
        for call in f"insert_link('{URL}')", "resolve_link('x')":
            with raises_sqlstate("42704", "gone"):
                restored.execute(f"SELECT {call}")
        restored.execute("SELECT shortcode.drop_space('links')")
        assert resolve(restored, insert(restored)) == URL


@pytest.mark.parametrize("options", [[], ["--schema-only"]])
def test_dropping_the_code_column_leaves_inserts_working(owner, restore, options):
    define(owner, "s", guard=True)
    with restore(*options) as restored:
        for connection in owner, restored:
            connection.execute("ALTER TABLE s DROP code")
            assert value(connection, f"INSERT INTO s (url) VALUES ('{URL}') RETURNING url") == URL
