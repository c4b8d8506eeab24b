"""Objects earlier on search_path, or in pg_temp, are never used."""

import pytest
from hosting import URL, define

from support import ROOT, column, decoys, raises_sqlstate, value
from support.portable import portable_file

PATHS = {"decoys": "decoys, pg_catalog, public", "pg_temp": "pg_temp, pg_catalog, public"}
FUNCTIONS = [
    "current_schema()",
    "current_setting(pg_catalog.text)",
    "gen_random_uuid()",
    "jsonb_typeof(pg_catalog.jsonb)",
    "set_config(pg_catalog.text, pg_catalog.text, pg_catalog.bool)",
]
TYPES = ["varchar", "record", "numeric", "regprocedure", "regnamespace", "regrole"]


def plant(connection, schema):
    if schema != "pg_temp":
        connection.execute(f"CREATE SCHEMA {schema}")
    decoys.plant(connection, schema, FUNCTIONS, types=TYPES, relations=["sites", "pg_depend"])
    connection.execute(f"SET search_path = {PATHS[schema]}")
    with raises_sqlstate(decoys.SPRUNG):
        connection.execute("SELECT 'a'::text")


@pytest.mark.parametrize("schema", PATHS)
def test_every_call(owner, schema):
    owner.execute(
        """CREATE TABLE sites (site varchar DEFAULT 'north', code varchar, url varchar,
                               expires_at timestamptz);
           CREATE UNIQUE INDEX ON sites (site, lower(code)) NULLS NOT DISTINCT"""
    )
    plant(owner, schema)
    tiny = {"alphabet": "symbols:ab", "min_length": 2, "max_length": 2, "max_attempts": 1}
    define(owner, "sites", target="public.sites", scope_column="site", guard=True, **tiny)

    for space in "links", "sites":
        calls = {
            f"public.insert_link('{URL}', 'Known', '2999-01-01', '{space}')": "Known",
            f"public.resolve_link('KNOWN.', '{space}')": URL,
            f"shortcode.find_code('known', '{space}')": "Known",
            f"status FROM shortcode.lookup('known', '{space}')": "live",
            f"error_code FROM shortcode.alias_problem('known', '{space}')": "23505",
            f"error_code FROM shortcode.url_problem('x', '{space}')": "22023",
            f"url FROM public.insert_links('{{{URL}}}', space => '{space}')": URL,
        }
        assert {call: value(owner, f"SELECT {call}") for call in calls} == calls
        assert value(owner, f"""SELECT shortcode.insert_row('{space}', '{{"url": "{URL}"}}')""")
    assert value(owner, f"INSERT INTO public.sites (url) VALUES ('{URL}') RETURNING code")
    assert value(owner, f"SELECT public.insert_link('{URL}', space => 'sites')")
    with raises_sqlstate("2200H"):
        owner.execute(f"SELECT public.insert_link('{URL}', space => 'sites')")
    assert value(owner, "SELECT public.resolve_link('known', 'sites', 'south')") is None
    assert len(value(owner, "SELECT shortcode.next_code('links')")) == 6
    assert len(value(owner, "SELECT shortcode.generate()")) == 6
    assert value(owner, "SELECT shortcode.default_blocked()")
    owner.execute("SELECT shortcode.drop_space('sites')")

    # A space with no scope, a batch and a backfill.
    owner.execute("DELETE FROM public.sites")
    owner.execute("CREATE UNIQUE INDEX ON public.sites (code)")
    define(owner, "plain", target="public.sites")
    owner.execute("INSERT INTO public.sites DEFAULT VALUES")
    owner.execute("CALL shortcode.backfill('plain')")
    assert len(column(owner, "SELECT shortcode.insert_codes('plain', 20)")) == 20
    define(owner, "plain", guard=True)
    assert value(owner, f"INSERT INTO public.sites (url) VALUES ('{URL}') RETURNING code")
    for space in "plain", "links":
        code = value(owner, f"SELECT public.insert_link('{URL}', space => '{space}')")
        assert value(owner, f"SELECT public.resolve_link('{code}', '{space}')") == URL
    owner.execute("SELECT shortcode.drop_space('plain')")
    assert column(owner, "SELECT name FROM shortcode.spaces") == ["links"]
    assert value(owner, "SHOW search_path") == PATHS[schema]


@pytest.mark.parametrize("schema", PATHS)
def test_former_codes_dead_rows_and_the_tables_own_expressions(owner, schema):
    owner.execute(
        """CREATE TABLE pages (site text DEFAULT lower('North'), code text, url text, state text,
                               starts_at date, expires_at timestamp, PRIMARY KEY (site, code));
           CREATE TABLE partly (code text, url text, state text DEFAULT 'on');
           CREATE UNIQUE INDEX ON partly (code) WHERE state = 'on'"""
    )
    plant(owner, schema)
    live = {"live_when": {"state": ["on"]}, "time_zone": "Europe/Berlin"}
    define(owner, "pages", target="public.pages", scope_column="site", history="follow", **live)
    define(owner, "partly", target="public.partly", **live)
    owner.execute(
        f"""SELECT public.insert_link('{URL}', 'first', '2999-01-01', 'pages');
            UPDATE public.pages SET code = 'second', state = 'on', starts_at = '2001-01-01'"""
    )
    assert value(owner, "SELECT public.resolve_link('first', 'pages')") == URL
    owner.execute("DELETE FROM public.pages")
    assert value(owner, "SELECT status FROM shortcode.lookup('first', 'pages')") == "retired"
    assert owner.execute("DELETE FROM shortcode.history").rowcount == 2

    code = value(owner, f"INSERT INTO public.partly (url) VALUES ('{URL}') RETURNING code")
    assert value(owner, f"SELECT public.resolve_link('{code}', 'partly')") == URL
    taken = f"SELECT error_code FROM shortcode.alias_problem('{code}', 'partly')"
    assert value(owner, taken) == "23505"
    assert value(owner, "SHOW search_path") == PATHS[schema]


class TestScripts:
    @pytest.fixture
    def server(self, server_with_library):
        return server_with_library

    def test_installing_making_a_table_and_moving(self, make_database):
        with make_database().connect("owner") as owner:
            plant(owner, "decoys")
            path = "public, decoys, pg_catalog"
            owner.execute(f"BEGIN; SET search_path = {path}")
            owner.execute(portable_file())
            define(owner, "made", guard=True)
            code = value(owner, f"INSERT INTO made (url) VALUES ('{URL}') RETURNING code")
            owner.execute((ROOT / "sql/portable-to-extension.sql").read_text())
            assert value(owner, f"SELECT resolve_link('{code}', 'made')") == URL
            assert value(owner, "SHOW search_path") == path


def test_a_users_trigger_sees_the_callers_search_path(owner):
    define(owner, "s")
    owner.execute(
        """CREATE SCHEMA audit; CREATE TABLE audit.seen (path text);
           CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
             INSERT INTO seen VALUES (current_setting('search_path')); RETURN NEW; END $$;
           CREATE TRIGGER early BEFORE INSERT ON s FOR EACH ROW EXECUTE FUNCTION note();
           CREATE TRIGGER late AFTER INSERT ON s FOR EACH ROW EXECUTE FUNCTION note();
           SET search_path = audit, public"""
    )
    owner.execute(
        f"""SELECT insert_link('{URL}', space => 's'), insert_link('{URL}', 'mine', space => 's'),
                   shortcode.insert_row('s', '{{"url": "{URL}"}}')
            FROM insert_links('{{{URL}}}', space => 's')"""
    )
    assert column(owner, "SELECT path FROM seen") == ["audit, public"] * 8
