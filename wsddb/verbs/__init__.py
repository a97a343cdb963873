"""Verb senses from untagged text, by the method of Fukumoto and Suzuki (1999), and their names."""

from __future__ import annotations

from collections.abc import Iterable

from wsddb.analysis.words import normalise
from wsddb.errors import WsddbError
from wsddb.formats.text import storable

RULES = ("grown", "published")
DEFAULT_RULE = RULES[0]


class VerbError(WsddbError):
    """The verbs that were named cannot be clustered, shown or tagged."""


def check_rule(name: str) -> str:
    if name not in RULES:
        raise VerbError(f"there is no rule called {name!r}; choose from {', '.join(RULES)}")
    return name


def lemmas(verbs: str | Iterable[str]) -> list[str]:
    """Verbs as they are stored, without repeats. One string may list several, with commas."""
    given = [verbs] if isinstance(verbs, str) else verbs
    found = (normalise(storable(verb)) for some in given for verb in some.split(","))
    return [verb for verb in dict.fromkeys(found) if verb]
