"""What has been read from one revision of the database, kept so as not to ask twice."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from wsddb.document import RelationType
from wsddb.lexicons.inventory import Inventory
from wsddb.storage import Connection, cached, counts, revision
from wsddb.storage.counts import Pairs, Tally
from wsddb.storage.documents import StoredDocument

T = TypeVar("T")


class Snapshot:
    """Its methods take a connection, which must see the same revision.

    Documents can be `hidden`: their counts are subtracted here, and the database is not touched.
    """

    def __init__(
        self,
        connection: Connection,
        hidden: Sequence[StoredDocument] = (),
        hidden_counts: Tally | None = None,
    ) -> None:
        self.revision = revision(connection)
        self.inventory = inventory = Inventory.of(connection)
        self.hidden, self.hidden_counts = hidden, hidden_counts or Tally()
        self.lock = threading.Lock()
        """Held while tagging, because caches grow as they are used."""
        self._parts: dict[Callable[..., Any], Any] = {}

        senses, times = counts.sense_counts(connection)
        self.sense_counts = np.zeros(len(inventory.synset))
        self.sense_counts[senses] = times
        for (sense,), hidden_times in self.hidden_counts.sense_counts.items():
            self.sense_counts[sense] -= hidden_times

    @staticmethod
    def of(connection: Connection) -> Snapshot:
        return cached(connection, Snapshot, revision(connection))

    def part(self, connection: Connection, make: Callable[[Connection, Snapshot], T]) -> T:
        """A kind of evidence or a method, made once for this revision."""
        if make not in self._parts:
            self._parts[make] = make(connection, self)
        part: T = self._parts[make]
        return part

    def training_pairs(self, connection: Connection, relation_type: RelationType) -> Pairs:
        pairs = counts.training_pairs(connection, relation_type)
        if hidden := self.hidden_counts.relation_counts:
            ends = zip(*(column.tolist() for column in pairs[:-1]), strict=True)
            pairs.times[:] -= np.array([hidden[*relation_type, *end] for end in ends], np.int64)
        return pairs

    def tagged_pairs(self, connection: Connection, relation_type: RelationType) -> list[np.ndarray]:
        """The senses and counts of the training pairs whose words both have a sense."""
        if not self.hidden:
            return counts.tagged_pairs(connection, relation_type)
        _, heads, _, modifiers, times = self.training_pairs(connection, relation_type)
        return [column[(heads > 0) & (modifiers > 0)] for column in (heads, modifiers, times)]

    def discourse_counts(self, connection: Connection) -> Counter[tuple[Any, ...]]:
        return counts.discourse_counts(connection) - self.hidden_counts.discourse_counts
