"""Whether an install of each released version, once upgraded, is the same as a fresh one."""

import difflib
import re
import shutil

from psycopg import sql

from support import column, value

MEMBERS = """
    SELECT 'member: ' || pg_describe_object(classid, objid, objsubid)
    FROM pg_depend JOIN pg_extension ON refobjid = oid
    WHERE deptype = 'e' AND extname = 'shortcode'
    UNION ALL
    SELECT format('dumped: %s %s', relation::regclass, filter)
    FROM pg_extension, unnest(extconfig, extcondition) AS config (relation, filter)
    WHERE extname = 'shortcode'
    ORDER BY 1
"""

# Once they belong to no extension, pg_dump writes the objects out with their comments and grants.
DISOWN = """
    DELETE FROM pg_init_privs WHERE privtype = 'e';
    DELETE FROM pg_depend USING pg_extension
    WHERE refobjid = oid AND deptype = 'e' AND extname = 'shortcode'
"""


def describe_install(cluster, version):
    """Installs that version and upgrades it. Returns lines that describe all that results."""
    database = cluster.create_database(extension=False)
    with database.connect() as connection:
        create = sql.SQL("CREATE EXTENSION shortcode VERSION {}").format(sql.Literal(version))
        connection.execute(create)
        connection.execute("ALTER EXTENSION shortcode UPDATE")
        members = column(connection, MEMBERS)
        connection.execute(DISOWN)
    dump = database.run("pg_dump", "--schema-only").stdout
    database.drop()
    # The key on these two lines is random.
    return members + [line for line in dump.splitlines() if not re.match(r"\\(un)?restrict", line)]


def difference(before, after):
    return "\n".join(difflib.unified_diff(before, after, lineterm=""))


def current_version(cluster):
    with cluster.connect() as connection:
        query = "SELECT default_version FROM pg_available_extensions WHERE name = 'shortcode'"
        return value(connection, query)


def find_upgrade_faults(cluster, released_folder):
    """Maps each faulty released version to a diff. Adds the scripts to the installation."""
    current = current_version(cluster)
    fresh = describe_install(cluster, current)
    faults = {}
    for released in sorted(released_folder.glob("shortcode--*.sql")):
        version = released.stem.removeprefix("shortcode--")
        installed = cluster.installation.extension_dir / released.name
        if version == current:
            fault = difference(released.read_text().split("\n"), installed.read_text().split("\n"))
        else:
            shutil.copyfile(released, installed)
            installed.chmod(0o644)
            fault = difference(describe_install(cluster, version), fresh)
        if fault:
            faults[version] = fault
    return faults
