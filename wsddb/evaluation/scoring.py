"""Precision, recall and F1 as the all-words tasks define them, and how far to trust them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

POS_NAMES = {"n": "nouns", "v": "verbs", "a": "adjectives", "r": "adverbs"}
DEVELOPMENT_SET = "semeval2007"
RESAMPLES, SEED = 1000, 0
CONFIDENCE_BINS = 10


class Judgement(NamedTuple):
    """How one instance went."""

    data_set: str
    pos: str
    is_first: bool
    """Whether WordNet's first sense is right."""
    is_seen: bool
    """Whether the training data has any of its gold senses."""
    is_ambiguous: bool
    credit: float | None
    """The share of its answers that are right, or None if it got none."""
    confidence: float | None


class Score(NamedTuple):
    """Percentages. The interval holds 95% of the F1s of resampled instances."""

    subset: str
    instances: int
    precision: float
    recall: float
    f1: float
    f1_low: float
    f1_high: float
    first_sense: float


def scores(judgements: Sequence[Judgement], by_group: Sequence[Judgement]) -> list[Score]:
    subsets = [*_subsets(judgements), ("groups", by_group)]
    return [_score(name, some) for name, some in subsets if some]


def calibration_error(judgements: Sequence[Judgement]) -> float | None:
    """The expected gap between confidence and accuracy, over words with several senses."""
    judged = [(o.confidence, o.credit) for o in judgements if o.is_ambiguous and o.confidence]
    if not judged:
        return None
    confidences, credits = np.array(judged, dtype=float).T
    bins = np.minimum(confidences * CONFIDENCE_BINS, CONFIDENCE_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidences - credits)).sum() / len(judged))


def _subsets(judgements: Sequence[Judgement]) -> Iterator[tuple[str, Sequence[Judgement]]]:
    yield "all", judgements
    data_sets = list(dict.fromkeys(judgement.data_set for judgement in judgements))
    if len(data_sets) > 1:
        if DEVELOPMENT_SET in data_sets:
            yield f"all but {DEVELOPMENT_SET}", [o for o in judgements if o[0] != DEVELOPMENT_SET]
        yield from ((name, [o for o in judgements if o.data_set == name]) for name in data_sets)
    yield from ((name, [o for o in judgements if o.pos == pos]) for pos, name in POS_NAMES.items())
    yield "first senses", [judgement for judgement in judgements if judgement.is_first]
    yield "other senses", [judgement for judgement in judgements if not judgement.is_first]
    yield "unseen senses", [judgement for judgement in judgements if not judgement.is_seen]


def _score(name: str, judgements: Sequence[Judgement]) -> Score:
    size = len(judgements)
    pairs = [(judgement.credit or 0.0, judgement.credit is not None) for judgement in judgements]
    # Instances that went alike are interchangeable, so resampling needs only their numbers.
    kinds, times = np.unique(pairs, axis=0, return_counts=True)
    drawn = np.random.default_rng(SEED).multinomial(size, times / size, RESAMPLES) @ kinds
    low, high = np.percentile(2 * drawn[:, 0] / (drawn[:, 1] + size), [2.5, 97.5])
    right, answered = times @ kinds
    first = sum(judgement.is_first for judgement in judgements) / size
    shares = right / (answered or 1), right / size, 2 * right / (answered + size), low, high, first
    return Score(name, size, *(round(100 * float(share), 1) for share in shares))
