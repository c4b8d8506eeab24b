"""import_links with each strategy and each kind of table."""

import pytest

from exports import (
    A,
    B,
    C,
    file_of,
    import_links,
    make_space,
    outcomes,
)
from scenes import (
    TABLES,
    assert_stored,
    create_space,
    define_space,
    insert_link,
    insert_links,
    make_urls,
    refill,
    resolve_link,
    resync,
    tiny,
)
from support import column, raises_sqlstate, value


STRATEGIES = ["random", "hash", "counter", "scrambled", "pool", "snowflake"]
MIXED = file_of([("a", A), ("bad", "junk"), ("b", B), ("x", A), ("X", B), ("a", A)])
MIXED_OUTCOMES = ["inserted", "22023", "inserted", "23505", "23505", "exists"]


def progress(connection):
    return value(connection, "SELECT to_jsonb(t) FROM shortcode.status AS t WHERE name = 's'")


def assert_needs_no_resync(connection):
    before = progress(connection)
    resync(connection)
    assert progress(connection) == before


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_moving_a_space_needs_no_resync(connection, strategy):
    settings = {"strategy": strategy}
    if strategy == "scrambled":
        settings["key"] = bytes(16)
    if strategy in ["random", "hash", "pool"]:
        settings["min_length"] = 2
    create_space(connection, "old", **settings)
    create_space(connection, **settings)
    urls = make_urls(400)
    links = list(zip(insert_links(connection, urls, "old"), urls))
    untouched = progress(connection)

    import_links(connection, file_of(links), dry_run=True)
    assert progress(connection) == untouched
    assert_stored(connection, [])

    for status in ["inserted", "exists"]:
        assert outcomes(import_links(connection, file_of(links))) == [status] * len(links)
        assert_needs_no_resync(connection)
    assert_stored(connection, [*links, (insert_link(connection, A), A)])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_file_of_urls(connection, strategy):
    create_space(connection, strategy=strategy)

    report = import_links(connection, f"url\n{A}\njunk\n{B}\n")

    assert outcomes(report) == ["inserted", "22023", "inserted"]
    assert_stored(connection, [(report[0].code, A), (report[2].code, B)])


def test_the_pool_does_not_hand_out_an_imported_code(connection):
    create_space(connection, strategy="pool", **tiny(1))
    refill(connection, 2)
    import_links(connection, file_of([("a", A)]))
    assert column(connection, "SELECT shortcode.lease('s', 1)") == ["b"]


def test_a_full_space_stops_the_call(connection):
    create_space(connection, **{**tiny(1), "max_attempts": 20})
    with raises_sqlstate("2200H"):
        import_links(connection, f"url\n{A}\n{B}\n{C}\n")


def test_reuse_serves_bare_urls_and_never_replaces_a_code(connection):
    create_space(connection, reuse=True)
    code = insert_link(connection, A)

    bare = import_links(connection, f"url\n{A}\n{B}\n{B}\n")
    named = import_links(connection, file_of([("a", A), ("b", A)]))

    assert outcomes(bare + named) == ["reused", "inserted", "reused", "inserted", "inserted"]
    assert [row.code for row in bare] == [code, bare[1].code, bare[1].code]
    assert_stored(connection, [(code, A), (bare[1].code, B), ("a", A), ("b", A)])


@pytest.mark.parametrize("table", TABLES)
def test_each_kind_of_table(connection, table):
    connection.execute(TABLES[table])
    create_space(connection, target="s")

    assert outcomes(import_links(connection, MIXED, dry_run=True)) == MIXED_OUTCOMES
    assert_stored(connection, [])
    assert outcomes(import_links(connection, MIXED)) == MIXED_OUTCOMES
    assert_stored(connection, [("a", A), ("b", B)])


def test_the_default_space(connection):
    query = "SELECT status FROM shortcode.import_links(%s)"
    assert column(connection, query, [file_of([("a", A)])]) == ["inserted"]
    assert resolve_link(connection, "a", "links") == A


def test_a_scope_with_no_partition_is_refused_alone(connection):
    connection.execute(
        """CREATE TABLE s (site int, code text, url text, PRIMARY KEY (site, code))
             PARTITION BY LIST (site);
           CREATE TABLE s1 PARTITION OF s FOR VALUES IN (1);
           CREATE TABLE s2 PARTITION OF s FOR VALUES IN (2)"""
    )
    define_space(connection, target="s", scope_column="site")
    rows = [
        ("a", A, "1"),
        ("a", B, "2"),
        ("a", C, "3"),
        ("a", C, "x"),
        ("b", A, "1"),
        ("b", B, "01"),
    ]

    report = import_links(connection, file_of(rows, "code,url,site"), {"site": "site"})

    assert outcomes(report) == ["inserted", "inserted", "23514", "22P02", "23505", "23505"]
    assert column(connection, "SELECT url FROM s ORDER BY site") == [A, B]


