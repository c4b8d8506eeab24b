"""The import never makes a printed link lead somewhere else."""

import random

import pytest

from exports import (
    KINDS,
    A,
    B,
    C,
    file_of,
    import_links,
    make_space,
    outcomes,
)
from scenes import assert_stored, insert_link, resolve_link, stored_links, tiny
from support import column


SHORT = "Short link,Destination URL"
IGNORING = ["shortcode", "ignoring"]


@pytest.mark.parametrize("kind", IGNORING)
def test_codes_that_differ_in_case_are_all_refused(connection, kind):
    make_space(connection, kind)

    report = import_links(connection, file_of([("aB3", A), ("ok", C), ("Ab3", B), ("AB3", A)]))

    assert outcomes(report) == ["23505", "inserted", "23505", "23505"]
    assert "case" in report[0].message
    assert_stored(connection, [("ok", C)])


def test_a_space_that_heeds_case_holds_them(connection):
    make_space(connection)
    import_links(connection, file_of([("aB3", A), ("Ab3", B)]))
    assert [resolve_link(connection, code) for code in ["aB3", "Ab3"]] == [A, B]


@pytest.mark.parametrize("kind", KINDS)
def test_one_code_twice(connection, kind):
    make_space(connection, kind)

    report = import_links(connection, file_of([("a", A), ("a", A), ("b", B), ("b", C)]))

    assert outcomes(report) == ["inserted", "exists", "23505", "23505"]
    assert_stored(connection, [("a", A)])


@pytest.mark.parametrize(
    "other", [("Ab3", "junk", ""), ("Ab3", B, "soon"), ("Ab3", B), ("Ab3", "", "")]
)
def test_codes_are_compared_before_any_other_refusal(connection, other):
    make_space(connection, "shortcode")

    report = import_links(connection, file_of([("aB3", A, ""), other], "code,url,created_at"))

    assert outcomes(report) == ["23505", "23505"]
    assert_stored(connection, [])


@pytest.mark.parametrize("other", ["faq/", "faq.", "FAQ!)"])
def test_a_refused_code_that_would_be_forgiven(connection, other):
    make_space(connection, "shortcode")

    report = import_links(connection, file_of([("faq", A), (other, B)]))

    assert outcomes(report) == ["23505", "23505"]
    assert "text" in report[0].message or "plain" in report[0].message
    assert resolve_link(connection, other) is None


def test_a_refused_code_that_leads_to_its_own_url_harms_nothing(connection):
    make_space(connection, "shortcode")
    import_links(connection, file_of([("faq", A), ("faq/", A)]))
    assert resolve_link(connection, "faq/") == A


def test_a_plain_column_holds_both(connection):
    make_space(connection)
    import_links(connection, file_of([("faq", A), ("faq/", B)]))
    assert [resolve_link(connection, code) for code in ["faq", "faq/"]] == [A, B]


def test_refusing_one_pair_exposes_the_next(connection):
    make_space(connection)
    links = [("faq", A), ("faq.", B), ("faq./", C), ("faq./", A)]
    assert outcomes(import_links(connection, file_of(links))) == ["23505"] * 4


def test_a_row_that_a_constraint_refuses_is_not_shadowed(connection):
    make_space(connection, more="CHECK (url NOT LIKE '%b')")
    assert outcomes(import_links(connection, file_of([("faq", A), ("faq/", B)]))) == ["23505"] * 2


def test_one_slug_on_two_hosts(connection):
    make_space(connection)

    report = import_links(connection, file_of([("a.example/x", A), ("b.example/x", B)], SHORT))

    assert outcomes(report) == ["23505"] * 2
    assert "scope" in report[0].message


@pytest.mark.parametrize("kind", KINDS)
def test_a_scope_holds_both_hosts(connection, kind):
    make_space(connection, kind, scoped=True)
    links = [("https://a.example/x", A), ("B.example/x", B), ("a.example/y", A), ("a.example/y", B)]
    text = file_of(links, SHORT)

    for status in ["inserted", "exists"]:
        report = import_links(connection, text, {"host": "domain"})
        assert outcomes(report) == [status, status, "23505", "23505"]

    query = "SELECT resolve_link('x', 's', unnest('{a.example,b.example,go.example}'::text[]))"
    assert column(connection, query) == [A, B, None]


