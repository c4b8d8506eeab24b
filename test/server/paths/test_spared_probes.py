"""The probes that bulk calls, backfill and a first DELETE leave out change no result."""

import pytest
from psycopg.types.json import Jsonb

from support import column, raises_sqlstate, value

URL = "https://example.com/"
TINY = {"alphabet": "symbols:ab", "min_length": 10, "max_length": 10, "max_attempts": 1000}


def define(connection, **settings):
    connection.execute(
        """CREATE TABLE s (code text, url text NOT NULL, site int NOT NULL DEFAULT 1,
                           PRIMARY KEY (site, code))"""
    )
    settings = {"target": "s", "scope_column": "site", "blocked": [], **settings}
    connection.execute("SELECT shortcode.define_space('s', %s)", [Jsonb(settings)])


def make_links(connection, count):
    query = "SELECT code::text FROM insert_links(array_fill(%s::text, ARRAY[%s::int]), NULL, 's')"
    return set(column(connection, query, [URL, count]))


@pytest.mark.parametrize("others", [0, 20_000], ids=["tags are listed", "too many to list"])
@pytest.mark.parametrize("fast_path", ["on", "off"])
def test_a_bulk_call_gives_no_former_code(connection, fast_path, others):
    connection.execute(f"SET shortcode.fast_path = {fast_path}")
    define(connection, **TINY)
    former = make_links(connection, 300)
    connection.execute(f"INSERT INTO s SELECT n, '{URL}', 2 FROM generate_series(1, {others}) AS n")
    connection.execute("DELETE FROM s")
    assert len(make_links(connection, 724) | former) == 2**10


def test_a_batch_is_checked_again_once_its_rows_are_in(connection):
    """A default retires some codes after the batch has been probed."""
    define(connection, **{**TINY, "min_length": 11, "max_length": 11})
    connection.execute(
        """CREATE SEQUENCE calls;
           CREATE FUNCTION retire_some() RETURNS int LANGUAGE plpgsql AS $$ BEGIN
             IF nextval('calls') = 1 THEN
               INSERT INTO s (code, url, extra)
               SELECT translate(n::bit(11)::text, '01', 'ab'), 'https://a.example/', 0
               FROM generate_series(0, 99) AS n;
               UPDATE s SET code = 'x' || code;
             END IF;
             RETURN 0;
           END $$;
           ALTER TABLE s ADD extra int; ALTER TABLE s ALTER extra SET DEFAULT retire_some()"""
    )
    assert len(make_links(connection, 1200)) == 1200
    assert value(connection, "SELECT count(*) FROM s JOIN shortcode.history USING (code)") == 0


TAKEN_IN_ONE_STATEMENT = {
    "insert": f"""WITH gone AS (DELETE FROM s WHERE code = 'sale' RETURNING code)
                  INSERT INTO s SELECT code, '{URL}new' FROM gone""",
    "rename": """WITH gone AS (DELETE FROM s WHERE code = 'sale' RETURNING code)
                 UPDATE s SET code = gone.code FROM gone WHERE s.code = 'other'""",
    "function": "DELETE FROM s WHERE code = 'sale' RETURNING take(code)",
}


@pytest.mark.parametrize("history", ["retire", "follow"])
@pytest.mark.parametrize("way", TAKEN_IN_ONE_STATEMENT)
def test_a_first_statement_cannot_give_away_the_code_that_it_deletes(connection, way, history):
    define(connection, history=history)
    connection.execute(
        f"""INSERT INTO s VALUES ('sale', '{URL}'), ('other', '{URL}');
            CREATE FUNCTION take(text) RETURNS void LANGUAGE sql
              AS $$ INSERT INTO s VALUES ($1, '{URL}new') $$"""
    )
    if history == "retire" and way != "rename":
        connection.execute(TAKEN_IN_ONE_STATEMENT[way])
        assert value(connection, "SELECT resolve_link('sale', 's')") == f"{URL}new"
    else:
        with raises_sqlstate("23505"):
            connection.execute(TAKEN_IN_ONE_STATEMENT[way])
    assert column(connection, "SELECT code FROM shortcode.history") == []


def test_backfill_gives_no_taken_code_to_a_row_outside_a_partial_index(connection):
    connection.execute(
        f"""CREATE TABLE s (code text, url text, deleted_at timestamptz);
            CREATE UNIQUE INDEX ON s (code) WHERE deleted_at IS NULL;
            INSERT INTO s SELECT translate(n::bit(10)::text, '01', 'ab'), '{URL}'
            FROM generate_series(0, 499) AS n;
            INSERT INTO s SELECT NULL, '{URL}', now() FROM generate_series(1, 50)"""
    )
    connection.execute("SELECT shortcode.define_space('s', %s)", [Jsonb({**TINY, "target": "s"})])
    connection.execute("CALL shortcode.backfill('s')")
    live = set(column(connection, "SELECT code FROM s WHERE deleted_at IS NULL"))
    given = column(connection, "SELECT code FROM s WHERE deleted_at IS NOT NULL")
    assert None not in given and live.isdisjoint(given)
