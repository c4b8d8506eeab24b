"""Rights on a space's table decide what a role may do, by every function."""

import pytest

from calls import (
    CALLS,
    MAKING,
    OWNING,
    READING,
    STRATEGIES,
    add_known_link,
    call,
    create_space,
    new_name,
    offered,
)
from support import column, raises_sqlstate, value

ALL_COLUMNS = "(code, url, expires_at, reusable)"
ALLOWED_BY_GRANT = {
    None: [],
    "INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER": [],
    "SELECT (created_at), INSERT (created_at)": [],
    "SELECT": [*READING],
    "SELECT, UPDATE, DELETE": [*READING],
    "SELECT (code, url, expires_at)": [*READING],
    "SELECT, INSERT": [*READING, *MAKING],
    f"SELECT {ALL_COLUMNS}, INSERT {ALL_COLUMNS}": [*READING, *MAKING],
    "ALL": [*READING, *MAKING],
}


def make_space(owner, strategy="pool"):
    create_space(owner, space := new_name(), strategy=strategy)
    add_known_link(owner, space)
    if strategy == "pool":
        owner.execute("SELECT shortcode.refill(%s, 20)", [space])
    return space


def read_state(superuser, space):
    return superuser.execute(
        f"""SELECT s::text, pg_sequence_last_value(sequence), (SELECT count(*) FROM {space}),
                   ARRAY(SELECT p::text FROM shortcode._pool AS p WHERE space = name ORDER BY 1)
            FROM shortcode._settings AS s WHERE name = %s""",
        [space],
    ).fetchone()


def assert_denied(connection, names, space):
    for name in names:
        with raises_sqlstate("42501"):
            call(connection, name, space)


def test_every_function_that_takes_a_space_is_covered(login):
    query = """SELECT DISTINCT proname FROM pg_proc
               WHERE probin = '$libdir/shortcode' AND proargnames[1:pronargs] && '{space,name}'
                 AND proname !~ '^_'"""
    covered = {name.split()[0] for name in CALLS} - {"alias", "expiry"}
    # backfill is a procedure, whose rights test_history_rights.py covers.
    assert set(column(login("stranger"), query)) == covered | {"create_space", "backfill"}


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("grant", ALLOWED_BY_GRANT)
def test_a_grant_allows_exactly_its_calls(login, grant, strategy):
    alice, bob, superuser = login("alice"), login("bob"), login("postgres")
    space = make_space(alice, strategy)
    if grant:
        alice.execute(f"GRANT {grant} ON {space} TO bob")
    allowed = ALLOWED_BY_GRANT[grant]

    before = read_state(superuser, space)
    assert_denied(bob, offered([name for name in CALLS if name not in allowed], strategy), space)
    assert read_state(superuser, space) == before
    for name in offered(allowed, strategy):
        assert call(bob, name, space), name


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_tables_owner_may_do_everything(login, strategy):
    alice = login("alice")
    space = make_space(alice, strategy)
    for name in offered(CALLS, strategy):
        assert call(alice, name, space) is not None, name
    assert space not in column(alice, "SELECT name FROM shortcode.spaces")


def test_the_databases_owner_has_no_rights_on_anothers_space(login):
    space = make_space(login("alice"))
    assert_denied(login("landlord"), offered(CALLS, "pool"), space)


def test_a_new_role_has_no_rights_on_the_built_in_space(login):
    landlord, stranger = login("landlord"), login("stranger")
    url = add_known_link(landlord, "links")
    assert_denied(stranger, offered(CALLS, "random"), "links")
    with raises_sqlstate("42501"):
        stranger.execute("SELECT FROM shortcode.links")

    landlord.execute("GRANT SELECT, INSERT ON shortcode.links TO stranger")
    assert call(stranger, "resolve_link", "links") == url
    assert all(call(stranger, name, "links") for name in offered(MAKING, "random"))
    assert_denied(stranger, offered(OWNING, "random"), "links")

    landlord.execute("REVOKE ALL ON shortcode.links FROM stranger; TRUNCATE shortcode.links")
    assert_denied(stranger, offered(CALLS, "random"), "links")


