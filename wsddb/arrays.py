"""Containers over NumPy arrays: lists of different lengths, a growing array, and counts."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike


class Ragged:
    """The layout alone: the values are arrays that callers pass in."""

    def __init__(self, sizes: ArrayLike) -> None:
        self.sizes = np.asarray(sizes, dtype=np.int64)
        self.bounds = np.concatenate(([0], np.cumsum(self.sizes)))
        self.starts = self.bounds[:-1]
        self.total = int(self.bounds[-1])

    @cached_property
    def owner(self) -> np.ndarray:
        """The list that each item is in."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    @cached_property
    def rank(self) -> np.ndarray:
        """Each item's place in its list."""
        return np.arange(self.total) - self.spread(self.starts)

    def span(self, index: int) -> slice:
        return slice(self.bounds[index], self.bounds[index + 1])

    def spread(self, per_list: np.ndarray) -> np.ndarray:
        return np.repeat(per_list, self.sizes, axis=0)

    def select(self, lists: np.ndarray) -> tuple[Ragged, np.ndarray]:
        """The layout of the chosen lists, which may repeat, and the indices of their items."""
        chosen = Ragged(self.sizes[lists])
        return chosen, np.arange(chosen.total) + chosen.spread(self.starts[lists] - chosen.starts)

    def keeping(self, items: np.ndarray) -> Ragged:
        """The layout of just these items, whose indices rise."""
        return Ragged(np.diff(np.searchsorted(items, self.bounds)))

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.owner, values, minlength=len(self.sizes))

    def max(self, values: np.ndarray) -> np.ndarray:
        """No list may be empty, here or in the methods below."""
        return np.maximum.reduceat(values, self.starts) if self.total else values

    def argmax(self, values: np.ndarray) -> np.ndarray:
        """The index of each list's best item; of equals, the first."""
        best = np.flatnonzero(values == self.spread(self.max(values)))
        return best[np.searchsorted(best, self.starts)]

    def normalise(self, values: np.ndarray) -> np.ndarray:
        return values / self.spread(self.sum(values))

    def log_sum_exp(self, scores: np.ndarray) -> np.ndarray:
        top = self.max(scores)
        return top + np.log(self.sum(np.exp(scores - self.spread(top))))

    def softmax(self, scores: np.ndarray) -> np.ndarray:
        return self.normalise(np.exp(scores - self.spread(self.max(scores))))

    def dot(
        self, table: np.ndarray, rows: np.ndarray, lists: np.ndarray, vectors: np.ndarray
    ) -> np.ndarray:
        """Multiply each item's row of `table` by its list's vectors; other lists' items get 0.

        `vectors` has the shape (chosen lists, vectors for each, size).
        """
        products = np.zeros((self.total, vectors.shape[1]), np.float32)
        sizes = self.sizes[lists]
        # Lists of one length make a regular stack, so no vector is copied for each item.
        for size in np.unique(sizes).tolist():
            chosen = np.flatnonzero(sizes == size)
            items = self.starts[lists[chosen], None] + np.arange(size)
            products[items] = table[rows[items]] @ vectors[chosen].mT
        return products


class GrowableArray:
    def __init__(self, first: np.ndarray) -> None:
        self._space, self.items = first, first

    def extend(self, more: np.ndarray) -> None:
        size, needed = len(self.items), len(self.items) + len(more)
        if needed > len(self._space):
            # Pages that are never written cost no memory.
            self._space = np.empty((2 * needed, *self.items.shape[1:]), self.items.dtype)
            self._space[:size] = self.items
        self._space[size:needed] = more
        self.items = self._space[:needed]


KEY_BITS = 40
SLOTS_PER_KEY = 2
EMPTY = np.iinfo(np.int64).max

_KEY_MASK = (1 << KEY_BITS) - 1
_SCRAMBLER = 0x9E3779B97F  # odd, so that no two keys become one


class CountTable:
    """Counts that are fetched a group at a time and looked up by the hundred thousand.

    Each group has a hash table of its own, laid after those before it, so none is ever rebuilt.
    Its keys are scrambled and kept in order, each at or just after the slot that its size suggests.
    """

    def __init__(self) -> None:
        self._starts, self._sizes = (
            GrowableArray(np.zeros(1, np.int64)),
            GrowableArray(np.zeros(1, np.int64)),
        )
        """Each group's slots. Group 0 holds nothing."""
        self._keys = GrowableArray(np.array([EMPTY]))
        self._counts = GrowableArray(np.zeros(1, np.float32))

    def add(
        self, count: int, groups: np.ndarray, keys: np.ndarray, times: np.ndarray
    ) -> np.ndarray:
        """Store `count` new groups, numbered here from 0, and give their numbers in the table.

        Entries with the same key are summed.
        """
        first_number, first_slot = len(self._starts.items), len(self._keys.items)
        distinct, places = np.unique(_stamped(first_number + groups, keys), return_inverse=True)
        numbers = distinct >> KEY_BITS
        tables = Ragged(SLOTS_PER_KEY * np.bincount(numbers - first_number, minlength=count))
        self._starts.extend(first_slot + tables.starts)
        self._sizes.extend(tables.sizes)

        # Each key takes the first free slot from its home. The last slot stays empty.
        ranks = np.arange(len(distinct))
        slots = np.maximum.accumulate(self._homes(numbers, distinct) - ranks) + ranks
        room = max(tables.total, slots.max(initial=0) - first_slot + 1) + 1
        self._keys.extend(np.full(room, EMPTY))
        self._counts.extend(np.zeros(room))
        self._keys.items[slots] = distinct
        self._counts.items[slots] = np.bincount(places, times, minlength=len(distinct))
        return first_number + np.arange(count)

    def get(self, numbers: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """The count of each key in its group, or 0."""
        stored, wanted = self._keys.items, _stamped(numbers, keys)
        slots = self._homes(numbers, wanted)
        short = np.flatnonzero(stored[slots] < wanted)
        while len(short):
            slots[short] = moved = slots[short] + 1
            short = short[stored[moved] < wanted[short]]
        return self._counts.items[slots] * (stored[slots] == wanted)

    def _homes(self, numbers: np.ndarray, stamped: np.ndarray) -> np.ndarray:
        fraction = (stamped & _KEY_MASK) >> (KEY_BITS - 32)
        return self._starts.items[numbers] + (fraction * self._sizes.items[numbers] >> 32)


def _stamped(numbers: np.ndarray, keys: np.ndarray) -> np.ndarray:
    return numbers << KEY_BITS | keys * _SCRAMBLER & _KEY_MASK


def row_softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def safe_log(values: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(values, 1e-30))
