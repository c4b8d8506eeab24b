"""Comparisons that a dump prints with no schema, and the view that finds the few that fail."""

import re

import pytest

from support import column, raises_sqlstate, value

FINDER = "SELECT message FROM shortcode.problems WHERE problem = 'will_not_restore'"
FINDING = re.compile(r"(.*) uses (.*) on a shortcode, so (a restore and )?pg_upgrade would fail")

# Each is a condition on {code} and {id}. In a domain or a function, the last few stop pg_upgrade.
RESTORABLE = {
    "using": "EXISTS (SELECT FROM a AS o JOIN b USING (code) HAVING count(*) = 8)",
    "natural": "EXISTS (SELECT FROM a AS o NATURAL FULL JOIN b HAVING count(*) = 20)",
    "distinct": "{code} IS DISTINCT FROM 'A'",
    "text": "({id}, {code}) IS NOT DISTINCT FROM (7, 'A'::text)",
    "varchar": "'A'::varchar IS DISTINCT FROM {code} AND {code} IS DISTINCT FROM 'B'::varchar",
    "nullif": "NULLIF({code}, 'a') IS NULL OR NULLIF({code}, 'B'::text) IS NULL",
    "case": "CASE {code} WHEN 'a' THEN true END",
    "domain": "CASE {code}::slug WHEN 'a'::text THEN true WHEN 'B'::slug THEN false END",
    "array": "ARRAY[{code}] IS DISTINCT FROM ARRAY[greatest({code}, 'a')]",
    "list": "{code} IN ('a', 'B') AND {code} LIKE 'a%' AND {code} NOT ILIKE ALL (ARRAY['b'])",
    "equalrow": "({code}, {id}) = ('a', 7) OR ({code}, {id}) <> ('b', 7)",
    "row": "({id}, {code}) > (7, 'a')",
    "rowtext": "({id}, 'A'::text, {code}) >= (7, {code}, 'A'::text)",
    "rowin": "({id}, {code}) IN (SELECT id, code FROM b)",
    "rowall": "({id}, {code}) <> ALL (SELECT id, code FROM b)",
    "operand": "({code}, {id}) <= ('a'::shortcode.operand, 7)",
    "operandin": "({code}, {id}) IN (SELECT code::shortcode.operand, id FROM b)",
    "codes": "({code}, {code}) > ('a', 'B')",
    "codesin": "({code}, 'A'::shortcode) IN (SELECT code, code FROM b)",
    "sort": "EXISTS (SELECT code FROM b ORDER BY code)",
    "group": "EXISTS (SELECT FROM b GROUP BY code)",
    "union": "EXISTS (SELECT DISTINCT code FROM b UNION SELECT code FROM b)",
    "lower": """EXISTS (SELECT FROM b WHERE code > '0' ORDER BY lower(code) COLLATE "C")""",
}
# A row that starts with a code and has other types too. The manual's rewrites are the operand ones.
UNRESTORABLE = {
    "operand": "({code}, {id}) <= ('a', 7)",
    "operandin": "({code}, {id}) IN (SELECT code, id FROM b)",
}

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


BAD = objects("bad", UNRESTORABLE)
GOOD = objects("good", RESTORABLE)
# pg_upgrade makes a table early if a function needs it.
NEEDS_A_TABLE = "CREATE FUNCTION early(good_check_distinct, good_view_using) RETURNS int RETURN 1"
PLANNED = """
    CREATE TABLE big AS SELECT n AS id, ('Code' || n)::shortcode AS code
    FROM generate_series(1, 2000) AS n;
    CREATE INDEX ON big (code); CREATE INDEX ON big (id, code);
    CREATE VIEW joined AS SELECT FROM (VALUES ('CODE7'::shortcode)) v (code) JOIN big USING (code);
    CREATE VIEW paged AS SELECT FROM big WHERE (id, code) > (1999, 'CODE1998');
    CREATE VIEW listed AS SELECT FROM big WHERE code IN ('CODE7', 'code8');
    CREATE VIEW blanked AS SELECT NULLIF(code, 'CODE7') AS code FROM big"""


def make_database(cluster, schema, statements):
    database = cluster.create_database(extension=False)
    with database.connect() as connection:
        connection.execute(
            f"""CREATE SCHEMA "Other"; SET search_path = public, "Other";
                CREATE EXTENSION shortcode SCHEMA {schema};
                CREATE DOMAIN slug AS shortcode;
                CREATE TABLE a (id int, code shortcode);
                CREATE TABLE b (LIKE a);
                CREATE TABLE written (LIKE a);
                INSERT INTO a SELECT * FROM unnest('{{6,7,8,NULL}}'::int[]) AS id,
                                            unnest('{{a,A,b,0,NULL}}'::shortcode[]) AS code;
                INSERT INTO b VALUES (7, 'a')"""
        )
        connection.execute(";".join([*statements, PLANNED, INSERT_LINK]))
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


@pytest.fixture(scope="module", params=['"Other"', "pg_catalog"])
def schema(request):
    return request.param


@pytest.fixture(scope="module")
def source(server, schema):
    return make_database(server, schema, [*BAD.values(), *GOOD.values(), NEEDS_A_TABLE])


