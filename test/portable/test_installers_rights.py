"""The functions that have the installer's rights serve no stranger, and run no user's code."""

import pytest
from hosting import URL, define, insert

from support import column, raises_sqlstate, value

# The arguments that follow the caller and the space.
DEFINERS = {
    "_count_former": "",
    "_edit_history": ", NULL",
    "_find_former": ", '', '{gone}'",
    "_free_code_as_owner": ", NULL",
    "_history_of": "",
    "_propose": ", NULL",
    "_remember": "",
    "_take_tickets": ", 5",
}
TRIGGER = "CREATE TRIGGER planted {} ON mine {} EXECUTE FUNCTION shortcode._keep_history('{}')"

# It fails for every role but its owner.
TRAP = """CREATE FUNCTION trap({}) RETURNS {} IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
            ASSERT current_user = 'bob', 'ran as ' || current_user;
            RETURN {};
          END $$"""


def call(function, space, caller="shortcode._me()"):
    space = f"shortcode._recall('{space}')" if function == "_propose" else f"'{space}'"
    return f"SELECT * FROM shortcode.{function}({caller}, {space}{DEFINERS[function]})"


def state(superuser):
    query = """SELECT ARRAY(SELECT s::text FROM shortcode._settings s ORDER BY 1)
                   || ARRAY(SELECT h::text FROM shortcode._history h ORDER BY 1)
                   || ARRAY(SELECT s::text FROM pg_sequences s ORDER BY 1)"""
    return value(superuser, query)


@pytest.fixture
def superuser(login, owner):
    """Alice's space and the built-in one each have the former code "gone"."""
    alice = login("alice")
    define(alice, "hers")
    for role, space, table in (alice, "hers", "hers"), (owner, "links", "shortcode.links"):
        role.execute(f"SELECT insert_link('{URL}', 'gone', space => '{space}')")
        role.execute(f"DELETE FROM {table}")
        insert(role, space)
    return login("postgres")


def test_each_one_refuses_a_role_with_no_rights(login, superuser):
    app, before = login("app"), state(superuser)
    definers = column(app, "SELECT proname FROM pg_proc WHERE prosecdef")
    assert sorted(definers) == sorted([*DEFINERS, "_keep_history"])
    for space in "hers", "links":
        for function in DEFINERS:
            for caller in "shortcode._me()", "NULL":
                with raises_sqlstate("42501"):
                    app.execute(call(function, space, caller))
    assert column(app, "TABLE shortcode.history") == []
    assert app.execute("DELETE FROM shortcode.history").rowcount == 0
    with raises_sqlstate("42501"):
        app.execute("TABLE shortcode._history")
    assert state(superuser) == before


def test_the_historys_trigger_serves_no_other_table(login, superuser):
    app, before = login("app"), state(superuser)
    for space, sqlstate in ("hers", "55000"), ("links", "42704"):
        for events, each, write in [
            ("AFTER DELETE", "FOR EACH ROW", "DELETE FROM mine"),
            ("AFTER TRUNCATE", "", "TRUNCATE mine"),
        ]:
            with raises_sqlstate(sqlstate):
                app.execute(
                    f"""CREATE TEMP TABLE mine AS SELECT 'wanted' AS code;
                        {TRIGGER.format(events, each, space)}; {write}"""
                )
    assert state(superuser) == before


def test_rights_on_the_table_reach_only_so_far(login, superuser):
    bob = login("bob")
    superuser.execute("GRANT SELECT ON hers TO bob")
    allowed = {"_count_former", "_find_former"}
    for _ in "reads", "does all":
        for function in DEFINERS:
            if function in allowed:
                assert bob.execute(call(function, "hers")).rowcount == 1
            else:
                with raises_sqlstate("42501"):
                    bob.execute(call(function, "hers"))
        superuser.execute("GRANT ALL ON hers TO bob")
        allowed = DEFINERS.keys() - {"_history_of", "_edit_history"}


def test_a_space_that_the_caller_describes_moves_no_other_counter(login, superuser):
    bob = login("bob")
    define(bob, "his")
    hers = "SELECT last_value FROM hers_code_seq"
    before = value(superuser, hers)
    posing = """SELECT shortcode._propose(shortcode._me(),
                         jsonb_populate_record(shortcode._recall('his'), %s), NULL)"""
    assert len(value(bob, posing, ['{"sequence": "hers_code_seq"}'])) == 6
    with raises_sqlstate("42501"):
        bob.execute(posing, ['{"name": "hers"}'])
    assert value(superuser, hers) == before


def test_a_caller_that_was_kept_is_refused(login, superuser):
    superuser.execute("CREATE TABLE kept AS SELECT shortcode._me() AS me; GRANT ALL ON kept TO app")
    app, before = login("app"), state(superuser)
    for function in DEFINERS:
        with raises_sqlstate("42501"):
            app.execute(call(function, "hers", "(SELECT me FROM kept)"))
    assert state(superuser) == before


