"""A database that uses every feature, and the checks that a copy of it must pass."""

import re

from psycopg import sql

from making import (
    LEASING,
    ORDERED,
    assert_retired,
    create_space,
    delete_links,
    lease,
    make_links,
    new_url,
    read_states,
    resolve,
    retire_codes,
    status,
)
from support import column, raises_sqlstate, value

OWNER, MAKER, READER = "estate_owner", "estate_maker", "estate_reader"

# Small enough to grow. The pool's is so crowded that a forgotten lease would be drawn again.
SPACES = {
    "random": dict(min_length=2, max_fill=0.1, reuse=True, reserved="{shop}", blocked="{xx}"),
    "hash": dict(min_length=2, max_fill=0.1, alphabet="base36", schemes="{https,mailto}"),
    "counter": dict(alphabet="base62", min_length=1, node=1, nodes=3, block_size=50, reuse=True),
    "scrambled": dict(min_length=4, max_fill=0.0001),
    "pool": dict(min_length=2, max_length=2, max_fill=1, max_attempts=1000),
    "snowflake": dict(node=77, epoch="2020-02-03 04:05:06.789+00"),
}
GROWN_LENGTHS = {"random": 3, "hash": 3, "counter": 2, "scrambled": 5}

BUILT_IN = {
    "untouched": "",
    "altered": "SELECT shortcode.alter_space('links', strategy => 'scrambled', reuse => true)",
    "moved": "SELECT shortcode.alter_space('links', strategy => 'scrambled', reuse => true)",
    "replaced": """
        SELECT shortcode.alter_space('links', strategy => 'pool');
        SELECT shortcode.refill('links', 5);
        CREATE TABLE own_links (slug shortcode PRIMARY KEY, target text, clicks integer DEFAULT 0);
        SELECT shortcode.create_space('links', 'own_links', 'slug', 'target', 'counter')""",
}

OTHER_TABLES = """
    CREATE SCHEMA "Bob's app";
    CREATE TABLE drafts (
        id integer GENERATED ALWAYS AS IDENTITY,
        token shortcode PRIMARY KEY DEFAULT shortcode.next_code('invites'));
    SELECT shortcode.create_space('invites', 'drafts', 'token', NULL, strategy => 'scrambled');
    INSERT INTO drafts SELECT FROM generate_series(1, 50);
    ALTER TABLE drafts SET SCHEMA "Bob's app";
    ALTER TABLE "Bob's app".drafts RENAME TO "Invites";

    CREATE TABLE parted (code shortcode PRIMARY KEY, url text) PARTITION BY HASH (code);
    CREATE TABLE parted_0 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
    CREATE TABLE parted_1 PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);
    SELECT shortcode.create_space('parted', 'parted');

    CREATE TABLE guarded (site integer NOT NULL DEFAULT 1, code text, url text)
        PARTITION BY LIST (site);
    CREATE TABLE guarded_rest PARTITION OF guarded DEFAULT;
    CREATE UNIQUE INDEX ON guarded (site, lower(code COLLATE "C"));
    INSERT INTO guarded VALUES (1, 'admin', 'javascript:old()'), (2, '', ' untrimmed ');
    SELECT shortcode.define_space('guarded',
        '{"target": "guarded", "scope_column": "site", "guard": true}');

    CREATE TABLE visits (code shortcode REFERENCES random);
    CREATE INDEX ON visits USING hash (code);

    SELECT shortcode.create_space('dropped', strategy => 'pool');
    SELECT shortcode.refill('dropped', 10);
    SELECT shortcode.lease('dropped', 3);
    DROP TABLE dropped"""

GRANTS = f"""
    GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA public TO {MAKER};
    GRANT SELECT, INSERT ON shortcode.links TO {MAKER};
    GRANT SELECT (code, url, expires_at) ON shortcode.links, random TO {READER}"""

RELATIONS = """
    FROM pg_class AS c JOIN pg_namespace AS n ON n.oid = c.relnamespace
    WHERE n.nspname IN ('public', 'shortcode', 'Bob''s app') AND c.relkind IN ('r', 'p', 'S')"""


def create_roles(cluster):
    with cluster.connect() as connection:
        for role in OWNER, MAKER, READER:
            connection.execute(f"CREATE ROLE {role} LOGIN")


def create_empty_database(cluster):
    return cluster.create_database(options=f"OWNER {OWNER}", extension=False)


