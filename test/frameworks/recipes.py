"""Makes an application from a skeleton in apps/ and a recipe in examples/.

In a recipe's README, each shell command has a comment with its purpose.

A skeleton's runner reads lines of JSON: ["create", null, fields], ["edit", code, fields] or
["find", code, null]. It answers with the code and URL, null, or {"errors": {field: message}}.
To ["follow", code, null] it answers with the redirect handler's HTTP status and Location.
"""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager

from support import ROOT

HERE = ROOT / "test/frameworks"
OWNER = "owner"

# With these, Prisma's command line neither downloads its migration engine nor reports its use.
PRISMA_OFFLINE = {"PRISMA_SCHEMA_ENGINE_BINARY": "/bin/false", "CHECKPOINT_DISABLE": "1"}


class Recipe:
    def __init__(self, name):
        self.skeleton, self.folder = HERE / "apps" / name, ROOT / "examples" / name
        self.commands = {}
        for command, purpose in re.findall(r"(.*?) +# (.*)", "".join(self.blocks("sh"))):
            self.commands.setdefault(purpose, []).append(command)

    def read(self, path):
        return (self.folder / path).read_text()

    def blocks(self, language):
        return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", self.read("README.md"))


class Application:
    """A folder and the database that it uses, as a role that is no superuser."""

    def __init__(self, recipe, source, folder, database):
        self.recipe, self.folder, self.database = recipe, folder, database
        shutil.copytree(source, folder, symlinks=True, dirs_exist_ok=True)

    def write(self, path):
        """Puts one of the recipe's files back."""
        shutil.copy(self.recipe.folder / path, self.folder / path)

    def edit(self, path, pattern, replacement):
        text, count = re.subn(pattern, replacement, (self.folder / path).read_text())
        assert count == 1
        (self.folder / path).write_text(text)

    def _process_options(self, database):
        environment = database.environment(OWNER) | PRISMA_OFFLINE
        # The developer's own DATABASE_URL would lead to some other server.
        environment.pop("DATABASE_URL", None)
        # .bin has the Python with the frameworks.
        environment["PATH"] = f"{self.folder}/.bin:{environment['PATH']}"
        return {"shell": True, "cwd": self.folder, "env": environment, "encoding": "utf-8"}

    def run(self, command):
        options = self._process_options(self.database)
        result = subprocess.run(command, input="", capture_output=True, **options)
        assert result.returncode == 0, f"{command} failed:\n{result.stdout}{result.stderr}"
        return result.stdout

    def do(self, purpose):
        for command in self.recipe.commands[purpose]:
            self.run(command)

    @contextmanager
    def start(self, command, database=None):
        options = self._process_options(database or self.database)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, **pipes, **options) as process:
            yield Runner(process)
        assert process.returncode == 0


class Runner:
    def __init__(self, process):
        self._process = process

    def create(self, **fields):
        return self.call("create", None, fields)

    def edit(self, current_code, **fields):
        return self.call("edit", current_code, fields)

    def find(self, code):
        return self.call("find", code)

    def follow(self, code):
        return self.call("follow", code)

    def call(self, action, code, fields=None):
        print(json.dumps([action, code, fields]), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        assert answer, "the runner failed"
        return json.loads(answer)
