"""psycopg 3. The connection comes from psycopg.connect(autocommit=True)."""

from typing import Any

from psycopg import Connection


def publish(connection: Connection[Any], url: str, title: str) -> str:
    with connection.transaction():
        code: str = connection.execute("SELECT insert_link(%s)", [url]).fetchall()[0][0]
        connection.execute("INSERT INTO posts (code, title) VALUES (%s, %s)", [code, title])
    return code


def resolve(connection: Connection[Any], code: str) -> str | None:
    url: str | None = connection.execute("SELECT resolve_link(%s)", [code]).fetchall()[0][0]
    return url


def find(connection: Connection[Any], code: str) -> tuple[str, str] | None:
    return connection.execute("SELECT code, title FROM posts WHERE code = %s", [code]).fetchone()
