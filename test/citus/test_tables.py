"""What a space refuses on Citus, and how it follows a table that Citus takes over or rebuilds."""

import pytest

from fleet import (
    KINDS,
    TENANT,
    TINY,
    assert_holds,
    create_space,
    create_table,
    define,
    define_on,
    insert_link,
    make_batch,
    make_singly,
    resolve,
    take_over,
)
from support import ROOT, column, raises_sqlstate, value
from support.manual import run_block, sql_blocks

each_kind = pytest.mark.parametrize("kind", KINDS)


def make_some(connection, space):
    return make_singly(connection, space, 10) + make_batch(connection, space, 30)


def test_a_new_space_gets_no_triggers_so_its_table_can_be_distributed(connection):
    define(connection, "by_default")
    triggers = "SELECT count(*) FROM pg_trigger WHERE tgrelid = %s::regclass AND NOT tgisinternal"
    for table in "by_default", "shortcode.links":
        assert value(connection, triggers, [table]) == 0
    unprotected = "SELECT count(*) FROM shortcode.problems WHERE problem = 'unprotected'"
    assert value(connection, unprotected) == 0

    take_over(connection, "by_default", "code")
    insert_link(connection, "by_default", "https://example.com/", "menu")
    connection.execute("DELETE FROM by_default")
    assert insert_link(connection, "by_default", "https://example.org/", "menu") == "menu"


@pytest.mark.parametrize("settings", [{"reuse": True}, {"strategy": "hash"}], ids=str)
@pytest.mark.parametrize("made_by_us", [False, True])
def test_reuse_is_refused_on_shards_by_code(connection, settings, made_by_us):
    if made_by_us:
        define(connection, space := f"made_{next(iter(settings))}")
        take_over(connection, space, "code")
    else:
        space = create_space(connection, "code")
    with raises_sqlstate("0A000", "distributed table") as caught:
        define(connection, space, **settings)
    assert "reference table" in caught.value.diag.message_hint
    assert "scope_column" in caught.value.diag.message_hint


@pytest.mark.parametrize("kind", ["tenant", "reference"])
def test_the_hint_for_the_reuse_index_can_be_run(connection, kind):
    space = create_space(connection, kind)
    connection.execute(f"ALTER TABLE {space} DROP reusable")
    with raises_sqlstate("55000") as caught:
        define(connection, space, reuse=True)
    for statement in caught.value.diag.message_hint.removeprefix("Run: ").split("; "):
        connection.execute(statement)
    define(connection, space, reuse=True)
    [(code, url)] = make_singly(connection, space, 1)
    assert insert_link(connection, space, url) == code


def test_a_table_by_tenant_needs_its_scope(connection):
    table = create_table(connection, "tenant")
    take_over(connection, table, "tenant")
    with raises_sqlstate("0A000", "scope_column"):
        define(connection, table, target=table)


def test_an_index_that_holds_only_within_a_shard_is_not_trusted(connection):
    table = create_table(connection, "code")
    connection.execute("SET citus.allow_unsafe_constraints = on")
    take_over(connection, table, "tenant")
    with raises_sqlstate("0A000", "two shards"):
        define(connection, table, target=table)


def test_ignore_case_is_refused_on_shards_by_code(connection):
    with raises_sqlstate("0A000", "only by its scope_column"):
        create_space(connection, "code", code="text", ignore_case=True)


@each_kind
def test_next_code_and_the_guard_are_refused(connection, kind):
    space = create_space(connection, kind)
    with raises_sqlstate("0A000", "HINT: .*[Uu]se insert_link"):
        connection.execute("SELECT shortcode.next_code(%s)", [space])
    with raises_sqlstate("0A000", "HINT: .*[Uu]se insert_link"):
        define(connection, space, guard=True)


def test_a_next_code_default_fails_a_copy_but_not_our_calls(connection):
    space = create_table(connection, "code")
    define_on(connection, space, "code")
    connection.execute(f"ALTER TABLE {space} ALTER code SET DEFAULT shortcode.next_code('{space}')")
    take_over(connection, space, "code")
    with raises_sqlstate("0A000", "next_code"):
        with connection.cursor().copy(f"COPY {space} (url) FROM STDIN") as copy:
            copy.write_row(["https://example.com/"])
    assert_holds(connection, space, make_some(connection, space))


