"""The database's owner owns shortcode._settings, _pool and _history, and may do anything to them.

Whatever that is, another role's call runs none of the owner's code, and the server stays up.
"""

import psycopg
import pytest

from calls import CALLS, STRATEGIES, add_known_link, call, create_space, offered
from support import column, raises_sqlstate, value

# They run quietly for their owner, who can therefore build indexes and add columns with them.
TRIPWIRES = """
    CREATE FUNCTION trip(anyelement) RETURNS boolean IMMUTABLE LANGUAGE plpgsql AS $$
      BEGIN
        IF current_user IN ('landlord', 'pg_database_owner') THEN RETURN true; END IF;
        RAISE 'tripped' USING ERRCODE = 'P0999';
      END $$;
    CREATE FUNCTION trip_trigger() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN PERFORM public.trip(1); RETURN NEW; END';
    CREATE DOMAIN tripping AS text CHECK (trip(VALUE))"""

TEXT_COLUMNS = {"_settings": "name", "_pool": "code", "_history": "code"}
EVENTS = "INSERT OR UPDATE OR DELETE"

IGNORED = {
    "row trigger": f"CREATE TRIGGER t BEFORE {EVENTS} ON {{table}} FOR EACH ROW"
    " EXECUTE FUNCTION trip_trigger()",
    "statement trigger": f"CREATE TRIGGER t AFTER {EVENTS} ON {{table}}"
    " EXECUTE FUNCTION trip_trigger()",
    "deferred trigger": f"CREATE CONSTRAINT TRIGGER t AFTER {EVENTS} ON {{table}}"
    " INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION trip_trigger()",
    "rule": "CREATE RULE r AS ON INSERT TO {table} DO INSTEAD SELECT trip(1)",
    "check": "ALTER TABLE {table} ADD CHECK (trip({column}))",
    "default": "ALTER TABLE {table} ALTER {column} SET DEFAULT trip(1)::text",
    "policy": "CREATE POLICY p ON {table} USING (trip({column}));"
    " ALTER TABLE {table} ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY",
    "statistics": "CREATE STATISTICS s ON (trip({column})) FROM {table}; ANALYZE {table}",
    "child": "CREATE TABLE child (CHECK (trip({column}))) INHERITS ({table})",
    "plain index": "CREATE INDEX ON {table} ({column} DESC) INCLUDE ({column})",
    "pattern index": "CREATE INDEX ON {table} ({column} text_pattern_ops)",
    "unlogged": "ALTER TABLE {table} SET UNLOGGED",
}
REFUSED = {
    "expression index": "CREATE INDEX ON {table} (trip({column}))",
    "partial index": "CREATE INDEX ON {table} ({column}) WHERE trip({column})",
    "hash index": "CREATE INDEX ON {table} USING hash ({column})",
    "exclusion": "ALTER TABLE {table} ADD EXCLUDE ({column} WITH =)",
    "deferrable": "ALTER TABLE {table} ADD UNIQUE ({column}) DEFERRABLE",
    "no key": "ALTER TABLE {table} DROP CONSTRAINT {name}_pkey",
    "added column": "ALTER TABLE {table} ADD extra tripping DEFAULT 'x'",
    "generated column": "ALTER TABLE {table} ADD extra bool GENERATED ALWAYS AS (trip(1)) STORED",
    "dropped column": "ALTER TABLE {table} DROP {column}",
    "domain": "ALTER TABLE {table} ALTER {column} TYPE tripping",
    "other type": """ALTER TABLE {table} DROP CONSTRAINT IF EXISTS make_room,
                     ALTER {column} TYPE integer USING hashtext({column})""",
    "collation": 'ALTER TABLE {table} ALTER {column} TYPE text COLLATE "default"',
    "moved": "CREATE SCHEMA other; ALTER TABLE {table} SET SCHEMA other",
}


HISTORY_STEPS = {
    "rename": "UPDATE random SET code = 'renamed' WHERE code = 'known'",
    "read the history": "TABLE shortcode.history",
    "delete": "DELETE FROM random",
    "free": "DELETE FROM shortcode.history WHERE code = 'renamed'",
    "truncate": "TRUNCATE random",
}


@pytest.fixture(scope="module")
def spaces(owned_database):
    with owned_database.connect("landlord") as landlord, owned_database.connect("alice") as alice:
        landlord.execute(TRIPWIRES)
        for strategy in STRATEGIES:
            create_space(alice, strategy, strategy=strategy)
            add_known_link(alice, strategy)
        alice.execute("SELECT shortcode.refill('pool', 5), shortcode.lease('pool', 1)")


@pytest.fixture
def superuser(spaces, login):
    """Its work is rolled back, and it has used every space before the change."""
    connection = login("postgres")
    with connection.transaction(force_rollback=True):
        for space in STRATEGIES:
            call(connection, "resolve_link", space)
        yield connection


