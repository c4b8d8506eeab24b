"""An import goes by what the cells hold, and never stores a value that it may have misread."""

import csv
import io
import random
import re
from urllib.parse import quote

import pytest
from psycopg.errors import InvalidParameterValue

from exports import (
    A,
    B,
    follow_hint,
    import_links,
    lines,
    make_space,
    notices_of,
    outcomes,
)
from scenes import URL, assert_stored, resolve_link
from support import ROOT, raises_sqlstate


@pytest.mark.parametrize(
    "text, columns, links",
    [
        ("short_url,long_url / faq,A / blog/faq,B", None, {"faq": A, "blog/faq": B}),
        ("link,url / abc,A", {"link": "code"}, {"abc": A}),
        ("link,url / abc,A", None, {"abc": A}),
        ("code,url / http://j.example/128Bm,A", None, {"128Bm": A}),
        ("code,url / /docs,A / /docs/,B", None, {"docs": A, "docs/": B}),
        ("code,url / go.example/blog/faq,A", None, {"blog/faq": A}),
        ("code,url / v1.2/notes,A", None, {"v1.2/notes": A}),
        ("code,url / node.js/intro,A / faq,B", None, {"node.js/intro": A, "faq": B}),
        ("source,target / /caf%C3%A9,A", None, {"café": A}),
        ("source,target,regex,code / /sale,A,0,302", None, {"sale": A}),
        ("code,url / 301,A / 302,B", None, {"301": A, "302": B}),
        ("code,href / abc,A", None, {"abc": A}),
        ("Redirect from,Redirect to / /pages/old,A", None, {"pages/old": A}),
        ("slashtag,url / notes,A", None, {"notes": A}),
        ("source,dest / /menu,A", None, {"menu": A}),
        ("name,short_link,link / My link,https://x.page.link/abc,A", None, {"abc": A}),
        ("slug,target,url / abc,_blank,A", None, {"abc": A}),
        ("slug,address / abc,A", None, {"abc": A}),
        ("slug,url,address / abc,A,1 High Street", None, {"abc": A}),
        ("code,short_url,url / abc,https://j.example/s/abc,A", None, {"abc": A}),
        ("menu,A", None, {"menu": A}),
        ("url;A / link;B", None, {"url": A, "link": B}),
        ("menu\tA?q=1,2,3", None, {"menu": f"{A}?q=1,2,3"}),
        ("1,menu,A", {"2": "code", "3": "url"}, {"menu": A}),
        ("A,menu", {"2": "code"}, {"menu": A}),
        ('code,"Long\nURL","Clicks\r\n(all)" / abc,A,3', None, {"abc": A}),
        ("code,url,2024 / abc,A,3", {"code": "code", "2024": None}, {"abc": A}),
        ('code,url,title / a1,"A" ,"Spring sale"', None, {"a1": A}),
        ('code,url,title / a1,"A"\u00a0,"Spring sale"', None, {"a1": A}),
        ('code,title,note,url / a,27" monitor,"two\nlines",A / b,,,B', None, {"a": A, "b": B}),
        ("code,url,title,clicks / a,A / b,B,Hi", None, {"a": A, "b": B}),
        ("code,url,banned / a,A", {"banned": None}, {"a": A}),
        ("abc;A?ids=1,2", None, {"abc": f"{A}?ids=1,2"}),
        ("slug,target,url / a,A,https://j.example/x", None, {"a": A}),
        (
            "Link,Custom Link,Long URL / j.example/a,j.example/b,A",
            {"Link": "code"},
            {"a": A, "b": A},
        ),
        ("Exported from,https://j.example/ / code,url / abc,A", None, {"abc": A}),
    ],
)
def test_a_file_as_people_have_it(connection, text, columns, links):
    make_space(connection)
    for status in ["inserted", "exists"]:
        assert outcomes(import_links(connection, lines(text), columns)) == [status] * len(links)
    assert_stored(connection, links.items())


