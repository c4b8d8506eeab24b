"""The constructs that docs/type.md says a restore cannot read, and the view that finds them."""

import re

import pytest

from support import Database, column, value

FINDER = "SELECT message FROM shortcode.problems WHERE problem = 'will_not_restore'"
FINDING = re.compile(r"(.*) uses (.*) on a shortcode, so (a restore and )?pg_upgrade would fail")

# Each is a condition on {code} and {id}: what the view calls it, as it fails, and rewritten.
CONSTRUCTS = {
    "using": (
        "USING",
        "EXISTS (SELECT FROM a JOIN b USING (code))",
        "EXISTS (SELECT FROM a JOIN b ON a.code = b.code)",
    ),
    "natural": (
        "USING",
        "EXISTS (SELECT FROM a NATURAL FULL JOIN b)",
        "EXISTS (SELECT FROM a FULL JOIN b ON a.id = b.id AND a.code = b.code)",
    ),
    "distinct": (
        "IS DISTINCT FROM",
        "{code} IS DISTINCT FROM 'A'",
        "lower({code}) IS DISTINCT FROM lower('A'::shortcode)",
    ),
    "distinctrow": (
        "IS DISTINCT FROM",
        "({id}, {code}) IS NOT DISTINCT FROM (7, 'A'::text)",
        "({id}, lower({code})) IS NOT DISTINCT FROM (7, 'a')",
    ),
    "nullif": (
        "NULLIF",
        "NULLIF({code}, 'a') IS NULL",
        "CASE WHEN {code} = 'a' THEN NULL ELSE {code} END IS NULL",
    ),
    "case": (
        "CASE",
        "CASE {code} WHEN 'a' THEN true END",
        "CASE WHEN {code} = 'a' THEN true END",
    ),
    "casedomain": (
        "CASE",
        "CASE {code}::slug WHEN 'a'::text THEN true END",
        "CASE WHEN {code}::slug = 'a'::text THEN true END",
    ),
    "row": (
        "row comparison",
        "({id}, {code}) > (7, 'a')",
        "{id} > 7 OR {id} = 7 AND {code} > 'a'",
    ),
    "rowcodefirst": (
        "row comparison",
        "({code}, {id}) <= ('a', 7)",
        "{code} < 'a' OR {code} = 'a' AND {id} <= 7",
    ),
    "rowin": (
        "row comparison",
        "({id}, {code}) IN (SELECT id, code FROM b)",
        "EXISTS (SELECT FROM b AS o (n, c) WHERE n = {id} AND c = {code})",
    ),
}
# These look alike and restore, though in a domain or a function some of them stop pg_upgrade.
HARMLESS = [
    "EXISTS (SELECT FROM a JOIN b USING (id) JOIN b AS c ON c.code = a.code)",
    "{id} IS DISTINCT FROM 1 AND NULLIF({id}, 1) = 2 AND {code} IN ('a', 'b')",
    "CASE {id} WHEN 1 THEN {code} = 'a' END",
    "CASE WHEN CASE {id} WHEN 1 THEN {code} END = 'a' THEN true END",
    "({code}, {code}) > ('a', 'b') AND ({id}, {id}) > (1, 2) AND ({id}, {code}) = (1, 'a')",
    "{code} IN (SELECT code FROM b) AND ({id}, {id}) IN (SELECT id, id FROM b WHERE code = 'a')",
    "({code}, ({id} || 'x')::shortcode) IN (SELECT code, code FROM b)",
    "ARRAY[{code}] IS DISTINCT FROM ARRAY[greatest({code}, 'a')] AND {code} LIKE 'a%'",
    "EXISTS (SELECT code FROM b ORDER BY code)",
    "EXISTS (SELECT FROM b GROUP BY code)",
    "EXISTS (SELECT DISTINCT code FROM b)",
    "EXISTS (SELECT code FROM a UNION SELECT code FROM b)",
    """EXISTS (SELECT FROM b WHERE code > 'a' ORDER BY lower(code) COLLATE "C", id)""",
]

