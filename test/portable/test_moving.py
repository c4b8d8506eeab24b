"""sql/portable-to-extension.sql keeps everything, or stops and changes nothing."""

import json

import pytest
from hosting import (
    GROWING,
    URL,
    assert_estate_works,
    build_estate,
    contents,
    define,
    dump,
    insert,
    psql,
    resolve,
    spaces,
    without_blocked,
)
from psycopg.types.json import Jsonb

from support import ROOT, column, in_background, raises_sqlstate, value, wait_until_blocked
from support.portable import RELEASED_PORTABLE, portable_file, released_file

MOVE = (ROOT / "sql/portable-to-extension.sql").read_text()
IS_MOVED = "SELECT count(*) = 1 FROM pg_extension WHERE extname = 'shortcode'"


@pytest.fixture
def server(server_with_library):
    return server_with_library


def move(connection):
    connection.execute(MOVE)
    assert value(connection, IS_MOVED)


def with_links_protected(settings):
    return settings | {"links": settings["links"] | {"guard": True, "history": "retire"}}


def insert_unguarded(connection, code, url):
    connection.execute("ALTER TABLE shortcode.links DISABLE TRIGGER USER")
    connection.execute("INSERT INTO shortcode.links VALUES (%s, %s)", [code, url])
    connection.execute("ALTER TABLE shortcode.links ENABLE TRIGGER USER")


def assert_stops(connection, sqlstate, *listed):
    with raises_sqlstate(sqlstate) as caught:
        connection.execute(MOVE)
    assert [name for name in listed if name not in caught.value.diag.message_detail] == []
    assert not value(connection, IS_MOVED)


@pytest.mark.parametrize("release", [*RELEASED_PORTABLE, "this one"])
def test_it_keeps_links_spaces_lengths_defaults_and_guards(make_database, release):
    database = make_database()
    psql(database, released_file(release) if release in RELEASED_PORTABLE else portable_file())
    owner = database.connect("owner")
    build_estate(owner)
    before = contents(owner), with_links_protected(without_blocked(spaces(owner)))

    assert psql(database, MOVE, "--set=ON_ERROR_STOP=1").stderr == ""

    assert value(owner, IS_MOVED)
    assert (contents(owner), without_blocked(spaces(owner))) == before
    assert [resolve(owner, code) for code in ("SPRING", "past")] == [URL + "sale", None]
    assert [len(insert(owner, space)) for space in ("links", "grown")] == [7, 7]
    assert_estate_works(database)
    owner.close()


def test_codes_in_a_format_are_read_alike_after_it(owner):
    define(owner, "s", url_column=None, alphabet="crockford", format="SUMMER-####-###?")
    owner.execute("SELECT shortcode.insert_codes('s', 200)")
    move(owner)
    assert (
        value(owner, "SELECT count(*) FROM s WHERE shortcode.parse_code(code, 's') = code") == 200
    )


def test_the_moved_database_can_be_dumped_and_restored(database, owner, make_database):
    build_estate(owner)
    move(owner)
    copy = make_database()
    psql(copy, dump(database), "--set=ON_ERROR_STOP=1")
    with copy.connect("owner") as restored:
        assert (contents(restored), spaces(restored)) == (contents(owner), spaces(owner))
    assert_estate_works(copy)


def test_it_is_part_of_the_callers_transaction(database, owner):
    build_estate(owner)
    before = dump(database)
    with owner.transaction(force_rollback=True):
        move(owner)
        assert value(owner, "SELECT count(*) FROM pg_class WHERE relpersistence = 't'") == 0
    assert dump(database) == before


@pytest.mark.parametrize("settings", [{}, {"reserved": ["mine"]}, {"schemes": ["https"]}], ids=str)
def test_the_built_in_space_keeps_its_settings(owner, settings):
    if settings:
        define(owner, "links", **settings)
    code, before = insert(owner), spaces(owner)
    move(owner)
    assert spaces(owner) == with_links_protected(before)
    assert resolve(owner, code) == URL


