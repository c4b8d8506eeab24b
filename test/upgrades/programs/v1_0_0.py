"""The steps of a program that was written for 1.0.0, on the database of v1_0_0.sql."""

from client import Step

PREDICTABLE = ["hash", "counter", "scrambled", "own", "parted"]
UNPREDICTABLE = ["links", "random", "pool", "snowflake"]


def making_links(space, shown):
    """`shown` is an expression of `code`."""
    return [
        Step(
            "app",
            f"""SELECT {shown}, resolve_link(code, '{space}') FROM (
                    SELECT insert_link(url, space => '{space}')
                    FROM unnest(urls('single', 40)) AS url) AS made (code)""",
        ),
        Step(
            "app",
            f"""SELECT ord, url, {shown}, resolve_link(code, '{space}'),
                       code IN (SELECT code FROM leased WHERE space = '{space}')
                FROM insert_links(urls('bulk', 150), space => '{space}')""",
        ),
        Step(
            "app",
            f"""SELECT resolve_link(code, '{space}')
                FROM unnest('{{2001-01-01, 2999-01-01}}'::date[]) AS expiry,
                     insert_links(urls('expiring', 2), expiry, '{space}')""",
        ),
        # No alphabet here has "-", so no draw can have taken this alias.
        Step("app", f"SELECT insert_link('https://example.com/', 'New-1', space => '{space}')"),
        Step(
            "app",
            f"SELECT insert_link('https://example.com/', 'Expired', space => '{space}')",
            "23505",
        ),
    ]


READING = [
    Step("keeper", "SELECT * FROM every_space ORDER BY name"),
    Step("keeper", "SELECT * FROM every_status ORDER BY name"),
    Step("app", "SELECT * FROM shortcode.status ORDER BY name"),
    Step("app", "SELECT *, resolve_link(code, space) FROM printed ORDER BY space, code"),
    Step("app", "SELECT resolve_link(' ' || upper(code) || '.', space) FROM printed ORDER BY 1"),
    Step("app", "SELECT * FROM visited ORDER BY code"),
    Step("app", "SELECT * FROM extremes, arithmetic"),
    Step("app", "SELECT lower('AB'), upper(slug), lower(slug) FROM own ORDER BY id"),
    Step("app", "SELECT code FROM hash WHERE code LIKE 'A%' OR code = 'SALE-2030' ORDER BY 1"),
    Step(
        "app",
        """SELECT node_of(code), shortcode.snowflake_parts(code, space)
           FROM leased WHERE space = 'snowflake' ORDER BY code""",
    ),
    Step("reader", "SELECT resolve_link('sale-2030'), resolve_link('expired'), resolve_link('?')"),
    Step("reader", "SELECT name FROM shortcode.spaces"),
]

WRITING = [
    *(step for space in PREDICTABLE for step in making_links(space, "code")),
    *(step for space in UNPREDICTABLE for step in making_links(space, "length(code)")),
    Step("app", "SELECT * FROM insert_links(urls('old', 120))"),
    Step("app", "SELECT insert_link('HTTPS://EXAMPLE.com:443/old/7', space => 'hash')"),
    Step("app", "SELECT resolve_link(insert_link('mailto:help@example.com'))"),
    Step("app", "SELECT shorten('https://example.com/atomic')"),
    Step("app", "INSERT INTO invites (note) VALUES ('a'), ('b') RETURNING token"),
    Step("app", """SELECT shortcode.insert_row('invites', '{"note": "c"}')"""),
    Step(
        "app",
        """SELECT shortcode.insert_row('own', '{"target": "https://example.com/", "clicks": 3}')""",
    ),
    Step("app", "SELECT * FROM own ORDER BY id"),
    Step("app", "SELECT shortcode.lease('scrambled', 5), shortcode.lease('counter', 5)"),
    Step(
        "app",
        """SELECT insert_link('https://example.com/leased', code, space => space)
           FROM leased ORDER BY space, code""",
    ),
]

MANAGING = [
    Step("keeper", "SELECT shortcode.resync(name) FROM shortcode.spaces"),
    Step("keeper", "SELECT shortcode.alter_space('counter', max_attempts => 7, blocked => '{}')"),
    Step("keeper", "SELECT shortcode.alter_space('links', min_length => 10)"),
    Step(
        "app", "SELECT shorten('https://example.com/'), length(insert_link('https://a.example/'))"
    ),
    Step(
        "app",
        "SELECT name, resolve_link('Expired', name) FROM (TABLE every_space) AS s"
        " WHERE url_column IS NOT NULL ORDER BY 1",
    ),
    Step("keeper", "SELECT shortcode.refill('pool', 10)"),
    Step("keeper", "SELECT open_campaign('dropped'), open_campaign('spring')"),
    Step("keeper", "SELECT resolve_link(insert_link('https://a.example/', 'A', now(), 'spring'))"),
    Step("keeper", "CALL close_campaign('spring')"),
    Step("keeper", "SELECT * FROM every_space WHERE name <> 'dropped' ORDER BY name"),
    # A space that is made anew gets the installed release's default list.
    Step(
        "keeper",
        "SELECT to_jsonb(s) - 'blocked' #- '{settings,blocked}' FROM every_space AS s "
        "WHERE name = 'dropped'",
    ),
]

REFUSED = [
    Step("app", "SELECT insert_link('http://example.com/')", "22023"),
    Step("app", "SELECT insert_link(NULL)", "22004"),
    Step("app", "SELECT insert_link('https://example.com/', 'Pricing')", "42939"),
    Step("app", "SELECT insert_link('https://example.com/', 'my link')", "22P02"),
    Step("app", "SELECT insert_link('https://a.example/', repeat('a', 13), NULL, 'own')", "22001"),
    Step("app", "SELECT insert_link('https://example.com/', space => 'spring')", "42704"),
    Step(
        "app",
        """SELECT shortcode.insert_row('own', '{"target": "https://a.example/", "clicks": -1}')""",
        "23514",
    ),
    Step("app", "SELECT shortcode.lease('random', 1)", "0A000"),
    Step("app", "SELECT shortcode.resync('counter')", "42501"),
    Step("app", "SELECT key FROM shortcode._settings", "42501"),
    Step("keeper", "SELECT shortcode.create_space('counter', 'counter')", "42710"),
    Step("keeper", "SELECT shortcode.alter_space('counter', node => 2)", "55000"),
    Step("reader", "SELECT insert_link('https://example.com/')", "42501"),
    # This role may read the table, but call no function.
    Step("stranger", "SELECT resolve_link('Sale-2030'::text, 'counter')", "42501"),
    Step("stranger", "SELECT shortcode.encode(1)", "42501"),
    Step("stranger", "SELECT name FROM shortcode.spaces", "42501"),
    Step("stranger", "SELECT name FROM shortcode.status", "42501"),
]