def test_an_empty_scope_is_the_default_one(connection):
    make_space(connection, scoped=True)
    rows = [("x", A, ""), ("x", B, "go.example"), ("x", C, "b.example"), ("y", A, "")]

    report = import_links(connection, file_of(rows, "address,target,domain"), {"domain": "domain"})

    assert outcomes(report) == ["23505", "23505", "inserted", "inserted"]
    assert resolve_link(connection, "y") == A


@pytest.mark.parametrize("code", ["aB3", "Ab3", "aB3/"])
def test_a_row_that_a_stored_link_shadows(connection, code):
    make_space(connection, "shortcode")
    insert_link(connection, A, "aB3")

    [row] = import_links(connection, file_of([(code, B)]))

    assert (row.status, row.error_code) == ("refused", "23505")
    assert A in row.message
    assert_stored(connection, [("aB3", A)])


def test_a_new_code_is_never_a_refused_rows(connection):
    """A row with no short link has an empty code, and must not be given the other's."""
    make_space(connection, "shortcode", **tiny(1))
    import_links(connection, file_of([("a", "junk"), ("b", "junk"), ("", A)]))
    assert_stored(connection, [])


@pytest.mark.parametrize("kind", KINDS)
def test_reserved_words_are_kept_with_a_message(connection, kind):
    make_space(connection, kind, reserved=["admin"])

    report = import_links(connection, file_of([("admin", A), ("other", B)]))

    assert outcomes(report) == ["inserted", "inserted"]
    assert "reserved" in report[0].message and report[1].message is None
    assert resolve_link(connection, "admin") == A


@pytest.mark.parametrize("kind", KINDS)
def test_which_slugs_a_column_keeps(connection, kind):
    make_space(connection, kind)
    odd = ["a.b", "a/b", "中文", "it's", "100%"]
    never = ["a b", "a\u00a0b", "a\u3000b", "a\x01b", "a\x7fb"]

    report = import_links(connection, file_of((code, A) for code in odd + never))

    kept = "22P02" if kind == "shortcode" else "inserted"
    assert outcomes(report) == [kept] * len(odd) + ["22P02"] * len(never)


@pytest.mark.slow
@pytest.mark.parametrize("scoped", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_no_file_makes_a_link_lead_elsewhere(connection, kind, scoped):
    make_space(connection, kind, "visits int CHECK (visits >= 0)", scoped)
    chance = random.Random(f"{kind} {scoped}")
    hosts = ["a.example", "b.example"]
    columns = {"visits": "visits", **({"domain": "domain"} if scoped else {})}

    def random_row():
        code = chance.choice(["a", "A", "b", "ab", "aB"]) + chance.choice(["", "", "/", ".", "./"])
        url = chance.choice([A, A, A, B, B, C, "junk"])
        return code, url, chance.choice(hosts), chance.choice(["1"] * 8 + ["-1", "x"])

    def targets(rows):
        scopes = [host if scoped else None for _, _, host, _ in rows]
        query = "SELECT resolve_link(c, 's', h) FROM unnest(%s::text[], %s::text[]) AS t (c, h)"
        return column(connection, query, [[row[0] for row in rows], scopes])

    seen = set()
    for _ in range(40):
        connection.execute("DELETE FROM s")
        stored = []
        for _ in range(2):
            rows = [random_row() for _ in range(chance.randint(1, 7))]
            text = file_of([*rows, ("safe", A, hosts[0], "1")], "code,url,domain,visits")
            before = targets(rows)

            rehearsal = import_links(connection, text, columns, dry_run=True)
            report = import_links(connection, text, columns)

            assert report == rehearsal, text
            assert report.pop().status != "refused", text
            for row, told, old, new in zip(rows, report, before, targets(rows), strict=True):
                assert new in (row[1], old), (text, row)
                if told.status != "refused":
                    stored.append(row)
            assert targets(stored) == [row[1] for row in stored], text
            seen.update(outcomes(report))

            links = stored_links(connection)
            assert "inserted" not in outcomes(import_links(connection, text, columns)), text
            assert sorted(stored_links(connection)) == sorted(links)
    assert {"inserted", "exists", "23505", "23514"} <= seen
