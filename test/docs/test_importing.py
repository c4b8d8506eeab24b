"""The manual's psql command and table of headers, and examples/imports, work as they stand."""

import re
import subprocess

import pytest

from support import ROOT, column, raises_sqlstate, value
from support.manual import run_block, sql_blocks

PAGE = (ROOT / "docs/existing-data.md").read_text()
EXAMPLES = ROOT / "examples/imports/README.md"
[DRY_RUN] = re.findall(r"^```sh\n(psql .*?)^```", PAGE, re.DOTALL | re.MULTILINE)
IMPORT = DRY_RUN.replace("dry_run => true", "dry_run => false")
SPACE = re.search(r"^```sql\n(CREATE TABLE moved.*?)^```", PAGE, re.DOTALL | re.MULTILINE)[1]
SOURCES = re.findall(r"^\| (.+`.+) \|$", PAGE.split("## Known headers")[1].split("\n#")[0], re.M)


@pytest.fixture
def run(database, connection, tmp_path):
    """Runs a command beside a links.csv, as a role with only the rights that the page names."""
    role = f"importer_{database.name}"
    connection.execute(SPACE)
    connection.execute(f"CREATE ROLE {role} LOGIN; GRANT SELECT, INSERT ON moved TO {role}")

    def run_command(command, content):
        if content is not None:
            (tmp_path / "links.csv").write_bytes(content)
        environment = database.environment(role)
        return subprocess.run(
            ["sh", "-c", command], cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run_command


def counts(result):
    assert result.returncode == 0, result.stderr
    return {status: int(n) for status, n in re.findall(r"(?m)^ (\w+) +\| +(\d+)$", result.stdout)}


def stored(connection):
    return dict(connection.execute("SELECT code, url FROM moved"))


def test_dry_run_then_import_then_check(run, connection):
    # More than the 128 kB that one argument of a command may hold.
    links = {f"c{n}": f"https://example.com/{n:0100}" for n in range(2000)}
    lines = ["keyword,url", "bad,no-scheme", *map(",".join, links.items())]
    content = "\r\n".join(lines).encode("utf-8-sig")

    result = run(DRY_RUN, content)
    assert counts(result) == {"inserted": 2000, "refused": 1}
    assert re.search(r"(?m)^ +2 \| bad +\| refused \| 22023 ", result.stdout)
    assert stored(connection) == {}
    assert counts(run(IMPORT, content)) == {"inserted": 2000, "refused": 1}
    assert counts(run(IMPORT, content)) == {"exists": 2000, "refused": 1}
    assert stored(connection) == links


def test_quotes_and_backslashes_stay_text(run, connection):
    url = "https://example.com/?q=it's,\"$HOME\";`id`&r=\\n\\\\:'file'$$\\"
    quoted = url.replace('"', '""')
    content = f'code,url\na,"{quoted}"\n\\.,https://example.com/5"\n'.encode()
    assert counts(run(IMPORT, content)) == {"inserted": 2}
    assert stored(connection) == {"a": url, "\\.": 'https://example.com/5"'}


def test_windows_1252_fails_until_it_is_named(run, connection):
    content = "code,url\r\nok,https://a.com/\r\ncafé,https://a.com/€\r\n".encode("cp1252")
    result = run(IMPORT, content)
    assert result.returncode != 0
    assert "invalid byte sequence" in result.stderr
    assert stored(connection) == {}

    assert "`'Windows-1252'`" in PAGE
    assert counts(run(IMPORT.replace("'UTF-8'", "'Windows-1252'"), content)) == {"inserted": 2}
    assert stored(connection) == {"ok": "https://a.com/", "café": "https://a.com/€"}


@pytest.mark.parametrize(
    "content, message",
    [(None, "links.csv"), (b"code,url\na,https://a.com/\n\0b,https://b.com/\n", "0x00")],
    ids=["missing", "zero byte"],
)
def test_a_file_that_cannot_be_read_whole_stores_nothing(run, connection, content, message):
    result = run(IMPORT, content)
    assert result.returncode != 0
    assert message in result.stderr
    assert stored(connection) == {}


def test_examples_give_what_they_say(connection):
    for block in sql_blocks(EXAMPLES):
        run_block(connection, block)
    assert value(connection, "SELECT resolve_link('faq', 'branded', 'go.a.com')")


def test_loader_fails_on_a_reserved_alias_that_an_import_keeps(connection):
    connection.execute(SPACE)
    csv = "code,url\nok,https://a.com/\nadmin,https://b.com/\n"
    load = "COPY moved (code, url) FROM STDIN (FORMAT csv, HEADER)"
    with raises_sqlstate("42939"), connection.cursor().copy(load) as copy:
        copy.write(csv)
    assert stored(connection) == {}
    connection.execute("SELECT shortcode.import_links(%s, 'moved')", [csv])
    assert stored(connection) == {"ok": "https://a.com/", "admin": "https://b.com/"}


def test_every_listed_header_is_known(connection):
    connection.execute(SPACE)
    assert len(SOURCES) == 14
    for source in SOURCES:
        _, codes, url, created, expires = [cell.strip() for cell in f"{source} ".split("|")]
        form = "https://sho.rt/{}" if codes.startswith("from") else "{}"
        form = "/{}/" if "slashes" in codes else form
        code_headers = re.findall(r"`(.+?)`", codes.split(", or else")[0])
        row = {header: form.format(f"c{n}") for n, header in enumerate(code_headers)}
        row |= {url: "https://example.com/", created: "2001-02-03", expires: "2101-02-03"}
        row = {header.strip("`"): cell for header, cell in row.items() if header}

        with connection.transaction(force_rollback=True):
            csv = ",".join(row) + "\n" + ",".join(row.values())
            report = column(
                connection, "SELECT code FROM shortcode.import_links(%s, 'moved')", [csv]
            )
            assert sorted(report) == [f"c{n}" for n in range(len(code_headers))], source
            matching = value(
                connection,
                """SELECT count(*) FROM moved
                   WHERE url = 'https://example.com/' AND (created_at = '2001-02-03') = %s
                     AND (expires_at IS NOT DISTINCT FROM '2101-02-04') = %s""",
                [bool(created), bool(expires)],
            )
            assert matching == len(code_headers), source


@pytest.mark.parametrize(
    "program, name, content",
    [
        (
            "awk",
            "_redirects",
            "# Old\n\n/a  https://a.com/?q=1,2  301!\n/b/c\thttps://b.com/\n/x /y 404\n",
        ),
        ("jq", "links.json", '{"/a": "https://a.com/?q=1,2", "b/c": "https://b.com/"}'),
    ],
)
def test_a_conversion(run, connection, tmp_path, program, name, content):
    [command] = re.findall(rf"(?m)^{program} .*", EXAMPLES.read_text())
    (tmp_path / name).write_text(content)
    assert counts(run(f"{command} && {IMPORT}", None)) == {"inserted": 2}
    assert stored(connection) == {"a": "https://a.com/?q=1,2", "b/c": "https://b.com/"}
