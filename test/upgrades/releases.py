"""What test/released keeps of each release, and the ways from there to this version."""

import subprocess

from support import ROOT, value

RELEASED = ROOT / "test/released"
VERSION = subprocess.check_output([ROOT / "scripts/version"], text=True).strip()
RELEASES = sorted(path.stem.split("--")[1] for path in RELEASED.glob("shortcode--*.sql"))
EARLIER_RELEASES = [release for release in RELEASES if release != VERSION]


def frozen_dump(release):
    return (RELEASED / f"dump--{release}.sql").read_text()


def restore(database, dump):
    database.run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", input=dump)
    return database


def update(database):
    """As the database's owner, who is no superuser."""
    query = "SELECT extversion FROM pg_extension WHERE extname = 'shortcode'"
    with database.connect("keeper") as connection:
        assert value(connection, query) != VERSION
        connection.execute("ALTER EXTENSION shortcode UPDATE")
        assert value(connection, query) == VERSION
    return database
