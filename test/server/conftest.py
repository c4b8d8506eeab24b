"""Fixtures of the tests that need several sessions, or more than pgTAP can do."""

import pytest
from psycopg import sql

pytest.register_assert_rewrite("scenes")

from support.concurrency import PATIENCE_SECONDS  # noqa: E402


@pytest.fixture
def database(database):
    """As everywhere, but a call that hangs fails its test."""
    statement = sql.SQL("ALTER DATABASE {} SET statement_timeout = {}")
    with database.connect() as connection:
        connection.execute(statement.format(sql.Identifier(database.name), PATIENCE_SECONDS * 1000))
    return database


@pytest.fixture
def first(database):
    """A connection for one side of a race; `connection` sets it up and watches."""
    first = database.connect()
    yield first
    first.close()


@pytest.fixture
def second(database):
    """The other side."""
    second = database.connect()
    yield second
    second.close()
