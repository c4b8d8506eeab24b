"""Every call that takes a space, by the right that it needs. All names in them are qualified."""

import itertools
import json

from psycopg import sql
from psycopg.types.json import Jsonb

from support import value

STRATEGIES = ["random", "hash", "counter", "scrambled", "pool", "snowflake"]

READING = {
    "resolve_link": "public.resolve_link('known', %(space)s)",
    "resolve_link of a shortcode": "public.resolve_link('known'::public.shortcode, %(space)s)",
    "resolve_link with a scope": "public.resolve_link('known', %(space)s, NULL)",
    "find_code": "shortcode.find_code('known', %(space)s)",
    "lookup": "shortcode.lookup('known', %(space)s)",
    "parse_code": "shortcode.parse_code('abc', %(space)s)",
    "url_problem": "shortcode.url_problem('junk', %(space)s)",
    "alias_problem": "shortcode.alias_problem('known', %(space)s)",
    "snowflake_parts": "shortcode.snowflake_parts('aaaaaaaaaaaaa', %(space)s)",
}
MAKING = {
    "insert_link": "public.insert_link(%(url)s, space => %(space)s)",
    "alias": "public.insert_link(%(url)s, %(alias)s, space => %(space)s)",
    "expiry": "public.insert_link(%(url)s, expires_at => 'infinity', space => %(space)s)",
    "insert_links": "public.insert_links(ARRAY[%(url)s, %(other_url)s], space => %(space)s)",
    "insert_row": "shortcode.insert_row(%(space)s, %(fields)s)",
    "insert_rows": "(shortcode.insert_rows(%(space)s, %(rows)s, 'skip')).code",
    "insert_codes": "shortcode.insert_codes(%(space)s, 2, %(fields)s)",
    "import_links": "(shortcode.import_links(%(csv)s, %(space)s)).code",
    "next_code": "shortcode.next_code(%(space)s)",
    "lease": "shortcode.lease(%(space)s, 2)",
}
OWNING = {
    "refill": "shortcode.refill(%(space)s, 30)",
    "resync": "shortcode.resync(%(space)s)",
    "alter_space": "shortcode.alter_space(%(space)s, max_attempts => 20)",
    "define_space": "shortcode.define_space(%(space)s, '{\"max_attempts\": 21}')",
    "drop_space": "shortcode.drop_space(%(space)s)",
}
CALLS = READING | MAKING | OWNING

_ONLY_FOR = {
    "snowflake_parts": {"snowflake"},
    "next_code": set(STRATEGIES) - {"hash"},
    "lease": {"counter", "scrambled", "pool", "snowflake"},
    "refill": {"pool"},
}
_numbers = itertools.count()


def new_name():
    return f"space_{next(_numbers)}"


def offered(names, strategy):
    return [name for name in names if strategy in _ONLY_FOR.get(name, STRATEGIES)]


def call(connection, name, space):
    """Gives the first value of the result."""
    url = f"https://example.com/{next(_numbers)}"
    alias = f"alias-{next(_numbers)}"
    parameters = {
        "space": space,
        "url": url,
        "other_url": f"{url}/other",
        "alias": alias,
        "fields": f'{{"url": "{url}"}}',
        "rows": json.dumps([{"url": url}, *[{"url": url, "code": alias}] * 2]),
        "csv": f"code,url\n{alias},{url}\n",
    }
    return connection.execute(f"SELECT {CALLS[name]}", parameters).fetchone()[0]


def create_space(connection, name, **settings):
    arguments = [sql.SQL("{} => {}").format(sql.Identifier(k), v) for k, v in settings.items()]
    listed = sql.SQL(", ").join([sql.Literal(name), *arguments])
    connection.execute(sql.SQL("SELECT shortcode.create_space({})").format(listed))


def define_space(connection, name, **settings):
    connection.execute("SELECT shortcode.define_space(%s, %s)", [name, Jsonb(settings)])


def add_known_link(connection, space):
    """The one that the calls in READING look for. Gives its URL."""
    url = "https://example.com/known"
    value(connection, "SELECT public.insert_link(%s, 'known', space => %s)", [url, space])
    return url
