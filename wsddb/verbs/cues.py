"""Propose cue verbs: near in WordNet, alike in the corpus, and unlike each other."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from wsddb.storage import cooccurrences
from wsddb.verbs.associations import Associations
from wsddb.verbs.neighbours import Neighbourhood
from wsddb.verbs.vectors import STRONG_MU
from wsddb.verbs.weights import intended_split

MOST_CUES = 4
SHORTLIST = 30
LIGHT_VERBS = frozenset(["be", "have", "do", "make", "get", "take", "go", "give", "come", "say"])
"""They go with every noun, so they point to no sense."""

UNLINKED = 0.1
"""The closeness granted to a verb that WordNet does not link to the target."""
WEAKEST = 0.3
"""A third or fourth cue must score at least this share of what the first did."""


def likeness(associations: Associations, verb: str) -> dict[str, float]:
    """The cosine between a verb and each other that shares a noun, on MI above the threshold."""
    links, own = associations.links, np.zeros(len(associations.links.noun_names))
    for noun, mu in associations.mu(verb).items():
        if noun in links.noun_names:
            own[links.noun_names[noun]] = max(mu - STRONG_MU, 0)
    excess = np.maximum(links.mu - STRONG_MU, 0)
    products = np.bincount(links.verbs, excess * own[links.nouns]).tolist()
    lengths = np.sqrt(np.bincount(links.verbs, excess**2) * (own @ own)).tolist()
    return {
        other: products[index] / lengths[index]
        for other, index in links.verb_names.items()
        if products[index] and other != verb
    }


def propose_cues(
    associations: Associations, verb: str, most: int = MOST_CUES, avoid: Collection[str] = ()
) -> list[str]:
    """Up to `most` cues for different senses, the best first. There may be fewer than two."""
    closeness = Neighbourhood(associations.connection, verb).closeness
    counts = cooccurrences.verb_counts(associations.connection)
    enough = 10 * associations.min_count**2  # a cue must itself be well attested
    scores = {
        other: cosine
        * max([UNLINKED, *closeness.get(other, {}).values()])
        * (counts[other] / (counts[other] + enough))
        for other, cosine in likeness(associations, verb).items()
        if other not in LIGHT_VERBS and other not in avoid and verb not in other.split("_")
    }
    scores = dict(sorted(scores.items(), key=lambda item: -item[1])[:SHORTLIST])
    floor = WEAKEST * max(scores.values(), default=0)
    cues: list[str] = []
    while scores and len(cues) < most:
        best = max(scores, key=scores.__getitem__)
        if scores.pop(best) < floor and len(cues) >= 2:
            break
        if cues and not _splits(associations, [verb, *cues, best]):
            continue
        cues.append(best)
        alike, taken = likeness(associations, best), closeness.get(best, {}).keys()
        close_to_cue = Neighbourhood(associations.connection, best).closeness
        for other in scores:
            is_same_sense = other in close_to_cue or taken & closeness.get(other, {}).keys()
            scores[other] *= (1 - alike.get(other, 0)) ** 4 * (UNLINKED if is_same_sense else 1)
    return cues


def _splits(associations: Associations, verbs: list[str]) -> bool:
    return intended_split(verbs, np.nan_to_num(associations.matrix(verbs)[1])) is not None
