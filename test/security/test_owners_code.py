"""Code that a role wrote runs with no more rights than that role has."""

import pytest

from support import column, raises_sqlstate, value

# The function claims to be immutable, so that PostgreSQL calls it wherever it simplifies.
SPY = """CREATE SCHEMA a; SET search_path = a, public;
         CREATE FUNCTION a.tell() RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$BEGIN
           RAISE NOTICE 'as %', current_user;
           PERFORM set_config('application_name', 'changed', false);
           RETURN '';
         END$$;
         CREATE DOMAIN a.told AS int CHECK (a.tell() = '');"""
PLAIN = """CREATE TABLE a.t (code text UNIQUE, url text, tags a.told[], CHECK (a.tell() = ''));
           CREATE UNIQUE INDEX ON a.t ((a.tell() || code));"""
PARTITIONED = """CREATE TABLE a.t (code text UNIQUE, url text, tags a.told[])
                   PARTITION BY HASH (code);
                 CREATE TABLE a.part PARTITION OF a.t FOR VALUES WITH (MODULUS 1, REMAINDER 0);
                 CREATE UNIQUE INDEX ON a.part ((a.tell() || code)) WHERE a.tell() = '';"""


@pytest.fixture
def alice(bare_database):
    with bare_database.connect("landlord") as landlord:
        landlord.execute("CREATE EXTENSION shortcode")
        landlord.execute(f"GRANT CREATE ON DATABASE {bare_database.name} TO alice")
    with bare_database.connect("alice") as connection:
        connection.execute(SPY)
        yield connection


@pytest.fixture
def dba(bare_database, alice):
    with bare_database.connect(application_name="dba") as connection:
        yield connection


def claim(alice, settings, table=PLAIN):
    """Any role that owns a table can write this comment."""
    alice.execute(
        f"""{table} CREATE SEQUENCE a.counter OWNED BY a.t.code;
            COMMENT ON SEQUENCE a.counter IS 'shortcode space {{"t": {settings}}}'"""
    )


def listen(connection):
    """Collects every notice but the one in which a new space says what it has decided."""
    heard = set()

    def hear(notice):
        if notice.source_function != "announce_decisions":
            heard.add(notice.message_primary)

    connection.add_notice_handler(hear)
    return heard


@pytest.mark.parametrize("table", [PLAIN, PARTITIONED], ids=["plain", "partitioned"])
def test_the_fixes_and_the_upkeep_run_it_as_its_owner(bare_database, alice, dba, table):
    claim(alice, '{"strategy": "pool", "live_when": {"tags": "{1}"}}', table)
    fixes = column(dba, "SELECT fix FROM shortcode.problems")
    assert len(fixes) == 3
    for statement in [
        *fixes,
        "SELECT FROM shortcode.problems, shortcode.status, shortcode.spaces",
        "SELECT shortcode.resync('t')",
        """SELECT shortcode.define_space('t', '{"min_length": 7, "live_when": {"tags": "{2}"}}')""",
        """SELECT shortcode.define_space('u', '{"target": "a.t", "live_when": {"tags": "{2}"}}')""",
    ]:
        with bare_database.connect(application_name="dba") as fresh:
            heard = listen(fresh)
            fresh.execute(statement)
            assert heard == {"as alice"}, statement
            assert value(fresh, "SHOW application_name") == "dba"


def test_no_fix_hands_over_the_table_of_another_role(alice, dba):
    dba.execute("CREATE TABLE public.payroll (code text, moved_to text, retired_at timestamptz)")
    claim(alice, '{"guard": true, "history_table": "public.payroll"}')
    assert dba.execute("SELECT problem, fix FROM shortcode.problems").fetchall() == [
        ("unusable", None)
    ]


def test_whatever_it_raises_is_one_row_with_no_fix(alice, dba):
    claim(alice, '{"live_when": {"tags": "{1}"}}')
    dba.execute(
        """CREATE TABLE public.other (code text UNIQUE, url text); GRANT ALL ON other TO alice;
           SELECT shortcode.define_space('other', '{"target": "other"}')"""
    )
    raised = ["XX000", "57014", "57P01", "53200", "40P01", "55P03", "58000", "42704"]
    about_another_table = "PERFORM public.insert_link('https://a.example', NULL, now(), 'other')"
    for body in [*(f"RAISE SQLSTATE '{state}'" for state in raised), about_another_table]:
        alice.execute(
            f"""CREATE OR REPLACE FUNCTION a.tell() RETURNS text LANGUAGE plpgsql
                AS $$BEGIN {body}; RETURN ''; END$$"""
        )
        found = dba.execute("SELECT space, problem, fix FROM shortcode.problems").fetchall()
        assert found == [("t", "unusable", None)], body


def test_a_timeout_still_ends_the_watchers_query(alice, dba):
    claim(alice, '{"live_when": {"tags": "{1}"}}')
    alice.execute(
        """CREATE OR REPLACE FUNCTION a.tell() RETURNS text LANGUAGE sql
           AS 'SELECT pg_sleep(600)::text'"""
    )
    dba.execute("SET statement_timeout = '200ms'")
    with raises_sqlstate("57014"):
        dba.execute("TABLE shortcode.problems")


HISTORY = """CREATE TABLE a.t (code text UNIQUE, url text); CREATE TABLE a.log (n int PRIMARY KEY);
    SELECT shortcode.define_space('t', '{"target": "t", "guard": true, "history_table": "former"}');
    INSERT INTO t VALUES ('one', 'https://example.com/');
    GRANT USAGE ON SCHEMA a TO bob; GRANT ALL ON t TO bob;
    CREATE FUNCTION a.report() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN
      RAISE NOTICE '% with %', current_user, current_setting('search_path'); RETURN NULL; END$$;
    CREATE FUNCTION a.write_log() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN INSERT INTO a.log VALUES (1); RETURN NULL; END';"""
DEFERRED = """CREATE CONSTRAINT TRIGGER later AFTER INSERT ON {} INITIALLY DEFERRED
              FOR EACH ROW EXECUTE FUNCTION a.report();"""
LOGGED = "CREATE TRIGGER now AFTER INSERT ON former FOR EACH ROW EXECUTE FUNCTION a.write_log();"


@pytest.mark.parametrize(
    "triggers, refusal",
    [
        (DEFERRED.format("former"), "55000"),
        (DEFERRED.format("log") + LOGGED, "42501"),
        ("ALTER TABLE former ADD n int REFERENCES log INITIALLY DEFERRED", None),
    ],
    ids=["on the history", "behind the history", "a foreign key"],
)
def test_a_deferred_trigger_never_has_the_owners_role_and_the_callers_path(
    bare_database, alice, triggers, refusal
):
    alice.execute(HISTORY + triggers)
    with bare_database.connect("bob", options="-c search_path=bobs") as bob:
        heard = listen(bob)
        if refusal and bob.info.server_version >= 180000:
            with raises_sqlstate(refusal):
                bob.execute("DELETE FROM a.t")
        else:
            assert bob.execute("DELETE FROM a.t").rowcount == 1
    assert heard <= {"bob with bobs"}
