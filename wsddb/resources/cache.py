"""wsddb's folders, and filling the cache from the first source that works.

A resource is built in a workspace and renamed into place, so one that exists is whole.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from wsddb.errors import ResourceError
from wsddb.progress import Progress


def cache_folder() -> Path:
    """The folder for what can be fetched again."""
    return _chosen("WSDDB_CACHE") or platformdirs.user_cache_path("wsddb", appauthor=False)


def data_folder() -> Path:
    """The folder of the default database."""
    return _chosen("WSDDB_DATA") or platformdirs.user_data_path("wsddb", appauthor=False)


def _chosen(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().absolute() if value else None


class SourceError(Exception):
    """One source cannot supply a resource. The next may."""


@dataclass(frozen=True)
class Workspace:
    downloads: Path  # Verified archives, which outlive an interrupted run.
    unpacked: Path  # Each folder in here joins the cache if the source succeeds.
    progress: Progress


Fetcher = Callable[[Workspace], None]


def is_filled(folder: Path) -> bool:
    try:
        return any(folder.iterdir())
    except OSError:
        return False


@dataclass(frozen=True)
class Resource:
    title: str
    folder: Path  # Its place in the cache.
    sources: Mapping[str, Fetcher]  # By the name that a message gives each, in the order tried.
    remedy: str  # What to do when all of them fail.
    is_whole: Callable[[Path], bool] = is_filled

    def fetch(self, progress: Progress) -> Path:
        """Make the folder if it is missing, and beside it any that its source brings along."""
        if self.is_whole(self.folder):
            return self.folder
        try:
            with _locked(self.folder.parent, progress):
                if not self.is_whole(self.folder):
                    self._try_sources(progress)
        except OSError as error:
            raise ResourceError(
                f"Cannot write {self.title} to {self.folder.parent}: {error.strerror or error}. "
                "Set WSDDB_CACHE to a folder that you can write to and that has room."
            ) from error
        return self.folder

    def _try_sources(self, progress: Progress) -> None:
        work = self.folder.with_name(".fetching")
        workspace = Workspace(work / "downloads", work / "unpacked", progress)
        failures = []
        for label, source in self.sources.items():
            shutil.rmtree(workspace.unpacked, ignore_errors=True)
            workspace.unpacked.mkdir(parents=True)
            try:
                source(workspace)
                self._publish(workspace.unpacked)
            except SourceError as error:
                failures.append(f"  {label}: {error}")
            else:
                shutil.rmtree(work)
                return
        lines = [f"Cannot find or fetch {self.title}.", *failures, self.remedy]
        raise ResourceError("\n".join(lines))

    def _publish(self, unpacked: Path) -> None:
        wanted = unpacked / self.folder.name
        if not self.is_whole(wanted):
            raise SourceError(f"it does not hold {self.title}, whole")
        for folder in set(unpacked.iterdir()) - {wanted}:
            if not (place := self.folder.with_name(folder.name)).exists():
                folder.rename(place)
        # This one goes last, so that a run cut short above is finished by the next.
        if self.folder.exists():
            self.folder.rename(unpacked / ".damaged")
        wanted.rename(self.folder)


@contextmanager
def _locked(folder: Path, progress: Progress) -> Iterator[None]:
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress.note(f"Waiting for another process that is fetching into {folder}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
