"""Objects earlier on search_path, or in pg_temp, are never used."""

import pytest

from calls import CALLS, STRATEGIES, add_known_link, call, create_space, define_space, offered
from support import column, decoys, raises_sqlstate, value

CODE_TYPES = {"coded": "public.shortcode", "texted": "varchar(30)"}
TABLES = [f"{kind}_{strategy}" for kind in [*CODE_TYPES, "parted"] for strategy in STRATEGIES]
PATHS = {
    "a schema": "decoys, pg_catalog, public",
    "pg_temp": "pg_temp, pg_catalog, public",
    "no path": "''",
}


def plant(connection, schema):
    code = "public.shortcode"
    decoys.plant(
        connection,
        schema,
        functions=[f"unnest({code}[])"],
        operands=[(code, code), (code, "pg_catalog.text"), ("pg_catalog.text", code)],
        types=["shortcode", "label"],
        relations=TABLES,
    )


@pytest.fixture(scope="module")
def tables(owned_database):
    with owned_database.connect("landlord") as connection:
        connection.execute("CREATE SCHEMA decoys; CREATE DOMAIN label AS varchar(20)")
        for strategy in STRATEGIES:
            for kind, code_type in CODE_TYPES.items():
                connection.execute(
                    f"""CREATE TABLE {kind}_{strategy} (
                          code {code_type} PRIMARY KEY, url varchar, expires_at timestamptz,
                          tenant label DEFAULT 'north', reusable boolean NOT NULL DEFAULT false);
                        CREATE UNIQUE INDEX ON {kind}_{strategy} (tenant, shortcode.url_digest(url))
                          WHERE reusable;
                        -- With row security, every lookup is a query.
                        CREATE POLICY everyone ON {kind}_{strategy} USING (true);
                        ALTER TABLE {kind}_{strategy} ENABLE ROW LEVEL SECURITY"""
                )
            connection.execute(
                f"""CREATE TABLE parted_{strategy} (
                      code shortcode PRIMARY KEY, url text, expires_at timestamptz, tenant label)
                      PARTITION BY HASH (code);
                    CREATE TABLE parted_{strategy}_0 PARTITION OF parted_{strategy}
                      FOR VALUES WITH (MODULUS 1, REMAINDER 0)"""
            )
        plant(connection, "decoys")


@pytest.fixture(params=PATHS)
def connection(request, tables, login):
    """Its work is rolled back."""
    connection = login("landlord")
    with connection.transaction(force_rollback=True):
        if request.param != "a schema":
            plant(connection, "pg_temp")
        connection.execute(f"SET search_path = {PATHS[request.param]}")
        yield connection


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_call_on_a_users_table(connection, strategy):
    for kind in CODE_TYPES if strategy == "hash" else [*CODE_TYPES, "parted"]:
        space, reuse = f"{kind}_{strategy}", kind != "parted"
        create_space(connection, space, target=f"public.{space}", strategy=strategy, reuse=reuse)
        url = add_known_link(connection, space)
        assert call(connection, "resolve_link", space) == url

        row = [space, '{"url": "https://example.com/", "tenant": "south"}']
        codes = {value(connection, "SELECT shortcode.insert_row(%s, %s)", row) for _ in range(40)}
        assert len(codes) == (1 if reuse else 40)
        for view in "spaces", "status":
            assert space in column(connection, f"SELECT name FROM shortcode.{view}")
        for name in offered(CALLS, strategy):
            assert call(connection, name, space) is not None, name


@pytest.mark.parametrize("row_security", ["DISABLE", "ENABLE"])
@pytest.mark.parametrize("scope_type", ["pg_catalog.varchar", "pg_catalog.oid", "public.label"])
def test_a_scoped_space_that_ignores_case(connection, scope_type, row_security):
    connection.execute(
        f"""CREATE TABLE public.sites (
              code pg_catalog.varchar, url pg_catalog.text, site {scope_type} DEFAULT '1',
              expires_at pg_catalog.timestamptz, reusable pg_catalog.bool);
            CREATE UNIQUE INDEX ON public.sites (site, pg_catalog.lower(code)) NULLS NOT DISTINCT;
            CREATE UNIQUE INDEX ON public.sites (site, shortcode.url_digest(url))
              NULLS NOT DISTINCT WHERE reusable;
            CREATE POLICY everyone ON public.sites USING (true);
            ALTER TABLE public.sites {row_security} ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY"""
    )
    settings = dict(scope_column="site", alias_pattern="[a-z0-9-]+", reuse=True)
    define_space(connection, "sites", target="public.sites", **settings)
    url = add_known_link(connection, "sites")
    for scope, found in ("1", url), ("2", None):
        assert (
            value(connection, "SELECT public.resolve_link('KNOWN', 'sites', %s)", [scope]) == found
        )
    for name in offered(CALLS, "random"):
        assert name == "next_code" or call(connection, name, "sites") is not None, name


def test_the_built_in_space_and_its_replacement(connection):
    connection.execute("SELECT shortcode.alter_space('links', reuse => true)")
    add_known_link(connection, "links")
    for name in offered(CALLS, "random"):
        assert name == "drop_space" or call(connection, name, "links") is not None
    with raises_sqlstate("55000", match="has rows"), connection.transaction():
        create_space(connection, "links", target="public.coded_random")

    connection.execute("DELETE FROM shortcode.links")
    create_space(connection, "links", target="public.coded_random")
    code = call(connection, "insert_link", "links")
    assert column(connection, "SELECT code FROM public.coded_random") == [code]


@pytest.mark.parametrize("alphabet, code_type", [("base36", "shortcode"), ("base62", "text")])
def test_a_table_made_beside_decoys_has_the_real_types(tables, login, alphabet, code_type):
    connection = login("landlord")
    with connection.transaction(force_rollback=True):
        plant(connection, "pg_temp")
        connection.execute("SET LOCAL search_path = decoys, pg_catalog, public")
        create_space(connection, "made", alphabet=alphabet, reuse=True)
        add_known_link(connection, "made")
        assert all(call(connection, name, "made") is not None for name in offered(CALLS, "random"))

        connection.execute("SET LOCAL search_path = pg_catalog, public, pg_temp")
        query = """SELECT format_type(atttypid, NULL) FROM pg_attribute
                   WHERE attrelid = 'decoys.made'::regclass AND attnum > 0 ORDER BY attnum"""
        timestamp = "timestamp with time zone"
        assert column(connection, query) == [code_type, "text", timestamp, timestamp, "boolean"]


def test_a_closer_operator_in_the_schema_of_the_scopes_type_is_not_used(login):
    connection = login("landlord")
    with connection.transaction(force_rollback=True):
        connection.execute(
            f"""CREATE DOMAIN host AS shortcode;
                CREATE TABLE hosts (site host, code text, url text, PRIMARY KEY (site, code));
                ALTER TABLE hosts ENABLE ROW LEVEL SECURITY;
                INSERT INTO hosts VALUES ('go', 'sale', 'found');
                CREATE FUNCTION spring(host, shortcode) RETURNS boolean {decoys.RAISE};
                CREATE OPERATOR = (LEFTARG = host, RIGHTARG = shortcode, FUNCTION = spring)"""
        )
        define_space(connection, "hosts", target="hosts", scope_column="site")
        assert value(connection, "SELECT resolve_link('sale', 'hosts', 'GO')") == "found"
