"""Tenants share one table and one set of codes, and see none of each other's rows."""

import pytest
from psycopg.types.json import Jsonb

from calls import STRATEGIES, create_space, new_name
from support import column, raises_sqlstate, value

URL = "https://example.com/shared"
INSERT = "SELECT insert_link(%s, space => %s)"
RESOLVE = "SELECT resolve_link(%s, %s)"
INSERT_MANY = "SELECT code FROM insert_links(%s, space => %s) ORDER BY ord"


def make_shared_space(landlord, reuse_by="tenant, ", code_type="shortcode", **settings):
    space = new_name()
    landlord.execute(
        f"""CREATE TABLE {space} (
              code {code_type} PRIMARY KEY, url text NOT NULL, expires_at timestamptz,
              tenant text NOT NULL DEFAULT current_user, reusable boolean NOT NULL DEFAULT false);
            CREATE UNIQUE INDEX ON {space} ({reuse_by}shortcode.url_digest(url)) WHERE reusable;
            CREATE POLICY own ON {space} USING (tenant = current_user);
            ALTER TABLE {space} ENABLE ROW LEVEL SECURITY;
            GRANT SELECT, INSERT ON {space} TO alice, bob"""
    )
    create_space(landlord, space, target=space, **settings)
    return space


def urls(count, prefix=""):
    return [f"https://example.com/{prefix}{number}" for number in range(count)]


@pytest.fixture
def landlord(login):
    return login("landlord")


@pytest.fixture
def alice(login):
    return login("alice")


@pytest.fixture
def bob(login):
    return login("bob")


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_resolve_link_hides_other_tenants_links(landlord, alice, bob, strategy):
    space = make_shared_space(landlord, strategy=strategy)
    code = value(alice, INSERT, [URL, space])
    assert value(alice, RESOLVE, [code, space]) == URL
    assert value(landlord, RESOLVE, [code, space]) == URL
    assert value(bob, RESOLVE, [code, space]) is None
    assert value(bob, "SELECT resolve_link(%s::shortcode, %s)", [code, space]) is None


def test_one_connection_serves_each_role_its_own_rows(login, landlord):
    space = make_shared_space(landlord, reuse=True)
    pooled, codes = login("postgres"), {}
    for role in ["alice", "bob"] * 4:
        pooled.execute(f"SET ROLE {role}")
        code = value(pooled, INSERT, [URL, space])
        assert codes.setdefault(role, code) == code
        for tenant, code in codes.items():
            assert value(pooled, RESOLVE, [code, space]) == (URL if tenant == role else None)
    assert codes["alice"] != codes["bob"]


def test_a_tenant_may_come_from_a_setting(landlord, alice):
    space = make_shared_space(landlord, reuse=True)
    landlord.execute(
        f"""ALTER TABLE {space} ALTER tenant SET DEFAULT current_setting('app.tenant');
            ALTER POLICY own ON {space} USING (tenant = current_setting('app.tenant'))"""
    )
    codes = {}
    for tenant in ["north", "south"] * 4:
        alice.execute("SELECT set_config('app.tenant', %s, false)", [tenant])
        code = value(alice, INSERT, [URL, space])
        assert codes.setdefault(tenant, code) == code
    assert value(alice, RESOLVE, [codes["north"], space]) is None
    assert value(alice, RESOLVE, [codes["south"], space]) == URL


def test_a_change_of_row_security_reaches_open_connections(landlord, alice, bob):
    space = make_shared_space(landlord)
    code = value(alice, INSERT, [URL, space])
    for change, reader, seen in [
        ("DISABLE", bob, URL),
        ("ENABLE", bob, None),
        ("NO FORCE", landlord, URL),
        ("FORCE", landlord, None),
    ]:
        landlord.execute(f"ALTER TABLE {space} {change} ROW LEVEL SECURITY")
        assert value(reader, RESOLVE, [code, space]) == seen, change


