"""The spaces, calls and checks that the server tests share. Their space is named "s"."""

from typing import NamedTuple

from psycopg import errors, sql
from psycopg.types.json import Jsonb

from support import column, in_background, value, wait_until

URL = "https://example.com/"
LEVELS = ["READ COMMITTED", "REPEATABLE READ", "SERIALIZABLE"]

# Levels and earlier calls: past its 32nd call, READ COMMITTED claims codes in another way.
SITUATIONS = [*((level, 0) for level in LEVELS), ("READ COMMITTED", 40)]

NO_WORDS = {"reserved": [], "blocked": []}

# Its only code of one symbol is "a", and its first two calls both ask for that length.
ONE_SHORT_CODE = {"alphabet": "symbols:ab", "min_length": 1, "max_fill": 1, "reserved": ["b"]}

# "a" is its only code of all, so a call has to wait for a transaction that holds it.
ONE_CODE = {**ONE_SHORT_CODE, "max_length": 1}

PLAIN = "CREATE TABLE s (code shortcode PRIMARY KEY, url text NOT NULL)"
TABLES = {
    "plain": PLAIN,
    "partitioned": f"""
        {PLAIN} PARTITION BY HASH (code);
        CREATE TABLE s0 PARTITION OF s FOR VALUES WITH (MODULUS 2, REMAINDER 0);
        CREATE TABLE s1 PARTITION OF s FOR VALUES WITH (MODULUS 2, REMAINDER 1)""",
    "triggered": f"""
        {PLAIN};
        CREATE FUNCTION pass() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
        CREATE TRIGGER early BEFORE INSERT ON s FOR EACH ROW EXECUTE FUNCTION pass();
        CREATE TRIGGER late AFTER INSERT ON s FOR EACH ROW EXECUTE FUNCTION pass()""",
}


class History(NamedTuple):
    """A way to keep the former codes of "s". `entries` is where to read and free them."""

    settings: dict
    entries: str
    scope: str  # the column of `entries` that holds a scope named "site"
    follows: bool


HISTORIES = {
    "default": History({}, "shortcode.history", "scope", False),
    "follow": History({"history": "follow"}, "shortcode.history", "scope", True),
    "history_table": History({"history_table": "former"}, "former", "site", True),
}


def tiny(length):
    """Settings for 2**length codes and no more, with the patience to find the last of them."""
    return {
        "alphabet": "symbols:ab",
        "min_length": length,
        "max_length": length,
        "max_attempts": 100_000,
        **NO_WORDS,
    }


def tiny_codes(length):
    return [f"{n:0{length}b}".translate(str.maketrans("01", "ab")) for n in range(2**length)]


def make_urls(count, folder=""):
    return [f"{URL}{folder}/{n}" for n in range(count)]


def _call_with_settings(connection, function, name, settings):
    named = [sql.SQL(", {} => %s").format(sql.Identifier(setting)) for setting in settings]
    query = sql.SQL("SELECT shortcode.{}(%s{})").format(
        sql.Identifier(function), sql.Composed(named)
    )
    connection.execute(query, [name, *settings.values()])


def create_space(connection, name="s", **settings):
    _call_with_settings(connection, "create_space", name, settings)


def alter_space(connection, name="s", **settings):
    _call_with_settings(connection, "alter_space", name, settings)


def define_space(connection, **settings):
    connection.execute("SELECT shortcode.define_space('s', %s)", [Jsonb(settings)])


def create_counting_space(connection, **settings):
    """Makes "s" on a table that counts the INSERTs tried, rolled back or not."""
    connection.execute(
        "CREATE TABLE s (code shortcode PRIMARY KEY, url text NOT NULL, attempt bigserial)"
    )
    create_space(connection, target="s", **settings)


def attempts(connection):
    return value(connection, "SELECT last_value * is_called::int FROM s_attempt_seq")


def insert_link(connection, url=URL, alias=None, space="s"):
    return value(connection, "SELECT insert_link(%s, %s, space => %s)", [url, alias, space])


def insert_links(connection, urls, space="s"):
    """The codes, once it is checked that there is a row for each URL, in order."""
    query = "SELECT ord, url, code FROM insert_links(%s, space => %s)"
    rows = connection.execute(query, [urls, space]).fetchall()
    assert [(place, url) for place, url, _ in rows] == list(enumerate(urls, 1))
    return [code for _, _, code in rows]


def insert_each(connection, urls, space="s"):
    return [insert_link(connection, url, space=space) for url in urls]


def insert_each_row(connection, urls):
    query = "SELECT shortcode.insert_row('s', jsonb_build_object('url', unnest(%s::text[])))"
    return column(connection, query, [urls])


def insert_in_one_statement(connection, count, space="s"):
    query = "SELECT insert_link(%s::text || n, space => %s) FROM generate_series(1, %s::int) AS n"
    return column(connection, query, [URL, space, count])


