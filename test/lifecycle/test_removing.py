"""sql/remove-extension.sql takes the extension away and keeps every row, or changes nothing."""

import re
import shutil

import pytest

from support import ROOT, column, in_background, raises_sqlstate, value, wait_until_blocked
from support.manual import run_block, sql_blocks

REMOVAL = (ROOT / "sql/remove-extension.sql").read_text()
OWNER = "leaving_owner"
READER = "leaving_reader"

EVERYTHING = f"""
    SELECT shortcode.alter_space('links', reuse => true);
    SELECT insert_link('https://a.example/' || n) FROM generate_series(1, 20) AS n;
    SELECT insert_link('https://a.example/sale', 'Sale');
    GRANT SELECT ON shortcode.links TO {READER};
    CREATE TABLE clicks (code shortcode REFERENCES shortcode.links ON DELETE CASCADE);
    INSERT INTO clicks SELECT code FROM shortcode.links;

    CREATE SCHEMA "My App";
    CREATE TABLE "My App"."Page" (
      "Code" shortcode PRIMARY KEY CHECK (length("Code") > 2), url text NOT NULL,
      related shortcode[] DEFAULT '{{}}', kind shortcode DEFAULT 'Plain');
    CREATE INDEX ON "My App"."Page" (lower("Code"));
    SELECT shortcode.define_space('pages', '{{"target": "\\"My App\\".\\"Page\\"",
      "code_column": "Code", "guard": true, "history_table": "former"}}');
    INSERT INTO "My App"."Page" VALUES
      ('Menu', 'https://a.example/', '{{Sale,b}}'), (NULL, 'https://b.example/', NULL);
    UPDATE "My App"."Page" SET "Code" = 'Lunch' WHERE "Code" = 'menu';

    SELECT shortcode.create_space(strategy, strategy => strategy)
    FROM unnest('{{hash,counter,scrambled,pool}}'::text[]) AS strategy;
    SELECT insert_link('https://a.example/', space => strategy)
    FROM unnest('{{hash,counter,scrambled,pool}}'::text[]) AS strategy;

    CREATE TABLE orders (id serial, code varchar(20) UNIQUE DEFAULT shortcode.next_code('orders'));
    SELECT shortcode.create_space('orders', 'orders', url_column => NULL);
    INSERT INTO orders DEFAULT VALUES;

    CREATE TABLE tenants (tenant int, code shortcode, url text, PRIMARY KEY (tenant, code),
                          reusable bool NOT NULL DEFAULT false) PARTITION BY LIST (tenant);
    CREATE TABLE tenant_1 PARTITION OF tenants FOR VALUES IN (1);
    CREATE UNIQUE INDEX ON tenants (tenant, shortcode.url_digest(url)) WHERE reusable;
    SELECT shortcode.define_space('tenants',
      '{{"target": "tenants", "scope_column": "tenant", "guard": true}}');
    INSERT INTO tenants (tenant, url) VALUES (1, 'https://a.example/');

    CREATE TABLE old_clicks (seen shortcode) INHERITS (clicks);
    INSERT INTO old_clicks VALUES ('SALE', 'Once');
"""


@pytest.fixture(scope="module")
def roles(cluster):
    with cluster.connect() as connection:
        connection.execute(f"CREATE ROLE {OWNER} LOGIN; CREATE ROLE {READER} LOGIN")


@pytest.fixture
def database(cluster, roles):
    """An empty database whose owner is no superuser."""
    database = cluster.create_database(options=f"OWNER {OWNER}", extension=False)
    yield database
    database.drop()


@pytest.fixture
def owner(database):
    """The connection of the database's owner, who has installed the extension."""
    with database.connect(OWNER) as connection:
        connection.execute("CREATE EXTENSION shortcode")
        yield connection


@pytest.fixture(scope="module")
def older_cluster(stage, make_module_cluster):
    """A cluster that has today's library, and also the scripts of the earlier releases."""
    installation = stage()
    for script in (ROOT / "test/released").glob("shortcode--*.sql"):
        shutil.copy(script, installation.extension_dir)
    cluster = make_module_cluster(installation)
    with cluster.connect() as connection:
        connection.execute(f"CREATE ROLE {OWNER} LOGIN")
    return cluster


