"""Which database a command works on, and how to speak of it without its password."""

from __future__ import annotations

import os
import re
from pathlib import Path

from wsddb.resources import data_folder

# Nothing says where a badly written password ends, so each pattern takes the most that it could be.
_PASSWORDS = (
    # In a URL, even one that has lost a colon or a slash: up to the last @ before the next URL.
    re.compile(
        r"(?i)(?:://|postgres[\w+]*+(?::/*+|/++))[^\s:/\[]*+:"
        r"((?:(?!\s\W?(?:postgres|http)[\w+]*://).)+)@"
    ),
    # With no scheme, as in me:secret@host. A drive letter is no user.
    re.compile(r"(?i)(?<![\w.+-])(?![a-z]:[\\/]|postgres[\w+]*:\S*:)[\w.+-]++:(?!//)(\S{1,999})@"),
    # With no host, where it stands in a port's place.
    re.compile(r"://[^\s:/@\[]*+:(?!\S*@|\d+(?:[/,?]|\W*(?:\s|$)))(\S+)"),
    # In a query string or a connection string, where it may be quoted.
    re.compile(
        r"(?i)(?:password|passwd|pwd)[ \t]*(?:=|%3D)[ \t]*"
        r"""((?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|['"].*)?(?:\\.|\S)*)"""
    ),
)


def named_database(location: str | Path | None) -> str | Path | None:
    """The database that the user named, here or in the environment."""
    return location or os.environ.get("WSDDB_DB") or None


def default_database() -> Path:
    return data_folder() / "wsddb.sqlite"


def hide_passwords(text: str) -> str:
    """Put *** in place of each password in a text, however badly its URL was written."""
    # All the patterns search the original text, since one's mask could hide another's cue.
    spans = sorted(found.span(1) for pattern in _PASSWORDS for found in pattern.finditer(text))
    shown, done = [], 0
    for start, end in spans:
        if start > done:
            shown.append(text[done:start] + "***")
        done = max(done, end)
    return "".join(shown) + text[done:]
