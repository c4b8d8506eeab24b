"""Rights and row security in a space whose scope is the tenant."""

import pytest

from calls import MAKING, STRATEGIES, add_known_link, call, define_space, new_name, offered
from support import column, raises_sqlstate, value

KEYS = {"shortcode": "code", "text": 'lower(code COLLATE "C")'}
LOOKUPS = ["resolve_link", "resolve_link with a scope", "find_code", "alias_problem"]
ASK = """SELECT resolve_link(%(code)s::text, %(space)s, %(scope)s),
                shortcode.find_code(%(code)s, %(space)s, %(scope)s),
                (shortcode.alias_problem(%(code)s, %(space)s, %(scope)s)).error_code"""


def make_space(owner, code_type="shortcode", **settings):
    space = new_name()
    owner.execute(
        f"""CREATE TABLE {space} (
              tenant text NOT NULL DEFAULT current_user, code {code_type}, url text,
              expires_at timestamptz, reusable boolean NOT NULL DEFAULT false);
            CREATE UNIQUE INDEX {space}_key ON {space} (tenant, {KEYS[code_type]});
            CREATE UNIQUE INDEX ON {space} (tenant, shortcode.url_digest(url)) WHERE reusable"""
    )
    define_space(owner, space, target=space, scope_column="tenant", **settings)
    return space


def share(owner, space):
    owner.execute(
        f"""CREATE POLICY own ON {space} USING (tenant = current_user);
            ALTER TABLE {space} ENABLE ROW LEVEL SECURITY;
            GRANT SELECT, INSERT ON {space} TO alice, bob"""
    )
    return space


def ask(connection, space, code, scope=None):
    return connection.execute(ASK, {"code": code, "space": space, "scope": scope}).fetchone()


@pytest.mark.parametrize("code_type", KEYS)
@pytest.mark.parametrize("strategy", [each for each in STRATEGIES if each != "pool"])
def test_each_tenant_has_its_own_codes_and_sees_no_others(login, strategy, code_type):
    landlord, pooled = login("landlord"), login("postgres")
    space = share(landlord, make_space(landlord, code_type, strategy=strategy))
    for tenant in "alice", "bob":
        pooled.execute(f"SET ROLE {tenant}")
        assert ask(pooled, space, "sale") == (None, None, None)
        pooled.execute("SELECT insert_link(%s, 'Sale', NULL, %s)", [f"http://{tenant}", space])
        for name in offered(MAKING, strategy):
            assert name == "next_code" or call(pooled, name, space), name

    for tenant, other in ("alice", "bob"), ("bob", "alice"):
        pooled.execute(f"SET ROLE {tenant}")
        found = (f"http://{tenant}", "Sale", "23505")
        assert ask(pooled, space, "SALE") == ask(pooled, space, "sale", tenant) == found
        assert ask(landlord, space, "sale", tenant) == found
        assert ask(pooled, space, "sale", other) == (None, None, None)
        assert column(pooled, f"SELECT DISTINCT tenant FROM {space}") == [tenant]


@pytest.mark.parametrize("code", ["null", '"known"', '"free"'])
def test_a_row_for_another_tenant_is_refused_alike_whatever_that_tenant_has(login, code):
    landlord = login("landlord")
    space = share(landlord, make_space(landlord, reuse=True))
    url = add_known_link(alice := login("alice"), space)
    alice.execute("SELECT insert_link(%s, space => %s)", [url, space])
    fields = f'{{"tenant": "alice", "url": "{url}", "code": {code}}}'
    with raises_sqlstate("42501"):
        login("bob").execute("SELECT shortcode.insert_row(%s, %s)", [space, fields])


@pytest.mark.parametrize("code_type", KEYS)
def test_a_tenants_lookup_reads_one_index_entry(login, code_type):
    landlord, alice = login("landlord"), login("alice")
    space = share(landlord, make_space(landlord, code_type))
    landlord.execute(
        f"""INSERT INTO {space} SELECT 'alice', 'Code' || n, 'https://example.com/' || n
            FROM generate_series(1, 2000) AS n;
            ANALYZE {space}"""
    )
    work = f"""SELECT pg_stat_get_xact_tuples_returned('{space}'::regclass)
                    + pg_stat_get_xact_tuples_returned('{space}_key'::regclass)"""
    with alice.transaction():
        before = value(alice, work)
        for n in range(1000, 1010):
            url = value(alice, "SELECT resolve_link(%s, %s)", [f"CODE{n}", space])
            assert url == f"https://example.com/{n}"
        assert 10 <= value(alice, work) - before <= 20


def test_a_lookup_needs_select_on_the_scope(login):
    alice, bob = login("alice"), login("bob")
    space = make_space(alice)
    url = add_known_link(alice, space)
    alice.execute(f"GRANT SELECT (code, url, expires_at) ON {space} TO bob")
    for name in LOOKUPS:
        with raises_sqlstate("42501"):
            call(bob, name, space)
    alice.execute(f"GRANT SELECT (tenant) ON {space} TO bob")
    assert ask(bob, space, "known", "alice") == (url, "known", "23505")


def test_junk_for_a_scope_does_not_get_round_the_rights(login):
    alice, bob = login("alice"), login("bob")
    alice.execute("CREATE TABLE numbered (n int, code shortcode, url text, PRIMARY KEY (n, code))")
    define_space(alice, "numbered", target="numbered", scope_column="n")
    for function in "resolve_link", "shortcode.find_code", "shortcode.alias_problem":
        with raises_sqlstate("42501"):
            bob.execute(f"SELECT {function}('known', 'numbered', 'junk')")


@pytest.mark.parametrize("row_security", ["DISABLE", "ENABLE"])
def test_a_scope_from_the_default_needs_no_right_to_insert_it(login, row_security):
    alice, bob = login("alice"), login("bob")
    space = make_space(alice)
    alice.execute(
        f"""CREATE POLICY everyone ON {space} USING (true);
            ALTER TABLE {space} {row_security} ROW LEVEL SECURITY;
            GRANT SELECT, INSERT (code, url, expires_at, reusable) ON {space} TO bob"""
    )
    for name in "insert_link", "alias", "insert_links", "insert_row":
        call(bob, name, space)
    with raises_sqlstate("42501"):
        bob.execute("""SELECT shortcode.insert_row(%s, '{"tenant": "alice"}')""", [space])
    assert column(alice, f"SELECT tenant FROM {space}") == ["bob"] * 5


def test_only_a_role_that_could_insert_an_alias_learns_that_a_hidden_row_has_it(login):
    landlord, alice, bob = login("landlord"), login("alice"), login("bob")
    define_space(landlord, space := new_name())
    add_known_link(landlord, space)
    landlord.execute(
        f"""ALTER TABLE {space} ENABLE ROW LEVEL SECURITY;
            GRANT SELECT ON {space} TO alice, bob; GRANT INSERT ON {space} TO alice"""
    )
    assert ask(alice, space, "known") == (None, None, "23505")
    assert ask(bob, space, "known") == (None, None, None)


def test_finding_a_code_needs_no_other_column(login):
    alice, bob = login("alice"), login("bob")
    define_space(alice, space := new_name())
    add_known_link(alice, space)
    alice.execute(f"GRANT SELECT (code) ON {space} TO bob")
    assert all(call(bob, name, space) for name in ("find_code", "alias_problem"))