@pytest.mark.parametrize(
    "text, refused",
    [
        ("Bitlink,Long URL / j.example/a,A / j.example/b,B / Total,2", 4),
        ("My links / a,A / b,B", 1),
        ("/old,/new / /a,A / /b,B", 1),
        ("code,url, / a,A, / c,C?q=1,2 / b,B", 3),
        ('code,title,url,fallback, / a,,A / x9,"Best" offer,"A",B, / b,,B', 3),
        ('code,title,note,url / x9,"Best" offer,"two\nlines",C / a,,,A / b,,,B', 2),
        ("code,url,banned / a,A,0 / c,C / b,B,0", 3),
        ("code,url,expires / a,A, / c,C / b,B,", 3),
    ],
)
def test_a_stray_line_is_refused_alone(connection, text, refused):
    make_space(connection)
    report = import_links(connection, lines(text))
    assert [row.line for row in report if row.status == "refused"] == [refused]
    assert_stored(connection, [("a", A), ("b", B)])


@pytest.mark.parametrize(
    "text",
    [
        "id,name,redirect / 001,Ann,A",
        "id,name,url / 001,Ann,A",
        "A,https://j.example/abc",
        "17,My page,abc,A",
        "slug,url,source / abc,A,newsletter",
        "keyword,url,path / bread,A,/abc",
        "code,url,source / a,A, / ,B,twitter",
        "Website,url / B,A",
        "old,new / https://old.example/a-post,A",
        "2024-01-02,abc,A",
        "ann,abc,A / ann,def,B",
    ],
)
def test_of_several_columns_that_could_be_the_code_none_is_picked(connection, text):
    make_space(connection)
    with raises_sqlstate("22023") as caught:
        import_links(connection, lines(text))
    told = caught.value.diag
    assert set(re.findall(r'(.)": "code"', told.message_hint)) == {">"}
    assert all(cell in told.message_detail for cell in lines(text).split("\n")[0].split(","))


def test_the_error_lists_each_header_with_its_first_value(connection):
    make_space(connection)
    with raises_sqlstate("22023") as caught:
        import_links(connection, lines("id,name,password,redirect / 001,,x,A / 002,Ann,y,B"))
    assert caught.value.diag.message_detail.endswith(
        f'"id" (001), "name" (Ann), "password" (not shown), "redirect" ({A}).'
    )


def test_a_notice_shows_what_was_taken_for_a_host(connection):
    make_space(connection)
    with notices_of(connection) as notices:
        import_links(connection, lines("code,url / node.js/intro,A"))
    assert '"node.js/intro" as a host' in notices[0][1]
    assert import_links(connection, lines("code,url / /node.js/intro,A"))[0].code == "node.js/intro"


def test_a_date_that_may_start_with_its_year_needs_date_format(connection):
    make_space(connection)
    text = lines("code,url,expires_at / a,A,30-01-15")
    with raises_sqlstate("22007"):
        import_links(connection, text)
    import_links(connection, text, date_format="YY/MM/DD")
    assert connection.execute("SELECT expires_at::date::text FROM s").fetchone() == ("2030-01-16",)


def test_a_bare_slug_counts_however_far_down_it_is(connection):
    make_space(connection)
    rows = [f"node.js/{n},{A}" for n in range(500)]

    report = import_links(connection, "\n".join(["code,url", *rows, f"faq,{B}"]))

    assert report[0].code == "node.js/0" and "host" in report[0].message


def test_the_link_to_a_hosts_root_is_no_bare_slug(connection):
    make_space(connection)
    report = import_links(connection, lines("shortUrl,destination / go.example,A / go.example/b,B"))
    assert outcomes(report) == ["22P02", "inserted"]
    assert_stored(connection, [("b", B)])


