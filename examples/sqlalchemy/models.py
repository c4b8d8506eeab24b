from datetime import datetime
from string import punctuation
from urllib.parse import quote

from sqlalchemy import DDL, BigInteger, DateTime, FetchedValue, String, Text
from sqlalchemy import event, func, literal, select, text
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column


class Base(DeclarativeBase):
    pass


class ShortLink(Base):
    __tablename__ = "short_links"

    id: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    # FetchedValue says that the database fills in the code, so the INSERT reads it back.
    code: Mapped[str] = mapped_column(String(255), server_default=FetchedValue())
    url: Mapped[str] = mapped_column(Text)
    expires_at: Mapped[datetime | None] = mapped_column(DateTime(timezone=True))


DEFINE_SPACE = """
    CREATE EXTENSION IF NOT EXISTS shortcode;
    CREATE UNIQUE INDEX short_links_code ON short_links (lower(code COLLATE "C"));
    SELECT shortcode.define_space('links', '{"target": "short_links", "ignore_case": true}');
"""

# create_all runs no migration, so this sets up the test databases that it builds.
event.listen(ShortLink.__table__, "after_create", DDL(DEFINE_SPACE))


def find_link(session: Session, code: str) -> ShortLink | None:
    """Finds a link in any letter case, by the expression that the index has."""
    if "\0" in code:
        return None
    stored, typed = func.lower(ShortLink.code.collate("C")), func.lower(literal(code).collate("C"))
    return session.scalar(select(ShortLink).where(stored == typed))


def problems(session: Session, link: ShortLink) -> dict[str, str]:
    """Gives a message for each field at fault, and writes nothing."""
    query = text(
        """SELECT (shortcode.url_problem(:url)).message AS url,
                  (shortcode.alias_problem(:alias)).message AS code"""
    )
    with session.no_autoflush:
        if link.id is None:
            new_alias = link.code or None
        else:
            new_alias = None if find_link(session, link.code) is link else link.code
        row = session.execute(query, {"url": link.url, "alias": new_alias}).mappings().one()
    return {field: message for field, message in row.items() if message}


def save(session: Session, link: ShortLink) -> dict[str, str]:
    """Commits, or rolls back and gives a message for each field at fault."""
    if found := problems(session, link):
        session.rollback()
        return found
    try:
        session.add(link)
        session.commit()
        return {}
    except IntegrityError as error:
        session.rollback()
        if error.orig.diag.constraint_name == "short_links_code":
            return {"code": "this alias is taken"}
        raise


def follow(session: Session, code: str) -> tuple[int, str | None]:
    """Gives the HTTP status for a visitor, and the URL to redirect to."""
    if "\0" in code:
        return 404, None
    query = text("SELECT status, url FROM shortcode.lookup(:code)")
    status, url = session.execute(query, {"code": code}).one()
    if status == "live":
        # A header takes only ASCII. Escapes that the URL already has stay as they are.
        return 302, quote(url, safe=punctuation)
    return (410 if status in ("expired", "disabled", "retired") else 404), None
