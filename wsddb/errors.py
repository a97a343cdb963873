"""Errors that a user can act on. Each message gives the cause and, where there is one, a remedy."""

from __future__ import annotations


class WsddbError(Exception):
    """The base of every error that wsddb raises on purpose."""


class InputError(WsddbError):
    """A file or text cannot be read."""

    def __init__(self, source: str, cause: str, line: int | None = None) -> None:
        # Passing the arguments on lets the error travel back from a worker process.
        super().__init__(source, cause, line)
        self.source, self.cause, self.line = source, cause, line

    def __str__(self) -> str:
        place = self.source if self.line is None else f"{self.source}, line {self.line}"
        return f"{place}: {self.cause}"


class DatabaseError(WsddbError):
    """The database cannot be opened, read or written."""


class ResourceError(WsddbError):
    """WordNet, a corpus or a model is missing and cannot be fetched."""
