"""The counts that the method reads: those of ingested text, or those with saved corpora's added."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

from wsddb.learn.counting import count_text
from wsddb.query.recent import remembered
from wsddb.query.sketch import log_dice
from wsddb.storage import Connection, cooccurrences, verb_contexts
from wsddb.storage.cooccurrences import NounCount, Pair
from wsddb.storage.sentences import load_blocks


class StoredCounts:
    def __init__(self, connection: Connection) -> None:
        self._connection, self.words = connection, cooccurrences.word_count(connection)

    def verb_counts(self, verbs: Sequence[str] | None = None) -> dict[str, int]:
        return cooccurrences.verb_counts(self._connection, verbs)

    def nouns_of_verb(self, verb: str, min_count: int = 1) -> list[NounCount]:
        return cooccurrences.nouns_of_verb(self._connection, verb, min_count)

    def all_pairs(self, min_count: int) -> list[Pair]:
        return cooccurrences.all_pairs(self._connection, min_count)


class CountsWithSaved:
    """Saved text must train nothing unasked, so its counts are added in memory only."""

    def __init__(self, connection: Connection, corpora: Sequence[str]) -> None:
        tally = cooccurrences.stored_tally(connection)
        for document in verb_contexts.saved_documents(connection, corpora):
            for block in load_blocks(connection, document):
                count_text(block, tally)
        self.words, self._lemmas = tally.total_counts["words",], tally.lemma_counts
        self._nouns: dict[str, dict[str, int]] = defaultdict(dict)
        for (verb, noun), times in sorted(tally.cooccurrence_counts.items()):
            self._nouns[verb][noun] = times

    def verb_counts(self, verbs: Sequence[str] | None = None) -> dict[str, int]:
        names = [lemma for pos, lemma in self._lemmas if pos == "v"] if verbs is None else verbs
        return {verb: count for verb in sorted(names) if (count := self._lemmas["v", verb])}

    def nouns_of_verb(self, verb: str, min_count: int = 1) -> list[NounCount]:
        found, verb_count = [], self._lemmas["v", verb]
        for noun, times in self._nouns.get(verb, {}).items():
            if times >= min_count:
                noun_count = self._lemmas["n", noun]
                mi = math.log2(times * self.words / (verb_count * noun_count))
                dice = log_dice(times, verb_count, noun_count)
                found.append(NounCount(noun, times, mi, dice, noun_count))
        return found

    def all_pairs(self, min_count: int) -> list[Pair]:
        return [
            Pair(verb, partner.noun, partner.times, partner.mi)
            for verb in self._nouns
            for partner in self.nouns_of_verb(verb, min_count)
        ]


def counts_of(connection: Connection, corpora: tuple[str, ...]) -> StoredCounts | CountsWithSaved:
    if not corpora:
        return StoredCounts(connection)
    return remembered(connection, ("verbs", corpora), lambda: CountsWithSaved(connection, corpora))
