"""The history, lookup and backfill give a role just what the space's table gives it."""

import pytest
from psycopg import sql

from calls import define_space, new_name
from support import column, decoys, raises_sqlstate, value

URL = "https://example.com/"
UNKNOWN = ("unknown", None, None)


def make_space(owner, **settings):
    """Its history is the table of its name and "_former". Each role has a row that was renamed."""
    space = new_name()
    owner.execute(
        f"""CREATE TABLE {space} (code shortcode UNIQUE, url text, holder name DEFAULT user);
            INSERT INTO {space} VALUES ('alice-1', '{URL}', 'alice'), ('bob-1', '{URL}', 'bob')"""
    )
    settings = {"target": space, "guard": True, "history_table": f"{space}_former", **settings}
    define_space(owner, space, **settings)
    owner.execute(f"UPDATE {space} SET code = holder || '-2'")
    return space


def add_uncoded_rows(owner, space):
    owner.execute(
        f"""ALTER TABLE {space} DISABLE TRIGGER USER;
            INSERT INTO {space} SELECT NULL, '{URL}', holder
            FROM generate_series(1, 9), unnest(ARRAY['alice', 'bob']) AS holder;
            ALTER TABLE {space} ENABLE TRIGGER USER"""
    )


def lookup(connection, typed, space, scope=None):
    query = "SELECT * FROM shortcode.lookup(%s, %s, %s)"
    return connection.execute(query, [typed, space, scope]).fetchone()


def assert_taken(connection, code, space):
    with raises_sqlstate("23505"):
        connection.execute("SELECT insert_link(%s, %s, space => %s)", [URL, code, space])
    with raises_sqlstate("23505"):
        connection.execute(f"INSERT INTO {space} VALUES (%s, %s)", [code, URL])


@pytest.fixture(params=["on", "off"], ids="fast path {}".format)
def bob(request, login):
    bob = login("bob")
    bob.execute(f"SET shortcode.fast_path = {request.param}")
    return bob


def test_a_role_needs_no_rights_on_the_history_and_gets_none(login, bob):
    space = make_space(alice := login("alice"))
    alice.execute(f"GRANT SELECT, INSERT, UPDATE, DELETE, TRUNCATE ON {space} TO bob")
    assert_taken(bob, "bob-1", space)
    bob.execute(f"UPDATE {space} SET code = 'bob-3' WHERE holder = 'bob'")
    assert lookup(bob, "bob-1", space) == ("live", "bob-3", URL)
    bob.execute(f"UPDATE {space} SET code = 'bob-1' WHERE holder = 'bob'")
    bob.execute(f"DELETE FROM {space} WHERE holder = 'bob'; TRUNCATE {space}")
    assert lookup(bob, "bob-3", space) == ("retired", "bob-3", None)
    assert lookup(bob, "alice-1", space) == ("retired", "alice-1", None)
    for statement in "SELECT FROM", "DELETE FROM":
        with raises_sqlstate("42501"):
            bob.execute(f"{statement} {space}_former")


def test_rights_on_the_history_open_no_lookup(login, bob):
    space = make_space(alice := login("alice"))
    alice.execute(f"GRANT ALL ON {space}_former TO bob; DELETE FROM {space}")
    with raises_sqlstate("42501"):
        lookup(bob, "bob-1", space)


@pytest.mark.parametrize("forced", [False, True], ids=["enabled", "forced"])
def test_row_security_on_the_table_decides_for_former_codes(login, bob, forced):
    space = make_space(alice := login("alice"))
    alice.execute(
        f"""GRANT ALL ON {space} TO bob;
            CREATE POLICY own ON {space} USING (holder = current_user);
            ALTER TABLE {space} ENABLE ROW LEVEL SECURITY,
              {"" if forced else "NO"} FORCE ROW LEVEL SECURITY"""
    )
    assert lookup(bob, "bob-1", space) == ("live", "bob-2", URL)
    assert lookup(bob, "alice-1", space) == lookup(bob, "alice-2", space) == UNKNOWN
    assert value(bob, "SELECT shortcode.find_code('alice-1', %s)", [space]) is None
    assert value(bob, "SELECT resolve_link('alice-1', %s)", [space]) is None
    assert lookup(alice, "bob-1", space) == (UNKNOWN if forced else ("live", "bob-2", URL))
    assert_taken(bob, "alice-1", space)
    with raises_sqlstate("23505"):
        bob.execute(f"UPDATE {space} SET code = 'alice-1'")