def test_the_guard_must_be_off_to_distribute(connection):
    table = create_table(connection, "code")
    define_on(connection, table, "code", guard=True)
    with raises_sqlstate("XX000", "because it has triggers"):
        take_over(connection, table, "code")
    define(connection, table, guard=False)
    take_over(connection, table, "code")
    assert_holds(connection, table, make_some(connection, table))


def test_a_guard_on_a_table_that_a_foreign_key_hands_to_citus(connection):
    connection.execute("CREATE TABLE tenants (id int PRIMARY KEY)")
    take_over(connection, "tenants", "reference")
    connection.execute("INSERT INTO tenants VALUES (%s)", [TENANT])
    table = create_table(connection, "code")
    define_on(connection, table, "code", guard=True)
    connection.execute(f"ALTER TABLE {table} ADD FOREIGN KEY (tenant) REFERENCES tenants")
    with raises_sqlstate("0A000", '"guard": false'):
        connection.execute(f"INSERT INTO {table} (url) VALUES ('https://example.com/')")
    define(connection, table, guard=False)
    assert_holds(connection, table, make_some(connection, table))


@pytest.mark.parametrize(
    "call",
    [
        "insert_link('https://example.com/')",
        "insert_links(ARRAY['https://example.com/'])",
        "resolve_link('sale')",
        "insert_link('https://example.com/', space => '{space}')",
        "shortcode.import_links(E'url\\nhttps://example.com/')",
        "shortcode.create_space('{space}', '{space}')",
        "shortcode.define_space('links')",
        "* FROM shortcode.status",
        "* FROM shortcode.spaces",
        "* FROM shortcode.problems",
    ],
)
def test_a_worker_says_where_to_call(fleet, connection, call):
    space = create_space(connection, "code")
    with fleet.workers[0].connect() as worker:
        with raises_sqlstate("0A000", "on the coordinator"):
            worker.execute("SELECT " + call.format(space=space))
        assert value(worker, "SELECT count(*) FROM shortcode.links") == 0


def test_a_call_that_citus_sends_to_a_worker(connection):
    space = create_space(connection, "code")
    make_batch(connection, space, 5)
    with raises_sqlstate("0A000", "on the coordinator"):
        connection.execute(f"SELECT resolve_link(code, '{space}') FROM {space}")


def test_local_tables_need_no_statement(connection):
    connection.execute("CREATE EXTENSION pg_stat_statements")

    def count_statements(space, table):
        connection.execute("SELECT pg_stat_statements_reset()")
        [(code, url), *_] = make_some(connection, space)
        assert resolve(connection, space, code) == url
        query = "SELECT count(*) FROM pg_stat_statements WHERE strpos(query, %s) > 0"
        return value(connection, query, [table])

    table = create_table(connection, "code")
    define_on(connection, table, "code")
    assert count_statements(table, f"public.{table}") == 0
    assert count_statements("links", "shortcode.links") == 0
    take_over(connection, table, "code")
    assert count_statements(table, f"public.{table}") > 0


def test_local_tables_keep_next_code_and_the_guard(connection):
    table = create_table(connection, "code")
    define_on(connection, table, "code", guard=True)
    for code in ["NULL", f"shortcode.next_code('{table}')"]:
        insert = f"INSERT INTO {table} (code, url) VALUES ({code}, 'https://example.com/')"
        made = value(connection, f"{insert} RETURNING code")
        assert resolve(connection, table, made) == "https://example.com/"


@each_kind
def test_a_table_that_is_taken_over_after_its_space_was_cached(fleet, connection, kind):
    table = create_table(connection, kind)
    define_on(connection, table, kind, **TINY)
    links = make_some(connection, table)
    with fleet.coordinator.connect() as other:
        take_over(other, table, kind)
        links += make_some(connection, table)
        assert_holds(connection, table, links)
        assert resolve(connection, table, links[-1][0]) == links[-1][1]
        other.execute("SELECT undistribute_table(%s)", [table])
    assert_holds(connection, table, links + make_some(connection, table))


