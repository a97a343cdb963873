"""Copies of NLTK's corpora that are already on this machine, found without importing NLTK."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path

_WORDNET_FILES = (
    "lexnames",
    "index.sense",
    "cntlist.rev",
    *(
        name
        for pos in ("noun", "verb", "adj", "adv")
        for name in (f"index.{pos}", f"data.{pos}", f"{pos}.exc")
    ),
)


def nltk_data_folders() -> list[Path]:
    """The folders that NLTK searches, in its order."""
    chosen = os.environ.get("NLTK_DATA", "").split(os.pathsep)
    # A program that has imported NLTK may have added to its path.
    added = getattr(sys.modules.get("nltk.data"), "path", [])
    folders = (Path(str(entry)) for entry in [*chosen, *added, *_usual()] if entry)
    # Unlike Path's method, this one copes with an account that has no home folder.
    expanded = (Path(os.path.expanduser(folder)).absolute() for folder in folders)  # noqa: PTH111
    return list(dict.fromkeys(expanded))


def _usual() -> list[str]:
    parents = ["~", sys.prefix, f"{sys.prefix}/share", f"{sys.prefix}/lib"]
    if os.name == "nt":
        parents += [os.environ.get("APPDATA", "C:"), "C:", "D:", "E:"]
    else:
        parents += ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"]
    return [f"{parent}/nltk_data" for parent in parents]


def is_whole_wordnet_30(folder: Path) -> bool:
    """Sense keys and offsets differ between versions, and SemCor's are those of 3.0."""
    try:
        with (folder / "data.adj").open("rb") as file:
            is_30 = b"WordNet 3.0 Copyright" in file.read(4096)
    except OSError:
        return False
    return is_30 and all((folder / name).is_file() for name in _WORDNET_FILES)


def is_private(paths: Iterable[Path]) -> bool:
    """Whether NLTK will read these: it refuses links, and what others could have changed."""
    return os.name != "posix" or all(_is_private(path.lstat()) for path in paths)


def _is_private(status: os.stat_result) -> bool:
    is_plain = stat.S_ISDIR(status.st_mode) or (
        stat.S_ISREG(status.st_mode) and status.st_nlink == 1
    )
    is_shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    is_readable = status.st_uid == os.geteuid() or (
        status.st_uid == 0 and bool(status.st_mode & stat.S_IROTH)
    )
    return is_plain and is_readable and not is_shared