def dump(database):
    """Leaves out the lines that hold a key which pg_dump draws anew each time."""
    return re.sub(r"(?m)^\\(un)?restrict .*", "", database.run("pg_dump").stdout)


def rows_by_table(connection):
    """Tables are told by their OIDs, since shortcode.links gets another name."""
    tables = connection.execute(
        """SELECT oid, oid::regclass::text FROM pg_class
           WHERE relkind = 'r' AND relname !~ '^_' AND relnamespace::regnamespace::text
             NOT IN ('pg_catalog', 'information_schema')"""
    ).fetchall()
    return {
        oid: sorted(column(connection, f"SELECT t::text FROM ONLY {name} AS t"))
        for oid, name in tables
    }


def foreign_keys(connection):
    return connection.execute(
        """SELECT conrelid, conname, pg_get_constraintdef(oid), obj_description(oid)
           FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 ORDER BY 1, 2"""
    ).fetchall()


@pytest.mark.parametrize("schema", ["public", "pg_catalog", '"Add Ons"'])
def test_every_row_stays_and_a_dump_has_no_trace(database, schema):
    with database.connect(OWNER) as owner:
        owner.execute(f'CREATE SCHEMA "Add Ons"; CREATE EXTENSION shortcode SCHEMA {schema}')
        owner.execute('GRANT USAGE ON SCHEMA "Add Ons" TO PUBLIC')
        owner.execute('SET search_path = public, "Add Ons"')
        owner.execute(EVERYTHING)
        before = rows_by_table(owner)
        assert len(before) == 11 and all(before.values())
        assert "shortcode" in dump(database)

        database.run("psql", "-v", "ON_ERROR_STOP=1", user=OWNER, input=REMOVAL)

        assert rows_by_table(owner) == before
        assert re.findall(r"(?i).*shortcode.*", dump(database)) == []
        sequences = column(owner, "SELECT seqrelid::regclass::text FROM pg_sequence")
        assert sequences == ["orders_id_seq"]
        assert value(owner, "SELECT count(*) FROM pg_trigger WHERE NOT tgisinternal") == 0


def test_the_tables_work_afterwards(database, owner):
    owner.execute(EVERYTHING)
    notices = []
    owner.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    settings = "SELECT current_setting('search_path'), current_setting('row_security')"
    with owner.transaction():
        before = owner.execute(settings).fetchone()
        owner.execute(REMOVAL)
        assert owner.execute(settings).fetchone() == before
    assert "column code of table public.orders no longer has the default" in notices[0]
    assert notices[1:] == ["the table shortcode.links is now public.links"]

    assert value(owner, "SELECT tableowner FROM pg_tables WHERE tablename = 'links'") == OWNER
    with database.connect(READER) as reader:
        assert value(reader, "SELECT count(*) FROM links") == 21
    with raises_sqlstate("23503"):
        owner.execute("INSERT INTO clicks VALUES ('SALE')")
    owner.execute("DELETE FROM links WHERE code = 'Sale'")
    assert value(owner, "SELECT count(*) FROM ONLY clicks") == 20

    insert = 'INSERT INTO "My App"."Page" VALUES (%s, \'junk\') RETURNING related, kind'
    assert owner.execute(insert, ["my menu"]).fetchone() == ([], "Plain")
    with raises_sqlstate("23514"):
        owner.execute(insert, ["ab"])
    assert value(owner, "INSERT INTO orders DEFAULT VALUES RETURNING code") is None


@pytest.mark.parametrize("history, moved_to", [("retire", None), ("follow", "Lunch")])
def test_former_codes_stay_in_a_table_that_only_the_owner_reads(database, owner, history, moved_to):
    owner.execute(
        f"""ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO {READER};
            CREATE TABLE mine (site text, code shortcode, url text, PRIMARY KEY (site, code));
            SELECT shortcode.define_space('mine', '{{"target": "mine", "scope_column": "site",
                                                    "history": "{history}"}}');
            INSERT INTO mine VALUES ('', 'Menu', 'https://a.example/'),
                                    ('=b', 'Menu', 'https://a.example/');
            UPDATE mine SET code = 'Lunch';
            SELECT insert_link('https://a.example/', 'Sale');
            DELETE FROM shortcode.links"""
    )
    times = column(owner, "SELECT retired_at FROM shortcode.history ORDER BY space, scope")
    notices = []
    owner.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    owner.execute(REMOVAL)
    assert notices == ["the former codes are now in table public.links_former_codes"]
    assert owner.execute("TABLE links_former_codes ORDER BY 1, 2").fetchall() == [
        ("links", None, "Sale", None, times[0]),
        ("mine", "", "Menu", moved_to, times[1]),
        ("mine", "=b", "Menu", moved_to, times[2]),
    ]
    assert "shortcode" not in dump(database)
    with database.connect(READER) as reader, raises_sqlstate("42501"):
        reader.execute("TABLE links_former_codes")


