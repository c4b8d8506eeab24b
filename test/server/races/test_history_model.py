"""Clients crowd a tiny space that has a history, and a model replays what they committed.

The clients use only public names and an owner's rights, so that they run on the portable file too.
"""

import functools
import itertools
import random

import psycopg
import pytest
from psycopg.types.json import Jsonb

from scenes import HISTORIES, LEVELS, URL, begin, define_space, tiny, tiny_codes
from support import column, run_clients, value
from support.concurrency import PATIENCE_SECONDS
from support.portable import portable_file

CLIENTS = 4
TRANSACTIONS = 75
LENGTH = 5
CODES = tiny_codes(LENGTH)
SITES = [1, 2]
PORTABLE_OWNER = "portable_model_owner"

TAKEN, FULL, NO_INDEX = "23505", "2200H", "55000"
RACE_LOST = {"40001", "40P01"}

RETURNING = "RETURNING s.site, s.code::text, s.url"

# Called from RETURNING, these change rows before the triggers of the calling statement have fired.
NESTED_WRITES = """
    CREATE FUNCTION rename(link text, new_code text) RETURNS text LANGUAGE plpgsql AS $$ BEGIN
      UPDATE s SET code = new_code WHERE url = link;
      RETURN new_code;
    END $$;
    CREATE FUNCTION pass_through(gone s, new_code text) RETURNS text LANGUAGE plpgsql AS $$
    DECLARE
      link text := (SELECT url FROM s WHERE site = gone.site ORDER BY code LIMIT 1 FOR UPDATE);
    BEGIN
      PERFORM rename(link, gone.code::text);
      PERFORM rename(link, new_code);
      RETURN link;
    END $$"""


class Client:
    """Each action gives its events as (kind, site, code, row). A row is known by its URL."""

    def __init__(self, connection, seed, history, is_scoped):
        self.connection = connection
        self.is_portable = connection.info.user == PORTABLE_OWNER
        self.random = random.Random(seed)
        self.urls = (f"{URL}{seed}/{n}" for n in itertools.count())
        self.new_codes = (f"new-{seed}-{n}" for n in itertools.count())
        self.is_scoped = is_scoped
        site = f"{history.scope}::int" if is_scoped else "1"
        self.entries, self.site_of_entry = history.entries, site

    def pick(self):
        return self.random.choice(CODES)

    def site(self):
        return self.random.choice(SITES) if self.is_scoped else 1

    def some_row(self):
        return f"""url = (SELECT url FROM s WHERE site = {self.site()} AND code >= '{self.pick()}'
                          ORDER BY code LIMIT 1)"""

    def run(self, kind, query, *parameters):
        return [(kind, *row) for row in self.connection.execute(query, parameters)]

    def insert_link(self, alias=None):
        url = next(self.urls)
        query = "SELECT 1, insert_link(%s, %s, space => 's')::text, %s::text"
        return self.run("insert", query, url, alias, url)

    def insert_alias(self):
        return self.insert_link(self.pick())

    def insert_links(self):
        query = "SELECT 1, code::text, url FROM insert_links(%s, space => 's')"
        return self.run("insert", query, [next(self.urls) for _ in range(3)])

    def insert_aliases(self):
        site = self.site()
        rows = [{"site": site, "code": self.pick(), "url": next(self.urls)} for _ in range(2)]
        query = "SELECT ord, code FROM shortcode.insert_rows('s', %s)"
        if self.is_portable:
            query = """SELECT ord, shortcode.insert_row('s', fields)
                       FROM jsonb_array_elements(%s) WITH ORDINALITY AS rows (fields, ord)"""
        stored = self.connection.execute(query, [Jsonb(rows)])
        return [("insert", site, code, rows[place - 1]["url"]) for place, code in stored]

    def plain_insert(self, alias=None):
        query = f"INSERT INTO s VALUES (%s, %s, %s) {RETURNING}"
        return self.run("insert", query, self.site(), alias, next(self.urls))

    def plain_alias(self):
        return self.plain_insert(self.pick())

    def rename(self):
        query = f"UPDATE s SET code = %s WHERE {self.some_row()} {RETURNING}"
        return self.run("rename", query, self.pick())

    def rename_twice(self):
        rows, last = self.some_row(), self.pick()
        # The portable trigger cannot read the table, so it misses a nested write that undoes this.
        if self.is_portable:
            rows += f" AND code <> '{last}'"
        query = f"UPDATE s SET code = %s WHERE {rows} {RETURNING}, rename(url, %s)"
        renamed = self.run("rename", query, next(self.new_codes), last)
        return [(kind, site, code, row) for kind, site, a, row, b in renamed for code in (a, b)]

    def take_back(self):
        query = f"""UPDATE s SET code = old.code
                    FROM (SELECT {self.site_of_entry} AS site, code::text, moved_to::text
                          FROM {self.entries} WHERE code >= %s AND moved_to IS NOT NULL
                          ORDER BY 2 LIMIT 1) AS old
                    WHERE s.site = old.site AND s.code = old.moved_to {RETURNING}"""
        return self.run("rename", query, self.pick())

    def change_site(self):
        site = self.site()
        query = f"UPDATE s SET site = %s WHERE site <> %s AND {self.some_row()} {RETURNING}"
        return self.run("move", query, site, site)

    def delete(self):
        query = f"DELETE FROM s WHERE site = %s AND code IN (%s, %s) {RETURNING}"
        return self.run("delete", query, self.site(), self.pick(), self.pick())

    def delete_and_pass_through(self):
        """Another row has the deleted code for a moment, before that code is in the history."""
        new_code = next(self.new_codes)
        query = f"DELETE FROM s WHERE {self.some_row()} {RETURNING}, pass_through(s, %s)"
        for _, site, code, row, other in self.run("delete", query, new_code):
            if other:
                return [("pass", site, code, row), ("pass through", site, new_code, other)]
            return [("delete", site, code, row)]
        return []

    def write_without_the_index(self):
        self.connection.execute("ALTER TABLE s DROP CONSTRAINT s_pkey")
        events = self.delete()
        for action in self.plain_alias, self.rename:
            try:
                with self.connection.transaction():
                    events += action()
            except psycopg.Error as error:
                assert error.sqlstate in {NO_INDEX, TAKEN} | RACE_LOST
        key = "site, code" if self.is_scoped else "code"
        self.connection.execute(f"ALTER TABLE s ADD PRIMARY KEY ({key})")
        return events

    def free(self):
        query = f"""DELETE FROM {self.entries} WHERE code::text = ANY (%s)
                    RETURNING {self.site_of_entry}, code::text, NULL"""
        return self.run("free", query, self.random.sample(CODES, 6))

    def look_up(self):
        site, code = self.site(), self.pick()
        query = """SELECT %s::int, %s::text, url FROM shortcode.lookup(%s, 's', %s)
                   WHERE status = 'live'"""
        return self.run("lookup", query, site, code, code, str(site) if self.is_scoped else None)


