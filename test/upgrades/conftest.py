"""A server on which a release made the databases, and this checkout is then installed.

Only the tests with the mark `release_library` build and load a release's own library. The others
run the release's install script on this checkout's library, which is enough to test an update
script. `-m "not release_library"` picks those.
"""

import pytest

pytest.register_assert_rewrite("client")

from client import ROLES, fill  # noqa: E402
from release import RELEASES, Installer  # noqa: E402

from support import value  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "release_library: builds and loads a release's library")


class Server:
    def __init__(self, cluster, installer):
        self.cluster = cluster
        self.installer = installer
        self.databases = []
        self.templates = {}
        with cluster.connect() as connection:
            for role in ROLES:
                connection.execute(f"CREATE ROLE {role} LOGIN")

    def go_back_to(self, release, with_its_library):
        self.release, self.with_its_library = release, with_its_library
        if with_its_library:
            self.installer.install_release(release)
        else:
            self.installer.install_script_of(release)

    def create_database(self, template="template0"):
        options = f"OWNER keeper TEMPLATE {template}"
        self.databases.append(self.cluster.create_database(options=options, extension=False))
        return self.databases[-1]

    def copy_filled(self):
        """The release's files must still be installed."""
        key = self.release, self.with_its_library
        if key not in self.templates:
            template = self.cluster.create_database(options="OWNER keeper", extension=False)
            fill(template, self.release)
            with template.connect() as connection:
                query = "SELECT extversion FROM pg_extension WHERE extname = 'shortcode'"
                assert value(connection, query) == self.release
            self.templates[key] = template
        return self.create_database(self.templates[key].name)

    def update(self, database, user="keeper"):
        """By default as the database's owner, who is no superuser."""
        self.installer.install_current()
        with database.connect(user) as connection:
            connection.execute("ALTER EXTENSION shortcode UPDATE")
            query = """SELECT installed_version, default_version FROM pg_available_extensions
                       WHERE name = 'shortcode'"""
            [(installed, current)] = connection.execute(query)
            assert installed == current != self.release
        return database

    def restore_dump_of(self, database, *options):
        """Dumps with the files that are installed, and restores with this checkout's."""
        dump = database.run("pg_dump", *options).stdout
        self.installer.install_current()
        copy = self.create_database()
        copy.run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", input=dump)
        return copy


@pytest.fixture(scope="session")
def shared_server(stage, make_session_cluster, tmp_path_factory):
    installation = stage()
    installer = Installer(installation, tmp_path_factory.mktemp("current"))
    return Server(make_session_cluster(installation), installer)


@pytest.fixture(params=RELEASES)
def release(request):
    """A test that is about one release names it, by a parameter or a fixture of this name."""
    return request.param


@pytest.fixture
def server(request, shared_server, release):
    """Each test starts with the release's files installed."""
    shared_server.go_back_to(release, bool(request.node.get_closest_marker("release_library")))
    yield shared_server
    while shared_server.databases:
        shared_server.databases.pop().drop()


@pytest.fixture
def filled(server):
    """A copy of the database that the release's program runs on, not yet updated."""
    return server.copy_filled()


@pytest.fixture
def bare(server):
    """A database with the release and nothing else."""
    database = server.create_database()
    with database.connect("keeper") as connection:
        connection.execute("CREATE EXTENSION shortcode")
    return database
