"""Propose cue verbs: near in WordNet, alike in the corpus, and unlike each other."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np

from wsddb.storage.verb_contexts import VerbEntry
from wsddb.verbs.associations import Associations
from wsddb.verbs.neighbours import Neighbourhood
from wsddb.verbs.overlap import STRONG_MU
from wsddb.verbs.weights import intended_split

MOST_CUES = 4
SHORTLIST = 10
LIGHT_VERBS = frozenset(["be", "have", "do", "make", "get", "take", "go", "give", "come", "say"])
"""They go with every noun, so they point to no sense."""

UNLINKED = 0.1
"""The closeness granted to a verb that WordNet does not link to the target."""
UNLIKE = 0.05
"""The cosine granted to a verb that shares no noun with a cue."""
RELATIVES, FEW_USES = 5, 30
WEAKEST = 0.25
"""A third or fourth cue must score at least this share of what the first did."""


def likeness(associations: Associations, mu_of_noun: Mapping[str, float]) -> dict[str, float]:
    """The cosine between some nouns and each verb that has one, on MI above the threshold."""
    links, own = associations.links, np.zeros(len(associations.links.noun_names))
    for noun, mu in mu_of_noun.items():
        if noun in links.noun_names:
            own[links.noun_names[noun]] = max(mu - STRONG_MU, 0)
    excess = np.maximum(links.mu - STRONG_MU, 0)
    products = np.bincount(links.verbs, excess * own[links.nouns]).tolist()
    lengths = np.sqrt(np.bincount(links.verbs, excess**2) * (own @ own)).tolist()
    return {
        other: products[index] / lengths[index]
        for other, index in links.verb_names.items()
        if products[index]
    }


def propose_cues(
    associations: Associations, verb: str, most: int = MOST_CUES, avoid: Collection[str] = ()
) -> list[str]:
    """Up to `most` cues, the best first. There may be fewer than two.

    Each is the verb that best accounts for the nouns and WordNet senses that are still unclaimed.
    """
    closeness = Neighbourhood(associations.connection, verb).closeness
    counts = associations.counts.verb_counts()
    enough = 10 * associations.min_count**2  # a cue must itself be well attested
    unclaimed, claimed_senses = dict(associations.mu(verb)), set[VerbEntry]()
    cues: list[str] = []

    def worth(other: str) -> float:
        near = closeness.get(other, {})
        free = [score for sense, score in near.items() if sense not in claimed_senses]
        return max([UNLINKED, *free]) * counts[other] / (counts[other] + enough)

    floor = 0.0
    while len(cues) < most:
        scores = {
            other: cosine * worth(other)
            for other, cosine in likeness(associations, unclaimed).items()
            if other not in LIGHT_VERBS and other not in avoid and verb not in other.split("_")
        }
        ranked = sorted(scores.keys() - {verb}, key=lambda other: (-scores[other], other))
        fitting = (
            o for o in ranked[:SHORTLIST] if not cues or _splits(associations, [verb, *cues, o])
        )
        best = next(fitting, None)
        if best is None or (len(cues) >= 2 and scores[best] < floor):
            break
        floor = floor or WEAKEST * scores[best]
        cues.append(best)
        claimed_senses.update(closeness.get(best, ()))
        taken = associations.mu(best)
        unclaimed = {n: mu for n, mu in unclaimed.items() if taken.get(n, 0) < STRONG_MU}
    return cues


def relatives(associations: Associations, cue: str, avoid: Collection[str]) -> list[str]:
    """The verbs nearest to a cue's common senses, whose sentences can eke out its own."""
    closeness = Neighbourhood(associations.connection, cue).closeness
    counts = associations.counts.verb_counts(sorted(closeness))
    cosines = likeness(associations, associations.mu(cue))
    scores = {
        verb: max(score / sense.number for sense, score in closeness[verb].items())
        * (UNLIKE + cosines.get(verb, 0))
        * (count / (count + FEW_USES))
        for verb, count in counts.items()
        if verb not in LIGHT_VERBS and verb not in avoid
    }
    return sorted(scores, key=lambda verb: -scores[verb])[:RELATIVES]


def _splits(associations: Associations, verbs: list[str]) -> bool:
    return intended_split(verbs, np.nan_to_num(associations.matrix(verbs)[1])) is not None
