"""NLTK's corpora, WordNet among them, found or fetched without importing NLTK."""

from __future__ import annotations

import os
import re
import stat
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from wsddb.errors import ResourceError
from wsddb.progress import SILENT, Progress
from wsddb.resources.archives import CondaPackage, copy_folder, unzip
from wsddb.resources.cache import Fetcher, Resource, SourceError, Workspace, cache_folder, is_filled
from wsddb.resources.download import download, stream

NLTK_URL = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages"
CONDA_PACKAGE = CondaPackage(
    # It is listed under one platform, but holds only data.
    path="linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2",
    sha256="d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e",
    size=495_905_255,
    files=67_247,
    prefix="lib/nltk_data/corpora/",
)
# The corpora that wsddb's own commands read. Together they are far smaller than that package,
# so all are kept whenever it is opened, and it need not be kept or fetched again.
USUAL_CORPORA = ("wordnet", "semcor", "brown", "reuters", "senseval", "gutenberg")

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


def nltk_corpus(name: str, progress: Progress = SILENT) -> Path:
    """The folder of the corpus that NLTK's data calls `name`, fetched if need be."""
    if not re.fullmatch(r"\w[\w.-]*", name, re.ASCII):
        raise ResourceError(f"{name!r} is not the name of an NLTK corpus.")
    target = cache_folder() / "nltk_data" / "corpora" / name
    if name == "wordnet":
        title, is_whole = "WordNet 3.0", is_whole_wordnet_30
    else:
        title, is_whole = f"NLTK's corpus {name}", is_filled
    sources: dict[str, Fetcher] = {}
    for root in nltk_data_folders():
        folder, archive = root / "corpora" / name, root / "corpora" / f"{name}.zip"
        if folder != target and is_filled(folder):
            if is_whole(folder) and is_private([folder, *folder.rglob("*")]):
                return folder
            sources[str(folder)] = partial(copy_folder, folder)
        if os.access(archive, os.R_OK):
            sources[str(archive)] = partial(unzip, archive, "", name)
    sources["NLTK's download"] = partial(_from_makers, name)
    sources["conda-forge"] = partial(CONDA_PACKAGE.unpack, {name, *USUAL_CORPORA})
    remedy = (
        f"Get {NLTK_URL}/packages/corpora/{name}.zip on another machine and save it as "
        f"{Path('~', 'nltk_data', 'corpora', name)}.zip, "
        f"or set NLTK_DATA to a folder that holds corpora/{name}.zip"
    )
    return Resource(title, target, sources, remedy, is_whole).fetch(progress)


def _from_makers(name: str, workspace: Workspace) -> None:
    # The makers replace archives in place, so only their index knows the current checksums.
    try:
        index = ElementTree.fromstring(b"".join(stream(f"{NLTK_URL}/index.xml")))
    except ElementTree.ParseError:
        index = None
    # A proxy may answer with a page of its own.
    if index is None or index.tag != "nltk_data":
        raise SourceError("the answer is not NLTK's index")
    entry = index.find(f"packages/package[@subdir='corpora'][@id='{name}']")
    if entry is None:
        raise ResourceError(f"NLTK has no corpus named {name!r}.")
    sha256 = entry.get("sha256_checksum")
    checksum = f"sha256:{sha256}" if sha256 else f"md5:{entry.get('checksum')}"
    url = f"{NLTK_URL}/packages/corpora/{name}.zip"
    archive = download(url, checksum, int(entry.get("size", 0)) or None, workspace)
    unzip(archive, "", name, workspace)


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
