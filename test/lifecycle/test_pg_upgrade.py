"""pg_upgrade from the oldest of PG_CONFIGS to the newest, which may be the same."""

from estate import OWNER, Estate, create_roles
from support import Database


def drop_column_options(database):
    """Debian's 15.20 gives every column an option, pg_attver, that 18.6 refuses to restore."""
    with database.connect() as connection:
        connection.execute("UPDATE pg_attribute SET attoptions = NULL WHERE attoptions IS NOT NULL")


def test_upgraded_databases_carry_on(installations, make_cluster):
    # The default differs between versions, and pg_upgrade needs both sides alike.
    checksums = ["--data-checksums"]
    old = make_cluster(installations[0], initdb=checksums)
    new = make_cluster(installations[-1], initdb=checksums, start=False)
    create_roles(old)
    estates = [Estate(old, "altered"), Estate(old, "replaced")]
    for estate in estates:
        drop_column_options(estate.database)
    old.stop()

    result = new.run(
        "pg_upgrade",
        "--no-sync",
        f"--old-bindir={old.installation.bindir}",
        f"--old-datadir={old.data}",
        f"--new-bindir={new.installation.bindir}",
        f"--new-datadir={new.data}",
        f"--socketdir={new.folder}",
        check=False,
    )
    logs = new.data.glob("pg_upgrade_output.d/*/log/pg_upgrade_dump_*.log")
    errors = [text for log in logs for text in log.read_text().split("pg_restore: error")[1:]]
    assert result.returncode == 0, "\n".join([result.stdout, *errors])
    new.start()

    # An upgraded extension must still tell pg_dump which of its rows to keep.
    upgraded = [Database(new, estate.database.name) for estate in estates]
    script = upgraded[0].run("pg_dump").stdout
    restored = new.create_database("restored", f"OWNER {OWNER}", extension=False)
    restored.run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", input=script)
    estates[0].check_copy(restored)

    for estate, database in zip(estates, upgraded):
        estate.check_copy(database)
