"""Weighted evidence, combined exactly over each parse tree."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from wsddb.arrays import safe_log
from wsddb.decode import Forest, Marginals, sweep
from wsddb.encoder.model import load_weights
from wsddb.evidence.batch import Batch, Features, Scores, weight_columns
from wsddb.evidence.counted import CountedEvidence, ExampleEvidence
from wsddb.evidence.encoded import EncodedEvidence
from wsddb.evidence.glosses import GlossEvidence
from wsddb.evidence.lessons import TaughtVectors
from wsddb.evidence.prior import PriorEvidence
from wsddb.evidence.relations import RelationEvidence
from wsddb.evidence.snapshot import Snapshot
from wsddb.storage import Connection
from wsddb.tagging.methods import METHODS

SOURCES: dict[str, Any] = {
    "prior": PriorEvidence,
    "counts": CountedEvidence,
    "examples": ExampleEvidence,
    "glosses": GlossEvidence,
    "encoder": EncodedEvidence,
    "lessons": TaughtVectors,
}
"""Each gives features of the senses alone (`prior`) and of the senses in their `context`."""

DISCOURSE = "discourse.repeats"

CROWDED_CELLS, LARGE_MATRIX = 1_000_000, 200
"""A block with far more cells than any prose, such as a list of verbs, drops its large matrices."""

Weights = dict[str, np.ndarray]


class Evidence(NamedTuple):
    """Features are named `kind.detail`, and explanations sum them by kind."""

    prior: Features
    context: Features
    matrices: Features
    forest: Forest
    columns: np.ndarray
    """Which of a feature's weights applies to each candidate."""
    repeats: np.ndarray | None
    """Candidates share a number if they are the same sense in the same block. A method that has
    no discourse evidence has none."""

    def pool(self, scores: np.ndarray) -> np.ndarray:
        """Each candidate's share of the scores of its other occurrences."""
        assert self.repeats is not None
        totals, sizes = np.bincount(self.repeats, scores), np.bincount(self.repeats)
        return (totals[self.repeats] - scores) / sizes[self.repeats]

    def weigh(self, features: Features, weights: Weights) -> dict[str, np.ndarray]:
        parts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(self.columns)))
        for name, values in features.items():
            parts[name.partition(".")[0]] += weights[name][self.columns] * values
        return parts


def score(connection: Connection, snapshot: Snapshot, method: str, batch: Batch) -> Scores:
    parts, marginals = decode(gather(connection, snapshot, method, batch), load_weights(method))
    # What the tree added is the gap between a word's own scores and its final ones.
    parts["relations"] = safe_log(marginals.probabilities) - sum(parts.values())
    return Scores(marginals.probabilities, parts)


def gather(connection: Connection, snapshot: Snapshot, method: str, batch: Batch) -> Evidence:
    prior: Features = {}
    context: Features = {}
    kinds = METHODS[method].evidence
    for name in filter(SOURCES.__contains__, kinds):
        source = snapshot.part(connection, SOURCES[name])
        prior |= source.prior(connection, batch)
        context |= source.context(connection, batch)
    forest = Forest(batch.candidates, _useful_parents(batch))
    relations = snapshot.part(connection, RelationEvidence)
    matrices = relations.matrices(connection, batch, forest)
    if "glosses" in kinds:
        matrices |= relations.parallels(connection, batch, forest)
    columns = batch.candidates.spread(weight_columns(batch.pos))
    occurrences = batch.candidates.spread(batch.block_of) << 32 | batch.senses
    repeats = np.unique(occurrences, return_inverse=True)[1] if "discourse" in kinds else None
    return Evidence(prior, context, matrices, forest, columns, repeats)


def _useful_parents(batch: Batch) -> np.ndarray:
    """A relation tells two words' senses apart only if both have some and one has several."""
    sizes = batch.candidates.sizes * (batch.entries > 0)
    cells = sizes * sizes[batch.parents] * (batch.parents >= 0)
    is_crowded = np.bincount(batch.block_of, cells)[batch.block_of] > CROWDED_CELLS
    return np.where((cells > 1) & ~(is_crowded & (cells > LARGE_MATRIX)), batch.parents, -1)


def decode(evidence: Evidence, weights: Weights) -> tuple[dict[str, np.ndarray], Marginals]:
    parts, matrices = combine(evidence, weights)
    marginals = Marginals(evidence.forest, np.sum(list(parts.values()), axis=0), matrices)
    sweep(evidence.forest, marginals)
    return parts, marginals


def combine(evidence: Evidence, weights: Weights) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Each kind of evidence's score for each candidate, and the score of each matrix cell."""
    context = evidence.weigh(evidence.context, weights)
    parts = evidence.weigh(evidence.prior, weights) | context
    if evidence.repeats is not None:
        pooled = evidence.pool(np.sum(list(context.values()), axis=0))
        parts |= evidence.weigh({DISCOURSE: pooled}, weights)
    columns = evidence.columns[evidence.forest.cell_head]
    cells = [weights[name][columns] * values for name, values in evidence.matrices.items()]
    return dict(parts), np.sum(cells, axis=0)
