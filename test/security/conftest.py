"""Roles that are no superusers, and a database that one of them owns."""

from contextlib import ExitStack

import pytest

ROLES = ["landlord", "alice", "bob", "stranger"]


@pytest.fixture(scope="session")
def roles(cluster):
    with cluster.connect() as connection:
        for role in ROLES:
            connection.execute(f"CREATE ROLE {role} LOGIN")


@pytest.fixture
def bare_database(cluster, roles):
    """It belongs to landlord, and lacks the extension."""
    database = cluster.create_database(options="OWNER landlord", extension=False)
    yield database
    database.drop()


@pytest.fixture(scope="module")
def owned_database(cluster, roles):
    """For a whole module. landlord installed the extension, and alice and bob may make tables."""
    database = cluster.create_database(options="OWNER landlord", extension=False)
    with database.connect("landlord") as connection:
        connection.execute(
            "CREATE EXTENSION shortcode; GRANT CREATE ON SCHEMA public TO alice, bob"
        )
    yield database
    database.drop()


@pytest.fixture
def login(owned_database):
    """Opens connections to that database, which last for one test."""
    with ExitStack() as stack:
        yield lambda role: stack.enter_context(owned_database.connect(role))
