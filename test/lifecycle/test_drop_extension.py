"""DROP EXTENSION takes shortcode.links and the spaces, and without CASCADE nothing of a user's."""

import pytest

from making import STRATEGIES, create_space, define_space, make_link, make_links
from support import column, raises_sqlstate, value

ROWS = "SELECT mine::text FROM public.mine ORDER BY 1"


@pytest.mark.parametrize(
    "setup",
    [
        "SELECT shortcode.create_space('mine'), insert_link('https://a.example/', space => 'mine')",
        "CREATE TABLE mine AS SELECT 'abc'::shortcode AS code",
        "CREATE TABLE mine AS SELECT '{abc}'::shortcode[] AS codes",
        "CREATE TABLE mine () INHERITS (shortcode.links); INSERT INTO mine VALUES ('abc', 'url')",
        """CREATE TABLE mine (code text PRIMARY KEY DEFAULT shortcode.next_code('mine'));
           SELECT shortcode.define_space('mine',
             '{"target": "mine", "url_column": null, "guard": false}');
           INSERT INTO mine DEFAULT VALUES""",
        """SELECT shortcode.define_space('mine',
             '{"alphabet": "base62", "reuse": true, "guard": false, "history": "none"}');
           SELECT insert_link('https://a.example/', space => 'mine')""",
        """CREATE TABLE mine (code text REFERENCES shortcode.links);
           INSERT INTO mine VALUES (NULL)""",
        "CREATE TABLE shortcode.kept AS SELECT 1 AS n; CREATE VIEW mine AS TABLE shortcode.kept",
    ],
    ids=["made", "column", "array", "child", "default", "reuse", "foreign key", "in the schema"],
)
def test_it_is_refused_while_a_users_table_depends_on_it(connection, setup):
    connection.execute(setup)
    [row] = column(connection, ROWS)
    with raises_sqlstate("2BP01", match="depend on it"):
        connection.execute("DROP EXTENSION shortcode")
    assert column(connection, ROWS) == [row]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_table_of_text_codes_keeps_its_rows_and_can_be_a_space_again(connection, strategy):
    create_space(connection, "mine", strategy=strategy, alphabet="base62")
    links = make_links(connection, "mine", 20)
    connection.execute("DROP INDEX IF EXISTS mine_url_digest_idx")

    with raises_sqlstate("2BP01", match="trigger"):
        connection.execute("DROP EXTENSION shortcode")
    connection.execute("DROP EXTENSION shortcode CASCADE")
    assert dict(connection.execute("SELECT code, url FROM mine")) == links

    connection.execute("CREATE EXTENSION shortcode")
    connection.execute("CREATE UNIQUE INDEX ON mine (shortcode.url_digest(url)) WHERE reusable")
    create_space(connection, "mine", target="mine", strategy=strategy, alphabet="base62")
    assert make_links(connection, "mine", 20).keys().isdisjoint(links)


def test_the_built_in_links_and_the_registry_go_with_it(database, connection):
    with database.connect() as other:
        connection.execute("SELECT shortcode.alter_space('links', min_length => 9)")
        define_space(connection, "mine", alphabet="base62", guard=False, history="none")
        [code] = make_link(other, "links")
        make_link(other, "mine")

        with raises_sqlstate("2BP01", match="has rows"):
            connection.execute("DROP EXTENSION shortcode")
        connection.execute("DROP EXTENSION shortcode CASCADE")
        assert value(connection, "SELECT to_regnamespace('shortcode')") is None
        connection.execute("CREATE EXTENSION shortcode")

        assert value(other, "SELECT resolve_link(%s)", [code]) is None
        assert [len(code) for code in make_link(other, "links")] == [6]
        assert value(connection, "SELECT count(*) FROM shortcode._settings") == 0
        # A table of the user's own keeps its comment, by which its space is adopted.
        assert len(make_link(other, "mine")) == 1


def test_cascade_takes_columns_of_the_type_but_no_table(connection):
    create_space(connection, "mine")
    links = make_links(connection, "mine", 20)
    connection.execute("DROP EXTENSION shortcode CASCADE")
    assert set(column(connection, "SELECT url FROM mine")) == set(links.values())
    with raises_sqlstate("42703"):
        connection.execute("SELECT code FROM mine")
