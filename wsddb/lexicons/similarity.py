"""The semantic distances of Stetina, Kurohashi and Nagao, from one synset to many."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

import numpy as np

from wsddb.analysis.vocabulary import PARTS_OF_SPEECH
from wsddb.lexicons.inventory import Inventory
from wsddb.storage import Connection
from wsddb.storage import lexicons as stored

CUT_NOUN_LEVELS = 2
"""WordNet 3.0 joins all nouns under `entity`. The paper's did not, so the top levels are cut."""


class Taxonomy:
    def __init__(self, connection: Connection, inventory: Inventory) -> None:
        self._parents = _neighbours(*stored.links(connection, "hypernym", "instance_of"))
        self._similar = _neighbours(*stored.links(connection, "similar_to"))
        self._antonyms = _neighbours(*stored.links(connection, "antonym"))
        self._inventory = inventory
        self._ancestors = cache(self._find_ancestors)
        self._uncut_depth = cache(self._find_depth)

    def is_hierarchical(self, synset: int) -> bool:
        return self._pos(synset) in ("n", "v")

    def depths(self, synset: int) -> dict[int, int]:
        """A synset and its ancestors, each with its depth on its longest path. A root has 1."""
        cut = CUT_NOUN_LEVELS if self._pos(synset) == "n" else 0
        found = {above: self._uncut_depth(above) - cut for above in self._ancestors(synset)}
        return {above: depth for above, depth in found.items() if depth > 0} or {synset: 1}

    def near_synsets(self, synset: int) -> dict[int, float]:
        """For an adjective or adverb, the synsets at a distance below 1."""
        cluster = self._cluster(synset)
        opposite = {far for near in cluster for far in self._antonyms.get(near, ())}
        if self._pos(synset) == "r":
            cluster = opposite = set()
        opposite_clusters = {member for far in opposite for member in self._cluster(far)}
        same = {synset, *self._antonyms.get(synset, ())}
        return dict.fromkeys(cluster | opposite_clusters, 0.5) | dict.fromkeys(same, 0.0)

    def _cluster(self, synset: int) -> set[int]:
        """A head adjective with its satellites, which are linked to the head alone."""
        near = {synset, *self._similar.get(synset, ())}
        return near.union(*(self._similar.get(other, ()) for other in near))

    def _pos(self, synset: int) -> str:
        return PARTS_OF_SPEECH[self._inventory.synset_pos[synset]]

    def _find_ancestors(self, synset: int) -> frozenset[int]:
        found, waiting = {synset}, [synset]
        while waiting:
            new = set(self._parents.get(waiting.pop(), ())) - found
            found |= new
            waiting += new
        return frozenset(found)

    def _find_depth(self, synset: int) -> int:
        # Two verbs are each other's hypernyms, so links that lead back here are not climbed.
        parents = (p for p in self._parents.get(synset, ()) if synset not in self._ancestors(p))
        return 1 + max(map(self._uncut_depth, parents), default=0)


class SynsetList:
    """Synsets of one part of speech, indexed for measuring their similarity to another."""

    def __init__(self, taxonomy: Taxonomy, synsets: np.ndarray) -> None:
        self._taxonomy = taxonomy
        self._depths = np.ones(len(synsets))
        below = defaultdict(list)
        for index, synset in enumerate(synsets.tolist()):
            depths = taxonomy.depths(synset) if taxonomy.is_hierarchical(synset) else {synset: 1}
            self._depths[index] = depths[synset]
            for ancestor in depths:
                below[ancestor].append(index)
        self._below = {ancestor: np.array(indices) for ancestor, indices in below.items()}

    def similarities(self, synset: int) -> np.ndarray:
        return 1 - self.distances(synset) ** 2

    def distances(self, synset: int) -> np.ndarray:
        if not self._taxonomy.is_hierarchical(synset):
            return self._fill(1.0, self._taxonomy.near_synsets(synset))
        depths = self._taxonomy.depths(synset)
        common = self._fill(0.0, dict(sorted(depths.items(), key=lambda item: item[1])))
        return 1 - (common / depths[synset] + common / self._depths) / 2

    def _fill(self, default: float, values: dict[int, int] | dict[int, float]) -> np.ndarray:
        """Give each listed synset the value of the last of these that it is or lies below."""
        filled = np.full(len(self._depths), default)
        for synset, value in values.items():
            if synset in self._below:
                filled[self._below[synset]] = value
        return filled


def _neighbours(sources: np.ndarray, targets: np.ndarray) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    for source, target in zip(sources.tolist(), targets.tolist(), strict=True):
        found.setdefault(source, []).append(target)
    return found
