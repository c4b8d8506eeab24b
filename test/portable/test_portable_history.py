"""Former codes, where that takes several sessions or roles."""

import pytest
from hosting import URL, define

from support import column, in_background, raises_sqlstate, value, wait_until_blocked

FORMER = "SELECT code FROM shortcode.history ORDER BY code"
TAKE = f"SELECT insert_link('{URL}', 'sale', space => 's')"


@pytest.mark.parametrize(
    "level, sqlstate", [("READ COMMITTED", "23505"), ("REPEATABLE READ", "40001")]
)
def test_an_insert_that_waits_for_a_delete_does_not_get_its_code(login, owner, level, sqlstate):
    define(owner, "s")
    owner.execute(TAKE)
    rival = login("owner")
    rival.execute(f"SET default_transaction_isolation = '{level}'")
    with owner.transaction():
        owner.execute("DELETE FROM s")
        inserting = in_background(rival.execute, TAKE)
        wait_until_blocked(login("owner"), rival)
    with raises_sqlstate(sqlstate):
        inserting.result()
    with raises_sqlstate("23505"):
        rival.execute(TAKE)
    assert value(owner, "SELECT status FROM shortcode.lookup('sale', 's')") == "retired"


def test_a_later_write_draws_no_code_whose_row_is_being_deleted(login, owner):
    define(owner, "s", alphabet="symbols:ab", min_length=2, max_length=2, blocked=[])
    owner.execute(f"INSERT INTO s SELECT unnest('{{aa,ab,ba}}'::text[]), '{URL}'")
    rival = login("owner")
    rival.execute("SET lock_timeout = '2s'")
    with owner.transaction():
        owner.execute("DELETE FROM s")
        for _ in range(5):
            with rival.transaction(force_rollback=True):
                rival.execute("SELECT pg_current_xact_id()")
                assert value(rival, f"SELECT insert_link('{URL}', space => 's')") == "bb"


def test_the_triggers_of_a_partition_that_is_being_detached_still_serve(login, owner):
    owner.execute(
        """CREATE TABLE s (code text PRIMARY KEY, url text) PARTITION BY HASH (code);
           CREATE TABLE leaving PARTITION OF s FOR VALUES WITH (MODULUS 1, REMAINDER 0)"""
    )
    define(owner, "s", target="s")
    reader, migration = login("owner"), login("owner")
    with reader.transaction():
        reader.execute("SELECT FROM s")
        detaching = in_background(
            migration.execute, "ALTER TABLE s DETACH PARTITION leaving CONCURRENTLY"
        )
        wait_until_blocked(owner, migration)
        owner.execute(f"INSERT INTO leaving VALUES ('sale', '{URL}'); DELETE FROM leaving")
    detaching.result()
    assert column(owner, FORMER) == ["sale"]


def test_a_cascade_by_a_role_with_no_rights_on_the_table_retires_codes(login):
    alice = login("alice")
    alice.execute(
        """CREATE TABLE users AS SELECT 1 AS id; ALTER TABLE users ADD PRIMARY KEY (id);
           CREATE TABLE s (code text PRIMARY KEY, url text,
                           user_id int DEFAULT 1 REFERENCES users ON DELETE CASCADE);
           GRANT DELETE ON users TO app"""
    )
    define(alice, "s", target="s")
    alice.execute(TAKE)
    login("app").execute("DELETE FROM users")
    assert column(alice, FORMER) == ["sale"]
    alice.execute("INSERT INTO users VALUES (1)")
    with raises_sqlstate("23505"):
        alice.execute(TAKE)


def test_freeing_a_code_twice_frees_no_other_spelling(owner):
    define(owner, "s", alphabet="base62")
    owner.execute(f"INSERT INTO s VALUES ('Sale', '{URL}'), ('sale', '{URL}'); DELETE FROM s")
    twice = "DELETE FROM shortcode.history USING generate_series(1, 2) WHERE code = 'Sale'"
    assert owner.execute(twice).rowcount == 1
    assert column(owner, FORMER) == ["sale"]


@pytest.mark.parametrize(
    "history, change",
    [
        ("none", """SELECT shortcode.define_space('s', '{"history": "retire"}')"""),
        (
            "retire",
            """ALTER TABLE s ADD site int NOT NULL DEFAULT 1, DROP CONSTRAINT s_pkey,
                 ADD PRIMARY KEY (site, code);
               SELECT shortcode.define_space('s', '{"scope_column": "site"}')""",
        ),
    ],
    ids=["the history starts", "it gets a scope"],
)
def test_a_snapshot_from_before_a_change_loses_no_former_code(login, owner, history, change):
    owner.execute("CREATE TABLE s (code text PRIMARY KEY, url text)")
    define(owner, "s", target="s", history=history)
    owner.execute(TAKE)
    late = login("owner")
    late.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT")
    owner.execute(change)
    with raises_sqlstate("40001"):
        late.execute("DELETE FROM s")
    late.execute("ROLLBACK; BEGIN ISOLATION LEVEL REPEATABLE READ; DELETE FROM s; COMMIT")
    with raises_sqlstate("23505"):
        owner.execute(TAKE)


@pytest.mark.parametrize(
    "call", ["insert_link(%s, space => 's')", "insert_links(ARRAY[%s], NULL, 's')"]
)
def test_a_later_write_draws_again_if_its_code_is_taken_and_deleted_meanwhile(login, owner, call):
    define(owner, "s", alphabet="symbols:ab", min_length=1, max_length=1, max_fill=1)
    other = login("owner")
    other.execute(f"BEGIN; INSERT INTO s VALUES ('a', '{URL}'), ('b', '{URL}')")
    other.execute("DELETE FROM s")
    owner.execute("BEGIN; SELECT pg_current_xact_id()")
    inserting = in_background(owner.execute, f"SELECT {call}", [URL])
    wait_until_blocked(other, owner)
    other.execute("COMMIT")
    with raises_sqlstate("2200H"):
        inserting.result()
