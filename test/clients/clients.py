"""Runs the examples in examples/drivers, each in a process of its own language.

A runner reads a line of tab-separated words: a function of the snippet, then its arguments. It
answers "ok" and the fields of the result, or "error" and the SQLSTATE.
"""

import subprocess
import sys
from contextlib import contextmanager

from support import ROOT

RUNNERS = ROOT / "test/clients/runners"
JDBC_JAR = "/usr/share/java/postgresql.jar"
LANGUAGES = {"node-postgres": "js", "psycopg": "python", "JDBC": "java", "PDO": "php"}
FILES = {"js": "posts.mjs", "python": "posts.py", "java": "Posts.java", "php": "posts.php"}


def snippet(language):
    return (ROOT / "examples/drivers" / FILES[language]).read_text()


def _command(language, code, folder):
    source = folder / FILES[language]
    source.write_text(code)
    if language == "java":
        javac = ["javac", "-Xlint:all", "-Werror", "-d", folder]
        subprocess.run([*javac, source, RUNNERS / "Runner.java"], check=True)
        return ["java", "-cp", f"{folder}:{JDBC_JAR}", "Runner"]

    command = {
        "js": ["node", RUNNERS / "runner.js"],
        "python": [sys.executable, "-X", "utf8", RUNNERS / "runner.py"],
        "php": ["php", RUNNERS / "runner.php"],
    }[language]
    return [*command, source]


class Refused(Exception):
    """Its text is the SQLSTATE."""


@contextmanager
def run_snippet(language, code, folder, environment):
    """Gives call(function, *arguments), which returns the result's fields: none for a NULL."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(_command(language, code, folder), env=environment, **pipes) as runner:

        def call(*words):
            print(*words, sep="\t", file=runner.stdin, flush=True)
            outcome, *fields = runner.stdout.readline().removesuffix("\n").split("\t")
            if outcome == "error":
                raise Refused(*fields)
            assert outcome == "ok", "the runner failed"
            return fields

        yield call
    assert runner.returncode == 0