@pytest.mark.parametrize("forced", [False, True], ids=["enabled", "forced"])
def test_row_security_on_the_history_hides_nothing_from_the_space(login, bob, forced):
    space = make_space(alice := login("alice"))
    alice.execute(
        f"""GRANT ALL ON {space} TO bob;
            ALTER TABLE {space}_former ENABLE ROW LEVEL SECURITY,
              {"" if forced else "NO"} FORCE ROW LEVEL SECURITY"""
    )
    assert_taken(bob, "bob-1", space)
    bob.execute(f"UPDATE {space} SET code = 'bob-3' WHERE holder = 'bob'")
    assert lookup(bob, "bob-1", space) == lookup(bob, "bob-2", space) == ("live", "bob-3", URL)


def test_another_roles_table_cannot_be_the_history(login):
    alice, bob = login("alice"), login("bob")
    theirs, own = make_space(alice), make_space(bob)
    alice.execute(f"CREATE TABLE {theirs}_spare (LIKE {theirs}_former INCLUDING ALL)")
    with raises_sqlstate("55000", match="owner"):
        define_space(bob, own, history_table=f"{theirs}_spare")

    # A name that was good when the space was defined can later come to mean another's table.
    bob.execute(f"DROP TABLE {own}_former")
    alice.execute(f"ALTER TABLE {theirs}_spare RENAME TO {own}_former")
    alice.execute(f"INSERT INTO {own}_former VALUES ('secret', NULL, now())")
    with raises_sqlstate("55000", match="owner"):
        bob.execute(f"DELETE FROM {own}")
    assert lookup(bob, "secret", own) == UNKNOWN
    assert column(alice, f"SELECT code::text FROM {own}_former") == ["secret"]


def test_the_hint_mends_a_table_that_has_changed_hands(login):
    superuser, bob = login("postgres"), login("bob")
    space = make_space(login("alice"))
    assert lookup(superuser, "bob-1", space) == ("live", "bob-2", URL)
    superuser.execute(f"ALTER TABLE {space} OWNER TO bob")
    with raises_sqlstate("55000", match="one owner"):
        bob.execute(f"DELETE FROM {space}")
    superuser.execute(f"ALTER TABLE {space}_former OWNER TO bob")
    bob.execute(f"DELETE FROM {space}")
    assert lookup(superuser, "bob-1", space) == ("retired", "bob-1", None)


def test_a_history_that_a_superuser_makes_belongs_to_the_tables_owner(login):
    space = make_space(alice := login("alice"), history_table=None, history="none")
    define_space(login("postgres"), space, history_table=f"{space}_former")
    alice.execute(f"DELETE FROM {space}")
    assert value(alice, f"SELECT count(*) FROM {space}_former") == 2


def test_a_trigger_on_the_history_runs_as_its_owner_and_not_as_the_writer(login):
    space = make_space(alice := login("alice"))
    alice.execute(f"ALTER TABLE {space}_former ADD writer name DEFAULT current_user")
    superuser = login("postgres")
    superuser.execute(f"DELETE FROM {space}")
    assert column(alice, f"SELECT DISTINCT writer FROM {space}_former") == ["alice"]
    assert value(superuser, "SELECT current_user") == "postgres"


