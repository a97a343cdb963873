"""Bring a corpus up to date with some inputs, or forget it.

Only new and changed documents are parsed. Each transaction holds whole documents, so an
interrupted run keeps what it finished and a second run does the rest.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from wsddb.document import Block, Document
from wsddb.errors import DatabaseError, InputError
from wsddb.learn.inputs import Input, Survey, survey
from wsddb.learn.learner import Learner
from wsddb.progress import SILENT, Progress
from wsddb.storage import Connection, Store, documents
from wsddb.storage.documents import Corpus, Identity, StoredDocument
from wsddb.wordnet.inventory import Inventory

WORDS_PER_TRANSACTION = 100_000
KEYS_TO_JUDGE_VERSION = 5
"""With fewer distinct keys, unknown ones are more likely typing slips than another WordNet."""

Analyse = Callable[[Iterable[Block]], Iterable[Block]]
"""Gives back the same blocks, analysed, in order."""


@dataclass
class IngestReport:
    """How many documents met each fate, and what could not be used."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    """Documents that their file no longer holds."""
    unknown_keys: Counter[str] = field(default_factory=Counter)
    failures: list[InputError] = field(default_factory=list)


class _Arrival(NamedTuple):
    corpus: str
    document: Document
    identity: Identity


@dataclass
class Ingestion:
    store: Store
    inventory: Inventory
    analyse: Analyse
    corpus: str | None = None
    automatic: bool = False
    """Whether `analyse` also tags, so that the senses must not be learned from."""
    progress: Progress = SILENT

    def run(self, inputs: Iterable[Input]) -> IngestReport:
        self._report = IngestReport()
        self._queued: set[tuple[str, str, str, str]] = set()
        self._gone: list[tuple[Corpus, StoredDocument]] = []
        self._moved: list[tuple[StoredDocument, str]] = []
        arrivals: deque[_Arrival] = deque()
        analysed = self.analyse(self._new_blocks(inputs, arrivals))
        with self.progress.task("Learning", unit="words") as self._advance:
            pairs = ((arrivals.popleft(), block) for block in analysed)
            remaining = groupby(pairs, key=lambda pair: pair[0])
            for first in remaining:
                self._store_some(chain([first], remaining))
        self._tidy()
        return self._report

    def _new_blocks(self, inputs: Iterable[Input], arrivals: deque[_Arrival]) -> Iterator[Block]:
        """The blocks that need storing. `arrivals` gets an entry for each."""
        for source in inputs:
            try:
                found = survey(source)
                with self.store.read() as connection:
                    self._check_keys(connection, source, found)
                    corpus, wanted = self._compare(connection, source, found)
            except InputError as error:
                self._report.failures.append(error)
                continue
            for block in source.read() if wanted else ():
                if identity := wanted.get(block.document.name):
                    arrivals.append(_Arrival(corpus, block.document, identity))
                    yield block

    def _check_keys(self, connection: Connection, source: Input, found: Survey) -> None:
        if self.automatic:
            return
        sense_of = self.inventory.resolve(connection, found.keys)
        unknown = Counter({key: n for key, n in found.keys.items() if not sense_of[key]})
        if len(found.keys) >= KEYS_TO_JUDGE_VERSION and 2 * len(unknown) > len(found.keys):
            raise InputError(
                source.label,
                f"{len(unknown)} of its {len(found.keys)} sense keys, such as {min(unknown)}, are "
                "not in WordNet 3.0; it seems to use another version, so map its keys to 3.0 first",
            )
        self._report.unknown_keys += unknown

    def _compare(
        self, connection: Connection, source: Input, found: Survey
    ) -> tuple[str, dict[str, Identity]]:
        """The corpus for this input, and those of its documents that the corpus lacks."""
        name = self.corpus or documents.corpus_of_file(connection, found.origin) or source.corpus
        known: dict[str, list[StoredDocument]] = {}
        if corpus := self._find_corpus(connection, name):
            present = {identity.id_in_file for identity in found.identities.values()}
            for stored in documents.namesakes(connection, corpus, found.origin, source.path):
                known.setdefault(stored.id_in_file, []).append(stored)
                if stored.origin == found.origin and stored.id_in_file not in present:
                    self._gone.append((corpus, stored))
        wanted = {}
        for identity in found.identities.values():
            same, _ = _versions(identity, known.get(identity.id_in_file, []))
            if same and same.origin != found.origin and _has_moved(same, source):
                self._moved.append((same, found.origin))
            routes = {
                (name, place, identity.id_in_file, identity.digest)
                for place in (identity.origin, identity.path)
            }
            if same or not routes.isdisjoint(self._queued):
                self._report.unchanged += 1
            else:
                wanted[identity.name] = identity
                self._queued |= routes
        return name, wanted

    def _store_some(
        self, arriving: Iterator[tuple[_Arrival, Iterator[tuple[_Arrival, Block]]]]
    ) -> None:
        with self.store.write() as connection:
            learner = Learner(connection, self.inventory)
            corpora: dict[str, Corpus] = {}
            for (name, document, identity), pairs in arriving:
                if name not in corpora:
                    found = self._find_corpus(connection, name)
                    corpora[name] = found or documents.add_corpus(connection, name, self.automatic)
                corpus = corpora[name]
                # Another process may have stored it since it was surveyed.
                place = identity.origin, identity.path, identity.id_in_file
                same, old = _versions(identity, documents.namesakes(connection, corpus, *place))
                if same:
                    self._report.unchanged += 1
                    continue
                learner.remove(corpus, old)
                learner.add(corpus, document, identity, self._reporting(pairs))
                self._report.replaced += bool(old)
                self._report.added += not old
                if learner.words >= WORDS_PER_TRANSACTION:
                    break
            learner.flush()

    def _reporting(self, pairs: Iterable[tuple[_Arrival, Block]]) -> Iterator[Block]:
        for _, block in pairs:
            yield block
            self._advance(sum(len(sentence.words) for sentence in block.sentences))

    def _tidy(self) -> None:
        if not self._gone and not self._moved:
            return
        with self.store.write() as connection:
            learner = Learner(connection, self.inventory)
            for corpus, old in dict.fromkeys(self._gone):
                place = old.origin, old.path, old.id_in_file
                if old in documents.namesakes(connection, corpus, *place):
                    learner.remove(corpus, [old])
                    self._report.removed += 1
            for stored, origin in self._moved:
                documents.move(connection, stored, origin)
            learner.flush()

    def _find_corpus(self, connection: Connection, name: str) -> Corpus | None:
        corpus = documents.find_corpus(connection, name)
        if corpus and corpus.automatic != self.automatic:
            kind = "the tagger's own output" if corpus.automatic else "training data"
            raise DatabaseError(f"the corpus {name!r} holds {kind}; choose another name")
        return corpus


def _versions(
    identity: Identity, namesakes: list[StoredDocument]
) -> tuple[StoredDocument | None, list[StoredDocument]]:
    """The stored copy of this very version, if any, and the older versions that it replaces."""
    own = [stored for stored in namesakes if stored.origin == identity.origin]
    same = next((stored for stored in own or namesakes if stored.digest == identity.digest), None)
    return same, own


def _has_moved(stored: StoredDocument, source: Input) -> bool:
    return bool(source.origin) and not Path(stored.origin).exists()


def forget(store: Store, inventory: Inventory, name: str) -> int:
    """Take a corpus out, in one transaction. Returns how many documents it held."""
    with store.write() as connection:
        corpus = documents.find_corpus(connection, name)
        if corpus is None:
            names = ", ".join(size.corpus for size in documents.corpus_sizes(connection))
            raise DatabaseError(f"there is no corpus called {name!r}; there are: {names or 'none'}")
        stored = documents.in_corpus(connection, corpus)
        learner = Learner(connection, inventory)
        learner.remove(corpus, stored)
        learner.flush()
        documents.delete_corpus(connection, corpus)
    return len(stored)
