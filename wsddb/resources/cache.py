"""Filling a folder of the cache from the first source that works.

A folder is built in a workspace and renamed into place, so one that exists is whole.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from wsddb.errors import ResourceError
from wsddb.progress import Progress


class SourceError(Exception):
    """One source cannot supply a resource. The next may."""


@dataclass(frozen=True)
class Workspace:
    downloads: Path  # Verified archives, which outlive an interrupted run.
    unpacked: Path  # Each folder in here joins the cache if the source succeeds.
    progress: Progress


Source = Callable[[Workspace], None]


def fill(
    target: Path, title: str, sources: Mapping[str, Source], remedy: str, progress: Progress
) -> Path:
    """Make the folder `target`, and beside it any others that the same source brings along."""
    if is_filled(target):
        return target
    work = target.parent / ".fetching"
    workspace = Workspace(work / "downloads", work / "unpacked", progress)
    failures = []
    try:
        with _locked(target.parent, progress):
            if is_filled(target):
                return target
            for label, source in sources.items():
                try:
                    _run(source, workspace, target)
                except SourceError as error:
                    failures.append(f"  {label}: {error}")
                else:
                    shutil.rmtree(work)
                    return target
    except OSError as error:
        raise ResourceError(
            f"Cannot write {title} to {target.parent}: {error}. "
            "Make room there, or set WSDDB_CACHE to another folder."
        ) from error
    raise ResourceError("\n".join([f"Cannot find or fetch {title}.", *failures, remedy]))


def is_filled(folder: Path) -> bool:
    try:
        return any(folder.iterdir())
    except OSError:
        return False


def _run(source: Source, workspace: Workspace, target: Path) -> None:
    shutil.rmtree(workspace.unpacked, ignore_errors=True)
    workspace.unpacked.mkdir(parents=True)
    source(workspace)
    if not is_filled(workspace.unpacked / target.name):
        raise SourceError(f"it does not hold {target.name}")
    # The target goes last, so that a run cut short here is finished by the next.
    for folder in sorted(workspace.unpacked.iterdir(), key=lambda path: path.name == target.name):
        place = target.with_name(folder.name)
        if not is_filled(place):
            folder.replace(place)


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
