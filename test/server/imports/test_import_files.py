"""import_links reads each shortener's export, however it was saved, and explains a bad file."""

import csv
import io

import pytest

from exports import (
    DATES,
    A,
    B,
    C,
    dated_links,
    file_of,
    import_links,
    make_space,
    notices_of,
    outcomes,
    sample,
)
from scenes import URL, assert_stored, resolve_link
from support import column, raises_sqlstate, value


ONE, TWO, THREE = f"{URL}one", f"{URL}two?a=1&b=2", f"{URL}three"
DEFAULT = "2000-01-01 00:00:00"
MARCH, JANUARY, EXPIRY = "2024-03-04 05:06:07", "2024-01-02 03:04:05", "2099-05-06 07:08:09"
EXPORTS = {
    "yourls": {
        "aB3": (ONE, "2022-08-20 20:27:32", None),
        "007": (TWO, "2023-01-02 03:04:05", None),
        "sale": (THREE, "2024-11-30 23:59:59", None),
    },
    "yourls-plugin": {
        "aB3": (ONE, DEFAULT, None),
        "007": (TWO, DEFAULT, None),
        "sale": (THREE, DEFAULT, None),
    },
    "shlink": {
        "aB3": (ONE, "2025-12-12 01:27:55", None),
        "café": (TWO, "2025-01-02 03:04:05", None),
    },
    "shlink-import": {"aB3": (ONE, DEFAULT, None), "007": (TWO, DEFAULT, None)},
    "dub": {
        "docs/intro": (ONE, f"{MARCH}.89", None),
        "v1.2": (TWO, JANUARY, None),
        "🍞": (THREE, "2024-11-30 23:59:59", None),
    },
    "kutt": {
        "aB3": (ONE, "2023-03-04 05:06:07", EXPIRY),
        "007": (TWO, "2023-01-02 03:04:05", None),
    },
    "bitly": {
        "3xYz9Ab": (ONE, MARCH, None),
        "sale": (ONE, MARCH, None),
        "4kLm2Cd": (TWO, JANUARY, None),
    },
    "bitly-bitlinks": {
        "3xYz9Ab": (ONE, DEFAULT, None),
        "sale": (ONE, DEFAULT, None),
        "4kLm2Cd": (TWO, DEFAULT, None),
    },
    "rebrandly": {"aB3": (ONE, MARCH, None), "007": (TWO, JANUARY, None)},
    "short-io": {"aB3": (ONE, MARCH, None), "007": (TWO, JANUARY, None)},
    "shortcode": {"k7mq2x": (ONE, f"{MARCH}.123456", EXPIRY), "007": (TWO, JANUARY, None)},
}


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def with_header(rows, change):
    return saved([[change(cell) for cell in rows[0]], *rows[1:]])


