"""Overlapping clustering: a verb that fits two clusters better than their union is split."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

PLACES = 10
"""Deviations are compared to this many places, so that rounding errors decide nothing."""


@dataclass(eq=False)
class Cluster:
    vectors: dict[str, np.ndarray]
    parts: frozenset[str] = frozenset()
    """The verbs of which it holds one sense only: the paper's hypothetical verbs."""

    @cached_property
    def deviation(self) -> float:
        return round(deviation(list(self.vectors.values())), PLACES)

    @cached_property
    def verbs(self) -> frozenset[str]:
        return frozenset(self.vectors)

    def nearest(self, verb: str, whole: np.ndarray) -> tuple[float, np.ndarray]:
        """The other member that deviates least from a verb, and by how much."""
        others = (vector for other, vector in self.vectors.items() if other != verb)
        found = ((round(deviation([whole, vector]), PLACES), vector) for vector in others)
        return min(found, key=lambda pair: pair[0])

    def with_sense(self, verb: str, sense: np.ndarray) -> Cluster:
        return Cluster({**self.vectors, verb: sense}, self.parts | {verb})


def overlapping_clusters(vectors: Mapping[str, np.ndarray]) -> list[Cluster]:
    """Every cluster that forms, each as it last stood, by rising deviation."""
    formed = {cluster.verbs: cluster for cluster in form_clusters(vectors)}
    return sorted(formed.values(), key=_order)


def form_clusters(vectors: Mapping[str, np.ndarray]) -> Iterator[Cluster]:
    """Each cluster as it forms, and again whenever one of its verbs is split."""
    pairs = [Cluster({a: vectors[a], b: vectors[b]}) for a, b in combinations(sorted(vectors), 2)]
    standing: list[Cluster] = []
    for pair in sorted(pairs, key=_order):
        if any(pair.verbs <= cluster.verbs for cluster in standing):
            continue
        new = pair
        for old in sorted((c for c in standing if c.verbs & pair.verbs), key=_order):
            standing.remove(old)
            if apart := recognise_polysemy(new, old, min(old.verbs & pair.verbs)):
                new, narrowed = apart
                standing.append(narrowed)
                yield narrowed
            else:
                new = merge(new, old, vectors)
        standing = [cluster for cluster in standing if not cluster.verbs <= new.verbs] + [new]
        yield new
        if len(new.verbs) == len(vectors):
            return


def recognise_polysemy(new: Cluster, old: Cluster, verb: str) -> tuple[Cluster, Cluster] | None:
    """The two clusters with a sense of their shared verb each, unless their union is tighter."""
    if old.verbs <= new.verbs:
        return None
    in_new, in_old = new.vectors[verb], old.vectors[verb]
    whole = lump(in_new, in_old)
    (to_new, w_new), (to_old, w_old) = new.nearest(verb, whole), old.nearest(verb, whole)
    if to_old <= to_new:
        in_new, in_old = split(in_new, w_new, w_old)[0], split(in_old, w_new, w_old)[1]
    else:
        in_new, in_old = split(in_new, w_old, w_new)[1], split(in_old, w_old, w_new)[0]
    # An empty vector deviates less than unrelated verbs do, but it is no sense.
    if not (in_new @ w_new and in_old @ w_old) or np.array_equal(in_new, in_old):
        return None
    apart = new.with_sense(verb, in_new), old.with_sense(verb, in_old)
    union = Cluster(_lumped(new, old)).deviation
    return apart if all(cluster.deviation <= union for cluster in apart) else None


def merge(a: Cluster, b: Cluster, wholes: Mapping[str, np.ndarray]) -> Cluster:
    vectors = _lumped(a, b)
    parts = (v for v in a.parts | b.parts if not np.array_equal(vectors[v], wholes[v]))
    return Cluster(vectors, frozenset(parts))


def _lumped(a: Cluster, b: Cluster) -> dict[str, np.ndarray]:
    shared = {verb: lump(a.vectors[verb], b.vectors[verb]) for verb in a.verbs & b.verbs}
    return a.vectors | b.vectors | shared


def _order(cluster: Cluster) -> tuple[float, list[str]]:
    return cluster.deviation, sorted(cluster.verbs)


STRONG_MU = 3.0
"""A verb and a noun whose mutual information is below this are taken as unrelated."""

# The paper's fit of how the spread of unrelated verbs grows with their number.
GROWTH, OFFSET = 0.964, -0.495


def strong(mu: np.ndarray) -> np.ndarray:
    return mu * (mu >= STRONG_MU)


def deviation(vectors: Sequence[np.ndarray]) -> float:
    """Dev: the spread around the centroid, comparable between sets of different sizes."""
    size = len(vectors)
    total = sum(vectors[1:], vectors[0])
    centroid_squared = float(total @ total) / size**2
    if not centroid_squared:
        return math.inf
    spread_squared = sum(float(vector @ vector) for vector in vectors) - size * centroid_squared
    return math.sqrt(max(spread_squared, 0) / centroid_squared) / (GROWTH * size + OFFSET)


def split(v: np.ndarray, p: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The senses of v that are like p and like q. Nouns that neither has go to the nearer, q."""
    in_p = p != 0
    return v * in_p, v * (~in_p | (q != 0))


def lump(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Two senses of one verb as one again."""
    return np.where(a == b, a, a + b)
