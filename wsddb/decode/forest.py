"""Many parse trees as flat arrays, so that each depth is handled in one step.

A *node* is a word, a *candidate* is one of its senses, and an *edge* joins a modifier to its head.
An edge's matrix has a *row* for each of the head's senses and a *cell* for each pair of senses.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from wsddb.ragged import Ragged


class Layer(NamedTuple):
    """The edges whose modifiers are at one depth, with their rows and cells."""

    edges: slice
    rows: slice
    cells: slice
    row_cells: Ragged
    """How the layer's cells divide into its rows."""


class Forest:
    def __init__(self, candidates: Ragged, parents: np.ndarray) -> None:
        """`parents` gives each node's head, or -1 for a root."""
        self.candidates, self.parents = candidates, parents
        depths = _depths(parents)
        modifiers = np.flatnonzero(parents >= 0)
        self.modifiers = modifiers[np.argsort(depths[modifiers], kind="stable")]
        """Each edge's modifier, from the shallowest."""

        self.edge_rows, self.row_head = candidates.select(parents[self.modifiers])
        self.row_cells, self.cell_modifier = candidates.select(self.modifiers[self.edge_rows.owner])
        self.cell_head = self.row_head[self.row_cells.owner]
        self.cell_edge = self.edge_rows.owner[self.row_cells.owner]

        edges = np.searchsorted(depths[self.modifiers], np.arange(1, depths.max(initial=0) + 2))
        rows = self.edge_rows.bounds[edges]
        bounds = zip(*map(pairwise, (edges, rows, self.row_cells.bounds[rows])), strict=True)
        self.layers = [
            Layer(slice(*e), slice(*r), slice(*c), Ragged(self.row_cells.sizes[slice(*r)]))
            for e, r, c in bounds
        ]


class Rule(Protocol):
    def up(self, layer: Layer) -> None:
        """Pass what the layer's modifiers know to their heads."""

    def turn(self) -> None:
        """Settle the roots."""

    def down(self, layer: Layer) -> None:
        """Settle the layer's modifiers, given their heads."""


def sweep(forest: Forest, rule: Rule) -> None:
    for layer in reversed(forest.layers):
        rule.up(layer)
    rule.turn()
    for layer in forest.layers:
        rule.down(layer)


def _depths(parents: np.ndarray) -> np.ndarray:
    depths = np.zeros(len(parents), dtype=np.int64)
    nodes = np.flatnonzero(parents >= 0)
    above = parents[nodes]
    while len(nodes):
        depths[nodes] += 1
        above = parents[above]
        nodes, above = nodes[above >= 0], above[above >= 0]
    return depths
