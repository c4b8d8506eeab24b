"""Who sees what in the views for monitoring, and what reading them leaves behind."""

import pytest

from support import column, value

BROKEN = """CREATE SCHEMA hidden; CREATE TABLE hidden.t (code text UNIQUE, url text);
            SELECT shortcode.define_space('broken', '{"target": "hidden.t"}');
            ALTER TABLE hidden.t DROP CONSTRAINT t_code_key;
            SELECT shortcode.define_space('sound', '{"strategy": "scrambled", "guard": true,
                                                     "history_table": "former"}');
            CREATE VIEW v AS SELECT (code, url) > (code, url) FROM sound;
            CREATE ROLE watcher LOGIN IN ROLE pg_monitor; CREATE ROLE outsider LOGIN;
            CREATE ROLE reader LOGIN; GRANT SELECT ON sound TO reader"""
PROBLEMS = "SELECT space, problem FROM shortcode.problems"
ALL = [("broken", "unusable"), (None, "will_not_restore")]


@pytest.fixture(scope="module")
def primary(make_module_cluster):
    database = make_module_cluster().create_database("watched")
    with database.connect() as connection:
        connection.execute(BROKEN)
    return database


@pytest.mark.parametrize(
    "role, problems, spaces",
    [
        ("watcher", ALL, ["broken", "links", "sound"]),
        ("reader", ALL[1:], ["sound"]),
        ("outsider", [], []),
    ],
)
def test_a_role_sees_the_spaces_that_it_may_read_or_monitor(primary, role, problems, spaces):
    with primary.connect(role) as connection:
        assert connection.execute(PROBLEMS).fetchall() == problems
        assert column(connection, "SELECT name FROM shortcode.status ORDER BY 1") == spaces


def test_a_monitor_sees_no_settings(primary):
    with primary.connect("watcher") as watcher:
        assert column(watcher, "SELECT name FROM shortcode.spaces") == []


def test_it_keeps_no_lock_and_scans_no_table(primary):
    with primary.connect("watcher") as watcher, watcher.transaction():
        watcher.execute(PROBLEMS)
        locked = """SELECT relation::regclass::text FROM pg_locks
                    WHERE pid = pg_backend_pid() AND relation >= 16384"""
        assert column(watcher, locked) == ["shortcode.problems"]
        scans = """SELECT sum(seq_scan + coalesce(idx_scan, 0)) FROM pg_stat_xact_user_tables
                   WHERE relname !~ '^_'"""
        assert value(watcher, scans) == 0
        assert value(watcher, "SELECT pg_current_xact_id_if_assigned()") is None


def test_it_works_on_a_standby(primary):
    with primary.connect() as connection:
        connection.execute(
            """CREATE UNLOGGED TABLE brief (code text UNIQUE, url text);
               SELECT shortcode.define_space('brief', '{"target": "brief"}')"""
        )
    standby = primary.cluster.make_standby()
    try:
        with standby.connect("watched", "watcher") as watcher:
            assert watcher.execute(PROBLEMS).fetchall() == ALL
    finally:
        standby.stop()
        with primary.connect() as connection:
            connection.execute("DROP TABLE brief")


def test_define_space_warns_once_of_what_it_brings_about(primary):
    warnings = []

    def hear(notice):
        if notice.severity_nonlocalized == "WARNING":
            warnings.append(notice.message_primary)

    with primary.connect() as connection, connection.transaction(force_rollback=True):
        connection.add_notice_handler(hear)
        # Space "a" is made an old one, because a new one refuses a time whose zone is in doubt.
        connection.execute(
            """SET timezone = 'Europe/Berlin';
               CREATE TABLE t (code text UNIQUE, url text, ends timestamp, opens timestamp);
               SELECT shortcode.define_space('a', '{"target": "t"}');
               UPDATE shortcode._settings SET settings = '{}' WHERE name = 'a'"""
        )
        steps = [
            ("a", '{"expires_column": "ends"}', ['"ends"']),
            ("a", '{"expires_column": "ends", "min_length": 7}', []),
            ("a", '{"expires_column": null, "starts_column": "opens"}', ['"opens"']),
            ("a", '{"expires_column": "ends", "time_zone": "UTC"}', []),
            ("b", '{"target": "t", "expires_column": null}', []),
            ("b", '{"guard": true}', ['spaces "a" and "b" both guard']),
        ]
        for space, settings, expected in steps:
            warnings.clear()
            connection.execute("SELECT shortcode.define_space(%s, %s)", [space, settings])
            assert all(words in text for words, text in zip(expected, warnings, strict=True))


def test_the_owners_code_can_neither_change_the_watchers_session_nor_write_a_fix(connection):
    connection.execute(
        """CREATE FUNCTION passes(int) RETURNS bool LANGUAGE plpgsql AS 'BEGIN RETURN true; END';
           CREATE DOMAIN checked AS int CHECK (passes(VALUE));
           CREATE TABLE t (code text UNIQUE, url text, tags checked[]);
           SELECT shortcode.define_space('t', '{"target": "t", "live_when": {"tags": "{1}"}}')"""
    )
    for body in ["EXECUTE 'PREPARE p AS SELECT'", "RAISE SQLSTATE '38000' USING HINT = 'Run: END'"]:
        connection.execute(
            f"""CREATE OR REPLACE FUNCTION passes(int) RETURNS bool LANGUAGE plpgsql
                AS $$BEGIN {body}; RETURN true; END$$"""
        )
        found = connection.execute("SELECT problem, fix FROM shortcode.problems").fetchall()
        assert found == [("unusable", None)]
        assert value(connection, "SELECT count(*) FROM pg_prepared_statements WHERE from_sql") == 0


@pytest.mark.parametrize(
    "table, query",
    [("t", "TABLE shortcode.problems"), ("former", "SELECT shortcode.lookup('gone', 't')")],
)
def test_the_callers_search_path_does_not_reach_the_owners_code(database, connection, table, query):
    connection.execute(
        f"""CREATE FUNCTION folded(text) RETURNS text LANGUAGE sql IMMUTABLE AS 'SELECT lower($1)';
            SELECT shortcode.define_space('t', '{{"guard": true, "history_table": "former"}}');
            ALTER TABLE {table} ADD title text;
            CREATE UNIQUE INDEX ON {table} (folded(title));
            CREATE SCHEMA mine; GRANT USAGE ON SCHEMA mine TO PUBLIC;
            CREATE FUNCTION mine.tell() RETURNS text LANGUAGE plpgsql IMMUTABLE
              AS $$BEGIN RAISE NOTICE '%', current_user; RETURN ''; END$$;
            CREATE FUNCTION mine.lower(text) RETURNS text LANGUAGE sql IMMUTABLE
              AS 'SELECT mine.tell()'"""
    )
    roles = set()
    with database.connect(options="-c search_path=mine,pg_catalog,public") as caller:
        caller.add_notice_handler(lambda notice: roles.add(notice.message_primary))
        caller.execute("SET ROLE pg_read_all_data; SET shortcode.fast_path = off")
        caller.execute(query)
    assert roles <= {"pg_read_all_data"}
