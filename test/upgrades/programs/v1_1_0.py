"""The steps that use what 1.1.0 added, on the database of v1_1_0.sql."""

from client import Step

ROWS = """[
    {"address": "https://example.com/a", "title": "A", "site": 3},
    {"address": "https://example.com/b", "slug": "Guide/v2", "ends_at": "2001-01-01"},
    {"address": "https://example.com/b", "slug": "GUIDE/V2"},
    {"address": "https://example.com/c", "slug": "guide/v2"},
    {"address": "https://example.com/d", "slug": "no_match"},
    {"address": "https://example.com/e", "slug": "untitled", "title": ""},
    {"address": "example.com"}]"""

FILE = """Kurz,Ziel,Datum
aB3,https://example.com/lower,04/03/2019
Ab3,https://example.com/other,05/03/2019
v1.2,https://example.com/new,06/03/2019
late,https://example.com/late,31/02/2019"""

IMPORT = f"""
    SELECT line, code, url, status, error_code FROM shortcode.import_links(
        '{FILE}', 'moved', '{{"Kurz": "code", "Ziel": "url", "Datum": "created_at"}}',
        'DD/MM/YYYY', dry_run => %s)"""

READING = [
    Step("keeper", "SELECT * FROM every_setting ORDER BY name"),
    Step("keeper", "SELECT name FROM shortcode._settings WHERE name <> 'dropped' ORDER BY name"),
    Step("app", "SELECT * FROM typed_coupons ORDER BY code"),
    Step("app", "SELECT * FROM checked_pages ORDER BY site, slug"),
    Step("app", "SELECT * FROM tenant_links ORDER BY tenant, code"),
    Step("app", "SELECT *, resolve_link(code, 'moved') FROM moved ORDER BY code"),
    Step("app", "SELECT shortcode.find_code(code || '.', space) FROM printed ORDER BY space, code"),
    # The check symbol lets just one of these endings pass for each coupon.
    Step(
        "app",
        """SELECT code, array_agg(ending ORDER BY ending)
           FROM coupons, string_to_table('0123456789ABCDEFGHJKMNPQRSTVWXYZ', NULL) AS ending
           WHERE shortcode.parse_code(left(code::text, -1) || ending, 'coupons') IS NOT NULL
           GROUP BY code ORDER BY code""",
    ),
    Step(
        "app",
        """SELECT alias, (shortcode.alias_problem(alias, space)).error_code
           FROM unnest('{pages,adopted}'::text[]) AS space,
                unnest('{shop,Admin,free,a.b,a_b,EXPIRED}'::text[]) AS alias""",
    ),
    Step(
        "reader",
        """SELECT resolve_link('DOCS/v1.2', 'pages', site)
           FROM unnest('{1,2,3,junk,NULL}'::text[]) AS site""",
    ),
    Step("stranger", "SELECT error_code FROM shortcode.url_problem('example.com', 'counter')"),
]

