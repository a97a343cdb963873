"""Two ways to combine a word's scores with those of its relations."""

from __future__ import annotations

import numpy as np

from wsddb.decode.forest import Forest, Layer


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
