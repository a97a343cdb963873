"""Add and remove analysed documents, and their counts with them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from wsddb.analysis.analyser import ANALYSER_VERSION
from wsddb.document import Block, Document, Word
from wsddb.errors import WsddbError
from wsddb.formats.text import storable
from wsddb.learn.counting import count_block, count_text
from wsddb.learn.inputs import spelled_out, with_short_words
from wsddb.lexicons.inventory import Inventory
from wsddb.lexicons.vectors import tagged_vectors
from wsddb.progress import SILENT, Progress
from wsddb.storage import Connection, Store, cooccurrences, counts, documents, lexicons
from wsddb.storage.cooccurrences import TextTally
from wsddb.storage.counts import Tally
from wsddb.storage.documents import Corpus, Identity, StoredDocument
from wsddb.storage.sentences import load_blocks
from wsddb.storage.writer import DocumentWriter

WORDS_PER_FLUSH = 100_000
"""How much is held in memory before it is sent to the database."""


DOCUMENTS_PER_STEP = 20
"""Of the progress shown."""


class Learner:
    """Call `flush` before the transaction ends."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._inventory = Inventory.of(connection)
        self._writer = DocumentWriter(connection)
        self._added, self._removed = Tally(), Tally()
        self._text_added, self._text_removed = TextTally(), TextTally()
        self._repeats_may_differ = False
        self._unflushed_words = 0

    def start(self, corpus: Corpus, document: Document, identity: Identity, encoder: str) -> None:
        """Begin a document. `encoder` names the one that gave its blocks their vectors, if any."""
        self._writer.start(corpus, document, identity, ANALYSER_VERSION, encoder)
        self._repeats_may_differ |= documents.may_be_shared(identity)
        self._is_training = not corpus.automatic

    def add(self, block: Block) -> None:
        """Append a block to the document last started."""
        block = with_short_words(block)
        self._set_senses(block)
        if self._is_training:
            count_block(block, self._inventory, self._added)
            count_text(block, self._text_added)
        self._writer.add(block, tagged_vectors(block, untagged=not self._is_training))
        self._note(block)

    def remove(self, corpus: Corpus, stored: Sequence[StoredDocument]) -> None:
        is_shared = any(map(documents.may_be_shared, stored))
        self._repeats_may_differ |= is_shared
        uncounted = documents.marked_repeats(self._connection) if is_shared else set()
        for document in () if corpus.automatic else stored:
            for block in load_blocks(self._connection, document):
                count_block(block, self._inventory, self._removed)
                if document.id not in uncounted:
                    count_text(block, self._text_removed)
                self._note(block)
        documents.delete_documents(self._connection, [document.id for document in stored])

    def untag(self, corpus: Corpus, stored: StoredDocument, lexicon: int) -> None:
        """Take a lexicon's senses off a document's words."""
        connection = self._connection
        for block in () if corpus.automatic else load_blocks(connection, stored):
            count_block(block, self._inventory, self._removed)
        documents.untag(connection, stored, lexicon)
        for block in () if corpus.automatic else load_blocks(connection, stored):
            count_block(block, self._inventory, self._added)
            self._note(block)

    def flush(self) -> None:
        self._send()
        if self._repeats_may_differ:
            self.count_shared_text_once()

    def count_shared_text_once(self) -> None:
        """Take out the documents that now repeat another, and put back those that no longer do."""
        before, now = (
            documents.marked_repeats(self._connection),
            documents.find_repeats(self._connection),
        )
        for document in documents.with_ids(self._connection, before ^ now):
            tally = self._text_removed if document.id in now else self._text_added
            for block in load_blocks(self._connection, document):
                count_text(block, tally)
        documents.mark_repeats(self._connection, now)
        self._repeats_may_differ = False
        self._send()

    def _send(self) -> None:
        self._writer.flush()
        counts.change(self._connection, self._added, self._removed)
        cooccurrences.change(self._connection, self._text_added, self._text_removed)
        self._added, self._removed = Tally(), Tally()
        self._text_added, self._text_removed = TextTally(), TextTally()
        self._unflushed_words = 0

    def _note(self, block: Block) -> None:
        self._unflushed_words += block.word_count
        if self._unflushed_words >= WORDS_PER_FLUSH:
            self._send()

    def _set_senses(self, block: Block) -> None:
        """From the gold keys of training text, or else from the tags. Unknown keys are left out."""
        keyed: list[tuple[Word, tuple[str, ...]]] = []
        if self._is_training:
            keyed += [(w, w.keys) for s in block.sentences for w in s.words if w.keys and w.entry]
        for tag in block.tags:
            word = block.sentences[tag.sentence - block.first_sentence].words[tag.position]
            keyed.append((word, (tag.sense_key,)))
        sense_of = self._inventory.resolve(self._connection, (k for _, some in keyed for k in some))
        for word, keys in keyed:
            word.senses = tuple(sorted({sense_of[key] for key in keys} - {0}))


def forget(store: Store, name: str, progress: Progress = SILENT) -> int:
    """Take a corpus out, in one transaction. Returns how many documents it held."""
    with store.write() as connection:
        corpus = documents.require_corpus(connection, spelled_out(name))
        stored = documents.in_corpus(connection, corpus)
        learner = Learner(connection)
        with progress.task("Forgetting", len(stored), "documents") as advance:
            for start in range(0, len(stored), DOCUMENTS_PER_STEP):
                some = stored[start : start + DOCUMENTS_PER_STEP]
                learner.remove(corpus, some)
                advance(len(some))
            learner.flush()
        documents.delete_corpus(connection, corpus)
    return len(stored)


def unteach(store: Store, id: str) -> None:
    """Take one lesson out, and its corpus too if that leaves it empty."""
    with store.write() as connection:
        found = documents.find_lesson(connection, storable(id))
        if found is None:
            raise WsddbError(f"there is no taught example with the id {id!r}")
        corpus, stored = found
        learner = Learner(connection)
        learner.remove(corpus, [stored])
        learner.flush()
        if documents.is_empty(connection, corpus):
            documents.delete_corpus(connection, corpus)


def remove_lexicon(connection: Connection, name: str, force: bool) -> None:
    """Unless forced, it refuses if that would take stored tags with it."""
    inventory = Inventory.of(connection)
    lexicon = inventory.lexicon_id(name)
    if lexicon == lexicons.WORDNET:
        raise WsddbError(f"{name} cannot be removed, as all other lexicons stand on it")
    for other in lexicons.dependants(connection, lexicon):
        raise WsddbError(f"the lexicon {other} has senses of {name}; remove that one first")
    uses = documents.tagged_with(connection, lexicon)
    if uses and not force:
        totals: Counter[str] = Counter()
        for corpus, _, times in uses:
            totals[corpus.name] += times
        lost = ", ".join(f"{times:,} in {corpus}" for corpus, times in sorted(totals.items()))
        raise WsddbError(
            f"stored tags with senses of {name} would be lost ({lost}); to lose them, add --force"
        )
    learner = Learner(connection)
    for corpus, document, _ in uses:
        if document.origin.startswith(documents.LESSON_ORIGIN):
            learner.remove(corpus, [document])
        else:
            learner.untag(corpus, document, lexicon)
    learner.flush()
    lexicons.delete_lexicon(connection, lexicon)
