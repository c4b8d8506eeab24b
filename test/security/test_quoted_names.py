"""Names that hold quotes, and whatever else SQL or printf heeds, stay names."""

import json

import pytest
from psycopg import sql

from calls import CALLS, STRATEGIES, add_known_link, call, create_space, define_space, offered
from support import column, raises_sqlstate, value

NAMES = [
    'a"b',
    "it's",
    'x"); DROP TABLE canary; --',
    "x'); DROP TABLE canary; --",
    "back\\slash $1 $$ %s %n",
    "Mixed Case.dotted",
    "select",
    "new\nline é",
    '"' * 58,
]


@pytest.fixture(scope="module")
def canary(owned_database):
    with owned_database.connect("landlord") as connection:
        connection.execute("CREATE TABLE canary AS SELECT 'alive' AS state")


@pytest.fixture
def connection(canary, login):
    """Its work is rolled back."""
    connection = login("postgres")
    with connection.transaction(force_rollback=True):
        yield connection
        connection.execute("RESET ROLE")
        assert value(connection, "TABLE public.canary") == "alive"


def run(connection, statement, *names):
    return connection.execute(sql.SQL(statement).format(*map(sql.Identifier, names)))


def run_hint(connection, space, **settings):
    with raises_sqlstate("55000") as caught, connection.transaction():
        create_space(connection, space, **settings)
    connection.execute(caught.value.diag.message_hint.removeprefix("Run: "))


@pytest.mark.parametrize("name", NAMES)
def test_a_space_with_a_table_made_for_it(connection, name):
    run(connection, "CREATE ROLE {0}; CREATE SCHEMA AUTHORIZATION {0}; SET LOCAL ROLE {0}", name)
    for strategy in STRATEGIES:
        create_space(connection, name, strategy=strategy, reuse=True)
        url = add_known_link(connection, name)
        assert run(connection, "SELECT url FROM {0}.{0}", name).fetchall() == [(url,)]
        assert column(connection, "SELECT name FROM shortcode.status") == [name]
        for each in offered(CALLS, strategy):
            assert call(connection, each, name) is not None, each
        run(connection, "DROP TABLE {0}.{0}", name)


@pytest.mark.parametrize("name", NAMES)
def test_columns_of_a_table_made_for_a_space(connection, name):
    create_space(connection, "made", code_column=name, url_column=f"{name} 2", reuse=True)
    url = add_known_link(connection, "made")
    stored = run(connection, "SELECT {}, {} FROM made", name, f"{name} 2")
    assert stored.fetchall() == [("known", url)]


@pytest.mark.parametrize("name", NAMES)
def test_a_users_table_its_columns_and_json_keys(connection, name):
    code, url, tenant, kind = (f"{name} {number}" for number in range(4))
    run(
        connection,
        """CREATE SCHEMA {0}; CREATE DOMAIN {0}.{4} AS text;
           CREATE TABLE {0}.{0} ({1} shortcode, {2} text, {3} {0}.{4})""",
        *(name, code, url, tenant, kind),
    )
    table = sql.Identifier(name, name).as_string(connection)
    settings = dict(target=table, code_column=code, url_column=url, reuse=True)
    run_hint(connection, name, **settings)
    run_hint(connection, name, **settings)
    create_space(connection, name, **settings)
    shown = "SELECT code_column, url_column FROM shortcode.spaces WHERE name = %s"
    assert connection.execute(shown, [name]).fetchall() == [(code, url)]

    bulk = "SELECT code FROM insert_links('{https://a.example/,https://b.example/}', space => %s)"
    assert column(connection, bulk, [name]) == column(connection, bulk, [name])

    index = value(
        connection, "SELECT indexrelid::regclass FROM pg_index ORDER BY indexrelid DESC LIMIT 1"
    )
    connection.execute(f"DROP INDEX {index}")
    run(
        connection,
        """CREATE UNIQUE INDEX ON {0}.{0} ({2}, shortcode.url_digest({1})) WHERE reusable;
           ALTER TABLE {0}.{0} ENABLE ROW LEVEL SECURITY""",
        *(name, url, tenant),
    )
    insert = "SELECT shortcode.insert_row(%s, %s)"
    fields = {url: "https://example.com/'\"$1%s", tenant: name}
    made = value(connection, insert, [name, json.dumps(fields)])
    assert value(connection, insert, [name, json.dumps(fields)]) == made
    assert value(connection, insert, [name, json.dumps({**fields, code: "mine"})]) == "mine"
    assert value(connection, "SELECT resolve_link(%s, %s)", [made, name]) == fields[url]
    stored = run(connection, "SELECT {1} FROM {0}.{0} WHERE {1} IS NOT NULL", name, tenant)
    assert stored.fetchall() == [(name,), (name,)]
    connection.execute("SELECT shortcode.resync(%(s)s), shortcode.drop_space(%(s)s)", {"s": name})