def test_rights_are_checked_anew_on_every_call(login):
    alice, superuser = login("alice"), login("postgres")
    space = make_space(alice)
    usable = offered([*READING, *MAKING], "pool")
    alice.execute(f"GRANT SELECT, INSERT ON {space} TO bob")
    for role in "alice", "bob":
        superuser.execute(f"SET ROLE {role}")
        assert all(call(superuser, name, space) for name in usable)
        assert value(superuser, "SELECT current_user") == role
    superuser.execute("SET ROLE stranger")
    assert_denied(superuser, usable, space)

    superuser.execute("SET ROLE bob")
    alice.execute(f"REVOKE ALL ON {space} FROM bob")
    assert_denied(superuser, usable, space)


def test_a_space_follows_its_table_to_a_new_owner(login):
    alice, bob = login("alice"), login("bob")
    space = make_space(alice)
    login("postgres").execute(f"ALTER TABLE {space} OWNER TO bob")
    assert_denied(alice, offered(CALLS, "pool"), space)
    assert all(call(bob, name, space) is not None for name in offered(CALLS, "pool"))


def test_a_closed_schema_closes_its_spaces(login):
    landlord = login("landlord")
    landlord.execute("CREATE SCHEMA closed; SET search_path = closed")
    space = make_space(landlord)
    landlord.execute(f"GRANT SELECT, INSERT ON {space} TO bob")
    assert_denied(login("bob"), offered(CALLS, "pool"), space)


@pytest.mark.parametrize("hidden", ["url", "expires_at"])
def test_resolving_needs_every_column_that_it_reads(login, hidden):
    alice = login("alice")
    space = make_space(alice)
    alice.execute(f"GRANT SELECT {ALL_COLUMNS} ON {space} TO bob")
    alice.execute(f"REVOKE SELECT ({hidden}) ON {space} FROM bob")
    assert_denied(login("bob"), [name for name in READING if "resolve_link" in name], space)


def test_insert_row_sets_only_granted_columns(login):
    alice, bob = login("alice"), login("bob")
    alice.execute(
        """CREATE TABLE coupons (code shortcode PRIMARY KEY, note text, percent integer DEFAULT 5);
           SELECT shortcode.create_space('coupons', 'coupons', url_column => NULL);
           GRANT SELECT (code), INSERT (code, note) ON coupons TO bob"""
    )
    code = value(bob, """SELECT shortcode.insert_row('coupons', '{"note": "hello"}')""")
    with raises_sqlstate("42501"):
        bob.execute("""SELECT shortcode.insert_row('coupons', '{"percent": 100}')""")
    for many in (
        """insert_rows('coupons', '[{"note": "hello"}, {"percent": 100}]', 'skip')""",
        """insert_rows('coupons', '[{"code": "a"}, {"code": "b", "percent": 100}]', 'skip')""",
        """insert_codes('coupons', 2, '{"percent": 100}')""",
    ):
        with raises_sqlstate("42501"):
            bob.execute(f"SELECT shortcode.{many}")
    assert alice.execute("TABLE coupons").fetchall() == [(code, "hello", 5)]


def test_a_taken_alias_does_not_give_away_a_closed_url(login):
    alice, bob = login("alice"), login("bob")
    space = make_space(alice)
    alice.execute(f"GRANT SELECT (code), INSERT ON {space} TO bob")
    rows = '[{"code": "known", "url": "https://example.com/guess"}]'
    with raises_sqlstate("42501"):
        bob.execute("SELECT shortcode.insert_rows(%s, %s, 'skip')", [space, rows])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_triggers_and_defaults_run_as_the_caller(login, strategy):
    alice, bob = login("alice"), login("bob")
    space = make_space(alice, strategy)
    alice.execute(
        f"""TRUNCATE {space};
            ALTER TABLE {space} ADD by_default name DEFAULT current_user, ADD by_trigger name;
            CREATE FUNCTION {space}() RETURNS trigger LANGUAGE plpgsql
              AS 'BEGIN NEW.by_trigger = current_user; RETURN NEW; END';
            CREATE TRIGGER sign BEFORE INSERT ON {space} FOR EACH ROW EXECUTE FUNCTION {space}();
            GRANT SELECT, INSERT ON {space} TO bob"""
    )
    for name in offered(MAKING, strategy):
        call(bob, name, space)
    signed = alice.execute(f"SELECT DISTINCT by_default, by_trigger FROM {space}").fetchall()
    assert signed == [("bob", "bob")]


