"""Work out every sum again from the stored documents, and compare it with what is stored."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from itertools import chain, islice

from wsddb.learn.counting import count_block, count_text
from wsddb.learn.learner import Learner
from wsddb.lexicons.inventory import Inventory
from wsddb.lexicons.written import install_written
from wsddb.progress import SILENT, Progress
from wsddb.storage import Connection, Store, cooccurrences, documents, lexicons, verb_clusters
from wsddb.storage.cooccurrences import TextTally
from wsddb.storage.counts import Tally
from wsddb.storage.maintenance import (
    Recount,
    damage,
    every_document,
    is_empty,
    recount,
    stored_words,
)
from wsddb.storage.sentences import load_blocks

WORDS_IN_MEMORY = 100_000
SHOWN = 10
"""Differences listed for each table. The rest are counted."""

log = logging.getLogger(__name__)


def check(store: Store, progress: Progress = SILENT) -> list[str]:
    """A line for each thing that is wrong. It reads one state of the database, and never writes."""
    with store.read() as connection, recount() as sums:
        if found := damage(connection):
            return found
        found = _some_of("documents", _count_documents(connection, sums, progress))
        for table in sums.tables:
            lines = (
                f"{key} is {stored:,}, but the documents give {expected:,}"
                for key, stored, expected in sums.differences(connection, table)
            )
            found += _some_of(table, lines)
        if documents.marked_repeats(connection) != documents.find_repeats(connection):
            found.append("repeated_documents: it does not list the documents that repeat others")
        return found


def repair(store: Store, progress: Progress = SILENT) -> None:
    """Replace the tables of counts by what the stored documents give, in one transaction."""
    with store.write() as connection:
        _replace_counts(connection, progress)


def finish_upgrade(connection: Connection) -> None:
    """A migration changes the tables, and leaves what needs wsddb's own code and data to this."""
    from wsddb.lexicons.wordnet import tidy_wordnet  # it loads SciPy

    if not lexicons.is_loaded(connection):
        return
    log.warning("Upgrading the database, once.")
    tidy_wordnet(connection)
    install_written(connection)
    documents.set_fingerprints(connection)
    training = [size for size in documents.corpus_sizes(connection) if not size.automatic]
    expected = [*TextTally().by_table()] if any(size.words for size in training) else []
    expected += Tally().by_table() if any(size.tagged for size in training) else ()
    if any(is_empty(connection, name) for name, _ in expected):
        log.warning("That means counting its documents again.")
        _replace_counts(connection, SILENT)
    Learner(connection).count_shared_text_once()


def _replace_counts(connection: Connection, progress: Progress) -> None:
    with recount() as sums:
        _some_of("documents", _count_documents(connection, sums, progress))
        sums.overwrite(connection)
    documents.mark_repeats(connection, documents.find_repeats(connection))
    cooccurrences.update_logarithms(connection)
    verb_clusters.mark_stale(connection)


def _count_documents(connection: Connection, sums: Recount, progress: Progress) -> Iterator[str]:
    """Fill `sums`. Gives a line for each document that is not as it was stored."""
    repeated, inventory = documents.find_repeats(connection), Inventory.of(connection)
    tally, text_tally, held = Tally(), TextTally(), 0
    with progress.task("Counting", stored_words(connection), "words") as advance:
        for document, automatic in every_document(connection):
            sentences = words = tagged = 0
            try:
                for block in load_blocks(connection, document):
                    if not automatic:
                        count_block(block, inventory, tally)
                    if not automatic and document.id not in repeated:
                        count_text(block, text_tally)
                    senses = [w.senses for sentence in block.sentences for w in sentence.words]
                    sentences += len(block.sentences)
                    words += len(senses)
                    tagged += sum(map(bool, senses))
                    held += len(senses)
                    advance(len(senses))
                    if held >= WORDS_IN_MEMORY:
                        sums.add(chain(tally.by_table(), text_tally.by_table()))
                        tally, text_tally, held = Tally(), TextTally(), 0
            except IndexError:
                yield f"{document.name} has lost words that its senses or relations refer to"
                continue
            sizes = document.sentence_count, document.word_count, document.tagged_count
            if sizes != (found := (sentences, words, tagged)):
                yield f"{document.name} had {sizes} sentences, words and tags, and now has {found}"
    sums.add(chain(tally.by_table(), text_tally.by_table()))


def _some_of(table: str, lines: Iterator[str]) -> list[str]:
    shown = list(islice(lines, SHOWN))
    if more := sum(1 for _ in lines):
        shown.append(f"and {more:,} more")
    return [f"{table}: {line}" for line in shown]
