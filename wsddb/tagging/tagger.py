"""Run a method over analysed blocks and turn its scores into tags."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from wsddb.analysis.words import normalise
from wsddb.document import Alternative, Block, Document, Sentence, Tag, TaggedBlock
from wsddb.evidence.batch import Batch
from wsddb.evidence.knowledge import Knowledge
from wsddb.methods import TagOptions
from wsddb.storage import Connection
from wsddb.storage.wordnet import Sense
from wsddb.tagging.contextual import Contextual
from wsddb.tagging.method import FirstSense, Method, Scores
from wsddb.tagging.relational import Relational
from wsddb.tagging.stetina import Stetina
from wsddb.wordnet.inventory import Inventory
from wsddb.workers import Prepared

METHODS: dict[str, Callable[[Connection, Knowledge], Method]] = {
    "first-sense": FirstSense,
    "stetina": Stetina,
    "relational": Relational,
    "contextual": Contextual,
}


class Tagger:
    """Tags against the one state of the database that its connection sees."""

    def __init__(self, connection: Connection, knowledge: Knowledge, options: TagOptions) -> None:
        self.connection, self.knowledge, self.options = connection, knowledge, options
        only = [options.only] if isinstance(options.only, str) else options.only
        self._only = {normalise(word) for word in only}

    def score(self, job: list[Prepared]) -> tuple[Batch, Scores]:
        batch = batch_of(job, self.knowledge.inventory)
        if not batch.words:
            return batch, Scores(np.zeros(0), {})
        with self.knowledge.lock:
            method = self.knowledge.part(self.connection, METHODS[self.options.method])
            return batch, method.score(self.connection, batch)

    def tag(self, jobs: Iterable[list[Prepared]]) -> Iterator[TaggedBlock]:
        document: Document | None = None
        sentences = 0
        for job in jobs:
            tagged = []
            for block, _ in job:
                if block.document != document or block.start == 0:
                    document, sentences = block.document, 0
                tagged.append(TaggedBlock(block, sentences, []))
                sentences += len(block.sentences)
            self._add_tags(tagged, *self.score(job))
            yield from tagged

    def _add_tags(self, tagged: list[TaggedBlock], batch: Batch, scores: Scores) -> None:
        candidates, top = batch.candidates, self.options.top
        order = np.lexsort((-scores.probabilities, candidates.owner))
        listed = order[candidates.rank < top]
        senses = batch.senses[listed].tolist()
        confidences = scores.probabilities[listed].round(4).tolist()
        bounds = [0, *np.cumsum(np.minimum(candidates.sizes, top)).tolist()]
        described = self.knowledge.inventory.describe(self.connection, filter(None, senses))
        for sentence, block_index, number, nodes, positions in batch.sentences:
            block, first_sentence, tags = tagged[block_index]
            for node, position in zip(nodes, positions, strict=True):
                best = bounds[node]
                if not senses[best] or confidences[best] < self.options.min_confidence:
                    continue
                ranked = range(best, bounds[node + 1]) if top > 1 else ()
                tag = _tag(
                    block,
                    first_sentence + number,
                    sentence,
                    position,
                    described[senses[best]],
                    confidences[best],
                    tuple(_alternative(described, senses[i], confidences[i]) for i in ranked),
                )
                if not self._only or {tag.lemma, normalise(tag.text)} & self._only:
                    tags.append(tag)


def batch_of(job: list[Prepared], inventory: Inventory) -> Batch:
    vectors = [prepared.vectors for prepared in job if prepared.vectors is not None]
    blocks = [prepared.block for prepared in job]
    return Batch(blocks, inventory, np.vstack(vectors) if vectors else None)


def _alternative(described: Mapping[int, Sense], sense: int, confidence: float) -> Alternative:
    key, _lemma, _pos, synset, offset, definition = described[sense]
    return Alternative(key, synset, offset, definition, confidence)


def _tag(
    block: Block,
    number: int,
    sentence: Sentence,
    position: int,
    sense: Sense,
    confidence: float,
    alternatives: tuple[Alternative, ...],
) -> Tag:
    end, text, spans = extent(block, sentence, position)
    return Tag(
        block.document.name,
        number,
        spans[0][0],
        end,
        text,
        sense.lemma,
        sense.pos,
        sense.key,
        sense.synset,
        sense.offset,
        sense.definition,
        confidence,
        spans,
        position,
        alternatives,
    )


def extent(
    block: Block, sentence: Sentence, position: int
) -> tuple[int, str, tuple[tuple[int, int], ...]]:
    """A word's end, text and spans. A split multiword's end and text are its first part's."""
    word = sentence.words[position]
    if not word.parts:
        return word.end, word.text, ((word.start, word.end),)
    spans = tuple((sentence.words[part].start, sentence.words[part].end) for part in word.parts)
    is_split = word.parts[-1] - position >= len(word.parts)
    end = word.end if is_split else spans[-1][1]
    return end, block.slice(word.start, end), spans
