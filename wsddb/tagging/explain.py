"""Why a word got its sense: the evidence for each candidate, and the sentences behind it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, cycle
from typing import Any

import numpy as np

from wsddb.analysis.features import find_features
from wsddb.analysis.words import is_meant
from wsddb.arrays import Ragged
from wsddb.document import Block, Sentence
from wsddb.encoder.model import load_weights
from wsddb.errors import WsddbError
from wsddb.evidence.batch import Batch, Scores, feature_columns, weight_columns
from wsddb.evidence.counted import CountedEvidence
from wsddb.evidence.snapshot import Snapshot
from wsddb.storage import Connection, lexicons
from wsddb.storage.sentences import occurrences, sentences_by_id
from wsddb.tagging.methods import TagOptions
from wsddb.tagging.readings import Chances, choose_readings
from wsddb.tagging.tagger import Tagger, score
from wsddb.workers.schedule import Job

NONE = "none", ""
SHORTLIST = 12
"""How many of a sense's sentences, beyond those asked for, are compared feature by feature."""


@dataclass(frozen=True)
class Example:
    corpus: str
    document: str
    text: str
    start: int
    """The word's offsets into `text`."""
    end: int
    shared: tuple[str, ...]
    """The features for this sense that it shares with the word explained, the weightiest first."""


@dataclass(frozen=True)
class RankedSense:
    sense_key: str
    synset: str
    definition: str
    confidence: float
    """The softmax of the scores of the word's senses, times the chance of its reading."""
    score: float
    evidence: dict[str, float]
    """What each kind of evidence added, against the word's average sense. They sum to `score`."""
    count: int
    """How often the training data has this sense."""
    examples: tuple[Example, ...]
    written: tuple[str, ...]
    """Its lexicon's example sentences, with the word in square brackets."""


@dataclass(frozen=True)
class RivalReading:
    """A way to take a word. With an empty `pos` it is "none": a name, or an unlisted use."""

    lemma: str
    pos: str
    confidence: float


@dataclass(frozen=True)
class Arc:
    """A relation that the word takes part in. The offsets are the other word's."""

    role: str
    functor: str
    is_head: bool
    """Whether the other word is the head."""
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Explanation:
    text: str
    start: int
    end: int
    lemma: str
    pos: str
    method: str
    senses: tuple[RankedSense, ...]
    """The chosen one first."""
    arcs: tuple[Arc, ...]
    readings: tuple[RivalReading, ...]
    """The likeliest first. `senses` are those of the likeliest that has any."""
    is_withheld: bool
    """The word gets no tag, as "none" is likelier."""


def explain(
    connection: Connection, jobs: Iterable[Job], options: TagOptions, word: str | int, examples: int
) -> list[Explanation]:
    """Explain each occurrence of a word or lemma, or the word at a character offset."""
    found, snapshot = [], Snapshot.of(connection)
    for job in jobs:
        chances = choose_readings(connection, snapshot, job.blocks)
        for index, choice in enumerate(chances.choices.items):
            if choice.word.is_withheld and not choice.word.entry:  # show what it would have been
                best = choice.readings[
                    chances.readings[chances.choices.layout.span(index)].argmax()
                ]
                choice.word.lemma, choice.word.pos, choice.word.entry, choice.word.is_name = best
        batch = Tagger(connection, snapshot, options).batch(job)
        scores = score(connection, snapshot, options.method, batch)
        found += [
            _explain_node(connection, options.method, batch, scores, node, examples, chances)
            for node in np.flatnonzero(batch.entries).tolist()
            if is_meant(word, *batch.locate(node))
        ]
    if not found:
        what = f"at offset {word}" if isinstance(word, int) else f"called {word!r}"
        raise WsddbError(
            f"the text has no word {what} that gets a sense; `tag` lists those that do"
        )
    return found


def _rivals(chances: Chances, sentence: Sentence, position: int) -> Counter[tuple[str, str]]:
    """The chance of each lemma and part of speech that a word could have."""
    found: dict[tuple[str, str], Any] = defaultdict(float)
    left = 1.0
    for index, choice in enumerate(chances.choices.items):
        if choice.sentence is sentence and position in choice.positions:
            own = chances.readings[chances.choices.layout.span(index)]
            for reading, chance in zip(choice.readings, own, strict=True):
                found[reading.lemma, reading.pos] += left * chance
            if choice.positions[1:]:
                left = chances.none[index]
            else:
                found[NONE] += left * chances.none[index]
    return Counter(found)


