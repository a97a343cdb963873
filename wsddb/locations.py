"""Which database a command works on, and how to speak of it without its password."""

from __future__ import annotations

import os
import re
from pathlib import Path

from wsddb.resources import data_folder

# Nothing says where a badly written password ends, so each pattern takes the most that it could be.
_PASSWORDS = (
    # In a URL, even one that has lost a colon or a slash: up to the last @ before the next URL.
    re.compile(r"(?i)((?:://|postgres[\w+]*+(?::/*+|/++))[^\s:/\[]*+:)(?:(?!\s\S*://).)+(?=@)"),
    # With no scheme, as in me:secret@host. A drive letter is no user.
    re.compile(
        r"((?<![\w.+-])(?![A-Za-z]:[\\/]|(?i:postgres)[\w+]*:\S*:)[\w.+-]++:(?!//))\S+(?=@)"
    ),
    # With no host, where it stands in a port's place.
    re.compile(r"(://[^\s:/@\[]*+:)(?!\S*@|\d+(?:[/,?]|\W*(?:\s|$)))\S+"),
    # In a query string or a connection string.
    re.compile(
        r"""(?i)((?:password|passwd|pwd)[ \t]*(?:=|%3D)[ \t]*)"""
        r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|['"].*)?(?:\\.|\S)*"""
    ),
)


def named_database(location: str | Path | None) -> str | Path | None:
    """The database that the user named, here or in the environment."""
    return location or os.environ.get("WSDDB_DB") or None


def default_database() -> Path:
    return data_folder() / "wsddb.sqlite"


def hide_passwords(text: str) -> str:
    """Put *** in place of each password in a text, however badly its URL was written."""
    for pattern in _PASSWORDS:
        text = pattern.sub(r"\1***", text)
    return text
