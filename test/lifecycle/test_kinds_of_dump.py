"""What each kind of dump carries is what the table in the manual says."""

import re
import shlex

import pytest

from estate import OWNER, create_empty_database, load_script, restore_script
from making import define_space, make_link, make_links, read_keys, read_settings
from support import ROOT, raises_sqlstate, value

MANUAL = "".join(page.read_text() for page in sorted((ROOT / "docs").glob("*.md")))
TABLE = re.search(r"^\| `pg_dump` with \|.*\n.*\n((?:\|.*\n)+)", MANUAL, re.MULTILINE)[1]
ROWS = [line.strip("| ").split(" | ") for line in TABLE.splitlines()]
KINDS = {options.strip("`").replace("no option", ""): cells for options, *cells in ROWS}

PROMOS = "CREATE EXTENSION shortcode; CREATE TABLE promos (code shortcode PRIMARY KEY, url text)"


def create_promos(connection):
    connection.execute(PROMOS)
    define_space(connection, "promos", target="promos", strategy="scrambled", min_length=7)


@pytest.fixture(scope="module")
def source(server):
    source = create_empty_database(server)
    with source.connect(OWNER) as connection:
        create_promos(connection)
        define_space(connection, "links", min_length=8)
        for space in "links", "promos":
            make_links(connection, space, 15)
    return source


def read_parts(database):
    """As the table's columns: rows, settings, counter, key, built-in links and their settings."""
    with database.connect(OWNER) as connection:

        def count(table):
            exists = value(connection, "SELECT to_regclass(%s)", [table])
            return exists and value(connection, f"SELECT count(*) FROM {table}")

        counter = "SELECT max(last_value) FROM pg_sequences WHERE sequencename = 'promos_code_seq'"
        settings = read_settings(connection)
        return [
            count("promos"),
            settings.get("promos"),
            value(connection, counter),
            read_keys(connection).get("promos"),
            count("shortcode.links"),
            settings["links"],
        ]


@pytest.mark.parametrize("user", ["postgres", OWNER])
@pytest.mark.parametrize("options", KINDS, ids=lambda options: options or "whole")
def test_it_carries(source, copy, options, user):
    with copy.connect(OWNER) as connection:
        if options == "--data-only":
            create_promos(connection)
        elif options.startswith(("-n", "-t")):
            connection.execute("CREATE EXTENSION shortcode")
    script = source.run("pg_dump", *shlex.split(options), user=user).stdout
    # With -n, pg_dump makes schemas that exist.
    load_script(copy, re.sub(r"(?m)^(CREATE|ALTER|COMMENT ON) SCHEMA .*", "", script), user)

    pairs = zip(read_parts(copy), read_parts(source))
    assert ["yes" if copied == original else "no" for copied, original in pairs] == KINDS[options]


@pytest.mark.parametrize("user", ["postgres", OWNER])
@pytest.mark.parametrize("options", ["-T promos*", "-N public", "-e shortcode -n shortcode"])
def test_leaving_out_a_space_costs_the_others_nothing(source, copy, options, user):
    script = source.run("pg_dump", *options.split(), user=user).stdout
    load_script(copy, script.replace("CREATE SCHEMA shortcode;", ""), user)
    assert read_parts(copy)[4:] == read_parts(source)[4:]
    with copy.connect(OWNER) as connection:
        assert value(connection, "SELECT count(*) FROM shortcode.problems") == 0
        with raises_sqlstate("42704"):
            make_link(connection, "promos")


@pytest.mark.parametrize("damage, options", [("DROP TABLE promos", []), ("", ["-T", "promos*"])])
def test_calls_never_fall_back_on_the_built_in_table(server, copy, damage, options):
    source = create_empty_database(server)
    with source.connect(OWNER) as connection:
        connection.execute(PROMOS)
        define_space(connection, "links", target="promos")
        connection.execute(damage)
    restore_script(source, copy, OWNER, *options)
    with copy.connect(OWNER) as connection:
        problems = connection.execute("SELECT space, problem FROM shortcode.problems").fetchall()
        assert problems == [("links", "unusable")]
        with raises_sqlstate("42704"):
            make_link(connection, "links")
        connection.execute("SELECT shortcode.drop_space('links')")
        make_link(connection, "links")


@pytest.mark.parametrize("options", [[], ["--schema-only"]])
def test_the_triggers_of_a_restored_space_go_with_its_code_column(server, copy, options):
    source = create_empty_database(server)
    with source.connect(OWNER) as connection:
        connection.execute(PROMOS)
        define_space(connection, "promos", target="promos", guard=True, history_table="former")
    restore_script(source, copy, OWNER, *options)
    with copy.connect(OWNER) as connection:
        connection.execute("ALTER TABLE promos DROP code; INSERT INTO promos VALUES ('a')")
        assert connection.execute("DELETE FROM promos").rowcount == 1
        assert value(connection, "SELECT count(*) FROM shortcode.problems") == 0


def test_loading_other_settings_than_the_comment_has_is_reported(source, copy):
    with copy.connect(OWNER) as connection:
        connection.execute(PROMOS)
        define_space(connection, "promos", target="promos", min_length=9)
        restore_script(source, copy, OWNER, "--data-only")
        [(problem, fix)] = connection.execute("SELECT problem, fix FROM shortcode.problems")
        assert problem == "needs_update"
        connection.execute(fix)
        assert "scrambled" in value(
            connection, "SELECT obj_description('promos_code_seq'::regclass)"
        )


def test_the_name_of_a_table_that_was_left_out_is_free(source, copy):
    restore_script(source, copy, OWNER, "-T", "promos")
    with copy.connect(OWNER) as connection:
        with raises_sqlstate("42704"):
            make_link(connection, "promos")
        define_space(connection, "promos")
        make_link(connection, "promos")


@pytest.mark.parametrize("user", ["postgres", OWNER])
def test_a_clean_restore_replaces_what_is_there(source, copy, user):
    with copy.connect(OWNER) as connection:
        create_promos(connection)
        make_link(connection, "promos")
    restore_script(source, copy, user, "--clean", "--if-exists")
    assert read_parts(copy) == read_parts(source)