WAYS_TO_SAVE = {
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "windows": lambda rows: "\ufeff" + saved(rows, lineterminator="\r\n"),
    "a mark before a quote": lambda rows: "\ufeff" + saved(rows, quoting=csv.QUOTE_ALL),
    "classic mac": lambda rows: saved(rows, lineterminator="\r"),
    "no last newline": lambda rows: saved(rows).rstrip(),
    "empty lines": lambda rows: "\n" + saved(rows, lineterminator="\n\n") + " \n",
    "empty rows": lambda rows: saved([rows[0], [""] * len(rows[0]), *rows[1:], [""] * 20]),
    "title rows": lambda rows: saved([["Links, by date; all"], ["Exported", "today"], [], *rows]),
    "a title over semicolons": lambda rows: "Links, all, by date\n" + saved(rows, delimiter=";"),
    "a separator hint": lambda rows: "sep=;\r\n" + saved(rows, delimiter=";"),
    "empty last columns": lambda rows: saved([*row, "", ""] for row in rows),
    "an empty first column": lambda rows: saved(["", *row] for row in rows),
    "columns in reverse": lambda rows: saved(row[::-1] for row in rows),
    "padded cells": lambda rows: saved([f" {cell} " for cell in row] for row in rows),
    "capitals": lambda rows: with_header(rows, str.upper),
    "underscores": lambda rows: with_header(rows, lambda cell: cell.replace(" ", "_")),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_and_its_repeat(connection, name):
    make_space(connection)
    links = {code: url for code, (url, _, _) in EXPORTS[name].items()}

    for status in ["inserted", "exists"]:
        report = import_links(connection, sample(name))

        assert outcomes(report) == [status] * len(links)
        assert {row.code: row.url for row in report} == links
        assert dated_links(connection) == EXPORTS[name]
    assert {code: resolve_link(connection, code) for code in links} == links


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_the_way_of_saving_changes_nothing(connection, way):
    make_space(connection)
    for name, links in EXPORTS.items():
        rows = list(csv.reader(io.StringIO(sample(name))))

        report = import_links(connection, WAYS_TO_SAVE[way](rows))

        assert outcomes(report) == ["inserted"] * len(links), name
        assert dated_links(connection) == links, name
        connection.execute("DELETE FROM s")


def test_what_copy_writes_comes_back(connection):
    make_space(connection)
    connection.execute(
        """INSERT INTO s VALUES ('a', 'https://example.com/?q=1,2;3', now(), 'infinity'),
                                ('nil', 'https://example.com/', now(), now() - interval '1 day');
           SET TimeZone = 'Asia/Kolkata'"""
    )
    links = dated_links(connection)
    with connection.cursor().copy("COPY s TO STDOUT (FORMAT csv, HEADER)") as copy:
        text = b"".join(copy).decode()
    connection.execute("DELETE FROM s")

    import_links(connection, text)

    assert dated_links(connection) == links


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_row_is_reported_by_its_first_line(connection, end):
    make_space(connection)
    text = f'My links\n\ncode,url,title\na,{A},"x\n\ny"\n\n,,\nb,junk,"x\ny"\nc,{C},'

    report = import_links(connection, text.replace("\n", end))

    assert [row[:4] for row in report] == [
        (4, "a", A, "inserted"),
        (9, "b", "junk", "refused"),
        (11, "c", C, "inserted"),
    ]


def test_two_short_links_share_their_line(connection):
    make_space(connection)
    assert [row.line for row in import_links(connection, sample("bitly"))] == [2, 2, 3]


def test_a_quote_within_a_cell_is_text(connection):
    make_space(connection, more="title text")
    text = file_of([("a", '5" screen', A), ("b", '7" screen', B)], "code,title,url")

    import_links(connection, text, {"title": "title"})

    assert_stored(connection, [("a", A), ("b", B)])
    assert column(connection, "SELECT title FROM s ORDER BY code") == ['5" screen', '7" screen']


@pytest.mark.parametrize(
    "text, cause",
    [
        (f'code,url,title\na,{A},x\nb,{B},"open\nc,{C},x\n', r"(?s)line 3.*quot|quot.*line 3"),
        (f'code,title,url\na,"open,{A}\nb,"shut",{B}\n', r"(?s)line 2.*quot|quot.*line 2"),
        ("Kürzel,Wohin\na,b\n", r"(?s)Kürzel.*Wohin"),
        ("code,title\na,b\n", "(?i)URL"),
        ("", "header|empty"),
        ("\ufeff\r\n\r\n", "header|empty"),
        (f'[{{"code":"a","url":"{A}"}}]', "JSON"),
        (f'{{\n  "links": [\n    {{\n "code": "a",\n "url": "{A}"\n}}]}}', "JSON"),
        ("<!DOCTYPE html>\n<html><body>Please sign in</body></html>", "HTML"),
    ],
)
def test_a_bad_file(connection, text, cause):
    make_space(connection)
    with raises_sqlstate("22023", match=cause):
        import_links(connection, text)


def test_a_header_alone(connection):
    make_space(connection)
    assert import_links(connection, "code,url\n") == []


def test_a_row_with_the_wrong_number_of_cells_is_refused_alone(connection):
    make_space(connection)
    rows = [("a", A, "x"), ("b", B), ("c", f"{C}?q=1", "2", "x"), ("d",), ("e", A, "", "", "")]

    report = import_links(connection, file_of(rows, "code,url,title"))

    assert outcomes(report) == ["inserted", "inserted", "22023", "22023", "inserted"]
    assert_stored(connection, [("a", A), ("b", B), ("e", A)])


@pytest.mark.parametrize(
    "header, columns", [("code,url,title\n", None), ("", {"1": "code", "2": "url"})]
)
@pytest.mark.parametrize("line_end", ["\n", ",\n"])
def test_a_url_cut_at_a_comma_is_refused_though_the_last_cell_is_empty(
    connection, header, columns, line_end
):
    make_space(connection)
    rows = [f"a,{A},Hi", f"b,{B},Ho", f"map,{C}@52.5,13.4,", ""]
    report = import_links(connection, header + line_end.join(rows), columns)
    assert outcomes(report) == ["inserted", "inserted", "22023"]
    assert "comma" in report[2].message


def test_a_link_above_the_header_is_mentioned(connection):
    make_space(connection)
    with notices_of(connection) as notices:
        report = import_links(connection, f"\nabc,{A}\n\ncode,url\nxyz,{B}")
    assert [row.code for row in report] == ["xyz"]
    assert [text for _, text, _ in notices] == [
        "ignoring line 2, which has a URL but is above the header"
    ]


@pytest.mark.parametrize("kind", ["shortcode", "heeding"])
def test_a_code_that_a_spreadsheet_made_a_number(connection, kind):
    make_space(connection, kind)
    text = f"code;url\n2.22E+08;{A}\n2,22E+08;{A}\n1E+05;{A}\n1.00E-05;{A}\n222e6;{B}\n"

    report = import_links(connection, text)

    assert outcomes(report) == ["22P02"] * 4 + ["inserted"]
    assert all("spreadsheet" in row.message for row in report[:4])


@pytest.mark.parametrize(
    "header, cell, code",
    [
        ("source", "/docs/intro/", "docs/intro"),
        ("shortCode", "%E4%B8%AD", "中"),
        ("shortCode", "a+b", "a+b"),
        ("code", "caf%C3%A9", "caf%C3%A9"),
        ("Short link", "HTTP://Go.Example:8080/aB3", "aB3"),
        ("Short link", "https://go.example/caf%C3%A9", "café"),
        ("Short link", "//go.example/aB3", "aB3"),
        ("Source URL", "/NULL", "NULL"),
    ],
)
def test_the_quirks_of_known_exports(connection, header, cell, code):
    make_space(connection)
    import_links(connection, file_of([(cell, A)], f"{header},Long URL"))
    assert_stored(connection, [(code, A)])


@pytest.mark.parametrize("cell", ["a%00b", "a%FFb", "a%20b", "a%0Ab"])
def test_an_escape_that_gives_no_code(connection, cell):
    make_space(connection)

    report = import_links(connection, file_of([(cell, A), ("b", B)], "shortCode,longUrl"))

    assert outcomes(report)[0].startswith("22")
    assert_stored(connection, [("b", B)])


@pytest.mark.parametrize(
    "header, empty", [("path", ""), ("Short link", "https://go.example/"), ("source", "//")]
)
def test_an_empty_code_is_refused(connection, header, empty):
    make_space(connection)
    [outcome] = outcomes(import_links(connection, file_of([(empty, A)], f"{header},Long URL")))
    assert outcome.startswith("22")
    assert_stored(connection, [])


def test_a_file_with_no_code_column_gets_new_codes(connection):
    make_space(connection)

    report = import_links(connection, f"URL\n{A}\njunk\n{B}\n{A}\n")

    assert [row.status for row in report] == ["inserted", "refused", "inserted", "inserted"]
    assert_stored(connection, [(row.code, row.url) for row in report if row.url != "junk"])


def created_at(connection, cells, **arguments):
    rows = [(f"c{number}", A, cell) for number, cell in enumerate(cells)]
    report = import_links(connection, saved([("code", "url", "created_at"), *rows]), **arguments)
    links = dated_links(connection)
    return [row.error_code or links[row.code][1] for row in report]


@pytest.mark.parametrize("style", ["ISO, MDY", "ISO, DMY"])
def test_dates_that_have_one_reading(connection, style):
    make_space(connection, time_zone="Asia/Tokyo")
    connection.execute(f"SET TimeZone = 'America/Lima'; SET DateStyle = '{style}'")
    cells = [
        "2024-03-04 14:06:07",
        "2024/03/04 14:06:07",
        "2024-03-04T05:06:07Z",
        "2024-03-04 05:06:07 +0000 UTC",
        "4 Mar 2024 14:06:07",
        "March 4, 2024 2:06:07 PM",
        "1709528767",
        "1709528767000",
        "45355.58758102",
    ]
    assert created_at(connection, cells, date_format="spreadsheet") == [MARCH] * len(cells)


def test_empty_and_bad_dates(connection):
    make_space(connection)
    cells = ["", "NULL", "\\N", "soon", "2024-02-30", "########"]
    assert created_at(connection, cells) == [DEFAULT] * 3 + ["22007", "22008", "22007"]


@pytest.mark.parametrize("cell", ["03/04/2024", "3/4/24 5:06", "03.04.2024 05:06", "03-04-2024"])
def test_a_day_and_month_that_could_be_swapped(connection, cell):
    make_space(connection)
    with raises_sqlstate("22007", match="date_format"):
        created_at(connection, ["2024-01-01", cell])


@pytest.mark.parametrize(
    "pattern, dates",
    [
        ("DD/MM/YYYY", ["2024-04-03 00:00:00", "2024-04-13 00:00:00", DEFAULT]),
        ("MM/DD/YYYY", ["2024-03-04 00:00:00", "22008", DEFAULT]),
    ],
)
def test_date_format(connection, pattern, dates):
    make_space(connection)
    assert created_at(connection, ["03/04/2024", "13/04/2024", ""], date_format=pattern) == dates


def test_the_expiry_goes_to_the_spaces_column(connection):
    make_space(connection, more="ends timestamptz DEFAULT '2001-01-01'", expires_column="ends")
    rows = [("a", A, "2020-01-01"), ("b", B, "2099-01-01"), ("c", C, "")]

    report = import_links(connection, file_of(rows, "shortCode,longUrl,validUntil"))

    assert outcomes(report) == ["inserted"] * 3
    assert [resolve_link(connection, code) for code in "abc"] == [None, B, C]


def test_a_table_with_no_dates(connection):
    make_space(connection, more="title text")

    assert outcomes(import_links(connection, sample("yourls"))) == ["inserted"] * 3
    with raises_sqlstate("22023", match="expir"):
        import_links(connection, sample("kutt"))

    connection.execute("DELETE FROM s")
    assert (
        outcomes(import_links(connection, sample("kutt"), {"expire_in": None})) == ["inserted"] * 2
    )


def test_other_headers_are_ignored_with_one_notice(connection):
    make_space(connection, more=f"{DATES}, title text, clicks int")
    notices = []

    def listen(notice):
        notices.append(notice.message_primary)

    connection.add_notice_handler(listen)
    import_links(connection, sample("yourls"))
    import_links(connection, sample("shortcode"))
    connection.remove_notice_handler(listen)

    [notice] = notices
    assert all(header in notice for header in ["title", "ip", "clicks"])
    assert "keyword" not in notice
    assert value(connection, "SELECT count(title) + count(clicks) FROM s") == 0


def test_columns_maps_headers(connection):
    make_space(connection, more="""\"It's" varchar(5) DEFAULT 'none', visits int""")
    rows = [("a", A, "x');", "7"), ("b", B, "", ""), ("c", C, "too long", "1"), ("d", A, "", "x")]
    text = file_of(rows, "code,url,Page title,clicks")

    report = import_links(connection, text, {"page_title": "It's", "Clicks": "visits"})

    assert outcomes(report) == ["inserted", "inserted", "22001", "22P02"]
    stored = connection.execute("SELECT * FROM s ORDER BY code").fetchall()
    assert stored == [("a", A, "x');", 7), ("b", B, "none", None)]


def test_columns_overrides_what_was_recognised(connection):
    make_space(connection)
    text = file_of([("a", A, "b", B, "2099-01-01")], "code,url,Kürzel,Wohin,created_at")

    import_links(connection, text, {"Kürzel": "code", "Wohin": "url", "created_at": "expires_at"})

    assert dated_links(connection) == {"b": (B, DEFAULT, "2099-01-02 00:00:00")}


def test_columns_names_every_header_of_an_unknown_file(connection):
    make_space(connection)
    import_links(connection, f"Kürzel;Wohin\na;{A}\n", {"Kürzel": "code", "Wohin": "url"})
    assert_stored(connection, [("a", A)])


@pytest.mark.parametrize(
    "columns, sqlstate",
    [
        ({"nothing": "url"}, "22023"),
        ({"title": "nothing"}, "42703"),
        ([], "22023"),
        ({"title": 1}, "22023"),
    ],
)
def test_bad_columns(connection, columns, sqlstate):
    make_space(connection)
    with raises_sqlstate(sqlstate):
        import_links(connection, sample("yourls"), columns)


def test_quoted_cells_with_a_space_after_each_separator(connection):
    make_space(connection)

    [row] = import_links(connection, f'"url", "code"\n"{A}", "a"\n')

    assert (row.code, row.url, row.status) == ("a", A, "inserted")
