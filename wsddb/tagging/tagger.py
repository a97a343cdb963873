"""From analysed blocks to their tags: make a batch, score it, and take each word's best sense."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import pairwise

import numpy as np

from wsddb.analysis.words import normalise
from wsddb.arrays import Ragged, safe_log
from wsddb.document import Alternative, Block, Document, Tag
from wsddb.errors import DatabaseError
from wsddb.evidence.batch import Batch, Scores
from wsddb.evidence.snapshot import Snapshot
from wsddb.formats import html_fragment
from wsddb.lexicons.inventory import plain_name
from wsddb.storage import Connection, Store, lexicons, revision
from wsddb.storage.lexicons import WORDNET_NAME, Sense
from wsddb.tagging import weighted
from wsddb.tagging.methods import METHODS, TagOptions
from wsddb.tagging.readings import choose_readings
from wsddb.tagging.stetina import Stetina
from wsddb.workers.local import Processes
from wsddb.workers.schedule import Job, in_order

JOBS_AHEAD = 24
"""Enough to go on with while a scoring process starts and fills its caches."""

TAUGHT_MARGIN = 10
"""How far a lesson puts its sense's score above the others, in its own sentence."""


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
    """By any method, a taught sentence gets the taught answer."""
    probabilities, parts = _score(connection, snapshot, method, batch)
    is_taught = (batch.senses == batch.candidates.spread(batch.taught)) & (batch.senses > 0)
    if not is_taught.any():
        return Scores(probabilities, parts)
    added = np.where(is_taught, TAUGHT_MARGIN - safe_log(probabilities), 0)
    probabilities = batch.candidates.softmax(safe_log(probabilities) + added)
    return Scores(probabilities, parts | {"lessons": parts.get("lessons", 0) + added})


def _score(connection: Connection, snapshot: Snapshot, method: str, batch: Batch) -> Scores:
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
        self._only = set(map(normalise, options.only))
        self._wanted = snapshot.inventory.members(connection, options.lexicons or [WORDNET_NAME])

    def batch(self, job: Job) -> Batch:
        return Batch(job.blocks, self._snapshot, self._options.needs_features, self._wanted)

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
            choose_readings(self._connection, self._snapshot, job.blocks)
            batch = self.batch(job)
            answer = other.submit(job.blocks[0].document.name, batch) if other else lambda: None
            finish = partial(lambda *done: (*done[:2], done[2]()), job.blocks, batch, answer)
            yield finish, job.is_urgent or not other

    def _add_tags(self, batch: Batch, probabilities: np.ndarray) -> None:
        listed, confidences, spans = self._rank(batch, probabilities)
        described, least = self._describe(listed), self._options.min_confidence
        alternatives: tuple[Alternative, ...] = ()
        for block, number, positions in batch.sentences:
            for position, (best, last) in zip(positions, spans, strict=False):
                if best == last or confidences[best] < least:
                    continue
                if self._options.top > 1:
                    alternatives = tuple(
                        Alternative(s.key, s.synset, s.offset, s.definition, confidences[i])
                        for i in range(best, last)
                        for s in [described[listed[i]]]
                    )
                key, lemma, pos, synset, offset, definition, *more = described[listed[best]]
                end, text, parts = block.extent(block.sentences[number], position)
                if self._only and self._only.isdisjoint([lemma, normalise(text)]):
                    continue
                place = block.document.name, block.first_sentence + number, parts[0][0], end, text
                sense = lemma, pos, key, synset, offset, definition, confidences[best]
                block.tags.append(Tag(*place, *sense, parts, position, alternatives, *more))  # type: ignore[arg-type]

    def _rank(
        self, batch: Batch, probabilities: np.ndarray
    ) -> tuple[list[int], list[float], Iterator[tuple[int, int]]]:
        """The senses to list, the best first; their confidences; and each node's span of them."""
        candidates, options = batch.candidates, self._options
        probabilities = probabilities * candidates.spread(batch.certainty)
        order = np.lexsort((-probabilities, candidates.owner))
        is_listed = (batch.senses > 0) & ~candidates.spread(batch.is_withheld)
        if options.coarse:
            groups = candidates.owner << 32 | self._snapshot.inventory.group[batch.senses]
            _, first, group_of = np.unique(groups[order], return_index=True, return_inverse=True)
            totals = np.bincount(group_of, probabilities[order])
            probabilities = np.full(candidates.total, -1.0)
            probabilities[order[first]] = totals  # a group's best sense stands for it
            order = np.lexsort((-probabilities, candidates.owner))
            is_listed &= probabilities >= 0
        if options.lexicons:
            is_wanted = self._wanted[batch.senses] | candidates.spread(batch.is_instance)
            is_listed &= is_wanted & candidates.spread(is_wanted[order[candidates.starts]])
        kept = Ragged(candidates.sum(is_listed))
        listed = order[is_listed[order]][kept.rank < options.top]
        bounds = [0, *np.cumsum(np.minimum(kept.sizes, options.top)).tolist()]
        return (
            batch.senses[listed].tolist(),
            probabilities[listed].round(4).tolist(),
            pairwise(bounds),
        )

    def _describe(self, senses: list[int]) -> dict[int, Sense]:
        """A sense that is given for being in another wordnet has that one's ids."""
        inventory, names = self._snapshot.inventory, list(map(plain_name, self._options.lexicons))
        described = inventory.describe(self._connection, senses)
        renamed: dict[int, Sense] = {}
        for name in reversed(names):
            some = [
                s
                for s in set(senses)
                if described[s].lexicon == name or described[s].lexicon not in names
            ]
            for id_, key, synset in lexicons.keys_in(
                self._connection, inventory.lexicons[name], some
            ):
                renamed[id_] = described[id_]._replace(key=key, synset=synset, lexicon=name)
        return described | renamed if renamed else described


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