@pytest.mark.parametrize("code_type", ["public.shortcode", "varchar(30)"])
@pytest.mark.parametrize("fast_path", ["on", "off"])
def test_no_decoy_is_used(login, code_type, fast_path):
    connection = login("landlord")
    with connection.transaction(force_rollback=True):
        connection.execute(
            f"""CREATE TABLE kept (site varchar NOT NULL, code {code_type}, url varchar,
                                   state varchar, starts timestamptz, UNIQUE (site, code))
                  PARTITION BY LIST (site);
                CREATE TABLE kept_rest PARTITION OF kept DEFAULT;
                CREATE TABLE soft (code {code_type}, url varchar, state varchar);
                CREATE UNIQUE INDEX ON soft (code) WHERE state = 'on';
                INSERT INTO kept VALUES ('x', 'one', '{URL}', 'on'), ('x', NULL, '{URL}', 'on');
                INSERT INTO soft VALUES ('one', '{URL}', 'on'), (NULL, '{URL}', 'on');
                CREATE SCHEMA decoys"""
        )
        code, text = "public.shortcode", "pg_catalog.text"
        decoys.plant(
            connection,
            "decoys",
            functions=[f"unnest({code}[])", "unnest(pg_catalog.tid[])", f"octet_length({text})"],
            operands=[(code, code), (code, text), (text, code)]
            + [(f"pg_catalog.{name}",) * 2 for name in ("tid", "int4")],
            types=["shortcode", "tid"],
            relations=["kept", "soft", "former"],
        )
        connection.execute(
            f"SET search_path = decoys, pg_catalog, public; SET shortcode.fast_path = {fast_path}"
        )
        live = {"live_when": {"state": "on"}}
        define_space(connection, "soft", target="public.soft", **live)
        history = {"guard": True, "history_table": "former", "scope_column": "site"}
        define_space(
            connection, "kept", target="public.kept", starts_column="starts", **history, **live
        )

        for space in "kept", "soft":
            connection.execute("CALL shortcode.backfill(%s)", [space])
            assert value(connection, f"SELECT count(code) FROM public.{space}") == 2
        assert lookup(connection, "one", "soft") == ("live", "one", URL)
        rename = "UPDATE public.kept SET code = %s WHERE code::pg_catalog.text ~~ %s"
        for new, old in ("two", "one"), ("one", "two"), ("three", "one"):
            assert connection.execute(rename, [new, old]).rowcount == 1
        assert lookup(connection, "two", "kept", "x") == ("live", "three", URL)
        connection.execute("DELETE FROM public.kept; TRUNCATE public.kept")
        assert lookup(connection, "two", "kept", "x") == ("retired", "two", None)
        with raises_sqlstate(decoys.SPRUNG):
            connection.execute("TABLE former")


@pytest.mark.parametrize("odd", ['A "b"; --', "it's %s \\ $1", "größe.x"])
def test_odd_names(login, odd):
    connection = login("landlord")
    names = {
        part: sql.Identifier(f"{part} {odd}").as_string(connection)
        for part in ("schema", "table", "history", "code", "scope", "state", "start")
    }
    table = "{schema}.{table}".format(**names)
    with connection.transaction(force_rollback=True):
        connection.execute(
            """CREATE SCHEMA {schema};
               CREATE TABLE {schema}.{table} ({scope} text NOT NULL, {code} shortcode, url text,
                 {state} text, {start} timestamptz, UNIQUE ({scope}, {code}))""".format(
                **names
            )
        )
        rows = sql.SQL("({0}, 'one', {1}, {0}), ({0}, NULL, {1}, NULL)").format(odd, URL)
        connection.execute(f"INSERT INTO {table} VALUES {rows.as_string(connection)}")
        define_space(
            connection,
            space := new_name(),
            target=table,
            guard=True,
            history_table=names["history"],
            code_column=f"code {odd}",
            scope_column=f"scope {odd}",
            starts_column=f"start {odd}",
            live_when={f"state {odd}": odd},
        )
        connection.execute("CALL shortcode.backfill(%s)", [space])
        filled = value(
            connection, f"SELECT {names['code']} FROM {table} WHERE {names['state']} IS NULL"
        )
        assert lookup(connection, filled, space, odd) == ("disabled", filled, None)
        connection.execute(
            f"UPDATE {table} SET {names['code']} = 'two' WHERE {names['code']} = 'one'"
        )
        assert lookup(connection, "one", space, odd) == ("live", "two", URL)
        assert value(connection, "SELECT count(*) FROM {schema}.{history}".format(**names)) == 1


