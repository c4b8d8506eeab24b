"""Throwaway PostgreSQL clusters, and databases in them."""

import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
from psycopg import sql

from support.concurrency import wait_until

SUPERUSER = "postgres"
FAST_PATH = os.environ.get("FAST_PATH")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _server_identity():
    """Arguments for subprocess, since the server refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _living_processes():
    """Maps each process that is no zombie to its parent."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(FileNotFoundError, ProcessLookupError):
            state, parent = stat.read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                parents[int(stat.parent.name)] = int(parent)
    return parents


class Cluster:
    """One server in a temporary folder of its own, which also holds its socket and its log."""

    def __init__(self, installation, settings=None, tcp=False):
        self.installation = installation
        self.identity = _server_identity()
        self.folder = Path(tempfile.mkdtemp(prefix="shortcode."))
        if self.identity:
            os.chown(self.folder, self.identity["user"], self.identity["group"])
        self.data = self.folder / "data"
        self.host = str(self.folder)
        self.port = free_port() if tcp else 5432
        self.settings = {
            "listen_addresses": "127.0.0.1" if tcp else "",
            "port": self.port,
            "unix_socket_directories": self.host,
            "fsync": "off",
            **({"shortcode.fast_path": FAST_PATH} if FAST_PATH else {}),
            **(settings or {}),
        }
        self._postmaster = None
        self.standbys = []
        self._template = None
        self._database_numbers = itertools.count(1)

    def initdb(self, *options):
        defaults = [f"--username={SUPERUSER}", "--auth=trust", "--no-sync"]
        self.run("initdb", *defaults, "--encoding=UTF8", "--locale=C.UTF-8", *options, self.data)
        with open(self.data / "postgresql.conf", "a") as configuration:
            configuration.write("include_if_exists = 'test.conf'\n")
        return self

    def copy_data(self, stopped_cluster):
        subprocess.run(["cp", "--archive", stopped_cluster.data, self.data], check=True)

    def start(self, settings=None, env=None):
        """These settings and environment variables last until the server stops."""
        assert self._postmaster is None, "the server is running"
        with open(self.data / "test.conf", "w") as configuration:
            for name, setting in {**self.settings, **(settings or {})}.items():
                quoted = str(setting).replace("\\", "\\\\").replace("'", "''")
                configuration.write(f"{name} = '{quoted}'\n")
        (self.data / "test.conf").chmod(0o644)
        with open(self.folder / "log", "ab") as log:
            self._postmaster = subprocess.Popen(
                [self.installation.bindir / "postgres", "-D", self.data],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env={**self.environment(), **(env or {})},
                **self.identity,
            )
        wait_until(self._is_ready, "the server to start")
        return self

    def _is_ready(self):
        assert self._postmaster.poll() is None, f"the server ended:\n{self.log()}"
        with suppress(FileNotFoundError):
            lines = (self.data / "postmaster.pid").read_text().split("\n")
            return lines[0] == str(self._postmaster.pid) and "ready" in map(str.strip, lines)
        return False

    def stop(self, mode="fast"):
        if self._postmaster is not None:
            signals = {"smart": signal.SIGTERM, "fast": signal.SIGINT, "immediate": signal.SIGQUIT}
            self._postmaster.send_signal(signals[mode])
            self._postmaster.wait()
            self._postmaster = None

    def restart(self, settings=None, env=None):
        self.stop()
        return self.start(settings, env)

    def kill(self):
        """kill -9 of the postmaster and all its children."""
        postmaster = self._postmaster.pid
        # Once stopped it forks no more, and reaps no child whose id could then be used again.
        os.kill(postmaster, signal.SIGSTOP)
        os.waitpid(postmaster, os.WUNTRACED)
        children = {pid for pid, parent in _living_processes().items() if parent == postmaster}
        for pid in [*children, postmaster]:
            os.kill(pid, signal.SIGKILL)
        self._postmaster.wait()
        self._postmaster = None
        wait_until(lambda: children.isdisjoint(_living_processes()), "the backends to end")

    def make_standby(self, settings=None, tcp=False):
        """A running, streaming standby from a base backup. It is destroyed with this cluster."""
        own = ("listen_addresses", "port", "unix_socket_directories")
        inherited = {name: setting for name, setting in self.settings.items() if name not in own}
        standby = Cluster(self.installation, {**inherited, **(settings or {})}, tcp)
        self.standbys.append(standby)
        options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
        self.run("pg_basebackup", *options, "-D", standby.data)
        return standby.start()

    def wait_for_replay(self, primary):
        """Waits until this standby has all that the primary has written so far."""
        with primary.connect() as source, self.connect() as replica:
            [(position,)] = source.execute("SELECT pg_current_wal_lsn()::text")
            query = "SELECT pg_last_wal_replay_lsn() >= %s::pg_lsn"
            wait_until(lambda: replica.execute(query, [position]).fetchone()[0], "replay")

    def promote(self):
        self.run("pg_ctl", "promote", "--wait", "-D", self.data)

    def destroy(self):
        for standby in self.standbys:
            standby.destroy()
        self.stop("immediate")
        shutil.rmtree(self.folder)

    def environment(self, dbname="postgres", user=SUPERUSER):
        """Environment variables that lead a client program here."""
        return {
            **os.environ,
            "PATH": f"{self.installation.bindir}:{os.environ['PATH']}",
            "PGHOST": self.host,
            "PGPORT": str(self.port),
            "PGUSER": user,
            "PGDATABASE": dbname,
        }

    def run(self, program, *arguments, dbname="postgres", user=SUPERUSER, check=True, input=None):
        """Runs one of PostgreSQL's programs as the server's system user, in `folder`."""
        result = subprocess.run(
            [self.installation.bindir / program, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment(dbname, user),
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            **self.identity,
        )
        if check:
            assert result.returncode == 0, f"{program} failed:\n{result.stdout}{result.stderr}"
        return result

    def conninfo(self, dbname="postgres", user=SUPERUSER):
        return psycopg.conninfo.make_conninfo(
            host=self.host, port=self.port, dbname=dbname, user=user
        )

    def connect(self, dbname="postgres", user=SUPERUSER, **options):
        return psycopg.connect(self.conninfo(dbname, user), **{"autocommit": True, **options})

    def create_database(self, name=None, options="", extension=True):
        """`options` is SQL, the rest of CREATE DATABASE."""
        database = Database(self, name or f"test_{next(self._database_numbers)}")
        statement = sql.SQL("CREATE DATABASE {} {}")
        with self.connect() as connection:
            connection.execute(statement.format(sql.Identifier(database.name), sql.SQL(options)))
        if extension:
            with database.connect() as connection:
                connection.execute("CREATE EXTENSION shortcode")
        return database

    def clone_database(self):
        """Like create_database(), but faster. Clones share all that CREATE EXTENSION chose."""
        if self._template is None:
            self._template = self.create_database("with_extension")
        options = f"TEMPLATE {self._template.name} STRATEGY file_copy"
        return self.create_database(options=options, extension=False)

    def log(self):
        path = self.folder / "log"
        return path.read_text(errors="replace") if path.exists() else ""


class Database:
    def __init__(self, cluster, name):
        self.cluster = cluster
        self.name = name

    def connect(self, user=SUPERUSER, **options):
        return self.cluster.connect(self.name, user, **options)

    def run(self, program, *arguments, **options):
        return self.cluster.run(program, *arguments, dbname=self.name, **options)

    def environment(self, user=SUPERUSER):
        return self.cluster.environment(self.name, user)

    def drop(self):
        with self.cluster.connect() as connection:
            connection.execute(
                sql.SQL("DROP DATABASE {} (FORCE)").format(sql.Identifier(self.name))
            )
