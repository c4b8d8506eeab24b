"""pgaudit logs our reads and writes, with their columns, and still logs the statement around."""

import csv
import json
from typing import NamedTuple

import pytest
from traffic import NUMBERED, define_space, next_codes, take

from support import column, raises_sqlstate, value

URL = "https://example.com/"

TABLES = f"""
    CREATE TABLE s (
        code shortcode PRIMARY KEY, url text NOT NULL CHECK (url NOT LIKE '%bad'),
        expires_at timestamptz, reusable boolean NOT NULL DEFAULT false, title text UNIQUE,
        secret text DEFAULT 'hidden');
    CREATE UNIQUE INDEX ON s (shortcode.url_digest(url)) WHERE reusable;
    INSERT INTO s (code, url, title) VALUES ('known', '{URL}', 'taken');
    CREATE TABLE scoped (site integer NOT NULL DEFAULT 1, code text, url text)
        PARTITION BY LIST (site);
    CREATE TABLE scoped_rest PARTITION OF scoped DEFAULT;
    CREATE UNIQUE INDEX ON scoped (site, lower(code COLLATE "C"));
    INSERT INTO scoped VALUES (1, 'known', '{URL}');
    CREATE TABLE pages (url text);
    INSERT INTO pages VALUES ('{URL}');
    SELECT insert_link('{URL}', 'abc')"""

DEFERRED_TRIGGER = """
    CREATE TABLE orders (url text);
    CREATE FUNCTION shorten() RETURNS trigger LANGUAGE plpgsql AS $$
        DECLARE code text;
        -- PL/pgSQL evaluates a plain assignment with no statement for pgaudit to see.
        BEGIN code := insert_link(NEW.url); RETURN NULL; END $$;
    CREATE CONSTRAINT TRIGGER shorten AFTER INSERT ON orders DEFERRABLE INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION shorten()"""


@pytest.fixture(scope="module")
def database(make_module_cluster):
    """One for all the tests here. Those that change a space roll their work back."""
    settings = {
        "shared_preload_libraries": "pgaudit",
        "pgaudit.log_client": "on",
        "pgaudit.log_level": "notice",
        "pgaudit.log_relation": "on",
        "pgaudit.log_catalog": "off",
    }
    database = make_module_cluster(settings=settings).create_database()
    with database.connect() as connection:
        connection.execute(f"CREATE EXTENSION pgaudit; CREATE ROLE auditor; {TABLES}")
        connection.execute(DEFERRED_TRIGGER)
        define_space(connection, "s", target="s", **NUMBERED)
        define_space(connection, "scoped", target="scoped", scope_column="site", guard=True)
        define_space(connection, "guarded", guard=True)
        for strategy in "hash", "pool", "snowflake":
            define_space(connection, strategy, strategy=strategy)
    return database


class Entry(NamedTuple):
    kind: str
    access: str
    table: str
    statement: str
    rows: int | None


class Audit:
    """Turns on one kind of audit, SESSION or OBJECT, and collects the connection's entries."""

    def __init__(self, connection, kind, log_rows):
        self.connection, self.kind, self.log_rows = connection, kind, log_rows
        self.entries = []
        connection.add_notice_handler(self._note)
        connection.execute(f"SET pgaudit.log_rows = {log_rows}")
        if kind == "SESSION":
            connection.execute("SET pgaudit.log = 'read, write'")
        else:
            connection.execute("SET pgaudit.role = auditor")

    def _note(self, notice):
        prefix, _, line = notice.message_primary.partition(": ")
        if prefix == "AUDIT":
            [[kind, _, _, access, _, _, table, statement, _, *rows]] = csv.reader([line])
            self.entries.append(Entry(kind, access, table, statement, *map(int, rows or [0])))

    def run(self, statement):
        """Gives the statement's rows. Afterwards `entries` has only the statement's entries."""
        self.entries.clear()
        cursor = self.connection.execute(statement)
        return cursor.fetchall() if cursor.description else None

    def of(self, access, table):
        return [entry for entry in self.entries if entry[:3] == (self.kind, access, table)]

    def assert_logged_once(self, statement, access, table, rows):
        expected = Entry(self.kind, access, table, statement, rows if self.log_rows else 0)
        assert self.of(access, table) == [expected]


