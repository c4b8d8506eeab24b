"""An import's dates, defaults and other columns, lists of codes, and dry runs."""

from datetime import timedelta

import pytest

from exports import (
    A,
    dated_links,
    follow_hint,
    import_links,
    lines,
    make_space,
    notices_of,
    outcomes,
    sample,
)
from scenes import URL, create_space, define_space, resolve_link
from support import column, raises_sqlstate, value


@pytest.mark.parametrize(
    "cell, pattern, expiry",
    [
        ("27/12/2026 23:30", "DD/MM/YYYY", "2026-12-27 23:30:00"),
        ("27/12/2026 11:30 PM", "DD/MM/YYYY HH24:MI", "2026-12-27 23:30:00"),
        ("27/12/2026, 12:30:05 am", "DD/MM/YYYY HH24:MI", "2026-12-27 00:30:05"),
        ("27/12/2026 18:30 +0900", "DD/MM/YYYY HH24:MI", "2026-12-27 09:30:00"),
        ("27/12/2026 18:30 GMT+9", "DD/MM/YYYY", "2026-12-27 09:30:00"),
        ("2026-12-27 18:30 UTC+09:00", None, "2026-12-27 09:30:00"),
        ("27/12/2026", "DD/MM/YYYY HH24:MI", "2026-12-28 00:00:00"),
        ("12/06/27", "DD/MM/YYYY", "2027-06-13 00:00:00"),
        ("12.06.27", "MM/DD/YYYY", "2027-12-07 00:00:00"),
        ("27/06/12", "YY/MM/DD", "2027-06-13 00:00:00"),
        ("2027-06-12T01:02:03Z", "DD/MM/YYYY", "2027-06-12 01:02:03"),
        ("1709528767", "DD/MM/YYYY", "2024-03-04 05:06:07"),
        ("4 Mar 27 9:15 PM", "DD Mon YYYY", "2027-03-04 21:15:00"),
        ("27122026", "DDMMYYYY", "2026-12-28 00:00:00"),
        ("27.12.2026 um 23.30 Uhr", 'DD.MM.YYYY "um" HH24.MI "Uhr"', "2026-12-27 23:30:00"),
        ("27122026 23:30", "DDMMYYYY", "22007"),
        ("271226", "DDMMYYYY", "22007"),
        ("27/12/2026 late", "DD/MM/YYYY", "22007"),
        ("27/12/2026 23:30 Mars/Olympus", "DD/MM/YYYY HH24:MI", "22007"),
        ("271226", "DDMMYY", "2026-12-28 00:00:00"),
        ("271226", None, "22007"),
        ("2026-12-27 00:00", None, "2026-12-27 00:00:00"),
        ("20261227T000000Z", None, "2026-12-27 00:00:00"),
        ("Wed 04 03 2030", "Dy MM DD YYYY", "2030-04-04 00:00:00"),
        ("Wed 04 03 2030", None, "22007"),
        ("Mar 30 04", "Mon YY DD", "2030-03-05 00:00:00"),
        ("86400", None, "22007"),
        ("86400", "DD/MM/YYYY", "22007"),
        ("31536000", None, "22007"),
        ("45355", "spreadsheet", "2024-03-05 00:00:00"),
        ("45355.5", "spreadsheet", "2024-03-04 12:00:00"),
        ("today", None, "22007"),
        ("now", "DD/MM/YYYY", "22007"),
        ("Tomorrow 10:00", None, "22007"),
        ("27/12/2026 10:30 - 11:00", "DD/MM/YYYY", "22007"),
        ("31/02/2026", "DD/MM/YYYY", "22008"),
    ],
)
def test_the_whole_of_a_date_is_kept_or_its_row_is_refused(connection, cell, pattern, expiry):
    make_space(connection)
    [row] = import_links(connection, f'code,url,expires_at\na,{A},"{cell}"', date_format=pattern)
    assert (row.error_code or dated_links(connection)["a"][2]) == expiry


