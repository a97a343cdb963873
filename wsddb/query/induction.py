"""Word sense induction: cluster the vectors of a word's uses, and describe each cluster."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsddb.analysis.vocabulary import PARTS_OF_SPEECH
from wsddb.analysis.words import PLAIN_VERBS
from wsddb.encoder.encoding import unit
from wsddb.errors import WsddbError
from wsddb.lexicons.editing import add_lexicon, lexicon_name
from wsddb.lexicons.examples import sense_vectors
from wsddb.lexicons.inventory import load_vocabulary
from wsddb.lexicons.reading import LONGEST_TEXT, read_rows
from wsddb.lexicons.written import MODERN
from wsddb.progress import Progress
from wsddb.query import MOST_CLUSTERS
from wsddb.query.concordance import Concordance, Line, Page, read_lines
from wsddb.query.keyness import log_likelihood
from wsddb.query.recent import remembered
from wsddb.query.scope import Target, multiwords
from wsddb.query.vectors import ready_encoder, sample, use_vectors
from wsddb.storage import Connection, lexicons, uses
from wsddb.storage.documents import Place
from wsddb.storage.uses import Scope
from wsddb.storage.vectors import WORD_TYPE

WARD_USES = 2000
"""Ward's method takes time and memory by the square, so a sample gives the first centroids."""
CHANCE_GAIN, GAIN_PER_USE = 0.7, 0.005
"""A split must lower the sum of squares by what chance would, and by so much for each use."""
REFINEMENTS = 10
FITS = 0.72
"""The cosine with a cluster's centroid from which a known sense is taken to cover it."""
TAGS_WORTH = 0.1
"""Among senses that fit, what it adds to one's cosine if all typical lines are tagged with it."""

WINDOW, COLLOCATES, COLLOCATE_USES = 5, 10, 5000
TYPICAL_LINES = 20


class Collocate(NamedTuple):
    lemma: str
    uses: int
    """How many of the cluster's uses have it nearby."""


@dataclass(frozen=True)
class Cluster:
    number: int
    """From 1, the largest first."""
    lemma: str
    pos: str
    """That of most of its typical lines."""
    size: int
    share: float
    collocates: tuple[Collocate, ...]
    typical: tuple[Line, ...]
    """Different sentences, the nearest to the centroid first."""
    sense_key: str | None
    """The nearest known sense, unless the word has none in that part of speech."""
    definition: str | None
    similarity: float | None
    is_new: bool
    """No known sense fits."""


class Induction(list[Cluster]):
    """A word's clusters."""

    def __init__(self, clusters: Iterable[Cluster], lines: Concordance) -> None:
        super().__init__(clusters)
        self.lemma, self.lines = lines.lemma, lines
        """The lines are by cluster, and in each the most typical come first."""

    def cluster(self, number: int) -> Cluster:
        _check_number(number, len(self))
        return self[number - 1]


class Partition(NamedTuple):
    """Uses by cluster, and in each by falling cosine with its centroid."""

    places: list[Place]
    labels: np.ndarray
    cosines: np.ndarray
    centroids: np.ndarray


def induce(
    connection: Connection,
    target: Target,
    number: int | None,
    only: int | None,
    page: Page,
    progress: Progress,
) -> Induction:
    """`number` fixes how many clusters to make, and `only` names the one whose lines to give."""
    scope = target.scope

    def work() -> tuple[Partition, list[Cluster]]:
        found = partition(connection, scope, number, progress)
        return found, _describe(connection, scope, found, progress)

    found, clusters = remembered(connection, ("induce", scope, number), work)
    rows = np.arange(len(found.places))
    if only is not None:
        _check_number(only, len(clusters))
        rows = rows[found.labels == only - 1]
    lines = _lines(connection, scope, found, rows[page.slice])
    return Induction(clusters, Concordance(lines, target, len(rows), multiwords(connection, scope)))


