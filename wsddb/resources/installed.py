"""Copies of NLTK's corpora that are already on this machine, found without importing NLTK."""

from __future__ import annotations

import os
import stat
import sys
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
    if "nltk.data" in sys.modules:
        added = [entry for entry in sys.modules["nltk.data"].path if isinstance(entry, str | Path)]
    else:
        added = []
    chosen = os.environ.get("NLTK_DATA", "").split(os.pathsep)
    folders = [Path(os.path.expanduser(entry)) for entry in [*chosen, *added, *_usual()] if entry]  # noqa: PTH111
    return list(dict.fromkeys(folder.absolute() for folder in folders))


def _usual() -> list[str]:
    parents = ["~", sys.prefix, f"{sys.prefix}/share", f"{sys.prefix}/lib"]
    if os.name == "nt":
        parents += [os.environ.get("APPDATA", "C:"), "C:", "D:", "E:"]
    else:
        parents += ["/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"]
    return [f"{parent}/nltk_data" for parent in parents]


def is_whole_wordnet_30(folder: Path) -> bool:
    """Sense keys and offsets differ between versions, and SemCor's are those of 3.0."""
    if not all((folder / name).is_file() for name in _WORDNET_FILES):
        return False
    with (folder / "data.adj").open("rb") as file:
        return b"WordNet 3.0 Copyright" in file.read(4096)


def is_private(folder: Path) -> bool:
    """Whether NLTK will read this folder: it refuses links, and what others could have changed."""
    if os.name != "posix":
        return True
    return all(_is_private(path.lstat()) for path in [folder, *folder.rglob("*")])


def _is_private(status: os.stat_result) -> bool:
    is_plain = stat.S_ISDIR(status.st_mode) or (
        stat.S_ISREG(status.st_mode) and status.st_nlink == 1
    )
    is_shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
    return is_plain and not is_shared and status.st_uid in (0, os.geteuid())
