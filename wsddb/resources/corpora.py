"""NLTK's corpora, WordNet among them, as plain folders."""

from __future__ import annotations

import os
import re
from functools import partial
from pathlib import Path

from wsddb.errors import ResourceError
from wsddb.progress import SILENT, Progress
from wsddb.resources.cache import Resource, Source, SourceError, Workspace, is_filled
from wsddb.resources.conda import CondaPackage
from wsddb.resources.download import download, stream
from wsddb.resources.folders import cache_folder
from wsddb.resources.installed import is_private, is_whole_wordnet_30, nltk_data_folders
from wsddb.resources.unpack import copy_folder, unzip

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


def nltk_corpus(name: str, progress: Progress = SILENT) -> Path:
    """The folder of the corpus that NLTK's data calls `name`, fetched if need be."""
    if not re.fullmatch(r"\w[\w.-]*", name, re.ASCII):
        raise ResourceError(f"{name!r} is not the name of an NLTK corpus.")
    target = cache_folder() / "nltk_data" / "corpora" / name
    if name == "wordnet":
        title, is_whole = "WordNet 3.0", is_whole_wordnet_30
    else:
        title, is_whole = f"NLTK's corpus {name}", is_filled
    sources: dict[str, Source] = {}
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
    from lxml import etree

    try:
        index = etree.fromstring(b"".join(stream(f"{NLTK_URL}/index.xml")))
    except etree.XMLSyntaxError:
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