@pytest.fixture(params=[False, True], ids=["without log_rows", "log_rows"])
def log_rows(request):
    return request.param


@pytest.fixture(params=["SESSION", "OBJECT"])
def audit(request, connection, log_rows):
    """Audits every table."""
    tables = "ALL TABLES IN SCHEMA public"
    connection.execute(f"GRANT ALL ON {tables} TO auditor; GRANT ALL ON shortcode.links TO auditor")
    yield Audit(connection, request.param, log_rows)
    connection.execute(
        f"REVOKE ALL ON {tables} FROM auditor; REVOKE ALL ON shortcode.links FROM auditor"
    )


@pytest.fixture
def undone(connection):
    with connection.transaction(force_rollback=True):
        yield


def test_a_lookup_in_a_where_clause(audit):
    query = "SELECT * FROM pages WHERE url = resolve_link('abc')"
    for _ in range(2):
        assert audit.run(query) == [(URL,)]
        audit.assert_logged_once(query, "READ", "public.pages", rows=1)
        assert audit.of("READ", "shortcode.links")


@pytest.mark.parametrize("script", ["{}", "BEGIN; {}; COMMIT"], ids=["autocommit", "COMMIT"])
def test_a_link_that_a_deferred_trigger_makes(audit, connection, script):
    count = "SELECT count(*) FROM shortcode.links"
    before = value(connection, count)
    audit.run(script.format(f"INSERT INTO orders VALUES ('{URL}a'), ('{URL}b')"))
    assert len(audit.of("WRITE", "public.orders")) == 1
    assert len(audit.of("WRITE", "shortcode.links")) == 2
    assert value(connection, count) == before + 2


class Call(NamedTuple):
    """`access` is what pgaudit must log on `table`. A mere probe of the index is no access."""

    expression: str
    access: str | None = None
    table: str = "public.s"


def insert_rows(*rows):
    return f"shortcode.insert_rows('s', '{json.dumps(rows)}', 'skip')"


GOOD = {"url": f"{URL}good"}
FILE = f"code,url\nknown,{URL}\nnew,{URL}new\nrefused,{URL}bad\n".replace("\n", r"\n")
LINKS = "shortcode.links"
CALLS = {
    "resolve_link": Call("resolve_link('known', 's')", "READ"),
    "resolve_link of a shortcode": Call("resolve_link('known'::shortcode, 's')", "READ"),
    "resolve_link of an unknown code": Call("resolve_link(' unknown.', 's')", "READ"),
    "resolve_link in a scope": Call(
        "resolve_link('KNOWN', 'scoped', '1')", "READ", "public.scoped"
    ),
    "find_code": Call("shortcode.find_code('known', 's')", "READ"),
    "alias_problem": Call("shortcode.alias_problem('known', 's')", "READ"),
    "url_problem": Call("shortcode.url_problem('junk', 's')"),
    "parse_code": Call("shortcode.parse_code('123456', 's')"),
    "snowflake_parts": Call("shortcode.snowflake_parts('aaaaaaaaaaaaa', 'snowflake')"),
    "insert_link": Call(f"insert_link('{URL}', space => 's')", "WRITE"),
    "insert_link, built in": Call(f"insert_link('{URL}')", "WRITE", LINKS),
    "insert_link, guarded": Call(
        f"insert_link('{URL}', NULL, NULL, 'guarded')", "WRITE", "public.guarded"
    ),
    "insert_link, partitioned": Call(
        f"insert_link('{URL}', NULL, NULL, 'scoped')", "WRITE", "public.scoped"
    ),
    "insert_link, pooled": Call(f"insert_link('{URL}', space => 'pool')", "WRITE", "public.pool"),
    "an alias": Call(f"insert_link('{URL}', 'mine', space => 's')", "WRITE"),
    "a reused link": Call(
        f"insert_link('{URL}', space => 'hash') = insert_link('{URL}', space => 'hash')",
        "READ",
        "public.hash",
    ),
    "a new link, resolved": Call(f"resolve_link(insert_link('{URL}'))", "READ", LINKS),
    "insert_links": Call(f"insert_links('{{{URL}a, {URL}b}}', space => 's')", "WRITE"),
    "insert_row": Call(f"shortcode.insert_row('s', '{json.dumps(GOOD)}')", "WRITE"),
    "insert_rows": Call(insert_rows(GOOD, GOOD), "WRITE"),
    "a row that exists": Call(insert_rows({"code": "known", "url": URL}), "READ"),
    "a refused alias": Call(insert_rows({**GOOD, "code": "known"}, GOOD), "WRITE"),
    "a row that a check refuses": Call(insert_rows(GOOD, {"url": f"{URL}bad"}, GOOD), "WRITE"),
    "a row that an index refuses": Call(insert_rows({**GOOD, "title": "taken"}, GOOD), "WRITE"),
    "insert_codes": Call(f"shortcode.insert_codes('s', 3, '{json.dumps(GOOD)}')", "WRITE"),
    "import_links": Call(f"shortcode.import_links(E'{FILE}', 's')", "WRITE"),
    "a dry run": Call(f"shortcode.import_links(E'{FILE}', 's', dry_run => true)", "READ"),
    "next_code": Call("shortcode.next_code('s')"),
    "lease": Call("shortcode.lease('s', 2)"),
    "refill": Call("shortcode.refill('pool', 5)"),
    "resync": Call("shortcode.resync('s')", "READ"),
    "create_space": Call("shortcode.create_space('made')"),
    "define_space": Call("""shortcode.define_space('s', '{"guard": true, "reuse": true}')"""),
    "alter_space": Call("shortcode.alter_space('links', min_length => 7)", "READ", LINKS),
    "drop_space": Call("shortcode.drop_space('pool')"),
    "the views": Call("(SELECT count(*) FROM shortcode.spaces JOIN shortcode.status USING (name))"),
}


