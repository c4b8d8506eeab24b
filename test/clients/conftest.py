import socket
import subprocess

import pytest

from support import ROOT, free_port, wait_until

# The log then shows each statement as the driver sent it, with the plan that it really ran.
LOGGING = {
    "shared_preload_libraries": "auto_explain",
    "auto_explain.log_min_duration": 0,
    "log_statement": "all",
}


@pytest.fixture(scope="session")
def blog(make_session_cluster):
    """A database with the examples' table, large enough that only the index makes a cheap plan."""
    database = make_session_cluster(settings=LOGGING, tcp=True).create_database()
    with database.connect() as connection:
        connection.execute((ROOT / "examples/drivers/posts.sql").read_text())
        connection.execute(
            "INSERT INTO posts SELECT 'Post-' || n, 'Title ' || n FROM generate_series(1, 20000) n"
        )
        connection.execute("ANALYZE posts")
    return database


@pytest.fixture(scope="session")
def direct(blog):
    """The environment of a client. JDBC has no Unix sockets."""
    return {**blog.environment(), "PGHOST": "127.0.0.1"}


@pytest.fixture(scope="session")
def pooled(blog, direct):
    """The same through PgBouncer, where all clients share two server connections in turn."""
    cluster, port = blog.cluster, free_port()
    users, settings = cluster.folder / "users.txt", cluster.folder / "pgbouncer.ini"
    users.write_text('"postgres" ""\n')
    settings.write_text(
        f"""\
[databases]
{blog.name} = host=127.0.0.1 port={cluster.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = trust
auth_file = {users}
pool_mode = transaction
default_pool_size = 2
server_round_robin = 1
"""
    )
    for path in users, settings:
        path.chmod(0o644)

    def is_listening():
        assert pgbouncer.poll() is None, "PgBouncer ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = ["pgbouncer", "--quiet", settings]
    path = {"PATH": f"{direct['PATH']}:/usr/sbin"}
    with subprocess.Popen(command, env=path, **cluster.identity) as pgbouncer:
        try:
            wait_until(is_listening, "PgBouncer to start")
            yield {**direct, "PGPORT": str(port)}
        finally:
            pgbouncer.terminate()
