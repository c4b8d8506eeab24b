"""Running the SQL blocks of the manual."""

import re

from psycopg.pq import ExecStatus

STATEMENT = re.compile(r"(.*?;) *(?:--(?: gives (\S+))?[^\n]*)?\n", re.DOTALL)

# test/citus and test/portable run the blocks that start so, and test/docs the others.
FOR_CITUS = "-- On the Citus coordinator"
FOR_SUPABASE = "-- On Supabase"


def sql_blocks(page):
    return re.findall(r"^```sql\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def shown_result(cursor):
    assert cursor.pgresult.status == ExecStatus.TUPLES_OK
    assert (cursor.pgresult.ntuples, cursor.pgresult.nfields) == (1, 1)
    result = cursor.fetchone()[0]
    if result is None:
        return "NULL"
    return (
        str(result).lower()
        if isinstance(result, bool)
        else cursor.pgresult.get_value(0, 0).decode()
    )


def run_block(connection, block):
    assert STATEMENT.sub("", block).strip() == "", "a statement lacks its semicolon"
    for statement, expected in STATEMENT.findall(block):
        cursor = connection.execute(statement)
        if expected:
            assert shown_result(cursor) == expected, statement
