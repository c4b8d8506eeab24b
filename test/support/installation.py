"""A private copy of one PostgreSQL, made by scripts/stage."""

import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class Installation:
    def __init__(self, pg_config, folder, bare=False):
        """Stages in `folder`, with the extension installed unless `bare`."""
        self.pg_config = pg_config
        self.folder = Path(folder)
        staged = subprocess.run(
            [ROOT / "scripts/stage", *(["--bare"] if bare else []), folder],
            env={**os.environ, "PG_CONFIG": pg_config},
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        self.bindir = Path(staged.stdout.strip())
        self.extension_dir = self.folder / self._ask("--sharedir").lstrip("/") / "extension"
        self.major = int(re.search(r"\d+", self._ask("--version")).group())

    def _ask(self, option):
        return subprocess.check_output([self.pg_config, option], text=True).strip()