@pytest.mark.parametrize(
    "text, links",
    [
        ("j.example/a,A,301 / j.example/b,B,302", {"a": A, "b": B}),
        ("My page,abc,A", {"abc": A}),
        ("Kürzel;Wohin's / a;A", {"a": A}),
        ("Kurz,Titel,Ziel / a,My page,A", {"a": A}),
        ("code,page / a,A", {"a": A}),
        ("Coupon,Status,Website / SAVE10,Active,A", {"SAVE10": A}),
        ("old,url,code / /sale,A,302", {"sale": A}),
        ("hash,url / k3x,A", {"k3x": A}),
        (",url / abc,A", {"abc": A}),
        ("code,url,expires_at / a,A,2999-01-01", {"a": A}),
        ("code,url,Expires / a,A,2999-01-01", {"a": A}),
        (",,Ziel / ,abc,A", {"abc": A}),
        ("A;url / B;link", {"url": A, "link": B}),
        ("A?ids=1,2;abc", {"abc": f"{A}?ids=1,2"}),
    ],
)
def test_the_hint_for_a_file_that_is_refused_leads_to_its_links(connection, text, links):
    make_space(connection, more="title text")
    with raises_sqlstate("22023") as caught:
        import_links(connection, lines(text))

    follow_hint(connection, lines(text), caught.value.diag.message_hint)

    assert_stored(connection, links.items())


@pytest.mark.parametrize("text", ["A / B", "link / A / B"])
def test_the_hint_for_a_bare_list_of_urls_gives_new_codes(connection, text):
    make_space(connection)
    with raises_sqlstate("22023") as caught:
        import_links(connection, lines(text))
    report = follow_hint(connection, lines(text), caught.value.diag.message_hint)
    assert [resolve_link(connection, row.code) for row in report] == [A, B]


def test_a_hint_keeps_the_columns_that_were_given(connection):
    make_space(connection, more="title text")
    text = lines("slug,page,Name / abc,A,Bread")
    with raises_sqlstate("22023") as caught:
        import_links(connection, text, {"name": "title"})
    follow_hint(connection, text, caught.value.diag.message_hint)
    assert connection.execute("SELECT * FROM s").fetchall() == [("abc", A, "Bread")]


@pytest.mark.parametrize(
    "text, kind",
    [
        ("# Old pages / /a A 301 / /b B", "_redirects"),
        (
            "-- MySQL dump 10.13 / INSERT INTO `t` (`keyword`, `url`, `n`) VALUES ('a','A',1);",
            "SQL dump",
        ),
        ('{"/a": "A"}', "JSON"),
    ],
)
def test_a_file_of_another_kind_is_named(connection, text, kind):
    make_space(connection)
    with raises_sqlstate("22023", match=kind):
        import_links(connection, lines(text))


@pytest.mark.parametrize(
    "columns",
    [
        {"0": "code"},
        {"99999999999": "code"},
        {"1": {"default": "x"}},
        {"2": ["url"]},
        {"1": {"column": "code", "default": "x"}},
        {"1": {"column": "url", "as": "x"}},
    ],
)
def test_bad_columns(connection, columns):
    make_space(connection)
    with raises_sqlstate("22023"):
        import_links(connection, lines("a,A"), columns)


def test_a_key_that_only_starts_with_a_digit_is_no_position(connection):
    make_space(connection, more="campaign text")
    columns = {"1": "code", "2": "url", "1st wave": {"column": "campaign", "default": "spring"}}
    import_links(connection, lines("a,A"), columns)
    assert connection.execute("SELECT code, campaign FROM s").fetchall() == [("a", "spring")]


def test_with_no_header_a_comma_within_a_url_is_not_cut_off(connection):
    make_space(connection)
    text = lines("a,A / b,B?q=1,2 / c,C")
    assert outcomes(import_links(connection, text)) == ["inserted", "22023", "inserted"]


def test_a_row_that_names_two_codes_is_refused_alone(connection):
    make_space(connection)
    text = lines("code,short_url,url / a,j.example/a,A / b,j.example/x,B / c,j.example/c,C")
    assert outcomes(import_links(connection, text)) == ["inserted", "22023", "inserted"]


KUTT = "address,target,domain_id,banned,password,description,created_at,expire_in,visit_count"