def partition(
    connection: Connection, scope: Scope, number: int | None, progress: Progress
) -> Partition:
    if number is not None and not (isinstance(number, int) and 1 <= number <= MOST_CLUSTERS):
        raise WsddbError(f"the number of clusters must be from 1 to {MOST_CLUSTERS}")
    places, vectors = use_vectors(connection, scope, progress)
    if not places:
        raise WsddbError(
            f"the text has no use of {scope.lemma!r} to cluster; `wsddb tag --save` adds text"
        )
    labels = cluster_vectors(vectors, number)
    centroids = _centroids(vectors, labels)
    cosines = np.vecdot(vectors, centroids[labels]).astype(float)
    order = np.lexsort((-cosines.round(5), labels))
    return Partition([places[i] for i in order.tolist()], labels[order], cosines[order], centroids)


def cluster_vectors(vectors: np.ndarray, number: int | None = None) -> np.ndarray:
    """Each unit vector's cluster, from 0 for the largest: Ward's tree, cut, and then k-means."""
    from scipy.cluster.hierarchy import fcluster, ward

    if len(vectors) < 2:
        return np.zeros(len(vectors), int)
    some = vectors[sample(len(vectors), WARD_USES)]
    tree = ward(some)
    gains = tree[:, 2] ** 2 / 2  # what each merge adds to the sum of squares
    worthwhile = 1 + np.count_nonzero(gains > CHANCE_GAIN + GAIN_PER_USE * len(some))
    centroids = _centroids(
        some, fcluster(tree, number or min(worthwhile, MOST_CLUSTERS), "maxclust")
    )
    for _ in range(REFINEMENTS):
        labels = np.argmax(vectors @ centroids.T, axis=1)
        centroids = _centroids(vectors, labels)
    _, first, labels, sizes = np.unique(labels, True, True, True)
    return np.argsort(np.lexsort((first, -sizes)))[labels]


