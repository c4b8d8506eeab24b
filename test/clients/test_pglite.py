"""The portable file in PGlite, a PostgreSQL in WebAssembly that cannot load the extension."""

import json
import subprocess

from support import ROOT
from support.portable import portable_file

URL = "https://example.com/"
TINY = '{"alphabet": "symbols:ab", "min_length": 3, "max_length": 3}'

STEPS = [
    ("CREATE EXTENSION shortcode", {"sqlstate": "0A000"}),
    (portable_file(), None),
    (portable_file(), {"sqlstate": "42P06"}),
    (f"SELECT insert_link('{URL}') ~ '^[a-z2-9]{{6}}$'", True),
    ("SELECT resolve_link(upper(code)) FROM shortcode.links", URL),
    (f"SELECT insert_link('{URL}sale', 'Spring')", "Spring"),
    ("SELECT resolve_link('SPRING')", URL + "sale"),
    (f"SELECT insert_link('{URL}', 'spring')", {"sqlstate": "23505"}),
    (f"SELECT insert_link('{URL}', 'past', '2001-01-01')", "past"),
    ("SELECT resolve_link('past')", None),
    ("DELETE FROM shortcode.links WHERE code = 'Spring'", None),
    ("SELECT status FROM shortcode.lookup('spring')", "retired"),
    (f"SELECT insert_link('{URL}', 'spring')", {"sqlstate": "23505"}),
    # Filling a space takes retries.
    (
        f"""SELECT shortcode.define_space('tiny', '{TINY}');
            SELECT count(DISTINCT code)
            FROM insert_links(array_fill('{URL}'::text, '{{8}}'), space => 'tiny')""",
        8,
    ),
    (f"SELECT insert_link('{URL}', space => 'tiny')", {"sqlstate": "2200H"}),
    (
        f"""CREATE TABLE mine (code text PRIMARY KEY, url text, banned boolean);
            SELECT shortcode.define_space('mine', '{{"target": "mine"}}');
            INSERT INTO mine (url) VALUES ('{URL}mine');
            SELECT resolve_link(code, 'mine') FROM mine""",
        URL + "mine",
    ),
    ("UPDATE mine SET url = 'javascript:alert(1)'", {"sqlstate": "22023"}),
    ("UPDATE mine SET code = 'admin'", {"sqlstate": "42939"}),
    ("UPDATE mine SET banned = true", None),
    ("SELECT status FROM mine, shortcode.lookup(mine.code, 'mine')", "disabled"),
    ("SELECT count(*) FROM shortcode.problems WHERE severity = 'error'", 0),
]


def test_it_makes_resolves_guards_and_retires_links():
    scripts, expected = zip(*STEPS)
    # The optimizing compiler would take longer than it saves.
    command = ["node", "--liftoff-only", ROOT / "test/clients/pglite.js"]
    output = subprocess.check_output(command, input=json.dumps(scripts), text=True)
    assert [json.loads(line) for line in output.splitlines()] == list(expected)
