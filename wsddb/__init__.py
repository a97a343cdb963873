"""An English word-sense tagger whose model is a database."""

from importlib import import_module
from typing import TYPE_CHECKING

from wsddb.document import Tag
from wsddb.errors import WsddbError

if TYPE_CHECKING:
    from wsddb.database import Database
    from wsddb.formats import ReadOptions
    from wsddb.opening import init, open
    from wsddb.results import Rows, Tags
    from wsddb.sketch import Sketch
    from wsddb.storage.lessons import Lesson
    from wsddb.tagging.explain import Explanation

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

_MODULES = {
    "Database": "database",
    "Explanation": "tagging.explain",
    "Lesson": "storage.lessons",
    "ReadOptions": "formats",
    "Rows": "results",
    "Sketch": "sketch",
    "Tags": "results",
    "init": "opening",
    "open": "opening",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that worker processes and `--help` do not import SQLAlchemy.
    if name not in _MODULES:
        raise AttributeError(f"module 'wsddb' has no attribute {name!r}")
    return getattr(import_module(f"wsddb.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
