"""What ALTER EXTENSION UPDATE must leave alone: functions, rights, and the extension's tables."""

import pytest
from releases import restore, update

from support import column, raises_sqlstate, value

FUNCTIONS = """
    SELECT p.oid, p.oid::regprocedure::text, pg_get_function_arguments(p.oid),
           pg_get_function_result(p.oid), proisstrict, proacl::text
    FROM pg_proc AS p JOIN pg_depend ON classid = p.tableoid AND objid = p.oid AND deptype = 'e'
    JOIN pg_extension AS e ON e.oid = refobjid AND extname = 'shortcode'"""
OPERATORS = """
    SELECT oid, oprnamespace, oid::regoperator::text, oprcode::oid FROM pg_operator
    WHERE 'shortcode'::regtype IN (oprleft, oprright)"""


@pytest.mark.parametrize("query", [FUNCTIONS, OPERATORS], ids=["functions", "operators"])
def test_the_update_drops_nothing_and_changes_no_signature(filled, query):
    with filled.connect() as connection:
        before = set(connection.execute(query))
        update(filled)
        assert before and before - set(connection.execute(query)) == set()


# Each function that a release lacks, and the old one whose grants it gets.
RESOLVE_LINK = "resolve_link(text, text)"
ADDED_IN_1_2_0 = {
    "shortcode.lookup": RESOLVE_LINK,
    "shortcode.backfill": "shortcode.insert_row",
}
ADDED_IN_1_1_0 = {
    "shortcode.define_space": "shortcode.create_space",
    "resolve_link(text, text, text)": RESOLVE_LINK,
    "resolve_link(shortcode, text, text)": RESOLVE_LINK,
    "shortcode.find_code": RESOLVE_LINK,
    "shortcode.url_problem": RESOLVE_LINK,
    "shortcode.alias_problem": RESOLVE_LINK,
    "shortcode.insert_rows": "shortcode.insert_row",
    "shortcode.insert_codes": "shortcode.insert_row",
    "shortcode.import_links": "shortcode.insert_row",
}
HEIRS = {
    "1.0.0": ADDED_IN_1_1_0 | ADDED_IN_1_2_0,
    "1.1.0": ADDED_IN_1_2_0 | {"shortcode._keep_history": "shortcode._guard"},
}

CLOSED = "REVOKE ALL ON FUNCTION {old} FROM PUBLIC"
GRANTS = {
    "untouched": "",
    "closed": CLOSED,
    "open to some": f"{CLOSED}; GRANT EXECUTE ON FUNCTION {{old}} TO app, pg_database_owner",
    "with grant option": "GRANT EXECUTE ON FUNCTION {old} TO app WITH GRANT OPTION",
    "passed on": f"""{CLOSED}; GRANT EXECUTE ON FUNCTION {{old}} TO app WITH GRANT OPTION;
        SET ROLE app; GRANT EXECUTE ON FUNCTION {{old}} TO reader""",
    "closed, with default privileges that open": f"""{CLOSED};
        ALTER DEFAULT PRIVILEGES GRANT EXECUTE ON FUNCTIONS TO stranger""",
    "open, with default privileges that close": """
        ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC""",
}


def grants_on(database, function):
    kind = "regprocedure" if "(" in function else "regproc"
    query = f"""SELECT grantee::regrole::text, is_grantable
                FROM pg_proc, aclexplode(coalesce(proacl, acldefault('f', proowner)))
                WHERE oid = %s::{kind}"""
    with database.connect() as connection:
        return set(connection.execute(query, [function]))


@pytest.mark.parametrize("release", HEIRS)
@pytest.mark.parametrize("grants", GRANTS)
def test_a_new_function_gets_the_old_ones_grants_and_a_dump_keeps_them(
    make_database, bare, release, grants
):
    heirs = HEIRS[release]
    for old in set(heirs.values()):
        with bare.connect() as connection:
            connection.execute(GRANTS[grants].format(old=old))
    expected = {new: grants_on(bare, old) for new, old in heirs.items()}

    update(bare)
    assert {new: grants_on(bare, new) for new in heirs} == expected
    # 1.0.0 has no guard either, so the two are compared once both are there.
    assert grants_on(bare, "shortcode._keep_history") == grants_on(bare, "shortcode._guard")
    restored = restore(make_database(), bare.run("pg_dump").stdout)
    assert {new: grants_on(restored, new) for new in heirs} == expected


@pytest.mark.parametrize("release", ["1.1.0"])
def test_whoever_read_the_status_can_read_the_problems(bare):
    with bare.connect() as connection:
        connection.execute("ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC")
    update(bare)
    with bare.connect("reader") as reader:
        assert column(reader, "SELECT problem FROM shortcode.problems") == []


