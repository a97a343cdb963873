"""The methods by name, and what a user can ask of a run."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from wsddb.errors import WsddbError


class Method(NamedTuple):
    rule: str
    """How the evidence is combined: by `weights`, by the 1998 paper's `best scores`, or not."""
    evidence: tuple[str, ...] = ()
    """What is weighed, beside the relations."""


METHODS = {
    "first-sense": Method("none"),
    "stetina": Method("best scores"),
    "relational": Method("weights", ("prior", "counts", "examples", "glosses", "discourse")),
    "contextual": Method("weights", ("prior", "encoder", "lessons")),
}
METHOD_NAMES = tuple(METHODS)
DEFAULT_METHOD = "contextual"


@dataclass(frozen=True)
class TagOptions:
    method: str = DEFAULT_METHOD
    top: int = 1
    """How many senses to list for each word."""
    min_confidence: float = 0.0
    only: Collection[str] = ()
    """Words or lemmas to tag, if not all. The others still serve as context."""
    lexicons: Collection[str] = ()
    """Those whose senses to give, if not all. A word whose best sense is in another gets none."""
    coarse: bool = False
    """Whether to choose between groups of senses, each with the sum of its senses' confidences."""

    def __post_init__(self) -> None:
        if self.method not in METHOD_NAMES:
            names = ", ".join(METHOD_NAMES)
            raise WsddbError(f"there is no method called {self.method!r}; choose from {names}")
        if self.top < 1 or not 0 <= self.min_confidence <= 1:
            raise WsddbError("top must be at least 1, and min_confidence between 0 and 1")
        for name in ("only", "lexicons"):
            given = getattr(self, name)
            object.__setattr__(
                self, name, (given,) if isinstance(given, str) else tuple(given or ())
            )

    @property
    def needs_features(self) -> bool:
        return "counts" in METHODS[self.method].evidence

    @property
    def needs_encoder(self) -> bool:
        return "encoder" in METHODS[self.method].evidence
