"""The hook through which long jobs report. It is silent unless the caller supplies its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    @contextmanager
    def task(
        self, title: str, total: int | None = None, unit: str = ""
    ) -> Iterator[Callable[[int], object]]:
        """Start a task, and yield a function to call with each amount done."""
        yield lambda amount: None

    def note(self, message: str) -> None:
        """Say something that the user should know."""


SILENT = Progress()
