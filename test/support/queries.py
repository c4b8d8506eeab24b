"""Short forms for reading results and asserting errors."""

from contextlib import contextmanager

import psycopg
import pytest


def value(connection, query, parameters=None):
    """The only value of the only row."""
    [(result,)] = connection.execute(query, parameters).fetchall()
    return result


def column(connection, query, parameters=None):
    """The only value of each row."""
    return [result for (result,) in connection.execute(query, parameters)]


@contextmanager
def raises_sqlstate(sqlstate, match=None):
    """Asserts that the block fails with this SQLSTATE. Yields pytest's ExceptionInfo."""
    with pytest.raises(psycopg.Error, match=match) as caught:
        yield caught
    assert caught.value.sqlstate == sqlstate, f"{caught.value.sqlstate}: {caught.value}"