@pytest.mark.parametrize("name", NAMES)
def test_a_scope_its_type_and_its_values(connection, name):
    code, scope, kind, collation = (f"{name} {number}" for number in range(4))
    run(
        connection,
        """CREATE SCHEMA {0}; CREATE DOMAIN {0}.{3} AS text; CREATE COLLATION {0}.{4} FROM "C";
           CREATE TABLE {0}.{0} ({1} text COLLATE {0}.{4}, url text,
                                 {2} {0}.{3} COLLATE {0}.{4})""",
        *(name, code, scope, kind, collation),
    )
    settings = dict(target=sql.Identifier(name, name).as_string(connection), code_column=code)
    settings |= dict(scope_column=scope, ignore_case=True, reuse=True, alias_pattern="[A-Z'$]+")
    for _ in "the code's index", "the index for reuse":
        with raises_sqlstate("55000") as caught, connection.transaction():
            define_space(connection, name, **settings)
        connection.execute(caught.value.diag.message_hint.removeprefix("Run: "))
    define_space(connection, name, **settings)

    insert = "SELECT shortcode.insert_row(%s, %s)"
    fields = {"url": "https://example.com/", scope: name}
    made = value(connection, insert, [name, json.dumps(fields)])
    value(connection, insert, [name, json.dumps({**fields, code: "IT'S$"})])
    ask = """SELECT resolve_link(%(code)s::text, %(name)s, %(name)s),
                    shortcode.find_code(%(code)s, %(name)s, %(name)s),
                    (shortcode.alias_problem(upper(%(code)s), %(name)s, %(name)s)).error_code"""
    for change in "DISABLE", "ENABLE":
        run(connection, f"ALTER TABLE {{0}}.{{0}} {change} ROW LEVEL SECURITY", name)
        assert value(connection, insert, [name, json.dumps(fields)]) == made
        answer = connection.execute(ask, {"code": "it's$", "name": name}).fetchone()
        assert answer == (fields["url"], "IT'S$", "23505")


@pytest.mark.parametrize("name", NAMES)
def test_the_scope_column_of_a_table_made_for_a_space(connection, name):
    define_space(connection, "made", scope_column=name, reuse=True)
    fields = json.dumps({"url": "https://example.com/", name: name})
    code = value(connection, "SELECT shortcode.insert_row('made', %s)", [fields])
    assert run(connection, "SELECT code, {} FROM made", name).fetchall() == [(code, name)]


@pytest.mark.parametrize("name", NAMES)
def test_an_unknown_name_is_only_unknown(connection, name):
    for each in CALLS.keys() - {"define_space"}:  # which would make it
        with raises_sqlstate("42704"), connection.transaction():
            call(connection, each, name)
    with raises_sqlstate("42703"), connection.transaction():
        connection.execute("SELECT shortcode.insert_row('links', %s)", [json.dumps({name: 1})])
    with raises_sqlstate("42703"), connection.transaction():
        connection.execute("SELECT shortcode.alter_space('links', url_column => %s)", [name])
    assert value(connection, "SELECT resolve_link(%s)", [name]) is None