def test_turning_the_setting_off_is_an_error_not_a_way_in(landlord, alice, bob):
    space = make_shared_space(landlord)
    code = value(alice, INSERT, [URL, space])
    bob.execute("SET row_security = off")
    with raises_sqlstate("42501"):
        bob.execute(RESOLVE, [code, space])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_reuse_with_a_tenant_column_gives_each_tenant_its_own_code(landlord, alice, bob, strategy):
    space = make_shared_space(landlord, strategy=strategy, reuse=True)
    codes = []
    for tenant in alice, bob:
        codes.append(code := value(tenant, INSERT, [URL, space]))
        assert value(tenant, INSERT, ["HTTPS://example.com:443/shared", space]) == code
        assert column(tenant, INSERT_MANY, [[URL, URL], space]) == [code, code]
        row = "SELECT shortcode.insert_row(%s, jsonb_build_object('url', %s::text, 'tenant', user))"
        assert value(tenant, row, [space, URL]) == code
    stored = landlord.execute(f"SELECT tenant, code FROM {space} WHERE reusable ORDER BY tenant")
    assert stored.fetchall() == list(zip(["alice", "bob"], codes))


@pytest.mark.parametrize("isolation", ["READ COMMITTED", "REPEATABLE READ"])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_reuse_without_one_never_gives_a_hidden_rows_code(
    landlord, alice, bob, strategy, isolation
):
    space = make_shared_space(landlord, reuse_by="", strategy=strategy, reuse=True)
    hers = value(alice, INSERT, [URL, space])
    bob.execute(f"BEGIN ISOLATION LEVEL {isolation}")
    his = [value(bob, INSERT, [URL, space]), column(bob, INSERT_MANY, [[URL, *urls(3)], space])[0]]
    bob.execute("COMMIT")
    assert hers not in his
    assert [value(bob, RESOLVE, [code, space]) for code in his] == [URL, URL]
    assert value(alice, INSERT, [URL, space]) == hers


def test_a_tenant_cannot_name_another_to_write_or_to_reuse(landlord, alice, bob):
    space = make_shared_space(landlord, reuse=True)
    code = value(alice, INSERT, [URL, space])
    row = "SELECT shortcode.insert_row(%s, jsonb_build_object('url', %s::text, 'tenant', 'alice'))"
    for url in URL, "https://example.com/new":
        with raises_sqlstate("42501", match="row-level security"):
            bob.execute(row, [space, url])
    assert column(landlord, f"SELECT code FROM {space}") == [code]


@pytest.mark.parametrize("strategy", ["random", "hash", "pool"])
def test_codes_stay_unique_across_tenants_in_a_crowded_space(landlord, alice, bob, strategy):
    tiny = dict(alphabet="symbols:abcd", min_length=4, max_length=4, max_attempts=1000)
    space = make_shared_space(landlord, strategy=strategy, **tiny)
    codes = {}
    for name, tenant in ("alice", alice), ("bob", bob):
        # Long enough to go past the subtransactions that one transaction may spend.
        with tenant.transaction():
            made = [value(tenant, INSERT, [url, space]) for url in urls(60)]
            made += column(tenant, INSERT_MANY, [urls(50, "bulk/"), space])
        codes |= dict.fromkeys(made, name)
    assert len(codes) == 220
    assert dict(landlord.execute(f"SELECT code, tenant FROM {space}")) == codes


def take_codes_up_to_8(connection, space):
    rows = "SELECT n::text, 'https://example.com/' FROM generate_series(0, 8) AS n"
    connection.execute(f"INSERT INTO {space} {rows}")


@pytest.mark.parametrize("call", ["shortcode.next_code(%s)", "shortcode.lease(%s, 1)"])
def test_codes_made_ahead_step_over_hidden_rows(landlord, alice, bob, call):
    space = make_shared_space(landlord, strategy="counter", alphabet="base36", min_length=1)
    take_codes_up_to_8(alice, space)
    assert value(bob, f"SELECT {call}", [space]) == "9"


