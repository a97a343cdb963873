"""Where wsddb keeps its files. Neither folder need exist yet."""

from __future__ import annotations

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The folder for what can be fetched again."""
    return _chosen("WSDDB_CACHE") or platformdirs.user_cache_path("wsddb", appauthor=False)


def data_folder() -> Path:
    """The folder of the default database."""
    return _chosen("WSDDB_DATA") or platformdirs.user_data_path("wsddb", appauthor=False)


def _chosen(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None
