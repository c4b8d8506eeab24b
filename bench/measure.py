"""Timing statements and pgbench runs, and comparing contenders in turn."""

import itertools
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import psycopg
from psycopg.types.json import Jsonb

# Runs once, and gives the seconds for each unit of work.
Contender = Callable[[], float]

SPACE_NUMBERS = itertools.count(1)


@dataclass
class Bench:
    connection: psycopg.Connection[Any]
    rounds: int
    seconds: int
    clients: int = 2

    def run(self, sql: str) -> None:
        self.connection.execute(sql.encode())

    def value(self, sql: str) -> Any:
        return self.connection.execute(sql.encode()).fetchall()[0][0]

    @contextmanager
    def another(self) -> Iterator["Bench"]:
        """The same, on a new connection."""
        with psycopg.connect(dbname=self.connection.info.dbname, autocommit=True) as connection:
            yield replace(self, connection=connection)

    @contextmanager
    def with_settings(self, **settings: str) -> Iterator[None]:
        """For the whole server."""
        for name, value in settings.items():
            self.run(f"ALTER SYSTEM SET {name} = {value}")
        self._reload()
        yield
        self.run("ALTER SYSTEM RESET ALL")
        self._reload()

    def _reload(self) -> None:
        before = self.value("SELECT pg_conf_load_time()")
        self.run("SELECT pg_reload_conf()")
        while self.value("SELECT pg_conf_load_time()") == before:
            time.sleep(0.01)

    def define_space(self, name: str, **settings: object) -> None:
        self.connection.execute("SELECT shortcode.define_space(%s, %s)", [name, Jsonb(settings)])

    def new_space(self, **settings: object) -> str:
        """Gives its name, which is also its table's."""
        name = f"space_{next(SPACE_NUMBERS)}"
        self.define_space(name, **settings)
        return name

    def time(self, sql: str, before: str | None = None) -> float:
        if before:
            self.run(before)
            self.run("CHECKPOINT")
        start = time.perf_counter()
        self.run(sql)
        return time.perf_counter() - start

    def cpu_clock(self) -> float:
        """The backend's microseconds on a processor, which other programs hardly disturb."""
        schedule = Path(f"/proc/{self.connection.info.backend_pid}/schedstat")
        return int(schedule.read_text().split()[0]) / 1000

    def cpu_microseconds(self, sql: str) -> float:
        before = self.cpu_clock()
        self.run(sql)
        return self.cpu_clock() - before

    def peak_megabytes(self, sql: str) -> float:
        """The most private memory that the backend holds while it runs the statement."""
        client = self.connection.pgconn
        client.send_query(sql.encode())
        peak = 0.0
        while client.is_busy():
            peak = max(peak, private_megabytes(self.connection))
            client.consume_input()
        while result := client.get_result():
            if result.error_message:
                raise SystemExit(result.error_message.decode())
        return peak

    def pgbench(self, script: str, before: str | None = None, first: int = 0) -> float:
        """Prepared. The script has `n`, which no other transaction of the run has."""
        if before:
            self.run(before)
            self.run("CHECKPOINT")
        preamble = f"\\set step :step + 1\n\\set n :step * {self.clients} + :client_id\n"
        options = ["--no-vacuum", "--protocol=prepared", f"--client={self.clients}", "--jobs=2"]
        options += ["--file=-", f"--time={self.seconds}", f"--define=step={first // self.clients}"]
        output = subprocess.run(
            ["pgbench", *options, self.connection.info.dbname],
            input=preamble + script + "\n",
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout
        return 1 / float(re.findall(r"tps = ([\d.]+)", output)[0])

    def medians(self, contenders: Mapping[str, Contender]) -> dict[str, float]:
        """Each round runs them all, starting one further on, so that drift hits all alike."""
        names = list(contenders)
        samples: dict[str, list[float]] = {name: [] for name in names}
        for round_number in range(self.rounds):
            shift = round_number % len(names)
            for name in names[shift:] + names[:shift]:
                samples[name].append(contenders[name]())
        return {name: statistics.median(times) for name, times in samples.items()}


def private_megabytes(connection: psycopg.Connection[Any]) -> float:
    status = Path(f"/proc/{connection.info.backend_pid}/status").read_text()
    return int(re.findall(r"RssAnon:\s+(\d+)", status)[0]) / 1024


def as_duration(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def as_rate(seconds: float) -> str:
    return f"{1 / seconds:,.0f}/s"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
