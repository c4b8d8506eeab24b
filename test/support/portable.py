"""The portable file, as the checkout's sources make it."""

import functools
import subprocess

from support.installation import ROOT


@functools.cache
def portable_file():
    return subprocess.check_output([ROOT / "scripts/portable"], encoding="utf-8")