@pytest.mark.parametrize("style", ["MDY", "DMY", "YMD"])
@pytest.mark.parametrize(
    "cell, pattern",
    [
        ("04/03/2027 - 10:30", "DD/MM/YYYY - HH24:MI"),
        ("2027-03-04 - 10:30", None),
        ("4 Mar 2027 - 10:30", None),
        ("04-Mar-27 10:30", "DD-Mon-YY"),
        ("Mar 4 27 10:30", None),
    ],
)
@pytest.mark.parametrize("has_zone", [True, False])
def test_a_date_is_in_the_spaces_zone_or_else_the_sessions(
    connection, style, cell, pattern, has_zone
):
    make_space(connection, time_zone="Europe/Berlin")
    if not has_zone:
        connection.execute("UPDATE shortcode._settings SET settings = '{}' WHERE name = 's'")
    zone = "Asia/Tokyo" if has_zone else "Europe/Berlin"
    connection.execute(f"SET timezone = '{zone}'; SET DateStyle = 'ISO, {style}'")
    import_links(connection, f"code,url,expires_at\na,{A},{cell}", date_format=pattern)
    assert dated_links(connection)["a"][2] == "2027-03-04 09:30:00"


def test_a_scope_that_is_a_date_follows_the_format(connection):
    connection.execute("CREATE TABLE s (day date, code text, url text, PRIMARY KEY (day, code))")
    define_space(connection, target="s", scope_column="day")
    text = lines("code,url,day / a,A,03/04/2030")
    for outcome in ["inserted", "exists"]:
        assert outcomes(import_links(connection, text, {"day": "day"}, "DD/MM/YYYY")) == [outcome]
    assert value(connection, "SELECT day::text FROM s") == "2030-04-03"


@pytest.fixture
def own_names(connection):
    connection.execute("CREATE TABLE s (token text PRIMARY KEY, goes_to text, ends date)")
    define_space(
        connection, target="s", code_column="token", url_column="goes_to", expires_column="ends"
    )
    return connection


@pytest.mark.parametrize(
    "text",
    ["token,url,source / abc,A,newsletter", "token,url,goes_to / abc,https://go.example/abc,A"],
)
def test_a_known_header_does_not_beat_the_name_of_the_tables_column(own_names, text):
    with raises_sqlstate("22023", match="both") as caught:
        import_links(own_names, lines(text))
    assert "<header of" in caught.value.diag.message_hint
    import_links(
        own_names,
        lines(text),
        {"token": "token", "url" if "source" in text else "goes_to": "goes_to"},
    )
    assert own_names.execute("SELECT token, goes_to FROM s").fetchall() == [("abc", A)]


def test_a_date_under_the_name_of_the_tables_column_is_preferred(own_names):
    text = lines("token,url,expires,ends / abc,A,2030-01-01,2040-01-01")
    with raises_sqlstate("22023", match='under "expires"') as caught:
        import_links(own_names, text)
    follow_hint(own_names, text, caught.value.diag.message_hint)
    assert value(own_names, "SELECT ends::text FROM s") == "2040-01-01"


@pytest.mark.parametrize(
    "other, expiry",
    [("", "2027-04-03"), ("13/04/2027", "2027-04-03"), ("04/13/2027", "2027-03-04")],
)
def test_the_hint_for_an_ambiguous_date_follows_the_rest_of_the_file(connection, other, expiry):
    make_space(connection)
    text = lines(f"code,url,expires_at / a,A,03/04/2027 11:30 PM / b,B,{other}")
    with raises_sqlstate("22007") as caught:
        import_links(connection, text)
    follow_hint(connection, text, caught.value.diag.message_hint)
    assert dated_links(connection)["a"][2] == f"{expiry} 23:30:00"


def test_a_start_goes_to_the_spaces_column(connection):
    make_space(connection, more="opens timestamptz", starts_column="opens")
    import_links(connection, lines("shortCode,longUrl,validSince / a,A,2999-01-01"))
    assert value(connection, "SELECT status FROM shortcode.lookup('a', 's')") == "not_started"


def make_branded_space(connection):
    connection.execute(
        "CREATE TABLE s (domain text, code text, url text, owner int, PRIMARY KEY (domain, code))"
    )
    define_space(connection, target="s", scope_column="domain")


@pytest.mark.parametrize("columns", [None, {"host": "domain"}])
def test_the_hint_for_a_file_that_names_no_domain(connection, columns):
    make_branded_space(connection)
    if columns:
        with raises_sqlstate("22023") as caught:
            import_links(connection, sample("yourls"), columns)
        hint = caught.value.diag.message_hint
    else:
        with notices_of(connection) as notices:
            assert outcomes(import_links(connection, sample("yourls"))) == ["23502"] * 3
        [hint] = [hint for severity, _, hint in notices if severity == "WARNING"]

    assert outcomes(follow_hint(connection, sample("yourls"), hint)) == ["inserted"] * 3
    assert value(connection, "SELECT resolve_link('sale', 's', 'go.example')") == f"{URL}three"


