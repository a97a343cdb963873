"""Term-weight learning: raise some collocations and lower others until a verb splits as meant.

Matrices here have a row for the target verb, then one for each cue, and a column for each noun.
NaN marks a pair that was not seen.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from wsddb.verbs.overlap import STRONG_MU, Cluster, form_clusters, strong

STEPS = 1000
"""Alpha rises and beta falls by 1 / STEPS at a time, and the search ends before beta is 0."""

Vouches = Callable[[Sequence[str]], np.ndarray]
"""For each noun, whether it goes strongly with some other verb that is similar to all of these."""


class Collocations(NamedTuple):
    raised: np.ndarray
    lowered: np.ndarray

    def weigh(self, mu: np.ndarray, alpha: float, beta: float) -> np.ndarray:
        return mu * np.where(self.raised, alpha, np.where(self.lowered, beta, 1))


class Split(NamedTuple):
    clusters: list[Cluster]
    """One for each cue, in order."""
    alpha: float = 1.0
    beta: float = 1.0


def extract_collocations(mu: np.ndarray, cues: Sequence[str], vouches: Vouches) -> Collocations:
    """Judge by similar verbs which weak pairs mark one sense, and which strong ones mark none."""
    raised, lowered = np.zeros(mu.shape, bool), np.zeros(mu.shape, bool)
    seen = ~np.isnan(mu)
    with_one_cue = seen[0] & (seen[1:].sum(axis=0) == 1)
    rows = dict(enumerate(cues, 1))
    for row, cue in rows.items():
        weak, likely = with_one_cue & (mu[row] < STRONG_MU), vouches([cue])
        raised[[0, row]] |= weak & likely
        lowered[[0, row]] |= weak & ~likely
    for a, b in combinations(rows, 2):
        shared = seen[0] & (mu[a] >= STRONG_MU) & (mu[b] >= STRONG_MU)
        lowered[[0, a, b]] |= shared & vouches([rows[a], rows[b]])
    return Collocations(raised, lowered)


def intended_split(verbs: Sequence[str], mu: np.ndarray) -> Split | None:
    """Cluster the set, and see whether each cue comes to stand alone with a sense of the target."""
    target, *cues = verbs
    formed: dict[str, Cluster] = {}
    for cluster in form_clusters(dict(zip(verbs, strong(mu), strict=True))):
        if target in cluster.verbs:
            others = cluster.verbs - {target}
            if len(others) == 1:
                formed[min(others)] = cluster
            elif not others <= formed.keys():
                return None  # that cue's pair will now be dropped
    if all(cue in formed and target in formed[cue].parts for cue in cues):
        return Split([formed[cue] for cue in cues])
    return None


def learn_weights(verbs: Sequence[str], mu: np.ndarray, vouches: Vouches) -> Split | None:
    """The split at the first step that gives the intended one."""
    collocations = extract_collocations(mu, verbs[1:], vouches)
    if not collocations.raised.any() and not collocations.lowered.any():
        return None
    known = np.nan_to_num(mu)
    for step in range(1, STEPS):
        alpha, beta = (STEPS + step) / STEPS, (STEPS - step) / STEPS
        if found := intended_split(verbs, collocations.weigh(known, alpha, beta)):
            return Split(found.clusters, alpha, beta)
    return None
