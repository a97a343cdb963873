"""Choose each word's reading: its lemma, its part of speech, its extent, or no sense at all."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wsddb.analysis.multiwords import find_parts
from wsddb.analysis.relations import find_relations, follow_reading
from wsddb.analysis.vocabulary import PARTS_OF_SPEECH
from wsddb.analysis.words import normalise
from wsddb.document import Block, Reading, Sentence, Word
from wsddb.encoder.model import load_weights
from wsddb.evidence import readings
from wsddb.evidence.lessons import TaughtSentences, TaughtVectors
from wsddb.evidence.readings import Choice, Choices, ReadingEvidence
from wsddb.evidence.snapshot import Snapshot
from wsddb.storage import Connection
from wsddb.storage.lexicons import NO_SENSE

TAGS = {"n": ("NN", "NNS"), "v": ("VB", "VBD"), "a": ("JJ", "JJR"), "r": ("RB", "RBR")}
"""For a word that overrules the parser: its tag when bare, and when inflected."""
VERB_TAGS = {"s": "VBZ", "g": "VBG"}
UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


class Chances(NamedTuple):
    choices: Choices
    readings: np.ndarray
    none: np.ndarray
    """For a multiword: that its tokens are words by themselves."""


def weights_name(with_encoder: bool) -> str:
    return "readings with the encoder" if with_encoder else "readings"


def choose_readings(connection: Connection, snapshot: Snapshot, blocks: Sequence[Block]) -> Chances:
    """Give each word its likeliest reading and the chance of it, and mend its relations."""
    choices = Choices(blocks)
    chances = Chances(choices, np.zeros(0), np.zeros(0))
    changed: dict[int, Sentence] = {}
    with snapshot.lock:
        if choices.items:
            weights = load_weights(weights_name(choices.vectors is not None))
            scores, none = weigh(choices, readings.gather(connection, snapshot, choices), weights)
            if choices.vectors is not None:
                snapshot.part(connection, TaughtVectors).favour(connection, choices, scores, none)
            chances = normalise_scores(choices, scores, none)
            changed = _take_best(chances)
        lessons = snapshot.part(connection, TaughtSentences)
    for block in blocks:
        for sentence, position, sense in lessons.find(block):
            _take_taught(connection, snapshot, sentence, position, sense)
            changed[id(sentence)] = sentence
    for sentence in changed.values():
        sentence.relations = find_relations(sentence.words)
    return chances


def weigh(
    choices: Choices, evidence: ReadingEvidence, weights: dict[str, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The scores of the readings and of "none". A feature has a weight for tokens and one for
    multiwords."""
    kind = choices.is_multiword.astype(np.int64)
    kinds = choices.layout.spread(kind)
    scores = np.sum([weights[n][kinds] * x for n, x in evidence.readings.items()], axis=0)
    none = np.sum([weights[f"none: {n}"][kind] * x for n, x in evidence.none.items()], axis=0)
    if choices.vectors is not None:
        # A word's vector also tells its part of speech, and whether it is a name.
        probes = np.array([weights[f"probe: {name}"] for name in (*PARTS_OF_SPEECH, "none")])
        probed = np.einsum("ij,kj->ik", choices.vectors, probes.astype(np.float32))
        probed[choices.is_multiword] = 0
        scores, none = scores + probed[choices.layout.owner, choices.pos], none + probed[:, -1]
    return scores, none


def normalise_scores(choices: Choices, scores: np.ndarray, none: np.ndarray) -> Chances:
    total = np.logaddexp(choices.layout.log_sum_exp(scores), none)
    return Chances(choices, np.exp(scores - choices.layout.spread(total)), np.exp(none - total))


def _take_best(chances: Chances) -> dict[int, Sentence]:
    """Gives the sentences whose relations must be found again, by their ids."""
    choices, layout = chances.choices, chances.choices.layout
    # A lemma as a name and as a common word are two readings, with senses in common.
    _, same = np.unique(layout.owner << 32 | choices.entries, return_inverse=True)
    of_entry = np.bincount(same, chances.readings)[same]
    best = layout.argmax(of_entry + 1e-3 * chances.readings)
    changed: dict[int, Sentence] = {}
    joined: set[int] = set()
    for choice, index, chance, none in zip(
        choices.items, best.tolist(), of_entry[best].tolist(), chances.none.tolist(), strict=True
    ):
        sentence, word, reading = choice.sentence, choice.word, choices.readings[index]
        if len(choice.positions) > 1:
            if chance > none:
                word.certainty = chance
                joined.update(id(sentence.words[part]) for part in choice.positions)
            else:
                _split(choice, none)
                changed[id(sentence)] = sentence
        elif id(word) not in joined:
            word.certainty *= chance
            word.is_withheld = none > chance
            if not word.is_withheld and (word.entry, word.is_name) != reading[2:]:
                _take(sentence, choice.positions[0], reading)
                changed[id(sentence)] = sentence
    return changed


def _split(multiword: Choice, chance: float) -> None:
    for word in (multiword.sentence.words[part] for part in multiword.positions):
        own = word.readings[0] if word.readings else Reading(normalise(word.text), "", 0, False)
        word.lemma, word.pos, word.entry, word.is_name = own
        word.parts, word.certainty = (), chance


def _take(sentence: Sentence, position: int, reading: Reading) -> None:
    word = sentence.words[position]
    if reading.pos != word.pos and not word.parts:
        follow_reading(sentence.words, position, reading.pos)
        word.tag, word.upos = _tag(word, reading), UPOS[reading.pos]
    word.lemma, word.pos, word.entry, word.is_name = reading


def _tag(word: Word, reading: Reading) -> str:
    form = normalise(word.text)
    bare, inflected = TAGS[reading.pos]
    if form == reading.lemma:
        return bare
    return VERB_TAGS.get(form[-1], inflected) if reading.pos == "v" else inflected


def _take_taught(
    connection: Connection, snapshot: Snapshot, sentence: Sentence, position: int, sense: int
) -> None:
    inventory, words = snapshot.inventory, sentence.words
    word, entry = words[position], int(inventory.lemma[sense])
    if word.id and word.entry != entry:
        return  # the input says what this instance is
    taught = inventory.describe(connection, [sense])[sense]
    if word.entry != entry:
        parts = find_parts(words, position, taught.lemma)
        for other in words:
            if not {position, *parts}.isdisjoint(other.parts):
                _split(Choice(sentence, other.parts, ()), other.certainty)
        for part in parts[1:]:
            words[part].pos, words[part].entry = "", 0
        word.parts = parts
    _take(sentence, position, Reading(taught.lemma, taught.pos, entry, False))
    word.taught, word.certainty = sense, 1.0
    word.is_withheld = inventory.lexicon[sense] == NO_SENSE
