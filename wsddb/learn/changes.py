"""Compare inputs with what the database holds, and pass on only what it lacks."""

from __future__ import annotations

import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, count
from pathlib import Path

from wsddb.document import Block, Document
from wsddb.encoder.model import Manifest
from wsddb.errors import InputError, WsddbError
from wsddb.learn.inputs import (
    OWN_CORPORA,
    Input,
    Survey,
    check_identities,
    corpus_name,
    spelled_out,
    survey,
)
from wsddb.lexicons.inventory import Inventory
from wsddb.storage import Connection, Store, documents
from wsddb.storage.documents import Corpus, Identity, StoredDocument
from wsddb.storage.vectors import SEMCOR

KEYS_TO_JUDGE_VERSION = 5
"""With fewer distinct keys, unknown ones are more likely typing slips than another WordNet."""

Copies = dict[str, list[tuple[Corpus, StoredDocument]]]


@dataclass
class IngestReport:
    """How many documents met each fate, and what could not be used."""

    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    removed: int = 0
    """Documents that their file no longer holds, or whose file is gone if that was asked for."""
    corpora: list[str] = field(default_factory=list)
    """Those that hold the inputs."""
    missing: list[str] = field(default_factory=list)
    """Files that are gone from a folder that was given. Their documents were kept."""
    unknown_keys: Counter[str] = field(default_factory=Counter)
    failures: list[InputError] = field(default_factory=list)


@dataclass(eq=False)
class Pending:
    """A document on its way to the database."""

    corpus: str
    document: Document
    identity: Identity
    encoder: str
    """The one that gives its words their vectors, or empty."""
    is_cut_short: bool = False
    """Its file changed while it was read. This is set before any later block is given."""


