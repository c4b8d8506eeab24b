"""A copy of the cluster that runs under callgrind, which counts a backend's instructions."""

import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import psycopg

from measure import Bench

# Whenever the backend enters this function, callgrind writes its count to a file and starts again.
MARKER = "pg_postmaster_start_time"


@dataclass
class CountedBackend:
    connection: psycopg.Connection[Any]
    folder: Path

    def run(self, sql: str, calls: Sequence[Sequence[str]]) -> None:
        """Prepared, once with each list of values, each in a transaction of its own."""
        for values in calls:
            self.connection.execute(sql.encode(), values, prepare=True)

    def count(self, sql: str, calls: Sequence[Sequence[str]]) -> int:
        self._take_count()
        self.run(sql, calls)
        return self._take_count() - self._cost_of_asking

    @cached_property
    def _cost_of_asking(self) -> int:
        return self._take_count()

    def _take_count(self) -> int:
        self.connection.execute(f"SELECT {MARKER}()".encode(), prepare=False)
        [dump] = self.folder.glob(f"counts.{self.connection.info.backend_pid}.*")
        count = int(re.findall(r"^totals: (\d+)", dump.read_text(), re.MULTILINE)[0])
        dump.unlink()
        return count


def wait_until_ready(server: subprocess.Popen[bytes], folder: Path) -> None:
    """Reads the status file, since each try to connect would start a slow process."""
    status = folder / "data/postmaster.pid"
    while not (status.exists() and "ready" in status.read_text().split()):
        if server.poll() is not None:
            raise SystemExit((folder / "log").read_text())
        time.sleep(0.1)


@contextmanager
def counted_backend(bench: Bench) -> Iterator[CountedBackend]:
    if not shutil.which("valgrind"):
        raise SystemExit("counting instructions needs valgrind")
    owner = Path(bench.value("SHOW data_directory")).stat()
    with tempfile.TemporaryDirectory(prefix="shortcode.") as name:
        folder = Path(name)
        data = folder / "data"
        subprocess.run(["pg_basebackup", "--checkpoint=fast", "--no-sync", "-D", data], check=True)
        for path in [folder, *folder.rglob("*")]:
            shutil.chown(path, owner.st_uid, owner.st_gid)

        command = ["valgrind", "--tool=callgrind", "--vgdb=no", f"--dump-before={MARKER}"]
        command += [f"--callgrind-out-file={folder}/counts.%p"]
        command += ["postgres", "-D", str(data), "-k", name, "--shared_buffers=64MB"]
        with open(folder / "log", "wb") as log:
            server = subprocess.Popen(
                command, cwd=folder, stderr=log, user=owner.st_uid, group=owner.st_gid
            )
        try:
            wait_until_ready(server, folder)
            database = bench.connection.info.dbname
            with psycopg.connect(host=name, dbname=database, autocommit=True) as connection:
                yield CountedBackend(connection, folder)
        finally:
            server.send_signal(signal.SIGQUIT)
            server.wait()
