"""An English word-sense tagger whose model is a database."""

from typing import TYPE_CHECKING

from wsddb.document import Alternative, Tag
from wsddb.errors import WsddbError

if TYPE_CHECKING:
    from wsddb.database import Database, init, open

__all__ = ["Alternative", "Database", "Tag", "WsddbError", "init", "open"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that worker processes and `--help` do not import SQLAlchemy.
    if name not in __all__:
        raise AttributeError(f"module 'wsddb' has no attribute {name!r}")
    from wsddb import database

    return getattr(database, name)
