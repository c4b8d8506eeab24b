"""A program that was written for a release, and the database that it runs on.

For each release, the folder `programs` may have a script that adds to the database, and a module
with further steps. A release gets those of all the releases before it too. Where a code is random,
a step asks only what every draw has in common.
"""

import importlib
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import psycopg
from release import RELEASES

ROLES = ["keeper", "app", "reader", "stranger"]
PROGRAMS = Path(__file__).with_name("programs")

# All reading comes first, while the database is still just as the release left it.
PHASES = ["READING", "WRITING", "MANAGING", "REFUSED"]


class Step(NamedTuple):
    role: str
    statement: str
    sqlstate: str | None = None


def _files_for(release, suffix):
    versions = list(RELEASES)[: list(RELEASES).index(release) + 1]
    files = [PROGRAMS / f"v{version.replace('.', '_')}{suffix}" for version in versions]
    return [file for file in files if file.exists()]


def fill(database, release):
    with database.connect() as connection:
        for script in _files_for(release, ".sql"):
            connection.execute(script.read_text())


def steps_for(release, phases):
    names = [f"programs.{file.stem}" for file in _files_for(release, ".py")]
    modules = [importlib.import_module(name) for name in names]
    return [step for phase in phases for module in modules for step in getattr(module, phase)]


def take_step(connection, step):
    try:
        cursor = connection.execute(step.statement)
    except psycopg.Error as error:
        assert error.sqlstate == step.sqlstate, f"{step.statement}\n{error}"
        return error.diag.constraint_name
    assert step.sqlstate is None, f"{step.statement} did not fail"
    if cursor.description is None:
        return None
    assert cursor.rowcount > 0, f"{step.statement} gave nothing to compare"
    return [[field.name for field in cursor.description], *cursor]


@contextmanager
def connect_client(database):
    """A connection for each role, which has loaded the library that is installed now."""
    with ExitStack() as stack:
        connections = {role: stack.enter_context(database.connect(role)) for role in ROLES}
        for connection in connections.values():
            connection.execute("SELECT 'loaded'::shortcode")
        yield connections


def run_client(connections, release, phases=PHASES):
    """The statement and the result of each step, in order."""
    steps = steps_for(release, phases)
    return [(step.statement, take_step(connections[step.role], step)) for step in steps]
