"""The vectors of the words of the tagged documents that the encoder was not trained on."""

from __future__ import annotations

from collections.abc import Iterator

from wsddb.analysis.vocabulary import PARTS_OF_SPEECH
from wsddb.document import Block
from wsddb.encoder import encoding, preparing
from wsddb.encoder.model import Manifest
from wsddb.progress import Progress
from wsddb.storage import Connection, Store, vectors
from wsddb.storage.documents import StoredDocument
from wsddb.storage.sentences import load_blocks
from wsddb.storage.vectors import WordVector

WORDS_PER_TRANSACTION = 20_000
OPEN_CLASSES = frozenset(PARTS_OF_SPEECH)


def missing_documents(connection: Connection) -> list[StoredDocument]:
    manifest = Manifest.read()
    trained_on = set(manifest.trained_on.values())
    found = map(StoredDocument._make, vectors.unencoded_documents(connection, manifest.identity))
    return [document for document in found if document.fingerprint not in trained_on]


def add_missing_vectors(store: Store, progress: Progress, threads: int) -> None:
    """Without the encoder this waits for a later ingest; the counts do not need it."""
    if not preparing.is_prepared():
        return
    with store.read() as connection:
        waiting = missing_documents(connection)
    with progress.task("Encoding", sum(d.word_count for d in waiting), "words") as advance:
        while waiting:
            # Encoding is slow, so it is done before the turn to write is taken.
            encoded, words = {}, 0
            with store.read() as connection:
                for document in missing_documents(connection):
                    encoded[document] = list(encode_document(connection, document, threads))
                    advance(document.word_count)
                    if (words := words + document.word_count) >= WORDS_PER_TRANSACTION:
                        break
            with store.write() as connection:
                identity = encoding.load_encoder().identity
                for document in encoded.keys() & missing_documents(connection):
                    vectors.save(connection, identity, document.id, encoded[document])
                waiting = missing_documents(connection)


def encode_document(
    connection: Connection, document: StoredDocument, threads: int = 1
) -> Iterator[WordVector]:
    first = 0
    for block in load_blocks(connection, document):
        block.vectors = encoding.load_encoder().token_vectors(block, threads)
        yield from tagged_vectors(block, first)
        first += len(block.sentences)


def tagged_vectors(block: Block, first: int = 0, untagged: bool = False) -> list[WordVector]:
    """Of the words that have a sense, if the block is encoded. `first` numbers its sentences.

    `untagged` adds the other nouns, verbs, adjectives and adverbs: new senses are found among them.
    """
    tagged = {
        (number, position): word.senses
        for number, sentence in enumerate(block.sentences)
        for position, word in enumerate(sentence.words)
        if (word.senses or (untagged and word.pos in OPEN_CLASSES)) and block.vectors is not None
    }
    if not tagged:
        return []
    pooled = vectors.as_bytes(encoding.word_vectors(block, block.vectors, list(tagged)))
    pairs = zip(tagged.items(), pooled, strict=True)
    return [
        WordVector(first + n, position, senses, vector) for ((n, position), senses), vector in pairs
    ]
