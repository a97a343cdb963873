"""NLTK's readers, on the folders that wsddb found or fetched."""

from __future__ import annotations

import warnings
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsddb.errors import ResourceError
from wsddb.progress import SILENT, Progress
from wsddb.resources.corpora import nltk_corpus
from wsddb.resources.installed import is_private

if TYPE_CHECKING:
    from nltk.corpus.reader import CorpusReader, WordNetCorpusReader


def open_wordnet(progress: Progress = SILENT) -> WordNetCorpusReader:
    """A new reader of WordNet 3.0. It takes seconds to load and is unsafe in threads."""
    return _english_wordnet(nltk_corpus("wordnet", progress))


def open_nltk_corpus(name: str, progress: Progress = SILENT) -> CorpusReader:
    """A new reader, set up as `nltk.corpus.<name>` is."""
    from nltk.corpus import CorpusReader, LazyCorpusLoader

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
    return _open_like(known[name], progress)


def _open_like(loader: Any, progress: Progress) -> CorpusReader:
    from nltk.corpus import CorpusReader, LazyCorpusLoader, WordNetCorpusReader

    # Loading the shared loader itself would tie the whole process to one folder for good.
    location, reader, args, options = (
        vars(loader)[f"_LazyCorpusLoader__{part}"]
        for part in ("name", "reader_cls", "args", "kwargs")
    )
    package, _, inside = location.partition("/")
    folder = nltk_corpus(package, progress)
    if reader is WordNetCorpusReader:
        return _english_wordnet(folder)
    # Some readers lean on another corpus, as SemCor's does on WordNet.
    args = [
        _open_like(arg, progress) if isinstance(arg, LazyCorpusLoader | CorpusReader) else arg
        for arg in args
    ]
    return reader(_allowed(folder / inside), *args, **options)


def _english_wordnet(folder: Path) -> WordNetCorpusReader:
    from nltk.corpus.reader import WordNetCorpusReader

    class EnglishWordNet(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the map for other languages' wordnets, which is most of the loading time."""

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return EnglishWordNet(_allowed(folder), None)


def _allowed(folder: Path) -> Any:
    """NLTK reads only below the folders on its data path."""
    import nltk.data

    if not is_private(folder):
        raise ResourceError(
            f"NLTK will not read {folder}: it holds links, or files that others can change. "
            "Delete that folder, and wsddb will make a private copy."
        )
    if str(folder) not in nltk.data.path:
        nltk.data.path.append(str(folder))
    # Given a string, it would take a path with ".zip" anywhere in it for an archive.
    return nltk.data.FileSystemPathPointer(str(folder))
