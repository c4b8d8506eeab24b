"""What the tests do with a throwaway server, and with the databases in it."""

import itertools
import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import psycopg
from harness import SUPERUSER, Server
from psycopg import sql

from support.concurrency import wait_until


def _living_processes():
    """Maps each process that is no zombie to its parent."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(FileNotFoundError, ProcessLookupError):
            state, parent = stat.read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                parents[int(stat.parent.name)] = int(parent)
    return parents


class Cluster(Server):
    def __init__(self, installation, settings=None, tcp=False):
        super().__init__(installation, settings, tcp)
        self.standbys = []
        self._template = None
        self._database_numbers = itertools.count(1)

    def copy_data(self, stopped_cluster):
        subprocess.run(["cp", "--archive", stopped_cluster.data, self.data], check=True)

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
        super().destroy()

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
