"""Rows of numbers at four bits each, which is how the shipped weights fit in a wheel."""

from __future__ import annotations

import numpy as np

_MIDDLE = 7.5


def pack(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Round each row (the last axis, of even length) to 16 even steps. Gives bytes and steps."""
    spread = np.sqrt(np.square(rows).mean(-1, keepdims=True)) + np.finfo(np.float32).tiny

    def levels(steps: np.ndarray) -> np.ndarray:
        return np.clip(np.round(rows / steps + _MIDDLE), 0, 15)

    # A third of the spread suits normally distributed numbers; longer tails want wider steps.
    widths = np.array([0.3, 0.34, 0.4, 0.5, 0.7], np.float32)
    errors = [np.square((levels(w * spread) - _MIDDLE) * w * spread - rows).sum(-1) for w in widths]
    steps = widths[np.argmin(errors, 0)][..., None] * spread
    codes = levels(steps).astype(np.uint8)
    return codes[..., 0::2] | codes[..., 1::2] << 4, steps[..., 0].astype(np.float32)


def unpack(packed: np.ndarray, steps: np.ndarray) -> np.ndarray:
    rows = np.empty((*packed.shape[:-1], 2 * packed.shape[-1]), np.float32)
    rows[..., 0::2] = packed & 15
    rows[..., 1::2] = packed >> 4
    rows -= _MIDDLE
    rows *= steps[..., None]
    return rows