# Each action has a weight, and the errors that it may meet besides a lost race.
ACTIONS = {
    Client.insert_link: (2, {FULL}),
    Client.insert_links: (1, {FULL}),
    Client.insert_alias: (2, {TAKEN}),
    Client.insert_aliases: (1, {TAKEN}),
    # The guard cannot retry when an alias takes the code that it has drawn.
    Client.plain_insert: (2, {FULL, TAKEN}),
    Client.plain_alias: (2, {TAKEN}),
    Client.rename: (6, {TAKEN}),
    Client.rename_twice: (2, {TAKEN}),
    Client.take_back: (2, {TAKEN}),
    Client.change_site: (3, {TAKEN}),
    Client.delete: (6, set()),
    Client.delete_and_pass_through: (1.5, set()),
    Client.write_without_the_index: (0.5, set()),
    Client.free: (6, set()),
    Client.look_up: (6, set()),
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


class Model:
    """A key is a site and a code. `row_of` has every key that is not free."""

    def __init__(self, history, is_partitioned):
        self.history, self.is_partitioned = history, is_partitioned
        self.row_of, self.key_of, self.ever = {}, {}, set()

    def cut_off(self, row):
        """Leaves all the row's keys leading nowhere, and gives the one that it had last."""
        self.row_of.update({key: None for key, each in self.row_of.items() if each == row})
        return self.key_of.pop(row)

    def give(self, key, row, may_return=()):
        if key in may_return and not self.history.follows and self.row_of.get(key) is None:
            self.row_of[key] = row
        assert self.row_of.setdefault(key, row) == row, f"{key} passed to {row}"
        self.key_of[row] = key
        self.ever.add((key, row))

    def replay(self, transaction):
        deleted = set()
        for kind, site, code, row in transaction:
            key = site, code
            if kind == "insert":
                self.give(key, row, deleted)
            elif kind == "rename":
                self.give(key, row)
            elif kind == "move" and self.is_partitioned:  # PostgreSQL deletes and inserts the row
                deleted.add(self.cut_off(row))
                self.give(key, row, deleted)
            elif kind in ("move", "pass through"):
                self.cut_off(row)
                self.give(key, row)
            elif kind in ("delete", "pass"):
                assert self.cut_off(row) == key
                if kind == "delete":
                    deleted.add(key)
            elif kind == "free":
                assert self.key_of.get(self.row_of.pop(key)) != key
            else:
                assert (key, row) in self.ever, f"{key} led to {row}, which never had it"

    def former_keys(self):
        """Gives the present code that each leads to, or None."""
        return {
            key: row and self.key_of[row][1]
            for key, row in self.row_of.items()
            if self.key_of.get(row) != key
        }

    def lookup(self, key):
        if key not in self.row_of:
            return "unknown", None, None
        row = self.row_of[key]
        if row and (self.history.follows or self.key_of[row] == key):
            return "live", self.key_of[row][1], row
        return "retired", key[1], None


def create_space(connection, history, is_partitioned):
    code_type = value(connection, "SELECT pg_typeof((NULL::shortcode.links).code)::text")
    table = f"CREATE TABLE s (site int NOT NULL DEFAULT 1, code {code_type}, url text NOT NULL"
    # So few attempts soon end in a sweep, which finds a last free code faster than more draws.
    settings = {"target": "s", **history.settings, **tiny(LENGTH), "max_attempts": 50}
    if is_partitioned:
        connection.execute(f"{table}, PRIMARY KEY (site, code)) PARTITION BY LIST (site)")
        for site in SITES:
            connection.execute(f"CREATE TABLE s{site} PARTITION OF s FOR VALUES IN ({site})")
        settings["scope_column"] = "site"
    else:
        connection.execute(f"{table}, PRIMARY KEY (code))")
    define_space(connection, **settings)
    connection.execute(NESTED_WRITES)


def add_scope(connection):
    with connection.transaction():
        connection.execute("ALTER TABLE s DROP CONSTRAINT s_pkey, ADD PRIMARY KEY (site, code)")
        define_space(connection, scope_column="site")


def assert_agree(connection, model):
    stored = connection.execute("SELECT url, site, code::text FROM s")
    assert {row: (site, code) for row, site, code in stored} == model.key_of
    history = model.history
    entries = connection.execute(
        f"SELECT {history.scope}::int, code::text, moved_to::text FROM {history.entries}"
    )
    assert {(site, code): moved_to for site, code, moved_to in entries} == model.former_keys()
    for site, code in {*itertools.product(SITES, CODES), *model.row_of}:
        found = connection.execute("SELECT * FROM shortcode.lookup(%s, 's', %s)", [code, str(site)])
        assert found.fetchone() == model.lookup((site, code))


def crowd_and_replay(connect, connection, history, table, level, label, transactions):
    """A plain table gets its scope halfway through."""
    model = Model(HISTORIES[history], table == "partitioned")
    create_space(connection, model.history, model.is_partitioned)
    clock, kinds = itertools.count(), set()

    def crowd(half, is_scoped):
        def work(own, index):
            seed = f"{LEVELS.index(level)}-{label}-{half}-{index}"
            client = Client(own, seed, model.history, is_scoped)
            return [transact(client, level, clock) for _ in range(transactions)]

        results = itertools.chain(*run_clients(CLIENTS, connect, work))
        for _, events in sorted(filter(None, results)):
            model.replay(events)
            kinds.update(event[0] for event in events)

    crowd(1, is_scoped=model.is_partitioned)
    if not model.is_partitioned:
        add_scope(connection)
    assert_agree(connection, model)
    crowd(2, is_scoped=True)
    assert_agree(connection, model)
    assert kinds >= {"insert", "rename", "delete", "free", "lookup"}

    # What is left to generate is just what the model calls free.
    free = {code for code in CODES if (1, code) not in model.row_of}
    query = "SELECT insert_link(%s, space => 's')::text FROM generate_series(1, %s::int)"
    assert set(column(connection, query, [URL, len(free)])) == free


# Each history meets both kinds of table and both paths, and each level meets both paths.
@pytest.mark.slow
@pytest.mark.parametrize(
    "history, table, level, fast_path",
    [
        ("default", "plain", LEVELS[0], "on"),
        ("default", "partitioned", LEVELS[1], "off"),
        ("follow", "plain", LEVELS[2], "on"),
        ("follow", "partitioned", LEVELS[0], "off"),
        ("history_table", "plain", LEVELS[1], "on"),
        ("history_table", "partitioned", LEVELS[2], "off"),
    ],
)
def test_a_code_leads_to_no_other_row_until_it_is_freed(
    database, connection, history, table, level, fast_path
):
    for setting in "deadlock_timeout = '10ms'", f"shortcode.fast_path = {fast_path}":
        connection.execute(f"ALTER DATABASE {database.name} SET {setting}")
    crowd_and_replay(database.connect, connection, history, table, level, fast_path, TRANSACTIONS)


@pytest.fixture
def connect_to_portable(cluster):
    """Connects as the owner of a database with the portable file, who is no superuser."""
    with cluster.connect() as superuser:
        superuser.execute(f"CREATE ROLE {PORTABLE_OWNER} LOGIN")
        for setting in "deadlock_timeout = '10ms'", f"statement_timeout = '{PATIENCE_SECONDS}s'":
            superuser.execute(f"ALTER ROLE {PORTABLE_OWNER} SET {setting}")
        database = cluster.create_database(options=f"OWNER {PORTABLE_OWNER}", extension=False)
        with database.connect(PORTABLE_OWNER) as owner:
            owner.execute(portable_file())
        yield functools.partial(database.connect, PORTABLE_OWNER)
        database.drop()
        superuser.execute(f"DROP ROLE {PORTABLE_OWNER}")


@pytest.mark.slow
@pytest.mark.parametrize(
    "history, table, level",
    [
        ("follow", "plain", LEVELS[0]),
        ("default", "partitioned", LEVELS[1]),
        ("default", "plain", LEVELS[2]),
    ],
)
def test_the_same_holds_for_the_portable_file(connect_to_portable, history, table, level):
    with connect_to_portable() as owner:
        crowd_and_replay(connect_to_portable, owner, history, table, level, "portable", 30)
