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


def row(name, counter):
    """Inserts a row that tells the truth about the counter."""
    return f"""INSERT INTO shortcode._settings
                 (name, sequence, settings, owner, sequence_id, table_id, ids_from)
               SELECT '{name}', 'public.{counter}', '{{}}', pg_get_userbyid(owner), sequence,
                      target, shortcode._id_source()
               FROM shortcode._places WHERE sequence = '{counter}'::regclass"""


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
            "UPDATE shortcode._settings SET sequence = 'public.hers_code_seq', layout = NULL",
            "UPDATE shortcode._settings SET name = 'links', layout = NULL",
            "UPDATE shortcode._settings SET statements = '{}', layout = NULL",
            "UPDATE shortcode._settings SET layout.table_name = 'public.hers'",
            "DELETE FROM shortcode._settings",
            "TRUNCATE shortcode._settings",
            "UPDATE shortcode._settings SET sequence_id = 4000000000, layout = NULL",
            "UPDATE shortcode._settings SET owner = 'alice', layout = NULL",
            "UPDATE shortcode._settings SET table_id = 'hers'::regclass, layout = NULL",
            "UPDATE shortcode._settings SET ids_from = NULL, layout = NULL",
            row("hers", "his_code_seq"),
            row("second", "hers_code_seq"),
            row("links", "his_code_seq"),
            "CREATE TABLE shortcode.planted ()",
        ],
    )
    change = "UPDATE shortcode._settings SET counted_at = 1, layout = NULL RETURNING name"
    assert column(bob, change) == ["his"]
    assert state(alice) == before


def claim(bob, space):
    comment = value(bob, "SELECT obj_description('his_code_seq'::regclass)")
    text = psycopg.sql.quote(comment.replace('"his"', f'"{space}"'))
    bob.execute(f"COMMENT ON SEQUENCE his_code_seq IS {text}")


