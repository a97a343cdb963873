"""How far a frequency differs between parts of a text."""

from __future__ import annotations

import numpy as np

UNSEEN = 0.5
"""What a count of zero is taken for in a ratio, as Hardie proposed."""


def log_likelihood(counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Dunning's G² for each row of counts, whose columns are parts of these sizes."""
    expected = counts.sum(axis=-1, keepdims=True) * sizes / sizes.sum()
    terms = _term(counts, expected) + _term(sizes - counts, sizes - expected)
    return np.maximum(2 * terms.sum(axis=-1), 0)


def _term(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return observed * np.log(
        np.divide(observed, expected, out=np.ones_like(expected), where=observed > 0)
    )


def log_ratio(counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each cell, the binary logarithm of its rate over that in all other parts together."""
    elsewhere = counts.sum(axis=-1, keepdims=True) - counts
    rate = np.maximum(counts, UNSEEN) / sizes
    return np.log2(rate * (sizes.sum() - sizes) / np.maximum(elsewhere, UNSEEN))