@pytest.mark.parametrize("grant", [None, "SELECT", "UPDATE", "SELECT, INSERT, DELETE"])
def test_backfill_is_denied_without_select_and_update(login, grant):
    space = make_space(alice := login("alice"))
    add_uncoded_rows(alice, space)
    if grant:
        alice.execute(f"GRANT {grant} ON {space} TO bob")
    with raises_sqlstate("42501"):
        login("bob").execute("CALL shortcode.backfill(%s)", [space])
    assert value(alice, f"SELECT count(code) FROM {space}") == 2


def test_backfill_needs_no_insert(login, bob):
    space = make_space(alice := login("alice"))
    add_uncoded_rows(alice, space)
    alice.execute(f"GRANT SELECT, UPDATE (code) ON {space} TO bob")
    bob.execute("CALL shortcode.backfill(%s)", [space])
    assert value(alice, f"SELECT count(code) FROM {space}") == 20


@pytest.mark.parametrize("visible", ["true", "holder = current_user"])
def test_backfill_fills_the_rows_that_its_caller_may_update_and_ends(login, bob, visible):
    space = make_space(alice := login("alice"))
    add_uncoded_rows(alice, space)
    alice.execute(
        f"""GRANT SELECT, UPDATE ON {space} TO bob;
            CREATE POLICY reading ON {space} FOR SELECT USING ({visible});
            CREATE POLICY writing ON {space} FOR UPDATE USING (holder = current_user);
            ALTER TABLE {space} ENABLE ROW LEVEL SECURITY"""
    )
    bob.execute("SET statement_timeout = '60s'")
    notices = []
    bob.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    bob.execute("CALL shortcode.backfill(%s, 4)", [space])
    assert "hidden from backfill by row security" in notices[-1]
    query = f"SELECT holder, count(code) FROM {space} GROUP BY holder"
    assert dict(alice.execute(query)) == {"alice": 1, "bob": 10}


@pytest.mark.parametrize(
    "trigger, arguments, sqlstate",
    [
        ("AFTER DELETE ON {} FOR EACH ROW", "'{}'", "55000"),
        ("AFTER TRUNCATE ON {}", "'{}'", "55000"),
        ("AFTER DELETE ON {} FOR EACH ROW", "'no such space'", "42704"),
        ("AFTER DELETE ON {} FOR EACH ROW", "", "39P01"),
        ("AFTER DELETE ON {} FOR EACH ROW", "'{}', 'more'", "39P01"),
        ("BEFORE DELETE ON {} FOR EACH ROW", "'{}'", "39P01"),
        ("AFTER DELETE ON {}", "'{}'", "39P01"),
    ],
)
def test_the_historys_trigger_is_an_error_in_the_wrong_place(login, trigger, arguments, sqlstate):
    alice, bob = login("alice"), login("bob")
    space, own = make_space(alice), new_name()
    alice.execute(f"GRANT SELECT ON {space} TO bob")
    bob.execute(
        f"""CREATE TABLE {own} AS TABLE {space};
            CREATE TRIGGER misplaced {trigger.format(own)}
              EXECUTE FUNCTION shortcode._keep_history({arguments.format(space)})"""
    )
    with raises_sqlstate(sqlstate):
        bob.execute(f"DELETE FROM {own}; TRUNCATE {own}")
    history = dict(alice.execute(f"SELECT code::text, moved_to::text FROM {space}_former"))
    assert history == {"alice-1": "alice-2", "bob-1": "bob-2"}