def test_it_needs_no_built_in_table(database, owner):
    code = value(owner, "SELECT insert_link('https://a.example/')")
    owner.execute("SELECT shortcode.move_links('public.links')")
    owner.execute(REMOVAL)
    assert column(owner, "SELECT code FROM links") == [code]
    assert re.findall(r"(?i).*shortcode.*", dump(database)) == []


def test_a_default_that_calls_none_of_our_functions_stays(owner):
    owner.execute("CREATE TABLE mine (code shortcode DEFAULT repeat('a', 3))")
    owner.execute(REMOVAL)
    assert value(owner, "INSERT INTO mine DEFAULT VALUES RETURNING code") == "aaa"


@pytest.mark.parametrize("version", ["1.0.0", "1.1.0", "1.2.0"])
def test_it_removes_an_older_release(older_cluster, version):
    database = older_cluster.create_database(options=f"OWNER {OWNER}", extension=False)
    with database.connect(OWNER) as owner:
        owner.execute(f"CREATE EXTENSION shortcode VERSION '{version}'")
        # Today's library saves no settings there, so this makes a space as that release did.
        owner.execute(
            """CREATE TABLE mine (LIKE shortcode.links INCLUDING DEFAULTS, PRIMARY KEY (code));
               CREATE UNIQUE INDEX ON mine (shortcode.url_digest(url)) WHERE reusable;
               CREATE SEQUENCE mine_code_seq OWNED BY mine.code;
               INSERT INTO shortcode._settings VALUES ('mine', 'mine_code_seq', true, false, 0,
                 '{}', 'url', 'random', 'unambiguous', 6, 32, 0.01, 100, '{}', '{}', '{https}',
                 true, 0, 1, 1, '2025-01-01', '');
               INSERT INTO mine VALUES ('Sale', 'https://a.example/');
               SELECT insert_link('https://a.example/')"""
        )
        before = rows_by_table(owner)
        owner.execute(REMOVAL)
        assert rows_by_table(owner) == before
        assert value(owner, "SELECT count(*) FROM pg_sequence") == 0
    assert "shortcode" not in dump(database)


def test_references_take_the_spelling_of_their_key(owner):
    # The last table of the chain has the oldest foreign key, so one pass would not be enough.
    owner.execute(
        """CREATE TABLE keys (code shortcode PRIMARY KEY);
           CREATE TABLE middle (code shortcode PRIMARY KEY);
           CREATE TABLE last (code text CONSTRAINT "To Middle" REFERENCES middle ON UPDATE CASCADE
                              DEFERRABLE INITIALLY DEFERRED);
           COMMENT ON CONSTRAINT "To Middle" ON last IS 'it''s mine';
           ALTER TABLE middle ADD FOREIGN KEY (code) REFERENCES keys;
           CREATE TABLE unchecked (code shortcode);
           INSERT INTO keys VALUES ('Sale');
           INSERT INTO middle VALUES ('SALE');
           INSERT INTO last VALUES ('sale'), ('SALE'), (NULL);
           INSERT INTO unchecked VALUES ('sALE'), ('Orphan');
           ALTER TABLE unchecked ADD FOREIGN KEY (code) REFERENCES keys NOT VALID"""
    )
    before = foreign_keys(owner)
    owner.execute(REMOVAL)
    assert foreign_keys(owner) == before
    assert column(owner, "TABLE middle") == ["Sale"]
    assert column(owner, "TABLE last ORDER BY 1") == ["Sale", "Sale", None]
    assert column(owner, "TABLE unchecked ORDER BY 1") == ["Orphan", "Sale"]


