"""Citus clusters on loopback. PG_CONFIG must name a PostgreSQL that has Citus."""

import pytest

from fleet import SETTINGS, Fleet


@pytest.fixture(scope="session")
def make_node(installation, make_session_cluster):
    if not (installation.extension_dir / "citus.control").exists():
        pytest.exit(f"the PostgreSQL of {installation.pg_config} has no Citus", returncode=1)
    return lambda: make_session_cluster(settings=SETTINGS, tcp=True)


@pytest.fixture(scope="session")
def nodes(make_node):
    return [make_node() for _ in range(3)]


@pytest.fixture(scope="module")
def fleet(nodes, request):
    """A coordinator and two workers, in a database that a file's tests share."""
    fleet = Fleet(nodes, request.module.__name__)
    fleet.set_up()
    yield fleet
    fleet.drop()


@pytest.fixture
def connection(fleet):
    with fleet.coordinator.connect() as connection:
        yield connection