def test_a_code_too_long_for_its_column(connection):
    connection.execute("CREATE TABLE s (code varchar(8) PRIMARY KEY, url text)")
    define_space(connection, target="s")

    report = import_links(connection, file_of([("12345678", A), ("123456789", B), ("x" * 300, C)]))

    assert outcomes(report) == ["inserted", "22001", "22001"]
    assert_stored(connection, [("12345678", A)])


def test_a_url_that_is_too_long_is_refused_alone(connection):
    make_space(connection)
    report = import_links(connection, file_of([("a", A + "a" * 70_000), ("b", B)]))
    assert [row.status for row in report] == ["refused", "inserted"]


def add_trigger(connection, timing, body):
    connection.execute(
        f"""CREATE FUNCTION {timing}() RETURNS trigger LANGUAGE plpgsql
              AS $$ BEGIN {body}; RETURN NEW; END $$;
            CREATE TRIGGER {timing} {timing} INSERT ON s FOR EACH ROW EXECUTE FUNCTION {timing}()"""
    )


def test_a_triggers_work_is_kept_once_for_each_stored_row(connection):
    make_space(connection, "shortcode", "CHECK (code <> 'c')")
    connection.execute("CREATE TABLE audit (code text)")
    add_trigger(connection, "after", "INSERT INTO audit VALUES (NEW.code)")
    text = MIXED + f"c,{C}\nfaq,{A}\nfaq/,{B}\n"

    import_links(connection, text, dry_run=True)
    import_links(connection, text)

    assert column(connection, "SELECT code FROM audit ORDER BY code") == ["a", "b"]


@pytest.mark.parametrize("timing", ["before", "after"])
@pytest.mark.parametrize("sqlstate", ["23514", "22000", "P0001", "42501", "57014"])
def test_only_a_rows_own_fault_is_skipped(connection, timing, sqlstate):
    make_space(connection)
    add_trigger(connection, timing, f"IF NEW.code = 'a' THEN RAISE SQLSTATE '{sqlstate}'; END IF")
    text = file_of([("a", A), ("b", B)])

    if sqlstate.startswith("2"):
        assert outcomes(import_links(connection, text)) == [sqlstate, "inserted"]
        assert_stored(connection, [("b", B)])
    else:
        with raises_sqlstate(sqlstate):
            import_links(connection, text)


def test_the_guard_lets_live_links_in_and_stays_on(connection):
    make_space(connection, guard=True, reserved=["admin"])
    add_trigger(connection, "before", "NULL")

    report = import_links(connection, file_of([("admin", A), ("v1.2", B)]))

    assert outcomes(report) == ["inserted"] * 2
    with raises_sqlstate("22P02"):
        connection.execute("INSERT INTO s VALUES ('v1.3', %s)", [C])


def become(connection, rights):
    connection.execute(f"CREATE ROLE mover; GRANT {rights} ON s TO mover; SET LOCAL ROLE mover")


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_select_and_insert_are_enough(connection, strategy):
    create_space(connection, strategy=strategy)
    become(connection, "SELECT, INSERT")
    assert outcomes(import_links(connection, MIXED)) == MIXED_OUTCOMES


@pytest.mark.parametrize("dry_run", [False, True])
def test_a_missing_right_stops_the_call(connection, dry_run):
    make_space(connection)
    become(connection, "SELECT")
    with raises_sqlstate("42501"):
        import_links(connection, MIXED, dry_run=dry_run)


def test_row_security_hides_where_a_taken_code_leads(connection):
    make_space(connection, more="owner name DEFAULT current_user")
    insert_link(connection, A, "a")
    insert_link(connection, C, "c")
    connection.execute(
        """ALTER TABLE s ENABLE ROW LEVEL SECURITY;
           CREATE POLICY own ON s USING (owner = current_user)"""
    )
    become(connection, "SELECT, INSERT")

    report = import_links(connection, file_of([("a", A), ("b", B), ("c", B)]))

    assert outcomes(report) == ["23505", "inserted", "23505"]
    assert C not in report[2].message
    with raises_sqlstate("42501"):
        import_links(connection, f"code,url,by\nd,{A},other\n", {"by": "owner"})
