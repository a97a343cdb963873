"""Copy a whole database into a new one, on either kind of server."""

from __future__ import annotations

from sqlalchemy import delete, func, select

from wsddb.errors import DatabaseError
from wsddb.progress import SILENT, Progress
from wsddb.storage import bulk, migrate
from wsddb.storage.store import Store
from wsddb.storage.tables import metadata


def copy_database(source: Store, target: Store, progress: Progress = SILENT) -> int:
    """Copy one state of the source, whole or not at all. Returns how many rows it held."""
    tables = metadata.sorted_tables
    occupied = DatabaseError(f"{target.name} already holds a wsddb database; name a new one")
    if target.format():
        raise occupied
    with source.read() as reading, target.change_schema() as writing:
        if migrate.stored_format(writing, target.name):  # made while this waited for its turn
            raise occupied
        migrate.upgrade(writing)
        total = sum(reading.scalar(select(func.count()).select_from(t)) or 0 for t in tables)
        with (
            progress.task("Copying", total, "rows") as advance,
            bulk.keys_checked_last(writing, metadata.tables),
        ):
            for table in tables:
                writing.execute(delete(table))  # the rows that migrations start it with
                for rows in bulk.in_key_order(reading, table):
                    bulk.insert(writing, table, rows)
                    advance(len(rows))
    return total
