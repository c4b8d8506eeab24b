"""LIKE by index gives the rows of a sequential scan, and the planner knows about how many."""

import itertools
import random

import pytest

from support import column, raises_sqlstate, value

# The ends of each run of code characters, and then their neighbours in ASCII and other strangers.
SYMBOLS = "-09AZ_az"
STRANGERS = ",./:@[^`{~ é\u212a"
CODES = [
    *("".join(code) for size in (1, 2, 3) for code in itertools.product(SYMBOLS, repeat=size)),
    "z" * 254,
    "Z" * 255,
]
EDGES = [
    *["", "%", "_", "%a", "_a%", r"a\%", r"a\\%", r"\a\Z%", r"a\_", "z" * 255, "z" * 256],
    *("z" * size + "%" for size in (254, 255, 256)),
    *(rf"a\{last}{rest}" for last in SYMBOLS + STRANGERS for rest in ("", "%", "_")),
]


def random_patterns(count):
    draw = random.Random(10)
    pieces = [*SYMBOLS * 4, *"%%%%%%__", r"\_", r"\_", r"\Z", r"\%", r"\\", *STRANGERS[::3]]
    return [
        "".join(draw.choices(pieces, k=draw.randint(1, 3))) + draw.choice(["", "%"])
        for _ in range(count)
    ]


def plan(connection, query, parameters=None):
    return value(connection, f"EXPLAIN (ANALYZE, FORMAT JSON) {query}", parameters)[0]["Plan"]


def make_table(connection, index="(code)", column_type="shortcode"):
    connection.execute(
        f"""CREATE DOMAIN slug AS shortcode;
            CREATE TABLE t (id serial, code {column_type}, scope int DEFAULT 1);
            CREATE INDEX ON t {index};
            SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off"""
    )
    connection.execute("INSERT INTO t (code) SELECT unnest(%s::text[])", [[*CODES, None]])


def matches_as_text(connection, pattern):
    """By PostgreSQL's own ILIKE, which no index here serves."""
    query = """SELECT id FROM t WHERE code::text COLLATE "C" ILIKE %s ORDER BY id"""
    return column(connection, query, [pattern])


@pytest.mark.slow
@pytest.mark.parametrize(
    "index, column_type, operator",
    [
        ("(code)", "shortcode", "LIKE"),
        ("(code DESC)", "shortcode", "ILIKE"),
        ("(scope, code DESC NULLS LAST)", "slug", "LIKE"),
        ('(code COLLATE "C")', 'shortcode COLLATE "POSIX"', "LIKE"),
        ("USING hash (code)", "shortcode", "LIKE"),
    ],
)
def test_every_pattern_finds_the_rows_of_a_scan(connection, index, column_type, operator):
    make_table(connection, index, column_type)
    connection.execute("CREATE TABLE scanned AS TABLE t; SET plan_cache_mode = force_custom_plan")
    query = f"SELECT id FROM {{}} WHERE scope = 1 AND code {operator} %s ORDER BY id"

    for pattern in EDGES + random_patterns(200):
        by_index = column(connection, query.format("t"), [pattern])
        assert by_index == column(connection, query.format("scanned"), [pattern]), pattern
        assert by_index == matches_as_text(connection, pattern), pattern


@pytest.mark.parametrize("operator", ["LIKE", "ILIKE"])
@pytest.mark.parametrize("index, column_type", [("(code)", "shortcode"), ("(code DESC)", "slug")])
def test_the_index_reads_only_the_matches(connection, index, column_type, operator):
    make_table(connection, index, column_type)

    for pattern in ["az%", "AZ%", "a9%", r"a\_%", "a-%", "Z%", "aZ", "a@%", "é%", "", "z" * 256]:
        scan = plan(connection, f"SELECT id FROM t WHERE code {operator} %s", [pattern])
        assert "Index Cond" in scan, pattern
        assert scan["Rows Removed by Filter"] == 0, pattern


