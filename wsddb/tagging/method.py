"""What every method gives, and the simplest method."""

from __future__ import annotations

from typing import NamedTuple, Protocol

import numpy as np

from wsddb.evidence.batch import Batch
from wsddb.evidence.knowledge import Knowledge
from wsddb.storage import Connection


class Scores(NamedTuple):
    """Arrays over a batch's candidates. The likeliest sense is chosen; of equals, the first."""

    probabilities: np.ndarray
    parts: dict[str, np.ndarray]
    """What each kind of evidence added. A word's probabilities are the softmax of their sum."""


class Method(Protocol):
    def score(self, connection: Connection, batch: Batch) -> Scores: ...


class FirstSense:
    """WordNet's order, whatever the context. Each sense is half as likely as the one before."""

    def __init__(self, connection: Connection, knowledge: Knowledge) -> None:
        pass

    def score(self, connection: Connection, batch: Batch) -> Scores:
        scores = np.log(0.5) * batch.candidates.rank
        return Scores(batch.candidates.softmax(scores), {"prior": scores})


def safe_log(values: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(values, 1e-30))