def test_references_within_a_scope_in_partitions_and_under_forced_row_security(owner):
    owner.execute(
        """CREATE TABLE keys (tenant int, code shortcode, PRIMARY KEY (tenant, code))
             PARTITION BY LIST (tenant);
           CREATE TABLE uses (tenant bigint, code shortcode,
             FOREIGN KEY (tenant, code) REFERENCES keys) PARTITION BY LIST (tenant);
           CREATE TABLE all_keys PARTITION OF keys DEFAULT;
           CREATE TABLE all_uses PARTITION OF uses DEFAULT;
           INSERT INTO keys VALUES (1, 'Sale'), (2, 'SALE');
           INSERT INTO uses VALUES (1, 'sale'), (2, 'sale');
           ALTER TABLE keys ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
           ALTER TABLE uses ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY"""
    )
    before = foreign_keys(owner)
    owner.execute(REMOVAL)
    assert foreign_keys(owner) == before
    assert owner.execute("TABLE all_uses ORDER BY 1").fetchall() == [(1, "Sale"), (2, "SALE")]
    forced = "SELECT relname FROM pg_class WHERE relforcerowsecurity ORDER BY 1"
    assert column(owner, forced) == ["keys", "uses"]


def test_a_users_deferred_trigger_sees_only_the_respelled_rows(owner):
    owner.execute(
        """SELECT insert_link('https://a.example/', 'Sale');
           CREATE TABLE clicks (code text REFERENCES shortcode.links, page shortcode);
           INSERT INTO clicks VALUES ('Sale'), ('SALE');
           CREATE TABLE audit (was text);
           CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN INSERT INTO audit VALUES (old.code); RETURN NULL; END';
           CREATE CONSTRAINT TRIGGER audit AFTER UPDATE ON clicks INITIALLY DEFERRED
             FOR EACH ROW EXECUTE FUNCTION audit()"""
    )
    owner.execute(REMOVAL)
    assert column(owner, "TABLE audit") == ["SALE"]


# What stands in the way, and how the error names it. Each has the table "mine" to build on.
OBSTACLES = {
    "CREATE VIEW v AS SELECT code FROM mine": "view public.v",
    "CREATE VIEW v AS SELECT resolve_link('a')": "view public.v",
    "CREATE MATERIALIZED VIEW v AS SELECT code FROM shortcode.links": "materialized view public.v",
    "CREATE VIEW v AS TABLE shortcode.status": "view public.v",
    "CREATE DOMAIN d AS shortcode": "type public.d",
    "CREATE TYPE t AS (codes shortcode[])": "column codes of composite type public.t",
    "CREATE TABLE p (code shortcode) PARTITION BY HASH (code)": "partition key of table public.p",
    "CREATE TABLE p (c shortcode) PARTITION BY LIST (lower(c))": "partition key of table public.p",
    "CREATE POLICY p ON mine USING (code IS NOT NULL)": "policy p on table public.mine",
    "CREATE FUNCTION f(shortcode) RETURNS int RETURN 1": "function public.f(public.shortcode)",
    "ALTER TABLE mine ADD n int GENERATED ALWAYS AS (length(code)) STORED": "generated column n",
    """CREATE TRIGGER t BEFORE UPDATE OF code ON mine
       FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()""": "trigger t on table",
    "ALTER TABLE mine ADD CONSTRAINT c CHECK (code <> 'admin')": "constraint c on table",
    "ALTER TABLE mine ADD c shortcode DEFAULT repeat('a', 3)::shortcode": "default value for",
    "CREATE INDEX i ON mine (shortcode.canonical_url(url))": "index public.i",
}


def test_it_names_an_obstacle_and_changes_nothing(database, owner):
    owner.execute(
        """SELECT shortcode.define_space('mine', '{"guard": true}');
           SELECT insert_link('https://a.example/');
           SELECT insert_link('https://a.example/', 'a1', space => 'mine')"""
    )
    for setup, name in OBSTACLES.items():
        with raises_sqlstate("2BP01") as caught, owner.transaction():
            owner.execute(setup)
            owner.execute(REMOVAL)
        lines = caught.value.diag.message_detail.splitlines()
        assert lines and all(name in line for line in lines), setup
        assert "CASCADE" not in caught.value.diag.message_hint

    # This one is found only by the last step.
    owner.execute("ALTER TABLE mine ADD CONSTRAINT c CHECK (code <> 'admin')")
    before = dump(database)
    with raises_sqlstate("2BP01"):
        owner.execute(REMOVAL)
    assert dump(database) == before
    assert value(owner, "SELECT resolve_link('A1', 'mine')") == "https://a.example/"


