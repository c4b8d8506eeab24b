"""What the guide to coupons says beyond its SQL's results."""

import re
import runpy
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import ROOT, column, value

GUIDE = (ROOT / "docs/coupons.md").read_text()
SYMBOLS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)


@pytest.fixture
def coupons(connection):
    """The guide's table, with a shorter print run."""
    connection.execute(blocks("sql")[0].replace("50000", "50"))
    return column(connection, "SELECT code FROM coupons")


def test_the_arithmetic_is_the_extensions(connection):
    example = runpy.run_path(str(ROOT / "examples/check_symbol.py"))
    for size in range(2, len(SYMBOLS) + 1):
        connection.execute(
            """SELECT shortcode.define_space(%(name)s, jsonb_build_object('format', '*?',
                 'alphabet', 'symbols:' || %(symbols)s, 'min_length', 12 + %(size)s %% 2))""",
            {"name": f"size_{size}", "symbols": SYMBOLS[:size], "size": size},
        )
        draw = "SELECT shortcode.next_code(%s) FROM generate_series(1, 20)"
        for code in column(connection, draw, [f"size_{size}"]):
            *values, last = map(SYMBOLS.index, code)
            assert example["check"](values, size) == last
            assert size != 32 or example["check_32"](values) == last


def test_the_export(database, installation, coupons, tmp_path):
    environment = {"PATH": str(installation.bindir), **database.environment()}
    subprocess.run(["/bin/sh", "-c", blocks("sh")[0]], cwd=tmp_path, env=environment, check=True)
    header, *codes = (tmp_path / "summer.csv").read_text().split()
    assert (header, sorted(codes)) == ("code", sorted(coupons))


def test_no_coupon_is_redeemed_too_often(database, connection, coupons):
    connection.execute("UPDATE coupons SET uses_left = 3 WHERE code = %s", [coupons[0]])
    prepare = next(block for block in blocks("sql") if block.startswith("PREPARE redeem"))

    def redeem_all(_):
        with database.connect() as shopper:
            shopper.execute(prepare)
            return [value(shopper, f"EXECUTE redeem('{code.lower()}')") for code in coupons]

    with ThreadPoolExecutor(8) as pool:
        answers = list(zip(*pool.map(redeem_all, range(8))))
    assert [each.count("redeemed") for each in answers] == [3] + [1] * 49
    assert {answer for each in answers for answer in each} == {"redeemed", "spent"}


def test_a_token_is_accepted_once(connection):
    [block] = [block for block in blocks("sql") if "TABLE tokens" in block]
    table, make = block.split(";", 1)
    accept = re.search(r"`(DELETE FROM tokens .*?)`", GUIDE)[1].replace("$1", "%s")
    connection.execute(table)
    token = value(connection, make)
    assert column(connection, accept, [token]) == ["new@example.com"]
    assert column(connection, accept, [token]) == []
