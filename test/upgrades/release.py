"""The real files of release 1.0.0, and a server that can have either those or this checkout's."""

import fcntl
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import ROOT

VERSION = "1.0.0"
COMMIT = "2b3f2974b89029453181a010a28f15c659d3696a"
BUILD_INPUTS = ["Makefile", "shortcode.control", "config", "scripts", "sql", "src"]
BUILD_DIR = ROOT / os.environ.get("BUILD_DIR", "build")
MAKEFILE = Path(__file__).with_name("release.mk")


def _unpack(folder):
    archive = subprocess.run(
        ["git", "archive", COMMIT, *BUILD_INPUTS], cwd=ROOT, capture_output=True
    )
    if archive.returncode != 0:
        pytest.fail(
            f"These tests build release {VERSION} from commit {COMMIT}, which git cannot find here."
            " Run them in a clone with the whole history; `git fetch --unshallow` completes a"
            f" shallow one.\n{archive.stderr.decode()}",
            pytrace=False,
        )
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)


def build_release(installation):
    """Builds once for each server, and gives the folder."""
    folder = BUILD_DIR / f"release-{VERSION}-pg{installation.major}"
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "shortcode.so").exists():
            _unpack(folder)
            shutil.copy(MAKEFILE, folder)
            make = ["make", "--silent", f"-j{os.cpu_count()}", f"--file={MAKEFILE.name}"]
            subprocess.run(
                [*make, f"PG_CONFIG={installation.pg_config}"],
                cwd=folder,
                env={**os.environ, "MAKEFLAGS": ""},
                check=True,
            )
    return folder


class Installer:
    """Swaps the extension's files under a running server, as a package manager does.

    A connection keeps the library that it has loaded. A new one gets the one installed last.
    """

    def __init__(self, installation, spare_folder):
        self.library = next(installation.folder.rglob("shortcode.so"))
        self.extension_dir = installation.extension_dir
        own_files = [self.library, *self.extension_dir.glob("shortcode*")]
        self.current_files = [Path(shutil.copy(file, spare_folder)) for file in own_files]
        self.release_files = [
            (built := build_release(installation)) / "shortcode.so",
            built / "shortcode.control",
            built / f"obj/shortcode--{VERSION}.sql",
        ]

    def install_release(self):
        self._install(self.release_files)

    def install_current(self):
        self._install(self.current_files)

    def _install(self, files):
        # Writing into a loaded library would crash the connections that have it.
        for old in [self.library, *self.extension_dir.glob("shortcode*")]:
            old.unlink()
        for file in files:
            folder = self.library.parent if file.suffix == ".so" else self.extension_dir
            Path(shutil.copy(file, folder)).chmod(0o755)
