"""Throwaway PostgreSQL servers, for scripts/with-cluster and for the tests.

It needs only Python's own library, because the demo runs on it.
"""

import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
PG_CONFIG = os.environ.get("PG_CONFIG", "pg_config")
SUPERUSER = "postgres"
FAST_PATH = os.environ.get("FAST_PATH")
SECONDS_TO_START = 300

# Signal 9 is left out, because tests send it.
CRASH = re.compile(
    r"runtime error:|terminated by signal (?!9\b)|PANIC:|TRAP: |detected write past chunk end"
)

Settings = Mapping[str, object]


def forget_other_servers() -> None:
    """PGSERVICE, PGHOSTADDR and the like would lead to some other server."""
    for name in list(os.environ):
        if re.match(r"PG[A-Z]", name):
            del os.environ[name]


def find_crash(log: str) -> str | None:
    """A client sees only a lost connection, so this gives the part of the log with the cause."""
    crash = CRASH.search(log)
    return None if crash is None else log[max(crash.start() - 500, 0) :][:2500]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def server_identity() -> dict[str, Any]:
    """Arguments for subprocess, since the server refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


class Installation:
    """A private copy of one PostgreSQL in `folder`, with the extension installed unless `bare`."""

    def __init__(self, pg_config: str, folder: str, bare: bool = False) -> None:
        self.pg_config = pg_config
        self.folder = Path(folder)
        stage = [str(ROOT / "scripts/stage"), *(["--bare"] if bare else []), folder]
        environment = {**os.environ, "PG_CONFIG": pg_config}
        self.bindir = Path(subprocess.check_output(stage, env=environment, text=True).strip())
        self.extension_dir = self.folder / self._ask("--sharedir").lstrip("/") / "extension"
        self.major = int(re.findall(r"\d+", self._ask("--version"))[0])

    def _ask(self, option: str) -> str:
        return subprocess.check_output([self.pg_config, option], text=True).strip()


class Server:
    """One server in a temporary folder of its own, which also holds its socket and its log.

    Only the folder's owner may enter it, since whoever reaches the socket is trusted.
    """

    # Whether a Ctrl-C in the terminal passes the server by.
    is_detached = False

    def __init__(
        self, installation: Installation, settings: Settings | None = None, tcp: bool = False
    ) -> None:
        self.installation = installation
        self.identity = server_identity()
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
        self._postmaster: subprocess.Popen[bytes] | None = None

    def initdb(self, *options: str) -> "Server":
        defaults = [f"--username={SUPERUSER}", "--auth=trust", "--no-sync"]
        self.run("initdb", *defaults, "--encoding=UTF8", "--locale=C.UTF-8", *options, self.data)
        self.configure("include_if_exists = 'test.conf'")
        return self

    def configure(self, lines: str) -> None:
        with open(self.data / "postgresql.conf", "a") as configuration:
            print(lines, file=configuration)

    def start(
        self, settings: Settings | None = None, env: Mapping[str, str] | None = None
    ) -> "Server":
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
                start_new_session=self.is_detached,
                **self.identity,
            )
        deadline = time.monotonic() + SECONDS_TO_START
        while not self._is_ready(self._postmaster.pid):
            if self._postmaster.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"the server did not start:\n{self.log()}")
            time.sleep(0.005)
        return self

    def _is_ready(self, pid: int) -> bool:
        with suppress(FileNotFoundError):
            lines = (self.data / "postmaster.pid").read_text().split("\n")
            return lines[0] == str(pid) and "ready" in map(str.strip, lines)
        return False

    def stop(self, mode: str = "fast") -> None:
        if self._postmaster is not None:
            signals = {"smart": signal.SIGTERM, "fast": signal.SIGINT, "immediate": signal.SIGQUIT}
            self._postmaster.send_signal(signals[mode])
            self._postmaster.wait()
            self._postmaster = None

    def destroy(self) -> None:
        self.stop("immediate")
        shutil.rmtree(self.folder)

    def environment(self, dbname: str = "postgres", user: str = SUPERUSER) -> dict[str, str]:
        """Environment variables that lead a client program here."""
        return {
            **os.environ,
            "PATH": f"{self.installation.bindir}:{os.environ['PATH']}",
            "PGHOST": self.host,
            "PGPORT": str(self.port),
            "PGUSER": user,
            "PGDATABASE": dbname,
        }

    def run(
        self,
        program: str,
        *arguments: object,
        dbname: str = "postgres",
        user: str = SUPERUSER,
        check: bool = True,
        input: str | None = None,
    ) -> subprocess.CompletedProcess[str]:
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
        if check and result.returncode != 0:
            raise RuntimeError(f"{program} failed:\n{result.stdout}{result.stderr}")
        return result

    def log(self) -> str:
        path = self.folder / "log"
        return path.read_text(errors="replace") if path.exists() else ""


def run_on_new_server(command: list[str], bare: bool) -> int:
    forget_other_servers()
    for ending in signal.SIGTERM, signal.SIGHUP:
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    with ExitStack() as cleanup:
        stage = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="shortcode-stage."))
        server = Server(Installation(PG_CONFIG, stage, bare))
        cleanup.callback(server.destroy)
        server.is_detached = True
        server.initdb().configure(os.environ.get("CLUSTER_SETTINGS", ""))
        server.start()

        # The command gets a Ctrl-C too, and decides what it means.
        signal.signal(signal.SIGINT, lambda *_: None)
        status = subprocess.call(command, env=server.environment())
        if crash := find_crash(server.log()):
            sys.exit(f"the server crashed:\n{crash}")
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    is_bare = sys.argv[1] == "--bare"
    try:
        sys.exit(run_on_new_server(sys.argv[1 + is_bare :], is_bare))
    except (OSError, RuntimeError, subprocess.CalledProcessError, KeyboardInterrupt) as error:
        sys.exit(f"with-cluster: {error}")
