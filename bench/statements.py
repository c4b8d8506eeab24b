"""What is timed and also counted: for each workload, our statement and the other's."""

from typing import NamedTuple


class Pair(NamedTuple):
    ours: str
    other: str
    tables: str  # those that they write or read


# These read their rows from {input}, and as JSON from {json}.
INSERT_LINKS = Pair(
    "SELECT count(*) FROM insert_links(ARRAY(SELECT url FROM {input}))",
    "INSERT INTO floor_links (code, url) SELECT code, url FROM {input}",
    "shortcode.links, floor_links",
)
REUSE_LINKS = Pair(
    "SELECT count(*) FROM insert_links(ARRAY(SELECT url FROM {input}), space => 'reused_links')",
    """INSERT INTO floor_reused (code, url, reusable) SELECT code, url, true FROM {input}
       ON CONFLICT DO NOTHING""",
    "reused_links, floor_reused",
)
INSERT_CODES = Pair(
    """SELECT count(*) FROM shortcode.insert_codes('coupons', (SELECT count(*) FROM {input})::int,
                                                   '{{"campaign": "flyer"}}')""",
    "INSERT INTO floor_coupons (code, campaign) SELECT coupon, 'flyer' FROM {input}",
    "coupons, floor_coupons",
)
INSERT_ROWS = Pair(
    "SELECT count(*) FROM shortcode.insert_rows('pages', (SELECT ours FROM {json}))",
    """INSERT INTO floor_pages (code, url, title, owner_id)
       SELECT * FROM jsonb_to_recordset((SELECT coded FROM {json}))
                  AS given (code text, url text, title text, owner_id bigint)""",
    "pages, floor_pages",
)
GUARDED_ROWS = Pair(
    "INSERT INTO guarded_links (url) SELECT url FROM {input} LIMIT 100000",
    "INSERT INTO peer_guarded (url) SELECT url FROM {input} LIMIT 100000",
    "guarded_links, peer_guarded",
)

# Makes the table {json}, whose one row has the arrays for both, uncompressed.
MAKE_JSON = """
    CREATE TABLE {json} (ours jsonb, coded jsonb);
    ALTER TABLE {json} ALTER ours SET STORAGE EXTERNAL, ALTER coded SET STORAGE EXTERNAL;
    INSERT INTO {json}
    SELECT jsonb_agg(fields), jsonb_agg(fields || jsonb_build_object('code', code))
    FROM {input}, jsonb_build_object('url', url, 'title', 'Page ' || n, 'owner_id', n % 1000)
                    AS fields"""

# These take a {url}, a {code} and a {site}.
INSERT_LINK = Pair(
    "SELECT insert_link({url})",
    "INSERT INTO floor_links (code, url) VALUES ({code}, {url}) RETURNING code",
    "shortcode.links, floor_links",
)
RESOLVE_LINK = Pair(
    "SELECT resolve_link({code})",
    "SELECT url FROM floor_links WHERE code = {code} AND (expires_at <= now()) IS NOT TRUE",
    "shortcode.links, floor_links",
)
SCOPED_INSERT_ROW = Pair(
    """SELECT shortcode.insert_row('scoped_links',
                                   jsonb_build_object('site', {site}::int, 'url', {url}::text))""",
    "INSERT INTO floor_scoped (site, code, url) VALUES ({site}, {code}, {url}) RETURNING code",
    "scoped_links, floor_scoped",
)
SCOPED_RESOLVE_LINK = Pair(
    "SELECT resolve_link({code}, 'scoped_links', {site})",
    """SELECT url FROM floor_scoped
       WHERE site = {site} AND code = {code} AND (expires_at <= now()) IS NOT TRUE""",
    "scoped_links, floor_scoped",
)
GUARDED_INSERT = Pair(
    "INSERT INTO guarded_links (url) VALUES ({url}) RETURNING code",
    "INSERT INTO peer_guarded (url) VALUES ({url}) RETURNING code",
    "guarded_links, peer_guarded",
)

LOOKUP = Pair(
    "SELECT status, code, url FROM shortcode.lookup({code}, 'ruled_links')",
    """SELECT CASE WHEN deleted_at IS NOT NULL THEN 'disabled'
                   WHEN expires_at <= now() THEN 'expired' ELSE 'live' END, code, url
       FROM floor_ruled WHERE code = {code}""",
    "ruled_links, floor_ruled",
)
CLICK = Pair(
    "UPDATE ruled_links SET clicks = clicks + 1 WHERE code = {code}",
    "UPDATE floor_ruled SET clicks = clicks + 1 WHERE code = {code}",
    "ruled_links, floor_ruled",
)
DELETE = Pair(
    "DELETE FROM shortcode.links",
    """WITH gone AS (DELETE FROM floor_links RETURNING code)
       INSERT INTO floor_former (code) SELECT code FROM gone""",
    "shortcode.links, floor_links",
)

SITES = 100


def without_triggers(sql: str) -> str:
    return f"SET session_replication_role = replica; {sql}; RESET session_replication_role"


def empty(pair: Pair) -> str:
    """It keeps the history, which the trigger on TRUNCATE would clear."""
    return without_triggers(f"TRUNCATE {pair.tables} RESTART IDENTITY")


def store_links(pair: Pair, count: int) -> str:
    """Fills both tables for lookups. pgbench can only make numbers, so the codes are digits."""
    site = (", site", f", n % {SITES}") if "{site}" in pair.ours else ("", "")
    inserts = [
        f"""INSERT INTO {table} (code, url, expires_at{site[0]})
            SELECT n::text, sample_url(n), now() + '1 year'{site[1]}
            FROM generate_series(1, {count}) AS n"""
        for table in pair.tables.split(", ")
    ]
    return f"{empty(pair)}; {without_triggers('; '.join(inserts))}"