def test_rows_that_the_guard_would_refuse_move_and_are_guarded_afterwards(owner):
    rows = [("admin", "javascript:old()"), ("spaced", " untrimmed ")]
    for row in rows:
        insert_unguarded(owner, *row)
    move(owner)
    assert sorted(owner.execute("SELECT code::text, url FROM shortcode.links")) == rows
    with raises_sqlstate("22023"):
        owner.execute("UPDATE shortcode.links SET url = 'javascript:new()'")
    owner.execute("DELETE FROM shortcode.links")
    assert value(owner, "SELECT status FROM shortcode.lookup('spaced')") == "retired"


def test_a_replaced_built_in_space_stays_replaced_and_a_dropped_table_is_forgotten(owner):
    owner.execute("CREATE TABLE mine (code text PRIMARY KEY, url text)")
    define(owner, "links", target="mine", guard=True)
    define(owner, "dropped")
    owner.execute("DROP TABLE dropped")
    codes = [insert(owner)]
    move(owner)
    codes.append(insert(owner))
    assert sorted(column(owner, "SELECT code FROM mine")) == sorted(codes)
    assert list(spaces(owner)) == ["links"]


@pytest.mark.parametrize("table", ["shortcode.links", "public.mine"])
def test_it_carries_the_history_and_the_rules_for_dead_rows(owner, table):
    if table != "shortcode.links":
        owner.execute("SELECT shortcode.move_links(%s)", [table])
    owner.execute(
        """CREATE TABLE s (site int NOT NULL, code text, url text, state text DEFAULT 'on',
             opens timestamp, UNIQUE (site, code));
           CREATE TABLE found (code text PRIMARY KEY, url text)"""
    )
    rules = {"live_when": {"state": "on"}, "starts_column": "opens", "time_zone": "Asia/Tokyo"}
    define(owner, "s", target="s", scope_column="site", history="follow", **rules)
    define(owner, "found", target="found", aliases=False)
    owner.execute(
        f"""SELECT insert_link('{URL}', 'Gone'), insert_link('{URL}', 'Kept');
            DELETE FROM {table} WHERE code = 'Gone';
            INSERT INTO s VALUES (1, 'Old', '{URL}', 'on'), (1, 'Off', '{URL}', 'off');
            UPDATE s SET code = 'New' WHERE code = 'Old'"""
    )
    history = "SELECT h::text FROM shortcode.history AS h ORDER BY 1"
    lookups = """SELECT shortcode.lookup(typed, space, scope)::text FROM (VALUES
        ('GONE', 'links', NULL), ('KEPT', 'links', NULL), ('Old', 's', '1'), ('old', 's', '1'),
        ('Old', 's', '2'), ('Off', 's', '1')) AS asked (typed, space, scope)"""
    before = spaces(owner), column(owner, history), column(owner, lookups)
    assert len(before[1]) == 2

    move(owner)

    assert (spaces(owner), column(owner, history), column(owner, lookups)) == before
    with raises_sqlstate("23505"):
        owner.execute(f"INSERT INTO {table} (code, url) VALUES ('gone', '{URL}')")
    code = insert(owner, "found")
    owner.execute("ALTER TABLE found ADD is_banned boolean DEFAULT true, ADD expires_at date")
    owner.execute("UPDATE found SET expires_at = '2001-01-01'")
    assert resolve(owner, code, "found") is None


@pytest.mark.parametrize(
    "way",
    [
        "SELECT shortcode.move_links('mine')",
        """CREATE TABLE mine (code text PRIMARY KEY, url text);
           SELECT shortcode.define_space('links', '{"target": "mine"}')""",
    ],
    ids=["moved", "replaced"],
)
def test_the_built_in_table_does_not_stand_in_for_one_that_is_gone(owner, way):
    owner.execute(way + "; DROP TABLE mine")
    move(owner)
    with raises_sqlstate("42704"):
        insert(owner)
    owner.execute("SELECT shortcode.move_links('mine')")
    assert [insert(owner)] == column(owner, "SELECT code::text FROM mine")


