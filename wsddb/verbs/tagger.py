"""Give each occurrence of a clustered verb one of its learned senses."""

from __future__ import annotations

from collections.abc import Collection, Generator, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from wsddb.document import Block, Word
from wsddb.storage import Connection, Store
from wsddb.verbs import DEFAULT_RULE, VerbError, check_rule, lemmas
from wsddb.verbs.associations import Associations
from wsddb.verbs.contexts import Occurrence
from wsddb.verbs.rules import Rule, Rules
from wsddb.verbs.senses import current_clusters, refuse_missing


class VerbTag(NamedTuple):
    document: str
    start: int
    end: int
    text: str
    verb: str
    sense: int
    cue: str
    confidence: float
    nouns: tuple[str, ...]
    """The deciding nouns, the weightiest first."""


def tag(
    store: Store,
    analysed: Iterable[Block],
    verbs: Iterable[str] = (),
    rule: str = DEFAULT_RULE,
) -> Generator[VerbTag, None, None]:
    """Tag these stored verbs, or all, against one state of the database from first to last."""
    with store.read() as connection:
        tagger = VerbTagger(connection, lemmas(verbs), rule)
        for block in analysed:
            yield from tagger.tag(block)


class VerbTagger:
    """A verb's rule is learned in memory when the verb is first met."""

    def __init__(self, connection: Connection, verbs: Collection[str], rule: str) -> None:
        self._rule = check_rule(rule)
        found = current_clusters(connection, verbs)
        self.clusters = {clusters.verb_set.verb: clusters for clusters in found if clusters.senses}
        refuse_missing([verb for verb in verbs if verb not in self.clusters])
        if not self.clusters:
            raise VerbError("no verb has stored senses; run `wsddb verbs cluster VERB` first")
        self._maker = cache(lambda saved: Rules(Associations(connection, corpora=saved)))
        self._rules: dict[str, Rule] = {}

    def tag(self, block: Block) -> Iterator[VerbTag]:
        for sentence in block.sentences:
            for position, word in enumerate(sentence.words):
                if verb := self.verb_of(word):
                    yield from self._tag(block, verb, Occurrence(sentence, position))

    def verb_of(self, word: Word) -> str | None:
        """`close down` is tagged as `close`, unless it has senses of its own."""
        names = (word.lemma, word.lemma.partition("_")[0]) if word.pos == "v" else ()
        return next((name for name in names if name in self.clusters), None)

    def _tag(self, block: Block, verb: str, occurrence: Occurrence) -> Iterator[VerbTag]:
        if verb not in self._rules:
            maker = self._maker(self.clusters[verb].verb_set.corpora)
            self._rules[verb] = maker.make(self._rule, self.clusters[verb])
        (choice,) = self._rules[verb].choose([occurrence])
        if choice:
            word, sense = occurrence.word, self.clusters[verb].senses[choice.sense]
            place = block.document.name, word.start, word.end, word.text
            confidence = round(choice.confidence, 4)
            yield VerbTag(*place, verb, sense.number, sense.cue, confidence, choice.nouns)
