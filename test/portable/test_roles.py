"""Table rights are all that a role needs, and no role can change another's space."""

import psycopg
import pytest
from hosting import URL, define, insert, resolve, spaces

from support import column, raises_sqlstate, value
from support.portable import portable_file

WRITES = [
    f"SELECT insert_link('{URL}', space => 'hers')",
    f"SELECT code FROM insert_links('{{{URL}}}', space => 'hers')",
    f"""SELECT shortcode.insert_row('hers', '{{"url": "{URL}"}}')""",
    "SELECT shortcode.next_code('hers')",
    f"INSERT INTO hers (url) VALUES ('{URL}') RETURNING code",
]
READS = ["SELECT resolve_link('known', 'hers')", "SELECT shortcode.find_code('known', 'hers')"]
ROW = "INSERT INTO shortcode._settings (name, sequence, settings) VALUES "


@pytest.fixture
def alice(login):
    alice = login("alice")
    define(alice, "hers", guard=True, min_length=7)
    alice.execute("SELECT insert_link(%s, 'Known', space => 'hers')", [URL])
    insert(alice, "hers")
    return alice


@pytest.fixture
def bob(login):
    bob = login("bob")
    define(bob, "his")
    return bob


def state(alice):
    return spaces(alice), value(alice, "SELECT last_value FROM hers_code_seq")


def assert_denied(connection, statements):
    for statement in statements:
        with raises_sqlstate("42501"):
            connection.execute(statement)


def test_each_call_needs_just_its_rights_on_the_table(login, alice):
    app = login("app")
    assert_denied(app, READS + WRITES)
    assert spaces(app) == {}

    alice.execute("GRANT SELECT ON hers TO app")
    assert [value(app, read) for read in READS] == [URL, "Known"]
    assert list(spaces(app)) == ["hers"]
    assert_denied(app, WRITES)

    alice.execute("GRANT INSERT ON hers TO app")
    assert [len(value(app, write)) for write in WRITES] == [7] * len(WRITES)

    alice.execute("REVOKE ALL ON hers FROM app")
    assert_denied(app, READS + WRITES)


def test_the_built_in_table_is_closed_until_granted(login, owner):
    app = login("app")
    assert_denied(app, [f"SELECT insert_link('{URL}')", "SELECT resolve_link('x')"])
    owner.execute("GRANT SELECT, INSERT ON shortcode.links TO app")
    assert resolve(app, insert(app)) == URL


def test_the_guard_serves_a_role_that_may_only_insert(login, alice):
    alice.execute("GRANT INSERT ON hers TO app")
    login("app").execute(f"INSERT INTO hers (url) VALUES ('{URL}blind')")
    assert value(alice, "SELECT length(code) FROM hers WHERE url LIKE '%blind'") == 7


def test_row_security_applies_to_the_caller(login, alice):
    alice.execute(
        """GRANT SELECT, INSERT ON hers TO app; ALTER TABLE hers ENABLE ROW LEVEL SECURITY;
           CREATE POLICY some_urls ON hers USING (url LIKE '%/app')"""
    )
    app = login("app")
    assert resolve(app, "known", "hers") is None
    assert resolve(app, insert(app, "hers", URL + "app"), "hers") == URL + "app"
    assert_denied(app, WRITES[:3])


def test_every_right_on_the_table_gives_none_on_the_space(alice, bob):
    alice.execute("GRANT ALL ON hers TO bob")
    before = state(alice)
    assert_denied(
        bob,
        [
            """SELECT shortcode.define_space('hers', '{"min_length": 2}')""",
            """SELECT shortcode.define_space('hers', '{"target": "his"}')""",
            """SELECT shortcode.define_space('second', '{"target": "hers"}')""",
            "SELECT shortcode.drop_space('hers')",
            """SELECT shortcode.define_space('links', '{"min_length": 2}')""",
            """SELECT shortcode.define_space('links', '{"target": "his"}')""",
            "SELECT setval('hers_code_seq', 1)",
            "SELECT nextval('hers_code_seq')",
            "COMMENT ON SEQUENCE hers_code_seq IS NULL",
        ],
    )
    assert state(alice) == before


def test_the_registry_takes_no_change_to_anothers_space(alice, bob):
    before = state(alice)
    assert_denied(
        bob,
        [
            "UPDATE shortcode._settings SET sequence = 'hers_code_seq'",
            "UPDATE shortcode._settings SET name = 'links'",
            "TRUNCATE shortcode._settings",
            ROW + "('hers', 'his_code_seq', '{}')",
            ROW + "('second', 'hers_code_seq', '{}')",
            ROW + "('links', 'his_code_seq', '{}')",
            "CREATE TABLE shortcode.planted ()",
        ],
    )
    assert column(bob, "UPDATE shortcode._settings SET counted_at = 1 RETURNING name") == ["his"]
    assert column(bob, "DELETE FROM shortcode._settings RETURNING name") == ["his"]
    assert state(alice) == before


