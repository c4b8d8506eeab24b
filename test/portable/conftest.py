"""Databases with the portable file, which their owner ran. No role here is a superuser."""

from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("hosting")

from hosting import prepare  # noqa: E402


@pytest.fixture(scope="session")
def server_without_library(stage, make_session_cluster):
    return prepare(make_session_cluster(stage(bare=True)))


@pytest.fixture(scope="session")
def server_with_library(make_session_cluster):
    return prepare(make_session_cluster())


@pytest.fixture
def server(server_without_library):
    return server_without_library


@pytest.fixture
def make_database(server):
    databases = []

    def make(template="template0"):
        options = f"OWNER owner TEMPLATE {template} STRATEGY file_copy"
        databases.append(server.create_database(options=options, extension=False))
        return databases[-1]

    yield make
    for database in databases:
        database.drop()


@pytest.fixture
def database(make_database):
    return make_database("portable")


@pytest.fixture
def login(database):
    with ExitStack() as stack:
        yield lambda role: stack.enter_context(database.connect(role))


@pytest.fixture
def owner(login):
    return login("owner")
