"""Users' own SQL, on a connection that the database itself keeps from writing."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any, NamedTuple

from wsddb.errors import DatabaseError
from wsddb.storage.store import Store

ROWS_PER_FETCH = 2000
STEPS_BETWEEN_SIGNALS = 100_000
ONLY_READS = "only a query that reads is allowed; `ingest` and `forget` change the database"

_READING = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)
_DESCRIBING = re.compile(r"(?i)table_(x?info|list)|index_(x?info|list)|foreign_key_list")
# Strings, quoted names, comments and casts come first, so that a colon inside one is passed over.
_PARAMETER = re.compile(r"""(?s)'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|::|:([A-Za-z_]\w*)""")
# In the search path, "$user" would come to mean the role that is taken on.
_KEEP_SCHEMAS = """
    SELECT set_config('search_path', string_agg(quote_ident(name), ','), true)
    FROM unnest(current_schemas(false)) AS name
"""


class RowStream(NamedTuple):
    columns: tuple[str, ...]
    rows: Iterator[tuple[Any, ...]]


def parameter_names(query: str) -> list[str]:
    """The `:name` parameters of a query, in order, each once."""
    return list(dict.fromkeys(filter(None, _PARAMETER.findall(query))))


@contextmanager
def stream(store: Store, query: str, parameters: Mapping[str, Any]) -> Iterator[RowStream]:
    """Run one statement. Its rows are fetched as they are asked for."""
    with store.read() as connection:
        driver: Any = connection.connection.driver_connection
        # The connection is closed afterwards, so nothing that the query set can outlive it.
        connection.detach()
        run = _on_sqlite if connection.dialect.name == "sqlite" else _on_postgres
        with run(driver, query, parameters) as cursor:
            if cursor.description is None:
                raise DatabaseError("the query is empty")
            batches = iter(lambda: cursor.fetchmany(ROWS_PER_FETCH), [])
            # Postgres finds some faults only now, and they should come before any output.
            rows = chain(next(batches, []), chain.from_iterable(batches))
            yield RowStream(tuple(column[0] for column in cursor.description), rows)


@contextmanager
def _on_sqlite(
    driver: sqlite3.Connection, query: str, parameters: Mapping[str, Any]
) -> Iterator[sqlite3.Cursor]:
    driver.execute("PRAGMA query_only = ON")
    driver.set_authorizer(_authorise)
    # Python acts on Ctrl-C only while its own code runs.
    driver.set_progress_handler(lambda: False, STEPS_BETWEEN_SIGNALS)
    try:
        yield driver.execute(query, dict(parameters))
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", None)
        if code == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from None
        is_refusal = code in (sqlite3.SQLITE_AUTH, sqlite3.SQLITE_READONLY)
        raise DatabaseError(ONLY_READS if is_refusal else f"the query failed: {error}") from None
    finally:
        driver.set_authorizer(None)


def _authorise(action: int, subject: str | None, *_details: str | None) -> int:
    """SQLite asks this about each thing that a statement would do. ATTACH is one of them."""
    is_allowed = (
        action in _READING
        or (action == sqlite3.SQLITE_PRAGMA and _DESCRIBING.fullmatch(subject or ""))
        # Asked when a function such as json_each is first used. Nothing is written.
        or (action == sqlite3.SQLITE_UPDATE and subject == "sqlite_master")
    )
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


@contextmanager
def _on_postgres(driver: Any, query: str, parameters: Mapping[str, Any]) -> Iterator[Any]:
    """The transaction is read-only, and a cursor takes one SELECT: no COPY, SET or COMMIT."""
    import psycopg

    class Number(psycopg.adapt.Loader):
        """Sums and ratios come as they do from SQLite, and not as Decimals."""

        def load(self, data: Any) -> int | float:
            digits = bytes(data)
            return int(digits) if digits.lstrip(b"-").isdigit() else float(digits)

    driver.adapters.register_loader("numeric", Number)
    if driver.info.parameter_status("is_superuser") == "on":
        driver.execute(_KEEP_SCHEMAS)
        driver.execute("SET LOCAL ROLE pg_read_all_data")  # a superuser's functions write files
    driver.execute("SET LOCAL cursor_tuple_fraction = 1")
    names = parameter_names(query)
    numbered = _PARAMETER.sub(lambda m: f"${names.index(m[1]) + 1}" if m[1] else m[0], query)
    try:
        with psycopg.RawServerCursor(driver, "answer") as cursor:
            yield cursor.execute(numbered, [parameters[name] for name in names])
    except psycopg.Error as error:
        cause = error.diag.message_primary or str(error)
        raise DatabaseError(f"the query failed: {cause} (one SELECT is allowed)") from None
    finally:
        if not driver.closed:
            driver.rollback()
