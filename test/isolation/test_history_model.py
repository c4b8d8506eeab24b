"""Clients crowd a tiny space that has a history, and a model replays what they committed."""

import itertools
import random

import psycopg
import pytest
from psycopg.types.json import Jsonb

from scenes import LEVELS, URL, begin, tiny, tiny_codes
from support import column, run_clients, value

CLIENTS = 4
TRANSACTIONS = 150
LENGTH = 5
CODES = tiny_codes(LENGTH)

TAKEN, FULL = "23505", "2200H"
RACE_LOST = {"40001", "40P01"}


class Client:
    """Each action gives its events as (kind, code, row). A row is known by its URL."""

    def __init__(self, connection, seed):
        self.connection = connection
        self.random = random.Random(seed)
        self.urls = (f"{URL}{seed}/{n}" for n in itertools.count())

    def pick(self):
        return self.random.choice(CODES)

    def run(self, kind, query, *parameters):
        return [(kind, *row) for row in self.connection.execute(query, parameters)]

    def insert_link(self, alias=None):
        url = next(self.urls)
        query = "SELECT insert_link(%s, %s, space => 's')::text, %s::text"
        return self.run("insert", query, url, alias, url)

    def insert_alias(self):
        return self.insert_link(self.pick())

    def insert_links(self):
        query = "SELECT code::text, url FROM insert_links(%s, space => 's')"
        return self.run("insert", query, [next(self.urls) for _ in range(3)])

    def insert_aliases(self):
        rows = [{"code": self.pick(), "url": next(self.urls)} for _ in range(2)]
        query = "SELECT ord, code FROM shortcode.insert_rows('s', %s)"
        stored = self.connection.execute(query, [Jsonb(rows)])
        return [("insert", code, rows[place - 1]["url"]) for place, code in stored]

    def plain_insert(self, alias=None):
        query = "INSERT INTO s VALUES (%s, %s) RETURNING code::text, url"
        return self.run("insert", query, alias, next(self.urls))

    def plain_alias(self):
        return self.plain_insert(self.pick())

    def rename(self):
        query = """UPDATE s SET code = %s
                   WHERE code = (SELECT code FROM s WHERE code >= %s ORDER BY code LIMIT 1)
                   RETURNING code::text, url"""
        return self.run("rename", query, self.pick(), self.pick())

    def take_back(self):
        query = """UPDATE s SET code = old.code
                   FROM (SELECT * FROM former WHERE code >= %s AND moved_to IS NOT NULL
                         ORDER BY code LIMIT 1) AS old
                   WHERE s.code = old.moved_to RETURNING s.code::text, url"""
        return self.run("rename", query, self.pick())

    def delete(self):
        query = "DELETE FROM s WHERE code IN (%s, %s) RETURNING code::text, url"
        return self.run("delete", query, self.pick(), self.pick())

    def free(self):
        query = "DELETE FROM former WHERE code::text = ANY (%s) RETURNING code::text, NULL"
        return self.run("free", query, self.random.sample(CODES, 6))

    def look_up(self):
        code = self.pick()
        query = "SELECT %s::text, url FROM shortcode.lookup(%s, 's') WHERE status = 'live'"
        return self.run("lookup", query, code, code)


# Each action has a weight, and the errors that it may meet besides a lost race.
ACTIONS = {
    Client.insert_link: (2, {FULL}),
    Client.insert_links: (1, {FULL}),
    Client.insert_alias: (2, {TAKEN}),
    Client.insert_aliases: (1, {TAKEN}),
    # The guard cannot retry when an alias takes the code that it has drawn.
    Client.plain_insert: (1, {FULL, TAKEN}),
    Client.plain_alias: (2, {TAKEN}),
    Client.rename: (6, {TAKEN}),
    Client.take_back: (2, {TAKEN}),
    Client.delete: (8, set()),
    Client.free: (6, set()),
    Client.look_up: (4, set()),
}
WEIGHTS = [weight for weight, _ in ACTIONS.values()]


def transact(client, level, clock):
    """Gives (time, events) if it commits.

    The time is read just before COMMIT, so it is later than that of any work that this one saw.
    """
    connection, events, allowed = client.connection, [], set()
    actions = client.random.choices(list(ACTIONS), WEIGHTS, k=client.random.randint(1, 3))
    rolls_back = client.random.random() < 0.15
    begin(connection, level)
    try:
        for action in actions:
            allowed = ACTIONS[action][1]
            events += action(client)
        time, allowed = next(clock), set()
        connection.execute("ROLLBACK" if rolls_back else "COMMIT")
        return None if rolls_back else (time, events)
    except psycopg.Error as error:
        if error.sqlstate not in allowed | RACE_LOST:
            raise
        connection.execute("ROLLBACK")
        return None


def replay(events):
    """Gives the row that each code is bound to, and the present code of each row."""
    row_of, code_of, ever = {}, {}, set()
    for kind, code, row in events:
        if kind in ("insert", "rename"):
            assert row_of.setdefault(code, row) == row, f"{code} passed to {row} by {kind}"
            code_of[row] = code
            ever.add((code, row))
        elif kind == "delete":
            assert code_of.pop(row) == code
        elif kind == "free":
            assert code_of.get(row_of.pop(code)) != code
        else:
            assert (code, row) in ever, f"{code} led to {row}, which never had it"
    return row_of, code_of


@pytest.mark.slow
@pytest.mark.parametrize("fast_path", ["on", "off"])
@pytest.mark.parametrize("level", LEVELS)
def test_a_code_leads_to_no_other_row_until_it_is_freed(database, connection, level, fast_path):
    connection.execute("CREATE TABLE s (code shortcode PRIMARY KEY, url text NOT NULL)")
    settings = {"target": "s", "guard": True, "history_table": "former", **tiny(LENGTH)}
    # So few attempts soon end in a sweep, which finds a last free code faster than more draws.
    settings["max_attempts"] = 50
    connection.execute("SELECT shortcode.define_space('s', %s)", [Jsonb(settings)])
    clock = itertools.count()

    def work(own, index):
        own.execute(f"SET shortcode.fast_path = {fast_path}; SET deadlock_timeout = '10ms'")
        client = Client(own, f"{LEVELS.index(level)}-{fast_path}-{index}")
        return [transact(client, level, clock) for _ in range(TRANSACTIONS)]

    results = itertools.chain(*run_clients(CLIENTS, database.connect, work))
    events = [event for _, events in sorted(filter(None, results)) for event in events]
    assert {kind for kind, _, _ in events} == {"insert", "rename", "delete", "free", "lookup"}
    row_of, code_of = replay(events)

    assert dict(connection.execute("SELECT url, code::text FROM s")) == code_of
    former = {code: code_of.get(row) for code, row in row_of.items() if code_of.get(row) != code}
    assert dict(connection.execute("SELECT code::text, moved_to::text FROM former")) == former
    for code in CODES:
        row = row_of.get(code)
        expected = ("live", code_of[row], row) if row in code_of else ("retired", code, None)
        found = connection.execute("SELECT * FROM shortcode.lookup(%s, 's')", [code]).fetchone()
        assert found == (expected if row else ("unknown", None, None))

    # What is left to generate is just what the model calls free.
    free = set(CODES) - set(row_of)
    query = "SELECT insert_link(%s, space => 's')::text FROM generate_series(1, %s::int)"
    assert set(column(connection, query, [URL, len(free)])) == free
    assert value(connection, "SELECT count(*) FROM s JOIN former USING (code)") == 0