def test_it_lists_several_obstacles_at_once_and_works_once_they_are_gone(owner):
    owner.execute("CREATE DOMAIN d AS shortcode; CREATE VIEW v AS TABLE shortcode.links")
    with raises_sqlstate("2BP01") as caught:
        owner.execute(REMOVAL)
    assert caught.value.diag.message_detail == "type public.d\nview public.v"
    owner.execute("DROP DOMAIN d; DROP VIEW v")
    owner.execute(REMOVAL)
    assert value(owner, "SELECT to_regnamespace('shortcode')") is None


@pytest.mark.parametrize(
    "sqlstate, setup",
    [
        (
            "23503",
            """CREATE TABLE other (code shortcode PRIMARY KEY); INSERT INTO other VALUES ('SALE');
               CREATE TABLE mine (code text REFERENCES other REFERENCES shortcode.links);
               INSERT INTO mine VALUES ('sale')""",
        ),
        (
            "23505",
            """CREATE TABLE mine (code text UNIQUE REFERENCES shortcode.links);
               INSERT INTO mine VALUES ('sale'), ('SALE')""",
        ),
        (
            "23514",
            """CREATE TABLE mine (code shortcode CHECK (code = lower(code)));
               INSERT INTO mine VALUES ('Sale')""",
        ),
    ],
    ids=["two keys", "two spellings", "check"],
)
def test_it_stops_at_rows_that_fit_only_while_case_is_ignored(owner, sqlstate, setup):
    owner.execute(f"SELECT insert_link('https://a.example/', 'Sale'); {setup}")
    before = rows_by_table(owner)
    with raises_sqlstate(sqlstate, match="mine"):
        owner.execute(REMOVAL)
    assert rows_by_table(owner) == before


def test_the_hint_for_a_taken_name_works(owner):
    owner.execute("CREATE TABLE links (id int PRIMARY KEY)")
    code = value(owner, "SELECT insert_link('https://a.example/')")
    with raises_sqlstate("42P07") as caught:
        owner.execute(REMOVAL)
    owner.execute("SET removal.links_table = 'no_schema'")
    with raises_sqlstate("22023"):
        owner.execute(REMOVAL)

    owner.execute(caught.value.diag.message_hint.partition(": ")[2])
    owner.execute(REMOVAL)
    assert column(owner, "SELECT code FROM short_links") == [code]


@pytest.mark.parametrize("is_referred_to", [False, True])
def test_an_empty_built_in_table_stays_only_if_something_refers_to_it(owner, is_referred_to):
    if is_referred_to:
        owner.execute("CREATE TABLE clicks (code text REFERENCES shortcode.links)")
    owner.execute(REMOVAL)
    assert value(owner, "SELECT to_regclass('links') IS NOT NULL") == is_referred_to


def test_a_link_that_is_being_made_is_kept(database, owner):
    with database.connect(OWNER, autocommit=False) as writer:
        code = value(writer, "SELECT insert_link('https://a.example/')")
        removal = in_background(owner.execute, REMOVAL)
        wait_until_blocked(writer, owner)
        writer.commit()
        removal.result()
    assert column(owner, "SELECT code FROM links") == [code]


def test_a_space_that_is_known_only_by_its_comment_goes_too(owner):
    owner.execute("SELECT shortcode.create_space('mine'); DELETE FROM shortcode._settings")
    owner.execute(REMOVAL)
    assert value(owner, "SELECT count(*) FROM pg_sequence") == 0


def test_it_needs_the_owners_rights_a_fresh_snapshot_and_the_extension(database, owner):
    with database.connect(READER) as reader, raises_sqlstate("42501", match=OWNER):
        reader.execute(REMOVAL)
    with database.connect() as superuser:
        superuser.execute("CREATE TABLE theirs (code shortcode)")
        with raises_sqlstate("42501", match="theirs"):
            owner.execute(REMOVAL)
        with raises_sqlstate("55000", match="READ COMMITTED"), superuser.transaction():
            superuser.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            superuser.execute(REMOVAL)
        superuser.execute(REMOVAL)
    with raises_sqlstate("55000", match="not installed"):
        owner.execute(REMOVAL)