@pytest.mark.parametrize(
    "header, live, off, mark",
    [
        (KUTT, "a,A,,f,,,,,0", "b,B,,t,,,,,0", "banned"),
        (KUTT, "a,A,,0,NULL,,,,0", "b,B,,0,$2a$12$secret,,,,0", "password"),
        ("short_url,long_url,is_disabled", "a,A,0", "b,B,1", "is_disabled"),
        ("code,url,is_deleted", "a,A,false", "b,B,true", "is_deleted"),
        ("code,url,Redeemed", "a,A,no", "b,B,yes", "Redeemed"),
        ("code,url,used_at", "a,A,", "b,B,2024-01-01", "used_at"),
        *[
            ("code,url,status", "a,A,unused", f"b,B,{word}", "status")
            for word in ["revoked", "Expired", "redeemed", "USED", "trashed", "paused", "0"]
        ],
        ("code,url,post_status", "a,A,publish", "b,B,trash", "post_status"),
        ("code,url,Discount Status", "a,A,Active", "b,B,Expired", "Discount Status"),
        ("code,url,state", "a,A,active", "b,B,cancelled", "state"),
        ("code,url,active", "a,A,TRUE", "b,B,FALSCH", "active"),
        ("source,target,regex,code", "/a,A,0,301", "/b,B,1,301", "regex"),
        ("source,target,code,status", "/a,A,301,active", "/b,B,301,disabled", "status"),
    ],
)
@pytest.mark.parametrize("mapped_to", [None, "note"])
def test_a_link_that_was_switched_off(connection, header, live, off, mark, mapped_to):
    make_space(connection, more="note text")
    text = lines(f"{header} / {live} / {off}")

    report = import_links(connection, text)

    assert outcomes(report) == ["inserted", "22023"]
    assert mark in report[1].message and "secret" not in report[1].message
    assert outcomes(import_links(connection, text, {mark: mapped_to})) == ["exists", "inserted"]


@pytest.mark.parametrize(
    "cell, remark",
    [
        ("/blog/*", "wildcard"),
        ("/blog/:year", "wildcard"),
    ],
)
def test_a_code_that_may_not_do_what_the_file_meant_gets_a_message(connection, cell, remark):
    make_space(connection)
    [row] = import_links(connection, f"source,target\n{cell},{A}")
    assert row.status == "inserted" and remark in row.message


@pytest.mark.parametrize(
    "cell", ["#NAME?", "#N/A", "NULL", "\\N", "/p?id=5", "p?id=5", "https://j.example/p#top"]
)
def test_a_cell_that_is_no_code_is_refused_alone(connection, cell):
    make_space(connection)
    report = import_links(connection, f"code,url\n{cell},{A}\nj.example/p,{B}")
    assert outcomes(report) == ["22P02", "inserted"]
    assert_stored(connection, [("p", B)])


@pytest.mark.parametrize("text", ["hash,url / k3x,A", "n,n,url,, / 1,2,A,3,4"])
def test_new_codes_beside_an_ignored_column_must_be_asked_for(connection, text):
    make_space(connection)
    with raises_sqlstate("22023", match="new code") as caught:
        import_links(connection, lines(text))
    [row] = follow_hint(
        connection, lines(text), caught.value.diag.message_hint.split("new codes")[1]
    )
    assert row.code != "k3x" and resolve_link(connection, row.code) == A


@pytest.mark.parametrize(
    "text", ["url,clicks / A,12", "Website,added / A,2024-01-02", "A,12 / B,7"]
)
def test_no_hint_takes_figures_for_the_codes(connection, text):
    make_space(connection)
    with pytest.raises(InvalidParameterValue) as caught:
        import_links(connection, lines(text))
    assert 'of the codes>": "code"' in caught.value.diag.message_hint


def test_a_formula_is_no_code(connection):
    make_space(connection)
    assert outcomes(import_links(connection, lines('code,url / ="007",A'))) == ["22P02"]


def test_a_column_that_is_ignored_on_purpose_is_no_warning(connection):
    make_space(connection)
    with notices_of(connection) as notices:
        import_links(connection, lines("name,url / abc,A"), {"name": None})
    assert notices == []


DEFAULTS = (ROOT / "src/core/words/defaults.inc").read_text()


def known_code_headers():
    return re.findall(r'HEADER\("([a-z ]+)", (?:code|coupon|code_or_url|second_link)\b', DEFAULTS)


