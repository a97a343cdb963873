"""Compare inputs with what the database holds, and pass on only what it lacks."""

from __future__ import annotations

import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from wsddb.document import Block, Document
from wsddb.encoder.model import Manifest
from wsddb.errors import DatabaseError, InputError
from wsddb.learn.inputs import Input, Survey, check_identities, corpus_name, spelled_out, survey
from wsddb.lexicons.inventory import Inventory
from wsddb.storage import Connection, Store, documents
from wsddb.storage.documents import Corpus, Identity, StoredDocument

KEYS_TO_JUDGE_VERSION = 5
"""With fewer distinct keys, unknown ones are more likely typing slips than another WordNet."""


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
        self.moved: list[tuple[Corpus, StoredDocument, str]] = []
        """With each one's new origin."""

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
            raise DatabaseError(f"the corpus {name!r} holds {kind}; choose another name")
        return corpus

    def _new_blocks_of(self, source: Input) -> Iterator[Block]:
        version = _file_version(source.origin)
        found = survey(replace(source, origin=spelled_out(source.origin)))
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
                            corpus, block.document, identity, self._encoder(found, identity)
                        )
                        self._on_the_way.update(_routes(corpus, identity))
                    block.needs_vectors = bool(pending.encoder)
                    self.queue.append(pending)
                    yield block
            require_same_file()
        except InputError:
            if pending:
                pending.is_cut_short = True
            raise
        self.gone += gone

    def _encoder(self, found: Survey, identity: Identity) -> str:
        if not self._model:
            return ""
        is_new = identity.name in found.tagged and identity.name not in self._model.trained_on
        return self._model.identity if self.automatic or is_new else ""

    def _check_keys(self, connection: Connection, source: Input, found: Survey) -> None:
        if self.automatic:
            return
        sense_of = Inventory.of(connection).resolve(connection, found.keys)
        unknown = {key: n for key, n in found.keys.items() if not sense_of[key]}
        if len(found.keys) >= KEYS_TO_JUDGE_VERSION and 2 * len(unknown) > len(found.keys):
            raise InputError(
                source.label,
                f"{len(unknown)} of its {len(found.keys)} sense keys, such as {min(unknown)}, are "
                "not in WordNet 3.0; it seems to use another version, so map its keys to 3.0 first",
            )
        self.report.unknown_keys.update(unknown)

    def _compare(
        self, connection: Connection, source: Input, found: Survey
    ) -> tuple[str, dict[str, Identity], list[tuple[Corpus, StoredDocument]]]:
        """The corpus for this input, the documents that it lacks, and those that the file lost."""
        name = self._corpus or documents.corpus_of_file(connection, found.origin)
        name = name or corpus_name(source.corpus)
        known: dict[str, list[StoredDocument]] = {}
        gone = []
        if corpus := self.find_corpus(connection, name):
            present = {identity.id_in_file for identity in found.identities.values()}
            for stored in documents.same_file_or_path(
                connection, corpus, found.origin, source.path
            ):
                known.setdefault(stored.id_in_file, []).append(stored)
                if stored.origin == found.origin and stored.id_in_file not in present:
                    gone.append((corpus, stored))
        wanted = {}
        for identity in found.identities.values():
            same, old = versions(identity, known.get(identity.id_in_file, []))
            if corpus and same and same.origin != found.origin and _has_moved(same, source):
                self.moved.append((corpus, same, found.origin))
            by_origin, by_path = _routes(name, identity)
            if (
                (same and not self.automatic)
                or by_origin in self._on_the_way
                or (not old and by_path in self._on_the_way)
            ):
                self.report.unchanged += 1
            else:
                wanted[identity.name] = identity
        return name, wanted, gone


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


def _has_moved(stored: StoredDocument, source: Input) -> bool:
    return bool(source.origin) and not os.path.exists(stored.origin)  # noqa: PTH110 (never raises)


def _file_version(origin: str) -> tuple[int, ...] | None:
    if not os.path.isfile(origin):  # noqa: PTH113 (never raises)
        return None
    status = Path(origin).stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
