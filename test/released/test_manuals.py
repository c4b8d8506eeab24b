"""The examples of each released manual still give what they say."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from support import ROOT, column
from support.manual import FOR_CITUS, run_block

SHARD = re.compile(r"host '(shard\d)\.example\.com', dbname 'app'")


class Break(NamedTuple):
    """An example must now say `new` in place of `old`. `changelog` quotes the line that says so."""

    old: str
    new: str
    changelog: str


# A released manual never changes, so every deliberate break stands here, under its page's key.
BREAKS: dict[str, list[Break]] = {}

# The keys are like "manual--1.2.0/docs/links.md".
PAGES = {
    f"{manual.stem}/{page}": text
    for manual in sorted(Path(__file__).parent.glob("manual--*.md"))
    for page, text in re.findall(r"^# (\S+)\n(.*?)(?=^# |\Z)", manual.read_text(), re.S | re.M)
}


def blocks_of(page):
    text = PAGES[page]
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text().split())
    for change in BREAKS.get(page, []):
        assert change.old in text and change.changelog in changelog
        text = text.replace(change.old, change.new)
    blocks = re.findall(r"^```sql\n(.*?)^```", text, re.S | re.M)
    assert blocks
    return [block for block in blocks if not block.startswith(FOR_CITUS)]


@pytest.fixture
def cluster_for_page(cluster):
    """The shared cluster. The roles and databases that a page makes are dropped afterwards."""
    query = """SELECT format('DROP DATABASE %I (FORCE)', datname) FROM pg_database
               UNION ALL SELECT format('DROP ROLE %I', rolname) FROM pg_roles"""
    with cluster.connect() as connection:
        before = column(connection, query)
        yield cluster
        for statement in column(connection, query):
            if statement not in before:
                connection.execute(statement)


@pytest.mark.parametrize("page", PAGES)
def test_examples(page, cluster_for_page):
    cluster = cluster_for_page
    shards = [cluster.create_database(name, extension=False) for name in SHARD.findall(PAGES[page])]
    here = rf"host '{cluster.host}', port '{cluster.port}', dbname '\1'"
    with cluster.create_database(extension=not page.endswith("README.md")).connect() as connection:
        for block in blocks_of(page):
            if block.startswith("-- On each shard"):
                for shard in shards:
                    with shard.connect() as remote:
                        run_block(remote, block)
            else:
                run_block(connection, SHARD.sub(here, block))