@pytest.mark.parametrize("mode", ["auto", "force_custom_plan", "force_generic_plan"])
def test_a_prepared_statement_follows_its_parameter(connection, mode):
    make_table(connection)
    connection.execute(f"SET plan_cache_mode = {mode}")
    query = "SELECT id FROM t WHERE code LIKE %s ORDER BY id"

    for pattern in [*random_patterns(30), None]:
        found = [number for (number,) in connection.execute(query, [pattern], prepare=True)]
        assert found == matches_as_text(connection, pattern), pattern


def test_a_large_table_uses_the_index_unforced_and_keeps_doing_so(connection):
    connection.execute(
        """CREATE TABLE t AS SELECT md5(n::text)::shortcode AS code
           FROM generate_series(1, 20000) AS n;
           ALTER TABLE t ADD PRIMARY KEY (code); ANALYZE t;
           PREPARE search AS SELECT * FROM t WHERE code LIKE $1"""
    )
    for _ in range(8):
        assert "Index Cond" in str(plan(connection, "EXECUTE search('ABC%')"))


def test_a_range_uses_the_index_in_a_generic_plan_under_row_security(connection):
    make_table(connection)
    expected = matches_as_text(connection, "aZ%")
    connection.execute(
        """ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON t USING (scope = 1);
           SET ROLE pg_read_all_data; SET plan_cache_mode = force_generic_plan;
           PREPARE search (text) AS SELECT id FROM t WHERE code >= $1 AND code < $1 || '~'"""
    )

    assert sorted(column(connection, "EXECUTE search('aZ')")) == expected
    assert plan(connection, "EXECUTE search('aZ')")["Rows Removed by Filter"] == 0


def test_an_index_in_another_order_is_left_alone(connection):
    connection.execute(
        """CREATE FUNCTION by_bytes(shortcode, shortcode) RETURNS int IMMUTABLE
             RETURN bttextcmp($1::text COLLATE "C", $2::text);
           CREATE FUNCTION same_bytes(shortcode, shortcode) RETURNS boolean IMMUTABLE
             RETURN by_bytes($1, $2) = 0;
           CREATE OPERATOR === (LEFTARG = shortcode, RIGHTARG = shortcode, FUNCTION = same_bytes);
           CREATE OPERATOR CLASS by_bytes FOR TYPE shortcode USING btree
             AS OPERATOR 3 ===, FUNCTION 1 by_bytes(shortcode, shortcode)"""
    )
    make_table(connection, "(code by_bytes)")

    found = column(connection, "SELECT id FROM t WHERE code LIKE 'a%' ORDER BY id")
    assert found == matches_as_text(connection, "a%")


def test_a_pattern_that_ends_in_an_escape_is_still_an_error(connection):
    make_table(connection)
    with raises_sqlstate("22025"):
        connection.execute("SELECT FROM t WHERE code LIKE %s", ["az\\"])


@pytest.mark.parametrize("operator", ["LIKE", "ILIKE"])
def test_estimates(connection, operator):
    connection.execute(
        f"""CREATE TABLE t AS
            SELECT CASE WHEN n % 4 > 0 THEN md5(n::text) END::shortcode AS code
            FROM generate_series(1, 8000) AS n;
            CREATE TABLE unanalyzed WITH (autovacuum_enabled = off) AS TABLE t;
            CREATE TABLE patterns AS SELECT 'abc%' AS pattern;
            ANALYZE t, patterns;
            SET plan_cache_mode = force_generic_plan;
            PREPARE others AS SELECT FROM t WHERE code NOT {operator} $1"""
    )
    for query in [
        "EXECUTE others('abc%')",
        f"SELECT FROM t WHERE code NOT {operator} 'ABC%'",
        f"SELECT FROM t WHERE code NOT {operator} 'A%'",
        f"SELECT FROM t WHERE code NOT {operator} '%A%'",
        f"SELECT FROM t WHERE code {operator} 'A%'",
        f"SELECT FROM t JOIN patterns ON code NOT {operator} pattern WHERE code IS NOT NULL",
    ]:
        top = plan(connection, query)
        assert top["Plan Rows"] == pytest.approx(top["Actual Rows"], abs=400), query

    everything = plan(connection, "TABLE unanalyzed")["Plan Rows"]
    kept = plan(connection, f"SELECT FROM unanalyzed WHERE code NOT {operator} 'abc%'")["Plan Rows"]
    assert kept > 0.9 * everything
