"""Propose a cue for each cluster of a verb's uses: a verb whose own uses lie nearest to it."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from wsddb.encoder.encoding import unit
from wsddb.progress import Progress
from wsddb.query.induction import FITS, known_senses, partition
from wsddb.query.vectors import use_vectors
from wsddb.storage import documents, uses
from wsddb.storage.uses import Scope
from wsddb.verbs.associations import Associations
from wsddb.verbs.clustering import too_rare
from wsddb.verbs.cues import LIGHT_VERBS, MOST_CUES, likeness
from wsddb.verbs.neighbours import Neighbourhood

CANDIDATES = 40
"""Of the verbs that WordNet links to the verb, and again of those that share its nouns."""
CUE_USES, FEWEST_USES = 30, 5
SMALLEST_SHARE = 0.05
"""Of a cluster that gets a cue."""


def cues_from_clusters(associations: Associations, verb: str, progress: Progress) -> list[str]:
    """One for each of the largest clusters that are not the same known sense."""
    connection = associations.connection
    own = tuple(documents.require_corpus(connection, name).id for name in associations.corpora)
    scope = Scope(verb, "v", own)
    centroids = np.array(list(_senses(associations, scope, progress))[:MOST_CUES])
    if len(centroids) < 2:
        return []
    scores = {}
    for other, count in _candidates(associations, scope).items():
        vectors = use_vectors(connection, scope._replace(lemma=other), progress, CUE_USES)[1]
        cosines = centroids @ unit(vectors.mean(axis=0))
        # A cue must be near its own cluster, and nearer to it than to any other.
        rivals = [np.delete(cosines, index).max() for index in range(len(cosines))]
        trust = count / (count + FEWEST_USES)
        scores[other] = trust * (2 * cosines - rivals) * (cosines > rivals)
    best = (
        max(scores, key=lambda other: scores[other][index], default="")
        for index in range(len(centroids))
    )
    return [cue for index, cue in enumerate(best) if cue and scores[cue][index] > 0]


def _senses(associations: Associations, scope: Scope, progress: Progress) -> Iterator[np.ndarray]:
    """The clusters' centroids, the largest first. Two topics of one sense need only one cue."""
    if not uses.count(associations.connection, scope):
        return
    found = partition(associations.connection, scope, None, progress)
    senses, known = known_senses(associations.connection, scope.lemma, progress)
    shares, seen = np.bincount(found.labels) / len(found.labels), set()
    for centroid in found.centroids[shares >= SMALLEST_SHARE]:
        fits = ((vector @ centroid, s.group) for s, vector in zip(senses, known, strict=True))
        cosine, group = max(fits, default=(0, ""))
        if cosine < FITS or group not in seen:
            yield centroid
        if cosine >= FITS:
            seen.add(group)


def _candidates(associations: Associations, scope: Scope) -> dict[str, int]:
    """Verbs that could be cues, each with its number of uses in the scope's corpora."""
    connection, verb = associations.connection, scope.lemma
    linked = Neighbourhood(connection, verb).closeness
    closeness = {other: max(senses.values()) for other, senses in linked.items()}
    found: dict[str, int] = {}
    for scores in (closeness, likeness(associations, associations.mu(verb))):
        others = [v for v in scores if v not in LIGHT_VERBS and verb not in v.split("_")]
        counts = uses.lemma_counts(connection, scope, others)
        ranked = sorted((-scores[v], v) for v, count in counts.items() if count >= FEWEST_USES)
        found |= {other: counts[other] for _, other in ranked[:CANDIDATES]}
    return {other: found[other] for other in sorted(found) if not too_rare(associations, [other])}