class Changes:
    def __init__(
        self, store: Store, corpus: str | None, automatic: bool, model: Manifest | None
    ) -> None:
        """`automatic` text is tagged, not learned from. `model` is the one that can encode it."""
        self._store, self.automatic, self._model = store, automatic, model
        self._corpus = None if corpus is None else corpus_name(corpus)
        self._on_the_way: set[tuple[str, ...]] = set()
        self.report = IngestReport()
        self.queue: deque[Pending] = deque()
        """An entry for each block given."""
        self.gone: list[tuple[Corpus, StoredDocument]] = []
        self.moved: dict[int, tuple[Corpus, StoredDocument, Identity]] = {}
        """By their ids, with each one's new place."""
        self._corpus_of_root: dict[str, str] = {}

    def new_blocks(self, inputs: Iterable[Input]) -> Iterator[Block]:
        for source in inputs:
            try:
                yield from self._new_blocks_of(source)
            except InputError as error:
                self.report.failures.append(error.with_traceback(None))

    def settle(self, pending: Pending) -> None:
        """From now on the database answers for this document, so memory need not."""
        self._on_the_way.difference_update(_routes(pending.corpus, pending.identity))

    def find_corpus(self, connection: Connection, name: str) -> Corpus | None:
        corpus = documents.find_corpus(connection, name)
        if corpus and corpus.automatic != self.automatic:
            kind = "the tagger's own output" if corpus.automatic else "training data"
            raise WsddbError(f"the corpus {name!r} holds {kind}; choose another name")
        return corpus

    def _new_blocks_of(self, source: Input) -> Iterator[Block]:
        version = _file_version(source.origin)
        found = survey(source)
        check_identities(found.identities.values(), source.label)
        with self._store.read() as connection:
            self._check_keys(connection, source, found)
            corpus, wanted, gone = self._compare(connection, source, found)

        def require_same_file() -> None:
            if _file_version(source.origin) != version:
                raise InputError(source.label, "it changed while it was read; ingest it again")

        pending = None
        try:
            for block in source.read() if wanted else ():
                require_same_file()
                if identity := wanted.get(block.document.name):
                    if pending is None or pending.identity is not identity:
                        pending = Pending(
                            corpus, block.document, identity, self._encoder(corpus, identity)
                        )
                        self._on_the_way.update(_routes(corpus, identity))
                    block.needs_vectors = bool(pending.encoder)
                    if identity.fingerprint and not self.automatic:
                        with self._store.read() as connection:
                            Inventory.of(connection).read_keys(connection, block)
                    self.queue.append(pending)
                    yield block
            require_same_file()
        except InputError:
            if pending:
                pending.is_cut_short = True
            raise
        self.gone += gone

    def _encoder(self, corpus: str, identity: Identity) -> str:
        if not self._model or corpus == SEMCOR:
            return ""
        is_new = identity.fingerprint not in ("", *self._model.trained_on.values())
        return self._model.identity if self.automatic or is_new else ""

    def _check_keys(self, connection: Connection, source: Input, found: Survey) -> None:
        if self.automatic:
            return
        if found.is_table_of_senses:
            cause = (
                "its column sense_key would be lost; to learn those senses, use `wsddb teach -i`"
            )
            raise InputError(source.label, cause)
        sense_of = Inventory.of(connection).resolve(connection, found.keys)
        unknown = {key: n for key, n in found.keys.items() if not sense_of[key]}
        if len(found.keys) >= KEYS_TO_JUDGE_VERSION and 2 * len(unknown) > len(found.keys):
            raise InputError(
                source.label,
                f"{len(unknown)} of its {len(found.keys)} sense keys, such as {min(unknown)}, are "
                "in neither WordNet 3.0 nor another lexicon; add theirs, or map them to 3.0",
            )
        self.report.unknown_keys.update(unknown)

    def _compare(
        self, connection: Connection, source: Input, found: Survey
    ) -> tuple[str, dict[str, Identity], list[tuple[Corpus, StoredDocument]]]:
        """The corpus for this input, the documents that it lacks, and those that the file lost."""
        copies = self._stored_copies(connection, source, found)
        name = self._choose_corpus(connection, source, found, copies)
        known: dict[str, list[StoredDocument]] = {}
        gone = []
        if corpus := self.find_corpus(connection, name):
            present = {identity.id_in_file for identity in found.identities.values()}
            for stored in documents.same_file_or_path(
                connection, corpus, found.origin, source.path
            ):
                known.setdefault(stored.id_in_file, []).append(stored)
                if stored.origin == found.origin and stored.word_count and not found.has_text:
                    cause = f"it is empty, and would wipe out its text in the corpus {name!r}"
                    raise InputError(source.label, f"{cause}; restore it, or forget that corpus")
                if stored.origin == found.origin and stored.id_in_file not in present:
                    gone.append((corpus, stored))
        wanted = {}
        for identity in found.identities.values():
            same, old = versions(identity, known.get(identity.id_in_file, []))
            for owner, copy in () if old else copies.get(identity.name, ()):
                if owner.name == name and is_gone(copy.origin) and copy.id not in self.moved:
                    same, self.moved[copy.id] = copy, (owner, copy, identity)
                    break
            by_origin, by_path = _routes(name, identity)
            is_coming = by_origin in self._on_the_way or (not old and by_path in self._on_the_way)
            if is_coming or (same and not self.automatic):
                self.report.unchanged += 1
            else:
                wanted[identity.name] = identity
        if name not in self.report.corpora:
            self.report.corpora.append(name)
        return name, wanted, gone

    def _stored_copies(self, connection: Connection, source: Input, found: Survey) -> Copies:
        """By name, the documents that are stored already: before a renaming, or as a copy."""
        names = {(i.digest, i.id_in_file): i.name for i in found.identities.values()}
        digests = sorted({digest for digest, _ in names}) if source.origin else []
        copies: Copies = {}
        has_gone = cache(is_gone)
        for corpus, stored in documents.with_digests(connection, digests, self.automatic):
            name = names.get((stored.digest, stored.id_in_file))
            if name and (stored.path == source.path or has_gone(stored.origin)):
                copies.setdefault(name, []).append((corpus, stored))
        return copies

    def _choose_corpus(
        self, connection: Connection, source: Input, found: Survey, copies: Copies
    ) -> str:
        if name := self._corpus or documents.corpus_of_file(connection, found.origin):
            return name
        if not source.root:
            return corpus_name(source.corpus)
        votes = Counter(some[0][0].name for some in copies.values() if some[0][1].word_count)
        for name, number in votes.most_common(1):
            if 2 * number > len(found.identities):
                if any(is_gone(some[0][1].origin) for some in copies.values()):
                    self._corpus_of_root.setdefault(source.root, name)  # new files follow
                return name
        if source.root not in self._corpus_of_root:
            self._corpus_of_root[source.root] = self._own_corpus(connection, source)
        return self._corpus_of_root[source.root]

    def _own_corpus(self, connection: Connection, source: Input) -> str:
        """The first of memo, memo-2 and so on that holds this file's or folder's text, or none."""
        first, root = corpus_name(source.corpus), spelled_out(source.root)
        names = chain([first], (f"{first}-{number}" for number in count(2)))
        taken = {*OWN_CORPORA, *self._corpus_of_root.values()}
        while True:
            name = next(name for name in names if name not in taken)
            corpus = documents.find_corpus(connection, name)
            if not corpus or (not corpus.automatic and documents.below(connection, root, 1, name)):
                return name

    def look_for_missing_files(
        self, connection: Connection, folders: Iterable[str], prune: bool
    ) -> None:
        has_gone = cache(is_gone)
        lost = [
            (corpus, stored)
            for folder in folders
            for corpus, stored in documents.below(
                connection, spelled_out(folder), None, self._corpus
            )
            if corpus.automatic == self.automatic
            and stored.id not in self.moved
            and has_gone(stored.origin)
        ]
        if prune:
            self.gone += lost
        else:
            self.report.missing = sorted({stored.origin for _, stored in lost})


def versions(
    identity: Identity, same_file_or_path: list[StoredDocument]
) -> tuple[StoredDocument | None, list[StoredDocument]]:
    """The stored copy of this very version, if any, and the older versions that it replaces."""
    own = [stored for stored in same_file_or_path if stored.origin == identity.origin]
    same = next(
        (stored for stored in own or same_file_or_path if stored.digest == identity.digest), None
    )
    return same, own


def _routes(corpus: str, identity: Identity) -> list[tuple[str, ...]]:
    """The two ways in which a later input can turn out to be this document again."""
    places = identity.origin, identity.path
    return [(corpus, place, identity.id_in_file, identity.digest) for place in places]


def is_gone(origin: str) -> bool:
    """Whether a document came from a file that is no longer there."""
    # A name that is not UTF-8 is stored spelled out, and cannot be looked for.
    return os.path.isabs(origin) and "\\udc" not in origin and not os.path.lexists(origin)  # noqa: PTH117


def _file_version(origin: str) -> tuple[int, ...] | None:
    if not os.path.isfile(origin):  # noqa: PTH113 (never raises)
        return None
    status = Path(origin).stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