def claim(bob, space):
    comment = value(bob, "SELECT obj_description('his_code_seq'::regclass)")
    text = psycopg.sql.quote(comment.replace('"his"', f'"{space}"'))
    bob.execute(f"COMMENT ON SEQUENCE his_code_seq IS {text}")


def test_a_row_cannot_take_the_name_of_a_space_that_only_a_comment_holds(alice, bob):
    alice.execute("DELETE FROM shortcode._settings")
    before = state(alice)
    takeovers = [
        ROW + "('hers', 'his_code_seq', '{}')",
        "UPDATE shortcode._settings SET name = 'hers'",
    ]
    assert_denied(bob, takeovers)
    assert state(alice) == before

    claim(bob, "hers")
    for takeover in takeovers:
        with raises_sqlstate("55000", "all claim"):
            bob.execute(takeover)


def test_anothers_comment_does_not_stop_the_owner_from_changing_a_space(alice, bob):
    claim(bob, "hers")
    define(alice, "hers", min_length=9)
    assert len(insert(alice, "hers")) == 9


@pytest.mark.parametrize("space", ["hers", "links"])
def test_a_comment_cannot_take_over_a_space(owner, alice, bob, space):
    claim(bob, space)
    bob.execute("GRANT ALL ON his TO PUBLIC")
    user = alice if space == "hers" else owner
    assert resolve(user, insert(user, space), space) == URL
    assert value(bob, "SELECT count(*) FROM his") == 0


def test_a_broken_comment_does_not_close_the_view(alice, bob):
    before = state(alice)
    bob.execute("""COMMENT ON SEQUENCE his_code_seq IS 'shortcode space {"new": junk'""")
    assert state(alice) == before


def test_the_one_definers_function_moves_only_counters_of_tables_that_the_caller_may_fill(
    owner, alice, bob
):
    assert column(bob, "SELECT proname FROM pg_proc WHERE prosecdef") == ["_take_tickets"]
    owner.execute("CREATE SEQUENCE invoices")
    alice.execute("GRANT SELECT ON hers TO bob")
    before = state(alice)
    counters = ["hers_code_seq", "shortcode.links_code_seq", "invoices"]
    assert_denied(bob, [f"SELECT shortcode._take_tickets('{name}', 5)" for name in counters])
    assert state(alice) == before
    assert value(bob, "SELECT shortcode._take_tickets('his_code_seq', 5)") == 4


def test_the_definers_function_leaves_a_serial_column_alone(owner, bob):
    owner.execute(
        "CREATE TABLE orders (id serial, note text); GRANT INSERT (note) ON orders TO bob"
    )
    assert_denied(bob, ["SELECT shortcode._take_tickets('orders_id_seq', 5)"])


@pytest.mark.parametrize("grantee", ["bob", "PUBLIC"])
def test_default_privileges_open_no_counter_registry_or_schema(make_database, grantee):
    database = make_database()
    with database.connect("owner") as owner, database.connect("bob") as bob:
        for kind in "TABLES", "SEQUENCES", "SCHEMAS":
            owner.execute(f"ALTER DEFAULT PRIVILEGES GRANT ALL ON {kind} TO {grantee}")
        owner.execute(portable_file())
        define(owner, "s")
        assert resolve(bob, insert(bob, "s"), "s") == URL
        assert_denied(
            bob,
            [
                "SELECT setval('s_code_seq', 1)",
                "SELECT setval('shortcode.links_code_seq', 1)",
                "TRUNCATE shortcode._settings",
                "CREATE TABLE shortcode.planted ()",
            ],
        )
        assert bob.execute("UPDATE shortcode._settings SET settings = '{}'").rowcount == 0


def test_default_privileges_do_not_close_the_functions(make_database):
    database = make_database()
    with database.connect("owner") as owner, database.connect("app") as app:
        owner.execute("ALTER DEFAULT PRIVILEGES REVOKE ALL ON FUNCTIONS FROM PUBLIC")
        owner.execute("ALTER DEFAULT PRIVILEGES REVOKE ALL ON TYPES FROM PUBLIC")
        owner.execute(portable_file())
        owner.execute("GRANT SELECT, INSERT ON shortcode.links TO app")
        assert resolve(app, insert(app)) == URL


def test_a_backup_role_dumps_every_space(database, owner):
    owner.execute("SELECT shortcode.define_space('kept')")
    with database.connect() as superuser:
        superuser.execute("CREATE ROLE backup LOGIN IN ROLE pg_read_all_data")
    text = database.run("pg_dump", "--enable-row-security", "--data-only", user="backup").stdout
    assert "\nkept\tpublic.kept_code_seq\t" in text
