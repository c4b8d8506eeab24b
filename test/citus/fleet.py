"""One database on each node of a Citus cluster, and short forms for its tables and links."""

import itertools

from psycopg.types.json import Jsonb

from support import column, value

SETTINGS = {
    "shared_preload_libraries": "citus, pg_stat_statements",
    "pg_stat_statements.track": "all",
    "citus.enable_statistics_collection": "off",
    "citus.local_hostname": "127.0.0.1",
    "citus.node_conninfo": "sslmode=disable",
    "citus.shard_count": 6,
    "wal_level": "logical",
    # Or each move of a shard waits seconds for its subscription to start.
    "wal_retrieve_retry_interval": "100ms",
}

# 256 codes, so that clashes are certain.
TINY = dict(alphabet="symbols:bcdf", min_length=4, max_length=4, max_attempts=1000)

TAKE_OVER = {
    "code": "SELECT create_distributed_table(%s, 'code', colocate_with => 'none')",
    "tenant": "SELECT create_distributed_table(%s, 'tenant', colocate_with => 'none')",
    "reference": "SELECT create_reference_table(%s)",
    "managed": "SELECT citus_add_local_table_to_metadata(%s)",
}
KINDS = list(TAKE_OVER)
TENANT = 7

_numbers = itertools.count()


class Fleet:
    def __init__(self, nodes, name):
        self.coordinator, *self.workers = (
            node.create_database(name, extension=False) for node in nodes
        )
        for worker in self.workers:
            with worker.connect() as connection:
                connection.execute("CREATE EXTENSION citus")

    def set_up(self):
        with self.coordinator.connect() as connection:
            connection.execute("CREATE EXTENSION citus")
            port = self.coordinator.cluster.port
            connection.execute("SELECT citus_set_coordinator_host('127.0.0.1', %s)", [port])
            for worker in self.workers:
                add_node(connection, worker)
            connection.execute("CREATE EXTENSION shortcode")

    def drop(self):
        for database in [self.coordinator, *self.workers]:
            database.drop()


def add_node(connection, worker):
    connection.execute("SELECT citus_add_node('127.0.0.1', %s)", [worker.cluster.port])


def create_table(connection, kind, code="shortcode", more=""):
    """A table that is still local. One for tenants has a default tenant, for calls with none."""
    table = f"t{next(_numbers)}"
    scope = "tenant, " if kind == "tenant" else ""
    connection.execute(
        f"""CREATE TABLE {table} (
              tenant int NOT NULL DEFAULT {TENANT}, code {code}, url text NOT NULL,
              expires_at timestamptz, reusable boolean NOT NULL DEFAULT false,
              clicks int CHECK (clicks >= 0), {more} PRIMARY KEY ({scope}code))"""
    )
    if kind != "code":
        connection.execute(
            f"CREATE UNIQUE INDEX ON {table} ({scope}shortcode.url_digest(url)) WHERE reusable"
        )
    return table


def take_over(connection, table, kind):
    connection.execute(TAKE_OVER[kind], [table])


def define(connection, space, **settings):
    connection.execute("SELECT shortcode.define_space(%s, %s)", [space, Jsonb(settings)])


def define_on(connection, table, kind, **settings):
    scope = {"scope_column": "tenant"} if kind == "tenant" else {}
    define(connection, table, target=table, **scope, **settings)


def create_space(connection, kind, code="shortcode", more="", **settings):
    """A Citus table of that kind, and a space of the same name."""
    table = create_table(connection, kind, code, more)
    take_over(connection, table, kind)
    define_on(connection, table, kind, **settings)
    return table


def new_urls(count):
    return [f"https://example.com/{next(_numbers)}" for _ in range(count)]


def insert_link(connection, space, url, alias=None):
    return value(connection, "SELECT insert_link(%s, %s, space => %s)", [url, alias, space])


def insert_row(connection, space, **fields):
    return value(connection, "SELECT shortcode.insert_row(%s, %s)", [space, Jsonb(fields)])


def insert_links(connection, space, urls):
    query = "SELECT code FROM insert_links(%s, space => %s) ORDER BY ord"
    return column(connection, query, [urls, space])


def insert_rows(connection, space, rows, on_error="skip"):
    query = "SELECT code, status, error_code FROM shortcode.insert_rows(%s, %s, %s) ORDER BY ord"
    return connection.execute(query, [space, Jsonb(rows), on_error]).fetchall()


def make_singly(connection, space, count):
    """These give (code, url) pairs, so that a code which is given twice shows."""
    return [(insert_link(connection, space, url), url) for url in new_urls(count)]


def make_batch(connection, space, count):
    urls = new_urls(count)
    return list(zip(insert_links(connection, space, urls), urls, strict=True))


def resolve(connection, space, code, scope=None):
    return value(connection, "SELECT resolve_link(%s::text, %s, %s::text)", [code, space, scope])


def assert_holds(connection, table, links):
    """The table has just these links, each under a code of its own."""
    assert len({code.lower() for code, _ in links}) == len(links)
    assert sorted(connection.execute(f"SELECT code::text, url FROM {table}")) == sorted(links)