def assert_call_is_logged(audit, call):
    query = f"SELECT {call.expression} FROM pages"
    rows = audit.run(query)
    assert rows
    audit.assert_logged_once(query, "READ", "public.pages", len(rows))
    if call.access:
        assert audit.of(call.access, call.table), audit.entries


def test_every_call_is_logged_and_so_is_the_statement_around_it(audit, connection):
    # The second round finds the spaces and their plans in the connection's cache.
    for name, call in [*CALLS.items()] * 2:
        print(name)
        with connection.transaction(force_rollback=True):
            assert_call_is_logged(audit, call)


@pytest.mark.parametrize("level", ["READ COMMITTED", "REPEATABLE READ"])
def test_a_clash_that_is_caught(audit, connection, level):
    """The trigger takes the first code that a call tries, after the call has probed for it."""
    for name in "insert_link", "insert_links", "insert_rows":
        with connection.transaction(force_rollback=True):
            connection.execute(
                f"""SET TRANSACTION ISOLATION LEVEL {level};
                    CREATE SEQUENCE tries;
                    CREATE FUNCTION clash() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                        IF nextval('tries') = 1 THEN NEW.code := 'known'; END IF;
                        RETURN NEW;
                    END $$;
                    CREATE TRIGGER clash BEFORE INSERT ON s FOR EACH ROW EXECUTE FUNCTION clash()"""
            )
            assert_call_is_logged(audit, CALLS[name])
            assert value(connection, "SELECT currval('tries') > count(*) - 1 FROM s")


def test_codes_that_are_taken_already(audit, connection, undone):
    for name in "insert_link", "insert_links", "next_code":
        take(connection, next_codes(connection, 3))
        assert_call_is_logged(audit, CALLS[name])


def test_each_stored_row_is_counted_once(connection, undone):
    audit = Audit(connection, "SESSION", log_rows=True)
    audit.run(f"SELECT insert_links(array_fill('{URL}'::text, '{{150}}'), space => 's')")
    assert sum(entry.rows for entry in audit.of("WRITE", "public.s")) == 150