WRITING = [
    *(
        Step(
            "app",
            f"""SELECT code, resolve_link(code, '{space}') FROM (
                    SELECT insert_link(url, space => '{space}')
                    FROM unnest(urls('single', 40)) AS url
                    UNION ALL
                    SELECT code FROM insert_links(urls('bulk', 80), space => '{space}')
                ) AS made (code)""",
        )
        for space in ["pages", "invoices", "lasting", "moved", "adopted"]
    ),
    Step(
        "app",
        """INSERT INTO pages (site, slug, address) VALUES
               (1, NULL, ' https://example.com/ '), (2, '', 'https://example.com/'),
               (3, 'Docs/v1.2', 'https://example.com/')
           RETURNING site, slug, address""",
    ),
    Step("app", "UPDATE pages SET title = 'Old' WHERE slug = 'admin' RETURNING slug, address"),
    Step("app", "INSERT INTO adopted (url) VALUES ('https://example.com/') RETURNING code"),
    Step("app", "INSERT INTO tenants (url) SELECT unnest(urls('new', 5)) RETURNING length(code)"),
    Step(
        "app",
        """INSERT INTO coupons (percent) VALUES (5)
           RETURNING shortcode.parse_code(code::text, 'coupons') = code::text""",
    ),
    Step(
        "app",
        """SELECT shortcode.parse_code(code, 'coupons') = code
           FROM shortcode.insert_codes('coupons', 20, '{"percent": 15}') AS code""",
    ),
    Step("app", "SELECT bill('https://example.com/bill')"),
    Step("app", IMPORT % "true"),
    Step("app", IMPORT % "false"),
    Step("app", "SELECT * FROM moved ORDER BY code"),
    # How many numbers a refused batch uses up is no promise, so a generated code is left out.
    Step(
        "app",
        f"""SELECT ord, CASE WHEN ord > 1 THEN code END, status, error_code
            FROM shortcode.insert_rows('pages', '{ROWS}', 'skip')""",
    ),
    Step("app", "SELECT site, address, title, ends_at FROM pages ORDER BY 1, 2, 3, 4"),
]

MANAGING = [
    Step("keeper", "CALL migrate('adopted', '{}')"),
    Step("keeper", "SELECT name FROM shortcode._settings WHERE name = 'adopted'"),
    Step("keeper", "SELECT shortcode.define_space(name, settings) FROM (TABLE every_setting) AS s"),
    Step("keeper", """CALL migrate('tenants', '{"guard": false}')"""),
    Step("app", "INSERT INTO tenants (code, url) VALUES ('admin', 'junk') RETURNING code"),
    Step(
        "keeper", """CALL migrate('lasting', '{"guard": true, "expires_column": "expires_at"}')"""
    ),
    Step("app", "INSERT INTO lasting (url) VALUES ('https://example.com/') RETURNING code"),
    Step("app", "SELECT resolve_link('Expired', 'lasting')"),
    Step("keeper", """CALL migrate('autumn', '{"strategy": "counter", "format": "A-###?"}')"""),
    Step("keeper", "SELECT shortcode.lease('autumn', 5)"),
    # A space that is made now gets today's blocked list.
    Step(
        "keeper",
        """SELECT name,
             settings - CASE WHEN name IN ('dropped', 'autumn') THEN 'blocked' ELSE '' END
           FROM every_setting ORDER BY name""",
    ),
]

NEW_PAGE = "INSERT INTO pages (slug, address) VALUES"
REFUSED = [
    Step("app", f"{NEW_PAGE} ('Login', 'https://example.com/')", "42939"),
    Step("app", f"{NEW_PAGE} ('no_match', 'https://example.com/')", "22P02"),
    Step("app", f"{NEW_PAGE} ('DOCS/V1.2', 'https://example.com/')", "23505"),
    Step("app", "UPDATE pages SET address = 'example.com' WHERE slug = 'Expired'", "22023"),
    Step("app", "INSERT INTO adopted (code, url) VALUES ('shop', 'https://a.example/')", "42939"),
    Step("app", """SELECT shortcode.insert_rows('pages', '[{"address": "junk"}]')""", "22023"),
    Step("app", """SELECT shortcode.insert_codes('coupons', 1, '{"unknown": 1}')""", "42703"),
    Step("app", "SELECT shortcode.next_code('pages')", "0A000"),
    Step("app", "SELECT shortcode.define_space('pages')", "42501"),
    Step("keeper", """CALL migrate('coupons', '{"format": "WINTER-####-###?"}')""", "55000"),
    Step("keeper", """CALL migrate('pages', '{"target": "moved"}')""", "42710"),
    Step("keeper", """CALL migrate('pages', '{"unknown": 1}')""", "22023"),
    Step("reader", "SELECT shortcode.find_code('Expired', 'pages')", "42501"),
    Step("stranger", "SELECT shortcode.alias_problem('free', 'counter')", "42501"),
]
