"""The goals that a newcomer and a DBA run."""

import os
import re
import subprocess
import tempfile

import pytest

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


def demo_of(path, content, *arguments):
    path.write_bytes(content)
    return make("demo", f"FILE={path}", *arguments, env=os.environ)


def table_rows(output):
    return [[cell.strip() for cell in line.split("|")] for line in output.splitlines()]


def test_demo_reports_on_a_private_file_with_an_odd_relative_path(tmp_path):
    path = tmp_path / 'my "links", it\'s $HOME $(error expanded) `id` #1;\\é.csv'
    path.write_text(
        "keyword,url,clicks\n"
        "sale,https://example.com/sale,1\n"
        "admin,https://example.com/admin,2\n"
        "bad,javascript:alert(1),3\n"
        "aB3,https://example.com/one,4\n"
        "Ab3,https://example.com/two,5\n"
    )
    # Under root, the server runs as another user, who cannot read this.
    path.chmod(0o600)
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o755)
        relative = os.path.relpath(path, ROOT)
        result = make("demo", f"FILE={relative}", env={**os.environ, "TMPDIR": scratch})
        assert os.listdir(scratch) == []
    assert result.returncode == 0, result.stderr
    assert 'codes from "keyword", URLs from "url"' in result.stderr and "clicks" in result.stderr
    rows = table_rows(result.stdout)
    assert ["sale", "https://example.com/sale"] in rows
    assert ["inserted", "2"] in rows and ["refused", "3"] in rows
    assert [row[:3] for row in rows if len(row) == 4][1:] == [
        ["4", "bad", "22023"],
        ["5", "aB3", "23505"],
        ["6", "Ab3", "23505"],
    ]
    assert [row[:2] for row in rows if len(row) == 3][1:] == [["3", "admin"]]
    assert "would refuse 1 instead of 3" in result.stdout


def test_demo_takes_an_encoding_a_date_format_and_headers(tmp_path):
    content = "code;Ziel $1;created_at\ncafé€;https://a.com/;1.2.2024\nok;https://b.com/;3.4.2024\n"
    options = ["ENCODING=Windows-1252", "DATE_FORMAT=DD.MM.YYYY", 'MAPPING={"Ziel $1": "url"}']
    result = demo_of(tmp_path / "links.csv", content.encode("cp1252"), *options)
    assert result.returncode == 0, result.stderr
    rows = table_rows(result.stdout)
    assert ["inserted", "1"] in rows
    assert ["2", "café€"] in [row[:2] for row in rows]


@pytest.mark.parametrize(
    "content, arguments, message",
    [
        (b"code,url\na,https://a.com/\nb,https://b.com/\xe9\n", [], "line 3 .*UTF-8.*ENCODING="),
        ("code,url\n".encode("utf-16-le"), [], "not text.*ENCODING=UTF-16"),
        (b"code,url\n", ["ENCODING=klingon"], "no encoding named klingon"),
        (b'code,url\na,"https://a.com/\n', [], "(?m)^ERROR: .*line 2"),
    ],
    ids=["wrong encoding", "zero bytes", "unknown encoding", "unclosed quote"],
)
def test_demo_explains_a_bad_file(tmp_path, content, arguments, message):
    result = demo_of(tmp_path / "links.csv", content, *arguments)
    assert result.returncode != 0
    assert re.search(message, result.stderr), result.stderr
    assert "inserted" not in result.stdout


@pytest.mark.parametrize(
    "name, message",
    [
        ("-no such.csv", f"there is no file {ROOT}/-no such.csv"),
        ("~/no such.csv", f"there is no file {os.path.expanduser('~')}/no such.csv"),
        ("docs", "docs is a folder"),
    ],
    ids=["missing", "missing at home", "folder"],
)
def test_demo_explains_a_wrong_path(name, message):
    result = make("demo", f"FILE={name}", env=os.environ)
    assert result.returncode != 0
    assert message in result.stderr


def installcheck(cluster):
    """Runs one file, since the server tests run them all with the same script."""
    return make("installcheck", "PGTAP_FILES=test/pgtap/codes.sql", env=environment_of(cluster))


def test_installcheck_passes_and_drops_its_database(make_cluster):
    cluster = make_cluster()
    result = installcheck(cluster)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Result: PASS" in result.stdout
    assert_no_scratch_database(cluster)


def test_installcheck_fails_on_a_broken_extension(stage, make_cluster):
    installation = stage()
    for script in installation.extension_dir.glob("shortcode--*.sql"):
        script.write_text("")
    cluster = make_cluster(installation)
    result = installcheck(cluster)
    assert result.returncode != 0
    assert "Result: FAIL" in result.stdout
    assert_no_scratch_database(cluster)


def assert_no_scratch_database(cluster):
    with cluster.connect() as connection:
        names = column(connection, "SELECT datname FROM pg_database WHERE NOT datistemplate")
    assert names == ["postgres"]