def find(database):
    """The view's rows: each object's bare name, and whether a restore would lose it."""
    with database.connect() as connection:
        rows = [FINDING.match(message).groups() for message in column(connection, FINDER)]
    return {NAME.search(text)[0]: bool(is_lost) for text, _, is_lost in rows}


def results(database):
    with database.connect() as connection:
        return {
            label: sorted(column(connection, f"SELECT x::text FROM good_view_{label}"), key=str)
            for label in RESTORABLE
        }


def assert_uses_indexes(database):
    with database.connect() as connection:
        connection.execute("ANALYZE big")
        for view, rows in dict(joined=1, paged=2, listed=2).items():
            plan = "\n".join(column(connection, f"EXPLAIN TABLE {view}"))
            assert re.search(r"Index Cond: .*code", plan), plan
            assert value(connection, f"SELECT count(*) FROM {view}") == rows


def test_all_but_what_the_view_finds_restores_twice_and_means_the_same(source, schema):
    lost = set() if schema == "pg_catalog" else set(BAD)
    assert {name for name, is_lost in find(source).items() if is_lost} == lost

    first, errors = restore(source)
    assert {NAME.search(error)[0] for error in errors} == lost
    second, errors = restore(first)
    assert errors == []

    kept = set(NAME.findall(second.run("pg_dump", "--schema-only").stdout))
    assert kept == {*GOOD, *BAD} - lost
    for copy in first, second:
        assert results(copy) == results(source)
        assert not any(find(copy).values())
        assert_uses_indexes(copy)
        with copy.connect() as connection:
            kind = "SELECT DISTINCT pg_typeof(code)::text FROM blanked"
            assert value(connection, kind).endswith("shortcode")


@pytest.mark.parametrize("label", UNRESTORABLE)
def test_a_rewrite_keeps_the_same_rows(source, label):
    with source.connect() as connection:
        before, after = (
            column(connection, f"TABLE {kind}_view_{label}") for kind in ["bad", "good"]
        )
    assert before == after and {True, False} <= set(before)


def test_the_view_finds_just_what_stops_pg_upgrade(source, make_cluster):
    """pg_upgrade stops at its first error, so this takes the same steps and goes on."""
    new = make_cluster()
    new.stop()
    archive = new.folder / "schema.dump"
    source.run("pg_dump", "--binary-upgrade", "--schema-only", "--format=custom", "-f", archive)

    new.run("pg_ctl", "start", "-D", new.data, "--options=-b", "--log=upgrade.log")
    try:
        errors = new.run("pg_restore", "--create", "-d", "postgres", archive, check=False).stderr
    finally:
        new.run("pg_ctl", "stop", "-D", new.data, "--mode=immediate")

    assert set(NAME.findall(errors)) == set(find(source)) != set()
    assert {"good_atomic_using", "good_domain_distinct"}.isdisjoint(find(source))


def test_a_database_owner_can_install_and_drop_it(server, schema):
    database = server.create_database(extension=False)
    owner = f"{database.name}_owner"
    operators = "SELECT count(*) FROM pg_operator"
    with database.connect() as connection:
        connection.execute(
            f"CREATE ROLE {owner} LOGIN; ALTER DATABASE {database.name} OWNER TO {owner}"
        )
    with database.connect(owner) as connection:
        before = value(connection, operators)
        connection.execute(f'CREATE SCHEMA "Other"; CREATE EXTENSION shortcode SCHEMA {schema}')
        connection.execute("INSERT INTO shortcode.links VALUES ('Promo', 'https://example.com/')")
        query = "SELECT url FROM shortcode.links WHERE code = 'PROMO'"
        assert value(connection, query) == "https://example.com/"
        connection.execute("DROP EXTENSION shortcode CASCADE")
        assert value(connection, operators) == before


def test_a_restored_comparison_needs_just_the_rights_that_it_needed(server):
    source = server.create_database(extension=False)
    with source.connect() as connection:
        connection.execute(
            """CREATE ROLE allowed LOGIN; CREATE ROLE refused LOGIN;
               ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC;
               CREATE SCHEMA closed; CREATE EXTENSION shortcode SCHEMA closed;
               SET search_path = public, closed;
               CREATE TABLE t AS SELECT 'a'::shortcode AS a, 'A'::shortcode AS b;
               CREATE VIEW v AS SELECT a IS DISTINCT FROM b FROM t;
               CREATE VIEW w AS SELECT true FROM t JOIN (SELECT b AS a FROM t) AS u USING (a);
               GRANT SELECT ON v, w TO PUBLIC;
               GRANT EXECUTE ON FUNCTION shortcode._eq(shortcode, shortcode) TO allowed"""
        )
    copy = server.create_database(extension=False)
    with copy.connect() as connection:
        connection.execute("ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC")
    copy.run("psql", "-X", "--set=ON_ERROR_STOP=1", input=source.run("pg_dump").stdout)

    for database in source, copy:
        with database.connect("allowed") as allowed, database.connect("refused") as refused:
            assert [value(allowed, f"TABLE {view}") for view in "vw"] == [False, True]
            for view in "vw":
                with raises_sqlstate("42501", "function _eq"):
                    refused.execute(f"TABLE {view}")
