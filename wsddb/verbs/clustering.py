"""From a verb and its cues to its senses, or from any verbs to their overlapping clusters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from wsddb.storage.verb_clusters import Noun, Outcome, StoredSense, StoredVerb, VerbSet
from wsddb.verbs.associations import Associations
from wsddb.verbs.neighbours import Neighbourhood
from wsddb.verbs.overlap import STRONG_MU, Cluster, overlapping_clusters, strong
from wsddb.verbs.weights import Split, intended_split, learn_weights


class Group(NamedTuple):
    deviation: float
    members: list[str]
    """A sense of a verb that was split is numbered, as in close.1."""
    nouns: list[str]
    """Those that at least two members share, the weightiest first."""


def too_rare(associations: Associations, verbs: Sequence[str]) -> list[str]:
    """The verbs whose vectors are empty."""
    return [v for v in verbs if max(associations.mu(v).values(), default=0) < STRONG_MU]


def find_senses(associations: Associations, verb_set: VerbSet) -> StoredVerb:
    verbs = [verb_set.verb, *verb_set.cues]
    if too_rare(associations, verbs):
        return StoredVerb(verb_set, Outcome.RARE)
    nouns, mu = associations.matrix(verbs)
    outcome, found = Outcome.SPLIT, intended_split(verbs, np.nan_to_num(mu))
    if not found and verb_set.learn_weights:
        vouches = partial(associations.vouches, nouns=nouns, hidden=verb_set.verb)
        outcome, found = Outcome.WEIGHTED, learn_weights(verbs, mu, vouches)
    if not found:
        outcome, found = Outcome.UNSPLIT, _shared_with_cues(verbs, np.nan_to_num(mu))
    neighbourhood = Neighbourhood(associations.connection, verb_set.verb)
    senses = []
    for number, (cue, cluster) in enumerate(zip(verb_set.cues, found.clusters, strict=True), 1):
        rows = zip(nouns, *(cluster.vectors[v].tolist() for v in (verbs[0], cue)), strict=True)
        own = [Noun(*row) for row in rows if row[1]]
        own.sort(key=lambda noun: (-noun.weight * noun.cue_weight, -noun.weight))
        nearest = neighbourhood.nearest_sense(cue, associations.mu(cue))
        senses.append(StoredSense(number, cue, cluster.deviation, nearest, own))
    return StoredVerb(verb_set, outcome, senses, found.alpha, found.beta)


def _shared_with_cues(verbs: Sequence[str], mu: np.ndarray) -> Split:
    """For a verb that does not split: what it has in common with each cue, for what it is worth."""
    target, *cues = strong(mu)
    pairs = zip(verbs[1:], cues, strict=True)
    return Split(
        [Cluster({verbs[0]: target * (vector != 0), cue: vector}) for cue, vector in pairs]
    )


def find_groups(associations: Associations, verbs: Sequence[str]) -> list[Group]:
    nouns, mu = associations.matrix(verbs)
    uses: Counter[str] = Counter()
    groups = []
    for cluster in overlapping_clusters(dict(zip(verbs, strong(np.nan_to_num(mu)), strict=True))):
        uses.update(cluster.parts)
        members = [v for v in verbs if v in cluster.verbs]
        rows = np.array([cluster.vectors[verb] for verb in members])
        weights = rows.sum(axis=0) * (np.count_nonzero(rows, axis=0) > 1)
        shared = np.argsort(-weights.round(9), kind="stable")[: np.count_nonzero(weights)]
        names = [f"{verb}.{uses[verb]}" if verb in cluster.parts else verb for verb in members]
        groups.append(Group(cluster.deviation, names, [nouns[index] for index in shared]))
    return groups