@pytest.mark.parametrize("table", ["guarded", "scoped"])
def test_an_insert_through_the_guard(audit, undone, table):
    insert = f"INSERT INTO {table} (url) VALUES ('{URL}'), ('{URL}')"
    audit.run(insert)
    audit.assert_logged_once(insert, "WRITE", f"public.{table}", rows=2)


@pytest.mark.parametrize("change", ["DELETE FROM {}", "UPDATE {} SET code = 'renamed'"])
def test_a_statement_that_retires_a_code(audit, undone, change):
    statement = f"{change.format(LINKS)} WHERE code = 'abc'"
    audit.run(statement)
    audit.assert_logged_once(statement, "WRITE", LINKS, rows=1)
    assert audit.run("SELECT status FROM shortcode.lookup('abc')") == [("retired",)]
    assert audit.of("READ", LINKS)


def test_auditing_goes_on_after_a_call_fails(audit):
    for sqlstate, arguments in ("23505", f"'{URL}', 'known'"), ("23514", f"'{URL}bad'"):
        with raises_sqlstate(sqlstate):
            audit.run(f"SELECT insert_link({arguments}, space => 's') FROM pages")
        assert_call_is_logged(audit, CALLS["resolve_link"])


class Access(NamedTuple):
    expression: str
    right: str
    columns: set[str]
    table: str = "public.s"
    reuse: bool = False


LINK = {"code", "url"}
LOOKUP = {*LINK, "expires_at"}
ACCESSES = {
    "insert_link": Access(f"insert_link('{URL}', space => 's')", "INSERT", LINK),
    "alias": Access(f"insert_link('{URL}', 'mine', space => 's')", "INSERT", LINK),
    "expiry": Access(f"insert_link('{URL}', NULL, now(), 's')", "INSERT", {*LINK, "expires_at"}),
    "reuse": Access(
        f"insert_link('{URL}', space => 's')", "INSERT", {*LINK, "reusable"}, reuse=True
    ),
    "insert_links": Access(f"insert_links('{{{URL}a, {URL}b}}', space => 's')", "INSERT", LINK),
    "insert_row": Access(
        f"""shortcode.insert_row('s', '{{"url": "{URL}", "title": "a"}}')""",
        "INSERT",
        {*LINK, "title"},
    ),
    "resolve_link": Access("resolve_link('known'::text, 's')", "SELECT", LOOKUP),
    "a shortcode": Access("resolve_link('known'::shortcode, 's')", "SELECT", LOOKUP),
    "an unknown code": Access("resolve_link('unknown'::text, 's')", "SELECT", LOOKUP),
    "built-in insert": Access(f"insert_link('{URL}')", "INSERT", LINK, LINKS),
    "built-in lookup": Access("resolve_link('abc')", "SELECT", LOOKUP, LINKS),
}

ROW_SECURITY = """
    CREATE ROLE visitor;
    GRANT SELECT, INSERT ON s, shortcode.links TO visitor;
    ALTER TABLE s ENABLE ROW LEVEL SECURITY;
    CREATE POLICY open ON s USING (true)"""


@pytest.mark.parametrize("role", ["NONE", "visitor"], ids=["plain", "row security"])
@pytest.mark.parametrize("access", ACCESSES.values(), ids=ACCESSES)
def test_an_audit_of_one_column_sees_just_the_calls_that_use_it(connection, undone, access, role):
    connection.execute(ROW_SECURITY)
    define_space(connection, "s", reuse=access.reuse)
    audit = Audit(connection, "OBJECT", log_rows=False)
    logged_as = {"SELECT": "READ", "INSERT": "WRITE"}[access.right]

    def is_logged():
        with connection.transaction(force_rollback=True):
            connection.execute(f"SET LOCAL ROLE {role}")
            audit.run(f"SELECT {access.expression}")
        return bool(audit.of(logged_as, access.table))

    query = "SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND attnum > 0"
    for name in column(connection, query, [access.table]):
        with connection.transaction(force_rollback=True):
            connection.execute(f"GRANT {access.right} ({name}) ON {access.table} TO auditor")
            assert [is_logged() for _ in range(3)] == [name in access.columns] * 3, name
