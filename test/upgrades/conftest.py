"""A server on which release 1.0.0 made the databases, and this checkout is then installed."""

from pathlib import Path

import pytest

pytest.register_assert_rewrite("client")

from client import ROLES  # noqa: E402
from release import VERSION, Installer  # noqa: E402

from support import value  # noqa: E402


class Server:
    def __init__(self, cluster, installer):
        self.cluster = cluster
        self.installer = installer
        self.databases = []
        with cluster.connect() as connection:
            for role in ROLES:
                connection.execute(f"CREATE ROLE {role} LOGIN")
        installer.install_release()
        self.filled = cluster.create_database(options="OWNER keeper", extension=False)
        with self.filled.connect() as connection:
            connection.execute(Path(__file__).with_name("filled.sql").read_text())
            query = "SELECT extversion FROM pg_extension WHERE extname = 'shortcode'"
            assert value(connection, query) == VERSION

    def create_database(self, template="template0"):
        options = f"OWNER keeper TEMPLATE {template}"
        self.databases.append(self.cluster.create_database(options=options, extension=False))
        return self.databases[-1]

    def copy_filled(self):
        return self.create_database(self.filled.name)

    def update(self, database, user="keeper"):
        """By default as the database's owner, who is no superuser."""
        self.installer.install_current()
        with database.connect(user) as connection:
            connection.execute("ALTER EXTENSION shortcode UPDATE")
            query = """SELECT installed_version, default_version FROM pg_available_extensions
                       WHERE name = 'shortcode'"""
            [(installed, current)] = connection.execute(query)
            assert installed == current != VERSION
        return database

    def restore_dump_of(self, database):
        """Dumps with the files that are installed, and restores with this checkout's."""
        dump = database.run("pg_dump").stdout
        self.installer.install_current()
        copy = self.create_database()
        copy.run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", input=dump)
        return copy


@pytest.fixture(scope="session")
def shared_server(stage, make_session_cluster, tmp_path_factory):
    installation = stage()
    installer = Installer(installation, tmp_path_factory.mktemp("current"))
    return Server(make_session_cluster(installation), installer)


@pytest.fixture
def server(shared_server):
    """Each test starts with the release's files installed."""
    shared_server.installer.install_release()
    yield shared_server
    while shared_server.databases:
        shared_server.databases.pop().drop()


@pytest.fixture
def filled(server):
    """A copy of filled.sql's database, still at 1.0.0."""
    return server.copy_filled()


@pytest.fixture
def bare(server):
    """A database with 1.0.0 and nothing else."""
    database = server.create_database()
    with database.connect("keeper") as connection:
        connection.execute("CREATE EXTENSION shortcode")
    return database