COLUMNS = {"code": "code", "id": "id"}
NEW_ROW = {"code": "new.code", "id": "new.id"}
CONSTANTS = {"code": "'x'::shortcode", "id": "1"}
TAKE_SUBQUERIES = {
    "view": (COLUMNS, "CREATE VIEW {name} AS SELECT {test} AS x FROM a"),
    "matview": (COLUMNS, "CREATE MATERIALIZED VIEW {name} AS SELECT {test} AS x FROM a"),
    "rule": (NEW_ROW, "CREATE RULE {name} AS ON INSERT TO written DO ALSO SELECT {test}"),
    "rulewhere": (NEW_ROW, "CREATE RULE {name} AS ON UPDATE TO written WHERE {test} DO NOTHING"),
    "policy": (COLUMNS, "CREATE POLICY {name} ON written USING ({test})"),
    "policycheck": (COLUMNS, "CREATE POLICY {name} ON written WITH CHECK ({test})"),
    "atomic": (
        COLUMNS,
        "CREATE FUNCTION {name}() RETURNS boolean BEGIN ATOMIC SELECT {test} FROM a; END",
    ),
}
PLACES = {
    **TAKE_SUBQUERIES,
    "trigger": (
        NEW_ROW,
        """CREATE TRIGGER {name} BEFORE UPDATE ON written FOR EACH ROW WHEN ({test})
           EXECUTE FUNCTION suppress_redundant_updates_trigger()""",
    ),
    "check": (COLUMNS, "CREATE TABLE {name} (LIKE a, CHECK ({test}))"),
    "index": (COLUMNS, "CREATE INDEX {name} ON written (({test}))"),
    "predicate": (COLUMNS, "CREATE INDEX {name} ON written (id) WHERE {test}"),
    "default": (CONSTANTS, "CREATE TABLE {name} (x boolean DEFAULT ({test}))"),
    "generated": (
        COLUMNS,
        "CREATE TABLE {name} (LIKE a, x boolean GENERATED ALWAYS AS ({test}) STORED)",
    ),
    "domain": (CONSTANTS, "CREATE DOMAIN {name} AS int CHECK ({test})"),
    "domaindefault": (CONSTANTS, "CREATE DOMAIN {name} AS boolean DEFAULT ({test})"),
    "argument": (CONSTANTS, "CREATE FUNCTION {name}(x boolean = ({test})) RETURNS int RETURN 1"),
    "partitionkey": (COLUMNS, "CREATE TABLE {name} (LIKE a) PARTITION BY LIST (({test}))"),
    "statistics": (COLUMNS, "CREATE STATISTICS {name} ON ({test}) FROM written"),
}
INSERT_LINK = "SELECT insert_link('https://example.com/', 'Promo')"
NAME = re.compile(r"(?:bad|good)_[a-z]+_[a-z0-9]+")


def objects(kind, conditions):
    """Maps a name to the statement that puts a condition in a place, for all that can go there."""
    statements = {}
    for label, condition in conditions.items():
        for place, (operands, statement) in (
            TAKE_SUBQUERIES if "SELECT" in condition else PLACES
        ).items():
            name = f"{kind}_{place}_{label}"
            statements[name] = statement.format(name=name, test=condition.format(**operands))
    return statements


BAD = objects("bad", {label: fails for label, (_, fails, _) in CONSTRUCTS.items()})
GOOD = {
    **objects("good", {label: rewrite for label, (_, _, rewrite) in CONSTRUCTS.items()}),
    **objects("good", dict(enumerate(HARMLESS))),
}


def make_database(cluster, schema, statements):
    database = cluster.create_database(extension=False)
    with database.connect() as connection:
        connection.execute(
            f"""CREATE EXTENSION shortcode SCHEMA {schema};
                CREATE DOMAIN slug AS shortcode;
                CREATE TABLE a (id int, code shortcode);
                CREATE TABLE b (LIKE a);
                CREATE TABLE written (LIKE a);
                INSERT INTO a SELECT * FROM unnest('{{6,7,8,NULL}}'::int[]) AS id,
                                            unnest('{{a,A,b,0,NULL}}'::shortcode[]) AS code;
                INSERT INTO b VALUES (7, 'a')"""
        )
        connection.execute(";".join(statements))
    return database


def restore(source):
    """Gives the copy, and the errors on the way."""
    copy = source.cluster.create_database(extension=False)
    archive = f"{copy.name}.dump"
    source.run("pg_dump", "--no-sync", "--format=custom", "--file", archive)
    errors = copy.run("pg_restore", "--dbname", copy.name, archive, check=False).stderr
    return copy, errors.split("pg_restore: error:")[1:]


@pytest.fixture(scope="module")
def server(make_module_cluster):
    return make_module_cluster()


@pytest.fixture(scope="module")
def in_public(server):
    return make_database(server, "public", [*BAD.values(), *GOOD.values()])


