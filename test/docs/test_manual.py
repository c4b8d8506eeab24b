"""The manual's SQL gives what it says, its links lead somewhere, and nothing is left out."""

import re

import pytest

from support import ROOT, column
from support.manual import FOR_CITUS, FOR_SUPABASE, run_block, sql_blocks
from support.portable import portable_file

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
HOSTS = ROOT / "docs/hosts.md"
REFERENCE = (ROOT / "docs/reference.md").read_text()
SHARD = re.compile(r"host '(shard\d)\.example\.com', dbname 'app'")
RUNNABLE = [page for page in PAGES if sql_blocks(page) and page != HOSTS]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_examples(page, make_cluster):
    cluster = make_cluster()
    shards = {
        name: cluster.create_database(name, extension=False)
        for name in SHARD.findall(page.read_text())
    }
    database = cluster.create_database(extension=page.name != "README.md")
    with database.connect() as connection:
        for block in sql_blocks(page):
            if block.startswith("-- On each shard"):
                for shard in shards.values():
                    with shard.connect() as remote:
                        run_block(remote, block)
            elif not block.startswith(FOR_CITUS):
                here = rf"host '{cluster.host}', port '{cluster.port}', dbname '\1'"
                run_block(connection, SHARD.sub(here, block))


def test_examples_for_managed_hosts(cluster):
    blocks = [block for block in sql_blocks(HOSTS) if not block.startswith(FOR_SUPABASE)]
    assert blocks
    database = cluster.create_database(extension=False)
    with database.connect() as connection:
        connection.execute(portable_file())
        for block in blocks:
            run_block(connection, block)
    database.drop()


def test_the_manual_stays_short():
    assert sum(page.stat().st_size for page in ROOT.glob("docs/**/*.md")) <= 110_000


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "bench/README.md", *sorted(ROOT.glob("examples/*/README.md"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_reference_names_every_function_and_argument(connection):
    names = column(
        connection,
        """SELECT DISTINCT unnest(proname::text || proargnames)
           FROM pg_proc JOIN pg_depend ON objid = pg_proc.oid AND classid = 'pg_proc'::regclass
           WHERE refobjid = (SELECT oid FROM pg_extension WHERE extname = 'shortcode')
             AND proname !~ '^_'""",
    )
    assert "insert_link" in names
    assert [name for name in names if not re.search(rf"\b{name}\b", REFERENCE)] == []


def test_reference_lists_every_sqlstate_in_the_source(installation):
    source = "".join(path.read_text() for path in (ROOT / "src/pg").rglob("*.cpp"))
    table = (installation.extension_dir.parent / "errcodes.txt").read_text()
    states = {name: state for state, name in re.findall(r"^(\w{5}) +E +(\w+)", table, re.MULTILINE)}
    # These mean in shortcode just what they mean anywhere.
    ordinary = {"53200", "42P01", "39P01"}
    # Those in comparisons are only caught.
    names = re.findall(r"(?:errcode\(| = )(ERRCODE_(?!TO_CATEGORY)\w+)", source)
    raised = {states[name] for name in names if name != "ERRCODE_WARNING"} - ordinary
    assert "2200H" in raised
    assert raised - set(re.findall(r"^\| (\w{5}) \|", REFERENCE, re.MULTILINE)) == set()