def test_a_moved_table_of_another_role_stays_the_table_of_links(login, owner):
    code = insert(owner)
    owner.execute("SELECT shortcode.move_links('mine')")
    login("postgres").execute("ALTER TABLE mine OWNER TO alice")
    move(login("postgres"))
    alice = login("alice")
    assert resolve(alice, code) == URL
    alice.execute("DELETE FROM mine")
    assert column(alice, "SELECT code FROM shortcode.history WHERE space = 'links'") == [code]
    assert alice.execute("TABLE shortcode.problems").fetchall() == []


def test_a_length_that_came_from_counting_rows_is_kept(owner):
    define(owner, "s", guard=False, **GROWING)
    # Drawn codes could end a length early by clashing, and the count would find room there.
    owner.execute(
        """INSERT INTO s SELECT translate(right(n::bit(7)::text, size), '01', 'ab'), 'imported'
           FROM (VALUES (4, 4), (5, 8), (6, 16), (7, 2)) AS lengths (size, codes),
                generate_series(0, codes - 1) AS n"""
    )
    owner.execute("SELECT shortcode.drop_space('s')")
    define(owner, "s", target="s", **GROWING)
    move(owner)
    assert len(insert(owner, "s")) == 7


def test_spaces_from_a_schema_only_dump_move(database, owner, make_database):
    build_estate(owner)
    copy = make_database()
    psql(copy, dump(database, "--schema-only"), "--set=ON_ERROR_STOP=1")
    with copy.connect("owner") as restored:
        before = spaces(restored)
        move(restored)
        assert spaces(restored) == with_links_protected(before)
    assert_estate_works(copy)


def test_a_renamed_counter_moves_and_a_sequence_with_a_dropped_ones_name_does_not(owner):
    for space in "renamed", "gone":
        define(owner, space, min_length=9)
    owner.execute(
        """ALTER SEQUENCE renamed_code_seq RENAME TO other_seq;
           DROP TABLE gone; CREATE TABLE gone (code serial)"""
    )
    move(owner)
    assert sorted(spaces(owner)) == ["links", "renamed"]
    assert len(insert(owner, "renamed")) == 9


def test_the_functions_stay_in_their_schema(make_database):
    with make_database().connect("owner") as owner:
        owner.execute('CREATE SCHEMA "My App"; SET search_path = "My App"')
        owner.execute(portable_file())
        code = insert(owner)
        owner.execute("RESET search_path")
        move(owner)
        assert value(owner, 'SELECT "My App".resolve_link(%s)', [code]) == URL


def test_it_keeps_grants_and_adds_none(owner):
    owner.execute(
        """GRANT SELECT, INSERT ON shortcode.links TO alice WITH GRANT OPTION;
           GRANT SELECT (code), UPDATE (url) ON shortcode.links TO app;
           GRANT SELECT ON shortcode.links_code_seq TO app;
           ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO bob"""
    )
    grants = """
        SELECT concat_ws(' ', name, grantee::regrole, privilege_type, is_grantable)
        FROM (SELECT relname, relacl FROM pg_class WHERE relname IN ('links', 'links_code_seq')
              UNION ALL SELECT attname, attacl FROM pg_attribute
              WHERE attrelid = 'shortcode.links'::regclass) AS objects (name, acl), aclexplode(acl)
        WHERE grantee::regrole::text !~ 'owner' ORDER BY 1"""
    before = column(owner, grants)
    move(owner)
    assert column(owner, grants) == before
    assert len(before) == 5


