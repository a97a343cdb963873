"""From what a user typed to a database's URL, and from that to a name with no password in it."""

from __future__ import annotations

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from wsddb.errors import DatabaseError
from wsddb.locations import hide_passwords

# Taken as a file's name, any of these would be repeated in messages, password and all.
_MEANT_FOR_A_SERVER = re.compile(
    r"(?i)://|^postgres(ql)?[+\w]*(:|//)|(password|\bdbname)\s*=|^[\w.-]{2,}:[^/\\].*@"
    r"|postgres[^:]*:[^/\\].*@"
)
# SQLAlchemy takes a list of hosts, or a socket's folder, only from the query.
_LIBPQ_HOSTS = re.compile(r"(?i)^([^/]*://(?:[^@]*@)?+)([^/?]*(?:,|%2F)[^/?]*)")
_QUERY = re.compile(r"\?(?=\w+=)")
_MALFORMED = "the database URL is malformed; write postgresql://user:password@host/name"


def parse_location(location: str | Path) -> URL:
    """The URL for a file's path or for a SQLite or Postgres URL."""
    text = str(location)
    if not _MEANT_FOR_A_SERVER.search(text):
        return _file_url(text)
    try:
        url = _parse_url(_escape_at_signs(text.strip()))
    except (ArgumentError, ValueError):
        raise DatabaseError(_MALFORMED) from None
    backend = url.get_backend_name().lower()
    if backend in ("postgres", "postgresql"):
        # A setting that lacks its ? would become part of a name, which the server would repeat.
        if re.search(r"(?i)password\s*=", f"{url.username} {url.host} {url.database}"):
            raise DatabaseError(_MALFORMED)
        return url.set(drivername="postgresql+psycopg")
    if backend == "sqlite" and url.database:
        return _file_url(url.database)
    raise DatabaseError("wsddb works on a SQLite file or a postgresql:// URL")


def describe(url: URL) -> str:
    """The database's name for messages."""
    if url.drivername == "sqlite":
        return str(url.database)
    place = {name: url.query[name] for name in ("host", "port") if name in url.query}
    return hide_passwords(unquote(str(url.set(drivername="postgresql", query=place))))


def _parse_url(text: str) -> URL:
    found = _LIBPQ_HOSTS.match(text)
    if not found:
        return make_url(text)
    places = [urlsplit(f"//{place}") for place in found[2].split(",")]
    # Unlike `hostname`, this keeps the letter case of a socket's folder.
    hosts = [unquote(re.sub(r":\d*$", "", place.netloc).strip("[]")) for place in places]
    ports = [str(place.port or "") for place in places]
    url = make_url(found[1] + text[found.end() :]).update_query_dict({"host": ",".join(hosts)})
    return url.update_query_dict({"port": ",".join(ports)}) if any(ports) else url


def _file_url(path: str) -> URL:
    return URL.create("sqlite", database=str(Path(path).expanduser().absolute()))


def _escape_at_signs(text: str) -> str:
    """Keep only the @ before the host, or the rest of a password would be taken for the host."""
    address, *query = _QUERY.split(text, maxsplit=1)
    address = address.replace("@", "%40", max(address.count("@") - 1, 0))
    return "?".join([address, *(part.replace("@", "%40") for part in query)])
