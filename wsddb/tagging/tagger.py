"""From analysed blocks to their tags: make a batch, score it, and take each word's best sense."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import pairwise

import numpy as np

from wsddb.analysis.words import normalise
from wsddb.document import Alternative, Block, Document, Tag
from wsddb.errors import DatabaseError
from wsddb.evidence.batch import Batch, Scores
from wsddb.evidence.snapshot import Snapshot
from wsddb.formats import html_fragment
from wsddb.storage import Connection, Store, revision
from wsddb.tagging import weighted
from wsddb.tagging.methods import METHODS, TagOptions
from wsddb.tagging.stetina import Stetina
from wsddb.workers.local import Processes
from wsddb.workers.schedule import Job, in_order

JOBS_AHEAD = 24
"""Enough to go on with while a scoring process starts and fills its caches."""


class Tags(list[Tag]):
    """The tagged words of one text, in order."""

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        texts = []
        for block in blocks:
            self += block.tags
            texts.append(block.text)
        self.text = "".join(texts)
        """What the offsets index. Tokens are joined with spaces."""

    def _repr_html_(self) -> str:
        return html_fragment([Block(Document(""), 0, self.text, tags=self)])


def score(connection: Connection, snapshot: Snapshot, method: str, batch: Batch) -> Scores:
    rule = METHODS[method].rule
    if not batch.candidates.total:
        return Scores(np.zeros(0), {})
    if rule == "none":  # the lexicon's order: each sense is half as likely as the one before
        scores = np.log(0.5) * batch.candidates.rank
        return Scores(batch.candidates.softmax(scores), {"prior": scores})
    with snapshot.lock:
        if rule == "weights":
            return weighted.score(connection, snapshot, method, batch)
        return snapshot.part(connection, Stetina).score(connection, batch)


class Tagger:
    def __init__(self, connection: Connection, snapshot: Snapshot, options: TagOptions) -> None:
        self._connection, self._snapshot, self._options = connection, snapshot, options
        only = options.only
        self._only = {normalise(word) for word in ([only] if isinstance(only, str) else only)}

    def tag(self, jobs: Iterable[Job], location: str = "") -> Generator[Block, None, None]:
        """Given the database's `location`, another process scores if a core is spare."""
        document: Document | None = None
        sentences = 0
        with ExitStack() as processes:
            started = self._start(jobs, location, processes)
            for blocks, batch, probabilities in in_order(started, lambda: JOBS_AHEAD):
                for block in blocks:
                    if block.document != document or block.start == 0:
                        document, sentences = block.document, 0
                    block.first_sentence, block.tags = sentences, []
                    sentences += len(block.sentences)
                if probabilities is None:
                    method = self._options.method
                    probabilities = score(self._connection, self._snapshot, method, batch)[0]
                self._add_tags(batch, probabilities)
                yield from blocks

    def _start(
        self, jobs: Iterable[Job], location: str, processes: ExitStack
    ) -> Iterator[tuple[Callable[[], tuple[list[Block], Batch, np.ndarray | None]], bool]]:
        """For each job: what finishes it, and whether to do so before the next is asked for."""
        options, other = self._options, None
        for job in jobs:
            if not other and location and job.has_spare_core and options.needs_features:
                make = partial(ScoringProcess, location, self._snapshot.revision, options.method)
                other = processes.enter_context(closing(Processes(make, 1)))
            batch = Batch(job.blocks, self._snapshot, options.needs_features)
            answer = other.submit(job.blocks[0].document.name, batch) if other else lambda: None
            finish = partial(lambda *done: (*done[:2], done[2]()), job.blocks, batch, answer)
            yield finish, job.is_urgent or not other

    def _add_tags(self, batch: Batch, probabilities: np.ndarray) -> None:
        candidates, top, least = batch.candidates, self._options.top, self._options.min_confidence
        listed = np.lexsort((-probabilities, candidates.owner))[candidates.rank < top]
        senses, confidences = batch.senses[listed].tolist(), probabilities[listed].round(4).tolist()
        spans = pairwise([0, *np.cumsum(np.minimum(candidates.sizes, top)).tolist()])
        described = self._snapshot.inventory.describe(self._connection, filter(None, senses))
        alternatives: tuple[Alternative, ...] = ()
        for block, number, positions in batch.sentences:
            for position, (best, last) in zip(positions, spans, strict=False):
                if not senses[best] or confidences[best] < least:
                    continue
                if top > 1:
                    alternatives = tuple(
                        Alternative(s.key, s.synset, s.offset, s.definition, confidences[i])
                        for i in range(best, last)
                        for s in [described[senses[i]]]
                    )
                key, lemma, pos, synset, offset, definition = described[senses[best]]
                end, text, parts = block.extent(block.sentences[number], position)
                if self._only and self._only.isdisjoint([lemma, normalise(text)]):
                    continue
                place = block.document.name, block.first_sentence + number, parts[0][0], end, text
                sense = lemma, pos, key, synset, offset, definition, confidences[best]
                block.tags.append(Tag(*place, *sense, parts, position, alternatives))


class ScoringProcess:
    """Scores batches in another process, with a connection of its own for as long as it lives.

    SQLite cannot share a snapshot, so it declines its work unless it finds the run's revision.
    """

    def __init__(self, location: str, wanted_revision: int, method: str) -> None:
        self._score: Callable[[Batch], Scores] | None = None
        self._reading = ExitStack()
        with suppress(DatabaseError):  # as when the server allows no more connections
            connection = self._reading.enter_context(Store(location).read())
            if revision(connection) == wanted_revision:
                self._score = partial(score, connection, Snapshot(connection), method)

    def __call__(self, batch: Batch) -> np.ndarray | None:
        return self._score(batch).probabilities if self._score else None
