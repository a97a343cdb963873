"""Copying folders out of zip files and conda packages, as files that only their owner can change.

NLTK refuses data that is group-writable or hard-linked, so no mode or link is carried over.
"""

from __future__ import annotations

import os
import zipfile
import zlib
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from threading import Event
from typing import NoReturn

from wsddb.resources.cache import SourceError, Workspace
from wsddb.resources.download import download


def _write_private(root: Path, name: str, content: bytes) -> None:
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
                    _write_private(workspace.unpacked, name.removeprefix(prefix), zipped.read(name))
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
            _write_private(workspace.unpacked, path.relative_to(folder.parent).as_posix(), content)


def _unreadable(error: OSError) -> NoReturn:
    raise SourceError(f"cannot read {error.filename}: {error.strerror}") from error


@dataclass(frozen=True)
class CondaPackage:
    """A build on conda-forge. Builds never change, so the channel's huge index is not needed."""

    path: str
    sha256: str
    size: int
    files: int
    prefix: str  # Where the folders of interest lie inside it.

    def unpack(self, folders: Collection[str], workspace: Workspace) -> None:
        import asyncio

        from rattler.package_streaming import PackageArchive

        url = f"{_channel_url()}/{self.path}"
        archive = download(url, f"sha256:{self.sha256}", self.size, workspace)
        wanted = tuple(f"{self.prefix}{folder}/" for folder in folders)
        stopped = Event()

        async def copy_out(advance: Callable[[int], object]) -> None:
            package = await PackageArchive.from_path(archive)
            async for entry in package.stream():
                if stopped.is_set():
                    return
                if entry.is_file and entry.name.startswith(wanted):
                    name = entry.name.removeprefix(self.prefix)
                    _write_private(workspace.unpacked, name, await entry.read())
                advance(1)

        # In a thread of its own, because a notebook's thread already runs an event loop.
        with (
            workspace.progress.task(f"Unpacking {archive.name}", self.files, "files") as advance,
            ThreadPoolExecutor(1) as thread,
        ):
            try:
                thread.submit(asyncio.run, copy_out(advance)).result()
            finally:
                stopped.set()  # Or Ctrl-C would wait for the whole package.


def _channel_url() -> str:
    from rattler import Channel
    from rattler.exceptions import InvalidChannelError

    try:
        return Channel(os.environ.get("WSDDB_CONDA_CHANNEL") or "conda-forge").base_url.rstrip("/")
    except InvalidChannelError:
        raise SourceError("WSDDB_CONDA_CHANNEL is not a channel's name or address") from None
