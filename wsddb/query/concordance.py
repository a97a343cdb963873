"""Concordances: a word's uses in their sentences, in some order, a page at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wsddb.errors import WsddbError
from wsddb.formats.text import storable
from wsddb.lexicons.examples import example_vectors, mark
from wsddb.lexicons.inventory import load_vocabulary
from wsddb.progress import Progress
from wsddb.query import SORTS
from wsddb.query.recent import remembered
from wsddb.query.scope import Target, multiwords
from wsddb.query.vectors import ready_encoder, sample, use_vectors
from wsddb.storage import Connection, uses
from wsddb.storage.documents import Place
from wsddb.storage.uses import Scope

COLUMNS = ("document", "start", "left", "text", "right", "sense_key", "confidence", "corpus")

NEIGHBOURS, REFERENCE_USES = 5, 400
"""A use is unusual as far as it is unlike its few nearest among a sample of the others."""
USES_AT_ONCE = 10_000


@dataclass(frozen=True, slots=True)
class Line:
    """One use. `left + text + right` is its whole sentence, as written."""

    document: str
    start: int
    """The offset of `text` in the document."""
    left: str
    text: str
    right: str
    sense_key: str | None
    confidence: float | None
    """Only a saved tag has one."""
    corpus: str
    pos: str
    score: float | None = None
    """How unusual, how like the given sentence, or how typical of its cluster it is."""
    cluster: int | None = None
    metadata: dict[str, str] = field(default_factory=dict, hash=False)


class Concordance(list[Line]):
    """One page of lines, or all of them."""

    def __init__(
        self, lines: Iterable[Line], target: Target, total: int, multiwords: dict[str, int]
    ) -> None:
        super().__init__(lines)
        self.lemma, self.other_lemmas = target.scope.lemma, target.other_lemmas
        self.total = total
        """The number of lines on all pages."""
        self.multiwords = multiwords
        """Those that hold the word, with their numbers of uses. They have lines of their own."""

    def as_rows(self, *more: str) -> tuple[list[str], Iterator[list[Any]]]:
        """Column names and rows: the usual fields, `more` of them, and then the metadata."""
        own = [*COLUMNS, *more]
        fields = sorted({name for line in self for name in line.metadata})
        # A reader of this table must not take the user's "Text" or "start" for its own.
        taken = {name.replace("_", "") for name in own}
        names = [
            f"metadata_{name}" if "".join(filter(str.isalnum, name.lower())) in taken else name
            for name in fields
        ]
        rows = (
            [*(getattr(line, name) for name in own), *map(line.metadata.get, fields)]
            for line in self
        )
        return own + names, rows


@dataclass(frozen=True)
class Page:
    limit: int | None = None
    offset: int = 0

    def __post_init__(self) -> None:
        if not all(isinstance(n, int) and 0 <= n < 10**9 for n in (self.limit or 0, self.offset)):
            raise WsddbError("limit and offset must be whole numbers from 0 to a billion")

    @property
    def slice(self) -> slice:
        return slice(self.offset, None if self.limit is None else self.offset + self.limit)


def concordance(
    connection: Connection,
    target: Target,
    sort: str | None,
    like: str | None,
    page: Page,
    progress: Progress,
) -> Concordance:
    scope = target.scope
    if sort and sort not in SORTS:
        raise WsddbError(f"cannot sort by {sort!r}; choose from {', '.join(SORTS)}")
    if sort and like is not None:
        raise WsddbError(
            "a sentence to be like is an order of its own; give it or a sort, not both"
        )
    scores: Sequence[float] = ()
    if like is None and sort in (None, "", "confidence"):
        find = uses.least_certain if sort else uses.places
        places = find(connection, scope, page.limit, page.offset)
    else:
        every, scores = remembered(
            connection, (scope, sort, like), lambda: _rank(connection, scope, sort, like, progress)
        )
        places, scores = every[page.slice], scores[page.slice]
    lines = read_lines(connection, scope, places, scores)
    return Concordance(lines, target, target.total, multiwords(connection, scope))


def read_lines(
    connection: Connection,
    scope: Scope,
    places: Sequence[Place],
    scores: Iterable[float] = (),
    clusters: Iterable[int] = (),
) -> Iterator[Line]:
    found = uses.at(connection, scope, places)
    metadata = uses.metadata(connection, {use.document_id for use in found.values()})
    rounded, numbers = (round(score, 4) for score in scores), iter(clusters)
    for use in map(found.__getitem__, places):
        start, end = use.start - use.sentence_start, use.end - use.sentence_start
        parts = use.sentence[:start], use.sentence[start:end], use.sentence[end:]
        yield Line(
            *(use.document, use.start, *parts, use.sense_key, use.confidence, use.corpus, use.pos),
            next(rounded, None),
            next(numbers, None),
            dict(metadata[use.document_id]),
        )


def _rank(
    connection: Connection, scope: Scope, sort: str | None, like: str | None, progress: Progress
) -> tuple[list[Place], list[float]]:
    if sort in ("left", "right"):
        # Sorted here, as the two databases differ in what they know of letter case.
        step = -1 if sort == "left" else 1
        keyed = sorted(
            (" ".join(context.casefold().split()[::step]), sentence, position)
            for sentence, position, context in uses.contexts(connection, scope, sort)
        )
        return [(sentence, position) for _, sentence, position in keyed], []
    model = None if like is None else _vector_in(connection, like, scope, progress)
    places, vectors = use_vectors(connection, scope, progress)
    if not places:
        return [], []
    scores = unusualness(vectors) if model is None else vectors @ model
    order = np.argsort(-scores.round(5), kind="stable")
    return [places[index] for index in order.tolist()], scores[order].tolist()


def _vector_in(connection: Connection, text: str, scope: Scope, progress: Progress) -> np.ndarray:
    marked = mark(storable(text), scope.lemma, scope.pos or "v", load_vocabulary(connection))
    if not marked:
        raise WsddbError(f"the sentence to be like must hold a form of {scope.lemma!r}")
    ready_encoder(progress)
    return example_vectors([marked])[0]


def unusualness(vectors: np.ndarray) -> np.ndarray:
    """One less the mean cosine with the nearest others. The mean of all would hide a rare use
    that lies between two common senses."""
    chosen = sample(len(vectors), REFERENCE_USES)
    nearest = min(NEIGHBOURS, len(chosen) // 2)
    if not nearest:
        return np.zeros(len(vectors))
    scores, reference = [], vectors[chosen].T
    for first in range(0, len(vectors), USES_AT_ONCE):
        cosines = vectors[first : first + USES_AT_ONCE] @ reference
        own = np.flatnonzero((first <= chosen) & (chosen < first + USES_AT_ONCE))
        cosines[chosen[own] - first, own] = -1  # no use is its own neighbour
        scores.append(1 - np.partition(cosines, -nearest)[:, -nearest:].mean(axis=1))
    return np.concatenate(scores)