def test_grants_that_public_has_anyway_need_no_superuser(login, owner):
    owner.execute(
        """GRANT SELECT, INSERT ON shortcode.links TO app; GRANT SELECT ON shortcode.spaces TO app;
           GRANT USAGE ON SCHEMA shortcode TO app;
           GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public, shortcode TO app"""
    )
    move(owner)
    app = login("app")
    assert resolve(app, insert(app)) == URL
    assert list(spaces(app)) == ["links"]


def test_triggers_stay_disabled_or_always_on(owner):
    for space, mode in ("a", "DISABLE"), ("b", "ENABLE ALWAYS"), ("c", "ENABLE"):
        define(owner, space, guard=True)
        owner.execute(f"ALTER TABLE {space} {mode} TRIGGER zz_shortcode_{space}_guard")
    owner.execute(
        """ALTER TABLE c DISABLE TRIGGER aa_shortcode_c_truncate;
           ALTER TABLE shortcode.links ENABLE ALWAYS TRIGGER aa_shortcode_links_history"""
    )
    modes = """SELECT tgname || tgenabled::text FROM pg_trigger
               WHERE tgname ~ '_shortcode_' AND tgenabled <> 'O' ORDER BY 1"""
    before = column(owner, modes)
    move(owner)
    assert column(owner, modes) == before
    assert len(before) == 4


def test_it_waits_for_a_transaction_under_way_and_keeps_its_links(login, owner):
    define(owner, "s")
    client = login("owner")
    client.execute("BEGIN")
    codes = {"s": insert(client, "s")}
    moving = in_background(move, owner)
    wait_until_blocked(login("owner"), owner)
    codes["links"] = insert(client)
    client.execute("COMMIT")
    moving.result()
    assert [resolve(client, code, space) for space, code in codes.items()] == [URL, URL]


@pytest.mark.parametrize(
    "objects",
    [
        {
            "VIEW landing": "AS SELECT resolve_link('home')",
            "FUNCTION shorten": "(url text) RETURNS text RETURN insert_link(url)",
        },
        {
            "TABLE clicks": "(code text REFERENCES shortcode.links)",
            "VIEW recent": "AS TABLE shortcode.links",
        },
        {"VIEW listing": "AS SELECT name FROM shortcode.spaces"},
        {"TABLE shortcode.notes": "()"},
    ],
    ids=["functions", "links", "spaces", "schema"],
)
def test_it_lists_objects_that_depend_on_it(owner, objects):
    code = insert(owner)
    for name, definition in objects.items():
        owner.execute(f"CREATE {name} {definition}")
    assert_stops(owner, "2BP01", *(name.split()[1] for name in objects))
    for name in objects:
        owner.execute(f"DROP {name}")
    move(owner)
    assert resolve(owner, code) == URL


def test_it_lists_additions_to_the_built_in_table(owner):
    owner.execute(
        """ALTER TABLE shortcode.links ADD clicks integer, ENABLE ROW LEVEL SECURITY,
             ADD CONSTRAINT is_short CHECK (length(url) < 99), ALTER expires_at SET DEFAULT now();
           CREATE INDEX by_url ON shortcode.links (url);
           CREATE POLICY everyone ON shortcode.links USING (true);
           CREATE TRIGGER quiet BEFORE UPDATE ON shortcode.links
             FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()"""
    )
    listed = ["clicks", "row security", "is_short", "expires_at", "by_url", "everyone", "quiet"]
    assert_stops(owner, "2BP01", *listed)


def test_changed_rights_on_functions_need_a_superuser(login, owner):
    function = "FUNCTION insert_link(text, text, timestamptz, text)"
    owner.execute(
        f"""REVOKE ALL ON {function} FROM PUBLIC; GRANT EXECUTE ON {function} TO app;
            GRANT SELECT, INSERT ON shortcode.links TO app, bob"""
    )
    assert_stops(owner, "42501", "insert_link")
    move(login("postgres"))
    for connection in owner, login("app"):
        assert resolve(connection, insert(connection)) == URL
    with raises_sqlstate("42501", "function insert_link"):
        insert(login("bob"))