def _centroids(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return unit((np.unique(labels)[:, None] == labels).astype(vectors.dtype) @ vectors)


def _check_number(number: int, clusters: int) -> None:
    if number not in range(1, clusters + 1):
        raise WsddbError(f"there is no cluster {number!r}; they run from 1 to {clusters}")


def _lines(connection: Connection, scope: Scope, found: Partition, rows: np.ndarray) -> list[Line]:
    places = [found.places[row] for row in rows.tolist()]
    scores, numbers = found.cosines[rows].tolist(), (found.labels[rows] + 1).tolist()
    return list(read_lines(connection, scope, places, scores, numbers))


def _describe(
    connection: Connection, scope: Scope, found: Partition, progress: Progress
) -> list[Cluster]:
    senses, known = known_senses(connection, scope.lemma, progress)
    clusters = []
    for label, collocates in enumerate(_collocates(connection, scope.lemma, found)):
        rows = np.flatnonzero(found.labels == label)
        distinct: dict[tuple[str, str], Line] = {}
        for line in _lines(connection, scope, found, rows[: 5 * TYPICAL_LINES]):
            distinct.setdefault((line.left, line.right), line)
        typical = tuple(distinct.values())[:TYPICAL_LINES]
        pos = Counter(line.pos for line in typical).most_common(1)[0][0]
        cosines = {
            sense: round(float(vector @ found.centroids[label]), 3)
            for sense, vector in zip(senses, known, strict=True)
            if sense.pos == pos
        }
        nearest = _nearest(cosines, typical)
        similarity = cosines[nearest] if nearest else None
        key, definition = (nearest.key, nearest.definition) if nearest else (None, None)
        size, share = len(rows), round(len(rows) / len(found.places), 4)
        clusters.append(
            Cluster(
                *(label + 1, scope.lemma, pos, size, share, collocates, typical),
                *(key, definition, similarity, (similarity or 0) < FITS),
            )
        )
    return clusters


def _nearest(
    cosines: dict[lexicons.Sense, float], typical: Sequence[Line]
) -> lexicons.Sense | None:
    tags = Counter(line.sense_key for line in typical)

    def score(sense: lexicons.Sense) -> float:
        agreement = tags[sense.key] / len(typical) if cosines[sense] >= FITS else 0
        return cosines[sense] + TAGS_WORTH * agreement

    return max(cosines, key=score, default=None)


def known_senses(
    connection: Connection, lemma: str, progress: Progress
) -> tuple[list[lexicons.Sense], list[np.ndarray]]:
    """A lemma's senses in every lexicon, and the vector of each one's definition and examples."""
    ids = [row.id for row in uses.senses_of(connection, [lemma])]
    senses = lexicons.describe(connection, ids)
    stored = lexicons.vectors_of(connection, ready_encoder(progress).identity, ids)
    vectors = {id_: unit(np.frombuffer(v, WORD_TYPE).astype("f4")) for id_, v in stored.items()}
    if missing := {id_: senses[id_] for id_ in ids if id_ not in stored}:
        vectors.update(sense_vectors(connection, load_vocabulary(connection), missing))
    return [senses[id_] for id_ in ids], [vectors[id_] for id_ in ids]


def _collocates(
    connection: Connection, lemma: str, found: Partition
) -> list[tuple[Collocate, ...]]:
    """For each cluster, the words nearby that do most to tell it from the others."""
    rows = sample(len(found.places), COLLOCATE_USES).tolist()
    words = uses.content_words(connection, [found.places[row] for row in rows])
    near: list[Counter[str]] = [Counter() for _ in found.centroids]
    for row in rows:
        sentence, position = found.places[row]
        near[found.labels[row]].update(
            {
                other
                for place, other, pos in words[sentence]
                if abs(place - position) <= WINDOW and pos in PARTS_OF_SPEECH
            }
            - {lemma, *PLAIN_VERBS}
        )
    totals, sizes = sum(near, Counter()), np.bincount(found.labels[rows], minlength=len(near))
    return [
        _most_telling(own, totals, int(size), len(rows))
        for own, size in zip(near, sizes, strict=True)
    ]


def _most_telling(
    own: Counter[str], totals: Counter[str], size: int, total: int
) -> tuple[Collocate, ...]:
    lemmas = [lemma for lemma, n in own.items() if n * total >= totals[lemma] * size]
    counts = np.array([(own[lemma], totals[lemma] - own[lemma]) for lemma in lemmas])
    scores = log_likelihood(counts.reshape(-1, 2), np.array([size, total - size])).round(6)
    score_of = dict(zip(lemmas, scores.tolist(), strict=True))
    lemmas.sort(key=lambda lemma: (own[lemma] == 1, -score_of[lemma], -own[lemma], lemma))
    return tuple(Collocate(lemma, own[lemma]) for lemma in lemmas[:COLLOCATES])


def adopt(
    connection: Connection, cluster: Cluster, definition: str, lexicon: str, kind_of: str | None
) -> str:
    """Add a sense whose examples are the cluster's typical lines, and give its key."""
    name = lexicon_name(lexicon)
    if name in (lexicons.WORDNET_NAME, MODERN):
        raise WsddbError(f"{name} comes with wsddb; name a lexicon of your own")
    ids = [row.id for row in uses.senses_of(connection, [cluster.lemma])]
    known = lexicons.describe(connection, ids).values()
    for sense in known:
        if (sense.lexicon, sense.pos, sense.definition.lower().split()) == (
            (name, cluster.pos, definition.lower().split())
        ):
            raise WsddbError(f"{sense.key} has that definition already")
    row = {"lemma": cluster.lemma, "pos": cluster.pos, "definition": definition}
    row |= {"share": f"{max(100 * cluster.share, 1):.2f}", "kind_of": kind_of or ""}
    examples = [_example(line) for line in cluster.typical if line.pos == cluster.pos]
    new = read_rows(connection, name, [row | {"example": example} for example in examples])
    add_lexicon(connection, new)
    return new.senses[0].key


def _example(line: Line) -> str:
    plain, room = str.maketrans("[]", "()"), (LONGEST_TEXT - len(line.text)) // 2 - 1
    left, text, right = (
        p.translate(plain) for p in (line.left[-room:], line.text, line.right[:room])
    )
    return f"{left}[{text}]{right}"
