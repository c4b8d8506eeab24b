"""With reuse, everyone who shortens one URL gets one code, however they overlap."""

import random
from functools import partial

import pytest

from scenes import (
    LEVELS,
    URL,
    alter_space,
    assert_stored,
    begin,
    create_space,
    insert_each,
    insert_link,
    insert_links,
    make_urls,
    retrying,
    set_level,
    start_blocked,
    stored_links,
    tiny,
)
from support import raises_sqlstate, run_clients, value

REUSING = {
    "random": {"reuse": True},
    "hash": {"strategy": "hash"},
    "crowded random": {"reuse": True, **tiny(7)},
    "crowded hash": {"strategy": "hash", **tiny(7)},
    "growing hash": {"strategy": "hash", "min_length": 1},
    "counter": {"strategy": "counter", "reuse": True},
    "pool": {"strategy": "pool", "reuse": True, **tiny(8)},
}


def shorten_together(database, connection, inserts, level="READ COMMITTED"):
    """Eight clients take the same 100 URLs, ten at a time, each ten in an order of its own."""
    urls = make_urls(100)

    def work(client, index):
        set_level(client, level)
        insert = inserts[index % len(inserts)]
        codes = {}
        for start in range(0, 100, 10):
            some = random.Random(index).sample(urls[start:][:10], 10)
            if level == "READ COMMITTED":
                codes.update(zip(some, insert(client, some)))
            else:
                codes.update(zip(some, retrying(insert, client, some)))
        return codes

    seen = run_clients(8, database.connect, work)

    assert all(codes == seen[0] for codes in seen)
    assert_stored(connection, [(seen[0][url], url) for url in urls])


@pytest.mark.slow
@pytest.mark.parametrize("space", REUSING)
@pytest.mark.parametrize(
    "inserts", [[insert_each], [insert_each, insert_links]], ids=["single", "mixed"]
)
def test_eight_clients_and_the_same_100_urls(database, connection, space, inserts):
    create_space(connection, **REUSING[space])
    shorten_together(database, connection, inserts)


@pytest.mark.slow
@pytest.mark.parametrize("space", ["hash", "crowded random"])
@pytest.mark.parametrize("level", LEVELS[1:])
def test_eight_clients_that_retry_above_read_committed(database, connection, space, level):
    create_space(connection, **REUSING[space])
    shorten_together(database, connection, [insert_each, insert_links], level)


def test_eight_clients_on_a_triggered_table(database, connection):
    create_space(connection, **REUSING["crowded hash"])
    connection.execute(
        """CREATE TABLE audit (code text);
           CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
             IF TG_WHEN = 'AFTER' THEN INSERT INTO audit VALUES (NEW.code); END IF; RETURN NEW;
           END $$;
           CREATE TRIGGER early BEFORE INSERT ON s FOR EACH ROW EXECUTE FUNCTION audit();
           CREATE TRIGGER late AFTER INSERT ON s FOR EACH ROW EXECUTE FUNCTION audit()"""
    )

    shorten_together(database, connection, [insert_each, insert_links])

    assert value(connection, "SELECT count(*) FROM audit") == 100


def insert_respelled(connection, urls):
    """Unlike insert_links, allows for the URL that comes back to be another caller's spelling."""
    query = "SELECT code, url FROM insert_links(%s, space => 's')"
    links = connection.execute(query, [urls]).fetchall()
    assert set(links) <= set(stored_links(connection))
    return [code for code, _ in links]


@pytest.mark.parametrize("space", ["random", "hash"])
def test_the_waiter_gets_the_winners_code_or_its_own_row(connection, first, second, space):
    create_space(connection, **REUSING[space])
    links = []
    for number, insert in enumerate([insert_each, insert_respelled]):
        for ending in ["COMMIT", "ROLLBACK"]:
            url, respelled = (
                f"{host}/{number}/{ending}" for host in ["http://a.b", "HTTP://A.b:80"]
            )
            begin(first)
            held = insert_link(first, url)
            waiting = start_blocked(connection, insert, second, [respelled, respelled])

            first.execute(ending)

            code, again = waiting.result()
            assert code == again
            if ending == "COMMIT":
                assert code == held
            links.append((code, url if ending == "COMMIT" else respelled))
    assert_stored(connection, links)


@pytest.mark.parametrize("space", ["random", "hash"])
@pytest.mark.parametrize("level", LEVELS[1:])
def test_a_lost_race_above_read_committed_is_40001(connection, first, second, space, level):
    create_space(connection, **REUSING[space])
    for number, insert in enumerate([insert_each, insert_links]):
        late, waited_for, other = make_urls(3, number)

        begin(second, level)
        code = insert_link(first, late)
        with raises_sqlstate("40001"):
            insert(second, [other, late])
        second.execute("ROLLBACK")
        assert insert(second, [late]) == [code]

        begin(first)
        code = insert_link(first, waited_for)
        begin(second, level)
        waiting = start_blocked(connection, insert, second, [other, waited_for])
        first.execute("COMMIT")
        with raises_sqlstate("40001"):
            waiting.result()
        second.execute("ROLLBACK")
        assert insert(second, [waited_for]) == [code]

    assert len(stored_links(connection)) == 4


@pytest.mark.parametrize("level", LEVELS[:2])
def test_a_batch_and_a_single_call_that_each_want_what_the_other_has(
    connection, first, second, level
):
    """The batch has stored a URL as "a" and is about to use "b", which the single call picks."""
    create_space(connection, strategy="hash", **tiny(1))
    by_code = {}
    for url in make_urls(8):
        with connection.transaction(force_rollback=True):
            by_code[insert_link(connection, url)] = url
    urls = [by_code["a"], by_code["b"]]
    connection.execute(
        """CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
           CREATE TRIGGER gate BEFORE INSERT ON s FOR EACH ROW
             WHEN (NEW.code = 'b' AND current_setting('application_name') = 'batch')
             EXECUTE FUNCTION gate();
           SELECT pg_advisory_lock(1)"""
    )
    first.execute("SET application_name = batch")
    set_level(first, level)
    set_level(second, level)
    batch = start_blocked(connection, partial(retrying, insert_links), first, urls)
    alter_space(connection, reserved=["a"])
    single = start_blocked(connection, partial(retrying, insert_link), second, urls[0])

    connection.execute("SELECT pg_advisory_unlock(1)")

    assert batch.result() == ["a", "b"]
    assert single.result() == "a"


def test_a_url_whose_link_keeps_being_deleted(database, connection):
    create_space(connection, strategy="hash")

    def work(client, index):
        for _ in range(150):
            if index == 0:
                client.execute("DELETE FROM s")
            else:
                insert_link(client)
                # Two rows would mean that a caller gave up on reuse.
                assert value(client, "SELECT count(*) FROM s WHERE NOT reusable") == 0

    run_clients(5, database.connect, work)

    assert [(insert_link(connection), URL)] == stored_links(connection)