def find(database):
    """The view's rows, with each object's bare name."""
    with database.connect() as connection:
        rows = [FINDING.match(message).groups() for message in column(connection, FINDER)]
    return [(NAME.search(text)[0], construct, bool(is_lost)) for text, construct, is_lost in rows]


def test_the_view_finds_each_construct_in_each_place_and_nothing_else(in_public):
    found = [(name, construct) for name, construct, is_lost in find(in_public) if is_lost]

    assert sorted(found) == sorted((name, CONSTRUCTS[name.split("_")[2]][0]) for name in BAD)


def test_each_construct_fails_a_restore_and_nothing_else_does(in_public):
    _, errors = restore(in_public)

    assert {NAME.search(error)[0] for error in errors} == set(BAD)
    unreadable = [error for error in errors if "operator does not exist" in error]
    assert {NAME.search(error)[0] for error in unreadable} == set(BAD)


@pytest.mark.parametrize("label", CONSTRUCTS)
def test_a_rewrite_keeps_the_same_rows(in_public, label):
    query = "SELECT ctid FROM a WHERE {} ORDER BY 1"
    with in_public.connect() as connection:
        before, after = (
            column(connection, query.format(condition.format(**COLUMNS)))
            for condition in CONSTRUCTS[label][1:]
        )
    assert before == after != []


@pytest.fixture(scope="module")
def in_pg_catalog(server):
    return make_database(server, "pg_catalog", [*BAD.values(), *GOOD.values(), INSERT_LINK])


@pytest.mark.parametrize("installed", ["in_public", "in_pg_catalog"])
def test_the_view_finds_just_what_stops_pg_upgrade(request, installed, make_cluster):
    """pg_upgrade stops at its first error, so this takes the same steps and goes on."""
    source = request.getfixturevalue(installed)
    new = make_cluster()
    new.stop()
    archive = new.folder / "schema.dump"
    source.run("pg_dump", "--binary-upgrade", "--schema-only", "--format=custom", "-f", archive)

    new.run("pg_ctl", "start", "-D", new.data, "--options=-b", "--log=upgrade.log")
    try:
        errors = new.run("pg_restore", "--create", "-d", "postgres", archive, check=False).stderr
    finally:
        new.run("pg_ctl", "stop", "-D", new.data, "--mode=immediate")

    assert set(NAME.findall(errors)) == {name for name, _, _ in find(source)} != set()


def assert_works_and_holds(database, names):
    assert set(NAME.findall(database.run("pg_dump", "--schema-only").stdout)) == set(names)
    with database.connect() as connection:
        connection.execute("SET search_path = ''")
        query = "SELECT resolve_link(code) FROM shortcode.links WHERE code LIKE 'PRO%'"
        assert value(connection, query) == "https://example.com/"
        code = value(connection, "SELECT insert_link('https://example.org/')")
        assert value(connection, "SELECT resolve_link(%s::text)", [code]) == "https://example.org/"


def test_in_pg_catalog_everything_restores(in_pg_catalog):
    copy, errors = restore(in_pg_catalog)

    assert errors == []
    assert not any(is_lost for _, _, is_lost in find(in_pg_catalog))
    assert_works_and_holds(copy, [*BAD, *GOOD])


def test_in_pg_catalog_what_the_view_passes_survives_pg_upgrade(in_pg_catalog, make_cluster):
    found = {name for name, _, _ in find(in_pg_catalog)}
    passed = {name: statement for name, statement in BAD.items() if name not in found}
    assert {"bad_view_using", "bad_view_row", "bad_trigger_distinct"} <= set(passed)
    old, new = make_cluster(), make_cluster(start=False)
    database = make_database(old, "pg_catalog", [*passed.values(), INSERT_LINK])
    old.stop()

    bindir = old.installation.bindir
    new.run("pg_upgrade", "--no-sync", "-b", bindir, "-B", bindir, "-d", old.data, "-D", new.data)

    assert_works_and_holds(Database(new.start(), database.name), passed)


def test_a_database_owner_can_install_in_pg_catalog(server):
    with server.connect() as connection:
        connection.execute("CREATE ROLE app LOGIN")
    database = server.create_database(options="OWNER app", extension=False)
    with database.connect("app") as connection:
        connection.execute("CREATE EXTENSION shortcode SCHEMA pg_catalog")
        connection.execute(INSERT_LINK)

    assert_works_and_holds(database, [])
