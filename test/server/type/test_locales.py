"""Databases whose locale or encoding is not the usual one."""

import json
import subprocess

import pytest

from scenes import (
    URL,
    alter_space,
    create_space,
    import_codes,
    insert_each,
    insert_link,
    insert_links,
    resolve_link,
    tiny,
)
from support import column, raises_sqlstate, value


@pytest.fixture(scope="module")
def cluster(make_module_cluster):
    """Has a Turkish locale of its own: few systems have one, and not every server has ICU."""
    cluster = make_module_cluster(start=False)
    locale = cluster.folder / "tr_TR.UTF-8"
    subprocess.run(["localedef", "--inputfile=tr_TR", "--charmap=UTF-8", locale], check=True)
    return cluster.start(env={"LOCPATH": str(cluster.folder)})


@pytest.fixture
def connect_to_new(cluster):
    made = []

    def connect(options):
        database = cluster.create_database(options=f"TEMPLATE template0 {options}")
        made.append((database, database.connect(client_encoding="UTF8")))
        return made[-1][1]

    yield connect
    for database, connection in made:
        connection.close()
        database.drop()


@pytest.fixture
def turkish(connect_to_new):
    connection = connect_to_new("LOCALE 'tr_TR.UTF-8'")
    assert value(connection, "SELECT lower('I') || upper('i')") == "ıİ"
    return connection


def test_turkish_codes_compare_as_everywhere(turkish):
    for claim in [
        "'I'::shortcode = 'i'::shortcode",
        "'I'::shortcode = 'i'::text",
        "'i'::shortcode <> 'İ'::text",
        "'I'::shortcode <> 'ı'::text",
        "'LINK'::shortcode LIKE 'li%'",
        "'link'::shortcode LIKE 'LI%'",
        "lower('LINK'::shortcode) = 'link'",
        "upper('link'::shortcode) = 'LINK'",
        "NOT shortcode.is_valid('ı')",
    ]:
        assert value(turkish, f"SELECT {claim}"), claim

    codes = "unnest('{j,I,_,h,-,9}'::shortcode[]) AS code"
    in_order = f"SELECT code::text AS shown FROM {codes} ORDER BY code"
    assert column(turkish, in_order) == ["-", "9", "_", "h", "I", "j"]
    turkish.execute("SET enable_sort = off")
    grouped = "SELECT count(*) FROM unnest('{I,i}'::shortcode[]) AS code GROUP BY code"
    assert column(turkish, grouped) == [2]


def test_turkish_links_ignore_the_case_of_i(turkish):
    create_space(turkish, reuse=True, reserved=["INFO", "login"], schemes=["https", "SIP"])
    insert_link(turkish, alias="WIKI")

    assert resolve_link(turkish, "wiki") == URL
    assert resolve_link(turkish, "wıkı") is None
    with raises_sqlstate("23505"):
        insert_link(turkish, alias="wiki")
    for alias in ["info", "LOGIN"]:
        with raises_sqlstate("42939"):
            insert_link(turkish, alias=alias)
    assert insert_link(turkish, "https://WIKI.example") == insert_link(
        turkish, "https://wiki.example"
    )
    assert resolve_link(turkish, insert_link(turkish, "sip:a@example.com")) == "sip:a@example.com"

    alter_space(turkish, alphabet="symbols:ix", blocked=["I"], min_length=3, max_length=3)
    assert insert_link(turkish, URL + "last") == "xxx"


def define_space(connection, name="s", **settings):
    # SQL_ASCII cannot read JSON's escapes.
    unescaped = json.dumps(settings, ensure_ascii=False)
    connection.execute("SELECT shortcode.define_space(%s, %s)", [name, unescaped])


def define_plain_space(connection, key, **settings):
    connection.execute(f"CREATE TABLE s (code text, url text); CREATE UNIQUE INDEX ON s ({key})")
    define_space(connection, target="s", **settings)


@pytest.mark.parametrize("row_security", ["DISABLE", "ENABLE"])
@pytest.mark.parametrize(
    "key, twin, stranger",
    [('lower(code COLLATE "C")', "wiki", "wıkı"), ("lower(code)", "wıkı", "wiki")],
)
def test_turkish_plain_columns_ignore_case_as_their_index_does(
    turkish, key, twin, stranger, row_security
):
    define_plain_space(turkish, key, alias_pattern=".+", reserved=["info"])
    turkish.execute(f"ALTER TABLE s {row_security} ROW LEVEL SECURITY")
    insert_link(turkish, alias="WIKI")

    assert [resolve_link(turkish, code) for code in ("WIKI", twin, stranger)] == [URL, URL, None]
    assert value(turkish, "SELECT shortcode.find_code(%s, 's')", [twin]) == "WIKI"
    problem = "SELECT error_code FROM shortcode.alias_problem(%s, 's')"
    for alias, sqlstate in (twin, "23505"), ("INFO", "42939"):
        assert value(turkish, problem, [alias]) == sqlstate
        with raises_sqlstate(sqlstate):
            insert_link(turkish, alias=alias)
    assert value(turkish, problem, [stranger]) is None
    assert insert_link(turkish, alias=stranger) == stranger


@pytest.mark.parametrize("row_security", ["DISABLE", "ENABLE"])
@pytest.mark.parametrize("key", ['lower(code COLLATE "C")', "lower(code)"])
@pytest.mark.parametrize("strategy", ["random", "counter", "pool"])
def test_a_turkish_space_of_capital_i_fills_up(turkish, strategy, key, row_security):
    define_plain_space(turkish, key, **tiny(3) | {"alphabet": "symbols:IX"}, strategy=strategy)
    turkish.execute(f"ALTER TABLE s {row_security} ROW LEVEL SECURITY")
    import_codes(turkish, ["IIx", "xII"])

    codes = insert_links(turkish, [URL] * 3) + insert_each(turkish, [URL] * 3)

    assert sorted(codes) == ["III", "IXI", "IXX", "XIX", "XXI", "XXX"]
    assert [resolve_link(turkish, code) for code in codes] == [URL] * 6


@pytest.mark.parametrize(
    "encoding, word",
    [
        ("LATIN1", "straße"),
        ("WIN1252", "€uro…"),  # bytes 0x80 and 0x85, which are controls in LATIN1
        ("WIN866", "Еда"),  # 0x85 again, and 0xA0, which is a space in LATIN1
        ("EUC_JP", "ｶﾅ日本"),  # half-width kana start with 0x8E
        ("SQL_ASCII", "voilà"),  # UTF-8 that ends in 0xA0
    ],
)
def test_other_encodings(connect_to_new, encoding, word):
    connection = connect_to_new(f"ENCODING '{encoding}' LOCALE 'C'")
    create_space(connection, strategy="hash")
    urls = [URL + word, f"{URL}?q={word}#{word}"]

    codes = insert_links(connection, urls)

    assert [resolve_link(connection, code) for code in codes] == urls
    assert [insert_link(connection, f" {url}\n") for url in urls] == codes
    assert resolve_link(connection, word) is None
    with raises_sqlstate("22023"):
        insert_link(connection, word * 100)
    stranger = next(character for character in word if not character.isascii())
    # SQL_ASCII knows bytes, not characters.
    with raises_sqlstate("22P02", match=None if encoding == "SQL_ASCII" else stranger):
        insert_link(connection, alias=word)

    connection.execute("CREATE TABLE plain (code text PRIMARY KEY, url text)")
    define_space(connection, "plain", target="plain", alias_pattern=f"{word}|a.b")
    assert insert_link(connection, alias=word, space="plain") == word
    assert resolve_link(connection, f"{word}.", "plain") == URL