def test_a_space_needs_a_table_of_ones_own(login):
    alice, bob = login("alice"), login("bob")
    alice.execute(
        "CREATE TABLE hers (code shortcode PRIMARY KEY, url text); GRANT ALL ON hers TO bob"
    )
    for target in "hers", "shortcode.links", "shortcode._pool", "pg_authid":
        with raises_sqlstate("42501"):
            create_space(bob, "his", target=target)
    with raises_sqlstate("42501", match="schema public"):
        create_space(login("stranger"), "his")
    assert value(bob, "SELECT count(*) FROM shortcode.spaces WHERE name = 'his'") == 0


def test_nobody_takes_over_the_name_of_anothers_space(login):
    alice, bob = login("alice"), login("bob")
    space = make_space(alice)
    before = read_state(login("postgres"), space)
    bob.execute("CREATE TABLE rival (code shortcode PRIMARY KEY, url text)")
    with raises_sqlstate("42710"):
        create_space(bob, space, target="rival")
    with raises_sqlstate("42501"):
        create_space(bob, "links", target="rival")
    assert read_state(login("postgres"), space) == before


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT key FROM shortcode._settings",
        "UPDATE shortcode._settings SET min_length = 1",
        "DELETE FROM shortcode._settings",
        "SELECT code FROM shortcode._pool",
        "INSERT INTO shortcode._pool VALUES ('{space}', 'chosen', false, 0)",
        "TRUNCATE shortcode._pool",
        "LOCK shortcode._pool",
        "SELECT nextval('{space}_code_seq')",
        "SELECT setval('{space}_code_seq', 1)",
        "SELECT last_value FROM {space}_code_seq",
        "ALTER SEQUENCE {space}_code_seq RESTART",
        "SELECT nextval('shortcode.links_code_seq')",
        "CREATE TABLE shortcode.planted ()",
    ],
)
def test_keys_pools_and_counters_are_closed_even_with_all_rights_on_the_table(login, statement):
    alice, bob = login("alice"), login("bob")
    space = make_space(alice)
    alice.execute(f"GRANT ALL ON {space} TO bob")
    call(bob, "insert_link", space)
    with raises_sqlstate("42501"), bob.transaction():
        bob.execute(statement.format(space=space))


def test_default_privileges_do_not_open_a_new_spaces_counter(login):
    superuser = login("postgres")
    with superuser.transaction(force_rollback=True):
        superuser.execute("SET LOCAL ROLE alice")
        superuser.execute("ALTER DEFAULT PRIVILEGES GRANT ALL ON SEQUENCES TO stranger, PUBLIC")
        space = make_space(superuser, "counter")
        superuser.execute("SET LOCAL ROLE stranger")
        for burn in f"nextval('{space}_code_seq')", f"setval('{space}_code_seq', 1)":
            with raises_sqlstate("42501"), superuser.transaction():
                superuser.execute(f"SELECT {burn}")


def test_only_the_databases_owner_reads_a_key(login):
    alice, landlord, key = login("alice"), login("landlord"), b"sixteen byte key"
    create_space(alice, "keyed", strategy="scrambled", key=key)
    assert value(landlord, "SELECT key FROM shortcode._settings WHERE name = 'keyed'") == key

    landlord.execute("ANALYZE shortcode._settings, shortcode._pool")
    statistics = "SELECT count(*) FROM pg_stats WHERE schemaname = 'shortcode'"
    assert value(landlord, statistics) > 0 == value(alice, statistics)
    with raises_sqlstate("42501"):
        alice.execute("SELECT key FROM shortcode._settings")
    for source in "spaces", "status", "_spaces()", "_status()":
        row = value(alice, f"SELECT r::text FROM shortcode.{source} AS r WHERE name = 'keyed'")
        assert key.hex() not in row and key.decode() not in row


@pytest.mark.parametrize("source", ["spaces", "status", "_spaces()", "_status()"])
def test_the_views_show_only_readable_spaces(login, source):
    alice, bob = login("alice"), login("bob")
    readable, by_column, insertable, closed = spaces = [make_space(alice) for _ in range(4)]
    alice.execute(
        f"""GRANT SELECT ON {readable} TO bob;
            GRANT SELECT (code) ON {by_column} TO bob;
            GRANT INSERT ON {insertable} TO bob"""
    )
    query = f"SELECT name FROM shortcode.{source} WHERE name = ANY (%s)"
    names = [*spaces, "links"]
    assert set(column(alice, query, [names])) == set(spaces)
    assert set(column(bob, query, [names])) == {readable, by_column}
    assert column(login("landlord"), query, [names]) == ["links"]
    assert column(login("stranger"), f"SELECT name FROM shortcode.{source}") == []
