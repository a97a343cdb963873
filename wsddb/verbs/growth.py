"""Learn senses with no labels: seed each from its cue's sentences, then grow it on the verb's own.

Matrices have a row for each occurrence and a 1 in the column of each of its features.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import lsqr
from scipy.special import softmax

SEED_RIDGE, FINAL_RIDGE = 0.25, 3.0
CUE_SIZE = 100
"""Each cue weighs as much as this many sentences, however common it is."""
CENTRING = 0.25
"""How much of a cue's head start over all the verb's sentences is taken for bias and removed."""

ROUNDS = 6
SMOOTHING = 120
"""Each sense is credited with this many average sentences, so rare features count for little."""
GROWTH = 2.0
"""The weight of what was grown against the seed's, once there are many sentences."""
FEW_SENTENCES = 50
"""With this many sentences, what was grown has half that weight."""


class Model(NamedTuple):
    """A sense's score is a sum over features, scaled so that long sentences are no surer."""

    weights: np.ndarray
    rarity: np.ndarray
    regressed: np.ndarray
    grown: np.ndarray
    bias: np.ndarray

    def shares(self, columns: Sequence[int]) -> np.ndarray:
        """What each of one occurrence's features adds to each sense's score."""
        rarity = self.rarity[columns]
        regressed = self.regressed[columns] * (rarity / (np.linalg.norm(rarity) or 1))[:, None]
        return regressed + self.grown[columns] / np.sqrt(self.weights[columns].sum() or 1)


def learn(
    own: sparse.csr_array,
    cues: Sequence[sparse.csr_array],
    trust: Sequence[np.ndarray],
    weights: np.ndarray,
) -> Model:
    """`own` holds the verb's occurrences, and `cues` those that stand for each of its senses.

    `trust` weighs each row of `cues`, and `weights` each feature.
    """
    rate = (own.mean(axis=0) + np.mean([cue.mean(axis=0) for cue in cues], axis=0)) / 2
    rarity = np.sqrt(weights) * np.log1p(1 / (rate + 1 / own.shape[0]))
    seed = _tell_cues_apart([_unit_rows(cue, rarity) for cue in cues], trust)
    rows = _unit_rows(own, rarity)
    scores = rows @ seed
    bias = -CENTRING * scores.mean(axis=0)
    spread = _spread(scores + bias)
    grown, prior, scores = _grow(own, (scores + bias) / spread, weights)
    # Naive Bayes counts related features twice, so it is averaged with a regression on its beliefs.
    refit = _regress(rows, softmax(scores, axis=1), FINAL_RIDGE)
    refit *= _spread(_centred(scores)) / _spread(rows @ refit)
    linear = (seed / spread + refit) / 2
    return Model(weights, rarity, linear, grown / 2, (bias / spread + prior) / 2)


def _unit_rows(matrix: sparse.csr_array, rarity: np.ndarray) -> sparse.csr_array:
    return sparse.diags_array((matrix @ rarity**2) ** -0.5) @ matrix @ sparse.diags_array(rarity)


def _tell_cues_apart(cues: Sequence[sparse.csr_array], trust: Sequence[np.ndarray]) -> np.ndarray:
    """Ridge regression from a sentence's features to which cue verb it has."""
    sizes = np.array([cue.shape[0] for cue in cues])
    emphasis = np.sqrt(np.concatenate([CUE_SIZE * rows / rows.sum() for rows in trust]))
    examples = sparse.diags_array(emphasis) @ sparse.vstack(cues, format="csr")
    answers = np.repeat(np.eye(len(cues)), sizes, axis=0) * emphasis[:, None]
    return _regress(examples, answers, SEED_RIDGE)


def _regress(examples: sparse.csr_array, answers: np.ndarray, ridge: float) -> np.ndarray:
    fits = [lsqr(examples, one, damp=ridge**0.5, atol=1e-4)[0] for one in _centred(answers).T]
    return _centred(np.column_stack(fits))


def _grow(
    own: sparse.csr_array, seeded: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Refit naive Bayes to its own beliefs, in which confident sentences count most.

    Gives what each feature adds to each sense, each sense's prior, and the sentences' last scores.
    """
    size = own.shape[0]
    usual = ((own.sum(axis=0) + 0.5) / size)[:, None]
    lengths = np.sqrt(own @ weights)[:, None]
    strength = GROWTH * size / (size + FEW_SENTENCES)

    def evidence(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
        return weights[:, None] * np.log((counts / usual + SMOOTHING) / (totals + SMOOTHING))

    beliefs = softmax(seeded / 2, axis=1)
    for _ in range(ROUNDS):
        counts, totals = own.T @ beliefs, beliefs.sum(axis=0)
        grown = evidence(counts, totals)
        # A sentence is judged without its own vote, or it would only confirm itself.
        own_vote = beliefs * (own @ (grown - evidence(np.maximum(counts - 1, 0), totals)))
        scores = _centred(own @ grown - own_vote) / lengths
        scale, prior = strength / _spread(scores), strength * np.log(totals / size + 0.001)
        scores = seeded + scale * scores + prior
        beliefs = softmax(scores, axis=1)
    return scale * _centred(grown), prior, scores


def _centred(scores: np.ndarray) -> np.ndarray:
    return scores - scores.mean(axis=1, keepdims=True)


def _spread(scores: np.ndarray) -> float:
    """Scores are measured in standard deviations, but noise is not blown up to that size."""
    return max(float(scores.std()), 0.05)
