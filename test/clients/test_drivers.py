"""The examples in examples/drivers, on the real drivers."""

import re
from contextlib import ExitStack

import psycopg
import pytest
from clients import LANGUAGES, Refused, run_snippet, snippet

from support import value

# JDBC and psycopg prepare at about the fifth execution, and five later the plan can be generic.
EXECUTIONS = 15
URL = "https://example.com/Straße?q='quoted'&r=%20;--"
FIND = "SELECT code, title FROM posts WHERE code = "


@pytest.fixture(scope="module", params=[*LANGUAGES, "node-postgres via PgBouncer"])
def driver(request):
    return request.param


@pytest.fixture(scope="module")
def start(driver, request, tmp_path_factory):
    name, _, pooler = driver.partition(" via ")
    environment = request.getfixturevalue("pooled" if pooler else "direct")
    language = LANGUAGES[name]

    def run(edit=lambda code: code):
        folder = tmp_path_factory.mktemp(language)
        return run_snippet(language, edit(snippet(language)), folder, environment)

    return run


@pytest.fixture(scope="module")
def call(start):
    with start() as call:
        yield call


def follow_log(database):
    """Gives a function that reads what has been logged since."""
    length = len(database.cluster.log())
    return lambda: database.cluster.log()[length:]


def assert_finds_by_index(call, blog):
    logged = follow_log(blog)
    for n in range(1, EXECUTIONS + 1):
        assert call("find", f"pOST-{n}") == [f"Post-{n}", f"Title {n}"]
    plan = rf"Query Text: {FIND}\$1\S*\n(?:\s*Query Parameters:.*\n)?\s*(.*?)  \(cost"
    assert re.findall(plan, logged()) == ["Index Scan using posts_pkey on posts"] * EXECUTIONS
    return logged()


def test_makes_resolves_and_finds_links(call, blog):
    with blog.connect() as connection:
        for n in range(EXECUTIONS):
            url, title = f"{URL}{n}", f"L'été {n}"
            [code] = call("publish", url, title)
            assert re.fullmatch("[a-z2-9]{6}", code)
            stored = value(connection, "SELECT url FROM shortcode.links WHERE code = %s", [code])
            assert stored == url
            assert call("resolve", code.upper()) == [url]
            assert call("find", code.upper()) == [code, title]


def test_link_is_rolled_back_with_its_transaction(call, blog):
    url = "https://example.com/rolled-back"
    with pytest.raises(Refused, match="23514"):
        call("publish", url, "")
    with blog.connect() as connection:
        assert value(connection, "SELECT count(*) FROM shortcode.links WHERE url = %s", [url]) == 0


def test_bad_url_gives_its_sqlstate_and_the_connection_goes_on(call):
    with pytest.raises(Refused, match="22023"):
        call("publish", "example.com", "No scheme")
    [code] = call("publish", URL, "Next")
    assert call("resolve", code) == [URL]


def test_bound_parameter_in_another_case_uses_the_index(call, blog, driver):
    log = assert_finds_by_index(call, blog)
    if driver in ("JDBC", "psycopg"):
        assert re.search(rf"execute (S|_pg3)_\d+: {FIND}", log), "it was never prepared"
        assert re.search(r"Index Cond: \(code = \(?\$1", log), "the plan was never generic"


def test_junk_resolves_to_null(call):
    assert call("resolve", "favicon.ico") == []


def test_junk_is_an_error_only_in_an_untyped_parameter(call, driver):
    assert call("find", "unknown") == []
    if driver == "JDBC":
        assert call("find", "favicon.ico") == []
    else:
        with pytest.raises(Refused, match="22P02"):
            call("find", "favicon.ico")


def test_parameter_cast_to_text_takes_junk_and_uses_the_index(start, blog):
    with start(lambda code: re.sub(rf"{FIND}(\$1|%s|\?)", r"\g<0>::text", code)) as call:
        assert call("find", "favicon.ico") == []
        assert_finds_by_index(call, blog)


@pytest.mark.parametrize("cast", ["", "::text[]"])
def test_array_of_codes_is_parsed_only_when_cast(start, driver, cast):
    def give_array(code):
        code = re.sub(r"resolve_link\((.*?)\)", rf"ARRAY[\1::shortcode, $$Spring$$]{cast}", code)
        element = "((Object[]) rows.getArray(1).getArray())[0]"
        return code.replace("return rows.getString(1)", f"return {element}.getClass().getName()")

    with start(give_array) as call:
        fields = call("resolve", "k7mq2x")
    if driver == "JDBC":
        assert fields == ["java.lang.String" if cast else "org.postgresql.util.PGobject"]
    elif cast and driver != "PDO":
        assert fields == ["k7mq2x", "Spring"]
    else:
        assert fields == ["{k7mq2x,Spring}"]


def test_pooled_client_changes_backend_between_transactions(pooled, blog, tmp_path):
    options = {"host": pooled["PGHOST"], "port": pooled["PGPORT"], "user": pooled["PGUSER"]}
    with ExitStack() as stack:
        # Two open transactions make PgBouncer open both its server connections.
        for _ in range(2):
            stack.enter_context(psycopg.connect(dbname=blog.name, **options)).execute("SELECT")

    logged = follow_log(blog)
    with run_snippet("js", snippet("js"), tmp_path, pooled) as call:
        for n in range(EXECUTIONS):
            [code] = call("publish", f"{URL}{n}", "Pooled")
            assert call("resolve", code) == [f"{URL}{n}"]

    calls = re.findall(r"\[(\d+)\] LOG: +execute <unnamed>: SELECT (\w+)_link", logged())
    makers, resolvers = calls[0::2], calls[1::2]
    assert len(makers) == len(resolvers) == EXECUTIONS
    assert any(maker != resolver for (maker, _), (resolver, _) in zip(makers, resolvers))
