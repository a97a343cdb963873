"""Which database a command works on."""

from __future__ import annotations

import os
from pathlib import Path

from wsddb.resources import data_folder


def named_database(location: str | Path | None) -> str | Path | None:
    """The database that the user named, here or in the environment."""
    return location or os.environ.get("WSDDB_DB") or None


def default_database() -> Path:
    return data_folder() / "wsddb.sqlite"