@pytest.mark.parametrize("start", ["https://me:x@Go.Example:8443", "//go.example", "go.example:80"])
def test_a_port_or_a_user_is_no_part_of_the_host(connection, start):
    make_branded_space(connection)
    import_links(connection, lines(f"code,url / {start}/abc,A"), {"host": "domain"})
    assert connection.execute("SELECT domain, code FROM s").fetchall() == [("go.example", "abc")]


def test_a_default_fills_only_the_cells_that_are_empty_or_absent(connection):
    make_branded_space(connection)
    text = lines("code,url,by / https://Own.example/a,A, / b,B,2")
    columns = {
        "host": {"column": "domain", "default": "Go.Example"},
        "by": {"column": "owner", "default": 1},
    }

    import_links(connection, text, columns)
    import_links(connection, lines("c,C"), columns)

    rows = connection.execute("SELECT domain, code, owner FROM s ORDER BY code").fetchall()
    assert rows == [("own.example", "a", 1), ("go.example", "b", 2), ("go.example", "c", 1)]
    with raises_sqlstate("22P02"):
        import_links(connection, text, {"by": {"column": "owner", "default": "nobody"}})


@pytest.fixture
def coupons(connection):
    connection.execute(
        "CREATE TABLE s (id serial, code shortcode UNIQUE, percent int, expires_at date)"
    )
    define_space(connection, target="s", url_column=None)
    return connection


def test_a_list_of_codes(coupons):
    text = lines("code,percent,expires_at / SAVE10, 10,2999-01-01 / bad,x,")
    for status in ["inserted", "exists"]:
        report = import_links(coupons, text)
        assert outcomes(report) == [status, "22P02"]
        assert (report[0].code, report[0].url, report[0].message) == ("SAVE10", None, None)
    assert value(coupons, "SELECT concat(percent, ' ', expires_at) FROM s") == "10 2999-01-01"


@pytest.mark.parametrize(
    "text",
    [
        "SAVE10 / ALUM",
        "Gutschein / SAVE10 / ALUM",
        "code,url / SAVE10,A / ALUM,B",
        "keyword,url / SAVE10,A / ALUM,B",
        "Gutschein,Source / SAVE10,a link / ALUM,a code",
    ],
)
def test_the_hint_for_a_list_of_codes(coupons, text):
    with raises_sqlstate("22023") as caught:
        import_links(coupons, lines(text))
    follow_hint(coupons, lines(text), caught.value.diag.message_hint)
    assert column(coupons, "SELECT code::text FROM s ORDER BY code") == ["ALUM", "SAVE10"]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Promo Code / spring-mail,K7MQ2X",
        "Coupon,Status,Website / K7MQ2X,Active,A",
        "Voucher,Source / K7MQ2X,link",
        "INVITE_CODE,PERCENT / K7MQ2X,10",
    ],
)
def test_the_headers_of_coupons(coupons, text):
    assert outcomes(import_links(coupons, lines(text))) == ["inserted"]
    assert column(coupons, "SELECT code::text FROM s") == ["K7MQ2X"]


@pytest.mark.parametrize(
    "header", ["End Date", "Expiration", "expiry_time", "valid_to", "ends_at", "Exp Date"]
)
@pytest.mark.parametrize("kind", ["date", "timestamp", "timestamptz"])
def test_a_coupon_lasts_through_the_day_of_its_expiry(connection, header, kind):
    # In this zone it is about noon, so the day cannot end during the test.
    zone = value(connection, "SELECT 'Etc/GMT' || to_char(extract(hour FROM now()) - 12, 'FMS99')")
    connection.execute(f"CREATE TABLE s (code text PRIMARY KEY, expires_at {kind})")
    define_space(connection, target="s", url_column=None, time_zone=zone)
    today = value(connection, "SELECT (now() AT TIME ZONE %s)::date", [zone])

    text = lines(f"code,{header} / SAVE10,2025-09-08 / old,{today - timedelta(1)} / new,{today}")
    import_links(connection, text)

    query = "SELECT status FROM s, shortcode.lookup(s.code, 's') ORDER BY s.expires_at"
    assert column(connection, query) == ["expired", "expired", "live"]
    assert {row.message for row in import_links(connection, text)} == {None}


