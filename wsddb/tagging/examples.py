"""The stored sentences that most resemble a word's context."""

from __future__ import annotations

from dataclasses import dataclass

from wsddb.evidence.batch import Batch
from wsddb.tagging.tagger import Tagger


@dataclass(frozen=True)
class Example:
    corpus: str
    document: str
    text: str
    start: int
    """The word's offsets into `text`."""
    end: int
    shared: tuple[str, ...]
    """The clues that it has in common with the word being explained, the weightiest first."""


def weightiest_examples(
    tagger: Tagger, batch: Batch, node: int, sense: int, limit: int
) -> tuple[Example, ...]:
    return ()
