"""Calls that work in both forms of shortcode, and an application's worth of spaces."""

import re
import subprocess

from psycopg.types.json import Jsonb

from support import ROOT, column, raises_sqlstate, value
from support.portable import portable_file

URL = "https://example.com/"

# A length of n serves 2^n / 4 codes: 4 of length 4, 8 of length 5, 16 of length 6, and so on.
GROWING = {"alphabet": "symbols:ab", "min_length": 4, "max_fill": 0.25, "blocked": []}

ESTATE = """
CREATE SCHEMA "Shop";
CREATE TABLE "Shop"."Coupons" (
  "Code" varchar(20) PRIMARY KEY DEFAULT shortcode.next_code('it''s "10%"'),
  pin text DEFAULT upper(shortcode.generate(8)));
CREATE TABLE sites (site text NOT NULL, code text NOT NULL, url text, ends timestamptz)
  PARTITION BY LIST (site);
CREATE TABLE other_sites PARTITION OF sites DEFAULT;
CREATE UNIQUE INDEX ON sites (site, lower(code COLLATE "C"));
SELECT shortcode.define_space('it''s "10%"', '{"target": "\\"Shop\\".\\"Coupons\\"",
  "code_column": "Code", "url_column": null, "alphabet": "base62", "min_length": 9}');
SELECT shortcode.define_space('sites', '{"target": "sites", "scope_column": "site", "guard": true,
  "expires_column": "ends", "reserved": ["shop"], "alias_pattern": "[a-zA-Z.]+"}');
GRANT SELECT, INSERT ON shortcode.links, sites TO app;
"""
TABLES = ["shortcode.links", "grown", "sites", '"Shop"."Coupons"']


def define(connection, space, **settings):
    connection.execute("SELECT shortcode.define_space(%s, %s)", [space, Jsonb(settings)])


def insert(connection, space="links", url=URL):
    return value(connection, "SELECT insert_link(%s, space => %s)::text", [url, space])


def insert_many(connection, space, urls):
    query = "SELECT code::text FROM insert_links(%s, space => %s) ORDER BY ord"
    return column(connection, query, [urls, space])


def resolve(connection, code, space="links"):
    return value(connection, "SELECT resolve_link(%s::text, %s)", [code, space])


def build_estate(connection):
    """The spaces links and grown are left a few codes into length 7."""
    connection.execute(ESTATE)
    for space in "links", "grown":
        define(connection, space, **GROWING)
        assert len(insert_many(connection, space, [URL] * 30)[-1]) == 7
    connection.execute(
        f"""SELECT insert_link('{URL}sale', 'Spring'), insert_link('{URL}', 'Past', '2001-01-01');
            INSERT INTO sites VALUES ('north', 'a.b', '{URL}north'), ('south', 'A.B', '{URL}south');
            INSERT INTO "Shop"."Coupons" DEFAULT VALUES"""
    )


def contents(connection):
    rows = {name: sorted(column(connection, f"SELECT t::text FROM {name} t")) for name in TABLES}
    assert all(rows.values())
    return rows


def spaces(connection):
    """Leaves out what the extension reads off a table that it made. Word lists are in order."""
    query = """SELECT name, jsonb_strip_nulls(settings) - CASE WHEN name IN ('links', 's')
                 THEN '{ignore_case,expires_column}'::text[] ELSE '{}' END FROM shortcode.spaces"""
    return {
        name: {key: sorted(each) if isinstance(each, list) else each for key, each in got.items()}
        for name, got in connection.execute(query)
    }


def without_blocked(settings):
    """A space with the default list of one release gets that of the next."""
    return {name: {**each, "blocked": each["blocked"] != []} for name, each in settings.items()}


def assert_estate_works(database):
    """Needs none of the rows."""
    with database.connect("owner") as owner, database.connect("app") as app:
        coupon = 'INSERT INTO "Shop"."Coupons" DEFAULT VALUES RETURNING "Code" || \' \' || pin'
        assert re.fullmatch("[a-zA-Z0-9]{9} [A-Z2-9]{8}", value(owner, coupon))
        assert resolve(owner, insert(owner, "grown").upper(), "grown") == URL
        assert resolve(app, insert(app).upper()) == URL

        add = "INSERT INTO sites VALUES ('east', %s, %s) RETURNING code"
        code = value(app, add, [None, URL])
        assert value(app, "SELECT resolve_link(%s, 'sites', 'east')", [code.upper()]) == URL
        for sqlstate, alias, url in ("42939", "Shop", URL), ("22023", "ok", "javascript:1"):
            with raises_sqlstate(sqlstate):
                app.execute(add, [alias, url])
        with raises_sqlstate("42501"):
            insert(app, "grown")


def dump(database, *options):
    text = database.run("pg_dump", *options, user="owner").stdout
    # These lines hold a new random key each time.
    return re.sub(r"(?m)^\\(un)?restrict .*\n", "", text)


def psql(database, script, *options, check=True):
    options = ["--no-psqlrc", "--set=VERBOSITY=verbose", "--file=-", *options]
    return database.run("psql", *options, user="owner", input=script, check=check)


def assert_common_suite_passes(database):
    with database.connect() as superuser:
        superuser.execute("CREATE EXTENSION pgtap")
    files = sorted((ROOT / "test/pgtap/common").glob("*.sql"))
    result = subprocess.run(
        ["pg_prove", *files], env=database.environment("owner"), capture_output=True, text=True
    )
    assert "Result: PASS" in result.stdout, result.stdout + result.stderr


def prepare(cluster):
    with cluster.connect() as connection:
        for role in "owner", "alice", "bob", "app":
            connection.execute(f"CREATE ROLE {role} LOGIN")
    template = cluster.create_database("portable", "OWNER owner", extension=False)
    with template.connect("owner") as connection:
        connection.execute(portable_file())
        connection.execute("GRANT CREATE ON SCHEMA public TO alice, bob")
    return cluster
