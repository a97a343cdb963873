"""A text that can be edited, and still knows where each character came from."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

Edit = tuple[int, int, str]
"""A start, an end and what replaces the text between them."""


class EditedText:
    def __init__(self, original: str) -> None:
        self.text = original
        self._starts: Sequence[int] = range(len(original))
        self._ends: Sequence[int] = range(1, len(original) + 1)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Where a stretch of `text`, which must not be empty, stood in the original."""
        return self._starts[start], self._ends[end - 1]

    def apply(self, edits: Iterable[Edit]) -> None:
        """Make edits that come in order. One that overlaps an earlier one is left out."""
        pieces: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        done = 0
        for start, end, new in edits:
            if start < done or new == self.text[start:end]:
                continue
            kept = end if len(new) == end - start else start
            pieces += self.text[done:start], new
            starts += self._starts[done:kept]
            ends += self._ends[done:kept]
            if len(new) != end - start:
                # Each new character stands for all that is replaced, which may be nothing.
                last = self._ends[end - 1] if end else 0
                starts += [self._starts[start] if end > start else last] * len(new)
                ends += [last] * len(new)
            done = end
        if pieces:
            self.text = "".join([*pieces, self.text[done:]])
            self._starts = [*starts, *self._starts[done:]]
            self._ends = [*ends, *self._ends[done:]]
