"""pg_restore --jobs can make a partitioned table's guard before it loads the partitions' rows.

The trigger of a partitioned table waits for no partition's data. These tests force each order that
can result, by giving pg_restore a rearranged list.
"""

import pytest

from estate import OWNER, create_empty_database, dump_archive, restore_archive
from making import define_space, make_links, read_keys, read_settings, resolve
from support import raises_sqlstate, value

# Until its settings load, the name "links" belongs to the built-in space, on another table.
SPACES = {"pages": "scrambled", "links": "random"}

TABLE = """
    CREATE TABLE {0} (site integer NOT NULL DEFAULT 1, code text, url text)
        PARTITION BY LIST (site);
    CREATE TABLE {0}_first PARTITION OF {0} FOR VALUES IN (1);
    CREATE TABLE {0}_rest PARTITION OF {0} DEFAULT;
    CREATE UNIQUE INDEX {0}_idx ON {0} (site, code)"""

# The guard would refuse, trim or fill in each of these.
OLD_ROWS = """
    INSERT INTO {0} SELECT site, code, url FROM generate_series(1, 2) AS site, (VALUES
        ('admin', 'https://example.com/reserved'),
        ('two words', 'https://example.com/malformed'),
        ('script', 'javascript:old()'),
        ('padded', ' https://example.com/padded '),
        ('', 'https://example.com/empty'),
        (NULL, 'https://example.com/null')) AS old (code, url)"""


def create_guarded(connection, space):
    connection.execute(f"{TABLE}; {OLD_ROWS}".format(space))
    settings = dict(target=space, scope_column="site", strategy=SPACES[space], guard=True)
    define_space(connection, space, **settings)


def read_state(connection):
    rows = [connection.execute(f"TABLE {space} ORDER BY 1, 2").fetchall() for space in SPACES]
    counters = set(connection.execute("SELECT sequencename, last_value FROM pg_sequences"))
    return rows, counters, read_settings(connection), read_keys(connection)


class Source:
    def __init__(self, server):
        self.database = create_empty_database(server)
        self.links = {}
        with self.database.connect(OWNER) as connection:
            connection.execute("CREATE EXTENSION shortcode")
            for space in SPACES:
                create_guarded(connection, space)
                self.links[space] = make_links(connection, space, 15)
            self.state = read_state(connection)

    def check_copy(self, copy):
        with copy.connect(OWNER) as connection:
            assert read_state(connection) == self.state
            for space, links in self.links.items():
                assert resolve(connection, space, links) == links
                for table in space, f"{space}_rest":
                    insert = f"INSERT INTO {table} VALUES (3, %s, ' https://example.com/ ')"
                    made = connection.execute(f"{insert} RETURNING length(code), url", [None])
                    assert made.fetchall() == [(6, "https://example.com/")]
                    with raises_sqlstate("42939"):
                        connection.execute(insert, ["admin"])


@pytest.fixture(scope="module")
def source(server):
    return Source(server)


# What pg_restore's list calls the entries that follow the schema.
PARTS = {
    "guards": [" TRIGGER public "],
    "settings": [" TABLE DATA shortcode ", " SEQUENCE SET "],
    "first rows": [f" TABLE DATA public {space}_first " for space in SPACES],
    "other rows": [f" TABLE DATA public {space}_rest " for space in SPACES],
    "parent indexes": [f" INDEX public {space}_idx " for space in SPACES],
    "first indexes": [
        f" {kind} public {space}_first_" for kind in ("INDEX", "INDEX ATTACH") for space in SPACES
    ],
    "other indexes": [
        f" {kind} public {space}_rest_" for kind in ("INDEX", "INDEX ATTACH") for space in SPACES
    ],
}
ORDERS = {
    "settings first": "settings, guards, first rows, other rows,"
    " parent indexes, first indexes, other indexes",
    "settings last": "guards, first rows, other rows,"
    " parent indexes, first indexes, other indexes, settings",
    "one partition is ready": "parent indexes, first rows, first indexes, settings,"
    " guards, other rows, other indexes",
}


def restore_in_order(archive, copy, user, order):
    entries = copy.run("pg_restore", "--list", archive).stdout.splitlines()
    for part in order.split(", "):
        moved = [entry for entry in entries if any(mark in entry for mark in PARTS[part])]
        assert moved, f"the archive has no {part}"
        entries = [entry for entry in entries if entry not in moved] + moved
    listing = archive.with_suffix(".list")
    listing.write_text("\n".join(entries))
    listing.chmod(0o644)
    return restore_archive(archive, copy, user, f"--use-list={listing}")


@pytest.mark.parametrize("user", ["postgres", OWNER])
@pytest.mark.parametrize("comments", [[], ["--no-comments"]], ids=["comments", "no comments"])
@pytest.mark.parametrize("order", ORDERS)
def test_every_row_loads_unchanged_after_the_guard(source, copy, order, comments, user):
    archive = dump_archive(source.database, copy, user, "--format=custom", *comments)
    assert restore_in_order(archive, copy, user, ORDERS[order]) == ""
    source.check_copy(copy)


@pytest.mark.parametrize("option", ["--inserts", "--load-via-partition-root"])
def test_rows_that_are_dumped_in_another_way_load_too(source, copy, option):
    archive = dump_archive(source.database, copy, OWNER, "--format=custom", option)
    assert restore_in_order(archive, copy, OWNER, ORDERS["settings first"]) == ""
    source.check_copy(copy)


def test_one_parallel_run_restores_everything(source, copy):
    archive = dump_archive(source.database, copy, OWNER, "--format=custom")
    assert restore_archive(archive, copy, OWNER, "--jobs=4") == ""
    source.check_copy(copy)


@pytest.mark.parametrize(
    "afterwards",
    ["", "CREATE UNIQUE INDEX ON ONLY pages (site, code)"],
    ids=["no index", "an index on the parent alone"],
)
def test_an_ordinary_session_cannot_write_to_a_partition_with_no_index(connection, afterwards):
    create_guarded(connection, "pages")
    connection.execute(f"DROP INDEX pages_idx; {afterwards}")
    for table in "pages", "pages_rest":
        for code in None, "mine":
            row = [2, code, "https://example.com/"]
            with raises_sqlstate("55000"):
                connection.execute(f"INSERT INTO {table} VALUES (%s, %s, %s)", row)
            with raises_sqlstate("55000"):
                with connection.cursor().copy(f"COPY {table} FROM STDIN") as rows:
                    rows.write_row(row)
    assert value(connection, "SELECT count(*) FROM pages") == 12
