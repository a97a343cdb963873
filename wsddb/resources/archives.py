"""Copying folders out of zip files and conda packages, as files that only their owner can change.

NLTK refuses data that is group-writable or hard-linked, so no mode or link is carried over.
"""

from __future__ import annotations

import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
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
        url = f"{_channel_url()}/{self.path}"
        archive = download(url, f"sha256:{self.sha256}", self.size, workspace)
        wanted = tuple(f"{self.prefix}{folder}/" for folder in folders)
        files = _bzip2_files if archive.suffix == ".bz2" else _conda_files
        with workspace.progress.task(f"Unpacking {archive.name}", self.files, "files") as advance:
            for name, read in files(archive):
                if name.startswith(wanted):
                    _write_private(workspace.unpacked, name.removeprefix(self.prefix), read())
                advance(1)


def _bzip2_files(archive: Path) -> Iterator[tuple[str, Callable[[], bytes]]]:
    import indexed_bzip2  # many times quicker than bz2, and on every core

    with (
        indexed_bzip2.open(str(archive), parallelization=0) as plain,
        tarfile.open(fileobj=plain, mode="r:") as tar,
    ):
        for member in tar:
            if member.isfile() and (file := tar.extractfile(member)):
                yield member.name, file.read


def _conda_files(archive: Path) -> Iterator[tuple[str, Callable[[], bytes]]]:
    from rattler.package_streaming import extract

    with TemporaryDirectory(dir=archive.parent) as folder:
        extract(archive, Path(folder))
        for path in filter(Path.is_file, Path(folder).rglob("*")):
            yield path.relative_to(folder).as_posix(), path.read_bytes


def _channel_url() -> str:
    from rattler import Channel
    from rattler.exceptions import InvalidChannelError

    try:
        return Channel(os.environ.get("WSDDB_CONDA_CHANNEL") or "conda-forge").base_url.rstrip("/")
    except InvalidChannelError:
        raise SourceError("WSDDB_CONDA_CHANNEL is not a channel's name or address") from None
