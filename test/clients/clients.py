"""Runs the snippets of docs/clients.md, each in a process of its own language.

A runner reads a line of tab-separated words: a function of the snippet, then its arguments. It
answers "ok" and the fields of the result, or "error" and the SQLSTATE.
"""

import re
import subprocess
import sys
from contextlib import contextmanager

from support import ROOT

RUNNERS = ROOT / "test/clients/runners"
JDBC_JAR = "/usr/share/java/postgresql.jar"
LANGUAGES = {"node-postgres": "js", "psycopg": "python", "JDBC": "java", "PDO": "php"}


def snippet(language):
    page = (ROOT / "docs/clients.md").read_text()
    [code] = re.findall(rf"^```{language}\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    return code


def _command(language, code, folder):
    if language == "java":
        source = folder / "Posts.java"
        source.write_text(code)
        javac = ["javac", "-Xlint:all", "-Werror", "-d", folder]
        subprocess.run([*javac, source, RUNNERS / "Runner.java"], check=True)
        return ["java", "-cp", f"{folder}:{JDBC_JAR}", "Runner"]

    name, command = {
        "js": ("posts.mjs", ["node", RUNNERS / "runner.js"]),
        "python": ("posts.py", [sys.executable, "-X", "utf8", RUNNERS / "runner.py"]),
        "php": ("posts.php", ["php", RUNNERS / "runner.php"]),
    }[language]
    (folder / name).write_text(code)
    return [*command, folder / name]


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
