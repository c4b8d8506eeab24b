"""An application's migrations, for the dumps that carry only a part of a database."""

from estate import MAKER, OWNER, READER, create_empty_database
from making import STRATEGIES, define_space

KEY = "00112233445566778899aabbccddeeff"
ODD_NAME = 'Bob\'s "é" \\ space'

TABLES = """
    CREATE EXTENSION shortcode;
    CREATE TABLE own (
        site integer NOT NULL DEFAULT 1, slug varchar(40), address text, ends date,
        secret shortcode UNIQUE);
    CREATE UNIQUE INDEX ON own (site, lower(slug COLLATE "C"));
    CREATE TABLE parted (site integer DEFAULT 1, code shortcode, url text, PRIMARY KEY (site, code))
        PARTITION BY LIST (site);
    CREATE TABLE parted_rest PARTITION OF parted DEFAULT"""

SPACES = {
    **{strategy: dict(strategy=strategy) for strategy in STRATEGIES},
    "counter": dict(strategy="counter", alphabet="base62", node=1, nodes=3, block_size=50),
    "snowflake": dict(strategy="snowflake", node=77, epoch="2020-02-03 04:05:06.789+05:30"),
    "links": dict(
        target="own",
        code_column="slug",
        url_column="address",
        expires_column="ends",
        scope_column="site",
        alias_pattern=r"[\w/'é-]+",
        min_length=9,
        max_fill=1 / 3e7,
        reserved=["shop"],
        blocked=[],
        guard=True,
    ),
    "secret": dict(target="own", code_column="secret", url_column=None, min_length=12, guard=True),
    "parted": dict(target="parted", scope_column="site", guard=True),
    "keyed": dict(strategy="scrambled", key=rf"\x{KEY}", guard=True),
    "guarded_pool": dict(strategy="pool", guard=True),
    ODD_NAME: dict(reuse=True, schemes=["https", "mailto"]),
}
WITH_URLS = [name for name in SPACES if name != "secret"]

AFTERWARDS = f"""
    ALTER TABLE random RENAME code TO token;
    ALTER TABLE random RENAME TO renamed;
    GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA public TO {MAKER};
    GRANT SELECT ON ALL TABLES IN SCHEMA public TO {READER}"""


def migrate(database):
    with database.connect(OWNER) as connection:
        connection.execute(TABLES)
        for name, settings in SPACES.items():
            define_space(connection, name, **settings)
        connection.execute(AFTERWARDS)
    return database


def create_application(cluster):
    return migrate(create_empty_database(cluster))