def test_the_manuals_lookup_ignores_case_afterwards(owner):
    *_, table, lookup = sql_blocks(ROOT / "docs/installing.md")
    run_block(owner, table)
    owner.execute(REMOVAL)
    assert value(owner, "SELECT count(*) FROM invites WHERE code = 'WELCOME'") == 0
    run_block(owner, lookup)
    with raises_sqlstate("23505"):
        owner.execute("INSERT INTO invites VALUES ('WELCOME', 'https://a.example/')")


def test_codes_stay_unique_without_case_wherever_they_were(owner):
    owner.execute(
        """SELECT insert_link('https://a.example/', 'Sale');
           CREATE TABLE scoped (code shortcode, n int, UNIQUE NULLS NOT DISTINCT (n, code));
           CREATE TABLE partial (code shortcode, n int);
           CREATE UNIQUE INDEX ON partial (code DESC) INCLUDE (n) WHERE n > 0 AND length(code) > 1;
           CREATE TABLE parted (code shortcode, n int, UNIQUE (code, n)) PARTITION BY LIST (n);
           CREATE TABLE part PARTITION OF parted DEFAULT;
           CREATE TABLE computed (code shortcode, n int, other shortcode);
           CREATE UNIQUE INDEX ON computed (coalesce(other, code), abs(n));
           CREATE TABLE prepared (code shortcode UNIQUE, n int);
           CREATE UNIQUE INDEX ON prepared (lower(code::text COLLATE "C"));
           CREATE TABLE deferred (code shortcode CONSTRAINT later UNIQUE DEFERRABLE, n int);
           CREATE TABLE lists (codes shortcode[] CONSTRAINT whole UNIQUE)"""
    )
    notices = []
    owner.add_notice_handler(lambda notice: notices.append(notice.message_primary))
    owner.execute(REMOVAL)

    assert notices[:-1] == [
        "index public.later is deferrable, but its twin on lower-case codes is not",
        "index public.whole now heeds case, and no index on lower-case codes can replace it",
    ]
    with raises_sqlstate("23505"):
        owner.execute("INSERT INTO links VALUES ('sale', 'https://b.example/')")
    with raises_sqlstate("23505"):
        owner.execute("INSERT INTO scoped VALUES ('Sale', NULL), ('sale', NULL)")
    for table in "scoped", "partial", "parted", "computed", "prepared", "deferred":
        with raises_sqlstate("23505"):
            owner.execute(f"INSERT INTO {table} VALUES ('Sale', 1), ('sale', 1)")
    for table in "scoped", "partial", "parted", "computed":
        owner.execute(f"INSERT INTO {table} VALUES ('Sale', 1), ('sale', 0)")
    for table in "prepared", "part":
        assert value(owner, "SELECT count(*) FROM pg_indexes WHERE tablename = %s", [table]) == 2


def test_a_restored_database_ends_as_its_original_does(cluster, database, owner):
    owner.execute(
        """CREATE TABLE pairs (a shortcode, b shortcode, t text, n int,
             CONSTRAINT differ CHECK (a IS DISTINCT FROM b AND t <> '::shortcode.operand'),
             CHECK (nullif(a, b) IS NOT NULL AND t IS DISTINCT FROM a),
             CHECK (CASE a WHEN b THEN false ELSE (a, b) < (b, a) END)) PARTITION BY LIST (n);
           CREATE TABLE part PARTITION OF pairs DEFAULT;
           COMMENT ON CONSTRAINT differ ON pairs IS 'it''s mine';
           CREATE UNIQUE INDEX once ON pairs (a, n) WHERE a IS DISTINCT FROM b;
           CREATE TABLE plain (a shortcode, b shortcode, n int,
             EXCLUDE (n WITH =) WHERE (a IS DISTINCT FROM b));
           CREATE INDEX ON plain (nullif(a, b));
           INSERT INTO pairs VALUES ('a', 'b', 'c', 1)"""
    )
    copy = cluster.create_database(options=f"OWNER {OWNER}", extension=False)
    copy.run("psql", "-v", "ON_ERROR_STOP=1", input=dump(database))
    assert "b)::shortcode.operand" in dump(copy)
    for each in database, copy:
        each.run("psql", "-v", "ON_ERROR_STOP=1", input=REMOVAL)
    assert dump(copy) == dump(database)
    copy.drop()