FORMS = {
    "whole URL": lambda code: f"https://go.example/{quote(code)}",
    "host and path": lambda code: f"go.example/{quote(code)}",
    "root path": lambda code: f"/{quote(code)}",
    "bare": lambda code: code,
}


@pytest.mark.parametrize("form", [*FORMS, "mixed"])
def test_each_code_leads_to_its_own_url_or_is_refused(connection, form):
    make_space(connection)
    chance = random.Random(form)
    words = ["faq", "Faq", "blog", "v1.2", "café", "中文", "a-b", "x_1", "302", "a,b", "it's"]
    headers = known_code_headers()
    assert {"keyword", "short url", "source", "custom link"} <= set(headers)

    # In a column with bare slugs, the text of a host and a path is itself a slug.
    forms = (
        [FORMS[form]] if form in FORMS else [FORMS[name] for name in FORMS if "host" not in name]
    )
    inserted = 0
    for header in [*headers, None] * 3:
        connection.execute("DELETE FROM s")
        codes = ["/".join(chance.choices(words, k=chance.randint(1, 2))) for _ in range(8)]
        links = [(code, f"{URL}{n}") for n, code in enumerate(codes)]
        rows = [[chance.choice(forms)(code), url] for code, url in links]
        if header:
            rows.insert(0, [header, chance.choice(["url", "Long URL", "target", "dest"])])
        is_reversed = chance.random() < 0.5
        text = io.StringIO()
        writer = csv.writer(text, delimiter=chance.choice(",;\t"))
        writer.writerows(row[::-1] if is_reversed else row for row in rows)
        positions = dict(zip("21" if is_reversed else "12", ["code", "url"]))

        report = import_links(connection, text.getvalue(), None if header else positions)

        for (code, url), row in zip(links, report, strict=True):
            expected = None if row.status == "refused" else url
            assert resolve_link(connection, code) == expected, text.getvalue()
            assert expected or codes.count(code) > 1, text.getvalue()
            inserted += row.status == "inserted"
    assert inserted > 200


USUAL_NAMES = re.findall(r'STATE_COLUMN\("(\w+)", (\w+)\)', DEFAULTS)
LIVE_AND_DEAD = {
    "expiry": ("2999-01-01", "2020-01-01"),
    "start": ("2020-01-01", "2999-01-01"),
    "dead_since": ("", "2020-01-01"),
    "dead_if_true": ("false", "true"),
    "dead_if_false": ("true", "false"),
}
SOUND_TITLES = ["Hi", '27" monitor', 'a "b" c', '5""', '"x{0}y"', '"two\nlines"', '"x" ', ' "x""y"']
BROKEN_TITLES = ['"Best" offer', '"a" "b"', '""x', '"x{0}y"z"']


@pytest.mark.parametrize("separator", ",;\t")
def test_just_the_sound_and_live_rows_lead_to_their_urls(connection, separator):
    make_space(connection)
    chance = random.Random(separator)
    assert {meaning for _, meaning in USUAL_NAMES} == set(LIVE_AND_DEAD)

    for name, meaning in USUAL_NAMES:
        connection.execute("DELETE FROM s")
        header = chance.choice([name, name.upper(), name.replace("_", " "), f"is_{name}"])
        rows = [["code", "title", "note", "url", header, "fallback", "clicks"]]
        expected = {}
        for n in range(24):
            titles = chance.choices(SOUND_TITLES * 2 + BROKEN_TITLES, k=2)
            is_dead = chance.random() < 0.3
            url = chance.choice(["{}", '"{}"', '"{}" ']).format(f"{URL}{n}")
            cells = [f"c{n}", *(title.format(separator) for title in titles), url]
            rows.append([*cells, LIVE_AND_DEAD[meaning][is_dead], B, "7"][: chance.randint(4, 9)])
            is_sound = len(rows[-1]) > 4 and not set(titles) & set(BROKEN_TITLES)
            expected[f"c{n}"] = f"{URL}{n}" if is_sound and not is_dead else None
        text = "\n".join(separator.join(row) for row in rows)

        report = import_links(connection, text)

        assert [row.code for row in report] == list(expected), text
        assert {code: resolve_link(connection, code) for code in expected} == expected, text