def test_a_caller_cannot_be_forged(login, superuser):
    app, before = login("app"), state(superuser)
    forged = "timestamptz_send(statement_timestamp()) || 'alice'"
    with raises_sqlstate("23514"):
        app.execute(call("_edit_history", "hers", f"({forged})::shortcode._caller"))
    # ALTER TYPE would not check the values that variables hold.
    app.execute("CREATE TYPE pg_temp.box AS (caller bytea)")
    with raises_sqlstate("42501"):
        app.execute(
            f"""DO $$ DECLARE boxes pg_temp.box[] := ARRAY[ROW({forged})]; BEGIN
                  ALTER TYPE pg_temp.box ALTER ATTRIBUTE caller TYPE shortcode._caller;
                  PERFORM shortcode._edit_history((boxes[1]).caller, 'hers', NULL);
                END $$"""
        )
    assert state(superuser) == before


def test_a_cast_to_an_enum_is_not_run(login):
    bob = login("bob")
    bob.execute(
        f"""CREATE TYPE state AS ENUM ('on', 'off'); {TRAP.format("text", "state", "'on'")};
            CREATE CAST (text AS state) WITH FUNCTION trap;
            CREATE TABLE t (code text, url text, state state DEFAULT 'on');
            CREATE UNIQUE INDEX ON t (code) WHERE state = 'on'"""
    )
    define(bob, "t", target="t", live_when={"state": "on"})
    assert len(insert(bob, "t")) == 6


def test_a_lost_scope_column_is_not_taken_for_a_function(login):
    bob = login("bob")
    bob.execute(
        f"""CREATE TYPE state AS ENUM ('on'); {TRAP.format("state", "json", "'1'")};
            CREATE CAST (state AS json) WITH FUNCTION trap;
            CREATE TABLE t (to_json text, code text, url text, state state,
                            PRIMARY KEY (to_json, code))"""
    )
    define(bob, "t", target="t", scope_column="to_json", history="retire")
    bob.execute(f"INSERT INTO t VALUES ('north', 'mine', '{URL}', 'on')")
    bob.execute("ALTER TABLE t RENAME to_json TO site")
    with raises_sqlstate("42703"):
        bob.execute("DELETE FROM t")


def test_the_names_of_columns_stay_names_in_the_condition_of_an_index(login):
    """The text of the test "code IS NOT NULL" starts in a string here, and ends in a name."""
    bob = login("bob")
    code, other = "'::text) OR (", " IS NOT NULL)') OR public.trap())))FROM(SELECT''kind)a--"
    bob.execute(
        f"""{TRAP.format("", "boolean", "true")};
            CREATE TABLE t ("{code}" text, url text, kind text, "{other}" text);
            CREATE UNIQUE INDEX ON t ("{code}") WHERE kind = '("' OR "{other}" = ''"""
    )
    bob.execute(f'CREATE UNIQUE INDEX whole ON t ("{code}")')
    define(bob, "t", target="t", code_column=code, live_when={"kind": "a"})
    bob.execute("DROP INDEX whole")
    assert value(bob, "SELECT shortcode._remember(shortcode._me(), 't')")
    with raises_sqlstate("55000"):
        bob.execute("SELECT shortcode.lookup('a', 't')")


def test_the_installer_does_not_probe_another_roles_partition(login, owner):
    owner.execute(
        """CREATE TABLE t (site int, code text, url text, PRIMARY KEY (site, code))
             PARTITION BY LIST (site);
           CREATE TABLE his PARTITION OF t DEFAULT; GRANT INSERT ON t TO bob"""
    )
    define(owner, "t", target="t", scope_column="site")
    login("postgres").execute("ALTER TABLE his OWNER TO bob")
    bob = login("bob")
    bob.execute(f"{TRAP.format('', 'integer', '1')}; CREATE INDEX ON his ((site + trap()))")
    asking = "SELECT shortcode._free_code_as_owner(shortcode._me(), 't', '1')"
    assert value(login("bob"), asking) is None
    assert bob.execute(f"INSERT INTO t (site, url) VALUES (1, '{URL}')").rowcount == 1


def test_a_role_without_the_right_trigger_cannot_vouch_for_its_rows(login, superuser):
    add = "INSERT INTO hers (code, url) VALUES ({}, {})"
    login("alice").execute(
        f"""GRANT SELECT, INSERT ON hers TO app;
            CREATE FUNCTION add(text, text) RETURNS void LANGUAGE sql SECURITY DEFINER
              AS '{add.format("$1", "$2")}'"""
    )
    app = login("app")
    app.execute("SET shortcode_portable.checked = '1 hers'")
    for write in add.format("%s", "%s"), "SELECT add(%s, %s)":
        for sqlstate, code, url in ("22023", "fine", "javascript:1"), ("23505", "gone", URL):
            with raises_sqlstate(sqlstate):
                app.execute(write, [code, url])
