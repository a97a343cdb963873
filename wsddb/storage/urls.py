"""From what a user typed to a database's URL, and from that to a name with no password in it."""

from __future__ import annotations

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from wsddb.errors import DatabaseError

# Taken as a file's name, any of these would be repeated in messages, password and all.
_MEANT_FOR_A_SERVER = re.compile(
    r"(?i)://|^postgres(ql)?[+\w]*:|\b(password|dbname)\s*=|^[\w.-]{2,}:[^/\\].*@"
)
_QUERY = re.compile(r"\?(?=\w+=)")
_MALFORMED = "the database URL is malformed; write postgresql://user:password@host/name"


def parse_location(location: str | Path) -> URL:
    """The URL for a file's path or for a SQLite or Postgres URL."""
    text = str(location)
    if not _MEANT_FOR_A_SERVER.search(text):
        return _file_url(text)
    try:
        url = make_url(_escape_at_signs(text.strip()))
    except (ArgumentError, ValueError):
        raise DatabaseError(_MALFORMED) from None
    backend = url.get_backend_name().lower()
    if backend in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if backend == "sqlite" and url.database:
        return _file_url(url.database)
    raise DatabaseError("wsddb works on a SQLite file or a postgresql:// URL")


def describe(url: URL) -> str:
    """The database's name for messages."""
    if url.drivername == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def _file_url(path: str) -> URL:
    return URL.create("sqlite", database=str(Path(path).expanduser().absolute()))


def _escape_at_signs(text: str) -> str:
    """Keep only the @ before the host, or the rest of a password would be taken for the host."""
    address, *query = _QUERY.split(text, maxsplit=1)
    address = address.replace("@", "%40", max(address.count("@") - 1, 0))
    return "?".join([address, *(part.replace("@", "%40") for part in query)])
