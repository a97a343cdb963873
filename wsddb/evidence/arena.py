"""Counts that are fetched a group at a time and looked up by the hundred thousand."""

from __future__ import annotations

import numpy as np

KEY_BITS = 40
FILTER_BITS = 24


class Growing:
    """An array that is cheap to append to."""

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


class CountArena:
    """Groups get rising numbers as they arrive, so appending them keeps all keys in order."""

    def __init__(self) -> None:
        self._groups = 0
        self._keys = Growing(np.array([-1], dtype=np.int64))
        self._counts = Growing(np.zeros(1, dtype=np.float32))
        self._may_hold = np.zeros(1 << FILTER_BITS, dtype=bool)
        """By a key's hash. Most keys asked for are absent, and this spares them the search."""

    def add(
        self, count: int, groups: np.ndarray, keys: np.ndarray, times: np.ndarray
    ) -> np.ndarray:
        """Store `count` new groups, numbered here from 0, and give their numbers in the arena.

        Entries with the same key are summed.
        """
        numbers = np.arange(self._groups + 1, self._groups + count + 1)
        self._groups += count
        distinct, places = np.unique(numbers[groups] << KEY_BITS | keys, return_inverse=True)
        self._keys.extend(distinct)
        self._may_hold[_hash(distinct)] = True
        self._counts.extend(np.bincount(places, times, minlength=len(distinct)))
        return numbers

    def get(self, numbers: np.ndarray, keys: np.ndarray) -> np.ndarray:
        wanted = numbers << KEY_BITS | keys
        counts = np.zeros(len(wanted), np.float32)
        likely = np.flatnonzero(self._may_hold[_hash(wanted)])
        likely = likely[np.argsort(wanted[likely])]  # searches in order stay in the cache
        wanted = wanted[likely]
        places = np.searchsorted(self._keys.items, wanted, side="right") - 1
        counts[likely] = self._counts.items[places] * (self._keys.items[places] == wanted)
        return counts


def _hash(keys: np.ndarray) -> np.ndarray:
    return (keys * 0x61C8864680B583EB) >> (64 - FILTER_BITS) & ((1 << FILTER_BITS) - 1)