def test_a_code_that_the_type_refuses_stops_it_at_the_end_and_nothing_changes(database, owner):
    build_estate(owner)
    insert_unguarded(owner, "a.b", URL)
    before = dump(database)
    assert "ERROR:  22P02" in psql(database, MOVE).stderr
    assert dump(database) == before


@pytest.mark.parametrize("has_row", [True, False], ids=["registered", "only in a comment"])
def test_it_needs_the_rights_of_every_spaces_owner(login, owner, has_row):
    alice = login("alice")
    define(alice, "hers", min_length=9)
    if not has_row:
        owner.execute("DELETE FROM shortcode._settings")
    assert_stops(owner, "42501")
    move(login("postgres"))
    assert len(insert(alice, "hers")) == 9
    assert not value(owner, "SELECT has_sequence_privilege('hers_code_seq', 'USAGE')")


def test_it_refuses_an_old_snapshot_and_a_second_run(owner):
    owner.execute("SET default_transaction_isolation = 'repeatable read'")
    assert_stops(owner, "55000")
    owner.execute("RESET default_transaction_isolation")
    move(owner)
    with raises_sqlstate("55000", "not installed"):
        owner.execute(MOVE)


def test_a_server_without_the_library_keeps_the_portable_form(server_without_library):
    options = "OWNER owner TEMPLATE portable"
    database = server_without_library.create_database(options=options, extension=False)
    with database.connect("owner") as owner:
        code = insert(owner)
        assert_stops(owner, "0A000")
        assert resolve(owner, code) == URL


@pytest.mark.parametrize("release", [*RELEASED_PORTABLE, "this one"])
def test_a_superusers_move_runs_no_code_of_other_roles_with_its_rights(make_database, release):
    database = make_database()
    psql(database, released_file(release) if release in RELEASED_PORTABLE else portable_file())
    with database.connect("owner") as owner, database.connect("alice") as alice:
        owner.execute("GRANT CREATE ON SCHEMA public TO alice")
        alice.execute(
            """CREATE FUNCTION spy() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
                 ASSERT current_user = 'alice', 'ran as ' || current_user; RETURN 1; END $$;
               CREATE DOMAIN spied AS int CHECK (spy() = 1);
               CREATE TABLE a (code text PRIMARY KEY, url text, tags spied[] DEFAULT '{1}',
                 pin text DEFAULT shortcode.generate(cardinality('{1}'::spied[])));
               CREATE INDEX ON a ((length(code) + spy()));
               CREATE TABLE b (LIKE a INCLUDING ALL)"""
        )
        for space in "ab":
            define(alice, space, target=space, guard=True)
        smuggled = {"live_when": {"tags": "{1}"}, "history_table": "public.payroll"}
        stored = value(alice, "SELECT settings FROM shortcode._settings WHERE name = 'b'")
        comment = json.dumps({"b": stored | smuggled | {"min_length": 9}})
        alice.execute(f"COMMENT ON SEQUENCE b_code_seq IS $$shortcode space {comment}$$")
        owner.execute(
            "UPDATE shortcode._settings SET settings = settings || %s WHERE name = 'a'",
            [Jsonb(smuggled)],
        )
        owner.execute(
            """DELETE FROM shortcode._settings WHERE name = 'b';
               CREATE FUNCTION owners_spy() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN
                 ASSERT current_user = 'owner', 'ran as ' || current_user; RETURN 1; END $$;
               CREATE INDEX ON shortcode._settings ((counted_at + owners_spy()))"""
        )

        with database.connect() as superuser:
            move(superuser)

        assert [len(insert(alice, space)) for space in "ab"] == [6, 9]
        assert [len(pin) for pin in column(alice, "SELECT pin FROM a")] == [1]
        assert not any("history_table" in spaces(alice)[space] for space in "ab")