def _explain_node(
    connection: Connection,
    method: str,
    batch: Batch,
    scores: Scores,
    node: int,
    examples: int,
    chances: Chances,
) -> Explanation:
    snapshot, span = Snapshot.of(connection), batch.candidates.span(node)
    senses, probabilities = batch.senses[span].tolist(), scores.probabilities[span]
    probabilities = probabilities * batch.certainty[node]
    written = lexicons.examples_of(connection, senses)
    parts = {kind: part[span] - part[span].mean() for kind, part in scores.parts.items()}
    described = snapshot.inventory.describe(connection, senses)
    block, sentence, position = batch.locate(node)
    weightiest = weightiest_examples(connection, sentence, position, senses, examples)
    ranked = []
    for index in np.argsort(-probabilities, kind="stable").tolist():
        sense = senses[index]
        evidence = {kind: float(part[index]) for kind, part in parts.items()}
        ranked.append(
            RankedSense(
                described[sense].key,
                described[sense].synset,
                described[sense].definition,
                float(probabilities[index]),
                sum(evidence.values()),
                evidence,
                int(snapshot.sense_counts[sense]),
                weightiest[index],
                tuple(written[sense][:examples]),
            )
        )
    word = sentence.words[position]
    end, text, _ = block.extent(sentence, position)
    arcs = _arcs(block, sentence, position)
    rivals = [] if word.taught else _rivals(chances, sentence, position).most_common()
    own = NONE if word.is_withheld else (word.lemma, word.pos)
    readings = tuple(RivalReading(*name, float(chance)) for name, chance in rivals or [(own, 1)])
    place = text, word.start, end, word.lemma, word.pos
    return Explanation(*place, method, tuple(ranked), arcs, readings, bool(word.is_withheld))


def _arcs(block: Block, sentence: Sentence, position: int) -> tuple[Arc, ...]:
    arcs = []
    for head, modifier, role, functor, _phrases in sentence.relations:
        if position in (head, modifier):
            other = head if position == modifier else modifier
            end, text, _ = block.extent(sentence, other)
            arcs.append(Arc(role, functor, other == head, text, sentence.words[other].start, end))
    return tuple(arcs)


def weightiest_examples(
    connection: Connection, sentence: Sentence, position: int, senses: list[int], limit: int
) -> list[tuple[Example, ...]]:
    """For each of a word's candidate senses, the sentences whose shared features weigh most."""
    snapshot = Snapshot.of(connection)
    lemmas = {w.lemma for w in sentence.words if w.pos} - {sentence.words[position].lemma}
    found = []
    feature_weights = _feature_weights(connection, sentence, position, np.array(senses))
    for sense, weights in zip(senses, feature_weights, strict=True):
        is_wanted = limit and snapshot.sense_counts[sense]
        places = occurrences(connection, sense, lemmas, limit + SHORTLIST) if is_wanted else []
        stored = sentences_by_id(connection, [p.sentence_id for p in places])
        examples = []
        for place in places:
            (features,) = find_features(stored[place.sentence_id], [place.position])
            shared = sorted(set(chain(*features)) & set(weights), key=lambda c: (-weights[c], c))
            word = stored[place.sentence_id].words[place.position]
            span = word.start - place.start, word.end - place.start
            examples.append(Example(place.corpus, place.document, place.text, *span, tuple(shared)))
        examples.sort(key=lambda example: -sum(weights[feature] for feature in example.shared))
        found.append(tuple(examples[:limit]))
    return found


def _feature_weights(
    connection: Connection, sentence: Sentence, position: int, senses: np.ndarray
) -> list[Counter[str]]:
    """For each candidate sense, the features that speak for it and by how much."""
    (features,) = find_features(sentence, [position])
    snapshot, weights = Snapshot.of(connection), load_weights("relational")
    column = weight_columns(np.array(sentence.words[position].pos))
    totals: list[Counter[str]] = [Counter() for _ in senses]
    with snapshot.lock:
        counted = snapshot.part(connection, CountedEvidence)
        words = Ragged([len(senses)])
        weighed = list(counted.weigh(connection, feature_columns([features]), words, senses))
    for name, candidates, terms in weighed:
        listed = cycle(getattr(features, name.split(".")[1]))
        for candidate, term, feature in zip(candidates, terms, listed, strict=False):
            totals[candidate][feature] += term * weights[name][column]
    return [+total for total in totals]
