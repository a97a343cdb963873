"""An English word-sense tagger whose model is a database."""

from importlib import import_module
from typing import TYPE_CHECKING

from wsddb.document import Tag
from wsddb.errors import WsddbError

if TYPE_CHECKING:
    from wsddb.database import (
        Database,
        Explanation,
        Lesson,
        ReadOptions,
        Rows,
        Sketch,
        Tags,
        init,
        open,
    )

__all__ = [
    "Database",
    "Explanation",
    "Lesson",
    "ReadOptions",
    "Rows",
    "Sketch",
    "Tag",
    "Tags",
    "WsddbError",
    "init",
    "open",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that worker processes and `--help` do not import SQLAlchemy.
    if name not in __all__:
        raise AttributeError(f"module 'wsddb' has no attribute {name!r}")
    return getattr(import_module("wsddb.database"), name)


def __dir__() -> list[str]:
    return __all__
