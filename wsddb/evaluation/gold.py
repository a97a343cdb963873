"""Gold data: reading it, SemCor's test files, and the check that a model has not learned it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import groupby
from pathlib import Path

from wsddb.document import Block, Sentence, letters
from wsddb.errors import WsddbError
from wsddb.evidence.snapshot import Snapshot
from wsddb.formats import ReadOptions, find_sources, read
from wsddb.learn.counting import count_block
from wsddb.lexicons.inventory import Inventory
from wsddb.storage import Connection, documents
from wsddb.storage.counts import Tally
from wsddb.storage.sentences import load_blocks, training_sentences

LEARNED_SHARE = 0.2
"""A document counts as learned from if this share of its tagged words are in stored sentences.

Any text shares a stock phrase or two with a large corpus.
"""


def semcor_test_files(semcor: Path) -> list[Path]:
    """Every seventh file of brown1. No weight is trained or tuned on these."""
    return sorted((semcor / "brown1" / "tagfiles").glob("br-*"))[::7]


def snapshot_without(connection: Connection, names: Collection[str]) -> Snapshot:
    """The database as it would be without the training documents that have these names."""
    hidden = [d for d in documents.training_documents(connection) if d.name in names]
    tally = Tally()
    for block in (block for document in hidden for block in load_blocks(connection, document)):
        count_block(block, Inventory.of(connection), tally)
    return Snapshot(connection, hidden, tally)


def read_gold(
    connection: Connection,
    paths: Sequence[Path],
    options: ReadOptions,
    keep_unknown: bool = False,
) -> list[Block]:
    """Blocks whose tagged words have `senses`, a lemma and a part of speech, but no keys.

    A key that WordNet lacks is left out, or with `keep_unknown` becomes the sense 0.
    """
    blocks = [block for source in find_sources(paths) for block in read(source, options)]
    words = [w for block in blocks for sentence in block.sentences for w in sentence.words]
    sense_of = Inventory.of(connection).resolve(connection, (key for w in words for key in w.keys))
    for block in blocks:
        Inventory.of(connection).read_keys(connection, block)
    for word in words:
        known = [key for key in word.keys if sense_of[key] or keep_unknown]
        word.senses, word.keys = tuple(sense_of[key] for key in known), ()
        word.id = word.id or ("gold" if known else "")
    return blocks


def refuse_if_learned(connection: Connection, blocks: Sequence[Block], snapshot: Snapshot) -> None:
    """Compare the text itself, so that another name or format does not hide a document."""

    def senses_of(sentence: Sentence) -> list[int]:
        return [sense for word in sentence.words for sense in word.senses]

    sentences = (sentence for block in blocks for sentence in block.sentences)
    rarest = {min(senses_of(s), key=snapshot.sense_counts.item, default=0) for s in sentences}
    stored = training_sentences(connection, sorted(rarest), [d.id for d in snapshot.hidden])
    corpus_of = {letters(text): corpus for corpus, text in stored}
    for document, some in groupby(blocks, key=lambda block: block.document):
        corpora = [
            corpus_of.get(letters("".join(word.text for word in sentence.words)))
            for block in some
            for sentence in block.sentences
            for _ in senses_of(sentence)
        ]
        learned = [corpus for corpus in corpora if corpus]
        if learned and len(learned) >= LEARNED_SHARE * len(corpora):
            raise WsddbError(
                f"the database has learned from {document.name} (in the corpus {learned[0]!r}), so"
                f" a score would mean nothing; run `wsddb forget {learned[0]}` or use another --db"
            )