def resolve_link(connection, code, space="s"):
    return value(connection, "SELECT resolve_link(%s::text, %s)", [code, space])


def lease(connection, count):
    return column(connection, "SELECT shortcode.lease('s', %s)", [count])


def refill(connection, count):
    return value(connection, "SELECT shortcode.refill('s', %s)", [count])


def resync(connection, space="s"):
    connection.execute("SELECT shortcode.resync(%s)", [space])


def status(connection, field, space="s"):
    query = sql.SQL("SELECT {} FROM shortcode.status WHERE name = %s")
    return value(connection, query.format(sql.Identifier(field)), [space])


def import_codes(connection, codes):
    connection.execute("INSERT INTO s (code, url) SELECT unnest(%s::text[]), %s", [codes, URL])


def stored_links(connection, table="s"):
    query = sql.SQL("SELECT code::text, url FROM {}").format(sql.Identifier(*table.split(".")))
    return connection.execute(query).fetchall()


def blocks_for(connection, query):
    """Runs the query, and gives the number of shared blocks that it touched."""
    [report] = value(connection, f"EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) {query}")
    return report["Plan"]["Shared Hit Blocks"] + report["Plan"]["Shared Read Blocks"]


def has_overflowed(observer):
    """An exported snapshot tells, on every version, if any open transaction has overflowed."""
    observer.execute(
        "SELECT pg_current_xact_id()"
    )  # a snapshot covers only ids below a finished one
    with observer.transaction():
        fields = value(observer, "SELECT pg_read_file('pg_snapshots/' || pg_export_snapshot())")
    return {"sof:0": False, "sof:1": True}[next(f for f in fields.split() if f.startswith("sof:"))]


def flatten(lists):
    return [item for items in lists for item in items]


def assert_stored(connection, links, table="s"):
    """The table holds just these (code, URL) pairs, and no code is among them twice."""
    links = sorted(links)
    assert len({code.lower() for code, _ in links}) == len(links)
    assert sorted(stored_links(connection, table)) == links


def begin(connection, level="READ COMMITTED"):
    """Opens a transaction and takes its snapshot."""
    connection.execute(sql.SQL("BEGIN ISOLATION LEVEL {}; SELECT").format(sql.SQL(level)))


def begin_after_calls(connection, level, calls):
    """As if that many calls had each spent a subtransaction."""
    begin(connection, level)
    for _ in range(calls):
        connection.execute(f"SAVEPOINT spent; SELECT insert_link('{URL}'); RELEASE spent")


def set_level(connection, level):
    connection.execute("SELECT set_config('default_transaction_isolation', %s, false)", [level])


def retrying(call, *arguments):
    """Repeats an autocommit call after 40001, as an application would."""
    while True:
        try:
            return call(*arguments)
        except errors.SerializationFailure:
            continue


def start_blocked(observer, call, connection, *arguments, **keywords):
    """Starts a call that must wait for a lock, and returns its Future once it does."""
    future = start_unhurried(observer, call, connection, *arguments, **keywords)
    assert not future.done(), f"it did not wait, and gave {future.result()!r}"
    return future


def start_unhurried(observer, call, connection, *arguments, **keywords):
    """Starts a call that may wait for a lock, and returns its Future once it does or has ended."""
    future = in_background(call, connection, *arguments, **keywords)
    wait_until_done_or_blocked(observer, connection, future)
    return future


def wait_until_done_or_blocked(observer, connection, future):
    pid = connection.info.backend_pid
    wait_until(
        lambda: future.done() or value(observer, "SELECT pg_catalog.pg_blocking_pids(%s)", [pid]),
        "the call to end or block",
    )


# Where close_gate stops an insert: after its code is chosen, and before its row is stored.
GATES = {
    "check": "ALTER TABLE s ADD CHECK (pass_gate()) NOT VALID",
    "trigger": """
        CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN PERFORM pass_gate(); RETURN NEW; END';
        CREATE TRIGGER gate BEFORE INSERT ON s FOR EACH ROW EXECUTE FUNCTION gate()""",
}


def close_gate(keeper, stopped, gate=None):
    """Makes pass_gate() hold up the connection `stopped`, and no other, until open_gate."""
    definition = sql.SQL(
        """CREATE FUNCTION pass_gate() RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
             IF pg_backend_pid() = {} THEN PERFORM pg_advisory_xact_lock(1); END IF;
             RETURN true;
           END $$;
           SELECT pg_advisory_lock(1)"""
    )
    keeper.execute(definition.format(stopped.info.backend_pid))
    if gate:
        keeper.execute(GATES[gate])


def open_gate(keeper):
    keeper.execute("SELECT pg_advisory_unlock(1)")


def forbid_waiting(connection):
    """A wait for a transaction that the test holds open now fails the call."""
    connection.execute("SET lock_timeout = '5s'")
