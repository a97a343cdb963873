"""Relation matrices: how well each pair of senses suits the relation between their words.

A training pair counts towards a cell as far as its senses resemble the cell's: in full for the
same synsets, and with other fitted weights for the same hypernym or lexname. Each
count is set against what the two ends would give by chance, so frequency does not count twice.
"""

from __future__ import annotations

import numpy as np

from wsddb.arrays import CountTable
from wsddb.decode import Forest
from wsddb.document import RelationType
from wsddb.evidence.batch import Batch, Features
from wsddb.evidence.glosses import GlossEvidence
from wsddb.evidence.snapshot import Snapshot
from wsddb.lexicons.inventory import MOST_SYNSETS
from wsddb.storage import Connection

RESEMBLANCES = (
    ("synset", "lexname"),
    ("lexname", "synset"),
    ("hypernym", "hypernym"),
    ("lexname", "lexname"),
)
"""What the head, and the modifier, must share with those of a training pair."""

PARALLEL_ROLES = ("conjunct", "apposition")
ID_BITS = MOST_SYNSETS.bit_length()
ANY = (1 << ID_BITS) - 1


class RelationEvidence:
    def __init__(self, connection: Connection, snapshot: Snapshot) -> None:
        inventory = snapshot.inventory
        self._snapshot = snapshot
        self._groups = {
            "synset": np.arange(len(inventory.hypernym)),
            "hypernym": inventory.hypernym,
            "lexname": inventory.lexname,
        }
        self._counts = CountTable()
        self._numbers: dict[RelationType, int] = {}

    def matrices(self, connection: Connection, batch: Batch, forest: Forest) -> Features:
        types = batch.type_of[forest.modifiers]
        numbers = np.zeros(len(batch.relation_types), np.int64)
        for index in np.unique(types).tolist():
            numbers[index] = self._number(connection, batch.relation_types[index])
        numbers = numbers[types]
        # What depends on one end alone is looked up once for its row or column.
        columns, column_modifier = forest.candidates.select(forest.modifiers)
        cell_column = columns.starts[forest.cell_edge] + forest.row_cells.rank
        row_numbers, column_numbers = forest.edge_rows.spread(numbers), columns.spread(numbers)
        cell_numbers = numbers[forest.cell_edge]
        totals = np.maximum(self._counts.get(numbers, _key(0, ANY, ANY)), 1)

        features = {}
        for index, (head_group, modifier_group) in enumerate(RESEMBLANCES):
            heads = self._groups[head_group][batch.synsets[forest.row_head]]
            modifiers = self._groups[modifier_group][batch.synsets[column_modifier]]
            in_rows = self._counts.get(row_numbers, _key(index, heads, ANY))
            in_columns = self._counts.get(column_numbers, _key(index, ANY, modifiers))
            in_columns /= columns.spread(totals)
            expected = forest.row_cells.spread(in_rows) * in_columns[cell_column]
            keys = _key(index, forest.row_cells.spread(heads), modifiers[cell_column])
            possible = np.flatnonzero(expected)
            seen = self._counts.get(cell_numbers[possible], keys[possible])
            ratios = np.zeros(len(expected))
            ratios[possible] = np.log((seen + 1) / (expected[possible] + 1))
            features[f"relations.{head_group}-{modifier_group}"] = ratios
        return features

    def parallels(self, connection: Connection, batch: Batch, forest: Forest) -> Features:
        """Conjuncts prefer senses whose glosses are alike."""
        glosses = self._snapshot.part(connection, GlossEvidence)
        types = batch.type_of[forest.modifiers]
        is_parallel = np.array([kind.role in PARALLEL_ROLES for kind in batch.relation_types], bool)
        cells = np.flatnonzero(is_parallel[types][forest.cell_edge])
        ends = batch.synsets[forest.cell_head[cells]], batch.synsets[forest.cell_modifier[cells]]
        cosines = np.zeros(len(forest.cell_edge))
        cosines[cells] = glosses.cosines(connection, *ends)
        return {"relations.parallel": cosines}

    def _number(self, connection: Connection, relation_type: RelationType) -> int:
        """The type's group in the table of counts."""
        if relation_type not in self._numbers:
            self._numbers[relation_type] = self._gather(connection, relation_type)
        return self._numbers[relation_type]

    def _gather(self, connection: Connection, relation_type: RelationType) -> int:
        *senses, times = self._snapshot.tagged_pairs(connection, relation_type)
        head_synsets, modifier_synsets = self._snapshot.inventory.synset[senses]
        keys = [_key(0, np.full(len(times), ANY), ANY)]
        for index, (head_group, modifier_group) in enumerate(RESEMBLANCES):
            heads = self._groups[head_group][head_synsets]
            modifiers = self._groups[modifier_group][modifier_synsets]
            keys += [
                _key(index, *ends) for ends in ((heads, modifiers), (heads, ANY), (ANY, modifiers))
            ]
        times = np.tile(times, len(keys))
        groups = np.zeros(len(times), np.int64)
        return int(self._counts.add(1, groups, np.concatenate(keys), times)[0])


def _key(resemblance: int, head: np.ndarray | int, modifier: np.ndarray | int) -> np.ndarray:
    return np.asarray((resemblance << ID_BITS | head) << ID_BITS | modifier)