def test_a_hidden_alias_is_taken_and_the_error_tells_no_more(landlord, alice, bob):
    space = make_shared_space(landlord)
    alice.execute("SELECT insert_link(%s, 'Sale', space => %s)", [URL, space])
    with raises_sqlstate("23505") as caught:
        bob.execute("SELECT insert_link('https://example.org/', 'sale', space => %s)", [space])
    assert not any(secret in str(caught.value) for secret in (URL, "alice", "Sale"))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_report_tells_nothing_of_hidden_rows(landlord, alice, bob, strategy):
    space = make_shared_space(landlord, strategy=strategy, reuse=True)
    query = "SELECT * FROM shortcode.insert_rows(%s, %s, 'skip')"
    hers = [space, Jsonb([{"code": "Sale", "url": URL}, {"url": URL}])]
    alice.execute(query, hers)
    assert [row[2] for row in alice.execute(query, hers)] == ["exists", "reused"]

    rows = [{"code": "sale", "url": URL}, {"code": "sale", "url": f"{URL}/2"}, {"url": URL}]
    guessed, missed, link = bob.execute(query, [space, Jsonb(rows)]).fetchall()

    assert guessed[1:] == missed[1:] and guessed[2:4] == ("refused", "23505")
    assert not any(secret in str(guessed) for secret in (URL, "alice", "Sale"))
    assert link[2] == "inserted"


def test_a_row_that_a_policy_forbids_is_not_skipped(landlord, bob):
    space = make_shared_space(landlord)
    rows = Jsonb([{"url": URL}, {"url": None}, {"url": URL, "tenant": "alice"}])
    with raises_sqlstate("42501", match="row-level security"):
        bob.execute("SELECT shortcode.insert_rows(%s, %s, 'skip')", [space, rows])
    assert column(landlord, f"SELECT code FROM {space}") == []


def test_resync_counts_rows_that_a_forced_policy_hides_from_the_owner(landlord, alice):
    space = make_shared_space(landlord, strategy="counter", alphabet="base36", min_length=1)
    take_codes_up_to_8(alice, space)
    landlord.execute(f"ALTER TABLE {space} FORCE ROW LEVEL SECURITY")
    with landlord.transaction():
        landlord.execute("SELECT shortcode.resync(%s)", [space])
        assert value(landlord, f"SELECT count(*) FROM {space}") == 0
    assert value(landlord, "SELECT issued FROM shortcode.status WHERE name = %s", [space]) == 9


@pytest.mark.parametrize("reuse_by", ["tenant, ", ""], ids=["by tenant", "by URL"])
@pytest.mark.parametrize("code_type", ["shortcode", "text", "varchar(20)"])
def test_lookups_still_use_the_index(landlord, alice, code_type, reuse_by):
    space = make_shared_space(landlord, reuse_by, code_type, reuse=True)
    codes = column(alice, INSERT_MANY, [urls(2000), space])
    landlord.execute(f"ANALYZE {space}")
    code, url = codes[1234], urls(2000)[1234]
    lookups = [
        (RESOLVE, [code, space], url),
        (INSERT, [url, space], code),
        (f"SELECT url FROM {space} WHERE code = %s", [code], url),
        (f"SELECT url FROM {space} WHERE code = %s::text", [code], url),
    ]
    work = """SELECT seq_scan, seq_tup_read + idx_tup_fetch
              FROM pg_stat_xact_user_tables WHERE relname = %s"""
    with alice.transaction():
        for query, parameters, expected in lookups * 7:
            scans, rows = alice.execute(work, [space]).fetchone()
            assert value(alice, query, parameters) == expected
            scans_after, rows_after = alice.execute(work, [space]).fetchone()
            assert scans_after == scans and 1 <= rows_after - rows <= 3, query
