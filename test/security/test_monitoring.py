"""Who sees what in the views for monitoring, and what reading them leaves behind."""

import pytest

from support import column, value

BROKEN = """CREATE SCHEMA hidden; CREATE TABLE hidden.t (code text UNIQUE, url text);
            SELECT shortcode.define_space('broken', '{"target": "hidden.t"}');
            ALTER TABLE hidden.t DROP CONSTRAINT t_code_key;
            SELECT shortcode.define_space('sound', '{"strategy": "scrambled", "guard": true,
                                                     "history_table": "former"}');
            CREATE VIEW v AS SELECT FROM sound JOIN sound AS b USING (code);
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
    with primary.connect() as connection, connection.transaction(force_rollback=True):
        connection.add_notice_handler(lambda notice: warnings.append(notice.message_primary))
        connection.execute(
            """SET timezone = 'Europe/Berlin';
               CREATE TABLE t (code text UNIQUE, url text, expires_at timestamp, opens timestamp)"""
        )
        steps = [
            ("a", '{"target": "t", "guard": true}', ['"expires_at"']),
            ("a", '{"target": "t", "guard": true, "min_length": 7}', []),
            ("a", '{"starts_column": "opens"}', ['"opens"']),
            ("b", '{"target": "t", "expires_column": null}', []),
            ("b", '{"guard": true}', ['spaces "a" and "b" both guard']),
        ]
        for space, settings, expected in steps:
            warnings.clear()
            connection.execute("SELECT shortcode.define_space(%s, %s)", [space, settings])
            assert all(words in text for words, text in zip(expected, warnings, strict=True))
