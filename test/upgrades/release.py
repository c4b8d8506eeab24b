"""The files of each release, and a server that can have either those or this checkout's."""

import fcntl
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from support import ROOT


class Release(NamedTuple):
    """`apart` names the sources whose private names clash with others, as release.mk explains."""

    commit: str
    apart: str


STRATEGIES = (
    "strategies/hash strategies/pool strategies/random strategies/scrambled strategies/snowflake"
)

# Oldest first. The tests run from every release that is listed here.
RELEASES = {
    "1.0.0": Release(
        "2b3f2974b89029453181a010a28f15c659d3696a",
        apart=f"{STRATEGIES} space/settings",
    ),
    "1.1.0": Release(
        "e665353c3b4145b3b9cb6e2e6cf5839c4abb1d0f",
        apart=f"{STRATEGIES} strategies/tickets api/reserve api/rows"
        " import/header import/links space/stored store/heap_insert",
    ),
}

BUILD_INPUTS = ["Makefile", "shortcode.control", "config", "scripts", "sql", "src"]
BUILD_DIR = ROOT / os.environ.get("BUILD_DIR", "build")
MAKEFILE = Path(__file__).with_name("release.mk")


def _unpack(release, folder):
    commit = RELEASES[release].commit
    archive = subprocess.run(
        ["git", "archive", commit, *BUILD_INPUTS], cwd=ROOT, capture_output=True
    )
    if archive.returncode != 0:
        pytest.fail(
            f"These tests build release {release} from commit {commit}, which git cannot find here."
            " Run them in a clone with the whole history; `git fetch --unshallow` completes a"
            f" shallow one.\n{archive.stderr.decode()}",
            pytrace=False,
        )
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)


def build_release(release, installation):
    """Builds once for each server, and gives the folder."""
    folder = BUILD_DIR / f"release-{release}-pg{installation.major}"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "shortcode.so").exists():
            _unpack(release, folder)
            shutil.copy(MAKEFILE, folder)
            make = ["make", "--silent", f"-j{os.cpu_count()}", f"--file={MAKEFILE.name}"]
            variables = f"PG_CONFIG={installation.pg_config}", f"APART={RELEASES[release].apart}"
            subprocess.run(
                [*make, *variables, "shortcode.so"],
                cwd=folder,
                env={**os.environ, "MAKEFLAGS": ""},
                check=True,
            )
    return folder


def _script_of(release):
    return ROOT / f"test/released/shortcode--{release}.sql"


class Installer:
    """Swaps the extension's files under a running server, as a package manager does.

    A connection keeps the library that it has loaded. A new one gets the one installed last.
    """

    def __init__(self, installation, spare_folder):
        self.installation = installation
        self.library = next(installation.folder.rglob("shortcode.so"))
        self.extension_dir = installation.extension_dir
        self.spare_folder = spare_folder
        own_files = [self.library, *self.extension_dir.glob("shortcode*")]
        self.current_files = [Path(shutil.copy(file, spare_folder)) for file in own_files]

    def install_release(self, release):
        built = build_release(release, self.installation)
        self._install([built / "shortcode.so", built / "shortcode.control", _script_of(release)])

    def install_script_of(self, release):
        """CREATE EXTENSION then makes the release's objects, on this checkout's library."""
        names = "shortcode.so", "shortcode.control"
        self._install([*(self.spare_folder / name for name in names), _script_of(release)])
        control = self.extension_dir / "shortcode.control"
        line = f"default_version = '{release}'"
        control.write_text(re.sub(r"default_version.*", line, control.read_text()))

    def install_current(self):
        self._install(self.current_files)

    def _install(self, files):
        # Writing into a loaded library would crash the connections that have it.
        for old in [self.library, *self.extension_dir.glob("shortcode*")]:
            old.unlink()
        for file in files:
            folder = self.library.parent if file.suffix == ".so" else self.extension_dir
            Path(shutil.copy(file, folder)).chmod(0o755)