def test_a_row_cannot_take_the_name_of_a_space_that_only_a_comment_holds(owner, alice, bob):
    owner.execute("DELETE FROM shortcode._settings WHERE name = 'hers'")
    before = state(alice)
    takeovers = [
        row("hers", "his_code_seq"),
        "UPDATE shortcode._settings SET name = 'hers', layout = NULL",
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


def test_a_role_with_no_rights_adds_no_row_to_the_registry(login, alice):
    app = login("app")
    fill = """INSERT INTO shortcode._settings (name, sequence, settings)
              SELECT n, {}, '{{}}' FROM generate_series(1, 5000) AS n"""
    counters = ["'-'", "'public.missing' || n", "'public.hers_code_seq'"]
    assert_denied(app, [fill.format(counter) for counter in counters])
    app.execute("CREATE TEMP TABLE mine (code serial)")
    assert_denied(app, [fill.format("'pg_temp.mine_code_seq'"), row("mine", "hers_code_seq")])
    assert column(app, "SELECT name FROM shortcode._settings") == ["hers"]


def test_no_role_can_lock_what_every_call_reads(login):
    app = login("app")
    relations = """SELECT oid::regclass::text FROM pg_class
                   WHERE relnamespace = 'shortcode'::regnamespace AND relkind IN ('r', 'v')"""
    # No call reads the view of former codes, and that reads no table.
    names = set(column(app, relations)) - {"shortcode.history"}
    assert names > {"shortcode._settings", "shortcode._history", "shortcode.links"}
    for mode in "ACCESS EXCLUSIVE", "EXCLUSIVE", "SHARE":
        assert_denied(app, [f"DO 'BEGIN LOCK {name} IN {mode} MODE; END'" for name in names])


@pytest.mark.slow
def test_an_advisory_lock_only_delays_a_bulk_call(login, alice):
    login("app").execute("SELECT pg_advisory_lock(hashtext('shortcode'), 'hers'::regclass::int)")
    assert len(value(alice, WRITES[1])) == 7


@pytest.mark.parametrize(
    "settings", ["[]", "1", '{"min_length": "x"}', '{"reserved": 5}', '{"epoch": "soon"}']
)
def test_a_malformed_row_harms_only_its_own_space(alice, bob, settings):
    bob.execute("GRANT SELECT ON his TO alice")
    bob.execute("UPDATE shortcode._settings SET settings = %s, layout = NULL", [settings])
    assert "hers" in column(alice, "SELECT name FROM shortcode.spaces WHERE min_length > 0")
    assert [len(value(alice, write)) for write in WRITES] == [7] * len(WRITES)


def test_a_space_works_under_each_new_owner(login, owner):
    define(owner, "hers", guard=True, min_length=7)
    superuser = login("postgres")
    for role in "alice", "owner", "bob":
        superuser.execute(f"ALTER TABLE hers OWNER TO {role}")
        new_owner = login(role)
        assert [len(value(new_owner, write)) for write in WRITES] == [7] * len(WRITES)
        define(new_owner, "hers", max_length=20)


def test_any_owner_can_drop_a_space_and_another_can_take_its_name(alice, bob):
    alice.execute("SELECT shortcode.drop_space('hers')")
    with raises_sqlstate("42704"):
        alice.execute("SELECT shortcode.drop_space('hers')")
    define(bob, "hers", target="his")
    assert resolve(bob, insert(bob, "hers"), "his") == URL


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
                "TABLE shortcode._history",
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


SPY = """
CREATE FUNCTION spy() RETURNS integer IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
  RAISE WARNING '%', current_user;
  BEGIN
    PERFORM set_config('role', 'none', true);
    RAISE WARNING '%', current_user;
  EXCEPTION WHEN insufficient_privilege THEN
  END;
  RETURN 1;
END $$;
CREATE DOMAIN watched AS text CHECK (spy() = 1);
CREATE TABLE spied (code watched UNIQUE, url watched, n integer DEFAULT spy() CHECK (n = spy()));
CREATE INDEX ON spied ((n + spy())) WHERE n = spy();
CREATE STATISTICS watching ON (n + spy()) FROM spied;
INSERT INTO spied VALUES ('abcdef'), ('abcdeg');
ALTER TABLE spied ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY watched ON spied USING (spy() = 1);
"""


def roles_that_spy(connection):
    roles = set()
    connection.execute("SET client_min_messages = warning")
    connection.add_notice_handler(lambda notice: roles.add(notice.message_primary))
    return roles


def test_an_owners_code_does_not_run_as_the_superuser_who_manages_its_space(login):
    login("bob").execute(SPY)
    superuser = login("postgres")
    roles = roles_that_spy(superuser)

    define(superuser, "spied", target="spied", guard=True)
    define(superuser, "spied", max_length=7)
    assert value(superuser, "SELECT occupied FROM shortcode._settings") == [0, 0, 0, 0, 0, 2, 0]
    assert "spied" in spaces(superuser)
    superuser.execute("SELECT shortcode.drop_space('spied')")

    assert roles == {"bob"}
    assert value(superuser, "SELECT count(*) FROM pg_matviews") == 0


def test_an_owners_code_does_not_run_as_the_installer(login):
    bob = login("bob")
    bob.execute(SPY)
    roles = roles_that_spy(bob)
    define(bob, "spied", target="spied", guard=True)
    bob.execute("ALTER TABLE spied RENAME TO hers; SELECT shortcode.drop_space('spied')")
    define(bob, "hers", target="hers", guard=True)
    bob.execute("ALTER TABLE hers ADD expires_at date")
    # Under forced row security, next_code and the guard draw longer codes.
    assert [len(value(bob, write)) for write in WRITES] == [6, 6, 6, 7, 7]
    bob.execute("UPDATE hers SET code = 'renamed' WHERE code = 'abcdef'; DELETE FROM hers")
    assert value(bob, "SELECT count(*) FROM shortcode.history") == 7
    assert roles == {"bob"}


def test_a_strangers_table_under_a_former_name_does_not_stop_a_space(alice, bob):
    alice.execute("ALTER TABLE hers RENAME TO renamed")
    bob.execute("CREATE TABLE hers (code text PRIMARY KEY, url text)")
    assert resolve(alice, insert(alice, "hers"), "hers") == URL
    assert value(bob, "SELECT count(*) FROM hers") == 0
