"""Samples of what other shorteners export, and the calls that the import's tests share."""

import json
import re
from collections import namedtuple
from contextlib import contextmanager
from pathlib import Path

from scenes import URL, define_space

Row = namedtuple("Row", "line code url status error_code message")

A, B, C = (f"{URL}{name}" for name in "abc")

# Each kind of code column: its type, its unique key, and the settings that go with it.
KINDS = {
    "shortcode": ("shortcode", "code", {}),
    "heeding": ("text", "code", {}),
    "ignoring": ("text", 'lower(code COLLATE "C")', {"ignore_case": True}),
}
DATES = "created_at timestamptz DEFAULT '2000-01-01Z', expires_at timestamptz"


def sample(name):
    return (Path(__file__).parent / f"{name}.csv").read_bytes().decode()


def make_space(connection, kind="heeding", more=DATES, scoped=False, **settings):
    code_type, key, implied = KINDS[kind]
    if scoped:
        more += ", domain text NOT NULL DEFAULT 'go.example'"
        key = f"domain, {key}"
        settings["scope_column"] = "domain"
    connection.execute(
        f"""CREATE TABLE s (code {code_type} NOT NULL, url text NOT NULL, {more});
            CREATE UNIQUE INDEX ON s ({key})"""
    )
    define_space(connection, target="s", **implied, **settings)


def file_of(links, header="code,url"):
    return "".join(f"{line}\n" for line in [header, *(",".join(link) for link in links)])


def import_links(connection, text, columns=None, date_format=None, dry_run=False, space="s"):
    """The report. An error leaves the caller's transaction usable."""
    query = "SELECT * FROM shortcode.import_links(%s, %s, %s::jsonb, %s, %s)"
    arguments = [
        text,
        space,
        None if columns is None else json.dumps(columns),
        date_format,
        dry_run,
    ]
    with connection.transaction():
        return [Row(*row) for row in connection.execute(query, arguments)]


def outcomes(report):
    """Each row's SQLSTATE if it was refused, and otherwise its status."""
    for row in report:
        assert (row.status == "refused") == bool(row.error_code and row.message), row
    return [row.error_code or row.status for row in report]


def dated_links(connection):
    """Each code's URL and dates, the dates in UTC."""
    query = """SELECT code::text, url, (created_at AT TIME ZONE 'UTC')::text,
                      (expires_at AT TIME ZONE 'UTC')::text FROM s"""
    return {code: tuple(rest) for code, *rest in connection.execute(query)}


@contextmanager
def notices_of(connection):
    """Collects each notice as its severity, message and hint."""
    notices = []

    def listen(notice):
        notices.append((notice.severity_nonlocalized, notice.message_primary, notice.message_hint))

    connection.add_notice_handler(listen)
    yield notices
    connection.remove_notice_handler(listen)


def follow_hint(connection, text, hint):
    """Imports the file with the first argument that the hint gives, pasted as a user would."""
    argument = re.search(r"(columns|date_format) => +E?'([^']|'')*'", hint)[0]
    query = f"SELECT * FROM shortcode.import_links(%s, 's', {argument.replace('%', '%%')})"
    return [Row(*row) for row in connection.execute(query, [text])]


def lines(text):
    """A file from its lines with " / " between them, in which A, B and C stand for URLs."""
    return re.sub(r"\b[ABC]\b", lambda name: URL + name[0].lower(), text).replace(" / ", "\n")
