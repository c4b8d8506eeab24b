"""The absolute http(s) URLs of web-platform-tests' urltestdata.json, on a real server."""

import json
import os
import re
from collections import Counter
from pathlib import Path

import psycopg

from support import value

WHITE_SPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff"
    "\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u200b"
)

# The standard parses these, by repairing them or by leaving the host for DNS to refuse.
REFUSED_BY_DESIGN = re.compile(
    r"""[\0-\x1f\x7f-\x9f\ud800-\udfff]  # a control character, or no character
      | ^https?:(?!//)                   # no two slashes
      | ^https?://[^/]*[\\!]             # a backslash or punctuation in the host
      | ^https?://(\.|[^/]*\.\.)         # an empty label
    """,
    re.VERBOSE,
)


def read_cases():
    folder = os.environ.get("SHORTCODE_TEST_DATA")
    assert folder, "SHORTCODE_TEST_DATA must name the folder of test data"
    entries = json.loads((Path(folder) / "urltestdata.json").read_text(encoding="utf-8"))
    return [
        case
        for case in entries
        if isinstance(case, dict)
        and case["base"] is None
        and re.match(r"[\0- ]*https?:", case["input"], re.IGNORECASE)
    ]


def find_refusal(connection, url):
    """Why the URL is refused, or None after checking that it comes back unchanged."""
    if re.search("[\0\ud800-\udfff]", url):
        return "PostgreSQL's text cannot hold it (a NUL or a lone surrogate)"
    try:
        code = value(connection, "SELECT insert_link(%s)", [url])
    except psycopg.Error as error:
        assert error.sqlstate == "22023", f"{url!r}: {error}"
        return error.diag.message_detail or re.split(r': "| U\+', error.diag.message_primary)[0]
    assert value(connection, "SELECT resolve_link(%s)", [code]) == url.strip(WHITE_SPACE)
    return None


def test_accepted_urls_come_back_unchanged(connection):
    valid, invalid = [], []
    for case in read_cases():
        refusal = find_refusal(connection, case["input"])
        (invalid if case.get("failure") else valid).append((case["input"], refusal))

    refused = [(url, refusal) for url, refusal in valid if refusal]
    print(f"\n{len(valid)} valid URLs, of which {len(refused)} are refused:")
    for reason, count in Counter(refusal for _, refusal in refused).most_common():
        example = next(url for url, refusal in refused if refusal == reason)
        print(f"{count:5}  {reason}, such as {example!a}")
    accepted = [url for url, refusal in invalid if refusal is None]
    print(f"{len(invalid)} invalid URLs, of which {len(accepted)} are accepted")
    assert accepted == []
    assert [url for url, _ in refused if not REFUSED_BY_DESIGN.search(url)] == []
