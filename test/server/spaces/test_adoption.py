"""Which claims are adopted. A claim is a sequence's comment, with no row in the registry.

test/lifecycle/test_schema_dumps.py starts from real dumps.
"""

import json

import pytest
from psycopg import sql

from scenes import NO_WORDS, URL, begin, create_space, insert_link, resolve_link, start_unhurried
from support import column, raises_sqlstate, value


def add_table(connection, table, kind=""):
    connection.execute(
        f"""CREATE {kind} TABLE {table} (code shortcode PRIMARY KEY, url text);
            CREATE {kind} SEQUENCE {table}_seq OWNED BY {table}.code"""
    )


def comment(connection, table, text):
    connection.execute(sql.SQL(f"COMMENT ON SEQUENCE {table}_seq IS {{}}").format(text))


def claim(connection, table, name="s", kind="", **settings):
    add_table(connection, table, kind)
    comment(connection, table, f"shortcode space {json.dumps({name: settings})}")


def count(connection, table):
    return value(connection, f"SELECT count(*) FROM {table}")


def listed(connection):
    names = column(connection, "SELECT name FROM shortcode.spaces ORDER BY 1")
    assert column(connection, "SELECT name FROM shortcode.status ORDER BY 1") == names
    return names


def warnings_of(connection):
    warnings = []
    connection.add_notice_handler(lambda notice: warnings.append(notice.severity_nonlocalized))
    return warnings


@pytest.fixture(scope="module")
def roles(cluster):
    with cluster.connect() as connection:
        connection.execute("CREATE ROLE keeper; CREATE ROLE tenant; CREATE ROLE deputy")
        connection.execute("GRANT keeper TO deputy")


def test_a_registered_space_wins(connection, first):
    create_space(connection)
    claim(connection, "rival")
    claim(connection, "other_rival")
    insert_link(first)
    assert count(connection, "s") == 1


def test_a_registered_built_in_space_wins(connection, first):
    connection.execute("SELECT shortcode.alter_space('links', min_length => 7)")
    claim(connection, "rival", "links")
    insert_link(first, space="links")
    assert count(connection, "shortcode.links") == 1


def test_links_is_not_adopted_while_the_built_in_table_has_rows(connection, first):
    code = insert_link(connection, space="links")
    claim(connection, "rival", "links")
    warnings = warnings_of(first)
    assert resolve_link(first, code, "links") == URL
    insert_link(first, space="links")
    assert count(connection, "shortcode.links") == 2
    assert "WARNING" in warnings


@pytest.mark.parametrize(
    "owner, is_adopted", [("keeper", True), ("deputy", True), ("postgres", True), ("tenant", False)]
)
def test_links_needs_the_rights_of_the_built_in_tables_owner(
    roles, database, connection, first, owner, is_adopted
):
    connection.execute(f"ALTER DATABASE {database.name} OWNER TO keeper")
    claim(connection, "rival", "links")
    connection.execute(f"ALTER TABLE rival OWNER TO {owner}")
    warnings = warnings_of(first)

    insert_link(first, space="links")

    assert count(connection, "rival" if is_adopted else "shortcode.links") == 1
    assert ("WARNING" in warnings) != is_adopted


def test_claims_without_those_rights_cannot_stop_links(roles, connection, first):
    for table in "rival", "other_rival":
        claim(connection, table, "links")
        connection.execute(f"ALTER TABLE {table} OWNER TO tenant")
    claim(connection, "broken", "links", min_length="six")
    connection.execute("ALTER TABLE broken OWNER TO tenant")
    claim(connection, "rightful", "links")
    insert_link(first, space="links")
    assert count(connection, "rightful") == 1


def test_temporary_objects_never_count(connection, first):
    claim(connection, "passing", kind="TEMPORARY")
    claim(connection, "passing_links", "links", kind="TEMPORARY")
    for client in connection, first:
        with raises_sqlstate("42704"):
            insert_link(client)
        insert_link(client, space="links")
    assert count(connection, "shortcode.links") == 2
    claim(connection, "lasting")
    insert_link(connection)
    assert count(connection, "lasting") == 1


@pytest.mark.parametrize("name", ["s", "links"])
def test_two_claims(connection, first, name):
    claim(connection, "one", name)
    claim(connection, "other", name)
    for call in insert_link, resolve_link:
        with raises_sqlstate("55000") as caught:
            call(first, URL, space=name)
        assert "one" in str(caught.value) and "other" in str(caught.value)
    assert "s" not in listed(first)

    comment(connection, "one", None)
    insert_link(first, space=name)
    assert count(connection, "other") == 1


