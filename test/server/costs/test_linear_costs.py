"""A call's memory and work grow no faster than its job. They are counted, not timed."""

import pytest
from psycopg.types.json import Jsonb

from exports import A, B, file_of, import_links, outcomes
from scenes import NO_WORDS, URL, begin, create_space, define_space, insert_link
from support import raises_sqlstate, value

KB = 1024
MB = 1024 * KB
CONTEXT_BYTES = "SELECT sum(total_bytes) FROM pg_backend_memory_contexts"


def create_gauged_space(connection, when="true", keys=0):
    """Makes "s" on a table whose default notes the backend's memory.

    The function claims to be stable, since a volatile default has rows stored one at a time.
    """
    columns = "".join(f", c{i} int" for i in range(keys))
    connection.execute(
        f"""CREATE SEQUENCE calls;
            CREATE FUNCTION memory() RETURNS bigint STABLE LANGUAGE plpgsql
              AS 'BEGIN RETURN ({CONTEXT_BYTES}); END';
            CREATE TABLE s (
              code shortcode PRIMARY KEY, url text CHECK (url LIKE 'https:%'), note text,
              memory bigint DEFAULT CASE WHEN {when} THEN memory() END
              {columns})"""
    )
    create_space(connection, target="s")


def memory_gained(connection, query, parameters):
    before = value(connection, CONTEXT_BYTES)
    connection.execute(query, parameters)
    return value(connection, "SELECT max(memory) FROM s") - before


@pytest.mark.parametrize("keys, discards", [(0, 0), (0, 70), (8, 0)])
def test_rows_that_are_tried_one_by_one_keep_no_plans(connection, keys, discards):
    create_gauged_space(connection, when="nextval('calls') % 100 = 0", keys=keys)
    connection.prepare_threshold = None  # DISCARD ALL would remove the driver's statements
    for _ in range(discards):
        insert_link(connection)
        connection.execute("DISCARD ALL")
    rows = [{"url": URL, **{f"c{i}": 1 for i in range(keys) if n >> i & 1}} for n in range(4000)]
    rows[0]["url"] = "http://example.com/"

    query = "SELECT count(*) FROM shortcode.insert_rows('s', %s, 'skip')"
    gained = memory_gained(connection, query, [Jsonb(rows)])

    assert value(connection, "SELECT count(*) FROM s") == discards + len(rows) - 1
    assert gained < 10 * MB


def test_insert_codes_does_not_hold_a_large_field_for_each_row(connection):
    create_gauged_space(connection)
    fields = {"url": URL, "note": "x" * 100 * KB}

    query = "SELECT count(*) FROM shortcode.insert_codes('s', 1000, %s)"

    assert memory_gained(connection, query, [Jsonb(fields)]) < 12 * MB


@pytest.mark.parametrize("is_adopted", [False, True])
def test_a_connection_holds_little_for_each_space(connection, first, is_adopted):
    names = [f"s{n}" for n in range(11)]
    for name in names:
        create_space(connection, name)
    if is_adopted:
        connection.execute("DELETE FROM shortcode._settings WHERE name <> 'links'")
    held = f"{CONTEXT_BYTES} WHERE name LIKE 'shortcode%'"
    insert_link(first, space=names[0])
    before = value(first, held)

    for name in names[1:]:
        insert_link(first, space=name)

    assert 0 < (value(first, held) - before) / 10 < 40 * KB


def test_far_more_codes_than_a_space_has_are_refused_after_little_work(connection):
    digits = {"alphabet": "symbols:0123456789", "min_length": 3, "max_length": 3, **NO_WORDS}
    create_space(connection, **digits)
    begin(connection)

    with raises_sqlstate("2200H"), connection.transaction():
        connection.execute("SELECT shortcode.insert_codes('s', 50000, %s)", [Jsonb({"url": URL})])

    assert value(connection, "SELECT pg_stat_get_xact_numscans('s_pkey'::regclass)") < 20_000


def create_scoped_space(connection, scope):
    connection.execute(
        f"CREATE TABLE s (code shortcode, url text, site {scope}, PRIMARY KEY (site, code))"
    )
    define_space(connection, target="s", scope_column="site")


def import_with_sites(connection, links):
    return outcomes(import_links(connection, file_of(links, "code,url,site"), {"site": "site"}))


def test_a_repeated_code_is_not_compared_with_its_link_in_every_scope(connection):
    """Each line with an empty site contradicts the first, and takes the scope's default."""
    connection.execute(
        """CREATE SEQUENCE calls;
           CREATE FUNCTION usual_site() RETURNS int STABLE LANGUAGE plpgsql
             AS $$ BEGIN RETURN nextval('calls') * 0; END $$"""
    )
    create_scoped_space(connection, "int DEFAULT usual_site()")
    sites = 200
    links = [("same", A, str(site)) for site in range(sites)] + [("same", B, "")] * sites

    assert import_with_sites(connection, links) == (
        ["23505"] + ["inserted"] * (sites - 1) + ["23505"] * sites
    )
    assert value(connection, "SELECT last_value FROM calls") < 20 * sites


def test_sorting_by_scope_keeps_equal_scopes_together(connection):
    create_scoped_space(connection, "numeric")
    links = [("same", A, "1"), ("same", A, "2"), ("same", A, "1.0"), ("same", B, "1.00")]

    assert import_with_sites(connection, links) == ["23505", "inserted", "23505", "23505"]
