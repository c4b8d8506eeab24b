import pytest

pytest.register_assert_rewrite("estate")

from estate import create_empty_database, create_roles  # noqa: E402


@pytest.fixture(scope="session")
def server(make_session_cluster):
    """A cluster with the estate's roles."""
    server = make_session_cluster()
    create_roles(server)
    return server


@pytest.fixture
def copy(server):
    """An empty database to restore into."""
    copy = create_empty_database(server)
    yield copy
    copy.drop()
