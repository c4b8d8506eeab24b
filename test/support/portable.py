"""The portable files, as the checkout's sources make them and as they were released."""

import functools
import subprocess

from harness import ROOT

RELEASED_PORTABLE = {
    path.stem.split("--")[1]: path for path in ROOT.glob("test/released/shortcode-portable--*.sql")
}


@functools.cache
def portable_file(purpose="install"):
    return subprocess.check_output([ROOT / "scripts/portable", purpose], encoding="utf-8")


def released_file(release):
    return RELEASED_PORTABLE[release].read_text()
