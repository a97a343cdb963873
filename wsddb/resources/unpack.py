"""Copying folders out of archives, as files that only their owner can change.

NLTK refuses data that is group-writable or hard-linked, so no mode or link is carried over.
"""

from __future__ import annotations

import os
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import NoReturn

from wsddb.resources.cache import SourceError, Workspace


def write_private(root: Path, name: str, content: bytes) -> None:
    """Write the file whose path below `root` is `name`."""
    path = root / name
    if ".." in path.parts[len(root.parts) :] or not path.is_relative_to(root):
        raise SourceError(f"it holds a file outside its own folder: {name!r}")
    if not path.parent.is_dir():
        for folder in reversed(PurePosixPath(name).parents):
            (root / folder).mkdir(mode=0o755, exist_ok=True)
    with open(path, "wb", opener=lambda path, flags: os.open(path, flags, 0o644)) as file:
        file.write(content)


def unzip(archive: Path, prefix: str, folder: str, workspace: Workspace) -> None:
    """Unpack `prefix + folder` from a zip file."""
    try:
        with zipfile.ZipFile(archive) as zipped:
            names = [
                name
                for name in zipped.namelist()
                if name.startswith(f"{prefix}{folder}/") and not name.endswith("/")
            ]
            with workspace.progress.task(f"Unpacking {folder}", len(names), "files") as advance:
                for name in names:
                    write_private(workspace.unpacked, name.removeprefix(prefix), zipped.read(name))
                    advance(1)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise SourceError(f"{archive.name} is damaged ({error})") from error


def copy_folder(folder: Path, workspace: Workspace) -> None:
    for parent, _, names in os.walk(folder, onerror=_unreadable):
        for path in (Path(parent, name) for name in names):
            try:
                content = path.read_bytes()
            except OSError as error:
                _unreadable(error)
            write_private(workspace.unpacked, path.relative_to(folder.parent).as_posix(), content)


def _unreadable(error: OSError) -> NoReturn:
    raise SourceError(f"cannot read {error.filename}: {error.strerror}") from error
