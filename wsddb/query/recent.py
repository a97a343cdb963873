"""The last few results, kept until the database changes, so that later pages are quick."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from wsddb.storage import Connection, cached, revision

RESULTS_KEPT = 8

T = TypeVar("T")


def remembered(connection: Connection, key: Hashable, make: Callable[[], T]) -> T:
    recent = cached(connection, _no_results, revision(connection))
    result: T = recent.get(key) or make()
    recent[key] = result
    for old in list(recent)[:-RESULTS_KEPT]:
        recent.pop(old, None)  # another thread may have been first
    return result


def _no_results(_connection: Connection) -> dict[Hashable, Any]:
    return {}
