"""Bring a corpus up to date with some inputs: training text, or text whose tags are to be saved.

Each transaction holds whole documents, so an interrupted run keeps what it finished and a second
run does the rest. Documents are parsed before their transaction begins, so that other writers wait
only for the writing.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, groupby
from operator import itemgetter

from wsddb.document import Block
from wsddb.learn.changes import Changes, IngestReport, Pending, versions
from wsddb.learn.inputs import Input, with_short_fields
from wsddb.learn.learner import Learner
from wsddb.progress import Progress
from wsddb.storage import Connection, Store, documents
from wsddb.storage.documents import Corpus, StoredDocument

WORDS_PER_TRANSACTION = 50_000
"""A longer document gets a transaction of its own, and is written as it is parsed."""

Transaction = Sequence[tuple[Pending, Iterable[Block]]]


class _CutShort(Exception):
    """Undoes the transaction of a long document whose end never came."""


def ingest(
    store: Store,
    changes: Changes,
    inputs: Iterable[Input],
    process: Callable[[Iterable[Block]], Generator[Block, None, None]],
    progress: Progress,
    folders: Sequence[str] = (),
    prune: bool = False,
) -> Generator[Block, None, None]:
    """Store what has changed, and give each block stored.

    `process` analyses or tags blocks. Files that are gone from `folders` are reported, or pruned.
    """
    with (
        progress.task("Saving" if changes.automatic else "Learning", unit="words") as advance,
        closing(process(changes.new_blocks(inputs))) as processed,
    ):

        def owned() -> Iterator[tuple[Pending, Block]]:
            for block in processed:
                advance(block.word_count)
                yield changes.queue.popleft(), block

        for transaction, is_long in _transactions(owned()):
            with suppress(_CutShort), closing(_store(store, changes, transaction)) as stored:
                # Where it can, the transaction ends before a slow reader is waited for.
                yield from stored if is_long else list(stored)
    with store.read() as connection:
        changes.look_for_missing_files(connection, folders, prune)
    _tidy(store, changes)


def _store(
    store: Store, changes: Changes, transaction: Transaction
) -> Generator[Block, None, None]:
    report: IngestReport = changes.report
    with store.write() as connection:
        learner = Learner(connection)
        corpora = {
            name: changes.find_corpus(connection, name)
            or documents.add_corpus(connection, name, changes.automatic)
            for name in dict.fromkeys(pending.corpus for pending, _ in transaction)
        }
        for pending, blocks in transaction:
            corpus, identity = corpora[pending.corpus], pending.identity
            # Another process may have stored it since it was surveyed.
            place = identity.origin, identity.path, identity.id_in_file
            same, old = versions(identity, documents.same_file_or_path(connection, corpus, *place))
            if same and not changes.automatic:
                report.unchanged += 1
                continue
            # Saved text is always written again, as its confidences may have moved.
            old_tags, tags = documents.tags_of(connection, same) if same else None, []
            learner.remove(corpus, old or ([same] if same else []))
            learner.start(corpus, with_short_fields(pending.document), identity, pending.encoder)
            for block in blocks:
                learner.add(block)
                tags += [(tag.start, tag.sense_key) for tag in block.tags if same]
                yield block
            if pending.is_cut_short:
                raise _CutShort
            report.unchanged += tags == old_tags
            report.replaced += bool(old or same) and tags != old_tags
            report.added += not (old or same)
        learner.flush()
    for pending, _ in transaction:
        changes.settle(pending)


def _tidy(store: Store, changes: Changes) -> None:
    if not changes.gone and not changes.moved:
        return
    with store.write() as connection:
        learner = Learner(connection)
        for corpus, old in changes.gone:
            if _found_at(connection, corpus, old, old.origin) == [old]:
                learner.remove(corpus, [old])
                changes.report.removed += 1
        for corpus, old, new in changes.moved.values():
            if _found_at(connection, corpus, old, old.origin) != [old]:
                continue
            if _found_at(connection, corpus, old, new.origin):  # as saved text is, written again
                learner.remove(corpus, [old])
            else:
                documents.move(connection, old, new)
        learner.flush()


def _transactions(owned: Iterable[tuple[Pending, Block]]) -> Iterator[tuple[Transaction, bool]]:
    """Each, with whether it is one long document, must be stored before the next is asked for."""
    waiting: list[tuple[Pending, list[Block]]] = []
    waiting_words = 0
    for pending, pairs in groupby(owned, key=itemgetter(0)):
        blocks = map(itemgetter(1), pairs)
        held, words = [], 0
        for block in blocks:
            held.append(block)
            words += block.word_count + 1  # empty documents take room too
            if words > WORDS_PER_TRANSACTION:
                break
        is_long = words > WORDS_PER_TRANSACTION
        if not is_long and not pending.is_cut_short:
            waiting.append((pending, held))
            waiting_words += words
        if waiting and (is_long or waiting_words >= WORDS_PER_TRANSACTION):
            yield waiting, False
            waiting, waiting_words = [], 0
        if is_long:
            yield [(pending, chain(held, blocks))], True
    if waiting:
        yield waiting, False


def _found_at(
    connection: Connection, corpus: Corpus, document: StoredDocument, origin: str
) -> list[StoredDocument]:
    """What the corpus now holds under this document's id in the file at `origin`."""
    found = documents.same_file_or_path(
        connection, corpus, origin, document.path, document.id_in_file
    )
    return [stored for stored in found if stored.origin == origin]
