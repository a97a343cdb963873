"""Why a word got its sense: the evidence for each candidate, and the sentences behind it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from wsddb.analysis.words import normalise
from wsddb.document import Block
from wsddb.errors import WsddbError
from wsddb.evidence.batch import Batch
from wsddb.tagging.examples import Example, weightiest_examples
from wsddb.tagging.method import Scores
from wsddb.tagging.tagger import Tagger, extent
from wsddb.workers import Prepared


@dataclass(frozen=True)
class RankedSense:
    sense_key: str
    synset: str
    definition: str
    confidence: float
    """The softmax of the scores of the word's senses."""
    score: float
    evidence: dict[str, float]
    """What each kind of evidence added, against the word's average sense. They sum to `score`."""
    count: int
    """How often the training data has this sense."""
    examples: tuple[Example, ...]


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


def explain(
    tagger: Tagger, jobs: Iterable[list[Prepared]], word: str | int, examples: int
) -> list[Explanation]:
    """Explain each occurrence of a word or lemma, or the word at a character offset."""
    found = []
    for job in jobs:
        batch, scores = tagger.score(job)
        nodes = (n for n in np.flatnonzero(batch.entries).tolist() if _is_meant(batch, n, word))
        found += [_explain_node(tagger, batch, scores, node, examples) for node in nodes]
    if not found:
        what = f"at offset {word}" if isinstance(word, int) else f"called {word!r}"
        raise WsddbError(
            f"the text has no word {what} that gets a sense; `tag` lists those that do"
        )
    return found


def _is_meant(batch: Batch, node: int, wanted: str | int) -> bool:
    block, sentence, position = batch.locate(node)
    word = sentence.words[position]
    parts = [sentence.words[part] for part in word.parts] or [word]
    if isinstance(wanted, int):
        return any(part.start <= wanted < part.end for part in parts)
    spellings = chain([word.lemma, " ".join(part.text for part in parts)], (p.text for p in parts))
    return normalise(wanted) in map(normalise, [*spellings, extent(block, sentence, position)[1]])


def _explain_node(
    tagger: Tagger, batch: Batch, scores: Scores, node: int, examples: int
) -> Explanation:
    span = batch.candidates.span(node)
    senses, probabilities = batch.senses[span].tolist(), scores.probabilities[span]
    parts = {kind: part[span] - part[span].mean() for kind, part in scores.parts.items()}
    described = tagger.knowledge.inventory.describe(tagger.connection, senses)
    weightiest = weightiest_examples(tagger, batch, node, examples)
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
                int(tagger.knowledge.sense_counts[sense]),
                weightiest[index],
            )
        )
    block, sentence, position = batch.locate(node)
    word = sentence.words[position]
    end, text, _ = extent(block, sentence, position)
    arcs = _arcs(block, batch, node)
    method = tagger.options.method
    return Explanation(text, word.start, end, word.lemma, word.pos, method, tuple(ranked), arcs)


def _arcs(block: Block, batch: Batch, node: int) -> tuple[Arc, ...]:
    _, sentence, position = batch.locate(node)
    arcs = []
    for head, modifier, role, functor, _phrases in sentence.relations:
        if position in (head, modifier):
            other = head if position == modifier else modifier
            end, text, _ = extent(block, sentence, other)
            arcs.append(Arc(role, functor, other == head, text, sentence.words[other].start, end))
    return tuple(arcs)
