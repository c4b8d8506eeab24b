"""A crash resets what is unlogged, and a standby cannot read it. No lease may depend on it."""

import pytest

from making import ORDERED, create_space, define_space, lease, make_batch
from support import Database, raises_sqlstate, value

UNLOGGING = ["TABLE s", "SEQUENCE s_code_seq"]
CASES = [
    *((strategy, relation) for strategy in ORDERED for relation in UNLOGGING),
    ("pool", "TABLE shortcode._pool"),
]


@pytest.mark.parametrize("strategy, relation", CASES)
def test_a_lease_is_refused_while_a_crash_would_forget_it(database, connection, strategy, relation):
    create_space(connection, "s", strategy=strategy)
    codes = lease(connection, "s", 5)

    with database.connect() as owner:
        owner.execute(f"ALTER {relation} SET UNLOGGED")
        for caller in [connection, owner]:
            with raises_sqlstate("55000", match="(?i)logged"):
                lease(caller, "s", 5)
        codes += make_batch(connection, "s", 5)
        owner.execute(f"ALTER {relation} SET LOGGED")

    assert len({*codes, *lease(connection, "s", 5)}) == 15


def test_leases_that_an_unlogged_table_allows_outlive_a_crash(make_cluster):
    database = make_cluster().create_database()
    with database.connect() as connection:
        connection.execute("CREATE UNLOGGED TABLE s (code shortcode PRIMARY KEY, url text)")
        create_space(connection, "s", target="s", strategy="counter")
        tiny = dict(alphabet="symbols:abcd", min_length=2, max_length=2, max_attempts=1000)
        create_space(connection, "pool", strategy="pool", **tiny)
        connection.execute("ALTER TABLE pool SET UNLOGGED")
        leases = {space: lease(connection, space, 8) for space in ["s", "pool"]}

    database.cluster.kill()
    database.cluster.start()

    with database.connect() as connection:
        for space, leased in leases.items():
            assert make_batch(connection, space, 8).keys().isdisjoint(leased)


def test_a_standby_shows_no_figures_for_a_counter_that_it_cannot_read(make_cluster):
    primary = make_cluster().create_database()
    with primary.connect() as connection:
        for strategy in ["random", "counter"]:
            create_space(connection, strategy, strategy=strategy)
            make_batch(connection, strategy, 5)
            connection.execute(f"ALTER TABLE {strategy} SET UNLOGGED")
    standby = Database(primary.cluster.make_standby(), primary.name)

    with standby.connect() as connection:
        query = "SELECT name, length, issued, fill FROM shortcode.status ORDER BY name"
        assert connection.execute(query).fetchall() == [
            ("counter", None, None, None),
            ("links", 6, 0, 0),
            ("random", None, None, None),
        ]
        assert value(connection, "SELECT count(*) FROM shortcode.spaces") == 3


COLUMNS = "site integer NOT NULL DEFAULT 1, code text NOT NULL, url text"

# Each table's name is its space's. The row with site 1 and code "known" is always unlogged.
UNLOGGED_TABLES = {
    "plain": (f"CREATE UNLOGGED TABLE plain ({COLUMNS}, UNIQUE (code))", {}),
    "typed": ("CREATE UNLOGGED TABLE typed (site integer, code shortcode UNIQUE, url text)", {}),
    "secured": (
        f"""CREATE UNLOGGED TABLE secured ({COLUMNS}, UNIQUE (code));
            ALTER TABLE secured ENABLE ROW LEVEL SECURITY;
            CREATE POLICY open ON secured USING (true)""",
        {},
    ),
    "caseless": (
        f"""CREATE UNLOGGED TABLE caseless ({COLUMNS});
            CREATE UNIQUE INDEX ON caseless (lower(code COLLATE "C"))""",
        dict(ignore_case=True),
    ),
    "secured_caseless": (
        f"""CREATE UNLOGGED TABLE secured_caseless ({COLUMNS});
            CREATE UNIQUE INDEX ON secured_caseless (lower(code COLLATE "C"));
            ALTER TABLE secured_caseless ENABLE ROW LEVEL SECURITY;
            CREATE POLICY open ON secured_caseless USING (true)""",
        dict(ignore_case=True),
    ),
    "parted": (
        f"""CREATE TABLE parted ({COLUMNS}, UNIQUE (site, code)) PARTITION BY LIST (site);
            CREATE UNLOGGED TABLE parted_1 PARTITION OF parted FOR VALUES IN (1);
            CREATE TABLE parted_2 PARTITION OF parted FOR VALUES IN (2);
            INSERT INTO parted VALUES (2, 'known', 'https://example.com/logged')""",
        dict(scope_column="site"),
    ),
    "secured_parted": (
        f"""CREATE TABLE secured_parted ({COLUMNS}) PARTITION BY LIST (site);
            CREATE UNLOGGED TABLE secured_parted_1 PARTITION OF secured_parted DEFAULT;
            CREATE UNIQUE INDEX ON secured_parted (site, lower(code COLLATE "C"));
            ALTER TABLE secured_parted ENABLE ROW LEVEL SECURITY;
            CREATE POLICY open ON secured_parted USING (true)""",
        dict(scope_column="site", ignore_case=True),
    ),
}


@pytest.fixture(scope="module")
def standby(make_module_cluster):
    primary = make_module_cluster().create_database()
    with primary.connect() as connection:
        for name, (table, settings) in UNLOGGED_TABLES.items():
            connection.execute(table)
            connection.execute(f"INSERT INTO {name} VALUES (1, 'known', 'https://example.com/')")
            define_space(connection, name, target=name, **settings)
        connection.execute(
            """CREATE ROLE visitor LOGIN;
               GRANT SELECT, INSERT ON ALL TABLES IN SCHEMA public TO visitor"""
        )
    return Database(primary.cluster.make_standby(), primary.name)


@pytest.mark.parametrize("space", UNLOGGED_TABLES)
@pytest.mark.parametrize(
    "lookup", ["resolve_link", "shortcode.find_code", "shortcode.alias_problem"]
)
def test_a_lookup_on_a_standby_fails_as_select_does(standby, lookup, space):
    with standby.connect("visitor") as connection:
        with raises_sqlstate("0A000"):
            connection.execute(f"SELECT url FROM {space} WHERE site = 1 AND code = 'known'")
        for code in "known", "unknown":
            with raises_sqlstate("0A000"):
                connection.execute(f"SELECT {lookup}(%s::text, %s)", [code, space])


def test_a_standby_reads_a_logged_partition_beside_an_unlogged_one(standby):
    with standby.connect("visitor") as connection:
        url = value(connection, "SELECT url FROM parted WHERE site = 2 AND code = 'known'")
        assert value(connection, "SELECT resolve_link('known', 'parted', '2')") == url
