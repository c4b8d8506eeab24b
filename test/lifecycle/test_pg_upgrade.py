"""pg_upgrade from the oldest of PG_CONFIGS to the newest, which may be the same."""

from estate import OWNER, Estate, create_roles
from support import Database, value

# A dump prints each of these comparisons with no schema.
COMPARISONS = """
    CREATE DOMAIN slug AS shortcode CHECK (VALUE IS DISTINCT FROM 'admin');
    CREATE TABLE t (id int, a slug, b shortcode, CHECK (NULLIF(a, b) IS NULL));
    INSERT INTO t VALUES (1, 'Promo', 'PROMO');
    CREATE VIEW v AS SELECT CASE a WHEN 'promo' THEN (t.id, a) >= (1, 'promo') END AS same
    FROM t JOIN (SELECT b AS a FROM t) AS u USING (a);
    CREATE FUNCTION same() RETURNS boolean RETURN (SELECT a IS NOT DISTINCT FROM b FROM t)"""
OPERATORS = """
    SELECT array_agg((o.oid::regoperator, oprcom::regoperator, oprnegate::regoperator, amopstrategy)
                     ::text ORDER BY o.oid::regoperator::text COLLATE "C", amopstrategy)
    FROM pg_operator AS o JOIN pg_depend ON classid = o.tableoid AND objid = o.oid AND deptype = 'e'
    LEFT JOIN pg_amop ON amopopr = o.oid"""


def make_comparisons(cluster, schema):
    database = cluster.create_database(f"in_{schema}", extension=False)
    with database.connect() as connection:
        connection.execute(f"CREATE EXTENSION shortcode SCHEMA {schema}; {COMPARISONS}")
        return database, value(connection, OPERATORS)


def check_comparisons(database, operators):
    with database.connect() as connection:
        assert value(connection, OPERATORS) == operators
        connection.execute("SET search_path = ''")
        assert value(connection, "SELECT same AND public.same() AND a = b FROM public.v, public.t")
        connection.execute("DROP EXTENSION shortcode CASCADE")
        assert value(connection, "SELECT count(*) FROM pg_operator WHERE oid >= 16384") == 0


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
    estates = [Estate(old, built_in) for built_in in ["altered", "replaced", "moved"]]
    comparisons = dict(make_comparisons(old, schema) for schema in ["public", "pg_catalog"])
    for database in [*comparisons, *(estate.database for estate in estates)]:
        drop_column_options(database)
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

    for database, operators in comparisons.items():
        check_comparisons(Database(new, database.name), operators)

    # An upgraded extension must still tell pg_dump which of its rows to keep.
    upgraded = [Database(new, estate.database.name) for estate in estates]
    script = upgraded[0].run("pg_dump").stdout
    restored = new.create_database("restored", f"OWNER {OWNER}", extension=False)
    restored.run("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", input=script)
    estates[0].check_copy(restored)

    for estate, database in zip(estates, upgraded):
        estate.check_copy(database)
