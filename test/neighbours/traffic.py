"""The space "s", the ways to write to it, and a way to stop a writer halfway."""

import itertools
from contextlib import contextmanager

from psycopg.types.json import Jsonb

from support import value, wait_until

# The role that the gate holds up.
HELD = "held"

# Its codes are 000000, 000001 and so on, so a test can take a code just before the space does.
NUMBERED = dict(strategy="counter", alphabet="symbols:0123456789", blocked=[])

# PostgreSQL fills a table's indexes in the order in which they were made. So a row that waits at
# the gate is in the heap and in the WAL already, but not yet in the unique index.
GATED_TABLE = f"""
    CREATE FUNCTION pass_gate(url text) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
        IF session_user = '{HELD}' THEN PERFORM pg_advisory_xact_lock_shared(1); END IF;
        RETURN true;
    END $$;
    CREATE TABLE s (code shortcode NOT NULL, url text NOT NULL);
    CREATE INDEX ON s (pass_gate(url));
    ALTER TABLE s ADD PRIMARY KEY (code)"""

# Each stores the array of URLs, and gives (code, url) for each.
WRITERS = {
    "single": "SELECT insert_link(url, space => 's'), url FROM unnest(%s::text[]) AS url",
    "bulk": "SELECT code, url FROM insert_links(%s, space => 's')",
    "guard": "INSERT INTO s (url) SELECT unnest(%s::text[]) RETURNING code::text, url",
}

_url_numbers = itertools.count()


def define_space(connection, name, **settings):
    connection.execute("SELECT shortcode.define_space(%s, %s)", [name, Jsonb(settings)])


def create_gated_space(connection):
    connection.execute(GATED_TABLE)
    define_space(connection, "s", target="s", guard=True, **NUMBERED)


def new_urls(count):
    return [f"https://example.com/{next(_url_numbers)}" for _ in range(count)]


def write(connection, writer, count):
    urls = new_urls(count)
    links = connection.execute(WRITERS[writer], [urls]).fetchall()
    assert [url for _, url in links] == urls
    return links


def next_codes(connection, count):
    """The codes that the space will try next."""
    last = int(value(connection, "SELECT shortcode.lease('s', 1)"))
    return [f"{last + step:06}" for step in range(1, count + 1)]


def take(connection, codes):
    """Stores rows with these codes behind the counter's back, and gives them as (code, url)."""
    insert = """INSERT INTO s (code, url) SELECT * FROM unnest(%s::text[], %s::text[])
                RETURNING code::text, url"""
    return connection.execute(insert, [codes, new_urls(len(codes))]).fetchall()


def stored_links(connection):
    return sorted(connection.execute("SELECT code::text, url FROM s"))


@contextmanager
def closed_gate(connection):
    connection.execute("SELECT pg_advisory_lock(1)")
    try:
        yield
    finally:
        connection.execute("SELECT pg_advisory_unlock(1)")


def wait_at_gate(connection, future):
    """Waits until the work behind `future` stands at the gate."""
    query = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"
    wait_until(lambda: future.done() or value(connection, query), "a wait at the gate")
    assert not future.done(), f"it never came to the gate, and gave {future.result()!r}"


def assert_indexes_are_sound(connection):
    connection.execute("CREATE EXTENSION IF NOT EXISTS amcheck")
    checked = connection.execute(
        """SELECT bt_index_parent_check(oid, heapallindexed => true) FROM pg_class
           WHERE relkind = 'i' AND relnamespace = 'public'::regnamespace"""
    )
    assert checked.rowcount > 0
