"""Folders from conda-forge's packages, for machines that reach a package mirror and little else."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection
from dataclasses import dataclass
from threading import Event

from wsddb.resources.cache import SourceError, Workspace
from wsddb.resources.download import download
from wsddb.resources.unpack import write_private


@dataclass(frozen=True)
class CondaPackage:
    """One published build. Builds never change, so the channel's huge index is not needed."""

    path: str
    sha256: str
    size: int
    files: int
    prefix: str  # Where the folders of interest lie inside it.

    def unpack(self, folders: Collection[str], workspace: Workspace) -> None:
        import asyncio
        from concurrent.futures import ThreadPoolExecutor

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
                    write_private(workspace.unpacked, name, await entry.read())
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
