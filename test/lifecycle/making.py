"""Short forms for making spaces, links and leases."""

import itertools

from psycopg import sql
from psycopg.types.json import Jsonb

from support import column, raises_sqlstate, value

STRATEGIES = ["random", "hash", "counter", "scrambled", "pool", "snowflake"]
ORDERED = ["counter", "scrambled", "snowflake"]
LEASING = [*ORDERED, "pool"]

_url_numbers = itertools.count()


def new_url():
    return f"https://example.com/{next(_url_numbers)}"


def create_space(connection, name, **settings):
    arguments = [sql.SQL("{} => {}").format(sql.Identifier(k), v) for k, v in settings.items()]
    listed = sql.SQL(", ").join([sql.Literal(name), *arguments])
    connection.execute(sql.SQL("SELECT shortcode.create_space({})").format(listed))


def define_space(connection, name, **settings):
    connection.execute("SELECT shortcode.define_space(%s, %s)", [name, Jsonb(settings)])


def read_settings(connection):
    return dict(connection.execute("SELECT name, settings FROM shortcode.spaces"))


def read_keys(connection):
    return dict(connection.execute("SELECT name, key FROM shortcode._settings"))


def make_link(connection, space):
    """One link by insert_link, as {code: url}."""
    url = new_url()
    return {value(connection, "SELECT insert_link(%s, space => %s)", [url, space]): url}


def make_batch(connection, space, count):
    """That many links by insert_links, as {code: url} in the order made."""
    urls = [new_url() for _ in range(count)]
    query = "SELECT code, url FROM insert_links(%s, space => %s) ORDER BY ord"
    links = dict(connection.execute(query, [urls, space]))
    assert list(links.values()) == urls
    return links


def make_links(connection, space, count):
    """That many links, the last ten one at a time."""
    links = make_batch(connection, space, count - 10)
    for _ in range(10):
        links |= make_link(connection, space)
    return links


def lease(connection, space, count):
    return column(connection, "SELECT shortcode.lease(%s, %s)", [space, count])


def delete_links(connection, table, codes):
    """Frees the codes, so that no index or history can hide a counter that went back."""
    statement = sql.SQL("DELETE FROM {} WHERE code::text = ANY (%s)").format(sql.Identifier(table))
    assert connection.execute(statement, [list(codes)]).rowcount == len(codes)
    free = "DELETE FROM shortcode.history WHERE space = %s AND code = ANY (%s)"
    connection.execute(free, [table, list(codes)])


def retire_codes(connection, space, table):
    """Deletes one link and renames another, for assert_retired. Gives the second as {code: url}."""
    url = new_url()
    for alias in "Was-Deleted", "Was-Renamed":
        connection.execute("SELECT insert_link(%s, %s, space => %s)", [url, alias, space])
    connection.execute(f"DELETE FROM {table} WHERE code = 'Was-Deleted'")
    connection.execute(f"UPDATE {table} SET code = 'New-Name' WHERE code = 'Was-Renamed'")
    return {"New-Name": url}


def read_states(connection, space, codes=("Was-Deleted", "Was-Renamed")):
    query = "SELECT (shortcode.lookup(code, %s)).status FROM unnest(%s::text[]) AS code"
    return set(column(connection, query, [space, list(codes)]))


def assert_retired(connection, space):
    assert read_states(connection, space) == {"retired"}, space
    for alias in "Was-Deleted", "Was-Renamed":
        with raises_sqlstate("23505"):
            value(connection, "SELECT insert_link(%s, %s, space => %s)", [new_url(), alias, space])


def resolve(connection, space, codes):
    """What the codes lead to, as {code: url}."""
    query = "SELECT code, resolve_link(code, %s) FROM unnest(%s::text[]) AS code"
    return dict(connection.execute(query, [space, list(codes)]))


def status(connection):
    return connection.execute("SELECT * FROM shortcode.status ORDER BY name").fetchall()
