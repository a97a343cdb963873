"""A verb's senses in WordNet, and the other verbs that stand close to each."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from wsddb.storage import Connection, verb_contexts
from wsddb.storage.verb_contexts import VerbEntry
from wsddb.verbs.overlap import STRONG_MU

LINKS = ("hypernym", "verb_group", "entails", "causes", "antonym", "see_also")

# How much each feature says that a sense is the one that a cue points to.
SYNONYM, LINKED, IN_DEFINITION, SAME_CLASS = 1.0, 0.6, 0.5, 0.3
SHARED_NOUNS, COMMON_SENSE = 0.3, 0.3
HALF_SHARED = 6.0
"""The strength of the cue's nouns in a gloss that earns half of SHARED_NOUNS."""


class Neighbourhood:
    def __init__(self, connection: Connection, verb: str) -> None:
        self._connection = connection
        self.senses = verb_contexts.verb_entries(connection, verbs=[verb])
        self._synsets = [sense.synset for sense in self.senses]

    @cached_property
    def closeness(self) -> dict[str, dict[VerbEntry, float]]:
        """For each synonym or linked verb, how well it stands for each sense that it is near."""
        linked = verb_contexts.linked_synsets(self._connection, self._synsets, LINKS)
        nearby = sorted(set(self._synsets).union(*linked.values()))
        found: dict[str, dict[VerbEntry, float]] = defaultdict(dict)
        for other in verb_contexts.verb_entries(self._connection, in_synsets=nearby):
            for sense in self.senses:
                is_synonym = other.synset == sense.synset
                if other.verb != sense.verb and (
                    is_synonym or other.synset in linked[sense.synset]
                ):
                    # A verb says little about a sense that it seldom has itself.
                    score = (SYNONYM if is_synonym else LINKED) / other.number**0.5
                    found[other.verb][sense] = max(score, found[other.verb].get(sense, 0))
        return dict(found)

    def nearest_sense(self, cue: str, cue_mu: Mapping[str, float]) -> int | None:
        """The id of the sense most like the cue, by WordNet's links and by the cue's nouns."""
        entries = verb_contexts.verb_entries(self._connection, verbs=[cue])
        classes = {entry.class_id: 1 / entry.number for entry in reversed(entries)}
        uses = Counter(word for gloss in self._glosses.values() for word in gloss)

        def score(sense: VerbEntry) -> float:
            gloss = sorted(self._glosses[sense.synset])
            shared = sum(max(cue_mu.get(word, 0) - STRONG_MU, 0) / uses[word] for word in gloss)
            return (
                self.closeness.get(cue, {}).get(sense, 0)
                + IN_DEFINITION * (cue in _words(sense.definition))
                + SAME_CLASS * classes.get(sense.class_id, 0)
                + SHARED_NOUNS * shared / (shared + HALF_SHARED)
                + COMMON_SENSE / sense.number**0.5
            )

        return max(self.senses, key=score).sense_id if self.senses else None

    @cached_property
    def _glosses(self) -> dict[int, set[str]]:
        examples = verb_contexts.examples(self._connection, self._synsets)
        return {
            s.synset: _words(f"{s.definition} {examples.get(s.synset, '')}") for s in self.senses
        }


def _words(text: str) -> set[str]:
    found = re.findall(r"[a-z]+", text.lower())
    return {*found, *(word.removesuffix("s") for word in found)}
