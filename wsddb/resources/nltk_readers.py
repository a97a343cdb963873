"""NLTK's readers, on the folders that wsddb found or fetched."""

from __future__ import annotations

import atexit
import copy
import re
import shutil
import tempfile
import threading
import warnings
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsddb.errors import ResourceError
from wsddb.progress import SILENT, Progress
from wsddb.resources.archives import copy_folder
from wsddb.resources.cache import SourceError, Workspace
from wsddb.resources.corpora import is_private, nltk_corpus

if TYPE_CHECKING:
    from nltk.corpus.reader import CorpusReader, WordNetCorpusReader

_lock = threading.Lock()  # the reader seeks in files that all its users share


def open_wordnet(progress: Progress = SILENT) -> WordNetCorpusReader:
    """A new reader of WordNet 3.0. It takes seconds to load and is unsafe in threads."""
    return _english_wordnet(nltk_corpus("wordnet", progress))


def open_nltk_corpus(name: str, progress: Progress = SILENT) -> CorpusReader:
    """A new reader, set up as `nltk.corpus.<name>` is."""
    import nltk.data
    from nltk.corpus import CorpusReader, LazyCorpusLoader, SemcorCorpusReader

    # The attribute `nltk.corpus` may be only a stand-in for the module.
    known = {
        key: value
        for key, value in vars(import_module("nltk.corpus")).items()
        if isinstance(value, LazyCorpusLoader | CorpusReader) and value.subdir == "corpora"
    }
    if name not in known:
        raise ResourceError(
            f"NLTK has no corpus named {name!r}. It has: {', '.join(sorted(known))}."
        )
    folder = nltk_corpus(known[name].__name__.partition("/")[0], progress)
    # NLTK's own loaders of these would ask for other languages' wordnets too.
    if re.fullmatch(r"(english_)?wordnet\d*", name):
        return _english_wordnet(folder)
    if name == "semcor":
        files = r"brown./tagfiles/br-.*\.xml"
        return SemcorCorpusReader(_pointer(folder), files, open_wordnet(progress))
    # Loading the shared loader itself would tie the whole process to one folder for good.
    reader = copy.copy(known[name])
    root = str(_readable(folder).parent.parent)
    nltk.data.path.insert(0, root)
    try:
        reader.ensure_loaded()
    finally:
        nltk.data.path.remove(root)
    return reader


def _english_wordnet(folder: Path) -> WordNetCorpusReader:
    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishWordNet(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the map for other languages' wordnets, which is most of the loading time."""

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return EnglishWordNet(_pointer(folder), None)


def _pointer(folder: Path) -> Any:
    """Given a string, NLTK would take a path with ".zip" anywhere in it for an archive."""
    from nltk.data import FileSystemPathPointer

    return FileSystemPathPointer(str(_readable(folder)))


def _readable(folder: Path) -> Path:
    """NLTK reads only below its data path, and nothing that is linked or that others can change."""
    import nltk.data

    if not is_private([folder.parent.parent, folder.parent, folder, *folder.rglob("*")]):
        folder = _private_copy(folder)
    if str(folder) not in nltk.data.path:
        nltk.data.path.append(str(folder))
    return folder


@cache
def _private_copy(folder: Path) -> Path:
    """A copy for this run alone, since a shared cache is not ours to change."""
    root = Path(tempfile.mkdtemp(prefix="wsddb-"))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    corpora = root / "corpora"
    corpora.mkdir(mode=0o700)
    try:
        copy_folder(folder, Workspace(root, corpora, SILENT))
    except SourceError as error:
        raise ResourceError(f"Cannot use {folder}: {error}") from error
    return corpora / folder.name


_shared_wordnet = cache(open_wordnet)


def nltk_synset(pos: str, which: int | str, wordnet: Any = None) -> Any:
    """By its offset or its name."""
    with _lock:
        reader = _shared_wordnet() if wordnet is None else wordnet
        if isinstance(which, str):
            return reader.synset(which)
        return reader.synset_from_pos_and_offset(pos, which)
