"""A database owner installs the extension, and gains nothing from the script's superuser rights."""

import pytest

from calls import create_space
from support import column, decoys, raises_sqlstate, value

MEMBERS = """
    SELECT classid, objid FROM pg_depend
    WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'shortcode')"""


@pytest.fixture
def landlord(bare_database):
    with bare_database.connect("landlord") as connection:
        yield connection


def assert_works(connection, schema="public"):
    connection.execute(f"SET search_path = pg_catalog, {schema}, pg_temp")
    create_space(connection, "links", target=make_table(connection, schema), strategy="scrambled")
    code = value(connection, "SELECT insert_link('https://example.com/')")
    assert value(connection, "SELECT resolve_link(%s)", [code.upper()]) == "https://example.com/"


def make_table(connection, schema):
    connection.execute(f"CREATE TABLE {schema}.mine (code shortcode PRIMARY KEY, url text)")
    return f"{schema}.mine"


def test_a_database_owner_installs_uses_and_drops_it(landlord):
    landlord.execute("CREATE EXTENSION shortcode")
    assert_works(landlord)
    landlord.execute("DROP TABLE public.mine; DROP EXTENSION shortcode")
    assert value(landlord, "SELECT to_regnamespace('shortcode')") is None


def test_other_roles_can_neither_install_nor_drop_it(bare_database, landlord):
    with bare_database.connect("stranger") as stranger:
        with raises_sqlstate("42501"):
            stranger.execute("CREATE EXTENSION shortcode")
        landlord.execute("CREATE EXTENSION shortcode")
        with raises_sqlstate("42501"):
            stranger.execute("DROP EXTENSION shortcode")


def test_the_installer_cannot_change_the_extensions_code(landlord):
    landlord.execute("CREATE EXTENSION shortcode")
    functions = f"""SELECT DISTINCT proowner::regrole::text, prosecdef FROM pg_proc
                    WHERE (tableoid, oid) IN ({MEMBERS})"""
    assert landlord.execute(functions).fetchall() == [("postgres", False)]
    for statement in [
        "ALTER FUNCTION shortcode.url_digest RENAME TO other",
        "ALTER FUNCTION insert_link SECURITY DEFINER",
        "ALTER TYPE shortcode RENAME TO other",
        "ALTER SCHEMA shortcode RENAME TO other",
        "CREATE OR REPLACE VIEW shortcode.spaces AS SELECT 1",
        "CREATE FUNCTION shortcode.url_digest(varchar) RETURNS bytea RETURN NULL::bytea",
    ]:
        with raises_sqlstate("42501"):
            landlord.execute(statement)


@pytest.mark.parametrize("schema", ["public", '"My Schema"'])
def test_look_alikes_in_the_target_schema_are_neither_run_nor_bound(landlord, schema):
    landlord.execute(f"CREATE SCHEMA IF NOT EXISTS {schema}")
    with landlord.transaction():
        overloads = ["insert_link(int4)", "insert_links(int4)", "resolve_link(int4)", "min(int4)"]
        decoys.plant(landlord, schema, functions=[*overloads, "length(varchar)"])
        decoys.plant(landlord, "pg_temp", types=["shortcode"])
    landlord.execute(f"SET search_path = {schema}, pg_catalog")
    landlord.execute(f"CREATE EXTENSION shortcode SCHEMA {schema}")

    landlord.execute("DISCARD TEMP; SET search_path = pg_catalog")
    bound = f"""
        WITH RECURSIVE parts AS (
          {MEMBERS} UNION
          SELECT d.classid, d.objid FROM pg_depend AS d, parts AS p
          WHERE (d.refclassid, d.refobjid) = (p.classid, p.objid) AND d.deptype IN ('a', 'i'))
        SELECT DISTINCT pg_describe_object(refclassid, refobjid, 0)
        FROM pg_depend JOIN parts USING (classid, objid)
        WHERE (refclassid, refobjid) NOT IN (TABLE parts)"""
    outside = {name.replace('"', "") for name in column(landlord, bound)}
    assert outside == {"extension shortcode", "language plpgsql", "schema " + schema.strip('"')}
    assert_works(landlord, schema)


@pytest.mark.parametrize(
    "planted, sqlstate",
    [
        ("CREATE SCHEMA shortcode", "42P06"),
        ("CREATE DOMAIN shortcode AS text", "42710"),
        ("CREATE TABLE shortcode ()", "42710"),
        ("CREATE FUNCTION resolve_link(text, text) RETURNS text RETURN ''", "42723"),
        (
            "CREATE FUNCTION insert_link(text, text, timestamptz, text) RETURNS text RETURN ''",
            "42723",
        ),
    ],
)
def test_an_object_with_the_very_same_name_is_never_adopted(landlord, planted, sqlstate):
    landlord.execute(planted)
    with raises_sqlstate(sqlstate):
        landlord.execute("CREATE EXTENSION shortcode")


@pytest.mark.parametrize("grantee", ["stranger", "PUBLIC"])
@pytest.mark.parametrize("installer", ["postgres", "landlord"])
def test_default_privileges_open_none_of_its_tables(bare_database, installer, grantee):
    with bare_database.connect() as superuser:
        for kind in "TABLES", "SEQUENCES", "SCHEMAS":
            superuser.execute(
                "ALTER DEFAULT PRIVILEGES FOR ROLE postgres, landlord, pg_database_owner"
                f" GRANT ALL ON {kind} TO {grantee}"
            )
    with bare_database.connect(installer) as connection:
        # Only now does the script take the branch that revokes them.
        decoys.plant(connection, "public")
        connection.execute("CREATE EXTENSION shortcode")
    with bare_database.connect("stranger") as stranger:
        for statement in [
            "SELECT key FROM shortcode._settings",
            "DELETE FROM shortcode._settings",
            "SELECT code FROM shortcode._pool",
            "SELECT code FROM shortcode._history",
            "DELETE FROM shortcode._history",
            "SELECT url FROM shortcode.links",
            "SELECT pg_catalog.nextval('shortcode.links_code_seq')",
            "SELECT insert_link('https://example.com/'::text)",
        ]:
            with raises_sqlstate("42501"):
                stranger.execute(statement)


def test_default_privileges_let_nobody_plant_an_overload_in_its_schema(bare_database):
    with bare_database.connect() as superuser:
        superuser.execute("ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO stranger")
        superuser.execute("CREATE EXTENSION shortcode")
    with bare_database.connect("stranger") as stranger, raises_sqlstate("42501"):
        stranger.execute(
            "CREATE FUNCTION shortcode.url_digest(varchar) RETURNS bytea RETURN NULL::bytea"
        )
