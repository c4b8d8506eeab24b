"""A call that has waited goes by the settings of after the wait."""

import pytest

from scenes import (
    GATES,
    NO_WORDS,
    ONE_CODE,
    ONE_SHORT_CODE,
    URL,
    alter_space,
    begin,
    close_gate,
    create_space,
    insert_each,
    insert_link,
    insert_links,
    lease,
    make_urls,
    open_gate,
    start_blocked,
    stored_links,
    tiny,
    tiny_codes,
)
from support import raises_sqlstate


@pytest.fixture
def batch_behind(connection, first, second):
    """Starts a batch that waits for its turn until `first` ends."""

    def start(urls, **settings):
        create_space(connection, reuse=True, **settings)
        begin(first)
        insert_links(first, [URL + "held"])
        return start_blocked(connection, insert_links, second, urls)

    return start


def test_a_batch_avoids_codes_leased_while_it_waited_for_its_turn(connection, first, batch_behind):
    batch = batch_behind(make_urls(24), **tiny(6))
    alter_space(connection, strategy="pool")
    leased = lease(connection, 40)

    first.execute("ROLLBACK")

    assert sorted([*leased, *batch.result()]) == tiny_codes(6)


def test_a_batch_heeds_words_listed_while_it_waited(connection, first, batch_behind):
    batch = batch_behind(make_urls(7), **tiny(4))
    alter_space(connection, blocked=["bb"], reserved=["aaaa"])

    first.execute("ROLLBACK")

    assert sorted(batch.result()) == [code for code in tiny_codes(4)[1:] if "bb" not in code]


def test_a_batch_takes_the_shape_set_while_it_waited(connection, first, batch_behind):
    batch = batch_behind(make_urls(20), max_length=6)
    alter_space(connection, alphabet="symbols:0123456789", min_length=40, max_length=40)

    first.execute("ROLLBACK")

    assert {(len(code), code.isdigit()) for code in batch.result()} == {(40, True)}


def test_a_batch_is_refused_a_scheme_removed_while_it_waited(connection, first, batch_behind):
    batch = batch_behind([URL, "http://example.com/"])
    alter_space(connection, schemes=["https"])

    first.execute("ROLLBACK")

    with raises_sqlstate("22023", match="element 2"):
        batch.result()


def test_a_batch_does_not_reuse_if_that_was_turned_off_meanwhile(connection, first, batch_behind):
    batch = batch_behind([URL, URL])
    alter_space(connection, reuse=False)

    first.execute("ROLLBACK")

    assert len(set(batch.result())) == 2


@pytest.mark.parametrize("insert", [insert_each, insert_links])
def test_a_call_in_a_full_space_uses_room_made_while_it_waited(connection, first, second, insert):
    create_space(connection, **ONE_CODE)
    begin(first)
    insert_link(first)
    waiting = start_blocked(connection, insert, second, [URL])
    alter_space(connection, min_length=40, max_length=40)

    first.execute("COMMIT")

    assert [len(code) for code in waiting.result()] == [40]


def test_a_code_that_is_reserved_while_a_call_waits_for_it_is_not_issued(connection, first, second):
    create_space(connection, **ONE_CODE)
    begin(first)
    insert_link(first)
    waiting = start_blocked(connection, insert_link, second)
    alter_space(connection, reserved=["a"])

    first.execute("ROLLBACK")

    assert waiting.result() == "b"


@pytest.mark.parametrize("gate", GATES)
def test_a_retry_is_no_shorter_than_a_min_length_set_during_the_first_try(connection, second, gate):
    create_space(connection, **ONE_SHORT_CODE)
    close_gate(connection, second, gate)
    call = start_blocked(connection, insert_link, second)
    insert_link(connection, alias="a")
    alter_space(connection, alphabet="base36", min_length=9)

    open_gate(connection)

    assert len(call.result()) == 9


@pytest.mark.parametrize("gate", GATES)
@pytest.mark.parametrize("insert", [insert_each, insert_links])
def test_a_retry_uses_settings_changed_during_the_first_try(connection, second, insert, gate):
    create_space(connection, strategy="counter", alphabet="base36", min_length=1, **NO_WORDS)
    close_gate(connection, second, gate)
    call = start_blocked(connection, insert, second, [URL])
    insert_link(connection, alias="0")
    alter_space(connection, reserved=["1", "2"])

    open_gate(connection)

    assert call.result() == ["3"]


@pytest.mark.parametrize("gate", GATES)
@pytest.mark.parametrize("insert, strategy", [(insert_each, "random"), (insert_links, "hash")])
def test_a_code_that_is_leased_just_before_it_is_stored_is_40001(
    connection, second, insert, strategy, gate
):
    """The hashes of these URLs differ. A batch that drew one code twice would find none left."""
    create_space(connection, strategy=strategy, **tiny(6))
    close_gate(connection, second, gate)
    call = start_blocked(connection, insert, second, make_urls(3))
    alter_space(connection, strategy="pool")
    assert sorted(lease(connection, 64)) == tiny_codes(6)

    open_gate(connection)

    with raises_sqlstate("40001"):
        call.result()
    assert stored_links(connection) == []


@pytest.mark.parametrize("gate", GATES)
def test_a_change_to_a_pool_that_leases_other_codes_fails_no_call(connection, second, gate):
    create_space(connection, min_length=12)
    close_gate(connection, second, gate)
    call = start_blocked(connection, insert_links, second, make_urls(3))
    alter_space(connection, strategy="pool")
    lease(connection, 16)

    open_gate(connection)

    assert sorted(zip(call.result(), make_urls(3))) == sorted(stored_links(connection))