def tamper(connection, statements):
    connection.execute(f"SET LOCAL ROLE landlord; {statements}; RESET ROLE")


def change_table(connection, change, name):
    # CREATE INDEX asks for this right, though there is a way round it: see the test of partitions.
    connection.execute("GRANT CREATE ON SCHEMA shortcode TO landlord")
    tamper(
        connection, change.format(table=f"shortcode.{name}", name=name, column=TEXT_COLUMNS[name])
    )


def sqlstate_of(connection, action):
    try:
        with connection.transaction():
            action()
            connection.execute("SET CONSTRAINTS ALL IMMEDIATE")
    except psycopg.Error as error:
        assert error.sqlstate, f"the connection was lost: {error}"
        return error.sqlstate
    return None


def try_everything(connection):
    """The SQLSTATE of each call on each space, or None if it succeeded."""
    actions = {
        ("spaces", None): lambda: connection.execute("TABLE shortcode.spaces"),
        ("status", None): lambda: connection.execute("TABLE shortcode.status"),
        ("create_space", None): lambda: create_space(connection, "another", strategy="pool"),
    }
    for name, statement in HISTORY_STEPS.items():
        actions[name, None] = lambda statement=statement: connection.execute(statement)
    for space in STRATEGIES:
        for name in offered(CALLS, space):
            actions[name, space] = lambda name=name, space=space: call(connection, name, space)
    return {key: sqlstate_of(connection, action) for key, action in actions.items()}


@pytest.mark.parametrize("table", TEXT_COLUMNS)
@pytest.mark.parametrize("change", IGNORED)
def test_a_harmless_change_is_ignored(superuser, change, table):
    change_table(superuser, IGNORED[change], table)
    refused = {key: state for key, state in try_everything(superuser).items() if state}
    # A crash would empty such a pool of its leases.
    forgetful = (change, table) == ("unlogged", "_pool")
    assert refused == ({("lease", "pool"): "55000"} if forgetful else {})


ADDED_COLUMNS = ["added column", "generated column"]


@pytest.mark.parametrize("change", ADDED_COLUMNS)
def test_settings_with_a_later_releases_column_are_read_but_not_written(superuser, change):
    change_table(superuser, REFUSED[change], "_settings")
    outcomes = try_everything(superuser)
    assert set(outcomes.values()) == {None, "55000"}
    assert outcomes["create_space", None] == "55000"
    for name in ("insert_link", "resolve_link"):
        assert {outcomes[name, space] for space in STRATEGIES} == {None}


@pytest.mark.parametrize("change", [name for name in REFUSED if name not in ADDED_COLUMNS])
def test_other_changes_to_the_settings_are_refused(superuser, change):
    change_table(superuser, REFUSED[change], "_settings")
    assert set(try_everything(superuser).values()) == {"55000"}


@pytest.mark.parametrize("change", REFUSED)
def test_other_changes_to_the_pool_are_refused_but_links_still_resolve(superuser, change):
    change_table(superuser, REFUSED[change], "_pool")
    outcomes = try_everything(superuser)
    assert set(outcomes.values()) == {None, "55000"}
    assert {outcomes[name, "pool"] for name in ("insert_link", "lease", "refill")} == {"55000"}
    assert {outcomes["resolve_link", space] for space in STRATEGIES} == {None}


@pytest.mark.parametrize("change", REFUSED)
def test_other_changes_to_the_history_are_refused(superuser, change):
    change_table(superuser, REFUSED[change], "_history")
    outcomes = try_everything(superuser)
    assert set(outcomes.values()) == {None, "55000"}
    assert {outcomes[name, None] for name in HISTORY_STEPS} == {"55000"}
    assert outcomes["insert_link", "random"] == "55000"


def test_the_condition_of_the_historys_partial_index_is_never_evaluated(superuser):
    index = "CREATE INDEX ON {table} (space, scope, moved_to) WHERE trip({column})"
    change_table(superuser, index, "_history")
    assert set(try_everything(superuser).values()) == {None}


@pytest.mark.parametrize("table", ["_pool", "_history"])
def test_a_trigger_with_the_name_of_pg_repacks_runs_as_the_tables_owner(superuser, table):
    trigger = f"CREATE TRIGGER repack_trigger AFTER {EVENTS} ON {{table}} FOR EACH ROW"
    change_table(superuser, f"{trigger} WHEN (trip(1)) EXECUTE FUNCTION trip_trigger()", table)
    assert set(try_everything(superuser).values()) == {None}


