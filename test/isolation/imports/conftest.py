"""These tests are many and small, so those of one file share a database."""

import pytest


@pytest.fixture(scope="module")
def shared_connection(cluster):
    database = cluster.create_database()
    with database.connect(options="-c TimeZone=UTC -c statement_timeout=120s") as connection:
        yield connection
    database.drop()


@pytest.fixture
def connection(shared_connection):
    """Runs the test in a transaction that is rolled back."""
    with shared_connection.transaction(force_rollback=True):
        yield shared_connection
