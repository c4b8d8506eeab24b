"""The goals that a newcomer and a DBA run."""

import os
import subprocess
import tempfile

from support import ROOT, column


def make(*arguments, env):
    command = ["make", "--silent", "-C", ROOT, *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True)


def environment_of(cluster):
    """Leads to the cluster, but leaves the real pg_config first on the path."""
    return {**cluster.environment(), "PATH": os.environ["PATH"]}


def test_demo_keeps_a_url_as_text_and_leaves_nothing():
    url = 'https://example.com/it\'s?a="$HOME"&b=$(error expanded)&c=`id`;d=:url\\e%41#$$'
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o755)
        result = make("demo", f"URL={url}", env={**os.environ, "TMPDIR": scratch})
        assert os.listdir(scratch) == []
    assert result.returncode == 0, result.stderr
    assert result.stdout.count(url) == 2


def test_demo_fails_on_a_bad_url():
    result = make("demo", "URL=javascript:alert(1)", env=os.environ)
    assert result.returncode != 0
    assert "javascript" in result.stderr


def test_installcheck_passes_and_drops_its_database(make_cluster):
    cluster = make_cluster()
    result = make("installcheck", env=environment_of(cluster))
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Result: PASS" in result.stdout
    assert_no_scratch_database(cluster)


def test_installcheck_fails_on_a_broken_extension(stage, make_cluster):
    installation = stage()
    for script in installation.extension_dir.glob("shortcode--*.sql"):
        script.write_text("")
    cluster = make_cluster(installation)
    result = make("installcheck", env=environment_of(cluster))
    assert result.returncode != 0
    assert "Result: FAIL" in result.stdout
    assert_no_scratch_database(cluster)


def assert_no_scratch_database(cluster):
    with cluster.connect() as connection:
        names = column(connection, "SELECT datname FROM pg_database WHERE NOT datistemplate")
    assert names == ["postgres"]
