"""Which files the user means, and how to open them."""

from __future__ import annotations

import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from wsddb.errors import InputError

_COMPANION = re.compile(r"(?i).*\.key(\.txt)?(\.gz|\.xz)?|thumbs\.db|desktop\.ini|~\$.*")
_TAG_FOLDER = "tagfiles"


@dataclass(frozen=True, slots=True)
class Source:
    """One input file, or standard input."""

    path: str
    """Below the folder that was named, or else the file's name."""
    origin: str
    """The resolved absolute path; empty for standard input."""
    label: str
    """What errors call it."""
    spool: str = ""
    """A temporary copy of standard input."""

    def open(self) -> AbstractContextManager[BinaryIO]:
        location = self.spool or self.origin
        return Path(location).open("rb") if location else nullcontext(sys.stdin.buffer)


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the user said about the input. Whatever is None is worked out from the file."""

    format: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    keys: str | os.PathLike[str] | None = None
    """The key file of a Raganato data set."""


STDIN = Source("stdin", "", "standard input")


def find_sources(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Source]:
    """List files, folders' files and "-". What cannot be opened fails only when it is read."""
    paths = list(paths)
    sources = chain.from_iterable(map(_sources_at, paths))
    return iter(_named_apart(list(sources))) if len(paths) > 1 else sources


def _sources_at(given: str | os.PathLike[str]) -> Iterator[Source]:
    path, is_stdin = Path(given), os.fspath(given) == "-"
    if not is_stdin and os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
        for file in _walk(path, frozenset()):
            if not _is_output(file):
                yield file_source(file, file.relative_to(path).as_posix())
        return
    source = STDIN if is_stdin else file_source(path, path.name)
    if _is_output(0 if is_stdin else path):
        raise InputError(source.label, "the output goes to this file too; send it to another")
    yield source


def _named_apart(sources: list[Source]) -> list[Source]:
    """Documents are named after paths, so if two agree, all take their paths as typed."""
    sources = list({source.label: source for source in sources}.values())
    if len({source.path for source in sources}) == len(sources):
        return sources
    return [replace(s, path=Path(s.label).as_posix()) if s.origin else s for s in sources]


def _is_output(file: Path | int) -> bool:
    """Whether standard output is being written to this file, so that reading it would never end."""
    try:
        output = os.fstat(1)
        return stat.S_ISREG(output.st_mode) and os.path.samestat(output, os.stat(file))  # noqa: PTH116
    except OSError:
        return False


def file_source(file: Path, path: str) -> Source:
    # A pipe such as /dev/fd/63 resolves to a name that cannot be opened.
    resolved = os.path.realpath(file)
    origin = resolved if os.path.lexists(resolved) else str(file.absolute())
    return Source(_storable(path), origin, _storable(str(file)))


@contextmanager
def spooled(source: Source) -> Iterator[Source]:
    """Make a source readable more than once, by copying it if it is standard input or a pipe."""
    if source.spool or (source.origin and not _is_pipe(source.origin)):
        yield source
        return
    with tempfile.TemporaryDirectory(prefix="wsddb-") as folder:
        copy = Path(folder, "input")
        with source.open() as stream, copy.open("wb") as out:
            shutil.copyfileobj(stream, out)
        yield replace(source, spool=str(copy))


def _is_pipe(location: str) -> bool:
    return os.access(location, os.R_OK) and Path(location).is_fifo()


def _walk(folder: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in ancestors:  # a link back up the tree
        return
    try:
        entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
        folders = {entry for entry in entries if entry.is_dir()}
    except OSError:
        yield folder
        return
    # SemCor keeps a README, a licence and lists beside its folders of tag files.
    semcor = [
        entry
        for entry in entries
        if entry in folders
        and (entry.name == _TAG_FOLDER or os.access(entry / _TAG_FOLDER, os.F_OK))
    ]
    if any(entry.name == _TAG_FOLDER or entry.name.startswith("brown") for entry in semcor):
        entries = semcor
    for entry in entries:
        if entry in folders:
            if entry.name != "__MACOSX":
                yield from _walk(entry, ancestors | {folder.resolve()})
        elif not _COMPANION.fullmatch(entry.name) and (entry.is_file() or not entry.exists()):
            yield entry


def _storable(name: str) -> str:
    """Spell out the bytes of a file name that is not UTF-8."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")
