"""Evidence from lessons, and from any other gold text that the encoder was not trained on.

A taught sentence gets its answer outright. Other uses are corrected locally: as far as their
vectors are like a taught one's. Moving a sense's mean vector instead would drag all its uses
towards a few hard cases.
"""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wsddb.arrays import row_softmax
from wsddb.document import Block, Sentence, letters
from wsddb.encoder.encoding import unit
from wsddb.encoder.model import load_starting_vectors, load_weights
from wsddb.evidence.batch import Batch, Features, weight_columns
from wsddb.evidence.encoded import NAMES, EncodedEvidence
from wsddb.evidence.prior import PriorEvidence, shares
from wsddb.evidence.readings import Choices
from wsddb.evidence.snapshot import Snapshot
from wsddb.lexicons.vectors import encode_document, missing_documents
from wsddb.storage import Connection, documents, vectors

NARROWNESS = 7.0
"""Of the kernel: a use at the cosine c from a lesson gets exp(NARROWNESS * (c - 1)) of it."""
RIDGE = 1 / 25
WELL_KNOWN = 1000
"""A word seen this often has twice the ridge. What the model still gets wrong of *be* is mostly
doubtful anyway, and a few such lessons should not move it far."""
STIFFNESS = 1.5
"""How firmly the correction is held to 0 at the mean of a sense's examples, if all the word's uses
have that sense. Lessons are hard cases, and should not drag the ordinary ones along."""
STEPS = 100
READING_BONUS = 12.0
"""What a lesson adds to the score of its reading, for a use just like it."""
MOST_OF_A_SENSE = 300
"""Of a large gold corpus, so many uses are enough."""
MOST_SENTENCES = 3
"""A taught text may be cut into this many when it is met again."""
WORDS_WORTH_A_WARNING = 10_000

log = logging.getLogger(__name__)


class TaughtSentences:
    """Knows a lesson's sentence by its letters alone, so that spacing and case do not matter."""

    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        lessons = documents.list_lessons(connection)
        sense_of = snapshot.inventory.resolve(connection, (each.sense_key for each in lessons))
        self._lessons: dict[str, list[tuple[int, int]]] = defaultdict(list)
        """By the sentence: how many letters come before each taught word, and its sense."""
        for lesson in lessons:
            before = len(letters(lesson.text[: lesson.start]))
            self._lessons[letters(lesson.text)].append((before, sense_of[lesson.sense_key]))

    def find(self, block: Block) -> Iterator[tuple[Sentence, int, int]]:
        """Each taught word of the block: its sentence, position and sense, the newest last."""
        sentences = block.sentences if self._lessons else []
        texts = [letters(block.slice(s.words[0].start, s.words[-1].end)) for s in sentences]
        for first in range(len(sentences)):
            for last in range(first + 1, min(first + MOST_SENTENCES, len(sentences)) + 1):
                if taught := self._lessons.get("".join(texts[first:last])):
                    places = dict(_by_letters_before(block, sentences[first:last]))
                    yield from ((*places[at], sense) for at, sense in taught if at in places)


def _by_letters_before(
    block: Block, sentences: list[Sentence]
) -> Iterator[tuple[int, tuple[Sentence, int]]]:
    before, cursor = 0, sentences[0].words[0].start
    for sentence in sentences:
        for position, word in enumerate(sentence.words):
            before, cursor = before + len(letters(block.slice(cursor, word.start))), word.start
            if letters(word.text):
                yield before, (sentence, position)


class Correction(NamedTuple):
    points: np.ndarray
    """Unit vectors."""
    coefficients: np.ndarray
    """What each point adds to each of its word's senses, in their order."""