def load_script(database, script, user=OWNER, check=True):
    options = ["--no-psqlrc", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=verbose"]
    return database.run("psql", *options, input=script, user=user, check=check)


def restore_script(source, copy, user, *options, check=True):
    return load_script(copy, source.run("pg_dump", *options, user=user).stdout, user, check)


def dump_archive(source, copy, user, *options):
    archive = copy.cluster.folder / f"{copy.name}.dump"
    source.run("pg_dump", "--no-sync", "--file", archive, *options, user=user)
    return archive


def restore_archive(archive, copy, user, *options):
    """Gives what pg_restore complained of."""
    arguments = ["--exit-on-error", "--dbname", copy.name, *options, archive]
    return copy.run("pg_restore", *arguments, user=user).stderr


def read_contents(connection, built_in):
    """All that a copy must keep, with no object id in it."""
    queries = {
        "spaces": "SELECT * FROM shortcode.spaces",
        "status": "SELECT * FROM shortcode.status",
        "keys": "SELECT name, key FROM shortcode._settings JOIN shortcode.spaces USING (name)",
        "pools": "SELECT space, code, leased FROM shortcode._pool WHERE space <> 'dropped'",
        "history": "SELECT * FROM shortcode.history",
        "counters": "SELECT schemaname, sequencename, last_value FROM pg_sequences",
        "owners": f"SELECT c.oid::regclass, c.relowner::regrole {RELATIONS}",
        "grants": f"SELECT c.oid::regclass, unnest(c.relacl) {RELATIONS}",
        "column grants": "SELECT attrelid::regclass, attname, unnest(attacl) FROM pg_attribute"
        f" WHERE attrelid IN (SELECT c.oid {RELATIONS})",
    }
    tables = f"SELECT c.oid::regclass {RELATIONS} AND c.relkind = 'r' AND left(relname, 1) <> '_'"
    queries |= {table: f"SELECT * FROM {table}" for table in column(connection, tables)}
    contents = {
        name: sorted(column(connection, f"SELECT r::text FROM ({query}) AS r"))
        for name, query in queries.items()
    }
    # An owner's own rights are implied, and their letters differ between versions.
    implied = (f",{OWNER}=", ",pg_database_owner=")
    contents["grants"] = [row for row in contents["grants"] if not any(i in row for i in implied)]
    if built_in == "moved":
        # A restore makes an empty built-in table again.
        assert contents.pop("shortcode.links", []) == []
        for name in "owners", "counters":
            contents[name] = [
                row for row in contents[name] if not re.search("shortcode[.,]links", row)
            ]
    return contents


class Estate:
    """Made wholly by a database owner who is no superuser."""

    def __init__(self, cluster, built_in):
        self.database = create_empty_database(cluster)
        self.built_in = built_in
        self.reusing = ["random", "hash", "counter"]
        self.reusing += ["links"] * (built_in in ("altered", "moved"))
        self.retiring = {space: space for space in ["random", "counter", "parted"]}
        if built_in != "replaced":
            self.retiring["links"] = "shortcode.links"
        self.links, self.leased, self.deleted = {}, {}, {}
        with self.database.connect(OWNER) as connection:
            connection.execute(f"CREATE EXTENSION shortcode; {BUILT_IN[built_in]}")
            for strategy, settings in SPACES.items():
                create_space(connection, strategy, strategy=strategy, **settings)
            connection.execute(OTHER_TABLES)
            connection.execute(GRANTS)
            self._fill(connection)
            if built_in == "moved":
                connection.execute("SELECT shortcode.move_links('moved_links')")
            self.contents = read_contents(connection, built_in)
            assert GROWN_LENGTHS.items() <= {(row[0], row[2]) for row in status(connection)}

    def _fill(self, connection):
        for space in [*SPACES, "links", "parted", "guarded"]:
            self.links[space] = make_links(connection, space, 200)
            alias = "SELECT insert_link('https://example.com/é', 'Sale-2030', space => %s)"
            self.links[space][value(connection, alias, [space])] = "https://example.com/é"
        for space, table in self.retiring.items():
            self.links[space] |= retire_codes(connection, space, table)
        expired = "SELECT insert_link(%s, expires_at => '2001-01-01', space => 'random')"
        self.links["random"][value(connection, expired, [new_url()])] = None
        connection.execute("INSERT INTO visits SELECT code FROM random")
        connection.execute("SELECT shortcode.resync('hash'), shortcode.refill('pool', 200)")
        for space in ORDERED:
            self.deleted[space] = set(make_links(connection, space, 20))
            delete_links(connection, space, self.deleted[space])
        for space in LEASING:
            self.leased[space] = set(lease(connection, space, 100))

    def check_copy(self, copy):
        with copy.connect(OWNER) as owner, copy.connect(MAKER) as maker:
            assert read_contents(owner, self.built_in) == self.contents
            for space, links in self.links.items():
                assert resolve(maker, space, links) == links
            for space in self.retiring:
                assert_retired(maker, space)
            self._check_reuse(maker)
            self._check_new_codes(maker)
            self._check_other_tables(owner)
        self._check_rights(copy)
        self._check_indexes(copy)

    def _check_reuse(self, connection):
        for space in self.reusing:
            generated = dict(list(self.links[space].items())[:200])
            query = "SELECT code, url FROM insert_links(%s, space => %s)"
            assert dict(connection.execute(query, [list(generated.values()), space])) == generated

    def _check_new_codes(self, connection):
        for space, links in self.links.items():
            new = set(make_links(connection, space, 250))
            if space in LEASING:
                new |= set(lease(connection, space, 50))
                assert len(new) == 300
            assert new.isdisjoint([*links, *self.leased.get(space, ())]), space
            assert new.isdisjoint(self.deleted.get(space, ())), space
            assert min(map(len, new)) >= GROWN_LENGTHS.get(space, 1), space
        for space, codes in self.leased.items():
            query = "SELECT insert_link(%s, code, space => %s) FROM unnest(%s::text[]) AS code"
            assert set(column(connection, query, [new_url(), space, list(codes)])) == codes

    def _check_other_tables(self, connection):
        invites = sql.Identifier("Bob's app", "Invites")
        old = column(connection, sql.SQL("DELETE FROM {} RETURNING token").format(invites))
        insert = sql.SQL("INSERT INTO {} SELECT FROM generate_series(1, 50) RETURNING token")
        assert len({*old, *column(connection, insert.format(invites))}) == 100

        assert len(value(connection, "INSERT INTO guarded DEFAULT VALUES RETURNING code")) == 6
        with raises_sqlstate("42939"):
            connection.execute("INSERT INTO guarded_rest VALUES (2, 'admin')")

        with raises_sqlstate("42704"):
            lease(connection, "dropped", 1)
        create_space(connection, "dropped", strategy="pool")
        assert value(connection, "SELECT shortcode.refill('dropped', 10)") == 10

        table = "moved_links" if self.built_in == "moved" else "shortcode.links"
        count = value(connection, f"SELECT count(*) FROM {table}")
        assert count == (0 if self.built_in == "replaced" else 452)
        if count:
            with raises_sqlstate("22023"):
                connection.execute(f"UPDATE {table} SET url = 'javascript:new()'")
            connection.execute(f"DELETE FROM {table} WHERE code = 'New-Name'")
            assert read_states(connection, "links", ["New-Name"]) == {"retired"}

    def _check_rights(self, copy):
        with copy.connect(READER) as reader:
            assert resolve(reader, "random", self.links["random"]) == self.links["random"]
            with raises_sqlstate("42501"):
                reader.execute("SELECT insert_link(%s)", [new_url()])
            with raises_sqlstate("42501"):
                reader.execute("SELECT key FROM shortcode._settings")

    def _check_indexes(self, copy):
        with copy.connect() as connection:
            connection.execute("CREATE EXTENSION amcheck")
            checked = connection.execute(
                f"""SELECT indexrelid::regclass::text, bt_index_parent_check(indexrelid, true, true)
                    FROM pg_index JOIN pg_class AS i ON i.oid = indexrelid
                    WHERE i.relkind = 'i' AND indisunique AND indrelid IN (SELECT c.oid {RELATIONS})
                """
            )
            names = dict(checked).keys()
            links = "moved_links" if self.built_in == "moved" else "shortcode.links"
            assert {f"{links}_reuse_idx", "shortcode._history_pkey", "counter_pkey"} <= names

            # amcheck knows no hash indexes.
            connection.execute("SET enable_seqscan = off")
            query = """SELECT count(*) FROM unnest(%s::text[]) AS c
                       WHERE (SELECT true FROM visits WHERE code = upper(c))"""
            codes = list(self.links["random"])
            assert value(connection, query, [codes]) == len(codes)