def test_comments_that_are_no_claims_do_no_harm(connection, first):
    texts = ["mine", "shortcode space", "shortcode space {", "shortcode space [1]"]
    texts += ['shortcode space "s"', "shortcode space " + "[" * 100_000]
    texts += ['shortcode space {"t": 1}', r'shortcode space {"\u0000": {}}']
    for number, text in enumerate(texts):
        add_table(connection, f"t{number}")
        comment(connection, f"t{number}", text)
    claim(connection, "unowned")
    connection.execute("ALTER SEQUENCE unowned_seq OWNED BY NONE")
    claim(connection, "fine")

    insert_link(first)
    insert_link(first, space="links")

    assert count(connection, "fine") == 1
    assert listed(first) == ["links", "s"]


@pytest.mark.parametrize(
    "settings",
    [
        {"min_length": 0},
        {"min_length": "six"},
        {"max_fill": 0},
        {"strategy": "counter", "nodes": 0},
        {"strategy": "lottery"},
        {"alphabet": "symbols:a"},
        {"key": "\\x00"},
    ],
    ids=json.dumps,
)
def test_a_claim_gets_the_checks_of_define_space(connection, first, settings):
    claim(connection, "broken", **settings)
    with raises_sqlstate("22023"):
        insert_link(first)
    assert listed(first) == ["links"]


def test_a_claim_is_for_its_own_table_alone(connection, first):
    add_table(connection, "victim")
    claim(connection, "rival", target="victim")
    with raises_sqlstate("22023"):
        insert_link(first)


def test_a_dropped_claim_frees_the_name(connection, first):
    claim(connection, "gone")
    claim(connection, "gone_links", "links")
    insert_link(first)
    insert_link(first, space="links")
    connection.execute("SELECT shortcode.drop_space('s'), shortcode.drop_space('links')")
    with raises_sqlstate("42704"):
        insert_link(first)
    insert_link(first, space="links")
    assert count(connection, "shortcode.links") == 1


@pytest.mark.parametrize("ending", ["COMMIT", "ROLLBACK"])
def test_a_second_writer_uses_the_key_that_lasts(connection, first, second, ending):
    # Under a random key, any number could spell a blocked word and be skipped.
    claim(connection, "s", strategy="scrambled", **NO_WORDS)
    begin(first)
    insert_link(first)
    waiting = start_unhurried(connection, insert_link, second)
    first.execute(ending)

    query = "SELECT shortcode.unscramble(%s, key) FROM shortcode._settings WHERE name = 's'"
    assert value(connection, query, [waiting.result()]) == 1


def test_a_first_write_during_a_change_of_settings(connection, first, second):
    claim(connection, "s", strategy="pool")
    begin(first)
    first.execute("SELECT shortcode.alter_space('s', min_length => 9)")
    waiting = start_unhurried(connection, insert_link, second)
    first.execute("COMMIT")
    waiting.result()

    assert len(insert_link(second)) == 9


def test_first_writes_to_two_spaces_in_opposite_orders(connection, first, second):
    for name in "a", "b":
        claim(connection, name, name, strategy="scrambled")

    def write(client, names):
        for name in names:
            insert_link(client, space=name)
        client.execute("COMMIT")

    begin(first)
    insert_link(first, space="a")
    begin(second)
    waiting = start_unhurried(connection, write, second, "ba")
    write(first, "b")
    waiting.result()

    assert count(connection, "a") == count(connection, "b") == 2


def test_a_first_write_while_the_guard_is_turned_on(connection, first, second):
    claim(connection, "s", strategy="pool")
    begin(first)
    first.execute("SELECT shortcode.define_space('s')")
    waiting = start_unhurried(connection, insert_link, second)
    first.execute("""SELECT shortcode.define_space('s', '{"guard": true}'); COMMIT""")

    assert resolve_link(connection, waiting.result()) == URL


def test_create_space_does_not_restart_a_counter_that_is_in_use(connection):
    claim(connection, "s", strategy="counter")
    connection.execute("SELECT shortcode.lease('s', 1)")
    with raises_sqlstate("42710"):
        create_space(connection, target="s", strategy="counter")
