"""backfill outside a transaction block, where it commits."""

import pytest
from hosting import define

from support import in_background, raises_sqlstate, value, wait_until_blocked

FILLED = "SELECT count(DISTINCT code) FROM t"


@pytest.fixture
def owner(owner):
    owner.execute("CREATE TABLE t AS SELECT generate_series(1, 100) AS id, NULL::text AS code")
    owner.execute("CREATE UNIQUE INDEX ON t (code)")
    define(owner, "t", target="t", url_column=None)
    return owner


def test_it_commits_each_batch_and_comes_back_for_a_locked_row(owner, login):
    application, observer = login("owner"), login("owner")
    application.execute("BEGIN; UPDATE t SET id = id WHERE id = 50")

    filling = in_background(owner.execute, "CALL shortcode.backfill('t', 10)")
    wait_until_blocked(observer, owner)

    assert value(observer, FILLED) == 99
    application.execute("UPDATE t SET id = id; COMMIT")
    filling.result()
    assert value(observer, FILLED) == 100


def test_the_batches_before_a_failure_stay(owner):
    owner.execute("ALTER TABLE t ADD CONSTRAINT not_yet CHECK (id < 55 OR code IS NULL)")
    with raises_sqlstate("23514"):
        owner.execute("CALL shortcode.backfill('t', 10)")
    assert value(owner, FILLED) == 50
    owner.execute("ALTER TABLE t DROP CONSTRAINT not_yet")
    owner.execute("CALL shortcode.backfill('t')")
    assert value(owner, FILLED) == 100


def test_it_fills_the_rows_that_the_caller_may_update(owner, login):
    app = login("app")
    with raises_sqlstate("42501"):
        app.execute("CALL shortcode.backfill('t')")
    owner.execute(
        """GRANT SELECT, UPDATE (code) ON t TO app; ALTER TABLE t ENABLE ROW LEVEL SECURITY;
           CREATE POLICY sees ON t FOR SELECT USING (true);
           CREATE POLICY updates ON t FOR UPDATE USING (id <= 30)"""
    )
    notices = []
    app.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    app.execute("CALL shortcode.backfill('t')")
    assert "hidden from backfill by row security" in notices[-1]
    assert value(owner, FILLED) == 30
