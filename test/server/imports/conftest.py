"""These tests are many and small, so those of one file share a database."""

import pytest

from support.concurrency import PATIENCE_SECONDS


@pytest.fixture(scope="module")
def shared_connection(cluster):
    database = cluster.create_database()
    options = f"-c TimeZone=UTC -c statement_timeout={PATIENCE_SECONDS}s"
    with database.connect(options=options) as connection:
        yield connection
    database.drop()


@pytest.fixture
def connection(shared_connection):
    """Runs the test in a transaction that is rolled back."""
    with shared_connection.transaction(force_rollback=True):
        yield shared_connection
