"""One traversal of parse trees, up and then down, and two rules that combine scores along it.

Many trees are held as flat arrays, so that each depth is handled in one step. A *node* is a word, a
*candidate* is one of its senses, and an *edge* joins a modifier to its head. An edge's matrix has a
*row* for each of the head's senses and a *cell* for each pair of senses.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from wsddb.arrays import Ragged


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


class CombinationRule(Protocol):
    def up(self, layer: Layer) -> None:
        """Pass what the layer's modifiers know to their heads."""

    def turn(self) -> None:
        """Settle the roots."""

    def down(self, layer: Layer) -> None:
        """Settle the layer's modifiers, given their heads."""


def sweep(forest: Forest, rule: CombinationRule) -> None:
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


class Marginals:
    """Sum-product: each sense's exact probability, given scores that are logarithms."""

    def __init__(self, forest: Forest, scores: np.ndarray, matrices: np.ndarray) -> None:
        self._forest, self._matrices = forest, matrices
        self._inside = scores.astype(np.float64)
        self.pairs = np.zeros(len(matrices))
        """Each cell's probability: given the head's sense on the way up, outright at the end."""
        self.probabilities = np.zeros(len(scores))
        self.log_total = 0.0
        """The logarithm of the sum over all choices of senses."""

    def up(self, layer: Layer) -> None:
        forest = self._forest
        scores = self._matrices[layer.cells] + self._inside[forest.cell_modifier[layer.cells]]
        messages = layer.row_cells.log_sum_exp(scores)
        self.pairs[layer.cells] = np.exp(scores - layer.row_cells.spread(messages))
        np.add.at(self._inside, forest.row_head[layer.rows], messages)

    def turn(self) -> None:
        candidates, is_root = self._forest.candidates, self._forest.parents < 0
        self.probabilities = candidates.softmax(self._inside) * candidates.spread(is_root)
        self.log_total = float(candidates.log_sum_exp(self._inside)[is_root].sum())

    def down(self, layer: Layer) -> None:
        forest = self._forest
        self.pairs[layer.cells] *= self.probabilities[forest.cell_head[layer.cells]]
        np.add.at(self.probabilities, forest.cell_modifier[layer.cells], self.pairs[layer.cells])


class BestScores:
    """The rule of Stetina, Kurohashi and Nagao: sums of best scores up, best choices down.

    Where relations give no hit at all, a word keeps the scores that it had.
    """

    def __init__(self, forest: Forest, scores: np.ndarray, matrices: np.ndarray) -> None:
        self._forest = forest
        self._scaled = matrices.astype(np.float64)
        self.scores = scores.astype(np.float64)
        """In the end, the scores from which each word's sense is chosen."""

    def up(self, layer: Layer) -> None:
        forest, candidates = self._forest, self._forest.candidates
        self._scaled[layer.cells] *= self.scores[forest.cell_modifier[layer.cells]]
        best = layer.row_cells.max(self._scaled[layer.cells])
        support = np.bincount(forest.row_head[layer.rows], best, minlength=candidates.total)
        totals = candidates.spread(candidates.sum(support))
        self.scores *= np.divide(support, totals, out=np.ones_like(support), where=totals > 0)

    def turn(self) -> None:
        """The roots' scores are final already."""

    def down(self, layer: Layer) -> None:
        forest, candidates = self._forest, self._forest.candidates
        heads = forest.parents[forest.modifiers[layer.edges]]
        chosen = candidates.argmax(self.scores)[heads] - candidates.starts[heads]
        lines, cells = forest.row_cells.select(forest.edge_rows.starts[layer.edges] + chosen)
        cells = cells[lines.spread(lines.sum(self._scaled[cells]) > 0)]
        self.scores[forest.cell_modifier[cells]] = self._scaled[cells]
