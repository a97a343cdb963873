"""Add and remove analysed documents inside one transaction, and their counts with them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from wsddb.analysis import ANALYSER_VERSION
from wsddb.document import Block, Document
from wsddb.learn.tally import count_block
from wsddb.storage import Connection, counts, documents
from wsddb.storage.counts import Tally
from wsddb.storage.documents import Corpus, Identity, StoredDocument
from wsddb.wordnet.inventory import Inventory

WORDS_PER_FLUSH = 100_000
"""How much is held in memory before it is sent to the database."""


class Learner:
    """Call `flush` before the transaction ends."""

    def __init__(self, connection: Connection, inventory: Inventory) -> None:
        self._connection = connection
        self._inventory = inventory
        self._writer = documents.DocumentWriter(connection)
        self._added, self._removed = Tally(), Tally()
        self._unflushed_words = 0
        self.words = 0
        """How many words have been added or removed."""

    def add(
        self, corpus: Corpus, document: Document, identity: Identity, blocks: Iterable[Block]
    ) -> None:
        self._writer.start(corpus, document, identity, ANALYSER_VERSION)
        for block in blocks:
            if not corpus.automatic:
                resolve_keys(self._connection, self._inventory, block)
                count_block(block, self._inventory, self._added)
            self._writer.add(block)
            self._note(block)

    def remove(self, corpus: Corpus, stored: Sequence[StoredDocument]) -> None:
        for document in () if corpus.automatic else stored:
            for block in documents.load_blocks(self._connection, document):
                count_block(block, self._inventory, self._removed)
                self._note(block)
        documents.delete_documents(self._connection, [document.id for document in stored])

    def flush(self) -> None:
        self._writer.flush()
        counts.add(self._connection, self._added)
        counts.subtract(self._connection, self._removed)
        self._added, self._removed = Tally(), Tally()
        self._unflushed_words = 0

    def _note(self, block: Block) -> None:
        size = sum(len(sentence.words) for sentence in block.sentences)
        self.words += size
        self._unflushed_words += size
        if self._unflushed_words >= WORDS_PER_FLUSH:
            self.flush()


def resolve_keys(connection: Connection, inventory: Inventory, block: Block) -> None:
    """Set the senses of the words that have gold keys. Keys that WordNet lacks are left out."""
    tagged = [w for sentence in block.sentences for w in sentence.words if w.keys and w.entry]
    if tagged:
        sense_of = inventory.resolve(connection, (key for word in tagged for key in word.keys))
        for word in tagged:
            word.senses = tuple(sorted({sense_of[key] for key in word.keys} - {0}))