class TaughtVectors:
    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        self._snapshot, self._encoder = snapshot, load_starting_vectors().identity
        hidden = {document.id for document in snapshot.hidden}
        self._unstored: dict[int, list[np.ndarray]] = defaultdict(list)
        missing = [d for d in missing_documents(connection) if d.id not in hidden]
        if sum(document.word_count for document in missing) > WORDS_WORTH_A_WARNING:
            log.warning(
                "Encoding stored text first; after `wsddb init` or an ingest, no run has to."
            )
        for word in (word for d in missing for word in encode_document(connection, d)):
            for sense in word.senses:
                self._unstored[sense].append(word.vector)
        self._senses, *self._places = vectors.gold_places(connection, self._encoder, hidden)
        inventory = snapshot.inventory
        self._is_taught = np.zeros(len(inventory.sense_count), bool)
        self._is_taught[inventory.lemma[[*self._senses, *self._unstored]]] = True
        self._uses: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        self._corrections: dict[int, Correction] = {}

    def prior(self, connection: Connection, batch: Batch) -> Features:
        return {}

    def context(self, connection: Connection, batch: Batch) -> Features:
        assert batch.vectors is not None
        added, inventory = np.zeros(batch.candidates.total), self._snapshot.inventory
        is_corrected = self._is_taught[batch.entries] & (batch.candidates.sizes > 1)
        for entry in np.unique(batch.entries[is_corrected]).tolist():
            nodes = np.flatnonzero(batch.entries == entry)
            if entry not in self._corrections:
                self._corrections[entry] = self._fit(connection, entry, batch.pos[nodes[0]])
            points, coefficients = self._corrections[entry]
            table = kernel(batch.vectors[nodes], points) @ coefficients
            layout, items = batch.candidates.select(nodes)
            senses = inventory.candidates(np.array([entry]))[1]
            added[items] = table[layout.owner, (batch.senses[items, None] == senses).argmax(axis=1)]
        return {"lessons.alike": added}

    def favour(
        self, connection: Connection, choices: Choices, scores: np.ndarray, none: np.ndarray
    ) -> None:
        """Add to the score of each reading, and of "none", by its likest lesson."""
        assert choices.vectors is not None
        owner, no_sense = choices.layout.owner, self._snapshot.inventory.no_sense
        for_readings, for_none = np.zeros(len(scores)), np.zeros(len(none))
        for entry in np.unique(choices.entries[self._is_taught[choices.entries]]).tolist():
            readings = np.flatnonzero(choices.entries == entry)
            senses, points = self._uses_of(connection, entry)
            alike = kernel(choices.vectors[owner[readings]], points)
            for_readings[readings] = (alike * (senses != no_sense[entry])).max(axis=1)
            np.maximum.at(for_none, owner[readings], (alike * (senses == no_sense[entry])).max(1))
        for_parts = choices.of_parts(choices.layout.max(for_readings))
        scores += READING_BONUS * for_readings
        none += READING_BONUS * np.maximum(for_none, for_parts)

    def _uses_of(self, connection: Connection, entry: int) -> tuple[np.ndarray, np.ndarray]:
        """The senses and vectors of a lemma's taught uses; of very many, the newest."""
        if entry not in self._uses:
            inventory, found = self._snapshot.inventory, []
            for sense in (*inventory.candidates(np.array([entry]))[1], inventory.no_sense[entry]):
                first, last = np.searchsorted(self._senses, [sense, sense + 1])
                newest = slice(max(first, last - MOST_OF_A_SENSE), last)
                places = zip(*(column[newest].tolist() for column in self._places), strict=True)
                stored = vectors.vectors_at(connection, self._encoder, list(places))
                found += [(sense, v) for v in (*stored, *self._unstored[sense][-MOST_OF_A_SENSE:])]
            senses, rows = zip(*found, strict=True)
            self._uses[entry] = np.array(senses), unit(np.array(rows, np.float32))
        return self._uses[entry]

    def _fit(self, connection: Connection, entry: int, pos: str) -> Correction:
        snapshot = self._snapshot
        layout, senses = snapshot.inventory.candidates(np.array([entry]))
        column = weight_columns(np.array(pos))
        weights = {name: each[column] for name, each in load_weights("contextual").items()}
        prior = snapshot.part(connection, PriorEvidence).features(layout, senses, np.zeros(1, bool))
        own = snapshot.part(connection, EncodedEvidence).vectors(connection, senses)
        directions = np.einsum("skw,k->sw", own, [weights[name] for name in NAMES])
        taught, points = self._uses_of(connection, entry)
        is_sense = np.isin(taught, senses)
        points, targets = points[is_sense], taught[is_sense, None] == senses
        scores = points @ directions.T + sum(weights[name] * x for name, x in prior.items())
        stiffness = STIFFNESS * shares(snapshot, layout, senses) / 100
        ridge = RIDGE * (1 + snapshot.sense_counts[senses].sum() / WELL_KNOWN)
        points = np.vstack([points, own[:, 1]])
        return Correction(points, fit_correction(points, scores, targets, stiffness, ridge))


def kernel(words: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.exp(NARROWNESS * (words @ points.T - 1))


def fit_correction(
    points: np.ndarray, scores: np.ndarray, targets: np.ndarray, stiffness: np.ndarray, ridge: float
) -> np.ndarray:
    """Kernel softmax regression on top of `scores`, by gradient descent with momentum.

    The first points are the lessons. The others are anchors, each with its `stiffness`.
    """
    alike, size = kernel(points, points), len(scores)
    rate = 1 / (ridge + (alike @ np.append(np.full(size, 0.5), stiffness)).max())
    coefficients = last = np.zeros((len(points), scores.shape[1]), np.float32)
    for step in range(STEPS):
        ahead = coefficients + step / (step + 3) * (coefficients - last)
        added = alike @ ahead
        chances = row_softmax(scores + added[:size])
        slope = np.vstack([chances - targets, stiffness[:, None] * added[size:]]) + ridge * ahead
        last, coefficients = coefficients, (ahead - rate * slope).astype(np.float32)
    return coefficients
