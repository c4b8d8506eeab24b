"""Fixtures for every server test. PG_CONFIG picks the PostgreSQL; PG_CONFIGS lists them all."""

import os
import shutil
import tempfile

import pytest
from harness import PG_CONFIG, find_crash, forget_other_servers

pytest.register_assert_rewrite("support")

from support import Cluster, Installation  # noqa: E402


def pytest_configure():
    forget_other_servers()


@pytest.fixture(scope="session")
def stage():
    """Makes a new private Installation, which a test may alter."""
    folders = []

    def make(pg_config=PG_CONFIG, bare=False):
        folders.append(tempfile.mkdtemp(prefix="shortcode-stage."))
        return Installation(pg_config, folders[-1], bare)

    yield make
    for folder in folders:
        shutil.rmtree(folder)


@pytest.fixture(scope="session")
def installation(stage):
    return stage()


@pytest.fixture(scope="session")
def installations(stage, installation):
    """One for each of PG_CONFIGS, oldest first."""
    pg_configs = os.environ.get("PG_CONFIGS", "").split() or [PG_CONFIG]
    staged = [installation if path == PG_CONFIG else stage(path) for path in pg_configs]
    return sorted(staged, key=lambda each: each.major)


@pytest.fixture(scope="session")
def cluster_template():
    """Gives a cluster that never starts, to copy from: that is much faster than initdb."""
    templates = {}

    def find(installation, options):
        key = (installation.pg_config, *options)
        if key not in templates:
            templates[key] = Cluster(installation).initdb(*options)
        return templates[key]

    yield find
    for cluster in templates.values():
        cluster.destroy()


def cluster_factory(default_installation, cluster_template):
    clusters = []

    def make(installation=default_installation, settings=None, initdb=(), tcp=False, start=True):
        clusters.append(cluster := Cluster(installation, settings, tcp))
        cluster.copy_data(cluster_template(installation, initdb))
        return cluster.start() if start else cluster

    yield make
    logs = [each.log() for cluster in clusters for each in [cluster, *cluster.standbys]]
    for cluster in clusters:
        cluster.destroy()
    crash = find_crash("".join(logs))
    assert not crash, f"the server crashed:\n{crash}"


@pytest.fixture
def make_cluster(installation, cluster_template):
    """Makes further clusters, which last for one test."""
    yield from cluster_factory(installation, cluster_template)


@pytest.fixture(scope="module")
def make_module_cluster(installation, cluster_template):
    yield from cluster_factory(installation, cluster_template)


@pytest.fixture(scope="session")
def make_session_cluster(installation, cluster_template):
    yield from cluster_factory(installation, cluster_template)


@pytest.fixture(scope="session")
def cluster(make_session_cluster):
    """The cluster that tests share. One that restarts or reconfigures a server makes its own."""
    return make_session_cluster()


@pytest.fixture
def database(cluster):
    """A fresh database with the extension."""
    database = cluster.clone_database()
    yield database
    database.drop()


@pytest.fixture
def connection(database):
    """The superuser's autocommit connection to that database."""
    connection = database.connect()
    yield connection
    connection.close()
