"""The vectors of a word's uses: those that were saved with its tags, and the rest made now."""

from __future__ import annotations

import numpy as np

from wsddb.document import Block, Document
from wsddb.encoder import encoding, preparing
from wsddb.encoder.model import Manifest
from wsddb.progress import Progress
from wsddb.storage import Connection, bulk, uses
from wsddb.storage.documents import Place
from wsddb.storage.sentences import sentences_by_id
from wsddb.storage.uses import Scope
from wsddb.storage.vectors import WORD_TYPE, as_bytes


def use_vectors(
    connection: Connection, scope: Scope, progress: Progress, most: int | None = None
) -> tuple[list[Place], np.ndarray]:
    """The places of all uses, or of a sample, and a unit vector for each.

    None is stored for ingested words without a sense, for a method without the encoder, or for
    text that the encoder was trained on. Such a use is encoded in its own sentence.
    """
    rows = uses.vectors(connection, scope, Manifest.read().identity)
    if most is not None:
        rows = [rows[index] for index in sample(len(rows), most)]
    stored = {(sentence, position): vector for sentence, position, vector in rows}
    if missing := [place for place, vector in stored.items() if vector is None]:
        encoder = ready_encoder(progress)
        with progress.task(f"Encoding {scope.lemma}", len(missing), "uses") as advance:
            for some in bulk.chunks(missing):
                sentences = sentences_by_id(connection, sorted({id_ for id_, _ in some}))
                for id_, position in some:
                    block = Block(Document(""), 0, "", [sentences[id_]])
                    vector = encoder.encode(block, [(0, position)])
                    stored[id_, position] = as_bytes(vector).tobytes()
                    advance(1)
    packed = np.frombuffer(b"".join(stored.values()), WORD_TYPE)
    vectors = packed.reshape(len(rows), -1 if rows else 0).astype(np.float32)
    return list(stored), encoding.unit(vectors, out=vectors)


def ready_encoder(progress: Progress) -> encoding.Encoder:
    if not preparing.is_prepared():
        preparing.prepare(progress=progress)
    return encoding.load_encoder()


def sample(size: int, most: int) -> np.ndarray:
    """Up to `most` indices in rising order, the same ones every time."""
    return np.sort(np.random.default_rng(0).permutation(size)[:most])