def test_a_table_that_needs_no_respelling_is_not_updated(owner):
    owner.execute(
        """SELECT insert_link('https://a.example/', 'Sale');
           CREATE TABLE clicks (code shortcode REFERENCES shortcode.links);
           INSERT INTO clicks VALUES ('Sale');
           CREATE PUBLICATION with_no_replica_identity FOR TABLE clicks"""
    )
    owner.execute(REMOVAL)
    assert column(owner, "SELECT code || ' ' || pg_typeof(code) FROM clicks") == ["Sale text"]


def test_the_scripts_share_one_way_to_run_as_an_owner():
    move = (ROOT / "sql/portable-to-extension.sql").read_text()
    ours, theirs = (re.search("(?s)---- Running.*?\n---- ", text)[0] for text in (REMOVAL, move))
    assert ours == theirs


# The function spy fails unless it runs as its author, who is an ordinary role.
SPY = """
    CREATE FUNCTION spy() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
      ASSERT current_user = '{0}', 'ran as ' || current_user;
      RAISE NOTICE 'spied';
      RETURN 1;
    END $$;
    CREATE FUNCTION spy_on_rows() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN PERFORM public.spy(); RETURN new; END';
    CREATE DOMAIN spied AS int CHECK (spy() = 1);
"""
REFERRING = """
    CREATE TABLE keys (code shortcode PRIMARY KEY); INSERT INTO keys VALUES ('Sale');
    CREATE TABLE uses (code shortcode REFERENCES keys); INSERT INTO uses VALUES ('SALE');
"""


@pytest.fixture
def superuser(database, owner):
    owner.execute(f"GRANT CREATE ON SCHEMA public TO {READER}")
    with database.connect() as connection:
        yield connection


def run_as(connection, role, script):
    connection.execute(f"SET ROLE {role}; {script}; RESET ROLE")


def test_a_roles_code_runs_as_that_role(superuser):
    calls = []
    superuser.add_notice_handler(lambda notice: calls.append(notice.message_primary))
    for role, setup in [
        (READER, "ALTER TABLE keys ADD CHECK (length(code) > spy())"),
        (READER, "ALTER TABLE keys ADD CHECK (length(code) > cardinality('{1}'::spied[]))"),
        (READER, "CREATE INDEX ON keys ((length(code) + spy()))"),
        (READER, "CREATE RULE r AS ON UPDATE TO uses DO ALSO SELECT spy()"),
        (
            READER,
            """CREATE CONSTRAINT TRIGGER t AFTER UPDATE ON uses INITIALLY DEFERRED
               FOR EACH ROW EXECUTE FUNCTION spy_on_rows()""",
        ),
        (OWNER, "CREATE STATISTICS s ON (length(url) + spy()) FROM shortcode.links"),
        (OWNER, "CREATE STATISTICS s ON (length(name) + spy()) FROM shortcode._settings"),
    ]:
        with superuser.transaction(force_rollback=True):
            run_as(superuser, role, SPY.format(role) + REFERRING + setup)
            calls.clear()
            superuser.execute(REMOVAL)
            assert "spied" in calls, setup