@pytest.mark.parametrize("kind", ["code", "tenant"])
@pytest.mark.parametrize("space_first", [True, False])
def test_alter_distributed_table(fleet, connection, kind, space_first):
    table = create_table(connection, kind)
    steps = [
        lambda: define_on(connection, table, kind, strategy="counter"),
        lambda: take_over(connection, table, kind),
    ]
    for step in steps if space_first else reversed(steps):
        step()
    links = make_some(connection, table)
    issued = "SELECT issued FROM shortcode.status WHERE name = %s"
    before = value(connection, issued, [table])
    with fleet.coordinator.connect() as other:
        other.execute("SELECT alter_distributed_table(%s, shard_count => 3)", [table])
    assert value(connection, issued, [table]) == before
    assert_holds(connection, table, links + make_some(connection, table))


def test_the_manuals_repair_after_a_rebuild_has_renumbered_the_columns(connection):
    connection.execute("CREATE TABLE spread_links (gone int, code shortcode PRIMARY KEY, url text)")
    connection.execute("ALTER TABLE spread_links DROP gone")
    take_over(connection, "spread_links", "code")
    define_on(connection, "spread_links", "code")
    links = make_some(connection, "spread_links")
    [repair] = [block for block in sql_blocks(ROOT / "docs/operations.md") if "OWNED BY" in block]
    run_block(connection, repair)
    assert_holds(connection, "spread_links", links + make_some(connection, "spread_links"))
    assert resolve(connection, "spread_links", links[0][0]) == links[0][1]


def test_the_built_in_space_is_not_replaced_while_citus_holds_its_rows(connection):
    table = create_table(connection, "code")
    with connection.transaction(force_rollback=True):
        connection.execute("TRUNCATE shortcode.links")
        take_over(connection, "shortcode.links", "reference")
        assert_holds(connection, "shortcode.links", make_some(connection, "links"))
        with raises_sqlstate("55000", "undistribute_table"), connection.transaction():
            define(connection, "links", target=table)


@each_kind
def test_a_migration_can_be_run_in_one_transaction_and_again(fleet, connection, kind):
    table = create_table(connection, kind)
    connection.execute(f"CREATE TABLE {table}_model (LIKE {table} INCLUDING ALL)")
    for _ in range(2):
        connection.execute(f"DROP TABLE {table}")
        with connection.transaction():
            connection.execute(f"CREATE TABLE {table} (LIKE {table}_model INCLUDING ALL)")
            take_over(connection, table, kind)
            define_on(connection, table, kind)
            links = make_some(connection, table)
        assert_holds(connection, table, links)
    connection.execute("SELECT shortcode.drop_space(%s)", [table])
    with fleet.workers[0].connect() as worker:
        query = "SELECT relname FROM pg_class WHERE relkind = 'S' AND relname ~ %s"
        assert column(worker, query, [f"^{table}_"]) == []


@each_kind
def test_a_space_can_be_defined_after_the_transaction_has_read_every_shard(connection, kind):
    table = create_table(connection, kind)
    take_over(connection, table, kind)
    with connection.transaction():
        assert value(connection, f"SELECT count(*) FROM {table}") == 0
        define_on(connection, table, kind)
    assert_holds(connection, table, make_some(connection, table))


def test_an_owner_who_is_no_superuser(fleet, connection):
    connection.execute("CREATE ROLE migrator LOGIN; GRANT CREATE ON SCHEMA public TO migrator")
    with fleet.coordinator.connect("migrator") as owner:
        space = create_space(owner, "code")
        links = make_some(owner, space)
        owner.execute("SELECT alter_distributed_table(%s, shard_count => 3)", [space])
        assert_holds(owner, space, links + make_some(owner, space))


def test_a_table_that_is_partitioned_too(connection):
    connection.execute(
        """CREATE TABLE parted (code shortcode PRIMARY KEY, url text) PARTITION BY HASH (code);
           CREATE TABLE parted_a PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);
           CREATE TABLE parted_b PARTITION OF parted FOR VALUES WITH (MODULUS 2, REMAINDER 1)"""
    )
    take_over(connection, "parted", "code")
    define_on(connection, "parted", "code", **TINY)
    links = make_some(connection, "parted") + make_singly(connection, "parted", 60)
    assert_holds(connection, "parted", links)
    assert resolve(connection, "parted", links[0][0]) == links[0][1]
