"""Databases that a release's install script made, on a server with this checkout's library."""

import shutil

import pytest
from releases import EARLIER_RELEASES, RELEASED, frozen_dump, restore


@pytest.fixture(scope="session")
def server(stage, make_session_cluster):
    installation = stage()
    for release in EARLIER_RELEASES:
        name = f"shortcode--{release}.sql"
        shutil.copyfile(RELEASED / name, installation.extension_dir / name).chmod(0o644)
    cluster = make_session_cluster(installation)
    with cluster.connect() as connection:
        for role in "keeper", "app", "reader", "stranger":
            connection.execute(f"CREATE ROLE {role} LOGIN")
    return cluster


@pytest.fixture
def make_database(server):
    """Makes databases of the role "keeper", which last for one test."""
    databases = []

    def make(template="template0"):
        options = f"OWNER keeper TEMPLATE {template} STRATEGY file_copy"
        databases.append(server.create_database(options=options, extension=False))
        return databases[-1]

    yield make
    for database in databases:
        database.drop()


@pytest.fixture(params=EARLIER_RELEASES)
def release(request):
    """A test that is about some releases only names them, by a parameter of this name."""
    return request.param


def install(database, release):
    with database.connect("keeper") as connection:
        connection.execute(f"CREATE EXTENSION shortcode VERSION '{release}'")
    return database


@pytest.fixture
def bare(make_database, release):
    """A database with the release and nothing else, not yet updated."""
    return install(make_database(), release)


@pytest.fixture(scope="session")
def filled_templates():
    return {}


@pytest.fixture
def filled(server, make_database, filled_templates, release):
    """A database with the release and the content of its dump, not yet updated."""
    if release not in filled_templates:
        # Up to 1.2.0, the operators are found only on the search_path, which a dump empties.
        dump = frozen_dump(release).replace("'search_path', ''", "'search_path', 'public'")
        template = server.create_database(options="OWNER keeper", extension=False)
        filled_templates[release] = restore(install(template, release), dump)
    return make_database(filled_templates[release].name)