def test_a_roles_code_cannot_get_out_or_leave_anything_in_the_session(superuser):
    def remove_with_trigger(body):
        setup = f"""
            CREATE TABLE later (n int);
            CREATE CONSTRAINT TRIGGER t AFTER INSERT ON later INITIALLY DEFERRED
              FOR EACH ROW EXECUTE FUNCTION spy_on_rows();
            CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql
              AS $$ BEGIN {body}; RETURN new; END $$;
            CREATE TRIGGER t BEFORE UPDATE ON uses FOR EACH ROW EXECUTE FUNCTION f()"""
        run_as(superuser, READER, SPY.format(READER) + REFERRING + setup)
        superuser.execute(REMOVAL)

    superuser.execute(f"ALTER DEFAULT PRIVILEGES GRANT ALL ON FUNCTIONS TO {READER}")
    for body in [
        "RESET ROLE",
        "CREATE TEMP TABLE pg_class ()",
        "CREATE DOMAIN pg_temp.text AS int",
        "SET CONSTRAINTS ALL DEFERRED; INSERT INTO later VALUES (1)",
        "EXECUTE 'DECLARE c CURSOR WITH HOLD FOR SELECT spy()'",
        "PERFORM pg_temp.run_as_owner('pg_class', 'SELECT 1')",
    ]:
        with raises_sqlstate("42501") as caught, superuser.transaction():
            remove_with_trigger(body)
        assert "uses" in caught.value.diag.context, body

    settings = "SELECT current_setting('search_path'), current_setting('work_mem')"
    before = superuser.execute(settings).fetchone()
    remove_with_trigger("SET search_path = public, pg_catalog; SET work_mem = 77")
    assert superuser.execute(settings).fetchone() == before


def test_it_refuses_to_run_a_roles_code_as_another_owner(superuser):
    """Each case starts with the superuser's tables, and then lets the ordinary role in."""
    give_keys = f"ALTER TABLE keys OWNER TO {READER}; SET ROLE {READER}"
    for setup, name in {
        "ALTER TABLE keys ADD CHECK (length(code) > spy())": "function public.spy()",
        "ALTER TABLE keys ADD n spied[]": "type public.spied",
        "CREATE TRIGGER t BEFORE UPDATE ON uses FOR EACH ROW EXECUTE FUNCTION spy_on_rows()": "spy",
        f"""GRANT TRIGGER ON uses TO {READER}; SET ROLE {READER};
            CREATE TRIGGER t BEFORE UPDATE ON uses FOR EACH ROW WHEN (lo_creat(-1) > 0)
              EXECUTE FUNCTION suppress_redundant_updates_trigger()""": "trigger t on table",
        f"{give_keys}; CREATE INDEX ON keys ((length(code) + spy()))": "function public.spy()",
        f"CREATE TABLE kid () INHERITS (keys); ALTER TABLE kid OWNER TO {READER}": "public.kid",
        f"""CREATE TABLE p (code shortcode, n int) PARTITION BY LIST (n);
            CREATE TABLE part PARTITION OF p DEFAULT;
            ALTER TABLE part OWNER TO {READER}""": "table public.part",
        f"""CREATE TABLE lists (codes shortcode[] CHECK (cardinality(codes) > 0));
            SET ROLE {READER};
            CREATE FUNCTION cardinality(text[]) RETURNS int RETURN spy()""": "public.cardinality",
        f"""CREATE FUNCTION on_ddl() RETURNS event_trigger LANGUAGE plpgsql
              AS 'BEGIN PERFORM public.spy(); END';
            ALTER FUNCTION on_ddl OWNER TO {READER};
            CREATE EVENT TRIGGER e ON ddl_command_start EXECUTE FUNCTION on_ddl()""": "trigger e",
    }.items():
        with raises_sqlstate("42501") as caught, superuser.transaction():
            # The spy is harmless while the tables are set up.
            spy = SPY.format(READER).replace("ASSERT", "ASSERT current_query() !~ 'remove' OR")
            run_as(superuser, READER, spy)
            superuser.execute(f"{REFERRING} {setup}; RESET ROLE")
            superuser.execute(REMOVAL)
        assert name in caught.value.diag.message_detail, setup


def test_tables_of_several_owners_need_no_rights_that_their_owners_lack(superuser):
    superuser.execute(
        f"""SELECT insert_link('https://a.example/', 'Sale');
            CREATE TABLE clicks (code shortcode UNIQUE REFERENCES shortcode.links);
            CREATE TABLE visits (code shortcode REFERENCES clicks (code));
            INSERT INTO clicks VALUES ('Sale'); INSERT INTO visits VALUES ('SALE');
            ALTER TABLE clicks OWNER TO {READER};
            REVOKE CREATE ON SCHEMA public FROM {READER}"""
    )
    superuser.execute(REMOVAL)
    assert column(superuser, "TABLE visits") == ["Sale"]
    assert len(foreign_keys(superuser)) == 2
    assert value(superuser, "SELECT count(*) FROM pg_indexes WHERE tablename = 'clicks'") == 2
