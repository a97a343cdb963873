"""The relational method with the encoder as one more kind of evidence, and weights of its own."""

from __future__ import annotations

from wsddb.evidence.batch import Batch, Features
from wsddb.evidence.encoded import EncodedEvidence
from wsddb.evidence.knowledge import Knowledge
from wsddb.storage import Connection
from wsddb.tagging.relational import Relational


class Contextual(Relational):
    name = "contextual"

    def __init__(self, connection: Connection, knowledge: Knowledge) -> None:
        super().__init__(connection, knowledge)
        self._encoded = knowledge.part(connection, EncodedEvidence)

    def _context(self, connection: Connection, batch: Batch) -> Features:
        return super()._context(connection, batch) | self._encoded.context(connection, batch)