@pytest.mark.parametrize("table", ["_settings", "_pool"])
def test_an_index_that_arrives_by_attaching_a_partition_is_refused(superuser, table):
    key = TEXT_COLUMNS[table]
    tamper(
        superuser,
        f"""CREATE TABLE parent (LIKE shortcode.{table}) PARTITION BY LIST ({key});
            CREATE INDEX ON parent (trip({key}));
            ALTER TABLE parent ATTACH PARTITION shortcode.{table} DEFAULT""",
    )
    outcomes = try_everything(superuser)
    assert set(outcomes.values()) <= {None, "55000"}
    assert outcomes["refill", "pool"] == outcomes["resync", "pool"] == "55000"


@pytest.mark.parametrize(
    "assignment",
    [
        "sequence = '-'",
        "sequence = 'pg_class'",
        "strategy = 'none'",
        "strategy = 'snowflake', node = 8192",
        "strategy = 'scrambled', min_length = 1",
        "strategy = 'scrambled', min_length = 255, max_length = 255",
        "strategy = 'snowflake', min_length = 1, max_length = 1",
        "strategy = 'hash', url_column = NULL",
        "url_column = 'ctid'",
        "alphabet = ''",
        "alphabet = 'symbols:a'",
        "alphabet = repeat('symbols:ab', 100000)",
        "min_length = -1",
        "max_length = 2147483647",
        "max_fill = 'NaN'",
        "max_fill = 1e-300",
        "max_attempts = 0",
        "counted_at = -9223372036854775808",
        "counted_at = 9223372036854775807",
        "occupied = '{NULL,1}'",
        "occupied = array_fill(-9223372036854775808, ARRAY[300])",
        "occupied = array_fill(9223372036854775807, ARRAY[20, 20])",
        "reserved = '{NULL}'",
        "blocked = '{{a,b},{c,d}}'",
        "schemes = '{}'",
        "node = -1",
        "nodes = 0",
        "block_size = 0",
        "node = 2147483646, nodes = 2147483647, block_size = 9223372036854775807",
        "epoch = 'infinity'",
        "epoch = '4713-01-01 BC'",
        "epoch = '294276-01-01'",
        "key = ''",
        "key = convert_to(repeat('k', 100000), 'UTF8')",
        "name = repeat(name, 100)",
    ],
)
def test_nonsense_in_the_settings_is_at_worst_an_ordinary_error(superuser, assignment):
    tamper(superuser, f"UPDATE shortcode._settings SET {assignment}")
    ordinary = {None, "0A000", "22023", "2200H", "42703", "42704", "55000"}
    assert set(try_everything(superuser).values()) <= ordinary


def test_a_null_setting_is_refused(superuser):
    tamper(superuser, "ALTER TABLE shortcode._settings ALTER key DROP NOT NULL")
    tamper(superuser, "UPDATE shortcode._settings SET key = NULL")
    with raises_sqlstate("55000"), superuser.transaction():
        call(superuser, "insert_link", "scrambled")


@pytest.mark.parametrize("code", ["''", "'no code!'", "repeat('a', 100000)"])
def test_nonsense_in_the_pool_is_never_issued(superuser, code):
    tamper(superuser, "DELETE FROM shortcode._pool")
    tamper(superuser, f"INSERT INTO shortcode._pool VALUES ('pool', {code}, false, 0)")
    for name in "insert_link", "lease", "resync":
        with raises_sqlstate("55000"), superuser.transaction():
            call(superuser, name, "pool")


def test_a_row_that_names_anothers_sequence_gives_no_rights_on_it(superuser):
    superuser.execute(
        "CREATE TABLE private (id serial, url text); INSERT INTO private VALUES (DEFAULT)"
    )
    tamper(superuser, "UPDATE shortcode._settings SET sequence = 'private_id_seq'")
    superuser.execute("SET LOCAL ROLE landlord")
    outcomes = try_everything(superuser)
    assert {state for (_, space), state in outcomes.items() if space} <= {"42501", "42804"}
    assert column(superuser, "SELECT name FROM shortcode.status") == ["another", "links"]
    superuser.execute("RESET ROLE")
    assert value(superuser, "SELECT last_value FROM private_id_seq") == 1


@pytest.mark.parametrize("change", ["row trigger", "rule", "check", "policy"])
def test_code_added_to_the_built_in_table_is_refused_before_it_runs(superuser, change):
    statement = IGNORED[change].format(table="shortcode.links", column="url")
    with raises_sqlstate("55000"), superuser.transaction():
        tamper(superuser, statement)

    # Earlier releases allowed it.
    superuser.execute("ALTER EVENT TRIGGER shortcode_after_change DISABLE")
    tamper(superuser, statement)
    for name in "insert_link", "alias", "insert_links", "insert_row":
        with raises_sqlstate("55000"), superuser.transaction():
            call(superuser, name, "links")
