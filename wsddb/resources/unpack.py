"""Copying folders out of archives, as files that only their owner can change.

NLTK refuses data that is group-writable or hard-linked, so no mode or link is carried over.
"""

from __future__ import annotations

import os
import zipfile
import zlib
from pathlib import Path, PurePosixPath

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
    for path in folder.rglob("*"):
        if path.is_file():
            name = path.relative_to(folder.parent).as_posix()
            write_private(workspace.unpacked, name, path.read_bytes())