@pytest.mark.parametrize("route", ["update", "restore", "update restore"])
def test_closed_views_stay_closed(make_database, bare, route):
    closed = "shortcode.spaces, shortcode.status"
    with bare.connect() as connection:
        connection.execute(
            f"""REVOKE ALL ON {closed} FROM PUBLIC; GRANT ALL ON {closed} TO reader;
                GRANT SELECT ON shortcode.links TO reader, stranger"""
        )
    database = update(bare) if "update" in route else bare
    if "restore" in route:
        database = restore(make_database(), database.run("pg_dump").stdout)

    with database.connect("reader") as reader, database.connect("stranger") as stranger:
        for view in "shortcode.spaces", "shortcode.status":
            cursor = reader.execute(f"SELECT * FROM {view}")
            assert [row[0] for row in cursor] == ["links"]
            for field in cursor.description:
                with raises_sqlstate("42501"):
                    stranger.execute(f"SELECT {field.name} FROM {view}")
        assert reader.execute("TABLE shortcode.problems").fetchall() == []
        with raises_sqlstate("42501"):
            stranger.execute("TABLE shortcode.problems")


# Each of the extension's tables, with a column of it.
TABLES = {"shortcode._settings": "name", "shortcode._pool": "code", "shortcode.links": "url"}

# A call with a constant runs as soon as PostgreSQL loads the expression, even for no rows.
TRIPWIRE_FUNCTIONS = """
    CREATE FUNCTION trip(text) RETURNS boolean IMMUTABLE LANGUAGE plpgsql
        AS $$ BEGIN RAISE WARNING 'tripped as %', current_user; RETURN true; END $$;
    CREATE FUNCTION trip() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN PERFORM public.trip(''); RETURN NEW; END $$"""
TRIPWIRES = """
    ALTER TABLE {table} ADD CHECK (trip({field}) AND trip('')),
                        ADD CHECK (trip({field})) NOT VALID;
    CREATE INDEX ON {table} ((trip({field}) AND trip(''))) WHERE trip({field}) AND trip('');
    CREATE TRIGGER each_row BEFORE INSERT OR UPDATE OR DELETE ON {table}
        FOR EACH ROW EXECUTE FUNCTION trip();
    CREATE TRIGGER each_statement BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON {table}
        EXECUTE FUNCTION trip()"""

STORAGE = """
    SELECT oid::regclass::text, relfilenode FROM pg_class
    WHERE relnamespace = 'shortcode'::regnamespace AND relkind IN ('r', 'i', 'S')"""
ACTIVITY = """
    SELECT sum(seq_scan + idx_scan + n_tup_ins + n_tup_upd + n_tup_del)
    FROM pg_stat_xact_user_tables WHERE relid = ANY (%s::regclass[])"""


@pytest.mark.parametrize("updater", ["keeper", "postgres"])
def test_the_update_never_reads_rewrites_or_validates_the_tables(filled, updater):
    with filled.connect() as owner:
        # An index needs this grant; the other tripwires need only the tables' ownership.
        owner.execute("GRANT CREATE ON SCHEMA shortcode TO keeper; SET ROLE keeper")
        owner.execute(TRIPWIRE_FUNCTIONS)
        for table, field in TABLES.items():
            assert value(owner, f"SELECT count(*) FROM {table}") > 0
            owner.execute(TRIPWIRES.format(table=table, field=field))
        storage = set(owner.execute(STORAGE))

    with filled.connect(updater) as connection, connection.transaction():
        notices = []
        connection.add_notice_handler(lambda notice: notices.append(notice.message_primary))
        connection.execute("ALTER EXTENSION shortcode UPDATE")
        assert notices == []
        assert value(connection, ACTIVITY, [list(TABLES)]) == 0
        assert storage <= set(connection.execute(STORAGE))

        # The tripwires and the counters do work. Our own triggers would refuse such a registry.
        for trigger in "zz_shortcode_links_guard", "aa_shortcode_links_history":
            connection.execute(f"ALTER TABLE shortcode.links DISABLE TRIGGER {trigger}")
        for table, field in TABLES.items():
            connection.execute(f"UPDATE {table} SET {field} = {field}")
            assert set(notices) == {f"tripped as {updater}"}
            assert value(connection, ACTIVITY, [[table]]) > 0
            notices.clear()


def test_the_update_retypes_no_column(bare):
    """The registry's `sequence` is left out: its new type stores the same bytes."""
    query = """SELECT (attrelid::regclass, attnum, attname, atttypid, atttypmod, attcollation)::text
               FROM pg_attribute JOIN pg_class AS c ON c.oid = attrelid
               WHERE relnamespace = 'shortcode'::regnamespace AND attnum > 0
                 AND (relname, attname) <> ('_settings', 'sequence')"""
    with bare.connect() as connection:
        before = set(column(connection, query))
        update(bare)
        assert before and before <= set(column(connection, query))
