"""Codes come back unchanged from a real spreadsheet, Gnumeric."""

import os
import subprocess

import pytest

from support import column


@pytest.fixture
def find_changed(tmp_path):
    """Opens the codes as a CSV file and saves it again. Gives those that did not survive."""

    def find(codes):
        opened, saved = tmp_path / "opened.csv", tmp_path / "saved.csv"
        # With one column, Gnumeric would guess at a separator inside the codes.
        opened.write_text("".join(f"{code},x\n" for code in codes))
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "LC_ALL": "C.UTF-8"}
        subprocess.run(["ssconvert", opened, saved], env=environment, check=True)
        rows = saved.read_text().splitlines()
        return [code for code, row in zip(codes, rows, strict=True) if row != f"{code},x"]

    return find


def test_the_spreadsheet_changes_codes_that_nothing_screens(connection, find_changed):
    assert find_changed(["k7mq2x", "2223e5", "26feb5"]) == ["2223e5", "26feb5"]
    query = "SELECT shortcode.generate(4, 'base36')::text FROM generate_series(1, 20000)"
    assert find_changed(column(connection, query))


# The shortest codes that are screened are the likeliest to look like numbers.
@pytest.mark.parametrize("strategy, alphabet", [("random", "base36"), ("pool", "unambiguous")])
def test_it_changes_no_code_of_a_space(connection, find_changed, strategy, alphabet):
    connection.execute(
        """SELECT shortcode.create_space('coupons', url_column => NULL, strategy => %s,
                                         alphabet => %s, min_length => 4, max_fill => 0.5)""",
        [strategy, alphabet],
    )
    if strategy == "pool":
        connection.execute("SELECT shortcode.refill('coupons', 10000)")
    query = "SELECT shortcode.next_code('coupons')::text FROM generate_series(1, 20000)"
    assert find_changed(column(connection, query)) == []