def test_a_row_that_starts_later_needs_a_start_column(connection):
    make_space(connection)
    text = lines("code,url,Start Date / a,A,2020-01-01 / b,B,2999-01-01 / c,C,")
    assert outcomes(import_links(connection, text)) == ["inserted", "22023", "inserted"]


@pytest.mark.parametrize(
    "header", ["Promo ends", "validThru", "Link expiring on", "Campaign start"]
)
@pytest.mark.parametrize("cell", ["2025-09-08", "8 Sep 2025", "1757289600"])
def test_dates_that_may_limit_a_code_are_not_dropped_unasked(connection, header, cell):
    make_space(connection)
    text = lines(f"code,url,{header} / a,A,yes / b,B,{cell}")
    with raises_sqlstate("22023", match=f"line 3.*{header}") as caught:
        import_links(connection, text)
    report = follow_hint(connection, text, caught.value.diag.message_hint)
    assert outcomes(report) == ["inserted"] * 2


@pytest.mark.parametrize("codes", [["welcome", "spring"], ["SAVE10", "CODE", "LINK", "SAVE20"]])
def test_a_list_of_codes_loses_no_row_to_a_header(coupons, codes):
    text = "\n".join(codes)
    with raises_sqlstate("22023") as caught:
        import_links(coupons, text)
    report = follow_hint(coupons, text, caught.value.diag.message_hint.split("no header")[-1])
    assert [row.code for row in report] == codes


@pytest.mark.parametrize("fast_path", ["on", "off"])
@pytest.mark.parametrize(
    "row, differing",
    [
        ("a,A,2024-01-02T03:04:05.2Z,2999-01-01 12:00,1.0", None),
        ("a,A,,2999-01-01,", None),
        ("a,A,2024-01-02T03:04:05Z,,1", "expires_at"),
        ("a,A,2020-01-01,2999-01-01,2", "price, created_at"),
    ],
)
def test_a_row_that_exists_with_other_values_says_so(connection, fast_path, row, differing):
    make_space(connection, more="created_at timestamp(0), expires_at date, price numeric")
    connection.execute(f"SET LOCAL shortcode.fast_path = {fast_path}")
    connection.execute(
        "INSERT INTO s VALUES ('a', %s, '2024-01-02 03:04:05', '2999-01-01', 1)", [A]
    )
    before = value(connection, "SELECT s::text FROM s")

    [told] = import_links(
        connection, lines(f"code,url,created_at,expires_at,cost / {row}"), {"cost": "price"}
    )

    assert told.status == "exists"
    assert f"values in {differing}," in told.message if differing else told.message is None
    assert value(connection, "SELECT s::text FROM s") == before


TRACES = """SELECT (SELECT (last_value, is_called)::text FROM s_code_seq),
                   (SELECT array_agg(t::text) FROM shortcode._settings AS t),
                   (SELECT count(*) FROM shortcode._pool), (SELECT count(*) FROM s)"""


@pytest.mark.parametrize("is_adopted", [False, True])
@pytest.mark.parametrize("count", [1, 300])
@pytest.mark.parametrize(
    "strategy", ["random", "hash", "counter", "scrambled", "pool", "snowflake"]
)
def test_a_dry_run_leaves_no_trace(connection, strategy, count, is_adopted):
    create_space(connection, strategy=strategy)
    if is_adopted:
        connection.execute("DELETE FROM shortcode._settings")
    before = connection.execute(TRACES).fetchall()
    text = "\n".join(["url", *(f"{URL}{n}" for n in range(count))])

    report = import_links(connection, text, dry_run=True)

    assert len({row.code for row in report}) == count
    assert connection.execute(TRACES).fetchall() == before
    define_space(connection, alphabet="base36")


def test_the_counter_moves_again_after_a_dry_run_that_fails(connection):
    create_space(connection, strategy="counter")
    with raises_sqlstate("22023"):
        import_links(connection, "", dry_run=True)
    [row] = import_links(connection, lines("url / A"))
    assert resolve_link(connection, row.code) == A
    assert value(connection, "SELECT is_called FROM s_code_seq")


def test_a_dry_run_says_which_column_it_took_for_what(connection):
    make_space(connection)
    with notices_of(connection) as notices:
        import_links(connection, sample("yourls"), dry_run=True)
    assert (
        notices[0][1]
        == 'reading codes from "keyword", URLs from "url", created_at from "timestamp"'
    )
