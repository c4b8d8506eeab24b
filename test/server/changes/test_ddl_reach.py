"""A connection that has used a space follows what another does to its table."""

import pytest

from scenes import (
    PLAIN,
    URL,
    alter_space,
    begin,
    create_space,
    insert_link,
    insert_links,
    resolve_link,
    start_blocked,
    stored_links,
)
from support import raises_sqlstate, value


def assert_works(connection):
    """Runs each kind of statement that a connection keeps a plan for."""
    row = value(connection, "SELECT shortcode.insert_row('s')")
    codes = [insert_link(connection), *insert_links(connection, [URL, URL])]
    assert [resolve_link(connection, code) for code in codes] == [URL] * 3
    assert value(connection, "SELECT shortcode.next_code('s')") not in [row, *codes]


@pytest.fixture(autouse=True)
def warm_space(connection, first):
    connection.execute(
        "CREATE SCHEMA app; CREATE TABLE app.s (old int, code shortcode PRIMARY KEY, url text)"
    )
    create_space(connection, target="app.s")
    assert_works(first)


def test_renames_and_rewrites(connection, first):
    for change in [
        'ALTER TABLE app.s RENAME TO "My Links"; CREATE VIEW app.s AS SELECT',
        'ALTER SCHEMA app RENAME TO "My App"',
        'ALTER TABLE "My App"."My Links" RENAME code TO "Short Code"',
        'ALTER TABLE "My App"."My Links" SET SCHEMA public',
        'ALTER TABLE "My Links" RENAME TO t',
        "ALTER INDEX s_pkey RENAME TO t_key",
        "ALTER TABLE t DROP old, ADD note text DEFAULT random()",
        'ALTER TABLE t ALTER "Short Code" TYPE text;'
        'CREATE UNIQUE INDEX ON t (lower("Short Code"))',
        'ALTER TABLE t ALTER "Short Code" TYPE shortcode',
        "REINDEX TABLE CONCURRENTLY t",
        "VACUUM FULL t",
    ]:
        connection.execute(change)
        assert_works(first)

    assert value(connection, "SELECT count(*) FROM t") == 4 * 12


@pytest.mark.parametrize("ending, table", [("COMMIT", "app.t"), ("ROLLBACK", "app.s")])
def test_a_call_that_waits_behind_a_rename(connection, first, second, ending, table):
    second.execute("BEGIN; ALTER TABLE app.s RENAME TO t; CREATE VIEW app.s AS SELECT")
    waiting = start_blocked(connection, insert_link, first)

    second.execute(ending)

    assert (waiting.result(), URL) in stored_links(connection, table)


def test_a_call_that_waits_behind_a_swap_stores_nothing(connection, first, second):
    second.execute("BEGIN; ALTER TABLE app.s RENAME TO t; CREATE TABLE app.s (LIKE app.t)")
    waiting = start_blocked(connection, insert_link, first)

    second.execute("COMMIT")

    with raises_sqlstate("55000", match="another table"):
        waiting.result()


def test_a_lookup_that_waits_behind_a_rewrite(connection, first, second):
    code = insert_link(first)
    second.execute("BEGIN; ALTER TABLE app.s ADD note text DEFAULT random()")
    waiting = start_blocked(connection, resolve_link, first, code)

    second.execute("COMMIT")

    assert waiting.result() == URL


def test_a_new_connection_that_waits_does_not_deadlock_a_migration(database, connection, second):
    second.execute("BEGIN; CREATE INDEX ON app.s (url)")
    with database.connect() as newcomer:
        waiting = start_blocked(connection, insert_link, newcomer)

        second.execute("ALTER TABLE app.s ADD note text; COMMIT")

        assert resolve_link(connection, waiting.result()) == URL


def test_a_schema_renamed_in_the_middle_of_a_transaction(connection, first):
    begin(first)
    assert_works(first)

    connection.execute("ALTER SCHEMA app RENAME TO moved")

    assert_works(first)
    first.execute("COMMIT")
    assert len(stored_links(connection, "moved.s")) == 12


def test_a_renamed_url_column_is_an_error_until_the_space_is_told(connection, first):
    connection.execute("ALTER TABLE app.s RENAME url TO target")
    with raises_sqlstate("42703", match="url"):
        insert_link(first)

    alter_space(connection, url_column="target")

    assert_works(first)


def test_a_dropped_index_is_an_error_until_it_is_back(connection, first):
    connection.execute("ALTER TABLE app.s DROP CONSTRAINT s_pkey")
    with raises_sqlstate("55000"):
        insert_link(first)

    connection.execute("CREATE UNIQUE INDEX CONCURRENTLY ON app.s (code)")

    assert_works(first)


def test_a_new_trigger_is_noticed(connection, first):
    connection.execute(
        """CREATE FUNCTION prefix() RETURNS trigger LANGUAGE plpgsql
             AS $$ BEGIN NEW.code := 'x-' || NEW.code::text; RETURN NEW; END $$;
           CREATE TRIGGER prefix BEFORE INSERT ON app.s FOR EACH ROW EXECUTE FUNCTION prefix()"""
    )

    assert insert_link(first).startswith("x-")
    assert_works(first)


@pytest.mark.parametrize(
    "drop",
    ["DROP TABLE app.s", "ALTER TABLE app.s DROP code", "SELECT shortcode.drop_space('s')"],
)
def test_a_call_that_waits_behind_a_drop(connection, first, second, drop):
    second.execute(f"BEGIN; {drop}")
    waiting = start_blocked(connection, insert_link, first)
    second.execute("ROLLBACK")
    assert resolve_link(first, waiting.result()) == URL

    second.execute(f"BEGIN; {drop}")
    waiting = start_blocked(connection, insert_link, first)
    second.execute("COMMIT")
    with raises_sqlstate("42704", match='"s"'):
        waiting.result()

    create_space(connection, min_length=9)
    assert [(insert_link(first), URL)] == stored_links(connection)


@pytest.mark.parametrize("is_warm", [True, False], ids=["warm", "new connection"])
def test_a_call_that_waits_while_the_space_moves_to_a_new_table(
    database, connection, first, second, is_warm
):
    second.execute(f"BEGIN; DROP TABLE app.s; {PLAIN}")
    create_space(second, target="s")
    with database.connect() as newcomer:
        waiting = start_blocked(connection, insert_link, first if is_warm else newcomer)

        second.execute("COMMIT")

        assert [(waiting.result(), URL)] == stored_links(connection)


def test_drop_space_waits_for_a_transaction_that_is_using_it(connection, first, second):
    begin(first)
    insert_link(first)
    waiting = start_blocked(connection, value, second, "SELECT shortcode.drop_space('s')")

    assert_works(first)
    first.execute("COMMIT")

    waiting.result()
    assert len(stored_links(connection, "app.s")) == 9


def test_the_extension_dropped_and_made_again(connection, first):
    old = insert_link(first, space="links")

    connection.execute("DROP EXTENSION shortcode CASCADE; CREATE EXTENSION shortcode")

    assert resolve_link(first, old, "links") is None
    assert [(insert_link(first, space="links"), URL)] == stored_links(connection, "shortcode.links")
    with raises_sqlstate("42704"):
        insert_link(first)
    alter_space(connection, "links", min_length=9)
    assert len(insert_link(first, space="links")) == 9
